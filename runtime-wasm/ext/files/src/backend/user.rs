//! A stream or directory that an object of a registered wrapper class serves.

use std::cell::Cell;

use phpc_core::class::Magic;
use phpc_core::os::fs::{Descriptor, Status};
use phpc_core::prelude::*;

use super::{Backend, Tuning};
use crate::Stream;
use crate::functions::status::FIELD_NAMES;
use crate::report::{refuse, warn};

php_constants! {
    const STREAM_OPTION_BLOCKING: i64 = 1;
    const STREAM_OPTION_READ_TIMEOUT: i64 = 4;
    const STREAM_OPTION_READ_BUFFER: i64 = 2;
    const STREAM_OPTION_WRITE_BUFFER: i64 = 3;
    const STREAM_BUFFER_NONE: i64 = 0;
    const STREAM_BUFFER_LINE: i64 = 1;
    const STREAM_BUFFER_FULL: i64 = 2;
    const STREAM_CAST_AS_STREAM: i64 = 0;
    const STREAM_CAST_FOR_SELECT: i64 = 3;
}

pub struct User {
    class: Class,
    /// It is let go when the stream closes.
    object: Cell<Option<Object>>,
    is_directory: bool,
    /// What `stream_open` says that it has opened.
    pub opened_path: Option<Str>,
}

/// Reads what `stream_stat` or `url_stat` returned.
pub fn status_from(ctx: &mut Ctx, fields: Option<Value>) -> Result<Option<Status>> {
    let Some(Value::Array(fields)) = fields else { return Ok(None) };
    let numbers =
        FIELD_NAMES.iter().map(|name| fields.get_bytes(name).map_or(Ok(0), |field| field.to_plain().to_int(ctx)));
    Ok(Some(Status::from_fields(numbers.collect::<Result<Vec<_>>>()?.into_iter())))
}

impl User {
    /// The object has its context before its constructor runs.
    pub fn instantiate(ctx: &mut Ctx, class: Class, context: Option<&Resource>, is_directory: bool) -> Result<Self> {
        let object = ctx.instantiate_unconstructed(class)?;
        ctx.write_property(&object, &literal!("context"), context.cloned().into(), Some(class))?;
        if let Some(constructor) = class.function("__construct") {
            ctx.call_on(constructor, &object, &[])?;
        }
        object.mark_constructed();
        Ok(Self { class, object: Cell::new(Some(object)), is_directory, opened_path: None })
    }

    pub fn object(&self) -> Option<Object> {
        let object = self.object.take();
        self.object.set(object.clone());
        object
    }

    pub fn let_go(&self) {
        self.object.set(None);
    }

    pub fn has(&self, method: &str) -> bool {
        self.class.function(method).is_some() || self.class.magic(Magic::Call).is_some()
    }

    /// `None` if the class lacks the method.
    pub fn call(&self, ctx: &mut Ctx, method: &str, arguments: &[Value]) -> Result<Option<Value>> {
        let Some(object) = self.object() else { return Ok(None) };
        let result = match (self.class.function(method), self.class.magic(Magic::Call)) {
            (Some(function), _) => ctx.call_on(function, &object, arguments)?,
            (None, Some(magic)) => {
                ctx.call_on(magic, &object, &[method.into(), Array::from(arguments.to_vec()).into()])?
            }
            (None, None) => return Ok(None),
        };
        Ok(Some(result.into_plain()))
    }

    /// Likewise, with a warning.
    pub fn require(&self, ctx: &mut Ctx, method: &str, arguments: &[Value]) -> Result<Option<Value>> {
        match self.call(ctx, method, arguments)? {
            None => refuse(ctx, self.about(method, "is not implemented!")),
            result => Ok(result),
        }
    }

    /// Whether the method returned `true` itself.
    pub fn confirms(&self, ctx: &mut Ctx, method: &str, arguments: &[Value]) -> Result<bool> {
        Ok(matches!(self.require(ctx, method, arguments)?, Some(Value::Bool(true))))
    }

    fn agrees(&self, ctx: &mut Ctx, method: &str, arguments: &[Value]) -> Result<bool> {
        Ok(self.call(ctx, method, arguments)?.is_some_and(|result| result.to_bool()))
    }

    fn about(&self, method: &str, remark: impl AsRef<[u8]>) -> Str {
        text!("{}::{} {}", self.class.display_name(), method, remark.as_ref())
    }
}

impl Backend for User {
    fn label(&self) -> &'static str {
        if self.is_directory { "user-space-dir" } else { "user-space" }
    }

    fn read(&self, ctx: &mut Ctx, stream: &Stream, buffer: &mut [u8]) -> Result<Option<usize>> {
        let bytes = match self.call(ctx, "stream_read", &[buffer.len().into()])? {
            None | Some(Value::Bool(false)) => return Ok(None),
            Some(bytes) => bytes.to_str(ctx)?,
        };
        let (given, wanted) = (bytes.len(), buffer.len());
        if given > wanted {
            let counts = text!("{} bytes more data than requested ({} read, {} max)", given - wanted, given, wanted);
            warn(ctx, self.about("stream_read", text!("- read {} - excess data will be lost", counts)))?;
        }
        let count = given.min(wanted);
        buffer[..count].copy_from_slice(&bytes[..count]);
        if self.has_ended(ctx).inspect_err(|_| stream.found_end())? {
            stream.found_end();
        }
        Ok(self.has("stream_eof").then_some(count))
    }

    fn write(&self, ctx: &mut Ctx, stream: &Stream, bytes: &[u8]) -> Result<Option<usize>> {
        let bytes = &bytes[..bytes.len().min(stream.chunk_size())];
        let written = match self.require(ctx, "stream_write", &[bytes.into()])? {
            None | Some(Value::Bool(false)) => return Ok(None),
            Some(written) => written.to_int(ctx)?,
        };
        let most = bytes.len() as i64;
        if written > most {
            let counts = text!("({} written, {} max)", written, most);
            warn(
                ctx,
                self.about("stream_write", text!("wrote {} bytes more data than requested {}", written - most, counts)),
            )?;
        }
        Ok(written.min(most).try_into().ok())
    }

    fn flush(&self, ctx: &mut Ctx) -> Result<bool> {
        self.agrees(ctx, "stream_flush", &[])
    }

    fn seek(&self, ctx: &mut Ctx, stream: &Stream, offset: i64, whence: i64) -> Result<bool> {
        if self.is_directory {
            return self.call(ctx, "dir_rewinddir", &[]).map(|_| true);
        }
        if !self.has("stream_seek") {
            stream.forbid_seeking();
        }
        if !self.agrees(ctx, "stream_seek", &[offset.into(), whence.into()])? {
            return Ok(false);
        }
        let Some(Value::Int(position)) = self.require(ctx, "stream_tell", &[])? else { return Ok(false) };
        stream.set_position(position);
        Ok(true)
    }

    fn status(&self, ctx: &mut Ctx) -> Result<Option<Status>> {
        let fields = self.require(ctx, "stream_stat", &[])?;
        status_from(ctx, fields)
    }

    fn has_ended(&self, ctx: &mut Ctx) -> Result<bool> {
        match self.call(ctx, "stream_eof", &[])? {
            Some(answer) => Ok(answer.to_bool()),
            None => warn(ctx, self.about("stream_eof", "is not implemented! Assuming EOF")).map(|()| true),
        }
    }

    fn can_truncate(&self) -> bool {
        self.has("stream_truncate")
    }

    fn truncate(&self, ctx: &mut Ctx, length: i64) -> Result<bool> {
        match self.call(ctx, "stream_truncate", &[length.into()])? {
            Some(Value::Bool(done)) => Ok(done),
            other => {
                let rule = text!("value must be of type bool, {} given", other.unwrap_or_default().type_name());
                refuse(ctx, self.about("stream_truncate", rule))
            }
        }
    }

    fn can_lock(&self, ctx: &mut Ctx) -> Result<bool> {
        Ok(self.call(ctx, "stream_lock", &[0.into()])?.is_none_or(|answer| answer.to_bool()))
    }

    fn lock(&self, ctx: &mut Ctx, operation: i64) -> Result<Result<(), bool>> {
        Ok(self.confirms(ctx, "stream_lock", &[operation.into()])?.then_some(()).ok_or(false))
    }

    fn tune(&self, ctx: &mut Ctx, tuning: Tuning) -> Result<Option<bool>> {
        let buffer = |option, size| match size {
            0 => (option, STREAM_BUFFER_NONE, Some(8192)),
            _ => (option, STREAM_BUFFER_FULL, Some(size)),
        };
        let (option, first, second) = match tuning {
            Tuning::Blocking(is_blocking) => (STREAM_OPTION_BLOCKING, is_blocking.into(), None),
            Tuning::Timeout { seconds, microseconds } => (STREAM_OPTION_READ_TIMEOUT, seconds, Some(microseconds)),
            Tuning::ReadBuffer(size) => buffer(STREAM_OPTION_READ_BUFFER, size),
            Tuning::WriteBuffer(size) => buffer(STREAM_OPTION_WRITE_BUFFER, size),
        };
        let answer = self.require(ctx, "stream_set_option", &[option.into(), first.into(), second.into()])?;
        Ok(Some(answer.is_some_and(|answer| answer.to_bool())))
    }

    fn descriptor(&self, ctx: &mut Ctx, for_waiting: bool) -> Result<Option<Descriptor>> {
        let _depth = ctx.descend()?;
        let purpose = if for_waiting { STREAM_CAST_FOR_SELECT } else { STREAM_CAST_AS_STREAM };
        let Some(answer) = self.require(ctx, "stream_cast", &[purpose.into()])?.filter(Value::to_bool) else {
            return Ok(None);
        };
        match answer.as_resource().and_then(Stream::in_resource) {
            None => refuse(ctx, self.about("stream_cast", "must return a stream resource")),
            Some(inner) if inner.backend_as::<Self>().is_some_and(|other| std::ptr::eq(other, self)) => {
                refuse(ctx, self.about("stream_cast", "must not return itself"))
            }
            Some(inner) => inner.descriptor(ctx, for_waiting),
        }
    }

    fn next_entry(&self, ctx: &mut Ctx) -> Result<Option<Str>> {
        match self.require(ctx, "dir_readdir", &[])? {
            None | Some(Value::Bool(_)) => Ok(None),
            Some(name) => name.to_str(ctx).map(Some),
        }
    }

    fn needs_closing(&self) -> bool {
        true
    }

    fn close(&self, ctx: &mut Ctx) -> Result<()> {
        let outcome = self.call(ctx, if self.is_directory { "dir_closedir" } else { "stream_close" }, &[]);
        self.let_go();
        outcome.map(drop)
    }
}
