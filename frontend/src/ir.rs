//! The IR: a control-flow graph of the operations in [`phpc_abi::ops`].
//!
//! Temporaries are in SSA form, with block parameters. PHP's variables are storage that operands name, because
//! references and named scopes can reach them; as in PHP, an operation reads a variable when it runs, not when the
//! operand was written in the source.
//!
//! Ownership follows from liveness. A temporary is released by its last use, on the edge where it stops being live,
//! or at once if it has no use; `Discard` and `IterEnd` exist to put that moment off. For the same reason an
//! operation that never succeeds does not end its block, and a loop keeps its exit edge even if the condition is a
//! constant: what follows keeps temporaries alive until they are unwound.

mod display;
mod dominators;
mod verify;

use phpc_abi::decl::{ClassDecl, ConstExpr, FunctionDecl, Signature, UnitDecl};
use phpc_abi::ops::{ArgumentMode, Op, Output};
use phpc_abi::types::Tags;
pub use verify::verify;

pub(crate) use self::dominators::reverse_postorder;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}{}", $prefix, self.0)
            }
        }
    )*};
}

ids! {
    /// A temporary, defined once: a value, or a class, place, callee or iterator if its operation gives that.
    Temp "t";
    /// An index into `Signature::variables`.
    Var "v";
    BlockId "b";
    /// An index into `UnitDecl::literals`.
    Literal "k";
    /// An index into `Unit::functions`.
    FunctionId "f";
}

/// A compiled file or `eval`.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// All but `functions`, `classes` and `builtins`, which the code generator fills in.
    pub decl: UnitDecl,
    /// The top-level code first. Empty if the source does not compile.
    pub functions: Vec<Function>,
    pub classes: Vec<ClassDecl>,
    /// The bytes of the source that the last diagnostic is about, if the source does not compile.
    pub error_span: Option<std::ops::Range<usize>>,
}

impl Unit {
    pub fn literal(&self, literal: Literal) -> &ConstExpr {
        &self.decl.literals[literal.index()]
    }

    /// A function's name with its class, for people to read.
    pub fn name_of(&self, function: &Function) -> String {
        let name = if function.decl.name.is_empty() { b"{main}" } else { &*function.decl.name };
        match function.class {
            Some(class) => format!("{}::{}", self.classes[class as usize].name.escape_ascii(), name.escape_ascii()),
            None => String::from_utf8_lossy(name).into_owned(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// All but `code` and `signature`, which the code generator fills in.
    pub decl: FunctionDecl,
    pub signature: Signature,
    /// The index in `Unit::classes` of the class that declares this method or hook.
    pub class: Option<u32>,
    /// Whether the body can reach its variables by name: it has `$$x`, `include` or `eval`, or a call that may be to
    /// `extract`, `compact` or `get_defined_vars`.
    pub named_scope: bool,
    /// Absent if the function is abstract. On entry the parameters hold the arguments, or are unset if those were not
    /// passed, and all other variables are unset, except in top-level code.
    pub body: Option<Body>,
    /// For a generator, what runs when it is first resumed, over the same variables. Its `body` only receives the
    /// arguments and returns `NewGenerator`.
    pub generator_body: Option<Body>,
}

impl Function {
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.body.iter().chain(&self.generator_body)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The entry first; nothing jumps to it. Unreachable blocks are allowed.
    pub blocks: Vec<Block>,
    pub temp_count: u32,
}

impl Body {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    /// Always values, which keep references as they are.
    pub params: Vec<Temp>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    /// The line of the terminator.
    pub line: u32,
    /// Where an exception in this block goes; out of the function if absent. A handler has no parameters, is reached
    /// in no other way, and starts with `Catch`, after an `EndSilence` if it is there for `@`.
    pub handler: Option<BlockId>,
}

impl Block {
    /// Its successors and its handler.
    pub(crate) fn targets(&self) -> Vec<BlockId> {
        let mut targets = self.terminator.successors();
        targets.extend(self.handler);
        targets
    }

    pub(crate) fn targets_mut(&mut self) -> impl Iterator<Item = &mut BlockId> {
        self.terminator.successors_mut().into_iter().chain(&mut self.handler)
    }

    pub(crate) fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let last = match &mut self.terminator {
            Terminator::Jump(_, arguments) => &mut arguments[..],
            Terminator::Branch { condition: operand, .. } | Terminator::Return(operand) => {
                std::slice::from_mut(operand)
            }
            Terminator::Switch { .. } | Terminator::Unreachable => &mut [],
        };
        self.instructions.iter_mut().flat_map(|instruction| &mut instruction.operands).chain(last)
    }
}

#[derive(Clone, Debug)]
pub struct Instruction {
    /// May be left out if nothing uses it.
    pub result: Option<Temp>,
    pub action: Action,
    /// One for each input of the operation, except that a list, which comes last, takes all the rest.
    pub operands: Vec<Operand>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Any operation but `Call` and those that only the code generator uses.
    Op(Op),
    /// Calls the callee that is the first operand with the others, which have these modes.
    Call(Vec<ArgumentMode>),
    /// Calls one of the unit's hoisted functions. An operand for a parameter by reference is a reference.
    CallFunction(FunctionId),
    /// Calls the builtin with this lower-case name, likewise.
    CallBuiltin(String),
    /// Returns from a generator's body to whoever resumed it, and goes on from here next time. It stands between
    /// `Yield` or `YieldFrom` and `Resumed`.
    Suspend,
}

impl Action {
    pub fn output(&self) -> Output {
        match self {
            Self::Op(op) => op.info().output,
            Self::Call(_) | Self::CallFunction(_) | Self::CallBuiltin(_) => Output::Value(Tags::ANY_OR_REF),
            Self::Suspend => Output::Nothing,
        }
    }
}

/// Where an operation takes a place, the operand is a variable, `This`, a temporary value, or the result of a place
/// operation. Such a result has exactly one use, later in the same block, and only place operations come between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Temp(Temp),
    Var(Var),
    Literal(Literal),
    /// `$this` where it is certain to exist: in a method or hook that is not static. Elsewhere it is `Op::This`.
    This,
    Immediate(u32),
    /// An optional operand that is left out.
    Absent,
}

#[derive(Clone, Debug)]
pub enum Terminator {
    /// The operands are temporaries or literals, one for each parameter of the block.
    Jump(BlockId, Vec<Operand>),
    /// On the result of an operation that gives `Bool`, or a boolean literal. The blocks have no parameters.
    Branch { condition: Operand, then: BlockId, otherwise: BlockId },
    /// On an integer temporary, which indexes `cases`. The blocks have no parameters.
    Switch { index: Temp, cases: Vec<BlockId>, default: BlockId },
    /// Returns the operand: a reference as it is if the function returns by reference, and otherwise its value.
    /// A generator's body ignores it, having run `GeneratorReturn`.
    Return(Operand),
    /// Follows an operation that never succeeds, where no temporary needs to be kept alive.
    Unreachable,
}

impl Terminator {
    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Self::Jump(target, _) => vec![*target],
            Self::Branch { then, otherwise, .. } => vec![*then, *otherwise],
            Self::Switch { cases, default, .. } => cases.iter().chain([default]).copied().collect(),
            Self::Return(_) | Self::Unreachable => Vec::new(),
        }
    }

    pub fn successors_mut(&mut self) -> Vec<&mut BlockId> {
        match self {
            Self::Jump(target, _) => vec![target],
            Self::Branch { then, otherwise, .. } => vec![then, otherwise],
            Self::Switch { cases, default, .. } => cases.iter_mut().chain([default]).collect(),
            Self::Return(_) | Self::Unreachable => Vec::new(),
        }
    }

    pub fn operands(&self) -> Vec<Operand> {
        match self {
            Self::Jump(_, arguments) => arguments.clone(),
            Self::Branch { condition: operand, .. } | Self::Return(operand) => vec![*operand],
            Self::Switch { index, .. } => vec![Operand::Temp(*index)],
            Self::Unreachable => Vec::new(),
        }
    }
}
