//! What the date classes share: a state that a constructor sets, shown and serialized as properties.

use std::cell::RefCell;

use phpc_core::object::{DimMode, Native, ObjectIterator, Presence, Purpose};
use phpc_core::prelude::*;
use phpc_core::property::unmangle;

use crate::DATE_OBJECT_ERROR;

/// The state of an object of one of the classes.
pub trait Content: Clone + 'static {
    /// The properties that stand for the state.
    const FIELDS: &[&str];
    /// Whether `get_object_vars` sees them, and a loop over the object.
    const HAS_VARIABLES: bool = false;

    fn fields(&self, ctx: &mut Ctx) -> Result<Array>;

    /// The opposite of `fields`. `None` if they are invalid.
    fn from_fields(ctx: &mut Ctx, fields: &Array) -> Result<Option<Self>>;

    /// Compares two objects, either of which may not have been constructed.
    fn compare(_: &mut Ctx, _: Option<&Self>, _: Option<&Self>) -> Result<Option<i32>> {
        Ok(None)
    }

    fn read(_: &mut Ctx, _: Option<&Self>, _name: &Str, _: DimMode) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Writes a property, or with no value unsets it.
    fn write(_: &mut Ctx, _: &Object, _name: &Str, _: Option<&Value>) -> Result<Option<()>> {
        Ok(None)
    }

    fn iterate(_: &mut Ctx, _: &Object, _by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        Ok(None)
    }
}

pub struct State<T>(RefCell<Option<T>>);

impl<T> Default for State<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T: Content> Native for State<T> {
    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(Some(Box::new(Self(self.0.clone()))))
    }

    fn compare(&self, ctx: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        let content = |value: &Value| Some(value.as_object()?.state::<Self>()?.0.borrow().clone());
        content(left)
            .zip(content(right))
            .map_or(Ok(None), |(left, right)| T::compare(ctx, left.as_ref(), right.as_ref()))
    }

    fn properties(&self, ctx: &mut Ctx, object: &Object, purpose: Purpose) -> Result<Option<Array>> {
        let content = self.0.borrow().clone().filter(|_| T::HAS_VARIABLES || purpose != Purpose::Variables);
        let Some(content) = content else { return Ok(None) };
        let mut properties = object.stored_properties();
        content.fields(ctx)?.iter().for_each(|(name, value)| properties.set(&name, value.clone()));
        Ok(Some(properties))
    }

    fn read_property(&self, ctx: &mut Ctx, _: &Object, name: &Str, mode: DimMode) -> Result<Option<Value>> {
        let content = self.0.borrow().clone();
        T::read(ctx, content.as_ref(), name, mode)
    }

    fn has_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, presence: Presence) -> Result<Option<bool>> {
        Ok(self.read_property(ctx, object, name, DimMode::Quiet)?.map(|value| presence.holds_for(&value)))
    }

    fn write_property(&self, ctx: &mut Ctx, object: &Object, name: &Str, value: &Value) -> Result<Option<()>> {
        T::write(ctx, object, name, Some(value))
    }

    fn unset_property(&self, ctx: &mut Ctx, object: &Object, name: &Str) -> Result<Option<()>> {
        T::write(ctx, object, name, None)
    }

    fn iterate(&self, ctx: &mut Ctx, object: &Object, by_ref: bool) -> Result<Option<Box<dyn ObjectIterator>>> {
        T::iterate(ctx, object, by_ref)
    }
}

pub fn peek<T: Content>(object: &Object) -> Option<T> {
    object.state::<State<T>>()?.0.borrow().clone()
}

pub fn get<T: Content>(ctx: &mut Ctx, object: &Object) -> Result<T> {
    peek(object).ok_or_else(|| not_constructed(ctx, object.class()))
}

pub fn set<T: Content>(object: &Object, content: T) {
    if let Some(state) = object.state::<State<T>>() {
        state.0.replace(Some(content));
    }
}

/// An object of a class that is known to have instances, without its constructor.
pub fn wrap<T: Content>(class: &'static BuiltinClass, content: T) -> Object {
    Object::with_state(class.class(), State(RefCell::new(Some(content))))
}

/// Likewise for any class.
pub fn instantiate<T: Content>(ctx: &mut Ctx, class: Class, content: T) -> Result<Object> {
    ctx.instantiate(class).inspect(|object| set(object, content))
}

/// The class of this extension that a class extends.
pub fn builtin_base(class: Class) -> Class {
    std::iter::successors(Some(class), |class| class.parent()).last().unwrap_or(class)
}

#[cold]
pub fn not_constructed(ctx: &mut Ctx, class: Class) -> Thrown {
    let inherited = if class.is_builtin() { Str::new() } else { text!(" (inheriting {})", builtin_base(class).name()) };
    let problem = "has not been correctly initialized by calling parent::__construct() in its constructor";
    ctx.throw(&DATE_OBJECT_ERROR, text!("Object of type {}{} {}", class.display_name(), inherited, problem))
}

pub fn invalid_data(ctx: &mut Ctx, class: Class) -> Thrown {
    ctx.error(text!("Invalid serialization data for {} object", builtin_base(class).name()))
}

fn restore<T: Content>(ctx: &mut Ctx, object: &Object, fields: &Array) -> Result<()> {
    set(object, T::from_fields(ctx, fields)?.ok_or_else(|| invalid_data(ctx, object.class()))?);
    Ok(())
}

pub fn serialize<T: Content>(ctx: &mut Ctx, this: &Object) -> Result<Array> {
    let mut data = get::<T>(ctx, this)?.fields(ctx)?;
    for (name, value) in &this.stored_properties() {
        if !data.contains_key(&name) {
            data.set(&name, value.clone());
        }
    }
    Ok(data)
}

pub fn unserialize<T: Content>(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
    restore::<T>(ctx, this, data)?;
    for (key, value) in data {
        let Key::Str(key) = key else { continue };
        if value.is_ref() || T::FIELDS.iter().any(|field| key == *field) {
            continue;
        }
        let (owner, name) = unmangle(&key);
        let scope = match owner {
            None | Some(b"*") => Some(this.class()),
            Some(owner) => ctx.load_class(&owner.into())?,
        };
        if scope.is_some() {
            ctx.write_property(this, &name.into(), value.clone(), scope)?;
        }
    }
    Ok(())
}

pub fn wake_up<T: Content>(ctx: &mut Ctx, this: &Object) -> Result<()> {
    let fields = ctx.properties(this, Purpose::Variables)?;
    restore::<T>(ctx, this, &fields)
}

/// `__set_state`, which makes an object of the class that declares it.
pub fn from_export<T: Content>(ctx: &mut Ctx, fields: &Array) -> Result<Object> {
    let object = ctx.instantiate(builtin_base(called_class(ctx)))?;
    restore::<T>(ctx, &object, fields).map(|()| object)
}

pub fn called_class(ctx: &Ctx) -> Class {
    ctx.frame().called_class().or(ctx.frame().scope()).expect("a method has a class")
}

/// Declares a class with its methods and those of serialization, which are the same for all.
macro_rules! date_class {
    ($stub:literal, $name:ident, $content:ty, $set_state:literal, { $($before:tt)* } { $($after:tt)* }) => {
        #[php_class($stub, native = &phpc_core::class::Behavior::with_state::<crate::state::State<$content>>())]
        pub mod $name {
            $($before)*

            #[php_method("__serialize(): array")]
            fn serialize(ctx: &mut Ctx, this: &Object) -> Result<Array> {
                crate::state::serialize::<$content>(ctx, this)
            }

            #[php_method("__unserialize(array $data): void")]
            fn unserialize(ctx: &mut Ctx, this: &Object, data: &Array) -> Result<()> {
                crate::state::unserialize::<$content>(ctx, this, data)
            }

            #[php_method(
                r#"#[Deprecated(
                    since: "8.5",
                    message: "this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()"
                )] __wakeup(): tentative void"#
            )]
            fn wake_up(ctx: &mut Ctx, this: &Object) -> Result<()> {
                crate::state::wake_up::<$content>(ctx, this)
            }

            #[php_method($set_state)]
            fn from_export(ctx: &mut Ctx, fields: &Array) -> Result<Object> {
                crate::state::from_export::<$content>(ctx, fields)
            }

            $($after)*
        }
    };
}

pub(crate) use date_class;
