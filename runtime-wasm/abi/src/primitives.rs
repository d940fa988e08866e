//! Functions of the runtime that fast paths call. They take bare pointers and no frame, and never warn, throw or run
//! PHP code. They are exported like operations, under [`crate::module::OP_PREFIX`].

/// A parameter in Wasm. Every primitive returns one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Word,
    /// A value's payload.
    Long,
}

macro_rules! primitives {
    ($($(#[$doc:meta])* $variant:ident $name:ident($($parameter:ident: $width:ident),*);)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Primitive { $($(#[$doc])* $variant,)* }

        impl Primitive {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($name),)* }
            }

            pub fn parameters(self) -> &'static [Width] {
                match self { $(Self::$variant => &[$(Width::$width),*],)* }
            }
        }
    };
}

primitives! {
    /// The slot of an element, which is `Undef` if there is none. A key that is neither an integer nor a string gets
    /// a slot tagged `Ref`, which fast paths leave to the general form.
    Find find(array: Word, tag: Word, key: Long);
    FindStr find_str(array: Word, key: Word);
    /// For a string that does not stand for an integer.
    FindName find_name(array: Word, key: Word);
    /// Like `Find`, in an unshared array, where a missing element is added as null.
    Entry entry(array: Word, tag: Word, key: Long);
    /// Adds null to an unshared array and gives its slot, or one tagged `Ref` if the keys have run out.
    Append append(array: Word);
    /// Makes the array in a slot unshared, and gives it.
    Separate separate(slot: Word);
    /// A slot with the byte of a string at an offset within it. Anything else gets a slot tagged `Ref`.
    Byte byte(tag: Word, string: Word, key_tag: Word, key: Long);
    /// Makes the slot a reference unless it is one, and gives that, borrowed.
    Reference reference(slot: Word);
    StringsEqual strings_equal(left: Word, right: Word);
    /// Whether a string or an object is true, or [`crate::ops::THROWN_BOOL`] if only the general form knows.
    Truth truth(tag: Word, payload: Long);
    /// What a site of `Method` has found for a class that its cache no longer holds, or zero.
    RecallMethod recall_method(cache: Word, class: Word);
    /// Moves the cache of a property to a class that has the very same declaration, and says whether it did.
    AdoptClass adopt_class(cache: Word, class: Word);
    /// For a loop that is not over an array: the slot of a generator's current key, if that can be read as it is.
    /// Otherwise a slot tagged `Ref`.
    YieldedKey yielded_key(iterator: Word);
    /// The callee slot that a closure holds, or zero for any other object, and for a closure that goes to `__call`.
    ClosureTarget closure_target(object: Word);
    /// Appends to the string in a slot, and gives the slot. It releases the suffix if that is `owned`.
    ExtendString extend_string(slot: Word, suffix: Word, owned: Word);
}
