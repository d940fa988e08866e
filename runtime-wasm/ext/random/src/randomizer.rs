//! `Random\Randomizer`.

use phpc_core::class::Behavior;
use phpc_core::prelude::*;

use crate::classes::{Engine, RANDOM_ENGINE, RANDOM_ENGINE_SECURE, fields_of, invalid_data};
use crate::floats::{self, End};
use crate::functions::checked_length;
use crate::source::{Rejections, Source};

php_classes! {
    "enum Random\\IntervalBoundary { case ClosedOpen; case ClosedClosed; case OpenClosed; case OpenOpen; }",
}

fn engine_of(ctx: &mut Ctx, this: &Object) -> Result<Engine> {
    ctx.read_property(this, &literal!("engine"), Some(this.class()))?.to_object(ctx).map(Engine)
}

fn set_engine(ctx: &mut Ctx, this: &Object, engine: Object) -> Result<()> {
    ctx.write_property(this, &literal!("engine"), engine.into(), Some(this.class()))
}

/// `length` bytes from the engine's own, each passed through `choose`, which may refuse it.
fn bytes_by(ctx: &mut Ctx, engine: &mut Engine, length: usize, choose: &dyn Fn(u8) -> Option<u8>) -> Result<Str> {
    let (mut bytes, mut rejections) = (Str::with_capacity(length), Rejections::default());
    while bytes.len() < length {
        let (bits, size) = engine.generate(ctx)?;
        for &byte in &bits.to_le_bytes()[..size] {
            match choose(byte) {
                _ if bytes.len() == length => break,
                Some(chosen) => {
                    bytes.push(chosen);
                    rejections = Rejections::default();
                }
                None => rejections.add(ctx)?,
            }
        }
    }
    Ok(bytes)
}

static BEHAVIOR: Behavior = Behavior::NONE.not_cloneable();

#[php_class("#[StrictProperties] final class Random\\Randomizer { public readonly Random\\Engine $engine; }", native = &BEHAVIOR)]
mod methods {
    #[php_method("__construct(?Random\\Engine $engine = null)")]
    fn construct(ctx: &mut Ctx, this: &Object, engine: Option<Object>) -> Result<()> {
        set_engine(ctx, this, engine.unwrap_or_else(|| Object::new_plain(RANDOM_ENGINE_SECURE.class())))
    }

    #[php_method("nextInt(): int")]
    fn next_int(ctx: &mut Ctx, this: &Object) -> Result<i64> {
        Ok((engine_of(ctx, this)?.generate(ctx)?.0 >> 1) as i64)
    }

    #[php_method("nextFloat(): float")]
    fn next_float(ctx: &mut Ctx, this: &Object) -> Result<f64> {
        Ok((engine_of(ctx, this)?.word(ctx, 8)? >> (64 - f64::MANTISSA_DIGITS)) as f64 * (f64::EPSILON / 2.0))
    }

    #[php_method(
        "getFloat(float $min, float $max, Random\\IntervalBoundary $boundary = Random\\IntervalBoundary::ClosedOpen): float"
    )]
    fn get_float(ctx: &mut Ctx, this: &Object, min: f64, max: f64, boundary: Option<&Object>) -> Result<f64> {
        if let Some(index) = [min, max].iter().position(|end| !end.is_finite()) {
            return Err(ctx.argument_value_error(index + 1, "must be finite"));
        }
        let name = boundary.map_or(literal!("ClosedOpen").into(), |case| case.slot(0)).into_str(ctx)?;
        let (min, max) = (
            End { at: min, is_closed: name.starts_with(b"Closed") },
            End { at: max, is_closed: name.ends_with(b"Closed") },
        );
        let may_be_equal = min.is_closed && max.is_closed;
        if max.at < min.at || max.at == min.at && !may_be_equal {
            let relation = if may_be_equal { "greater than or equal to" } else { "greater than" };
            return Err(ctx.argument_value_error(2, text!("must be {} argument #1 ($min)", relation)));
        }
        let engine = &mut engine_of(ctx, this)?;
        floats::draw(ctx, engine, min, max)?.ok_or_else(|| {
            ctx.throw(
                &VALUE_ERROR,
                "The given interval is empty, there are no floats between argument #1 ($min) and argument #2 ($max)",
            )
        })
    }

    #[php_method("getInt(int $min, int $max): int")]
    fn get_int(ctx: &mut Ctx, this: &Object, min: i64, max: i64) -> Result<i64> {
        if max < min {
            return Err(ctx.argument_value_error(2, "must be greater than or equal to argument #1 ($min)"));
        }
        engine_of(ctx, this)?.ranged(ctx, min, max)
    }

    #[php_method("getBytes(int $length): string")]
    fn get_bytes(ctx: &mut Ctx, this: &Object, length: i64) -> Result<Str> {
        let (length, engine) = (checked_length(ctx, 1, length)?, &mut engine_of(ctx, this)?);
        bytes_by(ctx, engine, length, &Some)
    }

    #[php_method("getBytesFromString(string $string, int $length): string")]
    fn get_bytes_from_string(ctx: &mut Ctx, this: &Object, alphabet: &[u8], length: i64) -> Result<Str> {
        if alphabet.is_empty() {
            return Err(ctx.argument_value_error(1, "must not be empty"));
        }
        let (length, engine) = (checked_length(ctx, 2, length)?, &mut engine_of(ctx, this)?);
        if alphabet.len() > 256 {
            return (0..length).map(|_| Ok(alphabet[engine.below(ctx, alphabet.len())?])).collect();
        }
        let mask = alphabet.len().next_power_of_two() - 1;
        bytes_by(ctx, engine, length, &|byte| alphabet.get(usize::from(byte) & mask).copied())
    }

    #[php_method("shuffleArray(array $array): array")]
    fn shuffle_array(ctx: &mut Ctx, this: &Object, array: &Array) -> Result<Array> {
        engine_of(ctx, this)?.shuffled(ctx, array)
    }

    #[php_method("shuffleBytes(string $bytes): string")]
    fn shuffle_bytes(ctx: &mut Ctx, this: &Object, mut bytes: Str) -> Result<Str> {
        engine_of(ctx, this)?.shuffle(ctx, bytes.make_mut()).map(|()| bytes)
    }

    #[php_method("pickArrayKeys(array $array, int $num): array")]
    fn pick_array_keys(ctx: &mut Ctx, this: &Object, array: &Array, count: i64) -> Result<Array> {
        engine_of(ctx, this)?.pick_keys(ctx, array, count)
    }

    #[php_method("__serialize(): array")]
    fn serialize(this: &Object) -> Array {
        Array::from_iter([Value::Array(this.stored_properties())])
    }

    #[php_method("__unserialize(array $data): void")]
    fn unserialize(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        let engine = match fields_of(data).as_deref() {
            Some([Value::Array(properties)]) if properties.len() == 1 => {
                properties.get_bytes("engine").map(Value::to_plain)
            }
            _ => None,
        };
        match engine {
            Some(Value::Object(engine)) if engine.is_a(&RANDOM_ENGINE) => set_engine(ctx, this, engine),
            _ => Err(invalid_data(ctx, this)),
        }
    }
}
