//! Runs every `.phpt` file under `tests/` and every program under `examples/` in three ways: as a script, without the
//! optional passes, and as a built module. The runtime checks for leaks, unless the linker left that out.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use libtest_mimic::{Arguments, Trial};
use phpc::phpt::{self, Mode, Runner, Verdict};

const PHPC: &str = env!("CARGO_BIN_EXE_phpc");

fn main() -> anyhow::Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
    let mut programs = phpt::find(&[root.join("tests")])?;
    programs.extend(examples(&root.join("examples"))?);

    let runner = Arc::new(Runner::new(PHPC.into(), vec!["phpc.leak_check=1".into()], Duration::from_secs(300))?);
    let trial = |path: PathBuf| {
        let runner = runner.clone();
        Ok(Trial::test(path.strip_prefix(&root)?.display().to_string(), move || run(&runner, &path)))
    };
    let trials = programs.into_iter().map(trial).collect::<anyhow::Result<_>>()?;
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

/// Each script at the top of the folder. One without its `.out` file fails.
fn examples(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut scripts = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<anyhow::Result<Vec<_>>>()?;
    scripts.retain(|path| path.extension().is_some_and(|end| end == "php"));
    scripts.sort();
    anyhow::ensure!(!scripts.is_empty(), "found no examples");
    Ok(scripts)
}

fn run(runner: &Runner, path: &Path) -> Result<(), libtest_mimic::Failed> {
    match runner.run(path, &[Mode::Script, Mode::Unoptimized, Mode::Built]) {
        Verdict::Passed => Ok(()),
        // Our own tests need nothing that can be absent.
        Verdict::Skipped(reason) => Err(format!("skipped: {reason}").into()),
        Verdict::Failed { reason, details } => Err(format!("{reason}{details}").into()),
    }
}
