//! Which values are *known*: they are no string or array, or they are literals, so they name no builtin that the
//! unit's text does not.
//!
//! Variables are told apart by name alone, which covers closures' captures and `global` with no more work. One is known
//! if all that the unit stores under its name is.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use phpc_abi::decl::{ConstExpr, FunctionDecl, Signature, TypeDecl, flag};
use phpc_abi::ops::{ArgumentMode, Input, Op, Output};
use phpc_abi::types::Tags;

use super::last_segment;
use crate::builtins::Builtins;
use crate::ir::{Action, Body, Instruction, Operand, Temp, Unit};

const NAMING: Tags = Tags::STR.or(Tags::ARRAY);

fn names_nothing(ty: Option<&TypeDecl>) -> bool {
    ty.is_some_and(|ty| !ty.possible_tags().intersects(NAMING))
}

/// A body, with the instruction that defines each temporary.
pub struct Code<'a> {
    unit: &'a Unit,
    signature: &'a Signature,
    body: &'a Body,
    definitions: HashMap<Temp, &'a Instruction>,
}

impl<'a> Code<'a> {
    fn new(unit: &'a Unit, signature: &'a Signature, body: &'a Body) -> Self {
        let mut code = Self { unit, signature, body, definitions: HashMap::new() };
        code.definitions = code.instructions().filter_map(|step| Some((step.result?, step))).collect();
        code
    }

    pub fn instructions(&self) -> impl Iterator<Item = &'a Instruction> + use<'a> {
        self.body.instructions()
    }

    fn source(&self, operand: Operand) -> Option<&'a Instruction> {
        let Operand::Temp(temp) = operand else { return None };
        self.definitions.get(&temp).copied()
    }

    pub fn definition(&self, operand: Operand) -> Option<(Op, &'a [Operand])> {
        match self.source(operand)? {
            Instruction { action: Action::Op(op), operands, .. } => Some((*op, operands)),
            _ => None,
        }
    }

    pub fn text(&self, operand: Operand) -> Option<&'a [u8]> {
        let Operand::Literal(literal) = operand else { return None };
        match self.unit.literal(literal) {
            ConstExpr::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The name by which `new` was given the object's class.
    pub fn class_of_new(&self, object: Operand) -> Option<&'a [u8]> {
        let (Op::New, &[class]) = self.definition(object)? else { return None };
        let (Op::ClassNamed | Op::ClassOf, operands) = self.definition(class)? else { return None };
        self.text(operands[0])
    }

    fn variable(&self, operand: Operand) -> Option<&'a [u8]> {
        let Operand::Var(variable) = operand else { return None };
        Some(&self.signature.variables[variable.index()])
    }

    /// The variables that an instruction may set to anything.
    fn clobbered(&self, instruction: &Instruction, captured: &HashSet<Operand>) -> Vec<&'a [u8]> {
        let is_changed = |index: usize| match &instruction.action {
            Action::Op(Op::Assign | Op::Unset | Op::IsDefined | Op::CheckParam | Op::PropPlace | Op::PropAssign) => {
                false
            }
            Action::Op(Op::MakeRef) => instruction.result.is_some_and(|made| !captured.contains(&Operand::Temp(made))),
            Action::Op(Op::AddArgument) => true,
            Action::Op(op) => op.info().inputs.get(index) == Some(&Input::Place),
            Action::Call(modes) => index > 0 && modes[index - 1] == ArgumentMode::Variable,
            _ => false,
        };
        let changed = instruction.operands.iter().enumerate().filter(|&(index, _)| is_changed(index));
        changed.filter_map(|(_, &operand)| self.variable(operand)).collect()
    }
}

pub struct Flow<'a> {
    unit: &'a Unit,
    pub builtins: &'a Builtins,
    pub bodies: Vec<Code<'a>>,
    known: HashSet<&'a [u8]>,
    globals: HashSet<&'a [u8]>,
    has_trusted_globals: Cell<bool>,
}

impl<'a> Flow<'a> {
    /// Stores are followed this many variables far. Beyond that, no variable is known.
    const MAX_ROUNDS: usize = 16;

    pub fn of(unit: &'a Unit, builtins: &'a Builtins) -> Self {
        let bodies = unit
            .functions
            .iter()
            .flat_map(|function| function.bodies().map(|body| Code::new(unit, &function.signature, body)));
        let globals = unit.functions.iter().take(1).flat_map(|top| &top.signature.variables).map(|name| &**name);
        let mut flow = Self {
            unit,
            builtins,
            bodies: bodies.collect(),
            known: HashSet::new(),
            globals: globals.collect(),
            has_trusted_globals: Cell::new(false),
        };
        let mut instructions = flow.bodies.iter().flat_map(Code::instructions);
        if !unit.functions.iter().any(|function| function.named_scope)
            && !instructions.any(|instruction| instruction.action == Action::Op(Op::NamedPlace))
        {
            flow.find_known_variables();
        }
        flow.has_trusted_globals.set(false);
        flow
    }

    fn find_known_variables(&mut self) {
        let (mut stores, mut clobbered) = (Vec::new(), HashSet::new());
        for param in self.unit.functions.iter().map(|function| &function.signature).flat_map(|it| &it.params) {
            let is_known = names_nothing(param.ty.as_ref()) && param.flags & (flag::BY_REF | flag::VARIADIC) == 0;
            if is_known { &mut self.known } else { &mut clobbered }.insert(&*param.name);
        }
        for code in &self.bodies {
            let closures = code.instructions().filter(|instruction| instruction.action == Action::Op(Op::NewClosure));
            let captured = closures.flat_map(|instruction| instruction.operands.iter().copied()).collect();
            for instruction in code.instructions() {
                clobbered.extend(code.clobbered(instruction, &captured));
                if instruction.action == Action::Op(Op::Assign) {
                    let name = code.variable(instruction.operands[0]);
                    stores.extend(name.map(|name| (name, code, instruction.operands[1])));
                }
            }
        }
        self.known.extend(stores.iter().map(|(name, ..)| name));
        for _ in 0..Self::MAX_ROUNDS {
            self.known.retain(|name| !clobbered.contains(name));
            let spoiling =
                stores.iter().filter(|(name, code, value)| self.known.contains(name) && !self.is_known(code, *value));
            clobbered = spoiling.map(|(name, ..)| *name).collect();
            if clobbered.is_empty() {
                return;
            }
        }
        self.known.clear();
    }

    /// Whether an answer so far has rested on what the unit stores in a global variable.
    pub fn has_trusted_globals(&self) -> bool {
        self.has_trusted_globals.get()
    }

    pub fn is_known(&self, code: &Code, operand: Operand) -> bool {
        if let Some(name) = code.variable(operand) {
            let is_known = self.known.contains(name);
            self.has_trusted_globals.update(|trusted| trusted || is_known && self.globals.contains(name));
            return is_known;
        }
        let Some(Instruction { action, operands, .. }) = code.source(operand) else {
            return matches!(operand, Operand::Literal(_) | Operand::This);
        };
        let gives_no_name = |builtin: &FunctionDecl| names_nothing(builtin.signature.get().return_type.as_ref());
        match action {
            Action::Op(Op::ClassName | Op::ObjectClassName) => true,
            Action::Op(Op::Copy | Op::NewList) => operands.iter().all(|&part| self.is_known(code, part)),
            Action::Op(op) => match op.info().output {
                Output::Value(tags) => !tags.intersects(NAMING | Tags::REF),
                output => output == Output::Bool,
            },
            Action::CallFunction(id) => names_nothing(self.unit.functions[id.index()].signature.return_type.as_ref()),
            Action::CallBuiltin(name) => self.builtins.function(name.as_bytes()).is_some_and(gives_no_name),
            Action::Call(_) | Action::Suspend => false,
        }
    }

    /// The builtin function that a callee may be.
    pub fn builtin(&self, code: &Code, callee: Operand) -> Option<&'a FunctionDecl> {
        let (Op::FunctionNamed, &[name, fallback]) = code.definition(callee)? else { return None };
        let name = code.text(name)?;
        let name = if fallback == Operand::Immediate(1) { last_segment(name) } else { name };
        self.builtins.function(&name.to_ascii_lowercase())
    }
}
