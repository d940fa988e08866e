//! Operators on constants. Each gives nothing where running it could raise a diagnostic or depend on a setting, and
//! for the rarer mixes of types, which are left to the runtime so that PHP's conversions are written only once.

use std::cmp::Ordering;

use phpc_abi::decl::ConstExpr::{self, Array, Bool, Float, Int, Null, Str};
use phpc_abi::types::Tags;

use crate::syntax::{BinaryOp, UnaryPrefixOp};

pub fn float(value: f64) -> ConstExpr {
    Float(value.to_bits())
}

/// The value of a binary, octal or hexadecimal literal that is too large for an integer. PHP rounds after each digit,
/// to which it first adds the digit's character code.
pub fn huge_integer(literal: &str) -> Option<f64> {
    let (radix, digits) = match literal.as_bytes() {
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'o' | b'O', digits @ ..] | [b'0', digits @ ..] => (8, digits),
        _ => return None,
    };
    digits.iter().filter(|&&byte| byte != b'_').try_fold(0.0, |value: f64, &byte| {
        let digit = f64::from(char::from(byte).to_digit(radix)?);
        let code = if radix == 16 { digit } else { f64::from(byte) };
        Some(value * f64::from(radix) + code - (code - digit))
    })
}

/// The tag of a constant that needs no evaluation.
pub fn tags(value: &ConstExpr) -> Option<Tags> {
    Some(match value {
        Null => Tags::NULL,
        Bool(_) => Tags::BOOL,
        Int(_) => Tags::INT,
        Float(_) => Tags::FLOAT,
        Str(_) => Tags::STR,
        Array(elements) => {
            let plain = |(key, value): &(Option<_>, _)| key.iter().chain([value]).all(|part| tags(part).is_some());
            elements.iter().all(plain).then_some(Tags::ARRAY)?
        }
        _ => return None,
    })
}

pub fn truth(value: &ConstExpr) -> Option<bool> {
    Some(match value {
        Null => false,
        Bool(value) => *value,
        Int(_) | Float(_) => number(value).filter(|number| !number.is_nan())? != 0.0,
        Str(text) => !matches!(&**text, b"" | b"0"),
        Array(elements) => !elements.is_empty(),
        _ => return None,
    })
}

/// The text of anything but a float, which depends on `precision`.
pub fn string(value: &ConstExpr) -> Option<Vec<u8>> {
    Some(match value {
        Null | Bool(false) => Vec::new(),
        Bool(true) => b"1".to_vec(),
        Int(value) => value.to_string().into_bytes(),
        Str(text) => text.to_vec(),
        _ => return None,
    })
}

/// The default of the `precision` setting.
const PRECISION: usize = 14;

/// A float as messages show it.
pub fn float_text(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().to_ascii_uppercase();
    }
    let rounded: f64 = format!("{value:.*e}", PRECISION - 1).parse().unwrap_or(value);
    let scientific = format!("{rounded:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let with_point = |digits: &str| if digits.contains('.') { digits.to_owned() } else { format!("{digits}.0") };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent if exponent < -4 || exponent >= PRECISION as i32 => format!("{}E{exponent:+}", with_point(digits)),
        _ => with_point(&rounded.to_string()),
    }
}

fn number(value: &ConstExpr) -> Option<f64> {
    match value {
        Int(value) => Some(*value as f64),
        Float(bits) => Some(f64::from_bits(*bits)),
        _ => None,
    }
}

/// The value as an array key.
pub fn key(value: ConstExpr) -> Option<ConstExpr> {
    match value {
        Int(_) => Some(value),
        Bool(value) => Some(Int(value.into())),
        Str(ref text) => {
            let integer = std::str::from_utf8(text).ok().and_then(|text| text.parse::<i64>().ok());
            Some(integer.filter(|n| n.to_string().as_bytes() == &**text).map_or(value, Int))
        }
        _ => None,
    }
}

pub fn unary(operator: UnaryPrefixOp, operand: &ConstExpr) -> Option<ConstExpr> {
    match (operator, operand) {
        (UnaryPrefixOp::Negate, _) => binary(BinaryOp::Mul, operand, &Int(-1)),
        (UnaryPrefixOp::Plus, _) => binary(BinaryOp::Mul, operand, &Int(1)),
        (UnaryPrefixOp::BooleanNot, _) => truth(operand).map(|truth| Bool(!truth)),
        (UnaryPrefixOp::BitwiseNot, Int(value)) => Some(Int(!value)),
        _ => None,
    }
}

pub fn binary(operator: BinaryOp, left: &ConstExpr, right: &ConstExpr) -> Option<ConstExpr> {
    use BinaryOp::*;
    let compare = |test: fn(Ordering) -> bool| order(left, right).map(|order| Bool(test(order)));
    match operator {
        Concat => Some(Str([string(left)?, string(right)?].concat().into())),
        BooleanAnd | LogicalAnd => Some(Bool(truth(left)? & truth(right)?)),
        BooleanOr | LogicalOr => Some(Bool(truth(left)? | truth(right)?)),
        LogicalXor => Some(Bool(truth(left)? ^ truth(right)?)),
        Identical => identical(left, right).map(Bool),
        NotIdentical => identical(left, right).map(|same| Bool(!same)),
        Equal => compare(Ordering::is_eq),
        NotEqual => compare(Ordering::is_ne),
        Less => compare(Ordering::is_lt),
        LessOrEqual => compare(Ordering::is_le),
        Greater => compare(Ordering::is_gt),
        GreaterOrEqual => compare(Ordering::is_ge),
        Spaceship => order(left, right).map(|order| Int(order as i64)),
        _ => {
            if let (Int(left), Int(right)) = (left, right)
                && let Some(result) = integer_arithmetic(operator, *left, *right)
            {
                return Some(Int(result));
            }
            let (left, right) = (number(left)?, number(right)?);
            Some(float(match operator {
                Add => left + right,
                Sub => left - right,
                Mul => left * right,
                Div if right != 0.0 => left / right,
                _ => return None,
            }))
        }
    }
}

fn integer_arithmetic(operator: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match operator {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Sub => left.checked_sub(right),
        BinaryOp::Mul => left.checked_mul(right),
        BinaryOp::Div => (left.checked_rem(right)? == 0).then(|| left / right),
        BinaryOp::Mod => left.checked_rem(right),
        BinaryOp::Pow => left.checked_pow(right.try_into().ok()?),
        BinaryOp::BitwiseAnd => Some(left & right),
        BinaryOp::BitwiseOr => Some(left | right),
        BinaryOp::BitwiseXor => Some(left ^ right),
        BinaryOp::ShiftLeft => left.checked_shl(right.try_into().ok()?),
        BinaryOp::ShiftRight => left.checked_shr(right.try_into().ok()?),
        _ => None,
    }
}

fn order(left: &ConstExpr, right: &ConstExpr) -> Option<Ordering> {
    match (left, right) {
        (Int(left), Int(right)) => Some(left.cmp(right)),
        _ => number(left)?.partial_cmp(&number(right)?),
    }
}

fn identical(left: &ConstExpr, right: &ConstExpr) -> Option<bool> {
    match (left, right) {
        (Array(_), Array(_)) => None,
        (Float(_), Float(_)) => Some(number(left) == number(right)),
        _ => Some(left == right),
    }
}
