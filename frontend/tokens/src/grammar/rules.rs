//! Reads the grammar, whose notation `php.txt` describes.

use std::collections::BTreeMap;

use super::actions::Semantics;
use crate::Kind;

/// A token's number, or from [`FIRST_PHRASE`] on, a phrase that rules define.
pub type Symbol = usize;

pub const FIRST_PHRASE: Symbol = Kind::T_BAD_CHARACTER.0 as usize + 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Associativity {
    Left,
    Right,
    Unchained,
}

pub struct Rule {
    pub result: Symbol,
    pub symbols: Vec<Symbol>,
    /// The symbol whose precedence it has.
    pub binds_like: Option<Symbol>,
    pub semantics: Option<Semantics>,
}

#[derive(Default)]
pub struct Grammar {
    /// The first is for a whole file and its end.
    pub rules: Vec<Rule>,
    /// A higher level binds tighter.
    pub precedence: BTreeMap<Symbol, (usize, Associativity)>,
    phrases: BTreeMap<&'static str, Symbol>,
}

impl Grammar {
    pub fn php() -> Self {
        let mut grammar = Self::default();
        let (start, file) = (grammar.symbol("start"), grammar.symbol("file"));
        grammar.add(start, vec![file, Kind::END.0.into()]);
        let mut phrase = "";
        for (number, line) in include_str!("php.txt").lines().enumerate() {
            let words: Vec<_> = line.split_ascii_whitespace().collect();
            match words[..] {
                [] | ["#", ..] => {}
                ["|", ref alternatives @ ..] => grammar.define(phrase, alternatives),
                [name, "=", ref alternatives @ ..] => {
                    phrase = name;
                    grammar.define(phrase, alternatives);
                }
                [grouping, ref operators @ ..] => grammar.rank(number, grouping, operators),
            }
        }
        grammar
    }

    pub fn symbol_count(&self) -> usize {
        FIRST_PHRASE + self.phrases.len()
    }

    fn rank(&mut self, level: usize, grouping: &str, operators: &[&'static str]) {
        let associativity = match grouping {
            "%left" => Associativity::Left,
            "%unchained" => Associativity::Unchained,
            _ => Associativity::Right,
        };
        for operator in operators {
            let symbol = self.symbol(operator);
            self.precedence.insert(symbol, (level, associativity));
        }
    }

    fn define(&mut self, phrase: &'static str, alternatives: &[&'static str]) {
        let result = self.symbol(phrase);
        for words in alternatives.split(|&word| word == "|") {
            let binds_like = words.last().and_then(|word| word.strip_prefix('^')).map(|word| self.symbol(word));
            let words = &words[..words.len() - usize::from(binds_like.is_some())];
            let symbols = words.iter().map(|word| self.symbol(word)).collect();
            let rule = self.add(result, symbols);
            rule.binds_like = binds_like.or(rule.binds_like);
            rule.semantics = Semantics::of(phrase).filter(|_| !words.is_empty());
        }
    }

    fn add(&mut self, result: Symbol, symbols: Vec<Symbol>) -> &mut Rule {
        let binds_like = symbols.iter().copied().rfind(|&symbol| symbol < FIRST_PHRASE);
        let index = self.rules.len();
        self.rules.push(Rule { result, symbols, binds_like, semantics: None });
        &mut self.rules[index]
    }

    fn symbol(&mut self, word: &'static str) -> Symbol {
        if let Some(symbol) = self.phrases.get(word).copied().or_else(|| token(word)) {
            return symbol;
        }
        let phrase = self.symbol_count();
        self.phrases.insert(word, phrase);
        let alternatives = if let Some(inner) = word.strip_suffix('?') {
            vec![vec![], vec![self.symbol(inner)]]
        } else if let Some(inner) = word.strip_suffix('*') {
            vec![vec![], vec![phrase, self.symbol(inner)]]
        } else if let Some((inner, separator)) = word.split_once('%') {
            let inner = self.symbol(inner);
            vec![vec![inner], vec![phrase, separator.as_bytes()[0].into(), inner]]
        } else {
            Vec::new()
        };
        for symbols in alternatives {
            self.add(phrase, symbols);
        }
        phrase
    }
}

fn token(word: &str) -> Option<Symbol> {
    let spelling = word.strip_prefix('\'').and_then(|word| word.strip_suffix('\''));
    if spelling.is_none() && !word.starts_with("T_") {
        return None;
    }
    let named = Kind::named().find(|kind| kind.name() == Some(word) || Some(kind.text()) == spelling);
    named.map(|kind| kind.0.into()).or_else(|| spelling.map(|spelling| spelling.as_bytes()[0].into()))
}
