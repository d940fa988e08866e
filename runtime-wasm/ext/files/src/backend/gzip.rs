use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_zlib::{Compression, Compressor, Decompressor, Flush, GZIP, Strategy};

use super::Backend;
use crate::stream::{SEEK_END, SEEK_SET, Traits};
use crate::{Stream, context, report};

const PIECE: i64 = 8192;

#[derive(Default)]
struct Reader {
    /// Read from the file but not decompressed yet.
    input: Vec<u8>,
    output: VecDeque<u8>,
    /// Of the member that is being read. A file may have several.
    member: Option<Decompressor>,
    /// Whether the file is compressed at all, once that is known.
    is_compressed: Option<bool>,
    is_finished: bool,
}

impl Reader {
    fn make_output(&mut self, ctx: &mut Ctx, file: &Stream) -> Result<()> {
        if self.input.len() < 2 {
            let piece = file.read(ctx, PIECE)?.unwrap_or_default();
            self.input.extend_from_slice(&piece);
            if !piece.is_empty() && self.input.len() < 2 {
                return Ok(());
            }
        }
        let has_header = self.input.starts_with(b"\x1f\x8b");
        self.is_finished = self.input.is_empty();
        if !*self.is_compressed.get_or_insert(has_header) {
            self.output.extend(self.input.drain(..));
        } else if self.member.is_none() && !has_header {
            self.is_finished = true;
        } else {
            let mut output = Str::new();
            let progress =
                self.member.get_or_insert_with(|| Decompressor::new(GZIP)).run(&self.input, &mut output, usize::MAX);
            self.output.extend(&output[..]);
            self.input.drain(..progress.as_ref().map_or(0, |progress| progress.consumed));
            self.is_finished |= progress.is_err();
            self.member.take_if(|_| progress.is_ok_and(|progress| progress.has_ended));
        }
        Ok(())
    }
}

/// A gzip file, for reading or for writing. A file that is not compressed reads as it is.
pub struct Gzip {
    file: Rc<Stream>,
    reader: RefCell<Reader>,
    compressor: Option<RefCell<Compressor>>,
}

impl Gzip {
    pub fn open(
        ctx: &mut Ctx,
        file: Rc<Stream>,
        mode: &[u8],
        context: Option<&Resource>,
    ) -> Result<Option<Rc<Stream>>> {
        let mut how = Compression { window: GZIP, ..Compression::DEFAULT };
        for letter in mode {
            match letter {
                b'0'..=b'9' => how.level = (letter - b'0').into(),
                b'f' => how.strategy = Strategy::Filtered,
                b'h' => how.strategy = Strategy::HuffmanOnly,
                b'R' => how.strategy = Strategy::Runs,
                b'F' => how.strategy = Strategy::Fixed,
                b'c' => return Ok(None),
                _ => {}
            }
        }
        if let Some(level) = context.and_then(|context| context::option(context, "zlib", "level")) {
            how.level = Some(level.to_int(ctx)?).filter(|level| (-1..=9).contains(level)).unwrap_or(how.level);
        }
        let compressor = (!mode.starts_with(b"r")).then(|| Compressor::new(how).into());
        let backend = Self { file, reader: RefCell::default(), compressor };
        Ok(Some(Stream::new(backend, mode, Traits { buffered: false, ..Traits::SEEKABLE })))
    }

    fn compress(&self, ctx: &mut Ctx, bytes: &[u8], flush: Flush) -> Result<bool> {
        let Some(compressor) = &self.compressor else { return Ok(false) };
        let compressed = compressor.borrow_mut().run(bytes, flush);
        Ok(self.file.write(ctx, &compressed)? == Some(compressed.len()))
    }

    /// Gives the count of bytes that were there.
    fn take(&self, ctx: &mut Ctx, count: usize, take: impl FnOnce(&[u8])) -> Result<usize> {
        let mut reader = self.reader.take();
        while reader.output.len() < count && !reader.is_finished {
            reader.make_output(ctx, &self.file)?;
        }
        let count = count.min(reader.output.len());
        take(&reader.output.make_contiguous()[..count]);
        reader.output.drain(..count);
        self.reader.replace(reader);
        Ok(count)
    }
}

impl Backend for Gzip {
    fn label(&self) -> &'static str {
        "ZLIB"
    }

    fn read(&self, ctx: &mut Ctx, stream: &Stream, buffer: &mut [u8]) -> Result<Option<usize>> {
        if self.compressor.is_some() {
            return Ok(None);
        }
        let count = self.take(ctx, buffer.len(), |bytes| buffer[..bytes.len()].copy_from_slice(bytes))?;
        if count < buffer.len() {
            stream.found_end();
        }
        Ok(Some(count))
    }

    fn write(&self, ctx: &mut Ctx, _: &Stream, bytes: &[u8]) -> Result<Option<usize>> {
        Ok(Some(if self.compress(ctx, bytes, Flush::None)? { bytes.len() } else { 0 }))
    }

    fn flush(&self, ctx: &mut Ctx) -> Result<bool> {
        self.compress(ctx, b"", Flush::Sync)
    }

    /// A reader goes back by starting again, and a writer goes forward by writing zeroes.
    fn seek(&self, ctx: &mut Ctx, stream: &Stream, offset: i64, whence: i64) -> Result<bool> {
        if whence == SEEK_END {
            return report::refuse(ctx, "SEEK_END is not supported");
        }
        let mut left = offset;
        if self.compressor.is_some() {
            left = offset.saturating_sub(stream.position());
        } else if offset >= stream.position() + stream.buffered_length() as i64 {
            left -= stream.position() + stream.buffered_length() as i64;
        } else if offset >= 0 && self.file.seek(ctx, 0, SEEK_SET)? {
            self.reader.take();
        } else {
            return Ok(false);
        }
        while left > 0 {
            let count = left.min(PIECE) as usize;
            let has_more = self.compress(ctx, &vec![0; count], Flush::None)? || self.take(ctx, count, |_| ())? == count;
            left = if has_more { left - count as i64 } else { 0 };
        }
        if left == 0 {
            stream.set_position(offset);
        }
        Ok(left == 0)
    }

    fn can_lock(&self, ctx: &mut Ctx) -> Result<bool> {
        self.file.backend().can_lock(ctx)
    }

    fn lock(&self, ctx: &mut Ctx, operation: i64) -> Result<Result<(), bool>> {
        self.file.backend().lock(ctx, operation)
    }

    /// PHP tells of the file underneath, which zlib reads behind its back.
    fn metadata(&self) -> Option<Array> {
        let fields = [("timed_out", false), ("blocked", true), ("eof", false)];
        Some(fields.into_iter().map(|(name, flag)| (Key::from(name), Value::Bool(flag))).collect())
    }

    fn needs_closing(&self) -> bool {
        true
    }

    fn close(&self, ctx: &mut Ctx) -> Result<()> {
        self.compress(ctx, b"", Flush::Finish)?;
        self.file.close(ctx)
    }
}
