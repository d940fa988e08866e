//! The runtime that this `phpc` carries.

use std::io::IsTerminal;
use std::sync::LazyLock;

use anyhow::Result;
use phpc_abi::module::BUILTIN_PREFIXES;
use phpc_engine::{Effort, Engine, Module};
use phpc_frontend::builtins::Builtins;
use wasmparser::{Parser, Payload};

pub use self::source::{external_directory, version, wasm};
use crate::cache::Key;

#[cfg(not(feature = "external-runtime"))]
mod source {
    pub fn effort() -> super::Effort {
        super::Effort::Full
    }

    pub fn external_directory() -> Option<&'static std::path::Path> {
        None
    }

    /// The runtime with its relocations, as the linker takes it.
    pub fn wasm() -> &'static [u8] {
        static WASM: &[u8] = include_bytes!(env!("PHPC_RUNTIME_PATH"));
        WASM
    }

    pub fn version() -> String {
        env!("PHPC_RUNTIME_VERSION").into()
    }
}

#[cfg(feature = "external-runtime")]
mod source {
    use std::path::{Path, PathBuf};
    use std::sync::LazyLock;

    /// A runtime that is named is there to be measured.
    pub fn effort() -> super::Effort {
        if std::env::var_os("PHPC_RUNTIME").is_some() { super::Effort::Full } else { super::Effort::Quick }
    }

    static PATH: LazyLock<PathBuf> = LazyLock::new(|| match std::env::var_os("PHPC_RUNTIME") {
        Some(path) => path.into(),
        None => std::env::current_exe().unwrap_or_default().with_file_name("runtime.wasm"),
    });
    const MISSING: &str = "a quick build needs runtime.wasm beside it, or its path in PHPC_RUNTIME";

    pub fn external_directory() -> Option<&'static Path> {
        PATH.parent()
    }

    pub fn wasm() -> &'static [u8] {
        static WASM: LazyLock<Vec<u8>> = LazyLock::new(|| std::fs::read(&*PATH).expect(MISSING));
        &WASM
    }

    pub fn version() -> String {
        format!("{:?}", PATH.metadata().and_then(|file| file.modified()).expect(MISSING))
    }
}

fn declarations() -> &'static [u8] {
    phpc_link::builtins_section(wasm()).expect("the runtime declares its builtins")
}

/// The builtins that are left when those in the list are disabled.
pub fn builtins_without(list: &[u8]) -> Builtins {
    let mut builtins = Builtins::from_section(declarations());
    builtins.disable(list);
    builtins
}

pub static BUILTINS: LazyLock<Builtins> = LazyLock::new(|| Builtins::from_section(declarations()));

/// The names that follow each of the prefixes in the runtime's exports.
pub fn builtin_names() -> [Vec<&'static str>; BUILTIN_PREFIXES.len()] {
    let exports = Parser::new(0).parse_all(wasm()).find_map(|payload| match payload {
        Ok(Payload::ExportSection(exports)) => Some(exports),
        _ => None,
    });
    let names: Vec<_> = exports.into_iter().flatten().flatten().map(|export| export.name).collect();
    BUILTIN_PREFIXES.map(|prefix| names.iter().filter_map(|name| name.strip_prefix(prefix)).collect())
}

/// A hash of all that compiled code assumes of the runtime: the ABI and the builtins' signatures, but not their bodies.
pub static INTERFACE: LazyLock<[u8; 32]> = LazyLock::new(|| {
    blake3::Hasher::new().update(env!("PHPC_ABI_VERSION").as_bytes()).update(declarations()).finalize().into()
});

/// How hard to work on native code that holds the runtime.
pub fn effort(optimize: bool) -> Effort {
    if optimize { source::effort() } else { Effort::Quick }
}

/// The whole runtime as native code. It is compiled once and then kept in the cache.
pub fn load(engine: &Engine) -> Result<Module> {
    load_as(engine, "the runtime", phpc_link::prepare_runtime)
}

/// Its twin, in which fibers work.
pub fn load_resumable(engine: &Engine) -> Result<Module> {
    load_as(engine, "fibers", phpc_link::resumable_runtime)
}

fn load_as(
    engine: &Engine,
    what: &str,
    link: fn(&'static [u8]) -> Result<Vec<u8>, phpc_link::Error>,
) -> Result<Module> {
    let compiler = engine.with_effort(source::effort())?;
    let inputs = [what.into(), source::version(), env!("PHPC_LINKER_VERSION").into(), compiler.identity().to_string()];
    Key::new("runtime", &inputs.each_ref().map(String::as_bytes)).open_large(
        // SAFETY: the cache holds what the closure below made, and entries are replaced, never written to.
        |file| unsafe { engine.map(file) },
        || {
            if std::io::stderr().is_terminal() {
                eprintln!("phpc: preparing {what} for this machine; this happens once");
            }
            compiler.precompile(&link(wasm())?)
        },
    )
}
