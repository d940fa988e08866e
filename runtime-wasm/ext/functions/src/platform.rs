//! The version of PHP that phpc follows, and the platform that programs see.

use phpc_core::os::service::{self, Request};
use phpc_core::prelude::*;

php_constants! {
    extension = "Core";
    pub const PHP_VERSION: &str = phpc_core::response::PHP_VERSION;
    const PHP_MAJOR_VERSION: i64 = 8;
    const PHP_MINOR_VERSION: i64 = 5;
    const PHP_RELEASE_VERSION: i64 = 9;
    const PHP_EXTRA_VERSION: &str = "";
    const PHP_VERSION_ID: i64 = PHP_MAJOR_VERSION * 10_000 + PHP_MINOR_VERSION * 100 + PHP_RELEASE_VERSION;
    const PHP_BUILD_PROVIDER: &str = "phpc";
    const PHP_ZTS: bool = false;
    const PHP_DEBUG: bool = false;
    const ZEND_THREAD_SAFE: bool = false;
    const ZEND_DEBUG_BUILD: bool = false;
    const PHP_OS: &str = "Linux";
    const PHP_OS_FAMILY: &str = "Linux";
    const PHP_EOL: &str = "\n";
    const PHP_MAXPATHLEN: i64 = 4096;
    const PHP_FD_SETSIZE: i64 = 1024;
    const PHP_INT_MAX: i64 = i64::MAX;
    const PHP_INT_MIN: i64 = i64::MIN;
    const PHP_INT_SIZE: i64 = 8;
    const PHP_FLOAT_DIG: i64 = f64::DIGITS as i64;
    const PHP_FLOAT_EPSILON: f64 = f64::EPSILON;
    const PHP_FLOAT_MAX: f64 = f64::MAX;
    const PHP_FLOAT_MIN: f64 = f64::MIN_POSITIVE;
    const PHP_SHLIB_SUFFIX: &str = "so";
    const DEFAULT_INCLUDE_PATH: &str = ".:";
    // There is no installation of PHP, so its directories have no names.
    const PEAR_INSTALL_DIR: &str = "";
    const PEAR_EXTENSION_DIR: &str = "";
    const PHP_EXTENSION_DIR: &str = "";
    const PHP_PREFIX: &str = "";
    const PHP_BINDIR: &str = "";
    const PHP_SBINDIR: &str = "";
    const PHP_MANDIR: &str = "";
    const PHP_LIBDIR: &str = "";
    const PHP_DATADIR: &str = "";
    const PHP_SYSCONFDIR: &str = "";
    const PHP_LOCALSTATEDIR: &str = "";
    const PHP_CONFIG_FILE_PATH: &str = "";
    const PHP_CONFIG_FILE_SCAN_DIR: &str = "";
}

#[php_constant("PHP_BINARY", extension = "Core")]
fn binary() -> Vec<u8> {
    service::reply(Request::Executable, &mut []).unwrap_or_default()
}

#[php_function("zend_version(): string", extension = "Core")]
fn zend_version() -> Str {
    text!("{}.{}.{}", PHP_MAJOR_VERSION - 4, PHP_MINOR_VERSION, PHP_RELEASE_VERSION)
}

#[php_constant("PHP_SAPI", extension = "Core")]
fn sapi() -> Str {
    phpc_core::request::sapi()
}

#[php_function("php_sapi_name(): string|false")]
fn php_sapi_name() -> Str {
    sapi()
}

/// The fields of `uname`. Without the user's own rights, they describe the engine and not the machine.
fn system_name() -> Vec<Vec<u8>> {
    let sandboxed = || b"WASI\0localhost\0preview1\0phpc\0wasm32\0".to_vec();
    service::texts(&service::reply(Request::SystemName, &mut []).unwrap_or_else(|_| sandboxed()))
}

#[php_function("php_uname(string $mode = \"a\"): string")]
pub fn php_uname(ctx: &mut Ctx, mode: &[u8]) -> Result<Vec<u8>> {
    let &[letter] = mode else { return Err(ctx.argument_value_error(1, "must be a single character")) };
    match b"snrvm".iter().position(|&field| field == letter) {
        Some(field) => Ok(system_name().swap_remove(field)),
        None if letter == b'a' => Ok(system_name().join(&b' ')),
        None => Err(ctx.argument_value_error(1, "must be one of \"a\", \"m\", \"n\", \"r\", \"s\", or \"v\"")),
    }
}

#[php_function("gethostname(): string|false")]
fn gethostname() -> Vec<u8> {
    system_name().swap_remove(1)
}
