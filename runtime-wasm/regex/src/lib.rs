//! A backtracking regular expression engine over bytes, with the syntax and semantics of PCRE2 10.47.
//!
//! `parse` makes a tree, `compile` turns it into a [`Regex`], and `exec` runs that with a stack on the heap.

#![forbid(unsafe_code)]

mod ast;
mod compile;
mod exec;
mod parse;
mod prefixes;
mod program;
mod set;
mod sieve;
mod table;
mod unicode;

pub use exec::{Captures, MatchError, Search};
pub use program::Regex;

/// The options that a pattern starts with.
#[derive(Clone, Copy, Default)]
pub struct Options {
    pub caseless: bool,
    pub multiline: bool,
    pub dot_all: bool,
    pub extended: bool,
    pub anchored: bool,
    pub dollar_end_only: bool,
    pub ungreedy: bool,
    pub duplicate_names: bool,
    pub no_auto_capture: bool,
    /// No ASCII character equals a non-ASCII one when case is ignored.
    pub caseless_restrict: bool,
    /// The pattern and subjects are UTF-8. The caller checks that subjects are valid.
    pub utf: bool,
    /// `\w`, `\d`, `\s`, `\b` and POSIX classes use Unicode properties.
    pub unicode_classes: bool,
}

/// Why a pattern is refused, in PCRE2's words, and at which byte.
#[derive(Debug, PartialEq)]
pub struct CompileError {
    pub message: &'static str,
    pub offset: usize,
}

impl Regex {
    pub fn new(pattern: &[u8], options: Options) -> Result<Self, CompileError> {
        let mut pattern = parse::parse(pattern, options)?;
        prefixes::factor(&mut pattern.root);
        compile::compile(pattern, options.anchored)
    }
}
