//! The global variables that exist before the script starts.

use std::cell::Cell;

use super::globals;
use crate::os;
use crate::prelude::*;

ini_settings! {
    static VARIABLES_ORDER = "variables_order", "EGPCS", access = crate::ini::access::PER_DIRECTORY | crate::ini::access::SYSTEM;
}

const LAZY: [&str; 3] = ["_SERVER", "_ENV", "_REQUEST"];
static FILLED: Global<[Cell<bool>; 3]> = Global::new([const { Cell::new(false) }; 3]);
/// In nanoseconds since 1970.
static STARTED: Global<Cell<u64>> = Global::new(Cell::new(0));

fn arguments() -> Array {
    os::arguments().into_iter().map(Value::from).collect()
}

pub(crate) fn define() {
    STARTED.set(os::now());
    let define = |name: &str, value: Value| globals().bind(&Str::intern(name.as_bytes()), value);
    let arguments = arguments();
    let count = arguments.len();
    define("argv", arguments.into());
    define("argc", count.into());
    for name in ["_GET", "_POST", "_COOKIE", "_FILES"] {
        define(name, Array::new().into());
    }
    define("_SERVER", Value::Undef);
}

fn is_wanted(letter: u8) -> bool {
    VARIABLES_ORDER.text().to_lowercase().contains(&letter)
}

/// The variables that the process started with, by name.
pub fn initial_environment() -> Array {
    let split = |entry: Vec<u8>| {
        let equals = entry.iter().position(|&byte| byte == b'=')?;
        Some((Key::from(&entry[..equals]), Value::from(&entry[equals + 1..])))
    };
    os::environment().into_iter().filter_map(split).collect()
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
    server.insert("REQUEST_TIME", (STARTED.get() / 1_000_000_000) as i64);
    server.insert("REQUEST_TIME_FLOAT", (STARTED.get() / 1000) as f64 / 1e6);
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
        let value = match index {
            0 if is_wanted(b's') => server(),
            1 if is_wanted(b'e') => initial_environment(),
            _ => Array::new(),
        };
        globals().bind(name, value.into());
    }
}
