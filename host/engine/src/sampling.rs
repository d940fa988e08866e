//! A sampling profiler. A signal interrupts the program, and its handler follows the frame pointers that wasmtime keeps
//! in all compiled code. So the code that is measured is the very code of any other run.

use std::collections::HashMap;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use crate::STACK_SIZE;

const INTERVAL: libc::timeval = libc::timeval { tv_sec: 0, tv_usec: 1000 };
/// Of a deeper stack, the innermost frames are kept.
const MAX_DEPTH: usize = 256;
/// Hours of a typical program. Only the pages that are written cost memory.
const CAPACITY: usize = 1 << 27;

/// For each sample: its depth, the thread's processor time in nanoseconds, and the addresses from the inside out.
static WORDS: OnceLock<Box<[AtomicUsize]>> = OnceLock::new();
static LENGTH: AtomicUsize = AtomicUsize::new(0);
/// An address on the sampled thread's stack, above all the frames of interest.
static STACK_TOP: AtomicUsize = AtomicUsize::new(0);

pub struct Samples {
    /// The processor time that was spent in each stack of code addresses, which go from the inside out.
    pub stacks: HashMap<Vec<usize>, Duration>,
    /// Whether the room for samples ran out before the end.
    pub is_cut_short: bool,
}

/// Samples this thread while `work` runs. A process can do so once.
pub fn sample<T>(work: impl FnOnce() -> T) -> io::Result<(T, Samples)> {
    // SAFETY: zero is a valid `AtomicUsize`.
    let words = WORDS.get_or_init(|| unsafe { Box::new_zeroed_slice(CAPACITY).assume_init() });
    let mut before = thread_time();
    STACK_TOP.store(std::ptr::from_ref(&before).addr(), Relaxed);
    install_handler()?;
    set_timer(INTERVAL)?;
    let outcome = work();
    STACK_TOP.store(0, Relaxed);
    set_timer(libc::timeval { tv_sec: 0, tv_usec: 0 })?;

    let mut stacks = HashMap::<_, Duration>::new();
    let mut words = words[..LENGTH.load(Relaxed)].iter().map(|word| word.load(Relaxed));
    while let Some((depth, time)) = words.next().zip(words.next()) {
        let spent = Duration::from_nanos((time - std::mem::replace(&mut before, time)) as u64);
        *stacks.entry(words.by_ref().take(depth).collect()).or_default() += spent;
    }
    Ok((outcome, Samples { stacks, is_cut_short: is_full() }))
}

fn is_full() -> bool {
    LENGTH.load(Relaxed) + 2 + MAX_DEPTH > CAPACITY
}

fn thread_time() -> usize {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    (time.tv_sec * 1_000_000_000 + time.tv_nsec) as usize
}

fn install_handler() -> io::Result<()> {
    // SAFETY: zeroes are a valid action, and the handler only reads the clock, this thread's stack and atomics.
    crate::checked(unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = take_sample as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
        libc::sigaction(libc::SIGPROF, &action, std::ptr::null_mut())
    })
}

fn set_timer(interval: libc::timeval) -> io::Result<()> {
    let timer = libc::itimerval { it_interval: interval, it_value: interval };
    // SAFETY: it only reads the timer.
    crate::checked(unsafe { libc::setitimer(libc::ITIMER_PROF, &timer, std::ptr::null_mut()) })
}

/// The addresses of the instruction, the stack and the frame.
#[cfg(target_arch = "x86_64")]
fn registers(context: &libc::mcontext_t) -> [usize; 3] {
    [libc::REG_RIP, libc::REG_RSP, libc::REG_RBP].map(|register| context.gregs[register as usize] as usize)
}

#[cfg(target_arch = "aarch64")]
fn registers(context: &libc::mcontext_t) -> [usize; 3] {
    [context.pc, context.sp, context.regs[29]].map(|register| register as usize)
}

extern "C" fn take_sample(_: libc::c_int, _: *mut libc::siginfo_t, context: &libc::ucontext_t) {
    let ([instruction, mut lowest, mut frame], top) = (registers(&context.uc_mcontext), STACK_TOP.load(Relaxed));
    // The signal also comes to the threads that compile.
    let is_sampled = (top.saturating_sub(STACK_SIZE / 8 * 7)..top).contains(&lowest);
    let Some(words) = WORDS.get().filter(|_| is_sampled && !is_full()) else { return };
    let sample = &words[LENGTH.load(Relaxed)..];
    sample[2].store(instruction, Relaxed);
    let mut depth = 1;
    // In the host's own code the register may hold anything, which then gives addresses that belong to no function.
    while depth < MAX_DEPTH && (lowest..top - size_of::<[usize; 2]>()).contains(&frame) {
        // SAFETY: both words lie in the part of this thread's stack that is in use.
        let [outer, return_address] =
            unsafe { std::ptr::with_exposed_provenance::<[usize; 2]>(frame).read_unaligned() };
        sample[2 + depth].store(return_address.wrapping_sub(1), Relaxed);
        (lowest, frame, depth) = (frame + 1, outer, depth + 1);
    }
    sample[0].store(depth, Relaxed);
    sample[1].store(thread_time(), Relaxed);
    LENGTH.fetch_add(2 + depth, Relaxed);
}
