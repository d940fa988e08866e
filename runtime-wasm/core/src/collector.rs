//! The cycle collector. It keeps no buffer of roots, so dropping a count costs nothing more; instead it examines all
//! objects and references whenever memory has grown by enough to pay for that. While a program makes much cyclic
//! garbage, *minor* runs in between free the young part of it, so that its memory is used again while it is in the cache.

mod graph;
mod handles;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use crate::object::state;
use crate::prelude::*;
use crate::{memory, object, os};

/// The least growth of memory between two collections.
const LEAST_GROWTH: usize = 2 << 20;
/// Memory may grow by this much for each value that a collection examined in vain. That pays for the next, yet comes
/// while the garbage is still in the processor's cache.
const GROWTH_PER_VALUE: usize = 32;
/// The growth between minor runs, which is to fit the processor's second cache.
const NURSERY: usize = 640 << 10;
pub const CANDIDATES: usize = 10_000;

ini_settings! {
    pub static ENABLED = "zend.enable_gc", "1";
}

/// What `gc_status` reports.
#[derive(Clone, Copy)]
pub struct Statistics {
    pub is_running: bool,
    pub runs: u32,
    pub collected: u32,
    pub nanoseconds: u64,
}

/// Shows each entry of each weak map, in the order of the keys' ids: the map, the key, and the value that lives only
/// while both do.
pub type WeakEntries = fn(&mut dyn FnMut(&Object, &Object, &Value));

static STATISTICS: Global<Cell<Statistics>> =
    Global::new(Cell::new(Statistics { is_running: false, runs: 0, collected: 0, nanoseconds: 0 }));
/// The use of memory past which the next new object or reference starts a collection.
static THRESHOLD: Global<Cell<usize>> = Global::new(Cell::new(LEAST_GROWTH));
/// The same for the next full one.
static FULL_THRESHOLD: Global<Cell<usize>> = Global::new(Cell::new(LEAST_GROWTH));
static WEAK_ENTRIES: Installed<WeakEntries> = Installed::nothing();
/// The ids of the garbage whose destructors are still to run.
static CONDEMNED: Global<RefCell<VecDeque<u32>>> = Global::new(RefCell::new(VecDeque::new()));
/// As in PHP, an object that its own destructor cuts loose is left for the next run to count.
static ORPHANS: Global<RefCell<Vec<Object>>> = Global::new(RefCell::new(Vec::new()));
/// Stands in for [`destruct_all`] once a fiber has started.
pub(crate) static DESTRUCT: Installed<Destruct> = Installed::nothing();

type Destruct = fn(&mut Ctx) -> Result<()>;

pub fn statistics() -> Statistics {
    STATISTICS.get()
}

pub fn set_weak_entries(entries: WeakEntries) {
    WEAK_ENTRIES.set(Some(entries));
}

/// Something is being made that could become part of a cycle.
#[inline(always)]
pub(crate) fn note_allocation() {
    #[cold]
    fn schedule() {
        THRESHOLD.set(usize::MAX);
        object::schedule(|ctx| {
            if memory::usage() < FULL_THRESHOLD.get() {
                return collect_young(ctx);
            }
            postpone(memory::usage());
            if ENABLED.flag() && is_worthwhile() { collect(ctx).map(drop) } else { Ok(()) }
        });
    }
    if memory::usage() > THRESHOLD.get() {
        schedule();
    }
}

/// PHP first collects when it has ten thousand candidates, and a small program should see no destructor sooner.
fn is_worthwhile() -> bool {
    object::live_count() > CANDIDATES || memory::usage() > memory::headroom().min(3 * LEAST_GROWTH)
}

/// Sets the next threshold, short of `memory_limit`.
fn postpone(growth: usize) {
    let (usage, growth) = (memory::usage(), growth.max(LEAST_GROWTH));
    FULL_THRESHOLD.set(usage.saturating_add(growth.min(memory::headroom() / 2).max(usage / 16)));
    THRESHOLD.set(FULL_THRESHOLD.get());
}

/// Has a minor run come next, if the last run found enough garbage for what it examined.
fn plan_minor_run(count: u32, survivors: usize) {
    /// A minor run goes through the whole table of objects.
    const GROWTH_PER_ID: usize = 16;
    let nursery = NURSERY.max(object::id_limit() as usize * GROWTH_PER_ID);
    let is_fruitful = count as usize > survivors / GROWTH_PER_VALUE;
    THRESHOLD.set(FULL_THRESHOLD.get().min(if is_fruitful { memory::usage() + nursery } else { usize::MAX }));
}

fn collect_young(ctx: &mut Ctx) -> Result<()> {
    let (before, start) = (statistics(), os::monotonic());
    if before.is_running || !ENABLED.flag() {
        THRESHOLD.set(FULL_THRESHOLD.get());
        return Ok(());
    }
    let garbage = memory::without_limit(graph::find_young_garbage);
    free(garbage.dead);
    let outcome = object::run_destructors(ctx);
    record(statistics(), 1, garbage.count, start);
    plan_minor_run(garbage.count, garbage.survivors);
    outcome
}

fn record(before: Statistics, runs: u32, count: u32, start: u64) {
    STATISTICS.set(Statistics {
        is_running: false,
        runs: before.runs.wrapping_add(runs),
        collected: before.collected.wrapping_add(count),
        nanoseconds: before.nanoseconds + (os::monotonic() - start),
    });
}

/// Frees cyclic garbage, and gives the number of arrays and objects in it. It fails if a destructor throws.
pub fn collect(ctx: &mut Ctx) -> Result<u32> {
    let (before, start) = (statistics(), os::monotonic());
    if before.is_running {
        return Ok(0);
    }
    STATISTICS.set(Statistics { is_running: true, ..before });
    let (mut count, mut runs, mut survivors, mut outcome) = (0, 0, 0, Ok(()));
    // What a destructor can reach waits for a second run, since the destructor may keep it.
    while runs < 2 {
        let garbage = memory::without_limit(|| graph::find_garbage(WEAK_ENTRIES.get(), &ORPHANS.borrow()));
        runs += 1;
        count += garbage.count;
        survivors = garbage.survivors;
        ORPHANS.take();
        free(garbage.dead);
        let is_done = garbage.to_destruct.is_empty();
        CONDEMNED.replace(garbage.to_destruct.into());
        outcome = DESTRUCT.get().unwrap_or(destruct_all)(ctx).and(outcome);
        if runs == 2 {
            ORPHANS.take();
        }
        outcome = object::run_destructors(ctx).and(outcome);
        if is_done {
            break;
        }
    }
    record(before, runs, count, start);
    let patience = if count == 0 { 3 } else { 1 };
    postpone(survivors.saturating_mul(GROWTH_PER_VALUE).max(LEAST_GROWTH).saturating_mul(patience));
    // A small program is to see nothing collected that it did not ask for.
    plan_minor_run(if count as usize > CANDIDATES / 10 { count } else { 0 }, survivors);
    outcome.map(|()| count)
}

/// How many objects may still wait for the running collection to destruct them.
pub(crate) fn condemned_count() -> usize {
    CONDEMNED.borrow().len()
}

/// Destructs them in turn, while `goes_on` allows.
pub(crate) fn destruct_while(ctx: &mut Ctx, goes_on: impl Fn() -> bool) -> Result<()> {
    let mut outcome = Ok(());
    while goes_on()
        && let Some(id) = { CONDEMNED.borrow_mut().pop_front() }
    {
        // An earlier destructor may have freed it, and its id may be another's by now.
        let Some(object) = object::by_id(id).filter(|object| object.has_state(state::CONDEMNED)) else { continue };
        object.set_state(state::CONDEMNED, false);
        outcome = object::destruct(ctx, &object).and(outcome);
        if object.refcount() == 1 && goes_on() {
            ORPHANS.borrow_mut().push(object);
        }
    }
    outcome
}

pub(crate) fn destruct_all(ctx: &mut Ctx) -> Result<()> {
    destruct_while(ctx, || true)
}

/// Every cycle passes through an object or a reference, so emptying those lets the counts free the rest.
fn free(dead: Vec<Value>) {
    for value in &dead {
        match value {
            Value::Object(object) => object.clear(),
            Value::Ref(reference) => reference.place().set(Value::Null),
            _ => {}
        }
    }
}
