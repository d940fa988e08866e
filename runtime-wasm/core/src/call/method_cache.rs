//! What each call site's method is for each class. A site's own cache has the last two classes, and one table for the
//! whole program has those that sites have seen before.

use std::cell::Cell;
use std::ptr::from_ref;

use super::Cache;
use crate::prelude::*;

/// A site, a class and its method.
type Entry = Cell<(usize, usize, Option<Func>)>;

const ENTRIES: usize = 2048;

static EARLIER: Global<[Entry; ENTRIES]> = Global::new([const { Cell::new((0, 0, None)) }; ENTRIES]);

#[inline(always)]
fn entry(site: usize, class: usize) -> &'static Entry {
    &EARLIER[(site ^ class.rotate_left(11)).wrapping_mul(0x9e37_79b1) >> (usize::BITS - ENTRIES.ilog2())]
}

#[inline(always)]
pub(crate) fn recall(cache: &Cache, class: Class) -> Option<Func> {
    let (site, class) = (from_ref(cache) as usize, from_ref(class) as usize);
    let (seen_site, seen_class, function) = entry(site, class).get();
    function.filter(|_| (seen_site, seen_class) == (site, class))
}

#[inline(always)]
pub(crate) fn find(cache: &Cache, class: Class) -> Option<Func> {
    match [0, 2].into_iter().find(|&word| cache.holds(word, class)) {
        // SAFETY: `remember` stores a function after each class.
        Some(word) => unsafe { cache.load(word + 1) },
        None => recall(cache, class),
    }
}

pub(crate) fn remember(cache: &Cache, class: Class, function: Func) {
    let (site, oldest) = (from_ref(cache) as usize, cache.0[2].replace(cache.0[0].get()) as usize);
    // SAFETY: as in `find`.
    if let Some(function) = unsafe { cache.load(3) } {
        entry(site, oldest).set((site, oldest, Some(function)));
    }
    cache.0[3].set(cache.0[1].get());
    cache.store(0, class);
    cache.store(1, function);
}
