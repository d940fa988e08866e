//! The stack of buffers, and the way that output takes down through their handlers.

use std::cell::Cell;

use phpc_core::output::{self, Interceptor};
use phpc_core::prelude::*;

use crate::{
    PHP_OUTPUT_HANDLER_CLEAN as CLEAN, PHP_OUTPUT_HANDLER_DISABLED as DISABLED, PHP_OUTPUT_HANDLER_FINAL as FINAL,
    PHP_OUTPUT_HANDLER_PROCESSED as PROCESSED, PHP_OUTPUT_HANDLER_START as START,
    PHP_OUTPUT_HANDLER_STARTED as STARTED, PHP_OUTPUT_HANDLER_WRITE as WRITE,
};

#[derive(Clone)]
pub struct Handler {
    pub name: Str,
    pub callable: Callable,
}

/// A builtin handler: it takes the contents and the phase.
pub type Filter = fn(&[u8], i64) -> Str;

pub struct Buffer {
    pub contents: Str,
    pub flags: i64,
    handler: Option<Handler>,
    filter: Option<(&'static str, Filter)>,
    /// The handler runs whenever there is this much.
    chunk_size: Option<usize>,
    /// The size that PHP would have allocated, which `ob_get_status` shows.
    nominal_size: usize,
}

static BUFFERS: Global<Cell<Vec<Buffer>>> = Global::new(Cell::new(Vec::new()));
/// While a handler runs: whether it has printed anything.
static IN_HANDLER: Global<Cell<Option<bool>>> = Global::new(Cell::new(None));
static INTERCEPTOR: Interceptor = Interceptor {
    write: |ctx, bytes| write_below(ctx, usize::MAX, bytes),
    finish: |ctx| end_all(ctx, FINAL),
    discard: |ctx| end_all(ctx, FINAL | CLEAN),
};

fn nominal_step(size: usize) -> usize {
    if size == 0 { 0x4000 } else { size.checked_next_multiple_of(0x1000).unwrap_or(size) }
}

impl Buffer {
    pub fn new(handler: Option<Handler>, chunk_size: i64, flags: i64) -> Self {
        /// The bits that are not the program's to choose.
        const RESERVED: i64 = 0xf00f;
        let chunk_size = (chunk_size > 0).then(|| usize::try_from(chunk_size).unwrap_or(usize::MAX));
        let nominal_size = nominal_step(chunk_size.unwrap_or(0));
        Self { contents: Str::new(), flags: flags & !RESERVED, handler, filter: None, chunk_size, nominal_size }
    }

    pub fn filtered(name: &'static str, filter: Filter, flags: i64) -> Self {
        Self { filter: Some((name, filter)), ..Self::new(None, 0, flags) }
    }

    pub fn name(&self) -> Str {
        let builtin = || self.filter.map_or("default output handler", |(name, _)| name).into();
        self.handler.as_ref().map_or_else(builtin, |handler| handler.name.clone())
    }

    pub fn status(&self, level: usize) -> Array {
        let kind = i64::from(self.handler.is_some());
        let fields: [(&str, Value); 7] = [
            ("name", self.name().into()),
            ("type", kind.into()),
            ("flags", (self.flags | kind).into()),
            ("level", level.into()),
            ("chunk_size", self.chunk_size.unwrap_or(0).into()),
            ("buffer_size", self.nominal_size.into()),
            ("buffer_used", self.contents.len().into()),
        ];
        fields.into_iter().map(|(name, value)| (Key::from(name), value)).collect()
    }

    /// Gives whether a chunk is full.
    fn append(&mut self, bytes: &[u8]) -> bool {
        if let Some(lacking) = (self.contents.len() + bytes.len()).checked_sub(self.nominal_size) {
            self.nominal_size += nominal_step(self.chunk_size.unwrap_or(0)).max(nominal_step(lacking));
        }
        self.contents.push_bytes(bytes);
        self.chunk_size.is_some_and(|size| self.contents.len() >= size)
    }
}

/// The stack is empty meanwhile, so if memory runs out the buffers are discarded and the error is seen.
#[inline]
pub fn with<T>(action: impl FnOnce(&mut Vec<Buffer>) -> T) -> T {
    let mut buffers = BUFFERS.take();
    let outcome = action(&mut buffers);
    std::mem::forget(BUFFERS.replace(buffers));
    outcome
}

pub fn top<T>(action: impl FnOnce(&Buffer) -> T) -> Option<T> {
    with(|buffers| buffers.last().map(action))
}

pub fn depth() -> usize {
    with(|buffers| buffers.len())
}

pub fn push(buffer: Buffer) {
    with(|buffers| buffers.push(buffer));
    output::intercept(Some(&INTERCEPTOR));
}

pub fn forbid_in_handler(ctx: &mut Ctx) {
    if IN_HANDLER.take().is_some() {
        std::mem::forget(BUFFERS.take());
        let message =
            text!("{}(): Cannot use output buffering in output buffering display handlers", ctx.builtin_name());
        ctx.fatal(message);
    }
}

/// Writes to the highest buffer under `level` that is not disabled.
fn write_below(ctx: &mut Ctx, level: usize, bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    let target = with(|buffers| {
        let mut candidates = buffers.iter_mut().enumerate().take(level);
        candidates
            .rfind(|(_, buffer)| buffer.flags & DISABLED == 0)
            .map(|(level, buffer)| (level, buffer.append(bytes)))
    });
    match target {
        None => output::write_past_buffers(bytes),
        Some(_) if IN_HANDLER.get().is_some() => IN_HANDLER.set(Some(true)),
        Some((level, true)) => return process(ctx, level, WRITE),
        Some(_) => {}
    }
    Ok(())
}

pub fn process_top(ctx: &mut Ctx, phase: i64) -> Result<bool> {
    forbid_in_handler(ctx);
    depth().checked_sub(1).map_or(Ok(false), |level| process(ctx, level, phase).map(|()| true))
}

/// Empties a buffer through its handler. `FINAL` removes the buffer too, and `CLEAN` drops the result.
fn process(ctx: &mut Ctx, level: usize, phase: i64) -> Result<()> {
    let (handler, flags) = with(|buffers| (buffers[level].handler.clone(), buffers[level].flags));
    let outcome = match handler.filter(|_| flags & DISABLED == 0) {
        Some(handler) => run_handler(ctx, level, &handler, if flags & STARTED == 0 { phase | START } else { phase }),
        None => Ok(with(|buffers| buffers[level].filter.map(|(_, filter)| filter(&buffers[level].contents, phase)))),
    };
    let (result, _removed) = with(|buffers| {
        let Some(buffer) = buffers.get_mut(level) else { return (Str::new(), None) };
        let contents = std::mem::take(&mut buffer.contents);
        let result = outcome.clone().ok().flatten();
        if result.is_none() && buffer.handler.is_some() {
            (buffer.flags, buffer.nominal_size) = (buffer.flags | STARTED | DISABLED, 0);
        } else {
            buffer.flags |= STARTED | PROCESSED;
        }
        (result.unwrap_or(contents), (phase & FINAL != 0).then(|| buffers.remove(level)))
    });
    if depth() == 0 {
        output::intercept(None);
    }
    let written = if phase & CLEAN == 0 { write_below(ctx, level, &result) } else { Ok(()) };
    outcome.and(written)
}

/// What the handler makes of the buffer, or `None` if it declines.
fn run_handler(ctx: &mut Ctx, level: usize, handler: &Handler, phase: i64) -> Result<Option<Str>> {
    let contents = with(|buffers| buffers[level].contents.clone());
    IN_HANDLER.set(Some(false));
    let outcome = ctx.call(&handler.callable, &[contents.into(), phase.into()]);
    let has_printed = IN_HANDLER.take() == Some(true);
    let result = outcome?;
    if has_printed {
        let set_disabled =
            |flag| with(|buffers| buffers.get_mut(level).map(|buffer| buffer.flags = buffer.flags & !DISABLED | flag));
        set_disabled(DISABLED);
        let message = text!("Producing output from user output handler {} is deprecated", handler.name);
        let outcome = match (ctx.builtin_name().is_empty(), ctx.user_frame()) {
            (true, Some(_)) => ctx.deprecated(text!("main(): {}", message)),
            _ => ctx.builtin_deprecated(message),
        };
        set_disabled(0);
        outcome?;
    }
    match result {
        Value::Bool(false) => Ok(None),
        Value::Bool(true) => Ok(Some(Str::new())),
        other => other.into_str(ctx).map(Some),
    }
}

fn end_all(ctx: &mut Ctx, phase: i64) {
    // A handler that died is not run again.
    if IN_HANDLER.take().is_some() {
        with(|buffers| buffers.iter_mut().for_each(|buffer| buffer.handler = None));
    }
    // An exception stays pending, for the caller to report.
    while process_top(ctx, phase).unwrap_or(true) {}
}
