//! The compiled form of a pattern.
//!
//! A match has registers, a stack of choices to come back to, and a trail that undoes writes to the registers. Failing
//! pops a choice and goes on at its instruction. An instruction that needs to do something of its own then, such as a
//! repeat giving a character back, is followed by the instruction that does it, which the forward path steps over.

use crate::ast::{Assertion, Settings};
use crate::set::CharSet;
use crate::sieve::Sieve;
use crate::table::{Table, Word};
use std::ops::Range;

/// An index into [`Regex::code`].
pub type Pc = u32;
pub type Register = u32;
/// An index into [`Regex::tables`].
pub type TableId = u32;

/// Group `n` has the registers `2n` and `2n + 1`. These come after the groups', counted from [`Regex::state`].
pub const MARK: Register = 0;
pub const CURRENT_CALL: Register = 1;
pub const CALLS_END: Register = 2;
pub const STATE_REGISTERS: Register = 3;

#[derive(Clone, Copy)]
pub enum Inst {
    Byte(u8),
    Word {
        word: Word,
        length: u8,
    },
    /// One byte of the `FIRST` set.
    Set(TableId),
    /// One UTF-8 character of a class.
    Class(u32),
    Grapheme,
    Assert(Assertion),
    /// A lookaround for one byte of the `FIRST` set.
    Peek {
        table: TableId,
        behind: bool,
        negated: bool,
    },
    Possessive {
        run: Run,
        /// How many instructions further it goes on: two where it has replaced `Greedy`, to pass its `GiveBack`.
        steps: u8,
    },
    Greedy(Run),
    GiveBack(TableId),
    Lazy(Run),
    TakeMore(Run),
    Jump(Pc),
    /// Tries `first` and then `second`, each only if the next byte is in its set.
    Split {
        table: TableId,
        first: Pc,
        second: Pc,
    },
    /// Tries in turn the branches of one of [`Regex::forks`] that the next bytes allow.
    Fork(u32),
    NextBranch(u32),
    Save(Register),
    /// Sets a group from the start kept in a register, so that a back-reference inside it sees the previous capture.
    Close {
        group: u32,
        start: Register,
    },
    /// Jumps if the position is the one saved in the register.
    IfAt(Register, Pc),
    Restore(Register),
    /// Pushes a choice for the next instruction, and steps over that.
    Choice,
    /// Drops the choices down to and including the one for `choice`, going back to its position if `rewind`.
    Cut {
        choice: Pc,
        rewind: bool,
    },
    /// Drops the choices above the one for this instruction, and fails.
    Unwind(Pc),
    /// Moves back by `max` characters, or as near to that as the subject allows, for a lookbehind.
    Back {
        min: u32,
        max: u32,
    },
    BackLess,
    Backreference {
        groups: u32,
        caseless: bool,
    },
    IfCaptured {
        groups: u32,
        otherwise: Pc,
    },
    Call(u32),
    Return,
    Mark(u32),
    /// Fails. A choice for it records where a mark was passed, for `SkipToMark`.
    Marked(u32),
    Commit,
    Prune,
    Skip,
    SkipToMark(u32),
    Fail,
    Match,
}

/// A repeat of one character. In its table, `FIRST` are the members and `SECOND` the bytes that can follow the repeat.
/// A scan stops where the members end, and for a lazy repeat also at a byte that can follow.
#[derive(Clone, Copy)]
pub struct Run {
    pub table: TableId,
    pub max: u32,
    pub min: u16,
    pub scan: Scan,
    /// The run opens the pattern, so if the attempt fails, one that starts inside the run would too.
    pub leading: bool,
    /// Where to remember the exits that were tried, if failing after an exit does not depend on the way to it. This
    /// keeps patterns such as `a.*b.*c.*d` from taking polynomial time.
    pub memo: Option<u8>,
}

/// How many runs of a pattern can have a memo.
pub const MEMOS: usize = 16;

#[derive(Clone, Copy)]
pub enum Scan {
    Bytes,
    Everything,
    /// The table has only the ASCII members; this class has all.
    Characters(u16),
}

pub struct Fork {
    /// For each byte, a bit for each branch that can start with it.
    pub candidates: Box<[u32; 256]>,
    pub branches: Vec<Branch>,
}

impl Fork {
    pub const BRANCHES: usize = u32::BITS as usize;
}

pub struct Branch {
    pub head: Word,
    pub start: Pc,
}

/// A group compiled once more, to be called. A call restores the registers that it writes.
pub struct Subroutine {
    pub entry: Pc,
    pub registers: [Range<Register>; 2],
}

/// A byte that every match has, and that is quicker to look for than a start.
pub struct Landmark {
    /// It stops at that byte. `FIRST` are the bytes that a match can have before it.
    pub table: TableId,
    /// The fewest and most bytes before it.
    pub nearest: u32,
    pub farthest: u32,
}

/// A compiled pattern.
pub struct Regex {
    pub(crate) code: Vec<Inst>,
    pub(crate) tables: Vec<Table>,
    pub(crate) classes: Vec<CharSet>,
    pub(crate) forks: Vec<Fork>,
    pub(crate) subroutines: Vec<Subroutine>,
    pub(crate) references: Vec<Vec<u32>>,
    pub(crate) marks: Vec<Vec<u8>>,
    pub(crate) names: Vec<(Vec<u8>, u32)>,
    pub(crate) state: Register,
    pub(crate) registers: Register,
    /// A match can start only where the search does.
    pub(crate) anchored: bool,
    /// The program makes no choice, so it needs no machine.
    pub(crate) is_straight: bool,
    pub(crate) sieve: Sieve,
    pub(crate) landmark: Option<Landmark>,
    /// Stops at a byte that every match contains.
    pub(crate) required: Option<TableId>,
    pub(crate) min_length: usize,
    pub(crate) utf: bool,
    pub(crate) unicode_case: bool,
    pub(crate) settings: Settings,
}

impl Regex {
    /// The number of groups, counting the whole match as group 0.
    pub fn group_count(&self) -> usize {
        self.state as usize / 2
    }

    /// The named groups with their numbers, in the order of the pattern.
    pub fn names(&self) -> impl Iterator<Item = (&[u8], usize)> {
        self.names.iter().map(|(name, number)| (&name[..], *number as usize))
    }

    pub fn is_utf(&self) -> bool {
        self.utf
    }

    /// The name of the last `(*MARK)` on the path of a match.
    pub fn mark(&self, captures: &crate::Captures) -> Option<&[u8]> {
        self.marks.get(captures.register(self.state + MARK)?).map(Vec::as_slice)
    }
}
