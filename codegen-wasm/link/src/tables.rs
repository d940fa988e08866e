//! The tables by which the runtime finds builtins and files, as [`BUILTIN_TABLES`] describes them.

use phpc_abi::module::{BUILTIN_PREFIXES, BUILTIN_TABLES};

use crate::Program;
use crate::error::Result;
use crate::image::Image;
use crate::merge::Merger;

/// A name, and the words that follow its address and length.
type Row<'a> = (&'a [u8], Vec<u32>);

pub fn write(merger: &mut Merger, program: &Program) -> Result<()> {
    let runtime = merger.runtime;
    let mut words = Vec::new();
    for prefix in BUILTIN_PREFIXES {
        let kept = runtime.exports_under(prefix).filter(|(_, target)| merger.live.has(*target));
        let rows = kept.map(|(name, target)| (name.as_bytes(), vec![merger.number(target)])).collect();
        words.extend(append_table(&mut merger.image, rows)?);
    }

    let units = merger.units.iter();
    let rows = units.map(|unit| (unit.unit.source.path, vec![unit.memory_base, unit.table_base])).collect();
    words.extend(append_table(&mut merger.image, rows)?);

    for files in [&program.embedded, &program.links] {
        let mut rows = Vec::new();
        for file in files {
            rows.push((file.path, vec![merger.image.append(file.contents, 1)?, file.contents.len() as u32]));
        }
        words.extend(append_table(&mut merger.image, rows)?);
    }

    words.extend(match merger.units.first().map(|unit| unit.unit.source.path) {
        Some(entry) => [merger.image.append(entry, 1)?, entry.len() as u32],
        None => [0, 0],
    });
    let address = merger.number(runtime.exports[BUILTIN_TABLES]);
    merger.image.write(address, &little_endian(&words))
}

/// Gives the table's address and its number of rows.
fn append_table(image: &mut Image, mut rows: Vec<Row>) -> Result<[u32; 2]> {
    rows.sort_by_key(|row| row.0);
    let mut words = Vec::new();
    for (name, rest) in &rows {
        words.extend([image.append(name, 1)?, name.len() as u32]);
        words.extend(rest);
    }
    Ok([image.append(&little_endian(&words), 4)?, rows.len() as u32])
}

fn little_endian(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
