//! Runs every `.phpt` file under `tests/` and every program under `examples/` in three ways: as a script, without the
//! optional passes, and as a built module. The runtime checks for leaks each time.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use libtest_mimic::{Arguments, Trial};
use phpc::phpt::{self, Mode, Runner, Verdict};

const PHPC: &str = env!("CARGO_BIN_EXE_phpc");

fn main() -> anyhow::Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
    let mut programs = phpt::find(&[root.join("tests")])?;
    programs.extend(examples(&root.join("examples"))?);

    // A cache that ends with the run: several hundred built modules would fill the user's.
    let cache = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    // SAFETY: no other thread has started yet.
    unsafe { std::env::set_var("XDG_CACHE_HOME", cache.path()) };
    let arguments = Arguments::from_args();
    if !arguments.list {
        anyhow::ensure!(
            Command::new(PHPC).args(["run", "-r", ";"]).status()?.success(),
            "phpc cannot run an empty script"
        );
    }

    let trial = |path: PathBuf| Ok(Trial::test(path.strip_prefix(&root)?.display().to_string(), move || run(&path)));
    let trials = programs.into_iter().map(trial).collect::<anyhow::Result<_>>()?;
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

/// Each script at the top of the folder. One without its `.out` file fails.
fn examples(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut scripts = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    scripts.retain(|path| path.extension().is_some_and(|end| end == "php"));
    scripts.sort();
    anyhow::ensure!(!scripts.is_empty(), "found no examples");
    Ok(scripts)
}

fn run(path: &Path) -> Result<(), libtest_mimic::Failed> {
    let runner =
        Runner { phpc: PHPC.into(), settings: vec!["phpc.leak_check=1".into()], timeout: Duration::from_secs(300) };
    match runner.run(path, &[Mode::Script, Mode::Unoptimized, Mode::Built]) {
        Verdict::Passed => Ok(()),
        // Our own tests need nothing that can be absent.
        Verdict::Skipped(reason) => Err(format!("skipped: {reason}").into()),
        Verdict::Failed { reason, details } => Err(format!("{reason}{details}").into()),
    }
}
