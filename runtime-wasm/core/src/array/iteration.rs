//! Rust's iterators over an array, and arrays collected from them.

use super::table::Table;
use crate::{Array, Key, Value};

impl Array {
    #[inline]
    pub fn iter(&self) -> Iter<'_> {
        Iter(self.positions())
    }

    #[inline]
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = Key> + ExactSizeIterator + Clone {
        self.positions().map(|position| self.table().key_at(position))
    }

    #[inline]
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Value> + ExactSizeIterator + Clone {
        self.positions().map(|position| self.table().value_at(position).get())
    }

    /// No element may be left `Undef`.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.separate();
        self.positions().map(|position| self.table().value_at(position).get_mut())
    }

    /// The values, moved out if the array is unshared.
    pub fn into_values(mut self) -> Vec<Value> {
        if self.is_shared() {
            self.values().map(Value::copy_element).collect()
        } else {
            self.values_mut().map(std::mem::take).collect()
        }
    }

    #[inline]
    fn positions(&self) -> Positions<'_> {
        let table = self.table();
        Positions { table, front: table.first, back: table.end(), remaining: table.count }
    }
}

#[derive(Clone)]
struct Positions<'a> {
    table: &'a Table,
    front: usize,
    back: usize,
    remaining: usize,
}

impl Iterator for Positions<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        self.remaining = self.remaining.checked_sub(1)?;
        while self.table.value_at(self.front).get().is_undef() {
            self.front += 1;
        }
        self.front += 1;
        Some(self.front - 1)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl DoubleEndedIterator for Positions<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        self.remaining = self.remaining.checked_sub(1)?;
        self.back -= 1;
        while self.table.value_at(self.back).get().is_undef() {
            self.back -= 1;
        }
        Some(self.back)
    }
}

impl ExactSizeIterator for Positions<'_> {}

#[derive(Clone)]
pub struct Iter<'a>(Positions<'a>);

impl<'a> Iter<'a> {
    #[inline(always)]
    fn element(&self, position: usize) -> (Key, &'a Value) {
        (self.0.table.key_at(position), self.0.table.value_at(position).get())
    }
}

impl<'a> Iterator for Iter<'a> {
    type Item = (Key, &'a Value);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|position| self.element(position))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for Iter<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back().map(|position| self.element(position))
    }
}

impl ExactSizeIterator for Iter<'_> {}

impl<'a> IntoIterator for &'a Array {
    type Item = (Key, &'a Value);
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        self.iter()
    }
}

impl FromIterator<Value> for Array {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let values = values.into_iter();
        let mut array = Self::with_capacity(values.size_hint().0);
        values.for_each(|value| array.push(value));
        array
    }
}

impl FromIterator<(Key, Value)> for Array {
    fn from_iter<I: IntoIterator<Item = (Key, Value)>>(elements: I) -> Self {
        let mut elements = elements.into_iter().peekable();
        let capacity = elements.size_hint().0;
        let mut array = match elements.peek() {
            None => Self::new(),
            Some((Key::Int(0), _)) => Self::with_capacity(capacity),
            Some(_) => Self::with_hash_capacity(capacity),
        };
        elements.for_each(|(key, value)| array.set(&key, value));
        array
    }
}

impl From<Vec<Value>> for Array {
    fn from(values: Vec<Value>) -> Self {
        values.into_iter().collect()
    }
}
