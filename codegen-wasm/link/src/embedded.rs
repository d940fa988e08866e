//! Reading the embedded files back out of a linked module, for a server to send them.

use phpc_abi::module::{BUILTIN_PREFIXES, BUILTIN_TABLES};
use wasm_encoder::CustomSection;
use wasmparser::{DataKind, Parser, Payload};

use crate::custom_section;
use crate::error::{Result, malformed};
use crate::expression::evaluate;
use crate::merge::Merger;

/// Holds the address of the two words of [`BUILTIN_TABLES`] that lead to the embedded files.
const SECTION: &str = "phpc.embedded";

pub fn section(merger: &Merger) -> CustomSection<'static> {
    let address = merger.number(merger.runtime.exports[BUILTIN_TABLES]) + 8 * (BUILTIN_PREFIXES.len() as u32 + 1);
    CustomSection { name: SECTION.into(), data: address.to_le_bytes().to_vec().into() }
}

fn initial_memory(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut memory = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::MemorySection(section) => {
                let pages = section.into_iter().next().transpose()?.map_or(0, |memory| memory.initial.min(1 << 16));
                memory = vec![0; (pages as usize) << 16];
            }
            Payload::DataSection(section) => {
                for segment in section {
                    let segment = segment?;
                    let DataKind::Active { offset_expr, .. } = &segment.kind else { continue };
                    let start = evaluate(offset_expr, |_| None)? as usize;
                    match memory.get_mut(start..start + segment.data.len()) {
                        Some(place) => place.copy_from_slice(segment.data),
                        None => return malformed("data lies outside the memory"),
                    }
                }
            }
            _ => {}
        }
    }
    Ok(memory)
}

/// Gives the path and the contents of each.
pub fn embedded_files(wasm: &[u8]) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
    let Some(address) = custom_section(wasm, SECTION)? else { return Ok(Vec::new()) };
    let memory = initial_memory(wasm)?;
    let word = |bytes: &[u8]| Some(u32::from_le_bytes(*bytes.first_chunk()?) as usize);
    // What an address and a count stand for.
    let span = |pair: &[u8], size: usize| memory.get(word(pair)?..)?.get(..word(pair.get(4..)?)? * size);
    let rows = word(address).and_then(|address| span(memory.get(address..)?, 16));
    let file = |row: &[u8]| Some((span(row, 1)?.to_vec(), span(&row[8..], 1)?.to_vec()));
    match rows.and_then(|rows| rows.chunks(16).map(file).collect()) {
        Some(files) => Ok(files),
        None => malformed("the table of embedded files is damaged"),
    }
}
