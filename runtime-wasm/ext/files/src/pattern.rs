//! Shell patterns, for `fnmatch` and `glob`.

use phpc_core::os::fs;
use phpc_core::prelude::*;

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

fn is_in_class(class: &[u8], byte: u8) -> bool {
    match class {
        b"alnum" => byte.is_ascii_alphanumeric(),
        b"alpha" => byte.is_ascii_alphabetic(),
        b"blank" => matches!(byte, b' ' | b'\t'),
        b"cntrl" => byte.is_ascii_control(),
        b"digit" => byte.is_ascii_digit(),
        b"graph" => byte.is_ascii_graphic(),
        b"lower" => byte.is_ascii_lowercase(),
        b"print" => matches!(byte, b' '..=b'~'),
        b"punct" => byte.is_ascii_punctuation(),
        b"space" => matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => byte.is_ascii_uppercase(),
        b"xdigit" => byte.is_ascii_hexdigit(),
        _ => false,
    }
}

#[derive(Clone, Copy)]
struct Matcher(i64);

impl Matcher {
    fn has(self, flag: i64) -> bool {
        self.0 & flag != 0
    }

    fn fold(self, byte: u8) -> u8 {
        if self.has(FNM_CASEFOLD) { byte.to_ascii_lowercase() } else { byte }
    }

    /// The byte that a pattern starts with, and the rest.
    fn literal(self, pattern: &[u8]) -> Option<(u8, &[u8])> {
        let pattern = pattern.strip_prefix(b"\\").filter(|_| !self.has(FNM_NOESCAPE)).unwrap_or(pattern);
        pattern.split_first().map(|(&byte, rest)| (self.fold(byte), rest))
    }

    /// Reads on from a `[`: whether the set has the byte, and the rest. `None` if it is never closed.
    fn set(self, pattern: &[u8], byte: u8) -> Option<(bool, &[u8])> {
        let is_negated = matches!(pattern.first(), Some(b'!' | b'^'));
        let (mut rest, mut found) = (&pattern[is_negated.into()..], false);
        loop {
            if let Some(class) = rest.strip_prefix(b"[:")
                && let Some(end) = class.iter().take(8).position(|&byte| byte == b':')
                && class.get(end + 1) == Some(&b']')
            {
                found |= is_in_class(&class[..end], byte);
                rest = &class[end + 2..];
            } else {
                let (low, after) = self.literal(rest)?;
                let (high, after) = match after {
                    [b'-', next, ..] if *next != b']' => self.literal(&after[1..])?,
                    _ => (low, after),
                };
                found |= (low..=high).contains(&self.fold(byte));
                rest = after;
            }
            if let Some(rest) = rest.strip_prefix(b"]") {
                return Some((found != is_negated, rest));
            }
        }
    }

    /// Only the last star needs to be tried again, so the time is at most the product of the lengths.
    fn matches(self, mut pattern: &[u8], name: &[u8]) -> bool {
        let is_separator = |at: usize| self.has(FNM_PATHNAME) && name[at] == b'/';
        let is_hidden = |at: usize| self.has(FNM_PERIOD) && name[at] == b'.' && (at == 0 || is_separator(at - 1));
        let is_wild = |at: usize| at < name.len() && !is_separator(at) && !is_hidden(at);
        let (mut at, mut star) = (0, None);
        loop {
            let literal =
                || self.literal(pattern).filter(|&(byte, _)| byte == self.fold(name[at])).map(|(_, rest)| rest);
            let rest = match pattern {
                [] if at == name.len() => return true,
                [b'*', ..] if at < name.len() && is_hidden(at) => None,
                [b'*', rest @ ..] => {
                    (pattern, star) = (rest, Some((rest, at)));
                    continue;
                }
                _ if at == name.len() => None,
                [b'?', rest @ ..] => is_wild(at).then_some(rest),
                [b'[', rest @ ..] => self
                    .set(rest, name[at])
                    .map_or_else(literal, |(found, rest)| (found && is_wild(at)).then_some(rest)),
                _ => literal(),
            };
            match (rest, star) {
                (Some(rest), _) => (pattern, at) = (rest, at + 1),
                (None, Some((rest, from))) if is_wild(from) => {
                    (pattern, at, star) = (rest, from + 1, Some((rest, from + 1)))
                }
                _ => return false,
            }
        }
    }

    /// The name that a pattern stands for, if it has no wildcard.
    fn plain_name(self, mut pattern: &[u8]) -> Option<Vec<u8>> {
        let mut name = Vec::new();
        while let Some((byte, rest)) = self.literal(pattern) {
            if matches!(pattern[0], b'*' | b'?') || pattern[0] == b'[' && self.set(rest, 0).is_some() {
                return None;
            }
            name.push(byte);
            pattern = rest;
        }
        Some(name)
    }
}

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
    let matcher = Matcher(FNM_PERIOD | if flags & GLOB_NOESCAPE != 0 { FNM_NOESCAPE } else { 0 });
    let mut paths = vec![Vec::new()];
    for piece in pattern.split_inclusive(|&byte| byte == b'/') {
        let (part, slash) = piece.split_at(piece.len() - usize::from(piece.ends_with(b"/")));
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
                names.iter().filter(|name| matcher.matches(part, name)).map(|name| [&directory, name, slash].concat()),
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
    Ok(fits(ctx, "Filename", filename)? && fits(ctx, "Pattern", pattern)? && Matcher(flags).matches(pattern, filename))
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
