//! Turns a parsed pattern into a program.
//!
//! Each node is compiled knowing its *follow* set: the bytes with which the rest of the match can begin. A choice that the
//! next byte rules out is then never pushed, and a repeat that nothing could make give back becomes possessive.

mod branches;
mod control;
mod facts;
mod repeat;
mod start;
mod tidy;

use crate::CompileError;
use crate::ast::{Node, Pattern};
use crate::program::{Inst, Pc, Regex, Register, STATE_REGISTERS, TableId};
use crate::set::{ByteSet, CharSet};
use crate::sieve::Sieve;
use crate::table::{Sets, Table, Word};
use control::Scope;
use facts::Facts;

type Result<T = ()> = std::result::Result<T, CompileError>;

/// Counted repeats of groups are unrolled, as in PCRE2, so the work needs a bound.
const MAX_NODES: u32 = 120_000;
const TOO_LARGE: CompileError = CompileError { message: "regular expression is too large", offset: 0 };
/// Stands for a target that is not known yet.
const LATER: Pc = Pc::MAX;

struct Compiler<'a> {
    facts: &'a Facts<'a>,
    regex: Regex,
    /// The sets behind each table.
    table_sets: Vec<Sets>,
    /// The group of each subroutine.
    called: Vec<u32>,
    leading_repeat: Option<&'a Node>,
    scope: Scope,
    nodes: u32,
    memos: u8,
}

pub fn compile(pattern: Pattern, anchored: bool) -> Result<Regex> {
    let facts = Facts::new(&pattern);
    let allowed = start::allowed_bytes(&facts);
    let state = 2 * (pattern.groups + 1);
    let regex = Regex {
        code: Vec::new(),
        tables: Vec::new(),
        classes: Vec::new(),
        forks: Vec::new(),
        subroutines: Vec::new(),
        references: Vec::new(),
        marks: Vec::new(),
        names: Vec::new(),
        state,
        registers: state + STATE_REGISTERS,
        anchored: anchored || start::is_anchored(&pattern.root),
        sieve: Sieve::new(&allowed),
        is_straight: false,
        landmark: None,
        required: None,
        min_length: if facts.always_advances(&pattern.root) { facts.length(&pattern.root).0 as usize } else { 0 },
        utf: pattern.utf,
        unicode_case: pattern.unicode_case,
        settings: pattern.settings,
    };
    let depends_on_start = facts.has_backreferences || facts.has_control_verbs || pattern.settings.not_empty_at_start;
    let mut compiler = Compiler {
        facts: &facts,
        regex,
        table_sets: Vec::new(),
        called: Vec::new(),
        leading_repeat: start::leading_repeat(&pattern.root).filter(|_| !depends_on_start),
        scope: Scope::default(),
        nodes: 0,
        memos: 0,
    };
    compiler.whole_pattern()?;
    tidy::tidy(&mut compiler.regex.code);
    let required = start::required_byte(&pattern.root).filter(|_| !facts.has_accept);
    compiler.regex.required = required.map(|byte| compiler.set_table(ByteSet::of(byte)));
    compiler.regex.landmark = compiler.landmark(&allowed);
    let regex = Regex { is_straight: crate::exec::is_straight(&compiler.regex), ..compiler.regex };
    Ok(Regex { references: pattern.references, marks: pattern.marks, names: pattern.names, ..regex })
}

impl<'a> Compiler<'a> {
    fn here(&self) -> Pc {
        self.regex.code.len() as Pc
    }

    fn emit(&mut self, inst: Inst) -> Pc {
        self.regex.code.push(inst);
        self.here() - 1
    }

    /// Makes the instruction at `pc` go here, wherever its target was left for later.
    fn land(&mut self, pc: Pc) {
        let here = self.here();
        match &mut self.regex.code[pc as usize] {
            Inst::Split { first: target @ LATER, .. }
            | Inst::Split { second: target, .. }
            | Inst::Jump(target)
            | Inst::IfAt(_, target)
            | Inst::IfCaptured { otherwise: target, .. } => *target = here,
            _ => unreachable!("only jumps have targets"),
        }
    }

    fn land_all(&mut self, jumps: Vec<Pc>) {
        jumps.into_iter().for_each(|jump| self.land(jump));
    }

    fn new_register(&mut self) -> Register {
        self.regex.registers += 1;
        self.regex.registers - 1
    }

    fn table(&mut self, first: ByteSet, second: ByteSet, stops: ByteSet) -> TableId {
        let sets = Sets { first, second, stops };
        // Looking only at recent tables finds most repeats, in linear time.
        let age = self.table_sets.iter().rev().take(32).position(|known| *known == sets).unwrap_or_else(|| {
            self.table_sets.push(sets);
            self.regex.tables.push(Table::new(sets));
            0
        });
        (self.table_sets.len() - 1 - age) as TableId
    }

    /// A table that holds these bytes as `FIRST`, and stops at them.
    fn set_table(&mut self, bytes: ByteSet) -> TableId {
        self.table(bytes, ByteSet::EMPTY, bytes)
    }

    /// Emits a choice between two places, each with the bytes that it can start with.
    fn split(&mut self, first_bytes: ByteSet, first: Pc, second_bytes: ByteSet, second: Pc) -> Pc {
        let table = self.table(first_bytes, second_bytes, ByteSet::EMPTY);
        self.emit(Inst::Split { table, first, second })
    }

    fn class(&mut self, set: &CharSet) -> Result<u16> {
        self.regex.classes.push(set.clone());
        u16::try_from(self.regex.classes.len() - 1).or(Err(TOO_LARGE))
    }

    fn count_nodes(&mut self, count: usize) -> Result {
        self.nodes += count as u32;
        if self.nodes > MAX_NODES { Err(TOO_LARGE) } else { Ok(()) }
    }

    fn node(&mut self, node: &'a Node, follow: ByteSet) -> Result {
        self.count_nodes(1)?;
        let inst = match node {
            Node::Char(_) => return self.literal(std::slice::from_ref(node)),
            Node::Set(set) if self.facts.single_byte(node).is_none() => Inst::Class(self.class(set)?.into()),
            Node::Set(set) => Inst::Set(self.set_table(set.low)),
            Node::AnyByte => Inst::Set(self.set_table(ByteSet::ALL)),
            Node::Grapheme => Inst::Grapheme,
            Node::Assert(assertion) => Inst::Assert(*assertion),
            Node::ResetStart => Inst::Save(0),
            Node::Backreference { groups, caseless } => {
                Inst::Backreference { groups: *groups as u32, caseless: *caseless }
            }
            Node::Call(reference) => self.call(*reference),
            Node::Sequence(items) => return self.sequence(items, follow),
            Node::Alternatives(branches) => return self.alternatives(branches, follow),
            Node::Capture(group, body) => return self.capture(*group, body, follow),
            Node::Atomic(body) => return self.atomic(|compiler| compiler.node(body, ByteSet::ALL)),
            Node::Repeat(repeat) => {
                let leading = self.leading_repeat.take_if(|leading| std::ptr::eq(*leading, node)).is_some();
                return self.repeat(repeat, follow, leading);
            }
            Node::Look(look) => return self.lookaround(look),
            Node::Conditional(conditional) => return self.conditional(conditional, follow),
            Node::Verb(verb, mark) => {
                self.verb(*verb, *mark);
                return Ok(());
            }
        };
        self.emit(inst);
        Ok(())
    }

    fn is_literal(&self, node: &Node) -> bool {
        matches!(node, Node::Char(_)) || self.facts.single_byte(node).is_some_and(|bytes| bytes.is_told_by_bits())
    }

    fn literal(&mut self, characters: &[Node]) -> Result {
        let mut bytes = Vec::new();
        characters.iter().for_each(|character| _ = self.facts.extend_head(character, &mut bytes));
        for part in bytes.chunks(Word::BYTES) {
            let word = || Inst::Word { word: Word::of(part), length: part.len() as u8 };
            self.emit(part[0].only_member().filter(|_| part.len() == 1).map_or_else(word, Inst::Byte));
        }
        self.count_nodes(characters.len())
    }

    fn sequence(&mut self, items: &'a [Node], mut follow: ByteSet) -> Result {
        let mut followed = Vec::new();
        for part in items.chunk_by(|a, b| self.is_literal(a) && self.is_literal(b)).rev() {
            followed.push((part, follow));
            follow = self.facts.first(&part[0]).before(follow);
        }
        followed.into_iter().rev().try_for_each(|(part, follow)| match part {
            [item] => self.node(item, follow),
            characters => self.literal(characters),
        })
    }
}
