//! Reads `multipart/form-data` (RFC 7578) from a stream, in bounded memory.
//!
//! A stricter parser would not do: applications see what PHP makes of bare line feeds, of odd quoting and of a body
//! that breaks off.

#![forbid(unsafe_code)]

mod parameters;

use memchr::{memchr, memmem};

pub use self::parameters::{BoundaryError, boundary};

/// How much is asked of the source at once. A longer line is taken in pieces.
const BLOCK: usize = 1 << 16;
/// What the headers of a part hold beyond this is dropped.
const MOST_HEADER_BYTES: usize = 1 << 16;

/// The headers of a part.
#[derive(Debug, Default)]
pub struct Part(Vec<Vec<u8>>);

impl Part {
    pub fn header(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find_map(|line| {
            let (start, rest) = line.split_at(memchr(b':', line)?);
            start.eq_ignore_ascii_case(name.as_bytes()).then(|| rest[1..].trim_ascii_start())
        })
    }

    /// A parameter of `Content-Disposition`, such as `name`.
    pub fn disposition(&self, parameter: &str) -> Option<Vec<u8>> {
        parameters::find(self.header("Content-Disposition")?, parameter)
    }
}

pub struct Reader<S> {
    /// Fills some of a buffer and gives the count, which is zero at the end.
    source: S,
    /// A line feed, two dashes and the boundary.
    delimiter: Vec<u8>,
    buffer: Vec<u8>,
    /// Where the bytes that have not been handed out begin.
    start: usize,
    end: usize,
}

impl<S: FnMut(&mut [u8]) -> usize> Reader<S> {
    pub fn new(boundary: &[u8], source: S) -> Self {
        let delimiter = [b"\n--", boundary].concat();
        Self { source, buffer: vec![0; BLOCK + 2 * delimiter.len()], delimiter, start: 0, end: 0 }
    }

    fn pending(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Gives false if the source has ended or the buffer is full.
    fn read_more(&mut self) -> bool {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let room = &mut self.buffer[self.end..];
        let count = if room.is_empty() { 0 } else { (self.source)(room) };
        self.end += count;
        count > 0
    }

    fn take(&mut self, count: usize) -> &[u8] {
        self.start += count;
        &self.buffer[self.start - count..self.start]
    }

    fn line(&mut self) -> Option<Vec<u8>> {
        let mut searched = 0;
        loop {
            if let Some(at) = memchr(b'\n', &self.pending()[searched..]) {
                let line = &self.take(searched + at + 1)[..searched + at];
                return Some(line.strip_suffix(b"\r").unwrap_or(line).to_vec());
            }
            searched = self.pending().len();
            if !self.read_more() {
                return (searched == self.buffer.len()).then(|| self.take(searched).to_vec());
            }
        }
    }

    /// Skips to the next part, and reads its headers.
    pub fn next_part(&mut self) -> Option<Part> {
        while self.line()? != self.delimiter[1..] {}
        let (mut lines, mut size) = (Vec::<Vec<u8>>::new(), 0);
        while let Some(mut line) = self.line().filter(|line| !line.is_empty()) {
            size += line.len();
            line.truncate(memchr(0, &line).unwrap_or(line.len()));
            let is_continuation = line.first().is_some_and(u8::is_ascii_whitespace) || !line.contains(&b':');
            match lines.last_mut() {
                _ if size > MOST_HEADER_BYTES => {}
                Some(last) if is_continuation => last.append(&mut line),
                None if is_continuation => {}
                _ => lines.push(line),
            }
        }
        Some(Part(lines))
    }

    /// The next piece of the part's contents. It is empty when there is no more.
    pub fn contents(&mut self) -> &[u8] {
        let length = loop {
            let pending = self.pending();
            if let Some(at) = memmem::find(pending, &self.delimiter) {
                break at;
            }
            // What follows may be the start of the delimiter, and its carriage return.
            if let certain @ 1.. = pending.len().saturating_sub(self.delimiter.len()) {
                return self.take(certain);
            }
            if !self.read_more() {
                let pending = self.pending();
                match (0..pending.len()).find(|&at| self.delimiter.starts_with(&pending[at..])) {
                    Some(at) => break at,
                    None => return self.take(self.end - self.start),
                }
            }
        };
        let length = length - usize::from(self.pending()[..length].ends_with(b"\r"));
        self.take(length)
    }

    /// After the last of [`Self::contents`]: whether a boundary ended them, and not the end of the source.
    pub fn is_whole(&self) -> bool {
        let pending = self.pending();
        pending.strip_prefix(b"\r").unwrap_or(pending).starts_with(&self.delimiter)
    }
}
