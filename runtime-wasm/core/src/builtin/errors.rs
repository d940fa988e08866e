//! Errors and warnings that name the running builtin. Arguments are numbered from 1.

use phpc_abi::decl::flag;

use crate::prelude::*;

impl Ctx {
    /// `name` or `Class::name`.
    pub fn builtin_name(&self) -> Str {
        self.frame().function().qualified_name()
    }

    pub fn argument_count(&self) -> usize {
        self.frame().argument_count()
    }

    /// As in `strlen(): Argument #1 ($string)`.
    pub fn argument_name(&self, number: usize) -> Str {
        let mut name = text!("{}(): Argument #{}", self.builtin_name(), number);
        let param = self.frame().function().signature().params.get(number - 1);
        if let Some(param) = param.filter(|param| param.flags & flag::VARIADIC == 0) {
            name.append(text!(" (${})", param.name));
        }
        name
    }

    #[cold]
    pub fn argument_error(&mut self, class: &'static BuiltinClass, number: usize, message: impl AsRef<[u8]>) -> Thrown {
        self.throw_about_argument(class, number, message.as_ref())
    }

    fn throw_about_argument(&mut self, class: &'static BuiltinClass, number: usize, message: &[u8]) -> Thrown {
        self.throw(class, text!("{} {}", self.argument_name(number), message))
    }

    pub fn argument_value_error(&mut self, number: usize, message: impl AsRef<[u8]>) -> Thrown {
        self.argument_error(&VALUE_ERROR, number, message)
    }

    pub fn argument_type_error(&mut self, number: usize, message: impl AsRef<[u8]>) -> Thrown {
        self.argument_error(&TYPE_ERROR, number, message)
    }

    /// A `TypeError` such as "must be of type array, int given".
    pub fn argument_must_be(&mut self, number: usize, expected: impl AsRef<[u8]>, given: &Value) -> Thrown {
        self.argument_type_error(number, text!("must be {}, {} given", expected.as_ref(), given.type_name()))
    }

    fn raise_in_builtin(&mut self, level: u32, message: &[u8]) -> Result<()> {
        if crate::ini::is_starting() {
            return self.raise(level, text!("PHP Startup: {}", message));
        }
        let name = self.builtin_name();
        if name.is_empty() && self.user_frame().is_none() {
            let stage = if crate::lifecycle::is_shutting_down() { "Shutdown" } else { "Startup" };
            return self.raise(level, text!("PHP Request {}: {}", stage, message));
        }
        self.raise_in(level, &name, b"", message)
    }

    pub fn builtin_warning(&mut self, message: impl AsRef<[u8]>) -> Result<()> {
        self.raise_in_builtin(level::WARNING, message.as_ref())
    }

    pub fn builtin_notice(&mut self, message: impl AsRef<[u8]>) -> Result<()> {
        self.raise_in_builtin(level::NOTICE, message.as_ref())
    }

    pub fn builtin_deprecated(&mut self, message: impl AsRef<[u8]>) -> Result<()> {
        self.raise_in_builtin(level::DEPRECATED, message.as_ref())
    }
}
