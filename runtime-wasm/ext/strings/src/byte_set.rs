//! Sets of bytes, and the `a..z` lists that name them.

use phpc_core::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub fn of(bytes: &[u8]) -> Self {
        let mut set = Self::default();
        bytes.iter().for_each(|&byte| set.insert(byte));
        set
    }

    /// The bytes of a list in which `..` makes a range. A range that is malformed gets a warning.
    pub fn with_ranges(ctx: &mut Ctx, list: &[u8]) -> Result<Self> {
        let mut set = Self::default();
        let mut at = 0;
        while at < list.len() {
            match list[at..] {
                [first, b'.', b'.', last, ..] if last >= first => {
                    (first..=last).for_each(|byte| set.insert(byte));
                    at += 3;
                }
                [b'.', b'.', ..] => ctx.builtin_warning(match list.get(at + 2) {
                    _ if at == 0 => "Invalid '..'-range, no character to the left of '..'",
                    None => "Invalid '..'-range, no character to the right of '..'",
                    Some(&last) if list[at - 1] > last => "Invalid '..'-range, '..'-range needs to be incrementing",
                    Some(_) => "Invalid '..'-range",
                })?,
                _ => set.insert(list[at]),
            }
            at += 1;
        }
        Ok(set)
    }

    #[inline]
    fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte >> 6)] |= 1 << (byte & 63);
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 != 0
    }
}
