//! Finds the steps that can share one fast path.
//!
//! In `$c[$i] += $this->a[$i] * 2`, every step but the last only looks at values. Their fast paths *pass* what they
//! find to the next, in locals, without a slot or a count. Nothing has changed when a guard fails, so the general forms
//! start again from the group's first step.

use phpc_abi::ops::{Op, Operator};
use phpc_frontend::ir::{Action, Temp};

use super::Step;
use crate::infer::intrinsics::Intrinsic;
use crate::infer::operators::operator_of;

/// Keeps the search for groups linear.
const MAX_STEPS: usize = 24;

/// Steps that pass their results on, the step that takes the last of them, and the releases that follow it.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub steps: &'a [Step],
    pub last: usize,
}

/// The groups that the steps can start with, shortest first. No passed temporary outlives its group.
pub fn groups(steps: &[Step]) -> Vec<Group<'_>> {
    let mut groups = Vec::new();
    let mut open: Vec<Temp> = Vec::new();
    for (last, step) in steps.iter().enumerate().take(MAX_STEPS) {
        open.retain(|temp| !step.dying.contains(temp));
        let mut left = open.clone();
        let mut end = last + 1;
        while !left.is_empty() && steps.get(end).is_some_and(|next| next.op() == Some(Op::Discard)) {
            left.retain(|temp| !steps[end].dying.contains(temp));
            end += 1;
        }
        if left.is_empty() {
            groups.push(Group { steps: &steps[..end], last });
        }
        open.extend(step.result);
        if open.is_empty() || !only_looks(step) {
            break;
        }
    }
    groups
}

/// Whether the step's fast path takes nothing but numbers.
pub fn is_numeric(op: Op) -> bool {
    operator_of(op).is_some_and(|operator| operator != Operator::Concat)
        || matches!(op, Op::BitNot | Op::ToInt | Op::ToFloat | Op::Less | Op::LessOrEqual | Op::Compare)
}

/// Whether the action's fast path makes a value out of others, and does nothing else.
pub fn only_reads(action: &Action, operand_count: usize) -> bool {
    use Op::*;
    match action {
        Action::CallBuiltin(name) => Intrinsic::of(name, operand_count).is_some(),
        Action::Op(op) => {
            is_numeric(*op)
                || matches!(
                    op,
                    Copy | CopyQuiet | CheckReturn | ToStr | ToPart | ToArray | This | Constant | ClassConstant
                )
                || matches!(op, Equal | Identical | ToBool | Not | IsSet | HasTag | InstanceOfNamed)
                || matches!(op, DimRead | DimReadQuiet | ListRead | DimIsSet | PropRead | PropReadQuiet | PropIsSet)
                || matches!(op, StaticPropRead | ClassNamed | SelfClass | StaticClass | ParentClass | Discard)
        }
        _ => false,
    }
}

/// Whether the step's fast path changes nothing, so that it can pass its result on.
fn only_looks(step: &Step) -> bool {
    use Op::*;
    only_reads(&step.action, step.operands.len())
        || step.op().is_some_and(|op| {
            matches!(op, DimPlace | DimArgument | PropPlace | PropArgument | StaticPropPlace | IterValue | IterKey)
                || matches!(
                    op,
                    FunctionNamed | CalleeOf | Method | StaticMethod | Constructor | PassVariable | CheckDiscard
                )
        })
}
