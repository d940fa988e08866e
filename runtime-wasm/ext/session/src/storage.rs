//! Where sessions are kept. Each operation gives false or nothing if it fails.

use phpc_core::prelude::*;

use crate::handler::{self, Operation};
use crate::settings::{GC_MAX_LIFETIME, NAME, SAVE_HANDLER, SAVE_PATH};
use crate::{files, id};

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Files,
    Handler,
}

impl Storage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Handler => "user",
        }
    }

    pub fn named(name: &Str) -> Option<Self> {
        [Self::Files, Self::Handler].into_iter().find(|storage| name.to_lowercase() == storage.name())
    }

    pub fn chosen() -> Option<Self> {
        Self::named(&SAVE_HANDLER.text())
    }

    /// A message about a failure of this storage.
    pub fn failure(self, what: &str) -> Str {
        text!("{}: {} (path: {})", what, self.name(), SAVE_PATH.text())
    }

    pub fn open(self, ctx: &mut Ctx) -> Result<bool> {
        match self {
            Self::Files => files::open(ctx, &SAVE_PATH.text()),
            Self::Handler => handler::open(ctx, SAVE_PATH.text(), NAME.text()),
        }
    }

    pub fn close(self, ctx: &mut Ctx) -> Result<()> {
        let outcome = if self == Self::Handler { handler::close(ctx) } else { Ok(()) };
        files::close();
        outcome
    }

    pub fn read(self, ctx: &mut Ctx, id: &Str) -> Result<Option<Str>> {
        match self {
            Self::Files => files::read(ctx, id),
            Self::Handler => Ok(handler::call(ctx, Operation::Read, &[id.into()])?.as_str().cloned()),
        }
    }

    pub fn write(self, ctx: &mut Ctx, id: &Str, data: &Str) -> Result<bool> {
        match self {
            Self::Files => files::write(ctx, id, data),
            Self::Handler => handler::ask(ctx, Operation::Write, &[id.into(), data.into()]),
        }
    }

    /// Keeps a session from expiring whose data has not changed.
    pub fn touch(self, ctx: &mut Ctx, id: &Str, data: &Str) -> Result<bool> {
        match self {
            Self::Files if files::touch(id) => Ok(true),
            Self::Handler if handler::has(Operation::Touch) => {
                handler::ask(ctx, Operation::Touch, &[id.into(), data.into()])
            }
            _ => self.write(ctx, id, data),
        }
    }

    pub fn destroy(self, ctx: &mut Ctx, id: &Str) -> Result<bool> {
        match self {
            Self::Files => Ok(files::destroy(id)),
            Self::Handler => handler::ask(ctx, Operation::Destroy, &[id.into()]),
        }
    }

    /// Removes the sessions that have expired, and gives their number.
    pub fn collect(self, ctx: &mut Ctx) -> Result<Option<i64>> {
        match self {
            Self::Files => files::collect(ctx, GC_MAX_LIFETIME.int()),
            Self::Handler => Ok(match handler::call(ctx, Operation::Collect, &[GC_MAX_LIFETIME.int().into()])? {
                Value::Int(count @ 0..) => Some(count),
                Value::Bool(true) => Some(1),
                _ => None,
            }),
        }
    }

    pub fn create_id(self, ctx: &mut Ctx) -> Result<Str> {
        if self == Self::Files || !handler::has(Operation::CreateId) {
            return Ok(id::generate());
        }
        let id = handler::call(ctx, Operation::CreateId, &[])?;
        id.as_str().cloned().ok_or_else(|| ctx.error("Session id must be a string"))
    }

    /// Whether there is such a session, if the storage can tell.
    pub fn has(self, ctx: &mut Ctx, id: &Str) -> Result<Option<bool>> {
        match self {
            Self::Files => Ok(Some(files::exists(id))),
            Self::Handler if handler::has(Operation::Validate) => {
                handler::ask(ctx, Operation::Validate, &[id.into()]).map(Some)
            }
            Self::Handler => Ok(None),
        }
    }
}
