//! Arithmetic, bitwise operators and concatenation, and their compound assignments.

use phpc_abi::ops::Operator;
use phpc_abi::types::Tag;

use crate::convert::float;
use crate::convert::numeric::{self, Number};
use crate::elementary::pow;
use crate::object;
use crate::prelude::*;
use crate::value::text::Digits;

/// The result, if both operands are numbers and nothing needs to be said.
#[inline(always)]
pub fn numeric_shortcut(operator: Operator, left: &Value, right: &Value) -> Option<Number> {
    match (left, right) {
        (&Value::Int(left), &Value::Int(right)) => on_ints(operator, left, right),
        _ => on_floats(operator, Number::of(left)?.to_float(), Number::of(right)?.to_float()).map(Number::Float),
    }
}

#[inline(always)]
fn on_floats(operator: Operator, left: f64, right: f64) -> Option<f64> {
    Some(match operator {
        Operator::Add => left + right,
        Operator::Sub => left - right,
        Operator::Mul => left * right,
        Operator::Div if right != 0.0 => left / right,
        _ => return None,
    })
}

#[inline(always)]
fn on_ints(operator: Operator, left: i64, right: i64) -> Option<Number> {
    let exact = match operator {
        Operator::Add => left.checked_add(right),
        Operator::Sub => left.checked_sub(right),
        Operator::Mul => left.checked_mul(right),
        Operator::Div => left.checked_div(right).filter(|quotient| quotient.wrapping_mul(right) == left),
        Operator::Mod if right != 0 => Some(left.wrapping_rem(right)),
        Operator::BitAnd => Some(left & right),
        Operator::BitOr => Some(left | right),
        Operator::BitXor => Some(left ^ right),
        Operator::ShiftLeft if right >= 0 => Some(if right < 64 { left << right } else { 0 }),
        Operator::ShiftRight if right >= 0 => Some(left >> right.min(63)),
        _ => None,
    };
    exact.map(Number::Int).or_else(|| on_floats(operator, left as f64, right as f64).map(Number::Float))
}

/// `$left OP $right`.
#[inline(never)]
pub fn binary(ctx: &mut Ctx, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    let (left, right) = (&left.to_plain(), &right.to_plain());
    match (operator, left, right) {
        (Operator::Concat, ..) => return concat(ctx, left.clone(), right).map(Value::Str),
        (Operator::Add, Value::Array(left), Value::Array(right)) => {
            let mut union = left.clone();
            add_missing(&mut union, right);
            return Ok(union.into());
        }
        (Operator::BitAnd | Operator::BitOr | Operator::BitXor, Value::Str(left), Value::Str(right)) => {
            return Ok(on_bytes(operator, left, right).into());
        }
        _ => {}
    }
    for native in [left, right].into_iter().filter_map(|operand| operand.as_object()?.native()) {
        if let Some(result) = native.operate(ctx, operator, left, right)? {
            return Ok(result);
        }
    }
    let mut convert = |operand| {
        let wants_int =
            !matches!(operator, Operator::Add | Operator::Sub | Operator::Mul | Operator::Div | Operator::Pow);
        to_operand(ctx, operand, wants_int)?.ok_or_else(|| {
            let symbol = ["+", "-", "*", "/", "%", "**", ".", "&", "|", "^", "<<", ">>"][operator as usize];
            ctx.type_error(text!("Unsupported operand types: {} {} {}", left.debug_type(), symbol, right.debug_type()))
        })
    };
    let (left, right) = (convert(left)?, convert(right)?);
    if operator == Operator::Pow {
        if left.to_float() == 0.0 && right.to_float() < 0.0 {
            ctx.deprecated("Power of base 0 and negative exponent is deprecated")?;
        }
        return Ok(power(left, right).into());
    }
    numeric_shortcut(operator, &left.into(), &right.into()).map(Value::from).ok_or_else(|| match operator {
        Operator::Div => ctx.throw(&DIVISION_BY_ZERO_ERROR, "Division by zero"),
        Operator::Mod => ctx.throw(&DIVISION_BY_ZERO_ERROR, "Modulo by zero"),
        _ => ctx.throw(&ARITHMETIC_ERROR, "Bit shift by negative number"),
    })
}

/// The operand as a number, or `None` if its type is not supported.
fn to_operand(ctx: &mut Ctx, operand: &Value, wants_int: bool) -> Result<Option<Number>> {
    Ok(match operand {
        Value::Undef | Value::Null | Value::Bool(_) => Some(Number::Int(operand.to_bool().into())),
        Value::Float(number) if wants_int => Some(Number::Int(float::coerce_to_int(ctx, *number)?)),
        Value::Str(string) => {
            let Some((number, is_whole)) = numeric::prefix(string) else { return Ok(None) };
            if !is_whole {
                ctx.warning("A non-numeric value encountered")?;
            }
            Some(match number {
                Number::Float(number) if wants_int => {
                    let integer = float::saturate_to_int(number);
                    if integer as f64 != number {
                        float::warn_string_precision_lost(ctx, string)?;
                    }
                    Number::Int(integer)
                }
                _ => number,
            })
        }
        Value::Object(object) => object::cast(object, Tag::Int).as_ref().and_then(Number::of),
        _ => Number::of(operand),
    })
}

/// Integers stay exact until they overflow, and go on in floating point from there.
pub fn power(base: Number, exponent: Number) -> Number {
    let (Number::Int(mut base), Number::Int(mut exponent @ 0..)) = (base, exponent) else {
        return Number::Float(pow(base.to_float(), exponent.to_float()));
    };
    let mut result = 1i64;
    while exponent > 0 {
        if exponent % 2 == 1 {
            exponent -= 1;
            let Some(product) = result.checked_mul(base) else {
                return Number::Float(result as f64 * base as f64 * pow(base as f64, exponent as f64));
            };
            result = product;
        } else {
            exponent /= 2;
            let Some(square) = base.checked_mul(base) else {
                return Number::Float(result as f64 * pow(base as f64 * base as f64, exponent as f64));
            };
            base = square;
        }
    }
    Number::Int(result)
}

fn add_missing(target: &mut Array, source: &Array) {
    target.separate_from_loops();
    for (key, value) in source {
        if !target.contains_key(&key) {
            target.set(&key, value.copy_element());
        }
    }
}

fn on_bytes(operator: Operator, left: &Str, right: &Str) -> Str {
    let (short, long) = if left.len() < right.len() { (left, right) } else { (right, left) };
    let (mut result, other) = if operator == Operator::BitOr { (long.clone(), short) } else { (short.clone(), long) };
    for (byte, other) in result.make_mut().iter_mut().zip(other.iter()) {
        *byte = match operator {
            Operator::BitAnd => *byte & other,
            Operator::BitOr => *byte | other,
            _ => *byte ^ other,
        };
    }
    result
}

pub fn bit_not(ctx: &mut Ctx, value: &Value) -> Result<Value> {
    match value.to_plain() {
        Value::Int(number) => Ok(Value::Int(!number)),
        Value::Float(number) => Ok(Value::Int(!float::coerce_to_int(ctx, number)?)),
        Value::Str(string) => Ok(Value::Str(string.iter().map(|byte| !byte).collect())),
        other => Err(ctx.type_error(text!("Cannot perform bitwise not on {}", other.type_name()))),
    }
}

/// Appends in place if `left` is an unshared string.
#[inline]
pub fn concat(ctx: &mut Ctx, left: Value, right: &Value) -> Result<Str> {
    let mut left = left.into_str(ctx)?;
    match right {
        Value::Str(right) if left.is_empty() => return Ok(right.clone()),
        Value::Str(right) if right.is_empty() => {}
        Value::Str(right) => left.push_bytes(right),
        Value::Int(right) => left.push_bytes(Digits::new(*right).as_bytes()),
        _ => left.push_bytes(&right.to_str(ctx)?),
    }
    Ok(left)
}

/// A compound assignment, if it cannot warn, fail or run PHP code. `right` owns its count.
#[inline(always)]
pub(crate) fn try_assign_op_in_place(target: Place, right: &Value, operator: Operator) -> Option<Value> {
    let is_typed = matches!(target.get(), Value::Ref(reference) if reference.is_typed());
    let slot = target.through_ref().get_mut();
    match (operator, &mut *slot, right) {
        (Operator::Concat, Value::Str(left), Value::Str(right)) => left.push_bytes(right),
        (Operator::Concat, Value::Str(left), Value::Int(right)) => left.push_bytes(Digits::new(*right).as_bytes()),
        (Operator::Add, Value::Array(left), Value::Array(right)) => add_missing(left, right),
        _ if is_typed => return None,
        _ => slot.set(numeric_shortcut(operator, slot, right)?.into()),
    }
    Some(slot.clone())
}

/// `$target OP= $right`, where the slot outlives any PHP code that this runs.
#[inline(never)]
pub(crate) fn assign_op(ctx: &mut Ctx, target: Place, right: &Value, operator: Operator) -> Result<Value> {
    if let Some(result) = try_assign_op_in_place(target, right, operator) {
        return Ok(result);
    }
    // Converting first lets the append happen in place, which keeps a loop of them linear.
    if operator == Operator::Concat && matches!(target.get().peek(), Value::Str(_)) && !matches!(right, Value::Str(_)) {
        let right = Value::Str(right.to_str(ctx)?);
        return assign_op(ctx, target, &right, operator);
    }
    let left = target.read(ctx)?;
    let result = binary(ctx, operator, &left, right)?;
    target.assign(ctx, result)
}
