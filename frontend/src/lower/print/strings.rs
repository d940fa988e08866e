//! Prints constants and interpolated strings.

use phpc_abi::decl::ConstExpr;

use super::Printer;
use crate::fold;
use crate::syntax::{StringPart, unknown_syntax, variable_name};

impl Printer<'_, '_, '_> {
    pub(super) fn constant(&mut self, value: &ConstExpr) {
        match value {
            ConstExpr::Bool(value) => self.put(&value.to_string()),
            ConstExpr::Int(value) => self.put(&value.to_string()),
            ConstExpr::Float(bits) => self.put(&fold::float_text(f64::from_bits(*bits))),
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
                    let next_byte = match parts.get(index + 1) {
                        Some(StringPart::Literal(next)) => next.first(),
                        _ => None,
                    };
                    let needs_braces = variable_name(expr).is_none() || next_byte.is_some_and(extends_name);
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
