//! The text of a diagnostic, in the log and in the output.

use super::{Diagnostic, log};
use crate::output;
use crate::prelude::*;

ini_settings! {
    static DISPLAY_ERRORS = "display_errors", "1";
    static LOG_ERRORS = "log_errors", "0";
    static HTML_ERRORS = "html_errors", "0";
    static MANUAL_ROOT = "docref_root", "";
    static MANUAL_SUFFIX = "docref_ext", "";
    static PREPEND = "error_prepend_string", None;
    static APPEND = "error_append_string", None;
}

fn is_on_stderr() -> bool {
    DISPLAY_ERRORS.text().to_lowercase() == "stderr" || DISPLAY_ERRORS.int() == 2
}

/// Whether `display_errors` is on.
pub fn is_displayed() -> bool {
    is_on_stderr() || DISPLAY_ERRORS.text().to_lowercase() == "stdout" || DISPLAY_ERRORS.flag()
}

pub(super) fn show(ctx: &mut Ctx, diagnostic: Diagnostic) -> Result<()> {
    let Diagnostic { level, message, file, line, trace } = diagnostic;
    let trace = match trace {
        Some(trace) => text!("\nStack trace:\n{}", crate::exception::trace::render(ctx, &trace, true)?),
        None => Str::new(),
    };
    let (label, plain) = (label(level), text!("{} in {} on line {}{}", message, file, line, trace));
    if LOG_ERRORS.flag() {
        log(ctx, &text!("PHP {}:  {}", label, plain));
    }
    if !is_displayed() {
        return Ok(());
    }
    let shown = if HTML_ERRORS.flag() {
        let message = if level & (level::ERROR | level::PARSE) != 0 { escape_html(&message) } else { message };
        text!("<br />\n<b>{}</b>:  {} in <b>{}</b> on line <b>{}</b><br />{}\n", label, message, file, line, trace)
    } else if is_on_stderr() {
        output::write_stderr(&text!("{}: {}\n", label, plain));
        return Ok(());
    } else {
        text!("\n{}: {}\n", label, plain)
    };
    let shown = text!("{}{}{}", PREPEND.text(), shown, APPEND.text());
    if !crate::ini::is_starting() {
        return ctx.echo(shown);
    }
    output::write_before_start(&shown);
    Ok(())
}

pub(super) fn with_origin(function: &[u8], subject: &[u8], message: &[u8]) -> Str {
    if !HTML_ERRORS.flag() {
        return text!("{}({}): {}", function, subject, message);
    }
    text!("{}({}){}: {}", function, escape_html(subject), manual_link(function), escape_html(message))
}

fn label(level: u32) -> &'static str {
    match level {
        level::PARSE => "Parse error",
        level::RECOVERABLE_ERROR => "Recoverable fatal error",
        level::NOTICE | level::USER_NOTICE => "Notice",
        level::DEPRECATED | level::USER_DEPRECATED => "Deprecated",
        _ if level & level::FATAL != 0 => "Fatal error",
        _ if level & level::WARNINGS != 0 => "Warning",
        _ => "Unknown error",
    }
}

fn manual_link(function: &[u8]) -> Str {
    if MANUAL_ROOT.text().is_empty() {
        return Str::new();
    }
    let mut parts = function.rsplit(|&byte| byte == b':');
    let (name, class) = (parts.next().unwrap_or_default(), parts.nth(1).unwrap_or(b"function"));
    let name = name.iter().skip_while(|&&byte| byte == b'_');
    let page =
        class.iter().chain(b".").chain(name).map(|&byte| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() });
    let page = text!("{}{}", page.collect::<Str>(), MANUAL_SUFFIX.text());
    text!(" [<a href='{}{}'>{}</a>]", MANUAL_ROOT.text(), page, page)
}

fn escape_html(text: &[u8]) -> Str {
    let mut escaped = Str::new();
    for byte in text {
        escaped.push_bytes(match byte {
            b'&' => b"&amp;",
            b'<' => b"&lt;",
            b'>' => b"&gt;",
            b'"' => b"&quot;",
            _ => std::slice::from_ref(byte),
        });
    }
    escaped
}
