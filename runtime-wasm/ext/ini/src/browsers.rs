//! `get_browser`: what a `browscap` file says of a user agent.

use std::cell::OnceCell;

use phpc_core::ini::access::SYSTEM;
use phpc_core::prelude::*;
use phpc_core::scope;

use crate::{INI_SCANNER_RAW, parse_ini_file};

ini_settings! {
    static BROWSCAP = "browscap", None, access = SYSTEM;
}

/// The file's sections, by pattern.
static BROWSERS: Global<OnceCell<Array>> = Global::new(OnceCell::new());

/// `*` stands for any bytes and `?` for one.
fn matches(mut pattern: &[u8], mut agent: &[u8]) -> bool {
    let mut retry: Option<(&[u8], &[u8])> = None;
    loop {
        (pattern, agent) = match (pattern, agent, retry) {
            ([b'*', rest @ ..], ..) => *retry.insert((rest, agent)),
            ([], [], _) => return true,
            ([wanted, rest @ ..], [byte, tail @ ..], _) if *wanted == b'?' || wanted.eq_ignore_ascii_case(byte) => {
                (rest, tail)
            }
            (.., Some((rest, [_, tail @ ..]))) => *retry.insert((rest, tail)),
            _ => return false,
        };
    }
}

fn as_regex(pattern: &Str) -> Str {
    let mut regex = Str::from("~^");
    for byte in pattern.to_lowercase().iter() {
        match byte {
            b'?' => regex.push(b'.'),
            b'*' => regex.push_bytes(b".*"),
            b'.' | b'\\' | b'(' | b')' | b'~' | b'+' => regex.push_bytes(&[b'\\', *byte]),
            _ => regex.push(*byte),
        }
    }
    text!("{}$~", regex)
}

fn capability(value: &Value) -> Value {
    match &*value.as_str().map(Str::to_lowercase).unwrap_or_default() {
        b"on" | b"yes" | b"true" => "1".into(),
        b"no" | b"off" | b"none" | b"false" => "".into(),
        _ => value.clone(),
    }
}

fn describe(browsers: &Array, agent: &Str) -> Option<Array> {
    let patterns = || browsers.keys().map(|pattern| pattern.to_str());
    let exact = |name: &[u8]| patterns().find(|pattern| pattern.eq_ignore_ascii_case(name));
    let fixed_bytes = |pattern: &Str| pattern.iter().filter(|byte| !b"*?".contains(byte)).count();
    let closest = || patterns().rev().filter(|pattern| matches(pattern, agent)).max_by_key(fixed_bytes);
    let pattern = exact(agent).or_else(closest).or_else(|| exact(b"Default Browser Capability Settings"))?;
    let mut description = Array::new();
    description.insert("browser_name_regex", as_regex(&pattern));
    description.insert("browser_name_pattern", &pattern);
    let section = |name: &Str| browsers.get_symbol(name)?.as_array();
    let parent = |child: &&Array| {
        let (_, name) = child.iter().find(|(key, _)| key.to_str().eq_ignore_ascii_case(b"parent"))?;
        section(&exact(name.as_str()?)?)
    };
    for (key, value) in std::iter::successors(section(&pattern), parent).take(browsers.len()).flatten() {
        let name = key.to_str().to_lowercase();
        if description.get_str(&name).is_none() {
            description.insert(name, capability(value));
        }
    }
    Some(description)
}

#[php_function("get_browser(?string $user_agent = null, bool $return_array = false): object|array|false")]
fn get_browser(ctx: &mut Ctx, agent: Option<Str>, as_array: bool) -> Result<Option<Value>> {
    if BROWSCAP.text().is_empty() {
        return ctx.builtin_warning("browscap ini directive not set").map(|()| None);
    }
    if BROWSERS.get().is_none() {
        let Some(browsers) = parse_ini_file(ctx, &BROWSCAP.text(), true, INI_SCANNER_RAW)? else { return Ok(None) };
        BROWSERS.get_or_init(|| browsers);
    }
    let sent = || scope::superglobal(&"_SERVER".into())?.as_array()?.get_bytes("HTTP_USER_AGENT")?.as_str().cloned();
    let Some(agent) = agent.or_else(sent) else {
        return ctx
            .builtin_warning("HTTP_USER_AGENT variable is not set, cannot determine user agent name")
            .map(|()| None);
    };
    match BROWSERS.get().and_then(|browsers| describe(browsers, &agent)).map(Value::Array) {
        Some(description) if !as_array => Ok(Some(description.to_object(ctx)?.into())),
        description => Ok(description),
    }
}
