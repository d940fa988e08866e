//! `array_walk`. As in a loop by reference, the callback may change the array while it is walked.

use phpc_core::array::Cursor;
use phpc_core::prelude::*;

struct Walker<'a> {
    callback: Callable,
    extra: Option<&'a Value>,
    is_recursive: bool,
    /// The nested arrays that the walk is inside.
    ancestors: Vec<Ref>,
}

impl Walker<'_> {
    fn walk(&mut self, ctx: &mut Ctx, variable: &Ref) -> Result<bool> {
        let _depth = ctx.descend()?;
        let mut cursor = None;
        loop {
            let array = match variable.value_mut(ctx) {
                Value::Array(array) => array,
                Value::Object(object) => {
                    let object = object.clone();
                    return self.walk_properties(ctx, &object).map(|()| true);
                }
                _ => return Err(ctx.type_error("Iterated value is no longer an array or object")),
            };
            array.separate();
            let cursor = cursor.get_or_insert_with(|| Cursor::new(array));
            let Some(position) = array.seek(cursor.position(array)) else { return Ok(true) };
            cursor.move_to(array, position + 1);
            if let (Some(key), Some(element)) =
                (array.key_at(position), array.value_at_mut(position).map(Value::make_ref))
            {
                self.visit(ctx, key, element)?;
            }
        }
    }

    fn walk_properties(&mut self, ctx: &mut Ctx, object: &Object) -> Result<()> {
        let object = &phpc_core::object::lazy::initialize(ctx, object)?;
        for key in ctx.properties(object, phpc_core::object::Purpose::ArrayCast)?.keys().collect::<Vec<_>>() {
            if let Some(property) = ctx.reference_to_stored_property(object, &key)? {
                self.visit(ctx, key, property)?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, ctx: &mut Ctx, key: Key, element: Ref) -> Result<()> {
        if self.is_recursive && element.value_mut(ctx).as_array().is_some() {
            if self.ancestors.contains(&element) {
                return Err(ctx.error("Recursion detected"));
            }
            self.ancestors.push(element.clone());
            self.walk(ctx, &element)?;
            self.ancestors.pop();
            return Ok(());
        }
        let arguments = [element.into(), key.into(), self.extra.cloned().unwrap_or_default()];
        ctx.call(&self.callback, &arguments[..2 + usize::from(self.extra.is_some())]).map(drop)
    }
}

#[php_function("array_walk(object|array &$array, callable $callback, mixed $arg = UNKNOWN): true")]
fn array_walk(ctx: &mut Ctx, variable: &Ref, callback: Callable, extra: Option<&Value>) -> Result<bool> {
    Walker { callback, extra, is_recursive: false, ancestors: Vec::new() }.walk(ctx, variable)
}

#[php_function("array_walk_recursive(object|array &$array, callable $callback, mixed $arg = UNKNOWN): true")]
fn array_walk_recursive(ctx: &mut Ctx, variable: &Ref, callback: Callable, extra: Option<&Value>) -> Result<bool> {
    Walker { callback, extra, is_recursive: true, ancestors: Vec::new() }.walk(ctx, variable)
}
