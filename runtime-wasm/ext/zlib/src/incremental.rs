//! `deflate_*` and `inflate_*`.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;

use phpc_core::class::Behavior;
use phpc_core::object::Native;
use phpc_core::prelude::*;

use crate::{Compression, Compressor, Decompressor, ENCODINGS, Fault, Flush, Strategy, is_encoding};
use crate::{ZLIB_BUF_ERROR, ZLIB_DATA_ERROR, ZLIB_NEED_DICT, ZLIB_OK, ZLIB_STREAM_END, ZLIB_SYNC_FLUSH};

static DEFLATING: Behavior =
    Behavior::NONE.not_instantiable("Cannot directly construct DeflateContext, use deflate_init() instead");
static INFLATING: Behavior =
    Behavior::NONE.not_instantiable("Cannot directly construct InflateContext, use inflate_init() instead");

#[php_class("#[NotSerializable] #[StrictProperties] final class DeflateContext {}", native = &DEFLATING)]
mod deflate_context {}

#[php_class("#[NotSerializable] #[StrictProperties] final class InflateContext {}", native = &INFLATING)]
mod inflate_context {}

struct Deflating(RefCell<Compressor>);

impl Native for Deflating {}

struct Inflating {
    decompressor: RefCell<Decompressor>,
    window: i64,
    status: Cell<i64>,
}

impl Native for Inflating {}

fn state<T: Native>(context: &Object) -> &T {
    context.state().expect("only the functions here make a context")
}

fn option(
    ctx: &mut Ctx,
    options: &Array,
    name: &str,
    range: RangeInclusive<i64>,
    default: i64,
) -> Result<Result<i64, i64>> {
    let number = options.get_bytes(name).map_or(Ok(default), |number| number.to_plain().to_int(ctx))?;
    Ok(if range.contains(&number) { Ok(number) } else { Err(number) })
}

fn dictionary(ctx: &mut Ctx, options: &Array) -> Result<Option<Str>> {
    let words = match options.get_bytes("dictionary").map(Value::to_plain) {
        None => return Ok(None),
        Some(Value::Str(dictionary)) => return Ok(Some(dictionary)),
        Some(Value::Array(words)) => words,
        Some(other) => return Err(ctx.argument_must_be(2, "of type zero-terminated string or array", &other)),
    };
    let mut dictionary = Str::new();
    for word in words.values() {
        match &word.to_plain().to_str(ctx)?[..] {
            [] => return Err(ctx.argument_value_error(2, "must not contain empty strings")),
            word if word.contains(&0) => {
                return Err(ctx.argument_value_error(2, "must not contain strings with null bytes"));
            }
            word => dictionary.append(text!("{}\0", word)),
        }
    }
    Ok(Some(dictionary).filter(|dictionary| !dictionary.is_empty()))
}

/// The encodings' numbers are for the largest window.
fn narrow(encoding: i64, bits: i64) -> i64 {
    encoding - encoding.signum() * (15 - bits)
}

fn flush_of(ctx: &mut Ctx, mode: i64) -> Result<Flush> {
    let modes = [Flush::None, Flush::Partial, Flush::Sync, Flush::Full, Flush::Finish, Flush::Block];
    let rule = "must be one of ZLIB_NO_FLUSH, ZLIB_PARTIAL_FLUSH, ZLIB_SYNC_FLUSH, ZLIB_FULL_FLUSH, ZLIB_BLOCK, or ZLIB_FINISH";
    usize::try_from(mode)
        .ok()
        .and_then(|mode| modes.get(mode).copied())
        .ok_or_else(|| ctx.argument_value_error(3, rule))
}

#[php_function("deflate_init(int $encoding, array|object $options = []): DeflateContext|false")]
fn deflate_init(ctx: &mut Ctx, encoding: i64, options: &Value) -> Result<Option<Object>> {
    let options = options.to_array(ctx)?;
    let mut checked = |name: &str, range: RangeInclusive<i64>, default| {
        let rule = match name {
            "strategy" => {
                "one of ZLIB_FILTERED, ZLIB_HUFFMAN_ONLY, ZLIB_RLE, ZLIB_FIXED, or ZLIB_DEFAULT_STRATEGY".into()
            }
            _ => text!("between {} and {}", *range.start(), *range.end()),
        };
        let number = option(ctx, &options, name, range, default)?;
        number.map_err(|_| ctx.value_error(text!("deflate_init(): \"{}\" option must be {}", name, rule)))
    };
    let (level, memory) = (checked("level", -1..=9, -1)?, checked("memory", 1..=9, 8)?);
    let (bits, strategy) = (checked("window", 8..=15, 15)?, checked("strategy", 0..=4, 0)?);
    let dictionary = dictionary(ctx, &options)?;
    if !is_encoding(encoding) {
        return Err(ctx.argument_value_error(1, text!("must be one of {}", ENCODINGS)));
    }
    let window = narrow(encoding, bits);
    if !Compressor::takes(window) {
        return ctx.builtin_warning("Failed allocating zlib.deflate context").map(|()| None);
    }
    let strategies = [Strategy::Default, Strategy::Filtered, Strategy::HuffmanOnly, Strategy::Runs, Strategy::Fixed];
    let how = Compression { level, window, memory, strategy: strategies[strategy as usize] };
    let compressor = Compressor::new(how).with_dictionary(&dictionary.unwrap_or_default());
    Ok(Some(Object::with_state(DEFLATE_CONTEXT.class(), Deflating(compressor.into()))))
}

#[php_function("deflate_add(DeflateContext $context, string $data, int $flush_mode = ZLIB_SYNC_FLUSH): string|false")]
fn deflate_add(ctx: &mut Ctx, context: &Object, data: &[u8], mode: i64) -> Result<Vec<u8>> {
    let flush = flush_of(ctx, mode)?;
    Ok(if data.is_empty() && flush != Flush::Finish {
        Vec::new()
    } else {
        state::<Deflating>(context).0.borrow_mut().run(data, flush)
    })
}

#[php_function("inflate_init(int $encoding, array|object $options = []): InflateContext|false")]
fn inflate_init(ctx: &mut Ctx, encoding: i64, options: &Value) -> Result<Object> {
    let options = options.to_array(ctx)?;
    let bits = option(ctx, &options, "window", 8..=15, 15)?
        .map_err(|bits| ctx.value_error(text!("zlib window size (logarithm) ({}) must be within 8..15", bits)))?;
    let dictionary = dictionary(ctx, &options)?;
    if !is_encoding(encoding) {
        return Err(
            ctx.value_error("Encoding mode must be ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP or ZLIB_ENCODING_DEFLATE")
        );
    }
    let window = narrow(encoding, bits);
    let decompressor = Decompressor::with_dictionary(window, dictionary).into();
    Ok(Object::with_state(INFLATE_CONTEXT.class(), Inflating { decompressor, window, status: Cell::new(ZLIB_OK) }))
}

#[php_function("inflate_add(InflateContext $context, string $data, int $flush_mode = ZLIB_SYNC_FLUSH): string|false")]
fn inflate_add(ctx: &mut Ctx, context: &Object, data: &[u8], mode: i64) -> Result<Option<Str>> {
    let (flush, state, mut output) = (flush_of(ctx, mode)?, state::<Inflating>(context), Str::new());
    if state.status.get() == ZLIB_STREAM_END {
        state.status.set(ZLIB_OK);
        state.decompressor.replace(Decompressor::new(state.window));
    }
    if data.is_empty() && flush != Flush::Finish {
        return Ok(Some(output));
    }
    let outcome = state.decompressor.borrow_mut().run(data, &mut output, usize::MAX);
    let (status, complaint) = match outcome {
        Ok(progress) if progress.has_ended => (ZLIB_STREAM_END, None),
        Ok(_) => (if flush == Flush::Finish { ZLIB_BUF_ERROR } else { ZLIB_OK }, None),
        Err(Fault::NeedsDictionary) => (
            ZLIB_NEED_DICT,
            Some(
                "Inflating this data requires a preset dictionary, please specify it in the options array of inflate_init()",
            ),
        ),
        Err(Fault::WrongDictionary) => {
            (ZLIB_NEED_DICT, Some("Dictionary does not match expected dictionary (incorrect adler32 hash)"))
        }
        Err(fault) => (ZLIB_DATA_ERROR, Some(fault.message())),
    };
    state.status.set(status);
    complaint.map_or(Ok(Some(output)), |complaint| ctx.builtin_warning(complaint).map(|()| None))
}

#[php_function("inflate_get_status(InflateContext $context): int")]
fn inflate_get_status(context: &Object) -> i64 {
    state::<Inflating>(context).status.get()
}

#[php_function("inflate_get_read_len(InflateContext $context): int")]
fn inflate_get_read_len(context: &Object) -> i64 {
    state::<Inflating>(context).decompressor.borrow().total_consumed() as i64
}
