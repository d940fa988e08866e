//! What a unit can reach by name, for the linker, which leaves out the builtins that no unit can.

use std::collections::{BTreeSet, HashMap};

use phpc_abi::codec::Lazy;
use phpc_abi::decl::{ClassDecl, ConstExpr, FunctionDecl, Notes, TypeDecl, flag, keyword};
use phpc_abi::ops::{Inclusion, Op};

use crate::builtins::Builtins;
use crate::ir::{Action, Body, Function, Instruction, Operand, Temp, Unit};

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
        for function in &unit.functions {
            reach.signature(function);
            for body in function.body.iter().chain(&function.generator_body) {
                Code::new(unit, builtins, body).add_to(&mut reach);
            }
        }
        reach
    }

    /// A string that may name a function, a class, a constant or `Class::member`, here or in the global namespace.
    fn name(&mut self, text: &[u8]) {
        let name = text.split(|&byte| byte == b':').next().unwrap_or(text);
        let name = name.strip_prefix(b"\\").unwrap_or(name);
        let is_name_byte = |&byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..);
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

/// A body, with the instruction that defines each temporary.
struct Code<'a> {
    unit: &'a Unit,
    builtins: &'a Builtins,
    body: &'a Body,
    definitions: HashMap<Temp, &'a Instruction>,
}

impl<'a> Code<'a> {
    fn new(unit: &'a Unit, builtins: &'a Builtins, body: &'a Body) -> Self {
        let instructions = body.blocks.iter().flat_map(|block| &block.instructions);
        let definitions = instructions.filter_map(|instruction| Some((instruction.result?, instruction))).collect();
        Self { unit, builtins, body, definitions }
    }

    fn definition(&self, operand: Operand) -> Option<(Op, &'a [Operand])> {
        let Operand::Temp(temp) = operand else { return None };
        match self.definitions.get(&temp)? {
            Instruction { action: Action::Op(op), operands, .. } => Some((*op, operands)),
            _ => None,
        }
    }

    fn text(&self, operand: Operand) -> Option<&'a [u8]> {
        let Operand::Literal(literal) = operand else { return None };
        match self.unit.literal(literal) {
            ConstExpr::Str(text) => Some(text),
            _ => None,
        }
    }

    /// Whether the operand names nothing but what the unit's literals do.
    fn is_known(&self, operand: Operand) -> bool {
        match self.definition(operand) {
            Some((Op::NewClosure | Op::CalleeToClosure | Op::Constructed | Op::This | Op::ClassName, _)) => true,
            Some((Op::NewList, elements)) => elements.iter().all(|&element| self.is_known(element)),
            _ => matches!(operand, Operand::Literal(_) | Operand::This),
        }
    }

    /// The builtin that a callee may be.
    fn builtin(&self, callee: Operand) -> Option<&'a FunctionDecl> {
        let (Op::FunctionNamed, &[name, fallback]) = self.definition(callee)? else { return None };
        let name = self.text(name)?;
        let name = if fallback == Operand::Immediate(1) { last_segment(name) } else { name };
        self.builtins.function(&name.to_ascii_lowercase())
    }

    fn add_to(&self, reach: &mut Reach) {
        for Instruction { action, operands, .. } in self.body.blocks.iter().flat_map(|block| &block.instructions) {
            match action {
                Action::CallBuiltin(name) => {
                    reach.functions.insert(name.as_bytes().to_vec());
                    self.call(self.builtins.function(name.as_bytes()), Some(operands), reach);
                }
                Action::Call(_) => self.call(self.builtin(operands[0]), Some(&operands[1..]), reach),
                Action::Op(Op::CallWithArray | Op::CalleeToClosure) => {
                    self.call(self.builtin(operands[0]), None, reach)
                }
                Action::Op(Op::CalleeOf) if !self.is_known(operands[0]) => {
                    (reach.unknown_function, reach.unknown_class) = (true, true);
                }
                Action::Op(Op::ClassOf) if !self.is_known(operands[0]) => reach.unknown_class = true,
                Action::Op(Op::Include) if operands[1] == Operand::Immediate(Inclusion::Eval as u32) => {
                    reach.eval = true
                }
                Action::Op(Op::Include) => match self.text(operands[0]) {
                    Some(path) => drop(reach.includes.insert(path.to_vec())),
                    None => reach.unknown_include = true,
                },
                _ => {}
            }
        }
    }

    /// `arguments` is absent if they are not known by position.
    fn call(&self, builtin: Option<&FunctionDecl>, arguments: Option<&[Operand]>, reach: &mut Reach) {
        let Some(builtin) = builtin else { return };
        let is_unknown = |position: usize| {
            arguments.is_none_or(|arguments| arguments.get(position).is_some_and(|&argument| !self.is_known(argument)))
        };
        if builtin.flags & flag::LOOKS_UP_NAMES != 0 && (is_unknown(0) || arguments.is_some_and(<[_]>::is_empty)) {
            (reach.unknown_function, reach.unknown_class, reach.unknown_constant) = (true, true, true);
        }
        for (position, param) in builtin.signature.get().params.iter().enumerate() {
            if param.ty.as_ref().is_some_and(|ty| ty.keywords & keyword::CALLABLE != 0) && is_unknown(position) {
                (reach.unknown_function, reach.unknown_class) = (true, true);
            }
        }
    }
}
