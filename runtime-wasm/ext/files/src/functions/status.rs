//! `stat`, and the functions that give one fact of a file.

use phpc_core::os::fs::{self, Status};
use phpc_core::os::service::{self, Argument, Request};
use phpc_core::prelude::*;

use crate::report::{self, refuse};
use crate::wrapper::{self, STREAM_URL_STAT_LINK, STREAM_URL_STAT_QUIET, Wrapper};

pub(crate) const FIELD_NAMES: [&str; 13] =
    ["dev", "ino", "mode", "nlink", "uid", "gid", "rdev", "size", "atime", "mtime", "ctime", "blksize", "blocks"];

pub(super) fn to_array(status: Status) -> Array {
    let by_name = FIELD_NAMES.map(|name| Key::Str(name.into()));
    (0..13).map(Key::Int).chain(by_name).zip(status.fields().map(Value::Int).into_iter().cycle()).collect()
}

/// Warns of a failure, unless the flags say to be quiet.
fn status(ctx: &mut Ctx, path: &Str, flags: i64) -> Result<Option<Status>> {
    let is_quiet = flags & STREAM_URL_STAT_QUIET != 0;
    if path.is_empty() || path.contains(&0) {
        return if is_quiet || path.is_empty() { Ok(None) } else { refuse(ctx, "Filename contains null byte") };
    }
    match wrapper::status(ctx, path, flags)? {
        None if !is_quiet => refuse(ctx, text!("{}stat failed for {}", if flags == 0 { "" } else { "L" }, path)),
        status => Ok(status),
    }
}

macro_rules! facts {
    ($($name:ident $signature:literal $field:ident;)*) => {$(
        #[php_function($signature)]
        pub fn $name(ctx: &mut Ctx, filename: &Str) -> Result<Option<i64>> {
            Ok(status(ctx, filename, 0)?.map(|status| status.$field))
        }
    )*};
}

facts! {
    fileatime "fileatime(string $filename): int|false" accessed;
    filectime "filectime(string $filename): int|false" changed;
    filegroup "filegroup(string $filename): int|false" group;
    fileinode "fileinode(string $filename): int|false" inode;
    filemtime "filemtime(string $filename): int|false" modified;
    fileowner "fileowner(string $filename): int|false" user;
    fileperms "fileperms(string $filename): int|false" mode;
    filesize "filesize(string $filename): int|false" size;
}

#[php_function("stat(string $filename): array|false")]
fn stat(ctx: &mut Ctx, filename: &Str) -> Result<Option<Array>> {
    Ok(status(ctx, filename, 0)?.map(to_array))
}

#[php_function("lstat(string $filename): array|false")]
fn lstat(ctx: &mut Ctx, filename: &Str) -> Result<Option<Array>> {
    Ok(status(ctx, filename, STREAM_URL_STAT_LINK)?.map(to_array))
}

#[php_function("filetype(string $filename): string|false")]
pub fn filetype(ctx: &mut Ctx, filename: &Str) -> Result<Option<&'static str>> {
    let Some(status) = status(ctx, filename, STREAM_URL_STAT_LINK)? else { return Ok(None) };
    Ok(Some(match status.kind() {
        Status::LINK => "link",
        Status::PIPE => "fifo",
        Status::CHARACTER_DEVICE => "char",
        Status::DIRECTORY => "dir",
        Status::BLOCK_DEVICE => "block",
        Status::FILE => "file",
        Status::SOCKET => "socket",
        other => report::notice(ctx, text!("Unknown file type ({})", other)).map(|()| "unknown")?,
    }))
}

fn is_of_kind(ctx: &mut Ctx, path: &Str, kind: i64) -> Result<bool> {
    let flags = STREAM_URL_STAT_QUIET | if kind == Status::LINK { STREAM_URL_STAT_LINK } else { 0 };
    Ok(status(ctx, path, flags)?.is_some_and(|status| status.kind() == kind))
}

#[php_function("is_file(string $filename): bool")]
pub fn is_file(ctx: &mut Ctx, filename: &Str) -> Result<bool> {
    is_of_kind(ctx, filename, Status::FILE)
}

#[php_function("is_dir(string $filename): bool")]
pub fn is_dir(ctx: &mut Ctx, filename: &Str) -> Result<bool> {
    is_of_kind(ctx, filename, Status::DIRECTORY)
}

#[php_function("is_link(string $filename): bool")]
pub fn is_link(ctx: &mut Ctx, filename: &Str) -> Result<bool> {
    is_of_kind(ctx, filename, Status::LINK)
}

/// `rights` are as in a mode: 4 to read, 2 to write, 1 to execute.
fn permits(ctx: &mut Ctx, path: &Str, rights: i64) -> Result<bool> {
    if path.is_empty() || path.contains(&0) {
        return Ok(false);
    }
    if let Some((Wrapper::Plain, local)) = wrapper::locate(ctx, path)? {
        return Ok(fs::is_accessible(local, rights));
    }
    let Some(status) = status(ctx, path, STREAM_URL_STAT_QUIET)? else { return Ok(false) };
    let identity = service::reply(Request::Identity, &mut []).unwrap_or_default();
    let [user, group] = [2, 3].map(|index| service::words(&identity).nth(index).unwrap_or(0));
    let shift = if status.user == user { 6 } else { 3 * i64::from(status.group == group) };
    Ok(status.mode >> shift & rights == rights)
}

#[php_function("file_exists(string $filename): bool")]
fn file_exists(ctx: &mut Ctx, filename: &Str) -> Result<bool> {
    permits(ctx, filename, 0)
}

#[php_function("is_readable(string $filename): bool")]
pub fn is_readable(ctx: &mut Ctx, filename: &Str) -> Result<bool> {
    permits(ctx, filename, 4)
}

#[php_function("is_writable(string $filename): bool", alias = "is_writeable")]
pub fn is_writable(ctx: &mut Ctx, filename: &Str) -> Result<bool> {
    permits(ctx, filename, 2)
}

#[php_function("is_executable(string $filename): bool")]
pub fn is_executable(ctx: &mut Ctx, filename: &Str) -> Result<bool> {
    permits(ctx, filename, 1)
}

#[php_function(r#"clearstatcache(bool $clear_realpath_cache = false, path $filename = ""): void"#)]
fn clearstatcache(_clear_realpath_cache: bool, _filename: &[u8]) {
    wrapper::forget_statuses();
}

fn disk_space(ctx: &mut Ctx, directory: &[u8], is_free: bool) -> Result<Option<f64>> {
    let arguments = &mut [Argument::Bytes(&fs::system_path(directory)), Argument::Number(is_free.into())];
    match service::request(Request::DiskSpace, arguments) {
        Ok(bytes) => Ok(Some(bytes as f64)),
        Err(_) if directory.is_empty() => Ok(None),
        Err(error) => refuse(ctx, error.message()),
    }
}

#[php_function("disk_total_space(path $directory): float|false")]
fn disk_total_space(ctx: &mut Ctx, directory: &[u8]) -> Result<Option<f64>> {
    disk_space(ctx, directory, false)
}

#[php_function("disk_free_space(path $directory): float|false", alias = "diskfreespace")]
fn disk_free_space(ctx: &mut Ctx, directory: &[u8]) -> Result<Option<f64>> {
    disk_space(ctx, directory, true)
}
