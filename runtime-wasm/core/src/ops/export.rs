//! Expands the table of operations into exports.
//!
//! The function behind `op:NAME` takes the context, its operands in the types that `export!` names, its cache if it
//! has one, and its scratch slot if it gives a place. It returns its output, bare or in a `Result`.

use phpc_abi::ops::THROWN_BOOL;

use crate::call::Cache;
use crate::object::{destructors_due, run_destructors};
use crate::prelude::*;

const _: () = assert!(phpc_abi::ops::NARROW_WORDS == 4);

trait Outcome<T> {
    fn into_result(self) -> Result<T>;
}

impl<T> Outcome<T> for T {
    #[inline(always)]
    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T> Outcome<T> for Result<T> {
    #[inline(always)]
    fn into_result(self) -> Result<T> {
        self
    }
}

impl Outcome<()> for Thrown {
    #[inline(always)]
    fn into_result(self) -> Result<()> {
        Err(self)
    }
}

/// Runs the destructors that are due, and releases the result in `slot`, if there is one, should one throw.
#[cold]
#[inline(never)]
fn destructors_fail(slot: *mut Value) -> bool {
    let ctx = &mut Ctx::enter();
    if run_destructors(ctx).is_ok() {
        return false;
    }
    if !slot.is_null() {
        // SAFETY: the operation has just filled the slot.
        drop(unsafe { slot.replace(Value::Undef) });
        let _already_failing = run_destructors(ctx);
    }
    true
}

/// The word to return: `word` of the output, or `failure`.
#[inline(always)]
fn finish<T>(outcome: impl Outcome<T>, impure: bool, word: impl FnOnce(T) -> u32, failure: u32) -> u32 {
    let word = outcome.into_result().map_or(failure, word);
    if impure && destructors_due() && destructors_fail(std::ptr::null_mut()) { failure } else { word }
}

/// What an operation gives in a slot.
trait Output: Sized {
    fn discard(self) {}
}

impl Output for Callable {}

impl Output for Iter {}

impl Output for Value {
    #[inline(always)]
    fn discard(self) {
        self.release();
    }
}

/// The status of an operation whose output goes in a slot, which is null if the output is not wanted.
#[inline(always)]
unsafe fn finish_in<T: Output>(outcome: impl Outcome<T>, impure: bool, slot: *mut T) -> u32 {
    let Ok(output) = outcome.into_result() else { return finish::<()>(Thrown, impure, |()| 0, 1) };
    if slot.is_null() {
        output.discard();
        return finish((), impure, |()| 0, 1);
    }
    // SAFETY: the caller passes a slot that holds nothing.
    unsafe { slot.write(output) };
    u32::from(impure && destructors_due() && destructors_fail(slot.cast()))
}

/// Turns one operand or trait at a time into Wasm parameters and Rust arguments, then writes the export.
macro_rules! export {
    (leave true [] [] Immediate Place -> Nothing) => {
        export!(leave true [slots: u32, result: Option<Place>,] [slots, result,] -> Nothing);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] Value $($rest:tt)*) => {
        export!($name $impure [$($p)* word: u32,] [$($a)* Operand::from_word(word),] $($rest)*);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] Optional $($rest:tt)*) => {
        export!($name $impure [$($p)* word: u32,] [$($a)* (word != 0).then(|| Operand::from_word(word)),] $($rest)*);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] Place $($rest:tt)*) => {
        export!($name $impure [$($p)* word: u32,] [$($a)* Place::from_address(word),] $($rest)*);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] List $($rest:tt)*) => {
        export!($name $impure [$($p)* words: u32, count: u32,] [$($a)* Operands::from_raw(words, count),] $($rest)*);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] Class $($rest:tt)*) => {
        export!($name $impure [$($p)* class: Class,] [$($a)* class,] $($rest)*);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] Callee $($rest:tt)*) => {
        export!($name $impure [$($p)* callee: *const Callable,] [$($a)* &*callee,] $($rest)*);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] Iterator $($rest:tt)*) => {
        export!($name $impure [$($p)* iterator: *mut Iter,] [$($a)* &mut *iterator,] $($rest)*);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] Immediate $($rest:tt)*) => {
        export!($name $impure [$($p)* number: u32,] [$($a)* number,] $($rest)*);
    };
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] cached $($rest:tt)*) => {
        export!($name $impure [$($p)* cache: &'static Cache,] [$($a)* cache,] $($rest)*);
    };
    ($name:ident $impure:tt $p:tt $a:tt pure $($rest:tt)*) => {
        export!($name false $p $a $($rest)*);
    };
    ($name:ident $impure:tt $p:tt $a:tt -> Nothing) => {
        export!(@ $name $p $a |outcome| finish(outcome, $impure, |()| 0, 1));
    };
    ($name:ident $impure:tt $p:tt $a:tt -> Never) => {
        export!($name $impure $p $a -> Nothing);
    };
    ($name:ident $impure:tt $p:tt $a:tt -> Bool) => {
        export!(@ $name $p $a |outcome| finish::<bool>(outcome, $impure, u32::from, THROWN_BOOL));
    };
    ($name:ident $impure:tt $p:tt $a:tt -> Class) => {
        export!(@ $name $p $a |outcome| finish::<Class>(outcome, $impure, |class| std::ptr::from_ref(class) as u32, 0));
    };
    // A destructor could move the place, so those that are due wait for the operation that uses it.
    ($name:ident $impure:tt [$($p:tt)*] [$($a:tt)*] -> Place) => {
        export!(@ $name [$($p)* scratch: u32,] [$($a)* Place::from_address(scratch),]
            |outcome| finish::<Place>(outcome, false, |place| place.address(), 0));
    };
    ($name:ident $impure:tt [$($p:tt)*] $a:tt -> Value) => {
        export!(@ $name [$($p)* slot: *mut Value,] $a |outcome| finish_in(outcome, $impure, slot));
    };
    ($name:ident $impure:tt [$($p:tt)*] $a:tt -> Callee) => {
        export!(@ $name [$($p)* slot: *mut Callable,] $a |outcome| finish_in(outcome, $impure, slot));
    };
    ($name:ident $impure:tt [$($p:tt)*] $a:tt -> Iterator) => {
        export!(@ $name [$($p)* slot: *mut Iter,] $a |outcome| finish_in(outcome, $impure, slot));
    };
    // With the frame, these three are the `NARROW_WORDS`.
    (@ $name:ident [$p1:ident: $t1:ty, $p2:ident: $t2:ty, $p3:ident: $t3:ty, $($wide:ident: $ty:ty,)+] $($rest:tt)*) => {
        export!(@@ $name [$p1: $t1, $p2: $t2, $p3: $t3,] [$($wide: $ty,)+] $($rest)*);
    };
    (@ $name:ident $p:tt $($rest:tt)*) => {
        export!(@@ $name $p [] $($rest)*);
    };
    (@@ $name:ident [$($p:tt)*] [$($wide:ident: $ty:ty,)*] [$($a:tt)*] |$outcome:ident| $finish:expr) => {
        #[unsafe(export_name = concat!("op:", stringify!($name)))]
        #[allow(unused_unsafe, improper_ctypes_definitions)]
        unsafe extern "C" fn $name(frame: Frame, $($p)* $($wide: u64,)*) -> u32 {
            frame.make_current();
            // SAFETY: generated code passes words that mean what the table of operations says.
            unsafe {
                $(let $wide: $ty = std::mem::transmute_copy(&($wide as u32));)*
                let $outcome = super::$name(&mut Ctx::enter(), $($a)*);
                $finish
            }
        }
    };
}

macro_rules! export_all {
    ($($(#[$doc:meta])* $op:ident $name:ident($($operand:ident: $input:ident),*)
        -> $output:ident $(($tags:ident))? [$($op_trait:ident)*];)*) => {
        $(export!($name true [] [] $($input)* $($op_trait)* -> $output);)*
    };
}

phpc_abi::with_ops!(export_all);
