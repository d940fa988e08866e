//! Runs one request after another, each from the same clean state.
//!
//! A new instance for each request would have to link and decode every file again. So a worker keeps its instance,
//! and after each request puts back all the state that it has: the memory from a [`Snapshot`], its globals and tables,
//! and the host's side. Between requests it *prepares* what the last one had to load, and takes a new snapshot. An
//! instance that cannot be put back, such as one whose memory has grown, gives way to a new one.

mod prepared;
mod snapshot;

use std::mem::{MaybeUninit, take};
use std::ptr::null_mut;

use anyhow::{Context, Result};
use phpc_abi::module::{FRAMES, STACK_POINTER, fiber, prepare};
use wasmtime::{InstancePre, Ref, Val};

pub(crate) use self::prepared::Prepared;
use self::snapshot::Snapshot;
use crate::process::{self, Loaded, State};
use crate::{Engine, Exchange, Module, Process, Source, wasi};

/// An instance cannot unlink what `eval` made, so it is replaced when it holds this many such units.
const MAX_STRAY_UNITS: usize = 1000;

pub struct Worker {
    linked: InstancePre<State>,
    process: Box<dyn Fn() -> Process + Send>,
    instance: Option<Instance>,
}

struct Instance {
    loaded: Loaded,
    /// Absent for a module that holds only part of the runtime, which is small and so quick to instantiate.
    clean: Option<(Snapshot, Val)>,
}

impl Worker {
    /// Each [`Exchange`] replaces the environment and the settings of what `process` gives.
    pub fn new(engine: &Engine, module: &Module, process: impl Fn() -> Process + Send + 'static) -> Result<Self> {
        Ok(Self { linked: process::link(engine, module)?, process: Box::new(process), instance: None })
    }

    /// Serves a request, and passes its exit status to `finish` once all that it had open is closed. Only then does it
    /// get ready for the next. The worker must stay on one thread, which needs [`crate::STACK_SIZE`].
    pub fn serve(&mut self, exchange: Exchange, finish: impl FnOnce(Result<u8>)) -> Result<()> {
        let mut instance = match self.instance.take().map_or_else(|| self.instantiate(), Ok) {
            Ok(instance) => instance,
            Err(error) => {
                finish(Err(error));
                return Ok(());
            }
        };
        let outcome = instance.run(exchange);
        let has_exited = outcome.is_ok();
        finish(outcome);
        if has_exited && instance.restore().context("cannot get ready for the next request")? {
            self.instance = Some(instance);
        } else {
            release_stack();
        }
        Ok(())
    }

    fn instantiate(&self) -> Result<Instance> {
        let mut loaded = Loaded::new(&self.linked, (self.process)())?;
        let (store, runtime) = (&mut loaded.store, loaded.runtime);
        let finish = runtime.instance.get_export(&mut *store, prepare::FINISH);
        let Some(page_map) = finish.and_then(|_| snapshot::open_page_map()) else {
            return Ok(Instance { loaded, clean: None });
        };
        store.data_mut().prepared = Some(Prepared::default());
        let stack_pointer = runtime.instance.get_global(&mut *store, STACK_POINTER).context("no stack pointer")?;
        let clean = Some((Snapshot::new(runtime.memory.data(&*store), page_map)?, stack_pointer.get(store)));
        let mut instance = Instance { loaded, clean };
        instance.save()?;
        Ok(instance)
    }
}

/// Gives back the pages of this thread's stack that a deep recursion has touched.
fn release_stack() {
    /// For the frames of the calls below.
    const MARGIN: usize = 1 << 20;
    let (mut attributes, mut bottom, mut size) = (MaybeUninit::uninit(), null_mut(), 0);
    // SAFETY: the attributes are used only once they are filled, and no frame lies that far below this one.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
            let unused = (&raw const size).addr().saturating_sub(bottom.addr() + MARGIN).min(size);
            libc::madvise(bottom, unused, libc::MADV_DONTNEED);
        }
    }
}

impl Instance {
    fn run(&mut self, mut exchange: Exchange) -> Result<u8> {
        let state = self.loaded.store.data_mut();
        state.wasi = wasi::context(&state.process.rights, Some(&exchange))?;
        (state.process.environment, state.process.settings) =
            (take(&mut exchange.environment), take(&mut exchange.settings));
        state.exchange = Some(exchange);
        let outcome = self.loaded.run();
        let state = self.loaded.store.data_mut();
        let last_output = state.services.serving.last_output.take().filter(|output| !output.is_empty());
        state.services.end_request();
        state.wasi = wasi::nothing();
        if let Some((exchange, output)) = state.exchange.take().zip(last_output) {
            // It fails only if the client has gone.
            _ = (exchange.output)(output.into());
        }
        outcome
    }

    fn call<A: wasmtime::WasmParams, R: wasmtime::WasmResults>(&mut self, export: &str, arguments: A) -> Result<R> {
        let Loaded { store, runtime, .. } = &mut self.loaded;
        store.data_mut().start_clock();
        Ok(runtime.instance.get_typed_func(&mut *store, export)?.call(store, arguments)?)
    }

    fn save(&mut self) -> Result<()> {
        self.call::<(), ()>(prepare::FINISH, ())?;
        let (snapshot, _) = self.clean.as_mut().context("nothing to save to")?;
        Ok(snapshot.save(self.loaded.runtime.memory.data_mut(&mut self.loaded.store))?)
    }

    /// Gives whether the instance can serve again.
    fn restore(&mut self) -> Result<bool> {
        let Loaded { store, runtime, .. } = &mut self.loaded;
        let (Some((snapshot, stack_top)), Some(prepared)) = (&mut self.clean, &store.data().prepared) else {
            return Ok(false);
        };
        let units = &store.data().services.units;
        let resumable = units.resumable;
        if prepared.is_outdated()
            || units.count > prepared.count() + MAX_STRAY_UNITS
            || !snapshot.restore(runtime.memory.data_mut(&mut *store))?
        {
            return Ok(false);
        }
        for instance in [runtime.instance].into_iter().chain(resumable) {
            for (name, value) in
                [(STACK_POINTER, *stack_top), (fiber::SITE, Val::I32(0)), (fiber::CHAIN, Val::AnyRef(None))]
            {
                if let Some(global) = instance.get_global(&mut *store, name) {
                    global.set(&mut *store, value)?;
                }
            }
            for name in [FRAMES, fiber::WAITING] {
                if let Some(table) = instance.get_table(&mut *store, name) {
                    let size = table.size(&*store);
                    table.fill(&mut *store, 0, Ref::Any(None), size)?;
                }
            }
        }
        self.prepare().map(|()| true)
    }

    fn prepare(&mut self) -> Result<()> {
        let state = self.loaded.store.data_mut();
        let mut prepared = state.prepared.take().unwrap_or_default();
        let (files, suggestions) = (prepared.take_files(&state.process.rights), prepared.take_suggestions());
        let has_work = !files.is_empty() || !suggestions.is_empty();
        for file in files {
            let state = self.loaded.store.data_mut();
            let source = Source::File { code: &file.code, path: file.path.as_os_str().as_encoded_bytes() };
            let unit = state.process.compiler.compile(source, state.services.units.resumable.is_some())?;
            let size = state.services.units.pending.insert(unit).memory_size;
            prepared.add(file, self.call(prepare::UNIT, size)?);
        }
        for (export, bytes) in suggestions {
            let length = bytes.len() as u32;
            self.loaded.store.data_mut().services.set_reply(bytes);
            self.call::<u32, ()>(export, length)?;
        }
        self.loaded.store.data_mut().prepared = Some(prepared);
        if has_work { self.save() } else { Ok(()) }
    }
}
