//! Reading a request's arguments from the program's memory.

use std::ffi::OsStr;
use std::io;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use phpc_abi::service::ARGUMENT_COUNT;
use rustix::io::Errno;

/// The arguments of a request. They come from the program, so every address is checked.
pub(super) struct Arguments<'a> {
    words: [i64; ARGUMENT_COUNT],
    memory: &'a mut [u8],
}

impl<'a> Arguments<'a> {
    pub fn at(memory: &'a mut [u8], address: u32) -> io::Result<Self> {
        let words =
            memory.get(address as usize..).and_then(|rest| rest.as_chunks().0.first_chunk()).ok_or(Errno::FAULT)?;
        Ok(Self { words: words.map(i64::from_le_bytes), memory })
    }

    pub fn number(&self, index: usize) -> i64 {
        self.words[index]
    }

    pub fn set_number(&mut self, index: usize, number: i64) {
        self.words[index] = number;
    }

    pub fn flag(&self, index: usize) -> bool {
        self.words[index] != 0
    }

    fn span(&self, index: usize) -> Range<usize> {
        let (start, length) = ((self.words[index] >> 32) as u32 as usize, self.words[index] as u32 as usize);
        start..start + length
    }

    pub fn bytes(&self, index: usize) -> io::Result<&[u8]> {
        Ok(self.memory.get(self.span(index)).ok_or(Errno::FAULT)?)
    }

    pub fn buffer(&mut self, index: usize) -> io::Result<&mut [u8]> {
        let span = self.span(index);
        Ok(self.memory.get_mut(span).ok_or(Errno::FAULT)?)
    }

    pub fn path(&self, index: usize) -> io::Result<&Path> {
        Ok(Path::new(OsStr::from_bytes(self.bytes(index)?)))
    }

    /// Texts that each end with a zero byte.
    pub fn texts(&self, index: usize) -> io::Result<impl Iterator<Item = &[u8]>> {
        Ok(self.bytes(index)?.split_inclusive(|&byte| byte == 0).map(|text| &text[..text.len() - 1]))
    }

    pub fn memory(&mut self) -> &mut [u8] {
        self.memory
    }
}
