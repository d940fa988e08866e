//! The command lines of the servers.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, value_parser};

use crate::sandbox::Sandbox;

/// Serves the application that this executable holds.
#[derive(Parser)]
#[command(version)]
pub enum Deployed {
    /// Serve over HTTP, which is the default
    #[command(after_help = "")]
    Serve(Serve),
    /// Serve over FastCGI
    #[command(after_help = "")]
    Fcgi(FastCgi),
}

impl Deployed {
    pub fn of_this_process() -> Self {
        let mut words: Vec<OsString> = std::env::args_os().collect();
        let is_known = |word: &str| Self::has_subcommand(word) || ["-h", "--help", "-V", "--version"].contains(&word);
        if !words.get(1).and_then(|word| word.to_str()).is_some_and(is_known) {
            words.insert(words.len().min(1), "serve".into());
        }
        Self::parse_from(words)
    }
}

#[derive(Args)]
pub struct Server {
    /// Set an ini setting
    #[arg(short = 'd', value_name = "KEY[=VALUE]")]
    pub settings: Vec<OsString>,
    /// How many scripts may run at once [default: four for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub workers: Option<u16>,
    /// Seconds for which a client may send or take nothing
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    pub timeout: u32,
    /// Compile quickly to slow code
    #[arg(long)]
    pub no_optimize: bool,
    #[command(flatten)]
    pub sandbox: Sandbox,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc serve
  phpc serve 0.0.0.0:8000 public router.php
  phpc serve --dir data::/app/var app.wasm")]
pub struct Serve {
    /// In any order: HOST:PORT [default: 127.0.0.1:8080]; a project or a document root [default: this folder]; and a
    /// router script, a .wasm or a .cwasm
    #[arg(value_name = "ADDRESS|FOLDER|FILE")]
    pub words: Vec<PathBuf>,
    /// The document root, even if it looks like a project
    #[arg(short = 't', long, value_name = "DIR")]
    pub docroot: Option<PathBuf>,
    /// Log only errors, not each request
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub shared: Server,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc fcgi
  phpc fcgi --listen /run/app.sock app.cwasm")]
pub struct FastCgi {
    /// HOST:PORT, or the path of a Unix socket
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:9000")]
    pub listen: String,
    /// The permissions of a Unix socket
    #[arg(long, value_name = "OCTAL", default_value = "660", value_parser = |text: &str| u32::from_str_radix(text, 8))]
    pub socket_mode: u32,
    /// A project, a document root, a .wasm or a .cwasm [default: whatever script the web server names]
    pub target: Option<PathBuf>,
    #[command(flatten)]
    pub shared: Server,
}

#[derive(Args)]
#[command(after_help = "Examples:
  phpc deploy -o dist
  phpc deploy --oci -o dist app")]
pub struct Deploy {
    /// A project or a document root
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// The folder to write. What an application has stored there is kept
    #[arg(short, long, value_name = "DIR", default_value = "dist")]
    pub output: PathBuf,
    /// Add a Dockerfile
    #[arg(long)]
    pub oci: bool,
    /// Compile quickly to slow code
    #[arg(long)]
    pub no_optimize: bool,
}
