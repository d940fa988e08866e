//! `mb_ereg_replace` and its kin.

use phpc_core::prelude::*;

use crate::alphabet::{Alphabet, Subject};
use crate::options::Options;
use crate::pattern::{Match, Pattern};

#[derive(Clone, Copy)]
enum Replacement<'a> {
    Template(&'a [u8]),
    Callback(&'a Callable),
}

/// Reads what follows a backslash in a template, if it names a group: `1`, `k<1>` or `k'name'`. Gives the rest too.
fn group_reference<'a>(template: &'a [u8], pattern: &Pattern, found: &Match) -> Option<(usize, &'a [u8])> {
    let (name, rest) = match template {
        [b'0', rest @ ..] => return Some((0, rest)),
        [b'1'..=b'9', rest @ ..] => (&template[..1], rest),
        [b'k', open @ (b'<' | b'\''), rest @ ..] => {
            let end = rest.iter().position(|&byte| byte == if *open == b'<' { b'>' } else { b'\'' })?;
            (&rest[..end], &rest[end + 1..])
        }
        _ => return None,
    };
    let group = match name {
        [b'0', _, ..] => None,
        [b'0'..=b'9', ..] if pattern.names.is_empty() => str::from_utf8(name).ok()?.parse().ok(),
        _ => pattern.names.iter().find(|known| *known.0 == *name).map(|known| found.last_set(&known.1)),
    };
    Some((group.filter(|&group| group < found.0.len())?, rest))
}

fn expand(mut template: &[u8], pattern: &Pattern, found: &Match, text: &[u8], out: &mut Str) {
    while let Some(character) = Alphabet::current().characters(template).next() {
        template = &template[character.len()..];
        if character == b"\\"
            && let Some((group, rest)) = group_reference(template, pattern, found)
        {
            out.push_bytes(found.text(group, text).unwrap_or_default());
            template = rest;
        } else {
            out.push_bytes(character);
        }
    }
}

fn replace(
    ctx: &mut Ctx,
    source: &Str,
    with: Replacement,
    text: &Str,
    options: Option<&[u8]>,
    adjust: fn(Options) -> Options,
) -> Result<Value> {
    let Some(subject) = Subject::checked(text) else { return Ok(Value::Null) };
    let options = adjust(Options::parse(ctx, options)?);
    let Some(pattern) = Pattern::get(ctx, source, options)? else { return Ok(false.into()) };
    let (mut out, mut at) = (Str::new(), 0);
    loop {
        let found = match pattern.find(&subject, at, false) {
            Ok(Some(found)) => found,
            Ok(None) => break,
            Err(failure) => {
                ctx.builtin_warning(text!("mbregex search failure in php_mbereg_replace_exec(): {}", failure))?;
                return Ok(false.into());
            }
        };
        let span = found.span();
        out.push_bytes(&text[at..span.start.max(at)]);
        match with {
            Replacement::Template(template) => expand(template, &pattern, &found, text, &mut out),
            Replacement::Callback(callback) => {
                let groups = pattern.groups(&found, text, |text| text.unwrap_or_default().into());
                out.push_bytes(&ctx.call(callback, &[groups.into()])?.into_str(ctx)?);
            }
        }
        // As in PHP, an empty match moves on by one byte, even inside a character.
        if span.end <= at {
            out.extend(text.get(at).copied());
        }
        at = span.end.max(at + 1);
    }
    out.push_bytes(text.get(at..).unwrap_or_default());
    Ok(out.into())
}

#[php_function(
    "mb_ereg_replace(string $pattern, string $replacement, string $string, ?string $options = null): string|false|null"
)]
fn mb_ereg_replace(ctx: &mut Ctx, pattern: &Str, with: &[u8], text: &Str, options: Option<&[u8]>) -> Result<Value> {
    replace(ctx, pattern, Replacement::Template(with), text, options, |options| options)
}

#[php_function(
    "mb_eregi_replace(string $pattern, string $replacement, string $string, ?string $options = null): string|false|null"
)]
fn mb_eregi_replace(ctx: &mut Ctx, pattern: &Str, with: &[u8], text: &Str, options: Option<&[u8]>) -> Result<Value> {
    replace(ctx, pattern, Replacement::Template(with), text, options, Options::caseless)
}

#[php_function(
    "mb_ereg_replace_callback(string $pattern, callable $callback, string $string, ?string $options = null):
        string|false|null"
)]
fn replace_callback(ctx: &mut Ctx, pattern: &Str, with: Callable, text: &Str, options: Option<&[u8]>) -> Result<Value> {
    replace(ctx, pattern, Replacement::Callback(&with), text, options, |options| options)
}
