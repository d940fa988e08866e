//! WASI preview 1. wasmtime-wasi provides it, except where it is narrower than PHP: it takes arguments and variables
//! only in UTF-8, and refuses an exit status above 125.

use std::os::unix::ffi::OsStrExt;

use anyhow::{Result, anyhow};
use phpc_abi::module::MEMORY;
use wasmtime::{Caller, Linker, format_err};
use wasmtime_wasi::p1::{self, WasiP1Ctx};
use wasmtime_wasi::p2::pipe::MemoryInputPipe;
use wasmtime_wasi::{FsPerms, I32Exit, WasiCtxBuilder};

use crate::exchange::{Exchange, Response};
use crate::process::{Process, Rights, State};

const WASI: &str = "wasi_snapshot_preview1";

pub(crate) fn context(rights: &Rights, exchange: Option<&Exchange>) -> Result<WasiP1Ctx> {
    let mut builder = WasiCtxBuilder::new();
    builder.inherit_stdio().allow_blocking_current_thread(true);
    if let Rights::Sandbox { grants, .. } = rights {
        if let Some(exchange) = exchange {
            builder.stdin(MemoryInputPipe::new(exchange.input.clone())).stdout(Response(exchange.output.clone()));
        }
        for grant in grants {
            builder
                .preopened_dir(&grant.host, &grant.guest, FsPerms::ReadWrite)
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
    add_list(linker, "args", |process| {
        process.arguments.iter().map(|text| [text.as_bytes(), b"\0"].concat()).collect()
    })?;
    add_list(linker, "environ", |process| {
        process
            .environment
            .iter()
            .map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes(), b"\0"].concat())
            .collect()
    })
}

/// Defines the pair of functions by which a module measures and then fetches a list of texts.
fn add_list(linker: &mut Linker<State>, name: &str, list: fn(&Process) -> Vec<Vec<u8>>) -> wasmtime::Result<()> {
    linker.func_wrap(
        WASI,
        &format!("{name}_sizes_get"),
        move |mut caller: Caller<'_, State>, count: u32, size: u32| {
            let texts = list(&caller.data().process);
            write(&mut caller, count, &(texts.len() as u32).to_le_bytes())?;
            write(&mut caller, size, &(texts.concat().len() as u32).to_le_bytes())?;
            Ok(0)
        },
    )?;
    linker.func_wrap(
        WASI,
        &format!("{name}_get"),
        move |mut caller: Caller<'_, State>, starts: u32, buffer: u32| {
            let texts = list(&caller.data().process);
            let start_of =
                |next: &mut u32, text: &Vec<u8>| Some(std::mem::replace(next, next.wrapping_add(text.len() as u32)));
            let addresses: Vec<u8> = texts.iter().scan(buffer, start_of).flat_map(u32::to_le_bytes).collect();
            write(&mut caller, starts, &addresses)?;
            write(&mut caller, buffer, &texts.concat())?;
            Ok(0)
        },
    )?;
    Ok(())
}

fn write(caller: &mut Caller<'_, State>, address: u32, bytes: &[u8]) -> wasmtime::Result<()> {
    let memory = caller.get_export(MEMORY).and_then(|export| export.into_memory());
    Ok(memory.ok_or_else(|| format_err!("the module exports no memory"))?.write(caller, address as usize, bytes)?)
}
