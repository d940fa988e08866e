//! PHP's tokens and syntax errors, exactly as PHP reports them. The compiler's parser has tokens and messages of its
//! own; this crate says what PHP would have said, and is also the runtime's `tokenizer` extension.

#![forbid(unsafe_code)]

mod checks;
mod grammar;
mod kind;
mod lexer;

pub use checks::{Finding, Level, lexical_findings};
pub use grammar::{check_syntax, irregular_expressions};
pub use kind::Kind;
pub use lexer::{Lexer, Token};

/// The number of line breaks in `text`.
pub fn count_lines(text: &[u8]) -> usize {
    let ends_line = |&at: &usize| text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
    (0..text.len()).filter(ends_line).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: [&str; 32] = [
        "<?php ",
        "?>",
        "\"",
        "'",
        "`",
        "$a",
        "${",
        "{$",
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
        "->",
        "<<<A\n",
        "<<<'A'\n",
        "A",
        "\n",
        "\r",
        " ",
        "\\",
        "u{",
        "/*",
        "*/",
        "#",
        "0",
        ".",
        ";",
        "yield",
        "__halt_compiler",
        "\u{1}",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn tokens_cover_any_source(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..24)) {
            let source = format!("<?php {}", pieces.concat()).into_bytes();
            let mut tokens: Vec<_> = Lexer::new(&source, true).collect();
            let joined: Vec<u8> = tokens.iter().flat_map(|token| token.text(&source)).copied().collect();
            prop_assert_eq!(&joined, &source);
            if let Err(error) = check_syntax(&source, &mut tokens) {
                prop_assert!(error.offset <= source.len());
            }
        }
    }
}
