//! Classes, interfaces, traits and enums, and the expressions that name them.

use std::collections::HashMap;

use phpc_abi::codec::Text;
use phpc_abi::decl::{self, ConstExpr, ConstantDecl, TraitRule, flag, keyword};
use phpc_abi::ops::Op;

use super::Lowerer;
use super::attributes::Target;
use super::constants::Substitute;
use super::functions::{FunctionBody, FunctionScope, FunctionSyntax, flag_if};
use super::types::{coerce_default, describe, keyword_type};
use crate::diagnostics::Severity;
use crate::fold;
use crate::ir::Operand;
use crate::names::{ClassKeyword, Symbol};
use crate::syntax::{
    Attribute, ClassConstDecl, ClassDecl, ClassMember, ClassMemberKind, EnumCase, EnumDecl, EnumMemberKind, Expr,
    ExprKind, Ident, MethodDecl, Modifiers, Name, Span, Stmt, StmtKind, TraitAdaptationKind, TraitUseDecl, Visibility,
    bare, unknown_syntax,
};

/// The state of the class that is being lowered.
pub struct ClassScope {
    pub index: u32,
    pub decl: decl::ClassDecl,
    /// The name in messages.
    pub label: String,
    /// The constants so far whose values are known.
    pub known_constants: HashMap<String, ConstExpr>,
}

impl ClassScope {
    pub fn is(&self, flag: u32) -> bool {
        self.decl.flags & flag != 0
    }

    pub fn kind(&self) -> &'static str {
        let kinds = [(flag::INTERFACE, "interface"), (flag::TRAIT, "trait"), (flag::ENUM, "enum")];
        kinds.iter().find(|(flag, _)| self.is(*flag)).map_or("class", |(_, kind)| kind)
    }
}

/// A class that an expression names. As in PHP, a name is looked up only by the operation that needs the class.
#[derive(Clone, Copy)]
pub enum ClassRef {
    Named(Operand),
    Keyword(ClassKeyword),
    Fetched(Operand),
}

/// What comes before the members, in any kind of class.
struct Header<'r, 'a> {
    name: Option<Ident<'a>>,
    flags: u32,
    parent: Option<&'r Name<'a>>,
    interfaces: &'r [Name<'a>],
    attributes: &'r [Attribute<'a>],
    /// Where its members start.
    body: Span,
}

pub fn visibility_flag(visibility: Visibility) -> u32 {
    match visibility {
        Visibility::Public => flag::PUBLIC,
        Visibility::Protected => flag::PROTECTED,
        Visibility::Private => flag::PRIVATE,
        _ => unknown_syntax(),
    }
}

pub fn modifier_flags(modifiers: &Modifiers) -> u32 {
    modifiers.visibility.map_or(flag::PUBLIC, visibility_flag)
        | flag_if(modifiers.is_static, flag::STATIC)
        | flag_if(modifiers.is_abstract, flag::ABSTRACT)
        | flag_if(modifiers.is_final, flag::FINAL)
        | flag_if(modifiers.is_readonly, flag::READONLY)
}

/// The magic methods that are called from outside the class.
const PUBLIC_MAGIC: [&str; 14] = [
    "__get",
    "__set",
    "__unset",
    "__isset",
    "__call",
    "__callstatic",
    "__tostring",
    "__debuginfo",
    "__serialize",
    "__unserialize",
    "__set_state",
    "__invoke",
    "__sleep",
    "__wakeup",
];

impl Lowerer<'_, '_> {
    /// Whether `self` is certain to be the class that the code is written in.
    pub(super) fn is_scope_known(&self) -> bool {
        !self.function.is_rebindable && self.class.as_ref().is_some_and(|class| !class.is(flag::TRAIT))
    }

    pub(super) fn class_meant_by(&self, keyword: ClassKeyword) -> Option<Text> {
        let class = &self.class.as_ref().filter(|_| self.is_scope_known())?.decl;
        match keyword {
            // An anonymous class is renamed when its file runs a second time.
            ClassKeyword::Own => Some(class.name.clone()).filter(|_| class.flags & flag::ANONYMOUS == 0),
            ClassKeyword::Parent => class.parent.clone(),
            ClassKeyword::Static => None,
        }
    }

    pub(super) fn named_class_ref(&mut self, name: &Name) -> ClassRef {
        match ClassKeyword::of(name) {
            Some(keyword) => ClassRef::Keyword(keyword),
            None => ClassRef::Named(self.string(&self.names.class(name))),
        }
    }

    /// The class of `class::…`, whose expression is part of the current chain.
    pub(super) fn class_ref(&mut self, class: &Expr) -> ClassRef {
        match (&class.kind, &bare(class).kind) {
            (ExprKind::Name(name), _) => self.named_class_ref(name),
            (_, ExprKind::String(name)) if name.to_str().is_some() => {
                let name = name.to_string_lossy();
                let name = name.strip_prefix('\\').unwrap_or(&name);
                ClassKeyword::parse(name).map_or_else(|| ClassRef::Named(self.string(name)), ClassRef::Keyword)
            }
            _ => {
                let value = self.chain_link(class);
                ClassRef::Fetched(self.emit(Op::ClassOf, [value]))
            }
        }
    }

    /// The class of `new` or of a class constant, which a `?->` in its expression does not cut short.
    pub(super) fn unchained_class(&mut self, class: &Expr) -> Operand {
        if !matches!(class.kind, ExprKind::Name(_)) && !matches!(bare(class).kind, ExprKind::String(_)) {
            return self.apply(Op::ClassOf, class);
        }
        let class = self.class_ref(class);
        self.fetch_class(class)
    }

    pub(super) fn fetch_class(&mut self, class: ClassRef) -> Operand {
        match class {
            ClassRef::Named(name) => self.emit(Op::ClassNamed, [name, Operand::Immediate(0)]),
            ClassRef::Keyword(ClassKeyword::Own) => self.emit(Op::SelfClass, []),
            ClassRef::Keyword(ClassKeyword::Parent) => self.emit(Op::ParentClass, []),
            ClassRef::Keyword(ClassKeyword::Static) => self.emit(Op::StaticClass, []),
            ClassRef::Fetched(class) => class,
        }
    }

    pub(super) fn declare_class(&mut self, index: u32) -> Operand {
        self.line = self.unit.classes[index as usize].line;
        self.emit(Op::DeclareClass, [Operand::Immediate(index)])
    }

    pub(super) fn anonymous_class(&mut self, class: &ClassDecl, span: Span) -> Operand {
        let index = self.ordinary_class(class, span);
        self.declare_class(index)
    }

    /// Lowers a statement that declares any kind of class, and gives the class's index.
    pub(super) fn class_statement(&mut self, statement: &Stmt) -> u32 {
        let header = |name, flags, interfaces, attributes, body| Header {
            name: Some(name),
            flags,
            parent: None,
            interfaces,
            attributes,
            body,
        };
        match &statement.kind {
            StmtKind::Class(class) => self.ordinary_class(class, statement.span),
            StmtKind::Interface(it) => {
                let header = header(it.name, flag::INTERFACE, &it.extends[..], &it.attributes[..], it.body.span);
                self.class_like(header, statement.span, |this| this.members(&it.body.members))
            }
            StmtKind::Trait(it) => {
                let header = header(it.name, flag::TRAIT, &[], &it.attributes, it.body.span);
                self.class_like(header, statement.span, |this| this.members(&it.body.members))
            }
            StmtKind::Enum(it) => {
                let flags = flag::ENUM | flag::FINAL | flag::NO_DYNAMIC_PROPERTIES | flag::NOT_SERIALIZABLE;
                let header = header(it.name, flags, &it.implements, &it.attributes, it.body.span);
                self.class_like(header, statement.span, |this| this.enum_members(it))
            }
            _ => unreachable!("not a class"),
        }
    }

    fn ordinary_class(&mut self, class: &ClassDecl, span: Span) -> u32 {
        let header = Header {
            name: class.name,
            flags: flag_if(class.modifiers.is_abstract, flag::ABSTRACT)
                | flag_if(class.modifiers.is_final, flag::FINAL)
                | flag_if(class.modifiers.is_readonly, flag::READONLY_CLASS | flag::NO_DYNAMIC_PROPERTIES)
                | flag_if(class.name.is_none(), flag::ANONYMOUS | flag::NOT_SERIALIZABLE),
            parent: class.extends.as_ref(),
            interfaces: &class.implements,
            attributes: &class.attributes,
            body: class.body.span,
        };
        self.class_like(header, span, |this| this.members(&class.body.members))
    }

    fn class_like(&mut self, header: Header, span: Span, members: impl FnOnce(&mut Self)) -> u32 {
        let index = self.unit.classes.len() as u32;
        self.unit.classes.push(decl::ClassDecl::default());
        let start = header.name.map_or_else(
            || self.text.after_attributes(header.attributes, span.start),
            |name| self.text.keyword_before(span.start, name.span),
        );
        let (span, line) = (Span::new(start, span.end), self.text.line(start));
        let label = match header.name {
            Some(name) => self.declared_name(Symbol::Class, name),
            None => {
                let base = header.parent.or(header.interfaces.first()).map(|name| self.names.class(name));
                format!("{}@anonymous", base.as_deref().unwrap_or("class"))
            }
        };
        let name = match header.name {
            Some(_) => self.bytes(&label),
            None => [&self.bytes(&label), &b"\0"[..], self.source.path, format!(":{line}${index:x}").as_bytes()]
                .concat()
                .into(),
        };
        let decl = decl::ClassDecl {
            name,
            flags: header.flags,
            parent: header.parent.map(|name| self.class_name(name)),
            interfaces: header.interfaces.iter().map(|name| self.class_name(name)).collect(),
            line,
            end_line: self.text.line(span.end.saturating_sub(1)),
            ..decl::ClassDecl::default()
        };
        let scope = ClassScope { index, decl, label, known_constants: HashMap::new() };
        if header.name.is_some_and(|name| name.or_error() == "_") {
            let article = if scope.is(flag::INTERFACE | flag::ENUM) { "an" } else { "a" };
            let message = format!("Using \"_\" as {article} {} name is deprecated since 8.4", scope.kind());
            self.report(Severity::Deprecated, span, message);
        }
        let outer_class = self.class.replace(scope);
        // Constant expressions of the class belong to no function.
        let outer_function = std::mem::take::<FunctionScope>(&mut self.function);
        let annotations = self.annotations(header.attributes, header.body.start, Target::Class, span);
        self.own_class().decl.flags |= annotations.flags;
        self.own_class().decl.notes = annotations.into_notes(None);
        members(self);
        self.unit.classes[index as usize] = std::mem::take(&mut self.own_class().decl);
        (self.class, self.function) = (outer_class, outer_function);
        index
    }

    /// The class whose members are being lowered.
    pub(super) fn own_class(&mut self) -> &mut ClassScope {
        self.class.as_mut().expect("members are lowered within their class")
    }

    fn class_name(&self, name: &Name) -> Text {
        self.bytes(&self.names.class(name))
    }

    fn members(&mut self, members: &[ClassMember]) {
        for member in members {
            match &member.kind {
                ClassMemberKind::Property(property) => self.property(property),
                ClassMemberKind::Method(method) => self.method_member(method, member.span),
                ClassMemberKind::ClassConst(constant) => self.constant_member(constant),
                ClassMemberKind::TraitUse(traits) => self.trait_use(traits),
                _ => unknown_syntax(),
            }
        }
    }

    fn enum_members(&mut self, declaration: &EnumDecl) {
        let is_int = |name: &Name| name.join_parts().eq_ignore_ascii_case("int");
        let backing =
            declaration.scalar_type.as_ref().map(|ty| if is_int(ty) { keyword::INT } else { keyword::STRING });
        self.own_class().decl.backing_type = backing.map(keyword_type);
        for member in declaration.body.members.iter() {
            match &member.kind {
                EnumMemberKind::Case(case) => self.enum_case(case, member.span.start),
                EnumMemberKind::Method(method) => self.method_member(method, member.span),
                EnumMemberKind::ClassConst(constant) => self.constant_member(constant),
                EnumMemberKind::TraitUse(traits) => self.trait_use(traits),
                EnumMemberKind::Property(property) => self.property(property),
                _ => unknown_syntax(),
            }
        }
    }

    fn method_member(&mut self, method: &MethodDecl, span: Span) {
        let (name, span) =
            (method.name.or_error(), Span::new(self.text.keyword_before(span.start, method.name.span), span.end));
        let lower_case = name.to_ascii_lowercase();
        let flags = modifier_flags(&method.modifiers)
            | flag_if(method.by_ref, flag::BY_REF)
            | flag_if(method.body.is_none(), flag::ABSTRACT);
        if flags & flag::PRIVATE != 0 && flags & flag::FINAL != 0 && lower_case != "__construct" {
            let message = "Private methods cannot be final as they are never overridden by other classes";
            self.report(Severity::CompileWarning, span, message);
        }
        let id = self.reserve_function();
        let syntax = FunctionSyntax {
            name: self.bytes(name),
            flags,
            params: &method.params,
            return_type: method.return_type.as_ref(),
            implied_return_type: (lower_case == "__tostring").then(|| keyword_type(keyword::STRING)),
            body: method.body.map_or(FunctionBody::Abstract, |body| FunctionBody::Statements(&body.stmts)),
            attributes: &method.attributes,
            head_end: method.name.span.end,
            class: Some(self.own_class().index),
            span,
            ..FunctionSyntax::default()
        };
        self.own_class().decl.methods.push(id.0);
        self.lower_function(id, syntax);
        if flags & flag::PUBLIC == 0 && PUBLIC_MAGIC.contains(&lower_case.as_str()) {
            let message = format!("The magic method {}::{name}() must have public visibility", self.own_class().label);
            self.report(Severity::Warning, span, message);
        }
    }

    fn constant_member(&mut self, constant: &ClassConstDecl) {
        let (name, span) = (constant.name.or_error(), constant.name.span);
        let ty = constant.type_hint.map(|hint| self.type_decl(hint, span));
        let mut value = self.constant_expression(&constant.value, Substitute::Constants);
        // The parser has reported the types that a constant cannot have.
        if let Some(ty) =
            ty.as_ref().filter(|ty| ty.keywords & (keyword::VOID | keyword::NEVER | keyword::CALLABLE) == 0)
            && let Err(given) = coerce_default(&mut value, ty)
        {
            let (class, ty) = (&self.own_class().label, describe(ty));
            let message = format!("Cannot use {given} as value for class constant {class}::{name} of type {ty}");
            self.error(span, message);
        }
        let annotations = self.annotations(&constant.attributes, constant.value.span.end, Target::ClassConstant, span);
        let flags = modifier_flags(&constant.modifiers) | annotations.flags;
        if fold::tags(&value).is_some() && flags & flag::DEPRECATED == 0 {
            self.own_class().known_constants.insert(name.to_owned(), value.clone());
        }
        let notes = annotations.into_notes(self.value_source(&constant.value, &value));
        let decl = ConstantDecl {
            name: self.bytes(name),
            flags,
            ty,
            value: Some(value),
            line: self.text.line(span.start),
            notes,
        };
        self.own_class().decl.constants.push(decl);
    }

    fn enum_case(&mut self, case: &EnumCase, start: u32) {
        let (span, keyword) = (case.name.span, self.text.keyword_before(start, case.name.span));
        let annotations = self.annotations(&case.attributes, keyword, Target::ClassConstant, span);
        let decl = ConstantDecl {
            name: self.bytes(case.name.or_error()),
            flags: flag::PUBLIC | flag::ENUM_CASE | annotations.flags,
            ty: None,
            value: case.value.as_ref().map(|value| self.constant_expression(value, Substitute::Constants)),
            line: self.text.line(span.start),
            notes: annotations.into_notes(None),
        };
        self.own_class().decl.constants.push(decl);
    }

    fn trait_use(&mut self, traits: &TraitUseDecl) {
        let names: Vec<_> = traits.traits.iter().map(|name| self.class_name(name)).collect();
        let method_name = |name: &Name| self.bytes(&name.join_parts());
        let rules = traits.adaptations.iter().map(|adaptation| match &adaptation.kind {
            TraitAdaptationKind::Precedence { trait_name, method, insteadof } => {
                let losers = insteadof.iter().map(|name| self.class_name(name)).collect();
                TraitRule::Insteadof(self.class_name(trait_name), method_name(method), losers)
            }
            TraitAdaptationKind::Alias { trait_name, method, new_modifier, is_final, new_name, .. } => {
                let flags = new_modifier.map_or(0, visibility_flag) | flag_if(*is_final, flag::FINAL);
                let source = trait_name.as_ref().map(|name| self.class_name(name));
                TraitRule::Alias(source, method_name(method), new_name.as_ref().map(method_name), flags)
            }
            _ => unknown_syntax(),
        });
        let rules: Vec<_> = rules.collect();
        self.own_class().decl.traits.extend(names);
        self.own_class().decl.trait_rules.extend(rules);
    }
}
