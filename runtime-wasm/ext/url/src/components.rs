//! `parse_url`, which takes far more than any standard allows.

use phpc_core::prelude::*;
use phpc_strings::scan;

php_constants! {
    const PHP_URL_SCHEME: i64 = 0;
    const PHP_URL_HOST: i64 = 1;
    const PHP_URL_PORT: i64 = 2;
    const PHP_URL_USER: i64 = 3;
    const PHP_URL_PASS: i64 = 4;
    const PHP_URL_PATH: i64 = 5;
    const PHP_URL_QUERY: i64 = 6;
    const PHP_URL_FRAGMENT: i64 = 7;
}

#[derive(Default)]
pub struct Url<'a> {
    pub scheme: Option<&'a [u8]>,
    pub host: Option<&'a [u8]>,
    pub port: Option<u16>,
    pub user: Option<&'a [u8]>,
    pub pass: Option<&'a [u8]>,
    pub path: Option<&'a [u8]>,
    pub query: Option<&'a [u8]>,
    pub fragment: Option<&'a [u8]>,
}

/// What comes before the first `separator`, and what comes after it if there is one.
pub(crate) fn cut(text: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    let (before, rest) = scan::split(text, |lanes| lanes.is(separator));
    (before, rest.get(1..))
}

/// The digits that `text` starts with, if they are few enough for a port and only a path follows.
fn port_digits(text: &[u8]) -> Option<&[u8]> {
    let digits = cut(text, b'/').0;
    (digits.len() < 6 && digits.iter().all(u8::is_ascii_digit)).then_some(digits)
}

fn parse_port(text: &[u8]) -> Option<u16> {
    let has_digit = matches!(text.trim_ascii_start(), [b'0'..=b'9', ..] | [b'+' | b'-', b'0'..=b'9', ..]);
    u16::try_from(phpc_core::ini::leading_int(text)).ok().filter(|_| has_digit && text.len() < 6)
}

impl<'a> Url<'a> {
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let url = Self::default();
        let (scheme, Some(rest)) = cut(text, b':') else { return url.without_scheme(text) };
        if scheme.is_empty() {
            return url.maybe_with_port(text, rest);
        }
        if !scheme.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(byte)) {
            let may_be_port = !rest.is_empty() && !scheme.iter().any(|byte| b"?#".contains(byte));
            return if may_be_port { url.maybe_with_port(text, rest) } else { url.without_scheme(text) };
        }
        if port_digits(rest).is_some_and(|digits| !digits.is_empty()) {
            return url.maybe_with_port(text, rest);
        }
        let url = Self { scheme: Some(scheme), ..url };
        let is_file = scheme.eq_ignore_ascii_case(b"file");
        match rest {
            [] => Some(url),
            // A Windows drive letter.
            [b'/', b'/', b'/', _, b':', ..] if is_file => Some(url.with_path(&rest[3..])),
            [b'/', b'/', b'/', ..] if is_file => Some(url.with_path(&rest[2..])),
            _ => url.without_scheme(rest),
        }
    }

    fn without_scheme(self, text: &'a [u8]) -> Option<Self> {
        match text.strip_prefix(b"//") {
            Some(rest) => self.with_authority(rest),
            None => Some(self.with_path(text)),
        }
    }

    fn maybe_with_port(mut self, text: &'a [u8], after_colon: &[u8]) -> Option<Self> {
        match port_digits(after_colon) {
            _ if after_colon.is_empty() => None,
            None | Some([]) => self.without_scheme(text),
            Some(digits) => {
                self.port = Some(parse_port(digits)?);
                self.with_authority(text.strip_prefix(b"//").unwrap_or(text))
            }
        }
    }

    fn with_authority(mut self, text: &'a [u8]) -> Option<Self> {
        let (mut host, rest) =
            text.split_at(text.iter().position(|byte| matches!(byte, b'/' | b'?' | b'#')).unwrap_or(text.len()));
        if let Some(at) = host.iter().rposition(|&byte| byte == b'@') {
            let (user, pass) = cut(&host[..at], b':');
            (self.user, self.pass, host) = (Some(user), pass, &host[at + 1..]);
        }
        if !matches!(host, [b'[', .., b']'])
            && let Some(colon) = host.iter().rposition(|&byte| byte == b':')
        {
            if self.port.unwrap_or(0) == 0 && colon + 1 < host.len() {
                self.port = Some(parse_port(&host[colon + 1..])?);
            }
            host = &host[..colon];
        }
        self.host = Some(host);
        (!host.is_empty()).then(|| if rest.is_empty() { self } else { self.with_path(rest) })
    }

    fn with_path(self, text: &'a [u8]) -> Self {
        let (rest, fragment) = cut(text, b'#');
        let (path, query) = cut(rest, b'?');
        Self { path: (!path.is_empty() || text.is_empty()).then_some(path), query, fragment, ..self }
    }
}

fn printable(part: &[u8]) -> Str {
    let mut part = Str::from(part);
    if scan::until(&part, |lanes| lanes.is_in(0..=0x1f) | lanes.is(0x7f)) < part.len() {
        part.make_mut().iter_mut().filter(|byte| byte.is_ascii_control()).for_each(|byte| *byte = b'_');
    }
    part
}

#[php_function("parse_url(string $url, int $component = -1): array|string|int|false|null")]
fn parse_url(ctx: &mut Ctx, url: &[u8], component: i64) -> Result<Value> {
    let Some(url) = Url::parse(url) else { return Ok(false.into()) };
    // In the order of the constants.
    let texts = [url.scheme, url.host, None, url.user, url.pass, url.path, url.query, url.fragment];
    let part = |component: i64| match component {
        PHP_URL_PORT => url.port.map(|port| Value::Int(port.into())),
        _ => texts[component as usize].map(printable).map(Value::Str),
    };
    match component {
        ..0 => {
            let names = ["scheme", "host", "port", "user", "pass", "path", "query", "fragment"].into_iter().zip(0..);
            Ok(names
                .filter_map(|(name, component)| Some((Key::from(name), part(component)?)))
                .collect::<Array>()
                .into())
        }
        PHP_URL_SCHEME..=PHP_URL_FRAGMENT => Ok(part(component).into()),
        _ => Err(ctx.argument_value_error(2, text!("must be a valid URL component identifier, {} given", component))),
    }
}
