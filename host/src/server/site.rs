//! Which file answers a path. The rules are those of `php -S`, except that it keeps more to itself.

pub mod stored;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bytes::Bytes;

/// In bytes. Routing looks at the disk once for each name in a path.
pub(super) const MAX_PATH: usize = 8 << 10;
const INDEX_FILES: [&str; 2] = ["index.php", "index.html"];
/// The one folder with a dot that is meant for the public, by RFC 8615.
const WELL_KNOWN: &[u8] = b".well-known";
const SOURCE_EXTENSIONS: [&str; 11] =
    ["php", "php3", "php4", "php5", "php7", "php8", "phps", "phpt", "pht", "phtml", "phar"];

#[derive(Clone)]
pub enum Content {
    /// By its real path, as the program sees it.
    Script(PathBuf),
    File(PathBuf),
    Embedded(Bytes),
}

/// What a path leads to.
pub struct Target {
    pub content: Content,
    /// The part of the path that names it.
    pub name: Vec<u8>,
    /// What follows that: `PATH_INFO`.
    pub rest: Vec<u8>,
}

impl Target {
    pub fn script(&self) -> Option<&Path> {
        if let Content::Script(path) = &self.content { Some(path) } else { None }
    }
}

#[derive(Default)]
pub struct Site {
    /// The document root, as the program sees it.
    pub root: PathBuf,
    /// The real path of a folder with files to serve.
    pub folder: Option<PathBuf>,
    /// What a built module has under the root. Scripts in the folder are then not run.
    pub built: Option<BTreeMap<PathBuf, Content>>,
    /// Answers whatever no file does. A relative path stands for the entry script of a module that does not name it.
    pub fallback: Option<PathBuf>,
    /// Sees every request first.
    pub router: Option<PathBuf>,
}

enum Lookup {
    Missing,
    Folder,
    Found(Content),
    /// It is there, and not for the public.
    Hidden,
}

/// Resolves `.` and `..`, which cannot lead above the root, and joins repeated slashes.
pub fn normalize(path: &[u8]) -> Vec<u8> {
    let mut names = Vec::new();
    for name in path.split(|&byte| byte == b'/') {
        match name {
            b"" | b"." => {}
            b".." => _ = names.pop(),
            _ => names.push(name),
        }
    }
    if names.is_empty() || [&b"/"[..], b"/.", b"/.."].iter().any(|end| path.ends_with(end)) {
        names.push(b"");
    }
    [&b"/"[..], &names.join(&b'/')].concat()
}

pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("php"))
}

fn has_dot_name(relative: &Path) -> bool {
    relative.iter().map(OsStr::as_bytes).any(|name| name.starts_with(b".") && name != WELL_KNOWN)
}

/// Also true of the copies that editors and people make, such as `config.php.bak` and `config.php~`.
fn is_source(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.trim_end_matches(['~', '#']);
    let mut endings = name.split('.').skip(1).filter_map(|end| end.split(|c: char| !c.is_ascii_alphanumeric()).next());
    name.ends_with(".inc") || endings.any(|end| SOURCE_EXTENSIONS.contains(&end))
}

/// Whether a file, by its path from the root, may be sent as it is.
pub fn is_public(relative: &Path) -> bool {
    !has_dot_name(relative) && !is_source(relative)
}

impl Site {
    /// The path that the program knows a target by.
    pub(super) fn file_name(&self, target: &Target) -> PathBuf {
        match &target.content {
            Content::Script(path) if path.is_absolute() => path.clone(),
            _ => self.root.join(OsStr::from_bytes(&target.name[1..])),
        }
    }

    fn look_up(&self, relative: &Path) -> Lookup {
        let found = match self.built.as_ref().and_then(|files| files.range(relative.to_path_buf()..).next()) {
            Some((path, content)) if path == relative => Lookup::Found(content.clone()),
            Some((path, _)) if path.starts_with(relative) => Lookup::Folder,
            _ => self.look_on_disk(relative),
        };
        match found {
            Lookup::Found(Content::Script(_)) if is_script(relative) && !has_dot_name(relative) => found,
            Lookup::Found(Content::Script(_)) => Lookup::Hidden,
            Lookup::Found(_) if !is_public(relative) => Lookup::Hidden,
            _ => found,
        }
    }

    fn look_on_disk(&self, relative: &Path) -> Lookup {
        let Some(folder) = &self.folder else { return Lookup::Missing };
        let path = folder.join(relative);
        match fs::metadata(&path) {
            Err(_) => return Lookup::Missing,
            Ok(file) if file.is_dir() => return Lookup::Folder,
            Ok(file) if !file.is_file() => return Lookup::Hidden,
            Ok(_) => {}
        }
        // A link is judged by where it leads, too.
        let Ok(real) = path.canonicalize() else { return Lookup::Hidden };
        match real.strip_prefix(folder) {
            Ok(inner) if is_script(relative) && is_script(inner) && !has_dot_name(inner) && self.built.is_none() => {
                Lookup::Found(Content::Script(real))
            }
            Ok(inner) if is_public(inner) => Lookup::Found(Content::File(real)),
            _ => Lookup::Hidden,
        }
    }

    /// Takes a path that is decoded and normalized.
    pub(super) fn route(&self, path: &[u8]) -> Option<Target> {
        let fallback = || {
            let script = self.fallback.as_ref()?;
            let name = script.strip_prefix(&self.root).ok().or(script.file_name().map(Path::new))?;
            let (name, content) = ([b"/", name.as_os_str().as_bytes()].concat(), Content::Script(script.clone()));
            let rest = path.strip_prefix(&name[..]).filter(|rest| rest.first().is_none_or(|&byte| byte == b'/'));
            Some(Target { content, rest: rest.unwrap_or(if path == b"/" { b"" } else { path }).into(), name })
        };
        let mut end = path.len();
        loop {
            let (name, rest) = path.split_at(end);
            let relative = Path::new(OsStr::from_bytes(name.get(1..).unwrap_or_default()));
            let (found, name) = match self.look_up(relative) {
                Lookup::Folder => {
                    let mut indexes = INDEX_FILES.iter().map(|index| relative.join(index));
                    let found = indexes.find_map(|index| match self.look_up(&index) {
                        found @ Lookup::Found(_) => Some((found, [b"/", index.as_os_str().as_bytes()].concat())),
                        _ => None,
                    });
                    let Some(found) = found else { return fallback() };
                    found
                }
                // A slash after a file's name is the start of the rest.
                Lookup::Found(_) if name.ends_with(b"/") => (Lookup::Missing, Vec::new()),
                found => (found, name.into()),
            };
            match found {
                Lookup::Found(content) => {
                    let target = Target { content, name, rest: rest.into() };
                    let is_meant = rest.is_empty() || target.script().is_some() || self.fallback.is_none();
                    return if is_meant { Some(target) } else { fallback() };
                }
                Lookup::Hidden => return None,
                _ if end == 0 => return fallback(),
                _ => end = path[..end].iter().rposition(|&byte| byte == b'/').unwrap_or(0),
            }
        }
    }
}
