//! What in a program's files will not work once it is built.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use phpc_abi::module::PRELUDE_PATH;
use phpc_frontend::Source;

use super::names::{self, Kind, Mention, Name};
use super::tree::path_of;
use super::{Program, Script, extensions, in_parallel};
use crate::diagnostics::{self, Finding, Report, Severity, name_span};
use crate::{compiler, files};

const MISSING_EXTENSION: &str = "missing-extension";

impl Program {
    /// A report for each wanted script. `is_wanted` gets its path, and whether it is a library's.
    pub fn lint(&self, is_wanted: impl Fn(&Path, bool) -> bool) -> Result<Vec<Report>> {
        let declared = self.declared();
        let computes_constants = self
            .scripts
            .iter()
            .any(|script| !script.is_library && script.facts.names.computed.contains(&Kind::Constant));
        let mut scripts: Vec<_> = self.scripts.iter().filter(|script| script.path != PRELUDE_PATH.as_bytes()).collect();
        scripts.retain(|script| is_wanted(path_of(&script.path), script.is_library));
        scripts.sort_by_key(|script| &script.path);
        in_parallel(scripts, "Checking", |script| {
            let Script { path, code, facts, .. } = script;
            let mut findings = diagnostics::of(&compiler::lower(&Source::file(code, path))?, code);
            for mention in &facts.names.needed {
                let is_certain = mention.kind != Kind::Constant || !computes_constants;
                if !mention.is_among(&declared) && !mention.is_among(&facts.names.tested) {
                    let severity = if is_certain { Severity::Error } else { Severity::Warning };
                    findings.extend(missing(script, mention, &declared, severity));
                }
            }
            findings.extend(facts.host_features.iter().map(|feature| Finding {
                severity: Severity::Warning,
                code: "host-service",
                message: feature.to_string(),
                span: name_span(code, feature.line, feature.name.as_bytes()),
            }));
            findings.sort_by(|one, other| (one.span.start, &one.message).cmp(&(other.span.start, &other.message)));
            findings.dedup_by(|one, other| (&one.span, &one.message) == (&other.span, &other.message));
            Ok(Report { path: path_of(path).into(), source: code.clone(), findings })
        })
    }
}

/// A report on a `composer.json` that requires these extensions.
pub fn lint_requirements(manifest: &Path, extensions: &[String]) -> Result<Report> {
    let (source, builtin) = (files::read(manifest)?, names::builtin());
    let absent = extensions.iter().filter(|name| !builtin.contains(&Name::new(Kind::Extension, name.as_bytes())));
    let finding = |name: &String| {
        let key = format!("\"ext-{name}\"");
        let start = source.windows(key.len()).position(|text| text == key.as_bytes());
        Finding {
            severity: Severity::Error,
            code: MISSING_EXTENSION,
            message: format!("the project requires the extension {name}, which phpc lacks"),
            span: start.map_or(0..0, |start| start..start + key.len()),
        }
    };
    Ok(Report { path: manifest.into(), findings: absent.map(finding).collect(), source })
}

fn missing(script: &Script, mention: &Mention, declared: &HashSet<Name>, severity: Severity) -> Option<Finding> {
    let name = String::from_utf8_lossy(mention.last_resort());
    let span = name_span(&script.code, mention.line, &mention.name);
    let (code, subject) = match mention.kind {
        Kind::Function => ("unknown-function", format!("the function {name}()")),
        Kind::Class => ("unknown-class", format!("the class {name}")),
        Kind::Constant => ("unknown-constant", format!("the constant {name}")),
        // A relative path depends on how the program is run.
        Kind::File if path_of(&mention.name).is_absolute() && !path_of(&mention.name).is_file() => {
            let message = format!("there is no {name} to build in");
            return Some(Finding { severity: Severity::Warning, code: "missing-file", message, span });
        }
        Kind::File | Kind::Extension => return None,
    };
    let key = |extension: &str| Name::new(Kind::Extension, extension.as_bytes());
    let (code, message) = match extensions::home_of(mention.last_resort()).filter(|it| !declared.contains(&key(it))) {
        Some(extension) if script.facts.names.tested.contains(&key(extension)) => return None,
        Some(extension) => {
            (MISSING_EXTENSION, format!("{subject} is from the extension {extension}, which phpc lacks"))
        }
        None => (code, format!("{subject} is neither in phpc nor in the program")),
    };
    Some(Finding { severity, code, message, span })
}
