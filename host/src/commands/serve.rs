//! `phpc serve` and `phpc fcgi`, and what a deployed executable does: from the command line to an [`Application`].

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use phpc_engine::{Effort, Engine, Grant, Rights};

use super::{deploy, run};
use crate::bundle::Bundle;
use crate::cli::{self, Deployed};
use crate::project::{self, Project};
use crate::server::site::{Site, stored};
use crate::server::{self, Application, Endpoint, Limits, Program, Temporary};
use crate::{files, program, runtime, settings};

/// Where a sandboxed program looks for its temporary folder.
const GUEST_TEMPORARY: &str = "/tmp";

pub fn serve(options: cli::Serve, deployed: Option<Bundle>) -> Result<u8> {
    let is_address = |word: &&PathBuf| {
        !word.exists() && word.to_str().is_some_and(|word| word.contains(':') || word.parse::<u16>().is_ok())
    };
    let (addresses, paths): (Vec<_>, Vec<_>) = options.words.iter().partition(is_address);
    ensure!(addresses.len() <= 1, "name one address to listen on");
    let address = addresses.first().map_or("8080".into(), |address| address.to_string_lossy());
    let mut targets = Targets::sort(paths, options.docroot.as_deref())?;
    if targets.module.is_none() && targets.folder.is_none() && deployed.is_none() {
        targets.folder = Some((".".into(), targets.router.is_none()));
    }
    start(&Endpoint::Http(with_host(&address)), targets, deployed, &options.shared, !options.quiet)
}

pub fn fcgi(options: cli::FastCgi, deployed: Option<Bundle>) -> Result<u8> {
    let endpoint =
        match options.listen.strip_prefix("unix:").or(options.listen.contains('/').then_some(&options.listen)) {
            Some(path) => Endpoint::FastCgiSocket { path: path.into(), mode: options.socket_mode },
            None => Endpoint::FastCgi(with_host(&options.listen)),
        };
    let targets = Targets::sort(&options.target, None)?;
    ensure!(targets.router.is_none(), "fcgi takes a folder, a .wasm or a .cwasm; the web server names each script");
    start(&endpoint, targets, deployed, &options.shared, false)
}

pub fn run_deployed(bundle: Bundle) -> Result<u8> {
    match Deployed::of_this_process() {
        Deployed::Serve(options) => serve(options, Some(bundle)),
        Deployed::Fcgi(options) => fcgi(options, Some(bundle)),
    }
}

/// A port alone is on the loopback interface.
fn with_host(address: &str) -> String {
    let port = address.strip_prefix(':').unwrap_or(address);
    if port.parse::<u16>().is_ok() { format!("127.0.0.1:{port}") } else { address.into() }
}

/// What the command line names to be served.
#[derive(Default)]
struct Targets {
    /// With whether it may be a project.
    folder: Option<(PathBuf, bool)>,
    router: Option<PathBuf>,
    module: Option<PathBuf>,
}

fn real(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot serve {}", path.display()))
}

impl Targets {
    fn sort<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, docroot: Option<&Path>) -> Result<Self> {
        let mut targets = Self { folder: docroot.map(|folder| (folder.into(), false)), ..Self::default() };
        if let Some(folder) = docroot {
            ensure!(real(folder)?.is_dir(), "{} is not a folder", folder.display());
        }
        for path in paths {
            let is_second = if real(path)?.is_dir() {
                targets.folder.replace((path.clone(), true)).is_some()
            } else if run::is_built(path) {
                targets.module.replace(path.clone()).is_some()
            } else {
                targets.router.replace(real(path)?).is_some()
            };
            ensure!(!is_second, "{} is one too many: name one folder, and one router or module", path.display());
        }
        ensure!(targets.router.is_none() || targets.module.is_none(), "a built module takes no router script");
        Ok(targets)
    }
}

/// What is served, before it has its rights.
struct Subject {
    program: Program,
    site: Option<Site>,
    /// What a sandbox must grant for it to run at all.
    grants: Vec<Grant>,
    /// Stays the same from one run of the server to the next.
    identity: PathBuf,
    /// PHP to run before each script.
    prelude: Option<Vec<u8>>,
}

fn grant(host: impl AsRef<Path>, guest: impl AsRef<Path>) -> Result<Grant> {
    Grant::open(host.as_ref(), guest.as_ref(), true)
}

impl Subject {
    fn sources(engine: &Engine, Targets { folder, router, .. }: Targets) -> Result<Self> {
        let (mut site, mut prelude) = (None, None);
        let mut folders: Vec<PathBuf> = router.iter().filter_map(|router| router.parent()).map(Into::into).collect();
        if let Some((folder, may_be_project)) = folder {
            let root = real(&folder)?;
            let site = site.insert(Site { root: root.clone(), folder: Some(root.clone()), router, ..Site::default() });
            if may_be_project && project::is_web_project(&root) {
                let project = Project::read(&folder)?;
                site.folder = project.public.as_deref().map(real).transpose()?;
                site.root = site.folder.clone().unwrap_or_else(|| root.clone());
                site.fallback = project.front_controller().map(real).transpose()?;
                if site.folder.is_none() {
                    project.require_entry()?;
                }
                prelude = program::prelude_of(&project, &root)?;
            }
            folders.insert(0, root);
        }
        let identity = folders.first().cloned().map_or_else(env::current_dir, Ok)?;
        let grants = folders.iter().filter_map(|folder| grant(folder, folder).ok()).collect();
        Ok(Self { program: Program::Sources(runtime::load(engine)?), site, grants, identity, prelude })
    }

    fn built(engine: &Engine, path: &Path, folder: Option<&Path>) -> Result<Self> {
        let load = || -> Result<_> {
            let (module, fits) = run::load_built(engine, path)?;
            let is_bundle = path.extension().is_some_and(|end| end == "cwasm");
            let wasm = if is_bundle { Bundle::open(path)?.wasm()? } else { fs::read(path)? };
            Ok((Program::Built { module, fits }, stored::site_of(&wasm)?))
        };
        let (program, site) = load().with_context(|| path.display().to_string())?;
        let site = Some(Site { folder: folder.map(real).transpose()?, ..site });
        Ok(Self { program, site, grants: Vec::new(), identity: real(path)?, prelude: None })
    }

    fn deployed(engine: &Engine, bundle: &Bundle) -> Result<Self> {
        let identity = env::current_exe().context("cannot find this executable")?;
        let beside = |name: &str| {
            let folder = identity.with_file_name(name);
            fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
            real(&folder)
        };
        let module = bundle.load(engine).context("this executable")?;
        let site = Site { folder: Some(beside(deploy::PUBLIC)?), ..stored::site_of(&bundle.wasm()?)? };
        let grants = vec![
            grant(beside(deploy::DATA)?, deploy::PREFIX)?,
            grant(beside(deploy::PUBLIC)?, &site.root)?,
            grant(beside(deploy::TEMPORARY)?, GUEST_TEMPORARY)?,
        ];
        Ok(Self { program: Program::Built { module, fits: true }, site: Some(site), grants, identity, prelude: None })
    }
}

/// A folder of this user's alone that outlasts the server, so that sessions do.
fn private_folder(identity: &Path) -> Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let name = format!("phpc-{user}-{}", &blake3::hash(identity.as_os_str().as_bytes()).to_hex()[..16]);
    let folder = env::temp_dir().join(name);
    let made = fs::DirBuilder::new().mode(0o700).recursive(true).create(&folder);
    let found =
        made.and_then(|()| folder.symlink_metadata()).with_context(|| format!("cannot create {}", folder.display()))?;
    ensure!(
        found.is_dir() && found.uid() == user && found.mode() & 0o077 == 0,
        "{} is open to other users",
        folder.display()
    );
    Ok(folder)
}

fn start(
    endpoint: &Endpoint,
    targets: Targets,
    deployed: Option<Bundle>,
    options: &cli::Server,
    logs_requests: bool,
) -> Result<u8> {
    let optimize = !options.no_optimize;
    let (effort, caps) = (if optimize { Effort::Full } else { Effort::Quick }, options.sandbox.caps());
    let engine = if caps.time.is_some() { Engine::interruptible(effort) } else { Engine::new(effort) }?;
    let subject = match (&deployed, &targets) {
        (Some(bundle), Targets { folder: None, router: None, module: None }) => Subject::deployed(&engine, bundle)?,
        (Some(_), _) => bail!("this executable serves only the application that it holds"),
        (None, Targets { module: Some(path), folder, .. }) => {
            Subject::built(&engine, path, folder.as_ref().map(|(folder, _)| &**folder))?
        }
        (None, _) => Subject::sources(&engine, targets)?,
    };
    let Subject { program, site, grants: needed, identity, prelude } = subject;

    let (mut rights, mut environment) = options.sandbox.choose(matches!(program, Program::Built { .. }))?;
    if deployed.is_some() && matches!(rights, Rights::Sandbox { .. }) {
        environment.splice(..0, env::vars_os().filter(|(name, _)| name != "TMPDIR"));
    }
    // The runtime takes it for the start of the request's own.
    environment.retain(|(name, _)| name != "GATEWAY_INTERFACE");
    if let Rights::Sandbox { grants, .. } = &mut rights {
        let is_new = |needed: &Grant| grants.iter().all(|given| given.guest != needed.guest);
        let added: Vec<_> = needed.into_iter().filter(is_new).collect();
        grants.extend(added);
        if !grants.iter().any(|given| Path::new(GUEST_TEMPORARY).starts_with(&given.guest)) {
            grants.push(grant(private_folder(&identity)?, GUEST_TEMPORARY)?);
        }
    }
    rights.check()?;
    let guest =
        if matches!(rights, Rights::User) { std::path::absolute(env::temp_dir())? } else { GUEST_TEMPORARY.into() };
    let temporary = Temporary::within(&rights.host_path(&guest).context("no temporary folder")?, &guest)?;

    let mut settings = settings::parse(&options.settings);
    if let Some(code) = prelude {
        const SETTING: &[u8] = b"auto_prepend_file";
        ensure!(settings.iter().all(|(name, _)| name != SETTING), "the project's autoloader needs auto_prepend_file");
        files::write_atomically(&temporary.host.join("autoload.php"), &[&code], files::DATA)?;
        settings.push((SETTING.into(), temporary.guest.join("autoload.php").as_os_str().as_bytes().into()));
    }
    let units = Default::default();
    let application =
        Application { engine, program, site, rights, caps, environment, settings, optimize, temporary, units };
    let limits = Limits {
        workers: options.workers.map(|count| count.into()),
        timeout: Duration::from_secs(options.timeout.into()),
    };
    server::run(application, endpoint, &limits, logs_requests)
}
