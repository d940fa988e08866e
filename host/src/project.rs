//! What a project's manifests say is to be built.

mod composer;
mod json;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

pub use self::composer::MANIFEST as COMPOSER_MANIFEST;
use self::composer::{Autoload, Composer};
use self::json::Paths;

pub const MANIFEST: &str = "phpc.json";
/// The JSON Schema of the manifest.
pub const SCHEMA: &str = include_str!("../phpc.schema.json");
const USUAL_PUBLIC: &str = "public";
const USUAL_ENTRY: &str = "index.php";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
struct Manifest {
    entry: Option<PathBuf>,
    binary: Option<PathBuf>,
    public: Option<PathBuf>,
    index: Option<PathBuf>,
    assets: Paths,
    includes: Paths,
    autoload: Autoload,
    /// For editors.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
}

/// The files and folders that a build starts from.
#[derive(Default)]
pub struct Project {
    pub entry: Option<PathBuf>,
    pub output: Option<PathBuf>,
    /// The document root.
    pub public: Option<PathBuf>,
    /// The script for requests that no file answers, if that is not the entry.
    pub index: Option<PathBuf>,
    /// Files of code, and folders to search for them.
    pub code: Vec<PathBuf>,
    pub assets: Vec<PathBuf>,
    /// Folders whose PHP is code and whose other files are assets.
    pub mixed: Vec<PathBuf>,
    /// Where the classes are that no autoloader of the project's own loads.
    pub autoloaded: Vec<PathBuf>,
    /// Files to run before the entry script.
    pub preloaded: Vec<PathBuf>,
    /// The real paths of the installed packages.
    pub packages: Vec<PathBuf>,
    /// The extensions that `composer.json` requires.
    pub extensions: Vec<String>,
}

/// Whether a folder that is to be served is a project, and not itself the document root.
pub fn is_web_project(folder: &Path) -> bool {
    folder.join(MANIFEST).exists() || folder.join(COMPOSER_MANIFEST).exists() && folder.join(USUAL_PUBLIC).is_dir()
}

impl Project {
    pub fn read(root: &Path) -> Result<Self> {
        ensure!(root.is_dir(), "{} is not a folder", root.display());
        let manifest_path = root.join(MANIFEST);
        let (manifest, composer) = (json::read::<Manifest>(&manifest_path)?, Composer::read(root)?);
        if manifest.is_none() && composer.is_none() {
            bail!("{} has neither {MANIFEST} nor {COMPOSER_MANIFEST}", root.display());
        }
        let manifest = manifest.unwrap_or_default();
        let existing = |path: &PathBuf| json::existing(&manifest_path, path);
        let all = |paths: &mut dyn Iterator<Item = &PathBuf>| paths.map(existing).collect::<Result<Vec<_>>>();
        let mut project = Self {
            entry: manifest.entry.as_ref().or(manifest.index.as_ref()).map(existing).transpose()?,
            index: manifest.index.as_ref().map(existing).transpose()?,
            output: manifest.binary.map(|path| root.join(path)),
            code: all(&mut manifest.includes.0.iter().chain(&manifest.index))?,
            assets: all(&mut manifest.assets.0.iter())?,
            mixed: all(&mut manifest.public.iter())?,
            autoloaded: all(&mut manifest.autoload.classes())?,
            preloaded: all(&mut manifest.autoload.files.iter())?,
            ..Self::default()
        };
        if let Some(composer) = composer {
            composer.add_to(root, &mut project)?;
        }
        let public = root.join(manifest.public.as_deref().unwrap_or(USUAL_PUBLIC.as_ref()));
        let usual = [public.join(USUAL_ENTRY), root.join(USUAL_ENTRY)].into_iter().find(|path| path.is_file());
        project.entry = project.entry.or(usual);
        project.public = public.is_dir().then_some(public);
        Ok(project)
    }

    /// A folder that is served as it is.
    pub fn of_document_root(folder: &Path) -> Result<Self> {
        let entry = folder.join(USUAL_ENTRY);
        ensure!(entry.is_file(), "{} has neither {MANIFEST} nor {USUAL_ENTRY}", folder.display());
        Ok(Self { entry: Some(entry), public: Some(folder.into()), ..Self::default() })
    }

    pub fn front_controller(&self) -> Option<&Path> {
        self.index.as_deref().or(self.entry.as_deref())
    }

    pub fn require_entry(&self) -> Result<&Path> {
        self.entry
            .as_deref()
            .with_context(|| format!("no script to start with: name one, or set \"entry\" in {MANIFEST}"))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::{Value, json};

    /// serde lists the known keys when it meets another.
    fn known_keys(manifest: Value) -> BTreeSet<String> {
        let complaint = serde_json::from_value::<super::Manifest>(manifest).err().unwrap().to_string();
        complaint.split('`').skip(3).step_by(2).map(Into::into).collect()
    }

    #[test]
    fn the_schema_has_the_keys_of_the_manifest() {
        let schema: Value = serde_json::from_str(super::SCHEMA).unwrap();
        let keys = |schema: &Value| schema["properties"].as_object().unwrap().keys().cloned().collect();
        assert_eq!(known_keys(json!({"?": 0})), keys(&schema));
        assert_eq!(known_keys(json!({"autoload": {"?": 0}})), keys(&schema["properties"]["autoload"]));
    }
}
