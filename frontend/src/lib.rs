//! PHP source to IR. Knows nothing of Wasm or of the operating system.

pub mod builtins;
mod diagnostics;
mod dialect;
mod fold;
pub mod ir;
mod lower;
mod names;
pub mod reach;
mod syntax;

use builtins::Builtins;
use diagnostics::Diagnostics;
pub use dialect::Dialect;
use syntax::SourceText;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceKind {
    File,
    /// Code with no opening tag.
    Eval,
}

#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub bytes: &'a [u8],
    /// The value of `__FILE__`.
    pub path: &'a [u8],
    pub kind: SourceKind,
    pub dialect: Dialect,
}

impl<'a> Source<'a> {
    pub fn file(bytes: &'a [u8], path: &'a [u8]) -> Self {
        Self { bytes, path, kind: SourceKind::File, dialect: Dialect::default() }
    }

    pub fn eval(bytes: &'a [u8], path: &'a [u8]) -> Self {
        Self { bytes, path, kind: SourceKind::Eval, dialect: Dialect::default() }
    }
}

/// Compiles a file or an `eval`. Mistakes in the source are among the unit's diagnostics.
///
/// This recurses as deeply as the source nests, so it needs a large stack.
pub fn compile(source: &Source, builtins: &Builtins) -> ir::Unit {
    let text = SourceText::new(source);
    let arena = syntax::Arena::new();
    let mut diagnostics = Diagnostics::new(&text);
    let mut unit = match syntax::parse(&arena, &text, &mut diagnostics) {
        Some(program) => lower::lower(&program, source, &text, builtins, &mut diagnostics),
        None => ir::Unit::default(),
    };
    let (diagnostics, error_span) = diagnostics.finish();
    if error_span.is_some() {
        unit = ir::Unit { error_span, ..ir::Unit::default() };
    }
    unit.decl.path = source.path.into();
    unit.decl.diagnostics = diagnostics;
    unit
}
