//! The locals that are live after each site of a function: a backward pass over its blocks, repeated until no loop
//! learns more.

use std::collections::{HashMap, HashSet};

use walrus::ir::{Instr, InstrLocId, InstrSeqId};
use walrus::{LocalFunction, LocalId};

use super::sites::{Suspending, nested};

/// A set of locals, by their numbers in [`Analysis::locals`].
#[derive(Clone, Default)]
struct Set(Vec<u64>);

impl Set {
    fn put(&mut self, number: usize, present: bool) {
        if self.0.len() <= number / 64 {
            self.0.resize(number / 64 + 1, 0);
        }
        let (word, bit) = (&mut self.0[number / 64], 1 << (number % 64));
        *word = if present { *word | bit } else { *word & !bit };
    }

    /// Returns whether anything was new.
    fn add_all(&mut self, other: &Self) -> bool {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        let mut grew = false;
        for (word, more) in self.0.iter_mut().zip(&other.0) {
            grew |= more & !*word != 0;
            *word |= more;
        }
        grew
    }

    fn numbers(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(|(index, word)| (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| index * 64 + bit))
    }
}

pub struct Sites {
    /// By the position of the call.
    live: HashMap<u32, Vec<LocalId>>,
    /// The sequences with a site somewhere in them.
    holders: HashSet<InstrSeqId>,
}

impl Sites {
    pub fn of(function: &LocalFunction, suspending: &Suspending) -> Self {
        let mut analysis = Analysis {
            function,
            suspending,
            locals: Vec::new(),
            numbers: HashMap::new(),
            labels: HashMap::new(),
            grew: true,
            sites: Self { live: HashMap::new(), holders: HashSet::new() },
        };
        while std::mem::take(&mut analysis.grew) {
            analysis.block(function.entry_block(), Set::default());
        }
        analysis.sites
    }

    /// `None` if the instruction there is no site.
    pub fn live_after(&self, location: InstrLocId) -> Option<&[LocalId]> {
        self.live.get(&location.data()).map(Vec::as_slice)
    }

    pub fn any_inside(&self, instruction: &Instr) -> bool {
        nested(instruction).any(|sequence| self.holders.contains(&sequence))
    }
}

struct Analysis<'a> {
    function: &'a LocalFunction,
    suspending: &'a Suspending,
    locals: Vec<LocalId>,
    numbers: HashMap<LocalId, usize>,
    /// What is live where a branch to each label lands.
    labels: HashMap<InstrSeqId, Set>,
    grew: bool,
    sites: Sites,
}

impl Analysis<'_> {
    fn block(&mut self, id: InstrSeqId, after: Set) -> Set {
        self.labels.insert(id, after.clone());
        let before = self.sequence(id, after);
        self.labels.remove(&id);
        before
    }

    fn sequence(&mut self, id: InstrSeqId, mut live: Set) -> Set {
        let instructions = &self.function.block(id).instrs;
        for (index, (instruction, location)) in instructions.iter().enumerate().rev() {
            match instruction {
                Instr::LocalGet(get) => live.put(self.number(get.local), true),
                Instr::LocalSet(set) => live.put(self.number(set.local), false),
                Instr::LocalTee(tee) => live.put(self.number(tee.local), false),
                Instr::Return(_) | Instr::Unreachable(_) => live = Set::default(),
                Instr::Br(branch) => live = self.at_labels(Set::default(), &[branch.block]),
                Instr::BrIf(branch) => live = self.at_labels(live, &[branch.block]),
                Instr::BrOnNull(branch) => live = self.at_labels(live, &[branch.block]),
                Instr::BrOnNonNull(branch) => live = self.at_labels(live, &[branch.block]),
                Instr::BrTable(table) => {
                    live = self.at_labels(self.at_labels(Set::default(), &table.blocks), &[table.default])
                }
                Instr::Block(block) => live = self.block(block.seq, live),
                Instr::IfElse(arms) => {
                    let otherwise = self.block(arms.alternative, live.clone());
                    live = self.block(arms.consequent, live);
                    live.add_all(&otherwise);
                }
                Instr::Loop(body) => {
                    live = self.sequence(body.seq, live);
                    self.grew |= self.labels.entry(body.seq).or_default().add_all(&live);
                }
                _ if self.suspending.is_site_at(instructions, index) => {
                    self.sites.live.insert(location.data(), live.numbers().map(|number| self.locals[number]).collect());
                    self.sites.holders.insert(id);
                }
                _ => {}
            }
            if self.sites.any_inside(instruction) {
                self.sites.holders.insert(id);
            }
        }
        live
    }

    fn at_labels(&self, mut live: Set, labels: &[InstrSeqId]) -> Set {
        for set in labels.iter().filter_map(|label| self.labels.get(label)) {
            live.add_all(set);
        }
        live
    }

    fn number(&mut self, local: LocalId) -> usize {
        *self.numbers.entry(local).or_insert_with(|| {
            self.locals.push(local);
            self.locals.len() - 1
        })
    }
}
