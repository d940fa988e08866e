//! `max_execution_time`. A thread sets two words that compiled code reads anyway, so a program without a limit pays
//! nothing for it.

use std::io;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use phpc_abi::layout::global;
use rustix::time::{ClockId, clock_gettime};

/// Dropping it cancels it.
pub(super) struct Timer {
    cancel: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

/// As in PHP, time spent waiting does not count.
fn processor_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

impl Timer {
    /// # Safety
    /// The memory must stay where it is until the timer is dropped.
    pub unsafe fn start(seconds: u32, memory: &mut [u8]) -> io::Result<Self> {
        let [interrupt, stack_limit] = [global::INTERRUPT, global::STACK_LIMIT].map(|address| {
            let word = &mut memory[address as usize..][..size_of::<u32>()];
            // SAFETY: the word is aligned, and `drop` waits for the thread that uses it.
            unsafe { AtomicU32::from_ptr(word.as_mut_ptr().cast()) }
        });
        let deadline = processor_time() + Duration::from_secs(seconds.into());
        let (cancel, cancelled) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            while let Some(left) = deadline.checked_sub(processor_time()) {
                if cancelled.recv_timeout(left.max(Duration::from_millis(5))) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
            interrupt.store(1, Ordering::SeqCst);
            stack_limit.store(0, Ordering::SeqCst);
        })?;
        Ok(Self { cancel, thread: Some(thread) })
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        // The thread is gone already if the time ran out.
        let _ = self.cancel.send(());
        self.thread.take().map(JoinHandle::join);
    }
}
