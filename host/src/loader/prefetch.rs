//! A script mostly loads what it loaded last time. Those units are taken from the cache together, when it asks for one.

use std::collections::{HashMap, HashSet};

use phpc_engine::{Arena, Engine, Unit};

use super::{UNITS, entry};
use crate::cache::Key;

const CACHE_LINE: usize = 64;

pub struct Prefetch {
    /// The entry that lists the script's units.
    list: Key,
    expected: Vec<Key>,
    entries: Option<HashMap<Key, &'static [u8]>>,
    /// What this run has asked for, in order.
    asked: Vec<Key>,
}

/// Leaves out those that the cache has lost.
fn read_together(keys: &[Key]) -> Option<HashMap<Key, &'static [u8]>> {
    let sizes: Vec<(Key, usize)> = keys.iter().filter_map(|key| Some((*key, key.size()?))).collect();
    let mut arena = Arena::new(sizes.iter().map(|(_, size)| size.next_multiple_of(CACHE_LINE)).sum()).ok()?;
    let (mut places, mut start) = (Vec::new(), 0);
    for (key, size) in sizes {
        places
            .extend(key.read_into(&mut arena.bytes()[start..start + size]).map(|length| (key, start..start + length)));
        start += size.next_multiple_of(CACHE_LINE);
    }
    let sealed = arena.seal().ok()?;
    Some(places.into_iter().map(|(key, place)| (key, &sealed[place])).collect())
}

impl Prefetch {
    pub fn of(script: &[u8]) -> Option<Self> {
        let list = Some(Key::new("includes", &[script])).filter(|_| Arena::IS_SUPPORTED)?;
        let expected = Key::decode_list(UNITS, &list.stored().unwrap_or_default());
        Some(Self { list, expected, entries: None, asked: Vec::new() })
    }

    /// Without an answer, the unit is to be loaded by itself.
    pub fn take(&mut self, engine: &Engine, key: Key) -> Option<Unit> {
        self.asked.push(key);
        if self.entries.is_none() && self.expected.contains(&key) {
            self.entries = Some(read_together(&self.expected).unwrap_or_default());
        }
        entry::decode_in_place(engine, self.entries.as_ref()?.get(&key)?).ok()
    }
}

impl Drop for Prefetch {
    fn drop(&mut self) {
        if HashSet::<&Key>::from_iter(&self.asked) != HashSet::from_iter(&self.expected) {
            self.list.write(&Key::encode_list(&self.asked));
        }
    }
}
