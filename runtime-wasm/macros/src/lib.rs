//! Declares builtins. Each macro reads a PHP signature or stub and emits three things: the uniform entry, a static
//! that the linker finds by its name, and a record in the section that the compiler reads.
//!
//! `docs/declaring-builtins.md` shows their use. The macros run thousands of times, so they look only at an item's
//! header and never parse a function's body.

mod class;
mod constant;
mod emit;
mod entry;
mod function;
mod input;
mod lexer;
mod signature;
mod stub;

use proc_macro::TokenStream;

/// A mistake in a declaration, worded for its author.
type Result<T> = std::result::Result<T, String>;

/// Declares a function: `#[php_function("strlen(string $string): int")]`.
#[proc_macro_attribute]
pub fn php_function(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let declaration = function::expand(arguments, item.clone());
    item.into_iter().chain(emit::tokens(declaration)).collect()
}

/// Declares a class from its stub and a module of `#[php_method("…")]` functions.
#[proc_macro_attribute]
pub fn php_class(arguments: TokenStream, item: TokenStream) -> TokenStream {
    class::expand_module(arguments, item).unwrap_or_else(|message| emit::tokens(Err(message)))
}

/// Declares classes, interfaces and enums that have no methods in Rust, each from its stub.
#[proc_macro]
pub fn php_classes(stubs: TokenStream) -> TokenStream {
    emit::tokens(class::expand_stubs(stubs))
}

/// Makes each Rust constant in it a PHP constant too.
#[proc_macro]
pub fn php_constants(items: TokenStream) -> TokenStream {
    constant::expand_items(items).unwrap_or_else(|message| emit::tokens(Err(message)))
}

/// Declares a constant whose value the function computes when it is first read.
#[proc_macro_attribute]
pub fn php_constant(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let declaration = constant::expand_computed(arguments, item.clone());
    item.into_iter().chain(emit::tokens(declaration)).collect()
}

/// Declares that an extension is loaded: `php_extension!("json");`.
#[proc_macro]
pub fn php_extension(arguments: TokenStream) -> TokenStream {
    emit::tokens(input::Arguments::parse(arguments).and_then(|arguments| {
        let name = arguments.text()?;
        let value = format!("{}::BuiltinExtension {{ name: {name:?} }}", emit::BUILTIN);
        Ok(emit::scoped(&emit::exported("extension", &name.to_lowercase(), "BuiltinExtension", &value)))
    }))
}
