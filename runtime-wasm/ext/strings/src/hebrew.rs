//! `hebrev`: logical ISO-8859-8 text to visual order.

use phpc_core::prelude::*;

fn is_hebrew(byte: u8) -> bool {
    (224..=250).contains(&byte)
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn is_newline(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_neutral(byte: u8) -> bool {
    is_blank(byte) || byte.is_ascii_punctuation()
}

fn mirror(byte: u8) -> u8 {
    const PAIRS: &[u8] = b"()[]<>\\/{}";
    PAIRS.iter().position(|&member| member == byte).map_or(byte, |index| PAIRS[index ^ 1])
}

/// The whole text from right to left, with runs of other scripts kept in their own order.
fn reorder(text: &[u8]) -> Vec<u8> {
    let mut backwards = Vec::with_capacity(text.len());
    let (mut start, mut last, mut hebrew) = (0, 0, is_hebrew(text[0]));
    loop {
        let continues = |byte: u8| {
            if hebrew {
                is_hebrew(byte) || is_neutral(byte) || byte == b'\n'
            } else {
                !is_hebrew(byte) && byte != b'\n'
            }
        };
        last += text[last + 1..].iter().take_while(|&&byte| continues(byte)).count();
        if hebrew {
            backwards.extend(text[start..=last].iter().map(|&byte| mirror(byte)));
        } else {
            while is_neutral(text[last]) && !matches!(text[last], b'/' | b'-') && last > start {
                last -= 1;
            }
            backwards.extend(text[start..=last].iter().rev());
        }
        (start, hebrew) = (last + 1, !hebrew);
        if start >= text.len() {
            backwards.reverse();
            return backwards;
        }
    }
}

#[php_function("hebrev(string $string, int $max_chars_per_line = 0): string")]
fn hebrev(string: &[u8], max_chars_per_line: i64) -> Str {
    if string.is_empty() {
        return Str::new();
    }
    // The reordered text has its last line first, so lines are taken from the end.
    let mut text = reorder(string);
    let mut out = Str::with_capacity(text.len());
    let mut last = text.len() - 1;
    loop {
        let (mut start, mut count) = (last, 0);
        while (max_chars_per_line == 0 || count < max_chars_per_line) && start > 0 {
            (start, count) = (start - 1, count + 1);
            if is_newline(text[start]) {
                let more = text[..start].iter().rev().take_while(|&&byte| is_newline(byte)).count();
                (start, count) = (start - more, count + more as i64);
                break;
            }
        }
        if max_chars_per_line > 0 && count >= max_chars_per_line {
            start +=
                text[start..start + count as usize].iter().position(|&b| is_blank(b) || is_newline(b)).unwrap_or(0);
        }
        if is_blank(text[start]) {
            text[start] = b'\n';
        }
        let line = &text[start..=last];
        let (breaks, words) = line.split_at(line.iter().take_while(|&&byte| is_newline(byte)).count());
        out.push_bytes(words);
        out.push_bytes(breaks);
        let Some(previous) = start.checked_sub(1) else { return out };
        last = previous;
    }
}
