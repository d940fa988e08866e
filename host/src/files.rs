//! Reading and writing whole files, with errors that name them.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};

pub const DATA: u32 = 0o666;
pub const EXECUTABLE: u32 = 0o777;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Either the whole new file is there afterwards, or the old one is.
pub fn write_atomically(path: &Path, parts: &[&[u8]], mode: u32) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // Renaming would replace a device such as /dev/null.
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return fs::write(path, parts.concat());
        }
        let directory = path.parent().unwrap_or(path);
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(directory)
            .map_err(|error| error.kind())?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes to standard output. A reader that has gone, as `head` does, is no error.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match std::io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}
