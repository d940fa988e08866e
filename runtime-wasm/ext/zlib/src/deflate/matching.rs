//! Finding repeated text. Places that start with three bytes of the same hash are chained, the latest first.

use super::block::{Blocks, MAX_MATCH, MAX_STORED, MIN_MATCH};
use super::{Compression, Flush, Strategy};

const MIN_LOOKAHEAD: usize = MAX_MATCH + MIN_MATCH + 1;
/// Further back than this, the shortest match costs more than its literals.
const TOO_FAR: usize = 4096;
const FIRST_LAZY_LEVEL: usize = 4;

/// How hard a level searches.
#[derive(Clone, Copy)]
struct Tuning {
    /// After a match of this length, only a quarter of the chain is searched for a better one.
    good: usize,
    /// After one of this length, none is. For the greedy levels, the longest match whose places are chained.
    lazy: usize,
    /// A match of this length ends a search.
    nice: usize,
    chain: usize,
}

const LEVELS: [[usize; 4]; 10] = [
    [0, 0, 0, 0],
    [4, 4, 8, 4],
    [4, 5, 16, 8],
    [4, 6, 32, 32],
    [4, 4, 16, 16],
    [8, 16, 32, 32],
    [8, 16, 128, 128],
    [8, 32, 128, 256],
    [32, 128, 258, 1024],
    [32, 258, 258, 4096],
];

#[derive(Clone, Copy)]
struct Match {
    length: usize,
    distance: usize,
}

const NO_MATCH: Match = Match { length: MIN_MATCH - 1, distance: 0 };

fn common_length(one: &[u8], other: &[u8]) -> usize {
    let words = one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0);
    let whole = 8 * words.take_while(|(one, other)| u64::from_le_bytes(**one) == u64::from_le_bytes(**other)).count();
    whole + one[whole..].iter().zip(&other[whole..]).take_while(|(one, other)| one == other).count()
}

pub struct Matcher {
    how: Compression,
    tuning: Tuning,
    /// The size of the window, of which `text` holds up to two.
    size: usize,
    text: Vec<u8>,
    at: usize,
    /// Where the text of the open block starts, unless that has slid out.
    block_start: Option<usize>,
    hash_bits: usize,
    /// By hash, the latest place; and by place, the one before. Zero ends a chain.
    latest: Vec<u16>,
    earlier: Vec<u16>,
    /// The places just before `at` that lacked the bytes for a hash.
    unchained: usize,
    /// What was found one byte back, if that byte is still to be written.
    deferred: Option<Match>,
}

impl Matcher {
    pub fn new(how: Compression) -> Self {
        let [good, lazy, nice, chain] = LEVELS[how.level()];
        let (size, hash_bits) = (1 << how.window_bits(), how.memory as usize + 7);
        Self {
            how,
            tuning: Tuning { good, lazy, nice, chain },
            size,
            text: Vec::new(),
            at: 0,
            block_start: Some(0),
            hash_bits,
            latest: vec![0; 1 << hash_bits],
            earlier: vec![0; size],
            unchained: 0,
            deferred: None,
        }
    }

    /// Takes text that matches may refer to, but that is not written.
    pub fn learn(&mut self, dictionary: &[u8]) {
        if self.how.level != 0 {
            self.text.extend(&dictionary[dictionary.len().saturating_sub(self.size)..]);
            (self.at, self.block_start, self.unchained) = (self.text.len(), Some(self.text.len()), self.text.len());
        }
    }

    pub fn run(&mut self, mut input: &[u8], flush: Flush, blocks: &mut Blocks) {
        let input = &mut input;
        let is_drained = match (self.how.level(), self.how.strategy) {
            (0, _) => return self.store(input, flush, blocks),
            (_, Strategy::HuffmanOnly) => {
                self.consume(input, 1, flush, blocks, |this, blocks| this.take(NO_MATCH, blocks))
            }
            (_, Strategy::Runs) => self.consume(input, MAX_MATCH + 1, flush, blocks, Self::step_by_runs),
            (..FIRST_LAZY_LEVEL, _) => self.consume(input, MIN_LOOKAHEAD, flush, blocks, Self::step_greedily),
            _ => self.consume(input, MIN_LOOKAHEAD, flush, blocks, Self::step_lazily),
        };
        if !is_drained {
            return;
        }
        if self.deferred.take().is_some() {
            blocks.add_literal(self.text[self.at - 1]);
        }
        self.unchained = self.at.min(MIN_MATCH - 1);
        if flush == Flush::Finish || !blocks.is_empty() {
            self.end_block(self.at, blocks, flush == Flush::Finish);
        }
        if flush == Flush::Full {
            *self = Self::new(self.how);
        }
    }

    fn store(&mut self, input: &[u8], flush: Flush, blocks: &mut Blocks) {
        for mut piece in input.chunks(MAX_STORED) {
            if let Some(rest) = piece.split_off(MAX_STORED - self.text.len()..).filter(|rest| !rest.is_empty()) {
                blocks.write_stored(&[&self.text, piece].concat(), false);
                self.text = rest.to_vec();
            } else {
                self.text.extend(piece);
            }
        }
        if flush == Flush::Finish || flush != Flush::None && !self.text.is_empty() {
            blocks.write_stored(&std::mem::take(&mut self.text), flush == Flush::Finish);
        }
    }

    /// Steps while `needed` bytes lie ahead, or to the end for a flush. Gives whether it got there.
    fn consume(
        &mut self,
        input: &mut &[u8],
        needed: usize,
        flush: Flush,
        blocks: &mut Blocks,
        step: impl Fn(&mut Self, &mut Blocks),
    ) -> bool {
        loop {
            if self.ahead() < needed {
                self.fill(input);
                if self.ahead() == 0 || self.ahead() < needed && flush == Flush::None {
                    return flush != Flush::None;
                }
            }
            step(self, blocks);
            if blocks.is_full() {
                self.end_block(self.at - usize::from(self.deferred.is_some()), blocks, false);
            }
        }
    }

    fn end_block(&mut self, end: usize, blocks: &mut Blocks, is_last: bool) {
        blocks.write(self.block_start.replace(end).map(|start| &self.text[start..end]), is_last);
    }

    fn ahead(&self) -> usize {
        self.text.len() - self.at
    }

    fn farthest(&self) -> usize {
        self.size - MIN_LOOKAHEAD
    }

    fn fill(&mut self, input: &mut &[u8]) {
        if self.at >= self.size + self.farthest() {
            self.text.drain(..self.size);
            self.at -= self.size;
            self.block_start = self.block_start.and_then(|start| start.checked_sub(self.size));
            for places in [&mut self.latest, &mut self.earlier] {
                places.iter_mut().for_each(|place| *place = place.saturating_sub(self.size as u16));
            }
        }
        let (taken, rest) = input.split_at(input.len().min(2 * self.size - self.text.len()));
        self.text.extend_from_slice(taken);
        *input = rest;
        while self.unchained > 0 && self.ahead() + self.unchained >= MIN_MATCH {
            self.chain(self.at - self.unchained);
            self.unchained -= 1;
        }
    }

    /// Gives the place before with the same hash, or zero.
    fn chain(&mut self, place: usize) -> usize {
        let Some(bytes) = self.text[place..].first_chunk::<MIN_MATCH>() else { return 0 };
        let shift = self.hash_bits.div_ceil(MIN_MATCH);
        let hash = bytes.iter().fold(0, |hash, &byte| hash << shift ^ usize::from(byte)) & (self.latest.len() - 1);
        let before = std::mem::replace(&mut self.latest[hash], place as u16);
        self.earlier[place & (self.size - 1)] = before;
        before.into()
    }

    /// The longest match along the chain from `candidate`, if one is longer than `to_beat`.
    fn search(&self, mut candidate: usize, to_beat: usize) -> Match {
        let wanted = &self.text[self.at..][..self.ahead().min(MAX_MATCH)];
        if candidate == 0 || self.at - candidate > self.farthest() || to_beat >= wanted.len() {
            return NO_MATCH;
        }
        let (mut best, mut longest) = (NO_MATCH, to_beat);
        let (limit, nice) = (self.at.saturating_sub(self.farthest()), self.tuning.nice.min(wanted.len()));
        for _ in 0..self.tuning.chain >> if to_beat >= self.tuning.good { 2 } else { 0 } {
            let text = &self.text[candidate..];
            if text[longest] == wanted[longest] && text[longest - 1] == wanted[longest - 1] {
                let length = common_length(text, wanted);
                if length > longest {
                    (best, longest) = (Match { length, distance: self.at - candidate }, length);
                    if length >= nice {
                        break;
                    }
                }
            }
            candidate = self.earlier[candidate & (self.size - 1)].into();
            if candidate <= limit {
                break;
            }
        }
        best
    }

    /// Writes the match, or else the next byte.
    fn take(&mut self, found: Match, blocks: &mut Blocks) {
        if found.length >= MIN_MATCH {
            blocks.add_match(found.length, found.distance);
            self.at += found.length;
        } else {
            blocks.add_literal(self.text[self.at]);
            self.at += 1;
        }
    }

    fn step_by_runs(&mut self, blocks: &mut Blocks) {
        let wanted = &self.text[self.at..][..self.ahead().min(MAX_MATCH)];
        let length = self.at.checked_sub(1).map_or(0, |before| common_length(&self.text[before..], wanted));
        self.take(Match { length, distance: 1 }, blocks);
    }

    fn step_greedily(&mut self, blocks: &mut Blocks) {
        let (start, candidate) = (self.at, self.chain(self.at));
        let found = self.search(candidate, NO_MATCH.length);
        self.take(found, blocks);
        if found.length <= self.tuning.lazy && self.ahead() >= MIN_MATCH {
            (start + 1..self.at).for_each(|place| _ = self.chain(place));
        }
    }

    /// A match is written only if the next byte starts no longer one.
    fn step_lazily(&mut self, blocks: &mut Blocks) {
        let (before, candidate) = (self.deferred.unwrap_or(NO_MATCH), self.chain(self.at));
        let mut found = if before.length < self.tuning.lazy { self.search(candidate, before.length) } else { NO_MATCH };
        let is_filtered = self.how.strategy == Strategy::Filtered && found.length <= 5;
        if is_filtered || found.length == MIN_MATCH && found.distance > TOO_FAR {
            found = NO_MATCH;
        }
        if before.length >= MIN_MATCH && found.length <= before.length {
            blocks.add_match(before.length, before.distance);
            let end = self.at - 1 + before.length;
            (self.at + 1..end).for_each(|place| _ = self.chain(place));
            (self.at, self.deferred) = (end, None);
        } else {
            if self.deferred.replace(found).is_some() {
                blocks.add_literal(self.text[self.at - 1]);
            }
            self.at += 1;
        }
    }
}
