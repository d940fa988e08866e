//! Filters, which change bytes on their way into or out of a stream.

mod charsets;
mod compression;
mod encodings;
mod simple;
mod user;

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use phpc_core::prelude::*;
use phpc_core::value::ResourceData;

use crate::Stream;
use crate::report::{refuse, warn_and_rethrow};

php_constants! {
    const STREAM_FILTER_READ: i64 = 1;
    const STREAM_FILTER_WRITE: i64 = 2;
    const STREAM_FILTER_ALL: i64 = 3;
}

const BUILT_IN: [&str; 7] =
    ["zlib.*", "string.rot13", "string.toupper", "string.tolower", "convert.*", "consumed", "dechunk"];

/// How much of what it holds back a filter must give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flush {
    None,
    Partial,
    Final,
}

pub enum Outcome {
    Passed(Vec<Str>),
    /// It needs more input first.
    Hungry,
    Failed,
}

pub trait Filter {
    /// Also gives the count of bytes that it took.
    fn run(&self, ctx: &mut Ctx, stream: &Stream, input: Vec<Str>, flush: Flush) -> Result<(Outcome, usize)>;

    fn close(&self, _: &mut Ctx) -> Result<()> {
        Ok(())
    }
}

/// A filter written in Rust. It has reported the reason if it gives nothing.
struct Transform<F>(RefCell<F>);

fn transform(step: impl FnMut(&mut Ctx, &[u8], Flush) -> Result<Option<Str>> + 'static) -> Rc<dyn Filter> {
    Rc::new(Transform(RefCell::new(step)))
}

impl<F: FnMut(&mut Ctx, &[u8], Flush) -> Result<Option<Str>>> Filter for Transform<F> {
    fn run(&self, ctx: &mut Ctx, _: &Stream, input: Vec<Str>, flush: Flush) -> Result<(Outcome, usize)> {
        let input = Str::concat(&input.iter().map(Str::as_bytes).collect::<Vec<_>>());
        // An error handler may use the stream while the filter is warning.
        let output = self.0.try_borrow_mut().map_or(Ok(None), |mut step| step(ctx, &input, flush))?;
        let outcome = match output {
            Some(output) if !output.is_empty() => Outcome::Passed(vec![output]),
            Some(_) if flush == Flush::None => Outcome::Hungry,
            Some(_) => Outcome::Passed(Vec::new()),
            None => Outcome::Failed,
        };
        Ok((outcome, input.len()))
    }
}

#[derive(Default)]
pub struct Chain(RefCell<Vec<Rc<dyn Filter>>>);

impl Chain {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    /// Runs the filters from `start` on. The count is of the bytes that the first of them took.
    pub fn run(
        &self,
        ctx: &mut Ctx,
        stream: &Stream,
        start: usize,
        mut pieces: Vec<Str>,
        flush: Flush,
    ) -> Result<(Outcome, usize)> {
        let (filters, mut first_count) = (self.0.borrow()[start..].to_vec(), None);
        for filter in filters {
            let (outcome, count) = filter.run(ctx, stream, pieces, flush)?;
            let count = *first_count.get_or_insert(count);
            let Outcome::Passed(passed) = outcome else { return Ok((outcome, count)) };
            pieces = passed;
        }
        Ok((Outcome::Passed(pieces), first_count.unwrap_or(0)))
    }

    pub fn close(&self, ctx: &mut Ctx) -> Result<()> {
        self.0.take().into_iter().try_for_each(|filter| filter.close(ctx))
    }

    fn position(&self, filter: &Rc<dyn Filter>) -> Option<usize> {
        self.0.borrow().iter().position(|other| Rc::ptr_eq(other, filter))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Read,
    Write,
}

impl Direction {
    fn chosen(read: bool, write: bool) -> &'static [Self] {
        &[Self::Read, Self::Write][usize::from(!read)..1 + usize::from(write)]
    }

    pub fn of_mode(mode: &[u8]) -> &'static [Self] {
        let has = |letters: &[u8]| mode.iter().any(|letter| letters.contains(letter));
        Self::chosen(has(b"r+"), has(b"wa+"))
    }

    fn chain(self, stream: &Stream) -> &Chain {
        if self == Self::Read { &stream.read_filters } else { &stream.write_filters }
    }
}

pub fn create(ctx: &mut Ctx, name: &Str, parameters: Option<&Value>) -> Result<Option<Rc<dyn Filter>>> {
    let failure = || text!("Unable to create or locate filter \"{}\"", name);
    let made = if let Some(filter) = simple::create(name) {
        Some(filter)
    } else if let Some(class) = user::class_for(name) {
        user::create(ctx, name, &class, parameters).or_else(|Thrown| warn_and_rethrow(ctx, failure()))?
    } else if name.starts_with(charsets::PREFIX.as_bytes()) {
        charsets::create(ctx, name)?
    } else if name.starts_with(b"convert.") {
        encodings::create(ctx, name, parameters)?
    } else if name.starts_with(b"zlib.") {
        compression::create(ctx, name, parameters)?
    } else {
        return refuse(ctx, text!("Unable to locate filter \"{}\"", name));
    };
    made.map_or_else(|| refuse(ctx, failure()), |filter| Ok(Some(filter)))
}

/// A filter that is last to read also sees what the stream has buffered.
pub fn attach(
    ctx: &mut Ctx,
    stream: &Stream,
    direction: Direction,
    filter: Rc<dyn Filter>,
    is_last: bool,
) -> Result<bool> {
    if is_last && direction == Direction::Read && stream.buffered_length() > 0 {
        let buffered = stream.withdraw_buffered();
        match filter.run(ctx, stream, vec![buffered.clone()], Flush::None)?.0 {
            Outcome::Passed(pieces) => stream.add_to_buffer(&pieces),
            Outcome::Hungry => {}
            Outcome::Failed => {
                stream.add_to_buffer(&[buffered]);
                refuse::<()>(ctx, "Filter failed to process pre-buffered data")?;
                return filter.close(ctx).map(|()| false);
            }
        }
    }
    stream.close_at_exit();
    let mut filters = direction.chain(stream).0.borrow_mut();
    let place = if is_last { filters.len() } else { 0 };
    filters.insert(place, filter);
    Ok(true)
}

struct Attachment {
    stream: Weak<Stream>,
    direction: Direction,
    filter: Weak<dyn Filter>,
}

impl ResourceData for Attachment {
    fn type_name(&self) -> &'static str {
        "stream filter"
    }
}

fn add(
    ctx: &mut Ctx,
    stream: &Resource,
    name: &Str,
    mode: i64,
    parameters: Option<&Value>,
    is_last: bool,
) -> Result<Value> {
    let stream = Stream::of(ctx, stream)?;
    let directions = match mode & STREAM_FILTER_ALL {
        0 => Direction::of_mode(stream.mode()),
        _ => Direction::chosen(mode & STREAM_FILTER_READ != 0, mode & STREAM_FILTER_WRITE != 0),
    };
    let mut last = None;
    for &direction in directions {
        let Some(filter) = create(ctx, name, parameters)? else { return Ok(false.into()) };
        last = Some(Attachment { stream: stream.downgrade(), direction, filter: Rc::downgrade(&filter) });
        if !attach(ctx, &stream, direction, filter, is_last)? {
            return Ok(false.into());
        }
    }
    Ok(last.map_or(false.into(), |attachment| Resource::new(attachment).into()))
}

#[php_function("stream_filter_prepend(resource $stream, string $filter_name, int $mode = 0, mixed $params = UNKNOWN)")]
fn stream_filter_prepend(
    ctx: &mut Ctx,
    stream: &Resource,
    name: &Str,
    mode: i64,
    parameters: Option<&Value>,
) -> Result<Value> {
    add(ctx, stream, name, mode, parameters, false)
}

#[php_function("stream_filter_append(resource $stream, string $filter_name, int $mode = 0, mixed $params = UNKNOWN)")]
fn stream_filter_append(
    ctx: &mut Ctx,
    stream: &Resource,
    name: &Str,
    mode: i64,
    parameters: Option<&Value>,
) -> Result<Value> {
    add(ctx, stream, name, mode, parameters, true)
}

#[php_function("stream_filter_remove(resource $stream_filter): bool")]
fn stream_filter_remove(ctx: &mut Ctx, resource: &Resource) -> Result<bool> {
    let attached =
        resource.data::<Attachment>().and_then(|it| Some((it.stream.upgrade()?, it.direction, it.filter.upgrade()?)));
    let Some((stream, direction, filter)) = attached else {
        return Err(ctx.type_error("stream_filter_remove(): supplied resource is not a valid stream filter resource"));
    };
    let chain = direction.chain(&stream);
    let mut outcome = filter.run(ctx, &stream, Vec::new(), Flush::Final)?.0;
    if let (Outcome::Passed(pieces), Some(position)) = (&mut outcome, chain.position(&filter)) {
        outcome = chain.run(ctx, &stream, position + 1, std::mem::take(pieces), Flush::None)?.0;
    }
    match (outcome, direction) {
        (Outcome::Failed, _) => return refuse(ctx, "Unable to flush filter, not removing"),
        (Outcome::Hungry, _) => {}
        (Outcome::Passed(pieces), Direction::Read) => stream.add_to_buffer(&pieces),
        (Outcome::Passed(pieces), Direction::Write) => {
            pieces.iter().try_for_each(|piece| stream.write_unfiltered(ctx, piece).map(drop))?;
        }
    }
    resource.close();
    chain.0.borrow_mut().retain(|other| !Rc::ptr_eq(other, &filter));
    filter.close(ctx).map(|()| true)
}

#[php_function("stream_get_filters(): array")]
fn stream_get_filters(ctx: &mut Ctx) -> Result<Array> {
    let for_charsets = charsets::converter(ctx)?.map(|_| "convert.iconv.*");
    Ok(for_charsets.into_iter().chain(BUILT_IN).map(Value::from).chain(user::names()).collect())
}
