//! Where values live, and reading them from there.

use phpc_abi::codec::Text;
use phpc_abi::decl::ConstExpr;
use phpc_abi::layout::{frame, unit, value};
use phpc_abi::types::Tags;
use phpc_frontend::ir::{Literal, Operand};
use wasm_encoder::ValType::{self, F64, I32, I64};

use super::code::{Label, Odds, Purpose, at};
use super::slots::slot_offset;
use super::{Emitter, FRAME};
use crate::infer::ty::{Repr, Ty};
use crate::module::MEMORY_BASE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Local(u32),
    /// The unit's memory.
    Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Base,
    pub offset: u32,
}

impl Address {
    pub fn from(local: u32, offset: u32) -> Self {
        Self { base: Base::Local(local), offset }
    }

    pub fn of_slot(slot: u32) -> Self {
        Self::from(FRAME, slot_offset(slot))
    }

    pub fn of_literal(literal: Literal) -> Self {
        Self { base: Base::Unit, offset: unit::LITERALS + literal.0 * value::SIZE }
    }

    pub fn plus(self, offset: u32) -> Self {
        Self { offset: self.offset + offset, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    /// The payload's bits.
    Constant(i64),
    /// One local, of the type that the value's one tag calls for.
    Local(u32),
    Number {
        tag: u32,
        int: u32,
        float: u32,
    },
    /// A slot's tag and payload, loaded.
    Loaded {
        tag: u32,
        payload: u32,
    },
    Memory(Address),
}

impl Storage {
    pub fn of(repr: Repr, mut local: impl FnMut(ValType) -> u32) -> Option<Self> {
        Some(match repr {
            Repr::Bool => Self::Local(local(I32)),
            Repr::Int => Self::Local(local(I64)),
            Repr::Float => Self::Local(local(F64)),
            Repr::Number => Self::Number { tag: local(I32), int: local(I64), float: local(F64) },
            Repr::Slot => return None,
        })
    }

    pub fn locals(self) -> Vec<u32> {
        match self {
            Self::Local(local) => vec![local],
            Self::Number { tag, int, float } => vec![tag, int, float],
            Self::Loaded { tag, payload } => vec![tag, payload],
            Self::Constant(_) | Self::Memory(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub storage: Storage,
    pub ty: Ty,
}

impl Source {
    pub const NULL: Self = Self { storage: Storage::Constant(0), ty: Ty::NULL };

    pub fn local(local: u32, tags: Tags) -> Self {
        Self { storage: Storage::Local(local), ty: Ty::of(tags) }
    }

    pub fn memory(address: Address, ty: Ty) -> Self {
        Self { storage: Storage::Memory(address), ty }
    }

    pub fn constant(ty: Ty, payload: i64) -> Self {
        Self { storage: Storage::Constant(payload), ty }
    }

    pub fn address(self) -> Option<Address> {
        match self.storage {
            Storage::Memory(address) => Some(address),
            _ => None,
        }
    }

    pub fn narrowed(self, tags: Tags) -> Self {
        Self { ty: self.ty.only(tags), ..self }
    }
}

pub fn single_tag(tags: Tags) -> Option<u32> {
    tags.0.is_power_of_two().then(|| tags.0.trailing_zeros())
}

impl Emitter<'_> {
    /// The operand as it is now, which may be unset or a reference.
    pub fn source(&mut self, operand: Operand) -> Source {
        let ty = self.subject.operand(&self.state, operand);
        match operand {
            Operand::Temp(temp) if let Some(passed) = self.attempt.passed_value(temp) => passed,
            Operand::Temp(temp) => self.home(self.slots.of(temp), ty),
            Operand::Var(var) => self.home(var.0, ty),
            Operand::This => Source::local(self.this(), Tags::OBJECT),
            Operand::Literal(literal) => match self.subject.context.unit.literal(literal) {
                ConstExpr::Null => Source::NULL,
                ConstExpr::Bool(value) => Source::constant(ty, (*value).into()),
                ConstExpr::Int(value) => Source::constant(ty, *value),
                ConstExpr::Float(bits) => Source::constant(ty, *bits as i64),
                _ => Source::memory(Address::of_literal(literal), ty),
            },
            Operand::Immediate(_) | Operand::Absent => Source::NULL,
        }
    }

    /// The bytes of a string that is a literal.
    pub fn literal_text(&self, source: Source) -> Option<Text> {
        let offset = source.address().filter(|address| address.base == Base::Unit)?.offset;
        let literal = self.subject.context.unit.literal(Literal((offset - unit::LITERALS) / value::SIZE));
        if let ConstExpr::Str(text) = literal { Some(text.clone()) } else { None }
    }

    pub fn this(&mut self) -> u32 {
        self.locals.get(Purpose::This, I32)
    }

    /// Where a slot's value is while it has this type.
    pub fn home(&mut self, slot: u32, ty: Ty) -> Source {
        let storage = self.unboxed(Purpose::Slot(slot), ty.repr()).unwrap_or(Storage::Memory(Address::of_slot(slot)));
        Source { storage, ty }
    }

    pub fn unboxed(&mut self, purpose: Purpose, repr: Repr) -> Option<Storage> {
        Storage::of(repr, |ty| self.locals.get(purpose, ty))
    }

    pub fn push_base(&mut self, address: Address) {
        match address.base {
            Base::Local(local) => self.code.op().local_get(local),
            Base::Unit => self.code.op().global_get(MEMORY_BASE),
        };
    }

    pub fn push_address(&mut self, address: Address) {
        self.push_base(address);
        if address.offset != 0 {
            self.code.op().i32_const(address.offset as i32).i32_add();
        }
    }

    pub fn load_word(&mut self, address: Address) {
        self.push_base(address);
        self.code.op().i32_load(at(address.offset));
    }

    pub fn store_word(&mut self, address: Address, push: impl FnOnce(&mut Self)) {
        self.push_base(address);
        push(self);
        self.code.op().i32_store(at(address.offset));
    }

    pub fn store_constant(&mut self, address: Address, word: u32) {
        self.store_word(address, |this| this.code.constant(word));
    }

    pub fn store_local(&mut self, address: Address, local: u32) {
        self.store_word(address, |this| _ = this.code.op().local_get(local));
    }

    /// Moves the word on the stack to a scratch local.
    pub fn keep_word(&mut self) -> u32 {
        let local = self.locals.scratch(I32);
        self.code.op().local_set(local);
        local
    }

    /// Moves the boolean, integer or float on the stack to a scratch local.
    pub fn keep(&mut self, tags: Tags) -> Source {
        let local = self.locals.scratch(if tags == Tags::INT {
            I64
        } else if tags == Tags::FLOAT {
            F64
        } else {
            I32
        });
        self.code.op().local_set(local);
        Source::local(local, tags)
    }

    pub fn push_tag(&mut self, source: Source) {
        match (single_tag(source.ty.tags), source.storage) {
            (Some(tag), _) => self.code.constant(tag),
            (None, Storage::Number { tag, .. } | Storage::Loaded { tag, .. }) => _ = self.code.op().local_get(tag),
            (None, Storage::Memory(address)) => self.load_word(address.plus(value::TAG)),
            (None, _) => panic!("{source:?} has no tag"),
        }
    }

    pub fn push_int(&mut self, source: Source) {
        assert!(source.ty.may_be(Tags::INT), "{source:?} is no integer");
        match source.storage {
            Storage::Constant(number) => _ = self.code.op().i64_const(number),
            Storage::Local(int) | Storage::Number { int, .. } | Storage::Loaded { payload: int, .. } => {
                _ = self.code.op().local_get(int)
            }
            Storage::Memory(address) => {
                self.push_base(address);
                self.code.op().i64_load(at(address.offset + value::PAYLOAD));
            }
        };
    }

    pub fn push_float(&mut self, source: Source) {
        assert!(source.ty.may_be(Tags::FLOAT), "{source:?} is no float");
        match source.storage {
            Storage::Constant(bits) => _ = self.code.op().f64_const(f64::from_bits(bits as u64).into()),
            Storage::Loaded { payload, .. } => _ = self.code.op().local_get(payload).f64_reinterpret_i64(),
            Storage::Local(float) | Storage::Number { float, .. } => _ = self.code.op().local_get(float),
            Storage::Memory(address) => {
                self.push_base(address);
                self.code.op().f64_load(at(address.offset + value::PAYLOAD));
            }
        };
    }

    pub fn push_bool(&mut self, source: Source) {
        match source.storage {
            Storage::Constant(value) => _ = self.code.op().i32_const(value as i32),
            Storage::Local(local) => _ = self.code.op().local_get(local),
            Storage::Memory(address) => {
                self.push_base(address);
                self.code.op().i32_load8_u(at(address.offset + value::PAYLOAD));
            }
            Storage::Loaded { payload, .. } => _ = self.code.op().local_get(payload).i32_wrap_i64().i32_extend8_s(),
            Storage::Number { .. } => panic!("{source:?} is no boolean"),
        };
    }

    pub fn push_pointer(&mut self, source: Source) {
        match source.storage {
            Storage::Local(local) => _ = self.code.op().local_get(local),
            Storage::Memory(address) => self.load_word(address.plus(value::PAYLOAD)),
            Storage::Loaded { payload, .. } => _ = self.code.op().local_get(payload).i32_wrap_i64(),
            _ => panic!("{source:?} is not counted"),
        }
    }

    /// A local with the pointer of a counted value.
    pub fn pointer(&mut self, source: Source) -> u32 {
        if let Storage::Local(local) = source.storage {
            return local;
        }
        self.push_pointer(source);
        self.keep_word()
    }

    /// Pushes whether the value has one of the tags, with the least test that its type allows.
    pub fn push_has_tag(&mut self, source: Source, tags: Tags) {
        let (wanted, others) = (source.ty.tags.and(tags), source.ty.tags.without(tags));
        if wanted == Tags::NONE || others == Tags::NONE {
            return self.code.constant((others == Tags::NONE).into());
        }
        let (low, high) = (wanted.0.trailing_zeros(), wanted.0.ilog2());
        let span = Tags((2 << high) - (1 << low));
        if span.intersects(others) && single_tag(others).is_none() {
            self.code.constant(wanted.0);
            self.push_tag(source);
            self.code.op().i32_shr_u().i32_const(1).i32_and();
            return;
        }
        self.push_tag(source);
        let mut op = self.code.op();
        match (single_tag(wanted), single_tag(others)) {
            (Some(tag), _) => op.i32_const(tag as i32).i32_eq(),
            (_, Some(tag)) => op.i32_const(tag as i32).i32_ne(),
            _ if others.0.trailing_zeros() > high => op.i32_const(high as i32).i32_le_u(),
            _ if others.0.ilog2() < low => op.i32_const(low as i32).i32_ge_u(),
            _ => op.i32_const(low as i32).i32_sub().i32_const((high - low) as i32).i32_le_u(),
        };
    }

    /// Branches unless the value has one of the tags.
    pub fn narrow_or_branch(&mut self, source: Source, tags: Tags, otherwise: Label, odds: Odds) -> Source {
        if !source.ty.is(tags) {
            self.push_has_tag(source, Tags::ALL.without(tags));
            self.code.branch_if(otherwise, odds);
        }
        source.narrowed(tags)
    }

    /// Emits `body` for when the value has one of the tags.
    pub fn when(&mut self, source: Source, tags: Tags, body: impl FnOnce(&mut Self, Source)) {
        if source.ty.is(tags) {
            body(self, source);
        } else if source.ty.may_be(tags) {
            self.push_has_tag(source, tags);
            self.code.begin_if(Odds::Even);
            body(self, source.narrowed(tags));
            self.code.end();
        }
    }

    /// The same in code that may be skipped.
    pub fn set_line_here(&mut self, line: u32) {
        let known = self.known_line;
        self.set_line(line);
        self.known_line = known.filter(|&known| known == line);
    }

    pub fn set_line(&mut self, line: u32) {
        if self.known_line != Some(line) {
            self.store_constant(Address::from(FRAME, frame::LINE), line);
            self.known_line = Some(line);
        }
    }
}
