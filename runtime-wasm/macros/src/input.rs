//! The Rust side of a declaration: a macro's arguments and the header of the item under it.

use std::path::Path;

use proc_macro::{Delimiter, TokenStream, TokenTree};

use crate::Result;

/// A macro's arguments: strings, and options that are `name`, `name = value` or `name(value)`.
#[derive(Default)]
pub struct Arguments {
    pub texts: Vec<String>,
    pub options: Vec<(String, TokenStream)>,
}

impl Arguments {
    pub fn parse(stream: TokenStream) -> Result<Self> {
        let mut arguments = Self::default();
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        for argument in tokens.split(|token| is_punct(token, ',')) {
            match argument {
                [] => {}
                [TokenTree::Ident(name), TokenTree::Group(value)] => {
                    arguments.options.push((name.to_string(), value.stream()));
                }
                [TokenTree::Ident(name), rest @ ..] => {
                    arguments.options.push((name.to_string(), rest.iter().skip(1).cloned().collect()));
                }
                _ => arguments.texts.push(string(argument.iter().cloned().collect())?),
            }
        }
        Ok(arguments)
    }

    /// The one string: a signature, a stub or a name.
    pub fn text(&self) -> Result<&str> {
        match self.texts.as_slice() {
            [text] => Ok(text),
            _ => Err("expected one string".into()),
        }
    }

    /// Removes every option called `name` and gives their values.
    pub fn take(&mut self, name: &str) -> Vec<TokenStream> {
        self.options.extract_if(.., |(option, _)| option == name).map(|(_, value)| value).collect()
    }

    pub fn take_string(&mut self, name: &str) -> Result<Option<String>> {
        self.take(name).pop().map(string).transpose()
    }

    /// The `extension` option, else the one in the crate's manifest, else `standard`.
    pub fn take_extension(&mut self) -> Result<String> {
        if let Some(extension) = self.take_string("extension")? {
            return Ok(extension);
        }
        let directory = std::env::var("CARGO_MANIFEST_DIR").map_err(|error| error.to_string())?;
        let manifest =
            std::fs::read_to_string(Path::new(&directory).join("Cargo.toml")).map_err(|error| error.to_string())?;
        let declared = manifest.lines().find_map(|line| line.strip_prefix("extension = "));
        Ok(declared.map_or("standard", |name| name.trim().trim_matches('"')).into())
    }

    /// Fails if an option has not been taken.
    pub fn finish(&self) -> Result<()> {
        self.options.first().map_or(Ok(()), |(name, _)| Err(format!("unknown option `{name}`")))
    }
}

pub fn string(stream: TokenStream) -> Result<String> {
    match litrs::StringLit::parse(stream.to_string()) {
        Ok(literal) => Ok(literal.value().into()),
        Err(_) => Err(format!("expected a string, found `{stream}`")),
    }
}

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(word) if word.to_string() == wanted)
}

/// The arguments of `#[name(…)]`, if `tokens` starts with that attribute.
pub fn attribute(tokens: &[TokenTree], name: &str) -> Option<TokenStream> {
    let [hash, TokenTree::Group(brackets), ..] = tokens else { return None };
    if !is_punct(hash, '#') {
        return None;
    }
    match brackets.stream().into_iter().collect::<Vec<_>>().as_slice() {
        [word, TokenTree::Group(arguments)] if is_word(word, name) => Some(arguments.stream()),
        _ => None,
    }
}

/// The function that implements a builtin.
pub struct RustFunction {
    pub name: String,
    /// The type of each parameter, without spaces. Absent for a function that is imported with `use`.
    pub params: Option<Vec<String>>,
}

impl RustFunction {
    /// Reads the first `fn` or `use` item in `tokens`.
    pub fn parse(tokens: &[TokenTree]) -> Result<Self> {
        let missing = || "expected a function".to_string();
        let start =
            tokens.iter().position(|token| is_word(token, "fn") || is_word(token, "use")).ok_or_else(missing)?;
        let rest = &tokens[start + 1..];
        if is_word(&tokens[start], "use") {
            let name = rest.iter().take_while(|token| !is_punct(token, ';')).last().ok_or_else(missing)?;
            return Ok(Self { name: name.to_string(), params: None });
        }
        let params = rest.iter().find_map(|token| match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => Some(group.stream()),
            _ => None,
        });
        let params: Vec<TokenTree> = params.ok_or_else(missing)?.into_iter().collect();
        let params = params.split(|token| is_punct(token, ',')).filter_map(|param| {
            let colon = param.iter().position(|token| is_punct(token, ':'))?;
            Some(param[colon + 1..].iter().map(TokenTree::to_string).collect())
        });
        Ok(Self { name: rest[0].to_string(), params: Some(params.collect()) })
    }
}
