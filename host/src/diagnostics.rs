//! What is wrong with a source file, and how that is shown.

use std::ops::Range;
use std::path::PathBuf;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use phpc_frontend::ir::Unit;
use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

pub struct Finding {
    pub severity: Severity,
    /// Its kind, by which other programs know it.
    pub code: &'static str,
    pub message: String,
    /// In bytes of the source.
    pub span: Range<usize>,
}

pub struct Report {
    pub path: PathBuf,
    pub source: Vec<u8>,
    pub findings: Vec<Finding>,
}

/// Lines and columns count from one, and columns are characters.
pub struct Place {
    pub line: usize,
    pub column: usize,
    /// The whole line.
    pub text: String,
}

/// Whether the unit's source was rejected.
pub fn is_rejected(unit: &Unit) -> bool {
    unit.functions.is_empty()
}

/// The unit's warnings and its error.
pub fn of(unit: &Unit, source: &[u8]) -> Vec<Finding> {
    let diagnostics = &unit.decl.diagnostics;
    let findings = diagnostics.iter().enumerate().map(|(index, diagnostic)| {
        let is_error = is_rejected(unit) && index + 1 == diagnostics.len();
        let span = unit.error_span.clone().filter(|_| is_error).unwrap_or_else(|| line_span(source, diagnostic.line));
        let (severity, code) =
            if is_error { (Severity::Error, "compile-error") } else { (Severity::Warning, "compile-warning") };
        Finding { severity, code, message: String::from_utf8_lossy(&diagnostic.message).into(), span }
    });
    findings.collect()
}

impl Report {
    /// Each finding with an excerpt of the source.
    pub fn render(&self, in_colour: bool) -> String {
        let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
        let (text, path) = (String::from_utf8_lossy(&self.source), self.path.to_string_lossy());
        // Bytes that are not UTF-8 grow when they are replaced.
        let offset = |at: usize| text.floor_char_boundary(String::from_utf8_lossy(self.split_at(at).0).len());
        let render = |Finding { severity, code, message, span }: &Finding| {
            let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
            let annotation = AnnotationKind::Primary.span(offset(span.start)..offset(span.end));
            let group = Group::with_title(level.primary_title(message).id(*code))
                .element(Snippet::source(&*text).path(&*path).annotation(annotation));
            renderer.render(&[group]) + "\n"
        };
        self.findings.iter().map(render).collect()
    }

    fn split_at(&self, offset: usize) -> (&[u8], &[u8]) {
        self.source.split_at(offset.min(self.source.len()))
    }

    pub fn locate(&self, finding: &Finding) -> Place {
        let (before, after) = self.split_at(finding.span.start);
        let is_break = |byte: &u8| *byte == b'\n';
        let [left, right] = [before.rsplit(is_break).next(), after.split(is_break).next()]
            .map(|part| String::from_utf8_lossy(part.unwrap_or_default()));
        Place {
            line: before.split(is_break).count(),
            column: left.chars().count() + 1,
            text: format!("{left}{}", right.trim_end_matches('\r')),
        }
    }
}

/// The line's text without its indentation.
fn line_span(source: &[u8], number: u32) -> Range<usize> {
    let mut lines = source.split_inclusive(|&byte| byte == b'\n');
    let start: usize = lines.by_ref().take((number as usize).saturating_sub(1)).map(<[u8]>::len).sum();
    let line = lines.next().unwrap_or_default().trim_ascii_end();
    start + line.len() - line.trim_ascii_start().len()..start + line.len()
}

/// Where a line has the last segment of a name, or else the whole line.
pub fn name_span(source: &[u8], line: u32, name: &[u8]) -> Range<usize> {
    let (line, word) = (line_span(source, line), name.rsplit(|byte| b"\\/".contains(byte)).next().unwrap_or(name));
    let is_apart = |at: usize| !source.get(at).is_some_and(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte));
    let mut spans = line.clone().map(|start| start..start + word.len());
    let found = spans.find(|span| {
        source.get(span.clone()).is_some_and(|text| text.eq_ignore_ascii_case(word))
            && is_apart(span.start.wrapping_sub(1))
            && is_apart(span.end)
    });
    found.unwrap_or(line)
}
