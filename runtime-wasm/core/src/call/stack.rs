//! The stack of PHP frames, which also budgets the engine's stack: running out of that would be a trap.

use std::cell::{Cell, OnceCell};

use phpc_abi::layout::{frame as layout, global};

use super::frame::Header;
use crate::prelude::*;

/// What a call from Rust leaves free before its frame, to pay for the Rust frames beneath it.
const CALL_GAP: u32 = 256;
/// How long a list of operands, which lies just above the running frame, can be without reaching the next frame.
pub(crate) const WORDS_IN_GAP: usize = CALL_GAP as usize / size_of::<u32>();
/// What one level of recursion in Rust pays.
const LEVEL_COST: u32 = 160;
/// Room past the limit for the header and arguments that a caller writes before the callee checks.
pub(crate) const RESERVE: u32 = 1 << 16;
/// Rust's own stack is first in memory and grows down towards zero.
const SHADOW_STACK_FLOOR: u32 = 1 << 17;
pub(crate) const PAGE: usize = 1 << 16;

/// All that differs between one stack and another.
#[derive(Clone, Copy)]
pub struct Stack {
    pub current: u32,
    /// Added, with wrapping, to the current frame's top to give the first free address.
    pub charged: u32,
    pub base: u32,
    pub limit: u32,
    /// How far down Rust's own stack may come.
    pub floor: u32,
}

struct Running {
    current: Cell<u32>,
    charged: Cell<u32>,
    base: Cell<u32>,
    limit: Cell<u32>,
    floor: Cell<u32>,
}

static RUNNING: Global<Running> = Global::new(Running {
    current: Cell::new(0),
    charged: Cell::new(0),
    base: Cell::new(0),
    limit: Cell::new(0),
    floor: Cell::new(0),
});

#[inline(always)]
pub(crate) fn current() -> Frame {
    // SAFETY: `start` makes a frame current before any other code runs.
    unsafe { Frame::at(RUNNING.current.get()) }
}

#[inline(always)]
pub(crate) fn set_current(frame: Frame) {
    RUNNING.current.set(frame.address());
}

/// Where the running stack is.
pub(crate) fn extent() -> std::ops::Range<usize> {
    RUNNING.base.get() as usize..RUNNING.limit.get() as usize & !7
}

/// Whether the host's timer has fired.
#[inline]
pub fn is_interrupted() -> bool {
    interrupt() != 0
}

#[inline]
pub(crate) fn interrupt() -> u32 {
    // SAFETY: the ABI reserves this word.
    unsafe { (global::INTERRUPT as *const u32).read_volatile() }
}

/// Forgets that the timer fired, so that shutdown functions can run.
pub(crate) fn clear_interrupt() {
    // SAFETY: the ABI reserves this word.
    unsafe { (global::INTERRUPT as *mut u32).write_volatile(0) };
    publish_limit();
}

fn publish_limit() {
    // SAFETY: the ABI reserves this word.
    unsafe { (global::STACK_LIMIT as *mut u32).write_volatile(RUNNING.limit.get()) };
}

/// Makes another stack the running one, and gives the one that was.
///
/// # Safety
/// The stack's memory and its current frame are live.
pub unsafe fn swap(stack: Stack) -> Stack {
    let old = Stack {
        current: RUNNING.current.replace(stack.current),
        charged: RUNNING.charged.replace(stack.charged),
        base: RUNNING.base.replace(stack.base),
        limit: RUNNING.limit.replace(stack.limit),
        floor: RUNNING.floor.replace(stack.floor),
    };
    if !is_interrupted() {
        publish_limit();
    }
    old
}

/// The bytes of the running stack that are still free.
pub(crate) fn remaining() -> u32 {
    RUNNING.limit.get().saturating_sub(current().top().wrapping_add(RUNNING.charged.get()) + 4 * CALL_GAP)
}

/// Makes the main stack. It takes its pages straight from the engine, so `memory_limit` does not count them.
pub(crate) fn start(budget: u32) {
    // A server's snapshot has it already.
    if RUNNING.base.get() != 0 {
        return;
    }
    let pages = ((budget + 2 * RESERVE) as usize).div_ceil(PAGE);
    let first = std::arch::wasm32::memory_grow(0, pages);
    assert!(first != usize::MAX, "no memory for the stack");
    let base = (first * PAGE) as u32;
    // SAFETY: the pages are ours for good, and the root frame is written next.
    unsafe { swap(Stack { current: base, charged: 0, base, limit: base + budget, floor: SHADOW_STACK_FLOOR }) };
    place_root(base);
}

/// Lets the running stack hold no more than this many bytes.
pub(crate) fn restrict(size: u32) {
    RUNNING.limit.set(RUNNING.limit.get().min(RUNNING.base.get().saturating_add(size)));
    publish_limit();
}

/// Leaves the running frames as they are, and goes on above them as if nothing were running.
pub(crate) fn abandon_frames() {
    let top = current().top().wrapping_add(RUNNING.charged.replace(0));
    let address = top.min(RUNNING.limit.get()) + CALL_GAP;
    RUNNING.limit.set(RUNNING.limit.get() + RESERVE / 4);
    place_root(address);
    clear_interrupt();
}

/// The frame beneath all others, which stands for no function.
fn place_root(address: u32) {
    static ROOT: Global<OnceCell<Func>> = Global::new(OnceCell::new());
    let root = *ROOT.get_or_init(|| Function::internal(b"", 0, None));
    // SAFETY: the address is within the stack.
    unsafe { write_header(address, root, 0, Receiver::NONE, None) }.make_current();
}

/// # Safety
/// The address has room for a header.
#[inline(always)]
pub(crate) unsafe fn write_header(
    address: u32,
    function: Func,
    owner: u32,
    receiver: Receiver,
    previous: Option<Frame>,
) -> Frame {
    let header = Header {
        info: Cell::new(0),
        function: Cell::new(function),
        owner: Cell::new(owner),
        receiver: Cell::new(receiver),
        previous: Cell::new(previous),
        line: Cell::new(0),
        extra: Cell::new(0),
        scope: Cell::new(0),
    };
    // SAFETY: as the caller promises.
    unsafe {
        (address as *mut Header).write(header);
        Frame::at(address)
    }
}

#[inline(always)]
fn has_room(end: u32) -> bool {
    let marker = 0u8;
    // SAFETY: the ABI reserves this word.
    let limit = unsafe { (global::STACK_LIMIT as *const u32).read_volatile() };
    end <= limit && std::hint::black_box(&raw const marker) as u32 > RUNNING.floor.get()
}

/// Where Rust may put a frame with this many slots.
#[inline(always)]
pub(crate) fn reserve(ctx: &mut Ctx, slots: usize) -> Result<u32> {
    let address = current().top().wrapping_add(RUNNING.charged.get()) + CALL_GAP;
    if has_room(address + layout::SLOTS + (slots * size_of::<Value>()) as u32) {
        Ok(address)
    } else {
        Err(exhausted(ctx))
    }
}

/// Runs compiled code or a builtin's entry, then makes the running frame current again.
#[inline(always)]
pub(crate) fn run_above(entry: impl FnOnce() -> u32) -> Result<()> {
    let (caller, charged) = (RUNNING.current.get(), RUNNING.charged.replace(0));
    let status = entry();
    RUNNING.current.set(caller);
    RUNNING.charged.set(charged);
    if status == 0 { Ok(()) } else { Err(Thrown) }
}

pub(crate) static IS_EXHAUSTED: Global<Cell<bool>> = Global::new(Cell::new(false));

#[cold]
pub(crate) fn exhausted(ctx: &mut Ctx) -> Thrown {
    if is_interrupted() {
        crate::lifecycle::time_expired(ctx);
    }
    throw_overflow(ctx)
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
fn throw_overflow(ctx: &mut Ctx) -> Thrown {
    let size = RUNNING.limit.get() - RUNNING.base.get();
    // Making the first `Error` evaluates its class's defaults, which asks for room too.
    let was_exhausted = IS_EXHAUSTED.replace(true);
    let thrown = ctx.error(text!(
        "Maximum call stack size of {} bytes (zend.max_allowed_stack_size - zend.reserved_stack_size) reached. Infinite recursion?",
        size
    ));
    IS_EXHAUSTED.set(was_exhausted);
    thrown
}

/// One level of recursion in Rust, paid for until this is dropped.
pub struct Depth(());

impl Drop for Depth {
    #[inline]
    fn drop(&mut self) {
        RUNNING.charged.set(RUNNING.charged.get().wrapping_sub(LEVEL_COST));
    }
}

impl Ctx {
    /// To be called, and its result kept, at each level of a recursion whose depth the program decides.
    #[inline]
    pub fn descend(&mut self) -> Result<Depth> {
        let charged = RUNNING.charged.get().wrapping_add(LEVEL_COST);
        if !has_room(current().top().wrapping_add(charged)) && !IS_EXHAUSTED.get() {
            return Err(exhausted(self));
        }
        RUNNING.charged.set(charged);
        Ok(Depth(()))
    }

    /// Runs `action` as if `frame`, which is beneath the running one or suspended, were running.
    pub fn as_frame<T>(&mut self, frame: Frame, action: impl FnOnce(&mut Ctx) -> T) -> T {
        let (running, charged) = (current(), RUNNING.charged.get());
        RUNNING.charged.set(charged.wrapping_add(running.top()).wrapping_sub(frame.top()));
        frame.make_current();
        let outcome = action(self);
        running.make_current();
        RUNNING.charged.set(charged);
        outcome
    }

    /// Runs `action` as if the running function had not been called.
    pub fn as_caller<T>(&mut self, action: impl FnOnce(&mut Ctx) -> T) -> T {
        self.as_frame(current().previous().unwrap_or(current()), action)
    }
}
