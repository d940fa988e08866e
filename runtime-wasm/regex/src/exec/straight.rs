//! Runs a program that makes no choice, such as that of `\s+` or `(\d{4})-(\d\d)`. Most short patterns are such, and
//! setting up the machine would take longer than matching them.

use super::machine::Outcome;
use super::{Search, text};
use crate::program::{Inst, Regex};
use crate::table::Word;

pub fn is_straight(regex: &Regex) -> bool {
    let Some((Inst::Match, steps)) = regex.code.split_last() else { return false };
    let is_step = |pc: usize| match steps[pc] {
        Inst::Byte(_) | Inst::Word { .. } | Inst::Set(_) | Inst::Assert(_) | Inst::Possessive { .. } => true,
        Inst::GiveBack(_) => matches!(steps[pc - 1], Inst::Possessive { .. }),
        Inst::Save(register) => (2..regex.state).contains(&register),
        _ => false,
    };
    let is_saved = |register| steps.iter().any(|step| matches!(step, Inst::Save(saved) if *saved == register));
    // Each match sets all groups.
    regex.state <= 32 && (0..steps.len()).all(is_step) && (2..regex.state).all(is_saved)
}

#[inline(always)]
pub fn attempt(regex: &Regex, subject: &[u8], search: &Search, start: usize, registers: &mut [u32]) -> Outcome {
    let (mut at, mut retry_from) = (start, start + 1);
    for inst in &regex.code {
        let (holds, end) = match *inst {
            Inst::Possessive { ref run, .. } => {
                let (end, count) = text::run_end(regex, run, subject, at);
                if run.leading {
                    retry_from = retry_from.max(end);
                }
                (count >= run.min.into(), end)
            }
            Inst::Save(register) => {
                registers[register as usize] = at as u32;
                continue;
            }
            Inst::Byte(byte) => (subject.get(at) == Some(&byte), at + 1),
            Inst::Word { ref word, length } => {
                let end = at + usize::from(length);
                (end <= subject.len() && word.accepts(Word::load(subject, at)), end)
            }
            Inst::Set(table) => {
                (subject.get(at).is_some_and(|&byte| regex.tables[table as usize].is_first(byte)), at + 1)
            }
            Inst::Assert(assertion) => (text::holds(assertion, subject, at, search.start, regex.utf), at),
            _ => continue,
        };
        if !holds {
            return Outcome::retry(regex, subject, retry_from);
        }
        at = end;
    }
    if at == start && !regex.accepts_empty(search, at) {
        return Outcome::retry(regex, subject, retry_from);
    }
    (registers[0], registers[1]) = (start as u32, at as u32);
    Outcome::Matched
}
