//! Counting with letters and digits.

use phpc_core::prelude::*;

fn check(ctx: &mut Ctx, string: &[u8]) -> Result<()> {
    if string.is_empty() {
        Err(ctx.argument_value_error(1, "must not be empty"))
    } else if !string.iter().all(u8::is_ascii_alphanumeric) {
        Err(ctx.argument_value_error(1, "must be composed only of alphanumeric ASCII characters"))
    } else {
        Ok(())
    }
}

/// Steps the last byte, carrying while a byte is one of `ends` and wraps to its like in `wrapped`. Gives whether the
/// first byte carried too.
fn step(string: &mut Str, by: i8, ends: &[u8; 3], wrapped: &[u8; 3]) -> bool {
    string.make_mut().iter_mut().rev().all(|byte| {
        let end = ends.iter().position(|end| end == byte);
        *byte = end.map_or(byte.wrapping_add_signed(by), |index| wrapped[index]);
        end.is_some()
    })
}

#[php_function("str_increment(string $string): string")]
fn str_increment(ctx: &mut Ctx, mut string: Str) -> Result<Str> {
    check(ctx, &string)?;
    if step(&mut string, 1, b"zZ9", b"aA0") {
        let first = if string[0] == b'0' { b'1' } else { string[0] };
        string = Str::concat(&[&[first], &string]);
    }
    Ok(string)
}

#[php_function("str_decrement(string $string): string")]
fn str_decrement(ctx: &mut Ctx, string: &Str) -> Result<Str> {
    check(ctx, string)?;
    let mut result = string.clone();
    let borrowed = step(&mut result, -1, b"aA0", b"zZ9");
    if string[0] == b'0' || (borrowed && string.len() == 1) {
        return Err(ctx.argument_value_error(1, text!("\"{}\" is out of decrement range", string)));
    }
    Ok(if borrowed || matches!(*result, [b'0', _, ..]) { result[1..].into() } else { result })
}
