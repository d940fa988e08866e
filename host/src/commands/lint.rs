//! `phpc lint`.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::diagnostics::{Finding, Report, Severity};
use crate::program::{self, Inputs};
use crate::project::{COMPOSER_MANIFEST, Project};
use crate::{cli, files};

pub fn lint(options: &cli::Lint) -> Result<u8> {
    let here = std::env::current_dir().context("no working directory")?;
    let folder = options.project.as_deref().or(options.files.is_empty().then_some(Path::new(".")));
    let mut project = folder.map(Project::read).transpose()?.unwrap_or_default();
    project.code.extend_from_slice(&options.files);
    project.entry = project.entry.or_else(|| options.files.first().cloned());
    let inputs = Inputs {
        entry: project.require_entry()?,
        project: &project,
        root: folder.unwrap_or(&here),
        prefix: None,
        output: None,
    };
    let program = program::discover(&inputs)?;

    let named = options.files.iter().map(|path| path.canonicalize()).collect::<io::Result<HashSet<PathBuf>>>()?;
    // The folder `vendor` is left out unless a path within it is named.
    let is_named = |path: &Path| {
        path.ancestors().take_while(|place| !place.ends_with("vendor")).any(|place| named.contains(place))
    };
    let is_whole = folder.is_none() || named.is_empty();
    let mut reports = program.lint(|path, is_library| is_named(path) || is_whole && !is_library)?;
    ensure!(!reports.is_empty(), "found no PHP files");
    if let Some(folder) = folder.filter(|_| is_whole && !project.extensions.is_empty()) {
        reports.push(program::lint_requirements(&folder.canonicalize()?.join(COMPOSER_MANIFEST), &project.extensions)?);
    }
    for report in &mut reports {
        report.path = report.path.strip_prefix(&here).unwrap_or(&report.path).into();
    }

    let count = |severity| reports.iter().flat_map(|it| &it.findings).filter(|it| it.severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    files::print(if options.json {
        let findings: Vec<_> =
            reports.iter().flat_map(|report| report.findings.iter().map(|it| to_json(report, it))).collect();
        format!("{:#}\n", json!({"files": reports.len(), "errors": errors, "warnings": warnings, "findings": findings}))
    } else {
        let excerpts: String = reports.iter().map(|report| report.render(io::stdout().is_terminal())).collect();
        let [files, errors, warnings] = [(reports.len(), "file"), (errors, "error"), (warnings, "warning")]
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        format!("{excerpts}{errors} and {warnings} in {files}\n")
    })?;
    Ok((errors > 0).into())
}

fn to_json(report: &Report, finding: &Finding) -> serde_json::Value {
    let place = report.locate(finding);
    json!({
        "file": report.path.to_string_lossy(),
        "line": place.line,
        "column": place.column,
        "severity": finding.severity,
        "code": finding.code,
        "message": finding.message,
        "excerpt": place.text,
    })
}
