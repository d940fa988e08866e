//! `preg_replace`, `preg_filter` and the forms with callbacks.

use phpc_core::prelude::*;

use crate::matcher::Matcher;
use crate::pattern::Pattern;

/// What takes the place of a match.
#[derive(Clone, Copy)]
enum Replacement<'a> {
    /// A template, or an array with one for each pattern.
    Templates(&'a Value),
    Callback(&'a Callable, i64),
}

/// Reads `\n`, `$n` or `${n}`, giving the group and what follows.
fn group_reference(template: &[u8]) -> Option<(usize, &[u8])> {
    let (rest, end) = match template {
        [b'$', b'{', rest @ ..] => (rest, &b"}"[..]),
        _ => (&template[1..], &b""[..]),
    };
    let (digits, rest) = rest.split_at(rest.iter().take(2).take_while(|byte| byte.is_ascii_digit()).count());
    let group = digits.iter().map(|digit| usize::from(digit - b'0')).reduce(|tens, ones| 10 * tens + ones)?;
    Some((group, rest.strip_prefix(end)?))
}

fn expand(mut template: &[u8], matcher: &Matcher, out: &mut Str) {
    while let Some(at) = template.iter().position(|byte| matches!(byte, b'\\' | b'$')) {
        out.push_bytes(&template[..at]);
        template = &template[at..];
        if let Some((group, rest)) = group_reference(template) {
            out.push_bytes(&matcher.subject[matcher.captures().group(group).unwrap_or(0..0)]);
            template = rest;
        } else {
            let escaped = usize::from(matches!(template, [b'\\', b'\\' | b'$', ..]));
            out.push(template[escaped]);
            template = &template[escaped + 1..];
        }
    }
    out.push_bytes(template);
}

/// Replaces at most `limit` matches with what `write` appends. `None` is an error of the search.
fn replace_each(
    pattern: &Pattern,
    subject: &Str,
    limit: i64,
    count: &mut i64,
    mut write: impl FnMut(&Matcher, &mut Str) -> Result<()>,
) -> Result<Option<Str>> {
    let Some(mut matcher) = Matcher::new(pattern, subject, 0) else { return Ok(None) };
    let (mut out, mut copied) = (None, 0);
    for _ in 0..limit as u64 {
        match matcher.advance() {
            Some(true) => *count += 1,
            Some(false) => break,
            None => return Ok(None),
        }
        let span = matcher.captures().span();
        let out = out.get_or_insert_with(|| Str::with_capacity(subject.len()));
        out.push_parts([&subject[copied..span.start]]);
        write(&matcher, out)?;
        copied = span.end;
    }
    let Some(mut out) = out else { return Ok(Some(subject.clone())) };
    out.push_bytes(&subject[copied..]);
    if out.len() < subject.len() / 2 {
        out.shrink_to_fit();
    }
    Ok(Some(out))
}

/// Does what `preg_replace` does with one pattern and one subject, adding to `count`. `None` is an error.
pub fn replace(pattern: &Pattern, template: &[u8], subject: &Str, limit: i64, count: &mut i64) -> Result<Option<Str>> {
    let is_plain = !template.iter().any(|byte| matches!(byte, b'\\' | b'$'));
    replace_each(pattern, subject, limit, count, |matcher, out| {
        if is_plain {
            out.push_parts([template])
        } else {
            expand(template, matcher, out)
        }
        Ok(())
    })
}

struct Replacer {
    limit: i64,
    count: i64,
    /// Subjects with no match are left out.
    filters: bool,
}

impl Replacer {
    fn new(limit: i64) -> Self {
        Self { limit, count: 0, filters: false }
    }

    fn run(
        mut self,
        ctx: &mut Ctx,
        patterns: &Value,
        with: Replacement,
        subject: &Value,
        count: Option<&Ref>,
    ) -> Result<Value> {
        if let (Value::Str(_), Replacement::Templates(Value::Array(_))) = (patterns, with) {
            return Err(ctx.argument_must_be(1, "of type array when argument #2 ($replacement) is an array", patterns));
        }
        let result = self.in_subjects(ctx, patterns, with, subject)?;
        self.finish(ctx, result, count)
    }

    fn finish(self, ctx: &mut Ctx, result: Value, count: Option<&Ref>) -> Result<Value> {
        if let Some(count) = count {
            count.assign(ctx, self.count)?;
        }
        Ok(result)
    }

    fn in_subjects(&mut self, ctx: &mut Ctx, patterns: &Value, with: Replacement, subject: &Value) -> Result<Value> {
        let Value::Array(subjects) = subject else { return Ok(self.in_subject(ctx, patterns, with, subject)?.into()) };
        let mut results = Array::new();
        for (key, subject) in subjects {
            if let Some(result) = self.in_subject(ctx, patterns, with, subject)? {
                results.set(&key, result.into());
            }
        }
        Ok(results.into())
    }

    fn in_subject(
        &mut self,
        ctx: &mut Ctx,
        patterns: &Value,
        with: Replacement,
        subject: &Value,
    ) -> Result<Option<Str>> {
        let (mut subject, count_before) = (subject.to_str(ctx)?, self.count);
        let result = if let Value::Array(patterns) = patterns {
            let mut templates = match with {
                Replacement::Templates(templates) => templates.as_array().map(Array::values),
                Replacement::Callback(..) => None,
            };
            for pattern in patterns.values() {
                let template = templates.as_mut().map(|templates| templates.next().unwrap_or(const { &Value::Null }));
                match self.apply(ctx, pattern, template.map_or(with, Replacement::Templates), &subject)? {
                    Some(replaced) => subject = replaced,
                    None => return Ok(None),
                }
            }
            Some(subject)
        } else {
            self.apply(ctx, patterns, with, &subject)?
        };
        Ok(result.filter(|_| !self.filters || self.count > count_before))
    }

    fn apply(&mut self, ctx: &mut Ctx, pattern: &Value, with: Replacement, subject: &Str) -> Result<Option<Str>> {
        let source = pattern.to_str(ctx)?;
        match with {
            Replacement::Templates(template) => {
                let template = template.to_str(ctx)?;
                let Some(pattern) = Pattern::get(ctx, &source)? else { return Ok(None) };
                replace(&pattern, &template, subject, self.limit, &mut self.count)
            }
            Replacement::Callback(callback, flags) => {
                let Some(pattern) = Pattern::get(ctx, &source)? else { return Ok(None) };
                replace_each(&pattern, subject, self.limit, &mut self.count, |matcher, out| {
                    out.push_bytes(&ctx.call_moving(callback, [matcher.groups(flags).into()])?.into_str(ctx)?);
                    Ok(())
                })
            }
        }
    }
}

#[php_function(
    "preg_replace(array|string $pattern, array|string $replacement, array|string $subject, int $limit = -1,
        &$count = null): array|string|null"
)]
fn preg_replace(
    ctx: &mut Ctx,
    pattern: &Value,
    replacement: &Value,
    subject: &Value,
    limit: i64,
    count: Option<&Ref>,
) -> Result<Value> {
    Replacer::new(limit).run(ctx, pattern, Replacement::Templates(replacement), subject, count)
}

#[php_function(
    "preg_filter(array|string $pattern, array|string $replacement, array|string $subject, int $limit = -1,
        &$count = null): array|string|null"
)]
fn preg_filter(
    ctx: &mut Ctx,
    pattern: &Value,
    replacement: &Value,
    subject: &Value,
    limit: i64,
    count: Option<&Ref>,
) -> Result<Value> {
    let replacer = Replacer { filters: true, ..Replacer::new(limit) };
    replacer.run(ctx, pattern, Replacement::Templates(replacement), subject, count)
}

#[php_function(
    "preg_replace_callback(array|string $pattern, callable $callback, array|string $subject, int $limit = -1,
        &$count = null, int $flags = 0): array|string|null"
)]
fn preg_replace_callback(
    ctx: &mut Ctx,
    pattern: &Value,
    callback: Callable,
    subject: &Value,
    limit: i64,
    count: Option<&Ref>,
    flags: i64,
) -> Result<Value> {
    Replacer::new(limit).run(ctx, pattern, Replacement::Callback(&callback, flags), subject, count)
}

#[php_function(
    "preg_replace_callback_array(array $pattern, array|string $subject, int $limit = -1, &$count = null,
        int $flags = 0): array|string|null",
    looks_up_names
)]
fn preg_replace_callback_array(
    ctx: &mut Ctx,
    callbacks: &Array,
    mut subject: Value,
    limit: i64,
    count: Option<&Ref>,
    flags: i64,
) -> Result<Value> {
    let mut replacer = Replacer::new(limit);
    for (pattern, callback) in callbacks {
        let Key::Str(pattern) = pattern else {
            return Err(ctx.argument_type_error(1, "must contain only string patterns as keys"));
        };
        let Ok(callback) = Callable::resolve(ctx, &callback.plain())? else {
            return Err(ctx.argument_type_error(1, "must contain only valid callbacks"));
        };
        subject = replacer.in_subjects(ctx, &pattern.into(), Replacement::Callback(&callback, flags), &subject)?;
        if subject.is_null() {
            return Ok(subject);
        }
    }
    replacer.finish(ctx, subject, count)
}
