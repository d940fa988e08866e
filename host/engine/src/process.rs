//! One run of a program.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};
use phpc_abi::module::{MEMORY, TABLE};
use wasmtime::{Instance, Linker, Memory, Store, StoreLimits, StoreLimitsBuilder, Table};
use wasmtime_wasi::I32Exit;
use wasmtime_wasi::p1::WasiP1Ctx;

use crate::services::{self, Services};
use crate::{Engine, Module, wasi};

/// PHP code that a running program asks to have compiled.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// The script that the program starts with.
    Entry,
    File {
        code: &'a [u8],
        path: &'a [u8],
    },
    Eval {
        code: &'a [u8],
        path: &'a [u8],
    },
}

/// A program module as native code, with the room that it needs.
#[derive(Clone)]
pub struct Unit {
    pub module: Module,
    pub memory_size: u32,
    pub table_size: u32,
}

/// Serves `include` and `eval`. A mistake in the PHP code is part of the unit; an error here ends the program.
pub trait Compiler: Send {
    /// `resumable` is whether the program supports fibers.
    fn compile(&mut self, source: Source<'_>, resumable: bool) -> Result<Unit>;

    /// The resumable twins of the runtime and of each unit compiled so far, unless the program is a built one.
    fn make_resumable(&mut self) -> Result<Option<(Module, Vec<Module>)>>;
}

/// A directory that a sandboxed program may use, and the absolute path by which it sees it.
pub struct Grant {
    pub host: PathBuf,
    pub guest: String,
}

pub enum Rights {
    /// All that the user may do.
    User,
    /// Only the standard streams, the clocks and these directories.
    Sandbox { grants: Vec<Grant>, working_directory: PathBuf },
}

pub struct Process {
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// The keys and values of `-d`.
    pub settings: Vec<(Vec<u8>, Vec<u8>)>,
    pub rights: Rights,
    pub compiler: Box<dyn Compiler>,
}

/// The instance that holds the runtime.
#[derive(Clone, Copy)]
pub(crate) struct Runtime {
    pub instance: Instance,
    pub memory: Memory,
    pub table: Table,
}

pub(crate) struct State {
    /// First, so that its timer stops before anything else is dropped.
    pub services: Services,
    pub process: Process,
    pub wasi: WasiP1Ctx,
    limits: StoreLimits,
}

impl Process {
    /// Runs a built module, or the runtime alone, and gives the exit status. The thread needs [`crate::STACK_SIZE`].
    pub fn run(self, engine: &Engine, module: &Module) -> Result<u8> {
        let wasi = wasi::context(&self.rights)?;
        // Each included file is an instance.
        let limits = StoreLimitsBuilder::new().instances(usize::MAX).tables(usize::MAX).build();
        let mut store = Store::new(&engine.0, State { services: Services::default(), process: self, wasi, limits });
        store.limiter(|state| &mut state.limits);

        let mut linker = Linker::new(&engine.0);
        wasi::add_to_linker(&mut linker)?;
        let foreign = "the module was not built by phpc";
        let linked = linker.instantiate_pre(&module.0).map_err(anyhow::Error::from).context(foreign)?;
        let instance = linked.instantiate(&mut store)?;
        let memory = instance.get_memory(&mut store, MEMORY).context(foreign)?;
        let table = instance.get_table(&mut store, TABLE).context(foreign)?;
        let start = instance.get_typed_func::<(), ()>(&mut store, "_start").ok().context(foreign)?;
        prefer_huge_pages(memory.data_ptr(&store).wrapping_add(memory.data_size(&store)));
        services::offer(&mut store, Runtime { instance, memory, table })?;

        match start.call(&mut store, ()) {
            Ok(()) => Ok(0),
            Err(error) => match error.downcast::<I32Exit>() {
                Ok(I32Exit(status)) => Ok(status as u8),
                Err(error) => Err(match store.data_mut().services.take_failure() {
                    Some(failure) => failure,
                    None => anyhow::anyhow!("internal error in the runtime: {error:?}"),
                }),
            },
        }
    }
}

/// A heap of small pages spends much of its time on faults and on misses of the TLB. Failure costs only that time.
fn prefer_huge_pages(heap: *mut u8) {
    const ADVISED: usize = 2 << 30;
    // SAFETY: the range lies in what the engine has reserved for the memory, and the advice changes no contents.
    unsafe { libc::madvise(heap.cast(), ADVISED, libc::MADV_HUGEPAGE) };
}
