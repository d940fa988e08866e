//! Collects what parsing and lowering find. Both go on after an error, so that neither needs an error path; the
//! result is what PHP would have reported by the time it stopped.

use std::ops::Range;

use phpc_abi::decl::Diagnostic;

use crate::syntax::{SourceText, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Deprecated,
    Warning,
    /// A warning that error handlers do not see.
    CompileWarning,
    Fatal,
    /// Thrown as a `CompileError`.
    Thrown,
    /// Thrown as a `ParseError`.
    Syntax,
}

impl Severity {
    fn is_error(self) -> bool {
        matches!(self, Self::Fatal | Self::Thrown | Self::Syntax)
    }

    /// PHP's `E_*` level.
    fn level(self) -> u32 {
        match self {
            Self::Warning => 2,
            Self::Syntax => 4,
            Self::Fatal | Self::Thrown => 64,
            Self::CompileWarning => 128,
            Self::Deprecated => 8192,
        }
    }
}

/// Who found something, in the order in which PHP would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Parsing,
    Lowering,
    /// A compile-time check that the parser made. It stands unless lowering finds an error no later in the source.
    ParserCheck,
}

struct Finding {
    stage: Stage,
    severity: Severity,
    span: Span,
    message: String,
}

pub struct Diagnostics<'a> {
    text: &'a SourceText,
    findings: Vec<Finding>,
    parser_check: Option<Finding>,
}

impl<'a> Diagnostics<'a> {
    pub fn new(text: &'a SourceText) -> Self {
        Self { text, findings: Vec::new(), parser_check: None }
    }

    /// Reports a finding at the line where `span` starts.
    pub fn report(&mut self, stage: Stage, severity: Severity, span: Span, message: impl Into<String>) {
        let finding = Finding { stage, severity, span, message: message.into() };
        match stage {
            Stage::ParserCheck => self.parser_check = Some(finding),
            _ => self.findings.push(finding),
        }
    }

    /// Reports now, at `place`, the parser's check if that is about something within `part`.
    pub fn adopt(&mut self, part: Span, place: Span) {
        if let Some(check) = self.parser_check.take_if(|check| (part.start..part.end).contains(&check.span.start)) {
            self.findings.push(Finding { span: place, ..check });
        }
    }

    /// The diagnostics, and the bytes that the last is about if it is an error.
    pub fn finish(mut self) -> (Vec<Diagnostic>, Option<Range<usize>>) {
        let text = self.text;
        if let Some(check) = self.parser_check {
            let line = text.line(check.span.start);
            self.findings.retain(|finding| match finding.stage {
                Stage::Parsing => true,
                _ if finding.severity.is_error() => text.line(finding.span.start) <= line,
                _ => finding.span.start < check.span.start,
            });
            self.findings.push(check);
        }
        let error = self.findings.iter().position(|finding| finding.severity.is_error());
        let error_span = error.map(|index| {
            self.findings.truncate(index + 1);
            let span = self.findings[index].span;
            text.original_offset(span.start)..text.original_offset(span.end)
        });
        let diagnostics = self.findings.iter().map(|finding| Diagnostic {
            level: finding.severity.level(),
            throwable: finding.severity == Severity::Thrown,
            message: text.restore(finding.message.as_bytes()),
            line: text.line(finding.span.start),
        });
        (diagnostics.collect(), error_span)
    }
}
