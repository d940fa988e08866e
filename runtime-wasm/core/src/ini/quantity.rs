//! Sizes such as `128M`.

use crate::convert::numeric::is_space;
use crate::prelude::*;

/// The size in a setting, with a warning if it is malformed.
pub fn quantity(ctx: &mut Ctx, name: &str, text: &[u8]) -> Result<i64> {
    let (size, complaint) = parse_quantity(text);
    complaint.map_or(Ok(()), |complaint| ctx.warning(text!("Invalid \"{}\" setting. {}", name, complaint)))?;
    Ok(size)
}

fn trim_start(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| is_space(byte)).count()..]
}

/// The size that PHP would use, and what it would say of a malformed one.
pub fn parse_quantity(text: &[u8]) -> (i64, Option<Str>) {
    let invalid = |fault: &[u8], meaning: &[u8]| {
        Some(text!(
            "Invalid quantity \"{}\"{}, interpreting as \"{}\" for backwards compatibility",
            text,
            fault,
            meaning
        ))
    };
    let trimmed_end = &text[..text.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1)];
    let (is_negative, unsigned) = match trim_start(trimmed_end) {
        [] => return (0, None),
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    };
    let (radix, digits) = match unsigned {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'o' | b'O', digits @ ..] => (8, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        [b'0', next, ..] if !next.is_ascii_digit() && !b"kKmMgG".contains(next) => {
            return (
                0,
                Some(text!("Invalid prefix \"0{}\", interpreting as \"0\" for backwards compatibility", [*next])),
            );
        }
        [b'0', ..] => (8, unsigned),
        [b'1'..=b'9', ..] => (10, unsigned),
        _ => return (0, invalid(b": no valid leading digits", b"0")),
    };
    let values = || digits.iter().map_while(|&digit| char::from(digit).to_digit(radix));
    if values().next().is_none() {
        return (0, invalid(b": no digits after base prefix", b"0"));
    }
    let magnitude =
        values().fold(0, |total: u64, digit| total.saturating_mul(radix.into()).saturating_add(digit.into()));
    let suffix = trim_start(&digits[values().count()..]);
    let number = &trimmed_end[..trimmed_end.len() - suffix.len()];
    let signed = |magnitude: u64| if is_negative { magnitude.wrapping_neg() } else { magnitude } as i64;
    let shift = match suffix.last() {
        None => 0,
        Some(b'k' | b'K') => 10,
        Some(b'm' | b'M') => 20,
        Some(b'g' | b'G') => 30,
        Some(&other) => return (signed(magnitude), invalid(&text!(": unknown multiplier \"{}\"", [other]), number)),
    };
    let complaint = if let [_, .., unit] = suffix {
        invalid(b"", &Str::concat(&[number, &[*unit]]))
    } else {
        (magnitude > (i64::MAX as u64 + u64::from(is_negative)) >> shift).then(|| {
            text!(
                "Invalid quantity \"{}\": value is out of range, using overflow result for backwards compatibility",
                text
            )
        })
    };
    (signed(magnitude << shift), complaint)
}
