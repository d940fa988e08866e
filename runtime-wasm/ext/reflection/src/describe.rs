//! What reflectors give as strings.

mod classes;
mod functions;
mod values;

use phpc_core::abi::codec::Lazy;
use phpc_core::abi::decl::{AttributeDecl, Notes};
use phpc_core::prelude::*;

pub use self::classes::{class, class_constant, property};
pub use self::functions::{function, parameter};
use crate::class::ClassView;
use crate::constant::ConstantView;
use crate::subject::ExtensionView;

/// The word and a space, if it applies.
fn word(applies: bool, text: &'static str) -> Str {
    if applies { text!("{} ", text) } else { Str::new() }
}

/// The doc comment on a line of its own, if there is one.
fn comment(notes: Option<&Lazy<Notes>>, indent: &str) -> Str {
    crate::doc_comment(notes).map(|comment| text!("{}{}\n", indent, comment)).unwrap_or_default()
}

fn join(parts: impl IntoIterator<Item = Str>, separator: &str) -> Str {
    let mut joined = Str::new();
    for (position, part) in parts.into_iter().enumerate() {
        joined.append(if position > 0 { separator } else { "" });
        joined.append(part);
    }
    joined
}

pub fn attribute(ctx: &mut Ctx, attribute: &AttributeDecl) -> Result<Str> {
    if attribute.arguments.is_empty() {
        return Ok(text!("Attribute [ {} ]\n", attribute.name));
    }
    let mut out = text!("Attribute [ {} ] {\n  - Arguments [{}] {\n", attribute.name, attribute.arguments.len());
    for (position, (name, value)) in attribute.arguments.iter().enumerate() {
        let label = name.as_ref().map(|name| text!("{} = ", name)).unwrap_or_default();
        let source =
            attribute.sources.iter().find(|source| source.0 as usize == position).map(|source| source.1.clone());
        out.append(text!("    Argument #{} [ {}{} ]\n", position, label, values::expression(ctx, value, source)?));
    }
    out.append("  }\n}\n");
    Ok(out)
}

pub fn constant(ctx: &mut Ctx, constant: ConstantView, indent: &str) -> Result<Str> {
    let marks = match (constant, constant.is_deprecated()) {
        (ConstantView::User(_), false) => "",
        (ConstantView::User(_), true) => "<deprecated> ",
        (_, false) => "<persistent> ",
        (_, true) => "<persistent, deprecated> ",
    };
    let value = constant.value(ctx)?;
    Ok(text!(
        "{}Constant [ {}{} {} ] { {} }\n",
        indent,
        marks,
        value.debug_type(),
        constant.name(),
        values::summary(ctx, &value)?
    ))
}

pub fn extension(ctx: &mut Ctx, extension: ExtensionView) -> Result<Str> {
    const INDENT: &str = "    ";
    let number = phpc_core::builtin::extensions().take_while(|other| other.name != extension.0.name).count();
    let version = crate::extension::version(ctx)?;
    let mut out =
        text!("Extension [ <persistent> extension #{} {} version {} ] {\n", number, extension.0.name, version);
    let mut section = |title: &str, is_counted: bool, separator: &str, entries: Vec<Str>| {
        if !entries.is_empty() {
            let count = if is_counted { text!(" [{}]", entries.len()) } else { Str::new() };
            out.append(text!("\n  - {}{} {\n{}  }\n", title, count, join(entries, separator)));
        }
    };
    let settings = extension.settings().map(|setting| {
        let places =
            [(1, "USER"), (2, "PERDIR"), (4, "SYSTEM")].into_iter().filter(|(bit, _)| setting.access & bit != 0);
        let access = if setting.access == 7 { "ALL".into() } else { join(places.map(|(_, place)| place.into()), ",") };
        text!("    Entry [ {} <{}> ]\n      Current = '{}'\n    }\n", setting.name, access, setting.text())
    });
    section("INI", false, "", settings.collect());
    let constants = extension.constants().map(|builtin| constant(ctx, ConstantView::Builtin(builtin), INDENT));
    section("Constants", true, "", constants.collect::<Result<_>>()?);
    section(
        "Functions",
        false,
        "",
        extension.functions().map(|view| function(ctx, &view, INDENT)).collect::<Result<_>>()?,
    );
    let classes =
        extension.classes().map(|builtin| class(ctx, &ClassView { class: builtin, object: Value::Null }, INDENT));
    section("Classes", true, "\n", classes.collect::<Result<_>>()?);
    out.append("}\n");
    Ok(out)
}
