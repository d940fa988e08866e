//! Links program modules with the runtime.
//!
//! The runtime comes with its relocations, which make it a graph of functions and statics. The linker keeps what a
//! program can reach in that graph, packs it together with the program's own modules, and writes the tables by which
//! the runtime finds builtins and files by name. The runtime that `phpc run` loads is the same thing with no program
//! and with everything kept.

mod embedded;
mod error;
mod explain;
mod expression;
mod fibers;
mod hints;
mod image;
mod live;
mod merge;
mod named;
mod rewrite;
mod runtime;
mod tables;
mod types;
mod unit;
mod validate;

use phpc_abi::module::BUILTINS_SECTION;
use phpc_codegen_wasm::ProgramModule;
use wasmparser::{Chunk, Parser, Payload};

pub use crate::embedded::embedded_files;
pub use crate::error::Error;
use crate::error::{Result, malformed};
use crate::fibers::Role;
use crate::live::Live;
pub use crate::live::{Needs, Wanted};
use crate::merge::Merger;
use crate::runtime::Runtime;
use crate::unit::ParsedUnit;

/// A compiled file, with the absolute path that it has inside the module.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub path: &'a [u8],
    pub module: &'a ProgramModule,
}

/// An embedded file, likewise.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub path: &'a [u8],
    pub contents: &'a [u8],
}

#[derive(Default)]
pub struct Program<'a> {
    /// The entry script first.
    pub units: Vec<Unit<'a>>,
    pub embedded: Vec<File<'a>>,
    /// Symbolic links, whose contents are the real paths that they lead to.
    pub links: Vec<File<'a>>,
    pub needs: Needs,
    /// Whether to make the code resumable, which fibers need. It is then larger and slower.
    pub fibers: bool,
    /// Whether to write a name section, for debuggers and profilers.
    pub names: bool,
    /// Whether to hint the runtime's branches, which makes its native code faster and the module a little larger.
    pub hints: bool,
}

/// Makes a self-contained WASI command, and validates it.
pub fn link(runtime: &'static [u8], program: &Program) -> Result<Vec<u8>> {
    let wasm = merge(runtime, program)?;
    if program.fibers { fibers::make_resumable(&wasm, Role::Linked { open: program.needs.open }) } else { Ok(wasm) }
}

fn merge(runtime: &'static [u8], program: &Program) -> Result<Vec<u8>> {
    let (runtime, units, live) = analyse(runtime, program)?;
    let mut merger = Merger::place(&runtime, &live, &units, program)?;
    let mut module = merger.write(&program.needs)?;
    if !program.embedded.is_empty() {
        module.section(&embedded::section(&merger));
    }
    if program.names {
        module.section(&validate::name_section(&merger.origins));
    }
    let wasm = module.finish();
    validate::validate(&wasm, &merger.origins, merger.import_count())?;
    Ok(wasm)
}

/// Lists what [`link`] keeps of the runtime, with its size and the reason.
pub fn explain(runtime: &'static [u8], program: &Program) -> Result<String> {
    let (runtime, _, live) = analyse(runtime, program)?;
    Ok(explain::explain(&runtime, &live))
}

fn analyse<'a>(runtime: &'static [u8], program: &Program<'a>) -> Result<(Runtime<'a>, Vec<ParsedUnit<'a>>, Live)> {
    let runtime = Runtime::parse(runtime)?;
    let units = program.units.iter().copied().map(ParsedUnit::parse).collect::<Result<Vec<_>>>()?;
    let live = Live::find(&runtime, &units, &program.needs)?;
    Ok((runtime, units, live))
}

/// The whole runtime with no program, for program modules to be instantiated beside.
pub fn prepare_runtime(runtime: &'static [u8]) -> Result<Vec<u8>> {
    merge(runtime, &no_program(false))
}

/// The twin of the prepared runtime in which fibers work. It imports the other's memory, tables and stack pointer,
/// and instantiating it puts its functions in place of the other's in the table.
pub fn resumable_runtime(runtime: &'static [u8]) -> Result<Vec<u8>> {
    fibers::make_resumable(&merge(runtime, &no_program(true))?, Role::Runtime)
}

/// A program module for a resumable runtime. If the module is `loaded` already, this one has no data, and
/// instantiating it at the same bases only replaces the functions in the table.
pub fn resumable_unit(wasm: &[u8], loaded: bool) -> Result<Vec<u8>> {
    fibers::make_resumable(wasm, Role::Unit { loaded })
}

fn no_program(fibers: bool) -> Program<'static> {
    Program { needs: Needs::everything(), names: true, hints: true, fibers, ..Program::default() }
}

/// The runtime's declarations of its builtins, for the compiler.
pub fn builtins_section(runtime: &'static [u8]) -> Result<&'static [u8]> {
    match custom_section(runtime, BUILTINS_SECTION)? {
        Some(section) => Ok(section),
        None => malformed("the runtime declares no builtins"),
    }
}

/// Finds a section without reading the code.
pub fn custom_section<'a>(mut wasm: &'a [u8], name: &str) -> Result<Option<&'a [u8]>> {
    let mut parser = Parser::new(0);
    while let Chunk::Parsed { consumed, payload } = parser.parse(wasm, true)? {
        wasm = &wasm[consumed..];
        match payload {
            Payload::CodeSectionStart { size, .. } => {
                parser.skip_section();
                wasm = wasm.get(size as usize..).unwrap_or_default();
            }
            Payload::CustomSection(section) if section.name() == name => return Ok(Some(section.data())),
            Payload::End(_) => break,
            _ => {}
        }
    }
    Ok(None)
}
