//! WASI preview 1. wasmtime-wasi provides it, except where it is narrower than PHP: it takes arguments and variables
//! only in UTF-8, and refuses an exit status above 125.

use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use anyhow::{Result, anyhow};
use phpc_abi::module::MEMORY;
use wasmtime::{Caller, Linker, Memory, format_err};
use wasmtime_wasi::p1::{self, WasiP1Ctx};
use wasmtime_wasi::p2::pipe::MemoryInputPipe;
use wasmtime_wasi::{FsPerms, I32Exit, WasiCtxBuilder};

use crate::Rights;
use crate::exchange::{Exchange, Response};
use crate::process::{Process, State};

const WASI: &str = "wasi_snapshot_preview1";

pub(crate) fn context(rights: &Rights, exchange: Option<&Exchange>) -> Result<WasiP1Ctx> {
    let mut builder = WasiCtxBuilder::new();
    builder.inherit_stdio().allow_blocking_current_thread(true);
    if let Rights::Sandbox { grants, .. } = rights {
        if let Some(exchange) = exchange {
            builder.stdin(MemoryInputPipe::new(exchange.input.clone())).stdout(Response(exchange.output.clone()));
        }
        for grant in grants {
            let permissions = if grant.is_writable { FsPerms::ReadWrite } else { FsPerms::ReadOnly };
            builder
                .preopened_dir(grant.pinned_path(), &grant.guest, permissions)
                .map_err(|error| anyhow!("cannot open the directory {}: {error}", grant.host.display()))?;
        }
    }
    Ok(builder.build_p1())
}

/// A context that holds nothing open.
pub(crate) fn nothing() -> WasiP1Ctx {
    WasiCtxBuilder::new().build_p1()
}

pub(crate) fn add_to_linker(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    p1::add_to_linker_sync(linker, |state| &mut state.wasi)?;
    linker.allow_shadowing(true);
    linker.func_wrap(WASI, "proc_exit", |status: i32| -> wasmtime::Result<()> { Err(I32Exit(status).into()) })?;
    if linker.engine().get_epoch_interruption() {
        linker.func_wrap(WASI, "poll_oneoff", sleep)?;
    }
    add_list(linker, "args", |process, add| process.arguments.iter().for_each(|text| add(&[text.as_bytes()])))?;
    add_list(linker, "environ", |process, add| {
        process.environment.iter().for_each(|(name, value)| add(&[name.as_bytes(), b"=", value.as_bytes()]));
    })
}

/// The one use that the runtime has for `poll_oneoff`, in a form that ends when the program's time does.
fn sleep(mut caller: Caller<'_, State>, wanted: u32, event: u32, count: u32, done: u32) -> wasmtime::Result<i32> {
    const NOT_SUPPORTED: i32 = 58;
    let mut subscription = [[0; 8]; 6];
    memory(&mut caller)?.read(&caller, wanted as usize, subscription.as_flattened_mut())?;
    // The tag is that of a clock, and the flags say that the time is relative.
    let (1, [user_data, [0, ..], _, nanoseconds, _, [0, 0, ..]]) = (count, subscription) else {
        return Ok(NOT_SUPPORTED);
    };
    let time = Duration::from_nanos(u64::from_le_bytes(nanoseconds));
    std::thread::sleep(caller.data().deadline.map_or(time, |deadline| deadline.left().min(time)));
    caller.data_mut().check_time()?;
    write(&mut caller, event, [user_data, [0; 8], [0; 8], [0; 8]].as_flattened())?;
    write(&mut caller, done, &1_u32.to_le_bytes()).map(|()| 0)
}

/// Calls a function with the parts of each text.
type List = fn(&Process, &mut dyn FnMut(&[&[u8]]));

/// Defines the pair of functions by which a module measures and then fetches a list of texts.
fn add_list(linker: &mut Linker<State>, name: &str, list: List) -> wasmtime::Result<()> {
    linker.func_wrap(
        WASI,
        &format!("{name}_sizes_get"),
        move |mut caller: Caller<'_, State>, count: u32, size: u32| {
            let (mut texts, mut bytes) = (0_u32, 0);
            list(&caller.data().process, &mut |parts| {
                texts += 1;
                bytes += parts.iter().map(|part| part.len() as u32).sum::<u32>() + 1;
            });
            write(&mut caller, count, &texts.to_le_bytes())?;
            write(&mut caller, size, &bytes.to_le_bytes())?;
            Ok(0)
        },
    )?;
    linker.func_wrap(
        WASI,
        &format!("{name}_get"),
        move |mut caller: Caller<'_, State>, starts: u32, buffer: u32| {
            let (mut addresses, mut bytes) = (Vec::new(), Vec::new());
            list(&caller.data().process, &mut |parts| {
                addresses.extend(buffer.wrapping_add(bytes.len() as u32).to_le_bytes());
                parts.iter().for_each(|part| bytes.extend_from_slice(part));
                bytes.push(0);
            });
            write(&mut caller, starts, &addresses)?;
            write(&mut caller, buffer, &bytes)?;
            Ok(0)
        },
    )?;
    Ok(())
}

fn memory(caller: &mut Caller<'_, State>) -> wasmtime::Result<Memory> {
    let memory = caller.get_export(MEMORY).and_then(|export| export.into_memory());
    memory.ok_or_else(|| format_err!("the module exports no memory"))
}

fn write(caller: &mut Caller<'_, State>, address: u32, bytes: &[u8]) -> wasmtime::Result<()> {
    Ok(memory(caller)?.write(caller, address as usize, bytes)?)
}
