//! `print_r`.

use phpc_core::object::{Purpose, Walk};
use phpc_core::prelude::*;
use phpc_core::property::unmangle;

use crate::{deliver, push_spaces};

#[php_function("print_r(mixed $value, bool $return = false): string|true")]
fn print_r(ctx: &mut Ctx, value: &Value, returned: bool) -> Result<Value> {
    let text = readable(ctx, value)?;
    Ok(deliver(ctx, text, returned)?.map_or(Value::Bool(true), Value::Str))
}

/// The value as `print_r` shows it.
pub fn readable(ctx: &mut Ctx, value: &Value) -> Result<Str> {
    let mut out = Str::new();
    push_value(ctx, &mut out, value, 0).map(|()| out)
}

fn push_value(ctx: &mut Ctx, out: &mut Str, value: &Value, indent: usize) -> Result<()> {
    match &*value.plain() {
        Value::Array(array) => {
            out.append("Array\n");
            match array.guard_recursion() {
                Some(_visiting) => push_elements(ctx, out, array, false, indent)?,
                None => out.append(" *RECURSION*"),
            }
        }
        Value::Object(object) => {
            out.append(object.class().display_name());
            out.append(match object.is_enum().then(|| object.class().slot_properties().get(1)) {
                None => literal!(" Object\n"),
                Some(None) => literal!(" Enum\n"),
                Some(Some(backing)) => text!(" Enum:{}\n", backing.type_text()),
            });
            match object.enter(Walk::Debug) {
                Some(_visiting) => {
                    let properties = ctx.properties(object, Purpose::Debug)?;
                    push_elements(ctx, out, &properties, true, indent)?;
                }
                None => out.append(" *RECURSION*"),
            }
        }
        scalar => out.append(scalar.to_str(ctx)?),
    }
    Ok(())
}

fn push_elements(ctx: &mut Ctx, out: &mut Str, elements: &Array, are_properties: bool, indent: usize) -> Result<()> {
    let _depth = ctx.descend()?;
    push_spaces(out, indent);
    out.append("(\n");
    for (key, value) in elements {
        push_spaces(out, indent + 4);
        out.push(b'[');
        match &key {
            Key::Str(name) if are_properties => match unmangle(name) {
                (None, name) => out.append(name),
                (Some([b'*', ..]), name) => out.append(text!("{}:protected", name)),
                (Some(class), name) => out.append(text!("{}:{}:private", name, class)),
            },
            _ => out.append(key),
        }
        out.append("] => ");
        push_value(ctx, out, value, indent + 8)?;
        out.push(b'\n');
    }
    push_spaces(out, indent);
    out.append(")\n");
    Ok(())
}
