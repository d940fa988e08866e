//! `BcMath\Number`.

use std::cell::OnceCell;

use phpc_core::abi::ops::Operator;
use phpc_core::abi::types::Tag;
use phpc_core::class::Behavior;
use phpc_core::convert::float;
use phpc_core::convert::rounding::Rounding;
use phpc_core::object::{DimMode, Native, Presence, Purpose};
use phpc_core::prelude::*;
use phpc_math::rounding_of;

use crate::decimal::Decimal;
use crate::functions::{SCALES, checked_places, checked_scale, parse};

/// How many decimals an inexact result may gain when no scale is asked for.
const EXTRA_SCALE: u64 = 10;

#[derive(Clone, Default)]
struct State(OnceCell<Decimal>);

fn wrap(number: Decimal) -> Object {
    Object::with_state(BC_MATH_NUMBER.class(), State(number.into()))
}

fn number_in(object: &Object) -> Option<Decimal> {
    object.state::<State>()?.0.get().cloned()
}

fn own(this: &Object) -> Decimal {
    number_in(this).unwrap_or_else(|| 0.into())
}

fn initialize(ctx: &mut Ctx, this: &Object, number: Decimal) -> Result<()> {
    this.state::<State>().and_then(|state| state.0.set(number).ok()).ok_or_else(|| refuse(ctx, "modify", b"value"))
}

fn refuse(ctx: &mut Ctx, verb: &str, name: &[u8]) -> Thrown {
    ctx.error(text!("Cannot {} readonly property BcMath\\Number::${}", verb, name))
}

/// `None` for a type that is not supported, and for a string that is not a number.
fn operand(ctx: &mut Ctx, value: &Value) -> Result<Option<Decimal>> {
    Ok(match value {
        Value::Object(object) => number_in(object),
        Value::Str(text) => Decimal::parse(text),
        Value::Bool(_) | Value::Int(_) => Some(value.to_int(ctx)?.into()),
        Value::Float(number) if float::fits_int(*number) => Some(float::coerce_to_int(ctx, *number)?.into()),
        _ => None,
    })
}

fn argument(ctx: &mut Ctx, number: usize, value: &Value) -> Result<Decimal> {
    operand(ctx, value)?.map_or_else(|| parse(ctx, number, value.as_str().map_or(b"", Str::as_bytes)), Ok)
}

/// `complain` throws the error about an exponent.
fn calculate(
    ctx: &mut Ctx,
    operator: Operator,
    (left, right): (&Decimal, &Decimal),
    scale: Option<u64>,
    complain: fn(&mut Ctx, Str) -> Thrown,
) -> Result<Object> {
    let inexact_scale = scale.unwrap_or(left.scale + EXTRA_SCALE);
    let result = match operator {
        Operator::Add => left.plus(right),
        Operator::Sub => left.minus(right),
        Operator::Mul => left.times(right),
        Operator::Div => left.quotient(ctx, right, inexact_scale)?.trimmed(left.scale),
        Operator::Mod => left.remainder(ctx, right)?,
        _ => match right.to_exponent().map_err(|fault| complain(ctx, text!("exponent {}", fault)))? {
            exponent @ 0.. if scale.is_none() && !SCALES.contains(&exponent.saturating_mul(left.scale as i64)) => {
                return Err(ctx.throw(&VALUE_ERROR, "scale of the result is too large"));
            }
            exponent @ 0.. => left.power(ctx, exponent, 0)?,
            exponent => left.power(ctx, exponent, inexact_scale)?.trimmed(left.scale),
        },
    };
    Ok(wrap(result.rescaled(scale.unwrap_or(result.scale))))
}

fn by_method(ctx: &mut Ctx, this: &Object, operator: Operator, other: &Value, scale: Option<i64>) -> Result<Object> {
    let (other, scale) = (argument(ctx, 1, other)?, checked_scale(ctx, 2, scale)?);
    calculate(ctx, operator, (&own(this), &other), scale, |ctx, fault| ctx.argument_value_error(1, fault))
}

impl State {
    fn property(&self, name: &[u8]) -> Option<Value> {
        match name {
            b"value" => Some(self.0.get()?.to_str().into()),
            b"scale" => Some(Value::Int(self.0.get()?.scale as i64)),
            _ => None,
        }
    }
}

impl Native for State {
    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(Some(Box::new(self.clone())))
    }

    fn compare(&self, ctx: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        Ok(Some(operand(ctx, left)?.zip(operand(ctx, right)?).map_or(1, |(left, right)| left.compare(&right) as i32)))
    }

    fn cast(&self, _: &Object, to: Tag) -> Option<Value> {
        self.0.get().filter(|_| to == Tag::Bool).map(|number| Value::Bool(!number.is_zero()))
    }

    fn operate(&self, ctx: &mut Ctx, operator: Operator, left: &Value, right: &Value) -> Result<Option<Value>> {
        use Operator::{Add, Div, Mod, Mul, Pow, Sub};
        if !matches!(operator, Add | Sub | Mul | Div | Mod | Pow) {
            return Ok(None);
        }
        let mut side = |value: &Value, name: &str| match operand(ctx, value)? {
            None if value.as_str().is_some() => {
                Err(ctx.throw(&VALUE_ERROR, text!("{} string operand cannot be converted to BcMath\\Number", name)))
            }
            number => Ok(number),
        };
        let (Some(left), Some(right)) = (side(left, "Left")?, side(right, "Right")?) else { return Ok(None) };
        calculate(ctx, operator, (&left, &right), None, |ctx, fault| ctx.throw(&VALUE_ERROR, fault))
            .map(|result| Some(result.into()))
    }

    fn read_property(&self, _: &mut Ctx, _: &Object, name: &Str, _: DimMode) -> Result<Option<Value>> {
        Ok(self.property(name))
    }

    fn write_property(&self, ctx: &mut Ctx, _: &Object, name: &Str, _: &Value) -> Result<Option<()>> {
        self.property(name).map(|_| Err(refuse(ctx, "modify", name))).transpose()
    }

    fn has_property(&self, _: &mut Ctx, _: &Object, name: &Str, presence: Presence) -> Result<Option<bool>> {
        let is_zero = presence == Presence::Truthy && self.0.get().is_some_and(Decimal::is_zero);
        Ok(self.property(name).map(|value| presence.holds_for(&value) && !(is_zero && name == "value")))
    }

    fn unset_property(&self, ctx: &mut Ctx, _: &Object, name: &Str) -> Result<Option<()>> {
        self.property(name).map(|_| Err(refuse(ctx, "unset", name))).transpose()
    }

    fn properties(&self, _: &mut Ctx, _: &Object, _: Purpose) -> Result<Option<Array>> {
        Ok(["value", "scale"]
            .into_iter()
            .map(|name| Some((Key::from(name), self.property(name.as_bytes())?)))
            .collect())
    }
}

static BEHAVIOR: Behavior = Behavior::with_state::<State>();

#[php_class(
    "#[StrictProperties] final readonly class BcMath\\Number implements Stringable {
        #[Virtual] public string $value;
        #[Virtual] public int $scale;
    }",
    native = &BEHAVIOR
)]
mod methods {
    #[php_method("__construct(string|int $num)")]
    fn construct(ctx: &mut Ctx, this: &Object, number: &Value) -> Result<()> {
        let number = argument(ctx, 1, number)?;
        initialize(ctx, this, number)
    }

    #[php_method("add(BcMath\\Number|string|int $num, ?int $scale = null): BcMath\\Number")]
    fn add(ctx: &mut Ctx, this: &Object, other: &Value, scale: Option<i64>) -> Result<Object> {
        by_method(ctx, this, Operator::Add, other, scale)
    }

    #[php_method("sub(BcMath\\Number|string|int $num, ?int $scale = null): BcMath\\Number")]
    fn sub(ctx: &mut Ctx, this: &Object, other: &Value, scale: Option<i64>) -> Result<Object> {
        by_method(ctx, this, Operator::Sub, other, scale)
    }

    #[php_method("mul(BcMath\\Number|string|int $num, ?int $scale = null): BcMath\\Number")]
    fn mul(ctx: &mut Ctx, this: &Object, other: &Value, scale: Option<i64>) -> Result<Object> {
        by_method(ctx, this, Operator::Mul, other, scale)
    }

    #[php_method("div(BcMath\\Number|string|int $num, ?int $scale = null): BcMath\\Number")]
    fn div(ctx: &mut Ctx, this: &Object, other: &Value, scale: Option<i64>) -> Result<Object> {
        by_method(ctx, this, Operator::Div, other, scale)
    }

    #[php_method("mod(BcMath\\Number|string|int $num, ?int $scale = null): BcMath\\Number")]
    fn modulo(ctx: &mut Ctx, this: &Object, other: &Value, scale: Option<i64>) -> Result<Object> {
        by_method(ctx, this, Operator::Mod, other, scale)
    }

    #[php_method("pow(BcMath\\Number|string|int $exponent, ?int $scale = null): BcMath\\Number")]
    fn pow(ctx: &mut Ctx, this: &Object, other: &Value, scale: Option<i64>) -> Result<Object> {
        by_method(ctx, this, Operator::Pow, other, scale)
    }

    #[php_method("divmod(BcMath\\Number|string|int $num, ?int $scale = null): array")]
    fn divmod(ctx: &mut Ctx, this: &Object, other: &Value, scale: Option<i64>) -> Result<Array> {
        let quotient = by_method(ctx, this, Operator::Div, other, Some(0))?;
        Ok(Array::from_iter([Value::Object(quotient), by_method(ctx, this, Operator::Mod, other, scale)?.into()]))
    }

    #[php_method(
        "powmod(BcMath\\Number|string|int $exponent, BcMath\\Number|string|int $modulus, ?int $scale = null): BcMath\\Number"
    )]
    fn powmod(ctx: &mut Ctx, this: &Object, exponent: &Value, modulus: &Value, scale: Option<i64>) -> Result<Object> {
        let (exponent, modulus, scale) =
            (argument(ctx, 1, exponent)?, argument(ctx, 2, modulus)?, checked_scale(ctx, 3, scale)?);
        let base = own(this)
            .to_integer()
            .ok_or_else(|| ctx.throw(&VALUE_ERROR, "Base number cannot have a fractional part"))?;
        Ok(wrap(Decimal::modular_power(ctx, &base, &exponent, &modulus, 1)?.rescaled(scale.unwrap_or(0))))
    }

    #[php_method("sqrt(?int $scale = null): BcMath\\Number")]
    fn sqrt(ctx: &mut Ctx, this: &Object, scale: Option<i64>) -> Result<Object> {
        let (number, scale) = (own(this), checked_scale(ctx, 1, scale)?);
        let root = number.square_root(scale.unwrap_or(number.scale + EXTRA_SCALE));
        let root = root.ok_or_else(|| ctx.throw(&VALUE_ERROR, "Base number must be greater than or equal to 0"))?;
        Ok(wrap(root.trimmed(scale.unwrap_or(number.scale))))
    }

    #[php_method("floor(): BcMath\\Number")]
    fn floor(this: &Object) -> Object {
        wrap(own(this).rounded(0, Rounding::NegativeInfinity))
    }

    #[php_method("ceil(): BcMath\\Number")]
    fn ceil(this: &Object) -> Object {
        wrap(own(this).rounded(0, Rounding::PositiveInfinity))
    }

    #[php_method("round(int $precision = 0, RoundingMode $mode = RoundingMode::HalfAwayFromZero): BcMath\\Number")]
    fn round(ctx: &mut Ctx, this: &Object, places: i64, mode: Option<&Object>) -> Result<Object> {
        Ok(wrap(own(this).rounded(checked_places(ctx, 1, places)?, rounding_of(mode))))
    }

    #[php_method("compare(BcMath\\Number|string|int $num, ?int $scale = null): int")]
    fn compare(ctx: &mut Ctx, this: &Object, other: &Value, scale: Option<i64>) -> Result<i32> {
        let (other, scale) = (argument(ctx, 1, other)?, checked_scale(ctx, 2, scale)?);
        Ok(own(this).compare_to_scale(&other, scale.unwrap_or(u64::MAX)) as i32)
    }

    #[php_method("__toString(): string")]
    fn to_string(this: &Object) -> Str {
        own(this).to_str()
    }

    #[php_method("__serialize(): array")]
    fn serialize(this: &Object) -> Array {
        Array::from_iter([(Key::from("value"), own(this).to_str().into())])
    }

    #[php_method("__unserialize(array $data): void")]
    fn unserialize(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
        let text = data.get_bytes("value").and_then(Value::as_str).filter(|text| !text.is_empty());
        match text.and_then(|text| Decimal::parse(text)) {
            Some(number) => initialize(ctx, this, number),
            None => Err(ctx.throw(&EXCEPTION, "Invalid serialization data for BcMath\\Number object")),
        }
    }
}
