//! `php_constants!` and `#[php_constant]`.

use phpc_abi::codec::Codec;
use phpc_abi::decl::BuiltinDecl;
use proc_macro::{TokenStream, TokenTree};

use crate::Result;
use crate::emit::{self, BUILTIN};
use crate::input::{self, Arguments, RustFunction};

pub fn expand_items(items: TokenStream) -> Result<TokenStream> {
    let tokens: Vec<TokenTree> = items.into_iter().collect();
    let mut output = Vec::new();
    let mut declarations = String::new();
    let mut extension = Arguments::default().take_extension()?;
    for mut item in tokens.split_inclusive(|token| input::is_punct(token, ';')) {
        if let [word, _, name, _] = item
            && input::is_word(word, "extension")
        {
            extension = input::string(name.clone().into())?;
            continue;
        }
        let mut options = Arguments::default();
        let mut header = Vec::new();
        while !input::is_word(item.first().ok_or("expected a constant")?, "const") {
            if let Some(arguments) = input::attribute(item, "php") {
                options = Arguments::parse(arguments)?;
                item = &item[2..];
            } else {
                header.push(item[0].clone());
                item = &item[1..];
            }
        }
        output.extend(header.into_iter().chain(item.iter().cloned()));
        let own_extension = options.take_string("extension")?;
        declarations += &declare_item(item, options, own_extension.as_ref().unwrap_or(&extension))?;
    }
    Ok(output.into_iter().chain(emit::tokens(Ok(declarations))).collect())
}

/// Declares `const NAME: TYPE = …;`.
fn declare_item(item: &[TokenTree], options: Arguments, extension: &str) -> Result<String> {
    let ty = item.iter().take_while(|token| !input::is_punct(token, '=')).last().map(TokenTree::to_string);
    let variant = match ty.as_deref() {
        Some("i64") => "Int",
        Some("f64") => "Float",
        Some("bool") => "Bool",
        Some("str") => "Str",
        _ => return Err("a constant is an `i64`, `f64`, `bool` or `&str`".into()),
    };
    let name = item[1].to_string();
    declare(&name, &format!("{variant}({name})"), options, extension)
}

pub fn expand_computed(arguments: TokenStream, item: TokenStream) -> Result<String> {
    let mut arguments = Arguments::parse(arguments)?;
    let extension = arguments.take_extension()?;
    let target = RustFunction::parse(&item.into_iter().collect::<Vec<_>>())?;
    let argument = if target.params.is_some_and(|params| params.is_empty()) { "" } else { "_ctx" };
    let value = format!("Computed(|_ctx| {BUILTIN}::Returned::into_result({}({argument}), false))", target.name);
    let name = arguments.text()?.to_string();
    declare(&name, &value, arguments, &extension)
}

fn declare(name: &str, value: &str, mut options: Arguments, extension: &str) -> Result<String> {
    let deprecation = match options.take("deprecated").pop() {
        Some(arguments) => {
            let mut arguments = Arguments::parse(arguments)?;
            let mut part = |name| arguments.take_string(name).map(Option::unwrap_or_default);
            Some((part("since")?, part("message")?))
        }
        None => None,
    };
    options.finish()?;
    let descriptor = format!(
        "{BUILTIN}::BuiltinConstant::new({name:?}, {extension:?}, {BUILTIN}::Literal::{value}, {deprecation:?})"
    );
    let without_value = BuiltinDecl::Constant(extension.into(), name.into(), None).to_bytes();
    let record = if deprecation.is_some() || value.starts_with("Computed") {
        emit::record(&without_value)
    } else {
        // Only rustc knows the value, so it finishes the record.
        let head = emit::bytes(&without_value[..without_value.len() - 1]);
        let literal = format!("{BUILTIN}::Literal::{value}");
        emit::in_section(&format!("{literal}.record_length({head})"), &format!("{literal}.record({head})"))
    };
    Ok(emit::scoped(&(emit::exported("constant", name, "BuiltinConstant", &descriptor) + &record)))
}
