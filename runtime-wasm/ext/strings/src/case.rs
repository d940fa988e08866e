//! Letter case.

use phpc_core::prelude::*;

use crate::byte_set::ByteSet;
use crate::scan;

#[php_function("strtolower(string $string): string")]
fn strtolower(mut string: Str) -> Str {
    if scan::until(&string, |lanes| lanes.is_in(b'A'..=b'Z')) < string.len() {
        string.make_mut().make_ascii_lowercase();
    }
    string
}

#[php_function("strtoupper(string $string): string")]
fn strtoupper(mut string: Str) -> Str {
    if scan::until(&string, |lanes| lanes.is_in(b'a'..=b'z')) < string.len() {
        string.make_mut().make_ascii_uppercase();
    }
    string
}

#[php_function("ucfirst(string $string): string")]
fn ucfirst(mut string: Str) -> Str {
    if string.first().is_some_and(u8::is_ascii_lowercase) {
        string.make_mut()[0].make_ascii_uppercase();
    }
    string
}

#[php_function("lcfirst(string $string): string")]
fn lcfirst(mut string: Str) -> Str {
    if string.first().is_some_and(u8::is_ascii_uppercase) {
        string.make_mut()[0].make_ascii_lowercase();
    }
    string
}

#[php_function(r#"ucwords(string $string, string $separators = " \t\r\n\f\v"): string"#)]
fn ucwords(ctx: &mut Ctx, mut string: Str, separators: &[u8]) -> Result<Str> {
    if !string.is_empty() {
        let separators = ByteSet::with_ranges(ctx, separators)?;
        let mut starts_word = true;
        for byte in string.make_mut() {
            if starts_word {
                byte.make_ascii_uppercase();
            }
            starts_word = separators.contains(*byte);
        }
    }
    Ok(string)
}
