//! Settings that act when the program starts, and those that only matter to what the command line does not do.

use phpc_core::abi::ops::Inclusion;
use phpc_core::call::table;
use phpc_core::ini;
use phpc_core::ini::access::{PER_DIRECTORY, SYSTEM};
use phpc_core::prelude::*;
use phpc_core::unit::include;

ini_settings! {
    static PREPENDED_FILE = "auto_prepend_file", None, access = PER_DIRECTORY | SYSTEM, on_change = surround_script;
    static APPENDED_FILE = "auto_append_file", None, access = PER_DIRECTORY | SYSTEM, on_change = surround_script;
    static DISABLED_FUNCTIONS = "disable_functions", "", access = SYSTEM, on_change = disable_functions;
    static OPEN_BASEDIR = "open_basedir", None, on_change = refuse_base_directory;

    static AUTO_GLOBALS_JIT = "auto_globals_jit", "1", access = PER_DIRECTORY | SYSTEM;
    static DEFAULT_SOCKET_TIMEOUT = "default_socket_timeout", "60", extension = "standard";
    static DISPLAY_STARTUP_ERRORS = "display_startup_errors", "1";
    static DOCUMENT_ROOT = "doc_root", None, access = SYSTEM;
    static ENABLE_DL = "enable_dl", "1", access = SYSTEM;
    static EXTENSION_DIRECTORY = "extension_dir", "", access = SYSTEM;
    static FROM = "from", None, extension = "standard";
    static IMPLICIT_FLUSH = "implicit_flush", "1";
    static MAX_INPUT_TIME = "max_input_time", "-1", access = PER_DIRECTORY | SYSTEM;
    static REPORT_MEMORY_LEAKS = "report_memleaks", "1", on_change = warn_of_leak_reports;
    static REPORT_ZEND_DEBUG = "report_zend_debug", "0";
    static USER_AGENT = "user_agent", None, extension = "standard";
    static USER_DIRECTORY = "user_dir", None, access = SYSTEM;
    static USER_INI_FILE = "user_ini.filename", ".user.ini", access = SYSTEM;
    static USER_INI_LIFETIME = "user_ini.cache_ttl", "300", access = SYSTEM;
}

fn surround_script(_: &mut Ctx, _: &Str) -> Result<bool> {
    include::SURROUND_SCRIPT.set(Some(|ctx, run_script| {
        let require = |ctx: &mut Ctx, path: Str| match path.is_empty() {
            true => Ok(()),
            false => include::include(ctx, &path, Inclusion::Require).map(drop),
        };
        require(ctx, PREPENDED_FILE.text())?;
        run_script(ctx)?;
        require(ctx, APPENDED_FILE.text())
    }));
    Ok(true)
}

fn warn_of_leak_reports(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    if !ini::parse_flag(value) {
        ctx.builtin_deprecated("Directive 'report_memleaks' is deprecated")?;
    }
    Ok(true)
}

fn disable_functions(ctx: &mut Ctx, list: &Str) -> Result<bool> {
    for name in list.split(|byte| b", ".contains(byte)) {
        match name {
            b"exit" | b"die" => ctx.warning(text!("Cannot disable function {}()", name))?,
            _ => table::disable(name.into()),
        }
    }
    Ok(true)
}

/// A program that relies on this limit must not run without it.
fn refuse_base_directory(ctx: &mut Ctx, directories: &Str) -> Result<bool> {
    if !directories.is_empty() {
        ctx.warning("phpc does not enforce open_basedir: use --sandbox and --dir")?;
    }
    Ok(false)
}
