//! The memory of a table: making, growing, copying and freeing it.

use std::mem::{self, ManuallyDrop};
use std::ptr::{self, NonNull};
use std::slice;

use super::{Bucket, Past, SLOT, Table};
use crate::array::cursor;
use crate::value::string::copy_bytes;
use crate::{Value, memory};

/// A bucket and two chains' heads.
const HASH_ENTRY: usize = size_of::<Bucket>() + 8;
const SMALLEST: usize = 4;
const MOST_OWN_SLOTS: usize = 8;

#[inline(always)]
fn bytes_for(count: usize, each: usize) -> usize {
    if count > memory::LARGEST_BLOCK / each {
        memory::exhausted(count as u64 * each as u64);
    }
    count * each
}

impl Table {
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
    pub(super) fn make_room(&mut self) {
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
    pub fn close_up_positions(&mut self) {
        if self.count == self.end() {
            return;
        }
        // `array_splice` can leave a cursor past the end.
        let ordinal = |position: usize| {
            (self.first..position.min(self.end())).filter(|&at| !self.value_at(at).get().is_undef()).count()
        };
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

    pub(super) fn swap_storage(&mut self, other: &mut Self) {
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
            _ if self.has_past(Past::StoredInItself) => value.copy_element(),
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
