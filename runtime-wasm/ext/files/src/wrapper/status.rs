//! The status of a path, and PHP's cache of the last one.

use std::cell::RefCell;

use phpc_core::os::fs::{self, Status};
use phpc_core::prelude::*;

use super::{STREAM_URL_STAT_LINK, Wrapper, locate};
use crate::backend::status_from;

/// The last path whose links were followed, and the last whose links were not.
static LAST: Global<RefCell<[Option<(Str, Status)>; 2]>> = Global::new(RefCell::new([None, None]));

pub fn forget_statuses() {
    LAST.borrow_mut().fill(None);
}

/// Takes `STREAM_URL_STAT_*` flags.
pub fn uncached_status(ctx: &mut Ctx, path: &[u8], flags: i64, context: Option<&Resource>) -> Result<Option<Status>> {
    match locate(ctx, path)? {
        Some((Wrapper::Plain, local)) => Ok(fs::status(local, flags & STREAM_URL_STAT_LINK == 0).ok()),
        Some((Wrapper::User(registration), url)) => {
            let fields =
                registration.instantiate(ctx, context)?.require(ctx, "url_stat", &[url.into(), flags.into()])?;
            status_from(ctx, fields)
        }
        _ => Ok(None),
    }
}

pub fn status(ctx: &mut Ctx, path: &Str, flags: i64) -> Result<Option<Status>> {
    /// PHP passes wrapper classes this too, and has no constant for it.
    const IGNORE_BASE_DIRECTORY: i64 = 4;
    let of_link = flags & STREAM_URL_STAT_LINK != 0;
    if let Some((_, status)) = LAST.borrow()[usize::from(of_link)].as_ref().filter(|(last, _)| last == path) {
        return Ok(Some(*status));
    }
    Ok(uncached_status(ctx, path, flags | IGNORE_BASE_DIRECTORY, None)?.inspect(|&status| {
        let mut last = LAST.borrow_mut();
        last[usize::from(of_link)] = Some((path.clone(), status));
        if of_link && status.kind() != Status::LINK {
            last[0] = last[1].clone();
        }
    }))
}
