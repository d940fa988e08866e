//! What is being served, and how a request is put to it.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use bytes::Bytes;
use phpc_abi::request::{self, AFTER_ROUTER_SETTING, NO_SCRIPT, SCRIPT_SETTING, SERVER_DEFAULTS};
use phpc_engine::{Caps, Engine, Exchange, Module, Output, Process, Rights, Worker};
use tempfile::TempDir;

use super::site::Site;
use crate::loader::{Loader, SharedUnits};
use crate::settings::{self, Settings};

const DEFAULT_MAX_BODY: u64 = 8 << 20;

pub enum Program {
    /// The runtime alone, which compiles scripts from the disk.
    Sources(Module),
    Built {
        module: Module,
        /// Whether this compiler's code can be linked into it.
        fits: bool,
    },
}

/// A folder of the server's own, for uploads.
pub struct Temporary {
    pub host: PathBuf,
    /// As the program sees it.
    pub guest: PathBuf,
}

impl Temporary {
    /// A new one in the folder that the program sees as `guest`.
    pub fn within(host: &Path, guest: &Path) -> Result<Self> {
        let made = tempfile::Builder::new().prefix("phpc-server-").tempdir_in(host);
        let host = made.with_context(|| format!("cannot create a folder in {}", host.display()))?.keep();
        Ok(Self { guest: guest.join(host.file_name().unwrap_or_default()), host })
    }

    pub(super) fn clean_up(&self) {
        _ = fs::remove_dir_all(&self.host);
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        self.clean_up();
    }
}

pub struct Application {
    pub engine: Engine,
    pub program: Program,
    /// Without one, a FastCGI client names the script.
    pub site: Option<Site>,
    pub rights: Rights,
    pub caps: Caps,
    pub environment: Vec<(OsString, OsString)>,
    pub settings: Settings,
    pub optimize: bool,
    pub temporary: Temporary,
    pub units: SharedUnits,
}

/// CGI's variables, in order.
#[derive(Debug, Default, PartialEq)]
pub struct Variables(pub Vec<(Vec<u8>, Vec<u8>)>);

impl Variables {
    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().rfind(|(known, _)| known == name.as_bytes()).map(|(_, value)| &value[..])
    }

    pub fn push(&mut self, name: &str, value: impl AsRef<[u8]>) {
        self.0.push((name.into(), value.as_ref().into()));
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| known != name.as_bytes());
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<[u8]>) {
        self.remove(name);
        self.push(name, value);
    }
}

pub enum Scripts {
    One(PathBuf),
    /// The second runs if the first returns false.
    Routed(PathBuf, Option<PathBuf>),
}

/// A request for a script.
pub struct Call {
    pub sapi: &'static str,
    pub scripts: Scripts,
    pub variables: Variables,
    pub body: Bytes,
}

impl Application {
    fn setting(&self, name: &str) -> Option<&[u8]> {
        self.settings.iter().rfind(|(known, _)| known == name.as_bytes()).map(|(_, value)| &value[..])
    }

    /// In bytes. As in PHP, zero means any size.
    pub(super) fn max_body(&self) -> Result<u64> {
        let size = self.setting("post_max_size").map_or(Some(DEFAULT_MAX_BODY), settings::quantity);
        size.map(|size| if size == 0 { u64::MAX } else { size }).context("post_max_size takes a size, such as 8M")
    }

    pub(super) fn hides_php(&self) -> bool {
        matches!(self.setting("expose_php"), Some(b"" | b"0"))
    }

    fn own_directory(&self) -> Result<PathBuf> {
        match &self.rights {
            Rights::User => std::env::current_dir().context("no working directory"),
            Rights::Sandbox { working_directory, .. } => Ok(working_directory.clone()),
        }
    }

    pub(super) fn worker(self: &std::sync::Arc<Self>) -> Result<Worker> {
        let (Program::Sources(module) | Program::Built { module, .. }) = &self.program;
        let this = self.clone();
        Worker::new(&self.engine, module, move || this.process())
    }

    fn process(&self) -> Process {
        let loader = Loader::new(&self.engine, self.optimize).with_settings(&self.settings).sharing(&self.units);
        let compiler = Box::new(match self.program {
            Program::Sources(_) => loader,
            Program::Built { fits, .. } => loader.for_built_module(move || fits),
        });
        let (arguments, environment, settings) = Default::default();
        Process { arguments, environment, settings, rights: self.rights.clone(), caps: self.caps, compiler }
    }

    /// Also gives the folder for the request's uploads, which takes them along even if the script never ends well.
    pub(super) fn exchange(
        &self,
        call: Call,
        received: Instant,
        output: Output,
    ) -> Result<(Exchange, Option<TempDir>)> {
        let Call { sapi, scripts, mut variables, body } = call;
        let mut settings: Settings = Vec::new();
        let mut set = |name: &str, value: &[u8]| settings.push((name.into(), value.into()));
        let defaults = SERVER_DEFAULTS.into_iter().filter(|(name, _)| self.setting(name).is_none());
        for (name, value) in
            request::settings(sapi, variables.get("REQUEST_METHOD").unwrap_or_default()).chain(defaults)
        {
            set(name, value.as_bytes());
        }

        let is_multipart = |kind: &[u8]| kind.trim_ascii().to_ascii_lowercase().starts_with(b"multipart/");
        let mut uploads = None;
        if variables.get("CONTENT_TYPE").is_some_and(is_multipart) && self.setting("upload_tmp_dir").is_none() {
            // Systems clear old files out of their temporary folder.
            let folder =
                fs::create_dir_all(&self.temporary.host).and_then(|()| tempfile::tempdir_in(&self.temporary.host));
            let folder = uploads.insert(folder.context("cannot create a folder for uploads")?);
            let guest = self.temporary.guest.join(folder.path().file_name().unwrap_or_default());
            set("upload_tmp_dir", guest.as_os_str().as_bytes());
        }

        let (script, working_directory) = match scripts {
            Scripts::One(script) if script.is_absolute() => (script.clone(), script.parent().unwrap_or(&script).into()),
            Scripts::One(unnamed_entry) => (unnamed_entry, self.own_directory()?),
            Scripts::Routed(router, next) => {
                set(
                    AFTER_ROUTER_SETTING,
                    next.as_ref().map_or(NO_SCRIPT.as_bytes(), |next| next.as_os_str().as_bytes()),
                );
                (router, self.own_directory()?)
            }
        };
        let script = match self.program {
            Program::Sources(_) => Some(script),
            Program::Built { .. } => {
                if script.is_absolute() {
                    set(SCRIPT_SETTING, script.as_os_str().as_bytes());
                }
                None
            }
        };
        settings.extend_from_slice(&self.settings);

        // A client could otherwise choose the proxy of programs that the script starts.
        variables.remove("HTTP_PROXY");
        variables.remove("GATEWAY_INTERFACE");
        let mut environment = self.environment.clone();
        environment.push(("GATEWAY_INTERFACE".into(), "CGI/1.1".into()));
        environment
            .extend(variables.0.into_iter().map(|(name, value)| (OsString::from_vec(name), OsString::from_vec(value))));
        Ok((
            Exchange { environment, settings, script, working_directory, input: body, output, fresh_until: received },
            uploads,
        ))
    }
}
