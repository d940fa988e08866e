//! `SplDoublyLinkedList`, `SplQueue` and `SplStack`. The elements are in a ring buffer, and each walk over them is
//! told when one is added or removed, so that it acts as if it pointed to a node.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use phpc_core::class::Behavior;
use phpc_core::object::{Native, ObjectIterator};
use phpc_core::prelude::*;
use phpc_spl::{OUT_OF_RANGE_EXCEPTION, RUNTIME_EXCEPTION, UNEXPECTED_VALUE_EXCEPTION};

use self::spl_doubly_linked_list::{IT_MODE_DELETE, IT_MODE_FIFO, IT_MODE_KEEP, IT_MODE_LIFO};
use crate::serialization::{self, Reader, Writer};

/// Set in a queue and a stack, whose direction cannot change.
const FROZEN: i64 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Outside,
    At(usize),
    /// On an element that was taken from before this index.
    Before(usize),
    /// On an element that was taken from an end.
    Detached,
}

#[derive(Default)]
struct Walk {
    place: Cell<Place>,
    key: Cell<i64>,
}

#[derive(Default)]
struct List {
    elements: RefCell<VecDeque<Value>>,
    flags: Cell<i64>,
    /// The walk that the list's own methods make.
    walk: Walk,
    loops: RefCell<Vec<Weak<Walk>>>,
}

impl List {
    #[inline]
    fn of(object: &Object) -> &Self {
        phpc_spl::state(object)
    }

    fn len(&self) -> usize {
        self.elements.borrow().len()
    }

    #[inline]
    fn move_walks(&self, moved: impl Fn(Place) -> Place) {
        self.walk.place.update(&moved);
        self.loops.borrow_mut().retain(|walk| walk.upgrade().inspect(|walk| walk.place.update(&moved)).is_some());
    }

    fn push(&self, value: &Value) {
        self.elements.borrow_mut().push_back(value.to_plain());
    }

    fn insert(&self, index: usize, value: Value) {
        self.elements.borrow_mut().insert(index, value);
        self.move_walks(|place| match place {
            Place::At(at) if at >= index => Place::At(at + 1),
            Place::Before(at) if at >= index => Place::Before(at + 1),
            other => other,
        });
    }

    /// `left` is where a walk that is on the element is afterwards.
    fn remove(&self, index: usize, left: Place) -> Option<Value> {
        let value = self.elements.borrow_mut().remove(index)?;
        self.move_walks(|place| match place {
            Place::At(at) if at == index => left,
            Place::At(at) if at > index => Place::At(at - 1),
            Place::Before(at) if at > index => Place::Before(at - 1),
            other => other,
        });
        Some(value)
    }

    fn pop(&self) -> Option<Value> {
        self.remove(self.len().checked_sub(1)?, Place::Detached)
    }

    fn shift(&self) -> Option<Value> {
        self.remove(0, Place::Detached)
    }

    /// Where an offset is in the buffer: a stack counts from its top.
    fn index(&self, offset: i64) -> Option<usize> {
        let offset = usize::try_from(offset).ok().filter(|&offset| offset < self.len())?;
        Some(if self.flags.get() & IT_MODE_LIFO != 0 { self.len() - 1 - offset } else { offset })
    }

    fn require_index(&self, ctx: &mut Ctx, offset: &Value) -> Result<usize> {
        self.index(ctx.int_argument(1, offset)?).ok_or_else(|| out_of_range(ctx))
    }

    fn place(&self, index: Option<usize>) -> Place {
        index.filter(|&index| index < self.len()).map_or(Place::Outside, Place::At)
    }

    fn rewind(&self, walk: &Walk, flags: i64) {
        let first = if flags & IT_MODE_LIFO != 0 { self.len() as i64 - 1 } else { 0 };
        walk.key.set(first);
        walk.place.set(self.place(usize::try_from(first).ok()));
    }

    fn current(&self, walk: &Walk) -> Value {
        if let Place::At(index) = walk.place.get() { self.elements.borrow()[index].clone() } else { Value::Null }
    }

    fn advance(&self, walk: &Walk, flags: i64) {
        let (is_backwards, deletes) = (flags & IT_MODE_LIFO != 0, flags & IT_MODE_DELETE != 0);
        walk.place.set(self.place(match walk.place.get() {
            Place::Outside => return,
            Place::Detached => None,
            Place::At(index) | Place::Before(index) if is_backwards => index.checked_sub(1),
            Place::At(index) => Some(index + 1),
            Place::Before(index) => Some(index),
        }));
        walk.key.update(|key| if is_backwards { key - 1 } else { key + i64::from(!deletes) });
        if deletes {
            drop(if is_backwards { self.pop() } else { self.shift() });
        }
    }

    fn to_array(&self) -> Array {
        self.elements.borrow().iter().cloned().collect()
    }
}

fn out_of_range(ctx: &mut Ctx) -> Thrown {
    ctx.argument_error(&OUT_OF_RANGE_EXCEPTION, 1, "is out of range")
}

fn or_empty(ctx: &mut Ctx, value: Option<Value>, action: &str) -> Result<Value> {
    value.ok_or_else(|| ctx.throw(&RUNTIME_EXCEPTION, text!("Can't {} an empty datastructure", action)))
}

impl Native for List {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.elements.try_borrow().iter().flat_map(|elements| elements.iter()).for_each(visit);
    }

    fn clear(&self) {
        self.move_walks(|_| Place::Outside);
        self.elements.take();
    }

    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        let walk = Walk { place: self.place(Some(0)).into(), ..Walk::default() };
        Ok(Some(Box::new(Self { elements: self.elements.clone(), flags: self.flags.clone(), walk, ..Self::default() })))
    }

    fn iterate(&self, ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        if by_ref {
            return Err(crate::refuse_by_reference(ctx));
        }
        if !phpc_spl::iterates_natively(object) {
            return Ok(None);
        }
        let walk = Rc::new(Walk { place: self.walk.place.clone(), key: self.walk.key.clone() });
        // This forgets the loops that have ended.
        self.move_walks(|place| place);
        self.loops.borrow_mut().push(Rc::downgrade(&walk));
        Ok(Some(Box::new(Loop { object: object.clone(), walk, flags: self.flags.get() })))
    }
}

struct Loop {
    object: Object,
    walk: Rc<Walk>,
    flags: i64,
}

impl ObjectIterator for Loop {
    fn rewind(&mut self, _: &mut Ctx) -> Result<()> {
        List::of(&self.object).rewind(&self.walk, self.flags);
        Ok(())
    }

    fn valid(&mut self, _: &mut Ctx) -> Result<bool> {
        Ok(self.walk.place.get() != Place::Outside)
    }

    fn current(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(List::of(&self.object).current(&self.walk))
    }

    fn key(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(self.walk.key.get().into())
    }

    fn next(&mut self, _: &mut Ctx) -> Result<()> {
        List::of(&self.object).advance(&self.walk, self.flags);
        Ok(())
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.object.show_to(visit);
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<List>();
static QUEUE_BEHAVIOR: Behavior = Behavior::with_state::<List>().on_create(freeze::<{ IT_MODE_FIFO | IT_MODE_KEEP }>);
static STACK_BEHAVIOR: Behavior = Behavior::with_state::<List>().on_create(freeze::<IT_MODE_LIFO>);

fn freeze<const MODE: i64>(_: &mut Ctx, object: &Object) -> Result<()> {
    List::of(object).flags.set(FROZEN | MODE);
    Ok(())
}

#[php_class(
    "class SplDoublyLinkedList implements Iterator, Countable, ArrayAccess, Serializable {
        const int IT_MODE_LIFO = 2;
        const int IT_MODE_FIFO = 0;
        const int IT_MODE_DELETE = 1;
        const int IT_MODE_KEEP = 0;
    }",
    native = &BEHAVIOR,
)]
mod spl_doubly_linked_list {
    #[php_method("add(int $index, mixed $value): tentative void")]
    fn add(ctx: &mut Ctx, this: &Object, index: i64, value: Value) -> Result<()> {
        let list = List::of(this);
        let end = (index == list.len() as i64).then_some(list.len());
        list.insert(end.or(list.index(index)).ok_or_else(|| out_of_range(ctx))?, value);
        Ok(())
    }

    #[php_method("pop(): tentative mixed")]
    fn pop(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        or_empty(ctx, List::of(this).pop(), "pop from")
    }

    #[php_method("shift(): tentative mixed")]
    pub(super) fn shift(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        or_empty(ctx, List::of(this).shift(), "shift from")
    }

    #[php_method("push(mixed $value): tentative void")]
    fn push(this: &Object, value: &Value) {
        List::of(this).push(value);
    }

    #[php_method("unshift(mixed $value): tentative void")]
    fn unshift(this: &Object, value: Value) {
        List::of(this).insert(0, value);
    }

    #[php_method("top(): tentative mixed")]
    fn top(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let value = List::of(this).elements.borrow().back().cloned();
        or_empty(ctx, value, "peek at")
    }

    #[php_method("bottom(): tentative mixed")]
    fn bottom(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        let value = List::of(this).elements.borrow().front().cloned();
        or_empty(ctx, value, "peek at")
    }

    #[php_method("__debugInfo(): tentative array")]
    fn debug_info(this: &Object) -> Array {
        let list = List::of(this);
        crate::debug_info(
            this,
            &SPL_DOUBLY_LINKED_LIST,
            [("flags", list.flags.get().into()), ("dllist", list.to_array().into())],
        )
    }

    #[php_method("count(): tentative int")]
    fn count(this: &Object) -> usize {
        List::of(this).len()
    }

    #[php_method("isEmpty(): tentative bool")]
    fn is_empty(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        match phpc_spl::overridden(this, &literal!("count")) {
            Some(count) => Ok(ctx.call_on(count, this, &[])?.to_int(ctx)? == 0),
            None => Ok(List::of(this).len() == 0),
        }
    }

    #[php_method("setIteratorMode(int $mode): tentative int")]
    fn set_iterator_mode(ctx: &mut Ctx, this: &Object, mode: i64) -> Result<i64> {
        let flags = &List::of(this).flags;
        if flags.get() & FROZEN != 0 && (flags.get() ^ mode) & IT_MODE_LIFO != 0 {
            return Err(
                ctx.throw(&RUNTIME_EXCEPTION, "Iterators' LIFO/FIFO modes for SplStack/SplQueue objects are frozen")
            );
        }
        flags.update(|flags| flags & FROZEN | mode & (IT_MODE_LIFO | IT_MODE_DELETE));
        Ok(flags.get())
    }

    #[php_method("getIteratorMode(): tentative int")]
    fn get_iterator_mode(this: &Object) -> i64 {
        List::of(this).flags.get()
    }

    #[php_method("offsetExists($index): tentative bool")]
    fn offset_exists(ctx: &mut Ctx, this: &Object, index: &Value) -> Result<bool> {
        Ok(List::of(this).index(ctx.int_argument(1, index)?).is_some())
    }

    #[php_method("offsetGet($index): tentative mixed")]
    fn offset_get(ctx: &mut Ctx, this: &Object, index: &Value) -> Result<Value> {
        let index = List::of(this).require_index(ctx, index)?;
        Ok(List::of(this).elements.borrow()[index].clone())
    }

    #[php_method("offsetSet($index, mixed $value): tentative void")]
    fn offset_set(ctx: &mut Ctx, this: &Object, index: &Value, value: &Value) -> Result<()> {
        let list = List::of(this);
        if index.is_null() {
            list.push(value);
        } else {
            let offset = ctx.nullable_int_argument(1, index)?;
            let index = list.index(offset).ok_or_else(|| out_of_range(ctx))?;
            list.elements.borrow_mut()[index] = value.clone();
        }
        Ok(())
    }

    #[php_method("offsetUnset($index): tentative void")]
    fn offset_unset(ctx: &mut Ctx, this: &Object, index: &Value) -> Result<()> {
        let list = List::of(this);
        let index = list.require_index(ctx, index)?;
        list.walk.place.update(|place| if place == Place::At(index) { Place::Outside } else { place });
        list.remove(index, Place::Before(index));
        Ok(())
    }

    #[php_method("rewind(): tentative void")]
    fn rewind(this: &Object) {
        let list = List::of(this);
        list.rewind(&list.walk, list.flags.get());
    }

    #[php_method("current(): tentative mixed")]
    fn current(this: &Object) -> Value {
        List::of(this).current(&List::of(this).walk)
    }

    #[php_method("key(): tentative int")]
    fn key(this: &Object) -> i64 {
        List::of(this).walk.key.get()
    }

    #[php_method("prev(): tentative void")]
    fn prev(this: &Object) {
        let list = List::of(this);
        list.advance(&list.walk, list.flags.get() ^ IT_MODE_LIFO);
    }

    #[php_method("next(): tentative void")]
    fn next(this: &Object) {
        let list = List::of(this);
        list.advance(&list.walk, list.flags.get());
    }

    #[php_method("valid(): tentative bool")]
    fn valid(this: &Object) -> bool {
        List::of(this).walk.place.get() != Place::Outside
    }

    #[php_method("unserialize(string $data): tentative void")]
    fn unserialize(ctx: &mut Ctx, this: &Object, data: &Str) -> Result<()> {
        let list = List::of(this);
        if data.is_empty() {
            return Ok(());
        }
        while list.pop().is_some() {}
        Reader::run(ctx, data, |ctx, reader| {
            let Some(Value::Int(flags)) = reader.value_after(ctx, "")? else { return Ok(false) };
            list.flags.set(flags);
            while reader.eat(":") {
                let Some(value) = reader.value_after(ctx, "")? else { return Ok(false) };
                list.push(&value);
            }
            Ok(reader.is_at_end())
        })
    }

    #[php_method("serialize(): tentative string")]
    fn serialize(ctx: &mut Ctx, this: &Object) -> Result<Str> {
        let (list, mut writer) = (List::of(this), Writer::new());
        writer.value_after(ctx, "", &list.flags.get().into())?;
        let walk = Rc::new(Walk::default());
        list.loops.borrow_mut().push(Rc::downgrade(&walk));
        list.rewind(&walk, IT_MODE_FIFO);
        while walk.place.get() != Place::Outside {
            writer.value_after(ctx, ":", &list.current(&walk))?;
            list.advance(&walk, IT_MODE_FIFO);
        }
        Ok(writer.finish())
    }

    #[php_method("__serialize(): tentative array")]
    fn to_data(this: &Object) -> Array {
        let list = List::of(this);
        vec![list.flags.get().into(), list.to_array().into(), this.stored_properties().into()].into()
    }

    #[php_method("__unserialize(array $data): tentative void")]
    fn from_data(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        let [Some(Value::Int(flags)), Some(Value::Array(elements)), Some(Value::Array(properties))] =
            [0, 1, 2].map(|index| data.get_int(index))
        else {
            return Err(ctx.throw(&UNEXPECTED_VALUE_EXCEPTION, serialization::ILL_TYPED));
        };
        List::of(this).flags.set(*flags);
        elements.values().for_each(|value| List::of(this).push(value));
        serialization::restore_properties(ctx, this, properties)
    }
}

#[php_class("class SplQueue extends SplDoublyLinkedList {}", native = &QUEUE_BEHAVIOR)]
mod spl_queue {
    #[php_method("enqueue(mixed $value): tentative void")]
    fn enqueue(this: &Object, value: &Value) {
        List::of(this).push(value);
    }

    #[php_method("dequeue(): tentative mixed")]
    use super::spl_doubly_linked_list::shift;
}

#[php_class("class SplStack extends SplDoublyLinkedList {}", native = &STACK_BEHAVIOR)]
mod spl_stack {}
