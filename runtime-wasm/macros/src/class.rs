//! `#[php_class]` and `php_classes!`.

use phpc_abi::codec::{Codec, Lazy};
use phpc_abi::decl::{BuiltinClassDecl, BuiltinDecl, ConstExpr, ConstantDecl, FunctionDecl, flag, keyword};
use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

use crate::emit::{self, BUILTIN};
use crate::input::{self, Arguments, RustFunction};
use crate::stub::Stub;
use crate::{Result, entry, function};

pub fn expand_stubs(stubs: TokenStream) -> Result<String> {
    let mut arguments = Arguments::parse(stubs)?;
    let extension = arguments.take_extension()?;
    arguments.finish()?;
    arguments.texts.iter().map(|text| Ok(declare(Stub::parse(text)?, Vec::new(), "&[]", &extension, "None"))).collect()
}

pub fn expand_module(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let mut arguments = Arguments::parse(arguments)?;
    let extension = arguments.take_extension()?;
    let native = arguments.take("native").pop().map_or("None".into(), |behavior| format!("Some({behavior})"));
    arguments.finish()?;
    let stub = Stub::parse(arguments.text()?)?;
    let mut module: Vec<TokenTree> = item.into_iter().collect();
    let (Some(TokenTree::Group(body)), Some(name)) = (module.pop(), module.last().map(TokenTree::to_string)) else {
        return Err("expected a module with a body".into());
    };

    let (mut items, methods, entries) = take_methods(&stub, body.stream())?;
    let constants: String = stub.class.constants.iter().filter_map(rust_constant).collect();
    items.extend(emit::tokens(Ok(format!(
        "#[allow(unused_imports)] use super::*; {constants}
        pub(super) static __ENTRIES: [{BUILTIN}::Entry; {}] = [{}];",
        entries.len(),
        entries.join(","),
    ))));
    let mut new_body = Group::new(Delimiter::Brace, items);
    new_body.set_span(body.span());
    module.push(new_body.into());

    module.extend(emit::tokens(Ok(declare(stub, methods, &format!("&{name}::__ENTRIES"), &extension, &native))));
    Ok(module.into_iter().collect())
}

/// Strips the `#[php_method]` attributes from a module's items, giving the items, the methods and their entries.
fn take_methods(stub: &Stub, body: TokenStream) -> Result<(TokenStream, Vec<FunctionDecl>, Vec<String>)> {
    let tokens: Vec<TokenTree> = body.into_iter().collect();
    let (mut items, mut methods, mut entries) = (Vec::new(), Vec::new(), Vec::new());
    let mut rest = tokens.as_slice();
    while let Some(token) = rest.first() {
        let Some(arguments) = input::attribute(rest, "php_method") else {
            items.push(token.clone());
            rest = &rest[1..];
            continue;
        };
        rest = &rest[2..];
        let target = RustFunction::parse(rest)?;
        let mut arguments = Arguments::parse(arguments)?;
        let guard = arguments.take("guard").pop().map(|guard| guard.to_string());
        for mut method in function::declared(arguments)? {
            method.prefix.flags = method.prefix.member_flags();
            methods.push(method.decl(Some(entries.len() as u32)));
            entries.push(format!(
                "{{ {} __entry }}",
                entry::source(&method, &target, Some(&stub.name), guard.as_deref())?
            ));
        }
    }
    Ok((items.into_iter().collect(), methods, entries))
}

fn rust_constant(constant: &ConstantDecl) -> Option<String> {
    let value = constant.value.as_ref().filter(|_| constant.flags & flag::ENUM_CASE == 0)?;
    let ty = match (value, constant.ty.as_ref().map(|ty| ty.keywords)) {
        (ConstExpr::Int(_) | ConstExpr::BitOr(_), _) | (_, Some(keyword::INT)) => "i64",
        (ConstExpr::Str(_), _) | (_, Some(keyword::STRING)) => "&str",
        _ => return None,
    };
    let (name, value) = (String::from_utf8_lossy(&constant.name), entry::rust_expression(value).ok()?);
    Some(format!("#[allow(dead_code)] pub const {name}: {ty} = {value};"))
}

fn static_name(class: &[u8]) -> String {
    emit::snake_case(&String::from_utf8_lossy(class)).to_uppercase()
}

fn declare(stub: Stub, mut methods: Vec<FunctionDecl>, entries: &str, extension: &str, native: &str) -> String {
    let Stub { name, mut class, abstract_methods } = stub;
    methods.extend(abstract_methods.iter().map(|method| method.decl(None)));
    class.methods = (0..methods.len() as u32).collect();
    let supertypes: String =
        class.parent.iter().chain(&class.interfaces).map(|name| format!("&{},", static_name(name))).collect();
    let decl = BuiltinClassDecl { class, functions: methods.iter().map(Lazy::new).collect() };
    format!(
        "#[doc = \"PHP's `{doc}`.\"] #[unsafe(export_name = {key:?})]
        pub static {static_name}: ::phpc_core::BuiltinClass =
            ::phpc_core::BuiltinClass::new({bytes}, {entries}, &[{supertypes}], {extension:?}, {native});
        {record}",
        doc = name.escape_default(),
        key = format!("class:{}", name.to_lowercase()),
        static_name = static_name(name.as_bytes()),
        bytes = emit::bytes(&decl.to_bytes()),
        record = emit::scoped(&emit::record(&BuiltinDecl::Class(extension.into(), Lazy::new(&decl)).to_bytes())),
    )
}
