//! Changing a file's times, mode and owner.

use phpc_core::os::fs::{self, open};
use phpc_core::os::service::Argument::{Bytes, Number};
use phpc_core::os::service::{self, Request};
use phpc_core::os::{self, Errno};
use phpc_core::prelude::*;

use crate::Opening;
use crate::report::{refuse, succeeded};
use crate::wrapper::{Wrapper, forget_statuses, locate};

php_constants! {
    const STREAM_META_TOUCH: i64 = 1;
    const STREAM_META_OWNER: i64 = 3;
    const STREAM_META_OWNER_NAME: i64 = 2;
    const STREAM_META_GROUP: i64 = 5;
    const STREAM_META_GROUP_NAME: i64 = 4;
    const STREAM_META_ACCESS: i64 = 6;
}

/// Tells a wrapper class of the change, or makes it to a plain file.
fn change(
    ctx: &mut Ctx,
    path: &[u8],
    option: i64,
    value: Value,
    plain: impl FnOnce(&mut Ctx, &[u8]) -> Result<bool>,
) -> Result<bool> {
    let changed = match locate(ctx, path)? {
        Some((Wrapper::Plain, local)) => plain(ctx, local),
        Some((Wrapper::User(registration), _)) => {
            registration.instantiate(ctx, None)?.confirms(ctx, "stream_metadata", &[path.into(), option.into(), value])
        }
        _ if option == STREAM_META_TOUCH && value.as_array().is_some_and(Array::is_empty) => {
            let stream = crate::open(ctx, &path.into(), b"c", &Opening::default())?;
            stream.map_or(Ok(false), |stream| stream.once(ctx, |_, _| Ok(true)))
        }
        _ => {
            let name = ctx.builtin_name();
            refuse(ctx, text!("Cannot call {}() for a non-standard stream", name.strip_prefix(b"l").unwrap_or(&name)))
        }
    };
    forget_statuses();
    changed
}

#[php_function("touch(path $filename, ?int $mtime = null, ?int $atime = null): bool")]
fn touch(ctx: &mut Ctx, filename: &[u8], modified: Option<i64>, accessed: Option<i64>) -> Result<bool> {
    if filename.is_empty() {
        return Ok(false);
    }
    if modified.is_none() && accessed.is_some() {
        return Err(ctx.argument_value_error(2, "cannot be null when argument #3 ($atime) is an integer"));
    }
    let accessed = accessed.or(modified);
    let times: Array = modified.into_iter().chain(accessed).map(Value::Int).collect();
    change(ctx, filename, STREAM_META_TOUCH, times.into(), |ctx, path| {
        if fs::status(path, true).is_err()
            && let Err(error) = fs::open_file(path, open::WRITE | open::CREATE, 0o666).and_then(fs::Descriptor::close)
        {
            return refuse(ctx, text!("Unable to create file {} because {}", path, error.message()));
        }
        let now = (os::now() / 1_000_000_000) as i64;
        match fs::set_times(path, accessed.unwrap_or(now), modified.unwrap_or(now)) {
            Ok(()) => Ok(true),
            Err(error) => refuse(ctx, text!("Utime failed: {}", error.message())),
        }
    })
}

pub(super) fn set_mode(path: &[u8], mode: i64) -> os::Result<()> {
    service::request(Request::ChangeMode, &mut [Bytes(&fs::system_path(path)), Number(mode)]).map(drop)
}

#[php_function("chmod(path $filename, int $permissions): bool")]
fn chmod(ctx: &mut Ctx, filename: &[u8], mode: i64) -> Result<bool> {
    change(ctx, filename, STREAM_META_ACCESS, mode.into(), |ctx, path| succeeded(ctx, b"", set_mode(path, mode)))
}

fn change_owner(ctx: &mut Ctx, filename: &[u8], owner: &Value, is_group: bool, follow_links: bool) -> Result<bool> {
    let option = match (is_group, owner) {
        (false, Value::Int(_)) => STREAM_META_OWNER,
        (false, _) => STREAM_META_OWNER_NAME,
        (true, Value::Int(_)) => STREAM_META_GROUP,
        (true, _) => STREAM_META_GROUP_NAME,
    };
    change(ctx, filename, option, owner.clone(), |ctx, path| {
        let number = match owner {
            Value::Str(name) => {
                match service::request(Request::AccountNumber, &mut [Bytes(name), Number(is_group.into())]) {
                    Err(Errno::NOSYS) => return succeeded(ctx, b"", Err(Errno::NOSYS)),
                    Err(_) => {
                        return refuse(
                            ctx,
                            text!("Unable to find {} for {}", if is_group { "gid" } else { "uid" }, name),
                        );
                    }
                    Ok(number) => number,
                }
            }
            _ => owner.to_int(ctx)?,
        };
        let (user, group) = if is_group { (-1, number) } else { (number, -1) };
        let arguments = &mut [Bytes(&fs::system_path(path)), Number(user), Number(group), Number(follow_links.into())];
        succeeded(ctx, b"", service::request(Request::ChangeOwner, arguments).map(drop))
    })
}

#[php_function("chown(path $filename, string|int $user): bool")]
fn chown(ctx: &mut Ctx, filename: &[u8], user: &Value) -> Result<bool> {
    change_owner(ctx, filename, user, false, true)
}

#[php_function("lchown(path $filename, string|int $user): bool")]
fn lchown(ctx: &mut Ctx, filename: &[u8], user: &Value) -> Result<bool> {
    change_owner(ctx, filename, user, false, false)
}

#[php_function("chgrp(path $filename, string|int $group): bool")]
fn chgrp(ctx: &mut Ctx, filename: &[u8], group: &Value) -> Result<bool> {
    change_owner(ctx, filename, group, true, true)
}

#[php_function("lchgrp(path $filename, string|int $group): bool")]
fn lchgrp(ctx: &mut Ctx, filename: &[u8], group: &Value) -> Result<bool> {
    change_owner(ctx, filename, group, true, false)
}

#[php_function("umask(?int $mask = null): int")]
pub(super) fn umask(mask: Option<i64>) -> i64 {
    /// WASI has no mask, so there it is only remembered.
    static REMEMBERED: Global<std::cell::Cell<i64>> = Global::new(std::cell::Cell::new(0o022));
    let replace = |mask| {
        service::request(Request::SetCreationMask, &mut [Number(mask)]).unwrap_or_else(|_| REMEMBERED.replace(mask))
    };
    let before = replace(0o077);
    replace(mask.unwrap_or(before) & 0o777);
    before
}
