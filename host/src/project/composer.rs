//! The code that `composer.json` and an installed `vendor/` name. Composer's own autoloader loads it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Project;
use super::json::{self, Paths};

pub const MANIFEST: &str = "composer.json";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "an object of autoloading rules")]
pub struct Autoload {
    psr_4: Paths,
    psr_0: Paths,
    classmap: Paths,
    pub files: Vec<PathBuf>,
    /// What it names is under the other rules, and being compiled does it no harm.
    #[serde(rename = "exclude-from-classmap")]
    _excluded: Paths,
}

impl Autoload {
    /// Where classes are declared.
    pub fn classes(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.psr_4, &self.psr_0, &self.classmap].into_iter().flat_map(|paths| &paths.0)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", expecting = "an object")]
pub struct Composer {
    autoload: Autoload,
    autoload_dev: Autoload,
    bin: Paths,
    require: Loose<BTreeMap<String, IgnoredAny>>,
    config: Loose<Config>,
}

/// PHP writes an empty object as `[]`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an object")]
enum Loose<T> {
    Empty([IgnoredAny; 0]),
    Object(T),
}

impl<T> Default for Loose<T> {
    fn default() -> Self {
        Self::Empty([])
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Config {
    vendor_dir: Option<PathBuf>,
}

/// `vendor/composer/installed.json`, as Composer 2 writes it.
#[derive(Deserialize)]
#[serde(expecting = "an object, as Composer 2 writes")]
struct Installed {
    packages: Vec<Package>,
    #[serde(default)]
    dev: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Package {
    /// A package that only requires others has none.
    install_path: Option<PathBuf>,
    /// Others wrote it, so a key that Composer ignores is no error.
    #[serde(default)]
    autoload: Loose<BTreeMap<String, Paths>>,
}

/// What a rule names. As in Composer, a `*` stands for any folder's name, and a path that is missing for nothing.
fn expand(base: &Path, rule: &Path) -> Vec<PathBuf> {
    let mut found = vec![base.to_path_buf()];
    for part in rule.strip_prefix("/").unwrap_or(rule) {
        found = match part == "*" {
            true => found.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path()).collect(),
            false => found.iter().map(|path| path.join(part)).collect(),
        };
    }
    found.retain(|path| path.exists());
    found
}

impl Composer {
    pub fn read(root: &Path) -> Result<Option<Self>> {
        json::read(&root.join(MANIFEST))
    }

    /// `php`, `ext-json` and the like have no vendor's name.
    fn needs_packages(&self) -> bool {
        matches!(&self.require, Loose::Object(names) if names.keys().any(|name| name.contains('/')))
    }

    pub fn add_to(&self, root: &Path, project: &mut Project) -> Result<()> {
        let existing = |path: &PathBuf| json::existing(&root.join(MANIFEST), path);
        if let Loose::Object(names) = &self.require {
            project.extensions.extend(names.keys().filter_map(|name| name.strip_prefix("ext-")).map(Into::into));
        }
        if project.entry.is_none() {
            project.entry = self.bin.0.first().map(existing).transpose()?;
        }
        let files = self.autoload.files.iter().map(existing).collect::<Result<Vec<_>>>()?;
        let vendor = match &self.config {
            Loose::Object(Config { vendor_dir: Some(folder) }) => root.join(folder),
            _ => root.join("vendor"),
        };
        let own = |rule: &PathBuf| expand(root, rule);
        if !vendor.join("autoload.php").is_file() {
            if self.needs_packages() {
                bail!("{} is missing: run `composer install` first", vendor.join("autoload.php").display());
            }
            project.autoloaded.extend(self.autoload.classes().flat_map(own));
            project.preloaded.extend(files);
            return Ok(());
        }

        let registry = vendor.join("composer");
        let installed = json::read::<Installed>(&registry.join("installed.json"))?;
        let for_development = installed.as_ref().is_some_and(|installed| installed.dev);
        for rules in [&self.autoload].into_iter().chain(for_development.then_some(&self.autoload_dev)) {
            project.code.extend(rules.classes().chain(&rules.files).flat_map(own));
        }
        for package in installed.iter().flat_map(|installed| &installed.packages) {
            let (Some(folder), Loose::Object(rules)) = (&package.install_path, &package.autoload) else { continue };
            project.packages.extend(registry.join(folder).canonicalize());
            let rules = ["psr-4", "psr-0", "classmap", "files"].iter().filter_map(|kind| rules.get(*kind));
            project.code.extend(rules.flat_map(|paths| &paths.0).flat_map(|rule| expand(&registry.join(folder), rule)));
        }
        project.code.push(vendor.join("autoload.php"));
        project.code.extend(expand(&registry, Path::new("*")).into_iter().filter(|path| crate::program::is_code(path)));
        Ok(())
    }
}
