//! Fast paths. Each returns `None` if it has none for the types at hand, and what it emitted is then dropped.

mod arithmetic;
mod arrays;
mod callees;
mod calls;
mod classes;
mod conditions;
pub mod frameless;
mod generators;
mod guards;
mod intrinsics;
mod loops;
mod properties;
mod results;
mod variables;

use phpc_abi::decl::TypeDecl;
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Action, Operand, Temp};

use super::Emitter;
use super::code::Label;
use super::source::Source;
use crate::graph::{Step, is_numeric};
use crate::infer::operators::operator_of;
use crate::infer::transfer::Effect;
use callees::Callee;
use results::Destination;

/// The fast path being emitted.
#[derive(Default)]
pub struct Attempt {
    /// The general forms.
    slow: Option<Label>,
    pub guarded: bool,
    /// Whether a guard can fail where the general forms do not throw.
    pub rejoins: bool,
    /// The temporaries that exist only in locals, borrowed.
    passed: Vec<(Temp, Passed)>,
    /// A callee and the arguments that it has been seen to take by value, as a mask.
    by_value: Option<(Operand, u32)>,
    result: Destination,
    /// The tags that the step may make.
    bet: Option<Tags>,
}

#[derive(Clone, Copy)]
enum Passed {
    /// It may be a slot that is unset or a reference, which whoever uses it must leave to the general forms.
    Value(Source),
    /// The local of a class or a place.
    Word(u32),
    Callee(Callee),
}

impl Attempt {
    pub fn new(slow: Label) -> Self {
        Self { slow: Some(slow), ..Self::default() }
    }

    /// Leaving costs it no code, so it needs no path for what is unlikely.
    pub fn speculative(leave: Label) -> Self {
        Self { rejoins: true, ..Self::new(leave) }
    }

    fn passed(&self, operand: Operand) -> Option<Passed> {
        self.passed.iter().find(|(temp, _)| Operand::Temp(*temp) == operand).map(|(_, passed)| *passed)
    }

    pub fn passed_value(&self, temp: Temp) -> Option<Source> {
        if let Some(Passed::Value(source)) = self.passed(Operand::Temp(temp)) { Some(source) } else { None }
    }

    pub fn passed_word(&self, temp: Temp) -> Option<u32> {
        if let Some(Passed::Word(local)) = self.passed(Operand::Temp(temp)) { Some(local) } else { None }
    }
}

impl Emitter<'_> {
    /// Whether a group that ends with this step may run often enough to repay the size of a guarded fast path.
    pub fn repays_guards(&self, last: &Step) -> bool {
        self.is_hot() || matches!(last.action, Action::CallFunction(_))
    }

    /// For a step whose result goes to one of the `later` steps of its group.
    pub fn passing_fast_path(&mut self, step: &Step, effect: &Effect, later: &[Step]) -> Option<()> {
        if step.op() == Some(Op::Discard) {
            return matches!(self.attempt.passed(step.operands[0]), Some(Passed::Word(_))).then_some(());
        }
        let releases = |index: usize| {
            self.owns(step, index) && self.subject.operand(&self.state, step.operands[index]).may_be(Tags::COUNTED)
        };
        if !step.op().is_some_and(is_numeric) && (0..step.operands.len()).any(releases) {
            return None;
        }
        self.attempt.result = match step.result {
            Some(temp) => {
                Destination::Next { temp, ty: effect.result.expecting(self.wanted(temp, effect, later)), merged: None }
            }
            None => Destination::Unwanted,
        };
        self.fast_path(step, effect)
    }

    /// The likely tags of a result, in view of what the step that uses it can take.
    fn wanted(&self, result: Temp, effect: &Effect, later: &[Step]) -> Tags {
        let user = later.iter().find(|step| step.operands.contains(&Operand::Temp(result)));
        let taken = match user.and_then(|user| Some((user.op()?, user.operands.get(1) == Some(&Operand::Temp(result)))))
        {
            Some((Op::Mod | Op::BitAnd | Op::BitOr | Op::BitXor | Op::ShiftLeft | Op::ShiftRight, _)) => Tags::INT,
            Some((
                Op::DimRead
                | Op::DimReadQuiet
                | Op::DimIsSet
                | Op::DimPlace
                | Op::DimArgument
                | Op::DimAssign
                | Op::DimAssignOp
                | Op::DimIncDec,
                true,
            )) => Tags::KEY,
            Some((Op::CheckReturn, _)) => {
                self.subject.function().signature.return_type.as_ref().map_or(Tags::ANY, TypeDecl::possible_tags)
            }
            _ => Tags::ANY,
        };
        effect.result.likely(if effect.result.may_be(taken) { taken } else { Tags::ALL })
    }

    pub fn final_fast_path(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        self.attempt.result =
            step.result.map_or(Destination::Unwanted, |temp| Destination::Slot(self.slots.of(temp), effect.result));
        self.fast_path(step, effect)
    }

    pub fn release_after_group(&mut self, step: &Step) -> Option<()> {
        match self.attempt.passed(step.operands[0]) {
            Some(_) => Some(()),
            // It is too late to leave.
            None if self.speculating
                && self.owns(step, 0)
                && self.source(step.operands[0]).ty.may_be(Tags::COUNTED) =>
            {
                None
            }
            None => self.discard(step),
        }
    }

    fn fast_path(&mut self, step: &Step, effect: &Effect) -> Option<()> {
        self.attempt.bet = effect.bet;
        let op = match &step.action {
            Action::Op(op) => *op,
            Action::Call(_) => return self.call_callee(step, effect),
            Action::CallFunction(function) if self.speculating => return self.call_frameless(step, *function),
            Action::CallFunction(function) => return self.call_function(step, *function),
            Action::CallBuiltin(name) => return self.call_builtin(step, name),
            Action::Suspend => return None,
        };
        if let Some(operator) = operator_of(op) {
            return self.binary(step, operator);
        }
        match op {
            Op::Copy | Op::CopyQuiet => self.move_if(step, Tags::ANY),
            Op::Assign => self.assign(step, effect),
            Op::AssignOp | Op::IncDec => self.update_variable(step, effect),
            Op::MakeRef => self.share_reference(step),
            Op::BindRef => self.bind_reference(step, effect),
            Op::StaticRef => self.static_reference(step),
            Op::Stash => self.stash(step, effect),
            Op::Unstash => self.unstash(step),
            Op::Unset => self.unset(step),
            Op::Discard if self.attempt.passed(step.operands[0]).is_none() => self.discard(step),
            Op::IterEnd => Some(()),
            Op::CheckParam => self.check_param(step, effect),
            Op::CheckReturn => self.check_return(step),

            Op::BitNot | Op::ToInt | Op::ToFloat => self.convert_number(step, op),
            Op::ToStr => self.move_if(step, Tags::STR),
            Op::ToPart => self.move_if(step, Tags::KEY),
            Op::ToArray => self.move_if(step, Tags::ARRAY),
            Op::Equal | Op::Less | Op::LessOrEqual | Op::Compare => self.compare(step, op),
            Op::Identical => self.identical(step),
            Op::ToBool | Op::Not => self.truth(step, op == Op::Not),
            Op::IsDefined | Op::IsSet | Op::HasTag => self.test_tag(step, op),

            Op::DimRead | Op::ListRead => self.dim_read(step),
            Op::DimReadQuiet => self.dim_read_quiet(step),
            Op::DimIsSet => self.dim_is_set(step),
            Op::DimPlace => self.dim_place(step),
            Op::DimArgument => self.dim_argument(step),
            Op::DimAssign => self.dim_assign(step),
            Op::DimAssignOp | Op::DimIncDec => self.dim_update(step),
            Op::IterStart => self.iter_start(step),
            Op::IterNext => self.iter_next(step),
            Op::IterValue => self.iter_value(step),
            Op::IterKey => self.iter_key(step),

            Op::PropRead | Op::PropReadQuiet | Op::StaticPropRead => self.property_read(step),
            Op::PropIsSet => self.property_is_set(step),
            Op::PropPlace | Op::StaticPropPlace => self.property_place(step),
            Op::PropArgument => self.property_argument(step),
            Op::PropAssign | Op::StaticPropAssign => self.property_assign(step),
            Op::PropAssignOp | Op::PropIncDec | Op::StaticPropAssignOp | Op::StaticPropIncDec => {
                self.property_update(step)
            }

            Op::This => self.copy_this(),
            Op::ClassNamed | Op::SelfClass | Op::ParentClass | Op::StaticClass => self.class(step, op),
            Op::Constant | Op::ClassConstant => self.constant(step),
            Op::Constructed => self.constructed(step),
            Op::InstanceOfNamed => self.instance_of(step),
            Op::FunctionNamed => self.function_named(step),
            Op::Method | Op::Constructor => self.method(step),
            Op::CalleeOf => self.closure(step),
            Op::StaticMethod => self.static_method(step),
            Op::TakesReference => self.takes_reference(step),
            Op::PassVariable => self.pass_variable(step, effect),
            Op::CheckDiscard => self.check_discard(step),

            Op::Yield => self.yield_value(step),
            Op::Resumed => self.resumed(step),
            _ => None,
        }
    }
}
