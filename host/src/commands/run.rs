//! `phpc run`, and what a built executable does.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use phpc_abi::request::sapi;
use phpc_engine::{Effort, Engine, Module, Process, Rights};
use phpc_frontend::SourceKind;

use super::request;
use crate::bundle::{self, Bundle};
use crate::loader::{Loader, Script};
use crate::{cli, profile, program, runtime, settings};

/// What PHP calls a script that has no file.
const NO_FILE: &str = "Standard input code";
/// The settings that change how code is compiled, with the values that a build assumes.
const COMPILE_TIME_SETTINGS: [(&str, &str); 3] =
    [("disable_functions", ""), ("short_open_tag", "1"), ("zend.script_encoding", "")];

pub fn run(options: cli::Run) -> Result<u8> {
    let request = request::of_options(&options)?;
    run_program(options, request)
}

/// With the variables of a web request, the program answers that.
pub fn run_program(options: cli::Run, request: Option<request::Variables>) -> Result<u8> {
    let optimize = !options.no_optimize;
    let engine = Engine::new(if optimize { Effort::Full } else { Effort::Quick })?;
    let mut settings = settings::parse(&options.settings);
    if let Some(variables) = &request {
        let method = variables.iter().rfind(|(name, _)| name == "REQUEST_METHOD").map(|(_, method)| method.as_bytes());
        let own = phpc_abi::request::settings(sapi::CGI, method.unwrap_or_default());
        settings.extend(own.map(|(name, value)| (name.into(), value.into())));
    }
    let loader = Loader::new(&engine, optimize).with_settings(&settings);

    let mut arguments = options.arguments.clone();
    let path = PathBuf::from(arguments.first().cloned().unwrap_or_default());
    let is_built = options.code.is_none() && is_built(&path);
    let (rights, mut environment) = options.sandbox.choose(is_built)?;
    let request = request.unwrap_or_default();
    environment.retain(|(name, _)| request.iter().all(|(other, _)| other != name));
    environment.extend(request);

    let (module, loader) = if is_built {
        for (name, default) in COMPILE_TIME_SETTINGS {
            if settings.iter().any(|(key, value)| key == name.as_bytes() && value != default.as_bytes()) {
                eprintln!("phpc: warning: {name} comes too late for code that is already built");
            }
        }
        let (module, fits) = load_built(&engine, &path).with_context(|| path.display().to_string())?;
        (module, loader.for_built_module(move || fits))
    } else {
        let Some(script) = read_script(options.code, &mut arguments)? else {
            writeln!(io::stdout(), "Could not open input file: {}", path.display())?;
            return Ok(1);
        };
        ensure!(!script.code.starts_with(b"\0asm"), "{} is WebAssembly: name it NAME.wasm to run it", path.display());
        (runtime::load(&engine)?, loader.for_script(script))
    };
    let process =
        Process { arguments, environment, settings, rights, caps: options.sandbox.caps(), compiler: Box::new(loader) };
    match options.profile {
        Some(path) => profile::run(process, &engine, &module, &path),
        None => process.run(&engine, &module),
    }
}

pub fn run_executable(bundle: Bundle) -> Result<u8> {
    let engine = Engine::new(Effort::Full)?;
    let module = bundle.load(&engine).context("this executable")?;
    let loader = Loader::new(&engine, true).for_built_module(move || bundle.has_our_interface());
    let (arguments, environment) = (env::args_os().collect(), env::vars_os().collect());
    Process {
        arguments,
        environment,
        settings: Vec::new(),
        rights: Rights::User,
        caps: Default::default(),
        compiler: Box::new(loader),
    }
    .run(&engine, &module)
}

pub fn is_built(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "wasm" || end == "cwasm")
}

/// Also gives whether this compiler's code can be linked into the module.
pub fn load_built(engine: &Engine, path: &Path) -> Result<(Module, bool)> {
    let bundle = path.extension().is_some_and(|end| end == "cwasm").then(|| Bundle::open(path)).transpose()?;
    let load =
        |wasm: &[u8]| bundle.as_ref().map_or_else(|| bundle::load_wasm(engine, wasm), |bundle| bundle.load(engine));
    let wasm = match &bundle {
        Some(bundle) if bundle.has_our_interface() => {
            return Ok((bundle.load(engine)?, true));
        }
        Some(bundle) => bundle.wasm()?,
        None => fs::read(path)?,
    };
    if bundle::has_our_interface(&wasm) {
        return Ok((load(&wasm)?, true));
    }
    Ok(match program::rebuild(&wasm)? {
        Some(rebuilt) => (bundle::load_wasm(engine, &rebuilt)?, true),
        None => (load(&wasm)?, false),
    })
}

/// Gives nothing if the script's file cannot be read. Leaves the arguments as `$argv` has them.
fn read_script(code: Option<OsString>, arguments: &mut Vec<OsString>) -> Result<Option<Script>> {
    if let Some(code) = code {
        arguments.insert(0, NO_FILE.into());
        return Ok(Some(Script { code: code.into_vec(), path: "Command line code".into(), kind: SourceKind::Eval }));
    }
    if arguments.is_empty() {
        ensure!(!io::stdin().is_terminal(), "name a script to run, or - to type one");
        arguments.push("-".into());
    }
    if arguments[0] == "-" {
        arguments[0] = NO_FILE.into();
        let mut code = Vec::new();
        io::stdin().read_to_end(&mut code).context("cannot read standard input")?;
        return Ok(Some(Script { code, path: NO_FILE.into(), kind: SourceKind::File }));
    }
    let path = Path::new(&arguments[0]);
    // A pipe, such as /dev/stdin, can be read but has no real path.
    let real_path = path.canonicalize().unwrap_or_else(|_| path.into()).into_os_string().into_vec();
    Ok(fs::read(path).ok().map(|code| Script { code, path: real_path, kind: SourceKind::File }))
}
