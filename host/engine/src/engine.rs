//! The configuration of wasmtime, and the way from Wasm to native code.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use wasmtime::{Collector, Config, OptLevel, ProfilingStrategy, RegallocAlgorithm};

use crate::arena::{Arena, Publisher};

/// The stack that the thread which calls [`crate::Process::run`] must have. Only the pages that it touches cost memory.
pub const STACK_SIZE: usize = 1 << 30;
/// What is kept back for the compiler, which `include` runs on top of the program's frames.
const HOST_STACK_SIZE: usize = 256 << 20;
/// With less, programs that make many generators spend their time collecting.
const INITIAL_GC_HEAP: u64 = 4 << 20;

/// How often interruptible code looks at the clock.
const EPOCH: Duration = Duration::from_millis(50);

/// How hard Cranelift works. Code from either runs in the same engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    Full,
    Quick,
}

/// Native code that is ready to instantiate.
#[derive(Clone)]
pub struct Module(pub(crate) wasmtime::Module);

pub struct Function {
    pub name: String,
    /// The addresses that its code has while the module is loaded.
    pub code: Range<usize>,
}

impl Module {
    pub fn functions(&self) -> impl Iterator<Item = Function> {
        let start = self.0.text().as_ptr().addr();
        self.0.functions().map(move |function| Function {
            name: function.name.unwrap_or_else(|| format!("function {}", function.index.as_u32())),
            code: start + function.offset..start + function.offset + function.len,
        })
    }
}

#[derive(Clone)]
pub struct Engine(pub(crate) wasmtime::Engine);

impl Engine {
    /// An engine for this very processor.
    pub fn new(effort: Effort) -> Result<Self> {
        Self::native(effort, false)
    }

    /// The same, but its code is slower, and can be stopped from outside while other programs go on.
    pub fn interruptible(effort: Effort) -> Result<Self> {
        let engine = Self::native(effort, true)?;
        let watched = engine.0.weak();
        std::thread::Builder::new().spawn(move || {
            while watched.upgrade().inspect(wasmtime::Engine::increment_epoch).is_some() {
                std::thread::sleep(EPOCH);
            }
        })?;
        Ok(engine)
    }

    /// An engine that compiles code for this one.
    pub fn with_effort(&self, effort: Effort) -> Result<Self> {
        Self::native(effort, self.0.get_epoch_interruption())
    }

    fn native(effort: Effort, is_interruptible: bool) -> Result<Self> {
        let mut config = config(effort);
        if Arena::IS_SUPPORTED {
            config.with_custom_code_memory(Some(Arc::new(Publisher)));
        }
        config.epoch_interruption(is_interruptible);
        if std::env::var_os("PHPC_PERF_MAP").is_some() {
            config.profiler(ProfilingStrategy::PerfMap);
        }
        Ok(Self(wasmtime::Engine::new(&config)?))
    }

    /// An engine that only compiles, for any processor of a target triple.
    pub fn for_target(triple: &str, effort: Effort) -> Result<Self> {
        let mut config = config(effort);
        config.target(triple)?;
        if triple.starts_with("x86_64") {
            // SAFETY: loading checks that the processor has these features. Without them, rounding is a library call.
            unsafe { config.cranelift_flag_enable("x86-64-v2") };
        }
        Ok(Self(wasmtime::Engine::new(&config)?))
    }

    /// Differs between engines that would make different code.
    pub fn identity(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.precompile_compatibility_hash().hash(&mut hasher);
        hasher.finish()
    }

    pub fn precompile(&self, wasm: &[u8]) -> Result<Vec<u8>> {
        Ok(self.0.precompile_module(wasm)?)
    }

    /// Fails if the code is for another processor or another version of wasmtime.
    ///
    /// # Safety
    /// The bytes must start with what [`Engine::precompile`] gave, unchanged, since they will be run.
    pub unsafe fn load(&self, native: &[u8]) -> Result<Module> {
        // SAFETY: the caller's promise.
        Ok(Module(unsafe { wasmtime::Module::deserialize(&self.0, native) }?))
    }

    /// Like [`Engine::load`], but runs the code where it is, in a sealed [`Arena`].
    ///
    /// # Safety
    /// As for [`Engine::load`].
    pub unsafe fn load_in_place(&self, native: &'static [u8]) -> Result<Module> {
        // SAFETY: the caller's promise; and the bytes last for ever, unchanged.
        Ok(Module(unsafe { wasmtime::Module::deserialize_raw(&self.0, native.into()) }?))
    }

    /// Like [`Engine::load`], but maps the file, which stays open.
    ///
    /// # Safety
    /// As for [`Engine::load`]; and nothing may write to the file while the module is in use.
    pub unsafe fn map(&self, native: File) -> Result<Module> {
        // SAFETY: the caller's promise.
        let module = unsafe { wasmtime::Module::deserialize_open_file(&self.0, native) }?;
        let text = module.text();
        // SAFETY: the advice changes no contents. It has the file read in huge pages, which spare the TLB.
        unsafe { libc::madvise(text.as_ptr().cast_mut().cast(), text.len(), libc::MADV_HUGEPAGE) };
        Ok(Module(module))
    }
}

fn config(effort: Effort) -> Config {
    let mut config = Config::new();
    config
        .wasm_function_references(true)
        .wasm_gc(true)
        .wasm_branch_hinting(true)
        .collector(Collector::Copying)
        .gc_heap_initial_size(INITIAL_GC_HEAP)
        .max_wasm_stack(STACK_SIZE - HOST_STACK_SIZE)
        // Unused, but wasmtime refuses a Wasm stack that is larger.
        .async_stack_size(STACK_SIZE)
        // The timer's thread holds an address in linear memory.
        .memory_may_move(false)
        // Spares each indirect call a test, and each method call is one.
        .table_lazy_init(false)
        .native_unwind_info(false)
        .generate_address_map(false);
    if effort == Effort::Quick {
        config.cranelift_opt_level(OptLevel::None).cranelift_regalloc_algorithm(RegallocAlgorithm::SinglePass);
    }
    config
}
