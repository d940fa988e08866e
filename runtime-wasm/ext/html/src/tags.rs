//! `strip_tags`.

use phpc_core::convert::numeric::is_space;
use phpc_core::prelude::*;
use phpc_strings::scan;

#[php_function("strip_tags(string $string, array|string|null $allowed_tags = null): string")]
fn strip_tags(ctx: &mut Ctx, string: &[u8], allowed: &Value) -> Result<Str> {
    let mut tags = allowed.as_str().cloned().unwrap_or_default();
    for name in allowed.as_array().into_iter().flat_map(Array::values) {
        tags.append(text!("<{}>", name.to_str(ctx)?));
    }
    Ok(strip(string, &tags.to_lowercase(), false))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    Text,
    Tag,
    /// From `<?`.
    Code,
    /// From `<!`.
    Declaration,
    Comment,
}

/// Removes all tags but those in `allowed`, as in `<a><b>`. With `spaced_tags`, `< a>` is a tag too.
pub fn strip(html: &[u8], allowed: &[u8], spaced_tags: bool) -> Str {
    let (mut out, mut tag, mut inside) = (Str::with_capacity(html.len()), Vec::new(), Inside::Text);
    let (mut depth, mut parentheses, mut quote, mut is_xml) = (0usize, 0isize, None, false);
    // In code: the quote that is open, if it was not escaped.
    let mut code_quote = None;
    let mut next = 0;
    loop {
        if inside == Inside::Text {
            let text = scan::split(&html[next..], |lanes| lanes.is(b'<') | lanes.is(b'>') | lanes.is(0)).0;
            out.push_bytes(text);
            next += text.len();
        }
        let (at, Some(&byte)) = (next, html.get(next)) else { return out };
        next += 1;
        let follows =
            |text: &[u8]| at.checked_sub(text.len()).is_some_and(|from| html[from..at].eq_ignore_ascii_case(text));
        let is_less_than = || !spaced_tags && html.get(at + 1).is_some_and(is_space);

        match (inside, byte) {
            (_, 0) => {}
            (Inside::Comment, b'>') if quote.is_none() && follows(b"--") => inside = Inside::Text,
            (Inside::Comment, _) => {}
            (_, b'>') if depth > 0 => depth -= 1,
            (_, b'<' | b'>') if quote.is_some() => {}
            (Inside::Text, b'<') if !is_less_than() => {
                (inside, code_quote) = (Inside::Tag, None);
                tag.clear();
                tag.push(byte);
            }
            (Inside::Text, _) => out.push(byte),
            (Inside::Tag, b'<') if !is_less_than() => depth += 1,
            (Inside::Tag, b'>') if is_xml && follows(b"-") => {}
            (Inside::Tag, b'>') => {
                (inside, is_xml) = (Inside::Text, false);
                tag.push(byte);
                if is_allowed(&tag, allowed) {
                    out.push_bytes(&tag);
                }
            }
            (Inside::Tag, b'!') if follows(b"<") => inside = Inside::Declaration,
            (Inside::Tag, b'?') if follows(b"<") => (inside, parentheses) = (Inside::Code, 0),
            (_, b'"' | b'\'') if inside == Inside::Tag || !follows(b"\\") => {
                if quote.is_none_or(|open| open == byte) {
                    quote = quote.xor(Some(byte));
                }
                match inside {
                    Inside::Tag => tag.push(byte),
                    Inside::Code => code_quote = (code_quote != Some(byte)).then_some(byte),
                    _ => {}
                }
            }
            (Inside::Tag, _) => tag.push(byte),
            (Inside::Code, b'(' | b')') if code_quote.is_none() => parentheses += if byte == b'(' { 1 } else { -1 },
            (Inside::Code, b'>') if parentheses == 0 && code_quote != Some(b'"') && follows(b"?") => {
                inside = Inside::Text
            }
            (Inside::Code, b'l' | b'L') if at > 4 && follows(b"<?xm") => (inside, is_xml) = (Inside::Tag, true),
            (Inside::Declaration, b'>') => inside = Inside::Text,
            (Inside::Declaration, b'-') if follows(b"!-") => inside = Inside::Comment,
            (Inside::Declaration, b'e' | b'E') if follows(b"doctyp") => inside = Inside::Tag,
            _ => {}
        }
    }
}

/// Whether the list has the tag, once that is in lower case and without its attributes and slashes.
fn is_allowed(tag: &[u8], allowed: &[u8]) -> bool {
    if allowed.is_empty() {
        return false;
    }
    let (mut plain, mut has_begun) = (vec![b'<'], false);
    for window in tag.windows(3) {
        match *window {
            [b'<', b'/', _] | [_, b'/', b'>'] => {}
            [_, byte, _] if !is_space(&byte) => plain.push(byte.to_ascii_lowercase()),
            _ if has_begun => break,
            _ => continue,
        }
        has_begun = true;
    }
    plain.push(b'>');
    allowed.windows(plain.len()).any(|listed| listed == plain)
}
