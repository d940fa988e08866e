//! Telling formats apart, and the headers of the simple ones.

use phpc_core::prelude::*;
use phpc_zlib::{Decompressor, ZLIB};

use crate::input::Input;
use crate::kinds::*;
use crate::{Size, boxes, jpeg};

/// Gives nothing if the file is too short to tell.
pub fn recognize(input: &Input) -> Option<i64> {
    Some(match input.up_to(0, 12) {
        [] | [_] | [_, _] => return None,
        [b'G', b'I', b'F', ..] => IMAGETYPE_GIF,
        [0xff, 0xd8, 0xff, ..] => IMAGETYPE_JPEG,
        [0x89, b'P', b'N', ..] if input.slice(3, 5)? == b"G\r\n\x1a\n" => IMAGETYPE_PNG,
        [0x89, b'P', b'N', ..] => {
            input.warn("PNG file corrupted by ASCII conversion");
            IMAGETYPE_UNKNOWN
        }
        [b'F', b'W', b'S', ..] => IMAGETYPE_SWF,
        [b'C', b'W', b'S', ..] => IMAGETYPE_SWC,
        [b'8', b'B', b'P', ..] => IMAGETYPE_PSD,
        [b'B', b'M', ..] => IMAGETYPE_BMP,
        [0xff, 0x4f, 0xff, ..] => IMAGETYPE_JPC,
        [b'R', b'I', b'F', ..] if input.slice(8, 4)? == b"WEBP" => IMAGETYPE_WEBP,
        [b'R', b'I', b'F', ..] => IMAGETYPE_UNKNOWN,
        [_, _, _] => return None,
        [b'I', b'I', b'*', 0, ..] => IMAGETYPE_TIFF_II,
        [b'M', b'M', 0, b'*', ..] => IMAGETYPE_TIFF_MM,
        [b'F', b'O', b'R', b'M', ..] => IMAGETYPE_IFF,
        [0, 0, 1, 0, ..] => IMAGETYPE_ICO,
        b"\0\0\0\x0cjP  \r\n\x87\n" => IMAGETYPE_JP2,
        _ if boxes::is_avif(input) => IMAGETYPE_AVIF,
        _ if matches!(input.up_to(4, 8), b"ftypmif1" | b"ftypheic" | b"ftypheix") => IMAGETYPE_HEIF,
        _ if wbmp(input).is_some() => IMAGETYPE_WBMP,
        start if start.len() < 12 => return None,
        _ if xbm(input).is_some() => IMAGETYPE_XBM,
        _ => IMAGETYPE_UNKNOWN,
    })
}

pub fn size(input: &Input, kind: i64) -> Option<Size> {
    match kind {
        IMAGETYPE_GIF => {
            let flags = input.big(10, 1)?;
            Size::new(input.little(6, 2)?, input.little(8, 2)?, if flags & 0x80 == 0 { 0 } else { (flags & 7) + 1 }, 3)
        }
        IMAGETYPE_PNG => Size::new(input.big(16, 4)?, input.big(20, 4)?, input.big(24, 1)?, 0),
        IMAGETYPE_PSD => Size::new(input.big(18, 4)?, input.big(14, 4)?, 0, 0),
        IMAGETYPE_SWF => flash(input.slice(8, 32)?),
        IMAGETYPE_SWC => compressed_flash(input),
        IMAGETYPE_BMP => bmp(input),
        IMAGETYPE_TIFF_II | IMAGETYPE_TIFF_MM => tiff(input, kind == IMAGETYPE_TIFF_MM),
        IMAGETYPE_JPC => jpeg::codestream_size(input, 0),
        IMAGETYPE_JP2 => boxes::jp2_size(input),
        IMAGETYPE_IFF => iff(input),
        IMAGETYPE_WBMP => wbmp(input),
        IMAGETYPE_XBM => xbm(input),
        IMAGETYPE_ICO => icon(input),
        IMAGETYPE_WEBP => webp(input),
        IMAGETYPE_AVIF | IMAGETYPE_HEIF => boxes::primary_item_size(input),
        _ => None,
    }
}

/// From a rectangle of four numbers of as many bits as the first five say, in twentieths of a pixel.
fn flash(rectangle: &[u8]) -> Option<Size> {
    let number = |start: usize, count: usize| {
        (start..start + count)
            .fold(0u32, |number, bit| number << 1 | u32::from(rectangle[bit / 8] >> (7 - bit % 8) & 1))
    };
    let count = number(0, 5) as usize;
    let extent =
        |index: usize| number(5 + (index + 1) * count, count).wrapping_sub(number(5 + index * count, count)) / 20;
    Size::new(extent(0), extent(2), 0, 0)
}

fn compressed_flash(input: &Input) -> Option<Size> {
    /// Enough for the tables of a block of DEFLATE, and the rectangle after them.
    const COMPRESSED: usize = 1024;
    input.slice(8, 64)?;
    let mut header = Str::new();
    let _ = Decompressor::new(ZLIB).run(input.up_to(8, COMPRESSED), &mut header, usize::MAX);
    flash(header.get(..32)?)
}

fn bmp(input: &Input) -> Option<Size> {
    input.slice(14, 16)?;
    match input.little(14, 4)? {
        12 => Size::new(input.little(18, 2)?, input.little(20, 2)?, 0, 0),
        13..=64 | 108 | 124 => {
            Size::new(input.little(18, 4)?, (input.little(22, 4)? as i32).unsigned_abs(), input.little(28, 2)?, 0)
        }
        _ => None,
    }
}

fn tiff(input: &Input, is_big_endian: bool) -> Option<Size> {
    const ENTRY: usize = 12;
    let number = |at, size| if is_big_endian { input.big(at, size) } else { input.little(at, size) };
    let directory = number(4, 4)? as usize;
    let count = number(directory, 2)? as usize;
    input.slice(directory + 2, count * ENTRY + 4)?;
    let mut size = Size::default();
    for entry in (0..count).map(|index| directory + 2 + index * ENTRY) {
        let value = match number(entry + 2, 2)? {
            1 | 6 => number(entry + 8, 1)?,
            3 => number(entry + 8, 2)?,
            8 => number(entry + 8, 2)? as i16 as u32,
            4 | 9 => number(entry + 8, 4)?,
            _ => continue,
        };
        match number(entry, 2)? {
            0x100 | 0xa002 => size.width = value,
            0x101 | 0xa003 => size.height = value,
            _ => {}
        }
    }
    (size.width != 0 && size.height != 0).then_some(size)
}

fn iff(input: &Input) -> Option<Size> {
    input.slice(8, 4).filter(|form| matches!(*form, b"ILBM" | b"PBM "))?;
    let mut at = 12usize;
    loop {
        let (name, length) = (input.slice(at, 4)?, input.big(at + 4, 4).filter(|&length| length < i32::MAX as u32)?);
        at += 8;
        if name != b"BMHD" {
            at = at.checked_add(length.next_multiple_of(2) as usize)?;
            continue;
        }
        let (width, height, bits) =
            (input.big(at, 2)?, input.big(at + 2, 2)?, input.big(at + 8, 1).filter(|_| length >= 9)?);
        if let (1..32767, 1..32767, 1..=32) = (width, height, bits) {
            return Size::new(width, height, bits, 0);
        }
        at += 9;
    }
}

/// The format has no signature, so only a small size passes for one.
fn wbmp(input: &Input) -> Option<Size> {
    const LARGEST: u32 = 2048;
    input.big(0, 1).filter(|&kind| kind == 0)?;
    let mut bytes = (1..).map_while(|at| input.big(at, 1));
    bytes.find(|byte| byte & 0x80 == 0)?;
    let mut number = || {
        let mut number = 0;
        loop {
            let byte = bytes.next()?;
            number = Some(number << 7 | byte & 0x7f).filter(|&number| number <= LARGEST)?;
            if byte & 0x80 == 0 {
                return Some(number).filter(|&number| number != 0);
            }
        }
    };
    Size::new(number()?, number()?, 0, 0)
}

/// From lines of C such as `#define name_width 16`.
fn xbm(input: &Input) -> Option<Size> {
    let mut size = Size::default();
    for line in input.up_to(0, usize::MAX).split(|&byte| byte == b'\n') {
        let Some(definition) = until_nul(line).strip_prefix(b"#define").map(<[u8]>::trim_ascii_start) else { continue };
        let (name, value) =
            definition.split_at(definition.iter().take_while(|byte| !byte.is_ascii_whitespace()).count());
        let value = phpc_core::ini::leading_int(value) as u32;
        match name.rsplit(|&byte| byte == b'_').next() {
            Some(b"width") => size.width = value,
            Some(b"height") => size.height = value,
            _ => {}
        }
        if size.width != 0 && size.height != 0 {
            return Some(size);
        }
    }
    None
}

/// The last of the icons that have the most colours.
fn icon(input: &Input) -> Option<Size> {
    let count = input.little(4, 2).filter(|count| (1..=1024).contains(count))? as usize;
    let entries = (0..count).map_while(|index| input.slice(6 + 16 * index, 16));
    let extent = |byte: u8| if byte == 0 { 256 } else { byte.into() };
    let sizes = entries.filter_map(|entry| {
        Size::new(extent(entry[0]), extent(entry[1]), u16::from_le_bytes([entry[6], entry[7]]).into(), 0)
    });
    sizes.max_by_key(|size| size.bits)
}

fn webp(input: &Input) -> Option<Size> {
    const LOW_14: u32 = (1 << 14) - 1;
    let (width, height) = match &input.slice(12, 18)?[..4] {
        b"VP8 " => (input.little(26, 2)? & LOW_14, input.little(28, 2)? & LOW_14),
        b"VP8L" => input.little(21, 4).map(|both| ((both & LOW_14) + 1, (both >> 14 & LOW_14) + 1))?,
        b"VP8X" => (input.little(24, 3)? + 1, input.little(27, 3)? + 1),
        _ => return None,
    };
    Size::new(width, height, 8, 0)
}
