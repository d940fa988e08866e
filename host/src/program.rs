//! A whole program: finding its files, compiling them, and linking them into one module.

mod archive;
mod component;
mod discovery;
mod extensions;
mod facts;
mod host_features;
mod lint;
mod names;
mod needs;
mod prelude;
mod tree;
mod usage;
mod warnings;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use phpc_codegen_wasm::{FunctionOrigin, Options, ProgramModule};
use phpc_frontend::Source;
use phpc_link::{File, Needs, Unit};
use rayon::prelude::*;

pub use self::archive::rebuild;
pub use self::discovery::{Inputs, discover};
use self::facts::Facts;
pub use self::lint::lint_requirements;
pub use self::tree::is_code;
use crate::cache::Key;
use crate::project::Project;
use crate::{compiler, runtime};

/// The compiler recurses as deeply as the source nests.
const WORKER_STACK_SIZE: usize = 256 << 20;
/// In bytes of Wasm. Larger files are mostly generated, with a function for each case that could arise.
const LARGEST_FAST_LIBRARY_FILE: usize = 1 << 20;

/// Files by the paths that they have inside the module.
type Files = BTreeMap<Vec<u8>, Vec<u8>>;

struct Script {
    path: Vec<u8>,
    code: Vec<u8>,
    facts: Facts,
    is_library: bool,
    /// Whether it is seen to be.
    is_used: bool,
}

impl Script {
    fn new(path: Vec<u8>, code: Vec<u8>) -> Result<Self> {
        let facts = Facts::of(&compiler::lower(&Source::file(&code, &path))?);
        Ok(Self { path, code, facts, is_library: false, is_used: true })
    }

    /// Without the optional passes code is less than half the size, which suits a file of which little or nothing runs.
    fn compile(&self, options: Options) -> Result<ProgramModule> {
        let fast = self.is_used.then(|| self.compile_as(options)).transpose()?;
        let fitting = fast.filter(|module| !self.is_library || module.wasm.len() <= LARGEST_FAST_LIBRARY_FILE);
        fitting.map_or_else(|| self.compile_as(Options { optimize: false, ..options }), Ok)
    }

    fn compile_as(&self, options: Options) -> Result<ProgramModule> {
        let key =
            Key::new("objects", &[&compiler::version(), format!("{options:?}").as_bytes(), &self.path, &self.code]);
        let entry = key.read(|| {
            let module = compiler::generate(&compiler::lower(&Source::file(&self.code, &self.path))?, options)?;
            let origins: Vec<_> = module.origins.iter().map(|origin| (&origin.name, origin.line)).collect();
            let head = (module.memory_size, module.table_size, origins, module.is_all_long);
            Ok([serde_json::to_vec(&head)?, module.wasm].concat())
        })?;
        let mut head = serde_json::Deserializer::from_slice(&entry).into_iter::<(u32, u32, Vec<(String, u32)>, bool)>();
        let (memory_size, table_size, origins, is_all_long) = head.next().context("an empty entry in the cache")??;
        let origins = origins.into_iter().map(|(name, line)| FunctionOrigin { name, line }).collect();
        Ok(ProgramModule { wasm: entry[head.byte_offset()..].to_vec(), memory_size, table_size, origins, is_all_long })
    }
}

#[derive(Default)]
pub struct Program {
    /// The entry script first.
    scripts: Vec<Script>,
    embedded: Files,
    /// Symbolic links, each with the real path that it leads to.
    links: Files,
    /// Whether it may include a file that is not among the scripts.
    includes_others: bool,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub optimize: bool,
    /// Whether to support fibers even if no code is seen to make one.
    pub fibers: bool,
    pub names: bool,
    /// Whether it is to become native code here, so that speed matters more than a few percent of size.
    pub native: bool,
    /// Whether to make a `wasi:http` component.
    pub handles_http: bool,
}

/// The autoloader that a build would write for the project, if it needs one.
pub fn prelude_of(project: &Project, root: &Path) -> Result<Option<Vec<u8>>> {
    if project.autoloaded.is_empty() && project.preloaded.is_empty() {
        return Ok(None);
    }
    let own =
        Project { autoloaded: project.autoloaded.clone(), preloaded: project.preloaded.clone(), ..Project::default() };
    let mut program =
        discover(&Inputs { entry: project.require_entry()?, project: &own, root, prefix: None, output: None })?;
    Ok(program.scripts.pop().map(|prelude| prelude.code))
}

/// Maps items on every core.
fn in_parallel<T: Send, U: Send>(
    items: Vec<T>,
    label: &'static str,
    work: impl Fn(T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    if items.len() < 2 {
        return items.into_iter().map(work).collect();
    }
    // It draws only on a terminal.
    let progress = ProgressBar::new(items.len() as u64).with_message(label);
    progress.set_style(ProgressStyle::with_template("{msg} {pos}/{len} {wide_bar}")?);
    let pool = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_SIZE).build()?;
    let results = pool.install(|| items.into_par_iter().map(|item| work(item).inspect(|_| progress.inc(1))).collect());
    progress.finish_and_clear();
    results
}

impl Program {
    fn with_linker<T>(&self, settings: Settings, link: impl FnOnce(&phpc_link::Program) -> Result<T>) -> Result<T> {
        let modules = in_parallel(self.scripts.iter().collect(), "Compiling", |script| {
            script.compile(Options { optimize: settings.optimize, entry_script: self.scripts.len() == 1 })
        })?;
        fn files(files: &Files) -> Vec<File<'_>> {
            files.iter().map(|(path, contents)| File { path, contents }).collect()
        }
        link(&phpc_link::Program {
            units: self
                .scripts
                .iter()
                .zip(&modules)
                .map(|(script, module)| Unit { path: &script.path, module })
                .collect(),
            embedded: files(&self.embedded),
            links: files(&self.links),
            needs: Needs { handles_http: settings.handles_http, ..needs::of(self) },
            fibers: settings.fibers || self.scripts.iter().any(|script| script.facts.makes_fibers),
            names: settings.names,
            hints: settings.native && settings.optimize,
        })
    }

    pub fn script_paths(&self) -> impl Iterator<Item = &[u8]> {
        self.scripts.iter().map(|script| &script.path[..])
    }

    pub fn link(&self, settings: Settings) -> Result<Vec<u8>> {
        self.with_linker(settings, |linked| {
            let mut wasm = phpc_link::link(runtime::wasm(), linked)?;
            if settings.handles_http {
                return component::wrap(wasm);
            }
            if linked.needs.open {
                archive::append(&mut wasm, self, settings);
            }
            Ok(wasm)
        })
    }

    /// What the linker keeps of the runtime, and why.
    pub fn explain(&self, settings: Settings) -> Result<String> {
        self.with_linker(settings, |linked| Ok(phpc_link::explain(runtime::wasm(), linked)?))
    }
}
