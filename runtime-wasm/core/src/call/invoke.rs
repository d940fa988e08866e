//! Calling PHP functions from Rust.

use std::mem::MaybeUninit;

use phpc_abi::decl::flag;
use phpc_abi::layout::frame as layout;

use super::arguments::{self, plain};
use super::frame::{ADJUSTED, ON_HEAP};
use super::stack;
use crate::object::{destructors_due, run_destructors};
use crate::prelude::*;

/// More arguments than this stay off the stack, which may be small.
const STACK_ARGUMENT_LIMIT: usize = 128;

/// Starts a frame above the running one. No PHP code may run until [`run`] has taken it.
#[inline(always)]
pub(crate) fn push(ctx: &mut Ctx, function: Func, owner: u32, receiver: Receiver, count: usize) -> Result<Frame> {
    let address = stack::reserve(ctx, count)?;
    // SAFETY: `reserve` found room.
    let frame = unsafe { stack::write_header(address, function, owner, receiver, Some(ctx.frame())) };
    frame.header().info.set(count as u32);
    Ok(frame)
}

/// Calls the function of a frame whose arguments are in place.
#[inline(always)]
pub(crate) fn run(frame: Frame) -> Result<Value> {
    let mut result = MaybeUninit::uninit();
    // SAFETY: the frame is complete, and an entry that succeeds has written the result.
    unsafe {
        stack::run_above(|| (frame.function().entry)(frame, result.as_mut_ptr()))?;
        Ok(result.assume_init())
    }
}

#[inline(always)]
fn call(ctx: &mut Ctx, function: Func, owner: u32, receiver: Receiver, arguments: &[Value]) -> Result<Value> {
    if destructors_due() {
        run_destructors(ctx)?;
    }
    if function.ref_mask != 0 || arguments.len() > STACK_ARGUMENT_LIMIT {
        return call_checked(ctx, function, owner, receiver, arguments);
    }
    let frame = push(ctx, function, owner, receiver, arguments.len())?;
    for (index, argument) in arguments.iter().enumerate() {
        // SAFETY: `push` made room for the arguments.
        unsafe { frame.slot(index).write(plain(argument)) };
    }
    run(frame)
}

#[inline(never)]
fn call_checked(ctx: &mut Ctx, function: Func, owner: u32, receiver: Receiver, arguments: &[Value]) -> Result<Value> {
    let mut passed = Vec::with_capacity(arguments.len());
    for (position, argument) in arguments.iter().enumerate() {
        passed.push(arguments::pass_value(ctx, function, position, argument)?);
    }
    call_prepared(ctx, function, owner, receiver, passed, None, 0)
}

/// Calls with arguments that are references exactly where the function takes them, and `Undef` where skipped.
/// `marks` are bits of the frame's info.
pub(crate) fn call_prepared(
    ctx: &mut Ctx,
    function: Func,
    owner: u32,
    receiver: Receiver,
    mut arguments: Vec<Value>,
    mut named: Option<Array>,
    marks: u32,
) -> Result<Value> {
    let count = arguments.len();
    let mut info = count as u32 | marks;
    let mut heap_frame = Vec::<MaybeUninit<Value>>::new();
    let frame = if count <= STACK_ARGUMENT_LIMIT.max(function.param_count as usize) {
        push(ctx, function, owner, receiver, count)?
    } else if function.is_builtin() {
        let top = stack::reserve(ctx, 0)?;
        heap_frame.reserve_exact(count + 1 + layout::SLOTS as usize / size_of::<Value>());
        let address = heap_frame.as_mut_ptr().wrapping_add(1) as u32;
        info |= ON_HEAP;
        // SAFETY: the vector has room for the top, a header and the arguments, and outlives the call.
        unsafe {
            (address as *mut u32).sub(1).write(top);
            stack::write_header(address, function, owner, receiver, Some(ctx.frame()))
        }
    } else {
        let mut extra: Array = arguments.drain(function.param_count as usize..).collect();
        for (name, value) in named.iter().flat_map(Array::iter) {
            extra.insert(name, value.clone());
        }
        named = Some(extra);
        info |= ADJUSTED;
        push(ctx, function, owner, receiver, arguments.len())?
    };
    frame.header().info.set(info);
    for (index, argument) in arguments.into_iter().enumerate() {
        // SAFETY: each branch above made room for the arguments.
        unsafe { frame.slot(index).write(argument) };
    }
    if let Some(named) = named {
        frame.set_extra(named);
    }
    run(frame)
}

impl Ctx {
    /// An argument is passed by reference if it is a `Value::Ref` and the parameter takes one.
    #[inline]
    pub fn call(&mut self, callable: &Callable, arguments: &[Value]) -> Result<Value> {
        self.call_raw(callable, arguments).map(Value::into_plain)
    }

    /// The same, but the callee takes over the arguments, and so can change them without a copy.
    #[inline]
    pub fn call_moving<const N: usize>(&mut self, callable: &Callable, arguments: [Value; N]) -> Result<Value> {
        let function = callable.target();
        if function.ref_mask != 0 || destructors_due() {
            return self.call(callable, &arguments);
        }
        let frame = push(self, function, callable.owner_word(), callable.receiver(), N)?;
        // SAFETY: `push` made room for the arguments.
        unsafe { frame.slot(0).cast::<[Value; N]>().write(arguments.map(Value::into_plain)) };
        run(frame).map(Value::into_plain)
    }

    /// Calls a function that compares two values. What it returns is most often an integer, which needs no release.
    #[inline(always)]
    pub fn call_to_compare(
        &mut self,
        callable: &Callable,
        left: &Value,
        right: &Value,
    ) -> Result<std::result::Result<i64, Value>> {
        let function = callable.target();
        let mut result = MaybeUninit::uninit();
        if function.ref_mask != 0 || destructors_due() || left.is_ref() || right.is_ref() {
            result.write(self.call(callable, &[left.clone(), right.clone()])?);
        } else {
            let frame = push(self, function, callable.owner_word(), callable.receiver(), 2)?;
            // SAFETY: `push` made room for the arguments, and the frame is then complete.
            unsafe {
                frame.slot(0).write(left.clone());
                frame.slot(1).write(right.clone());
                stack::run_above(|| (function.entry)(frame, result.as_mut_ptr()))?;
            }
        }
        // SAFETY: an entry that succeeds has written the result.
        Ok(match unsafe { result.assume_init_ref() } {
            Value::Int(order) => Ok(*order),
            // SAFETY: as above.
            _ => Err(unsafe { result.assume_init() }.into_plain()),
        })
    }

    /// The same as `call`, but a function that returns by reference gives that reference.
    #[inline(never)]
    pub fn call_raw(&mut self, callable: &Callable, arguments: &[Value]) -> Result<Value> {
        call(self, callable.target(), callable.owner_word(), callable.receiver(), arguments)
    }

    /// Calls a function that is not a closure's body. A returned reference stays one.
    #[inline(never)]
    pub fn call_function(
        &mut self,
        function: Func,
        this: Option<&Object>,
        called_class: Option<Class>,
        arguments: &[Value],
    ) -> Result<Value> {
        assert!(!function.is(flag::CLOSURE), "a closure's body needs its closure");
        let this = this.cloned();
        let receiver = match &this {
            Some(object) if !function.is(flag::STATIC) => Receiver::object(object),
            _ => called_class.or(this.as_ref().map(Object::class)).map_or(Receiver::NONE, Receiver::class),
        };
        call(self, function, 0, receiver, arguments)
    }

    /// Calls one of the object's own methods.
    #[inline]
    pub fn call_on(&mut self, method: Func, object: &Object, arguments: &[Value]) -> Result<Value> {
        self.call_function(method, Some(object), None, arguments).map(Value::into_plain)
    }

    /// Calls a method by name, whatever its visibility.
    pub fn call_method(&mut self, object: &Object, name: impl AsRef<[u8]>, arguments: &[Value]) -> Result<Value> {
        self.call_method_named(object, &Str::from(name.as_ref()), arguments)
    }

    fn call_method_named(&mut self, object: &Object, name: &Str, arguments: &[Value]) -> Result<Value> {
        match object.class().method(name) {
            Some(method) => self.call_on(method.func, object, arguments),
            None => Err(super::method::undefined(self, object.class(), name)),
        }
    }

    /// Integer keys give positional arguments and string keys named ones. A returned reference stays one.
    pub fn call_with_array(&mut self, callable: &Callable, arguments: Array) -> Result<Value> {
        self.call_with_keys(callable, arguments, false)
    }

    /// The same. If the arguments are `gathered`, they have been checked, and a positional one may follow a named one.
    pub(crate) fn call_with_keys(&mut self, callable: &Callable, arguments: Array, gathered: bool) -> Result<Value> {
        let function = callable.target();
        let is_simple = function.ref_mask == 0 && arguments.len() <= STACK_ARGUMENT_LIMIT && !destructors_due();
        if let Some(values) = arguments.as_slice().filter(|values| is_simple && !values.iter().any(Value::is_ref)) {
            let frame = push(self, function, callable.owner_word(), callable.receiver(), values.len())?;
            // SAFETY: `push` made room for the arguments.
            values.iter().enumerate().for_each(|(index, value)| unsafe { frame.slot(index).write(value.clone()) });
            drop(arguments);
            return run(frame);
        }
        let mut passed = Vec::with_capacity(arguments.len());
        let (mut named, mut positional_count) = (None::<Array>, None);
        for (key, value) in arguments.iter() {
            let Key::Str(name) = key else {
                if positional_count.is_some() && !gathered {
                    return Err(self.error("Cannot use positional argument after named argument"));
                }
                passed.push(arguments::pass_value(self, function, passed.len(), value)?);
                continue;
            };
            let position =
                arguments::require_named(self, function, &name, *positional_count.get_or_insert(passed.len()))?;
            let value = arguments::pass_value(self, function, position, value)?;
            if position == function.param_count as usize {
                named.get_or_insert_with(Array::new).insert(Key::Str(name), value);
            } else {
                passed.resize(passed.len().max(position + 1), Value::Undef);
                passed[position] = value;
            }
        }
        drop(arguments);
        if destructors_due() {
            run_destructors(self)?;
        }
        call_prepared(self, function, callable.owner_word(), callable.receiver(), passed, named, 0)
    }

    /// Passes on the variadic arguments of a builtin.
    pub fn call_with_rest(&mut self, callable: &Callable, arguments: Rest<'_>) -> Result<Value> {
        if arguments.named.is_none() {
            return self.call(callable, arguments.positional);
        }
        self.call_with_array(callable, arguments.to_array()).map(Value::into_plain)
    }
}
