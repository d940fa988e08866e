//! The command line.

mod server;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, ValueEnum};

pub use self::server::{Deploy, Deployed, FastCgi, Serve, Server};
use crate::commands::init::Profile;
use crate::sandbox::Sandbox;

/// Compiles PHP ahead of time to WebAssembly.
#[derive(Parser)]
#[command(name = "phpc", version)]
pub enum Command {
    /// Run a PHP script as `php` does, or a built .wasm or .cwasm in a sandbox
    Run(Run),
    /// Compile a PHP program to a .wasm, a .cwasm or an executable
    Build(Build),
    /// Answer one request as a CGI program
    Cgi(Cgi),
    /// Serve a web application over HTTP, as `php -S` does
    Serve(Serve),
    /// Serve a web application over FastCGI, as php-fpm does
    Fcgi(FastCgi),
    /// Write a folder that serves a web application without phpc or PHP
    Deploy(Deploy),
    /// Run .phpt tests
    Test(Test),
    /// Start a project
    Init(Init),
    /// Report mistakes in PHP files, and what will not work once they are built
    Lint(Lint),
    /// Check a project's phpc.json
    ValidateManifest(ValidateManifest),
    /// Check that phpc works on this machine
    #[command(after_help = "Examples:\n  phpc doctor")]
    Doctor,
    /// Show or empty the cache of compiled code
    Cache(Cache),
    /// Print a script that makes a shell complete phpc's commands
    Completions(Completions),
}

impl Command {
    /// Programs start `PHP_BINARY` with the options of `php`, and so does a `#!` line. Those mean `phpc run`.
    pub fn of_this_process() -> Self {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        let is_for_php = |word: &OsString| match word.as_encoded_bytes() {
            [b'-', b'd' | b'n' | b'r', ..] | b"-" => true,
            _ => !word.to_str().is_some_and(Self::has_subcommand) && Path::new(word).is_file(),
        };
        if let Some(word) = words.get_mut(1).filter(|word| *word == "-S") {
            *word = "serve".into();
        } else if words.get(1).is_some_and(is_for_php) {
            words.insert(1, "run".into());
        }
        Self::parse_from(words)
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc run script.php an-argument
  phpc run -r 'echo PHP_VERSION;'
  phpc run -q 'id=7' -p 'name=Ada' page.php
  phpc run --dir data --env LANG app.wasm")]
pub struct Run {
    /// Set an ini setting
    #[arg(short = 'd', value_name = "KEY[=VALUE]")]
    pub settings: Vec<OsString>,
    /// Run this code, which has no opening tag
    #[arg(short = 'r', value_name = "CODE", allow_hyphen_values = true)]
    pub code: Option<OsString>,
    /// Answer a web request with this query string, and print the response
    #[arg(short, long, value_name = "QUERY")]
    pub query: Option<OsString>,
    /// Answer a POST request with this body: a form, unless CONTENT_TYPE is set
    #[arg(short = 'p', long = "post", value_name = "BODY")]
    pub body: Option<OsString>,
    #[command(flatten)]
    pub sandbox: Sandbox,
    /// Compile quickly to slow code
    #[arg(long)]
    pub no_optimize: bool,
    /// Measure the time by function, and write the stacks to a file
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true, default_missing_value = "phpc.folded")]
    pub profile: Option<PathBuf>,
    /// As in `php`: read no php.ini, which phpc never does
    #[arg(short = 'n', hide = true)]
    pub no_ini: bool,
    /// The script or module, or - for standard input; then its arguments
    #[arg(value_name = "FILE", trailing_var_arg = true)]
    pub arguments: Vec<OsString>,
}

#[derive(Args)]
#[command(
    mut_arg("code", |arg| arg.hide(true)),
    mut_arg("query", |arg| arg.hide(true)),
    mut_arg("body", |arg| arg.hide(true)),
    mut_arg("arguments", |arg| arg.help("The script or module [default: the variable SCRIPT_FILENAME]")),
    after_help = "Examples:\n  REQUEST_METHOD=GET QUERY_STRING=name=Ada phpc cgi page.php"
)]
pub struct Cgi {
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc build -o app.wasm script.php
  phpc build --embed templates -o app main.php
  phpc build --project")]
pub struct Build {
    /// The script that the program starts with
    #[arg(value_name = "FILE", required_unless_present = "project")]
    pub entry: Option<PathBuf>,
    /// Build what the phpc.json and composer.json in a folder describe
    #[arg(long, value_name = "DIR", num_args = 0..=1, default_missing_value = ".")]
    pub project: Option<PathBuf>,
    /// Compile this file, or the PHP files in this folder, into the program
    #[arg(long = "include", value_name = "PATH")]
    pub includes: Vec<PathBuf>,
    /// Put this file, or all files in this folder, into the program as data
    #[arg(long = "embed", value_name = "PATH")]
    pub assets: Vec<PathBuf>,
    /// The path by which the program sees the project's folder [default: the one that it has now]
    #[arg(long, value_name = "PATH")]
    pub prefix: Option<PathBuf>,
    /// Support fibers even if the code has no `new Fiber`
    #[arg(long)]
    pub fibers: bool,
    /// What to write: NAME.wasm, NAME.cwasm, or an executable [default: the script's name with .wasm or .cwasm]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// wasm32, wasi-http, x86_64, aarch64 or a full triple [default: wasm32 for a .wasm, otherwise this machine]
    #[arg(long)]
    pub target: Option<String>,
    /// Print a stage of the compilation instead of building
    #[arg(long, value_name = "STAGE", conflicts_with = "target")]
    pub emit: Option<Stage>,
    /// Compile quickly to slow code
    #[arg(long)]
    pub no_optimize: bool,
    /// Keep the names of functions, for profilers and debuggers
    #[arg(long)]
    pub names: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Stage {
    /// The script's intermediate representation
    Ir,
    /// The script's own module, before linking, as text
    Wat,
    /// What the linker keeps of the runtime, and why
    Map,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc test --diff tests")]
pub struct Test {
    /// Test files, or folders to search for them
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Build each test into a module and run that
    #[arg(long)]
    pub built: bool,
    /// Compile without the optional passes
    #[arg(long, conflicts_with = "built")]
    pub no_optimize: bool,
    /// Set an ini setting for every test
    #[arg(short = 'd', value_name = "KEY[=VALUE]")]
    pub settings: Vec<String>,
    /// How many tests to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<std::num::NonZeroUsize>,
    /// Seconds that one test may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    pub timeout: u32,
    /// Show how each failed test's output differs
    #[arg(long)]
    pub diff: bool,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc init app
  phpc init --profile composer app")]
pub struct Init {
    /// The kind of project
    #[arg(long, value_name = "NAME", default_value = "cli")]
    pub profile: Profile,
    /// Replace files that exist
    #[arg(long)]
    pub force: bool,
    /// Where to put it
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc lint script.php
  phpc lint --json --project app")]
pub struct Lint {
    /// Print the findings as JSON
    #[arg(long)]
    pub json: bool,
    /// The project that the files are part of [default: this folder, if no file is named]
    #[arg(long, value_name = "DIR", num_args = 0..=1, default_missing_value = ".")]
    pub project: Option<PathBuf>,
    /// PHP files, or folders of them [default: the project's own]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc validate-manifest app
  phpc validate-manifest --schema > phpc.schema.json")]
pub struct ValidateManifest {
    /// Print the JSON Schema of phpc.json instead
    #[arg(long, conflicts_with = "folder")]
    pub schema: bool,
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc cache info
  phpc cache clean")]
pub struct Cache {
    pub action: CacheAction,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CacheAction {
    /// Show its folder, its size and its limit
    Info,
    /// Delete all that it holds
    Clean,
}

#[derive(Args)]
#[command(after_help = "Examples:
  source <(phpc completions bash)
  phpc completions fish > ~/.config/fish/completions/phpc.fish")]
pub struct Completions {
    pub shell: clap_complete::Shell,
}
