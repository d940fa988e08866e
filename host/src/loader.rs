//! Compiles what a running program asks for: its entry script, included files and `eval`.

mod entry;
mod eval;
mod prefetch;
mod shared;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use phpc_codegen_wasm::{Options, ProgramModule};
use phpc_engine::{Effort, Engine, Module, Unit};
use phpc_frontend::{Dialect, Source, SourceKind};

use self::prefetch::Prefetch;
pub use self::shared::SharedUnits;
use crate::cache::Key;
use crate::{compiler, runtime};

/// The cache's folder of compiled files.
const UNITS: &str = "units";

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

/// A unit that is not yet native code.
struct Compiled {
    wasm: Vec<u8>,
    memory_size: u32,
    table_size: u32,
    is_all_long: bool,
    path: String,
}

impl Compiled {
    fn into_entry(self, engine: &Engine) -> Result<Vec<u8>> {
        let compiler = if self.is_all_long { &engine.with_effort(Effort::Quick)? } else { engine };
        let native = compiler.precompile(&self.wasm);
        let native = native.with_context(|| format!("internal compiler error: no native code for {}", self.path))?;
        Ok(entry::encode(native, self.memory_size, self.table_size))
    }
}

pub struct Loader {
    engine: Engine,
    /// What every unit's key depends on.
    version: OnceCell<Vec<u8>>,
    optimize: bool,
    /// The setting `disable_functions`.
    disabled: Vec<u8>,
    dialect: Dialect,
    entry: Option<Script>,
    /// For a built module, whether code from this compiler fits its runtime.
    fits: Option<Box<dyn Fn() -> bool + Send>>,
    loaded: HashMap<Key, (Unit, Arc<Job>)>,
    /// Each plain unit that has been handed out, in order.
    history: Vec<Arc<Job>>,
    prefetch: Option<Prefetch>,
    shared: Option<SharedUnits>,
}

impl Loader {
    pub fn new(engine: &Engine, optimize: bool) -> Self {
        Self {
            engine: engine.clone(),
            version: OnceCell::new(),
            optimize,
            disabled: Vec::new(),
            dialect: Dialect::default(),
            entry: None,
            fits: None,
            loaded: HashMap::new(),
            history: Vec::new(),
            prefetch: None,
            shared: None,
        }
    }

    /// Takes note of the settings that change how code is compiled.
    pub fn with_settings(self, settings: &[(Vec<u8>, Vec<u8>)]) -> Self {
        let disabled = settings.iter().rfind(|(name, _)| name == b"disable_functions");
        let disabled = disabled.map(|(_, list)| list.clone()).unwrap_or_default();
        Self { disabled, dialect: Dialect::from_settings(settings), ..self }
    }

    pub fn for_script(self, script: Script) -> Self {
        let prefetch = script.path.starts_with(b"/").then(|| Prefetch::of(&script.path)).flatten();
        Self { entry: Some(script), prefetch, ..self }
    }

    pub fn sharing(self, units: &SharedUnits) -> Self {
        Self { shared: Some(units.clone()), ..self }
    }

    pub fn for_built_module(self, fits: impl Fn() -> bool + Send + 'static) -> Self {
        Self { fits: Some(Box::new(fits)), ..self }
    }

    fn load(&mut self, job: Arc<Job>, form: Form) -> Result<(Unit, Arc<Job>)> {
        let Job { script: Script { code, path, kind }, options } = &*job;
        let version =
            self.version.get_or_init(|| [compiler::version(), self.engine.identity().to_le_bytes().into()].concat());
        let how = format!("{options:?} {kind:?} {form:?} {:?}", self.dialect);
        let key = Key::new(UNITS, &[version, how.as_bytes(), &self.disabled, path, code]);
        if let Some(loaded) = self.loaded.get(&key) {
            return Ok(loaded.clone());
        }
        ensure!(
            self.fits.as_ref().is_none_or(|fits| fits()),
            "this module needs to compile PHP, but another version of phpc built it: build it again"
        );

        let prefetch = self.prefetch.as_mut().filter(|_| !options.entry_script && *kind != SourceKind::Eval);
        let prefetched = prefetch.and_then(|prefetch| prefetch.take(&self.engine, key));
        let load =
            || entry::decode(&self.engine, &key.read(|| self.compile_job(&job, form)?.into_entry(&self.engine))?);
        let unit = match (prefetched, &self.shared) {
            (Some(unit), _) => unit,
            _ if *kind == SourceKind::Eval => eval::load(&self.engine, key, || self.compile_job(&job, form))?,
            (None, Some(shared)) => shared.get([how.as_bytes(), path].concat(), key, load)?,
            (None, None) => load()?,
        };
        Ok(self.loaded.entry(key).or_insert((unit, job)).clone())
    }

    fn compile_job(&self, Job { script, options }: &Job, form: Form) -> Result<Compiled> {
        let reduced = (!self.disabled.is_empty()).then(|| runtime::builtins_without(&self.disabled));
        let source = Source { bytes: &script.code, path: &script.path, kind: script.kind, dialect: self.dialect };
        let unit = compiler::lower_with(&source, reduced.as_ref().unwrap_or(&runtime::BUILTINS))?;
        let module = compiler::generate(&unit, *options)?;
        let wasm = match form {
            Form::Plain => module.wasm,
            Form::Resumable => phpc_link::resumable_unit(&module.wasm, false)?,
            Form::Replacement => phpc_link::resumable_unit(&module.wasm, true)?,
        };
        let path = String::from_utf8_lossy(&script.path).into_owned();
        let ProgramModule { memory_size, table_size, is_all_long, .. } = module;
        Ok(Compiled { wasm, memory_size, table_size, is_all_long, path })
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

    fn finish(&mut self) {
        self.prefetch = None;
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
