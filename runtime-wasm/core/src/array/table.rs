//! The storage of an array. A *packed* table is a run of slots indexed by key. A *hash* is a run of buckets in order of
//! insertion, followed by the heads of their collision chains. In both, a removed element leaves an `Undef` hole.

use std::cell::Cell;
use std::mem::{self, ManuallyDrop, offset_of};
use std::ptr::{self, NonNull};
use std::slice;

use phpc_abi::layout;

use super::cursor;
use crate::Global;
use crate::value::string::{LONGEST_SHORT, bytes_equal, copy_bytes, hash_short, short_code};
use crate::{Array, Key, Place, Str, Value, memory};

#[repr(C)]
pub(crate) struct Table {
    pub refs: Cell<u32>,
    pub visiting: Cell<bool>,
    pub(super) has_cursors: Cell<bool>,
    /// Whether it has outlived a run of the cycle collector.
    pub is_old: Cell<bool>,
    /// The slots that follow the table in its own block. A short list starts there, and saves an allocation.
    own_slots: u8,
    pub count: usize,
    packed_length: usize,
    elements: *mut Value,
    append_limit: usize,
    capacity: usize,
    /// One less than the number of chains; zero if the table is packed.
    mask: usize,
    /// One more than the largest integer key ever used, or `NO_INDEX`. `packed_length` may be ahead of it.
    next_index: i64,
    /// Buckets in use, holes included.
    used: usize,
    /// There are only holes before this position, which keeps the head of a queue cheap to find.
    pub first: usize,
    pub pointer: usize,
    /// Slots of the allocation that lie before `elements`, left by `shift`.
    shifted: usize,
}

const _: () = {
    assert!(offset_of!(Table, count) == layout::array::COUNT as usize);
    assert!(offset_of!(Table, packed_length) == layout::array::PACKED_LENGTH as usize);
    assert!(offset_of!(Table, elements) == layout::array::ELEMENTS as usize);
    assert!(offset_of!(Table, append_limit) == layout::array::APPEND_LIMIT as usize);
    assert!(offset_of!(Table, used) == layout::array::USED as usize);
    assert!(size_of::<Bucket>() == layout::bucket::SIZE as usize);
    assert!(offset_of!(Bucket, number) == layout::bucket::NUMBER as usize);
    assert!(offset_of!(Bucket, name) == layout::bucket::NAME as usize);
};

#[repr(C)]
struct Bucket {
    value: ManuallyDrop<Value>,
    /// The key, or the [`code_of`] `name`.
    number: i64,
    name: ManuallyDrop<Option<Str>>,
    next: u32,
}

const SLOT: usize = size_of::<Value>();
/// A bucket and two chains' heads.
const HASH_ENTRY: usize = size_of::<Bucket>() + 8;
const CHAIN_END: u32 = u32::MAX;
const NO_INDEX: i64 = i64::MIN;
const SMALLEST: usize = 4;
const MOST_OWN_SLOTS: usize = 8;
/// The most holes that one insertion may leave in a packed table.
const LARGEST_GAP: usize = 32;

static EMPTY: Global<Cell<Table>> = Global::new(Cell::new(Table::EMPTY));

/// Keeps neighbouring keys in neighbouring chains, while every bit has some effect.
#[inline(always)]
fn hash_int(key: i64) -> usize {
    let folded = (key as u32).wrapping_add(((key >> 32) as u32).wrapping_mul(0x9e37_79b1));
    folded.wrapping_add((folded >> 10).wrapping_mul(0x2f0b_4c47) >> 7) as usize
}

#[inline(always)]
fn bytes_for(count: usize, each: usize) -> usize {
    if count > memory::LARGEST_BLOCK / each {
        memory::exhausted(count as u64 * each as u64);
    }
    count * each
}

/// What a bucket keeps of a name. That is all of a short one, so finding it does not touch the bucket's string.
#[inline(always)]
fn code_of(name: &Str, hash: u32) -> i64 {
    if name.len() <= LONGEST_SHORT { name.short_code() as i64 } else { long_code(hash) }
}

/// It is negative, as that of a short name is not.
#[inline(always)]
fn long_code(hash: u32) -> i64 {
    i64::MIN | i64::from(hash)
}

impl Bucket {
    #[inline(always)]
    fn hash(&self) -> usize {
        match *self.name {
            None => hash_int(self.number),
            Some(_) if self.number < 0 => self.number as usize,
            Some(_) => hash_short(self.number as u64) as usize,
        }
    }
}

impl Table {
    #[expect(clippy::declare_interior_mutable_const, reason = "it is only ever copied")]
    const EMPTY: Self = Self {
        refs: Cell::new(1),
        visiting: Cell::new(false),
        has_cursors: Cell::new(false),
        is_old: Cell::new(false),
        own_slots: 0,
        count: 0,
        packed_length: 0,
        elements: ptr::dangling_mut(),
        append_limit: 0,
        capacity: 0,
        mask: 0,
        next_index: NO_INDEX,
        used: 0,
        first: 0,
        pointer: 0,
        shifted: 0,
    };

    /// The static's own count keeps this table from being changed or freed.
    #[inline(always)]
    pub fn shared_empty() -> NonNull<Self> {
        NonNull::from(&*EMPTY).cast()
    }

    #[inline(always)]
    fn boxed(self) -> NonNull<Self> {
        let table = memory::allocate(size_of::<Self>()).cast();
        // SAFETY: the block is new and large enough.
        unsafe { table.write(self) };
        table
    }

    #[inline(never)]
    pub fn packed(capacity: usize) -> NonNull<Self> {
        Self::packed_inline(capacity)
    }

    #[inline(always)]
    pub fn packed_inline(capacity: usize) -> NonNull<Self> {
        if capacity > MOST_OWN_SLOTS {
            return Self::packed_apart(capacity);
        }
        let table = memory::allocate(size_of::<Self>() + capacity * SLOT).cast::<Self>();
        // SAFETY: the block is new, and has room for the table and its slots.
        unsafe {
            let (elements, own_slots) = (table.add(1).cast().as_ptr(), capacity as u8);
            table.write(Self { elements, own_slots, capacity, append_limit: capacity, ..Self::EMPTY });
        }
        table
    }

    #[inline(always)]
    fn packed_apart(capacity: usize) -> NonNull<Self> {
        let elements = memory::allocate(bytes_for(capacity, SLOT)).cast().as_ptr();
        Self { elements, capacity, append_limit: capacity, ..Self::EMPTY }.boxed()
    }

    /// Whether the elements have no block of their own.
    #[inline(always)]
    fn uses_own_slots(&self) -> bool {
        self.own_slots != 0
            && ptr::addr_eq(self.elements.wrapping_sub(self.shifted), ptr::from_ref(self).wrapping_add(1))
    }

    /// Moves them to one with this many slots.
    fn leave_own_slots(&mut self, capacity: usize) {
        let block = memory::allocate(bytes_for(capacity, SLOT)).cast::<Value>().as_ptr();
        // SAFETY: the block is new and large enough, and the old slots are not used again.
        self.slots().iter().enumerate().for_each(|(index, value)| unsafe { block.add(index).write(ptr::read(value)) });
        (self.elements, self.capacity, self.shifted) = (block, capacity, 0);
        self.update_append_limit();
    }

    pub fn hashed(capacity: usize) -> NonNull<Self> {
        let (buckets, capacity) = Self::allocate_buckets(capacity);
        let table = Self { elements: buckets.cast().as_ptr(), capacity, mask: 2 * capacity - 1, ..Self::EMPTY };
        table.clear_chains();
        table.boxed()
    }

    /// Gives their number too.
    #[inline(always)]
    fn allocate_buckets(least: usize) -> (NonNull<Bucket>, usize) {
        let capacity = least.clamp(SMALLEST, 1 << 31).next_power_of_two();
        (memory::allocate(bytes_for(capacity, HASH_ENTRY)).cast(), capacity)
    }

    #[inline(always)]
    pub fn is_packed(&self) -> bool {
        self.mask == 0
    }

    pub fn has_cursors(&self) -> bool {
        self.has_cursors.get()
    }

    /// One past the last position.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.packed_length + self.used
    }

    /// The slots of a packed table, holes included; none in a hash.
    #[inline(always)]
    pub fn slots(&self) -> &[Value] {
        // SAFETY: that many slots are initialised.
        unsafe { slice::from_raw_parts(self.elements, self.packed_length) }
    }

    #[inline(always)]
    pub fn slots_mut(&mut self) -> &mut [Value] {
        // SAFETY: that many slots are initialised.
        unsafe { slice::from_raw_parts_mut(self.elements, self.packed_length) }
    }

    #[inline(always)]
    fn bucket<'a>(&self, position: usize) -> &'a mut Bucket {
        // SAFETY: this file asks only for buckets of a hash, below its capacity.
        unsafe { &mut *self.elements.cast::<Bucket>().add(position) }
    }

    #[inline(always)]
    fn chain<'a>(&self, hash: usize) -> &'a mut u32 {
        // SAFETY: in a hash, `mask + 1` heads follow the buckets.
        unsafe { &mut *self.elements.cast::<Bucket>().add(self.capacity).cast::<u32>().add(hash & self.mask) }
    }

    /// The slot at a position below `end`.
    #[inline(always)]
    pub fn value_at(&self, position: usize) -> Place {
        // SAFETY: a bucket is two slots wide and starts with its value.
        unsafe { Place::new(self.elements.add(position << u32::from(!self.is_packed()))) }
    }

    /// The key at a position that is not a hole.
    #[inline(always)]
    pub fn key_at(&self, position: usize) -> Key {
        if self.is_packed() {
            return Key::Int(position as i64);
        }
        let bucket = self.bucket(position);
        Option::clone(&bucket.name).map_or(Key::Int(bucket.number), Key::Str)
    }

    #[inline(always)]
    pub fn position_of(&self, place: Place) -> usize {
        ((place.as_ptr() as usize - self.elements as usize) / SLOT) >> u32::from(!self.is_packed())
    }

    #[inline(always)]
    pub fn seek(&self, position: usize) -> Option<usize> {
        (position.max(self.first)..self.end()).find(|&position| !self.value_at(position).get().is_undef())
    }

    #[inline(always)]
    fn search(&self, hash: usize, matches: impl Fn(&Bucket) -> bool) -> Option<Place> {
        if self.is_packed() {
            return None;
        }
        let mut position = *self.chain(hash);
        while position != CHAIN_END {
            let bucket = self.bucket(position as usize);
            if matches(bucket) {
                return Some(Place::of(&mut bucket.value));
            }
            position = bucket.next;
        }
        None
    }

    #[inline(always)]
    pub fn find_int(&self, key: i64) -> Option<Place> {
        if (key as u64) < self.packed_length as u64 {
            // SAFETY: the slot is below the length.
            let place = unsafe { Place::new(self.elements.add(key as usize)) };
            return (!place.get().is_undef()).then_some(place);
        }
        self.search(hash_int(key), |bucket| bucket.number == key && bucket.name.is_none())
    }

    #[inline(never)]
    pub fn find_str(&self, name: &Str) -> Option<Place> {
        #[inline(never)]
        fn find_unhashed(table: &Table, name: &Str) -> Option<Place> {
            table.find_str_inline(name)
        }
        // With only a tail call, this saves no registers.
        if name.is_hashed() { self.find_str_inline(name) } else { find_unhashed(self, name) }
    }

    #[inline(always)]
    pub fn find_str_inline(&self, name: &Str) -> Option<Place> {
        let hash = name.hash_code();
        self.search(hash as usize, |bucket| {
            bucket.name.as_ref().is_some_and(|own| {
                own.ptr_eq(name) || bucket.number == code_of(name, hash) && (bucket.number >= 0 || own == name)
            })
        })
    }

    pub fn find_bytes(&self, name: &[u8], hash: u32) -> Option<Place> {
        let code = if name.len() <= LONGEST_SHORT { short_code(name) as i64 } else { long_code(hash) };
        self.search(hash as usize, |bucket| {
            bucket.number == code && bucket.name.as_ref().is_some_and(|own| code >= 0 || bytes_equal(own, name))
        })
    }

    #[inline]
    pub fn find(&self, key: &Key) -> Option<Place> {
        match key {
            Key::Int(index) => self.find_int(*index),
            Key::Str(name) => self.find_str(name),
        }
    }

    #[inline(always)]
    pub fn entry_int(&mut self, key: i64) -> Place {
        self.find_int(key).unwrap_or_else(|| self.add_int(key))
    }

    #[inline(always)]
    pub fn entry_str(&mut self, name: &Str) -> Place {
        self.find_str(name).unwrap_or_else(|| self.add_str(name))
    }

    pub fn next_key(&self) -> i64 {
        match (self.packed_length, self.next_index) {
            (0, NO_INDEX) => 0,
            (0, next) => next,
            (length, next) => next.max(length as i64),
        }
    }

    pub fn set_next_index(&mut self, key: i64) {
        self.next_index = key;
        self.update_append_limit();
    }

    /// Adds null under the next key, unless the keys have run out.
    #[inline(always)]
    pub fn append(&mut self) -> Option<Place> {
        #[inline(never)]
        fn append_slowly(table: &mut Table) -> Option<Place> {
            let key = table.next_key();
            (key < i64::MAX || table.find_int(key).is_none()).then(|| table.add_int(key))
        }
        if self.packed_length < self.append_limit { Some(self.push_slot(Value::Null)) } else { append_slowly(self) }
    }

    /// Adds a slot to a packed table that has room.
    #[inline(always)]
    pub fn push_slot(&mut self, value: Value) -> Place {
        debug_assert!(self.is_packed() && self.packed_length < self.capacity);
        // SAFETY: there is room.
        unsafe {
            let slot = self.elements.add(self.packed_length);
            slot.write(value);
            self.packed_length += 1;
            self.count += 1;
            Place::new(slot)
        }
    }

    fn update_append_limit(&mut self) {
        self.append_limit =
            if self.is_packed() && self.next_key() == self.packed_length as i64 { self.capacity } else { 0 };
    }

    /// Adds null under a key that is absent.
    #[inline(never)]
    pub fn add_int(&mut self, key: i64) -> Place {
        if self.is_packed() {
            let gap = (key as u64).wrapping_sub(self.packed_length as u64);
            let is_dense = || (key as usize) < self.capacity.max(2 * self.count + 8);
            if gap <= LARGEST_GAP as u64 && is_dense() {
                self.reserve_slots(key as usize + 1);
                for _ in 0..gap {
                    self.push_slot(Value::Undef);
                    self.count -= 1;
                }
                let place = self.push_slot(Value::Null);
                self.update_append_limit();
                return place;
            }
        }
        let place = self.add_bucket(key, None, hash_int(key));
        self.next_index = self.next_index.max(key.saturating_add(1));
        place
    }

    /// Adds null under a key that is absent.
    #[inline(never)]
    pub fn add_str(&mut self, name: &Str) -> Place {
        let hash = name.hash_code();
        self.add_bucket(code_of(name, hash), Some(name.clone()), hash as usize)
    }

    #[inline(always)]
    fn add_bucket(&mut self, number: i64, name: Option<Str>, hash: usize) -> Place {
        if self.is_packed() || self.used == self.capacity {
            self.make_room();
        }
        let (position, bucket) = (self.used, self.bucket(self.used));
        *bucket = Bucket { value: ManuallyDrop::new(Value::Null), number, name: ManuallyDrop::new(name), next: 0 };
        bucket.next = mem::replace(self.chain(hash), position as u32);
        self.used += 1;
        self.count += 1;
        Place::of(&mut bucket.value)
    }

    /// Gives a packed table room for `length` slots.
    #[inline]
    pub fn reserve_slots(&mut self, length: usize) {
        if length > self.capacity {
            self.grow_slots(length);
        }
    }

    fn grow_slots(&mut self, length: usize) {
        let allocated = self.capacity + self.shifted;
        if self.uses_own_slots() {
            return self.leave_own_slots(length.max(2 * allocated).max(SMALLEST));
        }
        // SAFETY: the allocation starts `shifted` slots before the elements, and has `allocated` slots.
        unsafe {
            if self.shifted != 0 {
                let start = self.elements.sub(self.shifted);
                start.copy_from(self.elements, self.packed_length);
                self.elements = start;
            }
            // Reclaiming what `shift` left is enough if that pays for the move.
            let is_enough = length <= allocated && self.shifted >= self.packed_length / 2;
            self.capacity = if is_enough { allocated } else { length.max(2 * allocated).max(SMALLEST) };
            let bytes = bytes_for(self.capacity, SLOT);
            let (capacity, block) =
                (mem::replace(&mut self.capacity, allocated), NonNull::new_unchecked(self.elements));
            self.shifted = 0;
            let block = if allocated == 0 {
                memory::allocate(bytes)
            } else {
                memory::resize(block.cast(), allocated * SLOT, bytes)
            };
            (self.elements, self.capacity) = (block.cast().as_ptr(), capacity);
        }
        self.update_append_limit();
    }

    /// Makes the table a hash with a free bucket.
    #[inline(never)]
    fn make_room(&mut self) {
        if self.is_packed() {
            return self.make_hash(match (self.packed_length, self.capacity) {
                // Nothing is known of how large it will be.
                (0, 0 | SMALLEST) => 2 * SMALLEST,
                (0, capacity) => capacity.min(1 << 12),
                _ => self.count + 1,
            });
        }
        if self.used - self.count <= self.count / 4 {
            let bytes = bytes_for(2 * self.capacity, HASH_ENTRY);
            // SAFETY: that is the block's size; the buckets come first, so they stay valid.
            let block = unsafe {
                memory::resize(NonNull::new_unchecked(self.elements).cast(), self.capacity * HASH_ENTRY, bytes)
            };
            (self.elements, self.capacity) = (block.cast().as_ptr(), 2 * self.capacity);
            self.mask = 2 * self.capacity - 1;
        }
        self.close_up_positions();
        let mut kept = 0;
        for position in mem::take(&mut self.first)..self.used {
            if !self.bucket(position).value.is_undef() {
                // SAFETY: this moves a bucket onto itself, a hole or one that has moved already.
                unsafe { ptr::copy(self.bucket(position), self.bucket(kept), 1) };
                kept += 1;
            }
        }
        self.used = kept;
        self.link_buckets();
    }

    /// Renumbers the internal pointer and the cursors as if there were no holes.
    fn close_up_positions(&mut self) {
        if self.count == self.end() {
            return;
        }
        let ordinal =
            |position: usize| (self.first..position).filter(|&at| !self.value_at(at).get().is_undef()).count();
        cursor::update(self, &ordinal);
        self.pointer = ordinal(self.pointer);
    }

    fn make_hash(&mut self, capacity: usize) {
        let (buckets, capacity) = Self::allocate_buckets(capacity);
        self.close_up_positions();
        let elements = self.slots().iter().zip(0..).filter(|(value, _)| !value.is_undef());
        for (position, (value, number)) in elements.enumerate() {
            // SAFETY: there are enough buckets, and the slots are freed without being released.
            unsafe {
                let value = ManuallyDrop::new(ptr::read(value));
                buckets.add(position).write(Bucket { value, number, name: ManuallyDrop::new(None), next: 0 });
            }
        }
        self.free_storage();
        self.settle_next_index();
        (self.elements, self.capacity, self.mask) = (buckets.cast().as_ptr(), capacity, 2 * capacity - 1);
        (self.packed_length, self.append_limit, self.shifted, self.first, self.used) = (0, 0, 0, 0, self.count);
        self.link_buckets();
    }

    fn settle_next_index(&mut self) {
        if self.packed_length != 0 {
            self.next_index = self.next_key();
        }
    }

    #[inline(always)]
    fn clear_chains(&self) {
        let heads = ptr::from_mut(self.chain(0));
        // SAFETY: these are the heads, of which there are at least eight.
        unsafe {
            if self.capacity <= 8 * SMALLEST {
                // Volatile, or it would become the call into the engine that it is to avoid.
                (0..self.capacity).for_each(|pair| heads.cast::<u64>().add(pair).write_volatile(u64::MAX));
            } else {
                heads.write_bytes(0xff, self.mask + 1);
            }
        }
    }

    fn link_buckets(&mut self) {
        self.clear_chains();
        for position in 0..self.used {
            let bucket = self.bucket(position);
            bucket.next = mem::replace(self.chain(bucket.hash()), position as u32);
        }
    }

    #[inline(always)]
    fn free_storage(&mut self) {
        let bytes = if self.is_packed() { (self.capacity + self.shifted) * SLOT } else { self.capacity * HASH_ENTRY };
        if bytes != 0 && !self.uses_own_slots() {
            // SAFETY: that is where the block starts, and its size; callers do not use it again.
            unsafe { memory::free(NonNull::new_unchecked(self.elements.sub(self.shifted)).cast(), bytes) };
        }
    }

    /// Removes the element at a position that is not a hole.
    pub fn remove_at(&mut self, position: usize) -> Value {
        if !self.is_packed() {
            let bucket = self.bucket(position);
            let mut link = self.chain(bucket.hash());
            while *link != position as u32 {
                link = &mut self.bucket(*link as usize).next;
            }
            *link = bucket.next;
            *bucket.name = None;
        }
        let value = self.value_at(position).get_mut().take();
        self.count -= 1;
        if position + 1 == self.end() {
            self.settle_next_index();
            let mut end = if self.count == 0 { 0 } else { position };
            while end > 0 && self.value_at(end - 1).get().is_undef() {
                end -= 1;
            }
            *if self.is_packed() { &mut self.packed_length } else { &mut self.used } = end;
            (self.first, self.pointer) = (self.first.min(end), self.pointer.min(end));
            cursor::update(self, &|position| position.min(end));
            self.update_append_limit();
        } else if self.value_at(self.first).get().is_undef() {
            self.first = self.seek(self.first).unwrap_or(0);
        }
        value
    }

    /// The table is not empty.
    pub fn pop(&mut self) -> Value {
        if self.count == self.packed_length && self.append_limit != 0 && !self.has_cursors() {
            let value = self.slots_mut().last_mut().map_or(Value::Null, Value::take);
            self.set_list_length(self.count - 1);
            return value;
        }
        let position = self.end() - 1;
        let key = self.key_at(position);
        let value = self.remove_at(position);
        if matches!(key, Key::Int(index) if index == self.next_index.wrapping_sub(1)) {
            self.next_index -= 1;
            self.update_append_limit();
        }
        self.pointer = 0;
        value
    }

    /// The table is packed, has no holes and is not empty.
    pub fn shift(&mut self) -> Value {
        let value = self.slots_mut()[0].take();
        self.elements = self.elements.wrapping_add(1);
        self.shifted += 1;
        self.capacity -= 1;
        self.set_list_length(self.count - 1);
        cursor::update(self, &|position| position.saturating_sub(1));
        value
    }

    fn set_list_length(&mut self, length: usize) {
        (self.count, self.packed_length, self.append_limit) = (length, length, self.capacity);
        (self.next_index, self.first, self.pointer) = (0, 0, 0);
    }

    pub fn splice(&mut self, offset: usize, length: usize, replacement: &[Value]) -> Array {
        let (count, added) = (self.count, replacement.len());
        let offset = offset.min(count);
        let end = offset + length.min(count - offset);
        let mut removed = Array::with_capacity(end - offset);
        self.close_up_positions();
        cursor::update(self, &|at| {
            if at < offset || offset == count { at } else { at.max(end) - end + offset + added }
        });
        if self.is_packed() && self.packed_length == count {
            let new_length = count - (end - offset) + added;
            self.reserve_slots(new_length);
            self.slots_mut()[offset..end].iter_mut().for_each(|value| removed.push(value.take()));
            // SAFETY: there is room for the new length, and every slot that is overwritten has been moved out.
            unsafe {
                self.elements.add(offset + added).copy_from(self.elements.add(end), count - end);
                for (index, value) in replacement.iter().enumerate() {
                    self.elements.add(offset + index).write(value.clone());
                }
            }
            self.set_list_length(new_length);
            return removed;
        }
        let mut kept = Array::with_capacity(count - (end - offset) + added);
        let mut next = self.first;
        for ordinal in 0..=count {
            if ordinal == offset {
                replacement.iter().for_each(|value| kept.push(value.clone()));
            }
            let Some(position) = self.seek(next) else { break };
            next = position + 1;
            let target = if (offset..end).contains(&ordinal) { &mut removed } else { &mut kept };
            let value = mem::take(self.value_at(position).get_mut());
            match self.key_at(position) {
                Key::Int(_) => target.push(value),
                name => target.set(&name, value),
            }
        }
        self.swap_storage(kept.table_mut());
        removed
    }

    fn swap_storage(&mut self, other: &mut Self) {
        for table in [&mut *self, &mut *other].into_iter().filter(|table| table.uses_own_slots()) {
            table.leave_own_slots(table.own_slots.into());
        }
        mem::swap(self, other);
        mem::swap(&mut self.own_slots, &mut other.own_slots);
        self.refs.swap(&other.refs);
        self.visiting.swap(&other.visiting);
        self.has_cursors.swap(&other.has_cursors);
    }

    pub fn swap_elements(&mut self, other: &mut Self) {
        self.swap_storage(other);
        cursor::update(self, &|position| position.min(self.end()));
    }

    /// A copy with the same positions.
    pub fn duplicate(&self) -> NonNull<Self> {
        if ptr::eq(self, Self::shared_empty().as_ptr()) && !self.has_cursors() {
            // It may well become a hash, which would waste slots of its own.
            return Self::packed_apart(SMALLEST);
        }
        let copy_reference = |value: &Value| match value {
            Value::Ref(reference) if reference.peek().as_array().is_some_and(|own| ptr::eq(own.table(), self)) => {
                value.clone()
            }
            _ => value.copy_element(),
        };
        let copy_element = |value: &Value| if value.is_ref() { copy_reference(value) } else { value.clone() };
        let mut pointer;
        if self.is_packed() {
            // Whoever separates an array is about to change it, often by appending.
            pointer = Self::packed(self.capacity.min(self.packed_length + self.packed_length / 8 + 1).max(SMALLEST));
            // SAFETY: the table is new.
            let copy = unsafe { pointer.as_mut() };
            for (index, value) in self.slots().iter().enumerate() {
                // SAFETY: the copy has room for as many slots.
                unsafe { copy.elements.add(index).write(copy_element(value)) };
            }
            copy.packed_length = self.packed_length;
        } else {
            let bytes = self.capacity * HASH_ENTRY;
            let elements = memory::allocate(bytes).cast::<Value>().as_ptr();
            let copy = Self { elements, capacity: self.capacity, mask: self.mask, used: self.used, ..Self::EMPTY };
            // SAFETY: both tables have that many heads.
            unsafe {
                let heads =
                    slice::from_raw_parts(ptr::from_mut(self.chain(0)).cast(), (self.mask + 1) * size_of::<u32>());
                copy_bytes(heads, ptr::from_mut(copy.chain(0)).cast());
            }
            for position in 0..self.used {
                let Bucket { value, number, name, next } = self.bucket(position);
                let value = ManuallyDrop::new(copy_element(value));
                *copy.bucket(position) = Bucket { value, number: *number, name: name.clone(), next: *next };
            }
            pointer = copy.boxed();
        }
        // SAFETY: the table is new.
        let copy = unsafe { pointer.as_mut() };
        (copy.count, copy.next_index, copy.first) = (self.count, self.next_index, self.first);
        copy.pointer = if self.pointer < self.end() { self.pointer } else { 0 };
        copy.update_append_limit();
        cursor::follow_copy(self, copy);
        pointer
    }

    /// Releases the elements in order, then the table.
    ///
    /// # Safety
    /// No handle to the table is left.
    #[inline(always)]
    pub unsafe fn free(mut pointer: NonNull<Self>) {
        // SAFETY: nothing else can reach the table, and each element is read once.
        unsafe {
            let table = pointer.as_mut();
            cursor::forget(table);
            table.slots().iter().for_each(|value| ptr::read(value).release_element());
            for position in 0..table.used {
                let bucket = table.bucket(position);
                ManuallyDrop::take(&mut bucket.value).release_element();
                ManuallyDrop::drop(&mut bucket.name);
            }
            table.free_storage();
            memory::free(pointer.cast(), size_of::<Self>() + usize::from(table.own_slots) * SLOT);
        }
    }
}
