//! The exports of [`phpc_abi::primitives`]. Generated code keeps alive whatever it lends them.

use std::cell::{Cell, UnsafeCell};
use std::mem::ManuallyDrop;

use phpc_abi::ops::THROWN_BOOL;
use phpc_abi::types::Tag;

use crate::call::frame::word_of;
use crate::call::{Cache, method_cache};
use crate::closure::Closure;
use crate::iteration::Iter;
use crate::prelude::*;

/// A slot of which only the tag is ever read.
#[repr(C, align(8))]
struct Marker(UnsafeCell<[u32; 4]>);

// SAFETY: nothing writes to one.
unsafe impl Sync for Marker {}

static ABSENT: Marker = Marker(UnsafeCell::new([Tag::Undef as u32, 0, 0, 0]));
static UNUSUAL: Marker = Marker(UnsafeCell::new([Tag::Ref as u32, 0, 0, 0]));

#[inline(always)]
fn slot_or(place: Option<Place>, marker: &'static Marker) -> *mut Value {
    place.map_or(marker.0.get().cast(), Place::as_ptr)
}

/// # Safety
/// The payload is that of a string.
#[inline(always)]
unsafe fn borrowed_string(payload: i64) -> ManuallyDrop<Str> {
    // SAFETY: a `Str` is the pointer in a payload's low word.
    unsafe { std::mem::transmute::<u32, ManuallyDrop<Str>>(payload as u32) }
}

/// The usual key takes no call here but a tail call.
#[inline(always)]
fn find_by_string(array: ManuallyDrop<Array>, key: ManuallyDrop<Str>) -> *mut Value {
    #[inline(never)]
    extern "C" fn find_by_other_string(array: ManuallyDrop<Array>, key: ManuallyDrop<Str>) -> *mut Value {
        let place = match Key::integer_in(&key) {
            Some(index) => array.table().find_int(index),
            None => array.table().find_str_inline(&key),
        };
        slot_or(place, &ABSENT)
    }
    if key.is_hashed() && !Key::may_be_integer(&key) {
        slot_or(array.table().find_str_inline(&key), &ABSENT)
    } else {
        find_by_other_string(array, key)
    }
}

#[unsafe(export_name = "op:find")]
unsafe extern "C" fn find(array: ManuallyDrop<Array>, tag: u32, key: i64) -> *mut Value {
    if tag == Tag::Str as u32 {
        // SAFETY: as its tag says.
        find_by_string(array, unsafe { borrowed_string(key) })
    } else if tag == Tag::Int as u32 {
        slot_or(array.table().find_int(key), &ABSENT)
    } else {
        slot_or(None, &UNUSUAL)
    }
}

#[unsafe(export_name = "op:find_str")]
#[inline(never)]
extern "C" fn find_str(array: ManuallyDrop<Array>, key: ManuallyDrop<Str>) -> *mut Value {
    find_by_string(array, key)
}

#[unsafe(export_name = "op:find_name")]
extern "C" fn find_name(array: ManuallyDrop<Array>, key: ManuallyDrop<Str>) -> *mut Value {
    if key.is_hashed() { slot_or(array.table().find_str_inline(&key), &ABSENT) } else { find_str(array, key) }
}

#[unsafe(export_name = "op:entry")]
unsafe extern "C" fn entry(mut array: ManuallyDrop<Array>, tag: u32, key: i64) -> *mut Value {
    let table = array.table_mut();
    let place = if tag == Tag::Str as u32 {
        // SAFETY: as its tag says.
        let name = unsafe { borrowed_string(key) };
        Some(if let Some(index) = Key::integer_in(&name) { table.entry_int(index) } else { table.entry_str(&name) })
    } else {
        (tag == Tag::Int as u32).then(|| table.entry_int(key))
    };
    slot_or(place, &UNUSUAL)
}

#[unsafe(export_name = "op:append")]
extern "C" fn append(mut array: ManuallyDrop<Array>) -> *mut Value {
    slot_or(array.table_mut().append(), &UNUSUAL)
}

#[unsafe(export_name = "op:separate")]
extern "C" fn separate(slot: Place) -> usize {
    let Value::Array(array) = slot.get_mut() else { return 0 };
    array.separate();
    array.address()
}

#[unsafe(export_name = "op:byte")]
unsafe extern "C" fn byte(tag: u32, string: u32, key_tag: u32, key: i64) -> *mut Value {
    static SLOTS: Global<[Cell<Value>; 256]> = Global::new([const { Cell::new(Value::Undef) }; _]);
    // SAFETY: as its tag says.
    let string =
        (tag == Tag::Str as u32 && key_tag == Tag::Int as u32).then(|| unsafe { borrowed_string(string.into()) });
    let Some(byte) = string.and_then(|string| crate::dimensions::byte_at(&string, key)) else {
        return slot_or(None, &UNUSUAL);
    };
    let slot = &SLOTS[usize::from(byte)];
    // SAFETY: nothing else has a borrow of the slot.
    if unsafe { &*slot.as_ptr() }.is_undef() {
        slot.set(Value::Str(Str::byte(byte)));
    }
    slot.as_ptr()
}

#[unsafe(export_name = "op:reference")]
extern "C" fn reference(slot: Place) -> u32 {
    crate::collector::note_allocation();
    word_of(&slot.get_mut().make_ref())
}

#[unsafe(export_name = "op:strings_equal")]
extern "C" fn strings_equal(left: ManuallyDrop<Str>, right: ManuallyDrop<Str>) -> u32 {
    (left == right).into()
}

#[unsafe(export_name = "op:truth")]
unsafe extern "C" fn truth(tag: u32, payload: i64) -> u32 {
    // SAFETY: as its tag says.
    unsafe {
        if tag == Tag::Str as u32 {
            (!matches!(&borrowed_string(payload)[..], b"" | b"0")).into()
        } else if tag == Tag::Object as u32 {
            let object = std::mem::transmute::<u32, ManuallyDrop<Object>>(payload as u32);
            if object.native().is_none() { 1 } else { THROWN_BOOL }
        } else {
            THROWN_BOOL
        }
    }
}

#[unsafe(export_name = "op:recall_method")]
extern "C" fn recall_method(cache: &Cache, class: Class) -> Option<Func> {
    method_cache::recall(cache, class)
}

#[unsafe(export_name = "op:adopt_class")]
extern "C" fn adopt_class(cache: &Cache, class: Class) -> u32 {
    crate::property::cache::declaration_in(cache, class).is_some().into()
}

#[unsafe(export_name = "op:yielded_key")]
extern "C" fn yielded_key(iterator: &Iter) -> *const Value {
    let slot = iterator.generator().and_then(|generator| generator.ready_key());
    slot.map_or(slot_or(None, &UNUSUAL), std::ptr::from_ref)
}

#[unsafe(export_name = "op:closure_target")]
extern "C" fn closure_target(object: ManuallyDrop<Object>) -> *const Callable {
    Closure::of(&object).and_then(Closure::plain_target).unwrap_or_default()
}

#[unsafe(export_name = "op:extend_string")]
extern "C" fn extend_string(slot: Place, suffix: ManuallyDrop<Str>, owned: u32) -> Place {
    if let Value::Str(string) = slot.get_mut() {
        // Appending may move the bytes, unless a second count makes it copy them.
        let _held = string.ptr_eq(&suffix).then(|| Str::clone(&suffix));
        string.push_inline(&suffix);
    }
    if owned != 0 {
        drop(ManuallyDrop::into_inner(suffix));
    }
    slot
}
