//! The encoding of declarations. It decodes straight from a module's data, borrowing text and skipping whatever is
//! [`Lazy`], in little enough code to go into every built module. Only our own encoder's output is ever decoded.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

pub trait Codec: Sized {
    fn encode(&self, out: &mut Vec<u8>);

    /// Reads one item from the front of `input`.
    fn decode(input: &mut &'static [u8]) -> Self;

    fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.encode(&mut out);
        out
    }
}

/// PHP text, which is bytes.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text(pub Cow<'static, [u8]>);

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Cow::Owned(bytes))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.escape_ascii())
    }
}

/// An item that stays encoded until it is asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lazy<T>(Text, PhantomData<T>);

impl<T: Codec> Lazy<T> {
    pub fn new(item: &T) -> Self {
        Self(item.to_bytes().into(), PhantomData)
    }

    /// Decodes the item. One that was made by [`Lazy::new`], and not decoded from a module, leaks its bytes.
    pub fn get(&self) -> T {
        let mut bytes: &'static [u8] = match &self.0.0 {
            Cow::Borrowed(bytes) => bytes,
            Cow::Owned(bytes) => bytes.clone().leak(),
        };
        T::decode(&mut bytes)
    }
}

impl<T: Codec + Default> Default for Lazy<T> {
    fn default() -> Self {
        Self::new(&T::default())
    }
}

impl<T> Codec for Lazy<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.0.encode(out);
    }

    fn decode(input: &mut &'static [u8]) -> Self {
        Self(Text::decode(input), PhantomData)
    }
}

impl Codec for u64 {
    fn encode(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    #[inline(never)]
    fn decode(input: &mut &'static [u8]) -> Self {
        let (mut number, mut shift) = (0, 0);
        while let Some((&byte, rest)) = input.split_first() {
            *input = rest;
            number |= u64::from(byte & 0x7f) << shift;
            shift += 7;
            if byte < 0x80 {
                break;
            }
        }
        number
    }
}

macro_rules! encode_as_u64 {
    ($($ty:ty: $to:expr, $from:expr;)*) => {$(
        impl Codec for $ty {
            fn encode(&self, out: &mut Vec<u8>) {
                let to: fn($ty) -> u64 = $to;
                to(*self).encode(out);
            }

            fn decode(input: &mut &'static [u8]) -> Self {
                let from: fn(u64) -> $ty = $from;
                from(u64::decode(input))
            }
        }
    )*};
}

encode_as_u64! {
    bool: u64::from, |n| n != 0;
    u32: u64::from, |n| n as u32;
    i64: |n| ((n << 1) ^ (n >> 63)) as u64, |n| (n >> 1) as i64 ^ -((n & 1) as i64);
}

impl Codec for Text {
    fn encode(&self, out: &mut Vec<u8>) {
        (self.len() as u32).encode(out);
        out.extend_from_slice(self);
    }

    #[inline(never)]
    fn decode(input: &mut &'static [u8]) -> Self {
        let length = u32::decode(input) as usize;
        let (bytes, rest) = input.split_at(length);
        *input = rest;
        Self(Cow::Borrowed(bytes))
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        (self.len() as u32).encode(out);
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(input: &mut &'static [u8]) -> Self {
        (0..u32::decode(input)).map(|_| T::decode(input)).collect()
    }
}

impl<T: Codec> Codec for Option<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        self.is_some().encode(out);
        self.iter().for_each(|item| item.encode(out));
    }

    fn decode(input: &mut &'static [u8]) -> Self {
        bool::decode(input).then(|| T::decode(input))
    }
}

impl<A: Codec, B: Codec> Codec for (A, B) {
    fn encode(&self, out: &mut Vec<u8>) {
        self.0.encode(out);
        self.1.encode(out);
    }

    fn decode(input: &mut &'static [u8]) -> Self {
        (A::decode(input), B::decode(input))
    }
}

/// Declares a struct that is encoded field by field.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name { $($(#[$field_doc])* pub $field: $ty,)* }

        impl Codec for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                $(self.$field.encode(out);)*
            }

            fn decode(input: &mut &'static [u8]) -> Self {
                Self { $($field: Codec::decode(input),)* }
            }
        }
    };
}

/// Declares an enum that is encoded as a number and then the variant's fields.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$variant_doc:meta])* $number:literal $variant:ident $(($($field:ident: $ty:ty),*))?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$variant_doc])* $variant $(($($ty),*))?,)* }

        impl Codec for $name {
            fn encode(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        out.push($number);
                        $($($field.encode(out);)*)?
                    })*
                }
            }

            fn decode(input: &mut &'static [u8]) -> Self {
                match u32::decode(input) {
                    $($number => Self::$variant $(($(<$ty>::decode(input)),*))?,)*
                    _ => panic!("damaged declaration"),
                }
            }
        }
    };
}

pub(crate) use {choice, record};
