//! The `phpc` command: it joins the compiler, the linker and the engine, and is the only part that touches the
//! operating system.

mod bundle;
mod cache;
mod cli;
mod commands;
mod compiler;
mod diagnostics;
mod files;
mod loader;
pub mod phpt;
mod profile;
mod program;
mod project;
mod runtime;
mod sandbox;
mod server;
mod settings;

use std::process::ExitCode;

use anyhow::Result;

use crate::bundle::Bundle;
use crate::cli::Command;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    phpc_engine::tune_allocator();
    let thread = std::thread::Builder::new().stack_size(phpc_engine::STACK_SIZE).spawn(dispatch);
    match thread.map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(status))) => return status.into(),
        Ok(Ok(Err(error))) => eprintln!("phpc: {error:#}"),
        Ok(Err(_panic)) => eprintln!("phpc: internal compiler error"),
        Err(error) => eprintln!("phpc: cannot reserve the program's stack: {error}"),
    }
    ExitCode::FAILURE
}

fn dispatch() -> Result<u8> {
    if let Some(bundle) = Bundle::in_this_executable()? {
        return if bundle.is_server() {
            commands::serve::run_deployed(bundle)
        } else {
            commands::run::run_executable(bundle)
        };
    }
    match Command::of_this_process() {
        Command::Run(options) => commands::run::run(options),
        Command::Build(options) => commands::build::build(&options),
        Command::Cgi(options) => commands::request::cgi(options),
        Command::Serve(options) => commands::serve::serve(options, None),
        Command::Fcgi(options) => commands::serve::fcgi(options, None),
        Command::Deploy(options) => commands::deploy::deploy(&options),
        Command::Test(options) => commands::test::test(&options),
        Command::Init(options) => commands::init::init(&options),
        Command::Lint(options) => commands::lint::lint(&options),
        Command::ValidateManifest(options) => commands::validate_manifest::validate_manifest(&options),
        Command::Doctor => commands::doctor::doctor(),
        Command::Cache(options) => commands::cache::cache(&options),
        Command::Completions(options) => commands::completions::completions(&options),
    }
}
