//! Which variables other code can reach by name. Those keep their slots up to date, and anything may be in them
//! after a step that can run PHP code.

use std::collections::HashSet;

use phpc_abi::codec::Text;
use phpc_abi::decl::{ConstExpr, flag};
use phpc_abi::ops::{Op, Scope};
use phpc_frontend::ir::{Action, Body, Function, Instruction, Operand, Unit};

/// The globals that code other than the top level's can name.
pub enum ExposedGlobals {
    All,
    Named(HashSet<Text>),
}

impl ExposedGlobals {
    /// A script that runs first and loads no other is the whole program, so it shows which globals are exposed.
    pub fn of(unit: &Unit, entry_script: bool) -> Self {
        let autoloads = |literal: &ConstExpr| matches!(literal, ConstExpr::Str(text) if names_autoloader(text));
        if !entry_script || unit.decl.literals.iter().any(autoloads) {
            return Self::All;
        }
        let mut names: HashSet<Text> = ["argc", "argv"].map(Text::from).into();
        let bodies = unit.functions.iter().flat_map(Function::bodies);
        for Instruction { action, operands, .. } in bodies.flat_map(Body::instructions) {
            let name = match action {
                Action::Op(Op::Include | Op::Globals) => return Self::All,
                Action::CallBuiltin(name) if names_autoloader(name.as_bytes()) => return Self::All,
                Action::Op(Op::GlobalRef) => operands[0],
                Action::Op(Op::NamedRead | Op::NamedPlace | Op::NamedUnset)
                    if operands[1] == Operand::Immediate(Scope::Global as u32) =>
                {
                    operands[0]
                }
                _ => continue,
            };
            match name {
                Operand::Literal(name) if let ConstExpr::Str(name) = unit.literal(name) => names.insert(name.clone()),
                _ => return Self::All,
            };
        }
        Self::Named(names)
    }

    pub fn shared_variables(&self, function: &Function) -> Vec<bool> {
        let top_level = function.decl.flags & flag::TOP_LEVEL != 0;
        let exposed = |name: &Text| match self {
            Self::All => true,
            Self::Named(names) => names.contains(name),
        };
        let shared = |name: &Text| !name.is_empty() && (function.named_scope || top_level && exposed(name));
        function.signature.variables.iter().map(shared).collect()
    }
}

/// PHP's default autoloader includes files by itself.
fn names_autoloader(name: &[u8]) -> bool {
    name.to_ascii_lowercase().ends_with(b"spl_autoload")
        || name.to_ascii_lowercase().ends_with(b"spl_autoload_register")
}
