//! `SplHeap`, its two orders, and `SplPriorityQueue`. Elements of equal rank come out in PHP's order, which follows
//! from how it sifts.

use std::cell::{Cell, RefCell};

use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::operators;
use phpc_core::prelude::*;
use phpc_spl::RUNTIME_EXCEPTION;

use self::spl_priority_queue::{EXTR_BOTH, EXTR_DATA, EXTR_PRIORITY};
use crate::serialization;

#[derive(Clone)]
struct Entry {
    /// What is compared.
    rank: Value,
    /// Only a priority queue has this.
    data: Value,
}

#[derive(Clone, Default)]
struct Heap {
    entries: RefCell<Vec<Entry>>,
    /// What a priority queue gives of an entry. It is zero in other heaps.
    flags: Cell<i64>,
    is_reversed: Cell<bool>,
    /// A `compare` method that a user's class supplies.
    comparison: Cell<Option<Func>>,
    is_corrupted: Cell<bool>,
    is_changing: Cell<bool>,
}

impl Heap {
    #[inline]
    fn of(object: &Object) -> &Self {
        phpc_spl::state(object)
    }

    fn len(&self) -> usize {
        self.entries.borrow().len()
    }

    #[inline]
    fn compare(&self, ctx: &mut Ctx, this: &Object, first: usize, second: usize) -> Result<i64> {
        let entries = self.entries.borrow();
        let (left, right) = (&entries[first].rank, &entries[second].rank);
        let order = match (self.comparison.get(), left, right) {
            (None, Value::Int(left), Value::Int(right)) => return Ok(self.directed(left.cmp(right) as i32)),
            (method, ..) => {
                let [left, right] = [left.clone(), right.clone()];
                drop(entries);
                match method {
                    Some(method) => return ctx.call_on(method, this, &[left, right])?.to_int(ctx),
                    None if self.is_reversed.get() => operators::compare(ctx, &right, &left)?,
                    None => operators::compare(ctx, &left, &right)?,
                }
            }
        };
        Ok(order.into())
    }

    fn directed(&self, order: i32) -> i64 {
        i64::from(if self.is_reversed.get() { -order } else { order })
    }

    fn check(&self, ctx: &mut Ctx, for_change: bool) -> Result<()> {
        if self.is_corrupted.get() {
            return Err(ctx.throw(&RUNTIME_EXCEPTION, "Heap is corrupted, heap properties are no longer ensured."));
        }
        if for_change && self.is_changing.get() {
            return Err(ctx.throw(&RUNTIME_EXCEPTION, "Heap cannot be changed when it is already being modified."));
        }
        Ok(())
    }

    /// A comparison that throws leaves the order in doubt.
    fn sift(&self, sift: impl FnOnce() -> Result<()>) -> Result<()> {
        self.is_changing.set(true);
        let outcome = sift();
        self.is_changing.set(false);
        self.is_corrupted.update(|corrupted| corrupted || outcome.is_err());
        outcome
    }

    fn insert(&self, ctx: &mut Ctx, this: &Object, entry: Entry) -> Result<bool> {
        self.check(ctx, true)?;
        let mut index = self.len();
        self.entries.borrow_mut().push(entry);
        self.sift(|| {
            while index > 0 && self.compare(ctx, this, (index - 1) / 2, index)? < 0 {
                self.entries.borrow_mut().swap((index - 1) / 2, index);
                index = (index - 1) / 2;
            }
            Ok(())
        })
        .map(|()| true)
    }

    fn remove_top(&self, ctx: &mut Ctx, this: &Object) -> Result<Option<Entry>> {
        self.check(ctx, true)?;
        let Some(length) = self.len().checked_sub(1) else { return Ok(None) };
        let top = self.entries.borrow_mut().swap_remove(0);
        self.sift(|| {
            let mut index = 0;
            while index < length / 2 {
                let left = 2 * index + 1;
                // Past the end lay the entry that is now sinking.
                let right = if left + 1 < length { left + 1 } else { index };
                let child = if self.compare(ctx, this, right, left)? > 0 { right } else { left };
                if self.compare(ctx, this, index, child)? >= 0 || child == index {
                    break;
                }
                self.entries.borrow_mut().swap(index, child);
                index = child;
            }
            Ok(())
        })?;
        Ok(Some(top))
    }

    fn peek(&self) -> Option<Value> {
        self.entries.borrow().first().map(|entry| entry.clone().shown(self.flags.get()))
    }

    fn to_array(&self) -> Array {
        let flags = if self.flags.get() == 0 { 0 } else { EXTR_BOTH };
        self.entries.borrow().iter().map(|entry| entry.clone().shown(flags)).collect()
    }

    /// Gives nothing if the data is not what `__serialize` gives.
    fn restore(&self, ctx: &mut Ctx, this: &Object, data: &Array) -> Result<Option<()>> {
        let (2, Some(Value::Array(properties)), Some(Value::Array(state))) =
            (data.len(), data.get_int(0), data.get_int(1))
        else {
            return Ok(None);
        };
        if serialization::restore_properties(ctx, this, properties).is_err() {
            return Ok(None);
        }
        let (Some(&Value::Int(flags)), Some(Value::Array(entries))) =
            (state.get_bytes("flags"), state.get_bytes("heap_elements"))
        else {
            return Ok(None);
        };
        let is_queue = self.flags.get() != 0;
        let are_flags_valid = if is_queue { flags & EXTR_BOTH != 0 } else { flags == 0 };
        if !are_flags_valid {
            return Ok(None);
        }
        self.flags.set(flags & EXTR_BOTH);
        for value in entries.values().map(Value::to_plain) {
            let field =
                |name: &str| value.as_array().filter(|pair| pair.len() == 2)?.get_bytes(name).map(Value::to_plain);
            let entry = match (field("priority"), field("data")) {
                _ if !is_queue => Entry { rank: value, data: Value::Null },
                (Some(rank), Some(data)) => Entry { rank, data },
                _ => return Ok(None),
            };
            self.insert(ctx, this, entry)?;
        }
        Ok(Some(()))
    }
}

impl Entry {
    fn shown(self, flags: i64) -> Value {
        match flags {
            EXTR_DATA => self.data,
            0 | EXTR_PRIORITY => self.rank,
            _ => Value::Array(
                [(literal!("data").into(), self.data), (Key::from(literal!("priority")), self.rank)]
                    .into_iter()
                    .collect(),
            ),
        }
    }
}

impl Native for Heap {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        let entries = self.entries.try_borrow();
        entries.iter().flat_map(|entries| entries.iter()).flat_map(|entry| [&entry.rank, &entry.data]).for_each(visit);
    }

    fn clear(&self) {
        self.entries.take();
    }

    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(Some(Box::new(Self { is_changing: false.into(), ..self.clone() })))
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<Heap>().on_create(set_up::<0, false>);
static MIN_BEHAVIOR: Behavior = Behavior::with_state::<Heap>().on_create(set_up::<0, true>);
static QUEUE_BEHAVIOR: Behavior = Behavior::with_state::<Heap>().on_create(set_up::<EXTR_DATA, false>);

fn set_up<const FLAGS: i64, const IS_REVERSED: bool>(_: &mut Ctx, object: &Object) -> Result<()> {
    let heap = Heap::of(object);
    heap.flags.set(FLAGS);
    heap.is_reversed.set(IS_REVERSED);
    heap.comparison.set(phpc_spl::overridden(object, &literal!("compare")));
    Ok(())
}

/// Declares a class with its own methods, and then those that heaps and priority queues share.
macro_rules! heap_class {
    ($declaration:literal, $class:ident, $behavior:ident, $module:ident { $($own:tt)* }) => {
        #[php_class($declaration, native = &$behavior)]
        mod $module {
            $($own)*

            #[php_method("extract(): tentative mixed")]
            use super::extract;
            #[php_method("top(): tentative mixed")]
            use super::top;
            #[php_method("count(): tentative int")]
            use super::count;
            #[php_method("isEmpty(): tentative bool")]
            use super::is_empty;
            #[php_method("rewind(): tentative void")]
            use super::rewind;
            #[php_method("current(): tentative mixed")]
            use super::current;
            #[php_method("key(): tentative int")]
            use super::key;
            #[php_method("next(): tentative void")]
            use super::next;
            #[php_method("valid(): tentative bool")]
            use super::valid;
            #[php_method("recoverFromCorruption(): tentative true")]
            use super::recover;
            #[php_method("isCorrupted(): tentative bool")]
            use super::is_corrupted;

            #[php_method("__debugInfo(): tentative array")]
            fn debug_info(this: &Object) -> Array {
                describe(this, &$class)
            }

            #[php_method("__serialize(): tentative array")]
            use super::to_data;
            #[php_method("__unserialize(array $data): tentative void")]
            use super::from_data;
        }
    };
}

heap_class! {
    "abstract class SplHeap implements Countable, Iterator {
        protected function compare(mixed $value1, mixed $value2): tentative int;
    }",
    SPL_HEAP, BEHAVIOR,
    spl_heap {
        #[php_method("insert(mixed $value): tentative true")]
        fn insert(ctx: &mut Ctx, this: &Object, value: Value) -> Result<bool> {
            Heap::of(this).insert(ctx, this, Entry { rank: value, data: Value::Null })
        }
    }
}

heap_class! {
    "class SplPriorityQueue implements Countable, Iterator {
        const int EXTR_BOTH = 3;
        const int EXTR_PRIORITY = 2;
        const int EXTR_DATA = 1;
    }",
    SPL_PRIORITY_QUEUE, QUEUE_BEHAVIOR,
    spl_priority_queue {
        #[php_method("compare(mixed $priority1, mixed $priority2): tentative int")]
        fn compare(ctx: &mut Ctx, first: &Value, second: &Value) -> Result<i32> {
            operators::compare(ctx, first, second)
        }

        #[php_method("insert(mixed $value, mixed $priority): tentative true")]
        fn insert(ctx: &mut Ctx, this: &Object, data: Value, rank: Value) -> Result<bool> {
            Heap::of(this).insert(ctx, this, Entry { rank, data })
        }

        #[php_method("setExtractFlags(int $flags): tentative int")]
        fn set_extract_flags(ctx: &mut Ctx, this: &Object, flags: i64) -> Result<i64> {
            if flags & EXTR_BOTH == 0 {
                return Err(ctx.throw(&RUNTIME_EXCEPTION, "Must specify at least one extract flag"));
            }
            Heap::of(this).flags.set(flags & EXTR_BOTH);
            Ok(flags & EXTR_BOTH)
        }

        #[php_method("getExtractFlags(): tentative int")]
        fn get_extract_flags(this: &Object) -> i64 {
            Heap::of(this).flags.get()
        }
    }
}

#[php_class("class SplMinHeap extends SplHeap {}", native = &MIN_BEHAVIOR)]
mod spl_min_heap {
    #[php_method("protected function compare(mixed $value1, mixed $value2): tentative int")]
    fn compare(ctx: &mut Ctx, first: &Value, second: &Value) -> Result<i32> {
        operators::compare(ctx, second, first)
    }
}

#[php_class("class SplMaxHeap extends SplHeap {}")]
mod spl_max_heap {
    #[php_method("protected function compare(mixed $value1, mixed $value2): tentative int")]
    fn compare(ctx: &mut Ctx, first: &Value, second: &Value) -> Result<i32> {
        operators::compare(ctx, first, second)
    }
}

fn extract(ctx: &mut Ctx, this: &Object) -> Result<Value> {
    let heap = Heap::of(this);
    let top = heap.remove_top(ctx, this)?.map(|entry| entry.shown(heap.flags.get()));
    top.ok_or_else(|| ctx.throw(&RUNTIME_EXCEPTION, "Can't extract from an empty heap"))
}

fn top(ctx: &mut Ctx, this: &Object) -> Result<Value> {
    Heap::of(this).check(ctx, false)?;
    Heap::of(this).peek().ok_or_else(|| ctx.throw(&RUNTIME_EXCEPTION, "Can't peek at an empty heap"))
}

fn count(_: &mut Ctx, this: &Object) -> usize {
    Heap::of(this).len()
}

fn is_empty(_: &mut Ctx, this: &Object) -> bool {
    Heap::of(this).len() == 0
}

/// Iterating takes the elements out, so a heap is always at its start.
fn rewind(_: &mut Ctx, _: &Object) {}

fn current(_: &mut Ctx, this: &Object) -> Option<Value> {
    Heap::of(this).peek()
}

fn key(_: &mut Ctx, this: &Object) -> i64 {
    Heap::of(this).len() as i64 - 1
}

fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
    Heap::of(this).remove_top(ctx, this).map(drop)
}

fn valid(_: &mut Ctx, this: &Object) -> bool {
    Heap::of(this).len() != 0
}

fn recover(_: &mut Ctx, this: &Object) -> bool {
    Heap::of(this).is_corrupted.set(false);
    true
}

fn is_corrupted(_: &mut Ctx, this: &Object) -> bool {
    Heap::of(this).is_corrupted.get()
}

fn describe(this: &Object, class: &'static BuiltinClass) -> Array {
    let heap = Heap::of(this);
    let (flags, is_corrupted) = (heap.flags.get().into(), heap.is_corrupted.get().into());
    crate::debug_info(this, class, [("flags", flags), ("isCorrupted", is_corrupted), ("heap", heap.to_array().into())])
}

fn to_data(ctx: &mut Ctx, this: &Object) -> Result<Array> {
    let heap = Heap::of(this);
    heap.check(ctx, false)?;
    if heap.is_changing.get() {
        return Err(ctx.throw(&RUNTIME_EXCEPTION, "Cannot serialize heap while it is being modified."));
    }
    let mut state = Array::new();
    state.insert("flags", heap.flags.get());
    state.insert("heap_elements", heap.to_array());
    Ok(vec![this.stored_properties().into(), state.into()].into())
}

fn from_data(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
    Heap::of(this).check(ctx, true)?;
    let restored = Heap::of(this).restore(ctx, this, data)?;
    restored
        .ok_or_else(|| ctx.throw(&EXCEPTION, text!("Invalid serialization data for {} object", this.class().name())))
}
