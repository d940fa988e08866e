//! `var_export`.

use phpc_core::convert::float;
use phpc_core::object::{Purpose, Walk};
use phpc_core::prelude::*;
use phpc_core::property::unmangle;

use crate::{deliver, push_spaces};

#[php_function("var_export(mixed $value, bool $return = false): ?string")]
fn var_export(ctx: &mut Ctx, value: &Value, returned: bool) -> Result<Option<Str>> {
    let mut text = Str::new();
    push_value(ctx, &mut text, value, 0)?;
    deliver(ctx, text, returned)
}

fn push_value(ctx: &mut Ctx, out: &mut Str, value: &Value, indent: usize) -> Result<()> {
    match &*value.plain() {
        Value::Bool(flag) => out.append(if *flag { "true" } else { "false" }),
        // Its magnitude alone would be read as a float.
        Value::Int(i64::MIN) => out.append(text!("{}-1", i64::MIN + 1)),
        Value::Int(number) => out.append(number),
        Value::Float(number) => {
            let digits = float::to_serialized_str(*number);
            out.append(&digits);
            if number.is_finite() && !digits.contains(&b'.') {
                out.append(".0");
            }
        }
        Value::Str(string) => push_string(out, string, true),
        Value::Array(array) => match array.guard_recursion() {
            Some(_visiting) => push_array(ctx, out, array, indent)?,
            None => push_circular(ctx, out)?,
        },
        Value::Object(object) => match object.enter(Walk::Export) {
            Some(_visiting) => push_object(ctx, out, object, indent)?,
            None => push_circular(ctx, out)?,
        },
        _ => out.append("NULL"),
    }
    Ok(())
}

fn push_circular(ctx: &mut Ctx, out: &mut Str) -> Result<()> {
    out.append("NULL");
    ctx.warning("var_export does not handle circular references")
}

fn push_string(out: &mut Str, string: &[u8], spells_nul: bool) {
    out.push(b'\'');
    for &byte in string {
        match byte {
            b'\'' | b'\\' => out.push_bytes(&[b'\\', byte]),
            0 if spells_nul => out.append(r#"' . "\0" . '"#),
            _ => out.push(byte),
        }
    }
    out.push(b'\'');
}

/// An array or object inside another starts on a line of its own.
fn start_nested(out: &mut Str, indent: usize) {
    if indent > 0 {
        out.push(b'\n');
        push_spaces(out, indent);
    }
}

fn push_array(ctx: &mut Ctx, out: &mut Str, array: &Array, indent: usize) -> Result<()> {
    start_nested(out, indent);
    out.append("array (\n");
    push_elements(ctx, out, array, None, indent)
}

fn push_object(ctx: &mut Ctx, out: &mut Str, object: &Object, indent: usize) -> Result<()> {
    start_nested(out, indent);
    let class = object.class();
    if class.is_enum() {
        out.append(text!("\\{}::{}", class.name(), object.case_name()));
        return Ok(());
    }
    let properties = ctx.properties(object, Purpose::VarExport)?;
    if class == STD_CLASS.class() {
        out.append("(object) array(\n");
        return push_elements(ctx, out, &properties, Some(object), indent);
    }
    out.append(text!("\\{}::__set_state(array(\n", class.name()));
    push_elements(ctx, out, &properties, Some(object), indent)?;
    out.push(b')');
    Ok(())
}

fn push_elements(ctx: &mut Ctx, out: &mut Str, elements: &Array, owner: Option<&Object>, indent: usize) -> Result<()> {
    let _depth = ctx.descend()?;
    for (key, value) in elements {
        push_spaces(out, indent + 2 + usize::from(owner.is_some()));
        match key {
            // A container lists its elements as properties, under their own keys.
            Key::Int(index) if owner.is_none_or(|owner| owner.native().is_some()) => out.append(index),
            _ if owner.is_some() => push_string(out, unmangle(&key.to_str()).1, false),
            _ => push_string(out, &key.to_str(), true),
        }
        out.append(" => ");
        push_value(ctx, out, value, indent + 2)?;
        out.append(",\n");
    }
    push_spaces(out, indent);
    out.push(b')');
    Ok(())
}
