//! What a unit's source suggests of values whose types cannot be inferred. A wrong guess costs only speed.

use std::collections::HashMap;

use phpc_abi::codec::Text;
use phpc_abi::decl::{ConstExpr, Signature, TypeDecl, keyword};
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::builtins::Builtins;
use phpc_frontend::ir::{Action, Function, Operand, Unit};

use super::context::takes_reference;
use crate::graph::Step;

pub struct Guesses {
    /// Whether it has anything to do with floats. If not, its arithmetic is taken to be on integers.
    pub floats: bool,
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
        Self { floats, properties }
    }

    pub fn property(&self, name: &Text) -> Tags {
        self.properties.get(name).copied().unwrap_or(Tags::ANY)
    }
}

fn mentions_floats(function: &Function) -> bool {
    let is_float = |ty: &TypeDecl| ty.keywords != keyword::MIXED && ty.keywords & keyword::FLOAT != 0;
    let declared = function.signature.params.iter().flat_map(|param| &param.ty).chain(&function.signature.return_type);
    let blocks = function.body.iter().chain(&function.generator_body).flat_map(|body| &body.blocks);
    let makes_float = |action: &Action| match action {
        Action::CallBuiltin(name) => matches!(&**name, "sqrt" | "sin" | "cos" | "exp" | "log" | "floor" | "round"),
        action => matches!(action, Action::Op(Op::Div | Op::ToFloat)),
    };
    { declared }.any(is_float)
        || blocks.flat_map(|block| &block.instructions).any(|instruction| makes_float(&instruction.action))
}

/// For each variable, whether the function is apt to have a reference in it.
pub fn often_reference<'a>(
    unit: &Unit,
    builtins: &Builtins,
    function: &Function,
    steps: impl Iterator<Item = &'a Step>,
) -> Vec<bool> {
    let Signature { variables, params, captures, .. } = &function.signature;
    let parameters = (0..params.len()).map(|position| {
        position < function.decl.param_count as usize && takes_reference(function.decl.ref_mask, position)
    });
    let mut often: Vec<bool> = parameters.chain(captures.iter().map(|(_, by_ref)| *by_ref)).collect();
    often.resize(variables.len(), false);
    let mut masks = HashMap::new();
    for step in steps {
        let mut mark = |operand: &Operand| {
            if let Operand::Var(var) = operand {
                often[var.index()] = true;
            }
        };
        match (&step.action, &step.operands[..]) {
            (Action::Op(Op::BindRef | Op::MakeRef), [target, ..]) => mark(target),
            (Action::Op(Op::FunctionNamed), [Operand::Literal(name), _])
                if let ConstExpr::Str(name) = unit.literal(*name) =>
            {
                let global = name.rsplit(|&byte| byte == b'\\').next().and_then(|name| builtins.function(name));
                masks.extend(step.result.map(Operand::Temp).zip(global.map(|builtin| builtin.ref_mask)));
            }
            (Action::Op(Op::Method | Op::StaticMethod), _) => {
                let mask = step.declaration.map(|method| unit.functions[method.index()].decl.ref_mask);
                masks.extend(step.result.map(Operand::Temp).zip(mask));
            }
            (Action::Op(Op::PassVariable), [callee, Operand::Immediate(position), _, variable])
                if masks.get(callee).is_some_and(|&mask| takes_reference(mask, *position as usize)) =>
            {
                mark(variable)
            }
            (Action::Call(_), [callee, arguments @ ..]) if let Some(&mask) = masks.get(callee) => {
                arguments
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| takes_reference(mask, *at))
                    .for_each(|(_, argument)| mark(argument));
            }
            _ => {}
        }
    }
    often
}
