//! UTF-8, with PHP's idea of how far a bad sequence reaches.

/// The character at the start of `bytes`, which is not empty, and its length. A bad sequence has no character, and
/// ends before the next byte that could start one.
#[inline]
pub fn next_character(bytes: &[u8]) -> (Option<char>, usize) {
    let low = |byte: u8| u32::from(byte & 0x3f);
    let (code, least, length) = match *bytes {
        [ascii @ ..0x80, ..] => return (Some(ascii.into()), 1),
        [a @ 0xc2..0xe0, b @ 0x80..0xc0, ..] => (low(a) << 6 | low(b), 0x80, 2),
        [a @ 0xe0..0xf0, b @ 0x80..0xc0, c @ 0x80..0xc0, ..] => (low(a & 15) << 12 | low(b) << 6 | low(c), 0x800, 3),
        [a @ 0xf0..0xf5, b @ 0x80..0xc0, c @ 0x80..0xc0, d @ 0x80..0xc0, ..] => {
            (low(a & 7) << 18 | low(b) << 12 | low(c) << 6 | low(d), 0x10000, 4)
        }
        _ => return (None, bad_length(bytes)),
    };
    (char::from_u32(code).filter(|_| code >= least), length)
}

#[cold]
fn bad_length(bytes: &[u8]) -> usize {
    let followers = if matches!(bytes[0], 0xc2..0xf5) { bytes[0].leading_ones() as usize - 1 } else { 0 };
    1 + bytes[1..].iter().take(followers).take_while(|byte| matches!(byte, 0x80..0xc2 | 0xf5..)).count()
}
