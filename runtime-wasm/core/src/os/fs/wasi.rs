//! Paths under WASI, where each is reached from a directory that the engine granted.

use std::sync::OnceLock;

use super::{Errno, Result, Status, absolute, open, push_name};

const MAX_LINKS: usize = 40;
const MAX_PATH: usize = 4096;

/// The granted directories, each with a path in which the root is spelt as nothing.
fn grants() -> &'static [(wasip1::Fd, Vec<u8>)] {
    static GRANTS: OnceLock<Vec<(wasip1::Fd, Vec<u8>)>> = OnceLock::new();
    let grant = |descriptor| {
        // SAFETY: every granted descriptor is a directory, and the buffer has the length of its name.
        let name = unsafe {
            let mut name = vec![0; wasip1::fd_prestat_get(descriptor).ok()?.u.dir.pr_name_len];
            wasip1::fd_prestat_dir_name(descriptor, name.as_mut_ptr(), name.len()).ok()?;
            name
        };
        let mut path = Vec::new();
        name.split(|&byte| matches!(byte, b'/' | 0)).for_each(|name| push_name(&mut path, name));
        Some((descriptor, path))
    };
    GRANTS.get_or_init(|| (3..).map_while(grant).collect())
}

/// The innermost granted directory that holds the path, and the path from there.
fn locate(path: &[u8]) -> Result<(wasip1::Fd, String)> {
    if path.is_empty() {
        return Err(Errno::NOENT);
    }
    let whole = absolute(path)?;
    let (descriptor, rest) = grants()
        .iter()
        .filter_map(|(descriptor, root)| Some((*descriptor, whole.strip_prefix(&root[..])?)))
        .filter(|(_, rest)| rest.first().is_none_or(|&byte| byte == b'/'))
        .min_by_key(|(_, rest)| rest.len())
        .ok_or(Errno::NOENT)?;
    let slash: &[u8] = if path.ends_with(b"/") && rest.len() > 1 { b"/" } else { b"" };
    Ok((descriptor, String::from_utf8([b".", rest, slash].concat()).map_err(|_| Errno::ILSEQ)?))
}

/// WASI has no permissions, so these are the usual ones.
pub(super) fn to_status(status: wasip1::Filestat) -> Status {
    let mode = match status.filetype {
        wasip1::FILETYPE_REGULAR_FILE => Status::FILE | 0o644,
        wasip1::FILETYPE_DIRECTORY => Status::DIRECTORY | 0o755,
        wasip1::FILETYPE_SYMBOLIC_LINK => Status::LINK | 0o777,
        wasip1::FILETYPE_CHARACTER_DEVICE => Status::CHARACTER_DEVICE | 0o666,
        wasip1::FILETYPE_BLOCK_DEVICE => Status::BLOCK_DEVICE | 0o660,
        wasip1::FILETYPE_SOCKET_DGRAM | wasip1::FILETYPE_SOCKET_STREAM => Status::SOCKET | 0o777,
        _ => Status::PIPE | 0o600,
    };
    let seconds = |nanoseconds: u64| (nanoseconds / 1_000_000_000) as i64;
    Status {
        device: status.dev as i64,
        inode: status.ino as i64,
        mode,
        links: status.nlink as i64,
        size: status.size as i64,
        accessed: seconds(status.atim),
        modified: seconds(status.mtim),
        changed: seconds(status.ctim),
        block_size: 4096,
        blocks: status.size.div_ceil(512) as i64,
        ..Status::default()
    }
}

pub(super) fn status(path: &[u8], follow_links: bool) -> Result<Status> {
    let (directory, rest) = locate(path)?;
    // SAFETY: it only writes its result.
    Ok(to_status(unsafe { wasip1::path_filestat_get(directory, follow_links.into(), &rest) }?))
}

pub(super) fn read_link(path: &[u8]) -> Result<Vec<u8>> {
    let (directory, rest) = locate(path)?;
    let mut target = vec![0; MAX_PATH];
    // SAFETY: the buffer is writable for its length.
    let length = unsafe { wasip1::path_readlink(directory, &rest, target.as_mut_ptr(), target.len()) }?;
    target.truncate(length);
    // Node counts a closing zero.
    target.pop_if(|last| *last == 0);
    Ok(target)
}

pub(super) fn real_path(path: &[u8]) -> Result<Vec<u8>> {
    status(path, true)?;
    let (mut resolved, mut rest, mut links) = (Vec::new(), absolute(path)?, 0);
    while !rest.is_empty() {
        let end = rest.iter().position(|&byte| byte == b'/').unwrap_or(rest.len());
        push_name(&mut resolved, &rest[..end]);
        rest.drain(..rest.len().min(end + 1));
        if let Ok(target) = read_link(&resolved) {
            links += 1;
            if links > MAX_LINKS {
                return Err(Errno::LOOP);
            }
            if target.starts_with(b"/") {
                resolved.clear()
            } else {
                push_name(&mut resolved, b"..")
            }
            rest = [target, rest].join(&b'/');
        }
    }
    Ok(if resolved.is_empty() { b"/".to_vec() } else { resolved })
}

fn open_with(path: &[u8], how: wasip1::Oflags, rights: wasip1::Rights, flags: wasip1::Fdflags) -> Result<wasip1::Fd> {
    let (directory, rest) = locate(path)?;
    // SAFETY: it only writes its result.
    Ok(unsafe { wasip1::path_open(directory, wasip1::LOOKUPFLAGS_SYMLINK_FOLLOW, &rest, how, rights, 0, flags) }?)
}

pub(super) fn open_file(path: &[u8], flags: u32) -> Result<wasip1::Fd> {
    use wasip1::*;
    let has = |flag: u32| flags & flag != 0;
    let writing = RIGHTS_FD_WRITE | RIGHTS_FD_FILESTAT_SET_SIZE | RIGHTS_FD_SYNC | RIGHTS_FD_DATASYNC;
    let rights = RIGHTS_FD_SEEK
        | RIGHTS_FD_TELL
        | RIGHTS_FD_FILESTAT_GET
        | if has(open::READ) { RIGHTS_FD_READ } else { 0 }
        | if has(open::WRITE) { writing } else { 0 };
    let how = [(open::CREATE, OFLAGS_CREAT), (open::EXCLUSIVE, OFLAGS_EXCL), (open::TRUNCATE, OFLAGS_TRUNC)]
        .into_iter()
        .fold(0, |how, (flag, bit)| if has(flag) { how | bit } else { how });
    open_with(path, how, rights, if has(open::APPEND) { FDFLAGS_APPEND } else { 0 })
}

pub(super) fn list_directory(path: &[u8]) -> Result<Vec<Vec<u8>>> {
    let directory = open_with(path, wasip1::OFLAGS_DIRECTORY, wasip1::RIGHTS_FD_READDIR, 0)?;
    let names = read_names(directory);
    // SAFETY: it takes no pointers.
    unsafe { wasip1::fd_close(directory) }?;
    names
}

fn read_names(directory: wasip1::Fd) -> Result<Vec<Vec<u8>>> {
    // Engines differ on whether they list these two.
    let mut names = vec![b".".to_vec(), b"..".to_vec()];
    let (mut buffer, mut cookie) = (vec![0; 1 << 16], 0);
    loop {
        // SAFETY: the buffer is writable for its length.
        let filled = unsafe { wasip1::fd_readdir(directory, buffer.as_mut_ptr(), buffer.len(), cookie) }?;
        let mut entries = &buffer[..filled];
        while let Some((header, rest)) = entries.split_first_chunk::<{ size_of::<wasip1::Dirent>() }>() {
            // SAFETY: the engine wrote a header there, and any bytes make a valid one.
            let entry = unsafe { header.as_ptr().cast::<wasip1::Dirent>().read_unaligned() };
            let Some((name, rest)) = rest.split_at_checked(entry.d_namlen as usize) else { break };
            if name != b"." && name != b".." {
                names.push(name.to_vec());
            }
            (entries, cookie) = (rest, entry.d_next);
        }
        if filled < buffer.len() {
            return Ok(names);
        }
    }
}

type Change = unsafe fn(wasip1::Fd, &str) -> std::result::Result<(), wasip1::Errno>;

/// Calls one of the functions that take a path and nothing else.
pub(super) fn change(path: &[u8], change: Change) -> Result<()> {
    let (directory, rest) = locate(path)?;
    // SAFETY: those functions only read the path.
    Ok(unsafe { change(directory, &rest) }?)
}

pub(super) fn rename(from: &[u8], to: &[u8]) -> Result<()> {
    let (from, to) = (locate(from)?, locate(to)?);
    // SAFETY: it only reads the paths.
    Ok(unsafe { wasip1::path_rename(from.0, &from.1, to.0, &to.1) }?)
}

pub(super) fn hard_link(target: &[u8], link: &[u8]) -> Result<()> {
    let (target, link) = (locate(target)?, locate(link)?);
    // SAFETY: it only reads the paths.
    Ok(unsafe { wasip1::path_link(target.0, 0, &target.1, link.0, &link.1) }?)
}

pub(super) fn symbolic_link(target: &[u8], link: &[u8]) -> Result<()> {
    let (target, link) = (str::from_utf8(target).map_err(|_| Errno::ILSEQ)?, locate(link)?);
    // SAFETY: it only reads the paths.
    Ok(unsafe { wasip1::path_symlink(target, link.0, &link.1) }?)
}

pub(super) fn set_times(path: &[u8], accessed: i64, modified: i64) -> Result<()> {
    let (directory, rest) = locate(path)?;
    let stamp =
        |seconds: i64| u64::try_from(seconds).ok().and_then(|s| s.checked_mul(1_000_000_000)).ok_or(Errno::INVAL);
    let (follow, both) = (wasip1::LOOKUPFLAGS_SYMLINK_FOLLOW, wasip1::FSTFLAGS_ATIM | wasip1::FSTFLAGS_MTIM);
    // SAFETY: it only reads the path.
    Ok(unsafe { wasip1::path_filestat_set_times(directory, follow, &rest, stamp(accessed)?, stamp(modified)?, both) }?)
}
