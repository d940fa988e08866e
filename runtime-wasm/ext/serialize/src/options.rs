//! The options of `unserialize`.

use std::rc::Rc;

use phpc_core::prelude::*;

pub struct Options {
    /// In lower case. Without a list, all are allowed.
    pub allowed_classes: Option<Rc<[Str]>>,
    pub max_depth: Option<i64>,
}

impl Options {
    pub fn parse(ctx: &mut Ctx, options: &Array) -> Result<Self> {
        let option = |name| options.get_bytes(name).map(Value::to_plain);
        let allowed_classes = match option("allowed_classes") {
            None | Some(Value::Bool(true)) => None,
            Some(Value::Bool(false)) => Some(Rc::default()),
            Some(Value::Array(names)) => Some(names.values().map(|name| class_name(ctx, name)).collect::<Result<_>>()?),
            Some(other) => return Err(wrong_type(ctx, "allowed_classes", "of type array|bool", &other)),
        };
        let max_depth = match option("max_depth") {
            None => None,
            Some(Value::Int(depth @ 0..)) => Some(depth),
            Some(Value::Int(_)) => {
                return Err(ctx.value_error("unserialize(): Option \"max_depth\" must be greater than 0"));
            }
            Some(other) => return Err(wrong_type(ctx, "max_depth", "of type int", &other)),
        };
        Ok(Self { allowed_classes, max_depth })
    }
}

fn wrong_type(ctx: &mut Ctx, option: &str, expected: &str, given: &Value) -> Thrown {
    ctx.type_error(text!("unserialize(): Option \"{}\" must be {}, {} given", option, expected, given.type_name()))
}

fn class_name(ctx: &mut Ctx, name: &Value) -> Result<Str> {
    if !matches!(*name.plain(), Value::Str(_) | Value::Object(_)) {
        return Err(wrong_type(ctx, "allowed_classes", "an array of class names", name));
    }
    let name = name.to_str(ctx)?;
    if !is_class_name(&name) {
        return Err(ctx.value_error(text!(
            "unserialize(): Option \"allowed_classes\" must be an array of class names, \"{}\" given",
            until_nul(&name)
        )));
    }
    Ok(name.to_lowercase())
}

pub fn is_class_name(name: &[u8]) -> bool {
    name.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..))
}
