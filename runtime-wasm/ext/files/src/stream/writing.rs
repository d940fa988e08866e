//! Writing. Nothing waits in the stream itself, only in its filters.

use phpc_core::prelude::*;

use super::Stream;
use crate::filter::{Flush, Outcome};
use crate::report;

impl Stream {
    /// Gives the count of bytes that were taken.
    pub fn write(&self, ctx: &mut Ctx, bytes: &[u8]) -> Result<Option<usize>> {
        if bytes.is_empty() {
            return Ok(Some(0));
        }
        if !self.traits().writable {
            return report::notice(ctx, "Stream is not writable").map(|()| None);
        }
        let count = match self.write_filters.is_empty() {
            true => self.write_unfiltered(ctx, bytes)?,
            false => self.write_filtered(ctx, vec![bytes.into()], Flush::None)?,
        };
        self.was_written.update(|was_written| was_written || count != Some(0));
        Ok(count)
    }

    pub(crate) fn write_unfiltered(&self, ctx: &mut Ctx, bytes: &[u8]) -> Result<Option<usize>> {
        self.unread(ctx)?;
        let mut done = 0;
        while done < bytes.len() {
            match self.backend.write(ctx, self, &bytes[done..])? {
                None if done == 0 => return Ok(None),
                None | Some(0) => break,
                Some(count) => {
                    done += count;
                    self.advance(count);
                }
            }
        }
        Ok(Some(done))
    }

    fn write_filtered(&self, ctx: &mut Ctx, input: Vec<Str>, flush: Flush) -> Result<Option<usize>> {
        let (outcome, consumed) = self.write_filters.run(ctx, self, 0, input, flush)?;
        let mut count = Some(consumed);
        match outcome {
            Outcome::Passed(pieces) => {
                for piece in pieces {
                    count = self.write_unfiltered(ctx, &piece)?.and(count);
                }
            }
            Outcome::Hungry => {}
            Outcome::Failed => count = None,
        }
        Ok(count)
    }

    fn flush_all(&self, ctx: &mut Ctx, flush: Flush) -> Result<bool> {
        if !self.write_filters.is_empty() {
            self.write_filtered(ctx, Vec::new(), flush)?;
        }
        self.was_written.set(false);
        self.backend.flush(ctx)
    }

    pub fn flush(&self, ctx: &mut Ctx) -> Result<bool> {
        self.flush_all(ctx, Flush::Partial)
    }

    pub(super) fn finish_writing(&self, ctx: &mut Ctx) -> Result<()> {
        self.flush_all(ctx, Flush::Final).map(drop)
    }
}
