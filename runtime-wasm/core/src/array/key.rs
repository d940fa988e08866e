//! Array keys.

use crate::{Str, Value};

/// `Key::from` turns a string such as `"12"` into an integer, as PHP's arrays do. `Key::Str` keeps it as it is, which
/// is right for tables of properties and variables.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Int(i64),
    Str(Str),
}

impl Key {
    /// The integer that a string stands for as a key: only its canonical decimal form does.
    #[inline(always)]
    pub fn integer_in(bytes: &[u8]) -> Option<i64> {
        #[inline(never)]
        fn parse(bytes: &[u8]) -> Option<i64> {
            let digits = bytes.strip_prefix(b"-").unwrap_or(bytes);
            if !matches!(digits, [b'1'..=b'9', ..]) || digits.len() > 19 {
                return matches!(bytes, b"0").then_some(0);
            }
            let mut magnitude = 0u64;
            for digit in digits {
                magnitude = magnitude * 10 + u64::from(digit.is_ascii_digit().then(|| digit - b'0')?);
            }
            if digits.len() < bytes.len() { 0i64.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
        }
        if Self::may_be_integer(bytes) { parse(bytes) } else { None }
    }

    #[inline(always)]
    pub(crate) fn may_be_integer(bytes: &[u8]) -> bool {
        matches!(bytes, [b'-' | b'0'..=b'9', ..])
    }

    pub fn to_value(&self) -> Value {
        self.clone().into()
    }

    pub fn to_str(&self) -> Str {
        match self {
            Self::Int(number) => Str::from_int(*number),
            Self::Str(string) => string.clone(),
        }
    }
}

macro_rules! key_from {
    ($($($ty:ty),*: |$binding:ident| $key:expr;)*) => {$($(
        impl From<$ty> for Key {
            #[inline]
            fn from($binding: $ty) -> Self {
                $key
            }
        }
    )*)*};
}

key_from! {
    i64: |number| Self::Int(number);
    i32, u32, usize: |number| Self::Int(number as i64);
    Str: |string| Self::integer_in(&string).map_or(Self::Str(string), Self::Int);
    &Str, &str, &[u8]: |text| Str::from(text).into();
    &Key: |key| key.clone();
}
