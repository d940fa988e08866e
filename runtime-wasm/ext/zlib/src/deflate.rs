//! A DEFLATE compressor (RFC 1951) that makes each choice as zlib does, and so gives PHP's very bytes. Programs compare
//! and hash those, and every Rust crate chooses otherwise.

mod block;
mod huffman;
mod matching;

use zlib_rs::adler32::adler32;
use zlib_rs::crc32::crc32;

use self::block::Blocks;
use self::matching::Matcher;
use crate::ZLIB;

/// How much of what it holds back the compressor must give, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flush {
    None,
    Block,
    Partial,
    Sync,
    Full,
    Finish,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strategy {
    Default,
    Filtered,
    HuffmanOnly,
    Runs,
    Fixed,
}

#[derive(Clone, Copy)]
pub struct Compression {
    /// From 0 to 9, or -1 for the usual one.
    pub level: i64,
    pub window: i64,
    /// From 1 to 9.
    pub memory: i64,
    pub strategy: Strategy,
}

impl Compression {
    pub const DEFAULT: Self = Self { level: -1, window: ZLIB, memory: 8, strategy: Strategy::Default };

    fn level(self) -> usize {
        self.level.try_into().unwrap_or(6)
    }

    fn window_bits(self) -> u32 {
        (self.window.unsigned_abs() as u32 & 15).max(9)
    }

    fn container(self) -> Container {
        match self.window {
            ..0 => Container::None,
            0..16 => Container::Zlib,
            _ => Container::Gzip,
        }
    }

    /// What a header says of the effort, from 0 for the least to 3.
    fn effort(self) -> u16 {
        match self.level() {
            _ if self.strategy >= Strategy::HuffmanOnly => 0,
            0..2 => 0,
            2..6 => 1,
            6 => 2,
            _ => 3,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    None,
    Zlib,
    Gzip,
}

pub struct Compressor {
    how: Compression,
    matcher: Matcher,
    blocks: Blocks,
    /// The checksum of the dictionary.
    dictionary: Option<u32>,
    checksum: u32,
    length: u32,
    /// Nothing until the header is written.
    last_flush: Option<Flush>,
}

impl Compressor {
    pub fn takes(window: i64) -> bool {
        matches!(window, -15..=-9 | 8..=15 | 25..=31)
    }

    pub fn new(how: Compression) -> Self {
        let checksum = (how.container() == Container::Zlib).into();
        let (matcher, blocks) = (Matcher::new(how), Blocks::new(how));
        Self { how, matcher, blocks, dictionary: None, checksum, length: 0, last_flush: None }
    }

    /// As in PHP, gzip goes without: its header cannot name one.
    pub(crate) fn with_dictionary(mut self, dictionary: &[u8]) -> Self {
        if self.how.container() != Container::Gzip && !dictionary.is_empty() {
            self.dictionary = Some(adler32(1, dictionary));
            self.matcher.learn(dictionary);
        }
        self
    }

    /// Input after the end starts a new stream.
    pub fn run(&mut self, input: &[u8], flush: Flush) -> Vec<u8> {
        if self.last_flush == Some(Flush::Finish) {
            *self = Self::new(self.how);
        }
        match self.last_flush.replace(flush) {
            None => self.write_header(),
            Some(last) if input.is_empty() && flush <= last => return Vec::new(),
            Some(_) => {}
        }
        self.length = self.length.wrapping_add(input.len() as u32);
        match self.how.container() {
            Container::None => {}
            Container::Zlib => self.checksum = adler32(self.checksum, input),
            Container::Gzip => self.checksum = crc32(self.checksum, input),
        }
        self.matcher.run(input, flush, &mut self.blocks);
        match flush {
            Flush::None | Flush::Block => {}
            Flush::Partial => self.blocks.write_empty_fixed(),
            Flush::Sync | Flush::Full => self.blocks.write_stored(b"", false),
            Flush::Finish => self.write_trailer(),
        }
        self.blocks.bits.take_whole_bytes()
    }

    fn write_header(&mut self) {
        let (how, bits) = (self.how, &mut self.blocks.bits);
        match how.container() {
            Container::None => {}
            Container::Zlib => {
                let method = 8 | (how.window_bits() as u16 - 8) << 4;
                let header = method << 8 | how.effort() << 6 | u16::from(self.dictionary.is_some()) << 5;
                bits.write_bytes(&(header + 31 - header % 31).to_be_bytes());
                self.dictionary.inspect(|checksum| bits.write_bytes(&checksum.to_be_bytes()));
            }
            Container::Gzip => {
                const UNIX: u8 = 3;
                let effort = if how.level == 9 { 2 } else { 4 * u8::from(how.effort() == 0) };
                bits.write_bytes(&[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, effort, UNIX]);
            }
        }
    }

    fn write_trailer(&mut self) {
        let bits = &mut self.blocks.bits;
        match self.how.container() {
            Container::None => bits.write_bytes(b""),
            Container::Zlib => bits.write_bytes(&self.checksum.to_be_bytes()),
            Container::Gzip => bits.write_bytes([self.checksum, self.length].map(u32::to_le_bytes).as_flattened()),
        }
    }
}
