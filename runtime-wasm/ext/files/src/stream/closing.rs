//! A stream's resource, and the ways in which a stream ends: by `fclose`, with its resource, or with the program.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use phpc_core::prelude::*;
use phpc_core::value::ResourceData;
use phpc_core::{lifecycle, object};

use super::Stream;
use crate::backend::User;

/// Streams whose resources are gone. Closing them can run PHP code, which dropping must not.
static ABANDONED: Global<RefCell<Vec<Rc<Stream>>>> = Global::new(RefCell::new(Vec::new()));
static TO_CLOSE_AT_EXIT: Global<RefCell<Vec<Weak<Stream>>>> = Global::new(RefCell::new(Vec::new()));

struct Handle {
    stream: Rc<Stream>,
    is_owner: bool,
}

impl ResourceData for Handle {
    fn type_name(&self) -> &'static str {
        "stream"
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let stream = &self.stream;
        let has_filters = !stream.read_filters.is_empty() || !stream.write_filters.is_empty();
        if self.is_owner && !stream.is_closed.get() && (has_filters || stream.backend.needs_closing()) {
            ABANDONED.borrow_mut().insert(0, stream.clone());
            object::schedule(close_abandoned);
        }
    }
}

fn close_abandoned(ctx: &mut Ctx) -> Result<()> {
    let stream = ABANDONED.borrow_mut().pop();
    stream.map_or(Ok(()), |stream| stream.close_unasked(ctx))
}

fn close_remaining(ctx: &mut Ctx) -> Result<()> {
    let next = || TO_CLOSE_AT_EXIT.borrow_mut().pop();
    let mut outcome = Ok(());
    for stream in std::iter::from_fn(next).filter_map(|stream| stream.upgrade()) {
        outcome = stream.close_unasked(ctx).and(outcome);
    }
    outcome
}

impl Stream {
    /// The stream closes when the resource is no longer used.
    pub fn into_resource(self: Rc<Self>) -> Resource {
        self.into_numbered_resource(Resource::reserve_id())
    }

    pub(crate) fn into_numbered_resource(self: Rc<Self>, id: u32) -> Resource {
        self.id.set(id);
        Resource::with_id(id, Handle { stream: self, is_owner: true })
    }

    /// Another resource with the same number, for a filter. As in PHP, it is closed if the first is gone.
    pub(crate) fn lend(&self) -> Option<Resource> {
        let resource = Resource::with_id(self.id.get(), Handle { stream: self.this.upgrade()?, is_owner: false });
        if self.is_resource_gone.get() {
            resource.close();
        }
        Some(resource)
    }

    /// From now on `fclose` refuses it.
    pub fn pin(&self) {
        self.is_pinned.set(true);
    }

    pub(crate) fn downgrade(&self) -> Weak<Self> {
        self.this.clone()
    }

    pub fn in_resource(resource: &Resource) -> Option<Rc<Self>> {
        resource.data::<Handle>().map(|handle| handle.stream.clone())
    }

    /// The stream in a builtin's first argument.
    pub fn of(ctx: &mut Ctx, resource: &Resource) -> Result<Rc<Self>> {
        Self::of_argument(ctx, resource, 1)
    }

    pub fn of_argument(ctx: &mut Ctx, resource: &Resource, number: usize) -> Result<Rc<Self>> {
        Self::in_resource(resource).ok_or_else(|| ctx.argument_type_error(number, "must be an open stream resource"))
    }

    pub(crate) fn close_at_exit(&self) {
        let mut streams = TO_CLOSE_AT_EXIT.borrow_mut();
        if streams.capacity() == 0 {
            lifecycle::on_cleanup(Box::new(close_remaining));
        }
        if !self.is_listed.replace(true) {
            streams.push(self.this.clone());
        }
    }

    fn close_unasked(&self, ctx: &mut Ctx) -> Result<()> {
        self.is_resource_gone.set(true);
        ctx.with_exception_aside(|ctx| self.close(ctx))
    }

    pub fn close(&self, ctx: &mut Ctx) -> Result<()> {
        if self.is_closed.replace(true) {
            return Ok(());
        }
        if self.is_listed.get() {
            let mut streams = TO_CLOSE_AT_EXIT.borrow_mut();
            streams.iter().rposition(|stream| stream.ptr_eq(&self.this)).map(|place| streams.remove(place));
        }
        let is_dirty = self.was_written.get() || !self.write_filters.is_empty();
        let flushed = if is_dirty { self.finish_writing(ctx) } else { Ok(()) };
        ctx.with_exception_aside(|ctx| {
            self.backend.close(ctx)?;
            self.read_filters.close(ctx)?;
            self.write_filters.close(ctx)
        })
        .and(flushed)
    }

    /// Runs `action` and then closes the stream, even if that throws.
    pub fn once<T>(&self, ctx: &mut Ctx, action: impl FnOnce(&mut Ctx, &Self) -> Result<T>) -> Result<T> {
        // PHP gives every stream a number.
        self.id.set(Resource::reserve_id());
        let outcome = action(ctx, self);
        // PHP calls no method while an exception is pending.
        self.backend_as::<User>().filter(|_| outcome.is_err()).inspect(|user| user.let_go());
        ctx.with_exception_aside(|ctx| self.close(ctx)).and(outcome)
    }
}
