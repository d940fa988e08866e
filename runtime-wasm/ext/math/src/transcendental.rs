//! Trigonometry, exponentials and logarithms.

use std::f64::consts;

use phpc_core::elementary;
use phpc_core::prelude::*;

php_constants! {
    const INF: f64 = f64::INFINITY;
    const NAN: f64 = f64::NAN;
    const M_E: f64 = consts::E;
    const M_LOG2E: f64 = consts::LOG2_E;
    const M_LOG10E: f64 = consts::LOG10_E;
    const M_LN2: f64 = consts::LN_2;
    const M_LN10: f64 = consts::LN_10;
    const M_PI: f64 = consts::PI;
    const M_PI_2: f64 = consts::FRAC_PI_2;
    const M_PI_4: f64 = consts::FRAC_PI_4;
    const M_1_PI: f64 = consts::FRAC_1_PI;
    const M_2_PI: f64 = consts::FRAC_2_PI;
    const M_SQRTPI: f64 = 1.772453850905516;
    const M_2_SQRTPI: f64 = consts::FRAC_2_SQRT_PI;
    const M_LNPI: f64 = 1.1447298858494002;
    const M_EULER: f64 = consts::EULER_GAMMA;
    const M_SQRT2: f64 = consts::SQRT_2;
    const M_SQRT1_2: f64 = consts::FRAC_1_SQRT_2;
    const M_SQRT3: f64 = 1.7320508075688772;
}

#[php_function("pi(): float")]
fn pi() -> f64 {
    M_PI
}

#[php_function("deg2rad(float $num): float")]
fn deg2rad(degrees: f64) -> f64 {
    degrees / 180.0 * M_PI
}

#[php_function("rad2deg(float $num): float")]
fn rad2deg(radians: f64) -> f64 {
    radians / M_PI * 180.0
}

#[php_function("atan2(float $y, float $x): float")]
fn atan2(y: f64, x: f64) -> f64 {
    elementary::atan2(y, x)
}

#[php_function("log(float $num, float $base = M_E): float")]
fn log(ctx: &mut Ctx, number: f64, base: Option<f64>) -> Result<f64> {
    Ok(match base {
        None => elementary::ln(number),
        Some(2.0) => elementary::log2(number),
        Some(10.0) => elementary::log10(number),
        Some(1.0) => f64::NAN,
        Some(..=0.0) => return Err(ctx.argument_value_error(2, "must be greater than 0")),
        Some(base) => elementary::ln(number) / elementary::ln(base),
    })
}

#[php_function("sin(float $num): float")]
fn sin(number: f64) -> f64 {
    elementary::sin(number)
}

#[php_function("cos(float $num): float")]
fn cos(number: f64) -> f64 {
    elementary::cos(number)
}

#[php_function("tan(float $num): float")]
fn tan(number: f64) -> f64 {
    elementary::tan(number)
}

#[php_function("asin(float $num): float")]
fn asin(number: f64) -> f64 {
    elementary::asin(number)
}

#[php_function("acos(float $num): float")]
fn acos(number: f64) -> f64 {
    elementary::acos(number)
}

#[php_function("atan(float $num): float")]
fn atan(number: f64) -> f64 {
    elementary::atan2(number, 1.0)
}

#[php_function("sinh(float $num): float")]
fn sinh(number: f64) -> f64 {
    number.sinh()
}

#[php_function("cosh(float $num): float")]
fn cosh(number: f64) -> f64 {
    number.cosh()
}

#[php_function("tanh(float $num): float")]
fn tanh(number: f64) -> f64 {
    number.tanh()
}

#[php_function("asinh(float $num): float")]
fn asinh(number: f64) -> f64 {
    libm::asinh(number)
}

#[php_function("acosh(float $num): float")]
fn acosh(number: f64) -> f64 {
    libm::acosh(number)
}

#[php_function("atanh(float $num): float")]
fn atanh(number: f64) -> f64 {
    libm::atanh(number)
}

#[php_function("exp(float $num): float")]
fn exp(number: f64) -> f64 {
    elementary::exp(number)
}

#[php_function("expm1(float $num): float")]
fn expm1(number: f64) -> f64 {
    number.exp_m1()
}

#[php_function("log1p(float $num): float")]
fn log1p(number: f64) -> f64 {
    number.ln_1p()
}

#[php_function("log10(float $num): float")]
fn log10(number: f64) -> f64 {
    elementary::log10(number)
}
