//! The search: finds the places where a match could start, and runs the program from each.

mod machine;
mod text;

use crate::program::{Landmark, Regex, Start};
use machine::{Choice, Machine, Outcome};
use std::ops::Range;

/// The value of a register that is not set. Its bytes differ so that clearing a few registers is not compiled to
/// `memory.fill`, a slow call into the engine.
const UNSET: u32 = u32::MAX - 1;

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
    /// The registers written, with their previous values.
    trail: Vec<(u32, u32)>,
    /// A record for each subroutine call.
    calls: Vec<u32>,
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
    pub fn count(&self) -> usize {
        (1..self.groups).rfind(|group| self.registers[2 * group + 1] != UNSET).unwrap_or(0) + 1
    }

    pub(crate) fn register(&self, register: u32) -> Option<usize> {
        self.registers.get(register as usize).filter(|&&value| value != UNSET).map(|&value| value as usize)
    }

    /// Gives back the memory of an unusually deep match.
    #[cold]
    fn shrink(&mut self) {
        (self.choices, self.trail, self.calls) = Default::default();
    }
}

impl Regex {
    /// Looks for the first match in a subject of less than 4 GiB. If there is one, `captures` holds it.
    pub fn find(&self, subject: &[u8], search: &Search, captures: &mut Captures) -> Result<bool, MatchError> {
        let Some(last_start) = subject.len().checked_sub(self.min_length).filter(|&last| search.start <= last) else {
            return Ok(false);
        };
        let found = if search.anchored || matches!(self.start, Start::Anchored) {
            match Machine::new(self, subject, search, captures).attempt(search.start) {
                Outcome::Matched => Ok(true),
                // Looking for the required byte first would cost a lexer a scan for each token.
                Outcome::Error(error) if self.next_required(subject, search.start).is_some() => Err(error),
                _ => Ok(false),
            }
        } else {
            self.scan(subject, search, last_start, captures)
        };
        if captures.choices.capacity() + captures.trail.capacity() > 1 << 16 {
            captures.shrink();
        }
        found
    }

    fn scan(&self, subject: &[u8], search: &Search, last: usize, captures: &mut Captures) -> Result<bool, MatchError> {
        let mut landmark_before = 0;
        let mut at = self.next_start(subject, search.start, &mut landmark_before);
        if at > last {
            return Ok(false);
        }
        let mut machine = Machine::new(self, subject, search, captures);
        let mut required_before = 0;
        while at <= last {
            if at >= required_before {
                let Some(position) = self.next_required(subject, at) else { break };
                required_before = position + 1;
            }
            match machine.attempt(at) {
                Outcome::Matched => return Ok(true),
                Outcome::Error(error) => return Err(error),
                Outcome::RetryFrom(next) if next <= last => at = self.next_start(subject, next, &mut landmark_before),
                Outcome::RetryFrom(_) | Outcome::Committed => break,
            }
        }
        Ok(false)
    }

    fn next_required(&self, subject: &[u8], from: usize) -> Option<usize> {
        self.required.map_or(Some(subject.len()), |byte| Some(from + text::find_byte(byte, &subject[from..])?))
    }

    /// The next position worth an attempt. The end of the subject always is. Up to `landmark_before`, the landmark has
    /// nothing more to tell.
    #[inline(always)]
    fn next_start(&self, subject: &[u8], mut from: usize, landmark_before: &mut usize) -> usize {
        if let Some(landmark) = &self.landmark
            && from.saturating_add(landmark.nearest as usize) >= *landmark_before
        {
            (from, *landmark_before) = self.approach(landmark, subject, from);
        }
        let found = match self.start {
            Start::Anchored | Start::Anywhere => Some(from),
            Start::Line if from == 0 => Some(0),
            Start::Line => text::find_byte(b'\n', &subject[from - 1..]).map(|skipped| from + skipped),
            Start::Prefix(ref finder) => finder.find(&subject[from..]).map(|skipped| from + skipped),
            Start::Set(table) => Some(self.tables[table as usize].next_stop(subject, from)),
        };
        found.unwrap_or(subject.len())
    }

    /// The first position from which a match could reach the next landmark, and the position after that landmark.
    fn approach(&self, landmark: &Landmark, subject: &[u8], from: usize) -> (usize, usize) {
        let table = &self.tables[landmark.table as usize];
        let found = table.next_stop(subject, from.saturating_add(landmark.nearest as usize));
        if found >= subject.len() {
            return (subject.len(), usize::MAX);
        }
        let limit = from.max(found.saturating_sub(landmark.farthest as usize));
        let barrier = subject[limit..found].iter().rposition(|&byte| !table.is_first(byte));
        (barrier.map_or(limit, |index| limit + index + 1), found + 1)
    }
}
