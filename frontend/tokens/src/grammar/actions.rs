//! What PHP does as soon as it has parsed a phrase, before it compiles anything.

use crate::{Finding, Kind, Level, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Semantics {
    /// The phrase is a keyword that stands as a name.
    Rename,
    InnerHalt,
    /// The phrase is an expression that does not group as its operator's precedence suggests.
    Irregular,
    Modifiers(Target),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Class,
    AnonymousClass,
    Method,
    Alias,
    Property,
    Constant,
    Parameter,
    Hook,
}

impl Semantics {
    pub fn of(phrase: &str) -> Option<Self> {
        Some(Self::Modifiers(match phrase {
            _ if phrase.starts_with("renamed_") => return Some(Self::Rename),
            "inner_halt" => return Some(Self::InnerHalt),
            "binding" | "keyed_yield" => return Some(Self::Irregular),
            "class_modifiers" => Target::Class,
            "anonymous_modifiers" => Target::AnonymousClass,
            "method_modifiers" => Target::Method,
            "modified_alias" => Target::Alias,
            "property_modifiers" => Target::Property,
            "constant_modifiers" => Target::Constant,
            "parameter_modifiers" => Target::Parameter,
            "hook_modifiers" => Target::Hook,
            _ => return None,
        }))
    }

    /// `before` ends with the last token of the phrase, and `next` follows it.
    pub fn apply(self, before: &mut [Token], next: Token) -> Result<(), Finding> {
        let Some(&last) = before.last() else { return Ok(()) };
        let (level, token, message) = match self {
            Self::Rename if last.kind != Kind::T_OPEN_TAG_WITH_ECHO => {
                before[before.len() - 1].kind = Kind::T_STRING;
                return Ok(());
            }
            Self::Irregular => return Ok(()),
            Self::Rename => (Level::Error, last, "Cannot use \"<?=\" as an identifier".to_owned()),
            Self::InnerHalt => {
                (Level::Thrown, last, "__HALT_COMPILER() can only be used from the outermost scope".to_owned())
            }
            Self::Modifiers(target) => {
                let Err(message) = target.check(before) else { return Ok(()) };
                (
                    Level::Thrown,
                    if matches!(target, Target::Class | Target::AnonymousClass) { last } else { next },
                    message,
                )
            }
        };
        Err(Finding { level, message: message.into(), token_start: token.start, offset: token.start })
    }
}

fn is_modifier(kind: &Kind) -> bool {
    (Kind::T_STATIC..=Kind::T_READONLY).contains(kind)
}

/// Modifiers of one group exclude each other.
fn group(modifier: Kind) -> Kind {
    match modifier {
        Kind::T_PRIVATE | Kind::T_PROTECTED => Kind::T_PUBLIC,
        Kind::T_PRIVATE_SET | Kind::T_PROTECTED_SET => Kind::T_PUBLIC_SET,
        other => other,
    }
}

impl Target {
    fn name(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::AnonymousClass => "anonymous class",
            Self::Method | Self::Alias => "method",
            Self::Property => "property",
            Self::Constant => "class constant",
            Self::Parameter => "parameter",
            Self::Hook => "property hook",
        }
    }

    fn allows(self, modifier: Kind) -> bool {
        match (self, group(modifier)) {
            (Self::AnonymousClass, kind) => kind == Kind::T_READONLY,
            (Self::Class | Self::Property, _) | (_, Kind::T_FINAL) => true,
            (Self::Hook, _) => false,
            (_, Kind::T_PUBLIC) | (Self::Parameter, Kind::T_PUBLIC_SET | Kind::T_READONLY) => true,
            (target, kind) => matches!((target, kind), (Self::Method | Self::Alias, Kind::T_STATIC | Kind::T_ABSTRACT)),
        }
    }

    fn check(self, before: &[Token]) -> Result<(), String> {
        let kinds = before.iter().rev().map(|token| token.kind).filter(|kind| !kind.is_ignorable());
        let is_new_name = |kind: &Kind| self == Self::Alias && *kind == Kind::T_STRING;
        let modifiers: Vec<_> = kinds.skip_while(is_new_name).take_while(is_modifier).collect();
        let mut groups = Vec::new();
        for modifier in modifiers.into_iter().rev() {
            if !self.allows(modifier) {
                let article = if self == Self::AnonymousClass { "an" } else { "a" };
                return Err(format!("Cannot use the {} modifier on {article} {}", modifier.text(), self.name()));
            }
            if groups.contains(&group(modifier)) {
                let is_access = matches!(group(modifier), Kind::T_PUBLIC | Kind::T_PUBLIC_SET);
                let kind = if is_access { "access type" } else { modifier.text() };
                return Err(format!("Multiple {kind} modifiers are not allowed"));
            }
            groups.push(group(modifier));
            if groups.contains(&Kind::T_ABSTRACT) && groups.contains(&Kind::T_FINAL) {
                return Err(format!("Cannot use the final modifier on an abstract {}", self.name()));
            }
        }
        Ok(())
    }
}
