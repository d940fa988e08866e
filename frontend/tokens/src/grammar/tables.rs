//! Builds LALR(1) tables: the LR(0) states, then what can follow each phrase from each state, to a fixed point.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use super::rules::{Associativity, FIRST_PHRASE, Grammar, Rule, Symbol};
use crate::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// To this state.
    Shift(u16),
    /// By this rule.
    Reduce(u16),
    Fail,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct TokenSet([u64; FIRST_PHRASE.div_ceil(64)]);

impl TokenSet {
    fn insert(&mut self, token: Symbol) {
        self.0[token / 64] |= 1 << (token % 64);
    }

    fn tokens(self) -> impl Iterator<Item = Symbol> {
        (0..FIRST_PHRASE).filter(move |token| self.0[token / 64] >> (token % 64) & 1 != 0)
    }

    /// Returns whether it grew.
    fn add(&mut self, other: Self) -> bool {
        let before = *self;
        self.0.iter_mut().zip(other.0).for_each(|(word, more)| *word |= more);
        *self != before
    }
}

/// A rule, and how many of its symbols have been seen.
type Item = (usize, usize);

pub struct Tables {
    grammar: Grammar,
    /// By state and symbol. For a phrase, `Shift` is where to go once it is reduced.
    actions: Vec<Vec<Action>>,
    /// What each state does in place of `Fail`, except on an operator that does not chain.
    defaults: Vec<Action>,
    unchained: Vec<(u16, Symbol)>,
}

impl Tables {
    pub fn new() -> Self {
        let grammar = Grammar::php();
        let mut rules_of = vec![Vec::new(); grammar.symbol_count()];
        grammar.rules.iter().enumerate().for_each(|(index, rule)| rules_of[rule.result].push(index));
        let mut tables = Self { grammar, actions: Vec::new(), defaults: Vec::new(), unchained: Vec::new() };
        tables.add_states(&rules_of);
        for (state, reductions) in tables.lookaheads(&rules_of).into_iter().enumerate() {
            tables.add_reductions(state as u16, reductions);
        }
        tables
    }

    pub fn rule(&self, index: u16) -> &Rule {
        &self.grammar.rules[usize::from(index)]
    }

    pub fn action(&self, state: u16, token: Kind) -> Action {
        match self.actions[usize::from(state)][usize::from(token.0)] {
            Action::Fail if self.unchained.binary_search(&(state, token.0.into())).is_err() => {
                self.defaults[usize::from(state)]
            }
            action => action,
        }
    }

    /// The state that follows a symbol which `state` can take.
    pub fn after(&self, state: u16, symbol: Symbol) -> u16 {
        match self.actions[usize::from(state)][symbol] {
            Action::Shift(next) => next,
            _ => unreachable!("a state has a transition for each symbol of its items"),
        }
    }

    pub fn expected(&self, state: u16) -> Vec<Kind> {
        let row = &self.actions[usize::from(state)];
        (0..FIRST_PHRASE).filter(|&token| row[token] != Action::Fail).map(|token| Kind(token as u16)).collect()
    }

    fn add_states(&mut self, rules_of: &[Vec<usize>]) {
        let mut kernels: Vec<Vec<Item>> = vec![vec![(0, 0)]];
        let mut numbers = BTreeMap::<Vec<Item>, u16>::new();
        let (mut items, mut successors) = (Vec::new(), vec![Vec::new(); rules_of.len()]);
        while let Some(kernel) = kernels.get(self.actions.len()) {
            items.extend(kernel);
            while let Some((rule, seen)) = items.pop() {
                let Some(&symbol) = self.grammar.rules[rule].symbols.get(seen) else { continue };
                if successors[symbol].is_empty() {
                    items.extend(rules_of[symbol].iter().map(|&rule| (rule, 0)));
                }
                successors[symbol].push((rule, seen + 1));
            }
            let transition = |kernel: &mut Vec<Item>| {
                if kernel.is_empty() {
                    return Action::Fail;
                }
                kernel.sort_unstable();
                let number = numbers.get(kernel).copied().unwrap_or_else(|| {
                    numbers.insert(kernel.clone(), kernels.len() as u16);
                    kernels.push(kernel.clone());
                    kernels.len() as u16 - 1
                });
                kernel.clear();
                Action::Shift(number)
            };
            self.actions.push(successors.iter_mut().map(transition).collect());
        }
    }

    /// For each rule and each of its symbols: the tokens that can start the rest, and whether the rest can be empty.
    fn rests(&self) -> Vec<Vec<(TokenSet, bool)>> {
        let mut starts = vec![(TokenSet::default(), false); self.grammar.symbol_count()];
        (0..FIRST_PHRASE).for_each(|token| starts[token].0.insert(token));
        let start_of = |starts: &[(TokenSet, bool)], symbols: &[Symbol]| {
            let mut first = TokenSet::default();
            let can_be_empty = symbols.iter().all(|&symbol| {
                first.add(starts[symbol].0);
                starts[symbol].1
            });
            (first, can_be_empty)
        };
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for rule in &self.grammar.rules {
                let ((first, can_be_empty), known) = (start_of(&starts, &rule.symbols), &mut starts[rule.result]);
                grew |= known.0.add(first) | (can_be_empty && !std::mem::replace(&mut known.1, true));
            }
        }
        let rests =
            |rule: &Rule| (1..=rule.symbols.len()).map(|seen| start_of(&starts, &rule.symbols[seen..])).collect();
        self.grammar.rules.iter().map(rests).collect()
    }

    /// For each state, the rules that end in it and the tokens that can follow them there.
    fn lookaheads(&self, rules_of: &[Vec<usize>]) -> Vec<BTreeMap<usize, TokenSet>> {
        let phrases = FIRST_PHRASE..rules_of.len();
        let is_begun = |state: u16, phrase: Symbol| {
            self.actions[usize::from(state)][phrase] != Action::Fail || (state, phrase) == (0, FIRST_PHRASE)
        };
        // Few states begin each phrase, and only those pairs get a set.
        let (mut slots, mut count) = (Vec::new(), 0);
        for state in 0..self.actions.len() as u16 {
            for phrase in phrases.clone() {
                slots.push(count);
                count += u16::from(is_begun(state, phrase));
            }
        }
        let slot = |state: u16, phrase: Symbol| slots[usize::from(state) * phrases.len() + phrase - FIRST_PHRASE];
        let (rests, mut inheritances, mut endings) = (self.rests(), Vec::new(), Vec::new());
        let mut follows = vec![TokenSet::default(); count.into()];
        for origin in 0..self.actions.len() as u16 {
            for &index in
                phrases.clone().filter(|&phrase| is_begun(origin, phrase)).flat_map(|phrase| &rules_of[phrase])
            {
                let (rule, mut state) = (&self.grammar.rules[index], origin);
                for (&symbol, &(first, can_be_empty)) in rule.symbols.iter().zip(&rests[index]) {
                    if symbol >= FIRST_PHRASE {
                        follows[usize::from(slot(state, symbol))].add(first);
                        inheritances.extend(can_be_empty.then(|| (slot(origin, rule.result), slot(state, symbol))));
                    }
                    state = self.after(state, symbol);
                }
                endings.push((state, index as u16, slot(origin, rule.result)));
            }
        }
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for &(from, to) in &inheritances {
                let inherited = follows[usize::from(from)];
                grew |= follows[usize::from(to)].add(inherited);
            }
        }
        let mut reductions = vec![BTreeMap::<_, TokenSet>::new(); self.actions.len()];
        for (state, rule, slot) in endings {
            reductions[usize::from(state)].entry(rule.into()).or_default().add(follows[usize::from(slot)]);
        }
        reductions
    }

    /// The reduction that most tokens call for becomes the state's default.
    fn add_reductions(&mut self, state: u16, reductions: BTreeMap<usize, TokenSet>) {
        let (row, precedence) = (&mut self.actions[usize::from(state)], &self.grammar.precedence);
        for (&rule, lookahead) in &reductions {
            let own = self.grammar.rules[rule].binds_like.and_then(|symbol| precedence.get(&symbol));
            for token in lookahead.tokens() {
                let contest = own.zip(precedence.get(&token)).map(|(own, other)| (own.0.cmp(&other.0), own.1));
                match (row[token], contest) {
                    (Action::Fail, _)
                    | (Action::Shift(_), Some((Ordering::Greater, _) | (Ordering::Equal, Associativity::Left))) => {
                        row[token] = Action::Reduce(rule as u16);
                    }
                    (Action::Shift(_), Some((Ordering::Equal, Associativity::Unchained))) => {
                        row[token] = Action::Fail;
                        self.unchained.push((state, token));
                    }
                    _ => {}
                }
            }
        }
        let candidates = reductions.keys().map(|&rule| Action::Reduce(rule as u16));
        let default =
            candidates.min_by_key(|candidate| Reverse(row.iter().filter(|&action| action == candidate).count()));
        self.defaults.push(default.unwrap_or(Action::Fail));
    }
}
