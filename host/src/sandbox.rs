//! The options that decide what a program may reach.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use phpc_engine::{Grant, Rights};

#[derive(Args)]
#[group(skip)]
pub struct Sandbox {
    /// Give a script no files, variables or processes but those granted
    #[arg(long)]
    sandbox: bool,
    /// Grant a directory, at its own path or at GUEST. Implies --sandbox
    #[arg(long = "dir", value_name = "HOST[::GUEST]")]
    directories: Vec<String>,
    /// Grant an environment variable, or set one. Implies --sandbox
    #[arg(long = "env", value_name = "NAME[=VALUE]")]
    variables: Vec<OsString>,
    /// Give a built module all of your rights, as a script has
    #[arg(long, conflicts_with_all = ["sandbox", "directories", "variables"])]
    allow_all: bool,
}

impl Sandbox {
    /// Gives the program's rights and its environment.
    pub fn choose(&self, is_built: bool) -> Result<(Rights, Vec<(OsString, OsString)>)> {
        let is_asked_for = self.sandbox || !self.directories.is_empty() || !self.variables.is_empty();
        Ok(if !self.allow_all && (is_built || is_asked_for) {
            (sandbox(&self.directories)?, self.variables.iter().filter_map(|option| variable(option)).collect())
        } else {
            (Rights::User, env::vars_os().collect())
        })
    }
}

/// A directory without a guest path is granted at its own. Relative paths then mean what they do outside; otherwise
/// they start from the root.
fn sandbox(directories: &[String]) -> Result<Rights> {
    let keeps_paths = directories.iter().any(|option| !option.contains("::"));
    let working_directory = if keeps_paths { env::current_dir().context("no working directory")? } else { "/".into() };
    let grant = |option: &String| {
        let (host, guest) = option.split_once("::").unwrap_or((option, option));
        let mut path = PathBuf::new();
        for component in working_directory.join(guest).components() {
            if component == Component::ParentDir { _ = path.pop() } else { path.push(component) }
        }
        let guest = path.to_str().with_context(|| format!("WASI cannot name {}: it is not UTF-8", path.display()))?;
        Ok(Grant { host: host.into(), guest: guest.into() })
    };
    Ok(Rights::Sandbox { grants: directories.iter().map(grant).collect::<Result<_>>()?, working_directory })
}

fn variable(option: &OsStr) -> Option<(OsString, OsString)> {
    let mut parts = option.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    let name = parts.next()?;
    Some((name.into(), parts.next().map(Into::into).or_else(|| env::var_os(name))?))
}
