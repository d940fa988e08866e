//! `phpc build`.

pub mod output;

use std::io::IsTerminal;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use phpc_codegen_wasm::Options;
use phpc_frontend::{Source, ir};

use self::output::Output;
use crate::cli::{self, Stage};
use crate::diagnostics::Report;
use crate::program::{self, Inputs, Settings};
use crate::project::Project;
use crate::runtime::BUILTINS;
use crate::server::site::stored;
use crate::{compiler, diagnostics, files};

pub fn build(options: &cli::Build) -> Result<u8> {
    let mut project = options.project.as_deref().map(Project::read).transpose()?.unwrap_or_default();
    project.entry = options.entry.clone().or(project.entry);
    project.code.extend_from_slice(&options.includes);
    project.assets.extend_from_slice(&options.assets);
    let (entry, prefix) = (project.require_entry()?, options.prefix.as_deref());
    ensure!(prefix.is_none_or(is_plain_absolute), "--prefix takes an absolute path with no `..`, such as /app");
    let output =
        Output::choose(entry, options.output.as_deref().or(project.output.as_deref()), options.target.as_deref())?;

    let Some(unit) = check_entry(entry)? else { return Ok(1) };
    let settings = Settings {
        optimize: !options.no_optimize,
        fibers: options.fibers,
        names: options.names,
        native: !output.is_portable(),
        handles_http: output.is_component(),
    };
    match options.emit {
        Some(Stage::Ir) => return emit(options, &unit.to_string()),
        // Not validated, since this is the way to look at a module that is not valid.
        Some(Stage::Wat) => {
            let module = phpc_codegen_wasm::compile(
                &unit,
                &BUILTINS,
                Options { optimize: settings.optimize, entry_script: true },
            );
            return emit(options, &wasmprinter::print_bytes(module.wasm)?);
        }
        Some(Stage::Map) | None => drop(unit),
    }

    let root = match &options.project {
        Some(folder) => folder.canonicalize()?,
        None => root_of(&entry.canonicalize()?),
    };
    let inputs = Inputs { entry, project: &project, root: &root, prefix, output: Some(output.path()) };
    let program = program::discover(&inputs)?;
    for warning in program.warnings(prefix.unwrap_or(&root), output.is_portable()) {
        eprintln!("phpc: warning: {warning}");
    }
    if options.emit == Some(Stage::Map) {
        return emit(options, &program.explain(settings)?);
    }
    let mut wasm = program.link(settings)?;
    stored::describe(&mut wasm, &inputs, &program, false)?;
    output.write(wasm, settings.optimize)?;
    Ok(0)
}

/// Shows the script's mistakes, and gives nothing if PHP would reject it.
pub fn check_entry(entry: &Path) -> Result<Option<ir::Unit>> {
    let code = files::read(entry)?;
    let path = entry.canonicalize().with_context(|| format!("cannot resolve {}", entry.display()))?;
    let unit = compiler::lower(&Source::file(&code, path.as_os_str().as_bytes()))?;
    let report = Report { path: entry.into(), findings: diagnostics::of(&unit, &code), source: code };
    eprint!("{}", report.render(std::io::stderr().is_terminal()));
    Ok(Some(unit).filter(|unit| !diagnostics::is_rejected(unit)))
}

fn is_plain_absolute(path: &Path) -> bool {
    path.is_absolute() && path.iter().all(|name| name != "..")
}

/// The working directory if the script is under it, and otherwise the script's folder.
fn root_of(script: &Path) -> PathBuf {
    let here = std::env::current_dir().ok().filter(|here| script.starts_with(here));
    here.unwrap_or_else(|| script.parent().unwrap_or(script).into())
}

fn emit(options: &cli::Build, text: &str) -> Result<u8> {
    match &options.output {
        Some(path) => files::write_atomically(path, &[text.as_bytes()], files::DATA)?,
        None => files::print(text)?,
    }
    Ok(0)
}
