//! PHP's test format. `phpc test` and the project's own harness both run tests through this module.

mod child;
mod expectation;
mod request;
mod runner;

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

pub use self::runner::{Mode, Runner};

pub enum Verdict {
    Passed,
    Skipped(String),
    /// `details` is empty, or starts with a line break.
    Failed {
        reason: String,
        details: String,
    },
}

/// The tests at or under the paths. It is an error if there are none.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut tests = Vec::new();
    for path in paths {
        ensure!(path.exists(), "no such file or folder: {}", path.display());
        for entry in walkdir::WalkDir::new(path) {
            tests.extend(Some(entry?.into_path()).filter(|path| path.extension().is_some_and(|end| end == "phpt")));
        }
    }
    tests.sort();
    tests.dedup();
    ensure!(!tests.is_empty(), "found no .phpt tests");
    Ok(tests)
}

/// A test's sections by name.
struct Sections(HashMap<String, Vec<u8>>);

impl Sections {
    fn parse(text: &[u8]) -> Result<Self> {
        let mut sections: Vec<(String, Vec<u8>)> = Vec::new();
        for line in text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).split_inclusive(|&byte| byte == b'\n') {
            let name = line.trim_ascii_end().strip_prefix(b"--").and_then(|rest| rest.strip_suffix(b"--"));
            let is_name = |name: &&[u8]| !name.is_empty() && name.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'_'));
            match (name.filter(is_name), sections.last_mut()) {
                (Some(name), _) => sections.push((String::from_utf8_lossy(name).into(), Vec::new())),
                (None, Some((_, body))) => body.extend(line),
                (None, None) => bail!("it does not start with a section such as --TEST--"),
            }
        }
        let mut by_name = HashMap::new();
        for (name, body) in sections {
            ensure!(by_name.insert(name.clone(), body).is_none(), "it has two --{name}-- sections");
        }
        Ok(Self(by_name))
    }

    fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(Vec::as_slice)
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(self.get(name).unwrap_or_default()).into()
    }
}
