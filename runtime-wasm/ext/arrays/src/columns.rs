//! `array_column`.

use phpc_core::dimensions::key_of;
use phpc_core::object::Presence;
use phpc_core::prelude::*;

fn field(ctx: &mut Ctx, row: &Value, key: &Key) -> Result<Option<Value>> {
    match row {
        Value::Array(row) => Ok(row.get(key).map(Value::to_plain)),
        Value::Object(row) => {
            let (name, scope) = (key.to_str(), ctx.scope());
            // The first test finds a property that is null, and the second asks `__isset`.
            let exists = ctx.has_property(row, &name, scope, Presence::Exists)?
                || ctx.has_property(row, &name, scope, Presence::NotNull)?;
            exists.then(|| ctx.read_property(row, &name, scope)).transpose()
        }
        _ => Ok(None),
    }
}

#[php_function("array_column(array $array, string|int|null $column_key, string|int|null $index_key = null): array")]
fn array_column(ctx: &mut Ctx, rows: &Array, column: Option<&Value>, index: Option<&Value>) -> Result<Array> {
    let column = column.map(|column| key_of(ctx, column)).transpose()?;
    let index = index.map(|index| key_of(ctx, index)).transpose()?;
    let mut values = Array::with_capacity(rows.len());
    for row in rows.values().map(Value::to_plain) {
        let Some(value) = column.as_ref().map_or_else(|| Ok(Some(row.clone())), |column| field(ctx, &row, column))?
        else {
            continue;
        };
        match index.as_ref().map_or(Ok(None), |index| field(ctx, &row, index))? {
            Some(key) => values.set(&key_of(ctx, &key)?, value),
            None => _ = values.try_push(value),
        }
    }
    Ok(values)
}
