//! What speculative code takes its values to be. Its guards make that so, or else it is left.

use phpc_abi::ops::{self, Op};
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Action, Operand, Var};

use super::Subject;
use super::context::Context;
use super::operators::{operator_of, stepping};
use super::state::State;
use super::transfer::Effect;
use super::ty::Ty;
use crate::graph::{Gate, Step, is_pure};

impl Context<'_> {
    /// The tags to bet on for a value, if its type and the demand on it point to any.
    pub fn bet(&self, ty: Ty, demand: Tags) -> Option<Tags> {
        match ty.likely(demand) {
            Tags::NUMBER if self.guesses.floats => Some(Tags::NUMBER),
            tags if tags == Tags::NUMBER || tags == Tags::KEY => Some(Tags::INT),
            tags if tags == Tags::ARRAY | Tags::STR => Some(Tags::ARRAY),
            tags => (tags.0.is_power_of_two() && tags != Tags::NULL).then_some(tags),
        }
    }
}

impl Subject<'_> {
    /// Narrows the effect of a speculative step.
    pub(super) fn speculate(&self, step: &Step, demand: Tags, types: &[Ty], effect: &mut Effect) {
        effect.runs_php = false;
        if self.is_frameless() && !is_pure(&step.action, &step.operands) {
            effect.result = Ty::NEVER;
            return;
        }
        let narrowed = match (&step.action, &effect.writes[..]) {
            (Action::CallFunction(function), _) => {
                effect.result = self.context.frameless_result(*function, types);
                return;
            }
            (Action::Op(Op::Assign | Op::AssignOp | Op::IncDec), &[(_, ty)]) if !types[0].may_be(Tags::REF) => ty,
            (Action::Op(op), _) if operator_of(*op).is_some() => effect.result,
            (Action::CallBuiltin(_), _) if effect.result.may_be(Tags::NUMBER) => effect.result,
            _ => return,
        };
        let demand = if step.op() == Some(Op::Assign) || demand.within(Tags::NUMBER) {
            demand
        } else {
            demand.and(Tags::NUMBER)
        };
        let Some(tags) = self.context.bet(narrowed, demand) else { return };
        effect.bet = Some(tags);
        effect.writes.iter_mut().for_each(|(_, ty)| *ty = ty.only(tags));
        let gives_old = step.op() == Some(Op::IncDec) && stepping(ops::Step::from_immediate(step.immediate(1))).1;
        if !gives_old {
            effect.result = effect.result.only(tags);
        }
    }

    /// The guards of a gate, from the types that the rounds of its original loop end with.
    pub(super) fn gate_guards(&self, gate: &Gate, rounds: &State) -> Vec<(Operand, Tags)> {
        let guard = |(&var, &demand): (&Var, &Tags)| {
            let ty = rounds.variable(var);
            let tags = if ty.may_be(Tags::REF) && self.unit_function.often_reference[var.index()] {
                Tags::REF
            } else if self.is_live(var.index(), gate.fallback) {
                self.context.bet(ty, demand)?
            } else if demand.intersects(Tags::NUMBER) && demand != Tags::ANY {
                Tags::ALL.without(Tags::COUNTED)
            } else {
                Tags::ALL.without(Tags::REF)
            };
            Some((Operand::Var(var), tags))
        };
        gate.demands
            .variables
            .iter()
            .filter_map(guard)
            .chain(gate.iterator.map(|iterator| (iterator, Tags::ARRAY)))
            .collect()
    }

    /// The state past some guards, if they can all hold.
    pub fn past_guards(&self, state: &State, guards: &[(Operand, Tags)]) -> Option<State> {
        let mut state = state.clone();
        for &(operand, tags) in guards {
            let ty = Some(self.operand(&state, operand).only(tags)).filter(|ty| !ty.is_never())?;
            match operand {
                Operand::Var(var) => state.set_variable(var, ty),
                Operand::Temp(temp) => _ = state.temps.insert(temp, ty),
                _ => {}
            }
        }
        Some(state)
    }
}
