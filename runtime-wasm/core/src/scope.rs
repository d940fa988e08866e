//! Variables by name: the global ones, and those of a function that asks for them so.
//!
//! A variable that running code has a slot for lives in that slot, and the table points there.

pub(crate) mod superglobals;

use std::cell::{Cell, OnceCell, RefCell, UnsafeCell};

use phpc_abi::layout::frame::HAS_SCOPE;

pub use self::superglobals::{
    REQUEST_VARIABLES, RequestVariables, VARIABLES_ORDER, initial_environment, is_wanted, start_time,
};
use crate::prelude::*;

pub(crate) struct Variable {
    /// Where the value is when no frame has it.
    home: UnsafeCell<Value>,
    slot: Cell<Option<Place>>,
    /// An inline cache points here, so unsetting it must not free it.
    pub is_pinned: Cell<bool>,
}

impl Variable {
    #[inline]
    pub fn place(&self) -> Place {
        // SAFETY: the variable is on the heap, and stays there while it is in a table.
        self.slot.get().unwrap_or(unsafe { Place::new(self.home.get()) })
    }
}

#[derive(Default)]
pub struct Scope {
    /// The address of each boxed [`Variable`], by name.
    variables: RefCell<Array>,
}

pub fn globals() -> &'static Scope {
    static GLOBALS: Global<OnceCell<Scope>> = Global::new(OnceCell::new());
    GLOBALS.get_or_init(Scope::default)
}

/// The value of a variable such as `$_SERVER`.
pub fn superglobal(name: &Str) -> Option<Value> {
    superglobals::fill(name);
    globals().get(name).map(Value::into_plain)
}

fn address(entry: &Value) -> *mut Variable {
    entry.as_int().unwrap_or(0) as usize as *mut Variable
}

/// The named variables of a frame, with their slots.
fn slots(frame: Frame) -> impl Iterator<Item = (&'static Str, Place)> {
    let names = frame.function().body.variables().iter().enumerate();
    // SAFETY: a frame has a slot for each variable.
    names.map(move |(index, name)| (name, unsafe { Place::new(frame.slot(index)) }))
}

impl Scope {
    /// The variables of a frame of the user's code. The table is made when it is first asked for.
    pub fn of(frame: &Frame) -> &Self {
        if !frame.has(HAS_SCOPE) {
            let scope = Box::<Self>::default();
            for (name, slot) in slots(*frame).filter(|(name, _)| !name.is_empty()) {
                scope.variable(name).slot.set(Some(slot));
            }
            frame.header().scope.set(Box::into_raw(scope) as u32);
            frame.mark(HAS_SCOPE, true);
        }
        // SAFETY: with the flag set, the word points to a table that lasts as long as the frame.
        unsafe { &*(frame.header().scope.get() as *const Self) }
    }

    /// Frees the table of a function that is ending.
    pub(crate) fn release(frame: Frame) {
        if frame.has(HAS_SCOPE) {
            frame.mark(HAS_SCOPE, false);
            // SAFETY: `of` boxed it, and the flag no longer points to it.
            drop(unsafe { Box::from_raw(frame.header().scope.get() as *mut Self) });
        }
    }

    /// Moves the variables of top-level code into its frame while `run` runs it.
    pub(crate) fn lend<T>(&self, frame: Frame, run: impl FnOnce() -> T) -> T {
        let mut lent = Vec::new();
        for (name, slot) in slots(frame) {
            let variable = (!name.is_empty()).then(|| self.variable(name));
            let value = variable.map_or(Value::Undef, |variable| variable.place().get_mut().take());
            // SAFETY: the frame is new, so the slot holds nothing.
            unsafe { slot.as_ptr().write(value) };
            lent.extend(variable.map(|variable| (variable, variable.slot.replace(Some(slot)))));
        }
        frame.header().scope.set(std::ptr::from_ref(self) as u32);
        frame.mark(HAS_SCOPE, true);
        let outcome = run();
        for (variable, earlier) in lent {
            let value = variable.place().get_mut().take();
            variable.slot.set(earlier);
            variable.place().set(value);
        }
        slots(frame).for_each(|(_, slot)| slot.set(Value::Undef));
        outcome
    }

    #[inline]
    pub(crate) fn find(&self, name: &Str) -> Option<&Variable> {
        // SAFETY: the table holds only the addresses of its own variables.
        self.variables.borrow().get_str(name).map(|entry| unsafe { &*address(entry) })
    }

    /// The variable, added unset if there is none.
    pub(crate) fn variable(&self, name: &Str) -> &Variable {
        self.find(name).unwrap_or_else(|| {
            let variable = Variable { home: Value::Undef.into(), slot: Cell::new(None), is_pinned: Cell::new(false) };
            let variable = Box::leak(Box::new(variable));
            self.variables.borrow_mut().set(&Key::Str(name.clone()), (&raw const *variable as usize).into());
            variable
        })
    }

    /// The value as it is, reference or not, unless the variable is unset.
    pub fn get(&self, name: &Str) -> Option<Value> {
        Some(self.find(name)?.place().get().clone()).filter(|value| !value.is_undef())
    }

    /// Whether running code names the variable, set or not.
    pub fn has_slot(&self, name: &Str) -> bool {
        self.find(name).is_some_and(|variable| variable.slot.get().is_some())
    }

    /// Replaces what the variable holds, as `=&` does.
    pub fn bind(&self, name: &Str, value: Value) {
        self.variable(name).place().set(value);
    }

    /// Assigns as `=` does.
    pub fn assign(&self, ctx: &mut Ctx, name: &Str, value: Value) -> Result<()> {
        self.variable(name).place().assign(ctx, value.into_plain()).map(drop)
    }

    pub fn unset(&self, name: &Str) {
        let Some(variable) = self.find(name) else { return };
        variable.place().set(Value::Undef);
        if variable.slot.get().is_none() && !variable.is_pinned.get() {
            let entry = self.variables.borrow_mut().remove(&Key::Str(name.clone()));
            // SAFETY: the table owned the variable, and nothing else points to it.
            drop(entry.map(|entry| unsafe { Box::from_raw(address(&entry)) }));
        }
    }

    fn names(&self) -> Vec<Str> {
        self.variables.borrow().keys().map(|name| name.to_str()).collect()
    }

    /// The variables that are set. References stay references.
    pub fn to_array(&self) -> Array {
        if std::ptr::eq(self, globals()) {
            superglobals::fill(&literal!("_SERVER"));
        }
        let element = |name: Str| {
            let value = self.find(&name)?.place().get();
            (!value.is_undef()).then(|| (Key::from(name), value.copy_element()))
        };
        self.names().into_iter().filter_map(element).collect()
    }

    /// At the end of the program: releases the objects that only a variable holds, the last variable first.
    pub(crate) fn release_sole_objects(&self, ctx: &mut Ctx) -> Result<()> {
        let mut found = true;
        while std::mem::take(&mut found) {
            for name in self.names().iter().rev() {
                let value = self.find(name).map(|variable| variable.place().get());
                if value.and_then(Value::as_object).is_some_and(|object| object.refcount() == 1) {
                    found = true;
                    self.unset(name);
                    crate::object::run_destructors(ctx)?;
                }
            }
        }
        Ok(())
    }

    /// Shows the cycle collector the values that are not in a frame's slots.
    pub fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        // SAFETY: as in `find`; visiting changes nothing.
        self.variables.borrow().values().for_each(|entry| visit(unsafe { &*(*address(entry)).home.get() }));
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        // SAFETY: the table owns its variables.
        self.variables.get_mut().values().for_each(|entry| drop(unsafe { Box::from_raw(address(entry)) }));
    }
}
