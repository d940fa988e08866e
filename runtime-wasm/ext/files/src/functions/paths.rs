//! Making, renaming and removing files and directories.

use phpc_core::os::{self, Errno, fs};
use phpc_core::prelude::*;

use super::{contents, metadata};
use crate::backend::{create_temporary_file, temporary_directory};
use crate::context;
use crate::pattern::MAX_PATH_LENGTH;
use crate::report::{refuse, succeeded};
use crate::wrapper::{STREAM_REPORT_ERRORS, Wrapper, forget_statuses, locate};

php_constants! {
    const STREAM_MKDIR_RECURSIVE: i64 = 1;
    const DIRECTORY_SEPARATOR: &str = "/";
    const PATH_SEPARATOR: &str = ":";
}

/// Has a wrapper class's method do it, or else `plain`. For another wrapper, gives that.
fn operate(
    ctx: &mut Ctx,
    path: &[u8],
    context: Option<&Resource>,
    (method, arguments): (&str, &[Value]),
    plain: impl FnOnce(&mut Ctx, &[u8]) -> Result<bool>,
) -> Result<Result<bool, Option<Wrapper>>> {
    let context = context::given(ctx, context)?;
    let done = match locate(ctx, path)? {
        Some((Wrapper::Plain, local)) => plain(ctx, local),
        Some((Wrapper::User(registration), _)) => {
            let arguments = [&[path.into()], arguments].concat();
            registration.instantiate(ctx, context.as_ref())?.confirms(ctx, method, &arguments)
        }
        other => return Ok(Err(other.map(|(wrapper, _)| wrapper))),
    };
    forget_statuses();
    done.map(Ok)
}

fn unsupported(ctx: &mut Ctx, wrapper: Option<Wrapper>, complaint: &str) -> Result<bool> {
    refuse(
        ctx,
        wrapper.map_or("Unable to locate stream wrapper".into(), |wrapper| text!("{} {}", wrapper.label(), complaint)),
    )
}

#[php_function("unlink(path $filename, ?resource $context = null): bool")]
fn unlink(ctx: &mut Ctx, filename: &[u8], context: Option<&Resource>) -> Result<bool> {
    operate(ctx, filename, context, ("unlink", &[]), |ctx, path| succeeded(ctx, path, fs::unlink(path)))?
        .or_else(|wrapper| unsupported(ctx, wrapper, "does not allow unlinking"))
}

fn rename_plain(ctx: &mut Ctx, from: &[u8], to: &[u8]) -> Result<bool> {
    let outcome = match (fs::rename(from, to), fs::status(from, true)) {
        (Err(Errno::XDEV), Ok(status)) if contents::copy(ctx, &from.into(), &to.into(), None)? => {
            // Not every file system has modes.
            metadata::set_mode(to, status.mode).ok();
            fs::unlink(from)
        }
        (outcome, _) => outcome,
    };
    succeeded(ctx, &[from, to].join(&b','), outcome)
}

/// Moves a temporary file to any path or URL, where it gets the mode of a new file.
pub fn publish(ctx: &mut Ctx, from: &Str, to: &Str) -> Result<bool> {
    if fs::rename(from, to).is_ok() {
        // Not every file system has modes.
        metadata::set_mode(to, 0o666 & !metadata::umask(None)).ok();
    } else if contents::copy(ctx, from, to, None)? {
        fs::unlink(from).ok();
    } else {
        return Ok(false);
    }
    crate::forget_statuses();
    Ok(true)
}

#[php_function("rename(path $from, path $to, ?resource $context = null): bool")]
fn rename(ctx: &mut Ctx, from: &[u8], to: &[u8], context: Option<&Resource>) -> Result<bool> {
    let target = match (locate(ctx, from)?, locate(ctx, to)?) {
        (Some((Wrapper::Plain, _)), Some((Wrapper::Plain, target))) => target,
        (Some((Wrapper::User(one), _)), Some((Wrapper::User(other), _))) if one.id == other.id => to,
        (Some((Wrapper::Plain | Wrapper::User(_), _)), _) => {
            return refuse(ctx, "Cannot rename a file across wrapper types");
        }
        _ => to,
    };
    operate(ctx, from, context, ("rename", &[to.into()]), |ctx, source| rename_plain(ctx, source, target))?
        .or_else(|wrapper| unsupported(ctx, wrapper, "wrapper does not support renaming"))
}

fn make_directories(path: &[u8], mode: i64) -> os::Result<()> {
    let path = fs::absolute(path)?;
    let is_missing = |&slash: &usize| slash > 0 && fs::status(&path[..slash], true).is_err();
    let missing: Vec<usize> = memchr::memrchr_iter(b'/', &path).take_while(is_missing).collect();
    for &slash in missing.iter().rev() {
        // Another process may be making the same.
        fs::make_directory(&path[..slash], mode)
            .or_else(|error| if error == Errno::EXIST { Ok(()) } else { Err(error) })?;
    }
    fs::make_directory(&path, mode)
}

#[php_function(
    "mkdir(path $directory, int $permissions = 0777, bool $recursive = false, ?resource $context = null): bool"
)]
fn mkdir(ctx: &mut Ctx, directory: &[u8], mode: i64, recursive: bool, context: Option<&Resource>) -> Result<bool> {
    let options = STREAM_REPORT_ERRORS | if recursive { STREAM_MKDIR_RECURSIVE } else { 0 };
    let made =
        operate(ctx, directory, context, ("mkdir", &[mode.into(), options.into()]), |ctx, path| match recursive {
            true if path.is_empty() || path.len() >= MAX_PATH_LENGTH - 1 => refuse(ctx, "Invalid path"),
            true => succeeded(ctx, b"", make_directories(path, mode)),
            false => succeeded(ctx, b"", fs::make_directory(path, mode)),
        });
    Ok(made?.unwrap_or(false))
}

#[php_function("rmdir(path $directory, ?resource $context = null): bool")]
fn rmdir(ctx: &mut Ctx, directory: &[u8], context: Option<&Resource>) -> Result<bool> {
    let method = ("rmdir", &[STREAM_REPORT_ERRORS.into()][..]);
    Ok(operate(ctx, directory, context, method, |ctx, path| succeeded(ctx, path, fs::remove_directory(path)))?
        .unwrap_or(false))
}

#[php_function("tempnam(path $directory, path $prefix): string|false")]
fn tempnam(ctx: &mut Ctx, directory: &[u8], prefix: &[u8]) -> Result<Option<Str>> {
    let prefix = phpc_strings::base_name(prefix);
    let prefix = &prefix[..prefix.len().min(63)];
    let mut made = create_temporary_file(directory, prefix);
    if made.is_err() {
        made = create_temporary_file(&temporary_directory(), prefix);
        if made.is_ok() && !directory.is_empty() {
            ctx.builtin_notice("file created in the system's temporary directory")?;
        }
    }
    Ok(made.and_then(|(descriptor, path)| descriptor.close().map(|()| path)).ok())
}

#[php_function("sys_get_temp_dir(): string")]
fn sys_get_temp_dir() -> Str {
    temporary_directory()
}
