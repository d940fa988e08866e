//! The operations of the IR, each of which is also a function of the runtime: its general form. The frontend lowers
//! to these, the code generator calls them or inlines a fast path, and the runtime expands the table into exports.
//!
//! In Wasm an operation takes the frame, a word for each operand (two for a list), its inline cache if it is
//! `cached`, and a result slot if its result has one. It returns one word, as [`Output`] describes. It may throw, warn
//! and run PHP code unless it is `pure`, and it runs the destructors that it made due before it returns.
//!
//! The result slot may be one that an owned operand came in, so it is written last. A failed operation leaves
//! nothing there that unwinding cannot release.

use crate::types::Tags;

/// How an operand is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// An operand word (see [`crate::layout::operand`]). The slot may hold a reference, which is read through. If it
    /// is `Undef` it is one of the frame's variables, and reading it warns unless the operation says "quietly".
    Value,
    /// The same, or zero if the operand is left out.
    Optional,
    /// The address of a slot to change: a variable, the result of a place operation, or a temporary.
    Place,
    /// The address and the number of operand words, which lie above the frame: take them before running PHP code.
    List,
    Class,
    /// The address of a callee slot, borrowed.
    Callee,
    /// The address of an iterator slot, borrowed.
    Iterator,
    /// A number known when compiling.
    Immediate,
}

/// What an operation gives, and the word that it returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// Returns a status: zero, or one if an exception is pending.
    Nothing,
    /// The same, but it never succeeds.
    Never,
    /// Returns zero or one, or [`THROWN_BOOL`].
    Bool,
    /// Writes an owned value to the result slot and returns a status.
    Value(Tags),
    /// Fills the result slot and returns a status.
    Callee,
    /// Fills the result slot and returns a status.
    Iterator,
    /// Returns a class, or zero if an exception is pending.
    Class,
    /// Returns the address of a slot, or zero if an exception is pending. The result slot is scratch that lives as
    /// long as the place. It may already hold the container; a value with no home, such as the result of `__get`,
    /// replaces what it holds.
    Place,
}

pub const THROWN_BOOL: u32 = 2;

/// The words after these are passed in 64 bits. On x86-64 they go on the stack, where Cranelift stores only as much
/// as the type has but loads 64 bits, which stalls the processor.
pub const NARROW_WORDS: usize = 4;

/// Declares an enum that is passed as an [`Input::Immediate`].
macro_rules! immediate {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u32)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            #[inline]
            pub fn from_immediate(number: u32) -> Self {
                [$(Self::$variant),*][number as usize]
            }
        }
    };
}

immediate! {
    /// The operator of a compound assignment.
    Operator { Add, Sub, Mul, Div, Mod, Pow, Concat, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight, }
}

immediate! {
    Step { PreIncrement, PreDecrement, PostIncrement, PostDecrement, }
}

immediate! {
    /// Why a place is fetched. Except for `Unset`, a missing element is created; `Update…` warn of it first.
    Access {
        /// To write to an element of it.
        WriteDim,
        /// To write to a property of it.
        WriteProperty,
        UpdateDim,
        UpdateProperty,
        UnsetDim,
        UnsetProperty,
        /// To make a reference to it, which a typed property must do itself in order to constrain that reference.
        Reference,
    }
}

impl Access {
    pub fn is_unset(self) -> bool {
        matches!(self, Self::UnsetDim | Self::UnsetProperty)
    }
}

immediate! {
    /// What an argument of `Call` does if the callee takes it by reference.
    ArgumentMode {
        /// It is a reference already, or the callee is known to take a value.
        Ready,
        /// It is one of the frame's variables, and is made a reference.
        Variable,
        /// It is the result of a call, and raises a notice unless it is a reference.
        Result,
        /// It cannot be passed by reference: an `Error`.
        Temporary,
    }
}

immediate! {
    Inclusion { Include, IncludeOnce, Require, RequireOnce, Eval, }
}

immediate! {
    /// Where a variable is looked up by name.
    Scope { Local, Global, }
}

/// Expands `$consumer!` over all operations, each as `Variant function(operand: Input, …) -> Output [traits];`.
#[macro_export]
macro_rules! with_ops {
    ($consumer:ident) => {
        $consumer! {
            // Variables.

            /// Reads through references, so that later writes do not change the result.
            Copy copy(value: Value) -> Value(ANY) [];
            /// Quietly, giving null for an unset variable.
            CopyQuiet copy_quiet(value: Value) -> Value(ANY) [];
            /// Through a reference, with its type constraints. The old value is released last.
            Assign assign(target: Place, value: Value) -> Value(ANY) [];
            AssignOp assign_op(target: Place, value: Value, operator: Immediate) -> Value(ANY) [];
            IncDec inc_dec(target: Place, step: Immediate) -> Value(ANY) [];
            MakeRef make_ref(target: Place) -> Value(REF) [pure];
            /// `$target = &…`. If `reference` is a call's result and no reference, a notice and a plain assignment.
            BindRef bind_ref(target: Place, reference: Value) -> Value(ANY) [];
            /// Moves the value as it is, reference or not, into one of the compiler's own variables.
            Stash stash(target: Place, value: Value) -> Nothing [];
            /// Moves it out again, leaving the variable unset. Null if it was unset.
            Unstash unstash(target: Place) -> Value(ANY_OR_REF) [pure];
            Unset unset(target: Place) -> Nothing [];
            /// Whether the slot is not `Undef`; for a parameter, whether it was passed.
            IsDefined is_defined(target: Place) -> Bool [pure];
            /// Quietly: whether the value is neither unset nor null.
            IsSet is_set(value: Value) -> Bool [];
            /// Does nothing but keep a temporary alive until here.
            Discard discard(value: Value) -> Nothing [];
            /// `$$name`, `$GLOBALS[name]` and the superglobals.
            NamedRead named_read(name: Value, scope: Immediate, quiet: Immediate) -> Value(ANY) [];
            NamedPlace named_place(name: Value, scope: Immediate, access: Immediate) -> Place [];
            NamedUnset named_unset(name: Value, scope: Immediate) -> Nothing [];
            /// A reference to the global variable, for `global`.
            GlobalRef global_ref(name: Value) -> Value(REF) [cached];
            /// `$GLOBALS` as a whole.
            Globals globals() -> Value(ARRAY) [];
            StaticIsInitialized static_is_initialized(index: Immediate) -> Bool [pure];
            /// A reference to the function's static variable, which takes `initial` unless it has a value already.
            /// Cache, except in a closure or at the top level: the reference.
            StaticRef static_ref(index: Immediate, initial: Optional) -> Value(REF) [cached];

            // Operators. `a > b` is `b < a`, and `-a` is `a * -1`. A builtin class may overload arithmetic.

            Add add(left: Value, right: Value) -> Value(ANY) [];
            Sub sub(left: Value, right: Value) -> Value(ANY) [];
            Mul mul(left: Value, right: Value) -> Value(ANY) [];
            Div div(left: Value, right: Value) -> Value(ANY) [];
            Mod modulo(left: Value, right: Value) -> Value(ANY) [];
            Pow pow(left: Value, right: Value) -> Value(ANY) [];
            BitAnd bit_and(left: Value, right: Value) -> Value(ANY) [];
            BitOr bit_or(left: Value, right: Value) -> Value(ANY) [];
            BitXor bit_xor(left: Value, right: Value) -> Value(ANY) [];
            BitNot bit_not(value: Value) -> Value(ANY) [];
            ShiftLeft shift_left(left: Value, right: Value) -> Value(INT) [];
            ShiftRight shift_right(left: Value, right: Value) -> Value(INT) [];
            /// Appends in place to an owned, unshared `left`.
            Concat concat(left: Value, right: Value) -> Value(STR) [];
            /// Concatenates strings and integers in one allocation.
            Join join(parts: List) -> Value(STR) [pure];
            Equal equal(left: Value, right: Value) -> Bool [];
            Identical identical(left: Value, right: Value) -> Bool [];
            Less less(left: Value, right: Value) -> Bool [];
            LessOrEqual less_or_equal(left: Value, right: Value) -> Bool [];
            Compare compare(left: Value, right: Value) -> Value(INT) [];
            Not not(value: Value) -> Bool [];
            ToBool to_bool(value: Value) -> Bool [];
            ToInt to_int(value: Value) -> Value(INT) [];
            ToFloat to_float(value: Value) -> Value(FLOAT) [];
            ToStr to_str(value: Value) -> Value(STR) [];
            /// For `Join`: likewise, but an integer stays one.
            ToPart to_part(value: Value) -> Value(KEY) [];
            ToArray to_array(value: Value) -> Value(ARRAY) [];
            /// For `array_key_exists`: likewise, but an object that would not give the key may give no key at all.
            ToArrayForKey to_array_for_key(value: Value, key: Value) -> Value(ARRAY) [];
            ToObject to_object(value: Value) -> Value(OBJECT) [];
            /// Whether the value's tag is in a [`Tags`].
            HasTag has_tag(value: Value, tags: Immediate) -> Bool [];
            /// Quietly: the integer that a constant array has for the value, taken as a key only if it is an integer,
            /// or a string when the array's keys are; otherwise -1. For `switch` and `match`.
            CaseIndex case_index(value: Value, cases: Value) -> Value(INT) [];
            MatchFailed match_failed(value: Value) -> Never [];
            Echo echo(value: Value) -> Nothing [];
            /// The same for a literal string, which needs no conversion linked.
            EchoText echo_text(text: Value) -> Nothing [];

            // Arrays. An element that comes as an owned reference, from `MakeRef`, is stored as one only by the
            // operations that say `by_ref` or `reference`.

            NewArray new_array(capacity: Immediate) -> Value(ARRAY) [pure];
            /// A list of values that are all defined.
            NewList new_list(elements: List) -> Value(ARRAY) [];
            /// Likewise, under the keys of a constant array, which are strings.
            NewMap new_map(keys: Value, elements: List) -> Value(ARRAY) [];
            ArrayInsert array_insert(array: Value, key: Optional, value: Value, by_ref: Immediate) -> Value(ARRAY) [];
            ArraySpread array_spread(array: Value, source: Value) -> Value(ARRAY) [];
            DimRead dim_read(container: Value, key: Value) -> Value(ANY) [];
            /// For `??` and the inner steps of `isset`: reads the container quietly and gives null for what is missing.
            DimReadQuiet dim_read_quiet(container: Value, key: Value) -> Value(ANY) [];
            /// `isset`, or with `truthy` the opposite of `empty`. Reads the container quietly.
            DimIsSet dim_is_set(container: Value, key: Value, truthy: Immediate) -> Bool [];
            /// An element for destructuring.
            ListRead list_read(container: Value, key: Value) -> Value(ANY) [];
            /// A reference to an element for destructuring.
            ListRef list_ref(container: Place, key: Value) -> Value(ANY_OR_REF) [];
            DimPlace dim_place(container: Place, key: Optional, access: Immediate) -> Place [];
            DimAssign dim_assign(container: Place, key: Optional, value: Value) -> Value(ANY) [];
            DimAssignOp dim_assign_op(container: Place, key: Optional, value: Value, operator: Immediate) -> Value(ANY) [];
            DimIncDec dim_inc_dec(container: Place, key: Optional, step: Immediate) -> Value(ANY) [];
            DimBindRef dim_bind_ref(container: Place, key: Optional, reference: Value) -> Value(ANY) [];
            DimUnset dim_unset(container: Place, key: Value) -> Nothing [];

            // `foreach`. Each round is `IterNext`, then `IterValue`, then `IterKey` if the key is wanted.

            /// Over what is not iterable, it warns and gives a loop of no rounds.
            IterStart iter_start(source: Value) -> Iterator [];
            /// Over a reference from `MakeRef`, or a temporary.
            IterStartByRef iter_start_by_ref(source: Value) -> Iterator [];
            IterNext iter_next(iterator: Iterator) -> Bool [];
            /// A reference if the loop is by reference, and otherwise never one.
            /// For a pattern, an array's element stays a reference if it is a shared one, which a target may write to.
            IterValue iter_value(iterator: Iterator, is_for_pattern: Immediate) -> Value(ANY_OR_REF) [];
            IterKey iter_key(iterator: Iterator) -> Value(ANY) [];
            /// Does nothing but keep the iterator alive until here.
            IterEnd iter_end(iterator: Iterator) -> Nothing [pure];

            // Classes. A cache is read inline where its words are given below, and only when the name is a constant.

            /// By a resolved name, with autoloading. `kind` words the error: 0 class, 1 interface, 2 trait.
            /// Cache: the class.
            ClassNamed class_named(name: Value, kind: Immediate) -> Class [cached];
            /// Of an object, or by a name that is known only at run time.
            ClassOf class_of(value: Value) -> Class [];
            SelfClass self_class() -> Class [];
            ParentClass parent_class() -> Class [];
            StaticClass static_class() -> Class [];
            ClassName class_name(class: Class) -> Value(STR) [pure];
            /// `self::class`, `parent::class` or `static::class`, in code that may have no class.
            ScopeName scope_name(keyword: Value, in_constant: Immediate) -> Value(STR) [];
            /// Fails if a constant expression may not take a property, or else an element, from the value.
            CheckConstantBase check_constant_base(base: Value, is_property: Immediate) -> Nothing [];
            /// `$object::class`.
            ObjectClassName object_class_name(object: Value) -> Value(STR) [];
            /// Declares a class of the unit. An anonymous one is declared only the first time.
            DeclareClass declare_class(index: Immediate) -> Class [];
            /// Cache: the class, the address of the value.
            ClassConstant class_constant(class: Class, name: Value) -> Value(ANY) [cached];
            /// Without autoloading. Cache: the class.
            InstanceOfNamed instance_of_named(value: Value, name: Value) -> Bool [cached];
            InstanceOf instance_of(value: Value, class: Class) -> Bool [];
            /// An object whose constructor has not run. It is not destructed unless `Constructed` follows.
            New new(class: Class) -> Value(OBJECT) [];
            Constructed constructed(object: Value) -> Value(OBJECT) [pure];
            Clone clone(object: Value, properties: Optional) -> Value(OBJECT) [];
            /// Throws if there is no `$this`.
            This this() -> Value(OBJECT) [];
            HasThis has_this() -> Bool [pure];

            // Properties. The cache (see `layout::property_cache`) is filled only if this site may do what it does
            // straight on a slot that is neither `Undef` nor `Ref`.

            PropRead prop_read(object: Value, name: Value) -> Value(ANY) [cached];
            PropReadQuiet prop_read_quiet(object: Value, name: Value) -> Value(ANY) [cached];
            PropIsSet prop_is_set(object: Value, name: Value, truthy: Immediate) -> Bool [cached];
            /// With the cache filled, the slot is the place if it holds an array or an object and `access` is not
            /// `Reference`.
            PropPlace prop_place(object: Place, name: Value, access: Immediate) -> Place [cached];
            PropAssign prop_assign(object: Place, name: Value, value: Value) -> Value(ANY) [cached];
            PropAssignOp prop_assign_op(object: Place, name: Value, value: Value, operator: Immediate) -> Value(ANY) [cached];
            PropIncDec prop_inc_dec(object: Place, name: Value, step: Immediate) -> Value(ANY) [cached];
            PropBindRef prop_bind_ref(object: Place, name: Value, reference: Value) -> Value(ANY) [cached];
            PropUnset prop_unset(object: Place, name: Value) -> Nothing [cached];

            // Static properties. Cache: as above, with the slot's address in place of its offset.

            StaticPropRead static_prop_read(class: Class, name: Value, quiet: Immediate) -> Value(ANY) [cached];
            StaticPropPlace static_prop_place(class: Class, name: Value, access: Immediate) -> Place [cached];
            StaticPropAssign static_prop_assign(class: Class, name: Value, value: Value) -> Value(ANY) [cached];
            StaticPropAssignOp static_prop_assign_op(class: Class, name: Value, value: Value, operator: Immediate) -> Value(ANY) [cached];
            StaticPropIncDec static_prop_inc_dec(class: Class, name: Value, step: Immediate) -> Value(ANY) [cached];
            StaticPropBindRef static_prop_bind_ref(class: Class, name: Value, reference: Value) -> Value(ANY) [cached];
            StaticPropUnset static_prop_unset(class: Class, name: Value) -> Never [];

            // Calls: resolve the callee, evaluate the arguments, call.

            /// With `fallback`, the name's last segment is tried in the global namespace. Cache: the function.
            FunctionNamed function_named(name: Value, fallback: Immediate) -> Callee [cached];
            /// `$callable(…)`.
            CalleeOf callee_of(callable: Value) -> Callee [];
            /// Cache, filled only for a method that is neither static nor reached by `__call`: the class, the function;
            /// then the same for the class that was seen before.
            Method method(object: Value, name: Value) -> Callee [cached];
            /// `forward` is set for `self::`, `parent::` and `static::`, which pass on the called class.
            /// Cache: a class and its static method; a class and its method that takes `$this`.
            StaticMethod static_method(class: Class, name: Value, forward: Immediate) -> Callee [cached];
            /// Of an object from `New`; if its class has none, a function that ignores its arguments. Cache: as `Method`.
            Constructor constructor(object: Value) -> Callee [cached];
            /// `parent::$name::get()`, or with `set`, `parent::$name::set()`.
            ParentHook parent_hook(name: Value, set: Immediate) -> Callee [];
            /// Whether the callee takes the argument by reference: the one called `name`, or else that at `position`.
            TakesReference takes_reference(callee: Callee, position: Immediate, name: Optional) -> Bool [pure];
            /// A place as that argument: a reference to it, or its value.
            PassVariable pass_variable(callee: Callee, position: Immediate, name: Optional, variable: Place) -> Value(ANY_OR_REF) [];
            /// A link of the path to that argument: `DimPlace` if it is taken by reference, and otherwise `DimRead`.
            DimArgument dim_argument(container: Place, key: Value, access: Immediate, callee: Callee, position: Immediate) -> Place [];
            /// The same for a property. Cache: that of `PropRead`.
            PropArgument prop_argument(object: Place, name: Value, access: Immediate, callee: Callee, position: Immediate) -> Place [cached];
            /// Each operand word has an [`ArgumentMode`]. The result is a reference if the callee returns one.
            Call call(callee: Callee, arguments: List) -> Value(ANY_OR_REF) [];
            /// For calls with named or unpacked arguments: adds one to an array that began as `NewArray`.
            AddArgument add_argument(callee: Callee, arguments: Value, name: Optional, value: Value, mode: Immediate) -> Value(ARRAY) [];
            /// `...$source`. It is a place, since elements are made references for parameters that take them.
            SpreadArguments spread_arguments(callee: Callee, arguments: Value, source: Place) -> Value(ARRAY) [];
            CallWithArray call_with_array(callee: Callee, arguments: Value) -> Value(ANY_OR_REF) [];
            /// Comes before a call whose result is not used, and warns if the callee is `#[NoDiscard]`.
            CheckDiscard check_discard(callee: Callee) -> Nothing [];
            /// `f(...)`.
            CalleeToClosure callee_to_closure(callee: Callee, in_constant: Immediate) -> Value(OBJECT) [];
            /// Takes the captured values quietly: references where the function says so, and unset ones as unset.
            /// Cache: the function.
            NewClosure new_closure(function: Immediate, captured: List) -> Value(OBJECT) [cached];
            DeclareFunction declare_function(function: Immediate) -> Nothing [];

            // A function's own prologue and epilogue.

            /// First in a `#[Deprecated]` function: raises the deprecation as if from the caller.
            WarnDeprecated warn_deprecated() -> Nothing [];
            /// The parameter is required and was not passed.
            MissingArgument missing_argument(index: Immediate) -> Never [];
            /// Checks and coerces the parameter in its slot. Cache: a class whose instances pass.
            CheckParam check_param(variable: Place, index: Immediate) -> Nothing [cached];
            /// The array for the variadic parameter, from the frame's extra arguments, with their types checked.
            CollectVariadic collect_variadic() -> Value(ARRAY) [];
            /// Copies the closure's captured values to their variables.
            BindCaptured bind_captured() -> Nothing [pure];
            /// Checks and coerces a returned value. A reference stays one if the function returns by reference. With no
            /// value it throws "none returned", or the error for `never`. Cache: a class whose instances pass.
            CheckReturn check_return(value: Optional) -> Value(ANY_OR_REF) [cached];
            /// The value as a reference. If it is none, the notice for `return`, or with `yielded` the one for `yield`.
            ResultToRef result_to_ref(value: Value, yielded: Immediate) -> Value(REF) [];

            // Generators.

            /// Moves the header and the slots to a frame on the heap, which is as large, and leaves this one empty.
            NewGenerator new_generator() -> Value(OBJECT) [];
            /// Sets the current key and value; a reference stays one if the function returns by reference.
            Yield yield_value(key: Optional, value: Value) -> Nothing [];
            /// Starts to delegate. The body is resumed only when the source has ended or thrown.
            YieldFrom yield_from(source: Value) -> Nothing [];
            /// What was sent, or the result of `yield from`. Throws what was thrown into the generator.
            Resumed resumed() -> Value(ANY) [];
            /// Sets the return value. The body then releases its frame and ends, as it does on an exception.
            GeneratorReturn generator_return(value: Value) -> Nothing [];

            // Exceptions and errors.

            Throw throw(exception: Value) -> Never [];
            /// Takes the pending exception, or fails if the program is exiting. A generator or fiber that is being
            /// destroyed unwinds with an object of a hidden class, which no `catch` names, so only `finally` runs.
            Catch catch() -> Value(OBJECT) [];
            /// Before it is assigned to a variable: throws if that would convert it, for a typed reference.
            CheckCaught check_caught(variable: Value, exception: Value) -> Nothing [];
            /// Makes an exception from `Catch` pending again.
            Rethrow rethrow(exception: Value) -> Never [];
            /// For an exception thrown in `finally`: puts the earlier one, unless it is null, at the end of its chain.
            ChainException chain_exception(exception: Value, earlier: Value) -> Value(OBJECT) [];
            /// Throws an `Error` with this message.
            ThrowError throw_error(message: Value) -> Never [];
            /// Raises a diagnostic of an `E_*` level.
            Raise raise(message: Value, level: Immediate) -> Nothing [];
            /// `@`: gives the level of error reporting that `EndSilence` restores, on exceptions too.
            BeginSilence begin_silence() -> Value(INT) [pure];
            EndSilence end_silence(level: Value) -> Nothing [pure];
            AssertionsEnabled assertions_enabled() -> Bool [pure];
            /// A statement has ended under `declare(ticks=every)`.
            Tick tick(every: Immediate) -> Nothing [];

            // Constants and files.

            /// `fallback` is as for functions. Cache: the address of the value.
            Constant constant(name: Value, fallback: Immediate) -> Value(ANY) [cached];
            /// `notes` is one more than an index into `UnitDecl::constant_notes`, or zero.
            DeclareConstant declare_constant(name: Value, value: Value, notes: Immediate) -> Nothing [];
            Include include(source: Value, inclusion: Immediate) -> Value(ANY) [];

            // Only the code generator uses the rest.

            /// Releases the value and leaves `Undef`.
            Release release(slot: Place) -> Nothing [];
            /// The same for a value whose count is one, but it only says whether destructors are due.
            Free free(slot: Place) -> Bool [pure];
            /// While an exception is pending: releases the slots `from..to`. Returns a failure.
            Unwind unwind(from: Immediate, to: Immediate) -> Never [];
            /// First in a function that got more or fewer arguments than `param_count`: sets missing parameters to
            /// `Undef`, and moves surplus arguments to the front of the frame's `EXTRA`.
            AdjustArguments adjust_arguments() -> Nothing [pure];
            /// Releases the first `slots` slots in order, the extra arguments and the scope. Destructors see the caller
            /// as the running frame. It fails if one throws or an exception was already pending, and then releases
            /// `result` too, unless that is zero.
            Leave leave(slots: Immediate, result: Place) -> Nothing [];
            /// The frame does not fit: releases its arguments and throws, or ends the program if its time is up.
            StackExhausted stack_exhausted() -> Never [];
            TimeExpired time_expired() -> Never [];
        }
    };
}

/// An operation's row in the table.
#[derive(Debug)]
pub struct OpInfo {
    /// The runtime's function, and the operation's name in the IR's text form.
    pub name: &'static str,
    pub inputs: &'static [Input],
    pub output: Output,
    pub traits: &'static [Trait],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// Takes an inline cache of [`crate::layout::CACHE_SIZE`] bytes.
    Cached,
    /// Never fails, warns or runs PHP code.
    Pure,
}

macro_rules! op_trait {
    (cached) => {
        Trait::Cached
    };
    (pure) => {
        Trait::Pure
    };
}

macro_rules! declare_ops {
    ($($(#[$doc:meta])* $op:ident $name:ident($($operand:ident: $input:ident),*)
        -> $output:ident $(($tags:ident))? [$($op_trait:ident)*];)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Op { $($(#[$doc])* $op,)* }

        impl Op {
            pub fn info(self) -> &'static OpInfo {
                const TABLE: &[OpInfo] = &[$(OpInfo {
                    name: stringify!($name),
                    inputs: &[$(Input::$input),*],
                    output: Output::$output $((Tags::$tags))?,
                    traits: &[$(op_trait!($op_trait)),*],
                }),*];
                &TABLE[self as usize]
            }
        }
    };
}

with_ops!(declare_ops);

impl Op {
    pub fn is(self, wanted: Trait) -> bool {
        self.info().traits.contains(&wanted)
    }
}
