//! Closures: a function with what it has captured and what it is bound to.

mod class;
mod invoker;

use std::cell::{RefCell, RefMut};

pub use class::CLOSURE;
pub(crate) use invoker::is_invoker;
use phpc_abi::decl::flag;

use crate::object::{Native, Purpose};
use crate::prelude::*;

pub struct Closure {
    /// The function and its receiver, of which this holds a count.
    target: RefCell<Callable>,
    /// In the order of `Signature::captures`; `Undef` for a variable that was unset.
    captured: RefCell<Box<[Value]>>,
    statics: RefCell<Vec<Option<Ref>>>,
}

impl Closure {
    #[inline]
    pub(crate) fn create(target: Callable, captured: Box<[Value]>, statics: Vec<Option<Ref>>) -> Object {
        let closure = Self { target: target.into(), captured: captured.into(), statics: statics.into() };
        Object::with_state(CLOSURE.class(), closure)
    }

    #[inline(always)]
    pub(crate) fn of(object: &Object) -> Option<&Self> {
        // SAFETY: only this type gives that class's objects their state.
        unsafe { object.state_in(&CLOSURE) }
    }

    /// `$callable(...)`. A closure gives itself.
    pub fn from_callable(callable: &Callable) -> Object {
        let invoked = || callable.this().filter(|this| this.is_a(&CLOSURE) && callable.target().name == "__invoke");
        if let Some(closure) = callable.closure().or_else(invoked) {
            return closure.clone();
        }
        let function = callable.target();
        let target = if function.scope.is_none() && callable.magic_call().is_none() {
            Callable::function(crate::call::resolve::for_dynamic_call(function))
        } else {
            callable.clone()
        };
        Self::create(target, Box::default(), Vec::new())
    }

    /// What calling `object`, whose state this is, calls.
    #[inline]
    pub fn callable(&self, object: &Object) -> Callable {
        let target = self.target.borrow();
        if target.target().is(flag::CLOSURE) {
            Callable::owned_by(target.target(), object.clone(), target.receiver())
        } else {
            target.clone()
        }
    }

    /// Its target, unless that needs an owner of its own.
    #[inline(always)]
    pub(crate) fn plain_target(&self) -> Option<*const Callable> {
        // SAFETY: no borrow of the target lasts while generated code runs.
        let target = unsafe { &*self.target.as_ptr() };
        target.owner().as_array().is_none().then_some(target)
    }

    /// For a call through `__call`, that method.
    pub fn function(&self) -> Func {
        let target = self.target.borrow();
        target.magic_call().map_or(target.target(), |(function, _)| function)
    }

    /// Whether it was written as `function` or `fn`, and not made from a callable.
    pub fn is_anonymous(&self) -> bool {
        self.function().is(flag::CLOSURE)
    }

    /// The method's name, if it is reached through `__call` or `__callStatic`.
    pub fn magic_name(&self) -> Option<Str> {
        self.target.borrow().magic_call().map(|(_, name)| name.clone())
    }

    pub fn this(&self) -> Option<Object> {
        self.target.borrow().this().cloned()
    }

    pub fn called_class(&self) -> Option<Class> {
        self.target.borrow().called_class()
    }

    pub fn qualified_name(&self) -> Str {
        let function = self.function();
        let name = self.magic_name().unwrap_or_else(|| function.name.clone());
        match function.scope.filter(|_| !self.is_anonymous()) {
            Some(class) => text!("{}::{}", class.name(), name),
            None => name,
        }
    }

    #[inline]
    pub(crate) fn captured(&self) -> std::cell::Ref<'_, Box<[Value]>> {
        self.captured.borrow()
    }

    pub(crate) fn statics(&self) -> RefMut<'_, Vec<Option<Ref>>> {
        if self.is_anonymous() { self.statics.borrow_mut() } else { self.function().statics.borrow_mut() }
    }

    /// The captured variables that were set, by name.
    pub fn used_variables(&self) -> Array {
        let names = self.function().signature().captures.iter().map(|(name, _)| Key::from(&**name));
        names.zip(self.captured().iter().map(Value::copy_element)).filter(|(_, value)| !value.is_undef()).collect()
    }

    /// The captured variables, then the static ones, by name.
    pub fn static_variables(&self, ctx: &mut Ctx) -> Result<Array> {
        let values = self.statics().iter().map(|variable| variable.as_ref().map(Ref::get)).collect();
        let mut variables = self.used_variables();
        static_variables(ctx, self.function(), values)?
            .iter()
            .for_each(|(name, value)| variables.set(&name, value.clone()));
        Ok(variables)
    }

    /// A closure of the same function and variables, on another target. Its static variables are copies.
    fn retarget(&self, target: Callable) -> Self {
        let copy = |variable: &Ref| if variable.is_shared() { variable.clone() } else { Ref::new(variable.get()) };
        let statics: Vec<_> = self.statics.borrow().iter().map(|variable| variable.as_ref().map(copy)).collect();
        Self { target: target.into(), captured: self.captured.clone(), statics: statics.into() }
    }

    fn describe(&self, ctx: &mut Ctx) -> Result<Array> {
        let (function, mut description) = (self.function(), Array::new());
        if let Some(unit) = function.body.unit.filter(|_| self.is_anonymous()) {
            description.insert("name", &function.name);
            description.insert("file", &unit.path);
            description.insert("line", function.signature().line);
        } else {
            description.insert("function", self.qualified_name());
        }
        let statics = self.static_variables(ctx)?;
        if !statics.is_empty() {
            description.insert("static", statics);
        }
        if let Some(this) = self.this() {
            description.insert("this", this);
        }
        let mut parameters = Array::new();
        let declared = if self.magic_name().is_some() { &[][..] } else { &function.signature().params };
        for (index, parameter) in declared.iter().enumerate() {
            let name = text!("{}${}", if parameter.flags & flag::BY_REF != 0 { "&" } else { "" }, parameter.name);
            parameters.insert(name, if index < function.required_count as usize { "<required>" } else { "<optional>" });
        }
        if self.magic_name().is_some() {
            parameters.insert("$arguments", "<optional>");
        }
        if !parameters.is_empty() {
            description.insert("parameter", parameters);
        }
        Ok(description)
    }
}

/// A function's static variables by name. One with none among `values` has its constant initial value, or null.
pub fn static_variables(ctx: &mut Ctx, function: Func, values: Vec<Option<Value>>) -> Result<Array> {
    let mut variables = Array::new();
    for (index, (name, initial)) in function.signature().statics.iter().enumerate() {
        let value = match (values.get(index).cloned().flatten(), initial) {
            (Some(value), _) => value,
            (None, Some(initial)) => crate::constant::evaluate(ctx, initial, function.body.unit, function.scope)?,
            (None, None) => Value::Null,
        };
        variables.insert(&**name, value);
    }
    Ok(variables)
}

impl Native for Closure {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(self.target.borrow().owner());
        self.captured().iter().for_each(&mut *visit);
        self.statics.borrow().iter().flatten().for_each(|variable| variable.show_to(visit));
    }

    fn clear(&self) {
        let function = self.function();
        self.target.replace(Callable::function(function));
        self.captured.take();
        self.statics.take();
    }

    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(Some(Box::new(self.retarget(self.target.borrow().clone()))))
    }

    fn compare(&self, _: &mut Ctx, left: &Value, right: &Value) -> Result<Option<i32>> {
        let [Some(left), Some(right)] = [left, right].map(|side| side.as_object()?.state::<Self>()) else {
            return Ok(None);
        };
        Ok(Some(i32::from(left.is_anonymous() || !left.target.borrow().is_same(&right.target.borrow()))))
    }

    fn properties(&self, ctx: &mut Ctx, _: &Object, purpose: Purpose) -> Result<Option<Array>> {
        (purpose == Purpose::Debug).then(|| self.describe(ctx)).transpose()
    }
}
