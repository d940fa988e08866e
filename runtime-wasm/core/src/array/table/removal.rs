//! Taking elements out of a table.

use std::mem;
use std::ops::Range;

use super::Table;
use crate::array::cursor;
use crate::{Array, Key, Value};

impl Table {
    /// Removes the element at a position that is not a hole.
    pub fn remove_at(&mut self, position: usize) -> Value {
        if !self.is_packed() {
            let bucket = self.bucket(position);
            let mut link = self.chain(bucket.hash());
            while *link != position as u32 {
                link = &mut self.bucket(*link as usize).next;
            }
            *link = bucket.next;
            *bucket.name = None;
        }
        let value = self.value_at(position).get_mut().take();
        self.count -= 1;
        if position + 1 == self.end() {
            self.settle_next_index();
            let mut end = if self.count == 0 { 0 } else { position };
            while end > 0 && self.value_at(end - 1).get().is_undef() {
                end -= 1;
            }
            *if self.is_packed() { &mut self.packed_length } else { &mut self.used } = end;
            (self.first, self.pointer) = (self.first.min(end), self.pointer.min(end));
            cursor::update(self, &|position| position.min(end));
            self.update_append_limit();
        } else if self.value_at(self.first).get().is_undef() {
            self.first = self.seek(self.first).unwrap_or(0);
        }
        value
    }

    /// The table is not empty.
    pub fn pop(&mut self) -> Value {
        if self.count == self.packed_length && self.append_limit != 0 && !self.has_cursors() {
            let value = self.slots_mut().last_mut().map_or(Value::Null, Value::take);
            self.set_list_length(self.count - 1);
            return value;
        }
        let position = self.end() - 1;
        let key = self.key_at(position);
        let value = self.remove_at(position);
        if matches!(key, Key::Int(index) if index == self.next_index.wrapping_sub(1)) {
            self.next_index -= 1;
            self.update_append_limit();
        }
        self.pointer = 0;
        value
    }

    /// The table is packed, has no holes and is not empty.
    pub fn shift(&mut self) -> Value {
        let value = self.slots_mut()[0].take();
        self.elements = self.elements.wrapping_add(1);
        self.shifted += 1;
        self.capacity -= 1;
        self.set_list_length(self.count - 1);
        // As in PHP, a loop that is past the last element stays where it is, and so misses one that is appended.
        cursor::update(self, &|at| match self.count {
            0 => 0,
            count if at > count => at,
            _ => at.saturating_sub(1),
        });
        value
    }

    fn set_list_length(&mut self, length: usize) {
        (self.count, self.packed_length, self.append_limit) = (length, length, self.capacity);
        (self.next_index, self.first, self.pointer) = (0, 0, 0);
    }

    /// Where `array_splice` leaves a loop by reference that was to go on at `at`. PHP moves the loop on passing its
    /// element, so one that is moved forward is met and moved again. In a hash, one within the cut is not moved.
    pub fn after_splice(&self, mut at: usize, cut: Range<usize>, inserted: usize) -> usize {
        let positions = std::iter::successors(self.seek(self.first), |position| self.seek(position + 1));
        let mut kept_end = 0;
        for (ordinal, position) in positions.enumerate() {
            let was_met = position == at;
            if ordinal < cut.start {
                kept_end = position + 1;
            } else if ordinal + 1 == self.count && cut.contains(&ordinal) {
                // Removing the last element draws the loop back to the new end.
                at = at.min(kept_end);
            }
            match ordinal {
                _ if !was_met || position != at => {}
                _ if ordinal < cut.start => at = ordinal,
                _ if ordinal >= cut.end => at = ordinal - cut.len() + inserted,
                _ if self.is_packed() => at = cut.end,
                _ => {}
            }
        }
        at
    }

    /// The caller has moved the cursors.
    pub fn splice(&mut self, Range { start: offset, end }: Range<usize>, replacement: &[Value]) -> Array {
        let (count, added) = (self.count, replacement.len());
        let mut removed = Array::with_capacity(end - offset);
        if self.is_packed() && self.packed_length == count {
            let new_length = count - (end - offset) + added;
            self.reserve_slots(new_length);
            self.slots_mut()[offset..end].iter_mut().for_each(|value| removed.push(value.take()));
            // SAFETY: there is room for the new length, and every slot that is overwritten has been moved out.
            unsafe {
                self.elements.add(offset + added).copy_from(self.elements.add(end), count - end);
                for (index, value) in replacement.iter().enumerate() {
                    self.elements.add(offset + index).write(value.clone());
                }
            }
            self.set_list_length(new_length);
            return removed;
        }
        let mut kept = Array::with_capacity(count - (end - offset) + added);
        let mut next = self.first;
        for ordinal in 0..=count {
            if ordinal == offset {
                replacement.iter().for_each(|value| kept.push(value.clone()));
            }
            let Some(position) = self.seek(next) else { break };
            next = position + 1;
            let target = if (offset..end).contains(&ordinal) { &mut removed } else { &mut kept };
            let value = mem::take(self.value_at(position).get_mut());
            match self.key_at(position) {
                Key::Int(_) => target.push(value),
                name => target.set(&name, value),
            }
        }
        self.swap_storage(kept.table_mut());
        removed
    }
}
