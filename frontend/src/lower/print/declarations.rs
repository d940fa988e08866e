//! Prints functions, classes and their members.

use super::Printer;
use crate::syntax::{
    Arg, ArrowFunctionExpr, Attribute, ClassConstDecl, ClassDecl, ClassMember, ClassMemberKind, ClosureExpr, EnumDecl,
    EnumMemberKind, Expr, Ident, MethodDecl, Modifiers, Name, Param, PropertyDecl, PropertyHook, PropertyHookBody,
    PropertyHookKind, Span, Stmt, StmtKind, TraitAdaptationKind, TraitUseDecl, TypeHint, TypeHintKind, Visibility,
    unknown_syntax,
};

fn visibility_word(visibility: Visibility) -> &'static str {
    match visibility {
        Visibility::Private => "private",
        Visibility::Protected => "protected",
        _ => "public",
    }
}

impl Printer<'_, '_, '_> {
    pub(super) fn initialized(&mut self, prefix: &str, name: Ident, value: Option<&Expr>) {
        self.put(prefix);
        self.put(name.or_error());
        value.into_iter().for_each(|value| self.prefixed(" = ", value, 0));
    }

    fn attributes(&mut self, attributes: &[Attribute], on_own_lines: bool) {
        let text = self.lowerer.text;
        let in_one_group = |first: &Attribute, next: &Attribute| {
            !text.slice(Span::new(first.span.end, next.span.start)).contains("#[")
        };
        for group in attributes.chunk_by(in_one_group) {
            self.put("#[");
            self.list(group, ", ", |this, attribute| {
                this.name(&attribute.name);
                if text.slice(attribute.span).ends_with(')') {
                    this.arguments(&attribute.args);
                }
            });
            self.put(if on_own_lines { "]\n" } else { "] " });
            if on_own_lines {
                self.indent();
            }
        }
    }

    fn type_hint(&mut self, hint: &TypeHint) {
        match &hint.kind {
            TypeHintKind::Nullable(inner) => {
                self.put("?");
                self.type_hint(inner);
            }
            TypeHintKind::Union(members) => self.list(members, "|", Self::type_hint),
            TypeHintKind::Intersection(members) => self.list(members, "&", Self::type_hint),
            _ => self.written(hint.span),
        }
    }

    fn declared_type(&mut self, before: &str, hint: Option<&TypeHint>, after: &str) {
        if let Some(hint) = hint {
            self.put(before);
            self.type_hint(hint);
            self.put(after);
        }
    }

    fn visibility(&mut self, get: Option<Visibility>, set: Option<Visibility>) {
        get.into_iter().for_each(|get| self.put(&format!("{} ", visibility_word(get))));
        set.into_iter().for_each(|set| self.put(&format!("{}(set) ", visibility_word(set))));
    }

    fn modifiers(&mut self, modifiers: &Modifiers, is_public_by_default: bool) {
        self.visibility(
            modifiers.visibility.or(is_public_by_default.then_some(Visibility::Public)),
            modifiers.set_visibility,
        );
        self.put_if(modifiers.is_static, "static ");
        self.put_if(modifiers.is_abstract, "abstract ");
        self.put_if(modifiers.is_final, "final ");
        self.put_if(modifiers.is_readonly, "readonly ");
    }

    /// From the `&` of a function that returns by reference to the end of the parameters.
    fn signature(&mut self, by_ref: bool, name: &str, params: &[Param]) {
        self.put_if(by_ref, "&");
        self.put(name);
        self.put("(");
        self.list(params, ", ", |this, param| {
            this.attributes(&param.attributes, false);
            this.visibility(param.modifiers.visibility, param.modifiers.set_visibility);
            this.put_if(param.modifiers.is_final, "final ");
            this.declared_type("", param.type_hint.as_ref(), " ");
            this.put_if(param.by_ref, "&");
            this.initialized(if param.variadic { "...$" } else { "$" }, param.name, param.default.as_ref());
            this.hooks(&param.hooks);
        });
        self.put(")");
    }

    pub(super) fn closure(&mut self, closure: &ClosureExpr) {
        self.attributes(&closure.attributes, false);
        self.put(if closure.is_static { "static function " } else { "function " });
        self.signature(closure.by_ref, "", &closure.params);
        self.put_if(!closure.use_vars.is_empty(), " use(");
        self.list(&closure.use_vars, ", ", |this, used| {
            this.initialized(if used.by_ref { "&$" } else { "$" }, used.name, None)
        });
        self.put_if(!closure.use_vars.is_empty(), ")");
        self.declared_type(": ", closure.return_type.as_ref(), "");
        self.block(&closure.body.stmts);
    }

    pub(super) fn arrow_function(&mut self, function: &ArrowFunctionExpr) {
        self.attributes(&function.attributes, false);
        self.put(if function.is_static { "static fn" } else { "fn" });
        self.signature(function.by_ref, "", &function.params);
        self.declared_type(": ", function.return_type.as_ref(), "");
        self.prefixed(" => ", function.body, 0);
    }

    pub(super) fn declaration(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Function(function) => {
                self.attributes(&function.attributes, true);
                self.put("function ");
                self.signature(function.by_ref, function.name.or_error(), &function.params);
                self.declared_type(": ", function.return_type.as_ref(), "");
                self.block(&function.body.stmts);
            }
            StmtKind::Class(class) => {
                self.attributes(&class.attributes, true);
                self.put_if(class.modifiers.is_abstract, "abstract ");
                self.put_if(class.modifiers.is_final, "final ");
                self.put_if(class.modifiers.is_readonly, "readonly ");
                class.name.into_iter().for_each(|name| self.initialized("class ", name, None));
                self.class_body(class.extends.as_ref(), &class.implements, &class.body.members);
            }
            StmtKind::Interface(it) => {
                self.attributes(&it.attributes, true);
                self.initialized("interface ", it.name, None);
                self.class_body(None, &it.extends, &it.body.members);
            }
            StmtKind::Trait(it) => {
                self.attributes(&it.attributes, true);
                self.initialized("trait ", it.name, None);
                self.class_body(None, &[], &it.body.members);
            }
            StmtKind::Enum(it) => self.enumeration(it),
            _ => self.written(statement.span),
        }
    }

    pub(super) fn anonymous_class(&mut self, class: &ClassDecl, arguments: &[Arg]) {
        self.attributes(&class.attributes, false);
        self.put("class");
        if !arguments.is_empty() {
            self.arguments(arguments);
        }
        self.class_body(class.extends.as_ref(), &class.implements, &class.body.members);
    }

    fn names(&mut self, keyword: &str, names: &[Name]) {
        self.put_if(!names.is_empty(), keyword);
        self.list(names, ", ", if keyword == " extends " { Self::name } else { Self::plain_name });
    }

    fn class_body(&mut self, parent: Option<&Name>, interfaces: &[Name], members: &[ClassMember]) {
        self.names(" extends ", parent.map_or(&[], std::slice::from_ref));
        self.names(" implements ", interfaces);
        self.braced(|this| {
            for member in members {
                match &member.kind {
                    ClassMemberKind::Property(property) => this.property(property),
                    ClassMemberKind::Method(method) => this.method(method),
                    ClassMemberKind::ClassConst(constant) => this.class_constant(constant),
                    ClassMemberKind::TraitUse(traits) => this.trait_use(traits),
                    _ => unknown_syntax(),
                }
            }
        });
    }

    fn enumeration(&mut self, declaration: &EnumDecl) {
        self.attributes(&declaration.attributes, true);
        self.initialized("enum ", declaration.name, None);
        self.names(": ", declaration.scalar_type.as_slice());
        self.names(" implements ", &declaration.implements);
        self.braced(|this| {
            for member in declaration.body.members.iter() {
                match &member.kind {
                    EnumMemberKind::Case(case) => this.line(";\n", |this| {
                        this.attributes(&case.attributes, true);
                        this.initialized("case ", case.name, case.value.as_ref());
                    }),
                    EnumMemberKind::Property(property) => this.property(property),
                    EnumMemberKind::Method(method) => this.method(method),
                    EnumMemberKind::ClassConst(constant) => this.class_constant(constant),
                    EnumMemberKind::TraitUse(traits) => this.trait_use(traits),
                    _ => unknown_syntax(),
                }
            }
        });
    }

    /// Starts a member's line with `head`, or reopens the last line if the member follows a comma.
    fn start_member(&mut self, name: Ident, head: impl FnOnce(&mut Self)) {
        if self.lowerer.text.slice(Span::new(0, name.span.start)).trim_end_matches('$').trim_end().ends_with(',') {
            self.output.truncate(self.output.len() - ";\n".len());
            self.put(", ");
        } else {
            self.line("", head);
        }
    }

    fn class_constant(&mut self, constant: &ClassConstDecl) {
        self.start_member(constant.name, |this| {
            this.attributes(&constant.attributes, true);
            this.visibility(constant.modifiers.visibility.or(Some(Visibility::Public)), None);
            this.put("const ");
            this.declared_type("", constant.type_hint, " ");
        });
        self.initialized("", constant.name, Some(&constant.value));
        self.put(";\n");
    }

    fn property(&mut self, property: &PropertyDecl) {
        self.start_member(property.name, |this| {
            this.attributes(&property.attributes, true);
            let mut modifiers = property.modifiers;
            modifiers.is_abstract = false;
            this.modifiers(&modifiers, modifiers.is_var);
            this.declared_type("", property.type_hint.as_ref(), " ");
        });
        self.initialized("$", property.name, property.default.as_ref());
        self.hooks(&property.hooks);
        self.put(if property.hooks.is_empty() { ";\n" } else { "\n" });
    }

    fn hooks(&mut self, hooks: &[PropertyHook]) {
        let hook = |this: &mut Self, hook: &PropertyHook| {
            this.put_if(hook.modifiers.is_final, "final ");
            this.put(if hook.kind == PropertyHookKind::Get { "get" } else { "set" });
            match &hook.body {
                PropertyHookBody::Block(block) => return this.block(&block.stmts),
                PropertyHookBody::Expression(value) => this.prefixed(" => ", value, 0),
                _ => {}
            }
            this.put(";");
        };
        if !hooks.is_empty() {
            self.braced(|this| hooks.iter().for_each(|each| this.line("\n", |this| hook(this, each))));
        }
    }

    fn method(&mut self, method: &MethodDecl) {
        self.line("\n\n", |this| {
            this.attributes(&method.attributes, true);
            this.modifiers(&method.modifiers, true);
            this.put("function ");
            this.signature(method.by_ref, method.name.or_error(), &method.params);
            this.declared_type(": ", method.return_type.as_ref(), "");
            match method.body {
                Some(body) => this.block(&body.stmts),
                None => this.put(";"),
            }
        });
    }

    fn trait_use(&mut self, traits: &TraitUseDecl) {
        self.line("\n", |this| {
            this.names("use ", &traits.traits);
            if traits.adaptations.is_empty() {
                return this.put(";");
            }
            this.braced(|this| {
                traits.adaptations.iter().for_each(|it| this.line(";\n", |this| this.adaptation(&it.kind)))
            });
        });
    }

    fn adaptation(&mut self, adaptation: &TraitAdaptationKind) {
        match adaptation {
            TraitAdaptationKind::Precedence { trait_name, method, insteadof } => {
                self.list(&[trait_name, method], "::", |this, name| this.name(name));
                self.names(" insteadof ", insteadof);
            }
            TraitAdaptationKind::Alias { trait_name, method, new_modifier, new_name, .. } => {
                self.list(&trait_name.iter().chain([method]).collect::<Vec<_>>(), "::", |this, name| this.name(name));
                self.put(" as");
                new_modifier.iter().for_each(|&visibility| self.put(&format!(" {}", visibility_word(visibility))));
                self.names(" ", new_name.as_slice());
            }
            _ => unknown_syntax(),
        }
    }
}
