//! `sscanf`.

use phpc_core::convert::numeric::is_space;
use phpc_core::prelude::*;

/// PHP reads a number through a buffer that holds this many bytes.
const MAX_NUMBER_LENGTH: usize = 63;
/// The highest `%N$` when the results are returned as an array.
const MAX_POSITION: usize = 255;

enum Directive {
    Space,
    Literal(u8),
    Field { conversion: Conversion, width: usize, target: Option<usize> },
}

enum Conversion {
    Consumed,
    /// A base of zero goes by the prefix.
    Integer {
        base: u32,
        unsigned: bool,
    },
    Float,
    Word,
    Character,
    Set(Box<[bool; 256]>),
}

#[php_function("sscanf(string $string, string $format, mixed &...$vars): array|int|null")]
pub fn scan(ctx: &mut Ctx, string: &[u8], format: &[u8], variables: &[Value]) -> Result<Value> {
    let (directives, count) = parse(until_nul(format), variables.len()).map_err(|message| ctx.value_error(message))?;
    let string = until_nul(string);
    let mut results = vec![Value::Null; count];
    let (mut rest, mut converted, mut exhausted) = (string, 0, false);
    for directive in &directives {
        if matches!(
            directive,
            Directive::Space
                | Directive::Field {
                    conversion: Conversion::Integer { .. } | Conversion::Float | Conversion::Word,
                    ..
                }
        ) {
            rest = &rest[rest.iter().take_while(|&&byte| is_space(&byte)).count()..];
        }
        let (value, length, target) = match directive {
            Directive::Space => continue,
            Directive::Field { conversion: Conversion::Consumed, target, .. } => {
                ((string.len() - rest.len()).into(), 0, target)
            }
            _ if rest.is_empty() => {
                exhausted = true;
                break;
            }
            Directive::Literal(byte) if rest[0] == *byte => {
                rest = &rest[1..];
                continue;
            }
            Directive::Literal(_) => break,
            Directive::Field { conversion, width, target } => match conversion.read(rest, *width) {
                Ok((value, length)) => (value, length, target),
                Err(length) => {
                    exhausted = length == rest.len();
                    break;
                }
            },
        };
        rest = &rest[length..];
        converted += 1;
        if let Some(index) = *target {
            match variables.get(index).and_then(Value::as_reference) {
                Some(variable) => variable.assign(ctx, value)?,
                None => results[index] = value,
            }
        }
    }
    Ok(match (exhausted && converted == 0, variables.is_empty()) {
        (true, true) => Value::Null,
        (true, false) => Value::Int(-1),
        (false, true) => Array::from(results).into(),
        (false, false) => Value::Int(converted),
    })
}

/// The directives of a format, and the number of its results.
fn parse(mut format: &[u8], variables: usize) -> Result<(Vec<Directive>, usize), Str> {
    let mut directives = Vec::new();
    let mut uses = vec![0; variables];
    let (mut next, mut positional) = (0, None);
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' || eat(&mut format, b"%") {
            directives.push(if is_space(&byte) { Directive::Space } else { Directive::Literal(byte) });
            continue;
        }
        let mut target = None;
        if !eat(&mut format, b"*") {
            let mut ahead = format;
            let position = number(&mut ahead).filter(|_| eat(&mut ahead, b"$"));
            if *positional.get_or_insert(position.is_some()) != position.is_some() {
                return Err("cannot mix \"%\" and \"%n$\" conversion specifiers".into());
            }
            if let Some(position) = position {
                if !(1..=if variables > 0 { variables } else { MAX_POSITION }).contains(&position) {
                    return Err("\"%n$\" argument index out of range".into());
                }
                (format, next) = (ahead, position - 1);
            }
            if variables > 0 && next >= variables {
                return Err("Different numbers of variable names and field specifiers".into());
            }
            uses.resize(uses.len().max(next + 1), 0);
            uses[next] += 1;
            (target, next) = (Some(next), next + 1);
        }
        let width = number(&mut format).unwrap_or(0);
        eat(&mut format, b"lLh");
        directives.push(Directive::Field { conversion: Conversion::parse(&mut format)?, width, target });
    }
    match uses.iter().find(|&&count| count > 1 || (count == 0 && variables > 0)) {
        Some(0) => Err("Variable is not assigned by any conversion specifiers".into()),
        Some(_) => Err("Variable is assigned by multiple \"%n$\" conversion specifiers".into()),
        None => Ok((directives, uses.len())),
    }
}

fn eat(bytes: &mut &[u8], choices: &[u8]) -> bool {
    bytes.first().is_some_and(|byte| choices.contains(byte)) && bytes.split_off_first().is_some()
}

/// Takes the digits of this base, as a number that stops growing at the largest `u64`.
fn digits(bytes: &mut &[u8], base: u32) -> Option<u64> {
    let mut number = None;
    while let Some(digit) = bytes.first().and_then(|&byte| char::from(byte).to_digit(base)) {
        number = Some(number.unwrap_or(0u64).saturating_mul(base.into()).saturating_add(digit.into()));
        *bytes = &bytes[1..];
    }
    number
}

fn number(bytes: &mut &[u8]) -> Option<usize> {
    digits(bytes, 10).map(|number| number.try_into().unwrap_or(usize::MAX))
}

impl Conversion {
    fn parse(format: &mut &[u8]) -> Result<Self, Str> {
        let integer = |base, unsigned| Self::Integer { base, unsigned };
        Ok(match format.split_off_first() {
            Some(b'n') => Self::Consumed,
            Some(b'd' | b'D') => integer(10, false),
            Some(b'i') => integer(0, false),
            Some(b'o') => integer(8, false),
            Some(b'x' | b'X') => integer(16, false),
            Some(b'u') => integer(10, true),
            Some(b'f' | b'e' | b'E' | b'g') => Self::Float,
            Some(b's') => Self::Word,
            Some(b'c') => Self::Character,
            Some(b'[') => Self::Set(parse_set(format).ok_or("Unmatched [ in format string")?),
            Some(&other) => return Err(text!("Bad scan conversion character \"{}\"", [other])),
            None => return Err("Bad scan conversion character \"".into()),
        })
    }

    /// The value at the start of `input` and its length, or else how many bytes looked like the start of one.
    fn read(&self, input: &[u8], width: usize) -> Result<(Value, usize), usize> {
        let limited =
            |usual: usize, most: usize| &input[..input.len().min(if width == 0 { usual } else { width.min(most) })];
        let run = |usual: usize, belongs: &dyn Fn(u8) -> bool| {
            let length = limited(usual, usize::MAX).iter().take_while(|&&byte| belongs(byte)).count();
            (Value::from(&input[..length]), length)
        };
        match self {
            Self::Integer { base, unsigned } => {
                read_integer(limited(MAX_NUMBER_LENGTH, MAX_NUMBER_LENGTH), *base, *unsigned)
            }
            Self::Float => read_float(limited(MAX_NUMBER_LENGTH, MAX_NUMBER_LENGTH)),
            Self::Set(set) => {
                Some(run(usize::MAX, &|byte| set[usize::from(byte)])).filter(|(_, length)| *length > 0).ok_or(0)
            }
            Self::Character => Ok(run(1, &|byte| !is_space(&byte))),
            Self::Word | Self::Consumed => Ok(run(usize::MAX, &|byte| !is_space(&byte))),
        }
    }
}

/// Reads what follows `[`. A `]` that comes first is a member, as is a `-` that comes first or last.
fn parse_set(format: &mut &[u8]) -> Option<Box<[bool; 256]>> {
    let negated = eat(format, b"^");
    let mut members = format.split_off(..=memchr::memchr(b']', format.get(1..)?)?)?;
    format.split_off_first();
    let mut set = Box::new([negated; 256]);
    let mut add = |one: u8, other: u8| set[usize::from(one.min(other))..=usize::from(one.max(other))].fill(!negated);
    let mut start = members[0];
    if matches!(start, b']' | b'-') {
        add(start, start);
        members = &members[1..];
    }
    while let Some(&member) = members.split_off_first() {
        match (member, members.first()) {
            (_, Some(b'-')) => start = member,
            (b'-', None) => [start, member].into_iter().for_each(|only| add(only, only)),
            (b'-', Some(&last)) => {
                add(start, last);
                members = &members[1..];
            }
            _ => add(member, member),
        }
    }
    Some(set)
}

fn read_integer(input: &[u8], base: u32, unsigned: bool) -> Result<(Value, usize), usize> {
    let mut rest = input;
    let negative = eat(&mut rest, b"+-") && input[0] == b'-';
    let base = match (base, rest) {
        (0 | 16, [b'0', b'x' | b'X', digit, ..]) if digit.is_ascii_hexdigit() && rest.len() == input.len() => {
            rest = &rest[2..];
            16
        }
        (0, [b'0', ..]) => 8,
        (0, _) => 10,
        _ => base,
    };
    let magnitude = digits(&mut rest, base).ok_or(input.len() - rest.len())?;
    let value = match (unsigned, negative) {
        (false, true) => Value::Int(0i64.saturating_sub_unsigned(magnitude)),
        (false, false) => Value::Int(0i64.saturating_add_unsigned(magnitude)),
        (true, _) => {
            let number = if negative && magnitude != u64::MAX { magnitude.wrapping_neg() } else { magnitude };
            i64::try_from(number).map_or_else(|_| text!("{}", number).into(), Value::Int)
        }
    };
    Ok((value, input.len() - rest.len()))
}

fn read_float(input: &[u8]) -> Result<(Value, usize), usize> {
    let mut rest = input;
    eat(&mut rest, b"+-");
    let whole = digits(&mut rest, 10);
    let fraction = eat(&mut rest, b".").then(|| digits(&mut rest, 10)).flatten();
    let mut exponent = rest;
    if whole.or(fraction).is_some() && eat(&mut exponent, b"eE") {
        eat(&mut exponent, b"+-");
        if digits(&mut exponent, 10).is_some() {
            rest = exponent;
        }
    }
    let length = input.len() - rest.len();
    let number = str::from_utf8(&input[..length]).ok().and_then(|text| text.parse().ok());
    number.map(|number| (Value::Float(number), length)).ok_or(length)
}
