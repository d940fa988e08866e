//! Resources: numbered handles to Rust data, which can be closed while PHP code still holds them.

use std::any::Any;
use std::cell::{Cell, RefCell, RefMut};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use crate::Global;
use crate::Value;

/// What a resource holds. It is dropped when the resource is closed or no longer used.
pub trait ResourceData: Any {
    /// What `get_resource_type` gives.
    fn type_name(&self) -> &'static str;

    /// Shows the cycle collector each value that the data owns.
    fn visit_values(&self, _visit: &mut dyn FnMut(&Value)) {}
}

#[repr(C)]
struct Record {
    count: Cell<u32>,
    id: u32,
    type_name: Cell<Option<&'static str>>,
    data: RefCell<Option<Box<dyn ResourceData>>>,
    older: Link,
    newer: Link,
}

type Link = Cell<Option<NonNull<Record>>>;

/// The head of the list of all resources that have a handle.
static NEWEST: Global<Link> = Global::new(Cell::new(None));

fn follow(link: &Link) -> Option<&'static Record> {
    // SAFETY: a record leaves the list before it is freed, and no caller keeps the borrow.
    link.get().map(|record| unsafe { record.as_ref() })
}

/// The first three are the standard streams'.
static LAST_ID: Global<Cell<u32>> = Global::new(Cell::new(3));

#[repr(transparent)]
#[derive(PartialEq, Eq)]
pub struct Resource(NonNull<Record>);

impl Resource {
    pub fn new(data: impl ResourceData) -> Self {
        Self::with_id(Self::reserve_id(), data)
    }

    /// Takes the next number, for a resource that is made later or that PHP would have made.
    pub fn reserve_id() -> u32 {
        LAST_ID.update(|id| id + 1);
        LAST_ID.get()
    }

    /// With a number from [`Self::reserve_id`], or zero for one that PHP code never sees.
    pub fn with_id(id: u32, data: impl ResourceData) -> Self {
        let type_name = Cell::new(Some(data.type_name()));
        let (data, older) = (RefCell::new(Some(Box::new(data) as _)), Cell::new(NEWEST.get()));
        let record = Record { count: Cell::new(1), id, type_name, data, older, newer: Cell::new(None) };
        let record = NonNull::from(Box::leak(Box::new(record)));
        follow(&NEWEST).into_iter().for_each(|older| older.newer.set(Some(record)));
        NEWEST.set(Some(record));
        Self(record)
    }

    /// Those that PHP code can see, closed or not, newest first.
    pub fn all() -> Vec<Self> {
        let records = std::iter::successors(follow(&NEWEST), |record| follow(&record.older));
        records
            .filter(|record| record.id != 0)
            .map(|record| Self::clone(&ManuallyDrop::new(Self(record.into()))))
            .collect()
    }

    fn record(&self) -> &Record {
        // SAFETY: the handle keeps it alive.
        unsafe { self.0.as_ref() }
    }

    pub fn id(&self) -> i64 {
        self.record().id.into()
    }

    pub fn is_closed(&self) -> bool {
        self.record().type_name.get().is_none()
    }

    pub fn type_name(&self) -> &'static str {
        self.record().type_name.get().unwrap_or("Unknown")
    }

    /// The data, unless the resource is closed, of another type, or borrowed already.
    pub fn data<T: ResourceData>(&self) -> Option<RefMut<'_, T>> {
        let data = self.record().data.try_borrow_mut().ok().filter(|_| !self.is_closed())?;
        RefMut::filter_map(data, |data| (data.as_deref_mut()? as &mut dyn Any).downcast_mut()).ok()
    }

    /// The same, more cheaply.
    ///
    /// # Safety
    /// The resource was made with a `T`.
    #[inline(always)]
    pub(crate) unsafe fn known_data<T: ResourceData>(&self) -> Option<RefMut<'_, T>> {
        let data = self.record().data.try_borrow_mut().ok()?;
        // SAFETY: as the caller promises.
        RefMut::filter_map(data, |data| Some(unsafe { &mut *std::ptr::from_mut(data.as_deref_mut()?).cast() })).ok()
    }

    /// Drops the data; if it is borrowed, that waits until the resource is freed.
    pub fn close(&self) {
        self.record().type_name.set(None);
        let data = self.record().data.try_borrow_mut().ok().and_then(|mut data| data.take());
        drop(data);
    }

    pub(crate) fn visit_values(&self, visit: &mut dyn FnMut(&Value)) {
        if let Ok(Some(data)) = self.record().data.try_borrow().as_deref() {
            data.visit_values(visit);
        }
    }
}

impl Clone for Resource {
    fn clone(&self) -> Self {
        self.record().count.update(|count| count + 1);
        Self(self.0)
    }
}

impl Drop for Resource {
    #[inline(never)]
    fn drop(&mut self) {
        self.record().count.update(|count| count - 1);
        if self.record().count.get() == 0 {
            let Record { older, newer, .. } = self.record();
            follow(older).into_iter().for_each(|record| record.newer.set(newer.get()));
            follow(newer).map_or(&*NEWEST, |record| &record.older).set(older.get());
            // SAFETY: the record came from a `Box`, and this was its last handle.
            drop(unsafe { Box::from_raw(self.0.as_ptr()) });
        }
    }
}
