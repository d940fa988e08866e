//! What a process is given and what it can ask for: arguments, standard streams, clocks and randomness.

use super::service::{self, Argument, Request};
use super::{GATEWAY, Result, fs, image};

type Sizes = unsafe fn() -> std::result::Result<(usize, usize), wasip1::Errno>;
type Fill = unsafe fn(*mut *mut u8, *mut u8) -> std::result::Result<(), wasip1::Errno>;

fn wasi_texts(sizes: Sizes, fill: Fill) -> Vec<Vec<u8>> {
    // SAFETY: it only writes its results.
    let (count, size) = unsafe { sizes() }.unwrap_or_default();
    let (mut starts, mut bytes) = (vec![std::ptr::null_mut(); count], vec![0; size]);
    // SAFETY: both buffers have the sizes that the engine asked for.
    if count == 0 || unsafe { fill(starts.as_mut_ptr(), bytes.as_mut_ptr()) }.is_err() {
        return Vec::new();
    }
    service::texts(&bytes)
}

/// What `$argv` holds.
pub fn arguments() -> Vec<Vec<u8>> {
    let mut arguments = wasi_texts(wasip1::args_sizes_get, wasip1::args_get);
    if let Some(entry) = image::entry_path() {
        match arguments.first_mut() {
            Some(first) => *first = entry.to_vec(),
            None => arguments.push(entry.to_vec()),
        }
    }
    arguments
}

/// The variables that the process started with, each as `NAME=value`.
pub fn environment() -> Vec<Vec<u8>> {
    GATEWAY.get().map_or_else(|| wasi_texts(wasip1::environ_sizes_get, wasip1::environ_get), |it| it.environment())
}

/// The keys and values of `-d`, in order.
pub fn settings() -> Vec<(Vec<u8>, Vec<u8>)> {
    if let Some(gateway) = GATEWAY.get() {
        return gateway.settings();
    }
    let mut texts = service::texts(&service::reply(Request::Settings, &mut []).unwrap_or_default()).into_iter();
    std::iter::from_fn(|| texts.next().zip(texts.next())).collect()
}

pub fn read_stdin(buffer: &mut [u8]) -> Result<usize> {
    match GATEWAY.get() {
        Some(gateway) => Ok(gateway.read(buffer)),
        None => fs::Descriptor(0).read(buffer),
    }
}

pub fn write_stdout(bytes: &[u8]) -> Result<()> {
    GATEWAY.get().map_or_else(|| fs::Descriptor(1).write_all(bytes), |gateway| gateway.write(bytes))
}

pub fn write_stderr(bytes: &[u8]) -> Result<()> {
    fs::Descriptor(2).write_all(bytes)
}

pub fn is_terminal(descriptor: u32) -> bool {
    fs::Descriptor(descriptor).is_terminal()
}

pub fn exit(status: i32) -> ! {
    if let Some(gateway) = GATEWAY.get() {
        gateway.close();
    }
    // SAFETY: it takes no pointers.
    unsafe { wasip1::proc_exit(status as u32 & 0xff) };
    std::arch::wasm32::unreachable()
}

#[cold]
fn engine_lacks(what: &str) -> ! {
    let _ = write_stderr(b"Fatal error: this WebAssembly engine gives no ");
    let _ = write_stderr(what.as_bytes());
    exit(255)
}

fn clock(id: wasip1::Clockid) -> u64 {
    // SAFETY: it only writes its result.
    unsafe { wasip1::clock_time_get(id, 1) }.unwrap_or_else(|_| engine_lacks("clock\n"))
}

/// Nanoseconds since 1970.
pub fn now() -> u64 {
    clock(wasip1::CLOCKID_REALTIME)
}

/// Nanoseconds on a clock that is never set back.
pub fn monotonic() -> u64 {
    clock(wasip1::CLOCKID_MONOTONIC)
}

pub fn sleep(nanoseconds: u64) {
    let wait = &mut [Argument::Buffer(&mut []), Argument::Number(nanoseconds.div_ceil(1000) as i64)];
    if service::request(Request::Poll, wait).is_ok() {
        return;
    }
    let clock =
        wasip1::SubscriptionClock { id: wasip1::CLOCKID_MONOTONIC, timeout: nanoseconds, precision: 0, flags: 0 };
    let event = wasip1::SubscriptionU { tag: wasip1::EVENTTYPE_CLOCK.raw(), u: wasip1::SubscriptionUU { clock } };
    let mut outcome = std::mem::MaybeUninit::uninit();
    // SAFETY: there is one subscription, and room for one event.
    if unsafe { wasip1::poll_oneoff(&wasip1::Subscription { userdata: 0, u: event }, outcome.as_mut_ptr(), 1) }.is_err()
    {
        engine_lacks("timer\n");
    }
}

/// Fills the buffer from the system's secure source.
pub fn random(buffer: &mut [u8]) {
    // Engines limit the size of one request.
    for chunk in buffer.chunks_mut(1 << 16) {
        // SAFETY: the chunk is writable for its length.
        if unsafe { wasip1::random_get(chunk.as_mut_ptr(), chunk.len()) }.is_err() {
            engine_lacks("randomness\n");
        }
    }
}

/// The bytes of PHP frames that the native stack has room for, if the host says.
pub fn stack_budget() -> Option<u32> {
    service::request(Request::StackBudget, &mut []).ok().map(|bytes| bytes as u32)
}

/// Has the host set the words of [`phpc_abi::layout::global`] after this much more processor time, or never if it is
/// zero. Returns whether the host has a timer.
pub fn set_time_limit(seconds: u32) -> bool {
    service::request(Request::SetTimeLimit, &mut [Argument::Number(seconds.into())]).is_ok()
}
