//! Rounding.

use phpc_core::convert::rounding::Rounding;
use phpc_core::prelude::*;

php_constants! {
    const PHP_ROUND_HALF_UP: i64 = 1;
    const PHP_ROUND_HALF_DOWN: i64 = 2;
    const PHP_ROUND_HALF_EVEN: i64 = 3;
    const PHP_ROUND_HALF_ODD: i64 = 4;
}

php_classes! {
    "enum RoundingMode {
        case HalfAwayFromZero; case HalfTowardsZero; case HalfEven; case HalfOdd;
        case TowardsZero; case AwayFromZero; case NegativeInfinity; case PositiveInfinity;
    }",
}

/// In the order of their numbers, which start at 1.
const MODES: [(&str, Rounding); 8] = [
    ("HalfAwayFromZero", Rounding::HalfAwayFromZero),
    ("HalfTowardsZero", Rounding::HalfTowardsZero),
    ("HalfEven", Rounding::HalfEven),
    ("HalfOdd", Rounding::HalfOdd),
    ("PositiveInfinity", Rounding::PositiveInfinity),
    ("NegativeInfinity", Rounding::NegativeInfinity),
    ("TowardsZero", Rounding::TowardsZero),
    ("AwayFromZero", Rounding::AwayFromZero),
];

/// What a case of `RoundingMode` stands for. Without one it is the default.
pub fn rounding_of(case: Option<&Object>) -> Rounding {
    let name = case.map(|case| case.slot(0)).unwrap_or_default();
    MODES.iter().find(|(own, _)| name.as_str().is_some_and(|name| name == own)).unwrap_or(&MODES[0]).1
}

#[php_function(
    "round(int|float $num, int $precision = 0, RoundingMode|int $mode = RoundingMode::HalfAwayFromZero): float"
)]
fn round(ctx: &mut Ctx, number: &Value, precision: i64, mode: Option<&Value>) -> Result<f64> {
    let rounding = match mode {
        Some(&Value::Int(mode @ 1..=8)) => MODES[mode as usize - 1].1,
        Some(Value::Int(_)) => {
            return Err(ctx.argument_value_error(3, "must be a valid rounding mode (RoundingMode::*)"));
        }
        _ => rounding_of(mode.and_then(Value::as_object)),
    };
    let places = precision.clamp(-i64::from(i32::MAX), i32::MAX.into()) as i32;
    match *number {
        Value::Int(number) if places >= 0 => Ok(number as f64),
        _ => Ok(rounding.apply(number.to_float(ctx)?, places)),
    }
}

#[php_function("floor(int|float $num): float")]
fn floor(ctx: &mut Ctx, number: &Value) -> Result<f64> {
    number.to_float(ctx).map(f64::floor)
}

#[php_function("ceil(int|float $num): float")]
fn ceil(ctx: &mut Ctx, number: &Value) -> Result<f64> {
    number.to_float(ctx).map(f64::ceil)
}
