//! Strings: counted bytes with a cached hash. An unshared one grows in place, so `Str` is its own builder.

mod bytes;
mod conversions;

use std::cell::{Cell, RefCell};
use std::mem::offset_of;
use std::ptr::NonNull;
use std::slice;

use phpc_abi::layout;

use self::bytes::copy_long;
pub(crate) use self::bytes::{LONGEST_SHORT, copy_bytes, hash_short, short_code};
pub use self::bytes::{bytes_equal, hash_bytes};
use super::text::Digits;
use crate::Global;
use crate::{Array, Key, Value, memory};

#[repr(C, align(8))]
pub(super) struct Header {
    count: Cell<u32>,
    /// Zero until it is computed.
    hash: Cell<u32>,
    length: usize,
    /// A multiple of 8, plus `VALID_UTF8`.
    capacity: Cell<usize>,
}

const HEADER: usize = size_of::<Header>();
const VALID_UTF8: usize = 1;
const _: () = assert!(offset_of!(Header, length) == layout::string::LENGTH as usize);
const _: () = assert!(HEADER == layout::string::BYTES as usize);

#[repr(transparent)]
pub struct Str(NonNull<Header>);

/// A string in the module's data, whose own count keeps it from being changed or freed. See [`literal!`].
#[doc(hidden)]
#[repr(C)]
pub struct StaticStr<const N: usize>(Header, [u8; N]);

// SAFETY: there is only one thread.
unsafe impl<const N: usize> Sync for StaticStr<N> {}

impl<const N: usize> StaticStr<N> {
    pub const fn new(text: &str) -> Self {
        let bytes = *text.as_bytes().first_chunk().unwrap();
        let header =
            Header { count: Cell::new(1), hash: Cell::new(hash_bytes(&bytes)), length: N, capacity: Cell::new(0) };
        Self(header, bytes)
    }

    #[inline(always)]
    pub fn get(&'static self) -> Str {
        let string = Str(NonNull::from(self).cast());
        string.header().count.update(|count| count + 1);
        string
    }
}

/// A `Str` of constant text, which allocates nothing and is hashed already.
#[macro_export]
macro_rules! literal {
    ($text:expr) => {{
        static STRING: $crate::value::string::StaticStr<{ $text.len() }> = $crate::value::string::StaticStr::new($text);
        STRING.get()
    }};
}

#[inline(always)]
fn single_byte(byte: u8) -> &'static Cell<Option<NonNull<Header>>> {
    // SAFETY: the ABI reserves these words, which start as zero.
    unsafe { &*(layout::global::BYTE_STRINGS as *const Cell<_>).add(byte.into()) }
}

static INTERNED: Global<RefCell<Option<Array>>> = Global::new(RefCell::new(None));

impl Str {
    /// The empty string.
    #[inline]
    pub fn new() -> Self {
        literal!("")
    }

    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        let capacity = Self::round_capacity(capacity);
        // SAFETY: the block is new and has that size.
        unsafe { Self::in_block(memory::allocate(HEADER + capacity), capacity) }
    }

    /// # Safety
    /// The block is unused, and has room for a header and exactly this capacity.
    #[inline(always)]
    unsafe fn in_block(block: NonNull<u8>, capacity: usize) -> Self {
        let header = Header { count: Cell::new(1), hash: Cell::new(0), length: 0, capacity: Cell::new(capacity) };
        // SAFETY: as the caller promises, and blocks are aligned.
        unsafe { block.cast().write(header) };
        Self(block.cast())
    }

    /// With a capacity that a program chose, which may be past what an address can hold.
    pub fn with_size(size: u64) -> Self {
        Self::with_capacity(usize::try_from(size).unwrap_or_else(|_| memory::exhausted(size)))
    }

    #[inline(always)]
    fn round_capacity(capacity: usize) -> usize {
        if capacity > memory::LARGEST_BLOCK - HEADER {
            memory::exhausted(capacity as u64 + HEADER as u64);
        }
        (capacity + 7) & !7
    }

    /// The shared string of this one byte.
    #[inline]
    pub fn byte(byte: u8) -> Self {
        #[cold]
        fn create(byte: u8) -> NonNull<Header> {
            let header = std::mem::ManuallyDrop::new(Str::concat(&[&[byte]])).0;
            single_byte(byte).set(Some(header));
            header
        }
        let string = Self(single_byte(byte).get().unwrap_or_else(|| create(byte)));
        string.header().count.update(|count| count + 1);
        string
    }

    /// The one lasting, hashed string with these bytes.
    pub fn intern(bytes: &[u8]) -> Self {
        let mut interned = INTERNED.borrow_mut();
        let table = interned.get_or_insert_default();
        if let Some(Value::Str(known)) = table.get_bytes(bytes) {
            return known.clone();
        }
        let string = Self::from(bytes);
        table.insert(Key::Str(string.clone()), &string);
        string
    }

    /// The parts, joined in one allocation.
    #[inline]
    pub fn concat(parts: &[&[u8]]) -> Self {
        let mut string = Self::with_capacity(parts.iter().fold(0, |total, part| part.len().saturating_add(total)));
        for part in parts {
            // SAFETY: the string is new and has room for all the parts.
            unsafe { string.push_unchecked(part) };
        }
        string
    }

    /// Strings and integers, joined in one allocation. Whole words are copied, so there is room for one more.
    #[inline(always)]
    pub(crate) fn join<'a>(parts: impl Iterator<Item = &'a Value> + Clone) -> Self {
        let longest = |part: &Value| part.as_str().map_or(Digits::MOST, |string| string.len()) as u64;
        let mut joined = Self::with_size(parts.clone().map(longest).sum::<u64>() + 7);
        let mut end = joined.start();
        // SAFETY: the string is new, and has room for each part and its padding.
        unsafe {
            for part in parts {
                match part {
                    Value::Str(string) if string.len() <= 32 => {
                        let mut at = 0;
                        while at < string.len() {
                            end.add(at).cast::<u64>().write_unaligned(string.word(at));
                            at += 8;
                        }
                        end = end.add(string.len());
                    }
                    Value::Str(string) => end = copy_long(string, end),
                    Value::Int(number) if let Some((digits, count)) = Digits::in_word(*number as u64) => {
                        end.cast::<u64>().write_unaligned(digits);
                        end = end.add(count);
                    }
                    Value::Int(number) => end = copy_long(Digits::new(*number).as_bytes(), end),
                    _ => unreachable!("only strings and integers are joined"),
                }
            }
            joined.0.as_mut().length = end.offset_from_unsigned(joined.start());
        }
        joined
    }

    /// Drops the string with no call.
    #[inline(always)]
    pub(super) fn release_inline(self) {
        if !self.is_shared() {
            // SAFETY: that is the last handle.
            unsafe { free(std::mem::ManuallyDrop::new(self).0) }
        }
    }

    pub fn from_int(number: i64) -> Self {
        Digits::new(number).as_bytes().into()
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        // SAFETY: the handle keeps the string alive.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn start(&self) -> *mut u8 {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    #[inline(always)]
    fn capacity(&self) -> usize {
        self.header().capacity.get() & !7
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: `length` bytes follow the header, and change only through an unshared `&mut Str`.
        unsafe { slice::from_raw_parts(self.start(), self.header().length) }
    }

    /// The text, if it is valid UTF-8. A success is remembered, so asking again is free.
    #[inline]
    pub fn as_utf8(&self) -> Option<&str> {
        let capacity = &self.header().capacity;
        if capacity.get() & VALID_UTF8 != 0 {
            // SAFETY: the bytes were checked, and every change clears the flag.
            return Some(unsafe { str::from_utf8_unchecked(self) });
        }
        str::from_utf8(self).ok().inspect(|_| capacity.set(capacity.get() | VALID_UTF8))
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.header().count.get() > 1
    }

    /// Whether it lies in a module's data, or came from [`Self::intern`].
    pub fn is_interned(&self) -> bool {
        let is_known = |table: &Array| table.get_str(self).and_then(Value::as_str).is_some_and(|own| own.ptr_eq(self));
        self.capacity() == 0 || INTERNED.borrow().as_ref().is_some_and(is_known)
    }

    #[inline(always)]
    pub fn ptr_eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// The word at a multiple of 8 below the length. A string is padded to whole words, with whatever the memory holds.
    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        // SAFETY: the word starts within the bytes.
        unsafe { self.start().add(at).cast::<u64>().read_volatile() }
    }

    /// As [`short_code`], for a string that is short.
    #[inline(always)]
    pub(crate) fn short_code(&self) -> u64 {
        if self.is_empty() { 0 } else { self.word(0) & !(u64::MAX << (8 * self.len())) | (self.len() as u64) << 56 }
    }

    /// For a string of the same length.
    #[inline(always)]
    fn has_bytes_of(&self, other: &Self) -> bool {
        let mut at = 0;
        while at + 8 < self.len() {
            if self.word(at) != other.word(at) {
                return false;
            }
            at += 8;
        }
        self.is_empty() || (self.word(at) ^ other.word(at)) << ((at + 8 - self.len()) * 8) == 0
    }

    #[inline(always)]
    pub fn hash_code(&self) -> u32 {
        match self.header().hash.get() {
            0 => self.compute_hash(),
            hash => hash,
        }
    }

    #[inline(always)]
    pub(crate) fn is_hashed(&self) -> bool {
        self.header().hash.get() != 0
    }

    #[inline(never)]
    fn compute_hash(&self) -> u32 {
        let hash = hash_bytes(self);
        self.header().hash.set(hash);
        hash
    }

    /// In ASCII lower case; the same string if it is already.
    pub fn to_lowercase(&self) -> Self {
        let mut lower = self.clone();
        if self.iter().any(u8::is_ascii_uppercase) {
            lower.make_mut().make_ascii_lowercase();
        }
        lower
    }

    /// Makes the string unshared, with room for `additional` more bytes.
    #[inline(always)]
    pub fn reserve(&mut self, additional: usize) {
        if self.is_shared() || additional > self.capacity() - self.len() {
            self.grow(additional);
        }
        self.header().hash.set(0);
        self.header().capacity.set(self.capacity());
    }

    #[inline(never)]
    fn grow(&mut self, additional: usize) {
        let needed = self.len().saturating_add(additional);
        if self.is_shared() {
            // What is appended to once is often appended to again.
            let mut copy = Self::with_capacity(needed.saturating_add(if additional == 0 { 0 } else { 16 }));
            // SAFETY: the copy is new and large enough.
            unsafe { copy.push_unchecked(self) };
            *self = copy;
            return;
        }
        // Spare room counts against `memory_limit`, so a long string gets less of it.
        let old = self.capacity();
        let spare = if old < 1 << 20 { old.max(24) } else { (old / 4).min(memory::headroom() / 2) };
        self.set_capacity(Self::round_capacity(needed.max(old + spare)));
    }

    fn set_capacity(&mut self, capacity: usize) {
        // SAFETY: callers have the only handle, and the block has the size that its header says.
        self.0 = unsafe { memory::resize(self.0.cast(), HEADER + self.capacity(), HEADER + capacity) }.cast();
        self.header().capacity.set(capacity);
    }

    /// Gives back spare room, if there is much of it.
    pub fn shrink_to_fit(&mut self) {
        if !self.is_shared() && self.capacity() - self.len() > 64 + self.len() / 4 {
            self.set_capacity(Self::round_capacity(self.len()));
        }
    }

    /// # Safety
    /// The string is unshared, not hashed, and has room.
    #[inline(always)]
    unsafe fn push_unchecked(&mut self, bytes: &[u8]) {
        // SAFETY: as the caller promises; `bytes` cannot borrow from an unshared string that is borrowed mutably.
        unsafe {
            copy_bytes(bytes, self.start().add(self.len()));
            self.0.as_mut().length += bytes.len();
        }
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) {
        self.push_inline(bytes);
    }

    #[inline(always)]
    pub(crate) fn push_inline(&mut self, bytes: &[u8]) {
        self.reserve(bytes.len());
        // SAFETY: just reserved.
        unsafe { self.push_unchecked(bytes) }
    }

    /// For hot loops: it makes room once, and each use is compiled for the sizes of its parts.
    #[inline(always)]
    pub fn push_parts<const N: usize>(&mut self, parts: [&[u8]; N]) {
        self.reserve(parts.iter().fold(0, |total, part| part.len().saturating_add(total)));
        for part in parts {
            // SAFETY: room has just been made for all the parts.
            unsafe { self.push_unchecked(part) };
        }
    }

    #[inline]
    pub fn push(&mut self, byte: u8) {
        self.reserve(1);
        // SAFETY: just reserved.
        unsafe { self.push_unchecked(&[byte]) }
    }

    /// Cuts the string to `length`, or pads it with `fill`.
    pub fn resize(&mut self, length: usize, fill: u8) {
        let added = length.saturating_sub(self.len());
        self.reserve(added);
        // SAFETY: the string is unshared and has room for `length` bytes, which are all written.
        unsafe {
            let end = self.start().add(self.len());
            match [fill; 32].get(..added) {
                Some(few) => copy_bytes(few, end),
                None => end.write_bytes(fill, added),
            }
            self.0.as_mut().length = length;
        }
    }

    /// The bytes to change in place, copied first if they are shared.
    #[inline]
    pub fn make_mut(&mut self) -> &mut [u8] {
        self.reserve(0);
        // SAFETY: the string is now unshared.
        unsafe { slice::from_raw_parts_mut(self.start(), self.len()) }
    }
}

impl Default for Str {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Str {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.header().count.update(|count| count + 1);
        Self(self.0)
    }
}

impl Header {
    #[inline(always)]
    fn block_size(&self) -> usize {
        HEADER + (self.capacity.get() & !7)
    }
}

/// # Safety
/// The last handle is gone, which never happens to a static string.
#[inline(always)]
pub(super) unsafe fn free(header: NonNull<Header>) {
    // SAFETY: the block has the size that its header says.
    unsafe { memory::free(header.cast(), header.as_ref().block_size()) }
}

impl Str {
    /// # Safety
    /// This is the last handle, and is not used again if this gives true.
    #[inline(always)]
    pub(super) unsafe fn free_if_small(&self) -> bool {
        // SAFETY: as for `free`.
        unsafe { memory::free_if_small(self.0.cast(), self.header().block_size()) }
    }
}

impl Drop for Str {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        unsafe fn free_out_of_line(header: NonNull<Header>) {
            // SAFETY: as the caller promises.
            unsafe { free(header) }
        }
        let count = self.header().count.get() - 1;
        self.header().count.set(count);
        if count == 0 {
            // SAFETY: that was the last handle.
            unsafe { free_out_of_line(self.0) };
        }
    }
}
