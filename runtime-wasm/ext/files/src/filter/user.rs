//! Filters that are PHP classes, and the buckets in which they get and give bytes.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use phpc_core::prelude::*;
use phpc_core::value::ResourceData;

use super::{BUILT_IN, Filter, Flush, Outcome};
use crate::Stream;
use crate::report::{refuse, warn};

php_constants! {
    const PSFS_PASS_ON: i64 = 2;
    const PSFS_FEED_ME: i64 = 1;
    const PSFS_ERR_FATAL: i64 = 0;
    const PSFS_FLAG_NORMAL: i64 = 0;
    const PSFS_FLAG_FLUSH_INC: i64 = 1;
    const PSFS_FLAG_FLUSH_CLOSE: i64 = 2;
}

php_classes! {
    "final class StreamBucket { public $bucket = null; public string $data; public int $datalen; public int $dataLength; }",
}

#[php_class(
    r#"class php_user_filter { public string $filtername = ""; public mixed $params = ""; public $stream = null; }"#
)]
mod base_class {
    #[php_method("filter(resource $in, resource $out, &$consumed, bool $closing): tentative int")]
    fn filter(_input: &Resource, _output: &Resource, _consumed: &Ref, _closing: bool) -> i64 {
        PSFS_ERR_FATAL
    }

    #[php_method("onCreate(): tentative bool")]
    fn on_create() -> bool {
        true
    }

    #[php_method("onClose(): tentative void")]
    fn on_close() {}
}

/// Names of filters with those of their classes.
static REGISTERED: Global<RefCell<Vec<(Str, Str)>>> = Global::new(RefCell::new(Vec::new()));

pub(super) fn names() -> Vec<Value> {
    REGISTERED.borrow().iter().map(|(name, _)| name.clone().into()).collect()
}

fn registered(name: &[u8]) -> Option<Str> {
    REGISTERED.borrow().iter().find(|(known, _)| **known == *name).map(|(_, class)| class.clone())
}

/// For `a.b.c` it tries that, `a.b.*` and `a.*`.
pub(super) fn class_for(name: &[u8]) -> Option<Str> {
    registered(name)
        .or_else(|| memchr::memrchr_iter(b'.', name).find_map(|dot| registered(&text!("{}.*", &name[..dot]))))
}

#[php_function("stream_filter_register(string $filter_name, string $class): bool")]
fn stream_filter_register(ctx: &mut Ctx, name: Str, class: Str) -> Result<bool> {
    if let Some(index) = [&name, &class].iter().position(|text| text.is_empty()) {
        return Err(ctx.argument_value_error(index + 1, "must be a non-empty string"));
    }
    let is_free = registered(&name).is_none() && !BUILT_IN.iter().any(|known| name == *known);
    REGISTERED.borrow_mut().extend(is_free.then_some((name, class)));
    Ok(is_free)
}

struct UserFilter(Object);

fn call_if_there(ctx: &mut Ctx, object: &Object, method: &str, arguments: &[Value]) -> Result<Option<Value>> {
    object.class().function(method).map(|function| ctx.call_on(function, object, arguments)).transpose()
}

pub(super) fn create(
    ctx: &mut Ctx,
    name: &Str,
    class: &Str,
    parameters: Option<&Value>,
) -> Result<Option<Rc<dyn Filter>>> {
    let Some(class) = ctx.load_class(class)? else {
        return refuse(
            ctx,
            text!("User-filter \"{}\" requires class \"{}\", but that class is not defined", name, class),
        );
    };
    let object = ctx.instantiate(class)?;
    ctx.write_property(&object, &literal!("filtername"), name.clone().into(), Some(class))?;
    ctx.write_property(&object, &literal!("params"), parameters.cloned().unwrap_or(Value::Null), Some(class))?;
    Ok(match call_if_there(ctx, &object, "onCreate", &[])? {
        Some(Value::Bool(false)) => None,
        _ => Some(Rc::new(UserFilter(object))),
    })
}

/// Each piece has the number of the bucket that it came in, since a bucket can be in only one place.
struct Brigade(VecDeque<(i64, Str)>);

impl ResourceData for Brigade {
    fn type_name(&self) -> &'static str {
        "userfilter.bucket brigade"
    }
}

struct Bucket;

impl ResourceData for Bucket {
    fn type_name(&self) -> &'static str {
        "userfilter.bucket"
    }
}

fn drain(brigade: &Resource) -> Vec<Str> {
    brigade
        .data::<Brigade>()
        .map(|mut brigade| brigade.0.drain(..).map(|(_, piece)| piece).collect())
        .unwrap_or_default()
}

impl UserFilter {
    /// The stream is in its property only during a call, so that the two make no cycle.
    fn show_stream(&self, ctx: &mut Ctx, stream: Value) -> Result<()> {
        let (name, class) = (literal!("stream"), self.0.class());
        let is_dynamic = || self.0.dynamic_properties().is_some_and(|properties| properties.get_str(&name).is_some());
        if class.property(&name).is_some() || is_dynamic() {
            ctx.write_property(&self.0, &name, stream, Some(class))
        } else {
            Ok(())
        }
    }

    fn call(&self, ctx: &mut Ctx, stream: &Stream, arguments: &[Value]) -> Result<i64> {
        self.show_stream(ctx, stream.lend().into())?;
        let was_pinned = stream.is_pinned.replace(true);
        let answer = ctx.call_method(&self.0, "filter", arguments);
        stream.is_pinned.set(was_pinned);
        ctx.with_exception_aside(|ctx| self.show_stream(ctx, Value::Null))?;
        answer?.to_int(ctx)
    }
}

impl Filter for UserFilter {
    fn run(&self, ctx: &mut Ctx, stream: &Stream, input: Vec<Str>, flush: Flush) -> Result<(Outcome, usize)> {
        let input = Resource::new(Brigade(input.into_iter().map(|piece| (0, piece)).collect()));
        let (output, consumed) = (Resource::new(Brigade(VecDeque::new())), Ref::new(0.into()));
        let arguments =
            [input.clone().into(), output.clone().into(), consumed.clone().into(), (flush == Flush::Final).into()];
        let answer = self.call(ctx, stream, &arguments);
        if !drain(&input).is_empty() {
            ctx.with_exception_aside(|ctx| warn(ctx, "Unprocessed filter buckets remaining on input brigade"))?;
        }
        let outcome = match answer? {
            PSFS_PASS_ON => Outcome::Passed(drain(&output)),
            PSFS_FEED_ME => Outcome::Hungry,
            _ => Outcome::Failed,
        };
        Ok((outcome, consumed.get().to_int(ctx)?.try_into().unwrap_or(0)))
    }

    fn close(&self, ctx: &mut Ctx) -> Result<()> {
        call_if_there(ctx, &self.0, "onClose", &[]).map(drop)
    }
}

fn wrong_resource(ctx: &mut Ctx, kind: &str) -> Thrown {
    ctx.type_error(text!("{}(): supplied resource is not a valid {} resource", ctx.builtin_name(), kind))
}

fn with_brigade<T>(
    ctx: &mut Ctx,
    brigade: &Resource,
    action: impl FnOnce(&mut VecDeque<(i64, Str)>) -> T,
) -> Result<T> {
    let outcome = brigade.data::<Brigade>().map(|mut brigade| action(&mut brigade.0));
    outcome.ok_or_else(|| wrong_resource(ctx, "userfilter.bucket brigade"))
}

fn new_bucket(ctx: &mut Ctx, data: Str) -> Result<Object> {
    let (bucket, length) = (ctx.instantiate(STREAM_BUCKET.class())?, Value::from(data.len()));
    let fields = [Resource::new(Bucket).into(), data.into(), length.clone(), length];
    fields.into_iter().enumerate().for_each(|(slot, value)| bucket.set_slot(slot, value));
    Ok(bucket)
}

fn add_bucket(ctx: &mut Ctx, brigade: &Resource, bucket: &Object, is_last: bool) -> Result<()> {
    let number = match bucket.slot(0).into_plain() {
        Value::Resource(handle) if handle.data::<Bucket>().is_some() => handle.id(),
        Value::Undef => return Err(ctx.argument_value_error(2, "must have a \"bucket\" property")),
        _ => return Err(wrong_resource(ctx, "userfilter.bucket")),
    };
    let data = bucket.slot(1).into_plain().as_str().cloned().unwrap_or_default();
    with_brigade(ctx, brigade, |pieces| {
        pieces.retain(|(other, _)| *other != number);
        pieces.insert(if is_last { pieces.len() } else { 0 }, (number, data));
    })
}

#[php_function("stream_bucket_make_writeable(resource $brigade): ?StreamBucket")]
fn stream_bucket_make_writeable(ctx: &mut Ctx, brigade: &Resource) -> Result<Option<Object>> {
    with_brigade(ctx, brigade, VecDeque::pop_front)?.map(|(_, data)| new_bucket(ctx, data)).transpose()
}

#[php_function("stream_bucket_prepend(resource $brigade, StreamBucket $bucket): void")]
fn stream_bucket_prepend(ctx: &mut Ctx, brigade: &Resource, bucket: &Object) -> Result<()> {
    add_bucket(ctx, brigade, bucket, false)
}

#[php_function("stream_bucket_append(resource $brigade, StreamBucket $bucket): void")]
fn stream_bucket_append(ctx: &mut Ctx, brigade: &Resource, bucket: &Object) -> Result<()> {
    add_bucket(ctx, brigade, bucket, true)
}

#[php_function("stream_bucket_new(resource $stream, string $buffer): StreamBucket")]
fn stream_bucket_new(ctx: &mut Ctx, stream: &Resource, buffer: Str) -> Result<Object> {
    Stream::of(ctx, stream)?;
    new_bucket(ctx, buffer)
}
