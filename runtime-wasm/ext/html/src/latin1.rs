//! Between ISO-8859-1 and UTF-8.

use phpc_core::prelude::*;
use phpc_strings::utf8;

#[php_function(
    r#"#[Deprecated(since: "8.2", message: "visit the php.net documentation for various alternatives")] utf8_encode(string $string): string"#
)]
fn utf8_encode(string: &[u8]) -> String {
    string.iter().copied().map(char::from).collect()
}

#[php_function(
    r#"#[Deprecated(since: "8.2", message: "visit the php.net documentation for various alternatives")] utf8_decode(string $string): string"#
)]
fn utf8_decode(mut string: &[u8]) -> Str {
    let mut out = Str::with_capacity(string.len());
    while !string.is_empty() {
        let (character, length) = utf8::next_character(string);
        out.push(character.and_then(|character| character.try_into().ok()).unwrap_or(b'?'));
        string = &string[length..];
    }
    out
}
