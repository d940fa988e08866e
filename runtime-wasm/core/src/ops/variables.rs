//! Reading, assigning and binding the variables that have a slot.

use phpc_abi::ops::{Operator, Step};

use crate::dimensions::notice_not_a_variable;
use crate::operators;
use crate::prelude::*;

pub fn copy(ctx: &mut Ctx, value: Operand) -> Result<Value> {
    value.read(ctx)
}

pub fn copy_quiet(_: &mut Ctx, value: Operand) -> Value {
    value.read_quiet()
}

pub fn assign(ctx: &mut Ctx, target: Place, value: Operand) -> Result<Value> {
    let value = value.read(ctx)?;
    target.assign(ctx, value)
}

pub fn assign_op(ctx: &mut Ctx, target: Place, value: Operand, operator: u32) -> Result<Value> {
    let operator = Operator::from_immediate(operator);
    let is_doubled = operator == Operator::Concat && value.place() == target && !target.get().is_ref();
    let value = value.read(ctx)?;
    if is_doubled && matches!(value, Value::Array(_) | Value::Object(_)) {
        let text = value.to_str(ctx)?;
        return target.assign(ctx, Str::concat(&[&text, &text]).into());
    }
    operators::assign_op(ctx, target, &value, operator)
}

pub fn inc_dec(ctx: &mut Ctx, target: Place, step: u32) -> Result<Value> {
    operators::inc_dec(ctx, target, Step::from_immediate(step))
}

pub fn make_ref(_: &mut Ctx, target: Place) -> Value {
    crate::collector::note_allocation();
    Value::Ref(target.get_mut().make_ref())
}

pub fn bind_ref(ctx: &mut Ctx, target: Place, reference: Operand) -> Result<Value> {
    match reference.into_raw() {
        Value::Ref(reference) => {
            let value = reference.get();
            target.set(Value::Ref(reference));
            Ok(value)
        }
        value => {
            notice_not_a_variable(ctx)?;
            target.assign(ctx, value)
        }
    }
}

pub fn stash(ctx: &mut Ctx, target: Place, value: Operand) -> Result<()> {
    target.set(if value.raw().is_undef() { value.read(ctx)? } else { value.into_raw() });
    Ok(())
}

pub fn unstash(_: &mut Ctx, target: Place) -> Value {
    if target.get().is_undef() { Value::Null } else { target.get_mut().take() }
}

pub fn unset(_: &mut Ctx, target: Place) {
    target.set(Value::Undef);
}

pub fn is_defined(_: &mut Ctx, target: Place) -> bool {
    !target.get().is_undef()
}

pub fn is_set(_: &mut Ctx, value: Operand) -> bool {
    value.raw().is_set()
}

pub fn discard(_: &mut Ctx, _value: Operand) {}
