//! The formats that are made of nested boxes (ISO/IEC 14496-12): JP2, AVIF and HEIF.

use std::ops::Range;

use crate::input::Input;
use crate::{Size, jpeg};

const WHOLE_FILE: Range<usize> = 0..usize::MAX;
/// The version and flags that the contents of many boxes start with.
const VERSION: usize = 4;

/// The name and the contents of each box in `area`.
fn boxes<'a>(input: &'a Input, mut area: Range<usize>) -> impl Iterator<Item = (&'a [u8], Range<usize>)> {
    std::iter::from_fn(move || {
        let start = area.start;
        let (length, name) = (input.big(start, 4).filter(|_| area.len() >= 8)?, input.slice(start + 4, 4)?);
        let (header, length) = match length {
            0 => (8, area.len()),
            1 => (16, input.big(start + 12, 4).filter(|_| input.big(start + 8, 4) == Some(0))? as usize),
            _ => (8, length as usize),
        };
        area.start = start.checked_add(length).filter(|&end| length >= header && end <= area.end)?;
        Some((name, start + header..area.start))
    })
}

fn find(input: &Input, area: Range<usize>, wanted: &[u8]) -> Option<Range<usize>> {
    boxes(input, area).find(|(name, _)| *name == wanted).map(|(_, contents)| contents)
}

pub fn jp2_size(input: &Input) -> Option<Size> {
    let size = find(input, WHOLE_FILE, b"jp2c").and_then(|codestream| jpeg::codestream_size(input, codestream.start));
    if size.is_none() {
        input.warn("JP2 file has no codestreams at root level");
    }
    size
}

pub fn is_avif(input: &Input) -> bool {
    let Some((b"ftyp", contents)) = boxes(input, WHOLE_FILE).next() else { return false };
    let brands = contents.step_by(4).enumerate().filter(|&(index, _)| index != 1);
    brands.map_while(|(_, at)| input.slice(at, 4)).any(|brand| matches!(brand, b"avif" | b"avis"))
}

pub fn primary_item_size(input: &Input) -> Option<Size> {
    let meta = find(input, WHOLE_FILE, b"meta").map(|meta| meta.start + VERSION..meta.end)?;
    let primary = find(input, meta.clone(), b"pitm")?.start;
    let primary = input.big(primary + VERSION, item_id_size(input, primary)?)?;
    let tables = find(input, meta, b"iprp")?;
    let properties: Vec<_> = boxes(input, find(input, tables.clone(), b"ipco")?).collect();
    let associations = associations(input, find(input, tables, b"ipma")?.start)?;
    let property = |wanted: &[u8], of_primary: bool| {
        let chosen = associations.iter().filter(|(item, _)| !of_primary || *item == primary);
        let mut chosen = chosen.filter_map(|(_, number)| properties.get(number.checked_sub(1)?));
        chosen.find(|(name, _)| *name == wanted).map(|(_, contents)| contents.start)
    };
    // A grid of tiles may leave its depth to them.
    let (bits, channels) = [true, false].into_iter().find_map(|of_primary| match property(b"pixi", of_primary) {
        Some(at) => Some((input.big(at + VERSION + 1, 1)?, input.big(at + VERSION, 1)?)),
        None => input.big(property(b"av1C", of_primary)? + 2, 1).map(av1_depth_and_channels),
    })?;
    const ALPHA: &[u8] = b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0";
    let has_alpha = properties
        .iter()
        .any(|(name, at)| *name == b"auxC" && input.slice(at.start + VERSION, ALPHA.len()) == Some(ALPHA));
    let extents = property(b"ispe", true)? + VERSION;
    Size::new(input.big(extents, 4)?, input.big(extents + 4, 4)?, bits, channels + u32::from(has_alpha))
}

fn av1_depth_and_channels(flags: u32) -> (u32, u32) {
    let bits = match flags >> 5 & 3 {
        0 | 1 => 8,
        2 => 10,
        _ => 12,
    };
    (bits, if flags & 0x10 == 0 { 3 } else { 1 })
}

fn item_id_size(input: &Input, contents: usize) -> Option<usize> {
    input.big(contents, 1).map(|version| if version == 0 { 2 } else { 4 })
}

/// Each item with the number, from 1, of each of its properties.
fn associations(input: &Input, contents: usize) -> Option<Vec<(u32, usize)>> {
    let (id_size, number_size) = (item_id_size(input, contents)?, 1 + input.big(contents + 3, 1)? as usize % 2);
    let (mut pairs, mut at) = (Vec::new(), contents + VERSION);
    let mut next = |size| input.big(at, size).inspect(|_| at += size);
    for _ in 0..next(4)? {
        let item = next(id_size)?;
        for _ in 0..next(1)? {
            // The top bit marks a property as essential.
            pairs.push((item, next(number_size)? as usize % (1 << (8 * number_size - 1))));
        }
    }
    Some(pairs)
}
