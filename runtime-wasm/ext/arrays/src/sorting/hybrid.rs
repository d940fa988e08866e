//! Quicksort with insertion sort for short runs. PHP's comparisons are not a total order, and callbacks have side
//! effects, so programs can see which pairs are compared: these are the pairs that PHP compares, in its order.

use phpc_core::prelude::*;

const LONGEST_INSERTION: usize = 16;

/// The indices below `count` in order, with ties left as they were.
pub(crate) fn stable_order(count: usize, compare: &mut dyn FnMut(usize, usize) -> Result<i32>) -> Result<Vec<u32>> {
    order(count, true, compare)
}

pub(crate) fn order(
    count: usize,
    is_stable: bool,
    compare: &mut dyn FnMut(usize, usize) -> Result<i32>,
) -> Result<Vec<u32>> {
    let mut indices: Vec<u32> = (0..count as u32).collect();
    Sorter { compare, is_stable }.sort(&mut indices)?;
    Ok(indices)
}

pub(super) struct Sorter<'a> {
    pub compare: &'a mut dyn FnMut(usize, usize) -> Result<i32>,
    pub is_stable: bool,
}

impl Sorter<'_> {
    #[inline(always)]
    fn exceeds(&mut self, left: u32, right: u32) -> Result<bool> {
        let order = (self.compare)(left as usize, right as usize)?;
        Ok(order > 0 || order == 0 && self.is_stable && left > right)
    }

    pub fn sort(&mut self, mut run: &mut [u32]) -> Result<()> {
        while run.len() > LONGEST_INSERTION {
            let pivot = self.partition(run)?;
            let (lower, upper) = run.split_at_mut(pivot);
            let upper = &mut upper[1..];
            let (shorter, longer) = if lower.len() < upper.len() { (lower, upper) } else { (upper, lower) };
            self.sort(shorter)?;
            run = longer;
        }
        match run.len() {
            0..=5 => self.sort_few(run, &[0, 1, 2, 3, 4][..run.len()]),
            _ => self.insert_each(run),
        }
    }

    /// Gives the pivot's final place.
    fn partition(&mut self, run: &mut [u32]) -> Result<usize> {
        let (middle, last) = (run.len() / 2, run.len() - 1);
        if run.len() < 1024 {
            self.sort_few(run, &[0, middle, last])?;
        } else {
            self.sort_few(run, &[0, middle / 2, middle, middle + middle / 2, last])?;
        }
        run.swap(1, middle);
        let (pivot, mut low, mut high) = (run[1], 2, last);
        while low < high {
            if !self.exceeds(pivot, run[low])? {
                high -= 1;
                while low < high && self.exceeds(run[high], pivot)? {
                    high -= 1;
                }
                if low == high {
                    break;
                }
                run.swap(low, high);
            }
            low += 1;
        }
        run.swap(1, low - 1);
        Ok(low - 1)
    }

    /// Sorts the elements at these places among themselves.
    fn sort_few(&mut self, run: &mut [u32], places: &[usize]) -> Result<()> {
        let mut sorted = 1;
        if let [a, b, c, ..] = *places {
            sorted = 2;
            if self.exceeds(run[a], run[b])? {
                sorted = 3;
                if !self.exceeds(run[c], run[b])? {
                    run.swap(a, c);
                } else {
                    run.swap(a, b);
                    if self.exceeds(run[b], run[c])? {
                        run.swap(b, c);
                    }
                }
            }
        }
        for next in sorted..places.len() {
            for pair in places[..=next].windows(2).rev() {
                if !self.exceeds(run[pair[0]], run[pair[1]])? {
                    break;
                }
                run.swap(pair[0], pair[1]);
            }
        }
        Ok(())
    }

    fn insert_each(&mut self, run: &mut [u32]) -> Result<()> {
        for next in 1..run.len() {
            let element = run[next];
            let mut place = next;
            if next < 6 {
                while place > 0 && self.exceeds(run[place - 1], element)? {
                    place -= 1;
                }
            } else if self.exceeds(run[next - 1], element)? {
                place = self.place_by_pairs(&run[..next - 1], element)?;
            }
            (place..next).rev().for_each(|index| run[index + 1] = run[index]);
            run[place] = element;
        }
        Ok(())
    }

    /// Where the element goes in a sorted run, stepping back two at a time.
    fn place_by_pairs(&mut self, run: &[u32], element: u32) -> Result<usize> {
        let mut place = run.len();
        while place >= 2 {
            if !self.exceeds(run[place - 2], element)? {
                return Ok(place - usize::from(self.exceeds(run[place - 1], element)?));
            }
            place -= 2;
        }
        Ok(usize::from(place == 1 && self.exceeds(element, run[0])?))
    }
}
