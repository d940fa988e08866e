//! `$_SERVER`, and the request's headers.

use phpc_core::abi::request::sapi;
use phpc_core::call::table;
use phpc_core::ini::access::{PER_DIRECTORY, SYSTEM};
use phpc_core::prelude::*;
use phpc_core::{os, request, scope};

use crate::variables::split_pair;

ini_settings! {
    static REGISTER_ARGUMENTS = "register_argc_argv", "0", access = PER_DIRECTORY | SYSTEM;
}

fn given_variables() -> Array {
    let mut entries = os::environment();
    if request::sapi() == sapi::BUILT_IN {
        entries.drain(..entries.iter().position(|entry| request::is_divider(entry)).map_or(0, |at| at + 1));
    }
    let pairs = entries.iter().map(|entry| split_pair(entry));
    // A client could otherwise choose the proxy that libraries take from this variable.
    pairs.filter(|(name, _)| *name != b"HTTP_PROXY").map(|(name, value)| (name.into(), value.into())).collect()
}

fn add_credentials(server: &mut Array, authorization: &[u8]) -> Option<()> {
    let (scheme, rest) = authorization.split_at(authorization.iter().position(|&byte| byte == b' ')? + 1);
    if scheme.eq_ignore_ascii_case(b"Digest ") {
        server.insert("PHP_AUTH_DIGEST", rest);
    } else if scheme.eq_ignore_ascii_case(b"Basic ") {
        let pair = phpc_url::base64::decode(rest, false)?;
        let colon = pair.iter().position(|&byte| byte == b':')?;
        server.insert("PHP_AUTH_USER", &pair[..colon]);
        if colon + 1 < pair.len() {
            server.insert("PHP_AUTH_PW", &pair[colon + 1..]);
        }
    }
    Some(())
}

pub fn variables() -> Array {
    let mut server = given_variables();
    let text_of = |name| request::variable(name).unwrap_or_default();
    if server.get_bytes("PHP_SELF").is_none() {
        server.insert("PHP_SELF", text!("{}{}", text_of("SCRIPT_NAME"), text_of("PATH_INFO")));
    }
    add_credentials(&mut server, &text_of("HTTP_AUTHORIZATION"));
    let (seconds, precisely) = scope::start_time();
    server.insert("REQUEST_TIME_FLOAT", precisely);
    server.insert("REQUEST_TIME", seconds);
    if REGISTER_ARGUMENTS.flag() {
        let query = text_of("QUERY_STRING");
        let words: Array = query.split(|&byte| byte == b'+').filter(|_| !query.is_empty()).map(Value::from).collect();
        let count = words.len();
        server.insert("argv", words);
        server.insert("argc", count);
    }
    server
}

/// The command line lacks the running builtin, so a call that was compiled to it means the script's own function.
pub fn call_namesake(ctx: &mut Ctx) -> Result<Value> {
    let name = ctx.builtin_name();
    match table::find(&name) {
        Some(function) => ctx.call(&Callable::function(function), &[]),
        None => Err(ctx.error(text!("Call to undefined function {}()", name))),
    }
}

/// `HTTP_USER_AGENT` was `User-Agent`.
fn header_name(variable: &[u8]) -> Option<Str> {
    let is_of_body = matches!(variable, b"CONTENT_TYPE" | b"CONTENT_LENGTH");
    let words = if is_of_body { variable } else { variable.strip_prefix(b"HTTP_")? };
    let spell = |(at, &byte): (usize, &u8)| match byte {
        b'_' => b'-',
        _ if at == 0 || words[at - 1] == b'_' => byte,
        _ => byte.to_ascii_lowercase(),
    };
    Some(words.iter().enumerate().map(spell).collect())
}

#[php_function("apache_request_headers(): array", alias = "getallheaders")]
fn apache_request_headers(ctx: &mut Ctx) -> Result<Value> {
    if !request::exists() {
        return call_namesake(ctx);
    }
    let header = |(name, value): (Key, &Value)| Some((header_name(&name.to_str())?.into(), value.clone()));
    Ok(given_variables().iter().filter_map(header).collect::<Array>().into())
}
