//! What a builtin class adds to the making of its objects and of its subtypes.

use crate::object::Native;
use crate::prelude::*;

/// A class that has none of its own has its parent's.
pub struct Behavior {
    pub(crate) state: Option<fn() -> Box<dyn Native>>,
    pub(crate) on_create: Option<fn(&mut Ctx, &Object) -> Result<()>>,
    pub(crate) on_implement: Option<fn(&mut Ctx, Class)>,
    pub(crate) refusal: Option<&'static str>,
    is_cloneable: bool,
}

impl Behavior {
    pub const NONE: Self = Self { state: None, on_create: None, on_implement: None, refusal: None, is_cloneable: true };

    /// Each object starts with the default `T`.
    pub const fn with_state<T: Native + Default>() -> Self {
        Self { state: Some(|| Box::new(T::default())), ..Self::NONE }
    }

    /// Runs on each new object, before its constructor.
    pub const fn on_create(self, hook: fn(&mut Ctx, &Object) -> Result<()>) -> Self {
        Self { on_create: Some(hook), ..self }
    }

    /// For an interface: runs on each user's class or interface that has it, and may end the program.
    pub const fn on_implement(self, hook: fn(&mut Ctx, Class)) -> Self {
        Self { on_implement: Some(hook), ..self }
    }

    /// `new` throws an `Error` with this message.
    pub const fn not_instantiable(self, message: &'static str) -> Self {
        Self { refusal: Some(message), ..self }
    }

    /// `clone` throws, as it does anyway for a state that has no [`Native::duplicate`].
    pub const fn not_cloneable(self) -> Self {
        Self { is_cloneable: false, ..self }
    }

    pub fn is_cloneable(&self) -> bool {
        self.is_cloneable
    }

    /// The message with which `new` is refused.
    pub fn refusal(&self) -> Option<&'static str> {
        self.refusal
    }

    /// Whether objects have Rust state or are set up in Rust.
    pub fn is_native(&self) -> bool {
        self.state.is_some() || self.on_create.is_some()
    }
}
