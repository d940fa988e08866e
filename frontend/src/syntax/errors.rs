//! Puts the parser's errors in PHP's words.

use php_rs_parser::diagnostics::{ParseError, Phase};

use crate::diagnostics::{Diagnostics, Severity, Stage};

/// Reports the first error. Returns whether the tree is still whole enough to be lowered.
pub fn report(errors: &[ParseError], _text: &str, diagnostics: &mut Diagnostics) -> bool {
    if let Some(error) = errors.iter().find(|error| error.phase() == Phase::Parse) {
        diagnostics.report(Stage::Parsing, Severity::Syntax, error.span(), format!("syntax error, {error}"));
        return false;
    }
    if let Some(error) = errors.first() {
        diagnostics.report(Stage::ParserCheck, Severity::Fatal, error.span(), error.to_string());
    }
    true
}
