//! Operations on variables that are not in the frame's slots: named, global and static ones.

use std::cell::RefMut;

use phpc_abi::decl::flag;
use phpc_abi::ops::{Access, Scope as Which};

use crate::call::Cache;
use crate::closure::Closure;
use crate::object::DimMode;
use crate::prelude::*;
use crate::scope::{self, Scope, Variable, superglobals};

fn table<'a>(frame: &'a Frame, which: u32, name: &Str) -> &'a Scope {
    if which == Which::Local as u32 {
        return Scope::of(frame);
    }
    superglobals::fill(name);
    scope::globals()
}

fn is_this(which: u32, name: &Str) -> bool {
    which == Which::Local as u32 && *name == "this"
}

fn warn_undefined(ctx: &mut Ctx, which: u32, name: &Str) -> Result<()> {
    ctx.warning(text!("Undefined {}variable ${}", if which == Which::Global as u32 { "global " } else { "" }, name))
}

pub fn named_read(ctx: &mut Ctx, name: Operand, which: u32, quiet: u32) -> Result<Value> {
    let name = if quiet != 0 { name.read_quiet().into_str(ctx)? } else { name.read_str(ctx)? };
    let frame = ctx.frame();
    let this = || frame.this().filter(|_| is_this(which, &name)).cloned().map(Value::Object);
    match table(&frame, which, &name).get(&name).or_else(this) {
        Some(value) => Ok(value.into_plain()),
        None if quiet != 0 => Ok(Value::Null),
        None => warn_undefined(ctx, which, &name).map(|()| Value::Null),
    }
}

pub fn named_place(ctx: &mut Ctx, name: Operand, which: u32, access: u32, scratch: Place) -> Result<Place> {
    let (name, frame, access) = (name.read_str(ctx)?, ctx.frame(), Access::from_immediate(access));
    if is_this(which, &name) {
        return Err(ctx.error(if access.is_unset() { "Cannot unset $this" } else { "Cannot re-assign $this" }));
    }
    let variables = table(&frame, which, &name);
    if variables.find(&name).is_none_or(|variable| variable.place().get().is_undef()) {
        if DimMode::from(access) != DimMode::Write {
            warn_undefined(ctx, which, &name)?;
        }
        if access.is_unset() {
            scratch.set(Value::Null);
            return Ok(scratch);
        }
    }
    let place = variables.variable(&name).place();
    if place.get().is_undef() {
        place.set(Value::Null);
    }
    Ok(place)
}

pub fn named_unset(ctx: &mut Ctx, name: Operand, which: u32) -> Result<()> {
    let (name, frame) = (name.read_str(ctx)?, ctx.frame());
    table(&frame, which, &name).unset(&name);
    Ok(())
}

/// Cache: the variable, and the name that it was found by.
pub fn global_ref(ctx: &mut Ctx, name: Operand, cache: &Cache) -> Result<Value> {
    let name = name.read_str(ctx)?;
    // SAFETY: only the lines below fill this cache.
    let variable = match unsafe { (cache.load::<Variable>(0), cache.load::<Str>(1)) } {
        (Some(variable), Some(known)) if *known == name => variable,
        (known, _) => {
            let variable = scope::globals().variable(&name);
            if known.is_none() {
                variable.is_pinned.set(true);
                cache.store(0, variable);
                cache.store::<Str>(1, Box::leak(Box::new(name)));
            }
            variable
        }
    };
    Ok(variable.place().get_mut().make_ref().into())
}

pub fn globals(_: &mut Ctx) -> Value {
    scope::globals().to_array().into()
}

#[inline]
fn statics(frame: &Frame) -> RefMut<'_, Vec<Option<Ref>>> {
    match frame.closure().and_then(Closure::of) {
        Some(closure) => closure.statics(),
        None => frame.function().statics.borrow_mut(),
    }
}

pub fn static_is_initialized(ctx: &mut Ctx, index: u32) -> bool {
    matches!(statics(&ctx.frame()).get(index as usize), Some(Some(_)))
}

pub fn static_ref(ctx: &mut Ctx, index: u32, initial: Option<Operand>, cache: &Cache) -> Result<Value> {
    let initial = initial.map(|initial| initial.read(ctx)).transpose()?;
    let (frame, index) = (ctx.frame(), index as usize);
    let mut variables = statics(&frame);
    if variables.len() <= index {
        variables.resize(index + 1, None);
    }
    let variable = variables[index].get_or_insert_with(|| Ref::new(initial.unwrap_or_default()));
    if !frame.function().is(flag::CLOSURE | flag::TOP_LEVEL) {
        cache.0[0].set(crate::call::frame::word_of(variable));
    }
    Ok(variable.clone().into())
}
