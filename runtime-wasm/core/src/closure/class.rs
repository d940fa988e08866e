//! The methods of `Closure`.

use phpc_abi::decl::flag;

use super::Closure;
use crate::class::Behavior;
use crate::prelude::*;

static BEHAVIOR: Behavior = Behavior::NONE.not_instantiable("Instantiation of class Closure is not allowed");

fn state(object: &Object) -> &Closure {
    object.state().expect("every Closure has its state")
}

/// Why the closure cannot have this object and scope.
fn objection(closure: &Closure, this: Option<&Object>, scope: Option<Class>) -> Option<Str> {
    let (function, is_named) = (closure.function(), !closure.is_anonymous());
    let method_of = function.scope.filter(|_| is_named);
    Some(match (this, method_of, scope) {
        (Some(_), ..) if function.is(flag::STATIC) => text!("Cannot bind an instance to a static closure"),
        (Some(this), Some(class), _) if !this.instance_of(class) => {
            text!(
                "Cannot bind method {}() to object of class {}",
                closure.qualified_name(),
                this.class().display_name()
            )
        }
        (None, Some(_), _) if !function.is(flag::STATIC) => text!("Cannot unbind $this of method"),
        (None, None, _) if function.is(flag::USES_THIS) && closure.this().is_some() => {
            text!("Cannot unbind $this of closure using $this")
        }
        _ if scope == function.scope => return None,
        (.., Some(class)) if class.is_builtin() => {
            text!("Cannot bind closure to scope of internal class {}", class.name())
        }
        (_, Some(_), _) => text!("Cannot rebind scope of closure created from method"),
        _ if is_named => text!("Cannot rebind scope of closure created from function"),
        _ => return None,
    })
}

fn rebind(ctx: &mut Ctx, closure: &Closure, this: Option<&Object>, scope: Option<Class>) -> Result<Option<Object>> {
    if let Some(objection) = objection(closure, this, scope) {
        return ctx.warning(text!("{}, this will be an error in PHP 9", objection)).map(|()| None);
    }
    let mut function = closure.function();
    if closure.is_anonymous() {
        // An object needs a scope to be bound in, and gets one that gives it no rights.
        function = function.body.shared_instance(scope.or(this.map(|_| CLOSURE.class())));
    }
    let target = match (closure.magic_name(), this, scope) {
        (Some(name), _, Some(class)) => Callable::magic(function, &name, this, class),
        (.., None) if function.is_builtin() => Callable::function(function),
        (_, Some(this), _) => Callable::bound(function, this.clone()),
        (_, None, Some(class)) => Callable::static_method(function, class),
        (_, None, None) => Callable::function(function),
    };
    Ok(Some(Object::with_state(CLOSURE.class(), closure.retarget(target))))
}

#[php_class("#[NotSerializable] #[StrictProperties] final class Closure {}", native = &BEHAVIOR)]
mod closure {
    #[php_method("private function __construct()")]
    fn construct(ctx: &mut Ctx) -> Result<()> {
        Err(ctx.error("Instantiation of class Closure is not allowed"))
    }

    #[php_method(
        "public static function bind(Closure $closure, ?object $newThis, object|string|null $newScope = \"static\"): ?Closure"
    )]
    fn bind(ctx: &mut Ctx, closure: &Object, new_this: Option<&Object>, new_scope: &Value) -> Result<Option<Object>> {
        let closure = state(closure);
        let scope = match new_scope {
            Value::Object(object) => Some(object.class()),
            Value::Str(name) if *name == "static" => closure.function().scope,
            Value::Str(name) => match ctx.load_class(name)? {
                None => return ctx.warning(text!("Class \"{}\" not found", name)).map(|()| None),
                class => class,
            },
            _ => None,
        };
        rebind(ctx, closure, new_this, scope)
    }

    #[php_method("bindTo(?object $newThis, object|string|null $newScope = \"static\"): ?Closure")]
    fn bind_to(ctx: &mut Ctx, this: &Object, new_this: Option<&Object>, new_scope: &Value) -> Result<Option<Object>> {
        bind(ctx, this, new_this, new_scope)
    }

    #[php_method("call(object $newThis, mixed ...$args): mixed")]
    fn call(ctx: &mut Ctx, this: &Object, new_this: &Object, arguments: Rest) -> Result<Value> {
        let Some(bound) = rebind(ctx, state(this), Some(new_this), Some(new_this.class()))? else {
            return Ok(Value::Null);
        };
        // Unlike `bindTo`, it shares the static variables.
        state(&bound).statics.replace(state(this).statics.borrow().clone());
        let outcome = ctx.call_with_rest(&state(&bound).callable(&bound), arguments);
        state(this).statics.replace(state(&bound).statics.borrow().clone());
        outcome
    }

    #[php_method("public static function fromCallable(callable $callback): Closure")]
    fn from_callable(ctx: &mut Ctx, callback: &Value) -> Result<Object> {
        if let Some(closure) = callback.as_object().filter(|object| object.is_a(&CLOSURE)) {
            return Ok(closure.clone());
        }
        match Callable::resolve(ctx, callback)? {
            Ok(callable) => Ok(Closure::from_callable(&callable)),
            Err(reason) => Err(ctx.type_error(text!("Failed to create closure from callable: {}", reason))),
        }
    }

    #[php_method("public static function getCurrent(): Closure")]
    fn get_current(ctx: &mut Ctx) -> Result<Object> {
        let closure = ctx.frame().previous().and_then(|caller| caller.closure().cloned());
        closure.ok_or_else(|| ctx.error("Current function is not a closure"))
    }
}
