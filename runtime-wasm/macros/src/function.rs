//! `#[php_function]`.

use phpc_abi::codec::Codec;
use phpc_abi::decl::{BuiltinDecl, flag};
use phpc_abi::module::ENTRY_PREFIX;
use proc_macro::TokenStream;

use crate::emit::{self, BUILTIN};
use crate::input::{self, Arguments, RustFunction};
use crate::signature::Function;
use crate::{Result, entry};

pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<String> {
    let mut arguments = Arguments::parse(arguments)?;
    let extension = arguments.take_extension()?;
    let target = RustFunction::parse(&item.into_iter().collect::<Vec<_>>())?;
    declared(arguments)?.iter().map(|function| declare(function, &target, &extension)).collect()
}

/// The function or method that an attribute's arguments describe, then its aliases.
pub fn declared(mut arguments: Arguments) -> Result<Vec<Function>> {
    let mut function = Function::parse(arguments.text()?)?;
    if !arguments.take("looks_up_names").is_empty() {
        function.prefix.flags |= flag::LOOKS_UP_NAMES;
    }
    let mut functions = vec![function];
    for alias in arguments.take("alias") {
        functions.push(Function { name: input::string(alias)?, ..functions[0].clone() });
    }
    arguments.finish()?;
    Ok(functions)
}

fn declare(function: &Function, target: &RustFunction, extension: &str) -> Result<String> {
    let key = function.name.to_lowercase();
    let encoded = BuiltinDecl::Function(extension.into(), function.decl(Some(0))).to_bytes();
    let descriptor = format!("{BUILTIN}::BuiltinFunction::new(__entry, {})", emit::bytes(&encoded));
    Ok(emit::scoped(&format!(
        "#[unsafe(export_name = {:?})] {} {} {}",
        format!("{ENTRY_PREFIX}{key}"),
        entry::source(function, target, None, None)?,
        emit::exported("function", &key, "BuiltinFunction", &descriptor),
        emit::record(&encoded),
    )))
}
