//! The output's initial memory, above the shadow stack.

use wasm_encoder::{ConstExpr, DataSection};

use crate::error::{Error, Result, malformed};

/// Engines take 100,000 data segments and a module of a gibibyte.
const MAX_SEGMENTS: usize = 50_000;
const MAX_SIZE: usize = 1 << 30;
/// A shorter run of zeroes takes less room than the header of another segment.
const MIN_GAP: usize = 12;

pub struct Image {
    start: u32,
    bytes: Vec<u8>,
}

impl Image {
    pub fn new(start: u32) -> Self {
        Self { start, bytes: Vec::new() }
    }

    pub fn end(&self) -> u32 {
        self.start + self.bytes.len() as u32
    }

    /// Gives the address of `size` new zeroes.
    pub fn reserve(&mut self, size: usize, alignment: u32) -> Result<u32> {
        let address = self.end().next_multiple_of(alignment);
        let length = (address - self.start) as usize + size;
        if length > MAX_SIZE {
            return Err(Error::TooLarge);
        }
        self.bytes.resize(length, 0);
        Ok(address)
    }

    pub fn append(&mut self, bytes: &[u8], alignment: u32) -> Result<u32> {
        let address = self.reserve(bytes.len(), alignment)?;
        self.write(address, bytes)?;
        Ok(address)
    }

    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        let offset = address.wrapping_sub(self.start) as usize;
        match self.bytes.get_mut(offset..offset + bytes.len()) {
            Some(place) => place.copy_from_slice(bytes),
            None => return malformed("data lies outside the memory that was reserved for it"),
        }
        Ok(())
    }

    /// Leaves out the longer runs of zeroes.
    pub fn section(&self) -> DataSection {
        let mut gap = MIN_GAP;
        let mut runs = self.runs(gap);
        while runs.len() > MAX_SEGMENTS {
            gap *= 4;
            runs = self.runs(gap);
        }
        let mut section = DataSection::new();
        for run in runs {
            let address = ConstExpr::i32_const((self.start + run.start as u32) as i32);
            section.active(0, &address, self.bytes[run].iter().copied());
        }
        section
    }

    fn runs(&self, gap: usize) -> Vec<std::ops::Range<usize>> {
        let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
        for (offset, _) in self.bytes.iter().enumerate().filter(|(_, byte)| **byte != 0) {
            match runs.last_mut() {
                Some(run) if offset - run.end < gap => run.end = offset + 1,
                _ => runs.push(offset..offset + 1),
            }
        }
        runs
    }
}
