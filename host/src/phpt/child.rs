//! Running a process under a limit on its time and its output.

use std::io::{self, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

const MAX_OUTPUT: u64 = 16 << 20;

pub struct Finished {
    pub status: i32,
    /// Standard output and standard error, as they came.
    pub output: Vec<u8>,
}

pub fn run(mut command: Command, input: &[u8], timeout: Duration) -> Result<Finished> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let (reader, writer) = io::pipe()?;
    command.stdin(stdin).stdout(writer.try_clone()?).stderr(writer).process_group(0);
    let mut child = command.spawn().context("cannot start phpc")?;
    // It holds the pipe's writing end.
    drop(command);

    let group = Pid::from_child(&child);
    let (done, is_done) = mpsc::channel::<()>();
    let watchdog = std::thread::spawn(move || {
        let timed_out = is_done.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout);
        // Also ends whatever the test left running. The child is reaped only afterwards, so the number is still its.
        let _ = kill_process_group(group, Signal::KILL);
        timed_out
    });
    let mut output = Vec::new();
    if (reader.take(MAX_OUTPUT).read_to_end(&mut output)? as u64) < MAX_OUTPUT {
        waitid(WaitId::Pid(group), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)?;
    }
    drop(done);
    let timed_out = watchdog.join().is_ok_and(|timed_out| timed_out);
    let status = child.wait()?;

    ensure!(!timed_out, "it took more than {} seconds", timeout.as_secs());
    ensure!((output.len() as u64) < MAX_OUTPUT, "it printed more than {} MiB", MAX_OUTPUT >> 20);
    match status.code() {
        Some(status) => Ok(Finished { status, output }),
        None => bail!("it was ended by signal {}", status.signal().unwrap_or_default()),
    }
}
