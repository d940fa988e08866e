//! Runs a program from one position.

use super::{Captures, MatchError, Search, UNSET, text};
use crate::program::{CALLS_END, CURRENT_CALL, Fork, Inst, MARK, MEMOS, Pc, Regex, Register, Run};
use crate::table::{FIRST, SECOND, Word};
use crate::unicode;

/// Bounds the choices, the trail and the call records, to some tens of megabytes together.
const MAX_ENTRIES: usize = 1 << 20;

/// A point to come back to.
#[derive(Clone, Copy)]
pub struct Choice {
    pc: Pc,
    at: u32,
    /// For the instruction at `pc`: how far a repeat may still go, or which branches are left.
    bound: u32,
    trail: u32,
}

/// The exits of a run that a search has tried, or is trying: those from `first` to `last`.
#[derive(Clone, Copy, Default)]
pub struct Memo {
    search: u64,
    first: usize,
    last: usize,
}

pub enum Outcome {
    Matched,
    RetryFrom(usize),
    Committed,
    Error(MatchError),
}

impl Outcome {
    /// From the start of a character.
    #[inline(always)]
    pub fn retry(regex: &Regex, subject: &[u8], mut from: usize) -> Self {
        while regex.utf && subject.get(from).is_some_and(|&byte| unicode::is_continuation(byte)) {
            from += 1;
        }
        Self::RetryFrom(from)
    }
}

/// One attempt. What few steps need is kept here, to leave the processor's registers to the rest.
pub struct Machine<'a> {
    regex: &'a Regex,
    subject: &'a [u8],
    search: &'a Search,
    state: &'a mut Captures,
    /// For the instruction that is next, what [`Choice::bound`] says.
    bound: u32,
    /// Where the next attempt can start.
    retry_from: usize,
    /// Like PCRE2, this counts the attempt and each greedy run as well as each return to a choice.
    steps_left: i64,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn new(regex: &'a Regex, subject: &'a [u8], search: &'a Search, state: &'a mut Captures) -> Self {
        let limit = search.backtrack_limit.min(regex.settings.backtrack_limit.unwrap_or(u32::MAX));
        state.choices.clear();
        while state.untrailed > 0 {
            state.untrailed -= 1;
            state.registers[state.untrailed] = UNSET;
        }
        let mut machine =
            Self { regex, subject, search, state, bound: 0, retry_from: 0, steps_left: i64::from(limit) - 1 };
        machine.undo(0);
        machine
    }

    #[inline(always)]
    fn get(&self, register: Register) -> u32 {
        self.state.registers[register as usize]
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: u32) {
        let old = std::mem::replace(&mut self.state.registers[register as usize], value);
        self.state.trail.push((register, old));
    }

    #[inline(always)]
    fn undo(&mut self, length: usize) {
        while self.state.trail.len() > length
            && let Some((register, old)) = self.state.trail.pop()
        {
            self.state.registers[register as usize] = old;
        }
    }

    #[inline(always)]
    fn push(&mut self, pc: usize, at: usize, bound: u32) {
        self.state.choices.push(Choice { pc: pc as Pc, at: at as u32, bound, trail: self.state.trail.len() as u32 });
    }

    /// The run's memo, if it has one from this search.
    #[inline(always)]
    fn memo(&mut self, run: &Run) -> Option<&mut Memo> {
        let Captures { memos, search, .. } = &mut *self.state;
        Some(&mut memos[usize::from(run.memo?) % MEMOS]).filter(|memo| memo.search == *search)
    }

    #[inline(always)]
    fn has_failed_from(&mut self, run: &Run, at: usize) -> bool {
        self.memo(run).is_some_and(|memo| (memo.first..=memo.last).contains(&at))
    }

    #[inline(always)]
    fn remember(&mut self, run: &Run, first: usize, last: usize) {
        if let Some(index) = run.memo {
            self.state.memos[usize::from(index) % MEMOS] = Memo { search: self.state.search, first, last };
        }
    }

    /// Finds the first of the candidates that the next bytes allow, and leaves a choice at `retry` if another may do.
    #[inline(always)]
    fn enter_branch(&mut self, fork: &Fork, candidates: u32, retry: usize, at: usize) -> Option<Pc> {
        let bytes = Word::load(self.subject, at);
        let first_allowed = |mut left: u32| loop {
            let branch = fork.branches.get(left.trailing_zeros() as usize)?;
            if branch.head.accepts(bytes) {
                break Some((branch.start, left));
            }
            left &= left - 1;
        };
        let (start, left) = first_allowed(candidates)?;
        if let Some((_, left)) = first_allowed(left & (left - 1)) {
            self.push(retry, at, left);
        }
        Some(start)
    }

    /// Drops the choices above the latest one for `pc`.
    fn unwind(&mut self, pc: Pc) {
        let kept = self.state.choices.iter().rposition(|choice| choice.pc == pc).map_or(0, |index| index + 1);
        self.state.choices.truncate(kept);
    }

    /// PCRE2's interpreter takes a frame to start, for each choice and for each group entered, which is two writes here.
    #[inline(never)]
    fn exceeded_limit(&self) -> Option<MatchError> {
        let Captures { choices, trail, calls, .. } = &*self.state;
        if 1 + choices.len() + trail.len() / 2 >= self.search.depth_limit as usize {
            return Some(MatchError::DepthLimit);
        }
        (choices.len().max(trail.len() / 2).max(calls.len() / 4) >= MAX_ENTRIES).then_some(MatchError::StackLimit)
    }

    #[inline(never)]
    pub fn attempt(&mut self, start: usize) -> Outcome {
        let (regex, subject) = (self.regex, self.subject);
        let (code, tables) = (&regex.code[..], &regex.tables[..]);
        let (mut pc, mut at) = (0, start);
        self.retry_from = start + 1;
        self.state.registers[0] = start as u32;
        loop {
            // An instruction that succeeds continues this loop; one that fails leaves the `match`.
            macro_rules! proceed {
                ($steps:expr, $at:expr) => {{
                    (pc, at) = (pc + $steps, $at);
                    continue;
                }};
            }
            macro_rules! proceed_if_some {
                ($end:expr) => {
                    if let Some(end) = $end {
                        proceed!(1, end)
                    }
                };
            }
            macro_rules! jump {
                ($target:expr) => {{
                    pc = $target as usize;
                    continue;
                }};
            }
            match code[pc] {
                Inst::Byte(byte) => proceed_if_some!((subject.get(at) == Some(&byte)).then_some(at + 1)),
                Inst::Word { ref word, length } => {
                    if at + usize::from(length) <= subject.len() && word.accepts(Word::load(subject, at)) {
                        proceed!(1, at + usize::from(length))
                    }
                }
                Inst::Set(table) => {
                    if subject.get(at).is_some_and(|&byte| tables[table as usize].is_first(byte)) {
                        proceed!(1, at + 1)
                    }
                }
                Inst::Class(class) => proceed_if_some!(text::class_member_end(regex, class, subject, at)),
                Inst::Grapheme => proceed_if_some!(text::grapheme_end(subject, at, regex.utf)),
                Inst::Assert(assertion) => {
                    proceed_if_some!(text::holds(assertion, subject, at, self.search.start, regex.utf).then_some(at))
                }
                Inst::Peek { table, behind, negated } => {
                    let byte = subject.get(at.wrapping_sub(behind.into()));
                    if byte.is_some_and(|&byte| tables[table as usize].is_first(byte)) != negated {
                        proceed!(1, at)
                    }
                }
                Inst::Possessive { ref run, steps } => {
                    let (end, count) = text::run_end(regex, run, subject, at);
                    if run.leading {
                        self.retry_from = self.retry_from.max(end);
                    }
                    if count >= run.min.into() {
                        proceed!(usize::from(steps), end)
                    }
                }
                Inst::Greedy(ref run) | Inst::Lazy(ref run) if self.has_failed_from(run, at) => {}
                Inst::Greedy(ref run) => {
                    let (end, count) = text::run_end(regex, run, subject, at);
                    if run.leading {
                        self.retry_from = self.retry_from.max(end);
                    }
                    if count >= run.min.into() {
                        let floor = match end - at == count {
                            true => at + usize::from(run.min),
                            false => text::take_members(regex, run, subject, at, run.min.into()).0,
                        };
                        self.bound = floor as u32;
                        self.steps_left -= 1;
                        let untried_end =
                            self.memo(run).filter(|memo| memo.last == end).map_or(end + 1, |memo| memo.first);
                        if floor < untried_end {
                            self.remember(run, floor, end);
                            proceed!(1, untried_end - 1)
                        }
                    }
                }
                Inst::GiveBack(table) => {
                    let table = &tables[table as usize];
                    if let Some(end) = (self.bound as usize..at + 1).rfind(|&end| text::can_follow(table, subject, end))
                    {
                        if end > self.bound as usize {
                            self.push(pc, end - 1, self.bound);
                        }
                        proceed!(1, end)
                    }
                }
                Inst::Lazy(ref run) => {
                    let (end, count) = text::take_members(regex, run, subject, at, run.min.into());
                    if count == run.min.into() {
                        self.bound = run.max - count as u32;
                        self.remember(run, end, end);
                        proceed!(1, end)
                    }
                }
                Inst::TakeMore(ref run) => {
                    let table = &tables[run.table as usize];
                    let (exit, left) = text::next_exit(regex, run, subject, at, self.bound);
                    if run.leading {
                        self.retry_from = self.retry_from.max(exit);
                    }
                    if let Some(memo) = self.memo(run) {
                        memo.last = exit;
                    }
                    if text::can_follow(table, subject, exit) {
                        if left > 0
                            && let Some(next) = text::step(regex, run, table, subject, exit)
                        {
                            self.push(pc, next, left - 1);
                        }
                        proceed!(1, exit)
                    }
                }
                Inst::Jump(target) => jump!(target),
                Inst::Split { table, first, second } => {
                    let ways = subject.get(at).map_or(FIRST | SECOND, |&b| tables[table as usize].entry(b));
                    // Every loop passes a split, so the stacks cannot outgrow their bound by much.
                    if self.state.choices.len() + self.state.trail.len() >= MAX_ENTRIES
                        && let Some(error) = self.exceeded_limit()
                    {
                        return Outcome::Error(error);
                    }
                    if ways & FIRST != 0 {
                        if ways & SECOND != 0 {
                            self.push(second as usize, at, 0);
                        }
                        jump!(first)
                    } else if ways & SECOND != 0 {
                        jump!(second)
                    }
                }
                Inst::Fork(fork) => {
                    let fork = &regex.forks[fork as usize];
                    let candidates = subject.get(at).map_or(!0, |&byte| fork.candidates[usize::from(byte)]);
                    if let Some(start) = self.enter_branch(fork, candidates, pc + 1, at) {
                        jump!(start)
                    }
                }
                Inst::NextBranch(fork) => {
                    if let Some(start) = self.enter_branch(&regex.forks[fork as usize], self.bound, pc, at) {
                        jump!(start)
                    }
                }
                Inst::Save(register) => {
                    self.set(register, at as u32);
                    proceed!(1, at)
                }
                Inst::Close { group, start } => {
                    self.set(2 * group, self.get(start));
                    self.set(2 * group + 1, at as u32);
                    proceed!(1, at)
                }
                Inst::IfAt(register, target) => {
                    jump!(if self.get(register) == at as u32 { target } else { pc as Pc + 1 })
                }
                Inst::Restore(register) => proceed!(1, self.get(register) as usize),
                Inst::Choice => {
                    self.push(pc + 1, at, 0);
                    proceed!(2, at)
                }
                Inst::Cut { choice, rewind } => {
                    self.unwind(choice);
                    let began = self.state.choices.pop().filter(|_| rewind);
                    proceed!(1, began.map_or(at, |choice| choice.at as usize))
                }
                Inst::Unwind(choice) => self.unwind(choice),
                Inst::Back { min, max } => {
                    let mut moved = 0;
                    while moved < max
                        && let Some(previous) = unicode::previous(subject, at, regex.utf)
                    {
                        (at, moved) = (previous, moved + 1);
                    }
                    if moved >= min {
                        self.bound = moved - min;
                        proceed!(1, at)
                    }
                }
                Inst::BackLess => {
                    if self.bound > 0
                        && let Some((_, next)) = unicode::decode(subject, at, regex.utf)
                    {
                        self.push(pc, next, self.bound - 1);
                    }
                    proceed!(1, at)
                }
                Inst::Backreference { groups, caseless } => proceed_if_some!(
                    self.captured(groups).and_then(|text| text::repetition_end(regex, text, caseless, subject, at))
                ),
                Inst::IfCaptured { groups, otherwise } => {
                    jump!(if self.is_captured(groups) { pc as Pc + 1 } else { otherwise })
                }
                Inst::Call(subroutine) => {
                    if let Some(error) = self.exceeded_limit() {
                        return Outcome::Error(error);
                    }
                    jump!(self.call(subroutine, pc as Pc + 1))
                }
                Inst::Return => jump!(self.return_from_call()),
                Inst::Mark(mark) => {
                    self.set(regex.state + MARK, mark);
                    proceed!(1, at)
                }
                Inst::Commit => return Outcome::Committed,
                Inst::Prune => break,
                Inst::Skip => {
                    self.retry_from = self.retry_from.max(at);
                    break;
                }
                Inst::SkipToMark(mark) => {
                    let sets_it = |choice: &&Choice| matches!(code[choice.pc as usize], Inst::Marked(m) if m == mark);
                    if let Some(choice) = self.state.choices.iter().rfind(sets_it) {
                        self.retry_from = self.retry_from.max(choice.at as usize);
                        break;
                    }
                }
                Inst::Marked(_) | Inst::Fail => {}
                Inst::Match => {
                    if self.get(0) != at as u32 || regex.accepts_empty(self.search, at) {
                        self.state.registers[1] = at as u32;
                        if self.search.depth_limit == u32::MAX {
                            return Outcome::Matched;
                        }
                        return self.exceeded_limit().map_or(Outcome::Matched, Outcome::Error);
                    }
                }
            }
            let Some(choice) = self.state.choices.pop() else { break };
            if self.steps_left <= 0 {
                return Outcome::Error(MatchError::BacktrackLimit);
            }
            self.steps_left -= 1;
            self.undo(choice.trail as usize);
            (pc, at, self.bound) = (choice.pc as usize, choice.at as usize, choice.bound);
        }
        Outcome::retry(regex, subject, self.retry_from)
    }

    #[inline(never)]
    fn is_captured(&self, groups: u32) -> bool {
        self.regex.references[groups as usize].iter().any(|group| self.get(2 * group + 1) != UNSET)
    }

    /// The text of the first of the groups that is set.
    #[inline(never)]
    fn captured(&self, groups: u32) -> Option<&'a [u8]> {
        let span = self.regex.references[groups as usize].iter().find_map(|&group| self.state.group(group as usize))?;
        self.subject.get(span)
    }

    /// Records the caller's record, the return address, the subroutine and its registers. Records outlive their calls,
    /// since backtracking can go back into one.
    #[inline(never)]
    fn call(&mut self, index: u32, return_to: Pc) -> Pc {
        let (state, subroutine) = (self.regex.state, &self.regex.subroutines[index as usize]);
        let record = self.state.register(state + CALLS_END).unwrap_or(0);
        let caller = self.get(state + CURRENT_CALL);
        let Captures { calls, registers, .. } = &mut *self.state;
        calls.truncate(record);
        calls.extend([caller, return_to, index]);
        for range in &subroutine.registers {
            calls.extend_from_slice(&registers[range.start as usize..range.end as usize]);
        }
        self.set(state + CURRENT_CALL, record as u32);
        self.set(state + CALLS_END, self.state.calls.len() as u32);
        subroutine.entry
    }

    #[inline(never)]
    fn return_from_call(&mut self) -> Pc {
        let regex = self.regex;
        let record = self.get(regex.state + CURRENT_CALL) as usize;
        let [caller, return_to, index] = std::array::from_fn(|field| self.state.calls[record + field]);
        let registers = regex.subroutines[index as usize].registers.iter().cloned().flatten();
        for (slot, register) in (record + 3..).zip(registers) {
            if self.get(register) != self.state.calls[slot] {
                self.set(register, self.state.calls[slot]);
            }
        }
        self.set(regex.state + CURRENT_CALL, caller);
        return_to
    }
}
