//! The web request that a program answers, if it answers one. Every server hands it over as CGI/1.1 does: in the
//! environment, with the body on standard input.
//!
//! This is what any program needs in order to be served. The rest is an extension, which only some programs hold.

use std::cell::{Cell, OnceCell};

use phpc_abi::request::{HEAD_SETTING, SAPI_SETTING};

use crate::prelude::*;
use crate::{ini, os};

/// They come before those that the host gives. The first wakes the extension, if the module holds it.
const DEFAULT_SETTINGS: [(&str, &str); 4] =
    [("phpc.request", "1"), ("html_errors", "1"), ("implicit_flush", "0"), ("max_execution_time", "30")];

static SAPI: Global<OnceCell<Str>> = Global::new(OnceCell::new());
pub(crate) static IS_HEAD: Global<Cell<bool>> = Global::new(Cell::new(false));
pub static HAS_SESSION_ID: Global<Cell<bool>> = Global::new(Cell::new(false));
static UNREAD: Global<Cell<Option<u64>>> = Global::new(Cell::new(None));
static ENVIRONMENT: Global<OnceCell<Vec<Vec<u8>>>> = Global::new(OnceCell::new());
static BODY: Global<OnceCell<Str>> = Global::new(OnceCell::new());

/// Learns from the host's settings whether there is a request, and if so adds the web's defaults to them.
pub(crate) fn recognize(settings: &mut Vec<(Vec<u8>, Vec<u8>)>) {
    let Some((_, name)) = settings.iter().find(|(name, _)| name == SAPI_SETTING.as_bytes()) else { return };
    SAPI.get_or_init(|| Str::intern(name));
    IS_HEAD.set(settings.iter().any(|(name, _)| name == HEAD_SETTING.as_bytes()));
    for (index, (name, value)) in DEFAULT_SETTINGS.into_iter().enumerate() {
        settings.insert(index, (name.into(), value.into()));
    }
    crate::response::open();
}

pub fn exists() -> bool {
    SAPI.get().is_some()
}

/// PHP's name for the kind of server.
pub fn sapi() -> Str {
    SAPI.get().cloned().unwrap_or_else(|| literal!("cli"))
}

/// Whether PHP has no function or constant by this name, under this kind of server or before a session starts.
pub fn lacks(name: &[u8]) -> bool {
    match name {
        b"STDIN" | b"STDOUT" | b"STDERR" => exists(),
        b"getallheaders" | b"apache_request_headers" | b"apache_response_headers" => !exists(),
        b"SID" => !HAS_SESSION_ID.get(),
        _ => false,
    }
}

/// Whether an entry of the environment is the one that divides the process's own variables from the request's.
pub fn is_divider(entry: &[u8]) -> bool {
    entry.starts_with(b"GATEWAY_INTERFACE=")
}

/// One of CGI's variables, whatever the script has made of `$_SERVER`.
pub fn variable(name: &str) -> Option<Str> {
    let value = |entry: &Vec<u8>| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"=").map(Str::from);
    exists().then(|| ENVIRONMENT.get_or_init(os::environment).iter().rev().find_map(value))?
}

pub fn content_length() -> i64 {
    variable("CONTENT_LENGTH").map_or(0, |length| ini::leading_int(&length).max(0))
}

/// Reads some more of the body. A body that breaks off ends there.
pub fn read(buffer: &mut [u8]) -> usize {
    let unread = UNREAD.get().unwrap_or_else(|| content_length() as u64);
    let room = unread.min(buffer.len() as u64) as usize;
    let count = if room == 0 { 0 } else { os::read_stdin(&mut buffer[..room]).unwrap_or(0) };
    UNREAD.set(Some(unread - count as u64));
    count
}

/// What `php://input` holds: all that [`read`] had not taken when this was first called.
pub fn body() -> Str {
    const BLOCK: usize = 1 << 16;
    hold_extension();
    let read_all = || {
        let (mut body, mut block) = (Str::new(), vec![0; BLOCK]);
        while let count @ 1.. = read(&mut block) {
            body.push_bytes(&block[..count]);
        }
        body
    };
    BODY.get_or_init(read_all).clone()
}

/// Has the linker keep the extension with the caller, through which a program can see the request.
pub fn hold_extension() {
    crate::dependency!("phpc.request");
}
