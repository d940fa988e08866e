//! Sessions in files, each locked from its reading to its closing.
//!
//! A write is whole or absent even if the process is killed. One that the system cannot do in a single step goes to a
//! new file, which then takes the old one's name.

use std::cell::RefCell;

use phpc_core::ini;
use phpc_core::os::fs::{self, LockedFile, Status};
use phpc_core::os::service::{self, Request};
use phpc_core::os::{self, Errno};
use phpc_core::prelude::*;

use crate::{id, now, refuse};

const PREFIX: &str = "sess_";
/// A write within one page cannot be cut short.
const PAGE: usize = 4096;

/// What `session.save_path` says: `[DEPTH;[MODE;]]DIRECTORY`.
#[derive(Clone)]
struct Place {
    directory: Str,
    /// So many of an ID's first characters are the names of directories.
    depth: usize,
    mode: u32,
}

static PLACE: Global<RefCell<Option<Place>>> = Global::new(RefCell::new(None));
/// The file that is open, with its path.
static HELD: Global<RefCell<Option<(Str, LockedFile)>>> = Global::new(RefCell::new(None));

fn describe(error: Errno) -> Str {
    text!("{} ({})", error.message(), error.0)
}

pub fn open(ctx: &mut Ctx, save_path: &[u8]) -> Result<bool> {
    close();
    let mut parts: Vec<_> = save_path.splitn(3, |&byte| byte == b';').collect();
    let directory = parts.pop().filter(|path| !path.is_empty()).map_or_else(phpc_files::temporary_directory, Str::from);
    let Ok(depth) = usize::try_from(parts.first().map_or(0, |depth| ini::leading_int(depth))) else {
        return ctx.warning("The first parameter in session.save_path is invalid").map(|()| false);
    };
    let octal = |digits: &&[u8]| u32::from_str_radix(str::from_utf8(digits).ok()?, 8).ok();
    let Some(mode @ ..=0o7777) = parts.get(1).map_or(Some(0o600), octal) else {
        return ctx.warning("The second parameter in session.save_path is invalid").map(|()| false);
    };
    PLACE.replace(Some(Place { directory, depth, mode }));
    Ok(true)
}

pub fn is_open() -> bool {
    PLACE.borrow().is_some()
}

pub fn close() {
    HELD.take();
    PLACE.take();
}

fn path_of(id: &[u8]) -> Option<Str> {
    let Place { directory: mut path, depth, .. } = PLACE.borrow().clone()?;
    for &letter in id.get(..depth).filter(|_| depth < id.len() && id::is_well_formed(id))? {
        path.push_bytes(&[b'/', letter]);
    }
    Some(text!("{}/{}{}", path, PREFIX, id))
}

/// In a directory that all may write to, another user could have prepared a session.
fn is_ours(status: &Status) -> bool {
    let identity = service::reply(Request::Identity, &mut []).unwrap_or_default();
    let mut users = service::words(&identity).skip(2).take(2);
    status.user == 0 || users.any(|user| user == 0 || user == status.user)
}

fn lock(path: &[u8]) -> os::Result<LockedFile> {
    let mode = PLACE.borrow().as_ref().map_or(0, |place| place.mode);
    LockedFile::open(path, mode)
}

/// Makes this session's file the one that is held.
fn hold(ctx: &mut Ctx, id: &[u8]) -> Result<bool> {
    if !id::is_well_formed(id) {
        return refuse(ctx, text!("Session ID is too long or contains illegal characters. {}", id::RULE));
    }
    let Some(path) = path_of(id) else {
        let causes = "Too short session ID, invalid save_path or path length exceeds 4096 characters";
        return refuse(ctx, text!("Failed to create session data file path. {}", causes));
    };
    HELD.borrow_mut().take_if(|(held, _)| *held != path);
    if HELD.borrow().is_some() {
        return Ok(true);
    }
    match lock(&path) {
        Ok(file) if file.descriptor().status().is_ok_and(|status| is_ours(&status)) => {
            HELD.replace(Some((path, file)));
            Ok(true)
        }
        Ok(_) => refuse(ctx, "Session data file is not created by your uid"),
        Err(Errno::NOSYS) => refuse(ctx, "This engine cannot lock files: use session_set_save_handler(), or phpc"),
        Err(error) => refuse(ctx, text!("open({}, O_RDWR) failed: {}", path, describe(error))),
    }
}

fn with_file<T>(
    ctx: &mut Ctx,
    id: &[u8],
    verb: &str,
    action: impl FnOnce(&Str, &mut LockedFile) -> os::Result<T>,
) -> Result<Option<T>> {
    if !hold(ctx, id)? {
        return Ok(None);
    }
    let outcome =
        HELD.borrow_mut().as_mut().map(|(path, file)| file.descriptor().seek(0, 0).and_then(|_| action(path, file)));
    outcome.transpose().or_else(|error| refuse(ctx, text!("{} failed: {}", verb, describe(error))).map(|_| None))
}

pub fn read(ctx: &mut Ctx, id: &[u8]) -> Result<Option<Str>> {
    with_file(ctx, id, "Read", |_, file| file.descriptor().read_to_end().map(Str::from))
}

pub fn write(ctx: &mut Ctx, id: &[u8], data: &[u8]) -> Result<bool> {
    let write = |path: &Str, file: &mut LockedFile| {
        if (file.descriptor().status()?.size..=PAGE as i64).contains(&(data.len() as i64)) {
            return file.descriptor().write_all(data);
        }
        // No ID has a dot, and the collector removes what a killed process leaves.
        let new_path = text!("{}.new", path);
        let new = lock(&new_path)?;
        new.descriptor().truncate(0)?;
        new.descriptor().write_all(data)?;
        fs::rename(&new_path, path).map(|()| *file = new)
    };
    Ok(with_file(ctx, id, "Write", write)?.is_some())
}

pub fn touch(id: &[u8]) -> bool {
    path_of(id).is_some_and(|path| fs::set_times(&path, now(), now()).is_ok())
}

pub fn exists(id: &[u8]) -> bool {
    path_of(id).is_some_and(|path| fs::status(&path, true).is_ok())
}

pub fn destroy(id: &[u8]) -> bool {
    let is_gone = path_of(id).is_some_and(|path| matches!(fs::unlink(&path), Ok(()) | Err(Errno::NOENT)));
    HELD.take();
    is_gone
}

/// As in PHP, sessions in a tree of directories are left to the administrator.
pub fn collect(ctx: &mut Ctx, max_lifetime: i64) -> Result<Option<i64>> {
    let Some(Place { directory, depth: 0, .. }) = PLACE.borrow().clone() else { return Ok(None) };
    let names = match fs::list_directory(&directory) {
        Ok(names) => names,
        Err(error) => {
            ctx.builtin_notice(text!("ps_files_cleanup_dir: opendir({}) failed: {}", directory, describe(error)))?;
            return Ok(None);
        }
    };
    let paths = names.iter().filter(|name| name.starts_with(PREFIX.as_bytes())).map(|it| text!("{}/{}", directory, it));
    let has_expired = |path: &Str| fs::status(path, true).is_ok_and(|status| now() - status.modified > max_lifetime);
    Ok(Some(paths.filter(has_expired).filter(|path| fs::unlink(path).is_ok()).count() as i64))
}
