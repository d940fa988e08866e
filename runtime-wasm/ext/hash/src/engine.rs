//! A hash that is under way.

use digest::Digest;
use digest::common::hazmat::SerializableState;

pub trait Engine {
    fn update(&mut self, data: &[u8]);

    fn finish(self: Box<Self>) -> Vec<u8>;

    fn duplicate(&self) -> Box<dyn Engine>;

    /// The state as bytes, if it can be saved.
    fn save(&self) -> Option<Vec<u8>> {
        None
    }

    /// Takes on a state that was saved, unless it is malformed.
    fn load(&mut self, _saved: &[u8]) -> Option<()> {
        None
    }
}

/// An algorithm from the RustCrypto crates.
#[derive(Clone)]
struct Standard<D>(D);

pub fn standard<D: Digest + SerializableState + Clone + 'static>(_seed: u64) -> Box<dyn Engine> {
    Box::new(Standard(D::new()))
}

impl<D: Digest + SerializableState + Clone + 'static> Engine for Standard<D> {
    fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.0.finalize().to_vec()
    }

    fn duplicate(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn save(&self) -> Option<Vec<u8>> {
        Some(self.0.serialize().to_vec())
    }

    fn load(&mut self, saved: &[u8]) -> Option<()> {
        D::deserialize(saved.try_into().ok()?).ok().map(|state| self.0 = state)
    }
}

/// The state of an algorithm that is written here. Each uses as much of it as it needs.
pub type Words = [u64; 8];

/// An algorithm that is written here. `variant` tells the members of a family apart.
#[derive(Clone)]
pub struct Iterated {
    pub words: Words,
    pub variant: usize,
    /// In bytes, of all the input.
    pub length: u64,
    /// The input since the last whole block.
    pub tail: Vec<u8>,
    block_size: usize,
    absorb: Absorb,
    finish: fn(&mut Self) -> Vec<u8>,
}

/// Takes the state, the variant and any number of whole blocks.
type Absorb = fn(&mut Words, usize, &[u8]);

impl Iterated {
    pub fn start(
        initial: &[u64],
        variant: usize,
        block_size: usize,
        absorb: Absorb,
        finish: fn(&mut Self) -> Vec<u8>,
    ) -> Box<dyn Engine> {
        let mut words = Words::default();
        words[..initial.len()].copy_from_slice(initial);
        Box::new(Self { words, variant, length: 0, tail: Vec::new(), block_size, absorb, finish })
    }

    /// Adds `marker`, then as many zeroes as make `trailer` end a block, then that.
    pub fn pad(&mut self, marker: &[u8], trailer: &[u8]) {
        let used = self.tail.len() + marker.len() + trailer.len();
        self.update(&[marker, &vec![0; used.next_multiple_of(self.block_size) - used], trailer].concat());
    }
}

impl Engine for Iterated {
    fn update(&mut self, mut data: &[u8]) {
        self.length = self.length.wrapping_add(data.len() as u64);
        if !self.tail.is_empty() {
            let (start, rest) = data.split_at(data.len().min(self.block_size - self.tail.len()));
            self.tail.extend(start);
            if self.tail.len() < self.block_size {
                return;
            }
            (self.absorb)(&mut self.words, self.variant, &std::mem::take(&mut self.tail));
            data = rest;
        }
        let (blocks, tail) = data.split_at(data.len() - data.len() % self.block_size);
        (self.absorb)(&mut self.words, self.variant, blocks);
        self.tail.extend(tail);
    }

    fn finish(mut self: Box<Self>) -> Vec<u8> {
        (self.finish)(&mut self)
    }

    fn duplicate(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn save(&self) -> Option<Vec<u8>> {
        Some(
            self.words
                .iter()
                .chain([&self.length])
                .flat_map(|word| word.to_le_bytes())
                .chain(self.tail.clone())
                .collect(),
        )
    }

    fn load(&mut self, saved: &[u8]) -> Option<()> {
        let (numbers, tail) = saved.split_at_checked(size_of::<Words>() + size_of::<u64>())?;
        let [words @ .., length] = little_endian_64::<9>(numbers);
        (tail.len() < self.block_size).then(|| (self.words, self.length, self.tail) = (words, length, tail.into()))
    }
}

/// The bytes as words, with zeroes after their end.
#[inline]
pub fn little_endian_32<const N: usize>(bytes: &[u8]) -> [u32; N] {
    std::array::from_fn(|index| u32::from_le_bytes(padded(bytes, 4 * index)))
}

#[inline]
pub fn little_endian_64<const N: usize>(bytes: &[u8]) -> [u64; N] {
    std::array::from_fn(|index| u64::from_le_bytes(padded(bytes, 8 * index)))
}

#[inline]
fn padded<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    let rest = bytes.get(start..).unwrap_or_default();
    rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0)))
}
