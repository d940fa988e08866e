//! The include path, and `include` through a wrapper.

use phpc_core::prelude::*;
use phpc_core::unit::include::{self, Fetched};

use super::registry::{find, scheme_of};
use super::{Opening, STREAM_URL_STAT_QUIET, Wrapper, uncached_status};
use crate::backend::{Tuning, User};
use crate::report;

/// The directories of the include path, some of which may be URLs.
fn directories(mut list: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let skipped = scheme_of(list).filter(|scheme| *scheme != b"..").map_or(0, |scheme| scheme.len() + 1);
        let length = memchr::memchr(b':', &list[skipped..]).map_or(list.len(), |colon| skipped + colon);
        let directory = Some(&list[..length]).filter(|_| !list.is_empty());
        list = list.get(length + 1..).unwrap_or_default();
        directory
    })
}

/// Where `include` finds a name.
pub fn resolve(ctx: &mut Ctx, name: &[u8]) -> Result<Option<Str>> {
    if scheme_of(name).is_some() && !name.starts_with(b"file:///") {
        return Ok(None);
    }
    let (list, running) = (include::INCLUDE_PATH.text(), ctx.location().unwrap_or_default().0);
    let beside = memchr::memrchr(b'/', &running).map(|slash| &running[..slash]);
    let is_searched = ![&b"/"[..], b"./", b"../", b"file://"].iter().any(|prefix| name.starts_with(prefix));
    if is_searched && directories(&list).chain(beside).any(|directory| scheme_of(directory).is_some()) {
        for directory in directories(&list).chain(beside) {
            let path = text!("{}/{}", directory, name);
            if scheme_of(directory).is_none_or(|scheme| scheme == b"file") {
                if let Ok(found) = phpc_core::os::fs::real_path(path.strip_prefix(b"file://").unwrap_or(&path)) {
                    return Ok(Some(found.into()));
                }
            } else if uncached_status(ctx, &path, STREAM_URL_STAT_QUIET, None)?.is_some() {
                return Ok(Some(path));
            }
        }
        return Ok(None);
    }
    Ok(include::resolve(ctx, name).ok().map(Str::from))
}

pub(super) fn serve_includes() {
    include::WRAPPERS.set(Some(fetch));
}

fn fetch(ctx: &mut Ctx, name: &Str, keyword: &'static str, is_skipped: &dyn Fn(&Str) -> bool) -> Result<Fetched> {
    report::as_keyword(keyword, || {
        let found = resolve(ctx, name)?;
        let path = found.as_ref().unwrap_or(name);
        if scheme_of(path).is_none() && matches!(find(b"file"), Some(Wrapper::Plain)) {
            return Ok(Fetched::Local(path.clone()));
        }
        if found.as_ref().is_some_and(is_skipped) {
            return Ok(Fetched::Skipped);
        }
        let opening = Opening { context: None, use_include_path: found.is_none(), for_include: true };
        let Some(stream) = super::open(ctx, path, b"rb", &opening)? else { return Ok(Fetched::Failed) };
        stream.once(ctx, |ctx, stream| {
            stream.tune(ctx, Tuning::ReadBuffer(0))?;
            let path = stream.backend_as::<User>().and_then(|user| user.opened_path.clone()).unwrap_or(path.clone());
            if is_skipped(&path) {
                return Ok(Fetched::Skipped);
            }
            Ok(stream.read_source(ctx)?.map_or(Fetched::Failed, |source| Fetched::Source { source, path }))
        })
    })
}

#[php_function("stream_resolve_include_path(path $filename): string|false")]
fn stream_resolve_include_path(ctx: &mut Ctx, filename: &[u8]) -> Result<Option<Str>> {
    resolve(ctx, filename)
}
