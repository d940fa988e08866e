//! The status and the headers of a response, which precede the first output as in CGI/1.1. On the command line they
//! go nowhere.

use std::cell::{Cell, RefCell};

use crate::prelude::*;
use crate::{ini, output, request};

ini_settings! {
    static DEFAULT_MIME_TYPE = "default_mimetype", "text/html", on_change = ini::is_one_line;
    static EXPOSE_PHP = "expose_php", "1", access = ini::access::SYSTEM;
    pub static IGNORE_USER_ABORT = "ignore_user_abort", "0";
}

pub const PHP_VERSION: &str = "8.5.9";

const REASONS: &str = "100 Continue,101 Switching Protocols,201 Created,202 Accepted,\
    203 Non-Authoritative Information,204 No Content,205 Reset Content,206 Partial Content,300 Multiple Choices,\
    301 Moved Permanently,302 Found,303 See Other,304 Not Modified,305 Use Proxy,307 Temporary Redirect,\
    308 Permanent Redirect,400 Bad Request,401 Unauthorized,402 Payment Required,403 Forbidden,404 Not Found,\
    405 Method Not Allowed,406 Not Acceptable,407 Proxy Authentication Required,408 Request Timeout,409 Conflict,\
    410 Gone,411 Length Required,412 Precondition Failed,413 Request Entity Too Large,414 Request-URI Too Long,\
    415 Unsupported Media Type,416 Requested Range Not Satisfiable,417 Expectation Failed,426 Upgrade Required,\
    428 Precondition Required,429 Too Many Requests,431 Request Header Fields Too Large,\
    451 Unavailable For Legal Reasons,500 Internal Server Error,501 Not Implemented,502 Bad Gateway,\
    503 Service Unavailable,504 Gateway Timeout,505 HTTP Version Not Supported,506 Variant Also Negotiates,\
    511 Network Authentication Required";

const OK: i64 = 200;
const NOT_MODIFIED: i64 = 304;

/// Zero on the command line, until the script sets it.
pub static CODE: Global<Cell<i64>> = Global::new(Cell::new(0));
/// The code and the reason, if the script has worded them itself.
pub static STATUS_TEXT: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));
pub static HEADERS: Global<RefCell<Vec<Str>>> = Global::new(RefCell::new(Vec::new()));
static WANTS_DEFAULT_TYPE: Global<Cell<bool>> = Global::new(Cell::new(true));

pub(crate) fn open() {
    CODE.set(OK);
    crate::lifecycle::on_start(Box::new(|_| {
        if EXPOSE_PHP.flag() {
            HEADERS.borrow_mut().push(text!("X-Powered-By: PHP/{}", PHP_VERSION));
        }
        Ok(())
    }));
}

pub fn set_code(code: i64) {
    if CODE.replace(code) != code {
        STATUS_TEXT.take();
    }
}

/// After a fatal error that the page does not show.
pub(crate) fn fail() {
    if CODE.get() == OK && output::origin().is_none() {
        set_code(500);
    }
}

/// The value in a header, if it has this name.
pub fn value_in<'a>(header: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = header.split_at_checked(name.len())?;
    Some(rest.strip_prefix(b":").filter(|_| start.eq_ignore_ascii_case(name))?.trim_ascii_start())
}

/// The value that the script has given a header.
pub fn header(name: &str) -> Option<Str> {
    HEADERS.borrow().iter().rev().find_map(|header| value_in(header, name.as_bytes()).map(Str::from))
}

/// Takes a header that is known to be one line.
pub fn add(header: Str, replaces: bool) {
    if let Some(colon) = header.iter().position(|&byte| byte == b':').filter(|_| replaces) {
        remove(&header[..colon]);
    }
    WANTS_DEFAULT_TYPE.update(|wants| wants && value_in(&header, b"Content-Type").is_none());
    HEADERS.borrow_mut().push(header);
}

pub fn remove(name: &[u8]) {
    HEADERS.borrow_mut().retain(|header| value_in(header, name).is_none());
}

/// Comes just before the script's last chance to change the headers.
pub(crate) fn add_default_type() {
    let (kind, charset) = (DEFAULT_MIME_TYPE.text(), ini::DEFAULT_CHARSET.text());
    if request::exists() && WANTS_DEFAULT_TYPE.replace(false) && CODE.get() != NOT_MODIFIED && !kind.is_empty() {
        let has_charset = !charset.is_empty() && kind.to_lowercase().starts_with(b"text/");
        let parameter = if has_charset { text!("; charset={}", charset) } else { Str::new() };
        HEADERS.borrow_mut().push(text!("Content-type: {}{}", kind, parameter));
    }
}

fn status() -> Option<Str> {
    let code = CODE.get();
    let worded = STATUS_TEXT.borrow().clone().filter(|_| code != OK).or_else(|| header("Status"));
    if worded.is_some() || code == OK {
        return worded;
    }
    let start = text!("{} ", code);
    let known = REASONS.as_bytes().split(|&byte| byte == b',').find(|status| status.starts_with(&start));
    Some(known.map_or_else(|| Str::from_int(code), Str::from))
}

/// All that precedes the body.
pub(crate) fn head() -> Str {
    let mut head = status().map(|status| text!("Status: {}\r\n", status)).unwrap_or_default();
    for header in HEADERS.borrow().iter() {
        let is = |name: &[u8]| value_in(header, name).is_some();
        if !(is(b"Status") || CODE.get() == NOT_MODIFIED && is(b"Content-Type")) {
            head.append(text!("{}\r\n", header));
        }
    }
    head.push_bytes(b"\r\n");
    head
}
