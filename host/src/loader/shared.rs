//! The files that a server's workers have loaded, so that each is compiled once and its code is in memory once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use phpc_engine::Unit;

use crate::cache::Key;

/// The latest version of a file. Its lock is held while it is being compiled.
type Slot = Mutex<Option<(Key, Unit)>>;

#[derive(Clone, Default)]
pub struct SharedUnits(Arc<Mutex<HashMap<Vec<u8>, Arc<Slot>>>>);

impl SharedUnits {
    pub(super) fn get(&self, name: Vec<u8>, key: Key, load: impl FnOnce() -> Result<Unit>) -> Result<Unit> {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_default().clone();
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            Some((known, unit)) if *known == key => Ok(unit.clone()),
            _ => Ok(slot.insert((key, load()?)).1.clone()),
        }
    }
}
