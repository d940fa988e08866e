//! IP addresses as text, numbers and bytes.

use std::net::{Ipv4Addr, Ipv6Addr};

use phpc_core::prelude::*;

pub fn parse_ipv4(text: &[u8]) -> Option<Ipv4Addr> {
    str::from_utf8(text).ok()?.parse().ok()
}

pub fn parse_ipv6(text: &[u8]) -> Option<Ipv6Addr> {
    str::from_utf8(text).ok()?.parse().ok()
}

#[php_function("ip2long(path $ip): int|false")]
fn ip2long(text: &[u8]) -> Option<u32> {
    parse_ipv4(text).map(Ipv4Addr::to_bits)
}

#[php_function("long2ip(int $ip): string")]
fn long2ip(number: i64) -> String {
    Ipv4Addr::from_bits(number as u32).to_string()
}

#[php_function("inet_pton(path $ip): string|false")]
fn inet_pton(text: &[u8]) -> Option<Str> {
    parse_ipv4(text).map(|ip| Str::from(&ip.octets())).or_else(|| parse_ipv6(text).map(|ip| Str::from(&ip.octets())))
}

#[php_function("inet_ntop(string $ip): string|false")]
fn inet_ntop(bytes: &[u8]) -> Option<String> {
    if let Ok(octets) = <[u8; 4]>::try_from(bytes) {
        return Some(Ipv4Addr::from(octets).to_string());
    }
    let address = Ipv6Addr::from(<[u8; 16]>::try_from(bytes).ok()?);
    Some(match u32::try_from(address.to_bits()) {
        Ok(compatible @ 0x10000..) => format!("::{}", Ipv4Addr::from_bits(compatible)),
        _ => address.to_string(),
    })
}
