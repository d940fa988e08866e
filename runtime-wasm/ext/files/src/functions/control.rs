//! Asking about a stream, tuning it, and waiting for several.

use phpc_core::os::fs::Descriptor;
use phpc_core::os::service::{self, Argument, Request};
use phpc_core::output;
use phpc_core::prelude::*;

use super::handles::{not_negative, positive};
use crate::Stream;
use crate::backend::{Temporary, Tuning, User};
use crate::report::refuse;
use crate::wrapper::locate;

#[php_function("stream_get_meta_data(resource $stream): array", alias = "socket_get_status")]
fn stream_get_meta_data(ctx: &mut Ctx, stream: &Resource) -> Result<Array> {
    Stream::of(ctx, stream)?.metadata(ctx)
}

#[php_function("stream_supports_lock(resource $stream): bool")]
fn stream_supports_lock(ctx: &mut Ctx, stream: &Resource) -> Result<bool> {
    Stream::of(ctx, stream)?.backend().can_lock(ctx)
}

#[php_function("stream_is_local($stream): bool")]
fn stream_is_local(ctx: &mut Ctx, subject: &Value) -> Result<bool> {
    let wrapper = match subject {
        Value::Resource(stream) => Stream::of(ctx, stream)?.wrapper(),
        _ => {
            let path = subject.to_str(ctx)?;
            locate(ctx, &path)?.map(|(wrapper, _)| wrapper)
        }
    };
    Ok(wrapper.is_some_and(|wrapper| !wrapper.is_remote()))
}

#[php_function("stream_isatty(resource $stream): bool")]
fn stream_isatty(ctx: &mut Ctx, stream: &Resource) -> Result<bool> {
    let stream = Stream::of(ctx, stream)?;
    let can_cast = stream.backend_as::<Temporary>().is_none()
        && stream.backend_as::<User>().is_none_or(|user| user.has("stream_cast"));
    Ok(can_cast && stream.backend().descriptor(ctx, true)?.is_some_and(Descriptor::is_terminal))
}

#[php_function("stream_set_blocking(resource $stream, bool $enable): bool", alias = "socket_set_blocking")]
fn stream_set_blocking(ctx: &mut Ctx, stream: &Resource, enable: bool) -> Result<bool> {
    Ok(Stream::of(ctx, stream)?.tune(ctx, Tuning::Blocking(enable))? != Some(false))
}

#[php_function("stream_set_timeout(resource $stream, int $seconds, int $microseconds = 0): bool")]
#[php_function(
    r#"#[Deprecated(since: "8.5", message: "use stream_set_timeout() instead")]
    socket_set_timeout(resource $stream, int $seconds, int $microseconds = 0): bool"#
)]
fn stream_set_timeout(ctx: &mut Ctx, stream: &Resource, seconds: i64, microseconds: i64) -> Result<bool> {
    let timeout = Tuning::Timeout {
        seconds: seconds.wrapping_add(microseconds / 1_000_000),
        microseconds: microseconds % 1_000_000,
    };
    Ok(Stream::of(ctx, stream)?.tune(ctx, timeout)? == Some(true))
}

#[php_function("stream_set_write_buffer(resource $stream, int $size): int", alias = "set_file_buffer")]
fn stream_set_write_buffer(ctx: &mut Ctx, stream: &Resource, size: i64) -> Result<i64> {
    Ok(i64::from(Stream::of(ctx, stream)?.tune(ctx, Tuning::WriteBuffer(size))? == Some(true)) - 1)
}

#[php_function("stream_set_read_buffer(resource $stream, int $size): int")]
fn stream_set_read_buffer(ctx: &mut Ctx, stream: &Resource, size: i64) -> Result<i64> {
    Ok(i64::from(Stream::of(ctx, stream)?.tune(ctx, Tuning::ReadBuffer(size))? == Some(true)) - 1)
}

#[php_function("stream_set_chunk_size(resource $stream, int $size): int")]
fn stream_set_chunk_size(ctx: &mut Ctx, stream: &Resource, size: i64) -> Result<usize> {
    let stream = Stream::of(ctx, stream)?;
    if positive(ctx, 2, size)? > i32::MAX.into() {
        return Err(ctx.argument_value_error(2, "is too large"));
    }
    Ok(stream.replace_chunk_size(size as usize))
}

/// A stream in one of the three arrays of `stream_select`.
struct Watched {
    set: usize,
    key: Key,
    resource: Value,
    descriptor: Option<Descriptor>,
    is_ready: bool,
}

/// Marks those that became ready.
fn poll(watched: &mut [Watched], microseconds: i64) -> phpc_core::os::Result<()> {
    /// `POLLIN`, `POLLOUT` and `POLLPRI`, each with the errors that count as that too.
    const EVENTS: [u64; 3] = [0x19, 0x0c, 0x02];
    let entry = |watched: &Watched| Some((u64::from(watched.descriptor?.0) | EVENTS[watched.set] << 32).to_le_bytes());
    let mut entries: Vec<[u8; 8]> = watched.iter().filter_map(entry).collect();
    output::flush_to_os();
    service::request(
        Request::Poll,
        &mut [Argument::Buffer(entries.as_flattened_mut()), Argument::Number(microseconds)],
    )?;
    for (watched, entry) in watched.iter_mut().filter(|watched| watched.descriptor.is_some()).zip(entries) {
        watched.is_ready = u64::from_le_bytes(entry) >> 48 & EVENTS[watched.set] != 0;
    }
    Ok(())
}

#[php_function(
    "stream_select(?array &$read, ?array &$write, ?array &$except, ?int $seconds, ?int $microseconds = null): int|false"
)]
fn stream_select(
    ctx: &mut Ctx,
    read: &Ref,
    write: &Ref,
    except: &Ref,
    seconds: Option<i64>,
    microseconds: Option<i64>,
) -> Result<Option<usize>> {
    let (sets, mut watched) = ([read, write, except], Vec::new());
    for (set, streams) in sets.iter().enumerate() {
        for (key, resource) in streams.get().as_array().into_iter().flatten() {
            let resource = resource.to_plain();
            let Some(stream) = resource.as_resource().and_then(Stream::in_resource) else { continue };
            let is_ready = set == 0 && stream.buffered_length() > 0;
            watched.push(Watched { set, key, resource, descriptor: stream.descriptor(ctx, true)?, is_ready });
        }
    }
    if watched.iter().all(|watched| watched.descriptor.is_none()) {
        return Err(ctx.value_error("No stream arrays were passed"));
    }
    let timeout = match (seconds, microseconds.unwrap_or(0)) {
        (None, 0) => -1,
        (None, _) => return Err(ctx.argument_value_error(5, "must be null when argument #4 ($seconds) is null")),
        (Some(seconds), microseconds) => {
            not_negative(ctx, 4, seconds)?.saturating_mul(1_000_000).saturating_add(not_negative(ctx, 5, microseconds)?)
        }
    };
    if !watched.iter().any(|watched| watched.is_ready)
        && let Err(error) = poll(&mut watched, timeout)
    {
        return refuse(ctx, text!("Unable to select [{}]: {}", i64::from(error.0), error.message()));
    }
    watched.retain(|watched| watched.is_ready);
    for (set, streams) in sets.iter().enumerate().filter(|(_, streams)| streams.get().as_array().is_some()) {
        let ready = watched.iter().filter(|watched| watched.set == set);
        streams.assign(ctx, ready.map(|watched| (watched.key.clone(), watched.resource.clone())).collect::<Array>())?;
    }
    Ok(Some(watched.len()))
}
