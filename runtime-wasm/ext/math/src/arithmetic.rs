//! Division, powers and tests of floats.

use phpc_core::abi::ops::Operator;
use phpc_core::prelude::*;
use phpc_core::{elementary, operators};

#[php_function("abs(int|float $num): int|float")]
fn abs(number: &Value) -> Value {
    match *number {
        Value::Int(number) => number.checked_abs().map_or(Value::Float(-(number as f64)), Value::Int),
        _ => number.as_float().map(f64::abs).into(),
    }
}

#[php_function("intdiv(int $num1, int $num2): int")]
fn intdiv(ctx: &mut Ctx, dividend: i64, divisor: i64) -> Result<i64> {
    dividend.checked_div(divisor).ok_or_else(|| match divisor {
        0 => ctx.throw(&DIVISION_BY_ZERO_ERROR, "Division by zero"),
        _ => ctx.throw(&ARITHMETIC_ERROR, "Division of PHP_INT_MIN by -1 is not an integer"),
    })
}

#[php_function("fmod(float $num1, float $num2): float")]
fn fmod(dividend: f64, divisor: f64) -> f64 {
    dividend % divisor
}

#[php_function("fdiv(float $num1, float $num2): float")]
fn fdiv(dividend: f64, divisor: f64) -> f64 {
    dividend / divisor
}

#[php_function("pow(mixed $num, mixed $exponent): object|int|float")]
fn pow(ctx: &mut Ctx, base: &Value, exponent: &Value) -> Result<Value> {
    operators::binary(ctx, Operator::Pow, base, exponent)
}

#[php_function("fpow(float $num, float $exponent): float")]
fn fpow(base: f64, exponent: f64) -> f64 {
    elementary::pow(base, exponent)
}

#[php_function("sqrt(float $num): float")]
fn sqrt(number: f64) -> f64 {
    number.sqrt()
}

#[php_function("hypot(float $x, float $y): float")]
fn hypot(x: f64, y: f64) -> f64 {
    elementary::hypot(x, y)
}

#[php_function("is_finite(float $num): bool")]
fn is_finite(number: f64) -> bool {
    number.is_finite()
}

#[php_function("is_infinite(float $num): bool")]
fn is_infinite(number: f64) -> bool {
    number.is_infinite()
}

#[php_function("is_nan(float $num): bool")]
fn is_nan(number: f64) -> bool {
    number.is_nan()
}
