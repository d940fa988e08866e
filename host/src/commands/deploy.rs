//! `phpc deploy`: a folder that serves an application on a machine with neither phpc nor PHP.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::build;
use super::build::output::Output;
use crate::program::{self, Inputs, Settings};
use crate::project::{self, Project};
use crate::server::site::{self, stored};
use crate::{bundle, cli, files};

const EXECUTABLE: &str = "app";
pub const PUBLIC: &str = "public";
/// What the program writes in its own folder goes here.
pub const DATA: &str = "data";
pub const TEMPORARY: &str = "tmp";
/// Where the program sees its own folder.
pub const PREFIX: &str = "/app";

const NGINX: &str = include_str!("deploy/nginx.conf");
const DOCKERFILE: &str = include_str!("deploy/Dockerfile");

pub fn deploy(options: &cli::Deploy) -> Result<u8> {
    let folder = &options.folder;
    let root = folder.canonicalize().with_context(|| format!("cannot deploy {}", folder.display()))?;
    let mut project =
        if project::is_web_project(&root) { Project::read(folder)? } else { Project::of_document_root(folder)? };
    // The public files stay outside the executable, where a web server can reach them.
    project.mixed.clear();
    project.code.extend(project.public.clone());
    let entry = project.require_entry()?;
    let public = project.public.as_deref().map(Path::canonicalize).transpose()?;
    ensure!(
        public.as_ref().is_none_or(|public| public.starts_with(&root)),
        "the public folder must be inside the project"
    );
    let prefix = if public.as_ref() == Some(&root) { Path::new(PREFIX).join(PUBLIC) } else { PREFIX.into() };
    if let Ok(existing) = options.output.canonicalize() {
        let is_source = root.starts_with(&existing) || public.as_ref() == Some(&existing);
        ensure!(!is_source, "{} holds the sources: name another folder with -o", options.output.display());
    }

    if build::check_entry(entry)?.is_none() {
        return Ok(1);
    }
    let executable = options.output.join(EXECUTABLE);
    let output = Output::choose(entry, Some(&executable), Some(std::env::consts::ARCH))?;
    let inputs = Inputs { entry, project: &project, root: &root, prefix: Some(&prefix), output: Some(&executable) };
    let program = program::discover(&inputs)?;
    for warning in program.warnings(&prefix, false) {
        eprintln!("phpc: warning: {warning}");
    }
    let settings =
        Settings { optimize: !options.no_optimize, fibers: false, names: false, native: true, handles_http: false };
    let mut wasm = program.link(settings)?;
    stored::describe(&mut wasm, &inputs, &program, true)?;
    bundle::mark_as_server(&mut wasm);

    for name in [PUBLIC, DATA, TEMPORARY] {
        create_folder(&options.output.join(name))?;
    }
    let destination = options.output.canonicalize()?;
    output.write(wasm, settings.optimize)?;
    if let Some(public) = &public {
        copy_public_files(public, &destination)?;
    }
    if public.as_ref() != Some(&root) {
        mirror_data_folders(&root, public.as_deref(), &destination)?;
    }
    // Whoever deploys may have edited these.
    for (name, text) in [("nginx.conf", NGINX)].into_iter().chain(options.oci.then_some(("Dockerfile", DOCKERFILE))) {
        if !destination.join(name).exists() {
            files::write_atomically(&destination.join(name), &[text.as_bytes()], files::DATA)?;
        }
    }
    files::print(format!("Wrote {0}. To serve it: {0}/{EXECUTABLE} serve\n", options.output.display()))?;
    Ok(0)
}

fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot create the folder {}", path.display()))
}

/// Copies what `phpc serve` would send.
fn copy_public_files(public: &Path, destination: &Path) -> Result<()> {
    let is_wanted = |entry: &DirEntry| {
        let may_be_sent = |path: &Path| path.strip_prefix(public).is_ok_and(site::is_public);
        may_be_sent(entry.path())
            && entry.path().canonicalize().is_ok_and(|real| may_be_sent(&real) && real != destination)
    };
    for entry in WalkDir::new(public).follow_links(true).into_iter().filter_entry(is_wanted) {
        let entry = match entry {
            // A link that leads nowhere, or in a circle.
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            entry => entry?,
        };
        let copy = destination.join(PUBLIC).join(entry.path().strip_prefix(public)?);
        if entry.file_type().is_dir() {
            create_folder(&copy)?;
        } else if entry.file_type().is_file() {
            files::write_atomically(&copy, &[&files::read(entry.path())?], files::DATA)?;
        }
    }
    Ok(())
}

/// A program expects its folders, such as `var/cache`, to be there. What they hold on this machine stays here.
fn mirror_data_folders(root: &Path, public: Option<&Path>, destination: &Path) -> Result<()> {
    const DEPTH: usize = 3;
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.file_type().is_dir()
            && !(name.starts_with('.') || name == "vendor" || name == "node_modules")
            && ![public, Some(destination)].contains(&Some(entry.path()))
    };
    let walk = WalkDir::new(root).min_depth(1).max_depth(DEPTH).into_iter().filter_entry(is_wanted);
    for folder in walk.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<PathBuf>>>()? {
        if !fs::read_dir(&folder)?.flatten().any(|entry| program::is_code(&entry.path())) {
            create_folder(&destination.join(DATA).join(folder.strip_prefix(root)?))?;
        }
    }
    Ok(())
}
