//! Declared types.

use phpc_abi::codec::Text;
use phpc_abi::decl::{ConstExpr, TypeDecl, flag, keyword};
use phpc_abi::types::Tags;

use super::Lowerer;
use crate::diagnostics::Severity;
use crate::fold;
use crate::names::{ClassKeyword, Symbol};
use crate::syntax::{Name, NameKind, Span, TypeHint, TypeHintKind, unknown_syntax};

/// In the order in which PHP lists them.
const KEYWORDS: [(&str, u32); 15] = [
    ("mixed", keyword::MIXED),
    ("iterable", keyword::ITERABLE),
    ("static", keyword::STATIC),
    ("callable", keyword::CALLABLE),
    ("object", keyword::OBJECT),
    ("array", keyword::ARRAY),
    ("string", keyword::STRING),
    ("int", keyword::INT),
    ("float", keyword::FLOAT),
    ("bool", keyword::BOOL),
    ("false", keyword::FALSE),
    ("true", keyword::TRUE),
    ("void", keyword::VOID),
    ("never", keyword::NEVER),
    ("null", keyword::NULL),
];

pub fn keyword_type(keywords: u32) -> TypeDecl {
    TypeDecl { keywords, classes: Vec::new() }
}

/// The type as messages show it.
pub fn describe(ty: &TypeDecl) -> String {
    if ty.keywords == keyword::MIXED {
        return "mixed".to_owned();
    }
    let is_alone = ty.classes.len() == 1 && ty.keywords == 0;
    let intersection = |names: &Vec<Text>| {
        let joined = names.iter().map(|name| String::from_utf8_lossy(name)).collect::<Vec<_>>().join("&");
        if names.len() > 1 && !is_alone { format!("({joined})") } else { joined }
    };
    let mut parts: Vec<_> = ty.classes.iter().map(intersection).collect();
    let mut keywords = ty.keywords;
    if keywords & keyword::ITERABLE != 0 {
        parts.push("Traversable".to_owned());
        keywords = keywords & !keyword::ITERABLE | keyword::ARRAY;
    }
    parts.extend(KEYWORDS.iter().filter(|(_, bits)| keywords & bits == *bits).map(|(name, _)| (*name).to_owned()));
    match &parts[..] {
        [only, null] if null == "null" && !only.contains('&') => format!("?{only}"),
        _ => parts.join("|"),
    }
}

/// Checks a value that is known now against its type, and widens an integer if the type wants a float. The error
/// names the value's type.
pub fn coerce_default(value: &mut ConstExpr, ty: &TypeDecl) -> Result<(), &'static str> {
    let Some(tag) = fold::tags(value) else { return Ok(()) };
    match *value {
        _ if tag.within(ty.accepted_tags()) => {}
        ConstExpr::Bool(truth) if ty.keywords & if truth { keyword::TRUE } else { keyword::FALSE } != 0 => {}
        ConstExpr::Int(number) if Tags::FLOAT.within(ty.accepted_tags()) => *value = fold::float(number as f64),
        _ => return Err(type_name(tag)),
    }
    Ok(())
}

fn type_name(tag: Tags) -> &'static str {
    KEYWORDS.iter().find(|(_, bits)| *bits == tag.0).map_or("mixed", |(name, _)| name)
}

/// The type of a value that is known now, or the value of a boolean.
pub fn value_name(value: &ConstExpr) -> &'static str {
    match value {
        ConstExpr::Bool(true) => "true",
        ConstExpr::Bool(false) => "false",
        _ => type_name(fold::tags(value).unwrap_or(Tags::ALL)),
    }
}

impl Lowerer<'_, '_> {
    /// `declaration` is where PHP reports what it finds.
    pub(super) fn type_decl(&mut self, hint: &TypeHint, declaration: Span) -> TypeDecl {
        let mut ty = TypeDecl::default();
        self.add_type(hint, &mut ty, declaration);
        ty
    }

    fn add_type(&mut self, hint: &TypeHint, ty: &mut TypeDecl, declaration: Span) {
        match &hint.kind {
            TypeHintKind::Keyword(builtin, _) => self.add_keyword(builtin.as_str(), ty),
            TypeHintKind::Named(name) => match ClassKeyword::of(name) {
                Some(keyword) => self.add_keyword(keyword.as_str(), ty),
                None => {
                    self.check_confusable(name, declaration);
                    ty.classes.push(vec![self.bytes(&self.names.class(name))]);
                }
            },
            TypeHintKind::Nullable(inner) => {
                ty.keywords |= keyword::NULL;
                self.add_type(inner, ty, declaration);
            }
            TypeHintKind::Union(members) => members.iter().for_each(|member| self.add_type(member, ty, declaration)),
            TypeHintKind::Intersection(members) => {
                let mut all = TypeDecl::default();
                members.iter().for_each(|member| self.add_type(member, &mut all, declaration));
                ty.classes.push(all.classes.concat());
            }
            _ => unknown_syntax(),
        }
    }

    fn add_keyword(&mut self, word: &str, ty: &mut TypeDecl) {
        if let Some((_, bits)) = KEYWORDS.iter().find(|(name, _)| *name == word) {
            ty.keywords |= bits;
            return;
        }
        let is_anonymous = self.class.as_ref().is_some_and(|class| class.is(flag::ANONYMOUS));
        let meant = ClassKeyword::parse(word).filter(|_| !is_anonymous).and_then(|word| self.class_meant_by(word));
        ty.classes.push(vec![meant.unwrap_or_else(|| word.into())]);
    }

    /// Warns of a class name that looks like a builtin type.
    fn check_confusable(&mut self, name: &Name, declaration: Span) {
        let written = name.join_parts();
        if name.kind() != NameKind::Unqualified || self.names.imported(Symbol::Class, &written).is_some() {
            return;
        }
        let interpreted = "will be interpreted as a class name";
        let problem = match &*written {
            "boolean" => format!("{interpreted}. Did you mean \"bool\"?"),
            "integer" => format!("{interpreted}. Did you mean \"int\"?"),
            "double" => format!("{interpreted}. Did you mean \"float\"?"),
            "resource" => format!("is not a supported builtin type and {interpreted}."),
            _ => return,
        };
        let import = if self.names.namespace.is_empty() { "" } else { " or import the class with \"use\"" };
        let class = self.names.class(name);
        let message = format!("\"{written}\" {problem} Write \"\\{class}\"{import} to suppress this warning");
        self.report(Severity::CompileWarning, declaration, message);
    }
}
