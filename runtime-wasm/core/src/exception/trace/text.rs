//! A trace as messages show it.

use super::{IGNORE_ARGUMENTS, words};
use crate::prelude::*;

ini_settings! {
    static STRING_LIMIT = "zend.exception_string_param_max_len", "15", on_change = is_string_limit;
}

fn is_string_limit(_: &mut Ctx, length: &Str) -> Result<bool> {
    Ok((0..=1_000_000).contains(&crate::ini::leading_int(length)))
}

/// A scalar or an enum case as traces and `match` errors show it, with strings cut short.
pub fn abbreviate(ctx: &mut Ctx, value: &Value) -> Result<Option<Str>> {
    Ok(Some(match value {
        Value::Null | Value::Undef => text!("NULL"),
        Value::Bool(truth) => Str::from(if *truth { "true" } else { "false" }),
        Value::Int(number) => text!("{}", *number),
        Value::Float(number) => {
            let digits = crate::convert::float::to_str(*number);
            if number.is_finite() && !digits.contains(&b'.') { text!("{}.0", digits) } else { digits }
        }
        Value::Str(text) => {
            let limit = STRING_LIMIT.int() as usize;
            let mut out = Vec::new();
            for &byte in text.iter().take(limit) {
                let hex = |digit: u8| b"0123456789ABCDEF"[usize::from(digit)];
                match b"\n\r\t\x0c\x0b\\\x1b".iter().position(|&special| special == byte) {
                    Some(index) => out.extend_from_slice(&[b'\\', b"nrtfv\\e"[index]]),
                    None if (32..127).contains(&byte) => out.push(byte),
                    None => out.extend_from_slice(&[b'\\', b'x', hex(byte >> 4), hex(byte & 15)]),
                }
            }
            text!("'{}{}'", &out[..], if text.len() > limit { "..." } else { "" })
        }
        Value::Object(case) if case.is_enum() => text!("{}::{}", case.class().name(), case.slot(0).to_str(ctx)?),
        _ => return Ok(None),
    }))
}

/// The same, unless the settings keep such a value out of messages.
pub fn abbreviate_if_allowed(ctx: &mut Ctx, value: &Value) -> Result<Option<Str>> {
    let is_hidden = IGNORE_ARGUMENTS.flag() || value.as_str().is_some() && STRING_LIMIT.int() == 0;
    if is_hidden { Ok(None) } else { abbreviate(ctx, value) }
}

fn render_argument(ctx: &mut Ctx, value: &Value) -> Result<Str> {
    Ok(match (abbreviate(ctx, value)?, value) {
        (Some(text), _) => text,
        (_, Value::Object(object)) => text!("Object({})", object.class().display_name()),
        (_, Value::Array(_)) => text!("Array"),
        _ => value.to_str(ctx)?,
    })
}

fn render_place(ctx: &mut Ctx, entry: &Array) -> Result<Str> {
    let words = words();
    Ok(match (entry.get_str(&words.file), entry.get_str(&words.line)) {
        (None, _) => text!("[internal function]"),
        (Some(Value::Str(file)), Some(Value::Int(line))) => text!("{}({})", file, *line),
        (Some(Value::Str(file)), line) => {
            if line.is_some() {
                ctx.warning("Line is not an int")?;
            }
            text!("{}(0)", file)
        }
        (Some(_), _) => {
            ctx.warning("File name is not a string")?;
            text!("[unknown file]")
        }
    })
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
fn render_entry(ctx: &mut Ctx, out: &mut Vec<u8>, number: usize, entry: &Array) -> Result<()> {
    let words = words();
    out.extend_from_slice(&text!("#{} {}: ", number, render_place(ctx, entry)?));
    for (key, name) in [(&words.class, "class"), (&words.kind, "type"), (&words.function, "function")] {
        match entry.get_str(key) {
            Some(Value::Str(part)) => out.extend(part.iter().take_while(|&&byte| byte != 0)),
            Some(_) => {
                ctx.warning(text!("Value for {} is not a string", name))?;
                out.extend_from_slice(b"[unknown]");
            }
            None => {}
        }
    }
    out.push(b'(');
    match entry.get_str(&words.arguments) {
        Some(Value::Array(arguments)) => {
            for (position, (key, value)) in arguments.iter().enumerate() {
                out.extend_from_slice(if position == 0 { b"" } else { b", " });
                if let Key::Str(name) = key {
                    out.extend_from_slice(&text!("{}: ", name));
                }
                out.extend_from_slice(&render_argument(ctx, value.peek())?);
            }
        }
        Some(_) => ctx.warning("args element is not an array")?,
        None => {}
    }
    out.extend_from_slice(b")\n");
    Ok(())
}

/// The text of a trace. Reflection and `unserialize` can put anything in one.
pub fn render(ctx: &mut Ctx, trace: &Array, with_main: bool) -> Result<Str> {
    let (mut out, mut number) = (Vec::new(), 0usize);
    for (index, entry) in trace.iter() {
        let Value::Array(entry) = entry else {
            ctx.warning(text!("Expected array for frame {}", if let Key::Int(index) = index { index } else { 0 }))?;
            continue;
        };
        render_entry(ctx, &mut out, number, entry)?;
        number += 1;
    }
    if with_main {
        out.extend_from_slice(&text!("#{} {}", number, "{main}"));
    }
    Ok(Str::from(&out[..]))
}
