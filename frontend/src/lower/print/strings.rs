//! Prints constants and interpolated strings.

use phpc_abi::decl::ConstExpr;

use super::Printer;
use crate::syntax::{StringPart, unknown_syntax, variable_name};

/// The default of the `precision` setting.
const PRECISION: usize = 14;

fn float_text(value: f64) -> String {
    if !value.is_finite() {
        return value.to_string().to_ascii_uppercase();
    }
    let rounded: f64 = format!("{value:.*e}", PRECISION - 1).parse().unwrap_or(value);
    let scientific = format!("{rounded:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let with_point = |digits: &str| if digits.contains('.') { digits.to_owned() } else { format!("{digits}.0") };
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent if exponent < -4 || exponent > PRECISION as i32 => format!("{}E{exponent:+}", with_point(digits)),
        _ => with_point(&rounded.to_string()),
    }
}

impl Printer<'_, '_, '_> {
    pub(super) fn constant(&mut self, value: &ConstExpr) {
        match value {
            ConstExpr::Bool(value) => self.put(&value.to_string()),
            ConstExpr::Int(value) => self.put(&value.to_string()),
            ConstExpr::Float(bits) => self.put(&float_text(f64::from_bits(*bits))),
            ConstExpr::Str(text) if text.iter().any(|&byte| byte < b' ') => {
                self.put("\"");
                text.iter().for_each(|&byte| self.escaped(byte, b'"'));
                self.put("\"");
            }
            ConstExpr::Str(text) => {
                self.put("'");
                for &byte in text.iter() {
                    self.put_if(matches!(byte, b'\'' | b'\\'), "\\");
                    self.output.push(byte);
                }
                self.put("'");
            }
            ConstExpr::Array(elements) => {
                self.put("[");
                self.list(elements, ", ", |this, (key, value)| {
                    if let Some(key) = key {
                        this.constant(key);
                        this.put(" => ");
                    }
                    this.constant(value);
                });
                self.put("]");
            }
            _ => self.put("null"),
        }
    }

    pub(super) fn interpolated(&mut self, parts: &[StringPart], quote: u8) {
        self.output.push(quote);
        for (index, part) in parts.iter().enumerate() {
            match part {
                StringPart::Literal(text) => text.iter().for_each(|&byte| self.escaped(byte, quote)),
                StringPart::Expr(expr) => {
                    let extends_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'[' | 0x7F..);
                    let needs_braces = variable_name(expr).is_none()
                        || matches!(parts.get(index + 1), Some(StringPart::Literal(next)) if next.first().is_some_and(extends_name));
                    self.put_if(needs_braces, "{");
                    self.expr(expr, 0);
                    self.put_if(needs_braces, "}");
                }
                _ => unknown_syntax(),
            }
        }
        self.output.push(quote);
    }

    fn escaped(&mut self, byte: u8, quote: u8) {
        match b"\n\r\t\x0c\x0b\x1b".iter().position(|&control| control == byte) {
            Some(index) => self.output.extend([b'\\', b"nrtfve"[index]]),
            None if byte < b' ' => self.put(&format!("\\{byte:03o}")),
            None if [quote, b'$', b'\\'].contains(&byte) => self.output.extend([b'\\', byte]),
            None => self.output.push(byte),
        }
    }
}
