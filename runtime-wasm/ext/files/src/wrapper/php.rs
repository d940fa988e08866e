//! `php://`, and the constants for the standard streams.

use std::rc::Rc;

use phpc_core::ini::leading_int;
use phpc_core::os::fs::Descriptor;
use phpc_core::os::service::{self, Request};
use phpc_core::os::{self, Errno};
use phpc_core::prelude::*;
use phpc_core::request;
use phpc_url::urldecode;

use super::registry::ALLOW_URL_INCLUDE;
use super::{Opened, Opening, UNEXPLAINED, Wrapper, strip_prefix_ignoring_case};
use crate::backend::{Access, Memory, Plain, Printer, Temporary};
use crate::filter::{self, Direction};
use crate::stream::Traits;
use crate::{Stream, report};

const STANDARD_NAMES: [&str; 3] = ["stdin", "stdout", "stderr"];

fn standard_stream(number: u32, mode: &[u8]) -> Resource {
    let stream = Plain::new(Descriptor(number)).into_stream(mode);
    stream.set_origin(Wrapper::Php, Some(text!("php://{}", STANDARD_NAMES[number as usize])));
    stream.into_numbered_resource(number + 1)
}

#[php_constant("STDIN", extension = "Core")]
fn standard_input() -> Resource {
    standard_stream(0, b"rb")
}

#[php_constant("STDOUT", extension = "Core")]
fn standard_output() -> Resource {
    standard_stream(1, b"wb")
}

#[php_constant("STDERR", extension = "Core")]
fn standard_error() -> Resource {
    standard_stream(2, b"wb")
}

/// WASI cannot copy a descriptor, so there a standard one is shared.
fn duplicate(number: u32) -> os::Result<Plain> {
    // A server's own output is its log, and must not get into the response.
    let number = if number == 1 && request::exists() { 2 } else { number };
    match service::request(Request::Duplicate, &mut [Descriptor(number).argument()]) {
        Err(Errno::NOSYS) if (number as usize) < STANDARD_NAMES.len() => Ok(Plain::new(Descriptor(number)).borrowed()),
        copy => Ok(Plain::new(Descriptor(copy? as u32))),
    }
}

fn open_descriptor(number: &[u8], mode: &[u8]) -> Result<Rc<Stream>, Str> {
    const LIMIT: i64 = 1 << 20;
    let number: Option<i64> = str::from_utf8(number).ok().and_then(|number| number.parse().ok());
    let number = number.ok_or("php://fd/ stream must be specified in the form php://fd/<orig fd>")?;
    if !(0..LIMIT).contains(&number) {
        return Err(text!("The file descriptors must be non-negative numbers smaller than {}", LIMIT));
    }
    duplicate(number as u32).map(|plain| plain.into_stream(mode)).map_err(|error| {
        let cause = text!("[{}]: {}", i64::from(error.0), error.message());
        text!("Error duping file descriptor {}; possibly it doesn't exist: {}", number, cause)
    })
}

pub(super) fn open(ctx: &mut Ctx, url: &[u8], mode: &[u8], opening: &Opening) -> Opened {
    let name = &url["php://".len()..];
    let is = |word: &str| name.eq_ignore_ascii_case(word.as_bytes());
    let access = Access::of_mode(mode);
    if let Some(rest) = strip_prefix_ignoring_case(name, "filter").filter(|rest| rest.starts_with(b"/")) {
        return open_filtered(ctx, rest, mode, opening);
    }
    if opening.for_include && !ALLOW_URL_INCLUDE.flag() {
        return Ok(Err(UNEXPLAINED.into()));
    }
    Ok(if let Some(options) = strip_prefix_ignoring_case(name, "temp") {
        let limit = strip_prefix_ignoring_case(options, "/maxmemory:").map_or(Temporary::DEFAULT_LIMIT, leading_int);
        if limit < 0 {
            return Err(ctx.argument_value_error(2, "must be greater than or equal to 0"));
        }
        Ok(Stream::new(
            Temporary::new("TEMP", access, Str::new(), limit, Array::new()),
            access.mode(),
            Traits::IN_MEMORY,
        ))
    } else if is("memory") {
        Ok(Stream::new(Memory::new("MEMORY", access, Str::new()), access.mode(), Traits::IN_MEMORY))
    } else if is("output") {
        Ok(Stream::new(Printer, b"wb", Traits { seekable: false, ..Traits::SEEKABLE }))
    } else if is("input") {
        Ok(Stream::new(Memory::new("Input", Access::Read, request::body()), b"rb", Traits::SEEKABLE))
    } else if let Some(number) = STANDARD_NAMES.into_iter().position(is) {
        duplicate(number as u32).map(|plain| plain.into_stream(mode)).or(Err(UNEXPLAINED.into()))
    } else if let Some(number) = strip_prefix_ignoring_case(name, "fd/") {
        open_descriptor(number, mode)
    } else {
        report::warn(ctx, "Invalid php:// URL specified")?;
        Err(UNEXPLAINED.into())
    })
}

fn open_filtered(ctx: &mut Ctx, path: &[u8], mode: &[u8], opening: &Opening) -> Opened {
    const MARK: &[u8] = b"/resource=";
    let Some(at) = memchr::memmem::find(path, MARK) else { return Err(ctx.error("No URL resource specified")) };
    let Ok(stream) = super::try_open(ctx, &path[at + MARK.len()..].into(), mode, opening)? else {
        return Ok(Err(UNEXPLAINED.into()));
    };
    for part in path[..at].split(|&byte| byte == b'/') {
        let part = urldecode(part);
        let (names, directions) =
            match (strip_prefix_ignoring_case(&part, "read="), strip_prefix_ignoring_case(&part, "write=")) {
                (Some(names), _) => (names, &[Direction::Read][..]),
                (_, Some(names)) => (names, &[Direction::Write][..]),
                _ => (&part[..], Direction::of_mode(mode)),
            };
        for name in names.split(|&byte| byte == b'|').filter(|name| !name.is_empty()).map(urldecode) {
            for &direction in directions {
                let failure = || text!("Unable to create filter ({})", name);
                match filter::create(ctx, &name, None).or_else(|Thrown| report::warn_and_rethrow(ctx, failure()))? {
                    Some(filter) => _ = filter::attach(ctx, &stream, direction, filter, true)?,
                    None => report::warn(ctx, failure())?,
                }
            }
        }
    }
    Ok(Ok(stream))
}
