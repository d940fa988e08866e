//! What PHP asks of the server that it runs in, besides the request.

use std::cell::RefCell;

use phpc_core::prelude::*;

static TITLE: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));

#[php_function("dl(path $extension_filename): bool")]
fn dl(ctx: &mut Ctx, name: &[u8]) -> Result<bool> {
    let reason = match name.contains(&b'/') {
        true => text!("Temporary module name should contain only filename"),
        false => text!("Unable to load dynamic library '{}' (phpc loads no native code)", name),
    };
    ctx.builtin_warning(reason).map(|()| false)
}

/// The title is the program's own: the system goes on showing the engine's.
#[php_function("cli_set_process_title(string $title): bool")]
fn cli_set_process_title(title: Str) -> bool {
    TITLE.replace(Some(title));
    true
}

#[php_function("cli_get_process_title(): ?string")]
fn cli_get_process_title() -> Str {
    TITLE.borrow().clone().unwrap_or_default()
}

/// Only the `http://` wrapper records any, and there is none.
#[php_function("http_get_last_response_headers(): ?array")]
fn http_get_last_response_headers() -> Option<Array> {
    None
}

#[php_function("http_clear_last_response_headers(): void")]
fn http_clear_last_response_headers() {}
