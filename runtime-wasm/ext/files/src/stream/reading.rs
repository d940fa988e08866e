//! Reading by count, by line and to the end. When a backend is asked, and for how much, is as in PHP, since wrapper
//! classes see it and `feof` depends on it.

use phpc_core::prelude::*;

use super::Stream;
use crate::backend::User;
use crate::filter::{Flush, Outcome};

ini_settings! {
    static AUTO_DETECT_LINE_ENDINGS = "auto_detect_line_endings", "0", extension = "standard", on_change = deprecate_detection;
}

fn deprecate_detection(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    if phpc_core::ini::parse_flag(value) {
        ctx.deprecated("auto_detect_line_endings is deprecated")?;
    }
    Ok(true)
}

/// What has been read from the backend but not yet by the program.
#[derive(Default)]
pub(super) struct Buffer {
    /// Never shortened, so that filling it again needs no zeroing.
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    /// The byte that ends a line, once that is settled.
    line_end: Option<u8>,
}

impl Buffer {
    pub fn clear(&mut self) {
        (self.start, self.end) = (0, 0);
    }

    fn pending(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    fn room(&mut self, size: usize) -> &mut [u8] {
        if self.bytes.len() - self.end < size && self.start > 0 {
            self.bytes.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.bytes.len() - self.end < size {
            self.bytes.resize(self.end + size, 0);
        }
        &mut self.bytes[self.end..][..size]
    }

    fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.end += bytes.len();
    }

    /// The length of the first line, if its end is there.
    fn line_length(&mut self) -> Option<usize> {
        if self.line_end.is_none() {
            let pending = self.pending();
            self.line_end = Some(match AUTO_DETECT_LINE_ENDINGS.flag() {
                true if matches!(
                    pending[memchr::memchr2(b'\r', b'\n', pending)?..],
                    [b'\r', b'\n', ..] | [b'\n', ..]
                ) =>
                {
                    b'\n'
                }
                true => b'\r',
                false => b'\n',
            });
        }
        memchr::memchr(self.line_end?, self.pending()).map(|at| at + 1)
    }
}

/// The byte that ends the lines of a whole file.
pub fn line_end_of(text: &[u8]) -> u8 {
    let first = memchr::memchr2(b'\r', b'\n', text).filter(|_| AUTO_DETECT_LINE_ENDINGS.flag());
    if first.is_some_and(|at| text[at] == b'\r' && text.get(at + 1) != Some(&b'\n')) { b'\r' } else { b'\n' }
}

impl Stream {
    pub(crate) fn buffered_length(&self) -> usize {
        self.buffer.borrow().pending().len()
    }

    pub(super) fn take_buffered<T>(&self, most: usize, take: impl FnOnce(&[u8]) -> T) -> T {
        let mut buffer = self.buffer.borrow_mut();
        let count = most.min(buffer.pending().len());
        let taken = take(&buffer.pending()[..count]);
        buffer.start += count;
        self.advance(count);
        taken
    }

    /// Empties the buffer without moving the position, for a new filter to see.
    pub(crate) fn withdraw_buffered(&self) -> Str {
        let mut buffer = self.buffer.borrow_mut();
        let pending = buffer.pending().into();
        buffer.clear();
        pending
    }

    pub(crate) fn add_to_buffer(&self, pieces: &[Str]) {
        pieces.iter().for_each(|piece| self.buffer.borrow_mut().push(piece));
    }

    /// Tries to have `wanted` bytes in the buffer. Gives false on an error.
    fn fill(&self, ctx: &mut Ctx, wanted: usize) -> Result<bool> {
        if !self.read_filters.is_empty() {
            return self.fill_through_filters(ctx, wanted.min(self.chunk_size()));
        }
        if self.buffered_length() >= wanted {
            return Ok(true);
        }
        let mut buffer = self.buffer.take();
        let outcome = self.backend.read(ctx, self, buffer.room(self.chunk_size()));
        buffer.end += outcome.ok().flatten().unwrap_or(0);
        self.buffer.replace(buffer);
        Ok(outcome?.is_some())
    }

    fn fill_through_filters(&self, ctx: &mut Ctx, wanted: usize) -> Result<bool> {
        let mut chunk = vec![0; self.chunk_size()];
        while !self.has_ended.get() && self.buffered_length() < wanted {
            let count = match self.backend.read(ctx, self, &mut chunk)? {
                None if self.buffered_length() == 0 => return Ok(false),
                count => count.unwrap_or(0),
            };
            let (input, flush) = match count {
                0 => (Vec::new(), Flush::Partial),
                _ => (vec![chunk[..count].into()], Flush::None),
            };
            match self.read_filters.run(ctx, self, 0, input, if self.has_ended.get() { Flush::Final } else { flush })?.0
            {
                Outcome::Passed(pieces) => self.add_to_buffer(&pieces),
                Outcome::Hungry => {}
                Outcome::Failed => {
                    self.found_end();
                    self.has_failed.set(true);
                    return Ok(false);
                }
            }
            if count == 0 {
                break;
            }
        }
        Ok(true)
    }

    pub(crate) fn read_into(&self, ctx: &mut Ctx, target: &mut [u8]) -> Result<Option<usize>> {
        let take = |target: &mut [u8]| {
            self.take_buffered(target.len(), |bytes| {
                target[..bytes.len()].copy_from_slice(bytes);
                bytes.len()
            })
        };
        let mut done = take(target);
        while done < target.len() {
            let (rest, traits) = (&mut target[done..], self.traits());
            let is_whole_chunks = rest.len() > self.chunk_size() && traits.fills_reads;
            let count =
                if self.read_filters.is_empty() && (!traits.buffered || self.chunk_size() == 1 || is_whole_chunks) {
                    let length = if is_whole_chunks && traits.buffered {
                        rest.len() - rest.len() % self.chunk_size()
                    } else {
                        rest.len()
                    };
                    self.backend.read(ctx, self, &mut rest[..length])?.inspect(|&count| self.advance(count))
                } else {
                    self.fill(ctx, rest.len())?.then(|| take(rest))
                };
            match count {
                None if done == 0 => return Ok(None),
                None | Some(0) => break,
                Some(count) => done += count,
            }
            if !traits.fills_reads {
                break;
            }
        }
        Ok(Some(done))
    }

    /// At most `length` bytes.
    pub fn read(&self, ctx: &mut Ctx, length: i64) -> Result<Option<Str>> {
        if length <= self.buffered_length() as i64 {
            return Ok(Some(self.take_buffered(length as usize, |bytes| bytes.into())));
        }
        let mut bytes = Str::with_size(length as u64);
        bytes.resize(length as usize, 0);
        let Some(count) = self.read_into(ctx, bytes.make_mut())? else { return Ok(None) };
        bytes.resize(count, 0);
        bytes.shrink_to_fit();
        Ok(Some(bytes))
    }

    /// Hands what is left, or `limit` bytes of it, to `sink` piece by piece until that refuses one. Gives the count.
    pub fn pour(
        &self,
        ctx: &mut Ctx,
        limit: Option<i64>,
        sink: &mut dyn FnMut(&mut Ctx, &[u8]) -> Result<bool>,
    ) -> Result<Option<i64>> {
        let (mut chunk, mut total) = (vec![0; super::DEFAULT_CHUNK_SIZE], 0);
        while limit != Some(total) {
            let size = limit.map_or(chunk.len(), |limit| (limit - total).min(chunk.len() as i64) as usize);
            match self.read_into(ctx, &mut chunk[..size])? {
                None if total == 0 => return Ok(None),
                None | Some(0) => break,
                Some(count) if sink(ctx, &chunk[..count])? => total += count as i64,
                Some(_) => return Ok(None),
            }
        }
        Ok(Some(total))
    }

    /// What is left, or `limit` bytes of it.
    pub fn read_to_end(&self, ctx: &mut Ctx, limit: Option<i64>) -> Result<Str> {
        let is_short = limit.is_some_and(|limit| limit < 4 * super::DEFAULT_CHUNK_SIZE as i64);
        let size = if is_short { None } else { self.backend.status(ctx)?.map(|status| status.size) };
        // A wrapper class may claim any size.
        let left =
            size.filter(|_| self.backend_as::<User>().is_none()).map_or(0, |size| (size - self.position()).max(0));
        let limit = limit.unwrap_or(i64::MAX);
        let mut wanted = left.saturating_add(super::DEFAULT_CHUNK_SIZE as i64).min(limit);
        let (mut bytes, mut length) = (Str::with_size(wanted as u64), 0);
        while (length as i64) < limit && !(is_short && self.is_at_end(ctx)?) {
            bytes.resize(length + wanted as usize, 0);
            match self.read_into(ctx, &mut bytes.make_mut()[length..])? {
                None | Some(0) => break,
                Some(count) => length += count,
            }
            wanted = (limit - length as i64).min(super::DEFAULT_CHUNK_SIZE as i64);
        }
        bytes.resize(length, 0);
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    /// Reads a file for `include`, which stops at the size that the stream claims.
    pub(crate) fn read_source(&self, ctx: &mut Ctx) -> Result<Option<Str>> {
        let size = self
            .backend
            .status(ctx)?
            .map(|status| status.size)
            .filter(|&size| size > 0 && self.read_filters.is_empty());
        let mut source = Str::new();
        let total = self.pour(ctx, size, &mut |_, bytes| {
            source.push_bytes(bytes);
            Ok(true)
        })?;
        Ok(total.map(|_| source))
    }

    /// A line with its ending, of at most `limit` bytes. `None` if nothing is left.
    pub fn read_line(&self, ctx: &mut Ctx, limit: Option<i64>) -> Result<Option<Str>> {
        let mut left = limit.map_or(usize::MAX, |limit| limit.try_into().unwrap_or(usize::MAX));
        let mut line: Option<Str> = None;
        while left > 0 {
            if self.buffered_length() == 0 {
                if !self.has_ended.get() && !self.fill(ctx, left.min(self.chunk_size()))? && self.has_failed.get() {
                    return Ok(None);
                }
                if self.buffered_length() == 0 {
                    break;
                }
            }
            let length = self.buffer.borrow_mut().line_length();
            self.take_buffered(length.unwrap_or(left).min(left), |bytes| {
                left -= bytes.len();
                match &mut line {
                    Some(line) => line.push_bytes(bytes),
                    None => line = Some(bytes.into()),
                }
            });
            if length.is_some() {
                break;
            }
        }
        Ok(line)
    }

    /// What comes before `ending`, which is skipped, or else `limit` bytes.
    pub(crate) fn read_record(&self, ctx: &mut Ctx, limit: usize, ending: &[u8]) -> Result<Option<Str>> {
        let find = |from: usize| {
            let buffer = self.buffer.borrow();
            let window = buffer.pending().get(from..limit.min(buffer.pending().len()))?;
            memchr::memmem::find(window, ending).filter(|_| !ending.is_empty()).map(|at| from + at)
        };
        let mut found = find(0);
        while found.is_none() && self.buffered_length() < limit {
            let before = self.buffered_length();
            if !self.fill(ctx, before + (limit - before).min(self.chunk_size()))? && self.has_failed.get() {
                return Ok(None);
            }
            if self.buffered_length() == before {
                break;
            }
            found = find(before.saturating_sub(ending.len()));
        }
        let buffered = self.buffered_length();
        if found.is_none() && buffered < limit && (buffered == 0 || !self.has_ended.get()) {
            return Ok(None);
        }
        let record = self.take_buffered(found.unwrap_or(limit), |bytes| bytes.into());
        self.take_buffered(found.map_or(0, |_| ending.len()), |_| ());
        Ok(Some(record))
    }

    pub fn is_at_end(&self, ctx: &mut Ctx) -> Result<bool> {
        if self.buffered_length() > 0 {
            return Ok(false);
        }
        if !self.has_ended.get() && !self.traits().is_directory && self.backend.has_ended(ctx)? {
            self.found_end();
        }
        Ok(self.has_ended.get())
    }

    pub fn next_entry(&self, ctx: &mut Ctx) -> Result<Option<Str>> {
        let name = self.backend.next_entry(ctx)?;
        self.has_ended.set(name.is_none());
        Ok(name)
    }
}
