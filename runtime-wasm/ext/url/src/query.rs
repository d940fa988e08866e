//! Query strings.

use phpc_core::ini::access;
use phpc_core::object::Walk;
use phpc_core::prelude::*;

use crate::components::cut;
use crate::percent::push_encoded;
use crate::urldecode;

php_constants! {
    const PHP_QUERY_RFC1738: i64 = 1;
    const PHP_QUERY_RFC3986: i64 = 2;
}

const AT_START: u32 = access::SYSTEM | access::PER_DIRECTORY;

ini_settings! {
    pub static OUTPUT_SEPARATOR = "arg_separator.output", "&", on_change = is_not_empty;
    pub static INPUT_SEPARATORS = "arg_separator.input", "&", access = AT_START, on_change = is_not_empty;
    pub static MAX_VARIABLES = "max_input_vars", "1000", access = AT_START;
    pub static MAX_NESTING = "max_input_nesting_level", "64", access = AT_START;
}

fn is_not_empty(_: &mut Ctx, value: &Str) -> Result<bool> {
    Ok(!value.is_empty())
}

#[php_function("parse_str(string $string, &$result): void")]
fn parse_str(ctx: &mut Ctx, query: &[u8], result: &Ref) -> Result<()> {
    result.assign(ctx, Array::new())?;
    let variables = parse_query(ctx, query)?;
    result.assign(ctx, variables)
}

/// The variables of a query string, as in `$_GET`.
pub fn parse_query(ctx: &mut Ctx, query: &[u8]) -> Result<Array> {
    let (mut variables, separators, most) = (Array::new(), INPUT_SEPARATORS.text(), MAX_VARIABLES.int());
    let pairs = cut(query, 0).0.split(|byte| separators.contains(byte)).filter(|pair| !pair.is_empty());
    for (pair, number) in pairs.zip(1..) {
        if number > most {
            ctx.warning(too_many_variables(most))?;
            break;
        }
        let (name, value) = cut(pair, b'=');
        store(&mut variables, &urldecode(name), urldecode(value.unwrap_or_default()).into(), true);
    }
    Ok(variables)
}

pub fn too_many_variables(most: i64) -> Str {
    text!("Input variables exceeded {}. To increase the limit change max_input_vars in php.ini.", most)
}

/// The keys of a name such as `a[b][]`. One that appends is `None`.
fn keys_of(name: &[u8]) -> Vec<Option<Key>> {
    let name = cut(name, 0).0;
    let name = &name[name.iter().take_while(|&&byte| byte == b' ').count()..];
    let (base, mut rest) = cut(name, b'[');
    if base.is_empty() {
        return Vec::new();
    }
    let mut keys = Vec::new();
    while let Some((key, Some(after))) = rest.map(|rest| cut(rest, b']')) {
        keys.push((!matches!(key, [] | [b' ' | b'\t'..=b'\r'])).then(|| Key::from(key)));
        rest = after.strip_prefix(b"[");
    }
    let base = if keys.is_empty() { name } else { base };
    let base: Str = base.iter().map(|&byte| if b" .[".contains(&byte) { b'_' } else { byte }).collect();
    keys.insert(0, Some(base.into()));
    keys
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    Yes,
    No,
    TooDeep,
}

/// Whether a key would claim the guarantees of a cookie's prefix, which the browser has not seen in the name.
fn forges_prefix(name: &[u8], key: &Key) -> bool {
    let forges = |key: &Str, prefix: &[u8]| key.starts_with(prefix) && !name.starts_with(prefix);
    matches!(key, Key::Str(key) if forges(key, b"__Host-") || forges(key, b"__Secure-"))
}

/// Stores a value under a name such as `a[b][]`. Unless it `replaces`, a plain name that is there keeps its value.
pub fn store(variables: &mut Array, name: &[u8], value: Value, replaces: bool) -> Stored {
    let keys = keys_of(name);
    let Some((last, path)) = keys.split_last() else { return Stored::No };
    if path.len() as i64 > MAX_NESTING.int() {
        if let Some(base) = &keys[0] {
            variables.remove(base);
        }
        return Stored::TooDeep;
    }
    let is_taken = !replaces && path.is_empty() && last.as_ref().is_some_and(|key| variables.contains_key(key));
    if is_taken || keys.iter().flatten().any(|key| forges_prefix(name, key)) {
        return Stored::No;
    }
    let mut array = variables;
    for key in path {
        let Some(inner) = element(array, key.as_ref()) else { return Stored::No };
        if inner.as_array().is_none() {
            inner.set(Array::new().into());
        }
        let Value::Array(inner) = inner else { return Stored::No };
        array = inner;
    }
    let Some(element) = element(array, last.as_ref()) else { return Stored::No };
    element.set(value);
    Stored::Yes
}

fn element<'a>(array: &'a mut Array, key: Option<&Key>) -> Option<&'a mut Value> {
    let next = Key::Int(array.next_key());
    (key.is_some() || !array.contains_key(&next)).then(|| array.entry(key.unwrap_or(&next)))
}

#[php_function(
    r#"http_build_query(object|array $data, string $numeric_prefix = "", ?string $arg_separator = null, int $encoding_type = PHP_QUERY_RFC1738): string"#
)]
fn http_build_query(ctx: &mut Ctx, data: &Value, prefix: &[u8], separator: Option<Str>, encoding: i64) -> Result<Str> {
    if data.as_object().is_some_and(Object::is_enum) {
        return Err(ctx.argument_type_error(1, text!("must not be an enum, {} given", data.type_name())));
    }
    let mut builder = Builder {
        out: Str::new(),
        name: Str::with_capacity(32),
        numeric_prefix: prefix,
        separator: separator.unwrap_or_else(|| OUTPUT_SEPARATOR.text()),
        is_raw: encoding == PHP_QUERY_RFC3986,
    };
    builder.value(ctx, true, data).map(|()| builder.out)
}

struct Builder<'a> {
    out: Str,
    /// Of the value at hand, encoded.
    name: Str,
    numeric_prefix: &'a [u8],
    separator: Str,
    is_raw: bool,
}

impl Builder<'_> {
    fn value(&mut self, ctx: &mut Ctx, is_outermost: bool, value: &Value) -> Result<()> {
        let text = match value.to_plain() {
            Value::Array(array) => {
                return array.guard_recursion().map_or(Ok(()), |_visiting| self.elements(ctx, is_outermost, &array));
            }
            Value::Object(case) if case.is_enum() => {
                let Some(value) = case.case_value() else {
                    return Err(
                        ctx.value_error(text!("Unbacked enum {} cannot be converted to a string", case.class().name()))
                    );
                };
                value.to_str(ctx)?
            }
            Value::Object(object) => {
                let Some(_visiting) = object.enter(Walk::Other) else { return Ok(()) };
                let properties = ctx.visible_properties(&object, ctx.scope())?;
                let as_named = |(key, value): (Key, &Value)| (Key::Str(key.to_str()), value.clone());
                return self.elements(ctx, is_outermost, &properties.iter().map(as_named).collect());
            }
            Value::Bool(flag) => Str::from_int(flag.into()),
            scalar @ (Value::Int(_) | Value::Float(_) | Value::Str(_)) => scalar.into_str(ctx)?,
            _ => return Ok(()),
        };
        if !self.out.is_empty() {
            self.out.append(&self.separator);
        }
        self.out.push_bytes(&self.name);
        self.out.push(b'=');
        push_encoded(&mut self.out, &text, self.is_raw);
        Ok(())
    }

    fn elements(&mut self, ctx: &mut Ctx, is_outermost: bool, elements: &Array) -> Result<()> {
        let outer = self.name.len();
        let _depth = ctx.descend()?;
        for (key, value) in elements {
            let (before, after): (&[u8], &[u8]) = match key {
                Key::Int(_) if is_outermost => (self.numeric_prefix, b""),
                Key::Str(_) if is_outermost => (b"", b""),
                _ => (b"%5B", b"%5D"),
            };
            self.name.push_bytes(before);
            push_encoded(&mut self.name, &key.to_str(), self.is_raw);
            self.name.push_bytes(after);
            self.value(ctx, false, value)?;
            self.name.resize(outer, 0);
        }
        Ok(())
    }
}
