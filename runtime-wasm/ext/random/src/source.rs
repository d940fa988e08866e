//! What can be drawn from any source of random bits: bounded integers, permutations and samples.

use phpc_core::prelude::*;

use crate::RANDOM_BROKEN_RANDOM_ENGINE_ERROR;

/// Counts draws that could not be used, to notice an engine that is not random.
#[derive(Default)]
pub struct Rejections(u32);

impl Rejections {
    pub fn add(&mut self, ctx: &mut Ctx) -> Result<()> {
        const MOST: u32 = 50;
        self.0 += 1;
        if self.0 > MOST {
            let message = text!("Failed to generate an acceptable random number in {} attempts", MOST);
            return Err(ctx.throw(&RANDOM_BROKEN_RANDOM_ENGINE_ERROR, message));
        }
        Ok(())
    }
}

pub trait Source {
    /// Random bits, and how many bytes they fill.
    fn generate(&mut self, ctx: &mut Ctx) -> Result<(u64, usize)>;

    /// Four or eight bytes, from as many draws as that takes.
    #[inline(always)]
    fn word(&mut self, ctx: &mut Ctx, size: usize) -> Result<u64> {
        let (mut word, mut filled) = self.generate(ctx)?;
        while filled < size {
            let (bits, length) = self.generate(ctx)?;
            word |= bits << (8 * filled);
            filled += length;
        }
        Ok(word & u64::MAX >> (64 - 8 * size))
    }

    /// A number up to and including `most`, without bias, from words of this size.
    #[inline(always)]
    fn bounded(&mut self, ctx: &mut Ctx, most: u64, size: usize) -> Result<u64> {
        let (largest, mut word) = (u64::MAX >> (64 - 8 * size), self.word(ctx, size)?);
        if most & most.wrapping_add(1) == 0 {
            return Ok(word & most);
        }
        let mut rejections = Rejections::default();
        // The first test is only there to spare a division.
        while word >= largest - most && word >= largest - largest % (most + 1) {
            rejections.add(ctx)?;
            word = self.word(ctx, size)?;
        }
        Ok(if size == 4 { (word as u32 % (most as u32 + 1)).into() } else { word % (most + 1) })
    }

    fn between(&mut self, ctx: &mut Ctx, min: i64, max: i64) -> Result<i64> {
        let span = max.abs_diff(min);
        let offset = if span > u32::MAX.into() { self.bounded(ctx, span, 8)? } else { self.bounded(ctx, span, 4)? };
        Ok(min.wrapping_add_unsigned(offset))
    }

    fn below(&mut self, ctx: &mut Ctx, count: usize) -> Result<usize> {
        Ok(self.between(ctx, 0, count as i64 - 1)? as usize)
    }

    fn shuffle<T>(&mut self, ctx: &mut Ctx, items: &mut [T]) -> Result<()> {
        (1..items.len()).rev().try_for_each(|last| self.below(ctx, last + 1).map(|chosen| items.swap(last, chosen)))
    }

    fn shuffled(&mut self, ctx: &mut Ctx, array: &Array) -> Result<Array> {
        let mut list: Array = array.values().map(Value::copy_element).collect();
        self.shuffle(ctx, list.as_mut_slice().unwrap_or_default()).map(|()| list)
    }

    /// Keys in the array's order. The array and the count are the builtin's first two arguments.
    fn pick_keys(&mut self, ctx: &mut Ctx, array: &Array, count: i64) -> Result<Array> {
        let end = array.seek_back(usize::MAX).ok_or_else(|| ctx.argument_value_error(1, "must not be empty"))? + 1;
        if !(1..=array.len() as i64).contains(&count) {
            return Err(
                ctx.argument_value_error(2, "must be between 1 and the number of elements in argument #1 ($array)")
            );
        }
        let (count, mut rejections) = (count as usize, Rejections::default());
        if count == 1 {
            loop {
                let key = if 2 * array.len() < end {
                    array.keys().nth(self.below(ctx, array.len())?)
                } else {
                    array.key_at(self.below(ctx, end)?)
                };
                match key {
                    Some(key) => return Ok(Array::from_iter([Value::from(key)])),
                    None => rejections.add(ctx)?,
                }
            }
        }
        let marks_the_rest = count > array.len() / 2;
        let mut marks = vec![false; array.len()];
        for _ in 0..if marks_the_rest { array.len() - count } else { count } {
            while std::mem::replace(&mut marks[self.below(ctx, array.len())?], true) {
                rejections.add(ctx)?;
            }
            rejections = Rejections::default();
        }
        Ok(array
            .keys()
            .zip(marks)
            .filter(|&(_, mark)| mark != marks_the_rest)
            .map(|(key, _)| Value::from(key))
            .collect())
    }
}
