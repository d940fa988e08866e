//! Defaults and constants, as descriptions show them.

use phpc_core::abi::codec::Lazy;
use phpc_core::abi::decl::{ConstExpr, Notes};
use phpc_core::constant::literal;
use phpc_core::prelude::*;

use super::join;

/// A constant's value.
pub fn summary(ctx: &mut Ctx, value: &Value) -> Result<Str> {
    match value {
        Value::Array(_) => Ok("Array".into()),
        Value::Object(_) => Ok("Object".into()),
        scalar => scalar.to_str(ctx),
    }
}

fn quote(text: &[u8]) -> Str {
    let mut quoted = Str::from("'");
    for &byte in text {
        match byte {
            b'\n' => quoted.append("\\n"),
            b'\r' => quoted.append("\\r"),
            b'\t' => quoted.append("\\t"),
            0x0b => quoted.append("\\v"),
            0x0c => quoted.append("\\f"),
            0x1b => quoted.append("\\e"),
            b'\\' => quoted.append("\\\\"),
            b' '..=b'~' => quoted.push(byte),
            _ => quoted.append(format!("\\x{byte:02X}")),
        }
    }
    quoted.push(b'\'');
    quoted
}

/// A literal as source code would have it.
fn value(ctx: &mut Ctx, shown: &Value) -> Result<Str> {
    let _depth = ctx.descend()?;
    Ok(match &*shown.plain() {
        Value::Undef | Value::Null => "NULL".into(),
        Value::Bool(truth) => if *truth { "true" } else { "false" }.into(),
        Value::Str(text) => quote(text),
        Value::Array(array) => {
            let mut elements = Vec::new();
            for (key, element) in array {
                let label = if array.is_list() { Str::new() } else { text!("{} => ", value(ctx, &key.into())?) };
                elements.push(text!("{}{}", label, value(ctx, element)?));
            }
            text!("[{}]", join(elements, ", "))
        }
        other => {
            let text = other.to_str(ctx)?;
            let is_whole = other.as_float().is_some() && text.iter().all(|byte| matches!(byte, b'-' | b'0'..=b'9'));
            if is_whole { text!("{}.0", text) } else { text }
        }
    })
}

/// An expression that has not been evaluated. Its declaration's notes have its source, if it is not a literal.
pub fn expression(ctx: &mut Ctx, shown: &ConstExpr, notes: Option<&Lazy<Notes>>) -> Result<Str> {
    Ok(match (shown, notes.and_then(|notes| notes.get().value_source)) {
        (ConstExpr::Constant(name, _), _) => name.into(),
        (_, Some(source)) => Str::from(&source),
        (ConstExpr::ClassConstant(class, name), _) => {
            text!("{}{}::{}", if matches!(&class[..], b"self" | b"parent") { "" } else { "\\" }, class, name)
        }
        (ConstExpr::Array(elements), None) if !is_literal(shown) => {
            let mut parts = Vec::new();
            for (key, element) in elements {
                let label =
                    key.as_ref().map(|key| expression(ctx, key, None)).transpose()?.map(|key| text!("{} => ", key));
                parts.push(text!("{}{}", label.unwrap_or_default(), expression(ctx, element, None)?));
            }
            text!("[{}]", join(parts, ", "))
        }
        (ConstExpr::BitOr(_) | ConstExpr::Code(_), None) => "<expression>".into(),
        _ => value(ctx, &literal(shown))?,
    })
}

fn is_literal(expression: &ConstExpr) -> bool {
    match expression {
        ConstExpr::Array(elements) => elements.iter().all(|(_, element)| is_literal(element)),
        ConstExpr::Constant(..) | ConstExpr::ClassConstant(..) | ConstExpr::BitOr(_) | ConstExpr::Code(_) => false,
        _ => true,
    }
}
