//! Converting and checking strings, and the strings in arrays and objects.

use phpc_charsets::{BYTES, Encoding, Transfer};
use phpc_core::prelude::*;

use crate::detection::source_encoding;
use crate::settings::{encoding_argument, encodings_argument, internal_encoding};
use crate::substitution::{self, ILLEGAL_CHARACTERS};

pub fn convert(string: &Str, from: &'static Encoding, to: &'static Encoding) -> Str {
    let (from, to) = match (from.transfer(), to.transfer()) {
        _ if from.is_utf8() && to.is_utf8() && from.is_valid(string) => return string.clone(),
        (_, Some(Transfer::Base64 | Transfer::QuotedPrintable)) => (&BYTES, to),
        (Some(Transfer::Base64 | Transfer::QuotedPrintable | Transfer::Uuencode), _) => (from, &BYTES),
        _ => (from, to),
    };
    let mut encoder = to.encoder();
    let illegal = substitution::current().write(&from.decode(string), &mut encoder);
    ILLEGAL_CHARACTERS.set(ILLEGAL_CHARACTERS.get() + illegal);
    encoder.finish().into()
}

struct Conversion {
    candidates: Vec<&'static Encoding>,
    to: &'static Encoding,
}

impl Conversion {
    fn string(&self, ctx: &mut Ctx, string: &Str) -> Result<Option<Str>> {
        let from = source_encoding(ctx, &[string], &self.candidates, "Unable to detect character encoding")?;
        Ok(from.map(|from| convert(string, from, self.to)))
    }

    fn array(&self, ctx: &mut Ctx, array: &Array) -> Result<Array> {
        let (_depth, mut converted) = (ctx.descend()?, Array::new());
        let Some(_guard) = array.guard_recursion() else {
            return ctx.builtin_warning("Cannot convert recursively referenced values").map(|()| converted);
        };
        for (key, value) in array {
            let key = match key {
                Key::Str(name) => self.string(ctx, &name)?.map(Key::Str),
                index => Some(index),
            };
            let Some(key) = key else { continue };
            let value = match value.to_plain() {
                Value::Str(string) => self.string(ctx, &string)?.map(Value::from),
                Value::Array(inner) => Some(self.array(ctx, &inner)?.into()),
                Value::Object(_) | Value::Resource(_) => {
                    ctx.builtin_warning("Object is not supported").map(|()| None)?
                }
                scalar => Some(scalar),
            };
            if let Some(value) = value.filter(|_| !converted.contains_key(&key)) {
                converted.set(&key, value);
            }
        }
        Ok(converted)
    }
}

#[php_function(
    "mb_convert_encoding(array|string $string, string $to_encoding, array|string|null $from_encoding = null): array|string|false"
)]
fn mb_convert_encoding(ctx: &mut Ctx, subject: &Value, to: &Str, from: Option<&Value>) -> Result<Option<Value>> {
    let to = encoding_argument(ctx, 2, Some(to))?;
    let candidates = match from {
        Some(list) => encodings_argument(ctx, 3, list)?,
        None => vec![internal_encoding()],
    };
    let conversion = Conversion { candidates, to };
    match subject {
        Value::Array(array) => Ok(Some(conversion.array(ctx, array)?.into())),
        _ => subject.to_str(ctx).and_then(|string| Ok(conversion.string(ctx, &string)?.map(Value::from))),
    }
}

#[php_function("mb_scrub(string $string, ?string $encoding = null): string")]
fn mb_scrub(ctx: &mut Ctx, string: &Str, encoding: Option<&Str>) -> Result<Str> {
    encoding_argument(ctx, 2, encoding).map(|encoding| convert(string, encoding, encoding))
}

/// Visits the strings in a value, at any depth, and replaces each for which `visit` gives another.
struct Strings<'a> {
    visit: &'a mut dyn FnMut(&Str) -> Option<Str>,
    /// The references and objects that lead to the current value.
    path: Vec<usize>,
    has_cycle: bool,
}

impl Strings<'_> {
    /// Gives what is to take the value's place, if anything. Objects change where they are, and references to strings are cut.
    fn walk(&mut self, ctx: &mut Ctx, value: &Value) -> Result<Option<Value>> {
        let _depth = ctx.descend()?;
        let identity = match value {
            Value::Str(string) => return Ok((self.visit)(string).map(Value::from)),
            Value::Array(array) => return Ok(self.elements(ctx, array)?.map(Value::from)),
            Value::Ref(reference) => reference.address(),
            Value::Object(object) => object.as_ptr().addr(),
            _ => return Ok(None),
        };
        self.has_cycle |= self.path.contains(&identity);
        if self.has_cycle {
            return Ok(None);
        }
        self.path.push(identity);
        let replacement = match value {
            Value::Object(object) => self.properties(ctx, object).map(|()| None),
            Value::Ref(reference) => self.walk(ctx, &value.to_plain()).and_then(|replacement| match replacement {
                Some(array @ Value::Array(_)) => reference.assign(ctx, array).map(|_| None),
                other => Ok(other),
            }),
            _ => Ok(None),
        };
        self.path.pop();
        replacement
    }

    fn elements(&mut self, ctx: &mut Ctx, array: &Array) -> Result<Option<Array>> {
        let mut changed = None;
        for (key, element) in array {
            if let Some(replacement) = self.walk(ctx, element)? {
                changed.get_or_insert_with(|| array.clone()).set(&key, replacement);
            }
        }
        Ok(changed)
    }

    fn properties(&mut self, ctx: &mut Ctx, object: &Object) -> Result<()> {
        for slot in 0..object.class().slot_properties().len() {
            if let Some(replacement) = self.walk(ctx, &object.slot(slot))? {
                object.set_slot(slot, replacement);
            }
        }
        if let Some(changed) = self.elements(ctx, &object.dynamic_properties().unwrap_or_default())? {
            object.replace_dynamic(Some(changed));
        }
        Ok(())
    }
}

/// Gives false if the variables hold a cycle.
fn change_strings(ctx: &mut Ctx, variables: &[&Ref], visit: &mut dyn FnMut(&Str) -> Option<Str>) -> Result<bool> {
    let mut strings = Strings { visit, path: Vec::new(), has_cycle: false };
    for &variable in variables {
        if let Some(replacement) = strings.walk(ctx, &variable.clone().into())? {
            variable.assign(ctx, replacement)?;
        }
    }
    Ok(!strings.has_cycle)
}

#[php_function(
    "mb_convert_variables(string $to_encoding, array|string $from_encoding, mixed &$var, mixed &...$vars): string|false"
)]
fn mb_convert_variables(
    ctx: &mut Ctx,
    to: &Str,
    from: &Value,
    first: &Ref,
    others: &[Value],
) -> Result<Option<&'static str>> {
    let (to, candidates) = (encoding_argument(ctx, 1, Some(to))?, encodings_argument(ctx, 2, from)?);
    let others =
        others.iter().filter_map(|other| if let Value::Ref(reference) = other { Some(reference) } else { None });
    let (variables, mut strings) = ([first].into_iter().chain(others).collect::<Vec<_>>(), Vec::new());
    let mut collect = |string: &Str| {
        strings.push(string.clone());
        None
    };
    if !change_strings(ctx, &variables, &mut collect)? {
        return ctx.builtin_warning("Cannot handle recursive references").map(|()| None);
    }
    let strings: Vec<_> = strings.iter().map(Str::as_bytes).collect();
    let Some(from) = source_encoding(ctx, &strings, &candidates, "Unable to detect encoding")? else { return Ok(None) };
    change_strings(ctx, &variables, &mut |string| Some(convert(string, from, to)))?;
    Ok(Some(from.name))
}

fn is_valid(ctx: &mut Ctx, value: &Value, encoding: &Encoding) -> Result<bool> {
    let array = match &*value.plain() {
        Value::Str(string) => return Ok(encoding.is_valid(string)),
        Value::Array(array) => array.clone(),
        other => return Ok(!matches!(other, Value::Object(_) | Value::Resource(_))),
    };
    let (_depth, mut valid) = (ctx.descend()?, true);
    let Some(_guard) = array.guard_recursion() else {
        return ctx.builtin_warning("Cannot not handle circular references").map(|()| false);
    };
    for (key, element) in &array {
        if matches!(&key, Key::Str(name) if !encoding.is_valid(name)) {
            return Ok(false);
        }
        valid &= is_valid(ctx, element, encoding)?;
    }
    Ok(valid)
}

#[php_function("mb_check_encoding(array|string|null $value = null, ?string $encoding = null): bool")]
fn mb_check_encoding(ctx: &mut Ctx, value: Option<&Value>, encoding: Option<&Str>) -> Result<bool> {
    let encoding = encoding_argument(ctx, 2, encoding)?;
    let Some(value) = value else {
        ctx.builtin_deprecated("Calling mb_check_encoding() without argument is deprecated")?;
        return Ok(ILLEGAL_CHARACTERS.get() == 0);
    };
    is_valid(ctx, value, encoding)
}
