//! The caller's variables by name.

use phpc_core::prelude::*;
use phpc_core::scope::Scope;

use crate::caller;

php_constants! {
    const EXTR_OVERWRITE: i64 = 0;
    const EXTR_SKIP: i64 = 1;
    const EXTR_PREFIX_SAME: i64 = 2;
    const EXTR_PREFIX_ALL: i64 = 3;
    const EXTR_PREFIX_INVALID: i64 = 4;
    const EXTR_PREFIX_IF_EXISTS: i64 = 5;
    const EXTR_IF_EXISTS: i64 = 6;
    const EXTR_REFS: i64 = 256;
}

#[php_function("get_defined_vars(): array", extension = "Core")]
fn get_defined_vars(ctx: &mut Ctx) -> Result<Array> {
    Ok(Scope::of(&caller(ctx)?).to_array())
}

#[php_function("compact($var_name, ...$var_names): array")]
fn compact(ctx: &mut Ctx, first: &Value, rest: &[Value]) -> Result<Array> {
    let (frame, mut variables) = (caller(ctx)?, Array::new());
    for (index, names) in std::iter::once(first).chain(rest).enumerate() {
        gather(ctx, frame, names, index + 1, &mut variables)?;
    }
    Ok(variables)
}

fn gather(ctx: &mut Ctx, frame: Frame, names: &Value, argument: usize, variables: &mut Array) -> Result<()> {
    match names.to_plain() {
        Value::Str(name) => match Scope::of(&frame).get(&name) {
            Some(value) => variables.insert(name, value.into_plain()),
            None if name == "this" => frame.this().into_iter().for_each(|this| variables.insert(&name, this.clone())),
            None => ctx.builtin_warning(text!("Undefined variable ${}", name))?,
        },
        Value::Array(list) => {
            let _depth = ctx.descend()?;
            let Some(_guard) = list.guard_recursion() else { return Err(ctx.error("Recursion detected")) };
            for names in list.values() {
                gather(ctx, frame, names, argument, variables)?;
            }
        }
        other => {
            let given = other.type_name();
            ctx.builtin_warning(text!("Argument #{} must be string or array of strings, {} given", argument, given))?;
        }
    }
    Ok(())
}

fn is_identifier(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | 0x80..))
}

/// The variable that an element goes to, if any.
fn destination(scope: &Scope, key: &Key, mode: i64, prefix: &[u8]) -> Option<Str> {
    let prefixed = || text!("{}_{}", prefix, key);
    let name = match key {
        Key::Int(_) if matches!(mode, EXTR_PREFIX_ALL | EXTR_PREFIX_INVALID) => prefixed(),
        Key::Int(_) => return None,
        Key::Str(name) => {
            let (exists, is_this) = (scope.get(name).is_some(), *name == "this");
            match mode {
                EXTR_PREFIX_SAME | EXTR_PREFIX_ALL if name.is_empty() => return None,
                EXTR_SKIP if exists || is_this => return None,
                EXTR_IF_EXISTS if !exists || *name == "GLOBALS" => return None,
                EXTR_PREFIX_IF_EXISTS if !exists && !scope.has_slot(name) => return None,
                EXTR_PREFIX_IF_EXISTS if exists => prefixed(),
                EXTR_PREFIX_SAME if exists || is_this => prefixed(),
                EXTR_PREFIX_INVALID if is_this || !is_identifier(name) => prefixed(),
                EXTR_PREFIX_ALL => prefixed(),
                _ => name.clone(),
            }
        }
    };
    is_identifier(&name).then_some(name)
}

#[php_function("extract(#[PreferRef] array &$array, int $flags = EXTR_OVERWRITE, string $prefix = \"\"): int")]
fn extract(ctx: &mut Ctx, source: &Value, flags: i64, prefix: Option<&[u8]>) -> Result<usize> {
    if source.plain().as_array().is_none() {
        return Err(ctx.argument_must_be(1, "of type array", &source.to_plain()));
    }
    let (mode, by_ref) = (flags & !EXTR_REFS, flags & EXTR_REFS != 0);
    if !(EXTR_OVERWRITE..=EXTR_IF_EXISTS).contains(&mode) {
        return Err(ctx.argument_value_error(2, "must be a valid extract type"));
    }
    if (EXTR_PREFIX_SAME..=EXTR_PREFIX_IF_EXISTS).contains(&mode) && prefix.is_none() {
        return Err(ctx.argument_value_error(3, "is required when using this extract type"));
    }
    let prefix = prefix.unwrap_or_default();
    if !prefix.is_empty() && !is_identifier(prefix) {
        return Err(ctx.argument_value_error(3, "must be a valid identifier"));
    }
    let frame = caller(ctx)?;
    let (scope, holder) = (Scope::of(&frame), source.clone().make_ref());
    let Value::Array(array) = holder.get() else { return Ok(0) };
    let keys: Vec<Key> = array.keys().collect();
    // Another handle would make each new reference copy the array.
    let copy = (!by_ref).then_some(array);
    let mut count = 0;
    for key in keys {
        let Some(name) = destination(scope, &key, mode, prefix) else { continue };
        if name == "this" {
            return Err(ctx.error("Cannot re-assign $this"));
        }
        match (&copy, holder.value_mut(ctx)) {
            (Some(copy), _) => scope.assign(ctx, &name, copy.get(&key).map(Value::to_plain).unwrap_or_default())?,
            (None, Value::Array(array)) => scope.bind(&name, array.entry(&key).make_ref().into()),
            _ => break,
        }
        count += 1;
    }
    Ok(count)
}
