//! Pieces of Rust source that every macro emits.

use phpc_abi::module::BUILTINS_SECTION;
use proc_macro::{Literal, TokenStream};

use crate::Result;

/// The module that generated code calls.
pub const BUILTIN: &str = "::phpc_core::builtin";

pub fn tokens(source: Result<String>) -> TokenStream {
    let source = source.unwrap_or_else(|message| format!("compile_error!({message:?});"));
    source.parse().expect("generated source has balanced tokens")
}

pub fn bytes(bytes: &[u8]) -> String {
    Literal::byte_string(bytes).to_string()
}

/// Keeps the names of `items` out of the module.
pub fn scoped(items: &str) -> String {
    format!("const _: () = {{ {items} }};")
}

/// A static that the linker finds as `kind:name`.
pub fn exported(kind: &str, name: &str, ty: &str, value: &str) -> String {
    format!("#[unsafe(export_name = {:?})] static __DESCRIPTOR: {BUILTIN}::{ty} = {value};", format!("{kind}:{name}"))
}

/// A byte array in the section that the compiler reads.
pub fn in_section(length: &str, array: &str) -> String {
    format!("#[unsafe(link_section = {BUILTINS_SECTION:?})] static __RECORD: [u8; {length}] = {array};")
}

pub fn record(encoded: &[u8]) -> String {
    in_section(&encoded.len().to_string(), &format!("*{}", bytes(encoded)))
}

/// `Random\RandomError` becomes `random_random_error`, and `HTMLDocument` becomes `html_document`.
pub fn snake_case(class: &str) -> String {
    let letters: Vec<char> = class.trim_start_matches('_').chars().collect();
    let mut name = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let previous = index.checked_sub(1).map(|before| letters[before]);
        let ends_acronym = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        let starts_word = previous.is_some_and(|previous| {
            previous.is_ascii_lowercase() || (previous.is_ascii_alphanumeric() && ends_acronym)
        });
        if letter.is_ascii_uppercase() && starts_word {
            name.push('_');
        }
        name.push(if letter == '\\' { '_' } else { letter.to_ascii_lowercase() });
    }
    name
}
