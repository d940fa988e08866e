//! What a unit's source suggests of values whose types cannot be inferred. A wrong guess costs only speed.

use std::collections::HashMap;

use phpc_abi::codec::Text;
use phpc_abi::decl::{ConstExpr, TypeDecl, keyword};
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Action, Body, Function, Unit};

pub struct Guesses {
    /// Whether it has anything to do with floats. If not, its arithmetic is taken to be on integers.
    pub floats: bool,
    pub generators: bool,
    properties: HashMap<Text, Tags>,
}

impl Guesses {
    pub fn of(unit: &Unit) -> Self {
        let mut properties: HashMap<Text, Tags> = HashMap::new();
        for property in unit.classes.iter().flat_map(|class| &class.properties) {
            let tags = match (&property.ty, &property.default) {
                (Some(declared), _) => declared.possible_tags(),
                (None, Some(ConstExpr::Str(_))) => Tags::STR,
                (None, _) => Tags::ANY,
            };
            let known = properties.entry(property.name.clone()).or_default();
            *known = *known | tags;
        }
        let floats = unit.decl.literals.iter().any(|literal| matches!(literal, ConstExpr::Float(_)))
            || properties.values().any(|&tags| tags != Tags::ANY && tags.intersects(Tags::FLOAT))
            || unit.functions.iter().any(mentions_floats);
        let generators = unit.functions.iter().any(|function| function.generator_body.is_some());
        Self { floats, generators, properties }
    }

    pub fn property(&self, name: &Text) -> Tags {
        self.properties.get(name).copied().unwrap_or(Tags::ANY)
    }
}

fn mentions_floats(function: &Function) -> bool {
    let is_float = |ty: &TypeDecl| ty.keywords != keyword::MIXED && ty.keywords & keyword::FLOAT != 0;
    let mut declared =
        function.signature.params.iter().flat_map(|param| &param.ty).chain(&function.signature.return_type);
    let makes_float = |action: &Action| match action {
        Action::CallBuiltin(name) => matches!(&**name, "sqrt" | "sin" | "cos" | "exp" | "log" | "floor" | "round"),
        action => matches!(action, Action::Op(Op::Div | Op::ToFloat)),
    };
    declared.any(is_float)
        || function.bodies().flat_map(Body::instructions).any(|instruction| makes_float(&instruction.action))
}
