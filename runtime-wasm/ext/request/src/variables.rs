//! `$_GET`, `$_POST`, `$_COOKIE`, `$_FILES` and `$_REQUEST`.

use std::cell::RefCell;

use phpc_core::ini::access::{PER_DIRECTORY, SYSTEM};
use phpc_core::prelude::*;
use phpc_core::{diagnostics, request, scope};
use phpc_url::{INPUT_SEPARATORS, MAX_NESTING, MAX_VARIABLES, Stored, rawurldecode, urldecode};

use crate::body;

ini_settings! {
    static REQUEST_ORDER = "request_order", None, access = PER_DIRECTORY | SYSTEM;
}

#[derive(Clone, Copy)]
pub enum Source {
    Query,
    Form,
    Cookies,
}

static ORIGINALS: Global<RefCell<[Option<Array>; 3]>> = Global::new(RefCell::new([None, None, None]));

/// The variables as they came, if any did.
pub fn original(source: Source) -> Option<Array> {
    request::hold_extension();
    ORIGINALS.borrow()[source as usize].clone().filter(|variables| !variables.is_empty())
}

/// Stores a value under a name such as `a[b][]`.
pub fn register(ctx: &mut Ctx, variables: &mut Array, name: &[u8], value: Value, replaces: bool) -> Result<()> {
    // PHP does not show this limit to the client.
    if phpc_url::store(variables, name, value, replaces) == Stored::TooDeep && !diagnostics::is_displayed() {
        let advice = "To increase the limit change max_input_nesting_level in php.ini.";
        ctx.builtin_warning(text!("Input variable nesting level exceeded {}. {}", MAX_NESTING.int(), advice))?;
    }
    Ok(())
}

pub fn split_pair(pair: &[u8]) -> (&[u8], &[u8]) {
    let mut halves = pair.splitn(2, |&byte| byte == b'=');
    (halves.next().unwrap_or_default(), halves.next().unwrap_or_default())
}

fn collect(ctx: &mut Ctx, pairs: &mut dyn Iterator<Item = (Str, Str)>, replaces: bool) -> Result<Array> {
    let mut variables = Array::new();
    for ((name, value), number) in pairs.zip(1..) {
        if number > MAX_VARIABLES.int() {
            ctx.builtin_warning(phpc_url::too_many_variables(MAX_VARIABLES.int()))?;
            break;
        }
        register(ctx, &mut variables, &name, value.into(), replaces)?;
    }
    Ok(variables)
}

fn query(ctx: &mut Ctx) -> Result<Array> {
    let (query, separators) = (request::variable("QUERY_STRING").unwrap_or_default(), INPUT_SEPARATORS.text());
    let pairs = query.split(|byte| separators.contains(byte)).filter(|pair| !pair.is_empty()).map(split_pair);
    collect(ctx, &mut pairs.map(|(name, value)| (urldecode(name), urldecode(value))), true)
}

/// Of two cookies by one name the first is the more specific, so that one stays.
fn cookies(ctx: &mut Ctx) -> Result<Array> {
    let header = request::variable("HTTP_COOKIE").unwrap_or_default();
    let pairs = header.split(|&byte| byte == b';').map(<[u8]>::trim_ascii_start).map(split_pair);
    let named = pairs.filter(|(name, _)| !name.is_empty());
    collect(ctx, &mut named.map(|(name, value)| (name.into(), rawurldecode(value))), false)
}

pub fn fill(ctx: &mut Ctx) -> Result<()> {
    let publish = |name: &str, variables: &Array| scope::globals().bind(&name.into(), variables.clone().into());
    let keep = |source: Source, name: &str, variables: Array| {
        publish(name, &variables);
        ORIGINALS.borrow_mut()[source as usize] = Some(variables);
    };
    if scope::is_wanted(b'g') {
        keep(Source::Query, "_GET", query(ctx)?);
    }
    if scope::is_wanted(b'p') {
        let form = body::read_at_start(ctx)?;
        keep(Source::Form, "_POST", form.fields);
        publish("_FILES", &form.files);
    }
    if scope::is_wanted(b'c') {
        keep(Source::Cookies, "_COOKIE", cookies(ctx)?);
    }
    Ok(())
}

/// `max_input_nesting_level` bounds the recursion.
fn merge(target: &mut Array, source: &Array) {
    for (key, value) in source {
        match (target.entry(&key), value) {
            (Value::Array(target), Value::Array(source)) => merge(target, source),
            (target, value) => target.set(value.clone()),
        }
    }
}

/// What `$_REQUEST` holds.
pub fn merged() -> Array {
    let order = REQUEST_ORDER.get().unwrap_or_else(|| scope::VARIABLES_ORDER.text()).to_lowercase();
    let (mut merged, mut sources) = (Array::new(), ORIGINALS.borrow().clone());
    for letter in order.iter() {
        let source = b"gpc".iter().position(|known| known == letter).and_then(|index| sources[index].take());
        merge(&mut merged, &source.unwrap_or_default());
    }
    merged
}
