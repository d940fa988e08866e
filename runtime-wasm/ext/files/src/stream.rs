//! A stream: a backend with a position, a read buffer and filters.

mod closing;
mod reading;
mod writing;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use phpc_core::os::fs::Descriptor;
use phpc_core::prelude::*;

use self::reading::Buffer;
pub use self::reading::line_end_of;
use crate::backend::{Backend, Listing, Matches, Plain, Tuning, User};
use crate::filter::Chain;
use crate::report::refuse;
use crate::wrapper::Wrapper;

php_constants! {
    pub const SEEK_SET: i64 = 0;
    pub const SEEK_CUR: i64 = 1;
    pub const SEEK_END: i64 = 2;
}

const DEFAULT_CHUNK_SIZE: usize = 8192;

#[derive(Clone, Copy)]
pub struct Traits {
    pub seekable: bool,
    pub buffered: bool,
    /// Whether a read goes on until it has all that was asked for, and does not take what comes first.
    pub fills_reads: bool,
    pub writable: bool,
    pub is_directory: bool,
}

impl Traits {
    pub const SEEKABLE: Self =
        Self { seekable: true, buffered: true, fills_reads: false, writable: true, is_directory: false };
    pub const IN_MEMORY: Self = Self { buffered: false, fills_reads: true, ..Self::SEEKABLE };
    pub const DIRECTORY: Self = Self { buffered: false, writable: false, is_directory: true, ..Self::SEEKABLE };
}

pub struct Stream {
    this: Weak<Self>,
    /// The number of its resource.
    id: Cell<u32>,
    backend: Box<dyn Backend>,
    mode: Str,
    traits: Cell<Traits>,
    wrapper: Cell<Option<Wrapper>>,
    uri: RefCell<Option<Str>>,
    pub(crate) context: RefCell<Option<Resource>>,
    /// As the program sees it: the backend's is further on by what is buffered. It is -1 if unknown.
    position: Cell<i64>,
    has_ended: Cell<bool>,
    was_written: Cell<bool>,
    is_closed: Cell<bool>,
    is_resource_gone: Cell<bool>,
    /// Whether it is among those to close at the end.
    is_listed: Cell<bool>,
    /// Whether a filter has refused what was read. A line that this cuts short is not given.
    has_failed: Cell<bool>,
    /// While a filter runs, or an object owns the stream, `fclose` refuses it.
    pub(crate) is_pinned: Cell<bool>,
    chunk_size: Cell<usize>,
    buffer: RefCell<Buffer>,
    pub(crate) read_filters: Chain,
    pub(crate) write_filters: Chain,
}

impl Stream {
    pub fn new(backend: impl Backend, mode: &[u8], traits: Traits) -> Rc<Self> {
        Self::of_backend(Box::new(backend), mode, traits)
    }

    fn of_backend(backend: Box<dyn Backend>, mode: &[u8], traits: Traits) -> Rc<Self> {
        let stream = Rc::new_cyclic(|this| Self {
            this: this.clone(),
            id: Cell::new(0),
            backend,
            mode: mode.into(),
            traits: traits.into(),
            wrapper: Cell::default(),
            uri: RefCell::default(),
            context: RefCell::default(),
            position: Cell::new(0),
            has_ended: Cell::new(false),
            was_written: Cell::new(false),
            is_closed: Cell::new(false),
            is_resource_gone: Cell::new(false),
            is_listed: Cell::new(false),
            has_failed: Cell::new(false),
            is_pinned: Cell::new(false),
            chunk_size: Cell::new(DEFAULT_CHUNK_SIZE),
            buffer: RefCell::default(),
            read_filters: Chain::default(),
            write_filters: Chain::default(),
        });
        if stream.backend.needs_closing() {
            stream.close_at_exit();
        }
        stream
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.backend
    }

    pub(crate) fn backend_as<T: Backend>(&self) -> Option<&T> {
        (self.backend() as &dyn Any).downcast_ref()
    }

    /// For a listing of a pattern.
    pub fn matches(&self) -> Option<Matches> {
        self.backend_as::<Listing>()?.matches()
    }

    pub(crate) fn mode(&self) -> &[u8] {
        &self.mode
    }

    pub(crate) fn traits(&self) -> Traits {
        self.traits.get()
    }

    pub(crate) fn wrapper(&self) -> Option<Wrapper> {
        self.wrapper.get()
    }

    pub(crate) fn set_origin(&self, wrapper: Wrapper, uri: Option<Str>) {
        self.wrapper.set(Some(wrapper));
        self.uri.replace(uri);
    }

    pub fn position(&self) -> i64 {
        self.position.get()
    }

    pub fn set_position(&self, position: i64) {
        self.position.set(position);
    }

    fn advance(&self, count: usize) {
        self.position.update(|position| position.saturating_add(count as i64));
    }

    pub fn found_end(&self) {
        self.has_ended.set(true);
    }

    pub(crate) fn has_found_end(&self) -> bool {
        self.has_ended.get()
    }

    pub(crate) fn forget_end(&self) {
        self.has_ended.set(false);
    }

    pub(crate) fn forbid_seeking(&self) {
        self.traits.update(|traits| Traits { seekable: false, ..traits });
    }

    pub(crate) fn chunk_size(&self) -> usize {
        self.chunk_size.get()
    }

    pub(crate) fn replace_chunk_size(&self, size: usize) -> usize {
        self.chunk_size.replace(size)
    }

    /// `None` if the stream knows nothing of it.
    pub(crate) fn tune(&self, ctx: &mut Ctx, tuning: Tuning) -> Result<Option<bool>> {
        match (self.backend.tune(ctx, tuning)?, tuning) {
            (None, Tuning::ReadBuffer(size)) => {
                self.traits.update(|traits| Traits { buffered: size != 0, ..traits });
                Ok(Some(true))
            }
            (outcome, _) => Ok(outcome),
        }
    }

    pub fn seek(&self, ctx: &mut Ctx, offset: i64, whence: i64) -> Result<bool> {
        let ahead = match whence {
            SEEK_CUR => offset,
            SEEK_SET => offset.saturating_sub(self.position()),
            _ => 0,
        };
        if self.traits().buffered && (1..=self.buffered_length() as i64).contains(&ahead) {
            self.take_buffered(ahead as usize, |_| ());
            self.has_ended.set(false);
            return Ok(true);
        }
        if self.traits().seekable {
            if !self.write_filters.is_empty() {
                self.flush(ctx)?;
            }
            let (offset, whence) = match whence {
                SEEK_CUR => (self.position().saturating_add(offset), SEEK_SET),
                _ => (offset, whence),
            };
            let moved = self.backend.seek(ctx, self, offset, whence)?;
            if moved {
                self.has_ended.set(false);
            }
            if moved || self.traits().seekable {
                // A file that did not move is still just past what is buffered.
                if moved || self.backend_as::<Plain>().is_none() {
                    self.buffer.borrow_mut().clear();
                }
                return Ok(moved);
            }
        }
        if whence != SEEK_CUR || offset <= 0 {
            return refuse(ctx, "Stream does not support seeking");
        }
        let skipped = self.pour(ctx, Some(offset), &mut |_, _| Ok(true))? == Some(offset);
        self.has_ended.update(|has_ended| has_ended && !skipped);
        Ok(skipped)
    }

    /// Warns if there is none.
    pub fn descriptor(&self, ctx: &mut Ctx, for_waiting: bool) -> Result<Option<Descriptor>> {
        if !for_waiting {
            if !self.read_filters.is_empty() || !self.write_filters.is_empty() {
                return refuse(ctx, "Cannot cast a filtered stream on this system");
            }
            self.unread(ctx)?;
        }
        let kind = if for_waiting { "select()able descriptor" } else { "File Descriptor" };
        match self.backend.descriptor(ctx, for_waiting)? {
            None => refuse(ctx, text!("Cannot represent a stream of type {} as a {}", self.backend.label(), kind)),
            descriptor => Ok(descriptor),
        }
    }

    /// Moves the backend back to where the program thinks that it is.
    fn unread(&self, ctx: &mut Ctx) -> Result<()> {
        if self.traits().seekable && self.buffered_length() > 0 {
            self.buffer.borrow_mut().clear();
            self.backend.seek(ctx, self, self.position(), SEEK_SET)?;
        }
        Ok(())
    }

    /// What `stream_get_meta_data` gives.
    pub(crate) fn metadata(&self, ctx: &mut Ctx) -> Result<Array> {
        let mut fields = Array::new();
        match (self.backend.metadata(), self.backend_as::<Plain>()) {
            (Some(own), _) => fields = own,
            (None, plain) => {
                fields.insert("timed_out", false);
                fields.insert("blocked", plain.is_none_or(Plain::is_blocking));
                fields.insert("eof", if plain.is_some() { self.has_ended.get() } else { self.is_at_end(ctx)? });
            }
        }
        if let Some(object) = self.backend_as::<User>().and_then(User::object) {
            fields.insert("wrapper_data", object);
        }
        if let Some(wrapper) = self.wrapper() {
            fields.insert("wrapper_type", wrapper.label());
        }
        fields.insert("stream_type", self.backend.label());
        fields.insert("mode", self.mode.clone());
        fields.insert("unread_bytes", self.buffered_length());
        fields.insert("seekable", self.traits().seekable);
        if let Some(uri) = self.uri.borrow().clone() {
            fields.insert("uri", uri);
        }
        Ok(fields)
    }
}
