//! What a unit can reach by name, for the linker, which leaves out the builtins that no unit can.

mod flow;

use std::collections::BTreeSet;

use phpc_abi::codec::Lazy;
use phpc_abi::decl::{ClassDecl, ConstExpr, FunctionDecl, Notes, TypeDecl, flag, keyword};
use phpc_abi::ops::{Inclusion, Op};

use self::flow::{Code, Flow};
use crate::builtins::Builtins;
use crate::ir::{Action, Function, Instruction, Operand, Unit};

/// Longer strings are not taken for names.
const MAX_NAME_LENGTH: usize = 200;

/// Any string literal that has the form of a name counts as one of each kind, so most of the names are of nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// In lower case.
    pub functions: BTreeSet<Vec<u8>>,
    /// In lower case.
    pub classes: BTreeSet<Vec<u8>>,
    pub constants: BTreeSet<Vec<u8>>,
    /// The paths of the includes that are constant, as written.
    pub includes: BTreeSet<Vec<u8>>,
    /// The methods, in lower case, that may get a computed name, each with the argument's position if that is known.
    /// A constructor is there as `__construct` and by the name of its class.
    pub computed_arguments: BTreeSet<(Vec<u8>, Option<usize>)>,
    /// Whether all this holds only if no other unit assigns global variables.
    pub trusts_globals: bool,
    pub unknown_function: bool,
    pub unknown_class: bool,
    pub unknown_constant: bool,
    pub unknown_include: bool,
    pub eval: bool,
}

impl Reach {
    pub fn of(unit: &Unit, builtins: &Builtins) -> Self {
        let mut reach = Self::default();
        unit.decl.literals.iter().for_each(|literal| reach.constant_expression(literal));
        unit.decl.constant_notes.iter().for_each(|notes| reach.notes(Some(notes)));
        unit.classes.iter().for_each(|class| reach.class(class));
        unit.functions.iter().for_each(|function| reach.signature(function));
        let flow = Flow::of(unit, builtins);
        for code in &flow.bodies {
            let mut survey = Survey { flow: &flow, code, reach: &mut reach };
            code.instructions().for_each(|instruction| survey.instruction(instruction));
        }
        reach.trusts_globals = flow.has_trusted_globals();
        reach
    }

    /// A string that may name a function, a class, a constant or `Class::member`, here or in the global namespace.
    fn name(&mut self, text: &[u8]) {
        let name = text.split(|&byte| byte == b':').next().unwrap_or(text);
        let name = name.strip_prefix(b"\\").unwrap_or(name);
        if name.is_empty() || name.len() > MAX_NAME_LENGTH || !name.iter().all(is_name_byte) {
            return;
        }
        self.classes.insert(name.to_ascii_lowercase());
        for name in [name, last_segment(name)] {
            self.functions.insert(name.to_ascii_lowercase());
            self.constants.insert(name.to_vec());
        }
    }

    fn constant_expression(&mut self, value: &ConstExpr) {
        match value {
            ConstExpr::Str(name) | ConstExpr::Constant(name, _) | ConstExpr::ClassConstant(name, _) => self.name(name),
            ConstExpr::Array(elements) => {
                elements
                    .iter()
                    .flat_map(|(key, value)| key.iter().chain([value]))
                    .for_each(|part| self.constant_expression(part));
            }
            _ => {}
        }
    }

    fn declaration(&mut self, ty: Option<&TypeDecl>, value: Option<&ConstExpr>, notes: Option<&Lazy<Notes>>) {
        self.classes.extend(ty.iter().flat_map(|ty| ty.classes.iter().flatten()).map(|name| name.to_ascii_lowercase()));
        value.iter().for_each(|value| self.constant_expression(value));
        self.notes(notes);
    }

    fn notes(&mut self, notes: Option<&Lazy<Notes>>) {
        for attribute in notes.map(Lazy::get).into_iter().flat_map(|notes| notes.attributes) {
            self.classes.insert(attribute.name.to_ascii_lowercase());
            attribute.arguments.iter().for_each(|(_, value)| self.constant_expression(value));
        }
    }

    fn class(&mut self, class: &ClassDecl) {
        let names = class.parent.iter().chain(&class.interfaces).chain(&class.traits);
        self.classes.extend(names.map(|name| name.to_ascii_lowercase()));
        self.notes(class.notes.as_ref());
        class.constants.iter().for_each(|it| self.declaration(it.ty.as_ref(), it.value.as_ref(), it.notes.as_ref()));
        class.properties.iter().for_each(|it| self.declaration(it.ty.as_ref(), it.default.as_ref(), it.notes.as_ref()));
    }

    fn signature(&mut self, function: &Function) {
        let signature = &function.signature;
        self.declaration(signature.return_type.as_ref(), None, signature.notes.as_ref());
        signature.params.iter().for_each(|param| self.declaration(param.ty.as_ref(), None, param.notes.as_ref()));
    }
}

fn last_segment(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'\\').next().unwrap_or(name)
}

fn is_name_byte(&byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..)
}

/// Whether a builtin looks something up by the argument at this position, or by any.
pub fn takes_name(builtin: &FunctionDecl, position: Option<usize>) -> bool {
    builtin.flags & flag::LOOKS_UP_NAMES != 0
        || builtin.signature.get().params.iter().enumerate().any(|(index, param)| {
            position.is_none_or(|position| position == index)
                && param.ty.as_ref().is_some_and(|ty| ty.keywords & keyword::CALLABLE != 0)
        })
}

/// Notes what the instructions of a body look up.
struct Survey<'a> {
    flow: &'a Flow<'a>,
    code: &'a Code<'a>,
    reach: &'a mut Reach,
}

impl Survey<'_> {
    fn is_computed(&self, operand: Operand) -> bool {
        !self.flow.is_known(self.code, operand)
    }

    fn instruction(&mut self, Instruction { action, operands, .. }: &Instruction) {
        match action {
            Action::CallBuiltin(name) => {
                self.reach.functions.insert(name.as_bytes().to_vec());
                self.builtin_call(self.flow.builtins.function(name.as_bytes()), Some(operands));
            }
            Action::Call(_) => self.call(operands[0], Some(&operands[1..])),
            Action::Op(Op::CallWithArray | Op::CalleeToClosure) => self.call(operands[0], None),
            Action::Op(Op::CalleeOf) => self.callable(operands[0]),
            Action::Op(Op::ClassOf) => self.reach.unknown_class |= self.is_computed(operands[0]),
            Action::Op(Op::Include) if operands[1] == Operand::Immediate(Inclusion::Eval as u32) => {
                self.reach.eval = true
            }
            Action::Op(Op::Include) => match self.code.text(operands[0]) {
                Some(path) => drop(self.reach.includes.insert(path.to_vec())),
                None => self.reach.unknown_include = true,
            },
            _ => {}
        }
    }

    fn callable(&mut self, callable: Operand) {
        if self.is_computed(callable) {
            self.reach.unknown_class = true;
            self.reach.unknown_function |= !matches!(self.code.definition(callable), Some((Op::NewList, _)));
        } else if let Some(name) = self.code.text(callable) {
            self.builtin_call(self.flow.builtins.function(&last_segment(name).to_ascii_lowercase()), None);
        }
    }

    /// `arguments` is absent if they are not known by position.
    fn call(&mut self, callee: Operand, arguments: Option<&[Operand]>) {
        let code = self.code;
        let names = match code.definition(callee) {
            Some((Op::Method | Op::StaticMethod, operands)) => [code.text(operands[1]), None],
            Some((Op::Constructor, &[object])) => [Some(&b"__construct"[..]), code.class_of_new(object)],
            _ => return self.builtin_call(self.flow.builtin(code, callee), arguments),
        };
        let positions: Vec<_> = match arguments {
            Some(arguments) => (0..arguments.len()).filter(|&at| self.is_computed(arguments[at])).map(Some).collect(),
            None => vec![None],
        };
        for name in names.into_iter().flatten() {
            self.reach.computed_arguments.extend(positions.iter().map(|&at| (name.to_ascii_lowercase(), at)));
        }
    }

    fn builtin_call(&mut self, builtin: Option<&FunctionDecl>, arguments: Option<&[Operand]>) {
        // PHP's own autoloader, which is what no argument registers, includes files by computed paths.
        self.reach.unknown_include |= builtin.is_some_and(|builtin| match &*builtin.name {
            b"spl_autoload_register" => arguments.is_some_and(<[_]>::is_empty),
            name => name == b"spl_autoload",
        });
        let Some(builtin) = builtin.filter(|builtin| takes_name(builtin, None)) else { return };
        let looks_up = builtin.flags & flag::LOOKS_UP_NAMES != 0;
        // One that gives a list may list what no argument names.
        let gives_list = |ty: TypeDecl| ty.keywords & keyword::MIXED == keyword::ARRAY;
        let arguments =
            arguments.filter(|_| !(looks_up && builtin.signature.get().return_type.is_some_and(gives_list)));
        match arguments {
            Some(arguments) if !looks_up => {
                let callables = arguments.iter().enumerate().filter(|(at, _)| takes_name(builtin, Some(*at)));
                callables.for_each(|(_, &argument)| self.callable(argument));
            }
            // Serialized data holds names among other text.
            Some(arguments) if !arguments.iter().any(|&argument| self.is_computed(argument)) => {
                let texts = arguments.iter().filter_map(|&argument| self.code.text(argument));
                texts.flat_map(|text| text.split(|byte| !is_name_byte(byte))).for_each(|word| self.reach.name(word));
            }
            _ => {
                (self.reach.unknown_function, self.reach.unknown_class) = (true, true);
                self.reach.unknown_constant |= looks_up;
            }
        }
    }
}
