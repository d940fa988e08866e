//! The list of libxml's errors. Nothing here parses XML, so it is always empty; but libraries such as PHPUnit reset it
//! without asking whether the extension is loaded.

use std::cell::Cell;

use phpc_core::prelude::*;

static IS_COLLECTING: Global<Cell<bool>> = Global::new(Cell::new(false));

#[php_function("libxml_use_internal_errors(?bool $use_errors = null): bool", extension = "libxml")]
fn libxml_use_internal_errors(collects: Option<bool>) -> bool {
    IS_COLLECTING.replace(collects.unwrap_or(IS_COLLECTING.get()))
}

#[php_function("libxml_get_errors(): array", extension = "libxml")]
fn libxml_get_errors() -> Array {
    Array::new()
}

#[php_function("libxml_get_last_error(): LibXMLError|false", extension = "libxml")]
fn libxml_get_last_error() -> Option<Object> {
    None
}

#[php_function("libxml_clear_errors(): void", extension = "libxml")]
fn libxml_clear_errors() {}
