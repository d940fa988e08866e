//! Turns `data/grammar.txt` into the tables of a scanner.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

const GRAMMAR: &str = "data/grammar.txt";

/// The name and the expanded expression of each token.
fn read_tokens(grammar: &str) -> Vec<(&str, String)> {
    let (mut definitions, mut tokens) = (Vec::<(String, String)>::new(), Vec::new());
    for line in grammar.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (head, body) = line.split_once(' ').unwrap();
        let expand =
            |body: &str| definitions.iter().fold(body.to_string(), |body, (name, value)| body.replace(name, value));
        match head.strip_suffix(':') {
            Some(name) => tokens.push((name, expand(body))),
            None => definitions.push((format!("<{head}>"), format!("(?:{})", expand(&body[2..])))),
        }
    }
    tokens
}

fn main() {
    println!("cargo::rerun-if-changed={GRAMMAR}");
    let grammar = std::fs::read_to_string(GRAMMAR).unwrap();
    let (names, expressions): (Vec<_>, Vec<_>) = read_tokens(&grammar).into_iter().unzip();
    let dfa = dense::Builder::new()
        .configure(dense::Config::new().match_kind(MatchKind::All).start_kind(StartKind::Anchored).accelerate(false))
        .syntax(syntax::Config::new().unicode(false).utf8(false))
        .thompson(thompson::Config::new().utf8(false))
        .build_many(&expressions)
        .unwrap();

    // The automaton reports a match one byte late, so each state is asked what it would report at the end.
    let mut states = vec![dfa.start_state(&start::Config::new().anchored(Anchored::Yes)).unwrap()];
    let mut numbers = HashMap::from([(states[0], 0)]);
    let mut rows = Vec::new();
    while let Some(&state) = states.get(rows.len()) {
        let end = dfa.next_eoi_state(state);
        let matches = if dfa.is_match_state(end) { dfa.match_len(end) } else { 0 };
        let token = (0..matches).map(|index| dfa.match_pattern(end, index).as_usize()).min().map(|index| names[index]);
        let targets = dfa.byte_classes().representatives(..=255u8).map(|unit| {
            let next = dfa.next_state(state, unit.as_u8().unwrap());
            *numbers.entry(next).or_insert_with(|| {
                states.push(next);
                states.len() - 1
            })
        });
        rows.push((token, targets.collect::<Vec<_>>()));
    }
    let rows = minimize(&rows);

    let (mut edges, mut first_edges) = (Vec::new(), Vec::new());
    for (_, targets) in &rows {
        let target = |byte: u8| targets[usize::from(dfa.byte_classes().get(byte))];
        first_edges.push(edges.len());
        edges.extend(
            (0..=255).filter(|&byte| byte == 255 || target(byte) != target(byte + 1)).map(|last| (last, target(last))),
        );
    }
    let dead = rows.iter().enumerate().position(|(state, row)| row.0.is_none() && row.1.iter().all(|&to| to == state));
    let tokens: Vec<_> =
        rows.iter().map(|row| row.0.map_or("None".into(), |name| format!("Some(Token::{name})"))).collect();
    let source = format!(
        "#[derive(Clone, Copy, PartialEq)] pub enum Token {{ {} }}
        const DEAD: u16 = {};
        static TOKENS: &[Option<Token>] = &[{}];
        static FIRST_EDGES: &[u16] = &{first_edges:?};
        static EDGES: &[(u8, u16)] = &{edges:?};",
        Vec::from_iter(BTreeSet::from_iter(names)).join(", "),
        dead.unwrap(),
        tokens.join(", "),
    );
    std::fs::write(Path::new(&std::env::var("OUT_DIR").unwrap()).join("scanner.rs"), source).unwrap();
}

/// A state's token and its successor for each class of byte.
type Row<'a> = (Option<&'a str>, Vec<usize>);

/// Merges the states that no input tells apart, by Moore's algorithm. The start stays first.
fn minimize<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let mut groups = vec![0; rows.len()];
    loop {
        let (mut merged, mut numbers) = (Vec::new(), HashMap::new());
        let refined = rows.iter().map(|(token, targets)| {
            let row: Row = (*token, targets.iter().map(|&target| groups[target]).collect());
            *numbers.entry(row).or_insert_with_key(|row| {
                merged.push(row.clone());
                merged.len() - 1
            })
        });
        let refined: Vec<usize> = refined.collect();
        if refined == groups {
            return merged;
        }
        groups = refined;
    }
}
