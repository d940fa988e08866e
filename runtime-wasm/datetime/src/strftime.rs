//! C's `strftime` in the C locale, with the flags and widths of the GNU library.

use crate::Moment;
use crate::format::push_number;

/// PHP gives up on a result of this size.
const LONGEST: usize = 8192;

enum Field {
    /// With its usual width and padding.
    Number(i64, usize, u8),
    Text(Vec<u8>),
}

fn field(moment: &Moment, letter: u8) -> Option<Field> {
    let civil = &moment.civil;
    let number = |number, width| Field::Number(number, width, b'0');
    let week = |weekday: i64| number((civil.day_of_year() + 7 - weekday) / 7, 2);
    let as_in_date = |format: &[u8]| Field::Text(moment.format(format));
    let composed = |format: &[u8]| strftime(moment, format).map(Field::Text);
    Some(match letter {
        b'a' => as_in_date(b"D"),
        b'A' => as_in_date(b"l"),
        b'b' | b'h' => as_in_date(b"M"),
        b'B' => as_in_date(b"F"),
        b'c' => composed(b"%a %b %e %T %Y")?,
        b'C' => number(civil.year.div_euclid(100), 2),
        b'd' => number(civil.day, 2),
        b'D' | b'x' => as_in_date(b"m/d/y"),
        b'e' => Field::Number(civil.day, 2, b' '),
        b'F' => composed(b"%Y-%m-%d")?,
        b'g' => number(civil.iso_week().0.rem_euclid(100), 2),
        b'G' => number(civil.iso_week().0, 1),
        b'H' => number(civil.hour, 2),
        b'I' => number(civil.hour_of_twelve(), 2),
        b'j' => number(civil.day_of_year() + 1, 3),
        b'k' => Field::Number(civil.hour, 2, b' '),
        b'l' => Field::Number(civil.hour_of_twelve(), 2, b' '),
        b'm' => number(civil.month, 2),
        b'M' => number(civil.minute, 2),
        b'n' => as_in_date(b"\n"),
        b'p' => as_in_date(b"A"),
        b'P' => as_in_date(b"a"),
        b'r' => as_in_date(b"h:i:s A"),
        b'R' => as_in_date(b"H:i"),
        b's' => Field::Number(moment.timestamp, 1, b' '),
        b'S' => number(civil.second, 2),
        b't' => as_in_date(b"\t"),
        b'T' | b'X' => as_in_date(b"H:i:s"),
        b'u' => number(civil.iso_weekday(), 1),
        b'U' => week(civil.weekday()),
        b'V' => number(civil.iso_week().1, 2),
        b'w' => number(civil.weekday(), 1),
        b'W' => week(civil.iso_weekday() - 1),
        b'y' => number(civil.year.rem_euclid(100), 2),
        b'Y' => number(civil.year, 1),
        b'z' => as_in_date(b"O"),
        b'Z' => as_in_date(b"T"),
        b'%' => as_in_date(b"%"),
        _ => return None,
    })
}

/// `None` if the result is too long.
pub fn strftime(moment: &Moment, mut format: &[u8]) -> Option<Vec<u8>> {
    let mut out = Vec::new();
    while let Some(start) = format.iter().position(|&byte| byte == b'%') {
        out.extend(format.split_off(..start)?);
        let mut rest = &format[1..];
        let mut take = |most: usize, accepted: &[u8]| {
            rest.split_off(..rest.iter().take(most).take_while(|byte| accepted.contains(byte)).count())
        };
        let (flags, digits, _, letter) =
            (take(9, b"_-0^#")?, take(9, b"0123456789")?, take(1, b"EO"), rest.split_off_first());
        let mut width = digits.iter().fold(0, |width, digit| 10 * width + usize::from(digit - b'0'));
        let padding_flag = flags.iter().rfind(|flag| b"_-0".contains(flag));
        let (mut text, mut padding) = (Vec::new(), b' ');
        match letter.and_then(|&letter| field(moment, letter)) {
            Some(Field::Number(number, usual_width, usual_padding)) => {
                push_number(&mut text, number, 1);
                if padding_flag != Some(&b'-') {
                    (width, padding) = (width.max(usual_width), usual_padding);
                }
            }
            Some(Field::Text(field)) => text = field,
            None => text.extend(&format[..format.len() - rest.len()]),
        }
        match (flags.contains(&b'#'), letter) {
            (true, Some(b'p' | b'Z')) | (_, Some(b'P')) => text.make_ascii_lowercase(),
            (true, Some(b'a' | b'A' | b'b' | b'B' | b'h')) => text.make_ascii_uppercase(),
            _ if flags.contains(&b'^') => text.make_ascii_uppercase(),
            _ => {}
        }
        if out.len() + width >= LONGEST {
            return None;
        }
        let padding = padding_flag.map_or(padding, |&flag| if flag == b'0' { b'0' } else { b' ' });
        out.extend(std::iter::repeat_n(padding, width.saturating_sub(text.len())).chain(text));
        format = rest;
    }
    out.extend(format);
    (out.len() < LONGEST).then_some(out)
}
