//! Time zones, in PHP's three kinds.

mod rules;
mod tables;
mod yearly;

pub use rules::{LocalType, Rules, VERSION, names};
pub use tables::{Abbreviation, Location, abbreviations, locations, name_from_abbreviation};

#[derive(Clone, Copy)]
pub enum Zone {
    /// Seconds east of UTC.
    Offset(i32),
    Abbreviation(LocalType),
    Named(&'static Rules),
}

impl Zone {
    /// PHP's `timezone_type`.
    pub fn kind(&self) -> i64 {
        match self {
            Self::Offset(_) => 1,
            Self::Abbreviation(_) => 2,
            Self::Named(_) => 3,
        }
    }

    pub fn at(&self, timestamp: i64) -> LocalType {
        match *self {
            Self::Offset(offset) => LocalType { offset, is_dst: false, abbreviation: "" },
            Self::Abbreviation(local) => local,
            Self::Named(rules) => rules.at(timestamp).1,
        }
    }

    pub fn name(&self) -> Vec<u8> {
        match self {
            Self::Offset(offset) => {
                let mut name = Vec::new();
                crate::format::push_offset(&mut name, *offset, ":");
                if offset % 60 != 0 {
                    name.push(b':');
                    crate::format::push_number(&mut name, (offset % 60).abs().into(), 2);
                }
                name
            }
            Self::Abbreviation(local) => local.abbreviation.into(),
            Self::Named(rules) => rules.name.into(),
        }
    }
}
