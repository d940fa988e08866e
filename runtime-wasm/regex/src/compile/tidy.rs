//! Simplifies a finished program.

use crate::program::Inst;

/// How far to look for what follows an instruction.
const LOOKAHEAD: usize = 8;

pub fn tidy(code: &mut [Inst]) {
    for pc in (0..code.len()).rev() {
        match code[pc] {
            Inst::Jump(target) if matches!(code[target as usize], Inst::Match | Inst::Jump(_)) => {
                code[pc] = code[target as usize];
            }
            Inst::Greedy(run) if never_comes_back(code, pc + 2) => code[pc] = Inst::Possessive { run, steps: 2 },
            _ => {}
        }
    }
}

/// Whether going on from `pc` ends the match, or an atomic group, without a chance to fail. An empty match may yet be
/// refused, but so would any shorter one.
fn never_comes_back(code: &[Inst], mut pc: usize) -> bool {
    for _ in 0..LOOKAHEAD {
        pc = match code[pc] {
            Inst::Match | Inst::Cut { .. } => return true,
            Inst::Jump(target) => target as usize,
            Inst::Save(1..) | Inst::Close { .. } | Inst::Mark(_) => pc + 1,
            _ => return false,
        };
    }
    false
}
