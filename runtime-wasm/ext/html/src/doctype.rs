//! The characters that each kind of document may hold.

use crate::{ENT_HTML5, ENT_HTML401, ENT_XHTML, ENT_XML1};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doctype {
    Html4,
    Xml,
    Xhtml,
    Html5,
}

impl Doctype {
    pub fn of(flags: i64) -> Self {
        match flags & ENT_HTML5 {
            ENT_HTML401 => Self::Html4,
            ENT_XML1 => Self::Xml,
            ENT_XHTML => Self::Xhtml,
            _ => Self::Html5,
        }
    }

    pub fn allows(self, code: u32) -> bool {
        match (self, code) {
            (_, 0x09 | 0x0a | 0x0d | 0x20..0x7f) | (Self::Html5, 0x0c) | (Self::Xml | Self::Xhtml, 0x7f..0xa0) => true,
            (_, ..0xa0 | 0xd800..0xe000 | 0x110000..) => false,
            (Self::Html4, _) => true,
            (Self::Html5, _) => code & 0xffff < 0xfffe && !(0xfdd0..0xfdf0).contains(&code),
            (Self::Xml | Self::Xhtml, _) => !matches!(code, 0xfffe | 0xffff),
        }
    }

    /// Whether `&#code;` is allowed, which it may be where the character itself is not.
    pub fn allows_reference(self, code: u32) -> bool {
        match (self, code) {
            (Self::Html4, _) | (Self::Html5, 0xd800..0xe000) => true,
            (Self::Html5, 0x0d) => false,
            _ => self.allows(code),
        }
    }
}
