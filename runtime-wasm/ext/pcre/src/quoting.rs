//! `preg_quote`.

use phpc_core::prelude::*;

#[php_function("preg_quote(string $str, ?string $delimiter = null): string")]
fn preg_quote(text: &Str, delimiter: Option<&[u8]>) -> Str {
    let delimiter = delimiter.and_then(<[u8]>::first);
    let is_special = |byte: &u8| {
        !byte.is_ascii_alphanumeric() && b".\\+*?[^$(){}=!><|:-#]\0".contains(byte) || Some(byte) == delimiter
    };
    if !text.iter().any(is_special) {
        return text.clone();
    }
    let mut quoted = Str::with_capacity(text.len() + 8);
    for byte in text.iter() {
        match byte {
            0 => quoted.push_bytes(b"\\000"),
            _ if is_special(byte) => quoted.push_bytes(&[b'\\', *byte]),
            _ => quoted.push(*byte),
        }
    }
    quoted
}
