//! The system log. A module cannot reach the system's own, so its lines go to standard error.

use std::cell::RefCell;

use phpc_core::ini::access::SYSTEM;
use phpc_core::output;
use phpc_core::prelude::*;

php_constants! {
    const LOG_EMERG: i64 = 0;
    const LOG_ALERT: i64 = 1;
    const LOG_CRIT: i64 = 2;
    const LOG_ERR: i64 = 3;
    const LOG_WARNING: i64 = 4;
    const LOG_NOTICE: i64 = 5;
    const LOG_INFO: i64 = 6;
    const LOG_DEBUG: i64 = 7;
    const LOG_KERN: i64 = 0;
    const LOG_USER: i64 = 8;
    const LOG_MAIL: i64 = 16;
    const LOG_DAEMON: i64 = 24;
    const LOG_AUTH: i64 = 32;
    const LOG_SYSLOG: i64 = 40;
    const LOG_LPR: i64 = 48;
    const LOG_NEWS: i64 = 56;
    const LOG_UUCP: i64 = 64;
    const LOG_CRON: i64 = 72;
    const LOG_AUTHPRIV: i64 = 80;
    const LOG_LOCAL0: i64 = 128;
    const LOG_LOCAL1: i64 = 136;
    const LOG_LOCAL2: i64 = 144;
    const LOG_LOCAL3: i64 = 152;
    const LOG_LOCAL4: i64 = 160;
    const LOG_LOCAL5: i64 = 168;
    const LOG_LOCAL6: i64 = 176;
    const LOG_LOCAL7: i64 = 184;
    const LOG_PID: i64 = 1;
    const LOG_CONS: i64 = 2;
    const LOG_ODELAY: i64 = 4;
    const LOG_NDELAY: i64 = 8;
    const LOG_NOWAIT: i64 = 16;
    const LOG_PERROR: i64 = 32;
}

ini_settings! {
    static FACILITY = "syslog.facility", "LOG_USER", access = SYSTEM;
    static IDENTITY = "syslog.ident", "php", access = SYSTEM;
    static FILTER = "syslog.filter", "no-ctrl", on_change = is_filter;
}

/// What `openlog` has chosen to put before each line.
static PREFIX: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));

fn is_filter(_: &mut Ctx, name: &Str) -> Result<bool> {
    Ok(matches!(&**name, b"all" | b"no-ctrl" | b"ascii" | b"raw"))
}

#[php_function("openlog(string $prefix, int $flags, int $facility): true")]
fn openlog(prefix: Str, flags: i64, _facility: i64) -> bool {
    let process = phpc_functions::getmypid().filter(|_| flags & LOG_PID != 0);
    PREFIX.replace(Some(process.map_or(prefix.clone(), |process| text!("{}[{}]", prefix, process))));
    true
}

#[php_function("closelog(): true")]
fn closelog() -> bool {
    PREFIX.take();
    true
}

#[php_function("syslog(int $priority, string $message): true")]
fn syslog(_priority: i64, message: &[u8]) -> bool {
    write(message);
    true
}

pub fn write(message: &[u8]) {
    let (prefix, filter) = (PREFIX.borrow().clone().unwrap_or_else(|| IDENTITY.text()), FILTER.text());
    for line in message.split(|&byte| byte == b'\n' && filter != "raw") {
        let mut out = text!("{}: ", prefix);
        for &byte in line {
            let is_kept = match byte {
                b' '..=b'~' => true,
                0x80.. => filter != "ascii",
                _ => filter == "raw" || filter == "all" && byte != 0x7f,
            };
            let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
            if is_kept { out.push(byte) } else { out.push_bytes(&[b'\\', b'x', digit(byte >> 4), digit(byte & 15)]) }
        }
        out.push(b'\n');
        output::write_stderr(&out);
    }
}
