use phpc_core::prelude::*;

use super::Backend;
use crate::Stream;

/// `php://output`, which writes as `echo` does.
pub struct Printer;

impl Backend for Printer {
    fn label(&self) -> &'static str {
        "Output"
    }

    fn read(&self, _: &mut Ctx, stream: &Stream, _: &mut [u8]) -> Result<Option<usize>> {
        stream.found_end();
        Ok(None)
    }

    fn write(&self, ctx: &mut Ctx, _: &Stream, bytes: &[u8]) -> Result<Option<usize>> {
        ctx.echo(bytes).map(|()| Some(bytes.len()))
    }
}
