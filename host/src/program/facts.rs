//! What a build needs to know of a file's code.

use std::collections::BTreeSet;

use phpc_abi::decl::ConstExpr;
use phpc_abi::ops::{Inclusion, Op};
use phpc_frontend::ir::{Action, Instruction, Operand, Unit};
use phpc_frontend::reach::Reach;

use super::host_features::HostFeature;
use super::names::Names;
use crate::diagnostics;
use crate::runtime::BUILTINS;

const ICONV_FILTER: &[u8] = b"convert.iconv";

pub struct Class {
    pub name: Vec<u8>,
    pub line: u32,
    /// Its parent, interfaces and traits.
    pub supertypes: Vec<Vec<u8>>,
}

#[derive(Default)]
pub struct Facts {
    pub reach: Reach,
    pub classes: Vec<Class>,
    /// The strings that may be paths: those that end in `.php`, and those that start with a slash.
    pub paths: Vec<Vec<u8>>,
    /// The keys, in lower case, of the array elements that are paths of PHP files.
    pub mapped_classes: BTreeSet<Vec<u8>>,
    /// The line and the message, if it does not compile.
    pub error: Option<(u32, String)>,
    pub names: Names,
    pub host_features: Vec<HostFeature>,
    /// Besides its top-level code.
    pub has_functions: bool,
    pub makes_fibers: bool,
    /// Whether it has `__halt_compiler`, and so reads its own text.
    pub has_data: bool,
}

impl Facts {
    pub fn of(unit: &Unit) -> Self {
        let error = unit.decl.diagnostics.last().filter(|_| diagnostics::is_rejected(unit));
        let names = Names::of(unit);
        let mut facts = Self {
            host_features: names.needed.iter().filter_map(HostFeature::of).collect(),
            names,
            reach: Reach::of(unit, &BUILTINS),
            error: error.map(|error| (error.line, String::from_utf8_lossy(&error.message).into_owned())),
            has_functions: unit.functions.len() > 1,
            has_data: unit.decl.halt_offset.is_some(),
            ..Self::default()
        };
        unit.decl.literals.iter().for_each(|literal| facts.note_literal(literal));
        for class in &unit.classes {
            let defaults = class.properties.iter().map(|property| &property.default);
            defaults
                .chain(class.constants.iter().map(|constant| &constant.value))
                .flatten()
                .for_each(|value| facts.note_literal(value));
            let supertypes =
                class.parent.iter().chain(&class.interfaces).chain(&class.traits).map(|name| name.to_vec()).collect();
            facts.classes.push(Class { name: class.name.to_vec(), line: class.line, supertypes });
        }
        for body in unit.functions.iter().flat_map(|function| function.body.iter().chain(&function.generator_body)) {
            let mut fiber_classes = Vec::new();
            for Instruction { action, operands, result, line } in
                body.blocks.iter().flat_map(|block| &block.instructions)
            {
                let name = match operands.first() {
                    Some(&Operand::Literal(literal)) if let ConstExpr::Str(name) = unit.literal(literal) => &**name,
                    _ => b"",
                };
                match action {
                    Action::Op(Op::ClassNamed | Op::ClassOf) if name.eq_ignore_ascii_case(b"fiber") => {
                        fiber_classes.extend(result.map(Operand::Temp));
                    }
                    Action::Op(Op::New) => facts.makes_fibers |= fiber_classes.contains(&operands[0]),
                    Action::Op(Op::Include) if operands[1] == Operand::Immediate(Inclusion::Eval as u32) => {
                        facts.host_features.push(HostFeature { name: "eval", line: *line });
                    }
                    _ => {}
                }
            }
        }
        facts
    }

    fn note_literal(&mut self, value: &ConstExpr) {
        match value {
            ConstExpr::Str(text) if text.ends_with(b".php") || text.starts_with(b"/") => self.paths.push(text.to_vec()),
            // The filter finds the function by name, so that other programs with streams do not hold its tables.
            ConstExpr::Str(text) if text.windows(ICONV_FILTER.len()).any(|part| part == ICONV_FILTER) => {
                self.reach.functions.insert(b"iconv".into());
            }
            ConstExpr::Array(elements) => {
                for (key, value) in elements {
                    if let (Some(ConstExpr::Str(class)), ConstExpr::Str(path)) = (key, value)
                        && path.ends_with(b".php")
                    {
                        self.mapped_classes.insert(class.to_ascii_lowercase());
                    }
                    self.note_literal(value);
                }
            }
            _ => {}
        }
    }
}
