//! The `-d` option. As in `php`, a value that starts with a letter, a digit or a quote is read as in an ini file.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;

use phpc_abi::decl::ConstExpr;

use crate::runtime::BUILTINS;

pub type Settings = Vec<(Vec<u8>, Vec<u8>)>;

pub fn parse(options: &[OsString]) -> Settings {
    let constant = |name: &[u8]| match BUILTINS.constant(name)? {
        ConstExpr::Int(number) => Some(*number),
        _ => None,
    };
    let setting = |option: &OsString| {
        let mut parts = option.as_bytes().splitn(2, |&byte| byte == b'=');
        let key = parts.next().unwrap_or_default().trim_ascii().to_vec();
        (key, parts.next().map_or_else(|| b"1".to_vec(), |text| value(text, &constant)))
    };
    let mut settings: Settings = options.iter().map(setting).collect();
    // In PHP the order in which they are given does not decide the order in which they take effect.
    settings.sort_by(|one, other| one.0.cmp(&other.0));
    settings
}

/// A size as an ini file has it, such as `8M`.
pub fn quantity(text: &[u8]) -> Option<u64> {
    let text = str::from_utf8(text).ok()?.trim().to_ascii_lowercase();
    let (number, shift) = match text.strip_suffix(['k', 'm', 'g']) {
        Some(number) => (number, 10 * (1 + "kmg".find(&text[number.len()..])?)),
        None => (&*text, 0),
    };
    number.trim_end().parse::<u64>().ok()?.checked_mul(1 << shift)
}

type Constants<'a> = &'a dyn Fn(&[u8]) -> Option<i64>;

fn value(text: &[u8], constants: Constants<'_>) -> Vec<u8> {
    match text.trim_ascii_end() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.to_vec(),
        [first, ..] if first.is_ascii_alphanumeric() => {
            let text = text.split(|&byte| byte == b';').next().unwrap_or_default().trim_ascii_end();
            let is_expression = text.iter().any(|byte| b"|&^~!(".contains(byte)) || text[0].is_ascii_uppercase();
            let number = || {
                let mut expression = Expression { rest: text, constants };
                expression.binary().filter(|_| expression.rest.is_empty())
            };
            match &text.to_ascii_lowercase()[..] {
                b"on" | b"yes" | b"true" => b"1".to_vec(),
                b"off" | b"no" | b"false" | b"none" | b"null" => Vec::new(),
                _ => is_expression.then(number).flatten().map_or_else(|| text.to_vec(), |n| n.to_string().into_bytes()),
            }
        }
        _ => text.to_vec(),
    }
}

/// Numbers and constants joined by bitwise operators, which all have the same precedence.
struct Expression<'a> {
    rest: &'a [u8],
    constants: Constants<'a>,
}

impl Expression<'_> {
    fn take(&mut self, symbols: &[u8]) -> Option<u8> {
        self.rest = self.rest.trim_ascii_start();
        symbols.contains(self.rest.first()?).then(|| self.rest.split_off_first().copied())?
    }

    fn binary(&mut self) -> Option<i64> {
        let mut result = self.unary()?;
        while let Some(operator) = self.take(b"|&^") {
            let operand = self.unary()?;
            result = match operator {
                b'|' => result | operand,
                b'&' => result & operand,
                _ => result ^ operand,
            };
        }
        Some(result)
    }

    fn unary(&mut self) -> Option<i64> {
        match self.take(b"~!(") {
            Some(b'~') => Some(!self.unary()?),
            Some(b'!') => Some((self.unary()? == 0).into()),
            Some(_) => self.binary().filter(|_| self.take(b")").is_some()),
            None => {
                let length =
                    self.rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count();
                let word = self.rest.split_off(..length)?;
                str::from_utf8(word).ok()?.parse().ok().or_else(|| (self.constants)(word))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_are_read_as_php_reads_them() {
        let constants =
            |name: &[u8]| [(&b"E_ALL"[..], 30719), (b"E_NOTICE", 8)].iter().find(|c| c.0 == name).map(|c| c.1);
        for (text, expected) in [
            ("E_ALL", "30719"),
            ("E_ALL & ~E_NOTICE", "30711"),
            ("1 | 2 & (4 | 2)", "2"),
            ("On", "1"),
            ("none", ""),
            ("\"off\"", "off"),
            ("UTC", "UTC"),
            ("128M ; why", "128M"),
            ("0755", "0755"),
            (".:/a;b", ".:/a;b"),
            ("", ""),
        ] {
            assert_eq!(super::value(text.as_bytes(), &constants), expected.as_bytes(), "{text}");
        }
    }
}
