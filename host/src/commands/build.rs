//! `phpc build`.

mod output;

use std::io::Write;
use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, Result};
use phpc_codegen_wasm::Options;
use phpc_frontend::Source;
use phpc_link::{Needs, Program, Unit};

use self::output::Output;
use crate::cli::{self, Stage};
use crate::runtime::{self, BUILTINS};
use crate::{compiler, diagnostics, files};

pub fn build(options: &cli::Build) -> Result<u8> {
    let output = Output::choose(&options.entry, options.output.as_deref(), options.target.as_deref())?;
    let code = files::read(&options.entry)?;
    let path = options.entry.canonicalize().with_context(|| format!("cannot resolve {}", options.entry.display()))?;
    let path = path.as_os_str().as_bytes();

    let unit = compiler::lower(&Source::file(&code, path))?;
    eprint!("{}", diagnostics::render(&unit, &code, &options.entry.to_string_lossy()));
    if diagnostics::is_rejected(&unit) {
        return Ok(1);
    }
    let generation = Options { optimize: !options.no_optimize, entry_script: true };
    match options.emit {
        Some(Stage::Ir) => return emit(options, &unit.to_string()),
        // Not validated, since this is the way to look at a module that is not valid.
        Some(Stage::Wat) => {
            return emit(
                options,
                &wasmprinter::print_bytes(phpc_codegen_wasm::compile(&unit, &BUILTINS, generation).wasm)?,
            );
        }
        Some(Stage::Map) | None => {}
    }

    let module = compiler::generate(&unit, generation)?;
    let needs = Needs::everything();
    let program =
        Program { units: vec![Unit { path, module: &module }], needs, names: options.names, ..Program::default() };
    if options.emit == Some(Stage::Map) {
        return emit(options, &phpc_link::explain(runtime::wasm(), &program)?);
    }
    output.write(phpc_link::link(runtime::wasm(), &program)?, generation.optimize)?;
    Ok(0)
}

fn emit(options: &cli::Build, text: &str) -> Result<u8> {
    match &options.output {
        Some(path) => files::write_atomically(path, &[text.as_bytes()], files::DATA)?,
        None => match std::io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
            outcome => outcome?,
        },
    }
    Ok(0)
}
