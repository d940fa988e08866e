//! PHP source is bytes, and the parser takes only UTF-8. Each byte that is not valid UTF-8 stands in the parsed text
//! as a private-use character, from a block that the source does not use, and is restored in whatever is compiled.

use std::borrow::Cow;

use phpc_abi::codec::Text;

use super::{Attribute, Span};
use crate::{Source, SourceKind};

const OPENING_TAG: &str = "<?php ";
const STAND_IN_LENGTH: usize = 4;
const BLOCK_SIZE: u32 = 0x80;

pub struct SourceText<'a> {
    text: Cow<'a, str>,
    /// The length of the opening tag that was put before an `eval`.
    prefix: usize,
    /// The character that stands for the byte 0x80.
    block: u32,
    /// The offset of each stand-in.
    stand_ins: Vec<usize>,
    line_starts: Vec<u32>,
}

impl<'a> SourceText<'a> {
    pub fn new(source: &Source<'a>) -> Self {
        let prefix = if source.kind == SourceKind::Eval { OPENING_TAG } else { "" };
        let (mut block, mut stand_ins) = (0, Vec::new());
        let text = match std::str::from_utf8(source.bytes) {
            Ok(text) if prefix.is_empty() => Cow::Borrowed(text),
            _ => {
                block = unused_block(source.bytes);
                let mut text = prefix.to_owned();
                for chunk in source.bytes.utf8_chunks() {
                    text.push_str(chunk.valid());
                    for &byte in chunk.invalid() {
                        stand_ins.push(text.len());
                        text.extend(char::from_u32(block + u32::from(byte) - BLOCK_SIZE));
                    }
                }
                Cow::Owned(text)
            }
        };
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let line_starts = (0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1).collect();
        Self { text, prefix: prefix.len(), block, stand_ins, line_starts }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32 + 1
    }

    /// The offset of the first token after the attributes of what begins at `start`.
    pub fn after_attributes(&self, attributes: &[Attribute], start: u32) -> u32 {
        let Some(last) = attributes.last() else { return start };
        self.token_after(last.span.end, &["]", ","]).start
    }

    /// The first token from `offset` on that is not one of `skipped`.
    pub fn token_after(&self, offset: u32, skipped: &[&str]) -> Span {
        let rest = self.text.as_bytes().get(offset as usize..).unwrap_or_default();
        let tokens = phpc_tokens::Lexer::in_script(rest).filter(|token| !token.kind.is_ignorable());
        let mut spans = tokens.map(|token| Span::new(offset + token.start as u32, offset + token.end as u32));
        spans.find(|&span| !skipped.contains(&self.slice(span))).unwrap_or(Span::new(offset, offset))
    }

    /// The offset of the keyword before a declaration's name, from whose line PHP counts the declaration.
    pub fn keyword_before(&self, start: u32, name: Span) -> u32 {
        let tokens = phpc_tokens::Lexer::in_script(self.slice(Span::new(start, name.start)).as_bytes());
        let words = tokens.filter(|token| !token.kind.is_ignorable() && token.end - token.start > 1);
        words.last().map_or(name.start, |keyword| start + keyword.start as u32)
    }

    /// Where an offset of the parsed text lies in the source's bytes.
    pub fn original_offset(&self, offset: u32) -> usize {
        let before = self.stand_ins.partition_point(|&at| at < offset as usize);
        (offset as usize).saturating_sub(self.prefix + before * (STAND_IN_LENGTH - 1))
    }

    /// Puts the source's own bytes back in a name, a string or a message.
    pub fn restore(&self, parsed: &[u8]) -> Text {
        if self.stand_ins.is_empty() {
            return parsed.into();
        }
        let mut bytes = Vec::with_capacity(parsed.len());
        for chunk in parsed.utf8_chunks() {
            for character in chunk.valid().chars() {
                match u32::from(character).checked_sub(self.block) {
                    Some(index @ ..BLOCK_SIZE) => bytes.push((index + BLOCK_SIZE) as u8),
                    _ => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                }
            }
            bytes.extend_from_slice(chunk.invalid());
        }
        bytes.into()
    }
}

fn unused_block(source: &[u8]) -> u32 {
    // Far from the ends of the plane, which are the code points that programs write as escapes.
    const FIRST: u32 = 0x10_3A80;
    let characters = source.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).map(u32::from);
    let used: std::collections::HashSet<u32> = characters.filter(|&c| c >= FIRST).map(|c| c / BLOCK_SIZE).collect();
    (FIRST / BLOCK_SIZE..=u32::from(char::MAX) / BLOCK_SIZE)
        .find(|block| !used.contains(block))
        .map_or(FIRST, |block| block * BLOCK_SIZE)
}
