//! What each step does to the types. Inference runs this to a fixed point, and emission runs it again to know the
//! types at each step, so the two cannot disagree.

use phpc_abi::decl::{TypeDecl, flag, keyword};
use phpc_abi::ops::{self, Access, Input, Op, Operator, Output, Trait};
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Action, Operand, Var};

use super::Subject;
use super::intrinsics::Intrinsic;
use super::operators::{binary, comparison, is_inert, operator_of, stepped, stepping, truth};
use super::range::Range;
use super::state::State;
use super::ty::Ty;
use crate::graph::Step;

/// Releasing one of these may run a destructor.
pub const DESTRUCTIBLE: Tags = Tags::COUNTED.without(Tags::STR);
const SCALAR: Tags = Tags::BOOL.or(Tags::NUMBER).or(Tags::STR);

pub struct Effect {
    /// Never if the step cannot succeed, and null if it gives no value. For a callee, an iterator or a place, the
    /// type of its slot.
    pub result: Ty,
    /// The variables that it changes, with their new types.
    pub writes: Vec<(Var, Ty)>,
    pub runs_php: bool,
    /// In a speculative step, the tags that what it makes must be guarded to have.
    pub bet: Option<Tags>,
}

impl Subject<'_> {
    pub fn operand(&self, state: &State, operand: Operand) -> Ty {
        match operand {
            Operand::Temp(temp) => state.temp(temp),
            Operand::Var(var) => state.variable(var),
            Operand::Literal(literal) => Ty::of_literal(self.context.unit.literal(literal)),
            Operand::This => Ty::of(Tags::OBJECT),
            Operand::Immediate(_) | Operand::Absent => Ty::NULL,
        }
    }

    pub fn apply(&self, state: &mut State, step: &Step, effect: &Effect) {
        effect.writes.iter().for_each(|&(var, ty)| state.set_variable(var, ty));
        if effect.runs_php {
            self.forget_shared(state);
        }
        for (index, operand) in step.operands.iter().enumerate() {
            if let Operand::Temp(temp) = operand
                && step.input(index) == Input::Place
                && !state.temp(*temp).is(Tags::OBJECT)
            {
                state.temps.insert(*temp, Ty::ALL);
            }
        }
        for temp in &step.dying {
            state.temps.remove(temp);
        }
        state.temps.extend(step.result.map(|result| (result, effect.result)));
    }

    pub fn forget_shared(&self, state: &mut State) {
        self.unit_function.shared.iter().for_each(|&var| state.set_variable(var, Ty::ALL));
    }

    pub fn effect(&self, state: &State, step: &Step) -> Effect {
        let types: Vec<Ty> = step.operands.iter().map(|&operand| self.operand(state, operand)).collect();
        let op = step.op().unwrap_or(Op::Call);
        let result = match op.info().output {
            Output::Never => Ty::NEVER,
            Output::Nothing | Output::Class => Ty::NULL,
            Output::Bool => Ty::BOOL,
            Output::Value(tags) => Ty::of(tags).expecting(Tags::ANY),
            Output::Callee | Output::Iterator | Output::Place => Ty::ALL,
        };
        let mut effect = Effect { result, writes: Vec::new(), runs_php: !op.is(Trait::Pure), bet: None };
        if !self.optimized() {
            return effect;
        }
        let inert = match &step.action {
            Action::Op(op) => self.narrow_result(*op, step, &types, &mut effect.result),
            Action::CallFunction(_) if step.demand.is_some() => true,
            Action::CallFunction(function) => {
                effect.result = self.context.call_result(*function, &types);
                false
            }
            Action::CallBuiltin(name) => self.narrow_builtin(name, &types, &mut effect.result),
            Action::Call(_) => {
                effect.result = step.declaration.map_or(result, |method| self.context.method_result(method));
                false
            }
            Action::Suspend => false,
        };
        effect.runs_php &= !inert;
        for (index, operand) in step.operands.iter().enumerate() {
            if let Operand::Var(var) = operand
                && step.may_write(index)
            {
                effect.writes.push((*var, self.written(op, step, types[index], &types)));
            }
        }
        let (decl, signature) = (&self.function().decl, &self.function().signature);
        if op == Op::BindCaptured {
            for (index, (_, by_ref)) in signature.captures.iter().enumerate() {
                let tags = if *by_ref { Tags::REF } else { Tags::ANY | Tags::UNDEF };
                effect.writes.push((Var((signature.params.len() + index) as u32), Ty::of(tags)));
            }
        } else if op == Op::NewGenerator && decl.flags & flag::GENERATOR != 0 {
            effect.writes.extend((0..signature.variables.len()).map(|index| (Var(index as u32), Ty::UNDEF)));
        }
        step.demand.inspect(|&demand| self.speculate(step, demand, &types, &mut effect));
        effect
    }

    /// Narrows the result that the table gives, and says whether the step is sure to run no PHP code.
    fn narrow_result(&self, op: Op, step: &Step, types: &[Ty], result: &mut Ty) -> bool {
        let value = |index: usize| types[index].value();
        let is = |index: usize, tags: Tags| types[index].is(tags);
        let plain = Tags::NULL | Tags::BOOL | Tags::INT | Tags::STR;
        // Only the last use of a temporary releases it.
        let kept = |index: usize| !(step.takes(index) && types[index].may_be(DESTRUCTIBLE));
        let defined = |index: usize| !types[index].may_be(Tags::UNDEF);
        let direct = matches!(step.operands.first(), Some(Operand::Var(_))) && !types[0].may_be(Tags::REF);
        if let Some(operator) = operator_of(op) {
            *result = binary(operator, value(0), value(1));
            return is_inert(operator, types[0], types[1]);
        }
        let (narrowed, inert) = match op {
            Op::Copy => (value(0), defined(0) && !(step.takes(0) && types[0].may_be(Tags::REF))),
            Op::CopyQuiet => (value(0), kept(0)),
            Op::Assign if direct => (value(1), !types[0].may_be(DESTRUCTIBLE) && is(1, Tags::ANY)),
            Op::AssignOp if direct => {
                let operator = Operator::from_immediate(step.immediate(2));
                (binary(operator, value(0), value(1)), is_inert(operator, types[0], types[1]))
            }
            Op::IncDec if direct => {
                let (operator, gives_old) = stepping(ops::Step::from_immediate(step.immediate(1)));
                (if gives_old { value(0) } else { stepped(operator, value(0)) }, is(0, Tags::NUMBER))
            }
            Op::Unstash if direct => {
                (if defined(0) { types[0] } else { types[0].without(Tags::UNDEF).with(Tags::NULL) }, true)
            }
            Op::Stash | Op::Unset if direct => (Ty::NULL, !types[0].may_be(DESTRUCTIBLE)),
            Op::Discard => (Ty::NULL, kept(0)),
            Op::IsDefined if matches!(step.operands[0], Operand::Var(_)) => (has_tag(types[0], Tags::ANY_OR_REF), true),
            Op::IsSet => (has_tag(value(0), Tags::ANY.without(Tags::NULL)), kept(0)),
            Op::HasTag => (has_tag(value(0), Tags(step.immediate(1))), defined(0) && kept(0)),
            Op::Identical => (comparison(op, value(0), value(1)), (0..2).all(|index| defined(index) && kept(index))),
            Op::Equal | Op::Less | Op::LessOrEqual => (
                comparison(op, value(0), value(1)),
                (0..2).all(|i| is(i, plain)) || (0..2).all(|i| is(i, Tags::NUMBER)),
            ),
            Op::Compare => (Ty::int(Range::new(-1, 1)), (0..2).all(|index| is(index, Tags::NUMBER))),
            Op::ToBool => (Ty::bool(truth(value(0))), is(0, plain)),
            Op::Not => (Ty::bool(truth(value(0)).map(|truth| !truth)), is(0, plain)),
            Op::ToInt => (if is(0, Tags::INT) { types[0] } else { Ty::INT }, is(0, plain.without(Tags::STR))),
            Op::ToFloat => (Ty::FLOAT, is(0, plain | Tags::FLOAT)),
            Op::ToStr => (*result, is(0, plain)),
            Op::ToPart => (if is(0, Tags::KEY) { types[0] } else { result.expecting(Tags::STR) }, is(0, plain)),
            Op::BitNot => (Ty::of(value(0).tags.and(Tags::STR) | Tags::INT), is(0, Tags::INT)),
            Op::DimRead if is(0, Tags::STR) => (Ty::of(Tags::STR), false),
            Op::DimRead if value(0).likely(Tags::ANY) == Tags::STR => (Ty::ANY.expecting(Tags::STR), false),
            Op::PropRead => (self.property_type(step), false),
            Op::PropReadQuiet => (self.property_type(step).with(Tags::NULL), false),
            Op::PassVariable => (result.expecting(value(3).likely(Tags::ANY)), false),
            Op::IterStart if is(0, Tags::ARRAY) => (types[0], true),
            Op::IterStart => (Ty::of(Tags::ALL.without(Tags::REF)), false),
            Op::IterNext => (Ty::BOOL, is(0, Tags::ARRAY)),
            Op::IterValue if !types[0].may_be(Tags::REF) => {
                (if step.immediate(1) == 0 { Ty::ANY } else { Ty::ANY.rarely(Tags::REF) }, is(0, Tags::ARRAY))
            }
            Op::IterKey if is(0, Tags::ARRAY) => (Ty::of(Tags::KEY), true),
            Op::CheckReturn if step.operands[0] == Operand::Absent => (Ty::NEVER, false),
            Op::CheckReturn if self.function().decl.flags & flag::BY_REF == 0 => {
                (checked_against(self.function().signature.return_type.as_ref(), value(0)), false)
            }
            _ => return false,
        };
        *result = narrowed;
        inert
    }

    fn narrow_builtin(&self, name: &str, types: &[Ty], result: &mut Ty) -> bool {
        let declared = self.context.builtin(name).return_tags;
        let values: Vec<Ty> = types.iter().map(|ty| ty.value()).collect();
        let (narrowed, inert) =
            Intrinsic::of(name, types.len()).map_or((None, false), |intrinsic| intrinsic.result(&values));
        *result = narrowed.unwrap_or(Ty::of(declared));
        inert && types.iter().all(|ty| ty.is(Tags::ANY))
    }

    /// The type of a variable after a step that has it as a place.
    fn written(&self, op: Op, step: &Step, old: Ty, types: &[Ty]) -> Ty {
        // A reference stays one, whatever is written through it.
        let through = |new: Ty| if old.is(Tags::REF) { old } else { new.join(old.only(Tags::REF)) };
        let own = old.without(Tags::REF).value();
        let empty = Tags::UNDEF | Tags::NULL | Tags::BOOL;
        match op {
            Op::Assign => through(types[1].value()),
            Op::AssignOp => through(binary(Operator::from_immediate(step.immediate(2)), own, types[1].value())),
            Op::IncDec => through(stepped(stepping(ops::Step::from_immediate(step.immediate(1))).0, own)),
            Op::MakeRef => Ty::of(Tags::REF),
            Op::BindRef if types[1].is(Tags::REF) => types[1],
            Op::Stash if !types[1].may_be(Tags::UNDEF | Tags::REF) => types[1],
            Op::Unstash | Op::Unset => Ty::UNDEF,
            Op::IsDefined => old,
            Op::CheckParam => {
                through(checked_against(self.function().signature.params[step.immediate(1) as usize].ty.as_ref(), own))
            }
            Op::Call | Op::PassVariable | Op::AddArgument => old.rarely(Tags::REF),
            Op::DimArgument | Op::PropArgument if old.may_be(empty) => old.rarely(Tags::ARRAY | Tags::NULL),
            Op::DimArgument | Op::PropArgument => old,
            Op::DimPlace if Access::from_immediate(step.immediate(2)).is_unset() => old.with(Tags::ARRAY | Tags::NULL),
            Op::DimPlace | Op::DimAssign | Op::DimAssignOp | Op::DimIncDec | Op::DimBindRef if old.may_be(empty) => {
                old.without(Tags::UNDEF | Tags::NULL).with(Tags::ARRAY)
            }
            Op::DimPlace | Op::DimAssign | Op::DimAssignOp | Op::DimIncDec | Op::DimBindRef => old,
            Op::DimUnset | Op::ListRef if old.may_be(empty) => old.with(Tags::ARRAY | Tags::NULL),
            Op::PropPlace
            | Op::PropAssign
            | Op::PropAssignOp
            | Op::PropIncDec
            | Op::PropBindRef
            | Op::PropUnset
            | Op::DimUnset
            | Op::SpreadArguments => {
                if old.may_be(Tags::UNDEF) {
                    old.with(Tags::NULL)
                } else {
                    old
                }
            }
            _ => Ty::ALL,
        }
    }
}

fn has_tag(ty: Ty, tags: Tags) -> Ty {
    Ty::bool((ty.is(tags) || !ty.may_be(tags)).then_some(ty.is(tags)))
}

/// A value's type once it has passed a declared type.
fn checked_against(declared: Option<&TypeDecl>, value: Ty) -> Ty {
    let Some(declared) = declared.filter(|declared| !value.is(declared.accepted_tags())) else { return value };
    let possible = declared.possible_tags();
    let coerced = if declared.keywords & keyword::BOOL != 0 { SCALAR } else { SCALAR.without(Tags::BOOL) };
    match value.only(possible).with(possible.and(coerced)) {
        passed if passed.is_never() => Ty::ANY,
        passed => passed,
    }
}
