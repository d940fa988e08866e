//! PHP's explicit conversions, and its names for types. All of them look through a reference.

pub mod float;
pub mod numeric;
pub mod rounding;

use phpc_abi::types::Tag;

use self::numeric::Number;
use crate::object::{self, Purpose};
use crate::prelude::*;

#[inline(never)]
#[unsafe(export_name = only_with!("objects"))]
fn object_to_str(ctx: &mut Ctx, object: Object) -> Result<Str> {
    object::to_str(ctx, &object)
}

impl Value {
    /// Never warns, unlike [`Self::cast_to_bool`].
    #[inline]
    pub fn to_bool(&self) -> bool {
        #[inline(never)]
        fn convert(value: &Value) -> bool {
            match value.peek() {
                Value::Undef | Value::Null => false,
                Value::Bool(flag) => *flag,
                Value::Int(number) => *number != 0,
                Value::Float(number) => *number != 0.0,
                Value::Str(string) => !matches!(**string, [] | [b'0']),
                Value::Array(array) => !array.is_empty(),
                Value::Object(object) => !matches!(object::cast(object, Tag::Bool), Some(Value::Bool(false))),
                Value::Resource(_) | Value::Ref(_) => true,
            }
        }
        if let Self::Bool(flag) = self { *flag } else { convert(self) }
    }

    pub fn cast_to_bool(&self, ctx: &mut Ctx) -> Result<bool> {
        let truth = self.to_bool();
        self.warn_if_nan(ctx, "bool").map(|()| truth)
    }

    #[inline]
    fn warn_if_nan(&self, ctx: &mut Ctx, target: &str) -> Result<()> {
        match self.peek() {
            Self::Float(number) if number.is_nan() => float::warn_nan(ctx, target),
            _ => Ok(()),
        }
    }

    pub fn to_int(&self, ctx: &mut Ctx) -> Result<i64> {
        Ok(match self.peek() {
            Self::Int(number) => *number,
            Self::Float(number) => float::cast_to_int(ctx, *number)?,
            Self::Str(string) => numeric::to_int(string),
            Self::Object(object) => cast_object(ctx, object.clone(), Tag::Int, "int")?.to_int(ctx)?,
            Self::Resource(resource) => resource.id(),
            other => other.to_bool().into(),
        })
    }

    pub fn to_float(&self, ctx: &mut Ctx) -> Result<f64> {
        Ok(match self.peek() {
            Self::Float(number) => *number,
            Self::Str(string) => numeric::to_float(string),
            Self::Object(object) => cast_object(ctx, object.clone(), Tag::Float, "float")?.to_float(ctx)?,
            other => other.to_int(ctx)? as f64,
        })
    }

    /// An integer or a float, whichever the value is nearer to, with no warning for a string.
    pub fn to_number(&self, ctx: &mut Ctx) -> Result<Number> {
        Ok(match self.peek() {
            Self::Float(number) => Number::Float(*number),
            Self::Str(string) => numeric::prefix(string).map_or(Number::Int(0), |(number, _)| number),
            other => Number::Int(other.to_int(ctx)?),
        })
    }

    #[inline]
    pub fn to_str(&self, ctx: &mut Ctx) -> Result<Str> {
        if let Self::Str(string) = self { Ok(string.clone()) } else { self.convert_to_str(ctx) }
    }

    #[inline(never)]
    fn convert_to_str(&self, ctx: &mut Ctx) -> Result<Str> {
        Ok(match self.peek() {
            Self::Str(string) => string.clone(),
            Self::Int(number) => Str::from_int(*number),
            &Self::Float(number) => {
                self.warn_if_nan(ctx, "string")?;
                float::to_str(number)
            }
            Self::Bool(true) => Str::byte(b'1'),
            Self::Array(_) => {
                ctx.warning("Array to string conversion")?;
                literal!("Array")
            }
            Self::Object(object) => object_to_str(ctx, object.clone())?,
            Self::Resource(resource) => text!("Resource id #{}", resource.id()),
            _ => Str::new(),
        })
    }

    #[inline]
    pub fn into_str(self, ctx: &mut Ctx) -> Result<Str> {
        if let Self::Str(string) = self { Ok(string) } else { self.to_str(ctx) }
    }

    pub fn to_array(&self, ctx: &mut Ctx) -> Result<Array> {
        match self.to_plain() {
            Self::Array(array) => Ok(array),
            Self::Undef | Self::Null => Ok(Array::new()),
            Self::Object(object) if **object.class().name() != *b"Closure" => {
                ctx.properties(&object, Purpose::ArrayCast)
            }
            other => other.warn_if_nan(ctx, "array").map(|()| Array::from_iter([other])),
        }
    }

    pub fn to_object(&self, ctx: &mut Ctx) -> Result<Object> {
        match self.to_plain() {
            Self::Object(object) => Ok(object),
            Self::Array(array) => Ok(Object::from_array(array)),
            Self::Undef | Self::Null => Ok(Object::new_std()),
            other => {
                other.warn_if_nan(ctx, "object")?;
                let object = Object::new_std();
                object.set_dynamic(literal!("scalar"), other);
                Ok(object)
            }
        }
    }

    /// As in type declarations: `int`, `bool`, `object`.
    pub fn tag_name(&self) -> &'static str {
        match self.peek() {
            Self::Undef | Self::Null | Self::Ref(_) => "null",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "string",
            Self::Array(_) => "array",
            Self::Object(_) => "object",
            Self::Resource(_) => "resource",
        }
    }

    /// The same, but an object's class for an object.
    pub fn debug_type(&self) -> Str {
        self.peek().as_object().map_or_else(|| self.tag_name().into(), |object| object.class().display_name().into())
    }

    /// As in most type errors: the same again, but `true` or `false` for a boolean.
    pub fn type_name(&self) -> Str {
        match self.peek() {
            Self::Bool(true) => literal!("true"),
            Self::Bool(false) => literal!("false"),
            _ => self.debug_type(),
        }
    }
}

#[cold]
fn cast_object(ctx: &mut Ctx, object: Object, to: Tag, name: &str) -> Result<Value> {
    if let Some(value) = object::cast(&object, to) {
        return Ok(value);
    }
    ctx.warning(text!("Object of class {} could not be converted to {}", object.class().display_name(), name))?;
    Ok(Value::Int(1))
}
