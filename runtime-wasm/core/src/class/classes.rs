//! The classes and interfaces that the language itself gives a meaning to.

use std::cell::{Cell, RefCell, RefMut};

use phpc_abi::decl::flag;

use super::{Behavior, Magic};
use crate::object::{Native, ObjectIterator, Purpose};
use crate::prelude::*;

php_classes! {
    "#[AllowDynamicProperties] class stdClass {}",
    "interface Stringable { public function __toString(): string; }",
    "interface Countable { public function count(): tentative int; }",
    "interface ArrayAccess {
        public function offsetExists(mixed $offset): tentative bool;
        public function offsetGet(mixed $offset): tentative mixed;
        public function offsetSet(mixed $offset, mixed $value): tentative void;
        public function offsetUnset(mixed $offset): tentative void;
    }",
    "interface Iterator extends Traversable {
        public function current(): tentative mixed;
        public function next(): tentative void;
        public function key(): tentative mixed;
        public function valid(): tentative bool;
        public function rewind(): tentative void;
    }",
    "interface IteratorAggregate extends Traversable { public function getIterator(): tentative Traversable; }",
}

#[php_class("interface Traversable {}", native = &Behavior::NONE.on_implement(require_one_way_to_iterate))]
mod traversable {}

fn require_one_way_to_iterate(ctx: &mut Ctx, class: Class) {
    let name = class.display_name();
    match (class.is_named_subclass(b"Iterator"), class.is_named_subclass(b"IteratorAggregate")) {
        _ if class.is_interface() => {}
        (true, true) => {
            ctx.fatal(text!("Class {} cannot implement both Iterator and IteratorAggregate at the same time", name))
        }
        (false, false) if !class.has(flag::ABSTRACT) => {
            let rule = "must implement interface Traversable as part of either Iterator or IteratorAggregate";
            ctx.fatal_at(level::CORE_ERROR, text!("{} {} {}", class.capitalized_kind(), name, rule), "Unknown", 0)
        }
        _ => {}
    }
}

#[php_class(
    "interface Serializable { public function serialize(); public function unserialize(string $data); }",
    native = &Behavior::NONE.on_implement(deprecate_serializable),
)]
mod serializable {}

fn deprecate_serializable(ctx: &mut Ctx, class: Class) {
    if class.has(flag::INTERFACE | flag::ABSTRACT)
        || class.magic(Magic::Serialize).and(class.magic(Magic::Unserialize)).is_some()
    {
        return;
    }
    let message = text!(
        "{} implements the Serializable interface, which is deprecated. Implement __serialize() and __unserialize() instead (or in addition, if support for old PHP versions is necessary)",
        class.display_name()
    );
    if ctx.deprecated(message).is_err() {
        let exception = super::inheritance::take_uncaught(ctx);
        ctx.fatal(text!(
            "During inheritance of {}, while implementing Serializable: {}",
            class.display_name(),
            exception
        ));
    }
}

#[php_class(
    "interface UnitEnum { public static function cases(): array; }",
    native = &Behavior::NONE.on_implement(require_enum),
)]
mod unit_enum {}

#[php_class(
    "interface BackedEnum extends UnitEnum {
        public static function from(int|string $value): static;
        public static function tryFrom(int|string $value): ?static;
    }",
    native = &Behavior::NONE.on_implement(require_backed_enum),
)]
mod backed_enum {}

fn require_enum(ctx: &mut Ctx, class: Class) {
    if !class.has(flag::ENUM | flag::INTERFACE) {
        ctx.fatal(text!("Non-enum class {} cannot implement interface UnitEnum", class.display_name()));
    }
}

fn require_backed_enum(ctx: &mut Ctx, class: Class) {
    if !class.is_interface() && class.decl().backing_type.is_none() {
        let kind = if class.is_enum() { "Non-backed enum" } else { "Non-enum class" };
        ctx.fatal(text!("{} {} cannot implement interface BackedEnum", kind, class.display_name()));
    }
}

/// What `getIterator` returns for a builtin class that loops over itself in Rust.
pub fn internal_iterator(iterator: Box<dyn ObjectIterator>) -> Object {
    Object::with_state(INTERNAL_ITERATOR.class(), Exposed { iterator: iterator.into(), is_rewound: Cell::new(false) })
}

struct Exposed {
    iterator: RefCell<Box<dyn ObjectIterator>>,
    is_rewound: Cell<bool>,
}

impl Native for Exposed {
    fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        self.iterator.try_borrow().into_iter().for_each(|iterator| iterator.visit(visit));
    }
}

/// The loop, which starts at its first use or with `rewind`.
fn exposed<'a>(ctx: &mut Ctx, this: &'a Object, rewind: bool) -> Result<RefMut<'a, Box<dyn ObjectIterator>>> {
    let state = this
        .state::<Exposed>()
        .ok_or_else(|| ctx.error("The InternalIterator object has not been properly initialized"))?;
    let mut iterator =
        state.iterator.try_borrow_mut().map_err(|_| ctx.error("The InternalIterator object is already in use"))?;
    if !state.is_rewound.replace(true) || rewind {
        iterator.rewind(ctx)?;
    }
    Ok(iterator)
}

#[php_class("#[NotSerializable] #[StrictProperties] final class InternalIterator implements Iterator {}", native = &Behavior::NONE.not_cloneable())]
mod internal_iterator {
    #[php_method("private function __construct()")]
    fn construct(ctx: &mut Ctx) -> Result<()> {
        Err(ctx.error("Cannot manually construct InternalIterator"))
    }

    #[php_method("current(): mixed")]
    fn current(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        exposed(ctx, this, false)?.current(ctx).map(Value::into_plain)
    }

    #[php_method("key(): mixed")]
    fn key(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        exposed(ctx, this, false)?.key(ctx)
    }

    #[php_method("next(): void")]
    fn next(ctx: &mut Ctx, this: &Object) -> Result<()> {
        exposed(ctx, this, false)?.next(ctx)
    }

    #[php_method("valid(): bool")]
    fn valid(ctx: &mut Ctx, this: &Object) -> Result<bool> {
        exposed(ctx, this, false)?.valid(ctx)
    }

    #[php_method("rewind(): void")]
    fn rewind(ctx: &mut Ctx, this: &Object) -> Result<()> {
        exposed(ctx, this, true).map(drop)
    }
}

/// Makes a `SensitiveParameterValue` show no properties, whoever asks.
#[derive(Default)]
struct Concealed;

impl Native for Concealed {
    fn duplicate(&self, _: &mut Ctx, _: &Object) -> Result<Option<Box<dyn Native>>> {
        Ok(Some(Box::new(Self)))
    }

    fn properties(&self, _: &mut Ctx, _: &Object, _: Purpose) -> Result<Option<Array>> {
        Ok(Some(Array::new()))
    }
}

#[php_class(
    "#[NotSerializable] #[StrictProperties] final class SensitiveParameterValue { private readonly mixed $value; }",
    native = &Behavior::with_state::<Concealed>(),
)]
mod sensitive_parameter_value {
    #[php_method("__construct(mixed $value)")]
    fn construct(ctx: &mut Ctx, this: &Object, value: Value) -> Result<()> {
        ctx.write_backing_value(this, this.class().slot_properties()[0], value).map(drop)
    }

    #[php_method("getValue(): mixed")]
    fn get_value(ctx: &mut Ctx, this: &Object) -> Result<Value> {
        ctx.read_backing_value(this, this.class().slot_properties()[0])
    }

    #[php_method("__debugInfo(): array")]
    fn debug_info() -> Array {
        Array::new()
    }
}

/// What a trace shows for a sensitive argument.
pub(crate) fn conceal(value: Value) -> Value {
    let wrapper = Object::with_state(SENSITIVE_PARAMETER_VALUE.class(), Concealed);
    wrapper.set_slot(0, value);
    wrapper.into()
}
