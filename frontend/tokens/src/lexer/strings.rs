//! The tokens of strings and heredocs.

use super::script::PUNCTUATION;
use super::{Lexeme, Lexer, Mode, is_blank, is_label_byte, label, line_break, numbers, run, starts_label};
use crate::Kind;

fn starts_interpolation(text: &[u8]) -> bool {
    match text {
        [b'$', b'{', ..] | [b'{', b'$', ..] => true,
        [b'$', name @ ..] => starts_label(name),
        _ => false,
    }
}

/// The length of the text before the closing quote or an interpolation.
fn literal_text(text: &[u8], quote: u8) -> usize {
    let mut at = 0;
    while at < text.len() && text[at] != quote && (quote == b'\'' || !starts_interpolation(&text[at..])) {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at.min(text.len())
}

/// The length of the indentation and the label, if `line` closes a heredoc.
fn closing_label(line: &[u8], label: &[u8]) -> Option<usize> {
    let indentation = run(line, is_blank);
    let after = line[indentation..].strip_prefix(label)?.first()?;
    (!is_label_byte(*after)).then_some(indentation + label.len())
}

impl<'a> Lexer<'a> {
    pub(super) fn string_start(&mut self, rest: &'a [u8]) -> Option<Lexeme> {
        let prefix = usize::from(matches!(rest[0], b'b' | b'B'));
        let (kind, length) = match &rest[prefix..] {
            &[quote @ (b'\'' | b'"'), ref inside @ ..] => match literal_text(inside, quote) {
                length if inside.get(length) == Some(&quote) => (Kind::T_CONSTANT_ENCAPSED_STRING, length + 2),
                length if quote == b'\'' => (Kind::T_ENCAPSED_AND_WHITESPACE, length + 1),
                _ => self.open_quote(quote),
            },
            [b'`', ..] if prefix == 0 => self.open_quote(b'`'),
            [b'<', b'<', b'<', header @ ..] => (Kind::T_START_HEREDOC, 3 + self.open_heredoc(header)?),
            _ => return None,
        };
        Some((kind, prefix + length))
    }

    fn open_quote(&mut self, quote: u8) -> Lexeme {
        self.mode = Mode::Quoted(quote);
        (Kind::of(quote), 1)
    }

    fn open_heredoc(&mut self, header: &'a [u8]) -> Option<usize> {
        let named = &header[run(header, is_blank)..];
        let (quote, named) = named.split_at(usize::from(matches!(named, [b'\'' | b'"', ..])));
        let (label, after) = named.split_at(label(named));
        let after = after.strip_prefix(quote).filter(|after| !label.is_empty() && line_break(after) > 0)?;
        let body = &after[line_break(after)..];
        self.mode =
            closing_label(body, label).map_or(Mode::Heredoc { label, interpolates: quote != b"'" }, Mode::HeredocEnd);
        Some(header.len() - body.len())
    }

    pub(super) fn quoted(&mut self, rest: &[u8], quote: u8) -> Lexeme {
        if rest[0] == quote {
            self.mode = Mode::Script;
            (Kind::of(quote), 1)
        } else if starts_interpolation(rest) {
            self.interpolation(rest)
        } else {
            (Kind::T_ENCAPSED_AND_WHITESPACE, literal_text(rest, quote))
        }
    }

    pub(super) fn heredoc(&mut self, rest: &[u8], label: &[u8], interpolates: bool) -> Lexeme {
        let mut at = 0;
        while at < rest.len() && !(interpolates && starts_interpolation(&rest[at..])) {
            let break_length = line_break(&rest[at..]);
            let escapes = interpolates && rest[at] == b'\\' && line_break(&rest[at + 1..]) == 0;
            at += break_length.max(1 + usize::from(escapes));
            if break_length > 0
                && let Some(length) = closing_label(&rest[at..], label)
            {
                self.mode = Mode::HeredocEnd(length);
                break;
            }
        }
        if at == 0 { self.interpolation(rest) } else { (Kind::T_ENCAPSED_AND_WHITESPACE, at.min(rest.len())) }
    }

    fn interpolation(&mut self, rest: &[u8]) -> Lexeme {
        if rest[0] == b'{' {
            self.enter(Mode::Script);
            return (Kind::T_CURLY_OPEN, 1);
        }
        if rest[1] == b'{' {
            self.enter(Mode::VariableName);
            return (Kind::T_DOLLAR_OPEN_CURLY_BRACES, 2);
        }
        let length = 1 + label(&rest[1..]);
        match &rest[length..] {
            [b'[', ..] => self.enter(Mode::Offset),
            [b'-', b'>', name @ ..] | [b'?', b'-', b'>', name @ ..] if starts_label(name) => self.enter(Mode::Property),
            _ => {}
        }
        (Kind::T_VARIABLE, length)
    }

    pub(super) fn variable_name(&mut self, rest: &'a [u8]) -> Lexeme {
        self.mode = Mode::Script;
        match label(rest) {
            length @ 1.. if matches!(rest.get(length), Some(b'[' | b'}')) => (Kind::T_STRING_VARNAME, length),
            _ => self.script(rest),
        }
    }

    pub(super) fn offset(&mut self, rest: &[u8]) -> Lexeme {
        match rest {
            [b'0'..=b'9', ..] => (Kind::T_NUM_STRING, numbers::integer(rest).1),
            [b'$', name @ ..] if starts_label(name) => (Kind::T_VARIABLE, 1 + label(name)),
            [b']', ..] => {
                self.leave();
                (Kind::of(b']'), 1)
            }
            [b' ' | b'\n' | b'\r' | b'\t' | b'\\' | b'\'' | b'#', ..] => {
                self.leave();
                (Kind::T_ENCAPSED_AND_WHITESPACE, 0)
            }
            _ if starts_label(rest) => (Kind::T_STRING, label(rest)),
            &[byte, ..] if PUNCTUATION.contains(&byte) || b"\"`".contains(&byte) => (Kind::of(byte), 1),
            _ => (Kind::T_BAD_CHARACTER, 1),
        }
    }
}
