//! The storage of an array. A *packed* table is a run of slots indexed by key. A *hash* is a run of buckets in order of
//! insertion, followed by the heads of their collision chains. In both, a removed element leaves an `Undef` hole.

mod removal;
mod storage;

use std::cell::Cell;
use std::mem::{self, ManuallyDrop, offset_of};
use std::ptr::{self, NonNull};
use std::slice;

use phpc_abi::layout;

use crate::value::string::{LONGEST_SHORT, bytes_equal, hash_short, short_code};
use crate::{Global, Key, Place, Str, Value};

#[repr(C)]
pub(crate) struct Table {
    pub refs: Cell<u32>,
    pub visiting: Cell<bool>,
    pub(super) has_cursors: Cell<bool>,
    /// A set of [`Past`]s.
    past: Cell<u8>,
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

/// What may have happened to a table. A copy has no past.
#[derive(Clone, Copy)]
pub(crate) enum Past {
    OutlivedCollection = 1,
    /// An element is the table itself, in a reference that PHP would not have.
    StoredInItself = 2,
}

#[repr(C)]
struct Bucket {
    value: ManuallyDrop<Value>,
    /// The key, or the [`code_of`] `name`.
    number: i64,
    name: ManuallyDrop<Option<Str>>,
    next: u32,
}

const SLOT: usize = size_of::<Value>();
const CHAIN_END: u32 = u32::MAX;
const NO_INDEX: i64 = i64::MIN;
/// The most holes that one insertion may leave in a packed table.
const LARGEST_GAP: usize = 32;

static EMPTY: Global<Cell<Table>> = Global::new(Cell::new(Table::EMPTY));

/// Keeps neighbouring keys in neighbouring chains, while every bit has some effect.
#[inline(always)]
fn hash_int(key: i64) -> usize {
    let folded = (key as u32).wrapping_add(((key >> 32) as u32).wrapping_mul(0x9e37_79b1));
    folded.wrapping_add((folded >> 10).wrapping_mul(0x2f0b_4c47) >> 7) as usize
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
        past: Cell::new(0),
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

    #[inline(always)]
    pub fn has_past(&self, past: Past) -> bool {
        self.past.get() & past as u8 != 0
    }

    pub fn note(&self, past: Past) {
        self.past.update(|all| all | past as u8);
    }

    /// The static's own count keeps this table from being changed or freed.
    #[inline(always)]
    pub fn shared_empty() -> NonNull<Self> {
        NonNull::from(&*EMPTY).cast()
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

    fn settle_next_index(&mut self) {
        if self.packed_length != 0 {
            self.next_index = self.next_key();
        }
    }
}
