//! The tags of values, and sets of them.

use std::ops::BitOr;

/// The first word of a value in memory. Tags from [`Tag::Str`] up point to a reference count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u32)]
pub enum Tag {
    /// An unset variable, an uninitialised property, a skipped argument or a hole in an array.
    Undef,
    Null,
    Bool,
    Int,
    Float,
    Str,
    Array,
    Object,
    Resource,
    /// A PHP reference. It never holds `Undef` or another reference.
    Ref,
}

/// A set of tags: bit `n` stands for tag `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tags(pub u32);

impl Tags {
    pub const NONE: Self = Self(0);
    pub const UNDEF: Self = Self::of(Tag::Undef);
    pub const NULL: Self = Self::of(Tag::Null);
    pub const BOOL: Self = Self::of(Tag::Bool);
    pub const INT: Self = Self::of(Tag::Int);
    pub const FLOAT: Self = Self::of(Tag::Float);
    pub const STR: Self = Self::of(Tag::Str);
    pub const ARRAY: Self = Self::of(Tag::Array);
    pub const OBJECT: Self = Self::of(Tag::Object);
    pub const RESOURCE: Self = Self::of(Tag::Resource);
    pub const REF: Self = Self::of(Tag::Ref);
    pub const NUMBER: Self = Self::INT.or(Self::FLOAT);
    pub const KEY: Self = Self::INT.or(Self::STR);
    pub const COUNTED: Self = Self::STR.or(Self::ARRAY).or(Self::OBJECT).or(Self::RESOURCE).or(Self::REF);
    pub const ALL: Self = Self((Self::REF.0 << 1) - 1);
    /// Whatever an expression can evaluate to.
    pub const ANY: Self = Self::ALL.without(Self::UNDEF).without(Self::REF);
    pub const ANY_OR_REF: Self = Self::ANY.or(Self::REF);

    pub const fn of(tag: Tag) -> Self {
        Self(1 << tag as u32)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

impl BitOr for Tags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}
