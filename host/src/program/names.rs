//! The names that a file declares, those that it cannot run without, and those that it tests for.

use std::collections::{HashMap, HashSet};

use phpc_abi::decl::{ConstExpr, flag};
use phpc_abi::ops::{Inclusion, Op};
use phpc_frontend::ir::{Action, Body, Instruction, Operand, Unit};

use super::Program;
use crate::runtime;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Function,
    Class,
    Constant,
    Extension,
    File,
}

/// In the form in which PHP compares it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name(Kind, Vec<u8>);

impl Name {
    pub fn new(kind: Kind, written: &[u8]) -> Self {
        let mut name = written.strip_prefix(b"\\").unwrap_or(written).to_vec();
        let caseless = match kind {
            Kind::File => 0,
            Kind::Constant => name.len() - last_segment(&name).len(),
            _ => name.len(),
        };
        name[..caseless].make_ascii_lowercase();
        Self(kind, name)
    }
}

fn last_segment(name: &[u8]) -> &[u8] {
    name.rsplit(|&byte| byte == b'\\').next().unwrap_or(name)
}

pub struct Mention {
    pub kind: Kind,
    pub name: Vec<u8>,
    /// Whether its last segment is tried in the global namespace.
    pub fallback: bool,
    pub line: u32,
}

impl Mention {
    /// The name that is tried last.
    pub fn last_resort(&self) -> &[u8] {
        if self.fallback { last_segment(&self.name) } else { &self.name }
    }

    pub fn is_among(&self, names: &HashSet<Name>) -> bool {
        [&self.name, self.last_resort()].iter().any(|name| names.contains(&Name::new(self.kind, name)))
    }
}

#[derive(Default)]
pub struct Names {
    declared: Vec<Name>,
    pub needed: Vec<Mention>,
    /// With `function_exists` and the like, so the code presumably copes without them.
    pub tested: HashSet<Name>,
    /// The kinds of which it declares a name that it computes.
    pub computed: Vec<Kind>,
}

impl Names {
    pub fn of(unit: &Unit) -> Self {
        let mut names = Self::default();
        for class in &unit.classes {
            names.declared.push(Name::new(Kind::Class, &class.name));
            for name in class.parent.iter().chain(&class.interfaces).chain(&class.traits) {
                names.need(Kind::Class, name, false, class.line);
            }
            let defaults = class.properties.iter().map(|property| (&property.default, property.line));
            for (value, line) in defaults.chain(class.constants.iter().map(|it| (&it.value, it.line))) {
                value.iter().for_each(|value| names.constant_expression(value, line));
            }
        }
        for function in &unit.functions {
            let is_nameless = function.decl.flags & (flag::CLOSURE | flag::TOP_LEVEL | flag::INITIALIZER) != 0;
            if function.class.is_none() && !is_nameless {
                names.declared.push(Name::new(Kind::Function, &function.decl.name));
            }
            function.body.iter().chain(&function.generator_body).for_each(|body| names.body(unit, body));
        }
        names
    }

    fn need(&mut self, kind: Kind, name: &[u8], fallback: bool, line: u32) {
        self.needed.push(Mention { kind, name: name.into(), fallback, line });
    }

    fn constant_expression(&mut self, value: &ConstExpr, line: u32) {
        match value {
            ConstExpr::Constant(name, fallback) => self.need(Kind::Constant, name, *fallback, line),
            ConstExpr::ClassConstant(class, _) if !matches!(&**class, b"self" | b"parent") => {
                self.need(Kind::Class, class, false, line);
            }
            ConstExpr::Array(elements) => {
                let parts = elements.iter().flat_map(|(key, value)| key.iter().chain([value]));
                parts.for_each(|part| self.constant_expression(part, line));
            }
            _ => {}
        }
    }

    fn body(&mut self, unit: &Unit, body: &Body) {
        let text = |operand: &Operand| match operand {
            Operand::Literal(literal) if let ConstExpr::Str(text) = unit.literal(*literal) => Some(&**text),
            _ => None,
        };
        let mut callees = HashMap::new();
        for Instruction { action, operands, result, line } in body.blocks.iter().flat_map(|block| &block.instructions) {
            let (first, second) = (operands.first().and_then(text), operands.get(1).copied());
            let fallback = second == Some(Operand::Immediate(1));
            match (action, first) {
                (Action::Op(Op::FunctionNamed), Some(name)) => {
                    self.need(Kind::Function, name, fallback, *line);
                    callees.insert(result.map(Operand::Temp), if fallback { last_segment(name) } else { name });
                }
                (Action::Op(Op::ClassNamed), Some(name)) => self.need(Kind::Class, name, false, *line),
                (Action::Op(Op::Constant), Some(name)) => self.need(Kind::Constant, name, fallback, *line),
                (Action::Op(Op::DeclareConstant), Some(name)) => self.declared.push(Name::new(Kind::Constant, name)),
                (Action::Op(Op::Include), Some(path)) if second != Some(Operand::Immediate(Inclusion::Eval as u32)) => {
                    self.need(Kind::File, path, false, *line);
                }
                (Action::CallBuiltin(name), _) => {
                    self.need(Kind::Function, name.as_bytes(), false, *line);
                    self.call(name.as_bytes(), [first, operands.get(1).and_then(text)]);
                }
                (Action::Call(_), _) if let Some(name) = callees.get(&Some(operands[0])) => {
                    self.call(&name.to_ascii_lowercase(), [1, 2].map(|at| operands.get(at).and_then(text)));
                }
                _ => {}
            }
        }
    }

    /// `arguments` has the first two, if they are constant strings.
    fn call(&mut self, function: &[u8], arguments: [Option<&[u8]>; 2]) {
        let mut declare = |kind, name: Option<&[u8]>| match name {
            Some(name) => self.declared.push(Name::new(kind, name)),
            None => self.computed.push(kind),
        };
        let kind = match function {
            b"define" => return declare(Kind::Constant, arguments[0]),
            b"class_alias" => return declare(Kind::Class, arguments[1]),
            b"function_exists" | b"is_callable" => Kind::Function,
            b"class_exists" | b"interface_exists" | b"trait_exists" | b"enum_exists" => Kind::Class,
            b"defined" => Kind::Constant,
            b"extension_loaded" => Kind::Extension,
            b"file_exists" | b"is_file" | b"is_readable" => Kind::File,
            _ => return,
        };
        self.tested.extend(arguments[0].map(|name| Name::new(kind, name)));
    }
}

/// All that the runtime has.
pub fn builtin() -> HashSet<Name> {
    let [functions, classes, constants, _, extensions] = runtime::builtin_names();
    let kinds = [
        (Kind::Function, functions),
        (Kind::Class, classes),
        (Kind::Constant, constants),
        (Kind::Extension, extensions),
    ];
    kinds
        .into_iter()
        .flat_map(|(kind, names)| names.into_iter().map(move |name| Name::new(kind, name.as_bytes())))
        .collect()
}

impl Program {
    /// All that the runtime has or the scripts declare.
    pub(super) fn declared(&self) -> HashSet<Name> {
        let mut names = builtin();
        for facts in self.scripts.iter().map(|script| &script.facts) {
            names.extend(facts.names.declared.iter().cloned());
            // A computed name is most likely one of the strings in the same file.
            for (kind, strings) in [(Kind::Class, &facts.reach.functions), (Kind::Constant, &facts.reach.constants)] {
                if facts.names.computed.contains(&kind) {
                    names.extend(strings.iter().map(|string| Name::new(kind, string)));
                }
            }
        }
        names
    }
}
