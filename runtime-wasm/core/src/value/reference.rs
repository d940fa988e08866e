//! PHP references: a counted slot. All live ones are on a list, because a cycle of arrays passes through one.

use std::cell::{Cell, UnsafeCell};
use std::mem::{ManuallyDrop, offset_of};
use std::ptr::NonNull;

use phpc_abi::layout;

use crate::Global;
use crate::{Ctx, Place, Result, Value, memory};

type Link = Cell<Option<NonNull<Referent>>>;

#[repr(C)]
pub(crate) struct Referent {
    count: Cell<u32>,
    next: Link,
    type_sources: Cell<usize>,
    /// The link that points here.
    incoming: Cell<NonNull<Link>>,
    value: UnsafeCell<Value>,
}

const _: () = assert!(offset_of!(Referent, type_sources) == layout::reference::TYPE_SOURCES as usize);
const _: () = assert!(offset_of!(Referent, value) == layout::reference::VALUE as usize);

static NEWEST: Global<Cell<Option<NonNull<Referent>>>> = Global::new(Cell::new(None));

#[repr(transparent)]
#[derive(PartialEq, Eq)]
pub struct Ref(NonNull<Referent>);

impl Ref {
    /// A new reference to `value`, which is not one itself. `Undef` becomes null.
    pub fn new(value: Value) -> Self {
        let value = if value.is_undef() { Value::Null } else { value.into_plain() };
        let referent = memory::allocate(size_of::<Referent>()).cast::<Referent>();
        let next = NEWEST.replace(Some(referent));
        // SAFETY: the block is new and large enough, and whatever is on the list is alive.
        unsafe {
            referent.write(Referent {
                count: Cell::new(1),
                next: Cell::new(next),
                type_sources: Cell::new(0),
                incoming: Cell::new(NonNull::from(&*NEWEST)),
                value: UnsafeCell::new(value),
            });
            if let Some(next) = next {
                next.as_ref().incoming.set(NonNull::from(&referent.as_ref().next));
            }
        }
        Self(referent)
    }

    #[inline(always)]
    fn referent(&self) -> &Referent {
        // SAFETY: the handle keeps it alive.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn place(&self) -> Place {
        // SAFETY: the slot lives as long as the reference.
        unsafe { Place::new(self.referent().value.get()) }
    }

    /// The value. The borrow must end before anything can assign to the reference.
    #[inline(always)]
    pub(crate) fn peek(&self) -> &Value {
        self.place().get()
    }

    #[inline(always)]
    pub fn get(&self) -> Value {
        self.peek().clone()
    }

    pub(crate) fn into_value(self) -> Value {
        if self.is_shared() { self.get() } else { self.place().get_mut().take() }
    }

    /// Assigns, with the coercions and errors of any typed property that holds the reference.
    pub fn assign(&self, ctx: &mut Ctx, value: impl Into<Value>) -> Result<()> {
        let value = self.coerce(ctx, value.into().into_plain())?;
        self.place().set(value);
        Ok(())
    }

    /// What the reference would hold if it were assigned `value`.
    #[inline]
    pub(crate) fn coerce(&self, ctx: &mut Ctx, value: Value) -> Result<Value> {
        if self.is_typed() {
            crate::types::coerce_for_reference(ctx, self, value, ctx.strict_types())
        } else {
            Ok(value)
        }
    }

    /// The value to change in place without changing its type. No PHP code can run meanwhile.
    #[inline(always)]
    pub fn value_mut<'a>(&'a self, _: &'a mut Ctx) -> &'a mut Value {
        self.place().get_mut()
    }

    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.referent().count.get() > 1
    }

    #[inline(always)]
    pub fn is_typed(&self) -> bool {
        self.type_sources().get() != 0
    }

    /// Not zero while typed properties hold the reference; the type checks decide what the word means.
    #[inline(always)]
    pub(crate) fn type_sources(&self) -> &Cell<usize> {
        &self.referent().type_sources
    }

    /// A number that no other live reference has.
    pub fn address(&self) -> usize {
        self.0.as_ptr() as usize
    }

    /// Where the head of the list of references is.
    pub(crate) fn list_extent() -> std::ops::Range<usize> {
        NEWEST.as_ptr() as usize..NEWEST.as_ptr() as usize + size_of::<Link>()
    }

    /// Calls `visit`, which must free nothing, with each live reference.
    pub(crate) fn for_each_live(mut visit: impl FnMut(&Ref)) {
        let mut next = NEWEST.get();
        while let Some(referent) = next {
            let reference = ManuallyDrop::new(Self(referent));
            visit(&reference);
            next = reference.referent().next.get();
        }
    }
}

impl Clone for Ref {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.referent().count.update(|count| count + 1);
        Self(self.0)
    }
}

impl Drop for Ref {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn free(pointer: NonNull<Referent>) {
            // SAFETY: the last handle is gone, and the neighbours on the list are alive.
            let value = unsafe {
                let referent = pointer.read();
                referent.incoming.get().as_ref().set(referent.next.get());
                if let Some(next) = referent.next.get() {
                    next.as_ref().incoming.set(referent.incoming.get());
                }
                memory::free(pointer.cast(), size_of::<Referent>());
                referent.value.into_inner()
            };
            value.release();
        }
        let count = self.referent().count.get() - 1;
        self.referent().count.set(count);
        if count == 0 {
            free(self.0);
        }
    }
}
