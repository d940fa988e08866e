//! Which declaration a doc comment belongs to.
//!
//! PHP's lexer remembers the last doc comment, wherever it stands, and its grammar takes that at a fixed point of each
//! declaration. A closing brace, `namespace` and `declare` forget it, and an attribute sets it aside until its end.

use std::collections::HashMap;

use phpc_tokens::{Kind, Lexer};

use super::Span;

pub struct DocComments<'a> {
    /// From each offset on, the comment that is remembered.
    changes: Vec<(u32, Option<Span>)>,
    /// Where each comment was taken, by its start.
    taken: HashMap<u32, u32>,
    text: &'a str,
}

impl<'a> DocComments<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut changes, mut brackets) = (Vec::new(), Vec::new());
        for token in text.contains("/**").then(|| Lexer::new(text.as_bytes(), true)).into_iter().flatten() {
            let remembered = changes.last().and_then(|&(_, comment)| comment);
            let comment = match (token.kind, u8::try_from(token.kind.0)) {
                (Kind::T_DOC_COMMENT, _) => Some(Span::new(token.start as u32, token.end as u32)),
                (Kind::T_NAMESPACE | Kind::T_DECLARE, _) | (_, Ok(b'}')) => None,
                (Kind::T_ATTRIBUTE, _) => {
                    brackets.push(Some(remembered));
                    None
                }
                (_, Ok(b'[')) => {
                    brackets.push(None);
                    continue;
                }
                (_, Ok(b']')) => brackets.pop().flatten().unwrap_or(remembered),
                _ => continue,
            };
            if comment != remembered {
                changes.push((token.end as u32, comment));
            }
        }
        Self { changes, taken: HashMap::new(), text }
    }

    /// The comment for a declaration that takes it at `offset`. Declarations are to ask in the order of the source.
    pub fn take(&mut self, offset: u32) -> Option<&'a str> {
        let comment = self.changes[..self.changes.partition_point(|&(from, _)| from <= offset)].last()?.1?;
        let taker = self.taken.entry(comment.start).or_insert(offset);
        *taker = offset.min(*taker);
        self.text.get(comment.start as usize..comment.end as usize).filter(|_| *taker == offset)
    }
}
