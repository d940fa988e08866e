//! What PHP asks of the server that it runs in, answered as its command line does: there is no request.

use std::cell::RefCell;

use phpc_core::ini;
use phpc_core::prelude::*;

static TITLE: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));

#[php_function("is_uploaded_file(path $filename): bool")]
fn is_uploaded_file(_path: &[u8]) -> bool {
    false
}

#[php_function("move_uploaded_file(string $from, path $to): bool")]
fn move_uploaded_file(from: &[u8], _to: &[u8]) -> bool {
    is_uploaded_file(from)
}

#[php_function("request_parse_body(?array $options = null): array")]
fn request_parse_body(ctx: &mut Ctx, options: Option<&Array>) -> Result<Array> {
    const LIMITS: [&str; 5] =
        ["max_file_uploads", "max_input_vars", "max_multipart_body_parts", "post_max_size", "upload_max_filesize"];
    for (key, value) in options.into_iter().flatten() {
        let fault = match (key, value.to_plain()) {
            (Key::Int(_), _) => text!("integer key"),
            (Key::Str(name), _) if name.is_empty() => text!("empty string key"),
            (Key::Str(name), _) if !LIMITS.iter().any(|limit| name.eq_ignore_ascii_case(limit.as_bytes())) => {
                text!("key \"{}\"", name)
            }
            (_, Value::Int(_)) => continue,
            (_, Value::Str(size)) => {
                ini::parse_quantity(&size).1.map_or(Ok(()), |complaint| ctx.warning(complaint))?;
                continue;
            }
            (_, other) => text!("{} value", other.type_name()),
        };
        return Err(ctx.value_error(text!("Invalid {} in $options argument", fault)));
    }
    Err(ctx.throw(&REQUEST_PARSE_BODY_EXCEPTION, "Request does not provide a content type"))
}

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
