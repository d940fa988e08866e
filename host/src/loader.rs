//! Compiles what a running program asks for: its entry script, included files and `eval`.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use phpc_codegen_wasm::Options;
use phpc_engine::{Engine, Module, Unit};
use phpc_frontend::{Source, SourceKind};

use crate::cache::Key;
use crate::{compiler, runtime};

/// The code that `phpc run` was given.
pub struct Script {
    pub code: Vec<u8>,
    pub path: Vec<u8>,
    pub kind: SourceKind,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    Plain,
    Resumable,
    /// Resumable, to take the place of a plain unit that is running.
    Replacement,
}

/// A script, and how it is to be compiled.
struct Job {
    script: Script,
    options: Options,
}

pub struct Loader {
    engine: Engine,
    optimize: bool,
    /// The setting `disable_functions`.
    disabled: Vec<u8>,
    entry: Option<Script>,
    /// For a built module, whether code from this compiler fits its runtime.
    fits: Option<Box<dyn Fn() -> bool + Send>>,
    loaded: HashMap<Key, (Unit, Arc<Job>)>,
    /// Each plain unit that has been handed out, in order.
    history: Vec<Arc<Job>>,
}

impl Loader {
    pub fn new(engine: &Engine, optimize: bool) -> Self {
        Self {
            engine: engine.clone(),
            optimize,
            disabled: Vec::new(),
            entry: None,
            fits: None,
            loaded: HashMap::new(),
            history: Vec::new(),
        }
    }

    /// Takes note of the settings that change how code is compiled.
    pub fn with_settings(self, settings: &[(Vec<u8>, Vec<u8>)]) -> Self {
        let disabled = settings.iter().rfind(|(name, _)| name == b"disable_functions");
        Self { disabled: disabled.map(|(_, list)| list.clone()).unwrap_or_default(), ..self }
    }

    pub fn for_script(self, script: Script) -> Self {
        Self { entry: Some(script), ..self }
    }

    pub fn for_built_module(self, fits: impl Fn() -> bool + Send + 'static) -> Self {
        Self { fits: Some(Box::new(fits)), ..self }
    }

    fn load(&mut self, job: Arc<Job>, form: Form) -> Result<(Unit, Arc<Job>)> {
        let Job { script: Script { code, path, kind }, options } = &*job;
        let how = format!("{options:?} {kind:?} {form:?} {}", self.engine.identity());
        let key = Key::new("units", &[&compiler::version(), how.as_bytes(), &self.disabled, path, code]);
        if let Some(loaded) = self.loaded.get(&key) {
            return Ok(loaded.clone());
        }
        ensure!(
            self.fits.as_ref().is_none_or(|fits| fits()),
            "this module needs to compile PHP, but another version of phpc built it: build it again"
        );

        let entry = key.read(|| {
            let reduced = (!self.disabled.is_empty()).then(|| runtime::builtins_without(&self.disabled));
            let source = Source { bytes: code, path, kind: *kind };
            let module = compiler::generate(
                &compiler::lower_with(&source, reduced.as_ref().unwrap_or(&runtime::BUILTINS))?,
                *options,
            )?;
            let wasm = match form {
                Form::Plain => module.wasm,
                Form::Resumable => phpc_link::resumable_unit(&module.wasm, false)?,
                Form::Replacement => phpc_link::resumable_unit(&module.wasm, true)?,
            };
            let mut entry = self.engine.precompile(&wasm).with_context(|| {
                format!("internal compiler error: no native code for {}", String::from_utf8_lossy(path))
            })?;
            entry.extend([module.memory_size, module.table_size].map(u32::to_le_bytes).as_flattened());
            Ok(entry)
        })?;
        let (native, sizes) = entry.split_at(entry.len() - 8);
        let [memory_size, table_size] = [0, 1].map(|index| u32::from_le_bytes(sizes.as_chunks().0[index]));
        // SAFETY: it is what the closure above made, and the cache has checked its hash.
        let unit = Unit { module: unsafe { self.engine.load(native) }?, memory_size, table_size };
        Ok(self.loaded.entry(key).or_insert((unit, job)).clone())
    }
}

impl phpc_engine::Compiler for Loader {
    fn compile(&mut self, source: phpc_engine::Source<'_>, resumable: bool) -> Result<Unit> {
        let script = |code: &[u8], path: &[u8], kind| Script { code: code.into(), path: path.into(), kind };
        let script = match source {
            phpc_engine::Source::Entry => self.entry.take().context("the module holds no PHP program")?,
            phpc_engine::Source::File { code, path } => script(code, path, SourceKind::File),
            phpc_engine::Source::Eval { code, path } => script(code, path, SourceKind::Eval),
        };
        let options = Options { optimize: self.optimize, entry_script: matches!(source, phpc_engine::Source::Entry) };
        let (unit, job) =
            self.load(Job { script, options }.into(), if resumable { Form::Resumable } else { Form::Plain })?;
        self.history.extend((!resumable).then_some(job));
        Ok(unit)
    }

    fn make_resumable(&mut self) -> Result<Option<(Module, Vec<Module>)>> {
        if self.fits.is_some() {
            return Ok(None);
        }
        let jobs = std::mem::take(&mut self.history).into_iter();
        let units = jobs.map(|job| Ok(self.load(job, Form::Replacement)?.0.module)).collect::<Result<_>>()?;
        Ok(Some((runtime::load_resumable(&self.engine)?, units)))
    }
}
