//! Splits a date string into the tokens of `data/grammar.txt`.

include!(concat!(env!("OUT_DIR"), "/scanner.rs"));

/// Looking this far past a token's end in vain is remembered, which keeps the whole scan linear.
const LONG_LOOKAHEAD: usize = 32;

pub struct Scanner<'a> {
    text: &'a [u8],
    /// For each position, a state in which reading on from there finds no token.
    hopeless: Vec<u16>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, hopeless: Vec::new() }
    }

    /// A state's edges each give the last byte of a range and its target, in ascending order up to 255.
    fn step(&self, state: u16, at: usize) -> u16 {
        let byte = self.text.get(at).copied().unwrap_or(0);
        EDGES[FIRST_EDGES[usize::from(state)].into()..].iter().find(|edge| byte <= edge.0).map_or(DEAD, |edge| edge.1)
    }

    /// The token at `start`, and where it ends, which may be after the NUL that follows the text.
    pub fn token_at(&mut self, start: usize) -> (Token, usize) {
        let (mut state, mut at) = (0, start);
        let (mut token, mut end, mut end_state) = (Token::Unexpected, start + 1, DEAD);
        while state != DEAD && at <= self.text.len() && self.hopeless.get(at) != Some(&state) {
            (state, at) = (self.step(state, at), at + 1);
            if let Some(found) = TOKENS[usize::from(state)] {
                (token, end, end_state) = (found, at, state);
            }
        }
        if at > end + LONG_LOOKAHEAD {
            self.hopeless.resize(self.text.len() + 1, DEAD);
            for position in end..at {
                self.hopeless[position] = end_state;
                end_state = self.step(end_state, position);
            }
        }
        (token, end)
    }
}
