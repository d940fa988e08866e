//! Decompressing piece by piece.

use phpc_core::prelude::*;
use zlib_rs::{Inflate, InflateError, InflateFlush, Status};

const PIECE: usize = 16 << 10;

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
