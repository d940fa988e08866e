//! Property declarations and their hooks.

use phpc_abi::decl::{self, ConstExpr, TypeDecl, flag, keyword};

use super::Lowerer;
use super::attributes::Target;
use super::classes::modifier_flags;
use super::constants::Substitute;
use super::functions::{FunctionBody, FunctionSyntax, flag_if};
use super::types::{coerce_default, describe, keyword_type};
use crate::syntax::{
    Ident, Modifiers, Param, PropertyDecl, PropertyHook, PropertyHookBody, PropertyHookKind, Span, Visibility,
    unknown_syntax,
};

fn hook_body<'r, 'a>(hook: &'r PropertyHook<'a>) -> FunctionBody<'r, 'a> {
    match &hook.body {
        PropertyHookBody::Block(block) => FunctionBody::Statements(&block.stmts),
        PropertyHookBody::Expression(expr) if hook.kind == PropertyHookKind::Set => FunctionBody::Stored(expr),
        PropertyHookBody::Expression(expr) => FunctionBody::Result(expr),
        PropertyHookBody::Abstract => FunctionBody::Abstract,
        _ => unknown_syntax(),
    }
}

/// Whether a hook uses the property's own storage.
fn is_backed_by(hook: &PropertyHook, name: &str) -> bool {
    let body = hook_body(hook);
    matches!(body, FunctionBody::Stored(_)) || body.facts().own_properties.contains(name)
}

/// The flags of a property, with those that its modifiers only imply.
fn property_flags(modifiers: &Modifiers, in_readonly_class: bool) -> u32 {
    let flags = modifier_flags(modifiers) | flag_if(in_readonly_class, flag::READONLY);
    let get = modifiers.visibility.unwrap_or(Visibility::Public);
    let implied = (flags & flag::READONLY != 0 && get == Visibility::Public).then_some(Visibility::Protected);
    flags
        | match modifiers.set_visibility.or(implied).filter(|&set| set != get) {
            Some(Visibility::Private) => flag::PRIVATE_SET | flag::FINAL,
            Some(Visibility::Protected) => flag::PROTECTED_SET,
            // The runtime is not to take `public(set) readonly` for a plain `readonly`.
            _ => flag_if(implied.is_some(), flag::PUBLIC_SET),
        }
}

impl Lowerer<'_, '_> {
    pub(super) fn property(&mut self, property: &PropertyDecl) {
        let (name, span) = (property.name.or_error(), property.name.span);
        let ty = property.type_hint.as_ref().map(|hint| self.type_decl(hint, span));
        self.function.property = self.bytes(name);
        let mut default = property.default.as_ref().map(|value| self.constant_expression(value, Substitute::Constants));
        if let (Some(ty), Some(value)) = (&ty, &mut default)
            && let Err(given) = coerce_default(value, ty)
        {
            let given = if let ConstExpr::Bool(truth) = value { &truth.to_string() } else { given };
            let (class, shown) = (&self.own_class().label, describe(ty));
            let message = if *value == ConstExpr::Null && !(ty.classes.len() == 1 && ty.classes[0].len() > 1) {
                let nullable = describe(&TypeDecl { keywords: ty.keywords | keyword::NULL, ..ty.clone() });
                format!(
                    "Default value for property of type {shown} may not be null. Use the nullable type {nullable} to \
                     allow null default value"
                )
            } else {
                format!("Cannot use {given} as default value for property {class}::${name} of type {shown}")
            };
            self.error(span, message);
        }
        let head_end = property.default.as_ref().map_or(span, |value| value.span).end;
        let annotations = self.annotations(&property.attributes, head_end, Target::Property(false), span);
        self.function.property = Default::default();
        let source =
            property.default.as_ref().zip(default.as_ref()).and_then(|(expr, value)| self.value_source(expr, value));
        let decl = decl::PropertyDecl {
            flags: annotations.flags,
            ty,
            default,
            notes: annotations.into_notes(source),
            ..Default::default()
        };
        self.add_property(decl, property.name, &property.modifiers, &property.hooks);
    }

    pub(super) fn promoted_property(&mut self, param: &Param, ty: Option<TypeDecl>) {
        // The parser has reported promotion anywhere but in a constructor.
        if self.class.is_none() {
            return;
        }
        let annotations =
            self.annotations(&param.attributes, param.name.span.end, Target::Property(true), param.name.span);
        let flags = flag::PROMOTED | annotations.flags;
        let decl = decl::PropertyDecl { flags, ty, notes: annotations.into_notes(None), ..Default::default() };
        self.add_property(decl, param.name, &param.modifiers, &param.hooks);
    }

    fn add_property(
        &mut self,
        mut decl: decl::PropertyDecl,
        name: Ident,
        modifiers: &Modifiers,
        hooks: &[PropertyHook],
    ) {
        let is_virtual = !hooks.is_empty() && !hooks.iter().any(|hook| is_backed_by(hook, name.or_error()));
        decl.name = self.bytes(name.or_error());
        decl.line = self.text.line(name.span.start);
        decl.flags |= property_flags(modifiers, self.own_class().is(flag::READONLY_CLASS))
            | flag_if(self.own_class().is(flag::INTERFACE), flag::ABSTRACT)
            | flag_if(is_virtual, flag::VIRTUAL);
        for hook in hooks {
            let index = Some(self.hook(hook, &decl));
            *(if hook.kind == PropertyHookKind::Get { &mut decl.get_hook } else { &mut decl.set_hook }) = index;
        }
        // A parent may give the property storage, so a subclass is checked when it is linked.
        if let Some(last) = hooks.last().filter(|_| is_virtual && self.own_class().decl.parent.is_none()) {
            self.check_virtual(&decl, name.or_error(), Span::new(last.span.end.saturating_sub(1), last.span.end));
        }
        self.own_class().decl.properties.push(decl);
    }

    fn check_virtual(&mut self, property: &decl::PropertyDecl, name: &str, span: Span) {
        let name = format!("{}::${name}", self.own_class().label);
        let is_one_way = property.get_hook.is_none() || property.set_hook.is_none();
        if property.default.is_some() {
            self.error(span, format!("Cannot specify default value for virtual hooked property {name}"));
        } else if is_one_way
            && property.flags & flag::READONLY == 0
            && property.flags & (flag::PRIVATE_SET | flag::PROTECTED_SET) != 0
        {
            let way = if property.get_hook.is_some() { "Read" } else { "Write" };
            self.error(span, format!("{way}-only virtual property {name} must not specify asymmetric visibility"));
        }
    }

    fn hook(&mut self, hook: &PropertyHook, property: &decl::PropertyDecl) -> u32 {
        let is_get = hook.kind == PropertyHookKind::Get;
        let body = hook_body(hook);
        let id = self.reserve_function();
        let syntax = FunctionSyntax {
            name: [&b"$"[..], &*property.name, if is_get { b"::get" } else { b"::set" }].concat().into(),
            flags: property.flags & (flag::PUBLIC | flag::PROTECTED | flag::PRIVATE)
                | flag_if(hook.modifiers.is_final, flag::FINAL)
                | flag_if(hook.by_ref, flag::BY_REF)
                | flag_if(matches!(body, FunctionBody::Abstract), flag::ABSTRACT),
            params: &hook.params,
            implicit_value: (!is_get && hook.params.is_empty()).then(|| property.ty.clone()),
            implied_return_type: if is_get { property.ty.clone() } else { Some(keyword_type(keyword::VOID)) },
            body,
            attributes: &hook.attributes,
            head_end: hook.name_span.end,
            class: Some(self.own_class().index),
            property: property.name.clone(),
            span: Span::new(hook.name_span.start, hook.span.end),
            ..FunctionSyntax::default()
        };
        self.lower_function(id, syntax);
        id.0
    }
}
