//! The statics that the macros make. Each stays encoded until a program first uses it.

use std::cell::{Cell, OnceCell};

use phpc_abi::codec::{Codec, Text};
use phpc_abi::decl::{BuiltinClassDecl, FunctionDecl};

use super::Entry;
use crate::class::Behavior;
use crate::prelude::*;

pub struct BuiltinFunction {
    pub entry: Entry,
    /// A [`phpc_abi::decl::BuiltinDecl::Function`].
    encoded: &'static [u8],
    instance: Cell<Option<Func>>,
}

// SAFETY: a runtime instance has one thread.
unsafe impl Sync for BuiltinFunction {}

impl BuiltinFunction {
    pub const fn new(entry: Entry, encoded: &'static [u8]) -> Self {
        Self { entry, encoded, instance: Cell::new(None) }
    }

    /// The name of the extension, and the encoded declaration that follows it.
    fn split(&self) -> (Text, &'static [u8]) {
        let mut fields = &self.encoded[1..];
        (Text::decode(&mut fields), fields)
    }

    pub fn extension(&self) -> Text {
        self.split().0
    }

    pub fn decl(&self) -> FunctionDecl {
        FunctionDecl::decode(&mut self.split().1)
    }

    pub fn function(&self) -> Func {
        let function = self.instance.get().unwrap_or_else(|| Function::builtin(self.decl(), Some(self.entry), None));
        self.instance.set(Some(function));
        function
    }
}

pub struct BuiltinClass {
    /// A [`BuiltinClassDecl`].
    encoded: &'static [u8],
    /// The methods' entries, by `Code::entry`.
    pub entries: &'static [Entry],
    /// The parent, then the interfaces.
    pub supertypes: &'static [&'static BuiltinClass],
    pub native: Option<&'static Behavior>,
    extension: &'static str,
    linked: Cell<Option<Class>>,
}

// SAFETY: a runtime instance has one thread.
unsafe impl Sync for BuiltinClass {}

impl BuiltinClass {
    pub const fn new(
        encoded: &'static [u8],
        entries: &'static [Entry],
        supertypes: &'static [&'static BuiltinClass],
        extension: &'static str,
        native: Option<&'static Behavior>,
    ) -> Self {
        Self { encoded, entries, supertypes, native, extension, linked: Cell::new(None) }
    }

    pub fn extension(&self) -> &'static [u8] {
        self.extension.as_bytes()
    }

    pub fn decl(&self) -> BuiltinClassDecl {
        BuiltinClassDecl::decode(&mut { self.encoded })
    }

    /// The class, if it has been linked. If it has not, nothing is an instance of it.
    #[inline]
    pub fn linked(&self) -> Option<Class> {
        self.linked.get()
    }

    #[inline]
    pub fn class(&'static self) -> Class {
        self.linked().unwrap_or_else(|| self.link())
    }

    #[cold]
    fn link(&'static self) -> Class {
        let class = crate::class::link_builtin(self);
        self.linked.set(Some(class));
        class
    }
}

/// The value of a builtin constant.
#[derive(Clone, Copy)]
pub enum Literal {
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(&'static str),
    Computed(fn(&mut Ctx) -> Result<Value>),
}

/// `const` code cannot call the codec, so these write a [`phpc_abi::decl::ConstExpr`] themselves, with every number
/// padded to the longest form that the codec reads.
impl Literal {
    const NUMBER_LENGTH: usize = 10;

    /// The number of the `ConstExpr` variant, the number that follows it, and the bytes that follow that.
    const fn fields(self) -> (u8, u64, &'static [u8]) {
        match self {
            Self::Bool(flag) => (1, flag as u64, &[]),
            Self::Int(number) => (2, ((number << 1) ^ (number >> 63)) as u64, &[]),
            Self::Float(number) => (3, number.to_bits(), &[]),
            Self::Str(text) => (4, text.len() as u64, text.as_bytes()),
            Self::Computed(_) => panic!("a computed constant has no value when compiling"),
        }
    }

    pub const fn record_length(self, head: &[u8]) -> usize {
        head.len() + 2 + Self::NUMBER_LENGTH + self.fields().2.len()
    }

    /// `head`, then this value as an `Option<ConstExpr>`.
    pub const fn record<const N: usize>(self, head: &[u8]) -> [u8; N] {
        let (variant, number, text) = self.fields();
        let mut record = [0; N];
        let (start, rest) = record.split_at_mut(head.len());
        start.copy_from_slice(head);
        let (value, rest) = rest.split_at_mut(2 + Self::NUMBER_LENGTH);
        rest.copy_from_slice(text);
        (value[0], value[1]) = (1, variant);
        let mut index = 0;
        while index < Self::NUMBER_LENGTH {
            let continues = if index + 1 < Self::NUMBER_LENGTH { 0x80 } else { 0 };
            value[2 + index] = (number >> (7 * index)) as u8 & 0x7f | continues;
            index += 1;
        }
        record
    }
}

pub struct BuiltinConstant {
    name: &'static str,
    extension: &'static str,
    literal: Literal,
    /// Since when, and the message. Either may be empty.
    pub deprecation: Option<(&'static str, &'static str)>,
    value: OnceCell<Value>,
}

// SAFETY: a runtime instance has one thread.
unsafe impl Sync for BuiltinConstant {}

impl BuiltinConstant {
    pub const fn new(
        name: &'static str,
        extension: &'static str,
        literal: Literal,
        deprecation: Option<(&'static str, &'static str)>,
    ) -> Self {
        Self { name, extension, literal, deprecation, value: OnceCell::new() }
    }

    pub fn name(&self) -> &'static [u8] {
        self.name.as_bytes()
    }

    pub fn extension(&self) -> &'static [u8] {
        self.extension.as_bytes()
    }

    /// The value, with no word of its deprecation.
    pub fn value(&self, ctx: &mut Ctx) -> Result<Value> {
        if let Some(value) = self.value.get() {
            return Ok(value.clone());
        }
        let value = match self.literal {
            Literal::Bool(flag) => flag.into(),
            Literal::Int(number) => number.into(),
            Literal::Float(number) => number.into(),
            Literal::Str(text) => text.into(),
            // No inline cache keeps a deprecated constant, so its value may change, as that of `SID` does.
            Literal::Computed(compute) if self.deprecation.is_some() => return compute(ctx),
            Literal::Computed(compute) => compute(ctx)?,
        };
        Ok(self.value.get_or_init(|| value).clone())
    }
}

pub struct BuiltinExtension {
    pub name: &'static str,
}
