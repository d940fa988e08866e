//! Gives everything that is kept a new index or address, and writes the module.
//!
//! The runtime's code is copied as bytes, with each relocated number written anew in its shortest form. Program
//! modules have no relocations, and are decoded.

use std::cmp::Reverse;

use phpc_abi::module::{FRAMES, MEMORY, STACK_POINTER, TABLE, fiber};
use wasm_encoder::{
    BranchHints, CodeSection, ConstExpr, ElementSection, Elements, Encode, EntityType, ExportKind, ExportSection,
    Function, FunctionSection, GlobalSection, GlobalType, ImportSection, MemorySection, MemoryType, Module, RefType,
    TableSection, TableType, ValType,
};

use crate::error::{Result, malformed};
use crate::expression::evaluate;
use crate::hints::{self, Flow};
use crate::image::Image;
use crate::live::{Live, Needs};
use crate::rewrite::PlacedUnit;
use crate::runtime::{Encoding, Kind, NodeId, Runtime, Target};
use crate::types::{Types, renumber};
use crate::unit::{FRAMES_INDEX, ParsedUnit};
use crate::validate::Origin;
use crate::{Program, tables};

const PAGE: u32 = 1 << 16;
const PADDED_LEB_SIZE: usize = 5;
const UNIT_ALIGNMENT: u32 = 16;

pub struct Merger<'a> {
    pub runtime: &'a Runtime<'a>,
    pub live: &'a Live,
    pub image: Image,
    pub units: Vec<PlacedUnit<'a>>,
    /// Where each of the output's functions came from.
    pub origins: Vec<Origin<'a>>,
    /// The runtime's functions that are kept, imports first.
    functions: Vec<NodeId>,
    /// Whether the functions that switch stacks are left as imports, for [`crate::fibers`] to define.
    fibers: bool,
    hints: bool,
    /// Each node's function index or address.
    places: Vec<u32>,
    /// Each function's index in the table, or zero.
    table_indices: Vec<u32>,
    /// The table from index one on: a null pointer calls nothing.
    table: Vec<u32>,
    types: Types,
    type_indices: Vec<Option<u32>>,
    globals: GlobalSection,
    global_indices: Vec<Option<u32>>,
}

impl<'a> Merger<'a> {
    pub fn place(runtime: &'a Runtime, live: &'a Live, units: &'a [ParsedUnit], program: &Program) -> Result<Self> {
        let mut merger = Self {
            runtime,
            live,
            image: Image::new(runtime.data.start),
            units: Vec::new(),
            origins: Vec::new(),
            functions: Vec::new(),
            fibers: program.fibers,
            // Making code resumable drops them.
            hints: program.hints && !program.fibers,
            places: vec![0; runtime.nodes.len()],
            table_indices: vec![0; runtime.nodes.len()],
            table: Vec::new(),
            types: Types::default(),
            type_indices: vec![None; runtime.types.len()],
            globals: GlobalSection::new(),
            global_indices: vec![None; runtime.globals.len()],
        };
        merger.place_runtime(units)?;
        for unit in units {
            merger.place_unit(unit)?;
        }
        // The size of the tables decides where the heap starts, which statics may point to, and one static is theirs.
        tables::write(&mut merger, program)?;
        merger.relocate_statics()?;
        Ok(merger)
    }

    fn place_runtime(&mut self, units: &[ParsedUnit]) -> Result<()> {
        let runtime = self.runtime;
        let (mut functions, mut statics) = (Vec::new(), Vec::new());
        for id in self.live.nodes() {
            let node = &runtime.nodes[id];
            match node.kind {
                Kind::Import { ty, .. } | Kind::Function { ty } => {
                    functions.push(id);
                    self.keep_type(ty)?;
                }
                Kind::Static { alignment } => {
                    let bytes = &runtime.file[node.bytes.clone()];
                    let blank = bytes.iter().all(|&byte| byte == 0);
                    statics.push((blank, Reverse(alignment), id, bytes));
                }
            }
        }
        // The lowest indices take one byte.
        let calls = self.count_calls(units);
        functions.sort_by_key(|&id| (!self.is_imported(id), Reverse(calls[id])));
        for &id in &functions {
            self.places[id] = self.origins.len() as u32;
            self.origins.push(Origin::Runtime(runtime.nodes[id].name));
        }
        self.functions = functions;
        statics.sort_unstable();
        for (_, Reverse(alignment), id, bytes) in statics {
            self.places[id] = self.image.append(bytes, alignment)?;
        }

        self.keep_global(0)?;
        for target in self.live.nodes().flat_map(|id| self.live.targets(runtime, id)) {
            match target {
                Target::TableEntry(id) if self.table_indices[id] == 0 => {
                    self.table.push(self.places[id]);
                    self.table_indices[id] = self.table.len() as u32;
                }
                Target::Type(ty) => self.keep_type(ty)?,
                Target::Global(global) => self.keep_global(global)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// For each node, roughly how many instructions call it.
    fn count_calls(&self, units: &[ParsedUnit]) -> Vec<usize> {
        /// How often a program module calls each of its imports, on average.
        const CALLS_OF_IMPORT: usize = 8;
        let own = self.live.nodes().flat_map(|id| self.live.targets(self.runtime, id)).map(|target| (target, 1));
        let imports = units.iter().flat_map(|unit| &unit.imported_functions);
        let mut calls = vec![0; self.runtime.nodes.len()];
        for (target, count) in own.chain(imports.map(|name| (self.runtime.exports[name], CALLS_OF_IMPORT))) {
            if let Target::Function(id) = target {
                calls[id] += count;
            }
        }
        calls
    }

    pub fn import_count(&self) -> usize {
        self.functions.partition_point(|&id| self.is_imported(id))
    }

    fn is_imported(&self, id: NodeId) -> bool {
        matches!(self.runtime.nodes[id].kind, Kind::Import { module, .. } if self.fibers || module != fiber::MODULE)
    }

    fn keep_type(&mut self, ty: u32) -> Result<()> {
        if self.type_indices[ty as usize].is_none() {
            self.type_indices[ty as usize] = Some(self.types.intern(&self.runtime.types[ty as usize], &[])?);
        }
        Ok(())
    }

    fn keep_global(&mut self, index: u32) -> Result<()> {
        if self.global_indices[index as usize].is_none() {
            self.global_indices[index as usize] = Some(self.globals.len());
            let global = &self.runtime.globals[index as usize];
            let value = ConstExpr::i32_const(evaluate(&global.init_expr, |_| None)? as i32);
            self.globals.global(word_global(global.ty.mutable), &value);
        }
        Ok(())
    }

    fn place_unit(&mut self, unit: &'a ParsedUnit) -> Result<()> {
        let module = unit.source.module;
        let imported = unit.imported_functions.iter().map(|name| self.number(self.runtime.exports[name]));
        let first = self.origins.len() as u32;
        let functions = imported.chain(first..first + unit.bodies.len() as u32).collect();
        self.origins
            .extend((0..unit.bodies.len()).map(|index| Origin::Php(unit.source.path, module.origins.get(index))));

        let memory_base = self.image.reserve(module.memory_size as usize, UNIT_ALIGNMENT)?;
        let table_base = self.table.len() as u32 + 1;
        let mut types = Vec::new();
        for ty in &unit.types {
            types.push(self.types.intern(ty, &types)?);
        }
        let placed = PlacedUnit { unit, memory_base, table_base, functions, types };
        for (offset, bytes) in &unit.data {
            self.image.write(placed.offset(offset)?, bytes)?;
        }
        for (offset, functions) in &unit.elements {
            if placed.offset(offset)? != self.table.len() as u32 + 1 {
                return malformed("a program module's elements do not start at its table base");
            }
            self.table.extend(functions.iter().map(|&function| renumber(&placed.functions, function)));
        }
        self.units.push(placed);
        Ok(())
    }

    fn relocate_statics(&mut self) -> Result<()> {
        for id in self.live.nodes() {
            let node = &self.runtime.nodes[id];
            if let Kind::Static { .. } = node.kind {
                for relocation in self.runtime.relocations(id) {
                    let address = self.places[id] + (relocation.position - node.bytes.start) as u32;
                    self.image.write(address, &self.number(relocation.target).to_le_bytes())?;
                }
            }
        }
        Ok(())
    }

    /// What the output calls something that is kept.
    pub fn number(&self, target: Target) -> u32 {
        match target {
            Target::Function(id) => self.places[id],
            Target::TableEntry(id) => self.table_indices[id],
            Target::Address(id, offset) => self.places[id].wrapping_add_signed(offset),
            Target::HeapBase(offset) => self.heap_base().wrapping_add_signed(offset),
            Target::HeapEnd(offset) => (self.pages() * PAGE).wrapping_add_signed(offset),
            Target::Type(ty) => self.type_indices[ty as usize].expect("types are kept with their users"),
            Target::Global(index) => self.global_indices[index as usize].expect("globals are kept with their users"),
            Target::Fixed(number) => number,
        }
    }

    fn heap_base(&self) -> u32 {
        self.image.end().next_multiple_of(UNIT_ALIGNMENT)
    }

    /// Leaves as many free pages as the runtime started with.
    fn pages(&self) -> u32 {
        self.heap_base().div_ceil(PAGE) + self.runtime.memory.initial as u32 - self.runtime.data.end.div_ceil(PAGE)
    }

    fn relocated_body(&self, id: NodeId, body: &mut Vec<u8>) {
        let bytes = &self.runtime.nodes[id].bytes;
        let mut copied = bytes.start;
        body.clear();
        for relocation in self.runtime.relocations(id) {
            body.extend_from_slice(&self.runtime.file[copied..relocation.position]);
            let number = self.number(relocation.target);
            // The type of a block is signed, and a signed number that is not negative also reads as unsigned.
            match (relocation.encoding, relocation.target) {
                (Encoding::Signed, _) | (_, Target::Type(_)) => (number as i32).encode(body),
                _ => number.encode(body),
            }
            copied = relocation.position + PADDED_LEB_SIZE;
        }
        body.extend_from_slice(&self.runtime.file[copied..bytes.end]);
    }

    pub fn write(&mut self, needs: &Needs) -> Result<Module> {
        let (mut imports, mut functions, mut code) = (ImportSection::new(), FunctionSection::new(), CodeSection::new());
        let (mut body, mut flows) = (Vec::new(), Vec::new());
        for &id in &self.functions {
            let mut flow = Flow::default();
            match self.runtime.nodes[id].kind {
                Kind::Import { ty, module, name } if self.is_imported(id) => {
                    imports.import(module, name, EntityType::Function(self.number(Target::Type(ty))));
                }
                Kind::Import { ty, name, .. } => {
                    functions.function(self.number(Target::Type(ty)));
                    code.function(&without_fibers(name));
                }
                Kind::Function { ty } if self.live.is_stub(id) => {
                    functions.function(self.number(Target::Type(ty)));
                    code.function(&trap());
                }
                Kind::Function { ty } => {
                    functions.function(self.number(Target::Type(ty)));
                    self.relocated_body(id, &mut body);
                    code.raw(&body);
                    if self.hints {
                        flow = Flow::of(&body)?;
                    }
                }
                Kind::Static { .. } => {}
            }
            flows.push((self.runtime.nodes[id].name, flow));
        }
        let mut hints = BranchHints::new();
        for (index, own) in (0..).zip(hints::of_all(&flows)).filter(|(_, own)| !own.is_empty()) {
            hints.function_hints(index, own);
        }
        for unit in &self.units {
            for (index, &ty) in unit.unit.function_types.iter().enumerate() {
                let (function, function_hints) = unit.rewrite(index)?;
                if !function_hints.is_empty() {
                    hints.function_hints(imports.len() + functions.len(), function_hints);
                }
                functions.function(renumber(&unit.types, ty));
                code.function(&function);
            }
        }

        let has_frames = needs.open || self.units.iter().any(|unit| unit.unit.uses_frames());
        let exports = self.exports(needs);
        let mut elements = ElementSection::new();
        elements.active(None, &ConstExpr::i32_const(1), Elements::Functions(self.table.as_slice().into()));
        let mut memories = MemorySection::new();
        memories.memory(MemoryType {
            minimum: self.pages().into(),
            maximum: self.runtime.memory.maximum,
            memory64: false,
            shared: false,
            page_size_log2: None,
        });

        let mut module = Module::new();
        module.section(&self.types.section).section(&imports).section(&functions).section(&self.tables(has_frames));
        module.section(&memories).section(&self.globals).section(&exports).section(&elements);
        if !hints.is_empty() {
            module.section(&hints);
        }
        module.section(&code).section(&self.image.section());
        Ok(module)
    }

    fn tables(&self, has_frames: bool) -> TableSection {
        let mut tables = TableSection::new();
        tables.table(growable_table(RefType::FUNCREF, self.table.len() as u64 + 1));
        if has_frames {
            tables.table(growable_table(RefType::ANYREF, 0));
        }
        tables
    }

    fn exports(&mut self, needs: &Needs) -> ExportSection {
        let mut exports = ExportSection::new();
        exports.export(MEMORY, ExportKind::Memory, 0).export(TABLE, ExportKind::Table, 0);
        if needs.open {
            exports.export(FRAMES, ExportKind::Table, FRAMES_INDEX).export(STACK_POINTER, ExportKind::Global, 0);
        }
        for (name, &target) in self.runtime.exports.iter().filter(|(name, _)| needs.exports(name)) {
            if let Target::Function(_) = target {
                exports.export(name, ExportKind::Func, self.number(target));
            } else {
                exports.export(name, ExportKind::Global, self.globals.len());
                let address = ConstExpr::i32_const(self.number(target) as i32);
                self.globals.global(word_global(false), &address);
            }
        }
        exports
    }
}

/// Stands for one of the functions that switch stacks.
fn without_fibers(name: &str) -> Function {
    if name != fiber::SUPPORTED {
        return trap();
    }
    let mut function = Function::new([]);
    function.instructions().i32_const(0).end();
    function
}

fn trap() -> Function {
    let mut function = Function::new([]);
    function.instructions().unreachable().end();
    function
}

fn word_global(mutable: bool) -> GlobalType {
    GlobalType { val_type: ValType::I32, mutable, shared: false }
}

fn growable_table(element_type: RefType, minimum: u64) -> TableType {
    TableType { element_type, table64: false, minimum, maximum: None, shared: false }
}
