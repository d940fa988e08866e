//! What a reflector is about. Each method takes the view that it needs of `$this`.

use std::cell::RefCell;

use phpc_core::builtin::{BuiltinExtension, FromThis};
use phpc_core::class::{Behavior, Constant};
use phpc_core::object::Native;
use phpc_core::prelude::*;

use crate::attribute::AttributeView;
use crate::class::ClassView;
use crate::constant::ConstantView;
use crate::function::FunctionView;
use crate::parameter::ParameterView;
use crate::property::PropertyView;
use crate::refuse;
use crate::types::TypeView;

pub static BEHAVIOR: Behavior = Behavior::with_state::<Reflected>().not_cloneable();

#[derive(Clone, Copy)]
pub struct ClassConstantView(pub &'static Constant);

#[derive(Clone, Copy)]
pub struct ExtensionView(pub &'static BuiltinExtension);

/// A generator, a fiber or a reference.
#[derive(Clone)]
pub struct ValueView(pub Value);

macro_rules! subjects {
    ($($variant:ident($view:ty),)*) => {
        pub enum Subject { $($variant($view),)* }

        $(impl From<$view> for Subject {
            fn from(view: $view) -> Self {
                Self::$variant(view)
            }
        }

        impl FromThis for $view {
            #[inline(never)]
            fn from_this(ctx: &mut Ctx, this: &Object) -> Result<Self> {
                match this.state::<Reflected>().map(|state| state.0.borrow()).as_deref() {
                    Some(Some(Subject::$variant(view))) => Ok(Clone::clone(view)),
                    _ => Err(unbound(ctx)),
                }
            }
        })*
    };
}

subjects! {
    Class(ClassView),
    Function(FunctionView),
    Parameter(ParameterView),
    Property(PropertyView),
    ClassConstant(ClassConstantView),
    Constant(ConstantView),
    Type(TypeView),
    Attribute(AttributeView),
    Extension(ExtensionView),
    Value(ValueView),
}

#[derive(Default)]
struct Reflected(RefCell<Option<Subject>>);

impl Native for Reflected {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        match &*self.0.borrow() {
            Some(Subject::Class(view)) => visit(&view.object),
            Some(Subject::Function(view) | Subject::Parameter(ParameterView { function: view, .. })) => {
                visit(&view.closure)
            }
            Some(Subject::Value(view)) => visit(&view.0),
            _ => {}
        }
    }

    fn clear(&self) {
        self.0.take();
    }

    fn check_write(&self, ctx: &mut Ctx, object: &Object, name: &Str) -> Result<()> {
        Err(refuse(ctx, text!("Cannot set read-only property {}::${}", object.class().display_name(), name)))
    }
}

/// The error for a reflector whose constructor has not run.
#[cold]
pub fn unbound(ctx: &mut Ctx) -> Thrown {
    ctx.error("Internal error: Failed to retrieve the reflection object")
}

/// Points a reflector at its subject. `names` are the values of `$name` and, if it has that, `$class`.
pub fn bind(this: &Object, subject: impl Into<Subject>, names: &[&Str]) {
    if let Some(state) = this.state::<Reflected>() {
        state.0.replace(Some(subject.into()));
    }
    names.iter().enumerate().for_each(|(slot, name)| this.set_slot(slot, (*name).into()));
}

/// A reflector that is still to be bound.
pub fn blank(class: &'static BuiltinClass) -> Object {
    Object::with_state(class.class(), Reflected::default())
}

pub fn create(class: &'static BuiltinClass, subject: impl Into<Subject>, names: &[&Str]) -> Object {
    let reflector = blank(class);
    bind(&reflector, subject, names);
    reflector
}

/// The body of the private `__clone` that reflectors declare.
pub fn refuse_clone(ctx: &mut Ctx, _: &Object) -> Result<()> {
    Err(refuse(ctx, "Cannot clone object using __clone()"))
}
