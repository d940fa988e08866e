//! The numbers that the system gives to services, protocols and files.

use phpc_core::ini::leading_int;
use phpc_core::os::fs;
use phpc_core::prelude::*;

/// The name and number of the first line that `is_wanted` takes. A line is `name number[/protocol] alias…`.
fn find(path: &[u8], protocol: Option<&[u8]>, is_wanted: impl Fn(&[u8], i64) -> bool) -> Option<(Str, i64)> {
    fs::read(path).ok()?.split(|&byte| byte == b'\n').find_map(|line| {
        let entry = line.split(|&byte| byte == b'#').next()?;
        let mut words = entry.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let (name, place) = (words.next()?, words.next()?);
        let number = leading_int(place);
        let is_found = place.split(|&byte| byte == b'/').nth(1) == protocol
            && std::iter::once(name).chain(words).any(|name| is_wanted(name, number));
        is_found.then(|| (name.into(), number))
    })
}

const SERVICES: &[u8] = b"/etc/services";
const PROTOCOLS: &[u8] = b"/etc/protocols";

#[php_function("getservbyname(path $service, path $protocol): int|false")]
fn getservbyname(service: &[u8], protocol: &[u8]) -> Option<i64> {
    Some(find(SERVICES, Some(protocol), |name, _| name == service)?.1)
}

#[php_function("getservbyport(int $port, path $protocol): string|false")]
fn getservbyport(port: i64, protocol: &[u8]) -> Option<Str> {
    Some(find(SERVICES, Some(protocol), |_, number| number == port & 0xffff)?.0)
}

#[php_function("getprotobyname(path $protocol): int|false")]
fn getprotobyname(protocol: &[u8]) -> Option<i64> {
    Some(find(PROTOCOLS, None, |name, _| name == protocol)?.1)
}

#[php_function("getprotobynumber(int $protocol): string|false")]
fn getprotobynumber(protocol: i64) -> Option<Str> {
    Some(find(PROTOCOLS, None, |_, number| number == protocol)?.0)
}

#[php_function("ftok(path $filename, string $project_id): int")]
fn ftok(ctx: &mut Ctx, path: &[u8], project: &[u8]) -> Result<i32> {
    if path.is_empty() {
        return Err(ctx.argument_value_error(1, "must not be empty"));
    }
    let &[project] = project else { return Err(ctx.argument_value_error(2, "must be a single character")) };
    match fs::status(path, true) {
        Ok(file) => Ok((file.inode & 0xffff | (file.device & 0xff) << 16 | i64::from(project) << 24) as i32),
        Err(error) => ctx.builtin_warning(text!("ftok() failed - {}", error.message())).map(|()| -1),
    }
}
