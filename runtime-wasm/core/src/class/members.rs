//! An ordered table by name.
//!
//! A program links hundreds of classes as it starts, and each copies its parent's tables. So a name is hashed once,
//! without a copy in lower case, and is then passed on with its hash.

use crate::prelude::*;
use crate::value::string::bytes_equal;

/// A name with its hash. A table's names are all of one kind: exact, or in any letter case.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    text: &'a [u8],
    hash: u32,
}

impl<'a> Name<'a> {
    /// Set in the hash of each string, and so of each exact name.
    const EXACT: u32 = 1 << 31;

    #[inline]
    pub fn exact(text: &'a Str) -> Self {
        Self { text, hash: text.hash_code() | Self::EXACT }
    }

    pub const fn any_case(text: &'a [u8]) -> Self {
        const fn mix(state: u64, word: u64) -> u64 {
            let product = (state ^ (word | 0x2020_2020_2020_2020)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            product ^ (product >> 32)
        }
        let (mut state, mut rest, mut last) = (text.len() as u64, text, 0);
        while let Some((word, tail @ [_, ..])) = rest.split_first_chunk() {
            (state, rest) = (mix(state, u64::from_le_bytes(*word)), tail);
        }
        if let Some(word) = text.last_chunk() {
            (last, rest) = (u64::from_le_bytes(*word), &[]);
        }
        while let [byte, tail @ ..] = rest {
            (last, rest) = (last << 8 | *byte as u64, tail);
        }
        Self { text, hash: (mix(mix(state, last), 0) >> 33) as u32 }
    }

    #[inline(always)]
    fn matches(self, other: Name) -> bool {
        self.hash == other.hash
            && (std::ptr::eq(self.text, other.text)
                || bytes_equal(self.text, other.text)
                || self.hash & Self::EXACT == 0 && self.text.eq_ignore_ascii_case(other.text))
    }
}

/// The position of each name, by open addressing.
#[derive(Default)]
struct Index {
    names: Vec<Name<'static>>,
    /// One more than a position, or zero. Their number is a power of two, and at most half are in use.
    buckets: Box<[u32]>,
}

impl Index {
    /// The bucket that has the name or would get it, and the name's position.
    #[inline]
    fn probe(&self, name: Name) -> (usize, Option<usize>) {
        let mut bucket = name.hash as usize;
        loop {
            bucket &= self.buckets.len().wrapping_sub(1);
            let position = (self.buckets.get(bucket).copied().unwrap_or(0) as usize).wrapping_sub(1);
            match self.names.get(position) {
                None => return (bucket, None),
                Some(known) if known.matches(name) => return (bucket, Some(position)),
                Some(_) => bucket += 1,
            }
        }
    }

    fn position(&self, name: Name) -> Option<usize> {
        self.probe(name).1
    }

    #[inline(never)]
    fn reserve(&mut self, additional: usize) {
        let needed = 2 * (self.names.len() + additional);
        if needed > self.buckets.len() {
            self.buckets = vec![0; needed.next_power_of_two()].into();
            let names = std::mem::replace(&mut self.names, Vec::with_capacity(needed / 2));
            names.into_iter().for_each(|name| self.push(name));
        }
    }

    fn push(&mut self, name: Name<'static>) {
        if 2 * self.names.len() >= self.buckets.len() {
            self.reserve(1);
        }
        let (bucket, _) = self.probe(name);
        self.names.push(name);
        self.buckets[bucket] = self.names.len() as u32;
    }
}

pub struct Members<T> {
    index: Index,
    items: Vec<T>,
}

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self { index: Index::default(), items: Vec::new() }
    }
}

impl<T> Members<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        let mut index = Index::default();
        index.reserve(capacity);
        Self { index, items: Vec::with_capacity(capacity) }
    }

    pub fn as_slice(&self) -> &[T] {
        &self.items
    }

    pub fn iter(&self) -> impl Iterator<Item = (Name<'static>, &T)> {
        self.index.names.iter().copied().zip(&self.items)
    }

    #[inline]
    pub fn get(&self, name: Name) -> Option<&T> {
        self.items.get(self.index.position(name)?)
    }

    pub fn get_mut(&mut self, name: Name) -> Option<&mut T> {
        self.items.get_mut(self.index.position(name)?)
    }

    /// Adds an item, or replaces the one of that name.
    pub fn set(&mut self, name: Name<'static>, item: T) {
        match self.get_mut(name) {
            Some(known) => *known = item,
            None => self.push(name, item),
        }
    }

    /// Adds an item. It hides any earlier one of that name.
    pub fn push(&mut self, name: Name<'static>, item: T) {
        self.index.push(name);
        self.items.push(item);
    }
}

impl<T: Copy> Members<T> {
    /// Adds those of another table's items that are wanted and whose names are new.
    pub fn inherit(&mut self, other: &Self, is_wanted: fn(T) -> bool) {
        for (name, &item) in other.iter() {
            if is_wanted(item) && self.get(name).is_none() {
                self.push(name, item);
            }
        }
    }
}
