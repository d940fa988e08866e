//! Byte offsets that generated code reads and writes. The runtime asserts each against its own structs.
//! Fields are 32-bit words unless noted.

/// Words at fixed addresses, below anything that the runtime's linker places.
pub mod global {
    /// A function whose frame would end past this address calls `StackExhausted` instead of running.
    pub const STACK_LIMIT: u32 = 16;
    /// Loops poll this word and call `TimeExpired` when it is not zero. A host's timer sets it, and zeroes
    /// `STACK_LIMIT` to stop programs that only recurse.
    pub const INTERRUPT: u32 = 20;
    /// For each byte, the string of that byte alone, or zero until the runtime has made it.
    pub const BYTE_STRINGS: u32 = 1024;
}

/// In [`global::INTERRUPT`]: the host is about to end the program, which may only write the output that it has buffered.
pub const INTERRUPT_FOR_GOOD: u32 = 2;

/// A tag and a payload: a *slot*. Booleans define only the payload's low byte, pointers only its low word.
pub mod value {
    pub const SIZE: u32 = 16;
    pub const TAG: u32 = 0;
    pub const PAYLOAD: u32 = 8;
}

/// The start of whatever a counted tag points to. A count is a plain number: nothing is immortal, and dropping a
/// count that stays above zero needs no other work, because the cycle collector keeps no buffer of roots.
pub mod counted {
    pub const COUNT: u32 = 0;
}

pub mod string {
    pub const LENGTH: u32 = 8;
    pub const BYTES: u32 = 16;
}

pub mod array {
    /// What `count()` returns.
    pub const COUNT: u32 = 8;
    /// For a key below this, the element is slot `key` of `ELEMENTS`, or absent if that slot is `Undef`.
    /// Zero in a hash.
    pub const PACKED_LENGTH: u32 = 12;
    pub const ELEMENTS: u32 = 16;
    /// While `PACKED_LENGTH` is below this, `$a[] = $v` may write the next slot of an unshared array and add one to
    /// `PACKED_LENGTH` and `COUNT`. Zero in a hash, and whenever the next key is not `PACKED_LENGTH`.
    pub const APPEND_LIMIT: u32 = 20;
    /// The buckets of a hash that are in use, holes included. Zero if the array is packed.
    pub const USED: u32 = 40;
}

/// In a hash, `ELEMENTS` are these. Each starts with its value.
pub mod bucket {
    pub const SIZE: u32 = 32;
    /// The key, in 64 bits, if `NAME` is zero.
    pub const NUMBER: u32 = 16;
    pub const NAME: u32 = 24;
}

pub mod object {
    pub const CLASS: u32 = 8;
    /// Zero unless it has a builtin class's state.
    pub const NATIVE: u32 = 24;
    /// The slots of declared properties, a parent's before its child's.
    pub const PROPERTIES: u32 = 32;
    /// The payload word of a property's `Undef` slot, if that has never had a value.
    pub const UNINITIALIZED: u32 = 1;
}

pub mod class {
    /// All ones if no property of the class has a hook, and otherwise zero.
    pub const PLAIN_MASK: u32 = 0;
    pub const PARENT: u32 = 4;
    /// A byte, which is zero if `Constructed` has nothing to do.
    pub const DESTRUCTIBLE: u32 = 8;
    /// What the class has been tested against, by [`relation_index`]: a supertype, or any other class plus one.
    pub const RELATIONS: u32 = 12;
    pub const RELATION_COUNT: u32 = 32;
    /// The low bits of a class's address that the index leaves out.
    pub const RELATION_SHIFT: u32 = 3;

    pub const fn relation_index(other: u32) -> u32 {
        (other >> RELATION_SHIFT) % RELATION_COUNT
    }
}

pub mod reference {
    /// Not zero while a typed property holds the reference, in which case only the runtime may assign to it.
    pub const TYPE_SOURCES: u32 = 8;
    pub const VALUE: u32 = 16;
}

/// A run-time function instance: one body in one class scope.
pub mod function {
    /// Table index of the uniform entry, `(frame, result slot) -> status`. The entry releases the arguments, and
    /// writes the result slot only when it succeeds.
    pub const ENTRY: u32 = 0;
    /// Bit `n` is set if argument `n` is taken by reference.
    pub const REF_MASK: u32 = 4;
    /// It is set if that parameter or any later one is by reference, so only the signature tells which of those are.
    pub const LAST_MASK_BIT: usize = 31;
    /// The instance's inline caches: `Code::caches` zeroed entries of [`super::CACHE_SIZE`] bytes.
    pub const CACHES: u32 = 8;
    /// The class that `self` means, or zero.
    pub const SCOPE: u32 = 12;
    pub const FLAGS: u32 = 16;
    /// Zero for a builtin.
    pub const FRAME_SIZE: u32 = 20;
}

pub const CACHE_SIZE: u32 = 16;

/// The cache of an operation on a property. It starts with a class.
pub mod property_cache {
    /// The slot's offset in the object, or the address of a static property.
    pub const LOCATION: u32 = 4;
    /// The `Tags` that may be stored unchecked over a value, with the bit of `Undef` set if the site may store at all.
    pub const STORABLE: u32 = 8;
    /// At this shift, `STORABLE` says the same of a slot that is uninitialised.
    pub const INITIALIZING_SHIFT: u32 = 16;
    /// A class whose instances may be stored unchecked.
    pub const STORABLE_CLASS: u32 = 12;
}

/// A resolved call target, in a slot. `TAG` and `OWNER` form an ordinary value that keeps the target alive during
/// the call (the object, the closure, or `Null`), so the slot is released like any other.
pub mod callee {
    pub const FUNCTION: u32 = 4;
    pub const OWNER: u32 = 8;
    pub const RECEIVER: u32 = 12;
}

/// The state of a `foreach`, in a slot that is released like any other. Over an array by value it is that array
/// with a position; any other loop has a tag that is not `Array`.
pub mod iterator {
    /// Over an array, one more than the position of the current element; zero before the first.
    pub const POSITION: u32 = 4;
    /// Straight after `IterNext` on what is not an array: the slot of a generator's value, or zero.
    pub const YIELDED: u32 = 12;
}

/// The state of a generator.
pub mod generator {
    /// Its address is this far before its frame.
    pub const BEFORE_FRAME: u32 = 8;
    /// A byte.
    pub const STOP: u32 = 8;
    pub const STOPPED_AT_YIELD: u8 = 2;
    /// A byte, which is set while it is being destroyed.
    pub const IS_CLOSING: u32 = 9;
    /// In 64 bits: the largest integer key so far, or -1.
    pub const LARGEST_KEY: u32 = 16;
    /// Slots. The last two are `Undef` unless the generator is being resumed with something.
    pub const VALUE: u32 = 40;
    pub const KEY: u32 = 56;
    pub const SENT: u32 = 72;
    pub const THROWN: u32 = 88;
}

/// A call frame, which is also the trace frame. Frames grow upwards on a stack of their own in linear memory.
/// The caller writes `INFO`, `FUNCTION`, `RECEIVER`, `PREVIOUS` and the arguments just past its own frame, and
/// `OWNER` if the callee is resolved at run time.
pub mod frame {
    /// The number of positional arguments, and the flags below.
    pub const INFO: u32 = 0;
    pub const FUNCTION: u32 = 4;
    /// The callee slot's owner, borrowed. A closure's body finds its closure here.
    pub const OWNER: u32 = 8;
    /// `$this`, borrowed; or the called class plus [`STATIC_RECEIVER`]; or zero.
    pub const RECEIVER: u32 = 12;
    pub const PREVIOUS: u32 = 16;
    /// The line being run, written before each operation that can observe it.
    pub const LINE: u32 = 20;
    /// With [`HAS_EXTRA`]: an owned array of the arguments that have no parameter, positional then named.
    pub const EXTRA: u32 = 24;
    /// With [`HAS_SCOPE`]: the runtime's table of this frame's variables by name.
    pub const SCOPE: u32 = 28;
    /// Variables, parameters first, then temporaries. A slot that is not in use never has a counted tag, so
    /// unwinding and the collector treat all slots alike.
    pub const SLOTS: u32 = 32;

    pub const STATIC_RECEIVER: u32 = 1;
    pub const ARGUMENT_COUNT_MASK: u32 = (1 << 24) - 1;
    pub const HAS_EXTRA: u32 = 1 << 24;
    pub const HAS_SCOPE: u32 = 1 << 25;
    /// Set by a generator's body the first time that it runs. The bits above are the runtime's own.
    pub const STARTED: u32 = 1 << 26;
}

/// An operand word: the address of a slot, with flags in its low bits.
pub mod operand {
    /// The operation takes the value, leaving `Undef`, whether or not it succeeds. Otherwise it borrows.
    pub const OWNED: u32 = 1;
    /// In the arguments of `Call`, an [`crate::ops::ArgumentMode`] sits at this shift.
    pub const MODE_SHIFT: u32 = 1;
    pub const FLAGS: u32 = 7;
}

/// The memory of a compiled file, from its memory base: this header, the slots of `UnitDecl::literals`, a
/// function pointer for each of `UnitDecl::functions`, one for each of `UnitDecl::builtins`, and the encoded
/// [`crate::decl::UnitDecl`]. Before any of the unit's code runs, the runtime fills in the literals, the builtins
/// and the functions in `UnitDecl::hoisted_functions`.
pub mod unit {
    /// Offset of the encoded declaration from the base.
    pub const DECL_OFFSET: u32 = 0;
    pub const DECL_LENGTH: u32 = 4;
    pub const LITERALS: u32 = 16;
}
