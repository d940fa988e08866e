//! Classes, with their constants and properties.

use phpc_core::abi::decl::flag;
use phpc_core::class::{Constant, visibility};
use phpc_core::prelude::*;
use phpc_core::property::Property;
use phpc_core::types::to_text;

use super::{comment, function, join, values, word};
use crate::class::{ClassView, extension_name, is_abstract};
use crate::property::PropertyView;

pub fn class_constant(ctx: &mut Ctx, constant: &Constant, indent: &str) -> Result<Str> {
    let (value, decl) = (constant.value(ctx)?, constant.decl);
    Ok(text!(
        "{}{}Constant [ {}{} {} {} ] { {} }\n",
        comment(decl.notes.as_ref(), indent),
        indent,
        word(constant.is(flag::FINAL), "final"),
        visibility(decl.flags),
        decl.ty.as_ref().map_or_else(|| value.debug_type(), |ty| to_text(ty, None)),
        constant.name,
        values::summary(ctx, &value)?
    ))
}

fn case(ctx: &mut Ctx, case: &Constant, indent: &str) -> Result<Str> {
    let backing =
        case.value(ctx)?.as_object().and_then(Object::case_value).map(|value| value.to_str(ctx)).transpose()?;
    let backing = backing.map(|value| text!(" = {}", value)).unwrap_or_default();
    Ok(text!("{}{}Case {}{}\n", comment(case.decl.notes.as_ref(), indent), indent, case.name, backing))
}

fn default(ctx: &mut Ctx, property: &Property) -> Result<Option<Str>> {
    match &property.decl.default {
        Some(default) => match property.evaluated_default().filter(|_| !property.class.is_builtin()) {
            Some(value) => values::value(ctx, &value).map(Some),
            None => values::expression(ctx, default, values::source(property.decl.notes.as_ref())).map(Some),
        },
        None => Ok((property.ty().is_none() && !property.is(flag::VIRTUAL)).then(|| "NULL".into())),
    }
}

pub fn property(ctx: &mut Ctx, view: &PropertyView, indent: &str) -> Result<Str> {
    let Some(property) = view.declared else {
        return Ok(text!("{}Property [ <dynamic> public ${} ]\n", indent, view.name));
    };
    let mut out = text!("{}{}Property [ ", comment(property.decl.notes.as_ref(), indent), indent);
    let modifiers = [
        (flag::ABSTRACT, "abstract"),
        (flag::FINAL, "final"),
        (u32::MAX, visibility(property.flags)),
        (flag::PRIVATE_SET, "private(set)"),
        (flag::PROTECTED_SET, "protected(set)"),
        (flag::STATIC, "static"),
        (flag::READONLY, "readonly"),
        (flag::VIRTUAL, "virtual"),
    ];
    modifiers.into_iter().for_each(|(bit, modifier)| out.append(word(property.is(bit), modifier)));
    out.append(text!("{}{}${}", property.type_text(), if property.ty().is_some() { " " } else { "" }, view.name));
    default(ctx, property)?.into_iter().for_each(|default| out.append(text!(" = {}", default)));
    if property.has_hooks() {
        let hooks = property.hooks.into_iter().zip(["get", "set"]);
        let hooks = hooks.filter_map(|(hook, kind)| Some(text!("{}{};", word(hook?.is(flag::FINAL), "final"), kind)));
        out.append(text!(" { {} }", join(hooks, " ")));
    }
    out.append(" ]\n");
    Ok(out)
}

fn heading(view: &ClassView) -> Str {
    let class = view.class;
    let mut out = text!("{} [ ", if view.object.is_null() { class.capitalized_kind() } else { "Object of class" });
    out.append(extension_name(class).map_or("<user> ".into(), |name| text!("<internal:{}> ", name)));
    let iterates = [&ITERATOR, &ITERATOR_AGGREGATE].iter().any(|kind| class.is_subclass_of(kind.class()));
    out.append(word(class.has_hooks() || iterates && !class.is_interface(), "<iterateable>"));
    if class.kind() == "class" {
        out.append(word(is_abstract(class), "abstract"));
        out.append(word(class.has(flag::FINAL), "final"));
        out.append(word(class.has(flag::READONLY_CLASS), "readonly"));
    }
    out.append(text!("{} {}", class.kind(), class.name()));
    class.parent().into_iter().for_each(|parent| out.append(text!(" extends {}", parent.display_name())));
    class.decl().backing_type.iter().for_each(|ty| out.append(text!(": {}", to_text(ty, None))));
    if !class.interfaces().is_empty() {
        let names = join(class.interfaces().iter().map(|interface| interface.name().clone()), ", ");
        out.append(text!(" {} {}", if class.is_interface() { "extends" } else { "implements" }, names));
    }
    out
}

pub fn class(ctx: &mut Ctx, view: &ClassView, indent: &str) -> Result<Str> {
    let (class, decl, inner) = (view.class, view.class.decl(), &[indent, "    "].concat());
    let mut out = text!("{}{}{} ] {\n", comment(decl.notes.as_ref(), indent), indent, heading(view));
    if let Some(unit) = class.unit() {
        out.append(text!("{}  @@ {} {}-{}\n", indent, unit.path, decl.line, decl.end_line));
    }
    let mut section = |title: &str, separator: &str, entries: Vec<Str>| {
        out.append(text!(
            "\n{}  - {} [{}] {\n{}{}  }\n",
            indent,
            title,
            entries.len(),
            join(entries.clone(), separator),
            indent
        ));
    };
    let properties = |ctx: &mut Ctx, is_static: bool| -> Result<Vec<Str>> {
        let wanted = view.declared_properties().filter(|declared| declared.is(flag::STATIC) == is_static);
        wanted.map(|declared| property(ctx, &PropertyView::declared(declared), inner)).collect()
    };
    let methods = |ctx: &mut Ctx, is_static: bool| -> Result<Vec<Str>> {
        let is_listed = |func: Func| func.is(flag::STATIC) == is_static && class.method(&func.name).is_some();
        view.methods()
            .iter()
            .filter(|method| is_listed(method.func))
            .map(|method| function(ctx, method, inner))
            .collect()
    };
    if class.cases().next().is_some() {
        section("Enum cases", "", class.cases().map(|constant| case(ctx, constant, inner)).collect::<Result<_>>()?);
    }
    let constants = class.constants().iter().filter(|constant| !constant.is(flag::ENUM_CASE));
    section("Constants", "", constants.map(|constant| class_constant(ctx, constant, inner)).collect::<Result<_>>()?);
    section("Static properties", "", properties(ctx, true)?);
    section("Static methods", "\n", methods(ctx, true)?);
    section("Properties", "", properties(ctx, false)?);
    if !view.object.is_null() {
        let dynamic =
            view.dynamic_names(ctx)?.into_iter().map(|name| property(ctx, &PropertyView::dynamic(class, name), inner));
        section("Dynamic properties", "", dynamic.collect::<Result<_>>()?);
    }
    section("Methods", "\n", methods(ctx, false)?);
    out.append(text!("{}}\n", indent));
    Ok(out)
}
