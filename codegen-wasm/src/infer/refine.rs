//! What taking a branch tells about the variables that its condition tested.

use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;

use super::Subject;
use super::state::State;
use super::ty::Ty;
use crate::graph::Step;

impl Subject<'_> {
    /// `test` is the step that made the condition, and `types` are those of its operands before it ran.
    pub fn refine(&self, state: &mut State, test: &Step, types: &[Ty], outcome: bool) {
        let Some(op) = test.op() else { return };
        for (index, operand) in test.operands.iter().enumerate().take(2) {
            let Operand::Var(var) = *operand else { continue };
            let ty = types[index];
            // The test may have run code that changed the variable.
            if state.variable(var) != ty || ty == Ty::ALL && self.unit_function.shared.contains(&var) {
                continue;
            }
            let refined = match op {
                Op::IsDefined => ty.only(if outcome { Tags::ANY_OR_REF } else { Tags::UNDEF }),
                _ => refined(op, test, index, types, outcome).join(ty.only(Tags::REF)),
            };
            if !refined.is_never() {
                state.set_variable(var, refined);
            }
        }
    }
}

fn refined(op: Op, test: &Step, index: usize, types: &[Ty], outcome: bool) -> Ty {
    let ty = types[index];
    let nothing = Tags::UNDEF | Tags::NULL;
    let tested = |tags: Tags, passed: bool| {
        let tags = if tags.intersects(Tags::NULL) { tags | Tags::UNDEF } else { tags };
        if passed { ty.only(tags) } else { ty.without(tags) }
    };
    match op {
        Op::IsSet => tested(nothing, !outcome),
        Op::HasTag => tested(Tags(test.immediate(1)), outcome),
        Op::InstanceOf | Op::InstanceOfNamed if outcome && index == 0 => ty.only(Tags::OBJECT),
        Op::ToBool | Op::Not if outcome == (op == Op::ToBool) && !ty.is(Tags::INT) => ty.without(nothing),
        Op::ToBool | Op::Not if outcome == (op == Op::ToBool) => Ty::int(ty.range.without(0)),
        Op::Identical | Op::Equal | Op::Less | Op::LessOrEqual => {
            let other = types[1 - index].value();
            if ty.is(Tags::NUMBER) && other.is(Tags::INT) && op != Op::Identical
                || ty.is(Tags::INT) && other.is(Tags::INT)
            {
                bounded(op, ty, other, index == 0, outcome)
            } else if op == Op::Identical && (outcome || other.is(Tags::NULL)) {
                tested(other.tags, outcome)
            } else {
                ty
            }
        }
        _ => ty,
    }
}

/// Narrows the integers of `ty`, which was compared with an integer.
fn bounded(op: Op, ty: Ty, other: Ty, is_left: bool, outcome: bool) -> Ty {
    let (range, bound) = (ty.range, other.range);
    let strict = i64::from((op == Op::Less) == outcome);
    let range = match op {
        Op::Less | Op::LessOrEqual if is_left == outcome => range.clamp(i64::MIN, bound.high.saturating_sub(strict)),
        Op::Less | Op::LessOrEqual => range.clamp(bound.low.saturating_add(strict), i64::MAX),
        _ if outcome => range.clamp(bound.low, bound.high),
        _ => bound.constant().map_or(range, |number| range.without(number)),
    };
    Ty::int(range).join(ty.only(Tags::FLOAT)).expecting(ty.likely(Tags::NUMBER))
}
