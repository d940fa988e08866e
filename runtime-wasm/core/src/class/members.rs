//! An ordered table by name.

use crate::prelude::*;

pub struct Members<T> {
    /// The position of each item.
    index: Array,
    items: Vec<T>,
}

impl<T> Default for Members<T> {
    fn default() -> Self {
        Self { index: Array::new(), items: Vec::new() }
    }
}

#[inline]
fn position(index: &Array, name: &Str) -> Option<usize> {
    Some(index.get_str(name)?.as_int()? as usize)
}

/// Most code spells a name as it was declared, so that spelling is in the index beside the one in lower case.
fn position_any_case(index: &Array, name: &Str) -> Option<usize> {
    position(index, name).or_else(|| position(index, &name.to_lowercase()))
}

fn note(index: &mut Array, name: &Str, position: usize) {
    index.set(&Key::Str(name.clone()), position.into());
}

impl<T> Members<T> {
    pub fn as_slice(&self) -> &[T] {
        &self.items
    }

    #[inline]
    pub fn get(&self, name: &Str) -> Option<&T> {
        self.items.get(position(&self.index, name)?)
    }

    pub fn get_mut(&mut self, name: &Str) -> Option<&mut T> {
        self.items.get_mut(position(&self.index, name)?)
    }

    /// Adds an item whose name is not in the table.
    pub fn push(&mut self, name: &Str, item: T) {
        note(&mut self.index, name, self.items.len());
        self.items.push(item);
    }

    #[inline]
    pub fn get_any_case(&self, name: &Str) -> Option<&T> {
        self.items.get(position_any_case(&self.index, name)?)
    }

    pub fn get_any_case_mut(&mut self, name: &Str) -> Option<&mut T> {
        self.items.get_mut(position_any_case(&self.index, name)?)
    }

    pub fn push_any_case(&mut self, name: &Str, item: T) {
        note(&mut self.index, &name.to_lowercase(), self.items.len());
        self.push(name, item);
    }

    pub fn into_items(self) -> Vec<T> {
        self.items
    }
}
