//! Whether one declared type is a subtype of another. It never loads a class, but says which it would need.

use phpc_abi::codec::Text;
use phpc_abi::decl::{ClassDecl, TypeDecl, flag, keyword};

use super::{declaring, registry};
use crate::prelude::*;

/// Ordered so that "all" is the minimum and "any" the maximum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    No,
    /// It depends on a class that is not declared.
    Unknown,
    Yes,
}

impl From<bool> for Verdict {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// A type with the class in which it is written.
pub(super) type Scoped<'a> = (&'a TypeDecl, Class);

/// A class that is linked, or whose supertypes are being loaded.
enum Known {
    Linked(Class),
    Loading(&'static ClassDecl),
}

pub(super) struct Variance {
    /// The class being checked, which need not be in the table yet.
    pub class: Class,
    /// The classes that the undecided questions mention.
    pub missing: Vec<Str>,
}

/// The keywords with `bool` as its two values and `iterable` as `array`, beside the alternatives of classes.
fn expand((ty, scope): Scoped) -> (u32, Vec<Vec<Str>>) {
    let resolve = |name: &Text| crate::types::resolve_name(name, Some(scope));
    let mut classes: Vec<Vec<Str>> = ty.classes.iter().map(|names| names.iter().map(resolve).collect()).collect();
    let mut keywords = ty.keywords;
    if keywords & keyword::BOOL != 0 {
        keywords = keywords & !keyword::BOOL | keyword::TRUE | keyword::FALSE;
    }
    if keywords & keyword::ITERABLE != 0 {
        keywords = keywords & !keyword::ITERABLE | keyword::ARRAY;
        classes.push(vec!["Traversable".into()]);
    }
    (keywords, classes)
}

impl Variance {
    fn find(&self, name: &Str) -> Option<Known> {
        let own = self.class.name().eq_ignore_ascii_case(name).then_some(self.class);
        own.or_else(|| registry::find(name))
            .map(Known::Linked)
            .or_else(|| declaring::rely_on_loading(name).map(Known::Loading))
    }

    fn extends(&self, class: &Known, supertype: &Known, depth: u32) -> bool {
        match (class, supertype) {
            (Known::Linked(class), Known::Linked(supertype)) => class.is_subclass_of(supertype),
            (Known::Linked(_), Known::Loading(_)) => false,
            (Known::Loading(decl), Known::Loading(other)) if std::ptr::eq(*decl, *other) => true,
            // Classes that are still loading may name each other in a circle.
            (Known::Loading(decl), _) => {
                let mut direct =
                    decl.parent.iter().chain(&decl.interfaces).filter_map(|name| self.find(&Str::intern(name)));
                depth < 64 && direct.any(|direct| self.extends(&direct, supertype, depth + 1))
            }
        }
    }

    fn is_subclass(&self, name: &Str, supertype: &Str) -> Verdict {
        if name.eq_ignore_ascii_case(supertype) {
            return Verdict::Yes;
        }
        match (self.find(name), self.find(supertype)) {
            (Some(class), Some(supertype)) => self.extends(&class, &supertype, 0).into(),
            _ => Verdict::Unknown,
        }
    }

    /// Whether an intersection of classes is within a type.
    fn is_within(&self, members: &[Str], keywords: u32, alternatives: &[Vec<Str>]) -> Verdict {
        let any_member = |test: &dyn Fn(&Str) -> Verdict| members.iter().map(test).max().unwrap_or(Verdict::No);
        let mut verdict = Verdict::No;
        if keywords & keyword::OBJECT != 0 {
            verdict = any_member(&|name| self.find(name).map_or(Verdict::Unknown, |_| Verdict::Yes));
        }
        if keywords & keyword::CALLABLE != 0 {
            let is_closure = |class: Known| matches!(class, Known::Linked(class) if *class.name() == "Closure");
            verdict = verdict
                .max(any_member(&|name| self.find(name).map_or(Verdict::Unknown, |class| is_closure(class).into())));
        }
        for required in alternatives {
            let each = required.iter().map(|supertype| any_member(&|name| self.is_subclass(name, supertype)));
            verdict = verdict.max(each.min().unwrap_or(Verdict::No));
        }
        verdict
    }

    pub fn is_subtype(&mut self, narrow: Scoped, wide: Scoped) -> Verdict {
        if wide.0.keywords & keyword::MIXED == keyword::MIXED && narrow.0.keywords & keyword::VOID == 0 {
            return Verdict::Yes;
        }
        // Most overrides repeat the types that they inherit.
        if narrow.0 == wide.0 && !narrow.0.classes.iter().flatten().any(|name| crate::types::is_relative(name)) {
            return Verdict::Yes;
        }
        let ((keywords, classes), (wide_keywords, mut wide_classes)) = (expand(narrow), expand(wide));
        let own_name = || vec![narrow.1.name().clone()];
        let mut added = keywords & !wide_keywords & !keyword::NEVER;
        if added & keyword::STATIC != 0 && self.is_within(&own_name(), wide_keywords, &wide_classes) == Verdict::Yes {
            added &= !keyword::STATIC;
        }
        if added != 0 {
            return Verdict::No;
        }
        if wide_keywords & keyword::STATIC != 0 && narrow.1.has(flag::FINAL) {
            wide_classes.push(own_name());
        }
        let each = classes.iter().map(|members| self.is_within(members, wide_keywords, &wide_classes));
        let verdict = each.min().unwrap_or(Verdict::Yes);
        if verdict == Verdict::Unknown {
            for name in classes.into_iter().chain(wide_classes).flatten() {
                if self.find(&name).is_none() && !self.missing.contains(&name) {
                    self.missing.push(name);
                }
            }
        }
        verdict
    }

    /// Whether the two are the same type, or both absent.
    pub fn is_same(&mut self, left: (Option<&TypeDecl>, Class), right: (Option<&TypeDecl>, Class)) -> Verdict {
        match (left.0, right.0) {
            // As in PHP, one name means the same in both classes, even if it is `self`.
            (Some(one), Some(other)) if one == other && one.classes.iter().flatten().count() <= 1 => Verdict::Yes,
            (Some(one), Some(other)) => {
                let (one, other) = ((one, left.1), (other, right.1));
                self.is_subtype(one, other).min(self.is_subtype(other, one))
            }
            (one, other) => (one.is_none() && other.is_none()).into(),
        }
    }
}
