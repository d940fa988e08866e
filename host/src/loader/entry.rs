//! A unit as the cache holds it: native code, and then the room that it needs.

use anyhow::{Context, Result};
use phpc_engine::{Engine, Module, Unit};

pub fn encode(mut native: Vec<u8>, memory_size: u32, table_size: u32) -> Vec<u8> {
    native.extend([memory_size, table_size].map(u32::to_le_bytes).as_flattened());
    native
}

/// Takes only what [`encode`] gave, directly or through the cache.
pub fn decode(engine: &Engine, entry: &[u8]) -> Result<Unit> {
    // SAFETY: the engine made the code, and the cache has checked its hash.
    decode_with(entry, |native| unsafe { engine.load(native) })
}

/// The same for an entry in a sealed arena.
pub fn decode_in_place(engine: &Engine, entry: &'static [u8]) -> Result<Unit> {
    // SAFETY: the engine made the code, the cache has checked its hash, and the arena can no longer be written.
    decode_with(entry, |native| unsafe { engine.load_in_place(native) })
}

fn decode_with<'a>(entry: &'a [u8], load: impl FnOnce(&'a [u8]) -> Result<Module>) -> Result<Unit> {
    let (native, sizes) = entry.split_last_chunk::<8>().context("an empty entry in the cache")?;
    let [memory_size, table_size] = [0, 1].map(|index| u32::from_le_bytes(sizes.as_chunks().0[index]));
    Ok(Unit { module: load(native)?, memory_size, table_size, data: Default::default() })
}
