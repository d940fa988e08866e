//! The letters that choose a pattern's options and syntax.

use std::cell::Cell;

use phpc_core::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Syntax {
    #[default]
    Ruby,
    Java,
    Perl,
    Gnu,
    Grep,
    Emacs,
    PosixBasic,
    PosixExtended,
}

const SYNTAXES: [(u8, Syntax); 8] = [
    (b'r', Syntax::Ruby),
    (b'j', Syntax::Java),
    (b'z', Syntax::Perl),
    (b'u', Syntax::Gnu),
    (b'g', Syntax::Grep),
    (b'c', Syntax::Emacs),
    (b'b', Syntax::PosixBasic),
    (b'd', Syntax::PosixExtended),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Options {
    pub caseless: bool,
    pub extended: bool,
    pub dot_all: bool,
    /// `^` and `$` match only at the ends of the subject.
    pub single_line: bool,
    pub longest: bool,
    pub not_empty: bool,
    pub syntax: Syntax,
}

static DEFAULT: Global<Cell<Option<Options>>> = Global::new(Cell::new(None));

impl Options {
    pub fn current() -> Self {
        DEFAULT.get().unwrap_or(Self { dot_all: true, single_line: true, ..Self::default() })
    }

    /// What the letters say, or without any the current default.
    pub fn parse(ctx: &mut Ctx, letters: Option<&[u8]>) -> Result<Self> {
        let Some(letters) = letters else { return Ok(Self::current()) };
        let mut options = Self::default();
        for &letter in letters {
            match letter {
                b'i' => options.caseless = true,
                b'x' => options.extended = true,
                b'm' => options.dot_all = true,
                b's' => options.single_line = true,
                b'p' => (options.dot_all, options.single_line) = (true, true),
                b'l' => options.longest = true,
                b'n' => options.not_empty = true,
                _ => match SYNTAXES.iter().find(|known| known.0 == letter) {
                    Some(known) => options.syntax = known.1,
                    None => return Err(ctx.throw(&VALUE_ERROR, text!("Option \"{}\" is not supported", [letter]))),
                },
            }
        }
        Ok(options)
    }

    pub fn caseless(self) -> Self {
        Self { caseless: true, ..self }
    }

    fn letters(self) -> Str {
        let letters = [
            (b'i', self.caseless),
            (b'x', self.extended),
            (b'p', self.dot_all && self.single_line),
            (b'm', self.dot_all && !self.single_line),
            (b's', self.single_line && !self.dot_all),
            (b'l', self.longest),
            (b'n', self.not_empty),
        ];
        let syntaxes = SYNTAXES.map(|(letter, syntax)| (letter, syntax == self.syntax));
        letters.into_iter().chain(syntaxes).filter_map(|(letter, is_set)| is_set.then_some(letter)).collect()
    }
}

#[php_function("mb_regex_set_options(?string $options = null): string")]
fn mb_regex_set_options(ctx: &mut Ctx, letters: Option<&[u8]>) -> Result<Str> {
    let previous = Options::current();
    DEFAULT.set(Some(Options::parse(ctx, letters)?));
    Ok(previous.letters())
}
