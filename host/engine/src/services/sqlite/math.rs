//! SQLite's mathematical functions, which PHP's builds have and the crate's build leaves out.

use std::ffi::{CStr, c_int};

use libsqlite3_sys::*;

enum Formula {
    Constant(f64),
    /// It leaves an integer as it is.
    Rounding(fn(f64) -> f64),
    Unary(fn(f64) -> f64),
    /// It is null unless the number is positive.
    Logarithm(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
}

use Formula::*;

/// SQLite turns a result that is not a number into null.
static FUNCTIONS: [(&CStr, Formula); 30] = [
    (c"pi", Constant(std::f64::consts::PI)),
    (c"ceil", Rounding(f64::ceil)),
    (c"ceiling", Rounding(f64::ceil)),
    (c"floor", Rounding(f64::floor)),
    (c"trunc", Rounding(f64::trunc)),
    (c"ln", Logarithm(f64::ln)),
    (c"log", Logarithm(f64::log10)),
    (c"log10", Logarithm(f64::log10)),
    (c"log2", Logarithm(f64::log2)),
    (c"log", Binary(|base, number| if base > 1.0 && number > 0.0 { number.ln() / base.ln() } else { f64::NAN })),
    (c"pow", Binary(f64::powf)),
    (c"power", Binary(f64::powf)),
    (c"mod", Binary(|left, right| left % right)),
    (c"atan2", Binary(f64::atan2)),
    (c"exp", Unary(f64::exp)),
    (c"sqrt", Unary(f64::sqrt)),
    (c"radians", Unary(f64::to_radians)),
    (c"degrees", Unary(f64::to_degrees)),
    (c"sin", Unary(f64::sin)),
    (c"cos", Unary(f64::cos)),
    (c"tan", Unary(f64::tan)),
    (c"asin", Unary(f64::asin)),
    (c"acos", Unary(f64::acos)),
    (c"atan", Unary(f64::atan)),
    (c"sinh", Unary(f64::sinh)),
    (c"cosh", Unary(f64::cosh)),
    (c"tanh", Unary(f64::tanh)),
    (c"asinh", Unary(|number| asinh(number))),
    (c"acosh", Unary(|number| acosh(number))),
    (c"atanh", Unary(|number| atanh(number))),
];

// Rust's own differ from C's in the last digit.
unsafe extern "C" {
    safe fn asinh(number: f64) -> f64;
    safe fn acosh(number: f64) -> f64;
    safe fn atanh(number: f64) -> f64;
}

/// # Safety
/// The connection is open.
pub(super) unsafe fn define(connection: *mut sqlite3) {
    for (name, formula) in &FUNCTIONS {
        let count = match formula {
            Constant(_) => 0,
            Binary(_) => 2,
            _ => 1,
        };
        let (flags, formula) = (SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, std::ptr::from_ref(formula));
        // SAFETY: the formula is a static, which `evaluate` only reads.
        unsafe {
            let formula = formula.cast_mut().cast();
            sqlite3_create_function_v2(
                connection,
                name.as_ptr(),
                count,
                flags,
                formula,
                Some(evaluate),
                None,
                None,
                None,
            )
        };
    }
}

unsafe extern "C" fn evaluate(context: *mut sqlite3_context, _: c_int, values: *mut *mut sqlite3_value) {
    // SAFETY: SQLite passes the formula that `define` gave, and as many values as that takes.
    unsafe {
        let kind = |index| sqlite3_value_numeric_type(*values.add(index));
        let number = |index| {
            matches!(kind(index), SQLITE_INTEGER | SQLITE_FLOAT).then(|| sqlite3_value_double(*values.add(index)))
        };
        let result = match *sqlite3_user_data(context).cast::<Formula>() {
            Constant(constant) => Some(constant),
            Rounding(_) if kind(0) == SQLITE_INTEGER => {
                return sqlite3_result_int64(context, sqlite3_value_int64(*values));
            }
            Rounding(function) | Unary(function) => number(0).map(function),
            Logarithm(function) => number(0).filter(|number| *number > 0.0).map(function),
            Binary(function) => number(0).zip(number(1)).map(|(left, right)| function(left, right)),
        };
        sqlite3_result_double(context, result.unwrap_or(f64::NAN));
    }
}
