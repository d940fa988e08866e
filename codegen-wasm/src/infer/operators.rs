//! The types that PHP's operators give. Operands are values: neither unset nor references.

use phpc_abi::ops::{Op, Operator, Step};
use phpc_abi::types::Tags;

use super::range::Range;
use super::ty::Ty;

pub fn operator_of(op: Op) -> Option<Operator> {
    Some(match op {
        Op::Add => Operator::Add,
        Op::Sub => Operator::Sub,
        Op::Mul => Operator::Mul,
        Op::Div => Operator::Div,
        Op::Mod => Operator::Mod,
        Op::Pow => Operator::Pow,
        Op::Concat => Operator::Concat,
        Op::BitAnd => Operator::BitAnd,
        Op::BitOr => Operator::BitOr,
        Op::BitXor => Operator::BitXor,
        Op::ShiftLeft => Operator::ShiftLeft,
        Op::ShiftRight => Operator::ShiftRight,
        _ => return None,
    })
}

/// What `++` or `--` does to a number, and whether it gives the old value.
pub fn stepping(step: Step) -> (Operator, bool) {
    match step {
        Step::PreIncrement => (Operator::Add, false),
        Step::PreDecrement => (Operator::Sub, false),
        Step::PostIncrement => (Operator::Add, true),
        Step::PostDecrement => (Operator::Sub, true),
    }
}

/// The results of adding, subtracting or multiplying integers that fit, and whether any may not.
pub fn checked(operator: Operator, left: Range, right: Range) -> (Range, bool) {
    match operator {
        Operator::Add => left.add(right),
        Operator::Sub => left.sub(right),
        _ => left.mul(right),
    }
}

/// What an operand of arithmetic becomes.
fn as_number(ty: Ty) -> Ty {
    if ty.is(Tags::NUMBER) { ty } else { Ty::of(Tags::NUMBER) }
}

fn as_int(ty: Ty) -> Range {
    if ty.is(Tags::INT) { ty.range } else { Range::FULL }
}

pub fn binary(operator: Operator, left: Ty, right: Ty) -> Ty {
    let both = |tags: Tags| if left.may_be(tags) && right.may_be(tags) { tags } else { Tags::NONE };
    let (a, b) = (as_number(left), as_number(right));
    let floats = if a.may_be(Tags::FLOAT) || b.may_be(Tags::FLOAT) { Tags::FLOAT } else { Tags::NONE };
    let ints = a.may_be(Tags::INT) && b.may_be(Tags::INT);
    let result = match operator {
        Operator::Concat => return Ty::of(Tags::STR),
        Operator::Add | Operator::Sub | Operator::Mul if ints => {
            let (range, overflows) = checked(operator, a.range, b.range);
            Ty::int(range).with(if overflows { Tags::FLOAT } else { floats })
        }
        Operator::Div | Operator::Pow if ints => Ty::of(Tags::NUMBER),
        Operator::Add | Operator::Sub | Operator::Mul | Operator::Div | Operator::Pow => Ty::FLOAT,
        Operator::Mod => Ty::int(as_int(left).remainder(as_int(right))),
        Operator::BitAnd => Ty::int(as_int(left).bit_and(as_int(right))).with(both(Tags::STR)),
        Operator::BitOr | Operator::BitXor => Ty::int(as_int(left).bit_mix(as_int(right))).with(both(Tags::STR)),
        Operator::ShiftLeft => Ty::int(as_int(left).shift_left(as_int(right))),
        Operator::ShiftRight => Ty::int(as_int(left).shift_right(as_int(right))),
    };
    let (a, b) = (left.likely(Tags::NUMBER), right.likely(Tags::NUMBER));
    let likely = match operator {
        Operator::Add | Operator::Sub | Operator::Mul | Operator::Pow => a.and(b) | (a | b).and(Tags::FLOAT),
        Operator::Div => a.and(b) | Tags::FLOAT,
        _ => Tags::INT,
    };
    let overloads = matches!(
        operator,
        Operator::Add | Operator::Sub | Operator::Mul | Operator::Div | Operator::Mod | Operator::Pow
    );
    let objects = if overloads { (left.tags | right.tags).and(Tags::OBJECT) } else { Tags::NONE };
    result.with(objects | if operator == Operator::Add { both(Tags::ARRAY) } else { Tags::NONE }).expecting(likely)
}

/// Whether the operator neither warns nor runs PHP code. It may still throw, as on a division by zero.
pub fn is_inert(operator: Operator, left: Ty, right: Ty) -> bool {
    let harmless = match operator {
        Operator::Add | Operator::Sub | Operator::Mul | Operator::Div => Tags::NUMBER,
        Operator::Pow if right.is(Tags::INT) && right.range.low >= 0 => Tags::NUMBER,
        Operator::Pow => Tags::NONE,
        Operator::Concat => Tags::STR | Tags::INT,
        _ => Tags::INT,
    };
    left.is(harmless) && right.is(harmless)
}

/// The new value after `++` or `--`.
pub fn stepped(operator: Operator, old: Ty) -> Ty {
    match old.is(Tags::NUMBER) {
        true => binary(operator, old, Ty::int(Range::exactly(1))),
        false => old.with(Tags::NUMBER).expecting(Tags::INT),
    }
}

pub fn comparison(op: Op, left: Ty, right: Ty) -> Ty {
    let (a, b) = (left.range, right.range);
    let decided = |yes: bool, no: bool| Ty::bool((yes || no).then_some(yes));
    let same_kind = |tags: Tags| left.is(tags) && right.is(tags);
    match op {
        Op::Identical if !left.may_be(right.tags) => Ty::bool(Some(false)),
        Op::Identical | Op::Equal if same_kind(Tags::NULL) => Ty::bool(Some(true)),
        Op::Identical | Op::Equal if same_kind(Tags::INT) || same_kind(Tags::BOOL) => {
            decided(a.constant().is_some() && a.constant() == b.constant(), a.high < b.low || b.high < a.low)
        }
        Op::Less if same_kind(Tags::INT) => decided(a.high < b.low, a.low >= b.high),
        Op::LessOrEqual if same_kind(Tags::INT) => decided(a.high <= b.low, a.low > b.high),
        _ => Ty::BOOL,
    }
}

pub fn truth(ty: Ty) -> Option<bool> {
    match ty.tags {
        Tags::NULL => Some(false),
        Tags::BOOL | Tags::INT if !ty.range.contains(0) => Some(true),
        Tags::BOOL | Tags::INT if ty.range.constant() == Some(0) => Some(false),
        _ => None,
    }
}
