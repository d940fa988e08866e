//! Where new small blocks come from. They are cut from chunks, which are never given back. When most of those lie
//! idle in the free lists of other sizes, neighbouring free blocks are merged and cut again.

use std::alloc::{GlobalAlloc, System};
use std::arch::wasm32::memory_size;
use std::cell::Cell;
use std::ptr::NonNull;

use super::{
    ALIGNMENT, FREE_LISTS, LARGEST_SMALL, PAGE, USED, charge, from_system, headroom, layout, recycle, rounded, usage,
};
use crate::Global;

const SMALLEST: usize = 128 << 10;
const LARGEST: usize = 8 << 20;

/// What a run of merged blocks starts with.
struct Run {
    next: Option<NonNull<Run>>,
    length: usize,
}

/// What is left of the chunk or run that is being cut.
static NEXT: Global<Cell<usize>> = Global::new(Cell::new(0));
static END: Global<Cell<usize>> = Global::new(Cell::new(0));
static RUNS: Global<Cell<Option<NonNull<Run>>>> = Global::new(Cell::new(None));
/// The bytes in all chunks, and how many there must be before merging is tried.
static TOTAL: Global<Cell<usize>> = Global::new(Cell::new(0));
static MERGE_THRESHOLD: Global<Cell<usize>> = Global::new(Cell::new(2 * LARGEST));

#[inline(always)]
pub(super) fn cut(size: usize) -> NonNull<u8> {
    while END.get() - NEXT.get() < size {
        move_on();
    }
    // SAFETY: a chunk is not at address zero.
    unsafe { NonNull::new_unchecked(NEXT.replace(NEXT.get() + size) as *mut u8) }
}

#[cold]
fn move_on() {
    charge(LARGEST_SMALL, LARGEST_SMALL);
    if let Some(rest) = NonNull::new(NEXT.get() as *mut u8).filter(|_| NEXT.get() != END.get()) {
        // SAFETY: the rest is unused, and shorter than the small block that did not fit.
        unsafe { recycle(rest, END.get() - NEXT.replace(END.get())) };
    }
    if RUNS.get().is_none() && TOTAL.get() > MERGE_THRESHOLD.get() && TOTAL.get() / 2 > USED.get() {
        merge_free_blocks();
    }
    let (start, length) = if let Some(run) = RUNS.get() {
        // SAFETY: a run on the list is unused but for its header.
        let Run { next, length } = unsafe { run.read() };
        RUNS.set(next);
        (run.cast(), length)
    } else {
        // Growing the memory is slow, so chunks get larger as the program does.
        let length = rounded((usage() / 2).min(headroom()).clamp(SMALLEST, LARGEST));
        TOTAL.update(|total| total + length);
        (from_system(length), length)
    };
    NEXT.set(start.as_ptr() as usize);
    END.set(NEXT.get() + length);
}

/// Turns the free lists into runs, by way of a map that has a bit for each unit of the memory.
fn merge_free_blocks() {
    let bytes = memory_size(0) * (PAGE / ALIGNMENT / 8);
    // SAFETY: the size is not zero.
    let Some(storage) = NonNull::new(unsafe { System.alloc_zeroed(layout(bytes)) }) else { return };
    // SAFETY: the storage is that long, and nothing else uses it.
    let map = unsafe { std::slice::from_raw_parts_mut(storage.as_ptr(), bytes) };
    // Each block flips the bits at its two ends, so that those between neighbours cancel out.
    for (units, list) in FREE_LISTS.iter().enumerate() {
        while let Some(block) = list.get() {
            // SAFETY: a free block holds the next one.
            list.set(unsafe { block.cast().read() });
            let first = block.as_ptr() as usize / ALIGNMENT;
            [first, first + units].into_iter().for_each(|unit| map[unit / 8] ^= 1 << (unit % 8));
        }
    }
    let (mut end, mut gained) = (None, 0);
    for (index, &bits) in map.iter().enumerate().rev().filter(|&(_, &bits)| bits != 0) {
        for address in (0..8).rev().filter(|bit| bits >> bit & 1 == 1).map(|bit| (8 * index + bit) * ALIGNMENT) {
            let Some(length) = end.take().map(|end| end - address) else {
                end = Some(address);
                continue;
            };
            // SAFETY: the run is made of free blocks, and the least of those has room for a header.
            unsafe {
                let run = NonNull::new_unchecked(address as *mut Run);
                run.write(Run { next: RUNS.replace(Some(run)), length });
            }
            gained += if length >= LARGEST_SMALL { length } else { 0 };
        }
    }
    // SAFETY: the storage came from there with this size.
    unsafe { System.dealloc(storage.as_ptr(), layout(bytes)) };
    if gained < TOTAL.get() / 8 {
        MERGE_THRESHOLD.set(TOTAL.get().saturating_add(TOTAL.get() / 4));
    }
}
