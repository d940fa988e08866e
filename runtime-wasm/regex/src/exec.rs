//! The search: finds the places where a match could start, and runs the program from each.

mod machine;
mod straight;
mod text;

use crate::program::{Landmark, MEMOS, Regex};
use machine::{Choice, Machine, Memo, Outcome};
use std::ops::Range;
pub use straight::is_straight;

/// The value of a register that is not set.
const UNSET: u32 = u32::MAX;

/// Where and how to look for a match.
#[derive(Clone, Copy)]
pub struct Search {
    /// In UTF-8 mode, this must be the start of a character.
    pub start: usize,
    pub anchored: bool,
    /// An empty match at `start` does not count.
    pub not_empty_at_start: bool,
    /// How often an attempt from one position may backtrack.
    pub backtrack_limit: u32,
    /// How many choices and open groups an attempt may hold.
    pub depth_limit: u32,
}

impl Default for Search {
    fn default() -> Self {
        Self { start: 0, anchored: false, not_empty_at_start: false, backtrack_limit: 1_000_000, depth_limit: u32::MAX }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatchError {
    BacktrackLimit,
    DepthLimit,
    /// The engine's own bound on the memory of a match.
    StackLimit,
}

/// The groups of the last match, and the working memory of a search. Reusing one saves allocations.
#[derive(Default)]
pub struct Captures {
    registers: Vec<u32>,
    groups: usize,
    choices: Vec<Choice>,
    /// The registers written, with their previous values. Undoing it all leaves every register unset, but for group 0.
    trail: Vec<(u32, u32)>,
    /// How many of the first registers may have been written without it.
    untrailed: usize,
    /// A record for each subroutine call.
    calls: Vec<u32>,
    memos: [Memo; MEMOS],
    /// Counts the searches, which spares clearing the memos for each.
    search: u64,
}

impl Captures {
    /// The span of the whole match.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.registers[0] as usize..self.registers[1] as usize
    }

    #[inline]
    pub fn group(&self, group: usize) -> Option<Range<usize>> {
        let [start, end] = *self.registers[..2 * self.groups].get(2 * group..)?.first_chunk()?;
        (end != UNSET).then_some(start as usize..end as usize)
    }

    /// One more than the number of the last group that is set.
    #[inline]
    pub fn count(&self) -> usize {
        (1..self.groups).rfind(|group| self.registers[2 * group + 1] != UNSET).unwrap_or(0) + 1
    }

    pub(crate) fn register(&self, register: u32) -> Option<usize> {
        self.registers.get(register as usize).filter(|&&value| value != UNSET).map(|&value| value as usize)
    }

    #[cold]
    fn add_registers(&mut self, count: u32) {
        self.registers.resize(count as usize, UNSET);
    }

    /// Gives back the memory of an unusually deep match.
    #[cold]
    fn shrink(&mut self) {
        (self.choices, self.calls) = Default::default();
        self.trail = (0..self.registers.len() as u32).map(|register| (register, UNSET)).collect();
    }
}

impl Regex {
    /// Looks for the first match in a subject of less than 4 GiB. If there is one, `captures` holds it.
    #[inline(always)]
    pub fn find(&self, subject: &[u8], search: &Search, captures: &mut Captures) -> Result<bool, MatchError> {
        let anchored = search.anchored || self.anchored;
        match subject.len().checked_sub(self.min_length) {
            Some(last) if search.start <= last && (!anchored || self.sieve.allows(subject, search.start)) => {
                captures.groups = self.group_count();
                if captures.registers.len() < self.registers as usize {
                    captures.add_registers(self.registers);
                }
                let last = (!anchored).then_some(last);
                if self.is_straight && search.depth_limit == u32::MAX {
                    self.find_straight(subject, search, last, captures)
                } else {
                    self.find_by_machine(subject, search, last, captures)
                }
            }
            _ => Ok(false),
        }
    }

    #[inline(never)]
    fn find_straight(
        &self,
        subject: &[u8],
        search: &Search,
        last: Option<usize>,
        captures: &mut Captures,
    ) -> Result<bool, MatchError> {
        captures.untrailed = captures.untrailed.max(self.state as usize);
        let registers = &mut captures.registers[..];
        self.scan(
            subject,
            search.start,
            last,
            #[inline(always)]
            |at| straight::attempt(self, subject, search, at, registers),
        )
    }

    #[inline(never)]
    fn find_by_machine(
        &self,
        subject: &[u8],
        search: &Search,
        last: Option<usize>,
        captures: &mut Captures,
    ) -> Result<bool, MatchError> {
        captures.search += 1;
        let found = self.scan(
            subject,
            search.start,
            last,
            #[inline(always)]
            |at| Machine::new(self, subject, search, captures).attempt(at),
        );
        if captures.choices.capacity() + captures.trail.capacity() > 1 << 16 {
            captures.shrink();
        }
        // For an anchored search, looking for the required byte first would cost a lexer a scan for each token.
        found.or_else(|error| {
            if last.is_some() || self.next_required(subject, search.start).is_some() { Err(error) } else { Ok(false) }
        })
    }

    /// Makes an attempt at each place from `at` to `last` where a match could start, or without `last` only at `at`.
    #[inline(always)]
    fn scan(
        &self,
        subject: &[u8],
        mut at: usize,
        last: Option<usize>,
        mut attempt: impl FnMut(usize) -> Outcome,
    ) -> Result<bool, MatchError> {
        // Before these positions, the landmark and the required byte have nothing more to tell.
        let (mut landmark_before, mut required_before) = (0, 0);
        loop {
            if let Some(last) = last {
                if let Some(landmark) = &self.landmark
                    && at.saturating_add(landmark.nearest as usize) >= landmark_before
                {
                    let Some(nearer) = self.approach(landmark, subject, at) else { return Ok(false) };
                    (at, landmark_before) = nearer;
                }
                at = self.sieve.next(subject, at);
                if at > last {
                    return Ok(false);
                }
                if self.required.is_some() && at >= required_before {
                    let Some(position) = self.next_required(subject, at) else { return Ok(false) };
                    required_before = position + 1;
                }
            }
            match attempt(at) {
                Outcome::Matched => return Ok(true),
                Outcome::Error(error) => return Err(error),
                Outcome::RetryFrom(next) if last.is_some_and(|last| next <= last) => at = next,
                Outcome::RetryFrom(_) | Outcome::Committed => return Ok(false),
            }
        }
    }

    fn accepts_empty(&self, search: &Search, at: usize) -> bool {
        let not_at_start = search.not_empty_at_start || self.settings.not_empty_at_start;
        !(self.settings.not_empty || not_at_start && at == search.start)
    }

    #[inline(never)]
    fn next_required(&self, subject: &[u8], from: usize) -> Option<usize> {
        let Some(table) = self.required else { return Some(from) };
        Some(self.tables[table as usize].next_stop(subject, from)).filter(|&found| found < subject.len())
    }

    /// The first position from which a match could reach the next landmark, and the position after that landmark.
    #[inline(never)]
    fn approach(&self, landmark: &Landmark, subject: &[u8], from: usize) -> Option<(usize, usize)> {
        let table = &self.tables[landmark.table as usize];
        let found = table.next_stop(subject, from.saturating_add(landmark.nearest as usize));
        subject.get(found)?;
        let limit = from.max(found.saturating_sub(landmark.farthest as usize));
        let barrier = subject[limit..found].iter().rposition(|&byte| !table.is_first(byte));
        Some((barrier.map_or(limit, |index| limit + index + 1), found + 1))
    }
}
