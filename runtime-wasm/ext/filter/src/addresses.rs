//! Validating domain names, URLs, and IP and MAC addresses.

use phpc_url::{Url, parse_ipv4, parse_ipv6};

use crate::constants::*;
use crate::filter::Filter;

fn is_host_label(label: &[u8]) -> bool {
    !label.starts_with(b"-")
        && !label.ends_with(b"-")
        && label.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

pub fn is_domain(text: &[u8], is_host_name: bool) -> bool {
    let name = text.strip_suffix(b".").unwrap_or(text);
    let is_label = |label: &[u8]| (1..=63).contains(&label.len()) && (!is_host_name || is_host_label(label));
    text.is_empty() && !is_host_name || name.len() <= 253 && name.split(|&byte| byte == b'.').all(is_label)
}

fn is_user_information(text: &[u8]) -> bool {
    text.iter().enumerate().all(|(index, byte)| match byte {
        b'%' => text.get(index + 1..index + 3).is_some_and(|code| code.iter().all(u8::is_ascii_hexdigit)),
        _ => byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:".contains(byte),
    })
}

pub fn is_url(filter: &Filter, text: &[u8]) -> bool {
    let Some(url) = Url::parse(text).filter(|_| text.iter().all(u8::is_ascii_graphic)) else { return false };
    let Some(scheme) = url.scheme else { return false };
    let is_web = scheme.eq_ignore_ascii_case(b"http") || scheme.eq_ignore_ascii_case(b"https");
    let has_good_host = match url.host {
        None => matches!(scheme, b"mailto" | b"news" | b"file"),
        Some([b'[', address @ .., b']']) if is_web => parse_ipv6(address).is_some(),
        Some(host) => !is_web || is_domain(host, true),
    };
    has_good_host
        && [url.user, url.pass].into_iter().flatten().all(is_user_information)
        && (url.path.is_some() || !filter.has(FILTER_FLAG_PATH_REQUIRED))
        && (url.query.is_some() || !filter.has(FILTER_FLAG_QUERY_REQUIRED))
}

/// The flags that refuse each kind of special address of RFC 6890.
const NOT_GLOBAL: i64 = FILTER_FLAG_GLOBAL_RANGE;
const PRIVATE: i64 = NOT_GLOBAL | FILTER_FLAG_NO_PRIV_RANGE;
const RESERVED: i64 = NOT_GLOBAL | FILTER_FLAG_NO_RES_RANGE;

fn refusals_of_ipv4(octets: [u8; 4]) -> i64 {
    match octets {
        [0 | 127 | 240.., ..] | [169, 254, ..] => RESERVED,
        [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => PRIVATE,
        [100, 64..=127, ..] | [192, 0, 0 | 2, _] | [198, 18 | 19, ..] | [198, 51, 100, _] | [203, 0, 113, _] => {
            NOT_GLOBAL
        }
        _ => 0,
    }
}

fn refusals_of_ipv6(segments: [u16; 8]) -> i64 {
    match segments {
        [0, 0, 0, 0, 0, 0, 0, 0 | 1] | [0, 0, 0, 0, 0, 0xffff, ..] | [0xfe80..=0xfebf, ..] => RESERVED,
        [0xfc00..=0xfdff, ..] => PRIVATE,
        [0x100, 0, 0, 0, ..] | [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x2002, ..] => NOT_GLOBAL,
        _ => 0,
    }
}

pub fn is_ip(filter: &Filter, text: &[u8]) -> bool {
    let (family, refusals) = match (parse_ipv4(text), parse_ipv6(text)) {
        (Some(address), _) => (FILTER_FLAG_IPV4, refusals_of_ipv4(address.octets())),
        (_, Some(address)) => (FILTER_FLAG_IPV6, refusals_of_ipv6(address.segments())),
        _ => return false,
    };
    (filter.has(family) || !filter.has(FILTER_FLAG_IPV4 | FILTER_FLAG_IPV6)) && !filter.has(refusals)
}

pub fn is_mac(text: &[u8], required_separator: Option<u8>) -> bool {
    let (separator, width) = match (text.len(), text.get(2)) {
        (14, _) => (b'.', 4),
        (17, Some(&separator @ (b'-' | b':'))) => (separator, 2),
        _ => return false,
    };
    required_separator.is_none_or(|required| required == separator)
        && text
            .split(|&byte| byte == separator)
            .all(|group| group.len() == width && group.iter().all(u8::is_ascii_hexdigit))
}
