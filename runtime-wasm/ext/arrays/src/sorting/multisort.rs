//! `array_multisort`.

use phpc_core::prelude::*;

use super::{SORT_ASC, SORT_DESC, SORT_FLAG_CASE, SORT_NATURAL, SORT_REGULAR, comparison, hybrid, store};
use crate::{add_renumbered, copied};

struct Column<'a> {
    variable: Option<&'a Ref>,
    elements: Vec<(Key, Value)>,
    is_descending: Option<bool>,
    flags: Option<i64>,
}

fn columns<'a>(ctx: &mut Ctx, arguments: impl Iterator<Item = &'a Value>) -> Result<Vec<Column<'a>>> {
    let mut columns: Vec<Column<'_>> = Vec::new();
    for (argument, number) in arguments.zip(1..) {
        let is_repeated = match (argument.to_plain(), columns.last_mut()) {
            (Value::Array(array), _) => {
                let elements = array.iter().map(copied).collect();
                columns.push(Column { variable: argument.as_reference(), elements, is_descending: None, flags: None });
                false
            }
            (Value::Int(flags), column) => match flags & !SORT_FLAG_CASE {
                SORT_ASC | SORT_DESC => {
                    column.is_none_or(|column| column.is_descending.replace(flags == SORT_DESC).is_some())
                }
                SORT_REGULAR..=SORT_NATURAL => column.is_none_or(|column| column.flags.replace(flags).is_some()),
                _ => return Err(ctx.argument_value_error(number, "must be a valid sort flag")),
            },
            _ => return Err(ctx.argument_type_error(number, "must be an array or a sort flag")),
        };
        if is_repeated {
            return Err(
                ctx.argument_type_error(number, "must be an array or a sort flag that has not already been specified")
            );
        }
    }
    Ok(columns)
}

#[php_function("array_multisort(#[PreferRef] &$array, #[PreferRef] &...$rest): true")]
fn array_multisort(ctx: &mut Ctx, first: &Value, rest: &[Value]) -> Result<bool> {
    let columns = columns(ctx, [first].into_iter().chain(rest))?;
    let count = columns[0].elements.len();
    if columns.iter().any(|column| column.elements.len() != count) {
        return Err(ctx.throw(&VALUE_ERROR, "Array sizes are inconsistent"));
    }
    let order = hybrid::stable_order(count, &mut |left, right| {
        for Column { elements, is_descending, flags, .. } in &columns {
            let order = comparison(flags.unwrap_or(SORT_REGULAR), false)(ctx, &elements[left].1, &elements[right].1)?;
            if order != 0 {
                return Ok(if *is_descending == Some(true) { -order } else { order });
            }
        }
        Ok(0)
    })?;
    for column in &columns {
        let Some(variable) = column.variable else { continue };
        let mut sorted = Array::with_capacity(count);
        for (key, value) in order.iter().map(|&index| &column.elements[index as usize]) {
            add_renumbered(&mut sorted, key, value.clone());
        }
        sorted.raise_next_key(count as i64);
        store(ctx, variable, sorted)?;
    }
    Ok(true)
}
