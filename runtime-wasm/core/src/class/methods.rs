//! Methods, and which of them code in a given scope can call.

use phpc_abi::decl::flag;

use super::Name;
use crate::prelude::*;

/// A method as one class has it.
#[derive(Clone, Copy)]
pub struct Method {
    pub func: Func,
    /// The topmost method that it overrides or implements in this class.
    pub prototype: Option<Func>,
    /// The trait that it was copied from.
    pub source_trait: Option<Class>,
    /// Whether an ancestor has a private method of this name, which that ancestor's code calls instead.
    pub(super) shadows_private: bool,
}

impl Method {
    pub(super) fn new(func: Func) -> Self {
        Self { func, prototype: None, source_trait: None, shadows_private: false }
    }
}

macro_rules! magic_methods {
    ($($variant:ident $name:literal,)*) => {
        /// The methods that the runtime calls by itself.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Magic { $($variant,)* }

        impl Magic {
            pub(super) const NAMES: &[Name<'static>] = &[$(Name::any_case($name.as_bytes()),)*];
            pub(super) const COUNT: usize = Self::NAMES.len();
        }
    };
}

magic_methods! {
    Construct "__construct",
    Destruct "__destruct",
    Clone "__clone",
    Get "__get",
    Set "__set",
    IsSet "__isset",
    Unset "__unset",
    Call "__call",
    CallStatic "__callstatic",
    Invoke "__invoke",
    ToString "__tostring",
    DebugInfo "__debuginfo",
    Serialize "__serialize",
    Unserialize "__unserialize",
    OffsetGet "offsetget",
    OffsetSet "offsetset",
    OffsetExists "offsetexists",
    OffsetUnset "offsetunset",
    Count "count",
    GetIterator "getiterator",
    Rewind "rewind",
    Valid "valid",
    Current "current",
    Key "key",
    Next "next",
}

#[derive(Clone, Copy)]
pub enum MethodLookup {
    Found(Func),
    Inaccessible(Func),
    Missing,
}

/// Whether code in `scope` may call the method.
#[inline]
pub fn may_call(method: Func, scope: Option<Class>) -> bool {
    if !method.is(flag::PRIVATE | flag::PROTECTED) || method.scope == scope {
        return true;
    }
    let root = method.prototype.get().unwrap_or(method).scope;
    method.is(flag::PROTECTED) && root.is_some_and(|root| root.is_related_to(scope))
}

fn judge(method: Option<Func>, scope: Option<Class>) -> MethodLookup {
    match method {
        Some(method) if may_call(method, scope) => MethodLookup::Found(method),
        Some(method) => MethodLookup::Inaccessible(method),
        None => MethodLookup::Missing,
    }
}

/// For `$object->name()`.
pub fn find_method(class: Class, name: &Str, scope: Option<Class>) -> MethodLookup {
    let Some(method) = class.called_method(name) else { return MethodLookup::Missing };
    if method.shadows_private
        && let Some(scope) = scope.filter(|scope| class.is_subclass_of(scope))
        && let Some(own) = scope.method(name)
        && own.func.is(flag::PRIVATE)
        && own.func.scope == Some(scope)
    {
        return MethodLookup::Found(own.func);
    }
    judge(Some(method.func), scope)
}

/// For `Class::name()`.
pub fn find_static_method(class: Class, name: &Str, scope: Option<Class>) -> MethodLookup {
    judge(class.method(name).map(|method| method.func), scope)
}

pub fn find_constructor(class: Class, scope: Option<Class>) -> MethodLookup {
    judge(class.magic(Magic::Construct), scope)
}
