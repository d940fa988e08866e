//! PDO. SQLite is its one driver, so there is no layer between the two.

#![forbid(unsafe_code)]

mod attributes;
mod database;
mod errors;
mod opening;
mod row;
mod sqlite;
mod statement;

use std::rc::Rc;

use phpc_core::prelude::*;

php_extension!("PDO");
php_extension!("pdo_sqlite");

/// The state of `$this`, once it has been set up.
struct This<T>(Rc<T>);

impl<T> std::ops::Deref for This<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[php_function("pdo_drivers(): array")]
fn drivers() -> Array {
    vec![opening::DRIVER.into()].into()
}

fn uninitialized(ctx: &mut Ctx, object: &Object) -> Thrown {
    ctx.error(text!("{} object is uninitialized", object.class().display_name()))
}

/// No object of PDO equals another.
fn uncomparable(left: &Value, right: &Value) -> Option<i32> {
    left.as_object().zip(right.as_object()).map(|(left, right)| (!left.is(right)).into())
}
