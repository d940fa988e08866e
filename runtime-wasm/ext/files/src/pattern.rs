//! `glob` and `fnmatch`.

mod matcher;

use phpc_core::os::fs;
use phpc_core::prelude::*;

use self::matcher::{Matcher, widen};

php_constants! {
    const FNM_NOESCAPE: i64 = 2;
    const FNM_PATHNAME: i64 = 1;
    const FNM_PERIOD: i64 = 4;
    const FNM_CASEFOLD: i64 = 16;
    const GLOB_BRACE: i64 = 128;
    const GLOB_ERR: i64 = 4;
    const GLOB_MARK: i64 = 8;
    const GLOB_NOCHECK: i64 = 16;
    const GLOB_NOESCAPE: i64 = 4096;
    const GLOB_NOSORT: i64 = 32;
    const GLOB_ONLYDIR: i64 = 1 << 30;
    const GLOB_AVAILABLE_FLAGS: i64 = GLOB_BRACE | GLOB_ERR | GLOB_MARK | GLOB_NOCHECK | GLOB_NOESCAPE | GLOB_NOSORT | GLOB_ONLYDIR;
}

pub const MAX_PATH_LENGTH: usize = 4096;

/// The patterns that the first pair of braces stands for.
fn alternatives(pattern: &[u8]) -> Option<Vec<Vec<u8>>> {
    let (mut depth, mut cuts, mut is_escaped) = (0, Vec::new(), false);
    for (at, &byte) in pattern.iter().enumerate() {
        match (byte, depth) {
            _ if is_escaped => {}
            (b'{', 0) | (b',', 1) => {
                cuts.push(at);
                depth = 1;
            }
            (b'{', _) => depth += 1,
            (b'}', 1) => {
                cuts.push(at);
                let join =
                    |cut: &[usize]| [&pattern[..cuts[0]], &pattern[cut[0] + 1..cut[1]], &pattern[at + 1..]].concat();
                return Some(cuts.windows(2).map(join).collect());
            }
            (b'}', 2..) => depth -= 1,
            _ => {}
        }
        is_escaped = !is_escaped && byte == b'\\';
    }
    None
}

fn is_directory(path: &[u8]) -> bool {
    fs::status(path, true).is_ok_and(|status| status.is_directory())
}

/// The paths that match, in no order. `None` if `GLOB_ERR` asks to stop at a directory that cannot be read.
fn search(pattern: &[u8], flags: i64) -> Option<Vec<Vec<u8>>> {
    let matcher = Matcher::of_bytes(FNM_PERIOD | if flags & GLOB_NOESCAPE != 0 { FNM_NOESCAPE } else { 0 });
    let mut paths = vec![Vec::new()];
    for piece in pattern.split_inclusive(|&byte| byte == b'/') {
        let (part, slash) = piece.split_at(piece.len() - usize::from(piece.ends_with(b"/")));
        let part = &widen(part);
        if let Some(name) = matcher.plain_name(part) {
            paths.iter_mut().for_each(|path| path.extend([&name, slash].concat()));
            continue;
        }
        for directory in std::mem::take(&mut paths) {
            let names = match fs::list_directory(if directory.is_empty() { b"." } else { &directory }) {
                Err(phpc_core::os::Errno::ACCES) if flags & GLOB_ERR != 0 => return None,
                names => names.unwrap_or_default(),
            };
            paths.extend(
                names
                    .iter()
                    .filter(|name| matcher.matches(part, &widen(name)))
                    .map(|name| [&directory, name, slash].concat()),
            );
        }
    }
    paths.retain(|path| fs::status(path, false).is_ok());
    Some(paths)
}

pub fn expand(pattern: &[u8], flags: i64) -> Option<Vec<Vec<u8>>> {
    let (mut patterns, mut all) = (vec![pattern.to_vec()], Vec::new());
    while let Some(pattern) = patterns.pop() {
        if let Some(alternatives) = alternatives(&pattern).filter(|_| flags & GLOB_BRACE != 0) {
            patterns.extend(alternatives.into_iter().rev());
            continue;
        }
        let mut paths = search(&pattern, flags)?;
        for path in
            paths.iter_mut().filter(|path| flags & GLOB_MARK != 0 && !path.ends_with(b"/") && is_directory(path))
        {
            path.push(b'/');
        }
        if flags & GLOB_NOSORT == 0 {
            paths.sort_unstable();
        }
        if paths.is_empty() && flags & GLOB_NOCHECK != 0 {
            paths.push(pattern);
        }
        all.extend(paths.into_iter().filter(|path| flags & GLOB_ONLYDIR == 0 || is_directory(path)));
    }
    Some(all)
}

fn fits(ctx: &mut Ctx, what: &str, text: &[u8]) -> Result<bool> {
    if text.len() >= MAX_PATH_LENGTH {
        ctx.builtin_warning(text!("{} exceeds the maximum allowed length of {} characters", what, MAX_PATH_LENGTH))?;
    }
    Ok(text.len() < MAX_PATH_LENGTH)
}

#[php_function("fnmatch(path $pattern, path $filename, int $flags = 0): bool")]
fn fnmatch(ctx: &mut Ctx, pattern: &[u8], filename: &[u8], flags: i64) -> Result<bool> {
    if !fits(ctx, "Filename", filename)? || !fits(ctx, "Pattern", pattern)? {
        return Ok(false);
    }
    // As in glibc, a match either of the bytes or of the characters will do.
    let decode = |text| str::from_utf8(text).ok().map(|text| text.chars().collect::<Vec<_>>());
    Ok(Matcher::of_bytes(flags).matches(&widen(pattern), &widen(filename))
        || !(pattern.is_ascii() && filename.is_ascii())
            && phpc_strings::is_locale_utf8()
            && (decode(pattern).zip(decode(filename)))
                .is_some_and(|(pattern, name)| Matcher::of_characters(flags).matches(&pattern, &name)))
}

#[php_function("glob(path $pattern, int $flags = 0): array|false")]
fn glob(ctx: &mut Ctx, pattern: &[u8], flags: i64) -> Result<Option<Array>> {
    if !fits(ctx, "Pattern", pattern)? {
        return Ok(None);
    }
    if flags & !GLOB_AVAILABLE_FLAGS != 0 {
        return crate::report::refuse(
            ctx,
            "At least one of the passed flags is invalid or not supported on this platform",
        );
    }
    Ok(expand(pattern, flags).map(|paths| paths.into_iter().map(Value::from).collect()))
}
