//! Stream contexts: options by wrapper, for wrapper classes to read.

use std::cell::{OnceCell, RefMut};

use phpc_core::prelude::*;
use phpc_core::value::ResourceData;

use crate::Stream;

php_constants! {
    const STREAM_NOTIFY_RESOLVE: i64 = 1;
    const STREAM_NOTIFY_CONNECT: i64 = 2;
    const STREAM_NOTIFY_AUTH_REQUIRED: i64 = 3;
    const STREAM_NOTIFY_MIME_TYPE_IS: i64 = 4;
    const STREAM_NOTIFY_FILE_SIZE_IS: i64 = 5;
    const STREAM_NOTIFY_REDIRECTED: i64 = 6;
    const STREAM_NOTIFY_PROGRESS: i64 = 7;
    const STREAM_NOTIFY_COMPLETED: i64 = 8;
    const STREAM_NOTIFY_FAILURE: i64 = 9;
    const STREAM_NOTIFY_AUTH_RESULT: i64 = 10;
    const STREAM_NOTIFY_SEVERITY_INFO: i64 = 0;
    const STREAM_NOTIFY_SEVERITY_WARN: i64 = 1;
    const STREAM_NOTIFY_SEVERITY_ERR: i64 = 2;
}

#[derive(Default)]
struct Context {
    options: Array,
    notification: Option<Value>,
}

impl ResourceData for Context {
    fn type_name(&self) -> &'static str {
        "stream-context"
    }
}

static DEFAULT: Global<OnceCell<Resource>> = Global::new(OnceCell::new());

fn default() -> Resource {
    DEFAULT.get_or_init(|| Resource::new(Context::default())).clone()
}

/// The context in a builtin's argument, or else the default one.
pub fn given(ctx: &mut Ctx, argument: Option<&Resource>) -> Result<Option<Resource>> {
    match argument {
        None => Ok(Some(default())),
        Some(context) if context.data::<Context>().is_some() => Ok(Some(context.clone())),
        Some(_) => Err(
            ctx.type_error(text!("{}(): supplied resource is not a valid Stream-Context resource", ctx.builtin_name()))
        ),
    }
}

fn data(context: &Resource) -> RefMut<'_, Context> {
    context.data().expect("a context cannot be closed, and no borrow of one outlives a statement")
}

pub fn option(context: &Resource, wrapper: &str, name: &str) -> Option<Value> {
    data(context).options.get_bytes(wrapper)?.as_array()?.get_bytes(name).map(Value::to_plain)
}

/// The context itself, or that of a stream.
fn of_either(ctx: &mut Ctx, resource: &Resource) -> Result<Resource> {
    match Stream::in_resource(resource) {
        Some(stream) => {
            Ok(stream.context.borrow_mut().get_or_insert_with(|| Resource::new(Context::default())).clone())
        }
        None if resource.data::<Context>().is_some() => Ok(resource.clone()),
        None => Err(ctx.argument_type_error(1, "must be a valid stream/context")),
    }
}

fn set_option(context: &Resource, wrapper: Str, name: Str, value: Value) {
    let (mut context, wrapper) = (data(context), Key::Str(wrapper));
    let mut options = context.options.get(&wrapper).and_then(Value::as_array).cloned().unwrap_or_default();
    options.set(&Key::Str(name), value);
    context.options.set(&wrapper, options.into());
}

fn set_options(ctx: &mut Ctx, context: &Resource, all: &Array) -> Result<()> {
    for (wrapper, options) in all {
        let (Key::Str(wrapper), Value::Array(options)) = (wrapper, options.to_plain()) else {
            return Err(ctx.value_error(r#"Options should have the form ["wrappername"]["optionname"] = $value"#));
        };
        for (name, value) in &options {
            if let Key::Str(name) = name {
                set_option(context, wrapper.clone(), name, value.to_plain());
            }
        }
    }
    Ok(())
}

#[php_function("stream_context_create(?array $options = null, ?array $params = null)")]
fn stream_context_create(ctx: &mut Ctx, options: Option<&Array>, params: Option<&Array>) -> Result<Resource> {
    let context = Resource::new(Context::default());
    set_options(ctx, &context, options.unwrap_or(&Array::new()))?;
    stream_context_set_params(ctx, &context, params.unwrap_or(&Array::new()))?;
    Ok(context)
}

#[php_function("stream_context_set_params(resource $context, array $params): true")]
fn stream_context_set_params(ctx: &mut Ctx, context: &Resource, params: &Array) -> Result<bool> {
    let context = of_either(ctx, context)?;
    if let Some(notification) = params.get_bytes("notification") {
        data(&context).notification = Some(notification.to_plain());
    }
    match params.get_bytes("options").map(Value::to_plain) {
        None => Ok(true),
        Some(Value::Array(options)) => set_options(ctx, &context, &options).map(|()| true),
        Some(_) => Err(ctx.type_error("Invalid stream/context parameter")),
    }
}

#[php_function("stream_context_get_params(resource $context): array")]
fn stream_context_get_params(ctx: &mut Ctx, context: &Resource) -> Result<Array> {
    let (context, mut params) = (of_either(ctx, context)?, Array::new());
    if let Some(notification) = data(&context).notification.clone() {
        params.insert("notification", notification);
    }
    params.insert("options", data(&context).options.clone());
    Ok(params)
}

#[php_function(
    "stream_context_set_option(resource $context, array|string $wrapper_or_options, ?string $option_name = null, mixed $value = UNKNOWN): true"
)]
fn stream_context_set_option(
    ctx: &mut Ctx,
    context: &Resource,
    subject: &Value,
    name: Option<Str>,
    value: Option<Value>,
) -> Result<bool> {
    if ctx.argument_count() == 2 {
        ctx.deprecated("Calling stream_context_set_option() with 2 arguments is deprecated, use stream_context_set_options() instead")?;
    }
    let context = of_either(ctx, context)?;
    let (number, rule, kind) = match (subject, name, value) {
        (Value::Array(options), None, None) => return set_options(ctx, &context, options).map(|()| true),
        (Value::Str(wrapper), Some(name), Some(value)) => {
            set_option(&context, wrapper.clone(), name, value);
            return Ok(true);
        }
        (Value::Array(_), Some(_), _) => (3, "must be null", "an array"),
        (Value::Array(_), None, _) => (4, "cannot be provided", "an array"),
        (_, None, _) => (3, "cannot be null", "a string"),
        _ => (4, "must be provided", "a string"),
    };
    Err(ctx.argument_value_error(number, text!("{} when argument #2 ($wrapper_or_options) is {}", rule, kind)))
}

#[php_function("stream_context_set_options(resource $context, array $options): true")]
fn stream_context_set_options(ctx: &mut Ctx, context: &Resource, options: &Array) -> Result<bool> {
    let context = of_either(ctx, context)?;
    set_options(ctx, &context, options).map(|()| true)
}

#[php_function("stream_context_get_options(resource $stream_or_context): array")]
fn stream_context_get_options(ctx: &mut Ctx, context: &Resource) -> Result<Array> {
    of_either(ctx, context).map(|context| data(&context).options.clone())
}

#[php_function("stream_context_get_default(?array $options = null)")]
fn stream_context_get_default(ctx: &mut Ctx, options: Option<&Array>) -> Result<Resource> {
    stream_context_set_default(ctx, options.unwrap_or(&Array::new()))
}

#[php_function("stream_context_set_default(array $options)")]
fn stream_context_set_default(ctx: &mut Ctx, options: &Array) -> Result<Resource> {
    set_options(ctx, &default(), options).map(|()| default())
}
