//! Files that a server has decoded, and classes that it has linked, before a request includes them. See
//! [`phpc_abi::module::prepare`]. Including such a file still declares all that is in it, in PHP's order.

use std::cell::RefCell;

use super::{Unit, include};
use crate::call::stack;
use crate::prelude::*;
use crate::{builtin, class, memory, os};

/// What a request may allocate before the memory must grow, after which the server cannot restore it.
const HEAP_ROOM: usize = 48 << 20;

static UNITS: Global<RefCell<Vec<&'static Unit>>> = Global::new(RefCell::new(Vec::new()));

fn find(path: &[u8]) -> Option<&'static Unit> {
    // SAFETY: the host gives back only what `prepare_unit` gave it, and units are never freed.
    os::prepared::find(path).map(|address| unsafe { &*std::ptr::with_exposed_provenance(address) })
}

fn decode(loaded: os::LoadedUnit) -> &'static Unit {
    let unit = Unit::load(loaded);
    for index in 0..unit.bodies.len() as u32 {
        unit.body(index).signature();
    }
    // A file that does not compile has no code, not even at its top level.
    let top_level = (!unit.bodies.is_empty()).then_some(&0);
    for &index in top_level.into_iter().chain(&unit.decl.hoisted_functions) {
        unit.body(index).shared_instance(None).body.variables();
    }
    UNITS.borrow_mut().push(unit);
    unit
}

#[unsafe(export_name = "prepare:unit")]
extern "C" fn prepare_unit(size: usize) -> usize {
    memory::without_limit(|| std::ptr::from_ref(decode(os::link(size).expect("the host links it"))).expose_provenance())
}

crate::preparation!("prepare:file", prepare_file);

fn prepare_file(path: Vec<u8>) {
    if let Some(loaded) = os::compiled_unit(&path) {
        memory::without_limit(|| include::remember(path.into(), decode(loaded), None));
    }
}

#[unsafe(export_name = "prepare:finish")]
extern "C" fn finish() {
    stack::start(os::stack_budget().expect("the host has a stack"));
    include::FIND_PREPARED.set(Some(find));
    memory::without_limit(|| {
        builtin::index_by_hash();
        builtin::functions().for_each(|builtin| _ = builtin.function());
        builtin::classes().for_each(|builtin| _ = builtin.class());
        class::link_ahead(&UNITS.borrow());
        memory::settle(HEAP_ROOM);
    });
    memory::reset_peak_usage();
}
