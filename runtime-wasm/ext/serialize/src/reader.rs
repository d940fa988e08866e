//! Text to values.
//!
//! `R:` makes an earlier value a reference, when that value is in its array already. So the text is searched for the
//! numbers that follow `R:` beforehand, and those values are references from the start.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use phpc_core::convert::numeric;
use phpc_core::prelude::*;
use phpc_core::value::string::bytes_equal;

use crate::options::Options;
use crate::restoring::{self, Awakening};
use crate::session::{Offer, Session};

ini_settings! {
    static MAX_DEPTH = "unserialize_max_depth", "4096", extension = "standard";
}

static OFFER: Offer<State> = Global::new(Cell::new(None));

#[derive(Default)]
pub(crate) struct State {
    count: Cell<i64>,
    /// The objects and references by number. A value that is to be a reference is null until it is reached.
    numbered: RefCell<Array>,
    pub awakenings: RefCell<Vec<Awakening>>,
    pub allowed_classes: RefCell<Option<Rc<[Str]>>>,
    depth: Cell<i64>,
    /// Zero for no limit.
    max_depth: Cell<i64>,
}

/// Why reading stopped.
pub(crate) enum Stop {
    Malformed,
    Thrown,
}

impl From<Thrown> for Stop {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

/// Reads one or more values that share their numbering.
pub struct Reader<'a> {
    pub(crate) data: &'a [u8],
    /// Where the next value starts; after a failure, where PHP reports it.
    pub offset: usize,
    pub(crate) session: Session<State>,
}

impl<'a> Reader<'a> {
    /// Runs `read`, and then the `__wakeup` and `__unserialize` methods of the objects that it read.
    pub fn run<T>(ctx: &mut Ctx, data: &'a [u8], read: impl FnOnce(&mut Ctx, &mut Self) -> Result<T>) -> Result<T> {
        Self::with_options(ctx, data, None, read)
    }

    pub(crate) fn with_options<T>(
        ctx: &mut Ctx,
        data: &'a [u8],
        options: Option<Options>,
        read: impl FnOnce(&mut Ctx, &mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Self { data, offset: 0, session: Session::join(&OFFER) };
        let state = reader.session.state.clone();
        if !reader.session.is_nested {
            state.max_depth.set(MAX_DEPTH.int());
        }
        let outer = (state.allowed_classes.borrow().clone(), state.depth.get(), state.max_depth.get());
        if let Some(options) = options {
            state.allowed_classes.replace(options.allowed_classes);
            if let Some(max_depth) = options.max_depth {
                state.max_depth.set(max_depth);
                state.depth.set(0);
            }
        }
        reader.reserve_references();
        let outcome = read(ctx, &mut reader);
        state.allowed_classes.replace(outer.0);
        state.depth.set(outer.1);
        state.max_depth.set(outer.2);
        if reader.session.is_nested { outcome } else { restoring::awaken(ctx, state.awakenings.take(), outcome) }
    }

    fn reserve_references(&self) {
        let mut numbered = self.session.state.numbered.borrow_mut();
        for at in memchr::memmem::find_iter(self.data, b"R:") {
            if let Some((number, _)) = integer(&self.data[at + 2..], false, b";") {
                numbered.entry(&Key::Int(number.unwrap_or(0)));
            }
        }
    }

    /// The next value, which may be a reference, or `None` if the text is malformed.
    pub fn value(&mut self, ctx: &mut Ctx) -> Result<Option<Value>> {
        let first = self.session.state.count.get() + 1;
        match self.numbered_value(ctx) {
            Ok(value) => Ok(Some(value)),
            Err(stop) => {
                let state = &self.session.state;
                // What is half built must not be reached from the rest of an outer text.
                (first..=state.count.get()).for_each(|number| drop(state.numbered.borrow_mut().remove(&number.into())));
                if matches!(stop, Stop::Thrown) { Err(Thrown) } else { Ok(None) }
            }
        }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.data.get(self.offset..).unwrap_or_default()
    }

    /// Moves past `text`, if that comes next.
    #[inline]
    pub fn eat(&mut self, text: &[u8]) -> bool {
        let found = starts_with(self.rest(), text);
        self.offset += if found { text.len() } else { 0 };
        found
    }

    #[inline]
    pub(crate) fn expect(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        if bytes.iter().all(|&byte| self.eat(&[byte])) { Ok(()) } else { Err(Stop::Malformed) }
    }

    pub(crate) fn fail_at(&mut self, offset: usize) -> Stop {
        self.offset = offset;
        Stop::Malformed
    }

    /// Moves past a letter, a colon, an integer and `end`. The integer is `Err` if it had to be clamped.
    #[inline]
    fn header(&mut self, is_signed: bool, end: &[u8]) -> Result<Result<i64, i64>, Stop> {
        let (number, length) = integer(&self.rest()[2..], is_signed, end).ok_or(Stop::Malformed)?;
        self.offset += 2 + length;
        Ok(number)
    }

    fn size(&mut self, end: &[u8]) -> Result<usize, Stop> {
        Ok(self.header(false, end)?.ok().and_then(|size| size.try_into().ok()).unwrap_or(usize::MAX))
    }

    /// Reads a letter and `:length:"text"`, up to the closing quote, and checks that `end` follows that.
    pub(crate) fn quoted(&mut self, end: u8) -> Result<&'a [u8], Stop> {
        let start = self.offset;
        let length = self.size(b":\"")?;
        let may_be_empty = self.data[start] == b's';
        let text =
            self.rest().get(..length).filter(|_| length > 0 || may_be_empty).ok_or_else(|| self.fail_at(start + 2))?;
        self.offset += length;
        self.expect(&[b'"', end]).map(|()| text)
    }

    pub(crate) fn numbered_value(&mut self, ctx: &mut Ctx) -> Result<Value, Stop> {
        if self.rest().starts_with(b"R:") {
            return self.earlier().map(|mut value| value.make_ref().into());
        }
        let state = &self.session.state;
        state.count.update(|count| count + 1);
        let number = Key::Int(state.count.get());
        let is_reference = state.numbered.borrow().contains_key(&number);
        let reference = is_reference.then(|| Ref::new(Value::Undef));
        if let Some(reference) = &reference {
            if self.rest().starts_with(b"a:") {
                reference.assign(ctx, Array::new())?;
            }
            state.numbered.borrow_mut().set(&number, reference.clone().into());
        }
        let value = match self.rest() {
            [b'a', b':', ..] => self.array(ctx)?.into(),
            [b'O' | b'C', b':', ..] => self.object(ctx, &number)?.into(),
            [b'E', b':', ..] => self.enum_case(ctx).and_then(|case| self.note(ctx, &number, case))?.into(),
            [b'r', b':', ..] => match self.earlier()?.into_plain() {
                Value::Object(object) => self.note(ctx, &number, object)?.into(),
                _ => return Err(Stop::Malformed),
            },
            _ => self.scalar(ctx)?,
        };
        match reference {
            Some(reference) => Ok(reference.assign(ctx, value).map(|()| reference.into())?),
            None => Ok(value),
        }
    }

    /// Makes the object known under its number, before its properties are read.
    pub(crate) fn note(&self, ctx: &mut Ctx, number: &Key, object: Object) -> Result<Object, Stop> {
        let reference = match self.session.state.numbered.borrow_mut().entry(number) {
            Value::Ref(reference) => reference.clone(),
            entry => {
                entry.set(object.clone().into());
                return Ok(object);
            }
        };
        Ok(reference.assign(ctx, object.clone()).map(|()| object)?)
    }

    fn earlier(&mut self) -> Result<Value, Stop> {
        let number = self.size(b";")?;
        let numbered = self.session.state.numbered.borrow();
        numbered.get(&number.into()).filter(|value| !value.is_null()).cloned().ok_or(Stop::Malformed)
    }

    fn scalar(&mut self, ctx: &mut Ctx) -> Result<Value, Stop> {
        Ok(match self.rest() {
            [b's', b':', ..] => self.quoted(b';')?.into(),
            [b'i', b':', ..] => match self.header(true, b";")? {
                Ok(number) => number.into(),
                Err(clamped) => ctx.builtin_warning("Numerical result out of range").map(|()| clamped.into())?,
            },
            [b'd', b':', rest @ ..] => {
                let text = &rest[..memchr::memchr(b';', rest).ok_or(Stop::Malformed)?];
                let number = match text {
                    b"NAN" => f64::NAN,
                    b"INF" => f64::INFINITY,
                    b"-INF" => f64::NEG_INFINITY,
                    _ if numeric::parse(text).is_some() && !text.iter().any(numeric::is_space) => {
                        numeric::to_float(text)
                    }
                    _ => return Err(Stop::Malformed),
                };
                self.offset += text.len() + 3;
                number.into()
            }
            [b'S', b':', ..] => {
                let string = self.escaped_string()?;
                ctx.builtin_deprecated("Unserializing the 'S' format is deprecated")?;
                string.into()
            }
            [b'}', ..] => return Err(warn(ctx, "Unexpected end of serialized data")),
            _ if self.eat(b"N;") => Value::Null,
            _ if self.eat(b"b:0;") => false.into(),
            _ if self.eat(b"b:1;") => true.into(),
            _ => return Err(Stop::Malformed),
        })
    }

    /// A string in which a backslash and two hexadecimal digits stand for a byte.
    fn escaped_string(&mut self) -> Result<Str, Stop> {
        let start = self.offset;
        let length = self.size(b":\"")?;
        if length > self.rest().len() {
            return Err(self.fail_at(start + 2));
        }
        let digit = |byte: &u8| char::from(*byte).to_digit(16);
        let mut string = Str::with_capacity(length);
        while string.len() < length {
            let next = match self.rest() {
                [b'\\', high, low, ..] => digit(high).zip(digit(low)).map(|(high, low)| ((high << 4 | low) as u8, 3)),
                [] | [b'\\', ..] => None,
                [byte, ..] => Some((*byte, 1)),
            };
            let (byte, taken) = next.ok_or_else(|| self.fail_at(start))?;
            string.push(byte);
            self.offset += taken;
        }
        self.expect(b"\";").map(|()| string)
    }

    fn array(&mut self, ctx: &mut Ctx) -> Result<Array, Stop> {
        let count = self.size(b":{")?;
        match count {
            0 => self.expect(b"}").map(|()| Array::new()),
            _ if count > self.rest().len() => Err(Stop::Malformed),
            _ => self.array_elements(ctx, count),
        }
    }

    pub(crate) fn array_elements(&mut self, ctx: &mut Ctx, count: usize) -> Result<Array, Stop> {
        // The count is not to be trusted with memory.
        let room = count.min(1024);
        let mut array =
            if self.rest().starts_with(b"i:0;") { Array::with_capacity(room) } else { Array::with_hash_capacity(room) };
        self.elements(ctx, count, &mut |ctx, reader, key| {
            let key = if let Key::Str(name) = key { name.into() } else { key };
            reader.numbered_value(ctx).map(|value| array.set(&key, value))
        })?;
        Ok(array)
    }

    /// Reads `count` keys, having `element` read the value after each, and then the closing brace.
    pub(crate) fn elements(&mut self, ctx: &mut Ctx, count: usize, element: &mut Element<'_, 'a>) -> Result<(), Stop> {
        let _depth = ctx.descend()?;
        let (depth, max_depth) = (self.session.state.depth.get(), self.session.state.max_depth.get());
        if max_depth > 0 && depth >= max_depth {
            let message = text!(
                "Maximum depth of {} exceeded. The depth limit can be changed using the max_depth unserialize() option \
                 or the unserialize_max_depth ini setting",
                max_depth
            );
            return Err(warn(ctx, message));
        }
        self.session.state.depth.set(depth + 1);
        for _ in 0..count {
            let key = self.key(ctx)?;
            element(ctx, self, key)?;
        }
        self.session.state.depth.set(depth);
        self.expect(b"}")
    }

    fn key(&mut self, ctx: &mut Ctx) -> Result<Key, Stop> {
        match self.rest() {
            [b'a', b':', ..] => self.size(b":{").and(Err(Stop::Malformed)),
            [b'r' | b'R', b':', ..] => self.size(b";").and(Err(Stop::Malformed)),
            _ => match self.scalar(ctx)? {
                Value::Int(index) => Ok(Key::Int(index)),
                Value::Str(name) => Ok(Key::Str(name)),
                _ => Err(Stop::Malformed),
            },
        }
    }
}

type Element<'f, 'a> = dyn FnMut(&mut Ctx, &mut Reader<'a>, Key) -> Result<(), Stop> + 'f;

/// Warns in the builtin's name, and stops.
pub(crate) fn warn(ctx: &mut Ctx, message: impl AsRef<[u8]>) -> Stop {
    ctx.builtin_warning(message).map_or(Stop::Thrown, |()| Stop::Malformed)
}

/// The integer that `text` starts with, if `end` follows it, and the length of both. It is `Err` if it was clamped.
#[inline]
pub(crate) fn integer(text: &[u8], is_signed: bool, end: &[u8]) -> Option<(Result<i64, i64>, usize)> {
    let start = usize::from(matches!(text.first()?, b'+' | b'-') && is_signed);
    let (sign, clamped) = if text[0] == b'-' { (-1, i64::MIN) } else { (1, i64::MAX) };
    let length = text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let (digits, rest) = text[start..].split_at(length);
    let add = |number: i64, digit: &u8| number.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0'));
    let number = match length {
        ..19 => Ok(sign * digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0'))),
        _ => digits.iter().try_fold(0, add).ok_or(clamped),
    };
    (length > 0 && starts_with(rest, end)).then_some((number, start + length + end.len()))
}

#[inline]
fn starts_with(text: &[u8], start: &[u8]) -> bool {
    text.get(..start.len()).is_some_and(|own| bytes_equal(own, start))
}
