//! What the parser would read otherwise than PHP does, and how to spell it so that it does not.

use phpc_tokens::{Kind, Lexer, Token, irregular_expressions};

/// At an offset, how many bytes are replaced, and by what.
pub type Edit = (usize, usize, &'static str);

/// In the order of the source.
pub fn edits(source: &[u8], short_tags: bool) -> Vec<Edit> {
    let (mut lexer, mut tokens, mut edits) = (Lexer::new(source, short_tags), Vec::new(), Vec::new());
    while let (quote, Some(token)) = (lexer.quote(), lexer.next()) {
        match token.kind {
            Kind::T_OPEN_TAG if token.end - token.start == 2 => edits.push((token.end, 0, "php ")),
            Kind::T_ENCAPSED_AND_WHITESPACE if matches!(quote, Some(b'<' | b'`')) => {
                let mut is_escaped = false;
                for (at, &byte) in (token.start..).zip(token.text(source)) {
                    match byte {
                        b'"' | b'\n' | b'\r' if is_escaped => edits.push((at, 0, "\\")),
                        b'`' if is_escaped && quote == Some(b'`') => edits.push((at, 1, "x60")),
                        _ => {}
                    }
                    is_escaped = !is_escaped && byte == b'\\';
                }
            }
            _ => {}
        }
        tokens.extend((!token.kind.is_ignorable()).then_some(token));
    }
    edits.extend(parentheses(source, &mut tokens));
    edits.sort_unstable();
    edits
}

/// For `$a = &$b` between two operators, and for a `yield` with a key inside another `yield`.
fn parentheses(source: &[u8], tokens: &mut [Token]) -> Vec<Edit> {
    let is_suspect = |[first, second]: &[Token; 2]| {
        first.kind == Kind::T_YIELD && second.kind == Kind::T_YIELD
            || first.text(source) == b"=" && second.text(source) == b"&"
    };
    if !tokens.array_windows().any(is_suspect) {
        return Vec::new();
    }
    let mut expressions = irregular_expressions(source, tokens);
    expressions.retain(|range| {
        let [first, next] = [range.start, range.end].map(|at| tokens.partition_point(|token| token.start < at));
        match tokens[first].kind {
            Kind::T_YIELD => first > 0 && tokens[first - 1].kind == Kind::T_YIELD,
            _ => tokens.get(next).is_some_and(|next| !matches!(next.text(source), b";" | b")" | b",")),
        }
    });
    expressions.into_iter().flat_map(|range| [(range.start, 0, "("), (range.end, 0, ")")]).collect()
}
