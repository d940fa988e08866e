//! The pending exception: how one is made, thrown and caught.

pub mod classes;
pub(crate) mod sketch;
pub mod trace;
pub mod uncaught;

use std::cell::{Cell, OnceCell};

use phpc_abi::decl::Notes;

use crate::prelude::*;
use crate::unit::Unit;

ini_settings! {
    pub static ASSERTIONS = "zend.assertions", "1", on_change = change_assertions;
}

/// Whether assertions are compiled at all is settled before the program starts.
fn change_assertions(ctx: &mut Ctx, value: &Str) -> Result<bool> {
    let (old, new) = (ASSERTIONS.int(), crate::ini::leading_int(value));
    let is_allowed = ctx.user_frame().is_none() || old == new || old >= 0 && new >= 0;
    if !is_allowed {
        ctx.warning("zend.assertions may be completely enabled or disabled only in php.ini")?;
    }
    Ok(is_allowed)
}

/// The slots of the properties that `Exception` and `Error` both declare.
pub mod slot {
    pub const MESSAGE: usize = 0;
    pub const STRING: usize = 1;
    pub const CODE: usize = 2;
    pub const FILE: usize = 3;
    pub const LINE: usize = 4;
    pub const TRACE: usize = 5;
    pub const PREVIOUS: usize = 6;
    /// Of `ErrorException`.
    pub const SEVERITY: usize = 7;
}

/// Why the stack is unwinding.
pub enum Pending {
    Exception(Object),
    Exit,
}

static PENDING: Global<Cell<Option<Pending>>> = Global::new(Cell::new(None));

/// One of the slots in [`slot`], read through a reference; null if it is unset.
pub fn field(exception: &Object, slot: usize) -> Value {
    crate::call::plain(&exception.slot(slot))
}

/// Records where a new exception was made.
pub fn initialize(ctx: &mut Ctx, exception: &Object) -> Result<()> {
    let (file, line) = ctx.location().unwrap_or_else(|| (text!("[no active file]"), 0));
    exception.set_slot(slot::FILE, Value::Str(file));
    exception.set_slot(slot::LINE, Value::Int(line.into()));
    sketch::attach(ctx, exception);
    Ok(())
}

fn previous_of(exception: &Object) -> Option<Object> {
    if let Value::Object(previous) = field(exception, slot::PREVIOUS) { Some(previous) } else { None }
}

/// The exception and those behind it, each once even if Reflection has tied them in a circle.
pub(crate) fn with_previous(exception: &Object) -> Vec<Object> {
    let mut chain = vec![exception.clone()];
    while let Some(previous) = chain.last().and_then(previous_of) {
        // Meeting the one halfway back finds any circle within twice its length.
        if previous.is(&chain[chain.len() / 2]) {
            let repeated = (1..chain.len()).find(|&end| chain[..end].iter().any(|seen| seen.is(&chain[end])));
            chain.truncate(repeated.unwrap_or(chain.len()));
            break;
        }
        chain.push(previous);
    }
    chain
}

/// Puts `earlier` at the end of the exception's chain, unless that would close a circle.
pub fn chain(exception: &Object, earlier: Object) {
    if !exception.is_a(&THROWABLE) || !earlier.is_a(&THROWABLE) {
        return;
    }
    if let Some(last) = with_previous(exception).last()
        && !with_previous(&earlier).iter().any(|behind| behind.is(last))
    {
        last.set_slot(slot::PREVIOUS, Value::Object(earlier));
    }
}

/// What unwinds a generator or fiber that is being destroyed. No `catch` can name its class.
pub(crate) fn new_unwinder() -> Object {
    static CLASS: Global<OnceCell<Class>> = Global::new(OnceCell::new());
    Object::new_plain(CLASS.get_or_init(|| crate::class::hidden(b"{unwinding}")))
}

/// Ends such an unwinding. It fails if a `finally` block has thrown or exited instead.
pub(crate) fn catch_unwinder(ctx: &mut Ctx) -> Result<()> {
    match ctx.catch() {
        Some(exception) if exception.is_a(&THROWABLE) => Err(ctx.throw_object(exception)),
        Some(_unwinder) => Ok(()),
        None => Err(Thrown),
    }
}

impl Ctx {
    /// An exception of a builtin class, made without its constructor.
    pub fn new_exception(&mut self, class: Class, message: Str) -> Result<Object> {
        let exception = self.instantiate(class)?;
        exception.set_slot(slot::MESSAGE, Value::Str(message));
        Ok(exception)
    }

    #[inline]
    pub fn throw(&mut self, class: &'static BuiltinClass, message: impl Into<Str>) -> Thrown {
        self.throw_with_code(class, message.into(), 0)
    }

    #[cold]
    #[inline(never)]
    pub fn throw_with_code(&mut self, class: &'static BuiltinClass, message: Str, code: i64) -> Thrown {
        // With no code running there is nothing to unwind.
        if self.frame().previous().is_none() && std::ptr::eq(class, &ERROR) {
            self.fatal(message);
        }
        let Ok(exception) = self.new_exception(class.class(), message) else { return Thrown };
        exception.set_slot(slot::CODE, Value::Int(code));
        self.throw_object(exception)
    }

    #[inline]
    pub fn error(&mut self, message: impl Into<Str>) -> Thrown {
        self.throw(&ERROR, message)
    }

    #[inline]
    pub fn type_error(&mut self, message: impl Into<Str>) -> Thrown {
        self.throw(&TYPE_ERROR, message)
    }

    #[inline]
    pub fn value_error(&mut self, message: impl Into<Str>) -> Thrown {
        self.throw(&VALUE_ERROR, message)
    }

    /// An exception that is already pending goes to the end of this one's chain.
    pub fn throw_object(&mut self, exception: Object) -> Thrown {
        match PENDING.take() {
            Some(Pending::Exit) => return self.resume_unwinding(Pending::Exit),
            Some(Pending::Exception(earlier)) => chain(&exception, earlier),
            None => {}
        }
        self.resume_unwinding(Pending::Exception(exception))
    }

    pub fn resume_unwinding(&mut self, pending: Pending) -> Thrown {
        PENDING.set(Some(pending));
        Thrown
    }

    pub fn take_pending(&mut self) -> Option<Pending> {
        PENDING.take()
    }

    /// Whether an exception or `exit` is pending.
    #[inline]
    pub fn has_exception(&self) -> bool {
        // SAFETY: nothing else can reach the cell during the read.
        unsafe { (*PENDING.as_ptr()).is_some() }
    }

    /// Takes the pending exception. `exit` stays pending.
    pub fn catch(&mut self) -> Option<Object> {
        match PENDING.take()? {
            Pending::Exception(exception) => Some(exception),
            Pending::Exit => {
                PENDING.set(Some(Pending::Exit));
                None
            }
        }
    }

    /// Runs PHP code while an exception may be pending. It fails only if `action` does, whose exception then has the
    /// earlier one in its chain.
    pub fn with_exception_aside<T>(&mut self, action: impl FnOnce(&mut Ctx) -> Result<T>) -> Result<T> {
        let earlier = PENDING.take();
        let outcome = action(self);
        if earlier.is_some() {
            restore(earlier);
        }
        outcome
    }

    /// Raises the deprecation for what has `#[Deprecated]` among its notes. `subject` is as "Function f()".
    pub fn warn_deprecated(
        &mut self,
        subject: Str,
        notes: Option<&phpc_abi::codec::Lazy<Notes>>,
        unit: Option<&'static Unit>,
        scope: Option<Class>,
    ) -> Result<()> {
        let [message, since] = self.attribute_strings(b"Deprecated", [b"message", b"since"], notes, unit, scope)?;
        let since = since.map(|since| text!(" since {}", since)).unwrap_or_default();
        let message = message.map(|message| text!(", {}", message)).unwrap_or_default();
        let level = if unit.is_some() { level::USER_DEPRECATED } else { level::DEPRECATED };
        self.raise(level, text!("{} is deprecated{}{}", subject, since, message))
    }

    /// Makes the attribute of this builtin class, and gives those of the properties that are strings with any text.
    pub(crate) fn attribute_strings<const N: usize>(
        &mut self,
        class: &[u8],
        names: [&[u8]; N],
        notes: Option<&phpc_abi::codec::Lazy<Notes>>,
        unit: Option<&'static Unit>,
        scope: Option<Class>,
    ) -> Result<[Option<Str>; N]> {
        let attributes = notes.map(|notes| notes.get().attributes).unwrap_or_default();
        let Some(attribute) = attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(class)) else {
            return Ok([const { None }; N]);
        };
        let mut arguments = crate::constant::attribute_arguments(self, attribute, unit, scope)?;
        // A builtin's attributes are known to be well formed, and their classes need not be in a built module.
        if let Some(class) = unit.and_then(|_| crate::class::find(class))
            && let Some(constructor) = class.magic(crate::class::Magic::Construct)
        {
            let object = self.instantiate(class)?;
            let constructor = Callable::method(constructor, &object);
            self.as_written_at(unit, attribute.line, |ctx| ctx.call_with_array(&constructor, arguments))?;
            arguments = object.stored_properties();
        }
        let strings = std::array::from_fn(|index| {
            let value = arguments.get_bytes(names[index]).or(arguments.get_int(index as i64))?;
            value.as_str().filter(|text| !text.is_empty()).cloned()
        });
        Ok(strings)
    }
}

fn restore(earlier: Option<Pending>) {
    PENDING.set(match (PENDING.take(), earlier) {
        (Some(Pending::Exception(exception)), Some(Pending::Exception(earlier))) => {
            chain(&exception, earlier);
            Some(Pending::Exception(exception))
        }
        (later, earlier) => later.or(earlier),
    });
}
