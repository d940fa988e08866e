//! Child processes, and what a process can learn of itself and its machine.

use std::ffi::{CStr, CString, OsStr};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use phpc_abi::service::{Request, channel};
use rustix::io::{Errno, fcntl_dupfd_cloexec, retry_on_intr};
use rustix::process::{self, Pid, WaitOptions};

use super::{Answer, Arguments, Descriptors};
use crate::checked;

/// The C library answers each look-up of an account in the same buffer.
static ACCOUNTS: Mutex<()> = Mutex::new(());

pub(super) fn serve(request: Request, arguments: &Arguments<'_>, descriptors: &mut Descriptors) -> io::Result<Answer> {
    let child = || Pid::from_raw(arguments.number(0).clamp(0, i32::MAX.into()) as i32).ok_or(Errno::SRCH);
    Ok(match request {
        Request::Pipe => {
            let (reader, writer) = match arguments.number(0) {
                channel::SOCKETS => UnixStream::pair().map(|(one, other)| (one.into(), other.into()))?,
                channel::TERMINAL => open_terminal()?,
                _ => io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?,
            };
            Answer::Number(descriptors.add(reader) << 32 | descriptors.add(writer))
        }
        Request::Spawn => Answer::Number(spawn(arguments, descriptors)?.into()),
        Request::Wait => {
            let options =
                if arguments.flag(1) { WaitOptions::empty() } else { WaitOptions::NOHANG | WaitOptions::UNTRACED };
            let (_, status) = retry_on_intr(|| process::waitpid(Some(child()?), options))?.ok_or(Errno::AGAIN)?;
            Answer::Number(status.as_raw().into())
        }
        // SAFETY: it takes no pointers.
        Request::Kill => checked(unsafe { libc::kill(child()?.as_raw_pid(), arguments.number(1) as i32) })?.into(),
        Request::Nice => process::nice(arguments.number(0) as i32).map(drop)?.into(),
        Request::Identity => Answer::words(
            [
                std::process::id(),
                std::os::unix::process::parent_id(),
                process::getuid().as_raw(),
                process::getgid().as_raw(),
                process::geteuid().as_raw(),
                process::getegid().as_raw(),
            ]
            .map(i64::from),
        ),
        Request::AccountNumber => Answer::Number(account_number(arguments.bytes(0)?, arguments.flag(1))?.into()),
        Request::UserName => {
            let _alone = ACCOUNTS.lock();
            // SAFETY: only this thread looks up accounts, and the name is copied before the next look-up.
            let name = unsafe {
                CStr::from_ptr(libc::getpwuid(arguments.number(0) as u32).as_ref().ok_or(Errno::NOENT)?.pw_name)
            };
            Answer::Reply(name.to_bytes().to_vec())
        }
        Request::SystemName => {
            let mut names = MaybeUninit::uninit();
            // SAFETY: on success `uname` has filled the struct, with texts that end in zero.
            unsafe {
                checked(libc::uname(names.as_mut_ptr()))?;
                let libc::utsname { sysname, nodename, release, version, machine, .. } = names.assume_init_ref();
                Answer::texts(
                    [sysname, nodename, release, version, machine].map(|name| CStr::from_ptr(name.as_ptr()).to_bytes()),
                )
            }
        }
        Request::ResourceUsage => {
            let whose = if arguments.flag(0) { libc::RUSAGE_CHILDREN } else { libc::RUSAGE_SELF };
            let mut words = [0_i64; 18];
            const { assert!(size_of::<libc::rusage>() == size_of::<[i64; 18]>()) };
            // SAFETY: the words have the struct's size and alignment.
            checked(unsafe { libc::getrusage(whose, words.as_mut_ptr().cast()) })?;
            Answer::words(words)
        }
        Request::Executable => Answer::path(std::env::current_exe()?),
        _ => return Err(Errno::NOSYS.into()),
    })
}

fn open_terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let (mut master, mut slave) = (0, 0);
    // SAFETY: on success `openpty` has written two new descriptors, which nothing else owns.
    let (master, slave) = unsafe {
        checked(libc::openpty(&mut master, &mut slave, null_mut(), null(), null()))?;
        (OwnedFd::from_raw_fd(master), OwnedFd::from_raw_fd(slave))
    };
    // Copies close on `exec`.
    Ok((master.try_clone()?, slave.try_clone()?))
}

fn account_number(name: &[u8], is_group: bool) -> io::Result<u32> {
    let name = CString::new(name)?;
    let _alone = ACCOUNTS.lock();
    // SAFETY: only this thread looks up accounts, and the number is copied before the next look-up.
    let number = unsafe {
        if is_group {
            libc::getgrnam(name.as_ptr()).as_ref().map(|group| group.gr_gid)
        } else {
            libc::getpwnam(name.as_ptr()).as_ref().map(|user| user.pw_uid)
        }
    };
    Ok(number.ok_or(Errno::NOENT)?)
}

fn spawn(arguments: &Arguments<'_>, descriptors: &Descriptors) -> io::Result<u32> {
    let mut words = arguments.texts(0)?.map(OsStr::from_bytes);
    let mut command = Command::new(words.next().ok_or(Errno::INVAL)?);
    command.args(words).env_clear();
    for variable in arguments.texts(1)? {
        if let Some(equals) = variable.iter().position(|&byte| byte == b'=') {
            command.env(OsStr::from_bytes(&variable[..equals]), OsStr::from_bytes(&variable[equals + 1..]));
        }
    }
    if !arguments.bytes(2)?.is_empty() {
        command.current_dir(arguments.path(2)?);
    }

    let numbers: Vec<i32> = arguments.bytes(3)?.as_chunks().0.iter().map(|word| i32::from_le_bytes(*word)).collect();
    let (pairs, _) = numbers.as_chunks::<2>();
    // Copies above every target, so that putting one in place cannot overwrite the next.
    let above = pairs.iter().map(|[target, _]| target.saturating_add(1)).max().unwrap_or(0);
    let mut others = Vec::new();
    for &[target, ours] in pairs {
        match (target, fcntl_dupfd_cloexec(descriptors.get(ours.into())?, above)?) {
            (0, copy) => _ = command.stdin(copy),
            (1, copy) => _ = command.stdout(copy),
            (2, copy) => _ = command.stderr(copy),
            other => others.push(other),
        }
    }
    // Only where it is needed, since it takes a `fork`, which copies the page tables of all the program's memory.
    if !others.is_empty() {
        let place = move || {
            // SAFETY: it takes no pointers.
            others.iter().try_for_each(|(target, copy)| checked(unsafe { libc::dup2(copy.as_raw_fd(), *target) }))
        };
        // SAFETY: the closure only calls `dup2`, which is allowed between `fork` and `exec`.
        unsafe { command.pre_exec(place) };
    }
    Ok(command.spawn()?.id())
}
