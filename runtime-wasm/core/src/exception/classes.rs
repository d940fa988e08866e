//! `Throwable` and the exceptions that the engine throws.

use phpc_abi::decl::flag;

use super::{field, slot, trace, with_previous};
use crate::class::Behavior;
use crate::prelude::*;

static THROWABLE_BEHAVIOR: Behavior = Behavior::NONE.on_implement(refuse_other_roots);
static EXCEPTION_BEHAVIOR: Behavior = Behavior::NONE.on_create(super::initialize).not_cloneable();

fn refuse_other_roots(ctx: &mut Ctx, class: Class) {
    let root = std::iter::successors(Some(class), |class| class.parent()).last().unwrap_or(class);
    if !class.has(flag::INTERFACE) && !matches!(&**root.name(), b"Exception" | b"Error") {
        ctx.fatal(text!(
            "{} {} cannot implement interface Throwable{}",
            class.capitalized_kind(),
            class.display_name(),
            if class.is_enum() { "" } else { ", extend Exception or Error instead" }
        ));
    }
}

#[php_class(
    "interface Throwable extends Stringable {
        public function getMessage(): string;
        public function getCode();
        public function getFile(): string;
        public function getLine(): int;
        public function getTrace(): array;
        public function getPrevious(): ?Throwable;
        public function getTraceAsString(): string;
    }",
    native = &THROWABLE_BEHAVIOR,
)]
mod throwable {}

/// `Exception` and `Error` have the same members and no common parent.
#[rustfmt::skip] // Reflection shows the order of the methods.
macro_rules! root_class {
    ($module:ident, $declaration:literal) => {
        #[php_class($declaration, native = &EXCEPTION_BEHAVIOR)]
        mod $module {
            #[php_method("private function __clone(): void")]
            use super::clone_nothing;
            #[php_method("__construct(string $message = \"\", int $code = 0, ?Throwable $previous = null)")]
            use super::construct;
            #[php_method("__wakeup(): tentative void")]
            use super::wake_up;
            #[php_method("final public function getMessage(): string")]
            use super::get_message;
            #[php_method("final public function getCode()")]
            use super::get_code;
            #[php_method("final public function getFile(): string")]
            use super::get_file;
            #[php_method("final public function getLine(): int")]
            use super::get_line;
            #[php_method("final public function getTrace(): array")]
            use super::get_trace;
            #[php_method("final public function getPrevious(): ?Throwable")]
            use super::get_previous;
            #[php_method("final public function getTraceAsString(): string")]
            use super::get_trace_as_string;
            #[php_method("__toString(): string")]
            use super::to_string;
        }
    };
}

root_class!(
    exception,
    "class Exception implements Throwable {
        protected $message = '';
        private string $string = '';
        protected $code = 0;
        protected string $file = '';
        protected int $line = 0;
        private array $trace = [];
        private ?Throwable $previous = null;
    }"
);

root_class!(
    error,
    "class Error implements Throwable {
        protected $message = '';
        private string $string = '';
        protected $code = 0;
        protected string $file = '';
        protected int $line;
        private array $trace = [];
        private ?Throwable $previous = null;
    }"
);

#[php_class("class ErrorException extends Exception { protected int $severity = 1; }")]
mod error_exception {
    #[php_method(
        "__construct(string $message = \"\", int $code = 0, int $severity = 1, ?string $filename = null,
            ?int $line = null, ?Throwable $previous = null)"
    )]
    #[allow(clippy::too_many_arguments)]
    fn new(
        ctx: &mut Ctx,
        this: &Object,
        message: Str,
        code: i64,
        severity: i64,
        filename: Option<Str>,
        line: Option<i64>,
        previous: Option<Object>,
    ) -> Result<()> {
        construct(ctx, this, message, code, previous)?;
        let line = line.or(filename.as_ref().map(|_| 0));
        write(ctx, this, slot::SEVERITY, Some(severity))?;
        write(ctx, this, slot::FILE, filename)?;
        write(ctx, this, slot::LINE, line)
    }

    #[php_method("final public function getSeverity(): int")]
    fn get_severity(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        read(ctx, this, slot::SEVERITY)
    }
}

php_classes! {
    "class CompileError extends Error {}",
    "class ParseError extends CompileError {}",
    "class TypeError extends Error {}",
    "class ArgumentCountError extends TypeError {}",
    "class ValueError extends Error {}",
    "class ArithmeticError extends Error {}",
    "class DivisionByZeroError extends ArithmeticError {}",
    "class UnhandledMatchError extends Error {}",
    "class ClosedGeneratorException extends Exception {}",
    "class RequestParseBodyException extends Exception {}",
}

php_classes!("class AssertionError extends Error {}", extension = "standard");

fn clone_nothing(ctx: &mut Ctx, _: &Object) -> Result<()> {
    Err(ctx.throw(&EXCEPTION, "Cannot clone object using __clone()"))
}

/// The name of a slot's property, and the class from which it is visible, if a subclass may have given it hooks.
fn hooked(this: &Object, slot: usize) -> Option<(&'static Str, Option<Class>)> {
    let property = this.class().slot_properties()[slot];
    this.class().has_hooks().then_some((&property.name, Some(property.class)))
}

fn read(ctx: &mut Ctx, this: &Object, slot: usize) -> Result<Value> {
    let property = this.class().slot_properties()[slot];
    if this.class().has_hooks() || this.slot(slot).is_undef() {
        return ctx.read_property(this, &property.name, Some(property.class));
    }
    Ok(field(this, slot))
}

fn write(ctx: &mut Ctx, this: &Object, slot: usize, value: Option<impl Into<Value>>) -> Result<()> {
    match (value, hooked(this, slot)) {
        (Some(value), Some((name, scope))) => ctx.write_property(this, name, value.into(), scope)?,
        (Some(value), None) => this.set_slot(slot, value.into()),
        (None, _) => {}
    }
    Ok(())
}

fn construct(ctx: &mut Ctx, this: &Object, message: Str, code: i64, previous: Option<Object>) -> Result<()> {
    write(ctx, this, slot::MESSAGE, (ctx.argument_count() > 0).then_some(message))?;
    write(ctx, this, slot::CODE, Some(code).filter(|&code| code != 0))?;
    write(ctx, this, slot::PREVIOUS, previous)
}

/// The two properties that have no declared type lose values of the wrong one.
fn wake_up(_: &mut Ctx, this: &Object) {
    if !matches!(field(this, slot::MESSAGE), Value::Null | Value::Str(_)) {
        this.set_slot(slot::MESSAGE, Value::Undef);
    }
    if !matches!(field(this, slot::CODE), Value::Null | Value::Int(_)) {
        this.set_slot(slot::CODE, Value::Undef);
    }
}

fn get_message(ctx: &mut Ctx, this: &Object) -> Result<Str> {
    read(ctx, this, slot::MESSAGE)?.to_str(ctx)
}

fn get_code(ctx: &mut Ctx, this: &Object) -> Result<Value> {
    read(ctx, this, slot::CODE)
}

pub(super) fn get_file(ctx: &mut Ctx, this: &Object) -> Result<Str> {
    read(ctx, this, slot::FILE)?.to_str(ctx)
}

pub(super) fn get_line(ctx: &mut Ctx, this: &Object) -> Result<i64> {
    read(ctx, this, slot::LINE)?.to_int(ctx)
}

fn get_trace(_: &mut Ctx, this: &Object) -> Array {
    if let Value::Array(trace) = field(this, slot::TRACE) { trace } else { Array::new() }
}

fn get_previous(_: &mut Ctx, this: &Object) -> Value {
    field(this, slot::PREVIOUS)
}

fn get_trace_as_string(ctx: &mut Ctx, this: &Object) -> Result<Str> {
    let frames = get_trace(ctx, this);
    trace::render(ctx, &frames, true)
}

fn to_string(ctx: &mut Ctx, this: &Object) -> Result<Str> {
    let mut out = Vec::new();
    for exception in with_previous(this).iter().rev() {
        let class = exception.class();
        let mut message = get_message(ctx, exception)?;
        let is_argument_error = class == TYPE_ERROR.class() || class == ARGUMENT_COUNT_ERROR.class();
        if is_argument_error && message.windows(12).any(|window| window == b", called in ") {
            message = text!("{} and defined", message);
        }
        out.extend_from_slice(&text!(
            "{}{}{}{} in {}:{}\nStack trace:\n{}",
            if out.is_empty() { "" } else { "\n\nNext " },
            class.name(),
            if message.is_empty() { "" } else { ": " },
            message,
            get_file(ctx, exception)?,
            get_line(ctx, exception)?,
            get_trace_as_string(ctx, exception)?
        ));
    }
    let text = Str::from(&out[..]);
    this.set_slot(slot::STRING, Value::Str(text.clone()));
    Ok(text)
}
