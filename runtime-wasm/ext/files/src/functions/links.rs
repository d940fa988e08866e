//! Hard and symbolic links.

use phpc_core::os::{self, fs};
use phpc_core::prelude::*;

use crate::report::{refuse, succeeded};
use crate::wrapper::forget_statuses;

fn make_link(ctx: &mut Ctx, target: &[u8], link: &[u8], make: fn(&[u8], &[u8]) -> os::Result<()>) -> Result<bool> {
    forget_statuses();
    succeeded(ctx, b"", make(target, link))
}

#[php_function("symlink(path $target, path $link): bool")]
fn symlink(ctx: &mut Ctx, target: &[u8], link: &[u8]) -> Result<bool> {
    make_link(ctx, target, link, fs::symbolic_link)
}

#[php_function("link(path $target, path $link): bool")]
fn link(ctx: &mut Ctx, target: &[u8], link: &[u8]) -> Result<bool> {
    make_link(ctx, target, link, fs::hard_link)
}

#[php_function("readlink(path $path): string|false")]
fn readlink(ctx: &mut Ctx, path: &[u8]) -> Result<Option<Vec<u8>>> {
    fs::read_link(path).map_or_else(|error| refuse(ctx, error.message()), |target| Ok(Some(target)))
}

#[php_function("linkinfo(path $path): int|false")]
fn linkinfo(ctx: &mut Ctx, path: &[u8]) -> Result<i64> {
    fs::status(path, false)
        .map_or_else(|error| ctx.builtin_warning(error.message()).map(|()| -1), |status| Ok(status.device))
}

#[php_function("realpath(path $path): string|false")]
pub fn realpath(path: &[u8]) -> Option<Vec<u8>> {
    fs::real_path(if path.is_empty() { b"." } else { path }).ok()
}

/// Real paths are not cached.
#[php_function("realpath_cache_get(): array")]
fn realpath_cache_get() -> Array {
    Array::new()
}

#[php_function("realpath_cache_size(): int")]
fn realpath_cache_size() -> i64 {
    0
}
