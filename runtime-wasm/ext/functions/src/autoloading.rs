//! The stack of autoloaders.

use std::cell::RefCell;

use phpc_core::abi::ops::Inclusion;
use phpc_core::call::table;
use phpc_core::class;
use phpc_core::prelude::*;
use phpc_core::unit::include;

#[derive(Clone)]
struct Autoloader {
    /// Rises along the stack, so that a walk can go on after the stack has changed.
    rank: i64,
    callable: Callable,
    /// The closure or invokable object, if it was given as one.
    object: Option<Object>,
}

static STACK: Global<RefCell<Vec<Autoloader>>> = Global::new(RefCell::new(Vec::new()));
static EXTENSIONS: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));

impl Autoloader {
    /// From the running builtin's first argument.
    fn given(ctx: &Ctx, callable: Callable) -> Self {
        Self { rank: 0, callable, object: ctx.frame().arguments().first().and_then(Value::as_object).cloned() }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.callable.is_same(&other.callable)
            && self.object.as_ref().map(Object::id) == other.object.as_ref().map(Object::id)
    }

    fn is_whole_stack(&self) -> bool {
        let function = self.callable.target();
        function.is_builtin() && function.name == "spl_autoload_call"
    }

    fn to_value(&self) -> Value {
        let name = self.callable.magic_call().map_or(&self.callable.target().name, |(_, name)| name);
        let subject: Value = match (&self.object, self.callable.this(), self.callable.called_class()) {
            (Some(object), ..) => return object.clone().into(),
            (_, Some(this), _) => this.clone().into(),
            (_, _, Some(class)) => class.name().into(),
            _ => return name.into(),
        };
        Array::from(vec![subject, name.into()]).into()
    }
}

#[php_function("spl_autoload_call(string $class): void", extension = "SPL")]
fn spl_autoload_call(ctx: &mut Ctx, name: &Str) -> Result<()> {
    let mut rank = i64::MIN;
    while let Some(next) = { STACK.borrow().iter().find(|loader| loader.rank > rank).cloned() } {
        rank = next.rank;
        ctx.call(&next.callable, &[name.into()])?;
        if ctx.find_class(name).is_some() {
            break;
        }
        // As in PHP, one that has removed itself makes the walk pass over its successor.
        rank = STACK.borrow().iter().map(|loader| loader.rank).find(|&other| other >= rank).unwrap_or(rank);
    }
    Ok(())
}

#[php_function(
    "spl_autoload_register(?callable $callback = null, bool $throw = true, bool $prepend = false): bool",
    extension = "SPL"
)]
fn spl_autoload_register(ctx: &mut Ctx, callback: Option<Callable>, throw: bool, prepend: bool) -> Result<bool> {
    if !throw {
        ctx.builtin_notice("Argument #2 ($do_throw) has been ignored, spl_autoload_register() will always throw")?;
    }
    let default = || table::find(&"spl_autoload".into()).map(Callable::function);
    let Some(callable) = callback.or_else(default) else {
        return Err(ctx.error("Call to undefined function spl_autoload()"));
    };
    let loader = Autoloader::given(ctx, callable);
    if loader.is_whole_stack() {
        return Err(ctx.argument_value_error(1, "must not be the spl_autoload_call() function"));
    }
    class::set_autoloader(spl_autoload_call);
    let mut stack = STACK.borrow_mut();
    if !stack.iter().any(|known| known.is_same(&loader)) {
        let (index, rank) = match (stack.first(), stack.last()) {
            (Some(first), _) if prepend => (0, first.rank - 1),
            (_, last) => (stack.len(), last.map_or(0, |last| last.rank + 1)),
        };
        stack.insert(index, Autoloader { rank, ..loader });
    }
    Ok(true)
}

#[php_function("spl_autoload_unregister(callable $callback): bool", extension = "SPL")]
fn spl_autoload_unregister(ctx: &mut Ctx, callback: Callable) -> Result<bool> {
    let loader = Autoloader::given(ctx, callback);
    if loader.is_whole_stack() {
        ctx.builtin_deprecated(
            "Using spl_autoload_call() as a callback for spl_autoload_unregister() is deprecated, to remove all registered \
             autoloaders, call spl_autoload_unregister() for all values returned from spl_autoload_functions()",
        )?;
        STACK.take();
        return Ok(true);
    }
    let mut stack = STACK.borrow_mut();
    Ok(stack.iter().position(|known| known.is_same(&loader)).map(|index| stack.remove(index)).is_some())
}

#[php_function("spl_autoload_functions(): array", extension = "SPL")]
fn spl_autoload_functions() -> Array {
    STACK.borrow().iter().map(Autoloader::to_value).collect()
}

fn extensions() -> Str {
    EXTENSIONS.borrow().clone().unwrap_or_else(|| ".inc,.php".into())
}

#[php_function("spl_autoload_extensions(?string $file_extensions = null)", extension = "SPL")]
fn spl_autoload_extensions(new: Option<Str>) -> Str {
    if new.is_some() {
        EXTENSIONS.replace(new);
    }
    extensions()
}

#[php_function("spl_autoload(string $class, ?string $file_extensions = null): void", extension = "SPL")]
fn spl_autoload(ctx: &mut Ctx, name: &Str, file_extensions: Option<Str>) -> Result<()> {
    let stem: Str = name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() }).collect();
    let suffixes = file_extensions.unwrap_or_else(extensions);
    for suffix in suffixes.split(|&byte| byte == b',').filter(|_| !suffixes.is_empty()) {
        if let Ok(path) = include::resolve(ctx, &text!("{}{}", stem, suffix)) {
            include::include(ctx, &path.into(), Inclusion::RequireOnce)?;
            if ctx.find_class(name).is_some() {
                break;
            }
        }
    }
    Ok(())
}
