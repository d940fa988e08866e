//! Files and directories. The files of a built module lie over those of the system, read-only.

mod descriptor;
mod locked;
mod wasi;

use std::cell::RefCell;

pub use descriptor::Descriptor;
pub use locked::LockedFile;
pub use phpc_abi::service::open;

use super::service::Argument::{Bytes, Number};
use super::service::{self, Argument, Request, Service};
use super::{Errno, Result, image};
use crate::Global;

/// What `stat` tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub device: i64,
    pub inode: i64,
    pub mode: i64,
    pub links: i64,
    pub user: i64,
    pub group: i64,
    pub special_device: i64,
    pub size: i64,
    pub accessed: i64,
    pub modified: i64,
    pub changed: i64,
    pub block_size: i64,
    pub blocks: i64,
}

impl Status {
    pub const KIND: i64 = 0o170_000;
    pub const PIPE: i64 = 0o010_000;
    pub const CHARACTER_DEVICE: i64 = 0o020_000;
    pub const DIRECTORY: i64 = 0o040_000;
    pub const BLOCK_DEVICE: i64 = 0o060_000;
    pub const FILE: i64 = 0o100_000;
    pub const LINK: i64 = 0o120_000;
    pub const SOCKET: i64 = 0o140_000;

    pub fn kind(&self) -> i64 {
        self.mode & Self::KIND
    }

    pub fn is_file(&self) -> bool {
        self.kind() == Self::FILE
    }

    pub fn is_directory(&self) -> bool {
        self.kind() == Self::DIRECTORY
    }

    /// Takes the fields in order; those that are missing are zero.
    pub fn from_fields(mut fields: impl Iterator<Item = i64>) -> Self {
        let mut next = || fields.next().unwrap_or(0);
        Self {
            device: next(),
            inode: next(),
            mode: next(),
            links: next(),
            user: next(),
            group: next(),
            special_device: next(),
            size: next(),
            accessed: next(),
            modified: next(),
            changed: next(),
            block_size: next(),
            blocks: next(),
        }
    }

    pub fn fields(&self) -> [i64; 13] {
        let Self { device, inode, mode, links, user, group, special_device, size, accessed, modified, changed, .. } =
            *self;
        [
            device,
            inode,
            mode,
            links,
            user,
            group,
            special_device,
            size,
            accessed,
            modified,
            changed,
            self.block_size,
            self.blocks,
        ]
    }

    pub fn of_embedded_file(contents: &[u8]) -> Self {
        Self { mode: Self::FILE | 0o444, links: 1, size: contents.len() as i64, ..Self::default() }
    }
}

/// Whether files are reached with the user's own rights, and not through WASI.
pub fn is_native() -> bool {
    service::offers(Service::System)
}

fn native(request: Request, arguments: &mut [Argument<'_>]) -> Result<()> {
    service::request(request, arguments).map(drop)
}

/// The working directory, once it is one that the system does not know: any under WASI, or one of the module's own.
static DIRECTORY: Global<RefCell<Option<Vec<u8>>>> = Global::new(RefCell::new(None));

fn own_directory() -> Option<Vec<u8>> {
    let known = DIRECTORY.borrow().clone();
    // A server's requests share one process, and so cannot share its directory.
    known.or_else(|| crate::request::exists().then(|| service::reply(Request::WorkingDirectory, &mut []).ok())?)
}

pub fn working_directory() -> Result<Vec<u8>> {
    match own_directory() {
        Some(directory) => Ok(directory),
        None if service::offers(Service::Session) => service::reply(Request::WorkingDirectory, &mut []),
        None => Ok(b"/".to_vec()),
    }
}

pub fn change_directory(path: &[u8]) -> Result<()> {
    let target = real_path(path)?;
    if !status(&target, true)?.is_directory() {
        return Err(Errno::NOTDIR);
    }
    let own = match native(Request::ChangeDirectory, &mut [Bytes(&target)]) {
        Ok(()) if !crate::request::exists() => None,
        Ok(()) | Err(Errno::NOSYS | Errno::NOENT) => Some(target),
        Err(error) => return Err(error),
    };
    DIRECTORY.replace(own);
    Ok(())
}

/// The path from the root, with `.` and `..` resolved by its text alone.
pub fn absolute(path: &[u8]) -> Result<Vec<u8>> {
    resolve(path, |_| None)
}

fn resolve(path: &[u8], link_target: fn(&[u8]) -> Option<&'static [u8]>) -> Result<Vec<u8>> {
    let mut result = if path.starts_with(b"/") { Vec::new() } else { working_directory()? };
    result.pop_if(|last| *last == b'/');
    for name in path.split(|&byte| byte == b'/') {
        push_name(&mut result, name);
        if let Some(target) = link_target(&result) {
            result = target.strip_suffix(b"/").unwrap_or(target).to_vec();
        }
    }
    if result.is_empty() {
        result.push(b'/');
    }
    Ok(result)
}

/// Extends a path in which the root is spelt as nothing.
fn push_name(path: &mut Vec<u8>, name: &[u8]) {
    match name {
        b"" | b"." => {}
        b".." => path.truncate(path.iter().rposition(|&byte| byte == b'/').unwrap_or(0)),
        _ => {
            path.push(b'/');
            path.extend_from_slice(name);
        }
    }
}

/// The path as the system must be given it.
pub fn system_path(path: &[u8]) -> Vec<u8> {
    match own_directory() {
        Some(directory) if !path.is_empty() && !path.starts_with(b"/") => [&directory[..], path].join(&b'/'),
        _ => path.to_vec(),
    }
}

/// The path by which the module's tables would know it.
fn image_path(path: &[u8]) -> Option<Vec<u8>> {
    if image::has_files() && !path.is_empty() { resolve(path, image::link_target).ok() } else { None }
}

fn as_directory(mut path: Vec<u8>) -> Vec<u8> {
    if !path.ends_with(b"/") {
        path.push(b'/');
    }
    path
}

fn image_status(path: &[u8]) -> Option<Status> {
    let known = image_path(path)?;
    if image::compiled_file(&known).is_some() && !path.ends_with(b"/") {
        return Some(Status::of_embedded_file(&[]));
    }
    let directory = Status { mode: Status::DIRECTORY | 0o555, links: 1, ..Status::default() };
    image::paths_under(&as_directory(known)).next().map(|_| directory)
}

/// The contents of a file that is embedded in the module.
pub fn embedded(path: &[u8]) -> Option<&'static [u8]> {
    image::embedded_file(&image_path(path).filter(|_| !path.ends_with(b"/"))?)
}

pub fn status(path: &[u8], follow_links: bool) -> Result<Status> {
    if let Some(contents) = embedded(path) {
        return Ok(Status::of_embedded_file(contents));
    }
    let found = if is_native() {
        service::reply(Request::Status, &mut [Bytes(&system_path(path)), Number(follow_links.into())])
            .map(|reply| Status::from_fields(service::words(&reply)))
    } else {
        wasi::status(path, follow_links)
    };
    found.or_else(|error| image_status(path).ok_or(error))
}

/// Whether the user may read (4), write (2) or execute (1) the file. WASI has no such rights, so the mode stands in.
pub fn is_accessible(path: &[u8], rights: i64) -> bool {
    match native(Request::Access, &mut [Bytes(&system_path(path)), Number(rights)]) {
        Err(Errno::NOSYS | Errno::NOENT) => status(path, true).is_ok_and(|status| status.mode >> 6 & rights == rights),
        outcome => outcome.is_ok(),
    }
}

pub fn real_path(path: &[u8]) -> Result<Vec<u8>> {
    let is_in_image = |known: &Vec<u8>| image::compiled_file(known).is_some() || image::embedded_file(known).is_some();
    if let Some(known) = image_path(path).filter(is_in_image) {
        return Ok(known);
    }
    let found = if is_native() {
        service::reply(Request::RealPath, &mut [Bytes(&system_path(path))])
    } else {
        wasi::real_path(path)
    };
    found.or_else(|error| image_status(path).and_then(|_| image_path(path)).ok_or(error))
}

/// Opens a file of the system, with flags from [`open`]. See [`embedded`] for the module's own.
pub fn open_file(path: &[u8], flags: u32, mode: u32) -> Result<Descriptor> {
    if flags & open::WRITE != 0 && embedded(path).is_some() {
        return Err(Errno::ROFS);
    }
    let opened = if is_native() {
        service::request(Request::Open, &mut [Bytes(&system_path(path)), Number(flags.into()), Number(mode.into())])
            .map(|number| Descriptor(number as u32))
    } else {
        wasi::open_file(path, flags).map(Descriptor)
    };
    let is_compiled = || image_path(path).is_some_and(|known| image::compiled_file(&known).is_some());
    opened.map_err(|error| if flags & open::WRITE == 0 && is_compiled() { Errno::NOT_EMBEDDED } else { error })
}

pub fn read(path: &[u8]) -> Result<Vec<u8>> {
    if let Some(contents) = embedded(path) {
        return Ok(contents.to_vec());
    }
    let file = open_file(path, open::READ, 0)?;
    let contents = file.read_to_end();
    file.close()?;
    contents
}

/// The names in a directory, `.` and `..` among them, in the system's order.
pub fn list_directory(path: &[u8]) -> Result<Vec<Vec<u8>>> {
    let listed = if is_native() {
        service::reply(Request::ListDirectory, &mut [Bytes(&system_path(path))]).map(|reply| service::texts(&reply))
    } else {
        wasi::list_directory(path)
    };
    let Some(known) = image_path(path).map(as_directory) else { return listed };
    let mut own = image::paths_under(&known).filter_map(|rest| rest.split(|&byte| byte == b'/').next()).peekable();
    if own.peek().is_none() {
        return listed;
    }
    let mut names = listed.unwrap_or_else(|_| vec![b".".to_vec(), b"..".to_vec()]);
    for name in own {
        if !names.iter().rev().any(|listed| listed == name) {
            names.push(name.to_vec());
        }
    }
    Ok(names)
}

pub fn read_link(path: &[u8]) -> Result<Vec<u8>> {
    if is_native() {
        service::reply(Request::ReadLink, &mut [Bytes(&system_path(path))])
    } else {
        wasi::read_link(path)
    }
}

pub fn make_directory(path: &[u8], mode: i64) -> Result<()> {
    if !is_native() {
        return wasi::change(path, wasip1::path_create_directory);
    }
    native(Request::MakeDirectory, &mut [Bytes(&system_path(path)), Number(mode)])
}

pub fn remove_directory(path: &[u8]) -> Result<()> {
    if !is_native() {
        return wasi::change(path, wasip1::path_remove_directory);
    }
    native(Request::RemoveDirectory, &mut [Bytes(&system_path(path))])
}

pub fn unlink(path: &[u8]) -> Result<()> {
    if embedded(path).is_some() {
        return Err(Errno::ROFS);
    }
    if !is_native() {
        return wasi::change(path, wasip1::path_unlink_file);
    }
    native(Request::Unlink, &mut [Bytes(&system_path(path))])
}

pub fn rename(from: &[u8], to: &[u8]) -> Result<()> {
    if embedded(from).or(embedded(to)).is_some() {
        return Err(Errno::ROFS);
    }
    if !is_native() {
        return wasi::rename(from, to);
    }
    native(Request::Rename, &mut [Bytes(&system_path(from)), Bytes(&system_path(to))])
}

pub fn hard_link(target: &[u8], link: &[u8]) -> Result<()> {
    if !is_native() {
        return wasi::hard_link(target, link);
    }
    native(Request::HardLink, &mut [Bytes(&system_path(target)), Bytes(&system_path(link))])
}

pub fn symbolic_link(target: &[u8], link: &[u8]) -> Result<()> {
    if !is_native() {
        return wasi::symbolic_link(target, link);
    }
    native(Request::SymbolicLink, &mut [Bytes(target), Bytes(&system_path(link))])
}

/// Takes seconds since 1970.
pub fn set_times(path: &[u8], accessed: i64, modified: i64) -> Result<()> {
    if !is_native() {
        return wasi::set_times(path, accessed, modified);
    }
    native(Request::SetTimes, &mut [Bytes(&system_path(path)), Number(accessed), Number(modified)])
}
