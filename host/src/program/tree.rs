//! The build's view of the disk: real paths, the links on the way to them, and where each lies inside the module.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Files;

const CODE_EXTENSIONS: [&str; 3] = ["php", "inc", "phtml"];

pub fn is_code(path: &Path) -> bool {
    path.extension().is_some_and(|end| CODE_EXTENSIONS.iter().any(|known| end == *known))
}

pub fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub struct Tree {
    root: PathBuf,
    /// Where the root is inside the module.
    prefix: PathBuf,
    links: BTreeMap<PathBuf, PathBuf>,
}

impl Tree {
    pub fn new(root: &Path, prefix: Option<&Path>) -> Result<Self> {
        let root = root.canonicalize().with_context(|| format!("cannot resolve {}", root.display()))?;
        Ok(Self {
            prefix: prefix.map_or_else(|| root.clone(), |prefix| prefix.components().collect()),
            root,
            links: BTreeMap::new(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether a file is not the project's own.
    pub fn is_library(&self, real: &Path) -> bool {
        !real.strip_prefix(&self.root).is_ok_and(|rest| rest.iter().all(|name| name != "vendor"))
    }

    pub fn inside(&self, real: &Path) -> Vec<u8> {
        let path = real
            .strip_prefix(&self.root)
            .map_or(real.into(), |rest| self.prefix.join(rest).components().collect::<PathBuf>());
        path.into_os_string().into_vec()
    }

    /// Where a path that the code names is on disk.
    pub fn outside(&self, named: &Path) -> PathBuf {
        let moved = named.strip_prefix(&self.prefix).map(|rest| self.root.join(rest));
        moved.ok().filter(|path| path.exists()).unwrap_or_else(|| named.into())
    }

    /// The real path. The links that lead to it will be in the module, so that the same spelling works there.
    pub fn resolve(&mut self, path: &Path) -> Result<PathBuf> {
        let mut walk = || {
            let mut real = PathBuf::new();
            for component in std::path::absolute(path)?.components() {
                if component == Component::ParentDir {
                    real.pop();
                    continue;
                }
                real.push(component);
                if fs::symlink_metadata(&real)?.is_symlink() {
                    let target = real.canonicalize()?;
                    self.links.insert(std::mem::replace(&mut real, target.clone()), target);
                }
            }
            std::io::Result::Ok(real)
        };
        walk().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The real paths of a file, or of the files in a folder whose names are wanted.
    pub fn files(&mut self, path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
        let start = self.resolve(path)?;
        if !start.is_dir() {
            ensure!(start.is_file(), "{} is neither a file nor a folder", path.display());
            return Ok(vec![start]);
        }
        let (mut found, mut seen, mut folders) = (Vec::new(), HashSet::from([start.clone()]), vec![start]);
        while let Some(folder) = folders.pop() {
            let entries = fs::read_dir(&folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
            for entry in entries.with_context(|| format!("cannot read {}", folder.display()))? {
                let path = entry.path();
                // A link that leads nowhere is neither of these.
                let is_folder = path.is_dir() && entry.file_name() != ".git";
                if is_folder || path.is_file() && is_wanted(&path) {
                    let real = if entry.file_type()?.is_symlink() { self.resolve(&path)? } else { path };
                    if seen.insert(real.clone()) {
                        if is_folder { &mut folders } else { &mut found }.push(real);
                    }
                }
            }
        }
        found.sort();
        Ok(found)
    }

    pub fn links(&self) -> Files {
        self.links
            .iter()
            .map(|(link, target)| (self.inside(link), self.inside(target)))
            .filter(|(link, target)| link != target)
            .collect()
    }
}
