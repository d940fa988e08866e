//! Compressing and decompressing piece by piece. A *window* is zlib's number for both the size of the window and the
//! container: negative for none, 16 more for gzip, and for reading 32 more for either container.

use phpc_core::prelude::*;
pub use zlib_rs::DeflateFlush as Flush;
use zlib_rs::{Deflate, DeflateConfig, Inflate, InflateError, InflateFlush, Status};

pub const RAW: i64 = -15;
pub const ZLIB: i64 = 15;
pub const GZIP: i64 = 31;

const PIECE: usize = 16 << 10;

#[derive(Clone, Copy)]
pub struct Compression {
    pub level: i64,
    pub window: i64,
    pub memory: i64,
    pub strategy: i64,
}

impl Compression {
    pub const DEFAULT: Self = Self { level: -1, window: ZLIB, memory: 8, strategy: 0 };
}

pub struct Compressor {
    stream: Deflate,
    has_ended: bool,
}

impl Compressor {
    pub fn takes(window: i64) -> bool {
        matches!(window, -15..=-9 | 8..=15 | 25..=31)
    }

    /// Each number must be in zlib's range.
    pub fn new(how: Compression) -> Self {
        let config = DeflateConfig {
            level: how.level as i32,
            window_bits: how.window as i32,
            mem_level: how.memory as i32,
            strategy: (how.strategy as i32).try_into().unwrap_or_default(),
            ..DeflateConfig::default()
        };
        Self { stream: Deflate::new_with_config(config), has_ended: false }
    }

    pub(crate) fn set_dictionary(&mut self, dictionary: &[u8]) -> bool {
        self.stream.set_dictionary(dictionary).is_ok()
    }

    /// Input after the end starts a new stream.
    pub fn run(&mut self, mut input: &[u8], flush: Flush) -> Str {
        let (mut output, mut piece) = (Str::new(), vec![0; PIECE]);
        if std::mem::take(&mut self.has_ended) {
            self.stream.reset();
        }
        loop {
            let (taken, given) = (self.stream.total_in(), self.stream.total_out());
            let status = self.stream.compress(input, &mut piece, flush);
            let given = (self.stream.total_out() - given) as usize;
            input = &input[(self.stream.total_in() - taken) as usize..];
            output.push_bytes(&piece[..given]);
            self.has_ended = status == Ok(Status::StreamEnd);
            if status != Ok(Status::Ok) || input.is_empty() && given < PIECE {
                return output;
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Damaged,
    TooLong,
    NeedsDictionary,
    WrongDictionary,
}

impl Fault {
    pub fn message(self) -> &'static str {
        match self {
            Self::Damaged => "data error",
            Self::TooLong => "insufficient memory",
            Self::NeedsDictionary | Self::WrongDictionary => "need dictionary",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Progress {
    pub consumed: usize,
    pub has_ended: bool,
}

pub struct Decompressor {
    stream: Inflate,
    /// For when the header asks for one.
    dictionary: Option<Str>,
}

impl Decompressor {
    pub fn takes(window: i64) -> bool {
        matches!(window, -15..=-8 | 0 | 8..=16 | 24..=32 | 40..=47)
    }

    pub fn new(window: i64) -> Self {
        Self { stream: Inflate::new(window >= 0, window.unsigned_abs() as u8), dictionary: None }
    }

    pub(crate) fn with_dictionary(window: i64, dictionary: Option<Str>) -> Self {
        let mut this = Self::new(window);
        this.dictionary =
            dictionary.filter(|dictionary| window >= 0 || this.stream.set_dictionary(dictionary).is_err());
        this
    }

    pub(crate) fn total_consumed(&self) -> u64 {
        self.stream.total_in()
    }

    /// Fails if the output would pass `limit` bytes.
    pub fn run(&mut self, input: &[u8], output: &mut Str, limit: usize) -> Result<Progress, Fault> {
        let (mut piece, start) = (vec![0; PIECE], self.stream.total_in());
        let consumed = |stream: &Inflate| (stream.total_in() - start) as usize;
        loop {
            let (rest, before) = (&input[consumed(&self.stream)..], self.stream.total_out());
            let status = self.stream.decompress(rest, &mut piece, InflateFlush::SyncFlush);
            let given = (self.stream.total_out() - before) as usize;
            output.push_bytes(&piece[..given]);
            match status {
                _ if output.len() > limit => return Err(Fault::TooLong),
                Ok(Status::Ok) if given == PIECE => {}
                Ok(status) => {
                    return Ok(Progress { consumed: consumed(&self.stream), has_ended: status == Status::StreamEnd });
                }
                Err(InflateError::NeedDict { .. }) => {
                    let dictionary = self.dictionary.take().ok_or(Fault::NeedsDictionary)?;
                    self.stream.set_dictionary(&dictionary).or(Err(Fault::WrongDictionary))?;
                }
                Err(_) => return Err(Fault::Damaged),
            }
        }
    }
}
