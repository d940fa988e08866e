//! Matching a name against a shell pattern. Both are made of units: bytes, or the characters of UTF-8.

use super::{FNM_CASEFOLD, FNM_NOESCAPE, FNM_PATHNAME, FNM_PERIOD};

/// A unit for each byte.
pub fn widen(bytes: &[u8]) -> Vec<char> {
    bytes.iter().map(|&byte| byte.into()).collect()
}

#[derive(Clone, Copy)]
pub struct Matcher {
    flags: i64,
    /// Whether units beyond ASCII have classes and cases.
    knows_unicode: bool,
}

impl Matcher {
    pub fn of_bytes(flags: i64) -> Self {
        Self { flags, knows_unicode: false }
    }

    pub fn of_characters(flags: i64) -> Self {
        Self { flags, knows_unicode: true }
    }

    fn has(self, flag: i64) -> bool {
        self.flags & flag != 0
    }

    fn knows(self, unit: char) -> bool {
        self.knows_unicode || unit.is_ascii()
    }

    fn fold(self, unit: char) -> char {
        if self.has(FNM_CASEFOLD) && self.knows(unit) { unit.to_lowercase().next().unwrap_or(unit) } else { unit }
    }

    fn is_in_class(self, class: &str, unit: char) -> bool {
        let is_graphic = !unit.is_control() && !unit.is_whitespace();
        self.knows(unit)
            && match class {
                "alnum" => unit.is_alphanumeric(),
                "alpha" => unit.is_alphabetic(),
                "blank" => unit == '\t' || unit.is_whitespace() && !unit.is_control(),
                "cntrl" => unit.is_control(),
                "digit" => unit.is_ascii_digit(),
                "graph" => is_graphic,
                "lower" => unit.is_lowercase(),
                "print" => !unit.is_control(),
                "punct" => is_graphic && !unit.is_alphanumeric(),
                "space" => unit.is_whitespace(),
                "upper" => unit.is_uppercase(),
                "xdigit" => unit.is_ascii_hexdigit(),
                _ => false,
            }
    }

    /// The unit that a pattern starts with, and the rest.
    fn literal(self, pattern: &[char]) -> Option<(char, &[char])> {
        let pattern = pattern.strip_prefix(&['\\']).filter(|_| !self.has(FNM_NOESCAPE)).unwrap_or(pattern);
        pattern.split_first().map(|(&unit, rest)| (self.fold(unit), rest))
    }

    /// Reads on from a `[`: whether the set has the unit, and the rest. `None` if it is never closed.
    fn set(self, pattern: &[char], unit: char) -> Option<(bool, &[char])> {
        let is_negated = matches!(pattern.first(), Some('!' | '^'));
        let (mut rest, mut found) = (&pattern[is_negated.into()..], false);
        loop {
            if let Some(class) = rest.strip_prefix(&['[', ':'])
                && let Some(end) = class.iter().take(8).position(|&unit| unit == ':')
                && class.get(end + 1) == Some(&']')
            {
                found |= self.is_in_class(&class[..end].iter().collect::<String>(), unit);
                rest = &class[end + 2..];
            } else {
                let (low, after) = self.literal(rest)?;
                let (high, after) = match after {
                    ['-', next, ..] if *next != ']' => self.literal(&after[1..])?,
                    _ => (low, after),
                };
                found |= (low..=high).contains(&self.fold(unit));
                rest = after;
            }
            if let Some(rest) = rest.strip_prefix(&[']']) {
                return Some((found != is_negated, rest));
            }
        }
    }

    /// Only the last star needs to be tried again, so the time is at most the product of the lengths.
    pub fn matches(self, mut pattern: &[char], name: &[char]) -> bool {
        let is_separator = |at: usize| self.has(FNM_PATHNAME) && name[at] == '/';
        let is_hidden = |at: usize| self.has(FNM_PERIOD) && name[at] == '.' && (at == 0 || is_separator(at - 1));
        let is_wild = |at: usize| at < name.len() && !is_separator(at) && !is_hidden(at);
        let (mut at, mut star) = (0, None);
        loop {
            let literal =
                || self.literal(pattern).filter(|&(unit, _)| unit == self.fold(name[at])).map(|(_, rest)| rest);
            let rest = match pattern {
                [] if at == name.len() => return true,
                ['*', ..] if at < name.len() && is_hidden(at) => None,
                ['*', rest @ ..] => {
                    (pattern, star) = (rest, Some((rest, at)));
                    continue;
                }
                _ if at == name.len() => None,
                ['?', rest @ ..] => is_wild(at).then_some(rest),
                ['[', rest @ ..] => self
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

    /// The name that a pattern of bytes stands for, if it has no wildcard.
    pub fn plain_name(self, mut pattern: &[char]) -> Option<Vec<u8>> {
        let mut name = Vec::new();
        while let Some((unit, rest)) = self.literal(pattern) {
            if matches!(pattern[0], '*' | '?') || pattern[0] == '[' && self.set(rest, '\0').is_some() {
                return None;
            }
            name.push(unit as u8);
            pattern = rest;
        }
        Some(name)
    }
}
