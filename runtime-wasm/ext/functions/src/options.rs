//! `getopt`.

use phpc_core::prelude::*;
use phpc_core::{os, request};

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Required,
    Optional,
}

/// Reads the colons at the start of `suffix`.
fn takes(suffix: &[u8]) -> Takes {
    match suffix {
        [b':', b':', ..] => Takes::Optional,
        [b':', ..] => Takes::Required,
        _ => Takes::Nothing,
    }
}

struct Parser<'a> {
    short: &'a [u8],
    long: Vec<Str>,
    words: Vec<Str>,
    next: usize,
    found: Array,
}

impl Parser<'_> {
    fn record(&mut self, name: &[u8], value: Value) {
        let key = Key::from(name);
        match self.found.get_mut(&key) {
            None => self.found.set(&key, value),
            Some(Value::Array(earlier)) => earlier.push(value),
            Some(only) => *only = Array::from(vec![only.take(), value]).into(),
        }
    }

    /// `attached` is the value that came in the option's own word.
    fn option(&mut self, name: &[u8], takes: Takes, attached: Option<&[u8]>) {
        match (takes, attached) {
            (Takes::Nothing, _) | (Takes::Optional, None) => self.record(name, false.into()),
            (_, Some(value)) => self.record(name, value.into()),
            (Takes::Required, None) => {
                if let Some(value) = self.words.get(self.next).cloned() {
                    self.next += 1;
                    self.record(name, value.into());
                }
            }
        }
    }

    fn long_option(&mut self, word: &[u8]) {
        let mut parts = word.splitn(2, |&byte| byte == b'=');
        let name = parts.next().unwrap_or_default();
        let mut suffixes = self.long.iter().filter_map(|declared| declared.strip_prefix(name));
        if let Some(takes) = suffixes.find(|suffix| matches!(*suffix, b"" | b":" | b"::")).map(takes) {
            match parts.next() {
                Some(b"") if takes == Takes::Optional => self.option(name, takes, None),
                attached => self.option(name, takes, attached),
            }
        }
    }

    fn short_options(&mut self, mut word: &[u8]) {
        while let [letter, rest @ ..] = word {
            word = rest;
            let Some(at) = self.short.iter().position(|known| known == letter && *known != b':') else { continue };
            let takes = takes(&self.short[at + 1..]);
            self.option(&[*letter], takes, (!rest.is_empty()).then(|| rest.strip_prefix(b"=").unwrap_or(rest)));
            if takes != Takes::Nothing {
                return;
            }
        }
    }

    fn run(&mut self) {
        while let Some(word) = self.words.get(self.next).filter(|word| word.len() > 1 && word[0] == b'-').cloned() {
            self.next += 1;
            match &word[1..] {
                b"-" => return,
                [b'-', long @ ..] => self.long_option(long),
                short => self.short_options(short),
            }
        }
    }
}

#[php_function("getopt(string $short_options, array $long_options = [], &$rest_index = null): array|false")]
fn getopt(ctx: &mut Ctx, short: &[u8], long: &Array, rest_index: Option<&Ref>) -> Result<Option<Array>> {
    rest_index.map_or(Ok(()), |index| index.assign(ctx, 1))?;
    // As in PHP, what the script has made of `$_SERVER` does not count.
    if request::exists() {
        return Ok(None);
    }
    let words = os::arguments().into_iter().map(Str::from).collect();
    let long = long.values().map(|option| option.to_plain().into_str(ctx)).collect::<Result<_>>()?;
    let short = short.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b':').next().unwrap_or_default();
    let mut parser = Parser { short, words, long, next: 1, found: Array::new() };
    parser.run();
    rest_index.map_or(Ok(()), |index| index.assign(ctx, parser.next))?;
    Ok(Some(parser.found))
}
