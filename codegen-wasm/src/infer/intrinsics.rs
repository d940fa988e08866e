//! Builtins that generated code can do by itself for the usual types.

use phpc_abi::types::Tags;

use super::range::Range;
use super::ty::Ty;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Abs,
    Ceil,
    Count,
    Floor,
    IntDiv,
    Max,
    Min,
    Ord,
    Sqrt,
    StrLen,
}

impl Intrinsic {
    pub fn of(name: &str, argument_count: usize) -> Option<Self> {
        Some(match (name, argument_count) {
            ("abs", 1) => Self::Abs,
            ("ceil", 1) => Self::Ceil,
            ("count", 1) => Self::Count,
            ("floor", 1) => Self::Floor,
            ("intdiv", 2) => Self::IntDiv,
            ("max", 2) => Self::Max,
            ("min", 2) => Self::Min,
            ("ord", 1) => Self::Ord,
            ("sqrt", 1) => Self::Sqrt,
            ("strlen", 1) => Self::StrLen,
            _ => return None,
        })
    }

    pub fn usual_arguments(self) -> Tags {
        match self {
            Self::Count => Tags::ARRAY,
            Self::Ord | Self::StrLen => Tags::STR,
            Self::IntDiv => Tags::INT,
            _ => Tags::NUMBER,
        }
    }

    /// The result, where that is narrower than the declared type, and whether no PHP code can run.
    pub fn result(self, arguments: &[Ty]) -> (Option<Ty>, bool) {
        let all = |tags: Tags| arguments.iter().all(|argument| argument.is(tags));
        match self {
            Self::Abs if all(Tags::FLOAT) => (Some(Ty::FLOAT), true),
            Self::Abs if all(Tags::INT) && !arguments[0].range.contains(i64::MIN) => {
                let Range { low, high, .. } = arguments[0].range;
                (Some(Ty::int(Range::new(0, low.abs().max(high.abs())))), true)
            }
            Self::Abs | Self::Ceil | Self::Floor | Self::Sqrt => (None, all(Tags::NUMBER)),
            Self::Count => (all(Tags::ARRAY).then(|| Ty::int(Range::LENGTH)), all(Tags::ARRAY)),
            Self::IntDiv => (None, all(Tags::INT)),
            Self::Max | Self::Min => (Some(arguments[0].join(arguments[1])), all(Tags::NUMBER)),
            Self::Ord => (Some(Ty::int(Range::new(0, 255))), false),
            Self::StrLen => (Some(Ty::int(Range::LENGTH)), all(Tags::STR)),
        }
    }
}
