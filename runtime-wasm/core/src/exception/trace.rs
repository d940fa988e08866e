//! Traces: the array that describes the running calls.

mod text;

use std::cell::OnceCell;

use phpc_abi::decl::flag;

pub use self::text::{abbreviate, abbreviate_if_allowed, render};
use crate::call::frame::UNTRACED;
use crate::prelude::*;
use crate::unit::include;

ini_settings! {
    static IGNORE_ARGUMENTS = "zend.exception_ignore_args", "0";
}

#[derive(Clone, Copy)]
pub struct Options {
    pub arguments: bool,
    pub objects: bool,
    /// The most entries to give.
    pub limit: usize,
}

struct Words {
    file: Str,
    line: Str,
    function: Str,
    class: Str,
    object: Str,
    kind: Str,
    arguments: Str,
    arrow: Value,
    colons: Value,
}

fn words() -> &'static Words {
    static WORDS: Global<OnceCell<Words>> = Global::new(OnceCell::new());
    let key = |name: &str| Str::intern(name.as_bytes());
    WORDS.get_or_init(|| Words {
        file: key("file"),
        line: key("line"),
        function: key("function"),
        class: key("class"),
        object: key("object"),
        kind: key("type"),
        arguments: key("args"),
        arrow: Value::Str(text!("->")),
        colons: Value::Str(text!("::")),
    })
}

/// For an exception that is made now.
pub(super) fn usual_options() -> Options {
    /// A full stack has far more frames than PHP's, and a trace of them all would not fit the usual `memory_limit`.
    const OF_A_FULL_STACK: usize = 20_000;
    let limit = if crate::call::stack::IS_EXHAUSTED.get() { OF_A_FULL_STACK } else { usize::MAX };
    Options { arguments: !IGNORE_ARGUMENTS.flag(), objects: false, limit }
}

pub(crate) fn capture_innermost(ctx: &Ctx, limit: usize) -> Array {
    capture_from(ctx.frame(), Options { limit, ..usual_options() })
}

/// An entry for the call that made `innermost`, and for each call beneath it.
pub fn capture_from(innermost: Frame, options: Options) -> Array {
    let mut trace = Array::new();
    constant_expression_entry(innermost).into_iter().for_each(|entry| trace.push(entry));
    for frame in innermost.chain() {
        if !trace.is_empty() && trace.len() < options.limit {
            inclusion_in_progress(frame, &trace).into_iter().for_each(|entry| trace.push(entry));
        }
        let Some(caller) = frame.previous().filter(|_| trace.len() < options.limit) else { break };
        if !is_hidden(frame) {
            trace.push(Value::Array(entry_of(frame, caller, options, trace.is_empty())));
        }
    }
    trace
}

#[inline]
pub(super) fn is_hidden(frame: Frame) -> bool {
    let function = frame.function();
    function.is(flag::INITIALIZER)
        || function.is(flag::TOP_LEVEL) && include::keyword(frame).is_none()
        || function.is_builtin() && is_operator(frame)
}

/// The file and the line that are shown for a call that `caller` made.
#[inline]
pub(super) fn place_of_call(mut caller: Frame) -> Option<(&'static Str, i64)> {
    if caller.function().is_builtin() && (crate::closure::is_invoker(caller.function()) || is_operator(caller)) {
        caller = caller.previous().unwrap_or(caller);
    }
    Some((&caller.function().body.unit?.path, caller.line().into()))
}

/// What a trace shows of a call.
pub(super) struct Entry<'a> {
    pub place: Option<(&'a Str, i64)>,
    pub function: &'a Str,
    pub class: Option<&'a Str>,
    pub object: Option<&'a Object>,
    pub is_on_object: bool,
    pub arguments: Option<Array>,
}

impl Entry<'_> {
    /// The start of the array, with room for this many elements.
    fn placed(place: Option<(&Str, i64)>, capacity: usize) -> Array {
        let (words, mut entry) = (words(), Array::with_hash_capacity(capacity));
        if let Some((file, line)) = place {
            entry.add(&words.file, file.into());
            entry.add(&words.line, line.into());
        }
        entry
    }

    pub fn into_array(self) -> Array {
        let (words, mut entry) = (words(), Self::placed(self.place, if self.class.is_some() { 7 } else { 4 }));
        entry.add(&words.function, self.function.into());
        if let Some(class) = self.class {
            entry.add(&words.class, class.into());
            self.object.into_iter().for_each(|object| entry.add(&words.object, object.clone().into()));
            entry.add(&words.kind, if self.is_on_object { &words.arrow } else { &words.colons }.clone());
        }
        self.arguments.into_iter().for_each(|arguments| entry.add(&words.arguments, arguments.into()));
        entry
    }
}

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
pub(super) fn entry_of(frame: Frame, caller: Frame, options: Options, is_innermost: bool) -> Array {
    let (function, place) = (frame.function(), place_of_call(caller));
    if let Some(keyword) = include::keyword(frame) {
        let included = function.body.unit.filter(|_| keyword != "eval" && !is_innermost);
        return inclusion_entry(place, keyword, included.map(|unit| &unit.path));
    }
    let entry = Entry {
        place,
        function: &function.name,
        class: function.scope.as_ref().map(|class| class.name()),
        object: frame.this().filter(|_| options.objects),
        is_on_object: frame.this().is_some(),
        arguments: options.arguments.then(|| arguments(frame)),
    };
    entry.into_array()
}

fn inclusion_entry(place: Option<(&Str, i64)>, keyword: &str, included: Option<&Str>) -> Array {
    let (words, mut entry) = (words(), Entry::placed(place, 4));
    if let Some(included) = included {
        entry.add(&words.arguments, Value::Array([Value::from(included)].into_iter().collect()));
    }
    entry.add(&words.function, keyword.into());
    entry
}

/// Whether PHP compiles this call of a builtin to an instruction, which no trace shows.
fn is_operator(frame: Frame) -> bool {
    let function = frame.function();
    let count = match &*function.name {
        _ if !function.is_builtin() || function.scope.is_some() => return false,
        _ if frame.has(UNTRACED) => return true,
        b"get_called_class" => 0,
        b"strlen" | b"count" | b"sizeof" | b"get_class" => 1,
        b"array_key_exists" => 2,
        _ => return false,
    };
    frame.argument_count() == count && !function.is_called_dynamically()
}

/// The entry for an `include` that has made the calls in `trace` before its own code has started.
fn inclusion_in_progress(includer: Frame, trace: &Array) -> Option<Array> {
    let (keyword, words) = (include::keyword_in_progress(includer)?, words());
    let path = &includer.function().body.unit?.path;
    let included = trace.values().next_back().and_then(|inner| inner.as_array()?.get_str(&words.file)?.as_str());
    let included = included.filter(|included| keyword != "eval" && *included != path);
    Some(inclusion_entry(Some((path, includer.line().into())), keyword, included))
}

/// An error in a class's constant expression is placed there, so the trace shows what needed the value.
fn constant_expression_entry(innermost: Frame) -> Option<Array> {
    let function = innermost.function();
    let is_of_class = function.is(flag::INITIALIZER) && (function.scope.is_some() || function.frame_size == 0);
    let user = innermost
        .chain()
        .filter(|_| is_of_class)
        .find(|frame| !frame.function().is(flag::INITIALIZER) && !frame.function().is_builtin())?;
    let (path, words) = (&user.function().body.unit?.path, words());
    let mut entry = Entry::placed(Some((path, user.line().into())), 3);
    entry.add(&words.function, "[constant expression]".into());
    (*path != function.body.unit?.path || user.line() != innermost.line()).then_some(entry)
}

pub(super) fn has_secrets(function: Func) -> bool {
    function.signature().params.iter().any(|parameter| parameter.flags & flag::SENSITIVE != 0)
}

fn arguments(frame: Frame) -> Array {
    let function = frame.function();
    let shown = |position: usize, value: Value| {
        if function.parameter_is(position, flag::SENSITIVE) { crate::class::conceal(value) } else { value }
    };
    let mut arguments =
        if frame.argument_count() == 0 { Array::new() } else { Array::with_capacity(frame.argument_count()) };
    frame.for_each_argument(|value| arguments.push(shown(arguments.len(), value)));
    for (key, value) in frame.extra().into_iter().flat_map(Array::iter) {
        if let Key::Str(_) = key {
            arguments.insert(key, shown(usize::MAX, crate::call::plain(value)));
        }
    }
    arguments
}
