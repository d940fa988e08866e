//! What a module that was built from a project says of its site, in a section of JSON. The contents of its public files
//! are among those that it embeds.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use wasm_encoder::{CustomSection, Section};

use super::{Content, Site};
use crate::program::{Inputs, Program};

const SECTION: &str = "phpc.site";
/// What the entry script is called in a module that does not say.
const UNNAMED_ENTRY: &str = "index.php";

/// Every path is as the program sees it.
#[derive(Deserialize, Serialize)]
struct Layout {
    root: PathBuf,
    fallback: PathBuf,
    /// The scripts under the root.
    scripts: Vec<PathBuf>,
}

/// Adds the section, if the project has a public folder or `is_deployed`, which gives it one.
pub fn describe(wasm: &mut Vec<u8>, inputs: &Inputs<'_>, program: &Program, is_deployed: bool) -> Result<()> {
    let base = inputs.prefix.unwrap_or(inputs.root);
    let inside = |path: &Path| -> Result<PathBuf> {
        let real = path.canonicalize()?;
        Ok(real.strip_prefix(inputs.root).map_or(real.clone(), |rest| base.join(rest).components().collect()))
    };
    let root = match &inputs.project.public {
        Some(public) => inside(public)?,
        None if is_deployed => base.join("public"),
        None => return Ok(()),
    };
    let paths = program.script_paths().filter_map(|path| str::from_utf8(path).ok()).map(PathBuf::from);
    let scripts = paths.filter(|path| path.starts_with(&root)).collect();
    let fallback = inside(inputs.project.index.as_deref().unwrap_or(inputs.entry))?;
    let data =
        serde_json::to_vec(&Layout { root, fallback, scripts }).context("give the project a --prefix in UTF-8")?;
    CustomSection { name: SECTION.into(), data: data.into() }.append_to(wasm);
    Ok(())
}

/// A module without a public folder answers every path with its entry script.
pub fn site_of(wasm: &[u8]) -> Result<Site> {
    let Some(section) = phpc_link::custom_section(wasm, SECTION)? else {
        let (built, fallback) = (Some(BTreeMap::new()), Some(UNNAMED_ENTRY.into()));
        return Ok(Site { root: "/".into(), built, fallback, ..Site::default() });
    };
    let Layout { root, fallback, scripts } =
        serde_json::from_slice(section).context("damaged: its site cannot be read")?;
    let embedded = phpc_link::embedded_files(wasm)?.into_iter();
    let files = embedded
        .map(|(path, bytes)| (Path::new(OsStr::from_bytes(&path)).to_path_buf(), Content::Embedded(bytes.into())));
    let all = files.chain(scripts.into_iter().map(|path| (path.clone(), Content::Script(path))));
    let built = all.filter_map(|(path, content)| Some((path.strip_prefix(&root).ok()?.into(), content))).collect();
    Ok(Site { root, built: Some(built), fallback: Some(fallback), ..Site::default() })
}
