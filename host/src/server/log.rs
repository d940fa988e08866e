//! The server's lines on standard error.

use std::fmt::Arguments;
use std::io::Write;
use std::time::SystemTime;

/// Control characters are escaped, since a client may have chosen them. There is nowhere to report a failure.
pub fn line(message: Arguments<'_>) {
    let mut line = format!("[{}] ", httpdate::fmt_http_date(SystemTime::now()));
    for character in message.to_string().chars() {
        if character.is_control() { line.extend(character.escape_default()) } else { line.push(character) }
    }
    line.push('\n');
    _ = std::io::stderr().write_all(line.as_bytes());
}
