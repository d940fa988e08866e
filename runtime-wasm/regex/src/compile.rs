//! Turns a parsed pattern into a program.
//!
//! Each node is compiled knowing its *follow* set: the bytes with which the rest of the match can begin. A choice that the
//! next byte rules out is then never pushed, and a repeat that nothing could make give back becomes possessive.

mod control;
mod facts;
mod repeat;

use crate::CompileError;
use crate::ast::{Assertion, Node, Pattern};
use crate::program::{Inst, Pc, Regex, Register, STATE_REGISTERS, Start, Table, TableId};
use crate::set::{ByteSet, CharSet};
use crate::unicode;
use control::Scope;
use facts::Facts;
use memchr::memmem::Finder;

type Result<T = ()> = std::result::Result<T, CompileError>;

/// Counted repeats of groups are unrolled, as in PCRE2, so the work needs a bound.
const MAX_NODES: u32 = 120_000;
const TOO_LARGE: CompileError = CompileError { message: "regular expression is too large", offset: 0 };
/// Stands for a target that is not known yet.
const LATER: Pc = Pc::MAX;

struct Compiler<'a> {
    facts: &'a Facts<'a>,
    regex: Regex,
    /// The sets behind each table, but for those of switches.
    table_sets: Vec<Option<(ByteSet, ByteSet)>>,
    /// The group of each subroutine.
    called: Vec<u32>,
    leading_repeat: Option<&'a Node>,
    scope: Scope,
    nodes: u32,
}

pub fn compile(pattern: Pattern, anchored: bool) -> Result<Regex> {
    let facts = Facts::new(&pattern);
    let state = 2 * (pattern.groups + 1);
    let regex = Regex {
        code: Vec::new(),
        tables: Vec::new(),
        classes: Vec::new(),
        literals: Vec::new(),
        subroutines: Vec::new(),
        references: Vec::new(),
        marks: Vec::new(),
        names: Vec::new(),
        state,
        registers: state + STATE_REGISTERS,
        start: Start::Anchored,
        required: facts::required_byte(&pattern.root).filter(|_| !facts.has_accept),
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
        leading_repeat: facts::leading_repeat(&pattern.root).filter(|_| !depends_on_start),
        scope: Scope::default(),
        nodes: 0,
    };
    compiler.whole_pattern()?;
    if !anchored {
        compiler.regex.start = compiler.start(&pattern.root);
    }
    let regex = compiler.regex;
    Ok(Regex { references: pattern.references, marks: pattern.marks, names: pattern.names, ..regex })
}

impl<'a> Compiler<'a> {
    fn start(&mut self, root: &Node) -> Start {
        if facts::starts_with(root, &[Assertion::SubjectStart, Assertion::SearchStart]) {
            return Start::Anchored;
        }
        let mut prefix = Vec::new();
        facts::prefix(root, self.regex.utf, &mut prefix);
        if prefix.len() > 2 {
            return Start::Prefix(Box::new(Finder::new(&prefix).into_owned()));
        }
        if facts::starts_with(root, &[Assertion::SubjectStart, Assertion::LineStart]) {
            return Start::Line;
        }
        let first = self.facts.first(root).before(ByteSet::ALL) & self.character_starts();
        let mut bytes = first.bytes();
        match (bytes.next(), bytes.next(), bytes.next()) {
            (Some(only), None, _) => Start::Byte(only),
            (Some(a), Some(b), None) => Start::TwoBytes(a, b),
            _ if first == ByteSet::ALL => Start::Anywhere,
            _ => Start::Set(self.table(first, ByteSet::EMPTY)),
        }
    }

    fn character_starts(&self) -> ByteSet {
        if self.regex.utf { ByteSet::UTF8_STARTS } else { ByteSet::ALL }
    }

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

    fn table(&mut self, first: ByteSet, second: ByteSet) -> TableId {
        // Looking only at recent tables finds most repeats, in linear time.
        if let Some(age) = self.table_sets.iter().rev().take(32).position(|sets| *sets == Some((first, second))) {
            return (self.table_sets.len() - 1 - age) as TableId;
        }
        let mut table = [0; 256];
        for (index, entries) in table.chunks_exact_mut(8).enumerate() {
            entries.copy_from_slice(&(first.spread(index) | second.spread(index) << 1).to_le_bytes());
        }
        self.add_table(table, Some((first, second)))
    }

    fn add_table(&mut self, table: Table, sets: Option<(ByteSet, ByteSet)>) -> TableId {
        self.table_sets.push(sets);
        self.regex.tables.push(table);
        self.regex.tables.len() as TableId - 1
    }

    fn class(&mut self, set: &CharSet) -> Result<u16> {
        self.regex.classes.push(set.clone());
        u16::try_from(self.regex.classes.len() - 1).or(Err(TOO_LARGE))
    }

    /// The bytes that a node matches, if it always matches exactly one.
    fn single_byte(&self, node: &Node) -> Option<ByteSet> {
        match node {
            Node::Char(c) if *c < 128 || !self.regex.utf => Some(ByteSet::of(*c as u8)),
            Node::Set(set) if !self.regex.utf || set.is_ascii() => Some(set.low),
            Node::AnyByte => Some(ByteSet::ALL),
            _ => None,
        }
    }

    fn count_nodes(&mut self, count: usize) -> Result {
        self.nodes += count as u32;
        if self.nodes > MAX_NODES { Err(TOO_LARGE) } else { Ok(()) }
    }

    fn node(&mut self, node: &'a Node, follow: ByteSet) -> Result {
        self.count_nodes(1)?;
        let inst = match node {
            Node::Char(_) => return self.literal(std::slice::from_ref(node)),
            Node::Set(set) if self.single_byte(node).is_none() => Inst::Class(self.class(set)?.into()),
            Node::Set(set) => Inst::Set(self.table(set.low, ByteSet::EMPTY)),
            Node::AnyByte => Inst::Set(self.table(ByteSet::ALL, ByteSet::EMPTY)),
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

    fn literal(&mut self, characters: &[Node]) -> Result {
        let start = self.regex.literals.len();
        for character in characters {
            if let Node::Char(c) = character {
                unicode::encode(*c, self.regex.utf, &mut self.regex.literals);
            }
        }
        self.emit(match self.regex.literals[start..] {
            [byte] => Inst::Byte(byte),
            ref bytes => Inst::Bytes { start: start as u32, length: bytes.len() as u32 },
        });
        self.count_nodes(characters.len())
    }

    fn sequence(&mut self, items: &'a [Node], mut follow: ByteSet) -> Result {
        let parts = items.chunk_by(|a, b| matches!((a, b), (Node::Char(_), Node::Char(_))));
        let mut followed = Vec::new();
        for part in parts.rev() {
            followed.push((part, follow));
            follow = self.facts.first(&part[0]).before(follow);
        }
        followed.into_iter().rev().try_for_each(|(part, follow)| match part {
            [item] => self.node(item, follow),
            characters => self.literal(characters),
        })
    }

    fn alternatives(&mut self, branches: &'a [Node], follow: ByteSet) -> Result {
        let firsts: Vec<_> = branches.iter().map(|branch| self.facts.first(branch).before(follow)).collect();
        self.choose(&firsts, &mut |compiler, index| compiler.node(&branches[index], follow))
    }

    /// Emits alternatives that begin with the bytes in `firsts`.
    fn choose(&mut self, firsts: &[ByteSet], branch: &mut dyn FnMut(&mut Self, usize) -> Result) -> Result {
        if firsts.len() == 1 {
            return branch(self, 0);
        }
        let mut later = vec![ByteSet::EMPTY; firsts.len()];
        for index in (1..firsts.len()).rev() {
            later[index - 1] = later[index] | firsts[index];
        }
        let switch = if firsts.len() > 3 { self.switch(firsts) } else { 0..0 };
        let mut exits = Vec::new();
        for (index, jump) in (0..firsts.len()).zip(switch.map(Some).chain(std::iter::repeat(None))) {
            jump.into_iter().for_each(|jump| self.land(jump));
            let split = (index + 1 < firsts.len()).then(|| {
                let table = self.table(firsts[index], later[index]);
                self.emit(Inst::Split { table, first: self.here() + 1, second: LATER })
            });
            self.alternative(|compiler| branch(compiler, index))?;
            if let Some(split) = split {
                exits.push(self.emit(Inst::Jump(LATER)));
                self.land(split);
            }
        }
        self.land_all(exits);
        Ok(())
    }

    /// Emits a jump to the first alternative that the next byte allows, and returns the jumps to land.
    fn switch(&mut self, firsts: &[ByteSet]) -> std::ops::Range<Pc> {
        let last = (firsts.len() - 1).min(255);
        let (mut table, mut seen) = ([last as u8; 256], ByteSet::EMPTY);
        for (index, &first) in firsts[..last].iter().enumerate() {
            (first & !seen).bytes().for_each(|byte| table[usize::from(byte)] = index as u8);
            seen = seen | first;
        }
        let table = self.add_table(table, None);
        let first_jump = self.emit(Inst::Switch(table)) + 1;
        (0..=last).for_each(|_| _ = self.emit(Inst::Jump(LATER)));
        first_jump..self.here()
    }
}
