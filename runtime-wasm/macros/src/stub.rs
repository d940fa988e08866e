//! Parses the stub of a class, interface or enum: its header, constants, properties and abstract methods.

use phpc_abi::codec::Text;
use phpc_abi::decl::{ClassDecl, ConstExpr, ConstantDecl, PropertyDecl, flag};

use crate::Result;
use crate::lexer::Lexer;
use crate::signature::{Function, Prefix, Type, source_to_keep};

pub struct Stub {
    pub name: String,
    /// Complete but for its methods.
    pub class: ClassDecl,
    pub abstract_methods: Vec<Function>,
}

impl Stub {
    pub fn parse(source: &str) -> Result<Self> {
        let lexer = &mut Lexer::new(source);
        let prefix = Prefix::parse(lexer)?;
        let readonly = if prefix.flags & flag::READONLY != 0 { flag::READONLY_CLASS } else { 0 };
        let kind = match lexer.name()? {
            "class" => readonly,
            "interface" => flag::INTERFACE,
            "enum" => flag::ENUM | flag::FINAL | flag::NO_DYNAMIC_PROPERTIES | flag::NOT_SERIALIZABLE,
            other => return Err(format!("expected a class, interface or enum, found `{other}`")),
        };
        let name = lexer.name()?;
        let mut class = ClassDecl {
            name: name.into(),
            flags: prefix.flags & !flag::READONLY | kind,
            notes: prefix.notes(None),
            ..ClassDecl::default()
        };
        if lexer.eat(":") {
            class.backing_type = Type::parse(lexer)?.declared();
        }
        if kind != flag::INTERFACE && lexer.eat_word("extends") {
            class.parent = Some(lexer.name()?.into());
        }
        if lexer.eat_word("implements") || lexer.eat_word("extends") {
            class.interfaces = lexer.list("{", |lexer| lexer.name().map(Text::from))?;
        } else {
            lexer.expect("{")?;
        }
        let mut stub = Self { name: name.into(), class, abstract_methods: Vec::new() };
        while !lexer.eat("}") {
            stub.member(lexer)?;
            lexer.expect(";")?;
        }
        lexer.finish()?;
        Ok(stub)
    }

    fn member(&mut self, lexer: &mut Lexer) -> Result<()> {
        let mut prefix = Prefix::parse(lexer)?;
        prefix.flags = prefix.member_flags();
        if lexer.eat_word("function") {
            prefix.flags |= flag::ABSTRACT;
            self.abstract_methods.push(Function::parse_from_name(lexer, prefix)?);
        } else if lexer.eat_word("case") {
            prefix.flags |= flag::ENUM_CASE;
            self.constant(lexer, &prefix)?;
        } else if lexer.eat_word("const") {
            self.constant(lexer, &prefix)?;
        } else {
            self.property(lexer, &prefix)?;
        }
        Ok(())
    }

    fn constant(&mut self, lexer: &mut Lexer, prefix: &Prefix) -> Result<()> {
        let untyped = lexer.sees_name_then("=") || lexer.sees_name_then(";");
        let ty = if untyped { None } else { Type::parse(lexer)?.declared() };
        let name = lexer.name()?.into();
        let value = if lexer.eat("=") { Some(lexer.expression()?.0) } else { None };
        self.class.constants.push(ConstantDecl {
            name,
            flags: prefix.flags,
            ty,
            value,
            line: 0,
            notes: prefix.notes(None),
        });
        Ok(())
    }

    fn property(&mut self, lexer: &mut Lexer, prefix: &Prefix) -> Result<()> {
        let ty = if lexer.sees("$") { None } else { Type::parse(lexer)?.declared() };
        lexer.expect("$")?;
        let name = lexer.name()?.into();
        let default: Option<(ConstExpr, &str)> = if lexer.eat("=") { Some(lexer.expression()?) } else { None };
        let is_literal = |value: &ConstExpr| matches!(value, ConstExpr::Str(_) | ConstExpr::Float(_));
        let source = default.iter().filter(|(value, _)| !is_literal(value)).find_map(|(v, s)| source_to_keep(v, s));
        let readonly = if self.class.flags & flag::READONLY_CLASS != 0 { flag::READONLY } else { 0 };
        self.class.properties.push(PropertyDecl {
            name,
            flags: prefix.flags | readonly,
            ty,
            notes: prefix.notes(source),
            default: default.map(|(value, _)| value),
            ..PropertyDecl::default()
        });
        Ok(())
    }
}
