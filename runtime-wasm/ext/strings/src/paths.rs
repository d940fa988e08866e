//! The parts of a path, from its text alone.

use phpc_core::prelude::*;

php_constants! {
    const PATHINFO_DIRNAME: i64 = 1;
    const PATHINFO_BASENAME: i64 = 2;
    const PATHINFO_EXTENSION: i64 = 4;
    const PATHINFO_FILENAME: i64 = 8;
    const PATHINFO_ALL: i64 = 15;
}

fn without_trailing_slashes(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1)]
}

pub fn base_name(path: &[u8]) -> &[u8] {
    let path = without_trailing_slashes(path);
    path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)
}

pub fn directory_name(path: &[u8]) -> &[u8] {
    let trimmed = without_trailing_slashes(path);
    match memchr::memrchr(b'/', trimmed).map(|slash| without_trailing_slashes(&trimmed[..slash])) {
        _ if trimmed.is_empty() => &path[..path.len().min(1)],
        None => b".",
        Some([]) => b"/",
        Some(directory) => directory,
    }
}

#[php_function("basename(string $path, string $suffix = \"\"): string")]
fn basename(path: &[u8], suffix: &[u8]) -> Str {
    let name = base_name(path);
    name.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(name).into()
}

#[php_function("dirname(string $path, int $levels = 1): string")]
fn dirname(ctx: &mut Ctx, mut path: &[u8], levels: i64) -> Result<Str> {
    if levels < 1 {
        return Err(ctx.argument_value_error(2, "must be greater than or equal to 1"));
    }
    for _ in 0..levels.min(path.len() as i64) {
        path = directory_name(path);
    }
    Ok(path.into())
}

#[php_function("pathinfo(string $path, int $flags = PATHINFO_ALL): array|string")]
fn pathinfo(path: &[u8], flags: i64) -> Value {
    let name = base_name(path);
    let dot = memchr::memrchr(b'.', name);
    let directory = Some(until_nul(directory_name(path))).filter(|directory| !directory.is_empty());
    let parts = [
        (PATHINFO_DIRNAME, literal!("dirname"), directory),
        (PATHINFO_BASENAME, literal!("basename"), Some(name)),
        (PATHINFO_EXTENSION, literal!("extension"), dot.map(|dot| &name[dot + 1..])),
        (PATHINFO_FILENAME, literal!("filename"), Some(&name[..dot.unwrap_or(name.len())])),
    ];
    let mut chosen = parts
        .into_iter()
        .filter_map(|(flag, key, part)| Some((Key::Str(key), part.filter(|_| flags & flag != 0)?.into())));
    match flags {
        PATHINFO_ALL => Value::Array(chosen.collect()),
        _ => chosen.next().map_or("".into(), |(_, part)| part),
    }
}
