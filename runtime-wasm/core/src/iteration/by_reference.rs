//! A loop by reference, over whatever array or object its variable holds at each round.

use crate::array::Cursor;
use crate::object::{Iterated, ObjectIterator, Properties, Taking};
use crate::prelude::*;

pub(super) struct ByReference {
    variable: Value,
    /// Among the elements, until the variable holds an object.
    cursor: Option<Cursor>,
    /// The object that the variable held in the last round, and the loop over its properties. That loop is over
    /// another object where this one is a lazy proxy, or lists its properties in Rust.
    properties: Option<(Iterated, Properties)>,
    key: Value,
    current: Value,
}

impl ByReference {
    pub fn start(ctx: &mut Ctx, variable: Value) -> Result<Self> {
        let mut this = Self { variable, cursor: None, properties: None, key: Value::Null, current: Value::Null };
        if let Value::Array(array) = this.variable.peek_mut() {
            array.separate();
            this.cursor = Some(Cursor::new(array));
        }
        this.follow_object(ctx, Taking::References)?;
        Ok(this)
    }

    /// Starts on the properties of the variable's object, unless it is the one of the last round.
    fn follow_object(&mut self, ctx: &mut Ctx, taking: Taking) -> Result<()> {
        let Value::Object(object) = self.variable.to_plain() else {
            self.properties = None;
            return Ok(());
        };
        if !self.properties.as_ref().and_then(|(known, _)| known.object()).is_some_and(|known| known.is(&object)) {
            let mut properties = Properties::of(ctx, &object, taking)?;
            properties.let_go_of(&object);
            if let Some((_, earlier)) = self.properties.take() {
                properties.take_over_from(earlier, &object);
            }
            (self.cursor, self.properties) = (None, Some((Iterated::begin(&object), properties)));
        }
        Ok(())
    }
}

impl ObjectIterator for ByReference {
    fn rewind(&mut self, _: &mut Ctx) -> Result<()> {
        Ok(())
    }

    fn valid(&mut self, ctx: &mut Ctx) -> Result<bool> {
        self.follow_object(ctx, Taking::Slots)?;
        if let Some((_, properties)) = &mut self.properties {
            let has_next = properties.valid(ctx)?;
            (self.key, self.current) = (properties.key(ctx)?, properties.current(ctx)?);
            return Ok(has_next);
        }
        let Value::Array(array) = self.variable.peek_mut() else {
            return super::warn_not_iterable(ctx, &self.variable.to_plain()).map(|()| false);
        };
        // As in PHP, a copy that the loop's body has made still shares the table, and so gets the later references too.
        let from = self.cursor.as_ref().and_then(|cursor| cursor.mark_in(array)).unwrap_or_else(|| {
            array.separate();
            array.table().pointer
        });
        let Some(position) = array.seek(from) else { return Ok(false) };
        self.cursor.get_or_insert_with(|| Cursor::new(array)).move_to(array, position + 1);
        self.key = array.table().key_at(position).into();
        self.current = array.table().value_at(position).get_mut().make_ref().into();
        Ok(true)
    }

    fn current(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(std::mem::take(&mut self.current))
    }

    fn key(&mut self, _: &mut Ctx) -> Result<Value> {
        Ok(self.key.clone())
    }

    fn next(&mut self, _: &mut Ctx) -> Result<()> {
        Ok(())
    }

    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(&self.variable);
        if let Some((_, properties)) = &self.properties {
            properties.visit(visit);
        }
    }
}
