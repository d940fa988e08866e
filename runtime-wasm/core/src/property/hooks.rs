//! Properties with hooks.

use std::cell::RefCell;

use phpc_abi::codec::Lazy;
use phpc_abi::decl::{FunctionDecl, ParamDecl, Signature, flag};

use super::{Hook, Property};
use crate::builtin::Call;
use crate::object::{DimMode, lazy};
use crate::prelude::*;

/// The functions that stand in for the hooks that a parent's property lacks.
static IMPLICIT: Global<RefCell<Vec<(Func, &'static Property, Hook)>>> = Global::new(RefCell::new(Vec::new()));

unsafe extern "C" fn enter_implicit(frame: Frame, result: *mut Value) -> u32 {
    // SAFETY: this is a builtin's entry.
    unsafe { Call::run(frame, result, run_implicit) }
}

/// Its name makes the frame count as the property's hook, so an ordinary access reaches the slot.
fn run_implicit(ctx: &mut Ctx, call: &Call) -> Result<Value> {
    let function = ctx.frame().function();
    let (_, property, kind) =
        IMPLICIT.borrow().iter().copied().find(|known| known.0 == function).expect("a known hook");
    call.prepare(ctx, 0)?;
    let (object, scope) = (call.this(), ctx.user_frame().and_then(Frame::scope));
    match kind {
        Hook::Get => ctx.read_property(object, &property.name, scope),
        Hook::Set => super::writing::write(ctx, object, &property.name, scope, call.argument(0).clone()),
    }
}

impl Property {
    /// What `parent::$name::get()` or `parent::$name::set()` calls where there is no such hook.
    pub(super) fn implicit_hook(&'static self, kind: Hook) -> Func {
        if let Some(known) = IMPLICIT.borrow().iter().find(|known| std::ptr::eq(known.1, self) && known.2 == kind) {
            return known.0;
        }
        let params = vec![ParamDecl { name: "value".into(), ..ParamDecl::default() }; kind as usize];
        let decl = FunctionDecl {
            name: text!("${}::{}", self.name, if kind == Hook::Get { "get" } else { "set" }).as_bytes().into(),
            flags: flag::PUBLIC,
            param_count: kind as u32,
            required_count: kind as u32,
            signature: Lazy::new(&Signature { params, ..Signature::default() }),
            ..FunctionDecl::default()
        };
        let function = Function::builtin(decl, Some(enter_implicit), Some(self.class));
        IMPLICIT.borrow_mut().push((function, self, kind));
        function
    }

    /// Whether the running code is a hook of this very property of this object, and so uses its slot.
    pub(super) fn is_in_hook(&self, ctx: &Ctx, object: &Object) -> bool {
        let frame = ctx.frame();
        let hooked = frame.function().name.strip_prefix(b"$").and_then(|name| name.strip_prefix(&self.name[..]));
        let is_same = |scope: Class| scope.property(&self.name).is_some_and(|own| own.root == self.root);
        matches!(hooked, Some(b"::get" | b"::set"))
            && frame.scope().is_some_and(is_same)
            && frame.this().is_some_and(|this| this.is(object) || lazy::stands_for(this, object))
    }

    /// The hook to call, or `None` if the slot is to be used.
    pub(super) fn hook_to_call(&self, ctx: &mut Ctx, object: &Object, kind: Hook) -> Result<Option<Func>> {
        let hook = self.hook(kind).filter(|_| !self.is_in_hook(ctx, object));
        if hook.is_some() || !self.is(flag::VIRTUAL) {
            return Ok(hook);
        }
        let name = text!("{}::${}", object.class().display_name(), self.name);
        Err(ctx.error(match (kind, self.hook(kind)) {
            (Hook::Get, None) => text!("Property {} is write-only", name),
            (Hook::Set, None) => text!("Property {} is read-only", name),
            (Hook::Get, Some(_)) => text!("Must not read from virtual property {}", name),
            (Hook::Set, Some(_)) => text!("Must not write to virtual property {}", name),
        }))
    }

    /// Fails if a value that was read for a change is only a copy.
    pub(super) fn check_indirect(&self, ctx: &mut Ctx, object: &Object, value: Value, mode: DimMode) -> Result<Value> {
        if mode.modifies() && !matches!(value, Value::Object(_) | Value::Ref(_)) {
            let class = object.class().display_name();
            return Err(ctx.error(text!("Indirect modification of {}::${} is not allowed", class, self.name)));
        }
        Ok(value)
    }
}
