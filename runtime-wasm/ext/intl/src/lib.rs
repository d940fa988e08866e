//! The parts of `intl` that libraries use to handle Unicode text. The rest needs ICU's locale data and is absent, so
//! the extension does not count as loaded.

#![forbid(unsafe_code)]

mod graphemes;
mod normalization;
