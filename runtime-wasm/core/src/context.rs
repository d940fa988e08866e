/// The right to warn, throw and run PHP code. The state itself is in statics.
pub struct Ctx(());

impl Ctx {
    /// For code that Wasm enters directly: operations, builtins' entries, the allocator's fatal error.
    #[doc(hidden)]
    #[inline(always)]
    pub fn enter() -> Self {
        Self(())
    }
}

/// Says that an exception, or `exit`, is pending.
#[must_use]
#[derive(Clone, Copy, Debug)]
pub struct Thrown;

pub type Result<T, E = Thrown> = std::result::Result<T, E>;
