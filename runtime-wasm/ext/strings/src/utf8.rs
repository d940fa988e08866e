//! UTF-8, with PHP's idea of how far a bad sequence reaches.

/// The character at the start of `bytes`, which is not empty, and its length. A bad sequence has no character, and
/// ends before the next byte that could start one.
pub fn next_character(bytes: &[u8]) -> (Option<char>, usize) {
    let expected = match bytes[0] {
        ascii @ ..0x80 => return (Some(ascii.into()), 1),
        0xc2..0xe0 => 2,
        0xe0..0xf0 => 3,
        0xf0..0xf5 => 4,
        _ => return (None, 1),
    };
    let length =
        1 + bytes[1..].iter().take(expected - 1).take_while(|byte| matches!(byte, 0x80..0xc2 | 0xf5..)).count();
    (str::from_utf8(&bytes[..length]).ok().and_then(|text| text.chars().next()), length)
}
