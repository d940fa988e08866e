//! Reads the words, names and constant expressions of PHP stubs.

use phpc_abi::decl::ConstExpr;

use crate::Result;

pub struct Lexer<'a> {
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { rest: source.trim() }
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        Err(format!("expected {wanted} at `{}`", self.rest.lines().next().unwrap_or_default()))
    }

    pub fn finish(&self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { self.unexpected("the end") }
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    pub fn sees(&self, symbol: &str) -> bool {
        self.rest.starts_with(symbol)
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        self.sees(symbol) && !self.advance(symbol.len()).is_empty()
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { self.unexpected(&format!("`{symbol}`")) }
    }

    fn name_length(&self) -> usize {
        self.rest.find(|c: char| !(c.is_ascii_alphanumeric() || c == '_' || c == '\\')).unwrap_or(self.rest.len())
    }

    /// Whether the next token is a name and `symbol` follows it.
    pub fn sees_name_then(&self, symbol: &str) -> bool {
        let length = self.name_length();
        length > 0 && self.rest[length..].trim_start().starts_with(symbol)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.name_length() == word.len() && self.eat(word)
    }

    /// A name, without its leading backslash.
    pub fn name(&mut self) -> Result<&'a str> {
        match self.name_length() {
            0 => self.unexpected("a name"),
            length => Ok(self.advance(length).trim_start_matches('\\')),
        }
    }

    /// Items up to and including `close`, separated by commas.
    pub fn list<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.sees(close) {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    /// A constant expression and its source.
    pub fn expression(&mut self) -> Result<(ConstExpr, &'a str)> {
        let start = self.rest;
        let mut operands = vec![self.operand()?];
        while self.eat("|") {
            operands.push(self.operand()?);
        }
        let value = if operands.len() == 1 { operands.remove(0) } else { ConstExpr::BitOr(operands) };
        Ok((value, start[..start.len() - self.rest.len()].trim_end()))
    }

    fn operand(&mut self) -> Result<ConstExpr> {
        if self.eat("[") {
            return Ok(ConstExpr::Array(self.list("]", |lexer| Ok((None, lexer.expression()?.0)))?));
        }
        match self.rest.bytes().next() {
            Some(quote @ (b'\'' | b'"')) => return self.string(quote),
            Some(b'-' | b'0'..=b'9') => return self.number(),
            _ => {}
        }
        let name = self.name()?;
        if self.eat("::") {
            return Ok(match self.name()? {
                "class" => ConstExpr::Str(name.into()),
                constant => ConstExpr::ClassConstant(name.into(), constant.into()),
            });
        }
        Ok(match name {
            "null" => ConstExpr::Null,
            "true" | "false" => ConstExpr::Bool(name == "true"),
            _ => ConstExpr::Constant(name.into(), false),
        })
    }

    fn number(&mut self) -> Result<ConstExpr> {
        let length = self.rest.find(|c: char| !(c.is_ascii_alphanumeric() || c == '.' || c == '-'));
        let text = self.advance(length.unwrap_or(self.rest.len()));
        let integer = match (text.strip_prefix("0x"), text.strip_prefix('0')) {
            (Some(digits), _) => i64::from_str_radix(digits, 16),
            (_, Some(digits)) if !digits.is_empty() => i64::from_str_radix(digits.trim_start_matches('o'), 8),
            _ => text.parse(),
        };
        let float = || text.parse().map(|float: f64| ConstExpr::Float(float.to_bits()));
        integer.map(ConstExpr::Int).or_else(|_| float()).map_err(|_| format!("`{text}` is not a number"))
    }

    fn string(&mut self, quote: u8) -> Result<ConstExpr> {
        let source = self.rest.as_bytes();
        let mut value = Vec::new();
        let mut at = 1;
        loop {
            let (byte, length) = match &source[at..] {
                [] => return self.unexpected("a closed string"),
                [byte, ..] if *byte == quote => break,
                [b'\\', byte, ..] if *byte == quote || *byte == b'\\' => (*byte, 2),
                [b'\\', escape @ ..] if quote == b'"' => unescape(escape).unwrap_or((b'\\', 1)),
                [byte, ..] => (*byte, 1),
            };
            value.push(byte);
            at += length;
        }
        self.advance(at + 1);
        Ok(ConstExpr::Str(value.into()))
    }
}

/// The byte that an escape stands for, and the length of the escape with its backslash.
fn unescape(escape: &[u8]) -> Option<(u8, usize)> {
    if let [b'x', high, low, ..] = escape {
        return Some((u8::from_str_radix(str::from_utf8(&[*high, *low]).ok()?, 16).ok()?, 4));
    }
    let index = b"nrtvfe0$".iter().position(|letter| Some(letter) == escape.first())?;
    Some((b"\n\r\t\x0b\x0c\x1b\0$"[index], 2))
}
