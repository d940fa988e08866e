//! A program module, taken apart.

use std::collections::HashMap;

use phpc_abi::module::{FRAMES, MEMORY_BASE, TABLE, TABLE_BASE};
use wasmparser::{ConstExpr, DataKind, ElementItems, ElementKind, FunctionBody, KnownCustom, Payload, TypeRef};

use crate::Unit;
use crate::error::{Result, malformed};

/// The output's index of the table of suspended frames. The function table is first.
pub const FRAMES_INDEX: u32 = 1;

#[derive(Clone, Copy)]
pub enum Base {
    Memory,
    Table,
}

pub struct ParsedUnit<'a> {
    pub source: Unit<'a>,
    pub imported_functions: Vec<&'a str>,
    pub function_types: Vec<u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    pub data: Vec<(ConstExpr<'a>, &'a [u8])>,
    pub elements: Vec<(ConstExpr<'a>, Vec<u32>)>,
    pub types: Vec<wasmparser::SubType>,
    pub globals: Vec<Base>,
    /// The output's index of each.
    pub tables: Vec<u32>,
    /// By function index, in order of offset.
    pub hints: HashMap<u32, Vec<wasmparser::BranchHint>>,
}

impl<'a> ParsedUnit<'a> {
    pub fn parse(source: Unit<'a>) -> Result<Self> {
        let mut unit = Self {
            source,
            imported_functions: Vec::new(),
            function_types: Vec::new(),
            bodies: Vec::new(),
            data: Vec::new(),
            elements: Vec::new(),
            types: Vec::new(),
            globals: Vec::new(),
            tables: Vec::new(),
            hints: HashMap::new(),
        };
        for payload in wasmparser::Parser::new(0).parse_all(&source.module.wasm) {
            unit.read(payload?)?;
        }
        Ok(unit)
    }

    pub fn uses_frames(&self) -> bool {
        self.tables.contains(&FRAMES_INDEX)
    }

    fn read(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::TypeSection(groups) => {
                for group in groups {
                    self.types.extend(group?.into_types());
                }
            }
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    match (import.ty, import.name) {
                        (TypeRef::Func(_), name) => self.imported_functions.push(name),
                        (TypeRef::Global(_), MEMORY_BASE) => self.globals.push(Base::Memory),
                        (TypeRef::Global(_), TABLE_BASE) => self.globals.push(Base::Table),
                        (TypeRef::Table(_), TABLE) => self.tables.push(0),
                        (TypeRef::Table(_), FRAMES) => self.tables.push(FRAMES_INDEX),
                        (TypeRef::Memory(_), _) => {}
                        (_, name) => return malformed(format!("a program module imports `{name}`")),
                    }
                }
            }
            Payload::FunctionSection(types) => {
                self.function_types = types.into_iter().collect::<wasmparser::Result<_>>()?
            }
            Payload::TableSection(tables) if tables.count() > 0 => {
                return malformed("a program module defines a table");
            }
            Payload::GlobalSection(globals) if globals.count() > 0 => {
                return malformed("a program module defines a global");
            }
            Payload::ElementSection(elements) => {
                for element in elements {
                    let element = element?;
                    let (ElementKind::Active { offset_expr, .. }, ElementItems::Functions(items)) =
                        (element.kind, element.items)
                    else {
                        return malformed("a program module's elements are not an active list of functions");
                    };
                    self.elements.push((offset_expr, items.into_iter().collect::<wasmparser::Result<_>>()?));
                }
            }
            Payload::DataSection(segments) => {
                for segment in segments {
                    let segment = segment?;
                    let DataKind::Active { offset_expr, .. } = segment.kind else {
                        return malformed("a program module has a passive data segment");
                    };
                    self.data.push((offset_expr, segment.data));
                }
            }
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            Payload::CustomSection(custom) => {
                if let KnownCustom::BranchHints(functions) = custom.as_known() {
                    for function in functions {
                        let function = function?;
                        self.hints
                            .insert(function.func, function.hints.into_iter().collect::<wasmparser::Result<_>>()?);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}
