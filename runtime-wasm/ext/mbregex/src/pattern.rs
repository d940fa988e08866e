//! Compiled patterns, their cache and their matches.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_regex::{Captures, MatchError, Regex, Search};

use crate::alphabet::{Alphabet, Subject};
use crate::options::Options;
use crate::translate::{Names, translate};

ini_settings! {
    static STACK_LIMIT = "mbstring.regex_stack_limit", "100000", extension = "mbstring";
    static RETRY_LIMIT = "mbstring.regex_retry_limit", "1000000", extension = "mbstring";
}

const CACHE_SIZE: usize = 1024;

static CACHE: Global<RefCell<BTreeMap<Str, Rc<Pattern>>>> = Global::new(RefCell::new(BTreeMap::new()));

pub struct Pattern {
    regex: Regex,
    pub names: Names,
    options: Options,
    alphabet: Alphabet,
}

/// The span in the text of each group.
pub struct Match(pub Vec<Option<Range<usize>>>);

/// Why a search was given up, in Oniguruma's words.
pub type Failure = &'static str;

impl Pattern {
    /// The compiled pattern, or `None` after a warning.
    pub fn get(ctx: &mut Ctx, source: &Str, options: Options) -> Result<Option<Rc<Self>>> {
        let alphabet = Alphabet::current();
        let cached = CACHE.borrow().get(source).cloned();
        if let Some(pattern) = cached.filter(|pattern| pattern.options == options && pattern.alphabet == alphabet) {
            return Ok(Some(pattern));
        }
        if !alphabet.is_valid(source) {
            return ctx.builtin_warning(text!("Pattern is not valid under {} encoding", alphabet.name)).map(|()| None);
        }
        let pattern = match Self::compile(source, options, alphabet) {
            Ok(pattern) => Rc::new(pattern),
            Err(message) => return ctx.builtin_warning(text!("mbregex compile err: {}", message)).map(|()| None),
        };
        let mut cache = CACHE.borrow_mut();
        if cache.len() == CACHE_SIZE {
            cache.clear();
        }
        cache.insert(source.clone(), pattern.clone());
        Ok(Some(pattern))
    }

    fn compile(source: &[u8], options: Options, alphabet: Alphabet) -> Result<Self, Str> {
        let (rewritten, mut names) = translate(source, options, alphabet)?;
        let engine_options = phpc_regex::Options { utf: true, caseless: options.caseless, ..Default::default() };
        let regex = Regex::new(&rewritten, engine_options).map_err(|error| error.message)?;
        // PHP lists names in the order of Oniguruma's hash table.
        names.reverse();
        names.sort_by_key(|(name, _)| {
            let hash = name.iter().fold(0u32, |hash, &byte| hash.wrapping_mul(997).wrapping_add(byte.into()));
            hash.wrapping_add(hash >> 5) % 11
        });
        Ok(Self { regex, names, options, alphabet })
    }

    /// The first match that starts at `start`, or unless `anchored` after it.
    pub fn find(&self, subject: &Subject, start: usize, anchored: bool) -> Result<Option<Match>, Failure> {
        if start > subject.text.len() {
            return Ok(None);
        }
        let limit = |number: i64| u32::try_from(number).ok().filter(|&limit| limit > 0).unwrap_or(u32::MAX);
        let (backtrack_limit, depth_limit) = (limit(RETRY_LIMIT.int()), limit(STACK_LIMIT.int()));
        let start = subject.position(start);
        let search = Search { start, anchored, backtrack_limit, depth_limit, ..Search::default() };
        let mut captures = Captures::default();
        let found = self.regex.find(&subject.utf8, &search, &mut captures).map_err(|error| match error {
            MatchError::BacktrackLimit => "retry-limit-in-match over",
            MatchError::DepthLimit | MatchError::StackLimit => "match-stack limit over",
        })?;
        let in_text = |span: Range<usize>| subject.offset(span.start.min(span.end))..subject.offset(span.end);
        Ok(found
            .then(|| Match((0..self.regex.group_count()).map(|group| captures.group(group).map(in_text)).collect())))
    }

    /// The groups by number, each as `value` gives it, and then by name.
    pub fn groups(&self, found: &Match, text: &[u8], value: fn(Option<&[u8]>) -> Value) -> Array {
        let mut groups: Array = (0..found.0.len()).map(|group| value(found.text(group, text))).collect();
        for (name, numbers) in &self.names {
            groups.insert(name, filled_or_false(found.text(found.last_set(numbers), text)));
        }
        groups
    }
}

pub fn filled_or_false(text: Option<&[u8]>) -> Value {
    text.filter(|text| !text.is_empty()).map_or(false.into(), Value::from)
}

impl Match {
    pub fn span(&self) -> Range<usize> {
        self.0[0].clone().unwrap_or_default()
    }

    pub fn text<'a>(&self, group: usize, subject: &'a [u8]) -> Option<&'a [u8]> {
        subject.get(self.0.get(group)?.clone()?)
    }

    /// Which of the groups that share a name the name stands for.
    pub fn last_set(&self, groups: &[usize]) -> usize {
        groups.iter().copied().rfind(|&group| self.0[group].is_some()).unwrap_or(groups[0])
    }
}
