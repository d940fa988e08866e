//! The runtime as a graph. Its nodes are functions and statics, and its edges are the relocations that
//! `--emit-relocs` leaves in the file.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use wasmparser::{
    DataKind, ExternalKind, Global, KnownCustom, Linking, MemoryType, Parser, Payload, RelocationEntry, RelocationType,
    SubType, SymbolInfo, TypeRef,
};

use crate::error::{Result, malformed};
use crate::expression::evaluate;

/// An index into [`Runtime::nodes`]. A function's is its index in the runtime.
pub type NodeId = usize;

pub struct Node<'a> {
    pub name: &'a str,
    pub kind: Kind<'a>,
    /// The function's body or the static's value, as a range of the file.
    pub bytes: Range<usize>,
    relocations: Range<usize>,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Import { ty: u32, module: &'a str, name: &'a str },
    Function { ty: u32 },
    Static { alignment: u32 },
}

#[derive(Clone, Copy)]
pub struct Relocation {
    /// From the start of the file.
    pub position: usize,
    pub encoding: Encoding,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Encoding {
    /// LEB128, padded to five bytes.
    Unsigned,
    Signed,
    /// Four bytes.
    Word,
}

#[derive(Clone, Copy)]
pub enum Target {
    Function(NodeId),
    TableEntry(NodeId),
    Address(NodeId, i32),
    HeapBase(i32),
    HeapEnd(i32),
    Type(u32),
    Global(u32),
    /// A number that linking does not change, such as an address in the shadow stack.
    Fixed(u32),
}

impl Target {
    pub fn node(self) -> Option<NodeId> {
        match self {
            Self::Function(node) | Self::TableEntry(node) | Self::Address(node, _) => Some(node),
            _ => None,
        }
    }
}

pub struct Runtime<'a> {
    pub file: &'static [u8],
    pub types: Vec<SubType>,
    pub globals: Vec<Global<'a>>,
    pub memory: MemoryType,
    /// The addresses that the statics had. The shadow stack lies below them.
    pub data: Range<u32>,
    pub nodes: Vec<Node<'a>>,
    /// Functions and the addresses of statics.
    pub exports: BTreeMap<&'a str, Target>,
    relocations: Vec<Relocation>,
}

struct Segment {
    address: u32,
    alignment: u32,
    bytes: Range<usize>,
}

/// The sections that only building the graph needs.
#[derive(Default)]
struct Sections<'a> {
    segments: Vec<Segment>,
    symbols: Vec<SymbolInfo<'a>>,
    exports: Vec<wasmparser::Export<'a>>,
    /// Each with the position in the file that its offsets count from.
    relocations: Vec<(usize, wasmparser::SectionLimited<'a, RelocationEntry>)>,
}

impl<'a> Runtime<'a> {
    pub fn parse(file: &'static [u8]) -> Result<Self> {
        let memory = MemoryType { memory64: false, shared: false, initial: 0, maximum: None, page_size_log2: None };
        let mut runtime = Self {
            file,
            types: Vec::new(),
            globals: Vec::new(),
            memory,
            data: 0..0,
            nodes: Vec::new(),
            exports: BTreeMap::new(),
            relocations: Vec::new(),
        };
        let sections = runtime.read_sections()?;
        let (Some(first), Some(last), false) =
            (sections.segments.first(), sections.segments.last(), sections.symbols.is_empty())
        else {
            return malformed("the runtime has no symbols: it must be linked with --emit-relocs");
        };
        runtime.data = first.address..last.address + last.bytes.len() as u32;
        if runtime.stack_top()? > runtime.data.start {
            return malformed("the runtime's stack must lie below its data");
        }
        let targets = runtime.resolve_symbols(&sections)?;
        runtime.read_relocations(&sections, &targets)?;
        runtime.read_exports(&sections, &targets);
        Ok(runtime)
    }

    pub fn relocations(&self, node: NodeId) -> &[Relocation] {
        &self.relocations[self.nodes[node].relocations.clone()]
    }

    /// The exports that start with `prefix`, in order and without it.
    pub fn exports_under(&self, prefix: &'a str) -> impl Iterator<Item = (&'a str, Target)> {
        self.exports.range(prefix..).map_while(move |(name, target)| Some((name.strip_prefix(prefix)?, *target)))
    }

    fn stack_top(&self) -> Result<u32> {
        match self.globals.first() {
            Some(global) if global.ty.mutable => evaluate(&global.init_expr, |_| None),
            _ => malformed("the runtime's first global is not its stack pointer"),
        }
    }

    fn read_sections(&mut self) -> Result<Sections<'a>> {
        let mut sections = Sections::default();
        let mut relocatable = HashMap::new();
        let (mut section_index, mut next_body) = (0, 0);
        for payload in Parser::new(0).parse_all(self.file) {
            let payload = payload?;
            if let Some((_, range)) = payload.as_section() {
                if matches!(payload, Payload::CodeSectionStart { .. } | Payload::DataSection(_)) {
                    relocatable.insert(section_index, range.start);
                }
                section_index += 1;
            }
            match payload {
                Payload::TypeSection(groups) => {
                    for group in groups {
                        self.types.extend(group?.into_types());
                    }
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let wasmparser::Import { module, name, ty: TypeRef::Func(ty) } = import? else {
                            return malformed("the runtime imports something other than a function");
                        };
                        self.add_node(name, Kind::Import { ty, module, name }, 0..0);
                    }
                    next_body = self.nodes.len();
                }
                Payload::FunctionSection(types) => {
                    for ty in types {
                        self.add_node("", Kind::Function { ty: ty? }, 0..0);
                    }
                }
                Payload::MemorySection(memories) => {
                    for memory in memories {
                        self.memory = memory?;
                    }
                }
                Payload::GlobalSection(globals) => {
                    self.globals = globals.into_iter().collect::<wasmparser::Result<_>>()?;
                }
                Payload::ExportSection(exports) => {
                    sections.exports = exports.into_iter().collect::<wasmparser::Result<_>>()?;
                }
                Payload::CodeSectionEntry(body) => {
                    self.nodes[next_body].bytes = body.range();
                    next_body += 1;
                }
                Payload::DataSection(segments) => {
                    for segment in segments {
                        let segment = segment?;
                        let DataKind::Active { offset_expr, .. } = segment.kind else {
                            return malformed("the runtime has a passive data segment");
                        };
                        let bytes = segment.range.end - segment.data.len()..segment.range.end;
                        sections.segments.push(Segment {
                            address: evaluate(&offset_expr, |_| None)?,
                            alignment: 1,
                            bytes,
                        });
                    }
                }
                Payload::CustomSection(custom) => match custom.as_known() {
                    KnownCustom::Linking(linking) => sections.read_linking(linking)?,
                    KnownCustom::Reloc(reloc) => {
                        if let Some(&start) = relocatable.get(&reloc.section_index()) {
                            sections.relocations.push((start, reloc.entries()));
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        Ok(sections)
    }

    fn add_node(&mut self, name: &'a str, kind: Kind<'a>, bytes: Range<usize>) {
        self.nodes.push(Node { name, kind, bytes, relocations: 0..0 });
    }

    /// Makes a node of each static, or of several if they overlap, and gives what each symbol stands for.
    fn resolve_symbols(&mut self, sections: &Sections<'a>) -> Result<Vec<Target>> {
        let mut targets = Vec::with_capacity(sections.symbols.len());
        let mut statics = Vec::new();
        for (index, symbol) in sections.symbols.iter().enumerate() {
            targets.push(match *symbol {
                SymbolInfo::Func { index, name, .. } => {
                    // An undefined weak function has no index.
                    if let (Some(node), Some(name)) = (self.nodes.get_mut(index as usize), name) {
                        node.name = name;
                    }
                    Target::Function(index as usize)
                }
                SymbolInfo::Global { index, .. } => Target::Global(index),
                SymbolInfo::Data { name: "__heap_base" | "__data_end", .. } => Target::HeapBase(0),
                SymbolInfo::Data { name: "__heap_end", .. } => Target::HeapEnd(0),
                SymbolInfo::Data { name: "__stack_high", .. } => Target::Fixed(self.stack_top()?),
                SymbolInfo::Data { name: "__global_base", .. } => Target::Fixed(self.data.start),
                SymbolInfo::Data { name: "__stack_low" | "__memory_base", .. } => Target::Fixed(0),
                SymbolInfo::Data { name, symbol: Some(place), .. } => {
                    statics.push((place.index, place.offset, place.size, name, index));
                    Target::Fixed(0)
                }
                _ => Target::Fixed(0),
            });
        }
        statics.sort_unstable_by_key(|&(segment, offset, size, ..)| (segment, offset, size));
        for (segment, offset, size, name, symbol) in statics {
            let Some(segment) = sections.segments.get(segment as usize) else {
                return malformed(format!("`{name}` is in none of the runtime's segments"));
            };
            let start = segment.bytes.start + offset as usize;
            let end = start + size as usize;
            match self.nodes.last_mut() {
                Some(Node { kind: Kind::Static { .. }, bytes, .. }) if start < bytes.end => {
                    bytes.end = end.max(bytes.end)
                }
                _ => {
                    // Symbols do not record their alignment, so keep as much as the address may have been given.
                    let alignment = segment.alignment.min(1 << (segment.address + offset).trailing_zeros());
                    self.add_node(name, Kind::Static { alignment }, start..end);
                }
            }
            let node = self.nodes.len() - 1;
            targets[symbol] = Target::Address(node, (start - self.nodes[node].bytes.start) as i32);
        }
        Ok(targets)
    }

    fn read_relocations(&mut self, sections: &Sections<'a>, targets: &[Target]) -> Result<()> {
        for (start, entries) in &sections.relocations {
            self.relocations.reserve(entries.count() as usize);
            for entry in entries.clone() {
                self.relocations.push(relocation(entry?, *start, targets)?);
            }
        }
        self.relocations.sort_by_key(|relocation| relocation.position);
        for node in &mut self.nodes {
            let before = |position| self.relocations.partition_point(|relocation| relocation.position < position);
            node.relocations = before(node.bytes.start)..before(node.bytes.end);
        }
        Ok(())
    }

    fn read_exports(&mut self, sections: &Sections<'a>, targets: &[Target]) {
        let statics: HashMap<&str, Target> = (sections.symbols.iter().zip(targets))
            .filter_map(|pair| match pair {
                (SymbolInfo::Data { name, .. }, target @ Target::Address(..)) if !name.starts_with(".L") => {
                    Some((*name, *target))
                }
                _ => None,
            })
            .collect();
        self.exports = (sections.exports.iter())
            .filter_map(|export| match export.kind {
                ExternalKind::Func => Some((export.name, Target::Function(export.index as usize))),
                ExternalKind::Global => Some((export.name, *statics.get(export.name)?)),
                _ => None,
            })
            .collect();
    }
}

impl<'a> Sections<'a> {
    fn read_linking(&mut self, linking: wasmparser::LinkingSectionReader<'a>) -> Result<()> {
        for subsection in linking {
            match subsection? {
                Linking::SymbolTable(symbols) => {
                    self.symbols = symbols.into_iter().collect::<wasmparser::Result<_>>()?
                }
                Linking::SegmentInfo(infos) => {
                    for (segment, info) in self.segments.iter_mut().zip(infos) {
                        segment.alignment = 1 << info?.alignment;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn relocation(entry: RelocationEntry, section_start: usize, targets: &[Target]) -> Result<Relocation> {
    use RelocationType::*;

    let encoding = match entry.ty {
        FunctionIndexLeb | MemoryAddrLeb | TypeIndexLeb | GlobalIndexLeb | TableNumberLeb => Encoding::Unsigned,
        TableIndexSleb | MemoryAddrSleb | MemoryAddrRelSleb => Encoding::Signed,
        TableIndexI32 | MemoryAddrI32 => Encoding::Word,
        other => return malformed(format!("the runtime has a relocation of type {other:?}")),
    };
    let addend = entry.addend as i32;
    let target = match (entry.ty, targets.get(entry.index as usize)) {
        (TypeIndexLeb, _) => Target::Type(entry.index),
        (TableIndexSleb | TableIndexI32, Some(&Target::Function(node))) => Target::TableEntry(node),
        (_, Some(&Target::Address(node, offset))) => Target::Address(node, offset + addend),
        (_, Some(Target::HeapBase(_))) => Target::HeapBase(addend),
        (_, Some(Target::HeapEnd(_))) => Target::HeapEnd(addend),
        (_, Some(Target::Fixed(number))) => Target::Fixed(number.wrapping_add_signed(addend)),
        (_, Some(&target)) => target,
        (_, None) => return malformed("a relocation of the runtime has no symbol"),
    };
    Ok(Relocation { position: section_start + entry.offset as usize, encoding, target })
}
