//! Attributes and doc comments.

use phpc_abi::codec::{Lazy, Text};
use phpc_abi::decl::{AttributeDecl, ConstExpr, Notes, flag};

use super::Lowerer;
use super::constants::Substitute;
use crate::syntax::{Attribute, ExprKind, Span};

/// What an attribute is applied to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Class,
    Function,
    Method,
    /// With whether it is promoted from a parameter.
    Property(bool),
    ClassConstant,
    /// With whether it is promoted to a property.
    Parameter(bool),
    Constant,
}

impl Target {
    fn name(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Function => "function",
            Self::Method => "method",
            Self::Property(_) => "property",
            Self::ClassConstant => "class constant",
            Self::Parameter(_) => "parameter",
            Self::Constant => "constant",
        }
    }
}

/// An attribute that the compiler acts on.
struct Builtin {
    name: &'static str,
    targets: &'static [&'static str],
    flag: u32,
}

const BUILTINS: [Builtin; 7] = [
    Builtin { name: "Attribute", targets: &["class"], flag: 0 },
    Builtin { name: "AllowDynamicProperties", targets: &["class"], flag: flag::ALLOW_DYNAMIC_PROPERTIES },
    Builtin { name: "ReturnTypeWillChange", targets: &["method"], flag: flag::TENTATIVE_RETURN },
    Builtin { name: "SensitiveParameter", targets: &["parameter"], flag: flag::SENSITIVE },
    Builtin { name: "Override", targets: &["method", "property"], flag: flag::OVERRIDE },
    Builtin { name: "NoDiscard", targets: &["function", "method"], flag: flag::NO_DISCARD },
    Builtin {
        name: "Deprecated",
        targets: &["class", "function", "method", "class constant", "constant"],
        flag: flag::DEPRECATED,
    },
];

pub struct Annotations {
    /// What the builtin attributes add to the declaration's flags.
    pub flags: u32,
    notes: Notes,
}

impl Annotations {
    pub fn into_notes(mut self, value_source: Option<Text>) -> Option<Lazy<Notes>> {
        self.notes.value_source = value_source;
        (self.notes != Notes::default()).then(|| Lazy::new(&self.notes))
    }
}

impl<'a> Lowerer<'a, '_> {
    fn doc_comment(&mut self, head_end: u32) -> Option<&'a str> {
        self.comments.take(self.text.token_after(head_end, &[]).start)
    }

    /// `declaration` is where PHP reports what it finds, and the doc comment is the one at the token after `head_end`.
    pub(super) fn annotations(
        &mut self,
        attributes: &[Attribute],
        head_end: u32,
        target: Target,
        declaration: Span,
    ) -> Annotations {
        let names: Vec<_> = attributes.iter().map(|attribute| self.names.class(&attribute.name)).collect();
        let delays = names.iter().any(|name| name.eq_ignore_ascii_case("DelayedTargetValidation"));
        let doc_comment =
            self.doc_comment(head_end).filter(|_| !matches!(target, Target::Parameter(_) | Target::Constant));
        let notes = Notes { doc_comment: doc_comment.map(|text| self.bytes(text)), ..Notes::default() };
        let mut annotations = Annotations { flags: 0, notes };
        for (attribute, name) in attributes.iter().zip(&names) {
            let mut decl = self.attribute(attribute, name, declaration);
            if let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(name)) {
                let other_half = match target {
                    Target::Parameter(true) => "property",
                    Target::Property(true) => "parameter",
                    _ => "",
                };
                if builtin.targets.contains(&target.name()) {
                    match self.misuse(builtin.name, target) {
                        Some(message) if delays => decl.delayed_error = Some(self.bytes(&message)),
                        Some(message) => drop(self.error(declaration, message)),
                        None => annotations.flags |= builtin.flag,
                    }
                } else if builtin.targets.contains(&other_half) {
                    continue;
                } else if !delays {
                    let (target, allowed) = (target.name(), builtin.targets.join(", "));
                    let message = format!("Attribute \"{name}\" cannot target {target} (allowed targets: {allowed})");
                    self.error(declaration, message);
                }
            }
            annotations.notes.attributes.push(decl);
        }
        annotations
    }

    fn attribute(&mut self, attribute: &Attribute, name: &str, declaration: Span) -> AttributeDecl {
        let (mut arguments, mut sources) = (Vec::new(), Vec::new());
        for argument in attribute.args.iter() {
            let label = argument.name.as_ref().map(|label| self.bytes(&label.join_parts()));
            if let Some(label) = label.as_ref().filter(|_| arguments.iter().any(|(earlier, _)| *earlier == label)) {
                self.error(declaration, format!("Duplicate named parameter ${}", String::from_utf8_lossy(label)));
            }
            let Some(expr) = argument.value() else { continue };
            let value = self.constant_expression(expr, Substitute::Constants);
            let source = match (&expr.kind, &value) {
                // The closure is lowered just after the code that makes it.
                (ExprKind::Closure(_), ConstExpr::Code(code)) => {
                    let closure = self.unit.functions.get(*code as usize + 1);
                    closure.map(|closure| [b"Closure(", &closure.decl.name[..], b")"].concat().into())
                }
                _ => self.value_source(expr, &value),
            };
            sources.extend(source.map(|source| (arguments.len() as u32, source)));
            arguments.push((label, value));
        }
        let line = self.text.line(attribute.span.start);
        AttributeDecl { name: self.bytes(name), arguments, sources, line, delayed_error: None }
    }

    /// Why a builtin attribute does not fit the declaration, though its kind of target is right.
    fn misuse(&self, attribute: &str, target: Target) -> Option<String> {
        if attribute == "NoDiscard" && !self.function.property.is_empty() {
            return Some("#[\\NoDiscard] is not supported for property hooks".to_owned());
        }
        let class = self.class.as_ref().filter(|_| target == Target::Class)?;
        let kind = match attribute {
            "Deprecated" if class.is(flag::TRAIT) => return None,
            "Deprecated" => class.kind(),
            _ if class.is(flag::TRAIT | flag::INTERFACE | flag::ENUM) => class.kind(),
            "Attribute" if class.is(flag::ABSTRACT) => "abstract class",
            "AllowDynamicProperties" if class.is(flag::READONLY_CLASS) => "readonly class",
            _ => return None,
        };
        Some(format!("Cannot apply #[\\{attribute}] to {kind} {}", class.label))
    }
}
