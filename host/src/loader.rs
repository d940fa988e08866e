//! Compiles what a running program asks for: its entry script, included files and `eval`.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use phpc_codegen_wasm::Options;
use phpc_engine::{Engine, Unit};
use phpc_frontend::{Source, SourceKind};

use crate::cache::Key;
use crate::compiler;

/// The code that `phpc run` was given.
pub struct Script {
    pub code: Vec<u8>,
    pub path: Vec<u8>,
    pub kind: SourceKind,
}

pub struct Loader {
    engine: Engine,
    optimize: bool,
    entry: Option<Script>,
    /// Whether code from this compiler fits the runtime in the module.
    fits: Box<dyn Fn() -> bool + Send>,
    loaded: HashMap<Key, Unit>,
}

impl Loader {
    pub fn new(engine: &Engine, optimize: bool) -> Self {
        Self { engine: engine.clone(), optimize, entry: None, fits: Box::new(|| true), loaded: HashMap::new() }
    }

    pub fn for_script(self, script: Script) -> Self {
        Self { entry: Some(script), ..self }
    }

    pub fn for_built_module(self, fits: impl Fn() -> bool + Send + 'static) -> Self {
        Self { fits: Box::new(fits), ..self }
    }

    fn load(&mut self, code: &[u8], path: &[u8], kind: SourceKind, entry_script: bool) -> Result<Unit> {
        let options = Options { optimize: self.optimize, entry_script };
        let how = format!("{options:?} {kind:?} {}", self.engine.identity());
        let key = Key::new("units", &[&compiler::version(), how.as_bytes(), path, code]);
        if let Some(unit) = self.loaded.get(&key) {
            return Ok(unit.clone());
        }
        ensure!(
            (self.fits)(),
            "this module needs to compile PHP, but another version of phpc built it: build it again"
        );

        let entry = key.read(|| {
            let unit = compiler::lower(&Source { bytes: code, path, kind })?;
            let module = compiler::generate(&unit, options)?;
            let mut entry = self.engine.precompile(&module.wasm).with_context(|| {
                format!("internal compiler error: no native code for {}", String::from_utf8_lossy(path))
            })?;
            entry.extend([module.memory_size, module.table_size].map(u32::to_le_bytes).as_flattened());
            Ok(entry)
        })?;
        let (native, sizes) = entry.split_at(entry.len() - 8);
        let [memory_size, table_size] = [0, 1].map(|index| u32::from_le_bytes(sizes.as_chunks().0[index]));
        // SAFETY: it is what the closure above made, and the cache has checked its hash.
        let unit = Unit { module: unsafe { self.engine.load(native) }?, memory_size, table_size };
        self.loaded.insert(key, unit.clone());
        Ok(unit)
    }
}

impl phpc_engine::Compiler for Loader {
    fn compile(&mut self, source: phpc_engine::Source<'_>) -> Result<Unit> {
        match source {
            phpc_engine::Source::Entry => {
                let script = self.entry.take().context("the module holds no PHP program")?;
                self.load(&script.code, &script.path, script.kind, true)
            }
            phpc_engine::Source::File { code, path } => self.load(code, path, SourceKind::File, false),
            phpc_engine::Source::Eval { code, path } => self.load(code, path, SourceKind::Eval, false),
        }
    }
}
