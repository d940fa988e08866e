//! How the ID comes from the client and goes back, and the headers that keep a page with a session out of caches.

use std::cell::RefCell;

use phpc_core::prelude::*;
use phpc_core::{os, output, request, response, scope};
use phpc_request::{Cookie, http_date, send_header};

use crate::settings::*;
use crate::{now, refuse};

static LINK_PARAMETER: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));

#[php_constant("SID", deprecated(since = "8.4", message = "as GET/POST sessions were deprecated"))]
fn link_parameter() -> Str {
    LINK_PARAMETER.borrow().clone().unwrap_or_default()
}

/// Warns and gives false if the headers have been sent.
pub fn has_time(ctx: &mut Ctx, refusal: impl AsRef<[u8]>) -> Result<bool> {
    let Some((file, line)) = output::origin() else { return Ok(true) };
    let place = if file.is_empty() { Str::new() } else { text!(" (sent from {} on line {})", file, line) };
    refuse(ctx, text!("{} after headers have already been sent{}", refusal.as_ref(), place))
}

fn input(superglobal: &str, name: &[u8]) -> Option<Value> {
    Some(scope::superglobal(&superglobal.into())?.as_array()?.get_bytes(name)?.to_plain())
}

fn cookie() -> Option<Value> {
    input("_COOKIE", &NAME.text()).filter(|_| USE_COOKIES.flag())
}

/// The ID that came with the request.
pub fn received_id() -> Option<Str> {
    let id = cookie().and_then(|id| id.as_str().cloned());
    if USE_ONLY_COOKIES.flag() {
        return id;
    }
    let id = id.or_else(|| ["_GET", "_POST"].iter().find_map(|source| input(source, &NAME.text())?.as_str().cloned()));
    let (referer, wanted) = (input("_SERVER", b"HTTP_REFERER").unwrap_or_default(), REFERER_CHECK.text());
    let is_foreign = |referer: &Str| !referer.is_empty() && !referer.windows(wanted.len()).any(|part| *part == *wanted);
    id.filter(|_| wanted.is_empty() || !referer.as_str().is_some_and(is_foreign))
}

fn send_cookie(ctx: &mut Ctx, id: &Str) -> Result<bool> {
    /// A later date would not fit in the header.
    const LONGEST_LIFETIME: i64 = 100_000_000_000;
    if !has_time(ctx, "Session cookie cannot be sent")? {
        return Ok(false);
    }
    if COOKIE_PARTITIONED.flag() && !COOKIE_SECURE.flag() {
        return refuse(ctx, "Partitioned session cookie cannot be used without also configuring it as secure");
    }
    let cookie = Cookie {
        expires: if COOKIE_LIFETIME.int() > 0 { now() + COOKIE_LIFETIME.int().min(LONGEST_LIFETIME) } else { 0 },
        path: COOKIE_PATH.text(),
        domain: COOKIE_DOMAIN.text(),
        secure: COOKIE_SECURE.flag(),
        http_only: COOKIE_HTTP_ONLY.flag(),
        same_site: COOKIE_SAME_SITE.text(),
        partitioned: COOKIE_PARTITIONED.flag(),
    };
    let earlier = text!("Set-Cookie: {}=", NAME.text());
    response::HEADERS.borrow_mut().retain(|header| !header.starts_with(&earlier));
    send_header(ctx, &cookie.header(&NAME.text(), &phpc_url::urlencode(id)), false, 0)
}

/// Tells the client of the ID, in each way that the settings allow.
pub fn announce(ctx: &mut Ctx, id: &Str, needs_cookie: bool) -> Result<()> {
    if needs_cookie && USE_COOKIES.flag() {
        send_cookie(ctx, id)?;
    }
    let is_in_links = !USE_ONLY_COOKIES.flag() && cookie().is_none();
    LINK_PARAMETER.replace(is_in_links.then(|| text!("{}={}", NAME.text(), id)));
    request::HAS_SESSION_ID.set(true);
    if is_in_links && USE_LINKS.flag() {
        phpc_output::add_session_to_links(ctx, &NAME.text(), id, [&LINK_TAGS, &LINK_HOSTS])?;
    }
    Ok(())
}

/// Gives false if it is too late.
pub fn limit_caching(ctx: &mut Ctx) -> Result<bool> {
    let limiter = CACHE_LIMITER.text().to_lowercase();
    if limiter.is_empty() || !has_time(ctx, "Session cache limiter cannot be sent")? {
        return Ok(limiter.is_empty());
    }
    let seconds = CACHE_EXPIRE.int().clamp(-1 << 30, 1 << 30) * 60;
    let expired = || text!("Expires: Thu, 19 Nov 1981 08:52:00 GMT");
    let control = |audience: &str| text!("Cache-Control: {}, max-age={}", audience, seconds);
    let modified = || {
        let status = os::fs::status(&request::variable("SCRIPT_FILENAME")?, true).ok()?;
        Some(text!("Last-Modified: {}", http_date(status.modified)))
    };
    let headers = match &*limiter {
        b"public" => [Some(text!("Expires: {}", http_date(now() + seconds))), Some(control("public")), modified()],
        b"private" => [Some(expired()), Some(control("private")), modified()],
        b"private_no_expire" => [None, Some(control("private")), modified()],
        b"nocache" => {
            [expired(), text!("Cache-Control: no-store, no-cache, must-revalidate"), text!("Pragma: no-cache")]
                .map(Some)
        }
        _ => return Ok(true),
    };
    headers.into_iter().flatten().for_each(|header| response::add(header, true));
    Ok(true)
}
