//! The tokens of code outside strings.

use super::{Lexeme, Lexer, Mode, is_blank, is_space, label, line_break, numbers, run, starts_label, starts_with_word};
use crate::Kind;

pub const PUNCTUATION: &[u8] = b";:,.|^&+-/*=%!~$<>?@[](){}";

impl<'a> Lexer<'a> {
    pub(super) fn script(&mut self, rest: &'a [u8]) -> Lexeme {
        let found = match rest {
            [b'#', b'[', ..] => Some((Kind::T_ATTRIBUTE, 2)),
            [b'?', b'>', after @ ..] => {
                self.mode = Mode::Html;
                Some((Kind::T_CLOSE_TAG, 2 + line_break(after)))
            }
            [b'$', name @ ..] if starts_label(name) => Some((Kind::T_VARIABLE, 1 + label(name))),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Some(numbers::number(rest)),
            [b'(', ..] => cast(rest),
            _ => trivia(rest).or_else(|| self.string_start(rest)).or_else(|| name(rest)).or_else(|| operator(rest)),
        };
        let lexeme = found.unwrap_or_else(|| (single_character(rest), 1));
        match lexeme.0 {
            Kind::T_OBJECT_OPERATOR | Kind::T_NULLSAFE_OBJECT_OPERATOR => self.enter(Mode::Property),
            kind if kind == Kind::of(b'{') => self.enter(Mode::Script),
            kind if kind == Kind::of(b'}') => self.leave(),
            _ => {}
        }
        lexeme
    }

    pub(super) fn property(&mut self, rest: &'a [u8]) -> Lexeme {
        let arrow = || operator(rest).filter(|&(_, length)| rest[..length].ends_with(b"->"));
        trivia(rest).or_else(arrow).unwrap_or_else(|| {
            self.leave();
            if starts_label(rest) { (Kind::T_STRING, label(rest)) } else { self.lexeme(rest) }
        })
    }
}

fn single_character(text: &[u8]) -> Kind {
    match text[0] {
        b'&' => match &text[1 + gap(&text[1..])..] {
            [b'$', ..] | [b'.', b'.', b'.', ..] => Kind::T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG,
            _ => Kind::T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG,
        },
        b'\\' => Kind::T_NS_SEPARATOR,
        byte if PUNCTUATION.contains(&byte) => Kind::of(byte),
        _ => Kind::T_BAD_CHARACTER,
    }
}

/// White space or a comment.
fn trivia(text: &[u8]) -> Option<Lexeme> {
    Some(match text {
        [first, ..] if is_space(*first) => (Kind::T_WHITESPACE, run(text, is_space)),
        [b'#', ..] | [b'/', b'/', ..] => {
            let end = (1..text.len()).find(|&at| matches!(text[at..], [b'\n' | b'\r', ..] | [b'?', b'>', ..]));
            (Kind::T_COMMENT, end.unwrap_or(text.len()))
        }
        [b'/', b'*', inside @ ..] => {
            let is_doc = matches!(inside, [b'*', next, ..] if is_space(*next));
            let length = inside.windows(2).position(|pair| pair == b"*/").map_or(text.len(), |end| end + 4);
            (if is_doc { Kind::T_DOC_COMMENT } else { Kind::T_COMMENT }, length)
        }
        _ => return None,
    })
}

/// The length of the white space and comments that `text` starts with.
fn gap(text: &[u8]) -> usize {
    let mut at = 0;
    while let Some((_, length)) = trivia(&text[at..]).filter(|_| !text[at..].starts_with(b"#[")) {
        at += length;
    }
    at
}

fn name(text: &[u8]) -> Option<Lexeme> {
    let first = label(text);
    let mut length = first;
    while let [b'\\', segment @ ..] = &text[length..]
        && starts_label(segment)
    {
        length += 1 + label(segment);
    }
    Some(match first {
        0 if length == 0 => return None,
        0 => (Kind::T_NAME_FULLY_QUALIFIED, length),
        _ if length == first => word(text, length),
        _ if starts_with_word(text, "namespace\\") => (Kind::T_NAME_RELATIVE, length),
        _ => (Kind::T_NAME_QUALIFIED, length),
    })
}

fn word(text: &[u8], length: usize) -> Lexeme {
    let kind = Kind::keyword(&text[..length]).unwrap_or(Kind::T_STRING);
    match kind {
        Kind::T_YIELD | Kind::T_ENUM => {
            let next_start = length + gap(&text[length..]);
            let next = &text[next_start..];
            let names_enum =
                starts_label(next) && !starts_with_word(next, "extends") && !starts_with_word(next, "implements");
            match kind {
                Kind::T_YIELD if next[..label(next)].eq_ignore_ascii_case(b"from") => {
                    (Kind::T_YIELD_FROM, next_start + 4)
                }
                Kind::T_ENUM if !names_enum => (Kind::T_STRING, length),
                _ => (kind, length),
            }
        }
        Kind::T_PRIVATE | Kind::T_PROTECTED | Kind::T_PUBLIC if starts_with_word(&text[length..], "(set)") => {
            (Kind::keyword(&text[..length + 5]).unwrap_or(kind), length + 5)
        }
        _ => (kind, length),
    }
}

fn cast(text: &[u8]) -> Option<Lexeme> {
    let start = 1 + run(&text[1..], is_blank);
    let end = start + label(&text[start..]);
    let close = end + run(&text[end..], is_blank);
    text.get(close).filter(|&&byte| byte == b')')?;
    let kind = match &text[start..end].to_ascii_lowercase()[..] {
        b"int" | b"integer" => Kind::T_INT_CAST,
        b"float" | b"double" | b"real" => Kind::T_DOUBLE_CAST,
        b"string" | b"binary" => Kind::T_STRING_CAST,
        b"array" => Kind::T_ARRAY_CAST,
        b"object" => Kind::T_OBJECT_CAST,
        b"bool" | b"boolean" => Kind::T_BOOL_CAST,
        b"unset" => Kind::T_UNSET_CAST,
        b"void" => Kind::T_VOID_CAST,
        _ => return None,
    };
    Some((kind, close + 1))
}

/// The longest operator of several characters.
fn operator(text: &[u8]) -> Option<Lexeme> {
    match text {
        [b'<', b'>', ..] => return Some((Kind::T_IS_NOT_EQUAL, 2)),
        [first, second, ..] if b":.|^&+-/*=%!<>?".contains(first) && b":.|&+-*=<>?".contains(second) => {}
        _ => return None,
    }
    let numbers = (Kind::T_PLUS_EQUAL.0..=Kind::T_DOUBLE_ARROW.0).chain(Kind::T_DOUBLE_COLON.0..=Kind::T_PIPE.0);
    let matching = numbers.map(Kind).filter(|kind| text.starts_with(kind.text().as_bytes()));
    matching.map(|kind| (kind, kind.text().len())).max_by_key(|&(_, length)| length)
}
