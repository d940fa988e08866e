//! Files with the user's own rights, and with what WASI lacks: modes, owners, locks and absolute links.

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs as unix;
use std::path::{Component, Path, PathBuf};

use phpc_abi::service::{Request, open};
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{self, Access, AtFlags, CWD, FlockOperation, Mode, OFlags, SeekFrom, Timespec, Timestamps};
use rustix::io::{Errno, retry_on_intr};

use super::{Answer, Arguments, processes};

/// The descriptors that the program has open, by the system's numbers. It cannot reach the host's own.
#[derive(Default)]
pub(super) struct Descriptors {
    opened: HashMap<RawFd, OwnedFd>,
    closed_standard: [bool; 3],
}

impl Descriptors {
    pub fn add(&mut self, descriptor: OwnedFd) -> i64 {
        let number = descriptor.as_raw_fd();
        self.opened.insert(number, descriptor);
        number.into()
    }

    pub fn get(&self, number: i64) -> io::Result<BorrowedFd<'_>> {
        if self.closed_standard.get(number as usize) == Some(&false) {
            // SAFETY: Rust keeps the standard streams open, until `close` says otherwise.
            return Ok(unsafe { BorrowedFd::borrow_raw(number as RawFd) });
        }
        Ok(self.opened.get(&(number as RawFd)).ok_or(Errno::BADF)?.as_fd())
    }

    fn close(&mut self, number: i64) -> io::Result<()> {
        let descriptor = match self.closed_standard.get_mut(number as usize) {
            Some(closed @ false) => {
                *closed = true;
                // SAFETY: it is open, and this is the one place that closes it.
                unsafe { OwnedFd::from_raw_fd(number as RawFd) }
            }
            _ => self.opened.remove(&(number as RawFd)).ok_or(Errno::BADF)?,
        };
        drop(descriptor);
        Ok(())
    }

    /// Also takes a descriptor that the process inherited, which `php://fd` can name. The host's own, unlike those,
    /// close on `exec`.
    fn duplicate(&self, number: i64) -> io::Result<OwnedFd> {
        let raw = RawFd::try_from(number).map_err(|_| Errno::BADF)?;
        // SAFETY: `fcntl` fails on a number that is not open.
        let is_inherited = || unsafe { libc::fcntl(raw, libc::F_GETFD) } == 0;
        match self.get(number) {
            // SAFETY: it is open, and nothing in the host closes an inherited descriptor.
            Err(_) if is_inherited() => unsafe { BorrowedFd::borrow_raw(raw) }.try_clone_to_owned(),
            known => known?.try_clone_to_owned(),
        }
    }
}

pub(super) fn serve(
    request: Request,
    arguments: &mut Arguments<'_>,
    descriptors: &mut Descriptors,
) -> io::Result<Answer> {
    let first = arguments.number(0);
    let descriptor = || descriptors.get(first);
    let mode = |index| Mode::from_bits_retain(arguments.number(index) as u32 & 0o7777);
    Ok(match request {
        Request::Open => {
            let file = fs::open(arguments.path(0)?, open_flags(arguments.number(1) as u32), mode(2))?;
            Answer::Number(descriptors.add(file))
        }
        Request::Close => descriptors.close(first)?.into(),
        Request::Duplicate => Answer::Number(descriptors.add(descriptors.duplicate(first)?)),
        Request::Read => {
            let (file, buffer) = (descriptor()?, arguments.buffer(1)?);
            Answer::Number(retry_on_intr(|| rustix::io::read(file, &mut *buffer))? as i64)
        }
        Request::Write => {
            let (file, bytes) = (descriptor()?, arguments.bytes(1)?);
            Answer::Number(retry_on_intr(|| rustix::io::write(file, bytes))? as i64)
        }
        Request::Seek => {
            let position = match (arguments.number(1), arguments.number(2)) {
                (offset @ 0.., 0) => SeekFrom::Start(offset as u64),
                (offset, 1) => SeekFrom::Current(offset),
                (offset, 2) => SeekFrom::End(offset),
                _ => return Err(Errno::INVAL.into()),
            };
            Answer::Number(fs::seek(descriptor()?, position)? as i64)
        }
        Request::Truncate => fs::ftruncate(descriptor()?, arguments.number(1) as u64)?.into(),
        Request::Sync if arguments.flag(1) => fs::fdatasync(descriptor()?)?.into(),
        Request::Sync => fs::fsync(descriptor()?)?.into(),
        Request::Lock => fs::flock(descriptor()?, lock_operation(arguments.number(1) as i32)?)?.into(),
        Request::IsTerminal => Answer::Number(rustix::termios::isatty(descriptor()?).into()),
        Request::SetBlocking => rustix::io::ioctl_fionbio(descriptor()?, !arguments.flag(1))?.into(),
        Request::Poll => poll(arguments, descriptors)?,
        Request::DescriptorStatus => status(&fs::fstat(descriptor()?)?),
        Request::Status if arguments.flag(1) => status(&fs::stat(arguments.path(0)?)?),
        Request::Status => status(&fs::lstat(arguments.path(0)?)?),
        Request::Access => fs::access(arguments.path(0)?, Access::from_bits_truncate(arguments.number(1) as _))?.into(),
        Request::RealPath => Answer::path(real_path(arguments.path(0)?)?),
        Request::ReadLink => Answer::path(std::fs::read_link(arguments.path(0)?)?),
        Request::ListDirectory => {
            let directory = fs::open(arguments.path(0)?, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
            let entries = fs::Dir::new(directory)?.collect::<Result<Vec<_>, _>>()?;
            Answer::texts(entries.iter().map(|entry| entry.file_name().to_bytes()))
        }
        Request::MakeDirectory => fs::mkdir(arguments.path(0)?, mode(1))?.into(),
        Request::RemoveDirectory => fs::rmdir(arguments.path(0)?)?.into(),
        Request::ChangeDirectory => rustix::process::chdir(arguments.path(0)?)?.into(),
        Request::Unlink => fs::unlink(arguments.path(0)?)?.into(),
        Request::Rename => fs::rename(arguments.path(0)?, arguments.path(1)?)?.into(),
        Request::HardLink => fs::link(arguments.path(0)?, arguments.path(1)?)?.into(),
        Request::SymbolicLink => fs::symlink(arguments.path(0)?, arguments.path(1)?)?.into(),
        Request::ChangeMode => fs::chmod(arguments.path(0)?, mode(1))?.into(),
        Request::ChangeOwner => {
            let [user, group] = [1, 2].map(|index| Some(arguments.number(index) as u32));
            let change = if arguments.flag(3) { unix::chown } else { unix::lchown };
            change(arguments.path(0)?, user, group)?.into()
        }
        Request::SetTimes => {
            let [last_access, last_modification] =
                [1, 2].map(|index| Timespec { tv_sec: arguments.number(index), tv_nsec: 0 });
            fs::utimensat(CWD, arguments.path(0)?, &Timestamps { last_access, last_modification }, AtFlags::empty())?
                .into()
        }
        Request::SetCreationMask => Answer::Number(rustix::process::umask(mode(0)).bits().into()),
        Request::DiskSpace => {
            let disk = fs::statvfs(arguments.path(0)?)?;
            Answer::Number((disk.f_frsize * if arguments.flag(1) { disk.f_bavail } else { disk.f_blocks }) as i64)
        }
        _ => return processes::serve(request, arguments, descriptors),
    })
}

/// As `canonicalize`, which takes a system call for each name. Most paths have no link, and that takes two to tell.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    if !path.is_absolute() || fs::openat2(CWD, path, flags, Mode::empty(), fs::ResolveFlags::NO_SYMLINKS).is_err() {
        return path.canonicalize();
    }
    let mut real = PathBuf::new();
    for name in path.components() {
        if name == Component::ParentDir { _ = real.pop() } else { real.push(name) }
    }
    Ok(real)
}

fn open_flags(flags: u32) -> OFlags {
    let access = match (flags & open::READ != 0, flags & open::WRITE != 0) {
        (true, true) => OFlags::RDWR,
        (false, true) => OFlags::WRONLY,
        (_, false) => OFlags::RDONLY,
    };
    let options = [
        (open::CREATE, OFlags::CREATE),
        (open::EXCLUSIVE, OFlags::EXCL),
        (open::TRUNCATE, OFlags::TRUNC),
        (open::APPEND, OFlags::APPEND),
        (open::NON_BLOCKING, OFlags::NONBLOCK),
    ];
    options
        .into_iter()
        .filter(|(flag, _)| flags & flag != 0)
        .fold(access | OFlags::CLOEXEC, |all, (_, option)| all | option)
}

fn lock_operation(operation: i32) -> io::Result<FlockOperation> {
    Ok(match (operation & !libc::LOCK_NB, operation & libc::LOCK_NB != 0) {
        (libc::LOCK_SH, false) => FlockOperation::LockShared,
        (libc::LOCK_SH, true) => FlockOperation::NonBlockingLockShared,
        (libc::LOCK_EX, false) => FlockOperation::LockExclusive,
        (libc::LOCK_EX, true) => FlockOperation::NonBlockingLockExclusive,
        (libc::LOCK_UN, _) => FlockOperation::Unlock,
        _ => return Err(Errno::INVAL.into()),
    })
}

fn status(status: &fs::Stat) -> Answer {
    macro_rules! words {
        ($($field:ident)*) => { Answer::words([$(i128::from(status.$field) as i64),*]) };
    }
    words!(st_dev st_ino st_mode st_nlink st_uid st_gid st_rdev st_size st_atime st_mtime st_ctime st_blksize st_blocks)
}

fn poll(arguments: &mut Arguments<'_>, descriptors: &Descriptors) -> io::Result<Answer> {
    let timeout = Some(arguments.number(1))
        .filter(|&microseconds| microseconds >= 0)
        .map(|microseconds| Timespec { tv_sec: microseconds / 1_000_000, tv_nsec: microseconds % 1_000_000 * 1000 });
    let (entries, _) = arguments.buffer(0)?.as_chunks_mut::<8>();
    let watch = |&[a, b, c, d, low, high, _, _]: &[u8; 8]| {
        let descriptor = descriptors.get(i32::from_le_bytes([a, b, c, d]).into())?;
        Ok(PollFd::from_borrowed_fd(descriptor, PollFlags::from_bits_truncate(u16::from_le_bytes([low, high]))))
    };
    let mut watched = entries.iter().map(watch).collect::<io::Result<Vec<_>>>()?;
    let ready = retry_on_intr(|| rustix::event::poll(&mut watched, timeout.as_ref()))?;
    for (entry, watched) in entries.iter_mut().zip(&watched) {
        entry[6..].copy_from_slice(&watched.revents().bits().to_le_bytes());
    }
    Ok(Answer::Number(ready as i64))
}
