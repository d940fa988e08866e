//! Callables as values: strings, arrays and objects. `$f(…)` and a `callable` parameter accept different forms and
//! word their refusals differently.

use phpc_abi::decl::flag;

use super::{method, table};
use crate::class::{self, Magic, MethodLookup};
use crate::prelude::*;

/// A callable, or why the value is none.
pub type Resolution<T = Callable> = Result<Result<T, Str>>;

/// The two parts of `Class::member`.
pub fn split_member(name: &[u8]) -> Option<(Str, Str)> {
    let colon = name.iter().rposition(|&byte| byte == b':')?;
    Some((name[..colon].strip_suffix(b":")?.into(), name[colon + 1..].into()))
}

fn named_function(name: &Str) -> Option<Callable> {
    let function = match name.strip_prefix(b"\\") {
        Some(rest) => table::find(&rest.into()),
        None => table::find(name),
    }?;
    Some(Callable::function(for_dynamic_call(function)))
}

/// See [`Function::is_called_dynamically`].
pub fn for_dynamic_call(function: Func) -> Func {
    if function.is_builtin() { function.body.shared_instance(None) } else { function }
}

fn members(array: &Array) -> Option<(&Value, &Value)> {
    Some((array.get(&Key::Int(0))?.peek(), array.get(&Key::Int(1))?.peek()))
}

/// The target of `$value(…)`.
pub(crate) fn for_call(ctx: &mut Ctx, value: &Value) -> Result<Callable> {
    let of_class = |ctx: &mut Ctx, class: &Str, name: &Str| {
        let class = ctx.require_class(class)?;
        let callable = method::of_class(ctx, class, name, None, class)?;
        match callable.magic_call() {
            Some((function, _)) if callable.this().is_some() => {
                let class = function.scope.unwrap_or(class);
                Err(method::not_static(ctx, text!("{}::{}", class.display_name(), name)))
            }
            _ => Ok(callable),
        }
    };
    let message = match value {
        Value::Object(object) => match Callable::invoking(object) {
            Some(callable) => return Ok(callable),
            None => text!("Object of type {} is not callable", object.class().display_name()),
        },
        Value::Str(name) => match (split_member(name), named_function(name)) {
            (Some((class, name)), _) => return of_class(ctx, &class, &name),
            (_, Some(callable)) => return Ok(callable),
            _ => text!("Call to undefined function {}()", name),
        },
        Value::Array(array) if array.len() != 2 => text!("Array callback must have exactly two elements"),
        Value::Array(array) => match members(array) {
            Some((Value::Object(object), Value::Str(name))) => return method::of_object(ctx, object, name),
            Some((Value::Str(class), Value::Str(name))) => return of_class(ctx, class, name),
            Some((Value::Object(_) | Value::Str(_), _)) => text!("Second array member is not a valid method"),
            Some(_) => text!("First array member is not a valid class name or object"),
            None => text!("Array callback has to contain indices 0 and 1"),
        },
        _ => text!("Value of type {} is not callable", value.tag_name()),
    };
    Err(ctx.error(message))
}

/// Where a method is looked for, and what it would be called on.
#[derive(Clone)]
struct Subject {
    class: Class,
    called: Class,
    this: Option<Object>,
    /// The class was named, so a subclass's method does not stand in for its own.
    is_exact: bool,
}

/// Resolves a `callable` parameter as the nearest user's code sees it.
struct Resolver {
    scope: Option<Class>,
    called: Option<Class>,
    this: Option<Object>,
    warns: bool,
}

impl Resolver {
    fn resolve(ctx: &mut Ctx, value: &Value, warns: bool) -> Resolution {
        let frame = ctx.user_frame();
        let resolver = Self {
            scope: frame.and_then(Frame::scope),
            called: frame.and_then(Frame::called_class),
            this: frame.and_then(|frame| frame.this().cloned()),
            warns,
        };
        let reason = match value.peek() {
            Value::Object(object) => {
                return Ok(Callable::invoking(object).ok_or_else(|| text!("no array or string given")));
            }
            Value::Str(name) => return resolver.member(ctx, None, name),
            Value::Array(array) if array.len() != 2 => "array callback must have exactly two members",
            Value::Array(array) => match members(&array.clone()) {
                Some((Value::Object(object), Value::Str(name))) => {
                    let class = object.class();
                    let subject = Subject { class, called: class, this: Some(object.clone()), is_exact: false };
                    return resolver.member(ctx, Some(subject), name);
                }
                Some((Value::Str(class), Value::Str(name))) => {
                    return match resolver.subject(ctx, class, resolver.scope, None, warns)? {
                        Ok(subject) => resolver.member(ctx, Some(subject), name),
                        Err(reason) => Ok(Err(reason)),
                    };
                }
                Some((Value::Object(_) | Value::Str(_), _)) => "second array member is not a valid method",
                Some(_) => "first array member is not a valid class name or object",
                None => "array callback has to contain indices 0 and 1",
            },
            _ => "no array or string given",
        };
        Ok(Err(reason.into()))
    }

    fn subject(
        &self,
        ctx: &mut Ctx,
        name: &Str,
        scope: Option<Class>,
        this: Option<Object>,
        warns: bool,
    ) -> Resolution<Subject> {
        let keyword = name.to_lowercase();
        let class = match &*keyword {
            b"self" => scope,
            b"static" => self.called,
            b"parent" if scope.is_some_and(|scope| scope.parent().is_none()) => {
                return Ok(Err(text!("cannot access \"parent\" when current class scope has no parent")));
            }
            b"parent" => scope.and_then(|scope| scope.parent()),
            _ => {
                let Some(class) = ctx.load_class(name)? else { return Ok(Err(text!("class \"{}\" not found", name))) };
                let inherits = self.scope.is_some_and(|scope| scope.is_subclass_of(class));
                let this = this.or_else(|| self.this.clone().filter(|_| inherits));
                let called = this.as_ref().map_or(class, Object::class);
                return Ok(Ok(Subject { class, called, this, is_exact: true }));
            }
        };
        let Some(class) = class else {
            return Ok(Err(text!("cannot access \"{}\" when no class scope is active", keyword)));
        };
        if warns {
            ctx.deprecated(text!("Use of \"{}\" in callables is deprecated", keyword))?;
        }
        let called = self.called.filter(|called| called.is_subclass_of(class)).unwrap_or(class);
        Ok(Ok(Subject { class, called, this: this.or_else(|| self.this.clone()), is_exact: &*keyword != b"self" }))
    }

    /// A function, a method of `subject`, or `Class::method`.
    fn member(&self, ctx: &mut Ctx, subject: Option<Subject>, name: &Str) -> Resolution {
        let Some((class_name, method_name)) = split_member(name) else {
            return Ok(match subject {
                Some(subject) => self.method(subject, name, true),
                None => named_function(name)
                    .ok_or_else(|| text!("function \"{}\" not found or invalid function name", name)),
            });
        };
        if class_name.is_empty() {
            return Ok(Err(text!("invalid function name")));
        }
        let (outer, this) = subject.map_or((None, None), |subject| (Some(subject.class), subject.this));
        let subject = match self.subject(ctx, &class_name, outer.or(self.scope), this, self.warns && outer.is_none())? {
            Ok(subject) => subject,
            Err(reason) => return Ok(Err(reason)),
        };
        if let Some(outer) = outer {
            if !outer.is_subclass_of(subject.class) {
                let (outer, inner) = (outer.display_name(), subject.class.display_name());
                return Ok(Err(text!("class {} is not a subclass of {}", outer, inner)));
            }
            if self.warns {
                let class = outer.display_name();
                ctx.deprecated(text!("Callables of the form [\"{}\", \"{}\"] are deprecated", class, name))?;
            }
        }
        let is_direct = outer == Some(subject.class);
        Ok(self.method(subject, &method_name, is_direct))
    }

    fn method(&self, subject: Subject, name: &Str, is_direct: bool) -> Result<Callable, Str> {
        let Subject { class, called, this, is_exact } = subject;
        let find = if is_exact { class::find_static_method } else { class::find_method };
        let function = match find(class, name, self.scope) {
            MethodLookup::Found(function) => function,
            lookup => {
                let fallback = match &this {
                    Some(this) if is_direct && is_exact && class.magic(Magic::Call).is_some() => {
                        class.magic(Magic::Call).map(|function| Callable::magic(function, name, Some(this), class))
                    }
                    Some(this) if is_direct => method::instance_fallback(this, name),
                    _ => method::static_fallback(class, name, self.this.as_ref(), called),
                };
                return fallback.ok_or_else(|| match lookup {
                    MethodLookup::Inaccessible(function) if this.is_none() && !function.is(flag::STATIC) => {
                        text!(
                            "non-static method {}::{}() cannot be called statically",
                            class.display_name(),
                            function.name
                        )
                    }
                    MethodLookup::Inaccessible(function) => {
                        text!(
                            "cannot access {} method {}::{}()",
                            class::visibility(function.flags),
                            class.display_name(),
                            name
                        )
                    }
                    _ => text!("class {} does not have a method \"{}\"", class.display_name(), name),
                });
            }
        };
        let named = || text!("{}::{}()", class.display_name(), function.name);
        match this {
            _ if function.is(flag::ABSTRACT) => Err(text!("cannot call abstract method {}", named())),
            Some(this) => Ok(Callable::method(function, &this)),
            None if function.is(flag::STATIC) => Ok(Callable::static_method(function, called)),
            None => Err(text!("non-static method {} cannot be called statically", named())),
        }
    }
}

impl Callable {
    /// The inner error says why the value is not callable, as in "must be a valid callback, …".
    #[inline]
    pub fn resolve(ctx: &mut Ctx, value: &Value) -> Resolution {
        if let Value::Object(object) = value
            && let Some(callable) = Self::invoking(object)
        {
            return Ok(Ok(callable));
        }
        Resolver::resolve(ctx, value, true)
    }

    /// For a callback that was stored unchecked, and is about to be called.
    pub fn require(ctx: &mut Ctx, value: &Value) -> Result<Self> {
        Self::resolve(ctx, value)?.or_else(|reason| {
            let name = callable_name(ctx, value)?;
            Err(ctx.error(text!("Invalid callback {}, {}", name, reason)))
        })
    }
}

/// A callable that is kept as it was written, and resolved in the scope of the code that is running when it is due.
#[derive(Clone)]
pub struct Callback {
    pub value: Value,
    /// A pointer, so that a program which keeps no callback is linked without the resolver.
    resolve: fn(&mut Ctx, &Value) -> Result<Callable>,
}

impl Callback {
    pub fn new(value: Value) -> Self {
        Self { value, resolve: Callable::require }
    }

    pub fn call(&self, ctx: &mut Ctx, arguments: &[Value]) -> Result<Value> {
        let callable = (self.resolve)(ctx, &self.value)?;
        ctx.call(&callable, arguments)
    }
}

impl Ctx {
    /// Whether the value passes as the type `callable`. It may autoload, but raises no deprecation.
    pub fn is_callable(&mut self, value: &Value) -> Result<bool> {
        Ok(Resolver::resolve(self, value, false)?.is_ok())
    }
}

/// The name that `is_callable` reports, whether or not the value is callable.
pub fn callable_name(ctx: &mut Ctx, value: &Value) -> Result<Str> {
    Ok(match value {
        Value::Array(array) => match members(array).filter(|_| array.len() == 2) {
            Some((Value::Object(object), Value::Str(name))) => text!("{}::{}", object.class().name(), name),
            Some((Value::Str(class), Value::Str(name))) => text!("{}::{}", class, name),
            _ => text!("Array"),
        },
        Value::Object(object) => match object.state::<crate::closure::Closure>() {
            Some(closure) => closure.qualified_name(),
            None => text!("{}::__invoke", object.class().name()),
        },
        _ => value.to_str(ctx)?,
    })
}
