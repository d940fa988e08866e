//! `strtr`.

use phpc_core::prelude::*;

use crate::replacing::replace_all;

#[php_function("strtr(string $string, array|string $from, ?string $to = null): string")]
fn strtr(ctx: &mut Ctx, string: &Str, from: &Value, to: Option<&[u8]>) -> Result<Str> {
    let is_null = to.is_none() && ctx.argument_count() == 3;
    if is_null && from.as_str().is_some() {
        ctx.builtin_deprecated("Passing null to parameter #3 ($to) of type ?string is deprecated")?;
    }
    match (from, if is_null { Some(&[][..]) } else { to }) {
        (Value::Str(from), Some(to)) => Ok(translate_bytes(string, from, to)),
        (Value::Array(_), None) if string.is_empty() => Ok(Str::new()),
        (Value::Array(pairs), None) => translate_pairs(ctx, string, pairs),
        (_, None) => Err(ctx.argument_must_be(2, "of type array", from)),
        (_, Some(_)) => Err(ctx.argument_must_be(2, "of type string", from)),
    }
}

fn translate_bytes(string: &Str, from: &[u8], to: &[u8]) -> Str {
    let mut table: [u8; 256] = std::array::from_fn(|byte| byte as u8);
    from.iter().zip(to).for_each(|(&from, &to)| table[usize::from(from)] = to);
    let mut string = string.clone();
    if let Some(first) = string.iter().position(|&byte| table[usize::from(byte)] != byte) {
        string.make_mut()[first..].iter_mut().for_each(|byte| *byte = table[usize::from(*byte)]);
    }
    string
}

/// Replaces the longest key at each place, and never looks at a replacement again.
fn translate_pairs(ctx: &mut Ctx, string: &Str, pairs: &Array) -> Result<Str> {
    // For each first byte, a bit for each length that a key has. Keys that are too long for it share the top bit.
    let mut lengths_by_first = [0u32; 256];
    let mut long_lengths = Vec::new();
    for (key, replacement) in pairs {
        let key = key.to_str();
        match key.first() {
            None => ctx.builtin_warning("Ignoring replacement of empty string")?,
            Some(_) if pairs.len() == 1 => {
                return Ok(replace_all(string, string, &key, &replacement.to_str(ctx)?, &mut 0));
            }
            Some(&first) => lengths_by_first[usize::from(first)] |= 1 << key.len().min(31),
        }
        if key.len() >= 31 {
            long_lengths.push(key.len());
        }
    }
    long_lengths.sort_unstable();
    long_lengths.dedup();

    let lookup = |rest: &[u8], length: usize| {
        let key = rest.get(..length)?;
        Some((length, Key::integer_in(key).map_or_else(|| pairs.get_bytes(key), |number| pairs.get_int(number))?))
    };
    let longest = |rest: &[u8], mut lengths: u32| {
        while let Some(length) = lengths.checked_ilog2() {
            let found = match length {
                31 => long_lengths.iter().rev().find_map(|&length| lookup(rest, length)),
                _ => lookup(rest, length as usize),
            };
            if found.is_some() {
                return found;
            }
            lengths ^= 1 << length;
        }
        None
    };
    let (mut out, mut copied, mut at) = (Str::new(), 0, 0);
    while let Some(skipped) = string[at..].iter().position(|&byte| lengths_by_first[usize::from(byte)] != 0) {
        at += skipped;
        let Some((length, replacement)) = longest(&string[at..], lengths_by_first[usize::from(string[at])]) else {
            at += 1;
            continue;
        };
        if copied == 0 {
            out.reserve(string.len());
        }
        out.push_bytes(&string[copied..at]);
        out.push_bytes(&replacement.to_str(ctx)?);
        at += length;
        copied = at;
    }
    if copied == 0 {
        return Ok(string.clone());
    }
    out.push_bytes(&string[copied..]);
    Ok(out)
}
