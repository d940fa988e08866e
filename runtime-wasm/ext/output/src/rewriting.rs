//! The output handler that adds variables to the links and forms of a page.

use std::cell::RefCell;

use phpc_core::ini::Setting;
use phpc_core::prelude::*;
use phpc_core::scope;
use phpc_html::{ENT_QUOTES, ENT_SUBSTITUTE, htmlspecialchars};
use phpc_url::{OUTPUT_SEPARATOR, Url, rawurlencode};

use crate::stack::{self, Buffer, Filter};
use crate::{PHP_OUTPUT_HANDLER_FINAL, PHP_OUTPUT_HANDLER_STDFLAGS};

ini_settings! {
    static TAGS = "url_rewriter.tags", "form=", extension = "standard";
    static HOSTS = "url_rewriter.hosts", "", extension = "standard";
}

#[derive(Default)]
struct Variables {
    query: Str,
    hidden_fields: Str,
}

struct Rewriter {
    tags: &'static Setting,
    hosts: &'static Setting,
    variables: Variables,
    /// A tag whose end has not been printed yet.
    unfinished: Str,
    /// As in PHP, a form without an action is judged by the last one.
    action: Str,
}

type Slot = Global<RefCell<Option<Rewriter>>>;

static OF_SCRIPT: Slot = Global::new(RefCell::new(None));
static OF_SESSION: Slot = Global::new(RefCell::new(None));

/// Starts the handler, unless it has been started.
fn add(ctx: &mut Ctx, slot: &Slot, filter: Filter, settings: [&'static Setting; 2], pair: [&Str; 2]) -> Result<()> {
    let ([tags, hosts], [name, value]) = (settings, pair);
    let mut escape = |text: &Str| htmlspecialchars(ctx, text, ENT_QUOTES | ENT_SUBSTITUTE, None, false);
    let field = text!("<input type=\"hidden\" name=\"{}\" value=\"{}\" />", escape(name)?, escape(value)?);
    if slot.borrow().is_none() {
        stack::forbid_in_handler(ctx);
        stack::push(Buffer::filtered("URL-Rewriter", filter, PHP_OUTPUT_HANDLER_STDFLAGS));
    }
    let (mut rewriter, unfinished) = (slot.borrow_mut(), Str::new());
    let variables = &mut rewriter
        .get_or_insert(Rewriter { tags, hosts, variables: Variables::default(), unfinished, action: Str::new() })
        .variables;
    if !variables.query.is_empty() {
        variables.query.push_bytes(&OUTPUT_SEPARATOR.text());
    }
    variables.query.push_bytes(&text!("{}={}", rawurlencode(name), rawurlencode(value)));
    variables.hidden_fields.push_bytes(&field);
    Ok(())
}

fn reset(slot: &Slot) {
    if let Some(rewriter) = &mut *slot.borrow_mut() {
        rewriter.variables = Variables::default();
    }
}

/// Takes the session's own settings for the tags and the hosts. It replaces an earlier ID.
pub fn add_session_to_links(ctx: &mut Ctx, name: &Str, id: &Str, settings: [&'static Setting; 2]) -> Result<()> {
    reset(&OF_SESSION);
    add(ctx, &OF_SESSION, |chunk, phase| rewrite(&OF_SESSION, chunk, phase), settings, [name, id])
}

#[php_function("output_add_rewrite_var(string $name, string $value): bool")]
fn output_add_rewrite_var(ctx: &mut Ctx, name: &Str, value: &Str) -> Result<bool> {
    add(ctx, &OF_SCRIPT, |chunk, phase| rewrite(&OF_SCRIPT, chunk, phase), [&TAGS, &HOSTS], [name, value])
        .map(|()| true)
}

#[php_function("output_reset_rewrite_vars(): bool")]
fn output_reset_rewrite_vars() -> bool {
    reset(&OF_SCRIPT);
    true
}

fn rewrite(slot: &Slot, chunk: &[u8], phase: i64) -> Str {
    let Some(rewriter) = &mut *slot.borrow_mut() else { return chunk.into() };
    let page = Str::concat(&[&std::mem::take(&mut rewriter.unfinished), chunk]);
    if rewriter.variables.query.is_empty() {
        return page;
    }
    let mut out = Str::with_capacity(page.len());
    // No value may hold a `>`, so each piece has every tag that starts in it whole.
    for mut piece in page.split_inclusive(|&byte| byte == b'>') {
        while let Some(start) = piece.iter().position(|&byte| byte == b'<') {
            out.push_bytes(take(&mut piece, start));
            if !piece.ends_with(b">") && phase & PHP_OUTPUT_HANDLER_FINAL == 0 {
                rewriter.unfinished = piece.into();
                return out;
            }
            out.push_bytes(take(&mut piece, 1));
            rewriter.tag(&mut piece, &mut out);
        }
        out.push_bytes(piece);
    }
    out
}

fn take<'a>(text: &mut &'a [u8], length: usize) -> &'a [u8] {
    text.split_off(..length).unwrap_or_default()
}

fn take_while<'a>(text: &mut &'a [u8], test: impl Fn(u8) -> bool) -> &'a [u8] {
    take(text, text.iter().take_while(|&&byte| test(byte)).count())
}

/// An attribute's value, and the quote that is around it.
fn take_value<'a>(text: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    if let [quote @ (b'"' | b'\''), rest @ ..] = *text {
        let length = rest.iter().position(|byte| byte == quote)?;
        return Some(take(text, length + 2)).map(|quoted| (&quoted[1..=length], &quoted[..1]));
    }
    Some((take_while(text, |byte| !b" \r\t\n>".contains(&byte)), &b""[..])).filter(|(value, _)| !value.is_empty())
}

fn is_own_host(host: &[u8]) -> bool {
    let server = scope::superglobal(&"_SERVER".into());
    let own = server.as_ref().and_then(|server| server.as_array()?.get_bytes("HTTP_HOST")?.as_str());
    own.and_then(|own| own.split(|&byte| byte == b':').next()).is_some_and(|own| own.eq_ignore_ascii_case(host))
}

/// The parts of an address that is on the web, and on a host that may be sent the variables.
fn trusted(address: &[u8], is_trusted: impl Fn(&[u8]) -> bool) -> Option<Url<'_>> {
    let is_web = |scheme: &[u8]| scheme.eq_ignore_ascii_case(b"http") || scheme.eq_ignore_ascii_case(b"https");
    Url::parse(address).filter(|url| url.scheme.is_none_or(is_web) && url.host.is_none_or(is_trusted))
}

impl Rewriter {
    fn is_listed(&self, host: &[u8]) -> bool {
        self.hosts.text().split(|&byte| byte == b',').any(|listed| listed.eq_ignore_ascii_case(host))
    }

    /// Copies a tag from just after its `<`, as far as it is well formed.
    fn tag(&mut self, text: &mut &[u8], out: &mut Str) {
        let name = take_while(text, |byte| byte.is_ascii_alphabetic() || byte == b':');
        out.push_bytes(name);
        let (rules, prefix) = (self.tags.text().to_lowercase(), text!("{}=", name).to_lowercase());
        let Some(link) = rules.split(|&byte| byte == b',').find_map(|rule| rule.strip_prefix(&*prefix)) else { return };
        loop {
            out.push_bytes(take_while(text, |byte| b" \x0b\r\t\n".contains(&byte)));
            if !text.first().is_some_and(u8::is_ascii_alphabetic) {
                break;
            }
            let attribute = take_while(text, |byte| byte.is_ascii_alphabetic() || byte == b'-');
            out.push_bytes(attribute);
            out.push_bytes(take_while(text, |byte| byte == b' '));
            if !text.starts_with(b"=") {
                continue;
            }
            out.push_bytes(take(text, 1));
            out.push_bytes(take_while(text, |byte| byte == b' '));
            let Some((value, quote)) = take_value(text) else { return };
            if attribute.eq_ignore_ascii_case(b"action") {
                self.action = value.into();
            }
            let rewritten = attribute.eq_ignore_ascii_case(link).then(|| self.link(value)).flatten();
            out.push_bytes(&Str::concat(&[quote, rewritten.as_deref().unwrap_or(value), quote]));
        }
        let is_trusted = |host: &[u8]| self.is_listed(host) || self.hosts.text().is_empty() && is_own_host(host);
        if name.eq_ignore_ascii_case(b"form")
            && matches!(*text, b">" | b"/>")
            && trusted(&self.action, is_trusted).is_some()
        {
            out.push_bytes(std::mem::take(text));
            out.push_bytes(&self.variables.hidden_fields);
        }
    }

    fn link(&self, address: &[u8]) -> Option<Str> {
        let url = trusted(address, |host| self.is_listed(host)).filter(|_| !address.starts_with(b"#"))?;
        let (base, fragment) = address.split_at(address.iter().position(|&byte| byte == b'#').unwrap_or(address.len()));
        let joint = match url {
            Url { path: None, query: None, fragment: None, .. } => "/?".into(),
            Url { query: None, .. } => "?".into(),
            _ => OUTPUT_SEPARATOR.text(),
        };
        Some(Str::concat(&[base, &joint, &self.variables.query, fragment]))
    }
}
