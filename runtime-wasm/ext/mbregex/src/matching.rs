//! `mb_ereg`, `mb_ereg_match` and `mb_split`.

use phpc_core::prelude::*;

use crate::alphabet::Subject;
use crate::options::Options;
use crate::pattern::{Pattern, filled_or_false};

fn search(ctx: &mut Ctx, source: &Str, text: &Str, matches: Option<&Ref>, options: Options) -> Result<bool> {
    if source.is_empty() {
        return Err(ctx.argument_value_error(1, "must not be empty"));
    }
    if let Some(matches) = matches {
        matches.assign(ctx, Array::new())?;
    }
    let Some(subject) = Subject::checked(text) else { return Ok(false) };
    let Some(pattern) = Pattern::get(ctx, source, options)? else { return Ok(false) };
    let Ok(Some(found)) = pattern.find(&subject, 0, false) else { return Ok(false) };
    if let Some(matches) = matches {
        matches.assign(ctx, pattern.groups(&found, text, filled_or_false))?;
    }
    Ok(true)
}

#[php_function("mb_ereg(string $pattern, string $string, &$matches = null): bool")]
fn mb_ereg(ctx: &mut Ctx, pattern: &Str, text: &Str, matches: Option<&Ref>) -> Result<bool> {
    search(ctx, pattern, text, matches, Options::current())
}

#[php_function("mb_eregi(string $pattern, string $string, &$matches = null): bool")]
fn mb_eregi(ctx: &mut Ctx, pattern: &Str, text: &Str, matches: Option<&Ref>) -> Result<bool> {
    search(ctx, pattern, text, matches, Options::current().caseless())
}

#[php_function("mb_ereg_match(string $pattern, string $string, ?string $options = null): bool")]
fn mb_ereg_match(ctx: &mut Ctx, source: &Str, text: &Str, options: Option<&[u8]>) -> Result<bool> {
    let options = Options::parse(ctx, options)?;
    let Some(subject) = Subject::checked(text) else { return Ok(false) };
    Ok(Pattern::get(ctx, source, options)?
        .is_some_and(|pattern| matches!(pattern.find(&subject, 0, true), Ok(Some(_)))))
}

#[php_function("mb_split(string $pattern, string $string, int $limit = -1): array|false")]
fn mb_split(ctx: &mut Ctx, source: &Str, text: &Str, limit: i64) -> Result<Option<Array>> {
    let Some(subject) = Subject::checked(text) else { return Ok(None) };
    let Some(pattern) = Pattern::get(ctx, source, Options::current())? else { return Ok(None) };
    let (mut pieces, mut start, mut at) = (Array::new(), 0, 0);
    while at < text.len() && (limit < 0 || pieces.len() as i64 + 1 < limit) {
        let failure = match pattern.find(&subject, at, false).map(|found| found.map(|found| found.span())) {
            Ok(None) => break,
            Ok(Some(span)) if span.end <= at => {
                at += 1;
                continue;
            }
            Ok(Some(span)) if (start..text.len()).contains(&span.start) => {
                pieces.push(&text[start..span.start]);
                (start, at) = (span.end, span.end);
                continue;
            }
            Ok(Some(_)) => "no support in this configuration",
            Err(failure) => failure,
        };
        return ctx.builtin_warning(text!("mbregex search failure in mbsplit(): {}", failure)).map(|()| None);
    }
    pieces.push(&text[start..]);
    Ok(Some(pieces))
}
