//! Named entities and character references. `scripts/html-entities` writes the table and describes its lines.

use std::cell::OnceCell;

use phpc_core::prelude::*;

use crate::doctype::Doctype;

const TABLE: &str = include_str!("entities.txt");

pub struct Entity {
    pub name: &'static str,
    /// The second is NUL if there is only one.
    pair: [char; 2],
    marks: &'static str,
}

impl Entity {
    fn parse(line: &'static str) -> Option<Self> {
        let (name, rest) = line.split_once(' ')?;
        let (codes, marks) = rest.split_once(' ')?;
        let (first, second) = codes.split_once(',').unwrap_or((codes, "0"));
        let character = |code| char::from_u32(u32::from_str_radix(code, 16).ok()?);
        Some(Self { name, pair: [character(first)?, character(second)?], marks })
    }

    pub fn characters(&self) -> &[char] {
        &self.pair[..if self.pair[1] == '\0' { 1 } else { 2 }]
    }
}

static BY_NAME: Global<OnceCell<Vec<Entity>>> = Global::new(OnceCell::new());
static WRITTEN: [Global<OnceCell<Vec<&Entity>>>; 2] = [const { Global::new(OnceCell::new()) }; 2];

fn by_name() -> &'static [Entity] {
    BY_NAME.get_or_init(|| TABLE.lines().filter_map(Entity::parse).collect())
}

/// The entities that encoding writes, in order of their characters.
pub fn written(doctype: Doctype) -> &'static [&'static Entity] {
    let is_html5 = doctype == Doctype::Html5;
    WRITTEN[usize::from(is_html5)].get_or_init(|| {
        let mark = if is_html5 { '5' } else { '4' };
        let mut entities: Vec<_> = by_name().iter().filter(|entity| entity.marks.contains(mark)).collect();
        entities.sort_unstable_by_key(|entity| entity.pair);
        entities
    })
}

/// The entity to write for a character, or for two.
pub fn for_characters(doctype: Doctype, pair: [char; 2]) -> Option<&'static Entity> {
    let entities = written(doctype);
    entities.binary_search_by_key(&pair, |entity| entity.pair).ok().map(|index| entities[index])
}

/// The characters that a name stands for in this kind of document.
pub fn named(doctype: Doctype, name: &[u8]) -> Option<&'static [char]> {
    special(doctype, name).or_else(|| {
        let entities = by_name();
        let from_name = &entities[entities.partition_point(|entity| entity.name.as_bytes() < name)..];
        let mut namesakes = from_name.iter().take_while(|entity| entity.name.as_bytes() == name);
        let found = namesakes.find(|entity| match doctype {
            Doctype::Html4 | Doctype::Xhtml => entity.marks.contains('4'),
            Doctype::Html5 => entity.marks != "only4",
            Doctype::Xml => false,
        });
        found.map(Entity::characters)
    })
}

/// The same for the entities of markup's own characters alone.
pub fn special(doctype: Doctype, name: &[u8]) -> Option<&'static [char]> {
    Some(match name {
        b"amp" => &['&'],
        b"lt" => &['<'],
        b"gt" => &['>'],
        b"quot" => &['"'],
        b"apos" if doctype != Doctype::Html4 => &['\''],
        _ => return None,
    })
}

pub enum Reference<'a> {
    Number(u32),
    Name(&'a [u8]),
}

impl<'a> Reference<'a> {
    /// Reads what follows an ampersand, and gives its length with the semicolon.
    pub fn parse(text: &'a [u8]) -> Option<(Self, usize)> {
        let (start, radix) = match text {
            [b'#', b'x' | b'X', b'0', b'x' | b'X', ..] => (4, 16),
            [b'#', b'x' | b'X', ..] => (2, 16),
            [b'#', ..] => (1, 10),
            _ => (0, 36),
        };
        let end = start + text[start..].iter().take_while(|&&byte| char::from(byte).is_digit(radix)).count();
        if end == start || text.get(end) != Some(&b';') {
            return None;
        }
        if start == 0 {
            return Some((Self::Name(&text[..end]), end + 1));
        }
        let number = u32::from_str_radix(str::from_utf8(&text[start..end]).ok()?, radix).ok()?;
        (number <= char::MAX.into()).then_some((Self::Number(number), end + 1))
    }
}

pub fn html4_name(character: char) -> Option<&'static str> {
    for_characters(Doctype::Html4, [character, '\0']).map(|entity| entity.name)
}

pub fn html4_character(name: &[u8]) -> Option<char> {
    named(Doctype::Html4, name)?.first().copied()
}
