//! Lazy objects, as the rest of the core sees them. Their workings are reached through [`Hooks`], which making the
//! first one installs, so a program that makes none does not carry them.

mod control;

pub use control::{Laziness, create, exempt, initializer, is_lazy_property, mark_initialized, obstacle, reset};

use super::state;
use crate::prelude::*;

pub(crate) trait Hooks {
    /// Runs the initializer, and gives the object that has the state.
    fn initialize(&self, ctx: &mut Ctx, object: &Object) -> Result<Object>;

    /// What an initialised proxy forwards to.
    fn instance(&self, object: &Object) -> Option<Object>;

    fn is_serialized_as_it_is(&self, object: &Object) -> bool;

    fn duplicate(&self, ctx: &mut Ctx, object: &Object) -> Result<Object>;

    /// Shows the cycle collector the initializer or the real instance.
    fn visit(&self, object: &Object, visit: &mut dyn FnMut(&Value));

    /// Drops that, and makes the object an ordinary one.
    fn forget(&self, object: &Object);
}

static HOOKS: Installed<&'static dyn Hooks> = Installed::nothing();

pub(super) fn hooks() -> &'static dyn Hooks {
    HOOKS.get().expect("making a lazy object installs the hooks")
}

impl Object {
    /// Whether it is a lazy object whose initializer has not run.
    #[inline(always)]
    pub fn is_lazy(&self) -> bool {
        self.has_state(state::LAZY)
    }

    /// Whether it is a lazy proxy, initialised or not.
    #[inline(always)]
    pub fn is_proxy(&self) -> bool {
        self.has_state(state::PROXY)
    }

    #[inline(always)]
    pub fn is_lazy_or_proxy(&self) -> bool {
        self.has_state(state::LAZY | state::PROXY)
    }
}

/// The object that has the state, once any initializer has run. Any other object gives itself.
pub fn initialize(ctx: &mut Ctx, object: &Object) -> Result<Object> {
    if object.is_lazy_or_proxy() { hooks().initialize(ctx, object) } else { Ok(object.clone()) }
}

/// What the object forwards to, if it is an initialised proxy.
pub fn instance_of(object: &Object) -> Option<Object> {
    if object.is_proxy() { hooks().instance(object) } else { None }
}

/// The object that has the state so far, without running an initializer.
pub fn real_instance(object: &Object) -> Object {
    std::iter::successors(instance_of(object), instance_of).last().unwrap_or_else(|| object.clone())
}

/// Whether `proxy` forwards to `object`.
pub(crate) fn stands_for(proxy: &Object, object: &Object) -> bool {
    instance_of(proxy).is_some_and(|instance| instance.is(object))
}

/// Whether it is a lazy object that `serialize` does not initialise.
pub fn is_serialized_as_it_is(object: &Object) -> bool {
    object.is_lazy() && hooks().is_serialized_as_it_is(object)
}

/// What `var_dump` puts before the word `object`.
pub fn dump_prefix(object: &Object) -> &'static str {
    match (object.is_proxy(), object.is_lazy()) {
        (true, _) => "lazy proxy ",
        (false, true) => "lazy ghost ",
        (false, false) => "",
    }
}
