//! Reading manifests, with errors that give the file, the line and the cause.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde::de::{self, DeserializeOwned, Deserializer};

use crate::files;

/// Gives nothing if there is no such file.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    if !path.exists() {
        return Ok(None);
    }
    let text = files::read(path)?;
    serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text)).map(Some).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let kind = if error.is_data() { "" } else { "not valid JSON: " };
        anyhow!("{}:{}: {kind}{}", path.display(), error.line(), unknown_key(cause).as_deref().unwrap_or(cause))
    })
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`".
fn unknown_key(message: &str) -> Option<String> {
    let (key, known) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    let nearest = known.split('`').skip(1).step_by(2).min_by_key(|name| strsim::damerau_levenshtein(key, name))?;
    Some(format!("unknown key \"{key}\"; the nearest known one is \"{nearest}\""))
}

/// Where a path in a manifest leads, which must exist.
pub fn existing(manifest: &Path, path: &Path) -> Result<PathBuf> {
    let found = manifest.with_file_name(path);
    ensure!(found.exists(), "{}: there is no \"{}\"", place_of(manifest, path), path.display());
    Ok(found)
}

/// The manifest's name, with the line on which it has this path.
fn place_of(manifest: &Path, path: &Path) -> String {
    let text = String::from_utf8_lossy(&files::read(manifest).unwrap_or_default()).replace("\\/", "/");
    match text.lines().position(|line| line.contains(&format!("\"{}\"", path.display()))) {
        Some(index) => format!("{}:{}", manifest.display(), index + 1),
        None => manifest.display().to_string(),
    }
}

/// A path or a list of them, or an object whose values are such.
#[derive(Default)]
pub struct Paths(pub Vec<PathBuf>);

impl<'de> de::Deserialize<'de> for Paths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Paths {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a path or a list of paths")
    }

    fn visit_str<E>(self, path: &str) -> Result<Self, E> {
        Ok(Self(vec![path.into()]))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut paths: A) -> Result<Self, A::Error> {
        while let Some(path) = paths.next_element()? {
            self.0.push(path);
        }
        Ok(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((de::IgnoredAny, Self(paths))) = entries.next_entry()? {
            self.0.extend(paths);
        }
        Ok(self)
    }
}
