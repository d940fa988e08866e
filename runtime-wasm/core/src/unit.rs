//! A compiled file or `eval`, loaded into the running program.

pub mod include;
mod prepared;

use std::cell::OnceCell;

use phpc_abi::codec::Codec;
use phpc_abi::decl::{Diagnostic, UnitDecl, flag};
use phpc_abi::layout::unit as layout;

use crate::call::{Body, Entry, bare_declaration, invoke, stack, table};
use crate::os::LoadedUnit;
use crate::prelude::*;

pub struct Unit {
    pub path: Str,
    /// Without its literals, which have become values.
    pub decl: UnitDecl,
    pub(crate) table_base: u32,
    literals: *mut Value,
    /// The pointers that compiled code reads for direct calls.
    functions: *mut Option<Func>,
    bodies: Box<[OnceCell<&'static Body>]>,
    /// The function of a frame that only stands for a place in the file.
    placeholder: OnceCell<Func>,
    pub(crate) classes: Box<[crate::class::Declaration]>,
}

impl Unit {
    /// Decodes the declaration and fills in the unit's memory. It declares nothing.
    pub(crate) fn load(LoadedUnit { memory_base, table_base }: LoadedUnit) -> &'static Self {
        // SAFETY: the unit's memory is laid out as `layout::unit` says, and is never freed.
        unsafe {
            let word = |offset: u32| ((memory_base + offset) as *const u32).read();
            let start = (memory_base + word(layout::DECL_OFFSET)) as *const u8;
            let mut decl = UnitDecl::decode(&mut std::slice::from_raw_parts(start, word(layout::DECL_LENGTH) as usize));
            let literals = (memory_base + layout::LITERALS) as *mut Value;
            let mut slot = literals;
            for literal in &std::mem::take(&mut decl.literals) {
                slot.write(crate::constant::literal(literal));
                slot = slot.add(1);
            }
            let functions = slot.cast::<Option<Func>>();
            for (index, name) in decl.builtins.iter().enumerate() {
                let builtin = crate::builtin::function(name).expect("a builtin that the code calls is linked");
                functions.add(decl.functions.len() + index).write(Some(builtin.function()));
            }
            Box::leak(Box::new(Self {
                path: Str::intern(&decl.path),
                table_base,
                literals,
                functions,
                bodies: decl.functions.iter().map(|_| OnceCell::new()).collect(),
                placeholder: OnceCell::new(),
                classes: decl.classes.iter().map(|_| Default::default()).collect(),
                decl,
            }))
        }
    }

    #[inline]
    pub fn body(&'static self, index: u32) -> &'static Body {
        let index = index as usize;
        self.bodies[index].get_or_init(|| Body::new(self.decl.functions[index].get(), Some(self), None))
    }

    pub(crate) fn has_literal_at(&self, slot: Place) -> bool {
        (self.literals..self.functions.cast()).contains(&slot.as_ptr())
    }

    pub(crate) fn entry(&self, index: u32) -> Entry {
        // SAFETY: a function pointer is a table index, and this one is a uniform entry.
        unsafe { std::mem::transmute((self.table_base + index) as usize) }
    }

    pub(crate) fn declare_function(&'static self, ctx: &mut Ctx, index: u32) {
        let function = self.body(index).shared_instance(None);
        table::declare(ctx, function);
        // SAFETY: there is a pointer for each function.
        unsafe { self.functions.add(index as usize).write(Some(function)) };
    }

    /// Does what compiling the file does in PHP: raises its diagnostics, and declares what is hoisted.
    pub(crate) fn announce(&'static self, ctx: &mut Ctx) -> Result<()> {
        let mut outcome = Ok(());
        for diagnostic in &self.decl.diagnostics {
            let message = Str::from(&*diagnostic.message);
            if diagnostic.level == level::PARSE || diagnostic.throwable {
                return Err(throw_rejection(ctx, self, diagnostic));
            }
            // A handler that throws hears of no more, but the compilation goes on.
            if outcome.is_ok() || diagnostic.level & level::FATAL != 0 {
                outcome = ctx.raise_at(diagnostic.level, message, self.path.clone(), diagnostic.line);
            }
        }
        self.decl.hoisted_functions.iter().for_each(|&index| self.declare_function(ctx, index));
        if self.classes.is_empty() { outcome } else { hoist_classes(ctx, self).and(outcome) }
    }

    /// The value of a `ConstExpr::Code`.
    pub fn run_initializer(&'static self, ctx: &mut Ctx, index: u32, scope: Option<Class>) -> Result<Value> {
        ctx.call_function(self.body(index).shared_instance(scope), None, scope, &[]).map(Value::into_plain)
    }
}

#[inline(never)]
#[unsafe(export_name = only_with!("rejected-code"))]
fn throw_rejection(ctx: &mut Ctx, unit: &Unit, diagnostic: &Diagnostic) -> Thrown {
    let class = if diagnostic.level == level::PARSE { &PARSE_ERROR } else { &COMPILE_ERROR };
    let Ok(error) = ctx.new_exception(class.class(), Str::from(&*diagnostic.message)) else { return Thrown };
    error.set_slot(crate::exception::slot::FILE, Value::Str(unit.path.clone()));
    error.set_slot(crate::exception::slot::LINE, diagnostic.line.into());
    ctx.throw_object(error)
}

#[inline(never)]
#[unsafe(export_name = only_with!("classes"))]
fn hoist_classes(ctx: &mut Ctx, unit: &'static Unit) -> Result<()> {
    ctx.with_exception_aside(|ctx| crate::class::hoist(ctx, unit))
}

impl Ctx {
    /// Runs `action` as code at this line of the unit would, for traces, errors and `strict_types`.
    pub fn as_written_at<T>(
        &mut self,
        unit: Option<&'static Unit>,
        line: u32,
        action: impl FnOnce(&mut Ctx) -> Result<T>,
    ) -> Result<T> {
        let Some(unit) = unit else { return action(self) };
        let function = *unit.placeholder.get_or_init(|| {
            let flags = flag::INITIALIZER | unit.body(0).flags & flag::STRICT_TYPES;
            Body::new(bare_declaration(b"", flags), Some(unit), None).instantiate(None)
        });
        let frame = invoke::push(self, function, 0, Receiver::NONE, 0)?;
        frame.header().line.set(line);
        let mut outcome = Err(Thrown);
        stack::run_above(|| {
            frame.make_current();
            outcome = action(self);
            0
        })?;
        outcome
    }
}
