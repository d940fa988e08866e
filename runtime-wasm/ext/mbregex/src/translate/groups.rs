//! Groups, and the references to them.

use phpc_core::prelude::*;

use super::{Item, Parsed, Translator, atom};
use crate::options::Syntax::*;

pub const UNFINISHED: &str = "end pattern in group";
pub const UNCLOSED: &str = "end pattern with unmatched parenthesis";
const NO_SUCH_GROUP: &str = "invalid backref number/name";

impl Translator<'_> {
    /// Where there are names, only named groups capture.
    fn has_names(&self) -> bool {
        self.whole.as_ref().is_some_and(|(_, names)| !names.is_empty())
    }

    /// What follows a `(`.
    pub(super) fn group(&mut self) -> Parsed<Item> {
        let syntax = self.options.syntax;
        if !(syntax.is_like_perl() || syntax == Emacs) || !self.eat("?") {
            self.groups += usize::from(!self.has_names());
            return self.body(if self.has_names() { "(?:" } else { "(" }).map(Item::Atom);
        }
        if let Some(kind) = [":", ">"].into_iter().find(|kind| self.eat(kind)) {
            return self.body(text!("(?{}", kind)).map(Item::Atom);
        }
        if let Some(kind) = ["=", "!", "<=", "<!"].into_iter().find(|kind| self.eat(kind)) {
            return self.body(text!("(?{}", kind)).map(Item::Anchor);
        }
        match self.peek() {
            Some(b'<' | b'\'') if syntax != Java => self.named_group(),
            Some(b'(') => self.conditional(),
            Some(b'~') => Err("the absent operator (?~...) is not supported".into()),
            _ => self.option_group(),
        }
    }

    fn body(&mut self, opening: impl Into<Str>) -> Parsed<Str> {
        let body = self.alternatives()?;
        if self.eat_operator(b')') { Ok(text!("{}{})", opening.into(), body)) } else { Err(UNCLOSED.into()) }
    }

    /// Reads `<name>` or `'name'`.
    fn name(&mut self) -> Parsed<Str> {
        let end = if self.next() == Some(b'<'.into()) { b'>' } else { b'\'' };
        match self.text_until(end) {
            (name, _) if name.is_empty() => Err("group name is empty".into()),
            (name, false) => Err(text!("invalid group name <{}>", name)),
            (name, true) => Ok(name),
        }
    }

    fn named_group(&mut self) -> Parsed<Item> {
        let name = self.name()?;
        if name[0].is_ascii_digit() || name[0] == b'-' {
            return Err(text!("invalid group name <{}>", name));
        }
        self.groups += 1;
        match self.names.iter_mut().find(|known| known.0 == name) {
            Some(known) => known.1.push(self.groups),
            None => self.names.push((name, vec![self.groups])),
        }
        self.body("(").map(Item::Atom)
    }

    fn conditional(&mut self) -> Parsed<Item> {
        self.at += 1;
        let condition = if matches!(self.peek(), Some(b'<' | b'\'' | b'0'..=b'9' | b'-' | b'+')) {
            let is_bare = !matches!(self.peek(), Some(b'<' | b'\''));
            let name = if is_bare { self.text_until(b')').0 } else { self.name()? };
            if !is_bare && !self.eat(")") {
                return Err(UNFINISHED.into());
            }
            text!("({})", self.groups_named(&name)?[0])
        } else {
            return Err("a pattern as a condition is not supported".into());
        };
        let yes = self.sequence()?;
        self.eat("|");
        Ok(atom(text!("(?{}{}|{})", condition, yes, self.body("(?:")?)))
    }

    /// `(?i-x:…)`, or `(?i-x)`, which takes in the rest of the group around it with all its alternatives.
    fn option_group(&mut self) -> Parsed<Item> {
        let (outer, mut on) = (self.options, true);
        let is_ruby = outer.syntax == Ruby;
        while !matches!(self.peek().ok_or(UNFINISHED)?, b':' | b')') {
            match self.peek() {
                Some(b'-') => on = false,
                Some(b'i') => self.options.caseless = on,
                Some(b'x') => self.options.extended = on,
                Some(b'm') if is_ruby => self.options.dot_all = on,
                Some(b'm') => self.options.single_line = !on,
                Some(b's') if !is_ruby => self.options.dot_all = on,
                _ => return Err("undefined group option".into()),
            }
            self.at += 1;
        }
        let opening = if self.options.caseless { "(?i:" } else { "(?-i:" };
        let group = if self.eat(")") {
            text!("{}{})", opening, self.alternatives()?)
        } else {
            self.at += 1;
            self.body(opening)?
        };
        self.options = outer;
        Ok(atom(group))
    }

    /// The groups that a name, a number or a relative number stands for.
    fn groups_named(&self, name: &Str) -> Parsed<Vec<usize>> {
        let Some((count, names)) = &self.whole else { return Ok(vec![0]) };
        let Some(number) = str::from_utf8(name).ok().and_then(|text| text.parse::<isize>().ok()) else {
            let known = names.iter().find(|known| known.0 == *name);
            return known.map(|known| known.1.clone()).ok_or_else(|| text!("undefined name <{}> reference", name));
        };
        let group = match name[0] {
            _ if self.has_names() => return Err("numbered backref/call is not allowed. (use name)".into()),
            b'-' => (self.groups + 1).checked_add_signed(number),
            b'+' => self.groups.checked_add_signed(number),
            _ => Some(number as usize),
        };
        Ok(vec![group.filter(|group| (1..=*count).contains(group)).ok_or(NO_SUCH_GROUP)?])
    }

    pub(super) fn backreference(&self, name: &Str) -> Parsed<Item> {
        let references: Vec<Str> = self.groups_named(name)?.iter().rev().map(|&group| text!("\\g{}", group)).collect();
        Ok(atom(text!("(?>{})", references.iter().map(Str::as_bytes).collect::<Vec<_>>().join(&b'|'))))
    }

    /// After `\k`.
    pub(super) fn named_backreference(&mut self) -> Parsed<Item> {
        let name = self.name()?;
        self.backreference(&name)
    }

    /// After `\g`.
    pub(super) fn call(&mut self) -> Parsed<Item> {
        let name = self.name()?;
        match if name == "0" { Ok(vec![0]) } else { self.groups_named(&name) } {
            Ok(groups) if groups.len() == 1 => Ok(atom(text!("(?{})", groups[0]))),
            Ok(_) => Err(text!("multiplex definition name <{}> call", name)),
            Err(message) if message == NO_SUCH_GROUP => Err(text!("undefined group <{}> reference", name)),
            Err(message) => Err(message),
        }
    }
}
