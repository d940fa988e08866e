//! `str_replace` and `str_ireplace`.

use phpc_core::prelude::*;

use crate::searching::occurrences;

/// Replaces `needle` in `subject` wherever it is in `searched`: the subject, or the same in another letter case.
pub fn replace_all(subject: &Str, searched: &[u8], needle: &[u8], replacement: &[u8], count: &mut i64) -> Str {
    if needle.is_empty() || needle.len() > subject.len() {
        return subject.clone();
    }
    let mut places = occurrences(searched, needle).peekable();
    if places.peek().is_none() {
        return subject.clone();
    }
    let mut out = Str::with_capacity(subject.len() + replacement.len());
    let mut start = 0;
    for at in places {
        out.push_parts([&subject[start..at], replacement]);
        start = at + needle.len();
        *count += 1;
    }
    out.push_bytes(&subject[start..]);
    out
}

struct Replacer<'a> {
    search: &'a Value,
    replace: &'a Value,
    ignore_case: bool,
    count: i64,
}

impl Replacer<'_> {
    fn run(mut self, ctx: &mut Ctx, subject: &Value, count: Option<&Ref>) -> Result<Value> {
        if let (Value::Str(_), Value::Array(_)) = (self.search, self.replace) {
            return Err(ctx.argument_type_error(2, "must be of type string when argument #1 ($search) is a string"));
        }
        let result = match subject {
            Value::Array(subjects) => {
                let replaced = subjects.iter().map(|(key, subject)| Ok((key, self.in_string(ctx, subject)?)));
                Value::Array(replaced.collect::<Result<_>>()?)
            }
            _ => self.in_string(ctx, subject)?,
        };
        if let Some(count) = count {
            count.assign(ctx, self.count)?;
        }
        Ok(result)
    }

    fn in_string(&mut self, ctx: &mut Ctx, subject: &Value) -> Result<Value> {
        let mut subject = subject.to_str(ctx)?;
        let needles = match (self.search, self.replace) {
            (Value::Str(needle), Value::Str(replacement)) => {
                return Ok(self.replace(&subject, needle, replacement).into());
            }
            (needles, _) => needles.as_array().into_iter().flat_map(Array::values),
        };
        let mut replacements = self.replace.as_array().map(Array::values);
        for needle in needles {
            if subject.is_empty() {
                break;
            }
            let needle = needle.to_str(ctx)?;
            let replacement = replacements.as_mut().map_or(Some(self.replace), Iterator::next);
            let replacement = replacement.map_or(Ok(Str::new()), |replacement| replacement.to_str(ctx))?;
            subject = self.replace(&subject, &needle, &replacement);
        }
        Ok(subject.into())
    }

    fn replace(&mut self, subject: &Str, needle: &Str, replacement: &[u8]) -> Str {
        if self.ignore_case {
            replace_all(subject, &subject.to_lowercase(), &needle.to_lowercase(), replacement, &mut self.count)
        } else {
            replace_all(subject, subject, needle, replacement, &mut self.count)
        }
    }
}

#[php_function(
    "str_replace(array|string $search, array|string $replace, array|string $subject, &$count = null): array|string"
)]
fn str_replace(ctx: &mut Ctx, search: &Value, replace: &Value, subject: &Value, count: Option<&Ref>) -> Result<Value> {
    Replacer { search, replace, ignore_case: false, count: 0 }.run(ctx, subject, count)
}

#[php_function(
    "str_ireplace(array|string $search, array|string $replace, array|string $subject, &$count = null): array|string"
)]
fn str_ireplace(ctx: &mut Ctx, search: &Value, replace: &Value, subject: &Value, count: Option<&Ref>) -> Result<Value> {
    Replacer { search, replace, ignore_case: true, count: 0 }.run(ctx, subject, count)
}
