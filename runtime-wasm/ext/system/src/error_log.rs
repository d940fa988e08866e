//! The error log.

use phpc_core::abi::service::open;
use phpc_core::prelude::*;
use phpc_core::{diagnostics, os, output};
use phpc_files::Opening;

ini_settings! {
    static ERROR_LOG = "error_log", None, on_change = change_log;
    static ERROR_LOG_MODE = "error_log_mode", "0644";
}

fn append_to_file(path: &[u8], mode: u32, bytes: &[u8]) -> os::Result<()> {
    output::flush_to_os();
    let file = os::fs::open_file(path, open::WRITE | open::CREATE | open::APPEND, mode)?;
    file.write_all(bytes).and(file.close())
}

fn change_log(_: &mut Ctx, path: &Str) -> Result<bool> {
    diagnostics::redirect_log((!path.is_empty()).then_some(log_to_file));
    Ok(true)
}

fn log_to_file(_: &mut Ctx, message: &[u8]) {
    if ERROR_LOG.text() == "syslog" {
        return crate::syslog::write(message);
    }
    let mode = ERROR_LOG_MODE.text().as_utf8().and_then(|digits| u32::from_str_radix(digits, 8).ok());
    let line = text!("[{}] {}\n", &phpc_date::now(phpc_date::default_zone()).format(b"d-M-Y H:i:s e")[..], message);
    if append_to_file(&ERROR_LOG.text(), mode.filter(|mode| (1..=0o777).contains(mode)).unwrap_or(0o644), &line)
        .is_err()
    {
        output::write_stderr(&text!("{}\n", message));
    }
}

#[php_function(
    "error_log(string $message, int $message_type = 0, ?path $destination = null, ?string $additional_headers = null): bool"
)]
fn error_log(
    ctx: &mut Ctx,
    message: &[u8],
    kind: i64,
    destination: Option<&[u8]>,
    headers: Option<&[u8]>,
) -> Result<bool> {
    let line = until_nul(message);
    match (kind, destination.unwrap_or_default()) {
        (1, to) => {
            let headers = headers.unwrap_or_default().into();
            return phpc_processes::mail(ctx, to, b"PHP error_log message", line, &headers, b"");
        }
        (2, _) => return Err(ctx.value_error("TCP/IP option is not available for error logging")),
        (3, path) => {
            let Some(stream) = phpc_files::open(ctx, &path.into(), b"a", &Opening::default())? else {
                return Ok(false);
            };
            stream.once(ctx, |ctx, stream| stream.write(ctx, message))?;
        }
        (4, _) => output::write_stderr(&text!("{}\n", line)),
        _ => diagnostics::log(ctx, line),
    }
    Ok(true)
}
