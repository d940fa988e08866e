//! `phpc doctor`.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use indicatif::HumanBytes;
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::process::{Resource, getrlimit};

use crate::cache::{self, space};
use crate::files;

const HELLO: &str = include_str!("../../../examples/hello.php");
const GREETING: &str = include_str!("../../../examples/hello.out");
/// What the engine reserves for a program's memory, its GC heap and its stack.
const ADDRESS_SPACE: u64 = 10 << 30;
/// Room for the compiled runtime, and as much again.
const FREE_SPACE: u64 = 100 << 20;

struct Check {
    subject: &'static str,
    /// Says what it found.
    run: fn() -> Result<String>,
    remedy: &'static str,
}

const REPORT: &str = "see to what failed above; if nothing did, run `phpc cache clean`, and report a bug if it stays";

const CHECKS: [Check; 7] = [
    Check { subject: "address space", run: address_space, remedy: "run `ulimit -v unlimited`; little of it is used" },
    Check {
        subject: "cache",
        run: cache_folder,
        remedy: "set PHPC_CACHE_DIR to a folder of your own, on a disk with room",
    },
    Check { subject: "cache size", run: super::cache::summary, remedy: "correct the variable, or unset it" },
    Check { subject: "temporary files", run: temporary_folder, remedy: "set TMPDIR to a folder that you can write" },
    Check { subject: "script", run: || hello(&["run hello.php"]), remedy: REPORT },
    Check { subject: "module", run: || hello(&["build hello.php", "run hello.wasm"]), remedy: REPORT },
    Check {
        subject: "native code",
        run: || hello(&["build -o hello.cwasm hello.php", "run hello.cwasm"]),
        remedy: REPORT,
    },
];

pub fn doctor() -> Result<u8> {
    files::print(format!("phpc {} on {}\n", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH))?;
    let mut status = 0;
    for Check { subject, run, remedy } in CHECKS {
        files::print(match run() {
            Ok(found) => format!("ok    {subject}: {found}\n"),
            Err(error) => {
                status = 1;
                format!("FAIL  {subject}: {error:#}\n      To mend it, {remedy}.\n")
            }
        })?;
    }
    Ok(status)
}

fn address_space() -> Result<String> {
    match getrlimit(Resource::As).current {
        None => Ok("not limited".into()),
        Some(limit) if limit >= ADDRESS_SPACE => Ok(format!("limited to {}", HumanBytes(limit))),
        Some(limit) => bail!("limited to {}, but a program reserves {}", HumanBytes(limit), HumanBytes(ADDRESS_SPACE)),
    }
}

fn try_writing(folder: &Path) -> Result<()> {
    let written = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(HELLO.as_bytes()));
    written.with_context(|| format!("cannot write in {}", folder.display()))
}

fn cache_folder() -> Result<String> {
    let root = cache::directory()?;
    fs::create_dir_all(&root).with_context(|| format!("cannot create {}", root.display()))?;
    try_writing(&root)?;
    let disk = statvfs(&root)?;
    ensure!(!disk.f_flag.contains(StatVfsMountFlags::NOEXEC), "{} is mounted with noexec", root.display());
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    ensure!(
        free + space::used(&root) >= FREE_SPACE,
        "the disk of {} has only {} free",
        root.display(),
        HumanBytes(free)
    );
    Ok(format!("can be written, with {} free", HumanBytes(free)))
}

fn temporary_folder() -> Result<String> {
    let folder = std::env::temp_dir();
    try_writing(&folder)?;
    Ok(format!("{} can be written", folder.display()))
}

/// Runs phpc with each line of arguments, of which the last is to greet.
fn hello(lines: &[&str]) -> Result<String> {
    let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
    files::write_atomically(&folder.path().join("hello.php"), &[HELLO.as_bytes()], files::DATA)?;
    let phpc = std::env::current_exe().context("cannot find this executable")?;
    let mut printed = Vec::new();
    for line in lines {
        let mut command = Command::new(&phpc);
        let output = command.args(line.split(' ')).current_dir(&folder).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "`phpc {line}` ended with {}", output.status);
        printed = output.stdout;
    }
    ensure!(printed == GREETING.as_bytes(), "hello printed \"{}\"", printed.escape_ascii());
    Ok(format!("`phpc {}` works", lines.join("`, then `phpc ")))
}
