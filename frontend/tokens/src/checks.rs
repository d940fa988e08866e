//! What PHP's lexer reports: malformed literals, unbalanced brackets, and deprecated spellings.

use crate::lexer::{is_blank, line_break, run};
use crate::{Kind, Token, count_lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Deprecated,
    Warning,
    /// A `ParseError`.
    Error,
    /// A `CompileError`, which the grammar finds.
    Thrown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub level: Level,
    pub message: Vec<u8>,
    /// Where the token that it is about starts.
    pub token_start: usize,
    /// A position on the line that PHP names.
    pub offset: usize,
}

const MIXED_INDENTATION: &str = "Invalid indentation - tabs and spaces cannot be mixed";

/// An interpolated string that is open.
struct OpenString {
    start: Token,
    /// The number of brackets that were open before it.
    depth: usize,
    texts: Vec<Token>,
}

struct Checker<'a> {
    source: &'a [u8],
    findings: Vec<Finding>,
    /// Each with its offset.
    brackets: Vec<(u8, usize)>,
    strings: Vec<OpenString>,
}

/// The findings in the order of the source. Only the last can be an error.
pub fn lexical_findings(source: &[u8], tokens: impl IntoIterator<Item = Token>) -> Vec<Finding> {
    let mut checker = Checker { source, findings: Vec::new(), brackets: Vec::new(), strings: Vec::new() };
    let end = Token { kind: Kind::END, start: source.len(), end: source.len() };
    if let Err(error) = tokens.into_iter().chain([end]).try_for_each(|token| checker.check(token)) {
        checker.findings.retain(|finding| finding.token_start <= error.token_start);
        checker.findings.push(error);
    }
    checker.findings
}

fn finding(level: Level, token: Token, offset: usize, message: impl Into<Vec<u8>>) -> Finding {
    Finding { level, message: message.into(), token_start: token.start, offset }
}

fn fail(token: Token, offset: usize, message: impl Into<Vec<u8>>) -> Result<(), Finding> {
    Err(finding(Level::Error, token, offset, message))
}

impl Checker<'_> {
    fn line(&self, offset: usize) -> usize {
        1 + count_lines(&self.source[..offset])
    }

    fn check(&mut self, token: Token) -> Result<(), Finding> {
        let text = token.text(self.source);
        let is_in_string = self.strings.last().is_some_and(|string| string.depth == self.brackets.len());
        match (token.kind, u8::try_from(token.kind.0).unwrap_or(0)) {
            (Kind::T_LNUMBER | Kind::T_DNUMBER, _) => {
                let is_octal = text[0] == b'0' && text.iter().all(|&byte| byte.is_ascii_digit() || byte == b'_');
                if is_octal && text.iter().any(|byte| b"89".contains(byte)) {
                    return fail(token, token.start, "Invalid numeric literal");
                }
            }
            (Kind::T_COMMENT | Kind::T_DOC_COMMENT, _) if text.starts_with(b"/*") && !text[2..].ends_with(b"*/") => {
                return fail(
                    token,
                    token.start,
                    format!("Unterminated comment starting line {}", self.line(token.start)),
                );
            }
            (Kind::T_INT_CAST | Kind::T_DOUBLE_CAST | Kind::T_STRING_CAST | Kind::T_BOOL_CAST, _) => {
                self.cast(token)?
            }
            (Kind::T_CONSTANT_ENCAPSED_STRING, _) if text.ends_with(b"\"") => self.escapes(token)?,
            (Kind::T_ENCAPSED_AND_WHITESPACE, _) if is_in_string => {
                self.strings.last_mut().into_iter().for_each(|string| string.texts.push(token));
                if self.strings.last().is_some_and(|string| !string.start.text(self.source).contains(&b'\'')) {
                    self.escapes(token)?;
                }
            }
            (Kind::T_END_HEREDOC, _) => self.strings.pop().map_or(Ok(()), |string| self.indentation(&string, token))?,
            (_, b'"' | b'`') if is_in_string => drop(self.strings.pop()),
            (Kind::T_START_HEREDOC, _) | (_, b'"' | b'`') => {
                self.strings.push(OpenString { start: token, depth: self.brackets.len(), texts: Vec::new() });
            }
            (Kind::T_CURLY_OPEN | Kind::T_DOLLAR_OPEN_CURLY_BRACES, _) => self.brackets.push((b'{', token.start)),
            (Kind::T_ATTRIBUTE, _) => self.brackets.push((b'[', token.start)),
            (Kind::END, _) if !self.brackets.is_empty() => self.close(token)?,
            _ if is_in_string => {}
            (_, opening @ (b'(' | b'[' | b'{')) => self.brackets.push((opening, token.start)),
            (_, b')' | b']' | b'}') => self.close(token)?,
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, token: Token) -> Result<(), Finding> {
        let closing = token.text(self.source).first().copied().map(char::from);
        let message = match (self.brackets.pop(), closing) {
            (Some((b'(', _)), Some(')')) | (Some((b'[', _)), Some(']')) | (Some((b'{', _)), Some('}')) => return Ok(()),
            (Some((opening, offset)), _) => {
                let line = Some(self.line(offset)).filter(|&line| line != self.line(token.start));
                let place = line.map(|line| format!(" on line {line}")).unwrap_or_default();
                let mismatch = closing.map(|closing| format!(" does not match '{closing}'")).unwrap_or_default();
                format!("Unclosed '{}'{place}{mismatch}", char::from(opening))
            }
            (None, _) => format!("Unmatched '{}'", closing.unwrap_or_default()),
        };
        fail(token, token.start, message)
    }

    fn cast(&mut self, token: Token) -> Result<(), Finding> {
        let letters = token.text(self.source).iter().filter(|byte| byte.is_ascii_alphabetic());
        let word: String = letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect();
        if word == "real" {
            return fail(token, token.start, "The (real) cast has been removed, use (float) instead");
        }
        let canonical = token.kind.text();
        if word != canonical[1..canonical.len() - 1] {
            let message = format!("Non-canonical cast ({word}) is deprecated, use the {canonical} cast instead");
            self.findings.push(finding(Level::Deprecated, token, token.start, message));
        }
        Ok(())
    }

    fn escapes(&mut self, token: Token) -> Result<(), Finding> {
        const INVALID: &str = "Invalid UTF-8 codepoint escape sequence";
        let mut rest = token.text(self.source);
        while let Some(backslash) = rest.iter().position(|&byte| byte == b'\\') {
            rest = &rest[backslash + 1..];
            let offset = token.end - rest.len();
            match rest {
                [b'4'..=b'7', b'0'..=b'7', b'0'..=b'7', ..] => {
                    let digits = rest[..3].escape_ascii();
                    let message = format!("Octal escape sequence overflow \\{digits} is greater than \\377");
                    self.findings.push(finding(Level::Warning, token, offset, message));
                }
                [b'u', b'{', inside @ ..] => {
                    let (digits, after) = inside.split_at(run(inside, |byte| byte.is_ascii_hexdigit()));
                    if digits.is_empty() || !after.starts_with(b"}") {
                        return fail(token, offset, INVALID);
                    }
                    if !u32::from_str_radix(&String::from_utf8_lossy(digits), 16).is_ok_and(|code| code <= 0x10_FFFF) {
                        return fail(token, offset, format!("{INVALID}: Codepoint too large"));
                    }
                }
                _ => {}
            }
            rest = rest.get(1..).unwrap_or_default();
        }
        Ok(())
    }

    /// Checks that each line of a heredoc starts with the indentation of its closing label.
    fn indentation(&self, heredoc: &OpenString, end: Token) -> Result<(), Finding> {
        let wanted = &end.text(self.source)[..run(end.text(self.source), is_blank)];
        let Some(&blank) = wanted.first() else { return Ok(()) };
        let body_start = heredoc.start.end;
        if wanted.iter().any(|&byte| byte != blank) {
            return fail(heredoc.start, heredoc.texts.last().map_or(body_start, |text| text.start), MIXED_INDENTATION);
        }
        let breaks = heredoc.texts.iter().flat_map(|text| text.start..text.end);
        let line_starts = breaks.filter(|&at| line_break(&self.source[at..]) == 1).map(|at| at + 1);
        for start in [body_start].into_iter().chain(line_starts).filter(|&start| start < end.start) {
            let line = &self.source[start..];
            let present = run(line, |byte| byte == blank);
            if present < wanted.len() && line_break(&line[present..]) == 0 {
                let level = wanted.len();
                let message = match is_blank(line[present]) {
                    true => MIXED_INDENTATION.to_owned(),
                    false => {
                        format!("Invalid body indentation level (expecting an indentation level of at least {level})")
                    }
                };
                return fail(heredoc.start, start, message);
            }
        }
        Ok(())
    }
}
