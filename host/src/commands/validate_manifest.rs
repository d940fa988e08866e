//! `phpc validate-manifest`.

use anyhow::{Result, ensure};

use crate::project::{MANIFEST, Project, SCHEMA};
use crate::{cli, files};

pub fn validate_manifest(options: &cli::ValidateManifest) -> Result<u8> {
    if options.schema {
        files::print(SCHEMA)?;
        return Ok(0);
    }
    let manifest = options.folder.join(MANIFEST);
    ensure!(manifest.exists(), "there is no {}; `phpc init` starts a project", manifest.display());
    let project = Project::read(&options.folder)?;
    let entry = project.require_entry()?;
    files::print(format!("{} is valid; the program starts with {}\n", manifest.display(), entry.display()))?;
    Ok(0)
}
