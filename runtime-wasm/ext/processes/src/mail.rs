//! `mail`, which pipes a message to the program that `sendmail_path` names.

use phpc_core::ini::access::{PER_DIRECTORY, SYSTEM};
use phpc_core::prelude::*;

use crate::quoting::escapeshellcmd;
use crate::shell::{LAST_STATUS, open_pipe};

ini_settings! {
    static SENDMAIL_PATH = "sendmail_path", "/usr/sbin/sendmail -t -i", access = SYSTEM;
    static FORCED_PARAMETERS = "mail.force_extra_parameters", None, access = PER_DIRECTORY | SYSTEM;
    static NAMES_SCRIPT = "mail.add_x_header", "0", access = PER_DIRECTORY | SYSTEM;
    static IS_MIXED = "mail.mixed_lf_and_crlf", "0", access = PER_DIRECTORY | SYSTEM;
    static LINE_ENDS = "mail.cr_lf_mode", "crlf", access = PER_DIRECTORY | SYSTEM;
}

/// The exit status of a mailer that has queued the message.
const TEMPORARY_FAILURE: i64 = 75;

/// The headers that a message has only one of.
const SINGLE: [&str; 9] =
    ["orig-date", "from", "sender", "reply-to", "cc", "bcc", "message-id", "references", "in-reply-to"];

/// A recipient or a subject with spaces for its control characters, but for the line breaks that fold it.
fn one_header(text: &[u8]) -> Str {
    let (mut rest, mut out) = (text.trim_ascii_end(), Str::new());
    while let [byte, tail @ ..] = rest {
        if let [b'\r', b'\n', b' ' | b'\t', ..] = rest {
            let length = 2 + rest[2..].iter().take_while(|byte| b" \t".contains(byte)).count();
            out.push_bytes(rest.split_off(..length).unwrap_or_default());
        } else {
            out.push(if byte.is_ascii_control() { b' ' } else { *byte });
            rest = tail;
        }
    }
    out
}

/// What in a header's value would start another header.
fn injection(mut value: &[u8]) -> Option<&'static str> {
    loop {
        value = match value {
            [] => return None,
            [b'\r', b'\n', b' ' | b'\t', rest @ ..] | [b'\n', b' ' | b'\t', rest @ ..] => rest,
            [b'\r', b'\n', ..] => return Some("CRLF characters that are used as a line separator and are"),
            [b'\r', ..] => return Some("CR character that is"),
            [b'\n', ..] => return Some("LF character that is"),
            [0, ..] => return Some("NULL character that is"),
            [_, rest @ ..] => rest,
        };
    }
}

fn header_line(ctx: &mut Ctx, name: &Str, value: &Str) -> Result<Str> {
    if name.iter().any(|&byte| !byte.is_ascii_graphic() || byte == b':') {
        return Err(ctx.value_error(text!("Header name \"{}\" contains invalid characters", name)));
    }
    match injection(value) {
        Some(fault) => Err(ctx.value_error(text!("Header \"{}\" contains {} not allowed in the header", name, fault))),
        None => Ok(text!("{}: {}\r\n", name, value)),
    }
}

fn join_headers(ctx: &mut Ctx, headers: &Array) -> Result<Str> {
    let mut out = Str::new();
    for (name, value) in headers {
        let Key::Str(name) = name else {
            return Err(ctx.type_error(text!("Header name cannot be numeric, {} given", name)));
        };
        let is_named = |known: &&str| name.eq_ignore_ascii_case(known.as_bytes());
        if let Some(own) = ["To", "Subject"].into_iter().find(is_named) {
            return Err(ctx.value_error(text!("The additional headers cannot contain the \"{}\" header", own)));
        }
        let refuse = |ctx: &mut Ctx, rule: Str| Err(ctx.type_error(text!("Header \"{}\" must {}", name, rule)));
        let values = match value.to_plain() {
            value @ Value::Str(_) => Array::from(vec![value]),
            Value::Array(_) if SINGLE.iter().any(is_named) => {
                return Err(
                    ctx.type_error(text!("Header \"{}\" must be of type string, array given", name.to_lowercase()))
                );
            }
            Value::Array(values) => values,
            other => return refuse(ctx, text!("be of type array|string, {} given", other.type_name())),
        };
        for (key, value) in &values {
            match (key, value.to_plain()) {
                (Key::Str(key), _) => return refuse(ctx, text!("only contain numeric keys, \"{}\" found", key)),
                (_, Value::Str(value)) => out.push_bytes(&header_line(ctx, &name, &value)?),
                (_, other) => {
                    return refuse(ctx, text!("only contain values of type string, {} found", other.type_name()));
                }
            }
        }
    }
    Ok(out)
}

/// Whether the headers hold an empty line, after which the rest would be the body.
fn ends_early(headers: &[u8]) -> bool {
    headers.first().is_some_and(|&first| !first.is_ascii_graphic() || first == b':')
        || headers.windows(2).any(|pair| matches!(pair, b"\r\r" | b"\n\r" | b"\n\n"))
}

fn script_header(ctx: &Ctx) -> Str {
    let path = ctx.location().unwrap_or_default().0;
    let name = path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    text!("X-PHP-Originating-Script: {}:{}", phpc_functions::getmyuid().unwrap_or(-1), name)
}

#[php_function(
    "mail(path $to, path $subject, path $message, array|string $additional_headers = [], path $additional_params = \"\"): bool"
)]
pub fn mail(ctx: &mut Ctx, to: &[u8], subject: &[u8], body: &[u8], headers: &Value, parameters: &[u8]) -> Result<bool> {
    let headers = match headers {
        Value::Array(headers) => join_headers(ctx, headers)?,
        text => text.to_str(ctx)?,
    };
    if headers.contains(&0) {
        return Err(ctx.argument_value_error(4, "must not contain any null bytes"));
    }
    let headers = headers.trim_ascii_end();
    if ends_early(headers) {
        return ctx.builtin_warning("Multiple or malformed newlines found in additional_header").map(|()| false);
    }

    let mode = LINE_ENDS.text();
    let end = if mode == "crlf" && !IS_MIXED.flag() { "\r\n" } else { "\n" };
    let mut message = text!("To: {}{}Subject: {}{}", one_header(to), end, one_header(subject), end);
    let script = if NAMES_SCRIPT.flag() { script_header(ctx) } else { Str::new() };
    for lines in [&script, headers].into_iter().filter(|lines| !lines.is_empty()) {
        message.push_bytes(&text!("{}{}", lines, end));
    }
    message.push_bytes(end.as_bytes());
    let is_dropped = |at: usize| mode == "lf" && body[at..].starts_with(b"\r\n");
    message.extend((0..body.len()).filter(|&at| !is_dropped(at)).map(|at| body[at]));
    message.push_bytes(end.as_bytes());

    let parameters = escapeshellcmd(ctx, FORCED_PARAMETERS.get().as_deref().unwrap_or(parameters))?;
    let Some(pipe) = open_pipe(ctx, &text!("{} {}", SENDMAIL_PATH.text(), parameters), b"w")? else { return Ok(false) };
    pipe.once(ctx, |ctx, pipe| pipe.write(ctx, &message))?;
    match LAST_STATUS.get() {
        0 | TEMPORARY_FAILURE => Ok(true),
        status => ctx.builtin_warning(text!("Sendmail exited with non-zero exit code {}", status)).map(|()| false),
    }
}
