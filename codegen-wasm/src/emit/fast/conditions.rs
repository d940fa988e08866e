//! Comparisons and tests.

use phpc_abi::layout::{array, string};
use phpc_abi::ops::{Op, THROWN_BOOL};
use phpc_abi::primitives::Primitive;
use phpc_abi::types::Tags;
use phpc_frontend::ir::Operand;
use wasm_encoder::ValType::I32;

use crate::emit::Emitter;
use crate::emit::code::{Label, Odds, at};
use crate::emit::source::Source;
use crate::graph::Step;

/// A boolean that is worked out case by case, inside a block.
struct Verdict {
    local: u32,
    reached: Label,
}

impl Emitter<'_> {
    fn begin_verdict(&mut self) -> Verdict {
        Verdict { local: self.locals.scratch(I32), reached: self.code.block() }
    }

    /// Decides on the boolean that is on the stack.
    fn decide(&mut self, verdict: &Verdict) {
        self.code.op().local_set(verdict.local);
        self.code.branch(verdict.reached);
    }

    /// Decides on `outcome` if the word on the stack is not zero.
    fn decide_if(&mut self, verdict: &Verdict, outcome: bool) {
        self.code.op().i32_const(outcome.into()).local_set(verdict.local);
        self.code.branch_if(verdict.reached, Odds::Even);
    }

    fn end_verdict(&mut self, verdict: Verdict) -> Source {
        self.code.end();
        Source::local(verdict.local, Tags::BOOL)
    }

    pub(super) fn compare(&mut self, step: &Step, op: Op) -> Option<()> {
        let (left, right) = (self.peek(step.operands[0]), self.peek(step.operands[1]));
        let (left, right, _) = self.numbers(left, right)?;
        let (a, b) = (left.ty.likely(Tags::NUMBER), right.ty.likely(Tags::NUMBER));
        let result = if op == Op::Compare { Tags::INT } else { Tags::BOOL };
        let integers = a.and(b).intersects(Tags::INT);
        // Values of unknown types are seldom floats where they are tested for equality.
        let floats = !integers
            || (a | b).intersects(Tags::FLOAT)
                && (op != Op::Equal || left.ty.is(Tags::NUMBER) && right.ty.is(Tags::NUMBER));
        let merged = (integers && floats).then(|| {
            self.merge_results(result);
            self.code.block()
        });
        if integers {
            let label = floats.then(|| self.code.block());
            let [a, b] = [left, right].map(|operand| match label {
                Some(label) => Some(self.narrow_or_branch(operand, Tags::INT, label, Odds::Even)),
                None => self.expect(operand, Tags::INT),
            });
            self.push_comparison(op, a?, b?);
            self.give_top(result);
        }
        if let Some(merged) = merged {
            self.code.branch(merged);
            self.code.end();
        }
        if floats {
            let (x, y) = (self.as_float(left)?, self.as_float(right)?);
            self.push_comparison(op, x, y);
            self.give_top(result);
        }
        merged.inspect(|_| self.code.end());
        Some(())
    }

    /// Of two integers or two floats.
    pub(super) fn push_comparison(&mut self, op: Op, a: Source, b: Source) {
        if op == Op::Compare {
            // Greater unless less or equal, as PHP orders NAN.
            self.push_comparison(Op::LessOrEqual, a, b);
            self.code.op().i32_eqz();
            self.push_comparison(Op::Less, a, b);
            self.code.op().i32_sub().i64_extend_i32_s();
            return;
        }
        let integers = a.ty.is(Tags::INT);
        for operand in [a, b] {
            if integers { self.push_int(operand) } else { self.push_float(operand) }
        }
        match (op, integers) {
            (Op::Less, true) => self.code.op().i64_lt_s(),
            (Op::Less, false) => self.code.op().f64_lt(),
            (Op::LessOrEqual, true) => self.code.op().i64_le_s(),
            (Op::LessOrEqual, false) => self.code.op().f64_le(),
            (_, true) => self.code.op().i64_eq(),
            (_, false) => self.code.op().f64_eq(),
        };
    }

    pub(super) fn identical(&mut self, step: &Step) -> Option<()> {
        let (left, right) = (self.value(step.operands[0])?, self.value(step.operands[1])?);
        let exact = |source: Source| source.ty.tags.0.is_power_of_two();
        let (unknown, known) =
            if exact(right) && self.literal_text(left).is_none() { (left, right) } else { (right, left) };
        let outcome = if known.ty.is(Tags::NULL) || !unknown.ty.may_be(known.ty.tags) {
            self.push_has_tag(unknown, known.ty.tags);
            self.keep(Tags::BOOL)
        } else if unknown.ty.tags == known.ty.tags && exact(known) && !known.ty.may_be(Tags::STR | Tags::ARRAY) {
            self.push_same_payload(unknown, known);
            self.keep(Tags::BOOL)
        } else {
            self.identical_by_cases(unknown, known)
        };
        // Two temporaries may hold the last two counts of one value.
        let owned = |index: usize, source: Source| self.owns(step, index) && source.ty.may_be(Tags::COUNTED);
        let right = if owned(0, left) && owned(1, right) {
            self.expect(right, Tags::ANY.without(Tags::COUNTED))?
        } else {
            right
        };
        self.finish_with(step, 0, left);
        self.finish_with(step, 1, right);
        self.give(outcome);
        Some(())
    }

    fn push_same_payload(&mut self, a: Source, b: Source) {
        if a.ty.is(Tags::NUMBER) {
            return self.push_comparison(Op::Equal, a, b);
        }
        for operand in [a, b] {
            if a.ty.is(Tags::BOOL) { self.push_bool(operand) } else { self.push_pointer(operand) }
        }
        self.code.op().i32_eq();
    }

    fn identical_by_cases(&mut self, a: Source, b: Source) -> Source {
        let verdict = self.begin_verdict();
        self.push_tag(a);
        self.push_tag(b);
        self.code.op().i32_ne();
        self.decide_if(&verdict, false);
        let mut a = a.narrowed(b.ty.tags);
        let usual = match a.ty.tags.0.count_ones() {
            1 | 2 => a.ty.tags,
            _ => a.ty.likely(Tags::ANY).and(b.ty.likely(Tags::ANY)).and(Tags::INT | Tags::STR | Tags::OBJECT),
        };
        for tags in [Tags::INT, Tags::STR, Tags::OBJECT, Tags::BOOL, Tags::FLOAT, Tags::ARRAY, Tags::NULL] {
            if !usual.intersects(tags) {
                continue;
            }
            self.when(a, tags, |this, a| {
                match tags {
                    Tags::STR | Tags::ARRAY => this.push_same_contents(a, b.narrowed(tags), &verdict),
                    Tags::NULL => this.code.constant(1),
                    _ => this.push_same_payload(a, b.narrowed(tags)),
                }
                this.decide(&verdict);
            });
            a = a.narrowed(Tags::ALL.without(tags));
        }
        if !a.ty.is_never() {
            self.take_slow();
        }
        self.end_verdict(verdict)
    }

    /// Of two strings, or of two arrays whose lengths decide.
    fn push_same_contents(&mut self, a: Source, b: Source, verdict: &Verdict) {
        if let Some(text) = self.literal_text(b).filter(|text| text.len() <= size_of::<u64>()) {
            return self.push_is_short_text(a, &text, verdict);
        }
        let (first, second) = (self.pointer(a), self.pointer(b));
        let length = at(if a.ty.is(Tags::STR) { string::LENGTH } else { array::COUNT });
        self.code.op().local_get(first).i32_load(length).local_get(second).i32_load(length).i32_ne();
        self.decide_if(verdict, false);
        if a.ty.is(Tags::STR) {
            self.code.op().local_get(first).local_get(second);
            self.call_primitive(Primitive::StringsEqual);
        } else {
            self.code.op().local_get(first).i32_load(length);
            self.slow_if();
            self.code.constant(1);
        }
    }

    /// A string is padded to a whole word.
    fn push_is_short_text(&mut self, string: Source, text: &[u8], verdict: &Verdict) {
        let pointer = self.pointer(string);
        self.code.op().local_get(pointer).i32_load(at(string::LENGTH)).i32_const(text.len() as i32);
        if text.is_empty() {
            self.code.op().i32_eq();
            return;
        }
        self.code.op().i32_ne();
        self.decide_if(verdict, false);
        let word = text.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte));
        if text.len() == 1 {
            self.code.op().local_get(pointer).i32_load8_u(at(string::BYTES)).i32_const(word as i32).i32_eq();
        } else {
            let padding = 64 - 8 * text.len() as i64;
            self.code.op().local_get(pointer).i64_load(at(string::BYTES)).i64_const(padding).i64_shl();
            self.code.op().i64_const(word << padding).i64_eq();
        }
    }

    pub(super) fn truth(&mut self, step: &Step, negated: bool) -> Option<()> {
        let source = self.peek(step.operands[0]);
        let (truth, handled) = self.truth_of(source, Tags::ANY)?;
        self.finish_with(step, 0, source.narrowed(handled));
        self.push_bool(truth);
        if negated {
            self.code.op().i32_eqz();
        }
        self.give_top(Tags::BOOL);
        Some(())
    }

    /// Whether a slot with one of the tags is set, or with `truthy`, not empty.
    pub(super) fn is_filled(&mut self, slot: Source, tags: Tags, truthy: bool) -> Option<Source> {
        if truthy {
            return Some(self.truth_of(slot, tags)?.0);
        }
        let slot = self.expect(slot, tags)?;
        self.push_has_tag(slot, Tags::ANY.without(Tags::NULL));
        Some(self.keep(Tags::BOOL))
    }

    /// Gives the tags that it has a path for too. An object may be false if its class is builtin, and NAN warns.
    fn truth_of(&mut self, source: Source, allowed: Tags) -> Option<(Source, Tags)> {
        if source.ty.is(Tags::BOOL) || source.ty.is(Tags::INT) {
            self.push_truth(source);
            return Some((self.keep(Tags::BOOL), source.ty.tags));
        }
        let usual = source.ty.likely(Tags::ANY) | allowed.and(Tags::UNDEF);
        let verdict = self.begin_verdict();
        let mut handled = Tags::NONE;
        for tags in [Tags::BOOL, allowed.and(Tags::NULL | Tags::UNDEF), Tags::ARRAY, Tags::INT]
            .into_iter()
            .filter(|tags| usual.intersects(*tags))
        {
            self.when(source.narrowed(Tags::ALL.without(handled)), tags, |this, source| {
                this.push_truth(source);
                this.decide(&verdict);
            });
            handled = handled | tags;
        }
        let rest = source.narrowed(Tags::ALL.without(handled));
        if rest.ty.likely(Tags::ALL).intersects(usual.and(Tags::STR | Tags::OBJECT)) && !self.speculating {
            self.push_tag(rest);
            self.push_payload(rest);
            self.call_primitive(Primitive::Truth);
            self.code.op().local_tee(verdict.local).i32_const(THROWN_BOOL as i32).i32_eq();
            self.slow_if();
            handled = handled | Tags::STR | Tags::OBJECT;
        } else if !rest.ty.is_never() {
            self.take_slow();
        }
        Some((self.end_verdict(verdict), handled)).filter(|_| source.ty.may_be(handled))
    }

    fn push_truth(&mut self, source: Source) {
        match source.ty.tags {
            tags if tags.within(Tags::NULL | Tags::UNDEF) => self.code.constant(0),
            Tags::BOOL => self.push_bool(source),
            Tags::INT => {
                self.push_int(source);
                self.code.op().i64_const(0).i64_ne();
            }
            _ => {
                self.push_pointer(source);
                self.code.op().i32_load(at(array::COUNT)).i32_const(0).i32_ne();
            }
        }
    }

    pub(super) fn test_tag(&mut self, step: &Step, op: Op) -> Option<()> {
        let operand = step.operands[0];
        let (source, tags) = match op {
            Op::IsDefined if matches!(operand, Operand::Var(_)) => (self.source(operand), Tags::ANY_OR_REF),
            Op::IsDefined => return None,
            Op::HasTag => (self.value(operand)?, Tags(step.immediate(1))),
            _ => {
                let source = self.peek(operand);
                let allowed = if matches!(operand, Operand::Var(_)) { Tags::ANY | Tags::UNDEF } else { Tags::ANY };
                (self.expect(source, allowed)?, Tags::ANY.without(Tags::NULL))
            }
        };
        self.push_has_tag(source, tags);
        let outcome = self.keep(Tags::BOOL);
        self.finish_with(step, 0, source);
        self.give(outcome);
        Some(())
    }
}
