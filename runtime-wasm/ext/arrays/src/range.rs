//! `range`.

use phpc_core::convert::float;
use phpc_core::convert::numeric::{self, Number};
use phpc_core::prelude::*;

const NAMES: [&str; 2] = ["#1 ($start)", "#2 ($end)"];

/// One end of a range. A digit is both a number and a character.
#[derive(Clone, Copy)]
struct Bound {
    number: Number,
    character: Option<u8>,
    is_number: bool,
}

impl Bound {
    fn of(ctx: &mut Ctx, index: usize, value: &Value) -> Result<Self> {
        let Value::Str(text) = value else {
            return Ok(Self { number: finite(ctx, index + 1, value)?, character: None, is_number: true });
        };
        if let Some(number) = numeric::parse(text) {
            return Ok(Self {
                number: finite(ctx, index + 1, &number.into())?,
                character: (text.len() == 1).then(|| text[0]),
                is_number: true,
            });
        }
        match text.len() {
            0 => ctx.builtin_warning(text!("Argument {} must not be empty, casted to 0", NAMES[index]))?,
            1 => {}
            _ => ctx.builtin_warning(text!(
                "Argument {} must be a single byte, subsequent bytes are ignored",
                NAMES[index]
            ))?,
        }
        Ok(Self { number: Number::Int(0), character: text.first().copied(), is_number: text.is_empty() })
    }
}

fn finite(ctx: &mut Ctx, argument: usize, value: &Value) -> Result<Number> {
    match *value {
        Value::Float(number) if !number.is_finite() => {
            Err(ctx.argument_value_error(argument, text!("must be a finite number, {} provided", number.abs())))
        }
        _ => value.to_number(ctx),
    }
}

#[php_function("range(string|int|float $start, string|int|float $end, int|float $step = 1): array")]
fn range(ctx: &mut Ctx, start: &Value, end: &Value, step: &Value) -> Result<Array> {
    let step = finite(ctx, 3, step)?;
    if step == Number::Int(i64::MIN) {
        return Err(ctx.argument_value_error(3, text!("must be greater than {}", i64::MIN)));
    }
    if step.to_float() == 0.0 {
        return Err(ctx.argument_value_error(3, "cannot be 0"));
    }
    let whole_step = match step {
        Number::Int(step) => Some(step),
        Number::Float(step) => float::exact_int(step),
    };
    let (start, end) = (Bound::of(ctx, 0, start)?, Bound::of(ctx, 1, end)?);
    match (start.character, end.character, whole_step) {
        (Some(start), Some(end), Some(step)) => {
            return Ok(integers(ctx, start.into(), end.into(), step)?
                .map(|byte| Value::Str(Str::byte(byte as u8)))
                .collect());
        }
        _ if start.is_number && end.is_number => {}
        (Some(_), Some(_), None) => ctx.builtin_warning(
            "Argument #3 ($step) must be of type int when generating an array of characters, inputs converted to 0",
        )?,
        _ => {
            let [number, character] = if start.character.is_none() { NAMES } else { [NAMES[1], NAMES[0]] };
            ctx.builtin_warning(text!(
                "Argument {} must be a single byte string if argument {} is a single byte string, argument {} converted to 0",
                number,
                character,
                character
            ))?;
        }
    }
    match (start.number, end.number, whole_step) {
        (Number::Int(start), Number::Int(end), Some(step)) => {
            Ok(integers(ctx, start, end, step)?.map(Value::Int).collect())
        }
        (start, end, _) => floats(ctx, start.to_float(), end.to_float(), step.to_float()),
    }
}

fn check_step(ctx: &mut Ctx, goes_against: bool, overshoots: bool) -> Result<()> {
    if goes_against {
        Err(ctx.argument_value_error(3, "must be greater than 0 for increasing ranges"))
    } else if overshoots {
        Err(ctx.argument_value_error(
            3,
            "must be less than the range spanned by argument #1 ($start) and argument #2 ($end)",
        ))
    } else {
        Ok(())
    }
}

fn integers(ctx: &mut Ctx, start: i64, end: i64, step: i64) -> Result<impl Iterator<Item = i64> + use<>> {
    let (span, stride, most) = (start.abs_diff(end), step.unsigned_abs(), Array::MAX_LEN as u64);
    check_step(ctx, start < end && step < 0, span != 0 && span < stride)?;
    let steps = span / stride;
    if steps >= most - 1 {
        let message = text!(
            "The supplied range exceeds the maximum array size by {} elements: start={}, end={}, step={}. Calculated size: {}. Maximum size: {}.",
            steps - (most - 1),
            start.min(end),
            start.max(end),
            stride,
            steps,
            most
        );
        return Err(ctx.throw(&VALUE_ERROR, message));
    }
    let step = if start < end { step } else { step.wrapping_abs().wrapping_neg() };
    Ok((0..steps as usize + 1).map(move |index| start.wrapping_add((index as i64).wrapping_mul(step))))
}

fn floats(ctx: &mut Ctx, start: f64, end: f64, step: f64) -> Result<Array> {
    let (low, high, stride, most) = (start.min(end), start.max(end), step.abs(), Array::MAX_LEN);
    check_step(ctx, start < end && step < 0.0, low != high && high - low < stride)?;
    let size = (high - low) / stride + 1.0;
    if size >= most as f64 {
        let excess = size - most as f64;
        let message = format!(
            "The supplied range exceeds the maximum array size by {excess:.1} elements: start={low:.1}, end={high:.1}, step={stride:.1}. Max size: {most}"
        );
        return Err(ctx.throw(&VALUE_ERROR, message));
    }
    let (size, step) = (size.round() as usize, if start < end { stride } else { -stride });
    let mut elements = Array::with_capacity(size);
    let candidates = (0..size).map(|index| start + index as f64 * step);
    candidates.take_while(|element| (low..=high).contains(element)).for_each(|element| elements.push(element));
    Ok(elements)
}
