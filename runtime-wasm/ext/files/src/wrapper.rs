//! Wrappers: what a path or URL means.

mod data;
mod including;
mod php;
mod plain;
mod registry;
mod status;
mod user;

use std::rc::Rc;

use phpc_core::os::Errno;
use phpc_core::prelude::*;

pub use self::including::resolve;
pub use self::registry::locate;
pub use self::status::{forget_statuses, status, uncached_status};
pub use self::user::Registration;
use crate::backend::{Gzip, Listing};
use crate::stream::{SEEK_CUR, Traits};
use crate::{Stream, pattern, report};

php_constants! {
    const STREAM_USE_PATH: i64 = 1;
    const STREAM_IGNORE_URL: i64 = 2;
    pub const STREAM_REPORT_ERRORS: i64 = 8;
    const STREAM_MUST_SEEK: i64 = 16;
    pub const STREAM_URL_STAT_LINK: i64 = 1;
    pub const STREAM_URL_STAT_QUIET: i64 = 2;
    const STREAM_IS_URL: i64 = 1;
}

/// An enum and not a trait, so that a module holds only the operations that its program uses.
#[derive(Clone, Copy)]
pub enum Wrapper {
    Plain,
    Php,
    Data,
    Glob,
    Zlib,
    User(Registration),
}

impl Wrapper {
    pub fn label(self) -> &'static str {
        match self {
            Self::Plain => "plainfile",
            Self::Php => "PHP",
            Self::Data => "RFC2397",
            Self::Glob => "glob",
            Self::Zlib => "ZLIB",
            Self::User(_) => "user-space",
        }
    }

    pub fn is_remote(self) -> bool {
        matches!(self, Self::Data | Self::User(Registration { is_remote: true, .. }))
    }
}

#[derive(Clone, Default)]
pub struct Opening {
    pub context: Option<Resource>,
    pub use_include_path: bool,
    pub for_include: bool,
}

impl Opening {
    /// From a builtin's arguments.
    pub fn new(ctx: &mut Ctx, context: Option<&Resource>, use_include_path: bool) -> Result<Self> {
        Ok(Self { context: crate::context::given(ctx, context)?, use_include_path, for_include: false })
    }
}

/// A stream, or the reason why there is none.
type Opened = Result<Result<Rc<Stream>, Str>>;

const UNEXPLAINED: &str = "operation failed";
const NO_WRAPPER: &str = "no suitable wrapper could be found";

fn reason(error: Errno) -> Str {
    error.message().into()
}

/// Opens a file or URL as `fopen` does, and warns if that fails.
pub fn open(ctx: &mut Ctx, path: &Str, mode: &[u8], opening: &Opening) -> Result<Option<Rc<Stream>>> {
    match try_open(ctx, path, mode, opening)? {
        Ok(stream) => Ok(Some(stream)),
        Err(reason) => report::warn_about(ctx, path, text!("Failed to open stream: {}", reason)).map(|()| None),
    }
}

fn try_open(ctx: &mut Ctx, path: &Str, mode: &[u8], opening: &Opening) -> Opened {
    if path.is_empty() {
        return Err(ctx.value_error("Path must not be empty"));
    }
    let _depth = ctx.descend()?;
    let (path, opening) = match opening.use_include_path.then(|| resolve(ctx, path)).transpose()?.flatten() {
        Some(found) => (found, &Opening { use_include_path: false, ..opening.clone() }),
        None => (path.clone(), opening),
    };
    let Some((wrapper, local)) = registry::locate_to_open(ctx, &path, opening.for_include)? else {
        return Ok(Err(NO_WRAPPER.into()));
    };
    let opened = match wrapper {
        Wrapper::Plain => plain::open(local, mode, opening),
        Wrapper::Php => php::open(ctx, local, mode, opening)?,
        Wrapper::Data => data::open(local, mode).map_err(|fault| text!("rfc2397: {}", fault)),
        Wrapper::Glob => Err("wrapper does not support stream open".into()),
        Wrapper::Zlib => open_compressed(ctx, local, mode, opening)?,
        Wrapper::User(registration) => registration.open(ctx, local, mode, opening)?,
    };
    if let Ok(stream) = &opened {
        stream.set_origin(wrapper, Some(path));
        stream.context.replace(opening.context.clone());
        if matches!(wrapper, Wrapper::User(_)) && mode.contains(&b'a') {
            stream.backend().seek(ctx, stream, 0, SEEK_CUR)?;
        }
    }
    Ok(opened)
}

fn open_compressed(ctx: &mut Ctx, url: &[u8], mode: &[u8], opening: &Opening) -> Opened {
    let path = strip_prefix_ignoring_case(url, "compress.zlib://").unwrap_or(url);
    if mode.contains(&b'+') {
        return Ok(Err(UNEXPLAINED.into()));
    }
    Ok(match try_open(ctx, &path.into(), mode, opening)? {
        Ok(inner) => Gzip::open(ctx, inner, mode, opening.context.as_ref())?.ok_or(UNEXPLAINED.into()),
        Err(_) => Err(UNEXPLAINED.into()),
    })
}

fn strip_prefix_ignoring_case<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    text.split_at_checked(prefix.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(prefix.as_bytes()))
        .map(|(_, rest)| rest)
}

/// Warns if it fails, and then gives the system's error if there was one.
pub fn open_directory(
    ctx: &mut Ctx,
    path: &Str,
    context: Option<Resource>,
) -> Result<Result<Rc<Stream>, Option<Errno>>> {
    if path.is_empty() {
        return Ok(Err(None));
    }
    let (located, mut error) = (registry::locate_to_open(ctx, path, false)?, None);
    let stream = |listing| Stream::new(listing, b"r", Traits::DIRECTORY);
    let opened = match located {
        Some((Wrapper::Plain, local)) => {
            Listing::of_directory(local).inspect_err(|&e| error = Some(e)).map(stream).map_err(reason)
        }
        Some((Wrapper::Glob, url)) => {
            Ok(stream(Listing::of_matches(pattern::expand(&url["glob://".len()..], 0).unwrap_or_default())))
        }
        Some((Wrapper::User(registration), url)) => registration.open_directory(ctx, url, context.as_ref())?,
        Some(_) => Err("not implemented".into()),
        None => Err(NO_WRAPPER.into()),
    };
    match opened {
        Ok(stream) => {
            located.inspect(|&(wrapper, _)| stream.set_origin(wrapper, None));
            stream.pin();
            Ok(Ok(stream))
        }
        Err(reason) => {
            report::warn_about(ctx, path, text!("Failed to open directory: {}", reason)).map(|()| Err(error))
        }
    }
}
