//! The bytes of one function, with its labels, branch hints and locals.

use std::collections::HashMap;

use wasm_encoder::{BlockType, Encode, InstructionSink, MemArg, ValType};

use crate::infer::context::VersionId;

/// An enclosing block or loop, by its depth from the outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Odds {
    Unlikely,
    Even,
}

/// A function of the module: a version, or one of its parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WasmFunction {
    pub version: VersionId,
    pub part: Option<u32>,
}

impl From<VersionId> for WasmFunction {
    fn from(version: VersionId) -> Self {
        Self { version, part: None }
    }
}

#[derive(Default)]
pub struct Code {
    pub bytes: Vec<u8>,
    /// The offsets of branches, each with whether it is nearly always taken, or else seldom.
    pub hints: Vec<(u32, bool)>,
    /// Whether the code being emitted seldom runs. Cranelift moves aside only the first block past a hint, so here
    /// each branch is hinted away from the code that follows it.
    pub is_cold: bool,
    /// The offsets of five bytes for the index of a function of the unit, which is known once the imports are.
    pub calls: Vec<(u32, WasmFunction)>,
    /// How many locals it declares.
    pub local_count: usize,
    depth: u32,
}

/// A point that emission can go back to.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    length: usize,
    depth: u32,
}

pub fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

impl Code {
    pub fn op(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    pub fn constant(&mut self, word: u32) {
        self.op().i32_const(word as i32);
    }

    pub fn block(&mut self) -> Label {
        self.op().block(BlockType::Empty);
        self.open()
    }

    pub fn block_giving(&mut self, ty: ValType) -> Label {
        self.op().block(BlockType::Result(ty));
        self.open()
    }

    pub fn begin_loop(&mut self) -> Label {
        self.op().loop_(BlockType::Empty);
        self.open()
    }

    pub fn begin_if(&mut self, odds: Odds) {
        self.hint((self.is_cold || odds == Odds::Unlikely).then_some(false));
        self.op().if_(BlockType::Empty);
        self.open();
    }

    pub fn begin_if_giving(&mut self, ty: ValType) {
        self.op().if_(BlockType::Result(ty));
        self.open();
    }

    pub fn end(&mut self) {
        self.op().end();
        self.depth -= 1;
    }

    pub fn branch(&mut self, label: Label) {
        let depth = self.distance(label);
        self.op().br(depth);
    }

    pub fn branch_if(&mut self, label: Label, odds: Odds) {
        let depth = self.distance(label);
        self.hint((self.is_cold || odds == Odds::Unlikely).then_some(self.is_cold));
        self.op().br_if(depth);
    }

    pub fn branch_table(&mut self, cases: &[Label], default: Label) {
        let depths: Vec<u32> = cases.iter().map(|&label| self.distance(label)).collect();
        let default = self.distance(default);
        self.op().br_table(depths, default);
    }

    pub fn call(&mut self, callee: impl Into<WasmFunction>) {
        self.calls.push((self.bytes.len() as u32 + 1, callee.into()));
        self.op().call(u32::MAX);
    }

    /// No code, inside the same blocks.
    pub fn empty_here(&self) -> Self {
        Self { depth: self.depth, ..Self::default() }
    }

    pub fn mark(&self) -> Mark {
        Mark { length: self.bytes.len(), depth: self.depth }
    }

    pub fn rewind(&mut self, mark: Mark) {
        let kept = |offset: u32| (offset as usize) < mark.length;
        self.bytes.truncate(mark.length);
        self.hints.truncate(self.hints.partition_point(|&(offset, _)| kept(offset)));
        self.calls.truncate(self.calls.partition_point(|&(offset, _)| kept(offset)));
        self.depth = mark.depth;
    }

    pub fn append(&mut self, other: Self) {
        let shift = self.bytes.len() as u32;
        self.bytes.extend(other.bytes);
        self.hints.extend(other.hints.into_iter().map(|(offset, taken)| (offset + shift, taken)));
        self.calls.extend(other.calls.into_iter().map(|(offset, callee)| (offset + shift, callee)));
    }

    fn open(&mut self) -> Label {
        self.depth += 1;
        Label(self.depth)
    }

    fn distance(&self, label: Label) -> u32 {
        self.depth - label.0
    }

    fn hint(&mut self, taken: Option<bool>) {
        self.hints.extend(taken.map(|taken| (self.bytes.len() as u32, taken)));
    }
}

/// What a local is for. Each purpose has at most one local of each type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    DestructorsDue,
    /// The unboxed value of a slot of the frame.
    Slot(u32),
    /// Free again after each step.
    Scratch(u32),
    /// The parts of an open array.
    Readable(u32),
    Writable(u32),
    Caches,
    This,
    /// Which entry of a loop a jump is for.
    Selector,
    Returned,
    SavedState,
}

pub struct Locals {
    parameter_count: u32,
    types: Vec<ValType>,
    indices: HashMap<(Purpose, ValType), u32>,
    scratch_in_use: Vec<ValType>,
}

impl Locals {
    pub fn new(parameter_count: u32) -> Self {
        Self { parameter_count, types: Vec::new(), indices: HashMap::new(), scratch_in_use: Vec::new() }
    }

    pub fn get(&mut self, purpose: Purpose, ty: ValType) -> u32 {
        *self.indices.entry((purpose, ty)).or_insert_with(|| {
            self.types.push(ty);
            self.parameter_count + self.types.len() as u32 - 1
        })
    }

    pub fn existing(&self, purpose: Purpose, ty: ValType) -> Option<u32> {
        self.indices.get(&(purpose, ty)).copied()
    }

    pub fn scratch(&mut self, ty: ValType) -> u32 {
        let number = self.scratch_in_use.iter().filter(|&&used| used == ty).count();
        self.scratch_in_use.push(ty);
        self.get(Purpose::Scratch(number as u32), ty)
    }

    pub fn free_scratch(&mut self) {
        self.scratch_in_use.clear();
    }

    /// For an inlined body, whose purposes are its own.
    pub fn lend(&mut self) -> Self {
        Self { types: std::mem::take(&mut self.types), ..Self::new(self.parameter_count) }
    }

    pub fn take_back(&mut self, lent: Self) {
        self.types = lent.types;
    }

    pub fn declarations(&self) -> Code {
        let mut code = Code { local_count: self.types.len(), ..Code::default() };
        let runs: Vec<&[ValType]> = self.types.chunk_by(|a, b| a == b).collect();
        runs.len().encode(&mut code.bytes);
        for run in runs {
            run.len().encode(&mut code.bytes);
            run[0].encode(&mut code.bytes);
        }
        code
    }
}
