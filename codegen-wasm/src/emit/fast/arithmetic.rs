//! Arithmetic on integers and floats.

use phpc_abi::ops::{self, Op, Operator};
use phpc_abi::primitives::Primitive;
use phpc_abi::types::Tags;
use phpc_frontend::ir::Var;
use wasm_encoder::ValType::{F64, I32, I64};

use crate::emit::Emitter;
use crate::emit::code::{Label, Odds};
use crate::emit::source::{Address, Source, Storage};
use crate::graph::Step;
use crate::infer::operators::{checked, stepping};
use crate::infer::range::Range;
use crate::infer::ty::Ty;

/// Where the outcome of arithmetic goes, besides being the step's result.
#[derive(Clone, Copy)]
pub enum Sink {
    Nowhere,
    /// A variable, with its new type.
    Variable(Var, Ty),
    /// The slot that the left operand came from.
    Slot(Address),
    /// The same, where a declared type may forbid a change of tag.
    TypedSlot(Address),
}

/// A float whose size is below this converts to an integer that fits.
const TWO_TO_THE_63: f64 = 9_223_372_036_854_775_808.0;

impl Emitter<'_> {
    pub(super) fn binary(&mut self, step: &Step, operator: Operator) -> Option<()> {
        let (left, right) = (self.peek(step.operands[0]), self.peek(step.operands[1]));
        self.arithmetic(operator, left, right, Sink::Nowhere)
    }

    /// A compound assignment, whose last operands are its value and operator, or `++` or `--`, whose last is its kind.
    pub(super) fn update(&mut self, step: &Step, old: Source, sink: Sink) -> Option<()> {
        let last = step.operands.len() - 1;
        if !matches!(step.op(), Some(Op::IncDec | Op::DimIncDec | Op::PropIncDec | Op::StaticPropIncDec)) {
            let (operator, right) =
                (Operator::from_immediate(step.immediate(last)), self.peek(step.operands[last - 1]));
            return match operator {
                Operator::Concat => self.extend_string(step, last - 1, old, right),
                _ => self.arithmetic(operator, old, right, sink),
            };
        }
        let (operator, gives_old) = stepping(ops::Step::from_immediate(step.immediate(last)));
        let old = self
            .expect(old, self.attempt.bet.unwrap_or(if old.address().is_some() { Tags::INT } else { Tags::NUMBER }))?;
        let one = Source::constant(Ty::int(Range::exactly(1)), 1);
        if !gives_old || step.result.is_none() {
            return self.arithmetic(operator, old, one, sink);
        }
        let (old, result) = (self.duplicate(old), std::mem::take(&mut self.attempt.result));
        self.arithmetic(operator, old, one, sink)?;
        self.attempt.result = result;
        self.give(old);
        Some(())
    }

    /// `.=`, where the suffix is the operand at `index`.
    fn extend_string(&mut self, step: &Step, index: usize, old: Source, suffix: Source) -> Option<()> {
        if step.result.is_some() {
            return None;
        }
        let (old, suffix) = (self.expect(old, Tags::STR)?, self.expect(suffix, Tags::STR)?);
        self.set_line(step.line);
        self.push_address(old.address()?);
        self.push_pointer(suffix);
        self.code.constant(self.owns(step, index).into());
        self.call_primitive(Primitive::ExtendString);
        self.code.op().drop();
        if self.owns(step, index) {
            self.clear(suffix.address()?);
        }
        Some(())
    }

    fn arithmetic(&mut self, operator: Operator, left: Source, right: Source, sink: Sink) -> Option<()> {
        match operator {
            Operator::Concat => None,
            Operator::Pow if right.ty.known_int() == Some(2) => self.numeric(Operator::Mul, left, left, sink),
            Operator::Pow => None,
            Operator::Add | Operator::Sub | Operator::Mul | Operator::Div => self.numeric(operator, left, right, sink),
            _ => self.integral(operator, left, right, sink),
        }
    }

    fn deliver(&mut self, outcome: Source, left: Source, sink: Sink) {
        self.give(outcome);
        match sink {
            Sink::Nowhere => {}
            Sink::Variable(var, ty) => self.put(var.0, ty, outcome),
            Sink::Slot(slot) | Sink::TypedSlot(slot) if left.ty.tags == outcome.ty.tags => {
                self.store_payload(slot, outcome)
            }
            Sink::Slot(slot) | Sink::TypedSlot(slot) => self.store(slot, outcome),
        }
    }

    /// Which kinds of number are worth a path for this operand.
    pub(super) fn likely_numbers(&self, source: Source) -> Tags {
        let likely = source.ty.likely(Tags::NUMBER);
        if likely == Tags::NUMBER && !self.subject.context.guesses.floats { Tags::INT } else { likely }
    }

    /// The operands, narrowed in their likely tags to those that are worth a path. Where both are sure to be numbers
    /// and nothing else needs the general forms, that is all of them.
    pub(super) fn numbers(&self, left: Source, right: Source) -> Option<(Source, Source, bool)> {
        let is_complete = left.ty.is(Tags::NUMBER)
            && right.ty.is(Tags::NUMBER)
            && !self.attempt.rejoins
            && !self.attempt.result.is_passed();
        let worth = |source: Source| {
            let tags = if is_complete { source.ty.tags } else { self.likely_numbers(source) };
            (tags != Tags::NONE).then_some(Source { ty: source.ty.expecting(tags), ..source })
        };
        Some((worth(left)?, worth(right)?, is_complete))
    }

    /// On integers if both operands are and the outcome is one, and otherwise on floats.
    fn numeric(&mut self, operator: Operator, left: Source, right: Source, sink: Sink) -> Option<()> {
        let usually_integers =
            operator != Operator::Div && self.likely_numbers(left) | self.likely_numbers(right) == Tags::INT;
        let (left, right, is_complete) = self.numbers(left, right)?;
        let (a, b) = (left.ty.likely(Tags::NUMBER), right.ty.likely(Tags::NUMBER));
        let keeps_tag = matches!(sink, Sink::TypedSlot(_));
        let integers = a.and(b).intersects(Tags::INT);
        let leaves_integers =
            integers && (operator == Operator::Div || checked(operator, left.ty.range, right.ty.range).1);
        let wants_integer = self.attempt.bet == Some(Tags::INT)
            || self.attempt.result.is_passed() && self.attempt.result.ty().likely(Tags::NUMBER) == Tags::INT;
        let floats = match keeps_tag {
            true => a.intersects(Tags::FLOAT) || !integers,
            false if !integers => true,
            false => {
                !wants_integer
                    && ((a | b).intersects(Tags::FLOAT) || operator == Operator::Div || leaves_integers && is_complete)
            }
        };
        let merged = (integers && floats).then(|| {
            self.merge_results(Tags::NUMBER);
            self.code.block()
        });
        if integers {
            let label = floats.then(|| self.code.block());
            let miss = |this: &mut Self| label.unwrap_or_else(|| this.slow());
            let odds = if usually_integers || !floats { Odds::Unlikely } else { Odds::Even };
            let [a, b] = [left, right].map(|operand| match operand.ty.is(Tags::INT) {
                true => operand,
                false => {
                    let miss = miss(self);
                    self.narrow_or_branch(operand, Tags::INT, miss, odds)
                }
            });
            let overflow = leaves_integers.then(|| miss(self));
            let outcome = self.integer_arithmetic(operator, a, b, overflow);
            self.deliver(outcome, a, sink);
        }
        if let Some(merged) = merged {
            self.code.branch(merged);
            self.code.end();
        }
        if floats {
            let left = if keeps_tag { self.expect(left, Tags::FLOAT)? } else { left };
            let outcome = self.float_arithmetic(operator, left, right)?;
            self.deliver(outcome, left, sink);
        }
        merged.inspect(|_| self.code.end());
        Some(())
    }

    fn float_arithmetic(&mut self, operator: Operator, left: Source, right: Source) -> Option<Source> {
        let (x, y) = (self.as_float(left)?, self.as_float(right)?);
        let is_nonzero = matches!(y.storage, Storage::Constant(bits) if bits << 1 != 0)
            || right.ty.is(Tags::INT) && !right.ty.range.contains(0);
        if operator == Operator::Div && !is_nonzero {
            self.push_float(y);
            self.code.op().f64_const(0.0.into()).f64_eq();
            self.throw_if();
        }
        self.push_float(x);
        self.push_float(y);
        match operator {
            Operator::Add => self.code.op().f64_add(),
            Operator::Sub => self.code.op().f64_sub(),
            Operator::Mul => self.code.op().f64_mul(),
            _ => self.code.op().f64_div(),
        };
        Some(self.keep(Tags::FLOAT))
    }

    /// A number as a float.
    pub(super) fn as_float(&mut self, source: Source) -> Option<Source> {
        match (source.ty.likely(Tags::NUMBER), source.storage) {
            (Tags::NONE | Tags::FLOAT, _) => return self.expect(source, Tags::FLOAT),
            (_, Storage::Constant(int)) => return Some(Source::constant(Ty::FLOAT, (int as f64).to_bits() as i64)),
            (Tags::INT, _) => {
                let int = self.expect(source, Tags::INT)?;
                self.push_int(int);
                self.code.op().f64_convert_i64_s();
            }
            _ => {
                self.push_has_tag(source, Tags::FLOAT);
                self.code.begin_if_giving(F64);
                self.push_float(source);
                self.code.op().else_();
                let int = self.expect(source.narrowed(Tags::ALL.without(Tags::FLOAT)), Tags::INT)?;
                self.push_int(int);
                self.code.op().f64_convert_i64_s();
                self.code.end();
            }
        }
        Some(self.keep(Tags::FLOAT))
    }

    /// Branches to `overflow` if the outcome is no integer. Without that label it is known to be one.
    fn integer_arithmetic(&mut self, operator: Operator, a: Source, b: Source, overflow: Option<Label>) -> Source {
        let (a, b) = (self.hold(a), self.hold(b));
        if let (Operator::Div, Some(inexact)) = (operator, overflow) {
            self.branch_unless_divisible(a, b, inexact);
        }
        self.push_int(a);
        self.push_int(b);
        match operator {
            Operator::Add => self.code.op().i64_add(),
            Operator::Sub => self.code.op().i64_sub(),
            Operator::Mul => self.code.op().i64_mul(),
            _ => self.code.op().i64_div_s(),
        };
        let outcome = self.keep(Tags::INT);
        match (operator, overflow) {
            (Operator::Add | Operator::Sub, Some(overflow)) => self.check_sum(operator, a, b, outcome, overflow),
            (Operator::Mul, Some(overflow)) => self.check_product(a, b, outcome, overflow),
            _ => {}
        }
        outcome
    }

    /// A sum wrapped if it moved from one operand in the direction opposite to the other's sign.
    fn check_sum(&mut self, operator: Operator, a: Source, b: Source, outcome: Source, overflow: Label) {
        let has_sign = |source: Source| source.ty.range.low >= 0 || source.ty.range.high < 0;
        let (a, b) = if operator == Operator::Add && !has_sign(b) { (b, a) } else { (a, b) };
        self.push_int(outcome);
        self.push_int(a);
        let rises = (operator == Operator::Add) == (!has_sign(b) || b.ty.range.low >= 0);
        let mut op = self.code.op();
        if rises {
            op.i64_lt_s()
        } else {
            op.i64_gt_s()
        };
        if !has_sign(b) {
            self.push_int(b);
            self.code.op().i64_const(0).i64_lt_s().i32_ne();
        }
        self.code.branch_if(overflow, Odds::Unlikely);
    }

    fn check_product(&mut self, a: Source, b: Source, outcome: Source, overflow: Label) {
        let (a, b) = if a.ty.known_int().is_some() { (b, a) } else { (a, b) };
        if let Some(factor @ 1..) = b.ty.known_int() {
            let (low, high) = (i64::MIN / factor, i64::MAX / factor);
            self.push_int(a);
            self.code.op().i64_const(low).i64_sub().i64_const(high.wrapping_sub(low)).i64_gt_u();
            return self.code.branch_if(overflow, Odds::Unlikely);
        }
        // Factors that fit in 32 bits cannot overflow, which spares nearly every product the division.
        for factor in [a, b] {
            self.push_int(factor);
            self.code.op().i64_const(1 << 31).i64_add();
        }
        self.code.op().i64_or().i64_const(32).i64_shr_u().i32_wrap_i64();
        self.code.begin_if(Odds::Unlikely);
        self.push_is_zero_or_minus_one(a);
        self.code.begin_if_giving(I32);
        self.push_int(outcome);
        self.code.op().i64_const(i64::MIN).i64_eq().else_();
        self.push_int(outcome);
        self.push_int(a);
        self.code.op().i64_div_s();
        self.push_int(b);
        self.code.op().i64_ne();
        self.code.end();
        self.code.branch_if(overflow, Odds::Even);
        self.code.end();
    }

    pub(super) fn push_is_zero_or_minus_one(&mut self, int: Source) {
        self.push_int(int);
        self.code.op().i64_const(1).i64_add().i64_const(1).i64_le_u();
    }

    fn branch_unless_divisible(&mut self, a: Source, b: Source, inexact: Label) {
        if b.ty.range.contains(0) {
            self.push_int(b);
            self.code.op().i64_eqz();
            self.code.branch_if(inexact, Odds::Unlikely);
        }
        if a.ty.range.contains(i64::MIN) && b.ty.range.contains(-1) {
            self.push_int(a);
            self.code.op().i64_const(i64::MIN).i64_xor();
            self.push_int(b);
            self.code.op().i64_const(-1).i64_xor().i64_or().i64_eqz();
            self.code.branch_if(inexact, Odds::Unlikely);
        }
        // As in `1 / $n`: a comparison is far cheaper than the remainder.
        if a.ty.known_int().is_some_and(|dividend| dividend > 0) {
            self.push_int(b);
            self.push_int(a);
            self.code.op().i64_gt_s();
            self.code.branch_if(inexact, Odds::Even);
        }
        self.push_int(a);
        self.push_int(b);
        self.code.op().i64_rem_s().i64_const(0).i64_ne();
        self.code.branch_if(inexact, Odds::Even);
    }

    fn integral(&mut self, operator: Operator, left: Source, right: Source, sink: Sink) -> Option<()> {
        let (a, b) = (self.expect(left, Tags::INT)?, self.expect(right, Tags::INT)?);
        let b = self.hold(b);
        let range = b.ty.range;
        if operator == Operator::Mod && range.contains(0) {
            self.push_int(b);
            self.code.op().i64_eqz();
            self.throw_if();
        } else if matches!(operator, Operator::ShiftLeft | Operator::ShiftRight) && !range.within(0, 63) {
            self.push_int(b);
            self.code.op().i64_const(63).i64_gt_u();
            self.slow_if();
        }
        self.push_int(a);
        self.push_int(b);
        match operator {
            Operator::Mod => self.code.op().i64_rem_s(),
            Operator::BitAnd => self.code.op().i64_and(),
            Operator::BitOr => self.code.op().i64_or(),
            Operator::BitXor => self.code.op().i64_xor(),
            Operator::ShiftLeft => self.code.op().i64_shl(),
            _ => self.code.op().i64_shr_s(),
        };
        let outcome = self.keep(Tags::INT);
        self.deliver(outcome, a, sink);
        Some(())
    }

    pub(super) fn convert_number(&mut self, step: &Step, op: Op) -> Option<()> {
        let source = self.peek(step.operands[0]);
        let converted = match op {
            Op::ToFloat => self.as_float(source)?,
            Op::BitNot => {
                let int = self.expect(source, Tags::INT)?;
                self.push_int(int);
                self.code.op().i64_const(-1).i64_xor();
                self.keep(Tags::INT)
            }
            _ if source.ty.is(Tags::BOOL) => {
                self.push_bool(source);
                self.code.op().i64_extend_i32_u();
                self.keep(Tags::INT)
            }
            _ if source.ty.is(Tags::NUMBER) && source.ty.may_be(Tags::FLOAT) => self.truncate(source),
            _ => self.expect(source, Tags::INT)?,
        };
        self.give(converted);
        Some(())
    }

    fn truncate(&mut self, number: Source) -> Source {
        let int = Source::local(self.locals.scratch(I64), Tags::INT);
        self.when(number, Tags::INT, |this, number| this.transfer(int, number));
        self.when(number, Tags::FLOAT, |this, float| {
            this.push_float(float);
            this.code.op().f64_abs().f64_const(TWO_TO_THE_63.into()).f64_lt();
            this.slow_unless();
            this.push_float(float);
            this.code.op().i64_trunc_sat_f64_s();
            let truncated = this.keep(Tags::INT);
            this.transfer(int, truncated);
        });
        int
    }
}
