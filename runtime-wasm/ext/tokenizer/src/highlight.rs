//! Source as coloured HTML, and source without its comments.

use phpc_core::ini::Setting;
use phpc_core::prelude::*;
use phpc_tokens::Kind;

use crate::lex;

ini_settings! {
    static COMMENT = "highlight.comment", "#FF8000";
    static DEFAULT = "highlight.default", "#0000BB";
    static HTML = "highlight.html", "#000000";
    static KEYWORD = "highlight.keyword", "#007700";
    static STRING = "highlight.string", "#DD0000";
}

fn colour(kind: Kind) -> &'static Setting {
    match kind {
        Kind::T_INLINE_HTML => &HTML,
        Kind::T_COMMENT | Kind::T_DOC_COMMENT => &COMMENT,
        Kind::T_ENCAPSED_AND_WHITESPACE | Kind::T_CONSTANT_ENCAPSED_STRING => &STRING,
        _ if kind == Kind(b'"'.into()) => &STRING,
        Kind::T_OPEN_TAG | Kind::T_OPEN_TAG_WITH_ECHO | Kind::T_CLOSE_TAG => &DEFAULT,
        _ if (Kind::T_LNUMBER..=Kind::T_NUM_STRING).contains(&kind) => &DEFAULT,
        _ if (Kind::T_LINE..=Kind::T_NS_C).contains(&kind) => &DEFAULT,
        _ => &KEYWORD,
    }
}

fn highlight(ctx: &mut Ctx, code: &[u8], returns: bool) -> Result<Value> {
    let mut html = text!("<pre><code style=\"color: {}\">", HTML.text());
    let mut current = &HTML;
    let mut switch_to = |html: &mut Str, next: &'static Setting| {
        if current.name != next.name && current.name != HTML.name {
            html.append("</span>");
        }
        if current.name != next.name && next.name != HTML.name {
            html.append(text!("<span style=\"color: {}\">", next.text()));
        }
        current = next;
    };
    for token in lex(code) {
        if token.kind != Kind::T_WHITESPACE {
            switch_to(&mut html, colour(token.kind));
        }
        for &byte in token.text(code) {
            match byte {
                b'<' => html.append("&lt;"),
                b'>' => html.append("&gt;"),
                b'&' => html.append("&amp;"),
                b'\t' => html.append("    "),
                _ => html.push(byte),
            }
        }
    }
    switch_to(&mut html, &HTML);
    html.append("</code></pre>");
    if returns { Ok(html.into()) } else { ctx.echo(html).map(|()| true.into()) }
}

#[php_function("highlight_string(string $string, bool $return = false): string|true", extension = "standard")]
fn highlight_string(ctx: &mut Ctx, string: &[u8], returns: bool) -> Result<Value> {
    highlight(ctx, string, returns)
}

#[php_function(
    "highlight_file(path $filename, bool $return = false): string|bool",
    alias = "show_source",
    extension = "standard"
)]
fn highlight_file(ctx: &mut Ctx, filename: &Str, returns: bool) -> Result<Value> {
    let Some(code) = phpc_files::read_file(ctx, filename, None)? else {
        ctx.builtin_warning(text!("Failed opening '{}' for highlighting", filename))?;
        return Ok(false.into());
    };
    highlight(ctx, &code, returns)
}

#[php_function("php_strip_whitespace(path $filename): string", extension = "standard")]
fn php_strip_whitespace(ctx: &mut Ctx, filename: &Str) -> Result<Str> {
    let code = phpc_files::read_file(ctx, filename, None)?.unwrap_or_default();
    let (mut stripped, mut tokens, mut after_space) = (Str::new(), lex(&code), false);
    while let Some(token) = tokens.next() {
        match token.kind {
            Kind::T_COMMENT | Kind::T_DOC_COMMENT => continue,
            Kind::T_WHITESPACE if after_space => {}
            Kind::T_WHITESPACE => stripped.push(b' '),
            _ => stripped.push_bytes(token.text(&code)),
        }
        if token.kind == Kind::T_END_HEREDOC {
            let next = tokens.next().filter(|next| next.kind != Kind::T_WHITESPACE);
            stripped.push_bytes(next.map_or(&[], |next| next.text(&code)));
            stripped.push(b'\n');
        }
        after_space = matches!(token.kind, Kind::T_WHITESPACE | Kind::T_END_HEREDOC);
    }
    Ok(stripped)
}
