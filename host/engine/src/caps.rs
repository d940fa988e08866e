//! The host's limits on memory and time, which a program cannot lift.

use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicUsize};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use phpc_abi::layout::{INTERRUPT_FOR_GOOD, global};
use wasmtime::ResourceLimiter;

/// As `timeout` has it.
const OUT_OF_TIME_STATUS: i32 = 124;
/// How long a program that is out of time has to write the output that it has buffered.
const GRACE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Default)]
pub struct Caps {
    /// In bytes.
    pub memory: Option<usize>,
    /// By the clock on the wall. For a [`crate::Worker`] it is for each request, and takes an
    /// [`crate::Engine::interruptible`].
    pub time: Option<Duration>,
}

struct Budget {
    cap: usize,
    left: AtomicUsize,
    has_refused: AtomicBool,
}

/// One holder's share of a program's memory, if that has a cap. Dropping it gives the share back.
#[derive(Default)]
pub(crate) struct Share {
    budget: Option<Arc<Budget>>,
    taken: Cell<usize>,
}

impl Share {
    pub fn of_new_budget(cap: Option<usize>) -> Self {
        let budget = cap.map(|cap| Arc::new(Budget { cap, left: cap.into(), has_refused: false.into() }));
        Self { budget, taken: Cell::new(0) }
    }

    pub fn another(&self) -> Self {
        Self { budget: self.budget.clone(), taken: Cell::new(0) }
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        self.budget.as_ref().is_none_or(|budget| bytes <= budget.left.load(Relaxed))
    }

    /// Gives whether there was room.
    pub fn take(&self, bytes: usize) -> bool {
        let Some(budget) = &self.budget else { return true };
        if !self.has_room(bytes) {
            budget.has_refused.store(true, Relaxed);
            return false;
        }
        budget.left.fetch_sub(bytes, Relaxed);
        self.taken.update(|taken| taken + bytes);
        true
    }

    pub fn give_back(&self, bytes: usize) {
        let Some(budget) = &self.budget else { return };
        let bytes = bytes.min(self.taken.get());
        self.taken.update(|taken| taken - bytes);
        budget.left.fetch_add(bytes, Relaxed);
    }

    /// The explanation of a failure, if any holder has been refused.
    pub fn refusal(&self) -> Option<anyhow::Error> {
        let budget = self.budget.as_ref().filter(|budget| budget.has_refused.load(Relaxed))?;
        Some(anyhow::anyhow!("the program ran out of memory: its cap is {} bytes", budget.cap))
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.give_back(usize::MAX);
    }
}

/// wasmtime keeps the heap of Wasm GC in a memory too.
impl ResourceLimiter for Share {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        Ok(maximum.is_none_or(|maximum| desired <= maximum) && self.take(desired.saturating_sub(current)))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(self.take(desired.saturating_sub(current).saturating_mul(size_of::<usize>())))
    }

    /// Each included file is an instance.
    fn instances(&self) -> usize {
        usize::MAX
    }

    fn tables(&self) -> usize {
        usize::MAX
    }
}

/// When a program's time runs out.
#[derive(Clone, Copy)]
pub(crate) struct Deadline {
    end: Instant,
    cap: Duration,
}

impl Deadline {
    pub fn after(cap: Duration) -> Self {
        Self { end: Instant::now() + cap, cap }
    }

    pub fn left(self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }

    pub fn has_passed(self) -> bool {
        self.left().is_zero()
    }

    pub fn message(self) -> String {
        format!("the program ran out of time: its cap is {:?}", self.cap)
    }

    /// Ends the whole process unless `run` returns in time. That stops whatever it is doing, at no cost to its speed.
    ///
    /// # Safety
    /// What `run` stores is the start of the program's memory, which stays there for good.
    pub unsafe fn enforce<T>(self, run: impl FnOnce(&AtomicPtr<u8>) -> T) -> io::Result<T> {
        let memory = &AtomicPtr::<u8>::default();
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, move || {
                if ended.recv_timeout(self.left()) == Err(mpsc::RecvTimeoutError::Timeout) {
                    for (address, word) in [(global::INTERRUPT, INTERRUPT_FOR_GOOD), (global::STACK_LIMIT, 0)] {
                        if let Some(start) = NonNull::new(memory.load(SeqCst)) {
                            // SAFETY: the caller's promise. The word is aligned, and lies in the first page.
                            unsafe { AtomicU32::from_ptr(start.add(address as usize).cast().as_ptr()) }
                                .store(word, SeqCst);
                        }
                    }
                    _ = ended.recv_timeout(GRACE);
                    end_process(&format!("phpc: error: {}\n", self.message()));
                }
            })?;
            let outcome = run(memory);
            drop(running);
            Ok(outcome)
        })
    }
}

/// The program may hold the lock on standard error, and may have filled it.
fn end_process(message: &str) -> ! {
    let (stderr, wait) = (io::stderr(), rustix::event::Timespec::default());
    let mut stream = [rustix::event::PollFd::new(&stderr, rustix::event::PollFlags::OUT)];
    if rustix::event::poll(&mut stream, Some(&wait)) == Ok(1) {
        _ = rustix::io::write(&stderr, message.as_bytes());
    }
    // SAFETY: it takes no pointers.
    unsafe { libc::_exit(OUT_OF_TIME_STATUS) }
}
