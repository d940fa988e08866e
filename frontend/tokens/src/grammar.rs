//! Checks tokens against PHP's grammar. What a message says was expected depends on the state in which an LALR(1)
//! parser with default reductions stops, so this is such a parser. It builds no tree, and its tables are made on first
//! use, which takes less room than storing them.

mod actions;
mod rules;
mod tables;

use std::ops::Range;
use std::sync::LazyLock;

use self::actions::Semantics;
use self::tables::{Action, Tables};
use crate::{Finding, Kind, Level, Token, lexical_findings};

static TABLES: LazyLock<Tables> = LazyLock::new(Tables::new);

/// With more alternatives than this, a message names none.
const MAX_EXPECTED: usize = 4;
/// The bytes of a long token that a message shows.
const SHOWN_LENGTH: usize = 30;

/// Finds the first error, lexical or not. Keywords that stand as names become `T_STRING`.
pub fn check_syntax(source: &[u8], tokens: &mut [Token]) -> Result<(), Finding> {
    let lexical = lexical_findings(source, tokens.iter().copied()).pop().filter(|last| last.level == Level::Error);
    match (lexical, parse(source, tokens, &mut Vec::new())) {
        (Some(lexical), Err(error)) if error.token_start < lexical.token_start => Err(error),
        (Some(lexical), _) => Err(lexical),
        (None, result) => result,
    }
}

/// The bytes of each `$a = &$b` and `yield $key => $value`, up to the first error.
pub fn irregular_expressions(source: &[u8], tokens: &mut [Token]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    _ = parse(source, tokens, &mut found);
    found
}

fn parse(source: &[u8], tokens: &mut [Token], irregular: &mut Vec<Range<usize>>) -> Result<(), Finding> {
    let tables = &*TABLES;
    // Each state is kept with the offset at which its phrase starts.
    let (mut states, mut previous) = (vec![(0, 0)], 0);
    for index in 0..=tokens.len() {
        let token =
            tokens.get(index).copied().unwrap_or(Token { kind: Kind::END, start: source.len(), end: source.len() });
        let kind = match token.kind {
            Kind::T_CLOSE_TAG => Kind::of(b';'),
            Kind::T_OPEN_TAG_WITH_ECHO => Kind::T_ECHO,
            kind if kind.is_ignorable() => continue,
            kind => kind,
        };
        loop {
            let (state, _) = states[states.len() - 1];
            match tables.action(state, kind) {
                Action::Shift(next) => break states.push((next, token.start)),
                Action::Reduce(rule) => {
                    let rule = tables.rule(rule);
                    if let Some(semantics) = rule.semantics {
                        semantics.apply(&mut tokens[..=previous], token)?;
                    }
                    let base = states.len() - rule.symbols.len();
                    let start = states.get(base).map_or(token.start, |&(_, start)| start);
                    irregular
                        .extend((rule.semantics == Some(Semantics::Irregular)).then(|| start..tokens[previous].end));
                    states.truncate(base);
                    states.push((tables.after(states[base - 1].0, rule.result), start));
                }
                Action::Fail => return Err(syntax_error(source, token, kind, tables.expected(state))),
            }
        }
        previous = index;
    }
    Ok(())
}

fn syntax_error(source: &[u8], token: Token, kind: Kind, mut expected: Vec<Kind>) -> Finding {
    let mut message = [b"syntax error, unexpected ", &unexpected(kind, token.text(source))[..]].concat();
    if (1..=MAX_EXPECTED).contains(&expected.len()) {
        expected.sort_by_key(|&kind| listing_order(kind));
        let names: Vec<_> = expected.into_iter().map(describe).collect();
        message.extend(format!(", expecting {}", names.join(" or ")).bytes());
    }
    let is_unclosed = kind == Kind::T_ENCAPSED_AND_WHITESPACE && token.text(source).starts_with(b"'");
    let offset = if token.kind == Kind::T_CLOSE_TAG || is_unclosed { token.start } else { token.end };
    Finding { level: Level::Error, message, token_start: token.start, offset }
}

fn listing_order(kind: Kind) -> (u8, usize) {
    let position = |characters: &[u8]| characters.iter().position(|&byte| Kind::of(byte) == kind);
    match (position(b"\0=?:|^<>.+-*/%!~@"), position(b",]();{}[`\"$")) {
        (Some(position), _) => (0, position),
        (_, Some(position)) => (2, position),
        _ => (1, kind.0.into()),
    }
}

fn describe(kind: Kind) -> String {
    match (kind, u8::try_from(kind.0)) {
        (Kind::END, _) => "end of file".to_owned(),
        (Kind::T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG, _) => "token \"&\"".to_owned(),
        (_, Ok(byte)) => format!("\"{}\"", char::from(byte)),
        _ if kind.has_varying_text() => kind.text().to_owned(),
        _ => format!("\"{}\"", kind.text()),
    }
}

fn unexpected(kind: Kind, text: &[u8]) -> Vec<u8> {
    let description = match (kind, text) {
        (Kind::END | Kind::T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG, _) => return describe(kind).into(),
        (Kind::T_BAD_CHARACTER, _) => return format!("character 0x{:02X}", text[0]).into(),
        _ if kind == Kind::of(b'"') => return b"double-quote mark".to_vec(),
        _ if !kind.has_varying_text() => return format!("token {}", describe(kind)).into(),
        (Kind::T_CONSTANT_ENCAPSED_STRING, [b'"', ..]) => "double-quoted string",
        (Kind::T_CONSTANT_ENCAPSED_STRING, [b'\'', ..]) => "single-quoted string",
        _ => kind.text(),
    };
    let mut shown = text.split(|&byte| byte == b'\n').next().unwrap_or(text);
    if let [b'"' | b'\'', rest @ ..] = shown {
        shown = rest;
    }
    if let [rest @ .., b'"' | b'\''] = shown {
        shown = rest;
    }
    let (shown, ellipsis) = if shown.len() > SHOWN_LENGTH + 3 { (&shown[..SHOWN_LENGTH], "...") } else { (shown, "") };
    [description.as_bytes(), b" \"", shown, ellipsis.as_bytes(), b"\""].concat()
}
