//! A script mostly loads what it loaded last time. Another thread takes those units from the cache ahead of it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use phpc_engine::{Engine, Unit};

use super::{UNITS, entry};
use crate::cache::Key;

/// Whichever thread comes first fills it. It stays empty inside if the cache has lost the unit.
type Slot = OnceLock<Option<Unit>>;

pub struct Prefetch {
    engine: Engine,
    /// The entry that lists the script's units.
    list: Key,
    expected: HashMap<Key, Arc<Slot>>,
    /// What this run has asked for, in order.
    asked: Vec<Key>,
}

fn fill(slot: &Slot, engine: &Engine, key: Key) -> Option<Unit> {
    slot.get_or_init(|| entry::decode(engine, &key.stored()?).ok()).clone()
}

impl Prefetch {
    pub fn start(engine: &Engine, script: &[u8]) -> Self {
        let list = Key::new("includes", &[script]);
        let keys = Key::decode_list(UNITS, &list.stored().unwrap_or_default());
        let slots: Vec<(Key, Arc<Slot>)> = keys.into_iter().map(|key| (key, Arc::default())).collect();
        let expected = slots.iter().cloned().collect();
        if !slots.is_empty() {
            let engine = engine.clone();
            // Without the thread, each unit is loaded when it is asked for.
            _ = std::thread::Builder::new()
                .spawn(move || slots.iter().for_each(|(key, slot)| _ = fill(slot, &engine, *key)));
        }
        Self { engine: engine.clone(), list, expected, asked: Vec::new() }
    }

    pub fn take(&mut self, key: Key) -> Option<Unit> {
        self.asked.push(key);
        fill(self.expected.get(&key)?, &self.engine, key)
    }
}

impl Drop for Prefetch {
    fn drop(&mut self) {
        if self.asked.len() != self.expected.len() || !self.asked.iter().all(|key| self.expected.contains_key(key)) {
            self.list.write(&Key::encode_list(&self.asked));
        }
    }
}
