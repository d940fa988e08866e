//! PHP source is bytes, and the parser takes only UTF-8. Each byte that is not valid UTF-8 stands in the parsed text as
//! a private-use character, from a block that the source does not use, and is restored in whatever is compiled.

use std::collections::HashSet;

use phpc_abi::codec::Text;
use phpc_tokens::Lexer;

use super::{Attribute, Span, respelling};
use crate::{Source, SourceKind};

const OPENING_TAG: &str = "<?php ";
const BLOCK_SIZE: u32 = 0x100;

#[derive(Default)]
pub struct SourceText {
    text: String,
    /// The character that stands for the byte zero, once any byte needs one.
    block: Option<u32>,
    /// Offsets in the text and in the source from which the two run alike.
    anchors: Vec<(usize, usize)>,
    line_starts: Vec<u32>,
}

impl SourceText {
    pub fn new(source: &Source) -> Self {
        let mut this = Self::default();
        if source.kind == SourceKind::Eval {
            this.replace(OPENING_TAG, 0);
        }
        match source.dialect.charset_of(source.bytes).filter(|_| source.kind == SourceKind::File) {
            Some((charset, mark)) => charset.decode(&source.bytes[mark..], |character, end| {
                match &source.dialect.internal_charset().encode(character)[..] {
                    &[byte @ ..0x80] => this.replace(char::from(byte).encode_utf8(&mut [0; 4]), mark + end),
                    // Stand-ins for all, since in Shift JIS a second byte may look like a backslash.
                    bytes => bytes.iter().for_each(|&byte| this.stand_in(byte, mark + end, source)),
                }
            }),
            None => this.copy(source),
        }
        this.respell(source);
        let bytes = this.text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        this.line_starts = (0..bytes.len()).filter(ends_line).map(|at| at as u32 + 1).collect();
        this
    }

    /// Adds what takes the place of the source up to `end`.
    fn replace(&mut self, text: &str, end: usize) {
        self.text.push_str(text);
        self.anchors.push((self.text.len(), end));
    }

    fn stand_in(&mut self, byte: u8, end: usize, source: &Source) {
        let block = *self.block.get_or_insert_with(|| unused_block(source.bytes));
        self.replace(char::from_u32(block + u32::from(byte)).unwrap_or_default().encode_utf8(&mut [0; 4]), end);
    }

    fn copy(&mut self, source: &Source) {
        let mut at = 0;
        for chunk in source.bytes.utf8_chunks() {
            self.text.push_str(chunk.valid());
            at += chunk.valid().len();
            for &byte in chunk.invalid() {
                at += 1;
                self.stand_in(byte, at, source);
            }
        }
    }

    fn respell(&mut self, source: &Source) {
        let edits = respelling::edits(self.text.as_bytes(), source.dialect.short_tags);
        let (text, mut anchors) =
            (std::mem::take(&mut self.text), std::mem::take(&mut self.anchors).into_iter().peekable());
        let (mut start, mut last) = (0, (0, 0));
        for (at, length, spelling) in edits.into_iter().chain([(text.len(), 0, "")]) {
            while let Some(anchor) = anchors.next_if(|&(offset, _)| offset <= at) {
                self.anchors.push((self.text.len() + anchor.0 - start, anchor.1));
                last = anchor;
            }
            self.text.push_str(&text[start..at]);
            start = at + length;
            self.replace(spelling, last.1 + start - last.0);
        }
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

    pub fn start_of_line(&self, line: u32) -> Span {
        let start = line.checked_sub(2).map_or(0, |index| self.line_starts[index as usize]);
        Span::new(start, start)
    }

    /// The offset of the first token after the attributes of what begins at `start`.
    pub fn after_attributes(&self, attributes: &[Attribute], start: u32) -> u32 {
        let Some(last) = attributes.last() else { return start };
        self.token_after(last.span.end, &["]", ","]).start
    }

    /// The first token from `offset` on that is not one of `skipped`, in any letter case.
    pub fn token_after(&self, offset: u32, skipped: &[&str]) -> Span {
        let rest = self.text.as_bytes().get(offset as usize..).unwrap_or_default();
        let tokens = Lexer::in_script(rest).filter(|token| !token.kind.is_ignorable());
        let mut spans = tokens.map(|token| Span::new(offset + token.start as u32, offset + token.end as u32));
        let is_skipped = |span| skipped.iter().any(|word| word.eq_ignore_ascii_case(self.slice(span)));
        spans.find(|&span| !is_skipped(span)).unwrap_or(Span::new(offset, offset))
    }

    /// The offset of the keyword before a declaration's name, from whose line PHP counts the declaration.
    pub fn keyword_before(&self, start: u32, name: Span) -> u32 {
        let tokens = Lexer::in_script(self.slice(Span::new(start, name.start)).as_bytes());
        let words = tokens.filter(|token| !token.kind.is_ignorable() && token.end - token.start > 1);
        words.last().map_or(name.start, |keyword| start + keyword.start as u32)
    }

    /// Where an offset of the parsed text lies in the source's bytes.
    pub fn original_offset(&self, offset: u32) -> usize {
        let before = &self.anchors[..self.anchors.partition_point(|&(at, _)| at <= offset as usize)];
        let (at, original) = before.last().copied().unwrap_or_default();
        let limit = self.anchors.get(before.len()).map_or(usize::MAX, |&(_, next)| next);
        limit.min(original + offset as usize - at)
    }

    /// Puts the source's own bytes back in a name, a string or a message.
    pub fn restore(&self, parsed: &[u8]) -> Text {
        let Some(block) = self.block else { return parsed.into() };
        let mut bytes = Vec::with_capacity(parsed.len());
        for chunk in parsed.utf8_chunks() {
            for character in chunk.valid().chars() {
                match u32::from(character).checked_sub(block) {
                    Some(index @ ..BLOCK_SIZE) => bytes.push(index as u8),
                    _ => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
                }
            }
            bytes.extend_from_slice(chunk.invalid());
        }
        bytes.into()
    }
}

/// The number in each `\u{…}`.
fn escaped_code_points(source: &[u8]) -> impl Iterator<Item = u32> {
    source.split(|&byte| byte == b'\\').filter_map(|escape| {
        let digits = escape.strip_prefix(b"u{")?.split(|&byte| byte == b'}').next()?;
        u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    })
}

fn unused_block(source: &[u8]) -> u32 {
    // Far from the ends of the plane, which are the code points that programs tend to use.
    const FIRST: u32 = 0x10_3B00;
    let characters = source.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).map(u32::from);
    let used: HashSet<u32> =
        characters.chain(escaped_code_points(source)).filter(|&c| c >= FIRST).map(|c| c / BLOCK_SIZE).collect();
    (FIRST / BLOCK_SIZE..=u32::from(char::MAX) / BLOCK_SIZE)
        .find(|block| !used.contains(block))
        .map_or(FIRST, |block| block * BLOCK_SIZE)
}
