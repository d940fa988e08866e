//! Builtins that take a few instructions.

use phpc_abi::layout::{array, string};
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;

use crate::emit::Emitter;
use crate::emit::code::at;
use crate::emit::source::Source;
use crate::graph::Step;
use crate::infer::intrinsics::Intrinsic;

impl Emitter<'_> {
    pub(super) fn intrinsic(&mut self, step: &Step, name: &str) -> Option<()> {
        if name == "array_key_exists" {
            return self.key_exists(step);
        }
        let intrinsic = Intrinsic::of(name, step.operands.len())?;
        let first = self.peek(step.operands[0]);
        match intrinsic {
            Intrinsic::Count => self.length(step, first, Tags::ARRAY, array::COUNT),
            Intrinsic::StrLen => self.length(step, first, Tags::STR, string::LENGTH),
            Intrinsic::Ord => self.ord(step, first),
            Intrinsic::Abs => self.abs(first),
            Intrinsic::Ceil | Intrinsic::Floor | Intrinsic::Sqrt => {
                let float = self.as_float(first)?;
                self.push_float(float);
                match intrinsic {
                    Intrinsic::Ceil => self.code.op().f64_ceil(),
                    Intrinsic::Floor => self.code.op().f64_floor(),
                    _ => self.code.op().f64_sqrt(),
                };
                self.give_top(Tags::FLOAT);
                Some(())
            }
            Intrinsic::IntDiv | Intrinsic::Max | Intrinsic::Min => {
                let second = self.peek(step.operands[1]);
                self.on_two(intrinsic, first, second)
            }
        }
    }

    fn length(&mut self, step: &Step, source: Source, tags: Tags, field: u32) -> Option<()> {
        let source = self.expect(source, tags)?;
        self.push_pointer(source);
        self.code.op().i64_load32_u(at(field));
        let length = self.keep(Tags::INT);
        self.finish_with(step, 0, source);
        self.give(length);
        Some(())
    }

    fn ord(&mut self, step: &Step, source: Source) -> Option<()> {
        let source = self.expect(source, Tags::STR)?;
        let pointer = self.pointer(source);
        self.code.op().local_get(pointer).i32_load(at(string::LENGTH)).i32_const(1).i32_ne();
        self.slow_if();
        self.code.op().local_get(pointer).i64_load8_u(at(string::BYTES));
        let byte = self.keep(Tags::INT);
        self.finish_with(step, 0, source);
        self.give(byte);
        Some(())
    }

    fn abs(&mut self, source: Source) -> Option<()> {
        let number =
            self.expect(source, if source.ty.is(Tags::NUMBER) { Tags::NUMBER } else { self.likely_numbers(source) })?;
        self.merge_results(number.ty.tags);
        self.when(number, Tags::INT, |this, int| {
            let int = this.hold(int);
            if int.ty.range.contains(i64::MIN) {
                this.push_int(int);
                this.code.op().i64_const(i64::MIN).i64_eq();
                this.slow_if();
            }
            this.push_int(int);
            this.code.op().i64_const(0);
            this.push_int(int);
            this.code.op().i64_sub();
            this.push_int(int);
            this.code.op().i64_const(0).i64_ge_s().select();
            this.give_top(Tags::INT);
        });
        self.when(number, Tags::FLOAT, |this, float| {
            this.push_float(float);
            this.code.op().f64_abs();
            this.give_top(Tags::FLOAT);
        });
        Some(())
    }

    fn on_two(&mut self, intrinsic: Intrinsic, a: Source, b: Source) -> Option<()> {
        let floats =
            intrinsic != Intrinsic::IntDiv && [a, b].iter().any(|number| number.ty.likely(Tags::NUMBER) == Tags::FLOAT);
        let tags = if floats { Tags::FLOAT } else { Tags::INT };
        let (a, b) = (self.expect(a, tags)?, self.expect(b, tags)?);
        if intrinsic == Intrinsic::IntDiv && (b.ty.range.contains(0) || b.ty.range.contains(-1)) {
            self.push_is_zero_or_minus_one(b);
            self.slow_if();
        } else if floats {
            // Equal floats may differ in sign, and NAN has no order.
            self.push_comparison(Op::Less, a, b);
            self.push_comparison(Op::Less, b, a);
            self.code.op().i32_or();
            self.slow_unless();
        }
        for operand in [a, b] {
            if floats { self.push_float(operand) } else { self.push_int(operand) }
        }
        match intrinsic {
            Intrinsic::IntDiv => _ = self.code.op().i64_div_s(),
            _ => {
                if intrinsic == Intrinsic::Min {
                    self.push_comparison(Op::Less, a, b)
                } else {
                    self.push_comparison(Op::Less, b, a)
                }
                self.code.op().select();
            }
        }
        self.give_top(tags);
        Some(())
    }
}
