//! The global variables that exist before the script starts.

use std::cell::Cell;

use phpc_abi::request::sapi;

use super::globals;
use crate::prelude::*;
use crate::{os, request};

ini_settings! {
    pub static VARIABLES_ORDER = "variables_order", "EGPCS", access = crate::ini::access::PER_DIRECTORY | crate::ini::access::SYSTEM;
}

const LAZY: [&str; 3] = ["_SERVER", "_ENV", "_REQUEST"];
static FILLED: Global<[Cell<bool>; 3]> = Global::new([const { Cell::new(false) }; 3]);
/// In nanoseconds since 1970.
static STARTED: Global<Cell<u64>> = Global::new(Cell::new(0));

/// How `$_SERVER` and `$_REQUEST` are made for a request.
#[derive(Clone, Copy)]
pub struct RequestVariables {
    pub server: fn() -> Array,
    pub merged: fn() -> Array,
}

pub static REQUEST_VARIABLES: Installed<RequestVariables> = Installed::nothing();

fn arguments() -> Array {
    os::arguments().into_iter().map(Value::from).collect()
}

pub(crate) fn define() {
    STARTED.set(os::now());
    let define = |name: &str, value: Value| globals().bind(&Str::intern(name.as_bytes()), value);
    if !request::exists() {
        let arguments = arguments();
        let count = arguments.len();
        define("argv", arguments.into());
        define("argc", count.into());
    }
    for name in ["_GET", "_POST", "_COOKIE", "_FILES"] {
        define(name, Array::new().into());
    }
    define("_SERVER", Value::Undef);
}

/// When the program started, in whole seconds since 1970 and to the microsecond.
pub fn start_time() -> (i64, f64) {
    ((STARTED.get() / 1_000_000_000) as i64, (STARTED.get() / 1000) as f64 / 1e6)
}

/// Whether `variables_order` has this letter, which is given in lower case.
pub fn is_wanted(letter: u8) -> bool {
    VARIABLES_ORDER.text().to_lowercase().contains(&letter)
}

/// The variables that the process started with, by name.
pub fn initial_environment() -> Array {
    let split = |entry: Vec<u8>| {
        let equals = entry.iter().position(|&byte| byte == b'=')?;
        Some((Key::from(&entry[..equals]), Value::from(&entry[equals + 1..])))
    };
    let is_own = |entry: &Vec<u8>| !request::is_divider(entry) || request::sapi() != sapi::BUILT_IN;
    os::environment().into_iter().take_while(is_own).filter_map(split).collect()
}

fn server() -> Array {
    let (mut server, arguments) = (initial_environment(), arguments());
    let script = arguments.get_int(0).cloned().unwrap_or_default();
    let is_file = script.as_str().is_some_and(|script| *script != "Standard input code");
    for name in ["PHP_SELF", "SCRIPT_NAME"] {
        server.insert(name, script.clone());
    }
    for name in ["SCRIPT_FILENAME", "PATH_TRANSLATED"] {
        server.insert(name, if is_file { script.clone() } else { "".into() });
    }
    server.insert("DOCUMENT_ROOT", "");
    let (seconds, precisely) = start_time();
    server.insert("REQUEST_TIME", seconds);
    server.insert("REQUEST_TIME_FLOAT", precisely);
    let count = arguments.len();
    server.insert("argv", arguments);
    server.insert("argc", count);
    server
}

/// Gives a superglobal its value when it is first named, so that other programs never read the environment.
#[inline]
pub(crate) fn fill(name: &Str) {
    if name.first() == Some(&b'_')
        && let Some(index) = LAZY.iter().position(|lazy| name == lazy)
        && !FILLED[index].replace(true)
    {
        request::hold_extension();
        let value = match (index, REQUEST_VARIABLES.get()) {
            (0, of_request) if is_wanted(b's') => of_request.map_or_else(server, |it| (it.server)()),
            (1, _) if is_wanted(b'e') => initial_environment(),
            (2, Some(of_request)) => (of_request.merged)(),
            _ => Array::new(),
        };
        globals().bind(name, value.into());
    }
}
