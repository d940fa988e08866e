//! Patterns as PHP writes them, with delimiters and modifiers, and the cache of compiled ones.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::abi::module::prepare;
use phpc_core::os;
use phpc_core::prelude::*;
use phpc_regex::{Options, Regex};

use crate::errors::{self, PREG_INTERNAL_ERROR};

const CACHE_SIZE: usize = 4096;

pub struct Pattern {
    pub(crate) regex: Regex,
    /// The name of each group. Empty if none has one.
    pub(crate) names: Vec<Option<Key>>,
}

#[derive(Default)]
struct Cache {
    /// From a pattern's source to its place in `patterns`.
    places: Array,
    patterns: Vec<Rc<Pattern>>,
}

static CACHE: Global<RefCell<Option<Cache>>> = Global::new(RefCell::new(None));

/// The very strings that were last used, by their hashes, which need no comparing.
static RECENT: Global<[Cell<Option<(Str, Rc<Pattern>)>>; 256]> = Global::new([const { Cell::new(None) }; _]);

impl Cache {
    fn get(&self, source: &Str) -> Option<Rc<Pattern>> {
        self.patterns.get(self.places.get_str(source)?.as_int()? as usize).cloned()
    }

    fn insert(&mut self, source: &Str, pattern: Rc<Pattern>) {
        if self.patterns.len() == CACHE_SIZE {
            *self = Self::default();
        }
        self.places.insert(source, self.patterns.len());
        self.patterns.push(pattern);
    }
}

impl Pattern {
    /// The compiled pattern, or `None` after a warning.
    #[inline(always)]
    pub fn get(ctx: &mut Ctx, source: &Str) -> Result<Option<Rc<Self>>> {
        let entry = &RECENT[source.hash_code() as usize % RECENT.len()];
        let recent = entry.take();
        let found = recent.as_ref().filter(|(known, _)| known.ptr_eq(source)).map(|(_, pattern)| pattern.clone());
        std::mem::forget(entry.replace(recent));
        if found.is_some() { Ok(found) } else { Self::look_up(ctx, source, entry) }
    }

    #[inline(never)]
    fn look_up(ctx: &mut Ctx, source: &Str, recent: &Cell<Option<(Str, Rc<Self>)>>) -> Result<Option<Rc<Self>>> {
        let Some(cached) = CACHE.borrow().as_ref().and_then(|cache| cache.get(source)) else {
            return Self::compile_and_cache(ctx, source);
        };
        recent.set(Some((source.clone(), cached.clone())));
        Ok(Some(cached))
    }

    #[cold]
    fn compile_and_cache(ctx: &mut Ctx, source: &Str) -> Result<Option<Rc<Self>>> {
        match Self::compile(source) {
            Ok(pattern) => {
                let pattern = Rc::new(pattern);
                CACHE.borrow_mut().get_or_insert_default().insert(source, pattern.clone());
                os::prepared::suggest(prepare::PATTERN, source);
                Ok(Some(pattern))
            }
            Err(message) => {
                let warned = ctx.builtin_warning(message);
                let nothing = errors::fail(PREG_INTERNAL_ERROR);
                warned.map(|()| nothing)
            }
        }
    }

    fn compile(source: &[u8]) -> Result<Self, Str> {
        let (body, modifiers) = split_at_delimiters(source)?;
        let regex = Regex::new(body, options(modifiers)?)
            .map_err(|error| text!("Compilation failed: {} at offset {}", error.message, error.offset))?;
        let mut names = Vec::new();
        for (name, group) in regex.names() {
            names.resize(regex.group_count(), None);
            names[group] = Some(name.into());
        }
        Ok(Self { regex, names })
    }
}

phpc_core::preparation!("prepare:pattern", prepare_pattern);

fn prepare_pattern(source: Vec<u8>) {
    let source = Str::from(source);
    if let Ok(pattern) = Pattern::compile(&source) {
        CACHE.borrow_mut().get_or_insert_default().insert(&source, Rc::new(pattern));
    }
}

fn split_at_delimiters(source: &[u8]) -> Result<(&[u8], &[u8]), Str> {
    let start =
        source.iter().position(|byte| !matches!(byte, b' ' | b'\t'..=b'\r')).ok_or("Empty regular expression")?;
    let (open, rest) = (source[start], &source[start + 1..]);
    let close = match open {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        _ if open.is_ascii_alphanumeric() || open == b'\\' || open == 0 => {
            return Err("Delimiter must not be alphanumeric, backslash, or NUL byte".into());
        }
        _ => open,
    };
    let (mut at, mut depth) = (0, 0);
    while let Some(&byte) = rest.get(at) {
        match byte {
            b'\\' => at += 1,
            _ if byte == close && depth == 0 => return Ok((&rest[..at], &rest[at + 1..])),
            _ if byte == close => depth -= 1,
            _ if byte == open => depth += 1,
            _ => {}
        }
        at += 1;
    }
    Err(text!("No ending {}delimiter '{}' found", if open == close { "" } else { "matching " }, [close]))
}

fn options(modifiers: &[u8]) -> Result<Options, Str> {
    let mut options = Options::default();
    for &modifier in modifiers {
        match modifier {
            b'i' => options.caseless = true,
            b'm' => options.multiline = true,
            b'n' => options.no_auto_capture = true,
            b'r' => options.caseless_restrict = true,
            b's' => options.dot_all = true,
            b'u' => (options.utf, options.unicode_classes) = (true, true),
            b'x' => options.extended = true,
            b'A' => options.anchored = true,
            b'D' => options.dollar_end_only = true,
            b'J' => options.duplicate_names = true,
            b'U' => options.ungreedy = true,
            b'S' | b'X' | b' ' | b'\n' | b'\r' => {}
            0 => return Err("NUL byte is not a valid modifier".into()),
            _ => return Err(text!("Unknown modifier '{}'", [modifier])),
        }
    }
    Ok(options)
}
