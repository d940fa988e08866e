//! Moving values between slots and locals. Nothing here changes a reference count unless it says so.

use phpc_abi::layout::{counted, value};
use phpc_abi::ops::Op;
use phpc_abi::types::{Tag, Tags};
use wasm_encoder::ValType::{I32, I64};

use super::Emitter;
use super::code::{Odds, at};
use super::source::{Address, Source, Storage, single_tag};
use crate::infer::ty::{Repr, Ty};

impl Emitter<'_> {
    pub fn store(&mut self, address: Address, source: Source) {
        if source.address() != Some(address) {
            self.store_word(address.plus(value::TAG), |this| this.push_tag(source));
            self.store_payload(address, source);
        }
    }

    /// Writes all eight bytes, so that a later load of them can be forwarded from this store.
    pub fn store_payload(&mut self, address: Address, source: Source) {
        if source.ty.is(Tags::UNDEF | Tags::NULL) {
            return;
        }
        self.push_base(address);
        let target = at(address.offset + value::PAYLOAD);
        if source.ty.is(Tags::FLOAT) {
            self.push_float(source);
            self.code.op().f64_store(target);
        } else {
            self.push_payload(source);
            self.code.op().i64_store(target);
        }
    }

    pub fn push_payload(&mut self, source: Source) {
        match source.storage {
            Storage::Loaded { payload, .. } => _ = self.code.op().local_get(payload),
            Storage::Constant(bits) => _ = self.code.op().i64_const(bits),
            _ if source.ty.is(Tags::INT) => self.push_int(source),
            _ if source.ty.is(Tags::FLOAT) => {
                self.push_float(source);
                self.code.op().i64_reinterpret_f64();
            }
            Storage::Local(word) => _ = self.code.op().local_get(word).i64_extend_i32_u(),
            Storage::Number { int, float, .. } => {
                self.code.op().local_get(int).local_get(float).i64_reinterpret_f64();
                self.push_has_tag(source, Tags::INT);
                self.code.op().select();
            }
            // The runtime writes a pointer as one word, and a wider load of that would stall.
            Storage::Memory(from) if source.ty.is(Tags::COUNTED | Tags::NULL) => {
                self.push_base(from);
                self.code.op().i64_load32_u(at(from.offset + value::PAYLOAD));
            }
            Storage::Memory(from) => {
                self.push_base(from);
                self.code.op().i64_load(at(from.offset + value::PAYLOAD));
            }
        }
    }

    /// The value in locals, where it is cheap to use again and safe from stores.
    pub fn hold(&mut self, source: Source) -> Source {
        let (Storage::Memory(_), ty) = (source.storage, source.ty) else { return source };
        let storage = match (ty.repr(), single_tag(ty.tags)) {
            _ if ty.is(Tags::NULL) => Storage::Constant(0),
            (Repr::Slot, Some(_)) if ty.is(Tags::COUNTED) => Storage::Local(self.pointer(source)),
            (Repr::Slot | Repr::Number, _) => {
                let (tag, payload) = (self.locals.scratch(I32), self.locals.scratch(I64));
                self.push_tag(source);
                self.push_payload(source);
                self.code.op().local_set(payload).local_set(tag);
                Storage::Loaded { tag, payload }
            }
            _ => return self.duplicate(source),
        };
        Source { storage, ty }
    }

    /// New scratch locals for a type that can be unboxed.
    pub fn scratch(&mut self, ty: Ty) -> Source {
        let storage = Storage::of(ty.repr(), |ty| self.locals.scratch(ty));
        Source { storage: storage.expect("the type can be unboxed"), ty }
    }

    /// A copy of a boolean or a number in scratch locals.
    pub fn duplicate(&mut self, source: Source) -> Source {
        let copy = self.scratch(source.ty);
        self.transfer(copy, source);
        copy
    }

    pub fn clear(&mut self, address: Address) {
        self.store_constant(address.plus(value::TAG), Tag::Undef as u32);
    }

    /// Copies a value to another's storage. The value must be of the target's type.
    pub fn transfer(&mut self, target: Source, source: Source) {
        let source = source.narrowed(target.ty.tags);
        if source.ty.is_never() {
            self.code.op().unreachable();
            return;
        }
        match target.storage {
            storage if storage == source.storage => {}
            Storage::Memory(address) => self.store(address, source),
            Storage::Local(local) => {
                match target.ty.repr() {
                    Repr::Int => self.push_int(source),
                    Repr::Float => self.push_float(source),
                    _ => self.push_bool(source),
                }
                self.code.op().local_set(local);
            }
            Storage::Number { tag, int, float } => {
                self.push_tag(source);
                self.code.op().local_set(tag);
                // The unused local is zeroed too, so that its old value is dead and needs no register.
                if source.ty.may_be(Tags::INT) {
                    self.push_int(source)
                } else {
                    _ = self.code.op().i64_const(0)
                }
                self.code.op().local_set(int);
                if source.ty.may_be(Tags::FLOAT) {
                    self.push_float(source)
                } else {
                    _ = self.code.op().f64_const(0.0.into())
                }
                self.code.op().local_set(float);
            }
            Storage::Constant(_) | Storage::Loaded { .. } => panic!("{target:?} cannot be written"),
        }
    }

    /// Makes a value that of a slot of the frame, which from now on has this type.
    pub fn put(&mut self, slot: u32, ty: Ty, source: Source) {
        let home = self.home(slot, ty);
        let source = source.narrowed(ty.tags);
        // After a bet that cannot be won, the value has no type and this code is dead.
        if home.address().is_none() && self.written_through[slot as usize] && !source.ty.is_never() {
            self.store(Address::of_slot(slot), source);
        }
        self.transfer(home, source);
    }

    /// Brings a slot up to date with its locals.
    pub fn spill(&mut self, slot: u32, ty: Ty) {
        if !self.written_through[slot as usize] {
            let home = self.home(slot, ty);
            self.store(Address::of_slot(slot), home);
        }
    }

    /// Brings a slot's locals up to date with it.
    pub fn reload(&mut self, slot: u32, ty: Ty) {
        let home = self.home(slot, ty);
        self.transfer(home, Source::memory(Address::of_slot(slot), ty));
    }

    /// As [`Self::count`], except in a frameless body, which keeps no counts.
    pub fn adjust_count(&mut self, source: Source, by: i32) {
        if !self.subject.is_frameless() {
            self.count(source, by);
        }
    }

    /// Adds to the count of a value, if it has one.
    pub fn count(&mut self, source: Source, by: i32) {
        self.when(source, Tags::COUNTED, |this, source| {
            let pointer = this.pointer(source);
            let count = at(counted::COUNT);
            this.code
                .op()
                .local_get(pointer)
                .local_get(pointer)
                .i32_load(count)
                .i32_const(by)
                .i32_add()
                .i32_store(count);
        });
    }

    /// Releases the counted value in a slot. If it has no other count, `before` comes before it is freed, and `after`
    /// takes whether destructors are due.
    pub fn drop_or_free(&mut self, source: Source, before: impl FnOnce(&mut Self), after: impl FnOnce(&mut Self)) {
        let (slot, pointer) = (source.address().expect("an owned value is in a slot"), self.pointer(source));
        self.push_is_unshared(pointer);
        self.code.op().i32_eqz();
        self.code.begin_if(Odds::Even);
        self.adjust_count(Source::local(pointer, source.ty.tags), -1);
        self.clear(slot);
        self.code.op().else_();
        before(self);
        self.call_op_with(Op::Free, &[], Some(slot));
        after(self);
        self.code.end();
    }

    /// Stores a counted copy of a value.
    pub fn store_copy(&mut self, address: Address, source: Source) {
        let source = if source.ty.may_be(Tags::COUNTED) { self.hold(source) } else { source };
        self.store(address, source);
        self.adjust_count(source, 1);
    }

    pub fn push_is_unshared(&mut self, pointer: u32) {
        self.code.op().local_get(pointer).i32_load(at(counted::COUNT)).i32_const(1).i32_eq();
    }
}
