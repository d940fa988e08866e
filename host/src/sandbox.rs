//! The options that decide what a program may reach.

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use phpc_engine::{Caps, Grant, Rights};

use crate::settings;

#[derive(Args)]
#[group(skip)]
pub struct Sandbox {
    /// Give a script no files, variables or processes but those granted
    #[arg(long)]
    sandbox: bool,
    /// Grant a directory, at its own path or at GUEST. Implies --sandbox
    #[arg(long = "dir", value_name = "HOST[::GUEST]")]
    directories: Vec<String>,
    /// The same, for reading only
    #[arg(long = "read-dir", value_name = "HOST[::GUEST]")]
    read_only_directories: Vec<String>,
    /// Grant an environment variable, or set one. Implies --sandbox
    #[arg(long = "env", value_name = "NAME[=VALUE]")]
    variables: Vec<OsString>,
    /// Give a built module all of your rights, as a script has
    #[arg(long, conflicts_with_all = ["sandbox", "directories", "read_only_directories", "variables"])]
    allow_all: bool,
    /// Cap the memory, such as at 256M, whatever the program sets
    #[arg(long, value_name = "SIZE", value_parser = memory_cap)]
    max_memory: Option<usize>,
    /// Cap the time on the clock, whatever the program sets
    #[arg(long, value_name = "SECONDS", value_parser = time_cap)]
    max_time: Option<Duration>,
}

impl Sandbox {
    /// Gives the program's rights and its environment.
    pub fn choose(&self, is_built: bool) -> Result<(Rights, Vec<(OsString, OsString)>)> {
        let is_asked_for = self.sandbox || self.directories().next().is_some() || !self.variables.is_empty();
        Ok(if !self.allow_all && (is_built || is_asked_for) {
            (self.rights()?, self.variables.iter().filter_map(|option| variable(option)).collect())
        } else {
            (Rights::User, env::vars_os().collect())
        })
    }

    pub fn caps(&self) -> Caps {
        Caps { memory: self.max_memory, time: self.max_time }
    }

    /// Each with whether it is writable.
    fn directories(&self) -> impl Iterator<Item = (&String, bool)> {
        let writable = self.directories.iter().map(|option| (option, true));
        writable.chain(self.read_only_directories.iter().map(|option| (option, false)))
    }

    /// A directory without a guest path is granted at its own. Relative paths then mean what they do outside; otherwise
    /// they start from the root.
    fn rights(&self) -> Result<Rights> {
        let keeps_paths = self.directories().any(|(option, _)| !option.contains("::"));
        let working_directory =
            if keeps_paths { env::current_dir().context("no working directory")? } else { "/".into() };
        let grant = |(option, is_writable): (&String, bool)| {
            let (host, guest) = option.split_once("::").unwrap_or((option, option));
            let mut path = PathBuf::new();
            for component in working_directory.join(guest).components() {
                if component == Component::ParentDir { _ = path.pop() } else { path.push(component) }
            }
            Grant::open(host.as_ref(), &path, is_writable)
        };
        let rights =
            Rights::Sandbox { grants: self.directories().map(grant).collect::<Result<_>>()?, working_directory };
        rights.check().map(|()| rights)
    }
}

fn memory_cap(text: &str) -> Result<usize> {
    /// The runtime needs most of it before any PHP runs.
    const SMALLEST: u64 = 32 << 20;
    let bytes = settings::quantity(text.as_bytes()).filter(|&bytes| bytes >= SMALLEST);
    Ok(bytes.context("it takes a size of at least 32M, such as 256M or 1G")?.try_into()?)
}

fn time_cap(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).context("it takes seconds from 0.001 to a billion, such as 30 or 0.5")
}

fn variable(option: &OsStr) -> Option<(OsString, OsString)> {
    let mut parts = option.as_bytes().splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
    let name = parts.next()?;
    Some((name.into(), parts.next().map(Into::into).or_else(|| env::var_os(name))?))
}
