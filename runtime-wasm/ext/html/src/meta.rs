//! `get_meta_tags`.

use phpc_core::prelude::*;
use phpc_files::Opening;

#[php_function("get_meta_tags(path $filename, bool $use_include_path = false): array|false")]
fn get_meta_tags(ctx: &mut Ctx, path: &Str, use_include_path: bool) -> Result<Option<Array>> {
    let opening = Opening::new(ctx, None, use_include_path)?;
    let Some(stream) = phpc_files::open(ctx, path, b"rb", &opening)? else { return Ok(None) };
    Ok(Some(meta_tags(&stream.once(ctx, |ctx, stream| stream.read_to_end(ctx, None))?)))
}

#[derive(Clone, Copy)]
enum Token<'a> {
    Word(&'a [u8]),
    Quoted(&'a [u8]),
    Symbol(u8),
}

fn next_token<'a>(html: &mut &'a [u8]) -> Option<Token<'a>> {
    *html = &html[html.iter().position(|byte| !b"\n\r\t".contains(byte))?..];
    if html[0].is_ascii_alphanumeric() {
        let length = html.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.:".contains(byte)).count();
        return html.split_off(..length).map(Token::Word);
    }
    match *html.split_off_first()? {
        0 => None,
        quote @ (b'"' | b'\'') => {
            let length = html.iter().take_while(|byte| ![quote, b'<', b'>'].contains(byte)).count();
            let text = html.split_off(..length)?;
            *html = html.strip_prefix(&[quote]).unwrap_or(html);
            Some(Token::Quoted(text))
        }
        symbol => Some(Token::Symbol(symbol)),
    }
}

fn meta_tags(mut html: &[u8]) -> Array {
    const NAME: usize = 0;
    const CONTENT: usize = 1;
    let (mut tags, mut last) = (Array::new(), Token::Symbol(0));
    let (mut in_tag, mut in_meta, mut awaited, mut attributes) = (false, false, None, [None; 2]);
    while let Some(token) = next_token(&mut html) {
        match (last, token, awaited) {
            (Token::Symbol(b'<'), Token::Word(word), _) => in_meta = word.eq_ignore_ascii_case(b"meta"),
            (Token::Symbol(b'/'), Token::Word(word), _) if in_tag && word.eq_ignore_ascii_case(b"head") => break,
            (Token::Symbol(b'='), Token::Word(value) | Token::Quoted(value), Some(attribute)) => {
                attributes[attribute] = Some(value);
                awaited = None;
            }
            (_, Token::Word(word), _) if in_meta && word.eq_ignore_ascii_case(b"name") => awaited = Some(NAME),
            (_, Token::Word(word), _) if in_meta && word.eq_ignore_ascii_case(b"content") => awaited = Some(CONTENT),
            (_, Token::Symbol(b'<'), Some(_)) => (in_tag, awaited, attributes) = (true, None, [None; 2]),
            (_, Token::Symbol(b'<'), None) => in_tag = true,
            (_, Token::Symbol(b'>'), _) => {
                if let Some(name) = attributes[NAME] {
                    let safe =
                        |byte: &u8| if b".\\+*?[^]$() ".contains(byte) { b'_' } else { byte.to_ascii_lowercase() };
                    tags.insert(name.iter().map(safe).collect::<Str>(), attributes[CONTENT].unwrap_or_default());
                }
                (in_tag, in_meta, awaited, attributes) = (false, false, None, [None; 2]);
            }
            _ => {}
        }
        last = token;
    }
    tags
}
