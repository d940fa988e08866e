//! The segments of JPEG files, and the codestream of JPEG 2000.

use phpc_core::prelude::*;

use crate::Size;
use crate::input::Input;

pub const APPLICATION_0: u8 = 0xe0;
pub const START_OF_SCAN: u8 = 0xda;
pub const END_OF_IMAGE: u8 = 0xd9;

/// With `segments` it reads on to the image data, and keeps the first application segment of each kind.
pub fn size(input: &Input, mut segments: Option<&mut Array>) -> Option<Size> {
    let mut size = None;
    walk(input, |marker, at| {
        let is_frame = matches!(marker, 0xc0..=0xcf) && !matches!(marker, 0xc4 | 0xc8 | 0xcc);
        let field = |offset, size| input.big(at + offset, size).unwrap_or(0);
        let length = field(0, 2) as usize;
        if is_frame && size.is_none() {
            size = Size::new(field(5, 2), field(3, 2), field(2, 1), field(7, 1));
            return (segments.is_some() && length >= 8).then_some(length);
        }
        if let (APPLICATION_0..=0xef, Some(segments)) = (marker, &mut segments) {
            let contents = input.slice(at + 2, length.checked_sub(2)?)?;
            let name = Key::Str(text!("APP{}", u32::from(marker - APPLICATION_0)));
            if !segments.contains_key(&name) {
                segments.insert(name, contents);
            }
        }
        (length >= 2).then_some(length)
    });
    size
}

/// Calls `visit` with each marker before the image data and the offset after it, while that gives the length to skip.
fn walk(input: &Input, mut visit: impl FnMut(u8, usize) -> Option<usize>) -> Option<()> {
    let find = |from: usize, is_fill: bool| {
        (from..).map_while(|at| Some((at, input.big(at, 1)? as u8))).find(|&(_, byte)| (byte == 0xff) == is_fill)
    };
    let mut end = 2;
    loop {
        let (start, _) = find(end, true)?;
        if start > end {
            input.warn(text!("Corrupt JPEG data: {} extraneous bytes before marker", start - end));
        }
        let (at, marker) = find(start, false).filter(|(_, marker)| !matches!(*marker, START_OF_SCAN | END_OF_IMAGE))?;
        end = at + 1 + visit(marker, at + 1)?;
    }
}

pub fn codestream_size(input: &Input, start: usize) -> Option<Size> {
    const SIZE_MARKER: u32 = 0x51;
    if input.big(start + 3, 1) != Some(SIZE_MARKER) {
        input.warn("JPEG2000 codestream corrupt(Expected SIZ marker not found after SOC)");
        return None;
    }
    let channels = input.big(start + 40, 2).filter(|&channels| channels <= 256)?;
    let depths =
        (0..channels as usize).map(|channel| input.big(start + 42 + 3 * channel, 1).map_or(0, |depth| depth + 1));
    Size::new(input.big(start + 8, 4)?, input.big(start + 12, 4)?, depths.max().unwrap_or(0), channels)
}
