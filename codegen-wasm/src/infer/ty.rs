//! What is known about a value, and where that lets it live.

use phpc_abi::decl::ConstExpr;
use phpc_abi::types::Tags;

use super::range::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ty {
    /// The tags that its slot may have. Nothing is known about what a reference holds.
    pub tags: Tags,
    /// Its value if it is an integer or a boolean.
    pub range: Range,
    /// A guess at its tags, which only chooses among fast paths. Read it by [`Self::likely`].
    likely: Tags,
}

/// A value lives in Wasm locals if its type allows, and otherwise in its slot of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repr {
    Bool,
    Int,
    Float,
    /// A tag, and whichever of an integer and a float it says.
    Number,
    Slot,
}

impl Ty {
    /// The type of what is never produced.
    pub const NEVER: Self = Self::of(Tags::NONE);
    pub const UNDEF: Self = Self::of(Tags::UNDEF);
    pub const NULL: Self = Self::of(Tags::NULL);
    pub const BOOL: Self = Self::of(Tags::BOOL);
    pub const INT: Self = Self::of(Tags::INT);
    pub const FLOAT: Self = Self::of(Tags::FLOAT);
    pub const ANY: Self = Self::of(Tags::ANY);
    pub const ALL: Self = Self::of(Tags::ALL);

    pub const fn of(tags: Tags) -> Self {
        let range = match (tags.intersects(Tags::INT), tags.intersects(Tags::BOOL)) {
            (true, _) => Range::FULL,
            (false, true) => Range::new(0, 1),
            (false, false) => Range::EMPTY,
        };
        Self { tags, range, likely: tags }
    }

    pub fn int(range: Range) -> Self {
        if range.is_empty() { Self::NEVER } else { Self { range, ..Self::INT } }
    }

    /// A boolean, whose value may be known.
    pub fn bool(value: Option<bool>) -> Self {
        value.map_or(Self::BOOL, |value| Self { range: Range::exactly(value.into()), ..Self::BOOL })
    }

    pub fn of_literal(literal: &ConstExpr) -> Self {
        match literal {
            ConstExpr::Null => Self::NULL,
            ConstExpr::Bool(value) => Self::bool(Some(*value)),
            ConstExpr::Int(value) => Self::int(Range::exactly(*value)),
            ConstExpr::Float(_) => Self::FLOAT,
            ConstExpr::Str(_) => Self::of(Tags::STR),
            ConstExpr::Array(_) => Self::of(Tags::ARRAY),
            _ => Self::ANY,
        }
    }

    pub fn is(self, tags: Tags) -> bool {
        self.tags.within(tags)
    }

    pub fn may_be(self, tags: Tags) -> bool {
        self.tags.intersects(tags)
    }

    pub fn is_never(self) -> bool {
        self.tags == Tags::NONE
    }

    pub fn known_bool(self) -> Option<bool> {
        self.range.constant().filter(|_| self.tags == Tags::BOOL).map(|value| value != 0)
    }

    pub fn known_int(self) -> Option<i64> {
        self.range.constant().filter(|_| self.tags == Tags::INT)
    }

    pub fn join(self, other: Self) -> Self {
        Self { tags: self.tags | other.tags, range: self.range.join(other.range), likely: self.likely | other.likely }
    }

    pub fn widen(self, other: Self) -> Self {
        Self { range: self.range.widen(other.range), ..self.join(other) }
    }

    pub fn with(self, tags: Tags) -> Self {
        self.join(Self::of(tags))
    }

    /// With more tags, which it is not expected to have.
    pub fn rarely(self, tags: Tags) -> Self {
        self.with(tags).expecting(self.likely)
    }

    pub fn expecting(self, likely: Tags) -> Self {
        Self { likely: likely.and(self.tags), ..self }
    }

    /// Those of `among` that it is expected to have, or failing that, those that it may have.
    pub fn likely(self, among: Tags) -> Tags {
        if self.likely.intersects(among) { self.likely.and(among) } else { self.tags.and(among) }
    }

    pub fn only(self, tags: Tags) -> Self {
        let tags = self.tags.and(tags);
        Self {
            tags,
            range: if tags.intersects(Tags::INT | Tags::BOOL) { self.range } else { Range::EMPTY },
            likely: self.likely.and(tags),
        }
    }

    pub fn without(self, tags: Tags) -> Self {
        self.only(Tags::ALL.without(tags))
    }

    /// What reading the slot gives.
    pub fn value(self) -> Self {
        if self.may_be(Tags::REF) {
            if self.likely.intersects(Tags::REF) { Self::ANY } else { Self::ANY.expecting(self.likely) }
        } else if self.may_be(Tags::UNDEF) {
            self.without(Tags::UNDEF).rarely(Tags::NULL)
        } else {
            self
        }
    }

    pub fn repr(self) -> Repr {
        match self.tags {
            Tags::BOOL => Repr::Bool,
            Tags::INT => Repr::Int,
            Tags::FLOAT => Repr::Float,
            Tags::NUMBER => Repr::Number,
            _ => Repr::Slot,
        }
    }
}
