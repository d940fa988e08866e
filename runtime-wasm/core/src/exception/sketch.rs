//! Most exceptions are caught without a look at their trace. So a new one has only a *sketch* of it, a flat list, and
//! the arrays that PHP shows are made when something first reaches the property.
//!
//! A call is in the list as its finished entry, or as these values: the file or null, the line, the function, the class
//! or null, twice the number of arguments plus one for `->`, and the arguments.

use phpc_abi::decl::flag;
use phpc_abi::layout::frame::HAS_EXTRA;

use super::slot;
use super::trace::{self, Entry, Options};
use crate::object::state;
use crate::prelude::*;
use crate::unit::include;

/// Gives a new exception its trace.
#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
pub(super) fn attach(ctx: &Ctx, exception: &Object) {
    let options = trace::usual_options();
    let sketch = draw(ctx.frame(), options);
    let is_sketch = sketch.is_some();
    exception.set_slot(slot::TRACE, Value::Array(sketch.unwrap_or_else(|| trace::capture_from(ctx.frame(), options))));
    exception.set_state(state::SKETCHED, is_sketch);
}

/// `None` if the trace would be cut short or have entries that are no calls.
fn draw(innermost: Frame, options: Options) -> Option<Array> {
    if !options.arguments || options.limit != usize::MAX || innermost.function().is(flag::INITIALIZER) {
        return None;
    }
    let mut list = Array::with_capacity(24);
    for frame in innermost.chain() {
        if include::keyword_in_progress(frame).is_some() {
            return None;
        }
        let (Some(caller), function) = (frame.previous(), frame.function()) else { break };
        if trace::is_hidden(frame) {
            continue;
        } else if function.is(flag::TOP_LEVEL) || frame.has(HAS_EXTRA) || trace::has_secrets(function) {
            list.push(trace::entry_of(frame, caller, options, list.is_empty()));
            continue;
        }
        let (file, line) = trace::place_of_call(caller).unzip();
        list.push(file.map_or(Value::Null, Value::from));
        list.push(line.unwrap_or(0));
        list.push(&function.name);
        list.push(function.scope.map_or(Value::Null, |class| class.name().into()));
        list.push(2 * frame.argument_count() as i64 + i64::from(frame.this().is_some()));
        frame.for_each_argument(
            #[inline(always)]
            |value| list.push(value),
        );
    }
    Some(list)
}

/// Replaces the exception's sketch with the trace.
#[cold]
#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
pub(crate) fn finish(exception: &Object) {
    exception.set_state(state::SKETCHED, false);
    let (sketch, mut trace) = (exception.slot(slot::TRACE), Array::new());
    let mut rest = sketch.as_array().and_then(Array::as_slice).unwrap_or_default();
    while !rest.is_empty() {
        rest = match rest {
            [Value::Array(entry), rest @ ..] => {
                trace.push(entry.clone());
                rest
            }
            [file, Value::Int(line), Value::Str(function), class, Value::Int(count), rest @ ..] => {
                let (arguments, rest) = rest.split_at(*count as usize / 2);
                let entry = Entry {
                    place: file.as_str().map(|file| (file, *line)),
                    function,
                    class: class.as_str(),
                    object: None,
                    is_on_object: count % 2 == 1,
                    arguments: Some(arguments.iter().cloned().collect()),
                };
                trace.push(entry.into_array());
                rest
            }
            _ => unreachable!("`draw` made the list"),
        };
    }
    exception.set_slot(slot::TRACE, trace.into());
}
