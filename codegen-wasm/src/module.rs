//! Assembles a unit's functions and declarations into a relocatable module.

use std::collections::HashMap;

use phpc_abi::codec::{Codec, Lazy};
use phpc_abi::decl::{self, FunctionDecl, UnitDecl};
use phpc_abi::layout::{unit, value};
use phpc_abi::module as names;
use phpc_abi::ops::{Input, NARROW_WORDS, Op, Trait};
use phpc_abi::primitives::{Primitive, Width};
use phpc_frontend::builtins::Builtins;
use phpc_frontend::ir::{FunctionId, Unit};
use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    BranchHint, BranchHints, CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType, FieldType,
    FunctionSection, GlobalType, ImportSection, MemoryType, Module, NameMap, NameSection, RefType, StorageType,
    TableType, TypeSection, ValType,
};

use crate::emit::code::{Code, WasmFunction};
use crate::emit::general::has_result_slot;
use crate::emit::slots::Layouts;
use crate::emit::{emit, frame, parts};
use crate::infer::context::{Context, Entry};
use crate::{FunctionOrigin, Options, ProgramModule};

pub const MEMORY_BASE: u32 = 0;
const TABLE_BASE: u32 = 1;
pub const FUNCTION_TABLE: u32 = 0;
pub const FRAMES_TABLE: u32 = 1;
const POINTER_SIZE: u32 = 4;
/// The limits that engines have agreed on.
const MAX_FUNCTION_SIZE: usize = 7_654_321;
const MAX_LOCALS: usize = 50_000;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Type {
    Function(Vec<ValType>, Vec<ValType>),
    Struct(Vec<ValType>),
}

/// Numbers things in the order that they are first asked for.
struct Numbering<T> {
    items: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    fn new() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }

    fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}

/// What the unit's functions turn out to need as they are emitted.
pub struct ModuleBuilder {
    types: Numbering<Type>,
    imports: Numbering<(String, u32)>,
    builtins: Numbering<String>,
    /// The offset in the unit's memory of the pointers to its functions, and of those to the builtins.
    functions_offset: u32,
    builtins_offset: u32,
}

impl ModuleBuilder {
    pub fn uniform_entry_type(&mut self) -> u32 {
        self.types.number(Type::Function(vec![I32; 2], vec![I32]))
    }

    pub fn struct_type(&mut self, fields: Vec<ValType>) -> u32 {
        self.types.number(Type::Struct(fields))
    }

    pub fn import_op(&mut self, op: Op) -> u32 {
        let info = op.info();
        let extra = [info.inputs.contains(&Input::List), op.is(Trait::Cached), has_result_slot(info.output)];
        let words = 0..1 + info.inputs.len() + extra.iter().filter(|&&word| word).count();
        let parameters = words.map(|index| if index < NARROW_WORDS { I32 } else { I64 });
        let ty = self.types.number(Type::Function(parameters.collect(), vec![I32]));
        self.imports.number((format!("{}{}", names::OP_PREFIX, info.name), ty))
    }

    pub fn import_primitive(&mut self, primitive: Primitive) -> u32 {
        let parameters = primitive.parameters().iter().map(|width| if *width == Width::Long { I64 } else { I32 });
        let ty = self.types.number(Type::Function(parameters.collect(), vec![I32]));
        self.imports.number((format!("{}{}", names::OP_PREFIX, primitive.name()), ty))
    }

    pub fn import_builtin(&mut self, name: &str) -> u32 {
        let ty = self.uniform_entry_type();
        self.imports.number((format!("{}{name}", names::ENTRY_PREFIX), ty))
    }

    /// Where the unit's memory has the pointer to one of its hoisted functions.
    pub fn function_pointer(&self, function: FunctionId) -> u32 {
        self.functions_offset + function.0 * POINTER_SIZE
    }

    pub fn builtin_pointer(&mut self, name: &str) -> u32 {
        self.builtins_offset + self.builtins.number(name.to_owned()) * POINTER_SIZE
    }
}

pub fn compile(unit: &Unit, builtins: &Builtins, options: Options) -> ProgramModule {
    let context = Context::new(unit, builtins, options);
    let functions_offset = unit::LITERALS + unit.decl.literals.len() as u32 * value::SIZE;
    let mut builder = ModuleBuilder {
        types: Numbering::new(),
        imports: Numbering::new(),
        builtins: Numbering::new(),
        functions_offset,
        builtins_offset: functions_offset + unit.functions.len() as u32 * POINTER_SIZE,
    };

    let layouts = Layouts::new(&context);
    let mut defined = Numbering::<WasmFunction>::new();
    let mut functions = Vec::new();
    for (index, prepared) in context.functions.iter().enumerate() {
        let id = FunctionId(index as u32);
        // The entries come first among the module's functions, so their numbers are their places in the table.
        let code = context.entry_of(id).map(|uniform| decl::Code {
            entry: defined.number(uniform.into()),
            resume_entry: context.find(id, &Entry::Resume).map_or(0, |body| defined.number(body.into())),
            frame_size: layouts.frame_size(id),
            caches: prepared.caches,
        });
        functions.push(FunctionDecl {
            code,
            signature: Lazy::new(&prepared.function.signature),
            ..prepared.function.decl.clone()
        });
    }
    let table_size = defined.items.len() as u32;

    let mut bodies: Vec<(u32, Code)> = Vec::new();
    let mut origins = Vec::new();
    let mut emitted_parts = HashMap::new();
    while let Some(&callee) = defined.items.get(bodies.len()) {
        let version = context.version(callee.version);
        let (code, (parameters, results)) = match emitted_parts.remove(&callee) {
            Some(part) => (part, (vec![I32; parts::PARAMETER_COUNT as usize], vec![I32])),
            None => {
                let (code, parts) = emit(&context, callee.version, &layouts, &mut builder);
                emitted_parts.extend((0..).map(|number| WasmFunction { part: Some(number), ..callee }).zip(parts));
                (code, frame::signature(&version))
            }
        };
        if code.bytes.len() > MAX_FUNCTION_SIZE || parameters.len() + code.local_count > MAX_LOCALS {
            return compile(&too_large(unit, version.function), builtins, options);
        }
        code.calls.iter().for_each(|&(_, callee)| _ = defined.number(callee));
        bodies.push((builder.types.number(Type::Function(parameters, results)), code));
        origins.push(origin(unit, version.function));
    }

    let decl = UnitDecl {
        functions: functions.iter().map(Lazy::new).collect(),
        classes: unit.classes.iter().map(Lazy::new).collect(),
        builtins: builder.builtins.items.iter().map(|name| name.as_str().into()).collect(),
        ..unit.decl.clone()
    };
    let data = memory_image(&builder, &decl.to_bytes());
    let wasm = encode(&builder, bodies, &defined.numbers, table_size, &data, &origins);
    let is_all_long = (context.functions.iter())
        .flat_map(|function| function.body.iter().chain(&function.generator_body))
        .all(|body| body.graph.is_long());
    ProgramModule { wasm, memory_size: data.len() as u32, table_size, origins, is_all_long }
}

/// What stands in for a unit with a function that is past the limits even in parts.
fn too_large(unit: &Unit, id: FunctionId) -> Unit {
    const E_COMPILE_ERROR: u32 = 64;
    let FunctionOrigin { name, line } = origin(unit, id);
    let message = format!(
        "Cannot compile {name}: one of its statements is too large for a WebAssembly function, \
        which is limited to {MAX_LOCALS} locals and {MAX_FUNCTION_SIZE} bytes"
    );
    let error = decl::Diagnostic { level: E_COMPILE_ERROR, throwable: false, message: message.as_str().into(), line };
    Unit {
        decl: UnitDecl { path: unit.decl.path.clone(), diagnostics: vec![error], ..UnitDecl::default() },
        ..Unit::default()
    }
}

fn origin(unit: &Unit, id: FunctionId) -> FunctionOrigin {
    let function = &unit.functions[id.index()];
    let text =
        |bytes: &[u8]| String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned();
    let name = match function.class {
        _ if function.decl.name.is_empty() => "{main}".to_owned(),
        Some(class) => format!("{}::{}", text(&unit.classes[class as usize].name), text(&function.decl.name)),
        None => text(&function.decl.name),
    };
    FunctionOrigin { name, line: function.signature.line }
}

fn memory_image(builder: &ModuleBuilder, decl: &[u8]) -> Vec<u8> {
    let decl_offset = builder.builtins_offset + builder.builtins.items.len() as u32 * POINTER_SIZE;
    let mut data = vec![0; decl_offset as usize];
    for (field, word) in [(unit::DECL_OFFSET, decl_offset), (unit::DECL_LENGTH, decl.len() as u32)] {
        data[field as usize..][..4].copy_from_slice(&word.to_le_bytes());
    }
    data.extend(decl);
    data
}

fn encode(
    builder: &ModuleBuilder,
    bodies: Vec<(u32, Code)>,
    numbers: &HashMap<WasmFunction, u32>,
    table_size: u32,
    data: &[u8],
    origins: &[FunctionOrigin],
) -> Vec<u8> {
    let first_defined = builder.imports.items.len() as u32;
    let (mut functions, mut hints, mut code, mut function_names) =
        (FunctionSection::new(), BranchHints::new(), CodeSection::new(), NameMap::new());
    for ((index, (ty, mut body)), origin) in (first_defined..).zip(bodies).zip(origins) {
        for (offset, callee) in body.calls {
            body.bytes[offset as usize..][..5].copy_from_slice(&padded_leb128(first_defined + numbers[&callee]));
        }
        functions.function(ty);
        hints.function_hints(
            index,
            body.hints
                .into_iter()
                .map(|(offset, taken)| BranchHint { branch_func_offset: offset, branch_hint_value: taken.into() }),
        );
        code.raw(&body.bytes);
        function_names.append(index, &origin.name);
    }
    let mut elements = ElementSection::new();
    let entries: Vec<u32> = (first_defined..first_defined + table_size).collect();
    elements.active(None, &ConstExpr::global_get(TABLE_BASE), Elements::Functions(entries.into()));
    let mut segments = DataSection::new();
    segments.active(0, &ConstExpr::global_get(MEMORY_BASE), data.iter().copied());
    let mut name_section = NameSection::new();
    name_section.functions(&function_names);

    let mut module = Module::new();
    module.section(&type_section(builder)).section(&import_section(builder)).section(&functions).section(&elements);
    module.section(&hints).section(&code).section(&segments).section(&name_section);
    module.finish()
}

fn padded_leb128(number: u32) -> [u8; 5] {
    std::array::from_fn(|index| (number >> (7 * index)) as u8 & 0x7f | if index < 4 { 0x80 } else { 0 })
}

fn type_section(builder: &ModuleBuilder) -> TypeSection {
    let mut section = TypeSection::new();
    for ty in &builder.types.items {
        match ty {
            Type::Function(parameters, results) => {
                section.ty().function(parameters.iter().copied(), results.iter().copied())
            }
            Type::Struct(fields) => section
                .ty()
                .struct_(fields.iter().map(|&ty| FieldType { element_type: StorageType::Val(ty), mutable: true })),
        }
    }
    section
}

fn import_section(builder: &ModuleBuilder) -> ImportSection {
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = |element_type| TableType { element_type, table64: false, minimum: 0, maximum: None, shared: false };
    let base = GlobalType { val_type: I32, mutable: false, shared: false };
    let mut section = ImportSection::new();
    section.import(names::RUNTIME, names::MEMORY, memory).import(names::RUNTIME, names::TABLE, table(RefType::FUNCREF));
    if builder.types.items.iter().any(|ty| matches!(ty, Type::Struct(_))) {
        section.import(names::RUNTIME, names::FRAMES, table(RefType::ANYREF));
    }
    section.import(names::RUNTIME, names::MEMORY_BASE, base).import(names::RUNTIME, names::TABLE_BASE, base);
    for (name, ty) in &builder.imports.items {
        section.import(names::RUNTIME, name, EntityType::Function(*ty));
    }
    section
}
