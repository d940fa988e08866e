//! The members that were last looked up by name, as in `$object->$name`. A class's own tables take several loads, of
//! memory that is seldom at hand.

use std::cell::Cell;

use super::ClassInfo;
use crate::prelude::*;

const ENTRIES: usize = 1024;

/// Each entry is the address of a class and one of its members.
pub struct Recent<T: 'static>(Global<[Cell<(usize, Option<&'static T>)>; ENTRIES]>);

impl<T> Recent<T> {
    pub const fn new() -> Self {
        Self(Global::new([const { Cell::new((0, None)) }; ENTRIES]))
    }

    /// Only a member that is asked for by its own name is kept.
    #[inline(always)]
    pub fn get(
        &self,
        class: &ClassInfo,
        name: &Str,
        name_of: fn(&T) -> &Str,
        find: impl FnOnce() -> Option<&'static T>,
    ) -> Option<&'static T> {
        let class = std::ptr::from_ref(class) as usize;
        let entry = &self.0[(class / align_of::<u64>() + name.hash_code() as usize) % ENTRIES];
        match entry.get() {
            (seen, Some(member)) if seen == class && name_of(member) == name => Some(member),
            _ => find().inspect(|&member| {
                if name_of(member) == name {
                    entry.set((class, Some(member)));
                }
            }),
        }
    }
}
