//! The allocator: a free list for each small size, in front of the standard library's dlmalloc. It keeps the figures
//! of `memory_get_usage`, and ends the program when `memory_limit` would be passed.

mod audit;
mod chunks;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::NonNull;

use crate::Global;
use crate::value::string::copy_bytes;
use crate::{Ctx, Result, Str, ini, ini_settings, text};

pub const LARGEST_BLOCK: usize = isize::MAX as usize - (1 << 20);
const PAGE: usize = 1 << 16;
const ALIGNMENT: usize = 8;
const LARGEST_SMALL: usize = 1024;
/// What a program may still use, to report the error and shut down, after it has reached its limit.
const GRACE: usize = 4 << 20;

/// A free block, whose first word is the next of its size.
type FreeList = Global<Cell<Option<NonNull<u8>>>>;

static FREE_LISTS: [FreeList; LARGEST_SMALL / ALIGNMENT + 1] =
    [const { Global::new(Cell::new(None)) }; LARGEST_SMALL / ALIGNMENT + 1];
/// Sizes below this use the free lists. An audit sets it to zero, and so sees every block.
static SMALL_LIMIT: Global<Cell<usize>> = Global::new(Cell::new(LARGEST_SMALL + 1));
static USED: Global<Cell<usize>> = Global::new(Cell::new(0));
/// The part of that which a server prepared, and which no request is charged for.
static PREPARED: Global<Cell<usize>> = Global::new(Cell::new(0));
static PEAK: Global<Cell<usize>> = Global::new(Cell::new(0));
static LIMIT: Global<Cell<usize>> = Global::new(Cell::new(128 << 20));

ini_settings! {
    static MEMORY_LIMIT = "memory_limit", "128M", on_change = set_limit;
}

fn set_limit(ctx: &mut Ctx, setting: &Str) -> Result<bool> {
    let limit = usize::try_from(ini::quantity(ctx, "memory_limit", setting)?).unwrap_or(usize::MAX);
    if limit < real_usage() {
        let message =
            text!("Failed to set memory limit to {} bytes (Current memory usage is {} bytes)", limit, real_usage());
        return ctx.warning(message).map(|()| false);
    }
    LIMIT.set(limit);
    Ok(true)
}

#[inline(always)]
pub fn usage() -> usize {
    USED.get().saturating_sub(PREPARED.get())
}

/// Leaves the heap as a request should find it: nothing used, and `room` bytes to be had without growing the memory.
pub(crate) fn settle(room: usize) {
    // Requests would fill these gaps, and so write to many more pages.
    FREE_LISTS.iter().for_each(|list| list.set(None));
    // SAFETY: the block is freed as it was allocated.
    unsafe { System.dealloc(std::hint::black_box(from_system(room)).as_ptr(), layout(room)) };
    PREPARED.set(USED.get());
}

/// Rounded up to the units of 2 MiB in which PHP takes memory from the system.
pub fn in_segments(bytes: usize) -> usize {
    bytes.max(1).next_multiple_of(2 << 20)
}

fn real_usage() -> usize {
    in_segments(usage())
}

pub fn peak_usage() -> usize {
    PEAK.update(|peak| peak.max(usage()));
    PEAK.get()
}

pub fn reset_peak_usage() {
    PEAK.set(usage());
}

/// The bytes that may still be allocated.
pub fn headroom() -> usize {
    LIMIT.get().saturating_sub(usage())
}

/// Runs the runtime's own short-lived work, which `memory_limit` is not to stop.
pub(crate) fn without_limit<T>(work: impl FnOnce() -> T) -> T {
    let (limit, peak) = (LIMIT.replace(usize::MAX), peak_usage());
    let outcome = work();
    LIMIT.set(limit);
    PEAK.set(peak);
    outcome
}

/// Ends the program unless `bytes` more can be allocated. For sizes that may not fit in a `usize`.
pub fn require(bytes: u64) -> usize {
    if bytes > headroom().min(LARGEST_BLOCK) as u64 {
        exhausted(bytes);
    }
    bytes as usize
}

/// Counts memory that the allocator did not hand out as used.
pub(crate) fn account(bytes: usize) {
    USED.set(USED.get() + require(bytes as u64));
}

pub(crate) fn unaccount(bytes: usize) {
    USED.update(|used| used - bytes);
}

/// Ends the program because a block of this size cannot be had.
#[cold]
pub fn exhausted(bytes: u64) -> ! {
    // The limit is in force even where nothing else names the setting.
    std::hint::black_box(&MEMORY_LIMIT);
    let (limit, is_past_limit) = (LIMIT.get(), LIMIT.get() != usize::MAX && bytes > headroom() as u64);
    LIMIT.set(limit.max(usage()).saturating_add(GRACE));
    let ctx = &mut Ctx::enter();
    crate::output::discard_buffers(ctx);
    ctx.fatal(if is_past_limit {
        text!("Allowed memory size of {} bytes exhausted (tried to allocate {} bytes)", limit, bytes)
    } else {
        text!("Out of memory (allocated {} bytes) (tried to allocate {} bytes)", real_usage(), bytes)
    })
}

#[inline(always)]
fn rounded(size: usize) -> usize {
    (size + ALIGNMENT - 1) & !(ALIGNMENT - 1)
}

#[inline(always)]
fn free_list(size: usize) -> &'static FreeList {
    // SAFETY: callers pass a rounded size below `SMALL_LIMIT`.
    unsafe { FREE_LISTS.get_unchecked(size / ALIGNMENT) }
}

fn layout(size: usize) -> Layout {
    // SAFETY: the alignment is a power of two, and `charge` refuses sizes near the maximum.
    unsafe { Layout::from_size_align_unchecked(size, ALIGNMENT) }
}

/// Only an audit tells the two apart.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Value,
    Rust,
}

/// A block for a PHP value, of `size` bytes, which is not zero, aligned to 8.
#[inline(always)]
pub(crate) fn allocate(size: usize) -> NonNull<u8> {
    allocate_for(Owner::Value, size)
}

#[inline(always)]
fn allocate_for(owner: Owner, size: usize) -> NonNull<u8> {
    reuse(size).unwrap_or_else(|| allocate_fresh(owner, rounded(size)))
}

/// As [`allocate`], if that takes no call.
#[inline(always)]
pub(crate) fn reuse(size: usize) -> Option<NonNull<u8>> {
    let size = Some(rounded(size)).filter(|&size| size < SMALL_LIMIT.get())?;
    let block = free_list(size).get()?;
    // SAFETY: a free block holds the next one.
    free_list(size).set(unsafe { block.cast().read() });
    USED.update(|used| used + size);
    Some(block)
}

#[inline(never)]
fn allocate_fresh(owner: Owner, size: usize) -> NonNull<u8> {
    let block = if size >= SMALL_LIMIT.get() {
        charge(size, size);
        match audit::HOOKS.get() {
            Some(hooks) if owner == Owner::Value => (hooks.allocate)(size),
            _ => from_system(size),
        }
    } else {
        chunks::cut(size)
    };
    USED.update(|used| used + size);
    block
}

/// Checks that `added` more bytes may be used, for a block of `size`.
fn charge(added: usize, size: usize) {
    if added > headroom() || size > LARGEST_BLOCK {
        exhausted(size as u64);
    }
    PEAK.update(|peak| peak.max(usage() + added));
}

fn from_system(size: usize) -> NonNull<u8> {
    // SAFETY: the size is not zero.
    NonNull::new(unsafe { System.alloc(layout(size)) }).unwrap_or_else(|| exhausted(size as u64))
}

/// # Safety
/// The block came from this module with this size, and is not used again.
#[inline(always)]
pub(crate) unsafe fn free(block: NonNull<u8>, size: usize) {
    #[inline(never)]
    unsafe fn free_large(block: NonNull<u8>, size: usize) {
        USED.update(|used| used - size);
        // In an audit a small block gets here too, and may have come from a chunk.
        if !audit::HOOKS.get().is_some_and(|hooks| (hooks.free)(block, size)) && size > LARGEST_SMALL {
            // SAFETY: a block of this size came from `System`.
            unsafe { System.dealloc(block.as_ptr(), layout(size)) }
        }
    }
    // SAFETY: the block is the caller's.
    unsafe {
        if !free_if_small(block, size) {
            free_large(block, rounded(size));
        }
    }
}

/// Frees the block if that takes no call, and says whether it did.
///
/// # Safety
/// As for [`free`].
#[inline(always)]
pub(crate) unsafe fn free_if_small(block: NonNull<u8>, size: usize) -> bool {
    let is_small = rounded(size) < SMALL_LIMIT.get();
    if is_small {
        USED.update(|used| used - rounded(size));
        // SAFETY: the block is the caller's.
        unsafe { recycle(block, rounded(size)) };
    }
    is_small
}

/// # Safety
/// The block is unused, and has this rounded size, which is a small one.
#[inline(always)]
unsafe fn recycle(block: NonNull<u8>, size: usize) {
    // SAFETY: any block has room for a link.
    unsafe { block.cast().write(free_list(size).replace(Some(block))) }
}

/// Changes the size of a block, in place if it can.
///
/// # Safety
/// As for [`free`].
#[inline(always)]
pub(crate) unsafe fn resize(block: NonNull<u8>, old: usize, new: usize) -> NonNull<u8> {
    // SAFETY: as the caller promises.
    unsafe { resize_for(Owner::Value, block, old, new) }
}

#[inline(never)]
unsafe fn resize_for(owner: Owner, block: NonNull<u8>, old: usize, new: usize) -> NonNull<u8> {
    let (old, new) = (rounded(old), rounded(new));
    if old == new {
        return block;
    }
    // SAFETY: the block is the caller's; if it is large, it came from `System`.
    unsafe {
        if old.min(new) > LARGEST_SMALL && SMALL_LIMIT.get() != 0 {
            charge(new.saturating_sub(old), new);
            let moved =
                NonNull::new(System.realloc(block.as_ptr(), layout(old), new)).unwrap_or_else(|| exhausted(new as u64));
            USED.update(|used| used - old + new);
            return moved;
        }
        let moved = allocate_for(owner, new);
        copy_bytes(std::slice::from_raw_parts(block.as_ptr(), old.min(new)), moved.as_ptr());
        free(block, old);
        moved
    }
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: blocks are aligned to 8 and never overlap; the rare stricter alignments go straight to `System`.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's layout is valid.
        if layout.align() > ALIGNMENT {
            unsafe { System.alloc(layout) }
        } else {
            allocate_for(Owner::Rust, layout.size()).as_ptr()
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from `alloc` with this layout.
        unsafe {
            if layout.align() > ALIGNMENT {
                System.dealloc(block, layout)
            } else {
                free(NonNull::new_unchecked(block), layout.size())
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the block came from `alloc` with this layout.
        unsafe {
            if layout.align() > ALIGNMENT {
                System.realloc(block, layout, size)
            } else {
                resize_for(Owner::Rust, NonNull::new_unchecked(block), layout.size(), size).as_ptr()
            }
        }
    }
}
