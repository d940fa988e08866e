//! `ReflectionType` and its kinds.

use phpc_core::abi::codec::Text;
use phpc_core::abi::decl::{TypeDecl, keyword};
use phpc_core::prelude::*;
use phpc_core::types::{KEYWORD_NAMES, to_text};

use crate::subject::{self, BEHAVIOR};

#[derive(Clone)]
pub struct TypeView(TypeDecl);

fn is_mixed(ty: &TypeDecl) -> bool {
    ty.keywords & keyword::MIXED == keyword::MIXED
}

/// The type without null, unless it cannot do without.
fn non_null(ty: &TypeDecl) -> TypeDecl {
    let is_whole = is_mixed(ty) || ty.keywords == keyword::NULL && ty.classes.is_empty();
    TypeDecl {
        keywords: if is_whole { ty.keywords } else { ty.keywords & !keyword::NULL },
        classes: ty.classes.clone(),
    }
}

pub fn reflect(ty: &TypeDecl) -> Object {
    let keywords = ty.keywords & !keyword::NULL;
    let class = match &ty.classes[..] {
        [] if is_mixed(ty) || keywords.count_ones() <= 1 => &REFLECTION_NAMED_TYPE,
        [names] if names.len() == 1 && keywords == 0 => &REFLECTION_NAMED_TYPE,
        [_] if ty.keywords == 0 => &REFLECTION_INTERSECTION_TYPE,
        _ => &REFLECTION_UNION_TYPE,
    };
    subject::create(class, TypeView(ty.clone()), &[])
}

fn reflect_classes(names: &[Text]) -> Value {
    reflect(&TypeDecl { keywords: 0, classes: vec![names.to_vec()] }).into()
}

/// Alone, `iterable` keeps its name here, though messages spell it out.
fn spell(ty: &TypeDecl) -> Str {
    match ty.keywords {
        keyword::ITERABLE if ty.classes.is_empty() => "iterable".into(),
        keywords if keywords == keyword::ITERABLE | keyword::NULL && ty.classes.is_empty() => "?iterable".into(),
        _ => to_text(ty, None),
    }
}

#[php_class("#[NotSerializable] abstract class ReflectionType implements Stringable {}", native = &BEHAVIOR)]
mod reflection_type {
    #[php_method("private __clone(): void")]
    use subject::refuse_clone;

    #[php_method("allowsNull(): tentative bool")]
    fn allows_null(ty: TypeView) -> bool {
        ty.0.keywords & keyword::NULL != 0
    }

    #[php_method("__toString(): string")]
    fn to_string(ty: TypeView) -> Str {
        spell(&ty.0)
    }
}

#[php_class("class ReflectionNamedType extends ReflectionType {}")]
mod reflection_named_type {
    #[php_method("getName(): tentative string")]
    fn get_name(ty: TypeView) -> Str {
        spell(&non_null(&ty.0))
    }

    #[php_method("isBuiltin(): tentative bool")]
    fn is_builtin(ty: TypeView) -> bool {
        ty.0.classes.is_empty() && ty.0.keywords & keyword::STATIC == 0
    }
}

#[php_class("class ReflectionUnionType extends ReflectionType {}")]
mod reflection_union_type {
    #[php_method("getTypes(): array")]
    fn get_types(ty: TypeView) -> Array {
        let mut members: Array = ty.0.classes.iter().map(|names| reflect_classes(names)).collect();
        if ty.0.keywords & keyword::ITERABLE != 0 {
            members.push(reflect_classes(&["Traversable".into()]));
        }
        for (bits, _) in KEYWORD_NAMES.into_iter().filter(|(bits, _)| ty.0.keywords & bits != 0) {
            members.push(reflect(&TypeDecl { keywords: bits & !keyword::ITERABLE, classes: Vec::new() }));
        }
        members
    }
}

#[php_class("class ReflectionIntersectionType extends ReflectionType {}")]
mod reflection_intersection_type {
    #[php_method("getTypes(): array")]
    fn get_types(ty: TypeView) -> Array {
        ty.0.classes.iter().flatten().map(|name| reflect_classes(std::slice::from_ref(name))).collect()
    }
}
