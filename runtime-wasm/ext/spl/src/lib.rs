//! The part of the SPL that other extensions build on: its exceptions, interfaces and functions.

#![forbid(unsafe_code)]

mod functions;

use phpc_core::prelude::*;

php_extension!("SPL");

php_classes! {
    "class LogicException extends Exception {}",
    "class BadFunctionCallException extends LogicException {}",
    "class BadMethodCallException extends BadFunctionCallException {}",
    "class DomainException extends LogicException {}",
    "class InvalidArgumentException extends LogicException {}",
    "class LengthException extends LogicException {}",
    "class OutOfRangeException extends LogicException {}",
    "class RuntimeException extends Exception {}",
    "class OutOfBoundsException extends RuntimeException {}",
    "class OverflowException extends RuntimeException {}",
    "class RangeException extends RuntimeException {}",
    "class UnderflowException extends RuntimeException {}",
    "class UnexpectedValueException extends RuntimeException {}",
    "interface RecursiveIterator extends Iterator {
        function hasChildren(): tentative bool;
        function getChildren(): tentative ?RecursiveIterator;
    }",
    "interface OuterIterator extends Iterator { function getInnerIterator(): tentative ?Iterator; }",
    "interface SeekableIterator extends Iterator { function seek(int $offset): tentative void; }",
    "interface SplObserver { function update(SplSubject $subject): tentative void; }",
    "interface SplSubject {
        function attach(SplObserver $observer): tentative void;
        function detach(SplObserver $observer): tentative void;
        function notify(): tentative void;
    }",
}

/// The key by which `var_dump` shows state as a private property of a class.
pub fn private_key(class: &'static BuiltinClass, name: &str) -> Key {
    Key::Str(text!("\0{}\0{}", class.class().name(), name))
}

/// The object's method of this name, if a user's class supplies it.
pub fn overridden(object: &Object, name: &Str) -> Option<Func> {
    let class = object.class();
    if class.is_builtin() {
        None
    } else {
        class.method(name).map(|method| method.func).filter(|func| !func.is_builtin())
    }
}

/// Whether `foreach` may bypass the object's methods, because no user's class has replaced one.
pub fn iterates_natively(object: &Object) -> bool {
    let names = [literal!("rewind"), literal!("valid"), literal!("current"), literal!("key"), literal!("next")];
    names.iter().all(|name| overridden(object, name).is_none())
}

/// The state that every object of the method's class has.
#[inline]
pub fn state<T: phpc_core::object::Native>(object: &Object) -> &T {
    object.state().expect("an object has the state of its builtin class")
}
