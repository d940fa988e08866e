//! Declared types: which values pass, how others are coerced, and how messages spell them.

pub(crate) mod ops;
mod references;

use phpc_abi::decl::{TypeDecl, keyword};

pub use ops::check_argument;
pub(crate) use references::{add_source, remove_source};
pub use references::{check_reference_holds_array, check_reference_step, coerce_for_reference};

use crate::class;
use crate::convert::float;
use crate::convert::numeric::{self, Number};
use crate::prelude::*;

/// What `self` and `static` mean.
#[derive(Clone, Copy, Default)]
pub struct Context {
    pub scope: Option<Class>,
    pub called: Option<Class>,
}

impl Context {
    pub fn within(class: Class) -> Self {
        Self { scope: Some(class), called: Some(class) }
    }
}

/// The class that `self` or `parent` means. It is `None` for any other name.
fn relative_class(name: &[u8], scope: Option<Class>) -> Option<Option<Class>> {
    match name {
        b"self" => Some(scope),
        b"parent" => Some(scope.and_then(|scope| scope.parent())),
        _ => None,
    }
}

pub(crate) fn is_relative(name: &[u8]) -> bool {
    relative_class(name, None).is_some()
}

/// A name in a type, with `self` and `parent` replaced where `scope` gives them a meaning.
pub fn resolve_name(name: &[u8], scope: Option<Class>) -> Str {
    relative_class(name, scope).flatten().map_or_else(|| Str::intern(name), |class| class.name().clone())
}

fn resolve(name: &[u8], scope: Option<Class>) -> Option<Class> {
    relative_class(name, scope).unwrap_or_else(|| class::find(name))
}

/// A class of which the object is an instance, and all of whose instances pass one of the type's alternatives.
pub(crate) fn admitting_class(ty: &TypeDecl, object: &Object, scope: Option<Class>) -> Option<Class> {
    let by_keyword = |keyword: u32, class: &'static BuiltinClass| {
        class.linked().filter(|class| ty.keywords & keyword != 0 && object.instance_of(class))
    };
    let by_name = ty.classes.iter().find_map(|names| {
        let matching = |name: &[u8]| resolve(name, scope).filter(|class| object.instance_of(class));
        match &names[..] {
            [name] => matching(name),
            _ => names.iter().all(|name| matching(name).is_some()).then(|| object.class()),
        }
    });
    by_name
        .or_else(|| by_keyword(keyword::CALLABLE, &crate::closure::CLOSURE))
        .or_else(|| by_keyword(keyword::ITERABLE, &TRAVERSABLE))
}

/// Whether the value, which is not a reference, passes as it is. `callable` is left to [`conform`].
pub fn admits(ty: &TypeDecl, value: &Value, context: Context) -> bool {
    let has = |keywords: u32| ty.keywords & keywords != 0;
    match value {
        _ if value.has_tag(ty.accepted_tags()) => true,
        Value::Null => has(keyword::VOID),
        Value::Bool(flag) => has(if *flag { keyword::TRUE } else { keyword::FALSE }),
        Value::Object(object) => {
            admitting_class(ty, object, context.scope).is_some()
                || has(keyword::STATIC) && context.called.is_some_and(|called| object.instance_of(called))
        }
        _ => false,
    }
}

/// Makes the value fit the type if it can, and otherwise leaves it as it is.
pub fn conform(ctx: &mut Ctx, ty: &TypeDecl, value: &mut Value, context: Context, strict: bool) -> Result<bool> {
    Ok(admits(ty, value, context) || coerce(ctx, ty, value, strict)?)
}

/// Converts a value that does not pass to one of the type's scalars: by preference `int`, `float`, `string`, `bool`.
pub fn coerce(ctx: &mut Ctx, ty: &TypeDecl, value: &mut Value, strict: bool) -> Result<bool> {
    let has = |keywords: u32| ty.keywords & keywords != 0;
    let number = match &*value {
        Value::Int(number) => Some(Number::Int(*number)),
        _ if strict => return Ok(false),
        Value::Bool(flag) => Some(Number::Int(i64::from(*flag))),
        Value::Float(number) => Some(Number::Float(*number)),
        Value::Str(text) if has(keyword::INT | keyword::FLOAT) => numeric::parse(text),
        Value::Str(_) => None,
        Value::Object(object) if has(keyword::STRING) => {
            let text = crate::object::try_to_str(ctx, object)?;
            return Ok(text.map(|text| *value = text.into()).is_some());
        }
        _ => return Ok(false),
    };
    *value = match number {
        Some(Number::Int(number)) if has(keyword::INT) => number.into(),
        Some(Number::Int(number)) if has(keyword::FLOAT) => (number as f64).into(),
        _ if strict => return Ok(false),
        Some(Number::Float(number)) if has(keyword::FLOAT) => number.into(),
        Some(Number::Float(number)) if has(keyword::INT) && float::fits_int(number) => {
            if number as i64 as f64 != number {
                match &*value {
                    Value::Str(text) => float::warn_string_precision_lost(ctx, text)?,
                    _ => float::warn_precision_lost(ctx, number)?,
                }
            }
            (number as i64).into()
        }
        _ if has(keyword::STRING) => value.to_str(ctx)?.into(),
        _ if has(keyword::BOOL) => value.cast_to_bool(ctx)?.into(),
        _ => return Ok(false),
    };
    Ok(true)
}

/// The keywords in the order that PHP prints them.
pub const KEYWORD_NAMES: [(u32, &str); 13] = [
    (keyword::STATIC, "static"),
    (keyword::CALLABLE, "callable"),
    (keyword::OBJECT, "object"),
    (keyword::ARRAY | keyword::ITERABLE, "array"),
    (keyword::STRING, "string"),
    (keyword::INT, "int"),
    (keyword::FLOAT, "float"),
    (keyword::BOOL, "bool"),
    (keyword::FALSE, "false"),
    (keyword::TRUE, "true"),
    (keyword::VOID, "void"),
    (keyword::NEVER, "never"),
    (keyword::NULL, "null"),
];

/// The type as messages spell it. With a `scope`, `self` and `parent` are replaced.
pub fn to_text(ty: &TypeDecl, scope: Option<Class>) -> Str {
    describe(ty, Context { scope, called: None })
}

/// The same, with `static` replaced too.
pub fn describe(ty: &TypeDecl, context: Context) -> Str {
    if ty.keywords & keyword::MIXED == keyword::MIXED {
        return "mixed".into();
    }
    let is_union = ty.keywords != 0 || ty.classes.len() > 1;
    let (mut text, mut parts) = (Str::new(), 0);
    let mut add = |part: &[u8]| {
        text.append(if parts > 0 { "|" } else { "" });
        text.append(part);
        parts += 1;
    };
    for names in &ty.classes {
        let mut part = Str::new();
        for name in names {
            part.append(if part.is_empty() { "" } else { "&" });
            part.append(until_nul(&resolve_name(name, context.scope)));
        }
        add(&if names.len() > 1 && is_union { text!("({})", part) } else { part });
    }
    if ty.keywords & keyword::ITERABLE != 0 {
        add(b"Traversable");
    }
    for (bits, name) in KEYWORD_NAMES.into_iter().filter(|(bits, _)| ty.keywords & bits != 0) {
        add(context.called.filter(|_| bits == keyword::STATIC).map_or(name.as_bytes(), |called| called.display_name()));
    }
    match text.strip_suffix(b"|null") {
        Some(single) if parts == 2 && !single.contains(&b'&') => text!("?{}", single),
        _ => text,
    }
}
