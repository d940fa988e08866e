//! Reports what PHP would have, given what the parser found. The parser has PHP's words for most compile errors, but
//! not its words for syntax errors, nor always its line, nor the warnings of its lexer.

use php_rs_parser::diagnostics::{ForbiddenRule as Rule, ParseError, Phase};
use phpc_tokens::{Finding, Kind, Level, Lexer, Token, check_syntax, lexical_findings};

use super::{SourceText, Span};
use crate::diagnostics::{Diagnostics, Severity, Stage};

/// Returns whether the tree is whole enough to be lowered.
pub fn report(errors: &[ParseError], text: &SourceText, diagnostics: &mut Diagnostics) -> bool {
    let source = text.as_str().as_bytes();
    let mut tokens: Vec<_> = Lexer::new(source, false).collect();
    let lexical = lexical_findings(source, tokens.iter().copied());
    let syntax_error = check_syntax(source, &mut tokens).err();
    tokens.retain(|token| !token.kind.is_ignorable());

    let parsed_to = syntax_error.as_ref().map_or(usize::MAX, |error| error.token_start);
    for warning in lexical.iter().filter(|finding| finding.level != Level::Error && finding.token_start < parsed_to) {
        report_finding(warning, text, diagnostics);
    }
    if let Some(error) = syntax_error {
        report_finding(&error, text, diagnostics);
        return false;
    }
    // In a tree with a hole, all but the first mistake may come of the hole.
    let is_whole = !errors.iter().any(ParseError::leaves_ast_incomplete);
    let mistakes = errors.iter().filter_map(|error| Mistake::new(error, source, &tokens));
    let order =
        |mistake: &Mistake| (mistake.lateness == Lateness::Body, text.line(mistake.span.start), mistake.lateness);
    if let Some(mistake) = mistakes.take(if is_whole { usize::MAX } else { 1 }).min_by_key(order) {
        diagnostics.report(Stage::ParserCheck, Severity::Fatal, mistake.span, mistake.message);
    }
    is_whole
}

fn report_finding(finding: &Finding, text: &SourceText, diagnostics: &mut Diagnostics) {
    let severity = match finding.level {
        Level::Deprecated => Severity::Deprecated,
        Level::Warning => Severity::CompileWarning,
        Level::Thrown => Severity::Thrown,
        Level::Error => Severity::Syntax,
    };
    let (token_start, offset) = (finding.token_start as u32, finding.offset as u32);
    let start = if token_start <= offset && text.line(token_start) == text.line(offset) { token_start } else { offset };
    diagnostics.report(Stage::Parsing, severity, Span::new(start, offset), String::from_utf8_lossy(&finding.message));
}

/// What PHP checks before it looks for a mistake.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lateness {
    Nothing,
    Line,
    Body,
}

/// An error in source that fits PHP's grammar.
struct Mistake {
    message: String,
    span: Span,
    lateness: Lateness,
}

impl Mistake {
    fn new(error: &ParseError, source: &[u8], tokens: &[Token]) -> Option<Self> {
        let index = tokens.partition_point(|token| token.end <= error.span().start as usize);
        let (before, after) = tokens.split_at(index);
        let word = |token: Option<&Token>| String::from_utf8_lossy(token.map_or(&[], |token| token.text(source)));
        let last = |kinds: &[Kind]| before.iter().rfind(|token| kinds.contains(&token.kind));
        let mut mistake = Self { message: error.to_string(), span: error.span(), lateness: Lateness::Nothing };
        let mut place = declaration_after_attribute(tokens, index);
        match error.forbidden_rule() {
            // Lowering makes these checks.
            Some(
                Rule::VirtualPropertyDefault
                | Rule::VirtualPropertyAsymmetricVisibility
                | Rule::UnparenthesizedNestedTernary
                | Rule::MissingReturnValue
                | Rule::YieldOutsideFunction
                | Rule::ClassFetchOnLiteral
                | Rule::ClassFetchOnFoldedValue
                | Rule::NonLiteralDeclareValue,
            ) => return None,
            Some(Rule::AppendOutsideWrite) if is_iterated_by_reference(after, error.span()) => return None,
            // PHP is still at the item before.
            Some(
                Rule::EmptyArrayElement
                | Rule::EmptyKeyedArrayEntry
                | Rule::MixedKeyedEntries
                | Rule::MixedListSyntax
                | Rule::LongArrayInDestructuring
                | Rule::PositionalAfterNamedArgument
                | Rule::PositionalAfterUnpacking
                | Rule::DuplicateClosureUseVariable,
            ) => place = place.or_else(|| before.iter().rfind(|token| !matches!(token.text(source), b"," | b"&"))),
            Some(Rule::MagicMethodByReference | Rule::MagicMethodParameterType) => place = last(&[Kind::T_FUNCTION]),
            Some(Rule::MissingHookBody | Rule::NestedNamespace) => mistake.lateness = Lateness::Line,
            Some(Rule::UndefinedGotoLabel | Rule::GotoIntoLoop | Rule::JumpAcrossFinally) => {
                mistake.lateness = if last(&[Kind::T_FUNCTION]).is_some() { Lateness::Line } else { Lateness::Body };
            }
            Some(Rule::NamespaceNotFirst) => place = after.iter().find(|token| token.kind == Kind::T_NAMESPACE),
            Some(Rule::ListOutsideDestructuring) => {
                mistake.message = "Cannot use list() as standalone expression".into()
            }
            Some(Rule::ReservedEnumName) => {
                mistake.message = format!("Cannot use \"{}\" as an enum name as it is reserved", word(after.first()));
            }
            Some(Rule::KeywordAsDeclarationName) if before.last().is_some_and(|token| token.kind == Kind::T_CONST) => {
                mistake.message = format!("Cannot redeclare constant '{}'", word(after.first()));
            }
            _ if error.phase() == Phase::Parse => mistake.reword(before, after, source),
            _ => {}
        }
        if mistake.message.starts_with("Namespace declarations cannot be nested")
            && after.get(2).is_some_and(|token| token.text(source) == b";")
        {
            mistake.message =
                "Cannot mix bracketed namespace declarations with unbracketed namespace declarations".into();
        }
        if let Some(token) = place {
            mistake.span = Span::new(token.start as u32, token.end as u32);
        }
        Some(mistake)
    }

    /// Words what the parser takes for a syntax error and PHP does not.
    fn reword(&mut self, before: &[Token], after: &[Token], source: &[u8]) {
        let word = |token: Option<&Token>| String::from_utf8_lossy(token.map_or(&[], |token| token.text(source)));
        let last = |kind: Kind| before.iter().rposition(|token| token.kind == kind);
        self.message = match after.first().map(|token| token.kind) {
            Some(Kind::T_CASE) => "Case can only be used in enums".to_owned(),
            _ if word(before.last()).eq_ignore_ascii_case("namespace") => {
                format!("Cannot use '{}' as namespace name", word(before.last()))
            }
            _ if self.message.starts_with("expected 'get' or 'set'") => {
                let class = last(Kind::T_CLASS).max(last(Kind::T_TRAIT)).max(last(Kind::T_INTERFACE));
                let opens_hooks = |pair: &&[Token]| pair[0].kind == Kind::T_VARIABLE && pair[1].text(source) == b"{";
                let property = before.windows(2).rfind(opens_hooks).map(|pair| &pair[0]);
                format!(
                    "Unknown hook \"{}\" for property {}::{}, expected \"get\" or \"set\"",
                    word(after.first()),
                    word(class.and_then(|keyword| before.get(keyword + 1))),
                    word(property.or(last(Kind::T_VARIABLE).map(|index| &before[index]))),
                )
            }
            _ => return,
        };
    }
}

fn is_iterated_by_reference(tokens: &[Token], subject: Span) -> bool {
    let mut rest = tokens.iter().skip_while(|token| token.end <= subject.end as usize).map(|token| token.kind);
    rest.next() == Some(Kind::T_AS) && rest.take(3).any(|kind| kind == Kind::T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG)
}

/// If the token at `index` is in an attribute: the start of the declaration, which is where PHP reports mistakes.
fn declaration_after_attribute(tokens: &[Token], index: usize) -> Option<&Token> {
    const OPEN: Kind = Kind::of(b'[');
    const CLOSE: Kind = Kind::of(b']');
    // Statements cannot be part of an attribute but in a closure, whose mistakes are its own.
    let statement_start = tokens[..index].iter().rposition(|token| token.kind == Kind::of(b';')).unwrap_or(0);
    let mut depth = 0;
    for (position, token) in tokens.iter().enumerate().skip(statement_start) {
        match token.kind {
            Kind::T_ATTRIBUTE => depth += 1,
            OPEN if depth > 0 => depth += 1,
            CLOSE if depth > 0 => depth -= 1,
            _ if depth == 0 && position >= index => return (position > index).then_some(token),
            _ => {}
        }
    }
    None
}
