//! Encoding, with a substitute for what is invalid or has no code.

use std::cell::Cell;

use phpc_charsets::{Encoder, Encoding, is_error};
use phpc_core::prelude::*;

ini_settings! {
    static SETTING = "mbstring.substitute_character", None, extension = "mbstring", on_change = |_, _| {
        CHOSEN.set(None);
        Ok(true)
    };
}

static CHOSEN: Global<Cell<Option<Substitute>>> = Global::new(Cell::new(None));
pub static ILLEGAL_CHARACTERS: Global<Cell<i64>> = Global::new(Cell::new(0));

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Character,
    Nothing,
    /// `U+20AC`
    Long,
    /// `&#x20AC;`
    Entity,
}

#[derive(Clone, Copy)]
pub struct Substitute {
    style: Style,
    /// The styles that show a code point use it too, for bytes that have none.
    character: u32,
}

pub const QUESTION_MARK: Substitute = Substitute::character(b'?' as u32);
const NAMED: [(&str, Style); 3] = [("none", Style::Nothing), ("long", Style::Long), ("entity", Style::Entity)];

impl From<Substitute> for Value {
    fn from(substitute: Substitute) -> Self {
        let named = NAMED.iter().find(|(_, style)| *style == substitute.style);
        named.map_or(i64::from(substitute.character).into(), |&(name, _)| name.into())
    }
}

impl Substitute {
    const fn character(character: u32) -> Self {
        Self { style: Style::Character, character }
    }

    fn in_style(self, name: &[u8]) -> Option<Self> {
        let named = NAMED.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name));
        named.map(|&(_, style)| Self { style, ..self })
    }

    /// Gives how many of the characters needed a substitute.
    pub fn write(self, mut points: &[u32], encoder: &mut Encoder) -> i64 {
        let mut count = 0;
        while !points.is_empty() {
            let taken = encoder.push_first(points).unwrap_or_else(|refused| {
                points[..refused].iter().for_each(|&point| self.write_in_place_of(point, encoder));
                count += refused as i64;
                refused
            });
            points = &points[taken..];
        }
        count
    }

    fn write_in_place_of(self, point: u32, encoder: &mut Encoder) {
        let text = match self.style {
            Style::Nothing => return,
            Style::Long if !is_error(point) => format!("U+{point:X}"),
            Style::Entity if !is_error(point) => format!("&#x{point:X};"),
            _ if encoder.push(self.character) => return,
            _ => "?".to_owned(),
        };
        text.bytes().for_each(|byte| _ = encoder.push(byte.into()));
    }

    pub fn encode(self, encoding: &'static Encoding, points: &[u32]) -> Str {
        let mut encoder = encoding.encoder();
        self.write(points, &mut encoder);
        encoder.finish().into()
    }
}

pub fn current() -> Substitute {
    CHOSEN.get().unwrap_or_else(|| {
        let setting = SETTING.text();
        let number = setting.as_utf8().and_then(|text| match text.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            None => text.parse().ok(),
        });
        QUESTION_MARK.in_style(&setting).or(number.map(Substitute::character)).unwrap_or(QUESTION_MARK)
    })
}

pub fn encode(encoding: &'static Encoding, points: &[u32]) -> Str {
    current().encode(encoding, points)
}

#[php_function("mb_substitute_character(string|int|null $substitute_character = null): string|int|bool")]
fn mb_substitute_character(ctx: &mut Ctx, substitute: &Value) -> Result<Value> {
    let chosen = match substitute {
        Value::Str(name) => {
            current().in_style(name).ok_or("must be \"none\", \"long\", \"entity\" or a valid codepoint")
        }
        &Value::Int(point) => {
            let character = point.try_into().ok().and_then(char::from_u32);
            character.map(|character| Substitute::character(character.into())).ok_or("is not a valid codepoint")
        }
        _ => return Ok(current().into()),
    };
    CHOSEN.set(Some(chosen.map_err(|problem| ctx.argument_value_error(1, problem))?));
    Ok(true.into())
}
