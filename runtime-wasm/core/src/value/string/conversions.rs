//! How a string converts to and from Rust's types, and compares with them.

use std::cmp::Ordering;
use std::ops::Deref;

use phpc_abi::codec::Text;

use super::{HEADER, Str, bytes_equal, single_byte};
use crate::memory;

impl Deref for Str {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl AsRef<[u8]> for Str {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<&[u8]> for Str {
    #[inline(never)]
    fn from(bytes: &[u8]) -> Self {
        #[inline(never)]
        fn from_any(bytes: &[u8]) -> Str {
            match bytes {
                [] => Str::new(),
                [byte] => Str::byte(*byte),
                _ => Str::concat(&[bytes]),
            }
        }
        // The usual string takes no call here.
        if (2..=32).contains(&bytes.len())
            && let Some(block) = memory::reuse(HEADER + bytes.len())
        {
            // SAFETY: the block is new, and has room for the header and the bytes.
            unsafe {
                let mut string = Self::in_block(block, Self::round_capacity(bytes.len()));
                string.push_unchecked(bytes);
                return string;
            }
        }
        match bytes {
            [byte] if single_byte(*byte).get().is_some() => Self::byte(*byte),
            _ => from_any(bytes),
        }
    }
}

impl<const N: usize> From<&[u8; N]> for Str {
    fn from(bytes: &[u8; N]) -> Self {
        bytes.as_slice().into()
    }
}

impl From<&Str> for Str {
    fn from(string: &Str) -> Self {
        string.clone()
    }
}

macro_rules! str_from {
    ($($ty:ty: $bytes:ident;)*) => {$(
        impl From<$ty> for Str {
            #[inline]
            fn from(text: $ty) -> Self {
                Self::from(&text.$bytes()[..])
            }
        }
    )*};
}

str_from! {
    &str: as_bytes;
    String: as_bytes;
    Vec<u8>: as_slice;
    &Text: deref;
}

impl Extend<u8> for Str {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        let bytes = bytes.into_iter();
        self.reserve(bytes.size_hint().0);
        bytes.for_each(|byte| self.push(byte));
    }
}

impl FromIterator<u8> for Str {
    fn from_iter<I: IntoIterator<Item = u8>>(bytes: I) -> Self {
        let mut string = Self::new();
        string.extend(bytes);
        string
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.ptr_eq(other) || self.len() == other.len() && self.has_bytes_of(other)
    }
}

impl Eq for Str {}

impl PartialEq<str> for Str {
    fn eq(&self, other: &str) -> bool {
        bytes_equal(self, other.as_bytes())
    }
}

impl PartialEq<&str> for Str {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl PartialOrd for Str {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other)
    }
}

impl std::hash::Hash for Str {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u32(self.hash_code());
    }
}
