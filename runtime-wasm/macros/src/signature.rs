//! Parses the signature of a function or method, with its attributes, modifiers and types.

use phpc_abi::codec::{Lazy, Text};
use phpc_abi::decl::{
    AttributeDecl, Code, ConstExpr, FunctionDecl, Notes, ParamDecl, Signature, TypeDecl, flag, keyword,
};

use crate::Result;
use crate::lexer::Lexer;

/// The flag of a parameter whose type is for Reflection, since the builtin words its own error.
pub const UNCHECKED: u32 = 1 << 30;

/// Attributes that set a flag, each with whether Reflection shows it too.
const FLAG_ATTRIBUTES: &[(&str, u32, bool)] = &[
    ("Deprecated", flag::DEPRECATED, true),
    ("NoDiscard", flag::NO_DISCARD, true),
    ("SeesDiscard", flag::NO_DISCARD, false),
    ("SensitiveParameter", flag::SENSITIVE, true),
    ("AllowDynamicProperties", flag::ALLOW_DYNAMIC_PROPERTIES, true),
    ("Unchecked", UNCHECKED, false),
    ("PreferRef", flag::PREFER_REF, false),
    ("Uncoerced", flag::STRICT_TYPES, false),
    ("NotSerializable", flag::NOT_SERIALIZABLE, false),
    ("StrictProperties", flag::NO_DYNAMIC_PROPERTIES, false),
    ("Virtual", flag::VIRTUAL, false),
];

const MODIFIERS: [(&str, u32); 7] = [
    ("public", flag::PUBLIC),
    ("protected", flag::PROTECTED),
    ("private", flag::PRIVATE),
    ("static", flag::STATIC),
    ("final", flag::FINAL),
    ("abstract", flag::ABSTRACT),
    ("readonly", flag::READONLY),
];

const KEYWORDS: [(&str, u32); 15] = [
    ("null", keyword::NULL),
    ("bool", keyword::BOOL),
    ("int", keyword::INT),
    ("float", keyword::FLOAT),
    ("string", keyword::STRING),
    ("array", keyword::ARRAY),
    ("object", keyword::OBJECT),
    ("mixed", keyword::MIXED),
    ("false", keyword::FALSE),
    ("true", keyword::TRUE),
    ("callable", keyword::CALLABLE),
    ("iterable", keyword::ITERABLE),
    ("static", keyword::STATIC),
    ("void", keyword::VOID),
    ("never", keyword::NEVER),
];

/// The attributes and modifiers before a declaration.
#[derive(Clone, Default)]
pub struct Prefix {
    pub flags: u32,
    pub attributes: Vec<AttributeDecl>,
}

impl Prefix {
    pub fn parse(lexer: &mut Lexer) -> Result<Self> {
        let mut prefix = Self::default();
        while lexer.eat("#[") {
            for attribute in lexer.list("]", attribute)? {
                let known = FLAG_ATTRIBUTES.iter().find(|(name, ..)| name.as_bytes() == &*attribute.name);
                prefix.flags |= known.map_or(0, |(_, flag, _)| *flag);
                if known.is_none_or(|(.., shown)| *shown) {
                    prefix.attributes.push(attribute);
                }
            }
        }
        loop {
            prefix.flags |= if lexer.eat("protected(set)") {
                flag::PROTECTED_SET
            } else if lexer.eat("private(set)") {
                flag::PRIVATE_SET
            } else if let Some((_, flag)) = MODIFIERS.iter().find(|(word, _)| lexer.eat_word(word)) {
                *flag
            } else {
                return Ok(prefix);
            };
        }
    }

    /// The flags of a class member, which is public unless it says otherwise.
    pub fn member_flags(&self) -> u32 {
        if self.flags & (flag::PROTECTED | flag::PRIVATE) == 0 { self.flags | flag::PUBLIC } else { self.flags }
    }

    pub fn notes(&self, value_source: Option<&str>) -> Option<Lazy<Notes>> {
        let notes = Notes {
            doc_comment: None,
            attributes: self.attributes.clone(),
            value_source: value_source.map(Text::from),
        };
        (notes != Notes::default()).then(|| Lazy::new(&notes))
    }

    /// What follows "is deprecated" in the message, if there is a `#[Deprecated]`.
    pub fn deprecation(&self) -> Option<String> {
        let attribute = self.attributes.iter().find(|attribute| &*attribute.name == b"Deprecated")?;
        let part = |wanted: &str, lead: &str| {
            attribute.arguments.iter().find_map(|argument| match argument {
                (Some(name), ConstExpr::Str(text)) if &**name == wanted.as_bytes() => {
                    Some(format!("{lead}{}", String::from_utf8_lossy(text)))
                }
                _ => None,
            })
        };
        Some([part("since", " since "), part("message", ", ")].into_iter().flatten().collect())
    }
}

fn attribute(lexer: &mut Lexer) -> Result<AttributeDecl> {
    let mut attribute = AttributeDecl { name: lexer.name()?.into(), ..AttributeDecl::default() };
    if lexer.eat("(") {
        attribute.arguments = lexer.list(")", |lexer| {
            let mut name = None;
            if lexer.sees_name_then(":") && !lexer.sees_name_then("::") {
                name = Some(lexer.name()?.into());
                lexer.expect(":")?;
            }
            Ok((name, lexer.expression()?.0))
        })?;
    }
    Ok(attribute)
}

/// A PHP type, or one of the two that only builtins have.
#[derive(Clone, Default)]
pub struct Type {
    pub decl: TypeDecl,
    /// A string without NUL bytes.
    pub path: bool,
    pub resource: bool,
}

impl Type {
    pub fn parse(lexer: &mut Lexer) -> Result<Self> {
        let mut ty = Self::default();
        if lexer.eat("?") {
            ty.decl.keywords = keyword::NULL;
        }
        loop {
            match lexer.name()? {
                "resource" => ty.resource = true,
                "path" => {
                    ty.path = true;
                    ty.decl.keywords |= keyword::STRING;
                }
                name => match KEYWORDS.iter().find(|(word, _)| *word == name) {
                    Some((_, bits)) => ty.decl.keywords |= bits,
                    None => ty.decl.classes.push(vec![name.into()]),
                },
            }
            if !lexer.eat("|") {
                return Ok(ty);
            }
        }
    }

    pub fn has(&self, keywords: u32) -> bool {
        self.decl.keywords & keywords == keywords
    }

    /// The type as PHP knows it: there is none for a resource.
    pub fn declared(&self) -> Option<TypeDecl> {
        (!self.resource).then(|| self.decl.clone())
    }
}

#[derive(Clone, PartialEq)]
pub enum Omitted {
    /// The argument is required.
    Never,
    /// `= UNKNOWN`: leaving it out is not the same as passing any value.
    Unknown,
    Default(ConstExpr, String),
}

#[derive(Clone)]
pub struct Param {
    pub prefix: Prefix,
    pub name: String,
    pub ty: Option<Type>,
    pub omitted: Omitted,
}

impl Param {
    fn parse(lexer: &mut Lexer) -> Result<Self> {
        let mut prefix = Prefix::parse(lexer)?;
        let untyped = ["$", "&", "..."].iter().any(|symbol| lexer.sees(symbol));
        let mut ty = if untyped { None } else { Some(Type::parse(lexer)?) };
        for (symbol, flag) in [("&", flag::BY_REF), ("...", flag::VARIADIC)] {
            if lexer.eat(symbol) {
                prefix.flags |= flag;
            }
        }
        lexer.expect("$")?;
        let name = lexer.name()?.into();
        let omitted = if !lexer.eat("=") {
            Omitted::Never
        } else if lexer.eat_word("UNKNOWN") {
            Omitted::Unknown
        } else {
            let (value, source) = lexer.expression()?;
            if let (Some(ty), ConstExpr::Null) = (&mut ty, &value) {
                ty.decl.keywords |= keyword::NULL;
            }
            Omitted::Default(value, source.into())
        };
        Ok(Self { prefix, name, ty, omitted })
    }

    pub fn has(&self, flag: u32) -> bool {
        self.prefix.flags & flag != 0
    }

    fn decl(&self) -> ParamDecl {
        let (default, source) = match &self.omitted {
            Omitted::Default(value, source) => (Some(Lazy::new(value)), source_to_keep(value, source)),
            _ => (None, None),
        };
        ParamDecl {
            name: self.name.as_str().into(),
            flags: self.prefix.flags,
            ty: self.ty.as_ref().and_then(Type::declared),
            default,
            notes: self.prefix.notes(source),
        }
    }
}

/// The source of a value, unless printing the value gives the same.
pub fn source_to_keep<'a>(value: &ConstExpr, source: &'a str) -> Option<&'a str> {
    match value {
        ConstExpr::Null | ConstExpr::Bool(_) | ConstExpr::Array(_) => None,
        ConstExpr::Int(number) if number.to_string() == source => None,
        _ => Some(source),
    }
}

#[derive(Clone)]
pub struct Function {
    pub prefix: Prefix,
    pub name: String,
    pub params: Vec<Param>,
    pub returns: Option<Type>,
}

impl Function {
    pub fn parse(source: &str) -> Result<Self> {
        let mut lexer = Lexer::new(source);
        let prefix = Prefix::parse(&mut lexer)?;
        lexer.eat_word("function");
        let function = Self::parse_from_name(&mut lexer, prefix)?;
        lexer.finish()?;
        Ok(function)
    }

    pub fn parse_from_name(lexer: &mut Lexer, mut prefix: Prefix) -> Result<Self> {
        if lexer.eat("&") {
            prefix.flags |= flag::BY_REF;
        }
        let name = lexer.name()?.into();
        lexer.expect("(")?;
        let params = lexer.list(")", Param::parse)?;
        if params.iter().any(|param| param.has(flag::VARIADIC)) {
            prefix.flags |= flag::VARIADIC;
        }
        let mut returns = None;
        if lexer.eat(":") {
            if lexer.eat_word("tentative") {
                prefix.flags |= flag::TENTATIVE_RETURN;
            }
            returns = Some(Type::parse(lexer)?);
        }
        Ok(Self { prefix, name, params, returns })
    }

    pub fn has(&self, flag: u32) -> bool {
        self.prefix.flags & flag != 0
    }

    /// The number of parameters, not counting a variadic one.
    pub fn fixed_count(&self) -> usize {
        self.params.len() - usize::from(self.has(flag::VARIADIC))
    }

    pub fn required_count(&self) -> usize {
        self.params[..self.fixed_count()].iter().rposition(|param| param.omitted == Omitted::Never).map_or(0, |i| i + 1)
    }

    /// The declaration of a function with this entry; an abstract method has none.
    pub fn decl(&self, entry: Option<u32>) -> FunctionDecl {
        let by_reference = self.params.iter().enumerate().filter(|(_, param)| param.has(flag::BY_REF));
        let ref_mask = by_reference
            .fold(0, |mask, (index, param)| mask | if param.has(flag::VARIADIC) { u32::MAX } else { 1 } << index);
        FunctionDecl {
            name: self.name.as_str().into(),
            flags: self.prefix.flags,
            param_count: self.fixed_count() as u32,
            required_count: self.required_count() as u32,
            ref_mask,
            code: entry.map(|entry| Code { entry, ..Code::default() }),
            signature: Lazy::new(&Signature {
                params: self.params.iter().map(Param::decl).collect(),
                return_type: self.returns.as_ref().and_then(Type::declared),
                notes: self.prefix.notes(None),
                ..Signature::default()
            }),
        }
    }
}
