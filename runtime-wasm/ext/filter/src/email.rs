//! Validating mail addresses, as RFC 5321 has them but for domains without a dot.

use phpc_url::{parse_ipv4, parse_ipv6};

use crate::addresses::is_domain;

const LONGEST_LOCAL_PART: usize = 64;
const LONGEST_ADDRESS: usize = 254;

pub fn is_address(text: &[u8], allows_unicode: bool) -> bool {
    let Some((local, domain)) = str::from_utf8(text).ok().and_then(|text| text.rsplit_once('@')) else { return false };
    let fits = |length| length <= LONGEST_LOCAL_PART && length + 1 + domain.len() <= LONGEST_ADDRESS;
    local_length(local, allows_unicode).is_some_and(fits) && is_mail_domain(domain.as_bytes())
}

/// The characters in a valid local part, not counting quotes and backslashes.
fn local_length(local: &str, allows_unicode: bool) -> Option<usize> {
    let is_letter =
        |character: char| character.is_ascii_alphanumeric() || allows_unicode && character.is_alphanumeric();
    let (mut characters, mut length) = (local.chars().peekable(), 0);
    loop {
        if characters.next_if_eq(&'"').is_some() {
            loop {
                match characters.next()? {
                    '"' => break,
                    '\\' => _ = characters.next().filter(char::is_ascii)?,
                    '\0' | '\t' | '\n' | '\r' | ' ' => return None,
                    other if other.is_ascii() || is_letter(other) => {}
                    _ => return None,
                }
                length += 1;
            }
        } else {
            let atom = std::iter::from_fn(|| {
                characters.next_if(|&next| is_letter(next) || "!#$%&'*+-/=?^_`{|}~".contains(next))
            });
            length += Some(atom.count()).filter(|&count| count > 0)?;
        }
        match characters.next() {
            None => return Some(length),
            Some('.') => length += 1,
            Some(_) => return None,
        }
    }
}

fn is_mail_domain(domain: &[u8]) -> bool {
    match domain {
        [b'[', literal @ .., b']'] => match literal.split_at_checked(5) {
            // `::` must stand for two groups or more.
            Some((tag, address)) if tag.eq_ignore_ascii_case(b"IPv6:") => {
                let groups = address.split(|&byte| byte == b':').filter(|group| !group.is_empty()).count();
                parse_ipv6(address).is_some() && groups + usize::from(address.contains(&b'.')) != 7
            }
            _ => parse_ipv4(literal).is_some(),
        },
        _ => {
            let last_dot = domain.iter().rposition(|&byte| byte == b'.');
            is_domain(domain, true) && last_dot.and_then(|dot| domain.get(dot + 1)).is_some_and(u8::is_ascii_alphabetic)
        }
    }
}
