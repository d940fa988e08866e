//! State that a builtin class keeps in Rust, and the ways in which it can change how its objects behave.

use std::any::Any;

use phpc_abi::ops::{Access, Operator};
use phpc_abi::types::Tag;

use crate::{Array, Ctx, Object, Result, Str, Value};

/// Why an element or a property of an object is fetched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DimMode {
    Read,
    /// For `??` and the inner steps of `isset`.
    Quiet,
    Write,
    Update,
    Unset,
}

impl DimMode {
    pub fn modifies(self) -> bool {
        !matches!(self, Self::Read | Self::Quiet)
    }
}

impl From<Access> for DimMode {
    fn from(access: Access) -> Self {
        match access {
            Access::WriteDim | Access::WriteProperty | Access::Reference => Self::Write,
            Access::UpdateDim | Access::UpdateProperty => Self::Update,
            Access::UnsetDim | Access::UnsetProperty => Self::Unset,
        }
    }
}

/// What a test of a property asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// `isset`.
    NotNull,
    /// The opposite of `empty`.
    Truthy,
    /// `property_exists`.
    Exists,
}

impl Presence {
    pub fn holds_for(self, value: &Value) -> bool {
        match self {
            Self::NotNull => value.is_set(),
            Self::Truthy => value.to_bool(),
            Self::Exists => true,
        }
    }

    /// The same for a value that a program has supplied, which warns if it is NAN.
    #[inline]
    pub fn test(self, ctx: &mut Ctx, value: &Value) -> Result<bool> {
        if self == Self::Truthy { value.cast_to_bool(ctx) } else { Ok(self.holds_for(value)) }
    }
}

/// Why the properties of an object are listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// `var_dump`, `print_r` and `debug_zval_dump`.
    Debug,
    ArrayCast,
    Serialize,
    VarExport,
    Json,
    /// `get_object_vars`.
    Variables,
}

/// The state of an object of a builtin class, or of a class that extends one. Its methods can be re-entered from PHP
/// code, so they take `&self`. Those that return an `Option` give `None` for the ordinary behaviour.
#[allow(unused_variables)]
pub trait Native: Any {
    /// Shows the cycle collector each value that the state owns, once for each count that it holds. Leaving one out
    /// only keeps cycles through it alive.
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {}

    /// Drops what `visit` shows, to break a cycle of garbage.
    fn clear(&self) {}

    /// The state of a clone. Without one the object cannot be cloned.
    fn duplicate(&self, ctx: &mut Ctx, object: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(None)
    }

    /// Whether `destruct` has PHP code to run.
    fn needs_destruct(&self) -> bool {
        false
    }

    /// Runs at most once, where `__destruct` would.
    fn destruct(&self, ctx: &mut Ctx, object: &Object) -> Result<()> {
        Ok(())
    }

    /// `left <=> right`, where one of the two is this state's object; 1 if they cannot be compared.
    fn compare(&self, ctx: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        Ok(None)
    }

    /// The object as a `Bool`, `Int` or `Float`.
    fn cast(&self, object: &Object, to: Tag) -> Option<Value> {
        None
    }

    /// An overloaded operator, where one of the operands is this state's object.
    fn operate(&self, ctx: &mut Ctx, operator: Operator, left: &Value, right: &Value) -> Result<Option<Value>> {
        Ok(None)
    }

    fn count(&self, ctx: &mut Ctx, object: &Object) -> Result<Option<i64>> {
        Ok(None)
    }

    /// An element; for a mode that modifies it, a reference to it.
    fn dim_read(&self, ctx: &mut Ctx, object: &Object, key: Option<&Value>, mode: DimMode) -> Result<Option<Value>> {
        Ok(None)
    }

    fn dim_write(&self, ctx: &mut Ctx, object: &Object, key: Option<&Value>, value: &Value) -> Result<Option<()>> {
        Ok(None)
    }

    /// `$object[$key] = &…`.
    fn dim_bind(&self, ctx: &mut Ctx, object: &Object, key: Option<&Value>, reference: &Value) -> Result<Option<()>> {
        Ok(None)
    }

    fn dim_is_set(&self, ctx: &mut Ctx, object: &Object, key: &Value, truthy: bool) -> Result<Option<bool>> {
        Ok(None)
    }

    fn dim_unset(&self, ctx: &mut Ctx, object: &Object, key: &Value) -> Result<Option<()>> {
        Ok(None)
    }

    /// A property that has no slot: one that the class does not declare, or that a builtin class declares virtual.
    /// For a mode that modifies it, a reference to it if it has a home.
    fn read_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, mode: DimMode) -> Result<Option<Value>> {
        Ok(None)
    }

    fn write_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, value: &Value) -> Result<Option<()>> {
        Ok(None)
    }

    /// Before a property that a builtin class declares is assigned.
    fn check_write(&self, ctx: &mut Ctx, object: &Object, name: &Str) -> Result<()> {
        Ok(())
    }

    fn has_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, presence: Presence) -> Result<Option<bool>> {
        Ok(None)
    }

    fn unset_property(&self, ctx: &mut Ctx, object: &Object, name: &Str) -> Result<Option<()>> {
        Ok(None)
    }

    /// All properties by mangled name. [`Object::stored_properties`] gives the ordinary ones to start from.
    fn properties(&self, ctx: &mut Ctx, object: &Object, purpose: Purpose) -> Result<Option<Array>> {
        Ok(None)
    }

    /// The object that takes the calls of methods which this one lacks.
    fn delegate(&self) -> Option<Object> {
        None
    }

    /// A method that this object has although its class does not.
    fn extra_method(&self, name: &Str) -> Option<crate::call::Func> {
        None
    }

    /// The error for a call of a method that the object lacks, in place of the usual one.
    fn why_no_methods(&self, object: &Object) -> Option<Str> {
        None
    }

    /// A loop over the object that is faster than, or differs from, calling its methods.
    fn iterate(&self, ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        Ok(None)
    }
}

/// A loop over an object. It starts with `rewind`.
pub trait ObjectIterator {
    fn rewind(&mut self, ctx: &mut Ctx) -> Result<()>;

    fn valid(&mut self, ctx: &mut Ctx) -> Result<bool>;

    /// In a loop by reference, a reference.
    fn current(&mut self, ctx: &mut Ctx) -> Result<Value>;

    fn key(&mut self, ctx: &mut Ctx) -> Result<Value>;

    fn next(&mut self, ctx: &mut Ctx) -> Result<()>;

    /// As [`Native::visit`].
    fn visit(&self, visit: &mut dyn FnMut(&Value));
}
