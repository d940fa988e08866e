//! How `phpc build` shows what is wrong with a source file.

use std::io::IsTerminal;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use phpc_frontend::ir::Unit;

/// Whether the unit's source was rejected.
pub fn is_rejected(unit: &Unit) -> bool {
    unit.functions.is_empty()
}

/// The unit's warnings and its error, each with an excerpt of the source.
pub fn render(unit: &Unit, source: &[u8], path: &str) -> String {
    let renderer = if std::io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    let text = String::from_utf8_lossy(source);
    // Bytes that are not UTF-8 grow when they are replaced.
    let offset = |at: usize| text.floor_char_boundary(String::from_utf8_lossy(&source[..at.min(source.len())]).len());
    let diagnostics = &unit.decl.diagnostics;
    let mut report = String::new();
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let is_error = is_rejected(unit) && index + 1 == diagnostics.len();
        let span = unit.error_span.clone().filter(|_| is_error).unwrap_or_else(|| line_span(source, diagnostic.line));
        let level = if is_error { Level::ERROR } else { Level::WARNING };
        let annotation = AnnotationKind::Primary.span(offset(span.start)..offset(span.end));
        let group = Group::with_title(level.primary_title(String::from_utf8_lossy(&diagnostic.message)))
            .element(Snippet::source(&*text).path(path).annotation(annotation));
        report += &renderer.render(&[group]);
        report.push('\n');
    }
    report
}

/// The line's text without its indentation.
fn line_span(source: &[u8], number: u32) -> Range<usize> {
    let mut lines = source.split_inclusive(|&byte| byte == b'\n');
    let start: usize = lines.by_ref().take((number as usize).saturating_sub(1)).map(<[u8]>::len).sum();
    let line = lines.next().unwrap_or_default().trim_ascii_end();
    start + line.len() - line.trim_ascii_start().len()..start + line.len()
}
