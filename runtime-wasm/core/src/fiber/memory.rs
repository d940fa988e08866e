//! A fiber's two stacks in linear memory: PHP's frames grow up from the start of a region, and Rust's grow down from
//! its end.
//!
//! A stack cannot move or grow, and all must fit in 32 bits of addresses. So the first fibers get room to recurse
//! deeply, and later ones get less as their number grows. Pages that are never touched cost nothing.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::call::stack::{PAGE, RESERVE};
use crate::prelude::*;
use crate::{ini, memory};

/// How many regions there may be of at least each size.
const SIZES: [(u32, u32); 4] = [(16, 16 << 20), (256, 1 << 20), (2048, 256 << 10), (u32::MAX, 128 << 10)];
/// What a fiber counts for against `memory_limit`, as in PHP.
const CHARGE: usize = 16 << 10;
const LEAST_REQUEST: i64 = 8 << 10;

ini_settings! {
    static STACK_SIZE = "fiber.stack_size", None, on_change = change_size;
}

static REQUESTED: Global<Cell<i64>> = Global::new(Cell::new(LEAST_REQUEST));
static COUNT: Global<Cell<u32>> = Global::new(Cell::new(0));
static FREE: Global<RefCell<BinaryHeap<Region>>> = Global::new(RefCell::new(BinaryHeap::new()));

fn change_size(ctx: &mut Ctx, setting: &Str) -> Result<bool> {
    let size = ini::quantity(ctx, "fiber.stack_size", setting)?;
    if size < 0 {
        return ctx.warning("fiber.stack_size must be a positive number").map(|()| false);
    }
    REQUESTED.set(size);
    Ok(true)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region {
    size: u32,
    start: Reverse<u32>,
    number: u32,
}

impl Region {
    pub fn take(ctx: &mut Ctx) -> Result<Self> {
        let requested = if STACK_SIZE.get().is_some() { REQUESTED.get() } else { LEAST_REQUEST };
        if requested < LEAST_REQUEST {
            let message = text!("Fiber stack size is too small, it needs to be at least {} bytes", LEAST_REQUEST);
            return Err(ctx.throw(&EXCEPTION, message));
        }
        memory::account(CHARGE);
        let free = FREE.borrow().peek().is_some_and(|largest| i64::from(largest.size) >= requested);
        let region = if free { FREE.borrow_mut().pop() } else { Self::grow(requested) };
        region.ok_or_else(|| {
            memory::unaccount(CHARGE);
            ctx.throw(&EXCEPTION, "Fiber stack allocate failed: the module's memory is full")
        })
    }

    fn grow(requested: i64) -> Option<Self> {
        let (_, usual) = SIZES.into_iter().find(|&(count, _)| COUNT.get() < count)?;
        let size = u32::try_from(requested).ok()?.max(usual).checked_next_multiple_of(PAGE as u32)?;
        let first = std::arch::wasm32::memory_grow(0, size as usize / PAGE);
        let start = u32::try_from(first.checked_mul(PAGE)?).ok().filter(|start| start.checked_add(size).is_some())?;
        Some(Self { size, start: Reverse(start), number: COUNT.replace(COUNT.get() + 1) })
    }

    pub fn give_back(self) {
        memory::unaccount(CHARGE);
        FREE.borrow_mut().push(self);
    }

    /// A small number that no other region has.
    pub fn number(self) -> u32 {
        self.number
    }

    /// Where PHP's frames may lie.
    pub fn frames(self) -> Range<u32> {
        self.start.0..self.start.0 + (self.size - RESERVE) / 3 * 2
    }

    /// How far Rust's stack may come down. Either stack may overshoot into the gap below this.
    pub fn floor(self) -> u32 {
        self.frames().end + RESERVE
    }

    pub fn shadow_top(self) -> u32 {
        self.start.0 + self.size
    }
}
