//! `PhpToken`.

use phpc_core::prelude::*;
use phpc_tokens::Kind;

use crate::{kind_name, tokenize};

const ID: usize = 0;
const TEXT: usize = 1;

fn field(ctx: &mut Ctx, token: &Object, slot: usize) -> Result<Value> {
    match token.slot(slot).into_plain() {
        value if value.is_set() => Ok(value),
        _ => {
            let name = if slot == ID { "id" } else { "text" };
            Err(ctx.error(text!("Typed property PhpToken::${} must not be accessed before initialization", name)))
        }
    }
}

fn id(ctx: &mut Ctx, token: &Object) -> Result<i64> {
    Ok(field(ctx, token, ID)?.as_int().unwrap_or(0))
}

fn fill(token: &Object, id: i64, text: Str, line: i64, position: i64) {
    for (slot, value) in [id.into(), text.into(), line.into(), position.into()].into_iter().enumerate() {
        token.set_slot(slot, value);
    }
}

/// Whether the token has this id or text. Nothing if `kind` is neither.
fn is_kind(ctx: &mut Ctx, token: &Object, kind: &Value) -> Result<Option<bool>> {
    Ok(match &*kind.plain() {
        Value::Int(wanted) => Some(id(ctx, token)? == *wanted),
        Value::Str(wanted) => Some(field(ctx, token, TEXT)?.as_str() == Some(wanted)),
        _ => None,
    })
}

#[php_class(
    "class PhpToken implements Stringable { public int $id; public string $text; public int $line; public int $pos; }"
)]
mod php_token {
    #[php_method("static tokenize(string $code, int $flags = 0): array")]
    fn tokenize_code(ctx: &mut Ctx, class: Class, code: &[u8], flags: i64) -> Result<Array> {
        let mut objects = Array::new();
        for (token, line) in tokenize(ctx, code, flags)? {
            let object = ctx.instantiate(class)?;
            fill(&object, token.kind.0.into(), token.text(code).into(), line, token.start as i64);
            objects.push(object);
        }
        Ok(objects)
    }

    #[php_method("final __construct(int $id, string $text, int $line = -1, int $pos = -1)")]
    fn construct(this: &Object, id: i64, text: Str, line: i64, pos: i64) {
        fill(this, id, text, line, pos);
    }

    #[php_method("is($kind): bool")]
    fn is(ctx: &mut Ctx, this: &Object, kind: &Value) -> Result<bool> {
        let Value::Array(kinds) = kind else {
            return is_kind(ctx, this, kind)?.ok_or_else(|| ctx.argument_must_be(1, "of type string|int|array", kind));
        };
        for kind in kinds.values() {
            match is_kind(ctx, this, kind)? {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => {
                    let message =
                        text!("must only have elements of type string|int, {} given", kind.plain().type_name());
                    return Err(ctx.argument_type_error(1, message));
                }
            }
        }
        Ok(false)
    }

    #[php_method("isIgnorable(): bool")]
    fn is_ignorable(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        Ok(id(ctx, this)?.try_into().is_ok_and(|id| Kind(id).is_ignorable()))
    }

    #[php_method("getTokenName(): ?string")]
    fn get_token_name(ctx: &mut Ctx, this: &Object) -> Result<Option<Str>> {
        let id = id(ctx, this)?;
        Ok(if id < 256 { Some(Str::byte(id as u8)) } else { kind_name(id).map(Str::from) })
    }

    #[php_method("__toString(): string")]
    fn to_string(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        field(ctx, this, TEXT)
    }
}
