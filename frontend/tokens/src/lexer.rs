//! Splits source into tokens, which together hold every byte of it. It rejects nothing; see [`crate::checks`].

mod numbers;
mod script;
mod strings;

use crate::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
}

impl Token {
    pub fn text<'a>(&self, source: &'a [u8]) -> &'a [u8] {
        &source[self.start..self.end]
    }
}

/// A token's kind and length.
type Lexeme = (Kind, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode<'a> {
    Html,
    Script,
    /// After `->`, where a keyword is a name.
    Property,
    /// Inside this quote.
    Quoted(u8),
    Heredoc {
        label: &'a [u8],
        interpolates: bool,
    },
    /// At the closing label, which with its indentation is this long.
    HeredocEnd(usize),
    /// After `${`.
    VariableName,
    /// After `$name` in a string, at `[`.
    Offset,
}

pub struct Lexer<'a> {
    source: &'a [u8],
    at: usize,
    short_tags: bool,
    mode: Mode<'a>,
    outer_modes: Vec<Mode<'a>>,
    /// After `__halt_compiler`, how many tokens of it are still to come.
    until_halt: Option<u8>,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8], short_tags: bool) -> Self {
        Self { source, at: 0, short_tags, mode: Mode::Html, outer_modes: Vec::new(), until_halt: None }
    }

    /// For source that starts in code, with no opening tag.
    pub fn in_script(source: &'a [u8]) -> Self {
        Self { mode: Mode::Script, ..Self::new(source, true) }
    }

    /// The quote of the interpolated string that the next token is in, which for a heredoc is `<`.
    pub fn quote(&self) -> Option<u8> {
        match self.mode {
            Mode::Heredoc { interpolates: true, .. } => Some(b'<'),
            Mode::Quoted(quote) => Some(quote),
            _ => None,
        }
    }

    fn enter(&mut self, mode: Mode<'a>) {
        self.outer_modes.push(std::mem::replace(&mut self.mode, mode));
    }

    fn leave(&mut self) {
        self.mode = self.outer_modes.pop().unwrap_or(self.mode);
    }

    fn lexeme(&mut self, rest: &'a [u8]) -> Lexeme {
        match self.mode {
            Mode::Html => self.html(rest),
            Mode::Script => self.script(rest),
            Mode::Property => self.property(rest),
            Mode::Quoted(quote) => self.quoted(rest, quote),
            Mode::Heredoc { label, interpolates } => self.heredoc(rest, label, interpolates),
            Mode::HeredocEnd(length) => {
                self.mode = Mode::Script;
                (Kind::T_END_HEREDOC, length)
            }
            Mode::VariableName => self.variable_name(rest),
            Mode::Offset => self.offset(rest),
        }
    }

    fn html(&mut self, rest: &[u8]) -> Lexeme {
        if let Some(tag) = self.opening_tag(rest) {
            self.mode = Mode::Script;
            return tag;
        }
        (Kind::T_INLINE_HTML, (1..rest.len()).find(|&at| self.opening_tag(&rest[at..]).is_some()).unwrap_or(rest.len()))
    }

    fn opening_tag(&self, text: &[u8]) -> Option<Lexeme> {
        let after = text.strip_prefix(b"<?")?;
        if after.starts_with(b"=") {
            return Some((Kind::T_OPEN_TAG_WITH_ECHO, 3));
        }
        if starts_with_word(after, "php") && after.get(3).is_none_or(|&byte| is_space(byte)) {
            return Some((Kind::T_OPEN_TAG, text.len().min(5 + line_break(&after[3..]).max(1))));
        }
        self.short_tags.then_some((Kind::T_OPEN_TAG, 2))
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let (start, rest) = (self.at, &self.source[self.at..]);
        if rest.is_empty() {
            return None;
        }
        let (kind, length) =
            if self.until_halt == Some(0) { (Kind::T_INLINE_HTML, rest.len()) } else { self.lexeme(rest) };
        self.until_halt = match self.until_halt {
            Some(count) if !kind.is_ignorable() => Some(count.saturating_sub(1)),
            None if kind == Kind::T_HALT_COMPILER => Some(3),
            unchanged => unchanged,
        };
        self.at += length;
        Some(Token { kind, start, end: self.at })
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn is_label_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

fn starts_label(text: &[u8]) -> bool {
    text.first().is_some_and(|&byte| is_label_byte(byte) && !byte.is_ascii_digit())
}

/// The length of the run of bytes that `text` starts with.
pub(crate) fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|&byte| !belongs(byte)).unwrap_or(text.len())
}

fn label(text: &[u8]) -> usize {
    if starts_label(text) { run(text, is_label_byte) } else { 0 }
}

pub(crate) fn line_break(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

fn starts_with_word(text: &[u8], word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}
