//! Uploaded files. Each lies in a temporary file until the script moves it or ends.

use std::cell::RefCell;

use phpc_core::ini::access::SYSTEM;
use phpc_core::lifecycle;
use phpc_core::os::fs::{self, Descriptor};
use phpc_core::prelude::*;
use phpc_files::{create_temporary_file, temporary_directory};
use phpc_multipart::Part;

use crate::body::Reader;

php_constants! {
    extension = "Core";
    const UPLOAD_ERR_OK: i64 = 0;
    const UPLOAD_ERR_INI_SIZE: i64 = 1;
    const UPLOAD_ERR_FORM_SIZE: i64 = 2;
    const UPLOAD_ERR_PARTIAL: i64 = 3;
    const UPLOAD_ERR_NO_FILE: i64 = 4;
    const UPLOAD_ERR_NO_TMP_DIR: i64 = 6;
    const UPLOAD_ERR_CANT_WRITE: i64 = 7;
    const UPLOAD_ERR_EXTENSION: i64 = 8;
}

ini_settings! {
    static DIRECTORY = "upload_tmp_dir", None, access = SYSTEM;
}

static UPLOADED: Global<RefCell<Vec<Str>>> = Global::new(RefCell::new(Vec::new()));

/// In bytes. Zero is no limit.
#[derive(Clone, Copy)]
pub struct SizeLimits {
    pub of_setting: i64,
    pub of_form: i64,
}

fn create() -> Option<(Descriptor, Str)> {
    let mut directories = DIRECTORY.get().into_iter().chain([temporary_directory()]).filter(|path| !path.is_empty());
    let (file, path) = directories.find_map(|directory| create_temporary_file(&directory, b"php").ok())?;
    UPLOADED.borrow_mut().push(path.clone());
    let doomed = path.clone();
    lifecycle::on_cleanup(Box::new(move |_| {
        discard(&doomed);
        Ok(())
    }));
    Some((file, path))
}

/// Gives whether it was an upload.
fn forget(path: &[u8]) -> bool {
    UPLOADED.borrow_mut().extract_if(.., |known| **known == *path).count() > 0
}

fn discard(path: &[u8]) {
    // The script may have removed it already.
    if forget(path) {
        fs::unlink(path).ok();
    }
}

/// Gives the size, or one of the `UPLOAD_ERR_` codes.
fn copy(reader: &mut Reader, file: Descriptor, limits: SizeLimits) -> Result<i64, i64> {
    let mut size = 0;
    while let piece @ [_, ..] = reader.contents() {
        size += piece.len() as i64;
        if limits.of_setting > 0 && size > limits.of_setting {
            return Err(UPLOAD_ERR_INI_SIZE);
        } else if limits.of_form != 0 && size > limits.of_form {
            return Err(UPLOAD_ERR_FORM_SIZE);
        }
        file.write_all(piece).or(Err(UPLOAD_ERR_CANT_WRITE))?;
    }
    if reader.is_whole() { Ok(size) } else { Err(UPLOAD_ERR_PARTIAL) }
}

/// Stores a part that the client calls `path`, and gives what `$_FILES` says of it.
pub fn receive(
    ctx: &mut Ctx,
    reader: &mut Reader,
    part: &Part,
    path: &[u8],
    limits: SizeLimits,
    complain: fn(&mut Ctx, &[u8]) -> Result<()>,
) -> Result<[(&'static str, Value); 6]> {
    let outcome = if path.is_empty() {
        Err(UPLOAD_ERR_NO_FILE)
    } else if let Some((file, temporary)) = create() {
        let (copied, closed) = (copy(reader, file, limits), file.close().or(Err(UPLOAD_ERR_CANT_WRITE)));
        closed.and(copied).inspect_err(|_| discard(&temporary)).map(|size| (temporary, size))
    } else {
        complain(ctx, b"File upload error - unable to create a temporary file")?;
        Err(UPLOAD_ERR_NO_TMP_DIR)
    };
    let kind = part.header("Content-Type").filter(|_| outcome.is_ok()).unwrap_or_default();
    let error = outcome.as_ref().err().copied().unwrap_or(UPLOAD_ERR_OK);
    let (temporary, size) = outcome.unwrap_or_default();
    Ok([
        ("name", path.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or_default().into()),
        ("full_path", path.into()),
        ("type", kind.split(|&byte| byte == b';').next().unwrap_or_default().into()),
        ("tmp_name", temporary.into()),
        ("error", error.into()),
        ("size", size.into()),
    ])
}

#[php_function("is_uploaded_file(path $filename): bool")]
fn is_uploaded_file(path: &Str) -> bool {
    UPLOADED.borrow().contains(path)
}

#[php_function("move_uploaded_file(string $from, path $to): bool")]
fn move_uploaded_file(ctx: &mut Ctx, from: &Str, to: &Str) -> Result<bool> {
    if !is_uploaded_file(from) {
        return Ok(false);
    }
    if !phpc_files::publish(ctx, from, to)? {
        return ctx.builtin_warning(text!("Unable to move \"{}\" to \"{}\"", from, to)).map(|()| false);
    }
    Ok(forget(from))
}
