//! Removing bytes from the ends of a string.

use phpc_core::prelude::*;

use crate::byte_set::ByteSet;
use crate::slicing::part;

#[inline]
fn trim_where(string: &Str, left: bool, right: bool, removed: impl Fn(u8) -> bool) -> Str {
    let start = string.iter().take_while(|&&byte| left && removed(byte)).count();
    let trailing = string[start..].iter().rev().take_while(|&&byte| right && removed(byte)).count();
    part(string, start..string.len() - trailing)
}

#[inline(always)]
fn trim_ends(ctx: &mut Ctx, string: &Str, characters: Option<&[u8]>, left: bool, right: bool) -> Result<Str> {
    Ok(match characters {
        None => trim_where(string, left, right, |byte| matches!(byte, b' ' | b'\t'..=b'\x0b' | b'\r' | 0)),
        Some(&[only]) => trim_where(string, left, right, |byte| byte == only),
        Some(&[one, other]) if [one, other] != *b".." => {
            trim_where(string, left, right, |byte| byte == one || byte == other)
        }
        Some(list) => {
            let set = ByteSet::with_ranges(ctx, list)?;
            trim_where(string, left, right, |byte| set.contains(byte))
        }
    })
}

#[php_function(r#"trim(string $string, string $characters = " \n\r\t\v\x00"): string"#)]
fn trim(ctx: &mut Ctx, string: &Str, characters: Option<&[u8]>) -> Result<Str> {
    trim_ends(ctx, string, characters, true, true)
}

#[php_function(r#"ltrim(string $string, string $characters = " \n\r\t\v\x00"): string"#)]
fn ltrim(ctx: &mut Ctx, string: &Str, characters: Option<&[u8]>) -> Result<Str> {
    trim_ends(ctx, string, characters, true, false)
}

#[php_function(r#"rtrim(string $string, string $characters = " \n\r\t\v\x00"): string"#, alias = "chop")]
fn rtrim(ctx: &mut Ctx, string: &Str, characters: Option<&[u8]>) -> Result<Str> {
    trim_ends(ctx, string, characters, false, true)
}
