//! `max_execution_time`. One thread watches every program that has a limit, and sets two words that compiled code
//! reads anyway, so a program without a limit pays nothing for it.

use std::io;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{ptr, thread};

use phpc_abi::layout::global;

const TICK: Duration = Duration::from_millis(10);
/// The thread ends when it has found nothing to watch for this many ticks.
const IDLE_TICKS: u32 = 500;

struct Watch {
    /// The processor time of the program's thread. As in PHP, time spent waiting does not count.
    clock: libc::clockid_t,
    deadline: Duration,
    interrupt: &'static AtomicU32,
    stack_limit: &'static AtomicU32,
}

struct Watches {
    all: Vec<Watch>,
    has_thread: bool,
}

fn watches() -> MutexGuard<'static, Watches> {
    static WATCHES: Mutex<Watches> = Mutex::new(Watches { all: Vec::new(), has_thread: false });
    WATCHES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes the time.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

fn watch() {
    let mut idle = 0;
    loop {
        thread::sleep(TICK);
        let mut watches = watches();
        idle = if watches.all.is_empty() { idle + 1 } else { 0 };
        if idle == IDLE_TICKS {
            watches.has_thread = false;
            return;
        }
        for expired in watches.all.extract_if(.., |watch| read(watch.clock) >= watch.deadline) {
            expired.interrupt.store(1, Ordering::SeqCst);
            expired.stack_limit.store(0, Ordering::SeqCst);
        }
    }
}

/// Dropping it cancels it.
pub(super) struct Timer(&'static AtomicU32);

impl Timer {
    /// Measures the calling thread.
    ///
    /// # Safety
    /// The memory must stay where it is until the timer is dropped, and have no other timer.
    pub unsafe fn start(seconds: u32, memory: &mut [u8]) -> io::Result<Self> {
        let [interrupt, stack_limit] = [global::INTERRUPT, global::STACK_LIMIT].map(|address| {
            let word = &mut memory[address as usize..][..size_of::<u32>()];
            // SAFETY: the word is aligned, and is used only under the lock, until `drop` removes the watch.
            unsafe { AtomicU32::from_ptr(word.as_mut_ptr().cast()) }
        });
        let mut clock = 0;
        // SAFETY: this thread is alive, and it only writes the clock.
        unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
        let deadline = read(clock) + Duration::from_secs(seconds.into());
        let mut watches = watches();
        if !watches.has_thread {
            thread::Builder::new().spawn(watch)?;
            watches.has_thread = true;
        }
        watches.all.push(Watch { clock, deadline, interrupt, stack_limit });
        Ok(Self(interrupt))
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        watches().all.retain(|watch| !ptr::eq(watch.interrupt, self.0));
    }
}
