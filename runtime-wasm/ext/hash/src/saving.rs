//! A hash that is under way, in the form that PHP serializes: the fields of the C structure of each algorithm, with
//! integers cut into signed words of 32 bits. Either implementation can therefore resume what the other has saved.

use phpc_core::prelude::*;

use self::Field::*;
use crate::engine::{Engine, Words as OwnWords, little_endian_32, little_endian_64};

/// What all algorithms have in common.
struct State {
    /// The chaining words, little-endian.
    chain: Vec<u8>,
    /// In bytes, of all the input.
    length: u64,
    /// The input since the last whole block.
    tail: Vec<u8>,
}

/// How the bytes of [`Engine::save`] are arranged.
#[derive(Clone, Copy)]
enum Packing {
    /// The chain, a count of blocks in so many bytes, and a block that holds the length of the tail and the tail.
    Blocks { count_size: usize },
    /// The same, with a count of bits between the two halves of the chain.
    Gost,
    /// The chain and a position in it.
    Sponge,
    /// That of `Iterated`, with so many bytes of each word in use.
    Iterated { word_size: usize },
}

#[derive(Clone, Copy)]
enum Field {
    /// The next words of the chain.
    Words(usize),
    /// The next word, with its bits flipped.
    Inverted,
    /// The next bytes of the chain, as a string.
    Bytes(usize),
    /// A word of the length of the input: the length times `1 << 3`, shifted right by this much.
    Bits(u32),
    /// The same, without the tail.
    BlockBits(u32),
    /// The low 29 bits of the length.
    ShortLength,
    /// The number of bits as a big-endian string of 32 bytes.
    LongBits,
    /// Whether there has been a whole block.
    HasBlock,
    TailLength,
    TailBits,
    /// A block that starts with the tail, as a string.
    Buffer,
    BufferWords,
    /// The tail as PMurHash carries it, in words of this size: the last one at the top, and the length at the end.
    Carry(usize),
    Unused(usize),
}

pub struct Layout {
    packing: Packing,
    block_size: usize,
    fields: Vec<Field>,
}

/// PHP's code for a state that has the wrong type or version.
pub const WRONG_FORMAT: i64 = -1;
/// The same for a wrong field, less its offset in the structure.
const WRONG_FIELD: i64 = -1000;
const OUT_OF_RANGE: i64 = -2000;

impl Layout {
    /// The layout of the named algorithm, unless it has none.
    pub fn of(name: &str) -> Option<Self> {
        const BLOCKS: Packing = Packing::Blocks { count_size: 8 };
        const NARROW: Packing = Packing::Iterated { word_size: 4 };
        const WIDE: Packing = Packing::Iterated { word_size: 8 };
        let plain = |words| vec![Words(words), Bits(0), Bits(32), Buffer];
        let bits_in_name =
            || name.trim_start_matches(|c: char| !c.is_ascii_digit()).rsplit('-').next()?.parse::<usize>().ok();
        let (packing, block_size, fields) = match name {
            "md2" => (Packing::Blocks { count_size: 0 }, 16, vec![Bytes(48), Bytes(16), Buffer, TailLength]),
            "md4" => (BLOCKS, 64, plain(4)),
            "md5" => (BLOCKS, 64, vec![ShortLength, Bits(32), Words(4), Buffer, Unused(16)]),
            "sha1" => (BLOCKS, 64, plain(5)),
            "sha224" | "sha256" => (BLOCKS, 64, plain(8)),
            "sha384" | "sha512" | "sha512/224" | "sha512/256" => {
                (Packing::Blocks { count_size: 16 }, 128, vec![Words(16), Bits(0), Bits(32), Unused(2), Buffer])
            }
            "whirlpool" => (BLOCKS, 64, vec![Words(16), LongBits, TailLength, TailBits, Buffer]),
            "snefru" => (NARROW, 32, vec![Words(8), Unused(8), Bits(32), Bits(0), TailLength, Buffer]),
            "gost" | "gost-crypto" => (Packing::Gost, 32, vec![Words(16), Bits(0), Bits(32), TailLength, Buffer]),
            "crc32" | "crc32b" | "crc32c" => (NARROW, 1, vec![Inverted]),
            "adler32" | "fnv132" | "fnv1a32" | "joaat" => (NARROW, 1, vec![Words(1)]),
            "fnv164" | "fnv1a64" => (WIDE, 1, vec![Words(2)]),
            "murmur3a" => (NARROW, 4, vec![Words(1), Carry(4), Bits(3)]),
            "murmur3c" => (NARROW, 16, vec![Words(4), Carry(4), Bits(3)]),
            "murmur3f" => (WIDE, 16, vec![Words(4), Carry(8), Bits(3)]),
            "xxh32" => (NARROW, 16, vec![Bits(3), HasBlock, Words(4), BufferWords, TailLength, Unused(1)]),
            "xxh64" => (WIDE, 32, vec![Bits(3), Bits(35), Words(8), BufferWords, TailLength, Unused(3)]),
            _ if name.starts_with("sha3-") => {
                (Packing::Sponge, 200 - bits_in_name()? / 4, vec![Bytes(200), TailLength])
            }
            _ if name.starts_with("ripemd") => (BLOCKS, 64, plain(bits_in_name()? / 32)),
            _ if name.starts_with("haval") => (NARROW, 128, plain(8)),
            _ if name.starts_with("tiger") => {
                (WIDE, 64, vec![Words(6), BlockBits(0), BlockBits(32), Buffer, TailLength])
            }
            _ => return None,
        };
        Some(Self { packing, block_size, fields })
    }

    /// The number by which PHP tells its layouts of one algorithm apart.
    pub fn version(&self) -> i64 {
        if matches!(self.packing, Packing::Sponge) { 100 } else { 2 }
    }

    pub fn save(&self, engine: &dyn Engine) -> Option<Array> {
        let State { chain, length, tail } = self.unpack(&engine.save()?);
        let (mut chain, bits, mut saved) = (&chain[..], length << 3, Array::new());
        let mut block = tail.clone();
        block.resize(self.block_size, 0);
        let word = |number: u64| Value::from(number as i32);
        let words =
            |bytes: &[u8]| bytes.chunks(4).map(|word| Value::from(little_endian_32::<1>(word)[0] as i32)).collect();
        for &field in &self.fields {
            let values: Vec<Value> = match field {
                Words(count) => words(chain.split_off(..4 * count)?),
                Inverted => vec![word(!little_endian_64::<1>(chain)[0])],
                Bytes(count) => vec![chain.split_off(..count)?.into()],
                Bits(shift) => vec![word(bits >> shift)],
                BlockBits(shift) => vec![word((bits - 8 * tail.len() as u64) >> shift)],
                ShortLength => vec![word(length % (1 << 29))],
                LongBits => vec![[&[0; 24][..], &bits.to_be_bytes()].concat().into()],
                HasBlock => vec![word((length >= self.block_size as u64).into())],
                TailLength => vec![tail.len().into()],
                TailBits => vec![(8 * tail.len()).into()],
                Buffer => vec![block[..].into()],
                BufferWords => words(&block),
                Carry(size) => {
                    block[tail.len() / size * size..][..size].rotate_left(tail.len() % size);
                    block[self.block_size - size] = tail.len() as u8;
                    words(&block)
                }
                Unused(count) => vec![Value::Int(0); count],
            };
            values.into_iter().for_each(|value| saved.push(value));
        }
        Some(saved)
    }

    /// Gives a new engine the state that was saved, or fails with PHP's code for what is wrong with that.
    pub fn load(&self, engine: &mut dyn Engine, saved: &Array) -> Result<(), i64> {
        let mut source = Source { saved, index: 0, offset: 0 };
        let (mut chain, mut bits, mut block) = (Vec::new(), 0, vec![0; self.block_size]);
        let (mut tail_length, mut carried) = (None, None);
        for &field in &self.fields {
            match field {
                Words(count) => chain.extend(source.words(count)?),
                Inverted => chain.extend((!source.word()?).to_le_bytes()),
                Bytes(count) => chain.extend(source.string(count)?),
                Bits(shift) | BlockBits(shift) => bits |= u64::from(source.word()?) << shift,
                ShortLength => bits |= u64::from(source.word()? << 3),
                LongBits => bits = little_endian_64::<4>(source.string(32)?)[3].swap_bytes(),
                TailLength => tail_length = Some(source.word()? as usize),
                HasBlock | TailBits => drop(source.words(1)?),
                Buffer => block = source.string(self.block_size)?.into(),
                BufferWords => block = source.words(self.block_size / 4)?,
                Carry(size) => (block, carried) = (source.words(self.block_size / 4)?, Some(size)),
                Unused(count) => drop(source.words(count)?),
            }
        }
        let (blocks, rest) = ((bits >> 3) / self.block_size as u64, (bits >> 3) % self.block_size as u64);
        let tail_length = tail_length.unwrap_or(rest as usize);
        if tail_length >= self.block_size {
            return Err(OUT_OF_RANGE);
        }
        if let Some(size) = carried {
            block[tail_length / size * size..][..size].rotate_right(tail_length % size);
        }
        block.truncate(tail_length);
        let length = blocks * self.block_size as u64 + tail_length as u64;
        engine.load(&self.pack(State { chain, length, tail: block })).ok_or(OUT_OF_RANGE)
    }

    fn unpack(&self, packed: &[u8]) -> State {
        let buffered = || {
            let (core, buffer) = packed.split_at(packed.len() - self.block_size);
            (core, buffer[1..][..buffer[0].into()].to_vec())
        };
        match self.packing {
            Packing::Blocks { count_size } => {
                let (core, tail) = buffered();
                let (chain, count) = core.split_at(core.len() - count_size);
                let length = little_endian_64::<1>(count)[0] * self.block_size as u64 + tail.len() as u64;
                State { chain: chain.into(), length, tail }
            }
            Packing::Gost => {
                let (core, tail) = buffered();
                let length = little_endian_64::<1>(&core[32..])[0] / 8 + tail.len() as u64;
                State { chain: [&core[..32], &core[64..]].concat(), length, tail }
            }
            Packing::Sponge => {
                State { chain: complement_lanes(packed[..200].into()), length: 0, tail: vec![0; packed[200].into()] }
            }
            Packing::Iterated { word_size } => {
                let (words, rest) = packed.split_at(size_of::<OwnWords>());
                let chain = words.chunks(8).flat_map(|word| &word[..word_size]).copied().collect();
                State { chain, length: little_endian_64::<1>(rest)[0], tail: rest[8..].into() }
            }
        }
    }

    fn pack(&self, State { chain, length, tail }: State) -> Vec<u8> {
        let padded =
            |bytes: &[u8], size| bytes.iter().copied().chain(std::iter::repeat(0)).take(size).collect::<Vec<_>>();
        let (blocks, position) = (length / self.block_size as u64, [tail.len() as u8]);
        let buffer = [&position[..], &padded(&tail, self.block_size - 1)].concat();
        match self.packing {
            Packing::Blocks { count_size } => [chain, padded(&blocks.to_le_bytes(), count_size), buffer].concat(),
            Packing::Gost => [&chain[..32], &padded(&(blocks << 8).to_le_bytes(), 32), &chain[32..], &buffer].concat(),
            Packing::Sponge => [&complement_lanes(chain)[..], &position].concat(),
            Packing::Iterated { word_size } => {
                let words: Vec<_> = chain.chunks(word_size).flat_map(|word| padded(word, 8)).collect();
                [&padded(&words, size_of::<OwnWords>())[..], &length.to_le_bytes(), &tail].concat()
            }
        }
    }
}

/// PHP's Keccak keeps these lanes complemented, which saves it instructions.
fn complement_lanes(mut state: Vec<u8>) -> Vec<u8> {
    for lane in [1, 2, 8, 12, 17, 20] {
        state[8 * lane..][..8].iter_mut().for_each(|byte| *byte = !*byte);
    }
    state
}

struct Source<'a> {
    saved: &'a Array,
    index: i64,
    /// In PHP's structure.
    offset: usize,
}

impl<'a> Source<'a> {
    fn next<T>(&mut self, size: usize, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T, i64> {
        let field = self.saved.get_int(self.index).and_then(read).ok_or(WRONG_FIELD - self.offset as i64)?;
        (self.index, self.offset) = (self.index + 1, self.offset + size);
        Ok(field)
    }

    fn word(&mut self) -> Result<u32, i64> {
        self.next(4, |value| Some(value.as_int()? as u32))
    }

    fn words(&mut self, count: usize) -> Result<Vec<u8>, i64> {
        Ok((0..count).map(|_| self.word().map(u32::to_le_bytes)).collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn string(&mut self, size: usize) -> Result<&'a [u8], i64> {
        self.next(size, |value| value.as_str().map(Str::as_bytes).filter(|bytes| bytes.len() == size))
    }
}
