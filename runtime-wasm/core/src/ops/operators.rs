//! Operators, casts, `switch` and `echo`.

use phpc_abi::ops::Operator;
use phpc_abi::types::Tags;

use crate::operators;
use crate::prelude::*;
use crate::value::text::Digits;

/// Kept as a pair, the two are released from left to right, as in PHP.
#[inline(never)]
fn read_both(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<(Value, Value)> {
    Ok((left.read(ctx)?, right.read(ctx)?))
}

#[inline(never)]
fn binary(ctx: &mut Ctx, operator: Operator, left: Operand, right: Operand) -> Result<Value> {
    let (left, right) = &read_both(ctx, left, right)?;
    operators::binary(ctx, operator, left, right)
}

macro_rules! arithmetic {
    ($($name:ident $operator:ident,)*) => {$(
        pub fn $name(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<Value> {
            match operators::numeric_shortcut(Operator::$operator, left.peek(), right.peek()) {
                Some(number) => Ok(number.into()),
                None => binary(ctx, Operator::$operator, left, right),
            }
        }
    )*};
}

arithmetic! {
    add Add, sub Sub, mul Mul, div Div, modulo Mod, pow Pow,
    bit_and BitAnd, bit_or BitOr, bit_xor BitXor, shift_left ShiftLeft, shift_right ShiftRight,
}

pub fn bit_not(ctx: &mut Ctx, value: Operand) -> Result<Value> {
    let value = value.read(ctx)?;
    operators::bit_not(ctx, &value)
}

pub fn concat(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<Value> {
    if let (Value::Str(start), Value::Str(end)) = (left.raw(), right.raw())
        && (start.is_shared() || !left.is_owned())
        && !start.is_empty()
        && !end.is_empty()
    {
        return Ok(Value::Str(Str::concat(&[start, end])));
    }
    let (left, right) = (left.read(ctx)?, right.read(ctx)?);
    operators::concat(ctx, left, &right).map(Value::Str)
}

pub fn join(_: &mut Ctx, parts: Operands) -> Value {
    Value::Str(Str::join(parts.iter().map(Operand::peek)))
}

/// Scalars are compared where they are. Anything else may run PHP code, so it is held first.
#[inline(always)]
fn comparing<T>(
    ctx: &mut Ctx,
    left: Operand,
    right: Operand,
    compare: impl Fn(&mut Ctx, &Value, &Value) -> Result<T>,
) -> Result<T> {
    let scalars = Tags::NULL | Tags::BOOL | Tags::NUMBER | Tags::STR;
    if left.raw().has_tag(scalars) && right.raw().has_tag(scalars) {
        return compare(ctx, left.raw(), right.raw());
    }
    let (left, right) = &read_both(ctx, left, right)?;
    compare(ctx, left, right)
}

#[inline(never)]
fn order(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<i32> {
    comparing(ctx, left, right, operators::compare)
}

pub fn equal(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<bool> {
    if let (Value::Str(left), Value::Str(right)) = (left.peek(), right.peek()) {
        return Ok(operators::strings_equal(left, right));
    }
    comparing(ctx, left, right, operators::equal)
}

pub fn identical(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<bool> {
    if left.raw().is_undef() || right.raw().is_undef() {
        let (left, right) = read_both(ctx, left, right)?;
        return Ok(!left.is_set() && !right.is_set());
    }
    let (left, right) = &(left, right);
    match (left.peek(), right.peek()) {
        (Value::Str(left), Value::Str(right)) => Ok(left == right),
        (left, right) if left.tag() != right.tag() => Ok(false),
        _ => operators::identical(ctx, left.raw(), right.raw()),
    }
}

pub fn less(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<bool> {
    Ok(order(ctx, left, right)? < 0)
}

pub fn less_or_equal(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<bool> {
    Ok(order(ctx, left, right)? <= 0)
}

pub fn compare(ctx: &mut Ctx, left: Operand, right: Operand) -> Result<Value> {
    order(ctx, left, right).map(Value::from)
}

pub fn not(ctx: &mut Ctx, value: Operand) -> Result<bool> {
    Ok(!to_bool(ctx, value)?)
}

pub fn to_bool(ctx: &mut Ctx, value: Operand) -> Result<bool> {
    match value.peek() {
        Value::Undef | Value::Float(_) => value.read(ctx)?.cast_to_bool(ctx),
        other => Ok(other.to_bool()),
    }
}

macro_rules! casts {
    ($($name:ident $method:ident,)*) => {$(
        pub fn $name(ctx: &mut Ctx, value: Operand) -> Result<Value> {
            value.read(ctx)?.$method(ctx).map(Value::from)
        }
    )*};
}

casts! { to_int to_int, to_float to_float, to_str into_str, to_array to_array, to_object to_object, }

pub fn to_array_for_key(ctx: &mut Ctx, value: Operand, key: Operand) -> Result<Value> {
    match (value.peek(), key.peek()) {
        (Value::Object(object), Value::Str(name)) if object.is_listed_without(name) => Ok(Array::new().into()),
        _ => to_array(ctx, value),
    }
}

pub fn to_part(ctx: &mut Ctx, value: Operand) -> Result<Value> {
    match value.read(ctx)? {
        number @ Value::Int(_) => Ok(number),
        other => other.into_str(ctx).map(Value::Str),
    }
}

pub fn has_tag(ctx: &mut Ctx, value: Operand, tags: u32) -> Result<bool> {
    Ok(value.read(ctx)?.has_tag(Tags(tags)))
}

pub fn case_index(_: &mut Ctx, value: Operand, cases: Operand) -> Value {
    let index = match (cases.peek(), value.peek()) {
        (Value::Array(cases), Value::Int(number)) => cases.get_int(*number),
        (Value::Array(cases), Value::Str(string)) => cases.get_str(string),
        _ => None,
    };
    Value::Int(index.and_then(Value::as_int).unwrap_or(-1))
}

pub fn match_failed(ctx: &mut Ctx, value: Operand) -> Thrown {
    let value = value.read_quiet();
    let Ok(shown) = crate::exception::trace::abbreviate_if_allowed(ctx, &value) else { return Thrown };
    let case = shown.unwrap_or_else(|| text!("of type {}", value.debug_type()));
    ctx.throw(&UNHANDLED_MATCH_ERROR, text!("Unhandled match case {}", case))
}

pub fn echo_text(ctx: &mut Ctx, text: Operand) -> Result<()> {
    let Value::Str(text) = text.raw() else { unreachable!() };
    ctx.echo(text)
}

pub fn echo(ctx: &mut Ctx, value: Operand) -> Result<()> {
    match value.read(ctx)? {
        Value::Int(number) => ctx.echo(Digits::new(number).as_bytes()),
        value => {
            let text = value.into_str(ctx)?;
            ctx.echo(&text)
        }
    }
}
