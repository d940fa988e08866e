//! `phpc test`.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::cli;
use crate::phpt::{self, Mode, Runner, Verdict};

pub fn test(options: &cli::Test) -> Result<u8> {
    let tests = phpt::find(&options.paths)?;
    let phpc = std::env::current_exe().context("cannot find this executable")?;
    let runner = Runner::new(phpc, options.settings.clone(), Duration::from_secs(options.timeout.into()))?;
    let mode = match (options.built, options.no_optimize) {
        (true, _) => Mode::Built,
        (_, true) => Mode::Unoptimized,
        _ => Mode::Script,
    };
    let run = |test: &std::path::PathBuf| {
        let verdict = runner.run(test, &[mode]);
        match &verdict {
            Verdict::Passed => {}
            Verdict::Skipped(reason) => writeln!(io::stdout(), "SKIP {}: {reason}", test.display())?,
            Verdict::Failed { reason, details } => {
                writeln!(io::stdout(), "FAIL {}: {reason}{}", test.display(), if options.diff { details } else { "" })?;
            }
        }
        Ok(verdict)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.jobs.map_or(0, Into::into)).build()?;
    let verdicts = pool.install(|| tests.iter().par_bridge().map(run).collect::<io::Result<Vec<Verdict>>>())?;

    let passed = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Passed)).count();
    let skipped = verdicts.iter().filter(|verdict| matches!(verdict, Verdict::Skipped(_))).count();
    let failed = verdicts.len() - passed - skipped;
    writeln!(io::stdout(), "{passed} passed, {failed} failed, {skipped} skipped")?;
    Ok((failed > 0).into())
}
