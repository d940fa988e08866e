//! The `EXPECT`, `EXPECTF` and `EXPECTREGEX` sections.

use std::fmt::Write;

use anyhow::{Context, Result};
use regex::bytes::{Regex, RegexBuilder};

/// Lines of a difference that are shown.
const SHOWN: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Exact,
    Format,
    Regex,
}

pub struct Expectation {
    kind: Kind,
    text: Vec<u8>,
    pattern: Option<Regex>,
}

/// Line endings, and space at either end, do not count.
fn normalize(text: &[u8]) -> Vec<u8> {
    let is_text = |byte: &u8| !b" \t\n\r\0\x0b".contains(byte);
    let text =
        &text[text.iter().position(is_text).unwrap_or(0)..text.iter().rposition(is_text).map_or(0, |last| last + 1)];
    text.iter().enumerate().filter(|&(at, _)| !text[at..].starts_with(b"\r\n")).map(|(_, byte)| *byte).collect()
}

impl Expectation {
    pub fn new(kind: Kind, text: &[u8]) -> Result<Self> {
        let text = normalize(text);
        let mut pattern = String::new();
        match kind {
            Kind::Exact => return Ok(Self { kind, text, pattern: None }),
            Kind::Format => translate_format(&text, &mut pattern),
            Kind::Regex => translate_regex(&text, &mut pattern),
        }
        let pattern = RegexBuilder::new(&format!("^(?:{pattern})$"))
            .unicode(false)
            .octal(true)
            .dot_matches_new_line(true)
            .size_limit(1 << 30)
            .build()
            .ok()
            .context("its expected output is not a pattern that phpc test can match")?;
        Ok(Self { kind, text, pattern: Some(pattern) })
    }

    pub fn matches(&self, output: &[u8]) -> bool {
        let output = normalize(output);
        self.pattern.as_ref().map_or(output == self.text, |pattern| pattern.is_match(&output))
    }

    /// Both texts from the first line at which they part. Each line starts with a line break.
    pub fn difference(&self, output: &[u8]) -> String {
        let output = normalize(output);
        let [expected, actual] =
            [&self.text, &output].map(|text| text.split(|&byte| byte == b'\n').collect::<Vec<_>>());
        let agree = |(expected, actual): &(&&[u8], &&[u8])| {
            expected == actual
                || self.kind != Kind::Exact && Self::new(self.kind, expected).is_ok_and(|line| line.matches(actual))
        };
        let common = expected.iter().zip(&actual).take_while(agree).count();
        let mut report = format!("\nfrom line {} of the output:", common + 1);
        for (sign, lines) in [('-', &expected), ('+', &actual)] {
            for line in lines[common..].iter().take(SHOWN) {
                let _ = write!(report, "\n{sign} {:.300}", String::from_utf8_lossy(line));
            }
        }
        report
    }
}

fn push_literal(byte: u8, pattern: &mut String) {
    if byte.is_ascii_alphanumeric() { pattern.push(byte.into()) } else { _ = write!(pattern, "\\x{byte:02x}") }
}

fn translate_format(mut text: &[u8], pattern: &mut String) {
    while let Some(&byte) = text.split_off_first() {
        let wildcard = match text.first().filter(|_| byte == b'%') {
            Some(b'r') if let Some(length) = text[1..].windows(2).position(|pair| pair == b"%r") => {
                pattern.push_str("(?:");
                translate_regex(&text[1..=length], pattern);
                text = &text[length + 2..];
                ")"
            }
            Some(b'e') => "/",
            Some(b's') => r"[^\r\n]+",
            Some(b'S') => r"[^\r\n]*",
            Some(b'a') => ".+",
            Some(b'A') => ".*",
            Some(b'w') => r"\s*",
            Some(b'i') => r"[+-]?\d+",
            Some(b'd') => r"\d+",
            Some(b'x') => "[0-9a-fA-F]+",
            Some(b'f') => r"[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?",
            Some(b'c') => ".",
            Some(b'0') => r"\x00",
            _ => {
                push_literal(byte, pattern);
                continue;
            }
        };
        pattern.push_str(wildcard);
        text = &text[1..];
    }
}

/// PCRE takes a brace that starts no repetition, and any escaped punctuation, as itself. The `regex` crate does not.
fn translate_regex(mut text: &[u8], pattern: &mut String) {
    while let Some(&byte) = text.split_off_first() {
        match (byte, text.first()) {
            (b'\\', Some(&escaped)) if !escaped.is_ascii_alphanumeric() => {
                push_literal(escaped, pattern);
                text = &text[1..];
            }
            (b'{', next) if !next.is_some_and(u8::is_ascii_digit) => push_literal(byte, pattern),
            (0x80.., _) => push_literal(byte, pattern),
            _ => pattern.push(byte.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Expectation, Kind};

    #[test]
    fn wildcards_match_what_they_stand_for() {
        for (format, yes, no) in [
            ("a %d b", "a 12 b", "a  b"),
            ("in %s.", "in x y.", "in x\ny."),
            ("x%Ay", "x\n\ny", "x\n\nyz"),
            ("%f%%c", "-1.5e3%!", "1.%!"),
            ("%r(a|b){2}%r{", "ab{", "abc{"),
            ("50%r", "50%r", "50"),
            ("1\r\n2\n", "\n1\n2", "1\n\n2"),
        ] {
            let expectation = Expectation::new(Kind::Format, format.as_bytes()).unwrap();
            assert!(expectation.matches(yes.as_bytes()), "{format} against {yes}");
            assert!(!expectation.matches(no.as_bytes()), "{format} against {no}");
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_format_without_wildcards_matches_only_itself(mut text: Vec<u8>) {
            text.retain(|&byte| byte != b'%');
            let expectation = Expectation::new(Kind::Format, &text).unwrap();
            assert!(expectation.matches(&text));
            text.push(b'x');
            assert!(!expectation.matches(&text));
        }
    }
}
