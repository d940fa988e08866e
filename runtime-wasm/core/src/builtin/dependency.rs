//! Lets one builtin call another by name, with no dependency between their crates.

use crate::prelude::*;

/// A builtin function or a setting that the linker keeps if it keeps the code that names it.
pub struct Dependency(#[doc(hidden)] pub &'static str);

/// The [`Dependency`] on a function or a setting, by its name in lower case.
#[macro_export]
macro_rules! dependency {
    ($name:literal) => {{
        #[unsafe(export_name = concat!("uses:", $name, " ", module_path!(), line!()))]
        static DEPENDENCY: $crate::builtin::Dependency = $crate::builtin::Dependency($name);
        std::hint::black_box(&DEPENDENCY)
    }};
}

impl Dependency {
    pub fn call(&self, ctx: &mut Ctx, arguments: &[Value]) -> Result<Value> {
        let function = super::function(self.0.as_bytes()).expect("the linker keeps a dependency");
        ctx.call(&Callable::function(function.function()), arguments)
    }
}
