//! What the runtime declares, as the compiler sees it.

use std::collections::HashMap;

use phpc_abi::codec::{Codec, Lazy};
use phpc_abi::decl::{BuiltinClassDecl, BuiltinDecl, ConstExpr, FunctionDecl};

#[derive(Default)]
pub struct Builtins {
    functions: HashMap<Vec<u8>, FunctionDecl>,
    classes: Vec<Lazy<BuiltinClassDecl>>,
    constants: HashMap<Vec<u8>, ConstExpr>,
}

impl Builtins {
    /// Reads the runtime's [`phpc_abi::module::BUILTINS_SECTION`].
    pub fn from_section(mut section: &'static [u8]) -> Self {
        let mut builtins = Self::default();
        while !section.is_empty() {
            match BuiltinDecl::decode(&mut section) {
                BuiltinDecl::Function(_, function) => {
                    builtins.functions.insert(function.name.to_ascii_lowercase(), function);
                }
                BuiltinDecl::Constant(_, name, Some(value)) => {
                    builtins.constants.insert(name.to_vec(), value);
                }
                BuiltinDecl::Class(_, class) => builtins.classes.push(class),
                BuiltinDecl::Constant(..) => {}
            }
        }
        builtins
    }

    /// Leaves out the functions in a list such as `disable_functions` takes.
    pub fn disable(&mut self, list: &[u8]) {
        for name in list.split(|byte| b", ".contains(byte)).filter(|name| !matches!(*name, b"exit" | b"die")) {
            self.functions.remove(name);
        }
    }

    pub fn function(&self, lower_case_name: &[u8]) -> Option<&FunctionDecl> {
        self.functions.get(lower_case_name)
    }

    pub fn classes(&self) -> impl Iterator<Item = BuiltinClassDecl> {
        self.classes.iter().map(Lazy::get)
    }

    /// The value of a constant that is the same in every run.
    pub fn constant(&self, name: &[u8]) -> Option<&ConstExpr> {
        self.constants.get(name)
    }
}
