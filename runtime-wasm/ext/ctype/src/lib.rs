//! Whether all the bytes of a string are of one class, in the C locale.

#![forbid(unsafe_code)]

use phpc_core::prelude::*;

php_extension!("ctype");

#[inline]
fn all(ctx: &mut Ctx, text: &Value, belongs: impl Fn(&u8) -> bool) -> Result<bool> {
    match text {
        Value::Str(text) => Ok(!text.is_empty() && text.iter().all(belongs)),
        _ => of_other_type(ctx, text, &belongs),
    }
}

/// A small integer stands for a byte, and a larger one for its digits.
#[cold]
fn of_other_type(ctx: &mut Ctx, value: &Value, belongs: &dyn Fn(&u8) -> bool) -> Result<bool> {
    ctx.builtin_deprecated(text!(
        "Argument of type {} will be interpreted as string in the future",
        value.debug_type()
    ))?;
    Ok(match *value {
        Value::Int(number @ -128..=255) => belongs(&(number as u8)),
        Value::Int(number) => Str::from_int(number).iter().all(belongs),
        _ => false,
    })
}

#[php_function("ctype_alnum(mixed $text): bool")]
fn ctype_alnum(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_alphanumeric)
}

#[php_function("ctype_alpha(mixed $text): bool")]
fn ctype_alpha(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_alphabetic)
}

#[php_function("ctype_cntrl(mixed $text): bool")]
fn ctype_cntrl(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_control)
}

#[php_function("ctype_digit(mixed $text): bool")]
fn ctype_digit(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_digit)
}

#[php_function("ctype_graph(mixed $text): bool")]
fn ctype_graph(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_graphic)
}

#[php_function("ctype_lower(mixed $text): bool")]
fn ctype_lower(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_lowercase)
}

#[php_function("ctype_print(mixed $text): bool")]
fn ctype_print(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, |byte| matches!(byte, b' '..=b'~'))
}

#[php_function("ctype_punct(mixed $text): bool")]
fn ctype_punct(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_punctuation)
}

#[php_function("ctype_space(mixed $text): bool")]
fn ctype_space(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, |byte| matches!(byte, b'\t'..=b'\r' | b' '))
}

#[php_function("ctype_upper(mixed $text): bool")]
fn ctype_upper(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_uppercase)
}

#[php_function("ctype_xdigit(mixed $text): bool")]
fn ctype_xdigit(ctx: &mut Ctx, text: &Value) -> Result<bool> {
    all(ctx, text, u8::is_ascii_hexdigit)
}
