//! Finds garbage by trial deletion. Each count that one node holds of another is taken away; a node that still has a
//! count is held from outside, by a frame or the runtime, and gives the counts back to all that it reaches. The rest
//! is garbage. The marks are the top bits of the counts, and all counts are true again at the end.
//!
//! That holds for any part of the heap, so a *minor* run leaves out the objects and arrays that an earlier one has seen.

use std::cell::Cell;
use std::mem::{ManuallyDrop, transmute};

use phpc_abi::types::Tag;

use super::WeakEntries;
use crate::array::table::Past;
use crate::object;
use crate::prelude::*;

/// The node is in the graph. This bit also keeps its count from ever reaching zero.
const KNOWN: u32 = 1 << 31;
const ALIVE: u32 = 1 << 30;

/// A borrowed array, object, resource or reference: its address, with its kind in the low bits.
#[derive(Clone, Copy)]
struct Node(usize);

impl Node {
    const KIND: usize = 3;

    #[inline(always)]
    fn of(value: &Value) -> Option<Self> {
        let kind = (value.tag() as usize).checked_sub(Tag::Array as usize)?;
        Some(Self(value.counter()?.as_ptr() as usize | kind))
    }

    fn of_object(object: &Object) -> Self {
        Self(object.as_ptr() as usize | (Tag::Object as usize - Tag::Array as usize))
    }

    #[inline(always)]
    fn count(self) -> &'static Cell<u32> {
        // SAFETY: a counted value starts with its count, and nothing is freed while the graph exists.
        unsafe { &*((self.0 & !Self::KIND) as *const Cell<u32>) }
    }

    #[inline(always)]
    fn value(self) -> ManuallyDrop<Value> {
        let words = [(self.0 & Self::KIND) as u64 + Tag::Array as u64, (self.0 & !Self::KIND) as u64];
        // SAFETY: these are the tag and the payload of the value that the node came from.
        unsafe { transmute::<[u64; 2], ManuallyDrop<Value>>(words) }
    }

    #[inline(always)]
    fn is_alive(self) -> bool {
        self.count().get() & ALIVE != 0
    }

    fn grow_old(self) {
        match &*self.value() {
            Value::Array(array) => array.table().note(Past::OutlivedCollection),
            Value::Object(object) => object.set_state(object::state::OLD, true),
            _ => {}
        }
    }

    /// Gives the number of values that it looked at.
    #[inline(always)]
    fn for_each_child(self, is_minor: bool, mut action: impl FnMut(Node)) -> usize {
        let mut visit = |value: &Value| match value {
            Value::Array(array) if is_minor && array.table().has_past(Past::OutlivedCollection) => {}
            Value::Object(object) if is_minor && object.has_state(object::state::OLD) => {}
            _ => Self::of(value).into_iter().for_each(&mut action),
        };
        match &*self.value() {
            Value::Array(array) => {
                array.values().for_each(visit);
                array.len()
            }
            Value::Object(object) if object.has_only_slots() => {
                object.raw_slots().iter().for_each(|slot| visit(slot.peek()));
                object.raw_slots().len()
            }
            Value::Ref(reference) => {
                visit(reference.peek());
                1
            }
            other => {
                let mut count = 0;
                let mut visit = |value: &Value| {
                    count += 1;
                    visit(value)
                };
                other.as_object().inspect(|object| object.visit(&mut visit));
                other.as_resource().inspect(|resource| resource.visit_values(&mut visit));
                count
            }
        }
    }
}

struct WeakEntry {
    map: Node,
    key: Node,
    key_id: u32,
    /// Until its count has been given back.
    value: Option<Node>,
}

#[derive(Default)]
struct Graph {
    is_minor: bool,
    nodes: Vec<Node>,
    /// Nodes that are alive, and have yet to give their counts back.
    pending: Vec<Node>,
    /// In the order of their keys' ids.
    weak: Vec<WeakEntry>,
    survivors: usize,
}

impl Graph {
    #[inline(always)]
    fn add(&mut self, node: Node) {
        if node.count().get() & KNOWN == 0 {
            node.count().update(|count| count | KNOWN);
            self.nodes.push(node);
        }
    }

    #[inline(always)]
    fn take_count(&mut self, node: Node) {
        self.add(node);
        node.count().update(|count| count - 1);
    }

    #[inline(always)]
    fn keep(&mut self, node: Node) {
        if !node.is_alive() {
            node.count().update(|count| count | ALIVE);
            self.pending.push(node);
        }
    }

    #[inline(always)]
    fn give_count(&mut self, node: Node) {
        node.count().update(|count| count + 1);
        self.keep(node);
    }

    #[inline(never)]
    fn spread(&mut self) {
        while let Some(node) = self.pending.pop() {
            self.survivors += 2 + node.for_each_child(self.is_minor, |child| self.give_count(child));
        }
    }

    fn spread_through_weak_maps(&mut self) {
        let mut has_spread = true;
        while std::mem::take(&mut has_spread) {
            for index in 0..self.weak.len() {
                has_spread |= self.give_count_of_entry(index);
                // Going on to the entries of each key at once keeps a chain of them from taking a round each.
                while let Some(node) = self.pending.pop() {
                    self.survivors += 2 + node.for_each_child(self.is_minor, |child| self.give_count(child));
                    let Some(id) = node.value().as_object().map(Object::id) else { continue };
                    let first = self.weak.partition_point(|entry| entry.key_id < id);
                    let count = self.weak[first..].iter().take_while(|entry| entry.key_id == id).count();
                    (first..first + count).for_each(|index| _ = self.give_count_of_entry(index));
                }
            }
        }
    }

    /// Gives whether the entry has just turned out to keep its value alive.
    fn give_count_of_entry(&mut self, index: usize) -> bool {
        let entry = &mut self.weak[index];
        let is_held = entry.map.is_alive() && entry.key.is_alive();
        entry.value.take_if(|_| is_held).map(|value| self.give_count(value)).is_some()
    }
}

#[derive(Default)]
pub(super) struct Garbage {
    /// What no destructor can reach.
    pub dead: Vec<Value>,
    /// The arrays and objects in `dead`, as PHP counts them.
    pub count: u32,
    /// The ids of the objects that have been marked as condemned.
    pub to_destruct: Vec<u32>,
    /// The values that were examined and are alive. A node counts for two.
    pub survivors: usize,
}

/// Among the young, it finds only what no destructor can reach.
pub(super) fn find_young_garbage() -> Garbage {
    let mut graph = Graph { is_minor: true, ..Graph::default() };
    object::age_all(|object| graph.add(Node::of_object(object)));
    judge(graph, &[])
}

/// The handles in `orphans` keep nothing alive.
pub(super) fn find_garbage(weak_entries: Option<WeakEntries>, orphans: &[Object]) -> Garbage {
    let mut graph = Graph { nodes: Vec::with_capacity(object::live_count()), ..Graph::default() };
    object::age_all(|_| {});
    (1..object::id_limit()).filter_map(object::by_id).for_each(|object| graph.add(Node::of_object(&object)));
    Ref::for_each_live(|reference| graph.add(Node(reference.address() | (Tag::Ref as usize - Tag::Array as usize))));
    orphans.iter().for_each(|orphan| graph.take_count(Node::of_object(orphan)));
    if let Some(entries) = weak_entries {
        entries(&mut |map, key, value| {
            if let Some(value) = Node::of(value) {
                graph.take_count(value);
                graph.weak.push(WeakEntry {
                    map: Node::of_object(map),
                    key: Node::of_object(key),
                    key_id: key.id(),
                    value: Some(value),
                });
            }
        });
    }
    judge(graph, orphans)
}

/// Adds all that the graph's nodes reach, and tells the garbage from the rest.
fn judge(mut graph: Graph, orphans: &[Object]) -> Garbage {
    let mut next = 0;
    while let Some(&node) = graph.nodes.get(next) {
        node.for_each_child(graph.is_minor, |child| graph.take_count(child));
        next += 1;
    }

    let nodes = std::mem::take(&mut graph.nodes);
    for &node in &nodes {
        if node.count().get() != KNOWN && !node.is_alive() {
            graph.keep(node);
            graph.spread();
        }
    }
    graph.spread_through_weak_maps();

    let mut garbage = Garbage::default();
    for &node in nodes.iter().filter(|node| !node.is_alive()) {
        if let Some(object) = node.value().as_object().filter(|object| object.needs_destructor()) {
            if !graph.is_minor {
                object.set_state(object::state::CONDEMNED, true);
                garbage.to_destruct.push(object.id());
            }
            graph.keep(node);
        }
    }
    graph.spread();
    graph.spread_through_weak_maps();

    let mut tables_of_properties = 0;
    for &node in nodes.iter().filter(|node| !node.is_alive()) {
        node.for_each_child(graph.is_minor, |child| child.count().update(|count| count + 1));
        let value = Value::clone(&node.value());
        garbage.count += u32::from(matches!(value, Value::Array(_) | Value::Object(_)));
        let properties = value.as_object().and_then(Object::peek_dynamic);
        let is_dead = |array: &Array| Node(array.address()).count().get() & (KNOWN | ALIVE) == KNOWN;
        tables_of_properties += u32::from(properties.is_some_and(is_dead));
        garbage.dead.push(value);
    }
    garbage.count -= tables_of_properties;
    garbage.survivors = graph.survivors;
    let uncounted = graph.weak.iter().filter_map(|entry| entry.value).chain(orphans.iter().map(Node::of_object));
    uncounted.for_each(|node| node.count().update(|count| count + 1));
    for node in nodes {
        node.count().update(|count| count & !(KNOWN | ALIVE));
        node.grow_old();
    }
    garbage
}
