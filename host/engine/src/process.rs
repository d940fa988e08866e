//! One run of a program.

use std::ffi::OsString;
use std::sync::atomic::{AtomicPtr, Ordering};

use anyhow::{Context, Result};
use phpc_abi::module::{MEMORY, TABLE};
use wasmtime::{Instance, InstancePre, Linker, Memory, Store, Table, TypedFunc, UpdateDeadline};
use wasmtime_wasi::I32Exit;
use wasmtime_wasi::p1::WasiP1Ctx;

use crate::caps::{Deadline, Share};
use crate::services::{self, Services};
use crate::worker::Prepared;
use crate::{Caps, Engine, Exchange, Module, Rights, wasi};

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
    /// What its memory starts with, if the module does not have that itself.
    pub data: std::sync::Arc<[u8]>,
}

/// Serves `include` and `eval`. A mistake in the PHP code is part of the unit; an error here ends the program.
pub trait Compiler: Send {
    /// `resumable` is whether the program supports fibers.
    fn compile(&mut self, source: Source<'_>, resumable: bool) -> Result<Unit>;

    /// The resumable twins of the runtime and of each unit compiled so far, unless the program is a built one.
    fn make_resumable(&mut self) -> Result<Option<(Module, Vec<Module>)>>;

    /// The program has ended.
    fn finish(&mut self) {}
}

pub struct Process {
    pub arguments: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// The keys and values of `-d`.
    pub settings: Vec<(Vec<u8>, Vec<u8>)>,
    pub rights: Rights,
    pub caps: Caps,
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
    /// The request that is being served, if this is a worker's instance.
    pub exchange: Option<Exchange>,
    pub prepared: Option<Prepared>,
    /// What its memories and tables take.
    pub share: Share,
    pub deadline: Option<Deadline>,
}

impl State {
    /// Gives the program all of its time anew.
    pub fn start_clock(&mut self) {
        self.deadline = self.process.caps.time.map(Deadline::after);
    }

    pub fn check_time(&mut self) -> wasmtime::Result<()> {
        let Some(passed) = self.deadline.filter(|deadline| deadline.has_passed()) else { return Ok(()) };
        self.services.fail(anyhow::Error::msg(passed.message()));
        wasmtime::bail!(passed.message())
    }
}

const FOREIGN: &str = "the module was not built by phpc";

/// Finds what the module imports.
pub(crate) fn link(engine: &Engine, module: &Module) -> Result<InstancePre<State>> {
    let mut linker = Linker::new(&engine.0);
    wasi::add_to_linker(&mut linker)?;
    linker.instantiate_pre(&module.0).map_err(anyhow::Error::from).context(FOREIGN)
}

/// An instance that has its services, and is ready to start.
pub(crate) struct Loaded {
    pub store: Store<State>,
    pub runtime: Runtime,
    start: TypedFunc<(), ()>,
}

impl Loaded {
    pub fn new(linked: &InstancePre<State>, process: Process) -> Result<Self> {
        let wasi = wasi::context(&process.rights, None)?;
        let (services, share) = (Services::default(), Share::of_new_budget(process.caps.memory));
        let mut state = State { services, process, wasi, exchange: None, prepared: None, share, deadline: None };
        state.start_clock();
        let mut store = Store::new(linked.module().engine(), state);
        store.limiter(|state| &mut state.share);
        store.epoch_deadline_callback(|mut store| store.data_mut().check_time().map(|()| UpdateDeadline::Continue(1)));

        let instance = linked.instantiate(&mut store)?;
        let memory = instance.get_memory(&mut store, MEMORY).context(FOREIGN)?;
        let table = instance.get_table(&mut store, TABLE).context(FOREIGN)?;
        let start = instance.get_typed_func(&mut store, "_start").ok().context(FOREIGN)?;
        let runtime = Runtime { instance, memory, table };
        services::offer(&mut store, runtime)?;
        Ok(Self { store, runtime, start })
    }

    /// Gives the exit status.
    pub fn run(&mut self) -> Result<u8> {
        self.store.data_mut().start_clock();
        match self.start.call(&mut self.store, ()) {
            Ok(()) => Ok(0),
            Err(error) => match error.downcast::<I32Exit>() {
                Ok(I32Exit(status)) => Ok(status as u8),
                Err(error) => {
                    Err(match self.store.data().share.refusal().or(self.store.data_mut().services.take_failure()) {
                        Some(failure) => failure,
                        None => anyhow::anyhow!("internal error in the runtime: {error:?}"),
                    })
                }
            },
        }
    }
}

impl Process {
    /// Runs a built module, or the runtime alone, and gives the exit status. The thread needs [`crate::STACK_SIZE`].
    /// If its time runs out, this process ends.
    pub fn run(mut self, engine: &Engine, module: &Module) -> Result<u8> {
        match self.caps.time.take().map(Deadline::after) {
            // SAFETY: the instance is never dropped.
            Some(deadline) => unsafe { deadline.enforce(|memory| self.run_watched(engine, module, memory)) }?,
            None => self.run_watched(engine, module, &AtomicPtr::default()),
        }
    }

    fn run_watched(self, engine: &Engine, module: &Module, watched: &AtomicPtr<u8>) -> Result<u8> {
        let mut loaded = Loaded::new(&link(engine, module)?, self)?;
        let memory = loaded.runtime.memory;
        watched.store(memory.data_ptr(&loaded.store), Ordering::SeqCst);
        prefer_huge_pages(memory.data_ptr(&loaded.store).wrapping_add(memory.data_size(&loaded.store)));
        let status = loaded.run();
        let state = loaded.store.data_mut();
        state.services.end_request();
        state.process.compiler.finish();
        // Unmapping hundreds of modules one by one takes far longer than the exit that comes next.
        std::mem::forget(loaded);
        status
    }
}

/// A heap of small pages spends much of its time on faults and on misses of the TLB. Failure costs only that time.
fn prefer_huge_pages(heap: *mut u8) {
    const ADVISED: usize = 2 << 30;
    // SAFETY: the range lies in what the engine has reserved for the memory, and the advice changes no contents.
    unsafe { libc::madvise(heap.cast(), ADVISED, libc::MADV_HUGEPAGE) };
}
