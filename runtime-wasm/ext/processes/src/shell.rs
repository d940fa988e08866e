//! Running a command through the shell, with a pipe from it or to it.

use std::cell::Cell;
use std::rc::Rc;

use phpc_core::abi::service::channel;
use phpc_core::output;
use phpc_core::prelude::*;
use phpc_files::{Plain, Stream};

use crate::child::{self, Child, Owned};

/// How the command ended whose pipe was closed last.
pub static LAST_STATUS: Global<Cell<i64>> = Global::new(Cell::new(0));

/// Closing the stream waits for the command.
pub fn open_pipe(ctx: &mut Ctx, command: &Str, mode: &[u8]) -> Result<Option<Rc<Stream>>> {
    child::require_right(ctx)?;
    let environment = child::environment_of(ctx, &phpc_functions::environment())?;
    let started = Owned::pipe(channel::PIPE).and_then(|(reader, writer)| {
        let (ours, theirs) = if mode.starts_with(b"r") { (reader, (1, writer)) } else { (writer, (0, reader)) };
        Ok((ours, Child::start(&child::through_shell(command), &environment, b"", &[theirs])?))
    });
    match started {
        Ok((ours, child)) => {
            Ok(Some(Plain::new(ours.release()).when_closed(move || LAST_STATUS.set(child.wait())).into_stream(mode)))
        }
        Err(_) => ctx.builtin_warning(text!("Unable to fork [{}]", command)).map(|()| None),
    }
}

/// Has `read` take the command's output.
fn run<T>(
    ctx: &mut Ctx,
    command: &Str,
    status: Option<&Ref>,
    read: impl FnOnce(&mut Ctx, &Stream) -> Result<T>,
) -> Result<Option<T>> {
    if command.is_empty() {
        return Err(ctx.argument_value_error(1, "must not be empty"));
    }
    let result = open_pipe(ctx, command, b"rb")?.map(|stream| stream.once(ctx, read)).transpose()?;
    status.map(|status| status.assign(ctx, if result.is_some() { LAST_STATUS.get() } else { -1 })).transpose()?;
    Ok(result)
}

/// Hands over each line as it is and without its trailing space, and gives the last in that form.
fn each_line(ctx: &mut Ctx, stream: &Stream, mut take: impl FnMut(&mut Ctx, &Str, &Str) -> Result<()>) -> Result<Str> {
    let mut last = Str::new();
    while let Some(line) = stream.read_line(ctx, None)? {
        last =
            line[..line.iter().rposition(|byte| !matches!(byte, b' ' | b'\t'..=b'\r')).map_or(0, |end| end + 1)].into();
        take(ctx, &line, &last)?;
    }
    Ok(last)
}

#[php_function("exec(path $command, &$output = null, &$result_code = null): string|false")]
fn exec(ctx: &mut Ctx, command: &Str, output: Option<&Ref>, status: Option<&Ref>) -> Result<Option<Str>> {
    run(ctx, command, status, |ctx, stream| {
        let mut lines = output.and_then(|output| output.get().as_array().cloned()).unwrap_or_default();
        let last = each_line(ctx, stream, |_, _, line| {
            if output.is_some() {
                lines.try_push(line.clone().into());
            }
            Ok(())
        })?;
        output.map(|output| output.assign(ctx, lines)).transpose().map(|_| last)
    })
}

fn show(ctx: &mut Ctx, bytes: &[u8]) -> Result<()> {
    ctx.echo(bytes).map(|()| output::flush_to_os())
}

#[php_function("system(path $command, &$result_code = null): string|false")]
fn system(ctx: &mut Ctx, command: &Str, status: Option<&Ref>) -> Result<Option<Str>> {
    run(ctx, command, status, |ctx, stream| each_line(ctx, stream, |ctx, line, _| show(ctx, line)))
}

#[php_function("passthru(path $command, &$result_code = null): ?false")]
fn passthru(ctx: &mut Ctx, command: &Str, status: Option<&Ref>) -> Result<Option<()>> {
    run(ctx, command, status, |ctx, stream| {
        stream.pour(ctx, None, &mut |ctx, bytes| show(ctx, bytes).map(|()| true)).map(drop)
    })
}

#[php_function("shell_exec(path $command): string|false|null")]
fn shell_exec(ctx: &mut Ctx, command: &Str) -> Result<Option<Value>> {
    let output = run(ctx, command, None, |ctx, stream| stream.read_to_end(ctx, None))?;
    Ok(output.map(|output| Some(output).filter(|output| !output.is_empty()).into()))
}

#[php_function("popen(path $command, string $mode)")]
fn popen(ctx: &mut Ctx, command: &Str, mode: &[u8]) -> Result<Value> {
    if !matches!(mode, [b'r' | b'w'] | [b'r' | b'w', b'b' | b'e']) {
        return Err(ctx.argument_value_error(2, r#"must be one of "r", "rb", "w", or "wb""#));
    }
    Ok(open_pipe(ctx, command, mode)?.map_or(false.into(), |stream| stream.into_resource().into()))
}

#[php_function("pclose(resource $handle): int")]
fn pclose(ctx: &mut Ctx, handle: &Resource) -> Result<i64> {
    LAST_STATUS.set(0);
    Stream::of(ctx, handle)?.close(ctx)?;
    handle.close();
    Ok(LAST_STATUS.get())
}
