//! Declarations as data. The frontend makes them from user code, the builtin macros from PHP signatures, and the
//! runtime links both kinds alike. Names are fully qualified, as written, with no leading backslash.

use crate::codec::{Codec, Lazy, Text, choice, record};
use crate::types::Tags;

/// Bits of the `flags` fields. The low byte and `READONLY_CLASS` have the values of Reflection's modifiers.
pub mod flag {
    pub const PUBLIC: u32 = 1;
    pub const PROTECTED: u32 = 1 << 1;
    pub const PRIVATE: u32 = 1 << 2;
    pub const STATIC: u32 = 1 << 4;
    pub const FINAL: u32 = 1 << 5;
    pub const ABSTRACT: u32 = 1 << 6;
    pub const READONLY: u32 = 1 << 7;
    /// `#[Deprecated]`; its arguments are among the attributes.
    pub const DEPRECATED: u32 = 1 << 3;
    pub const OVERRIDE: u32 = 1 << 8;

    // Properties, with Reflection's values too.
    pub const VIRTUAL: u32 = 1 << 9;
    pub const PUBLIC_SET: u32 = 1 << 10;
    pub const PROTECTED_SET: u32 = 1 << 11;
    pub const PRIVATE_SET: u32 = 1 << 12;

    // Properties and parameters.
    pub const PROMOTED: u32 = 1 << 13;

    // Parameters; a function that returns by reference has `BY_REF`, and one with a variadic parameter `VARIADIC`.
    pub const BY_REF: u32 = 1 << 14;
    pub const VARIADIC: u32 = 1 << 15;
    /// A builtin's parameter that takes a reference where it can get one, and otherwise a value.
    pub const PREFER_REF: u32 = 1 << 16;
    pub const SENSITIVE: u32 = 1 << 17;

    // Functions.
    pub const CLOSURE: u32 = 1 << 16;
    pub const GENERATOR: u32 = 1 << 17;
    pub const STRICT_TYPES: u32 = 1 << 18;
    pub const USES_THIS: u32 = 1 << 19;
    pub const HAS_FINALLY: u32 = 1 << 20;
    pub const NO_DISCARD: u32 = 1 << 21;
    /// A builtin method's return type is tentative; on a user's method, `#[ReturnTypeWillChange]`.
    pub const TENTATIVE_RETURN: u32 = 1 << 22;
    /// The code of a file or an `eval`. Its variables are its includer's: the runtime moves them into the frame's
    /// slots before the entry is called and out again afterwards, so the body neither clears nor releases them.
    pub const TOP_LEVEL: u32 = 1 << 23;
    /// The code of a `ConstExpr::Code`, which traces leave out.
    pub const INITIALIZER: u32 = 1 << 24;
    /// A builtin that looks up functions, classes or constants by a name that is not a `callable` parameter.
    pub const LOOKS_UP_NAMES: u32 = 1 << 25;

    // Classes.
    pub const INTERFACE: u32 = 1 << 9;
    pub const TRAIT: u32 = 1 << 10;
    pub const ENUM: u32 = 1 << 11;
    pub const ANONYMOUS: u32 = 1 << 12;
    pub const ALLOW_DYNAMIC_PROPERTIES: u32 = 1 << 13;
    pub const NO_DYNAMIC_PROPERTIES: u32 = 1 << 14;
    pub const NOT_SERIALIZABLE: u32 = 1 << 15;
    pub const READONLY_CLASS: u32 = 1 << 16;

    // Class constants.
    pub const ENUM_CASE: u32 = 1 << 9;
}

/// Bits of `TypeDecl::keywords`. Those that stand for a whole tag are that tag's bit in [`Tags`].
pub mod keyword {
    use crate::types::Tags;

    pub const NULL: u32 = Tags::NULL.0;
    pub const BOOL: u32 = Tags::BOOL.0;
    pub const INT: u32 = Tags::INT.0;
    pub const FLOAT: u32 = Tags::FLOAT.0;
    pub const STRING: u32 = Tags::STR.0;
    pub const ARRAY: u32 = Tags::ARRAY.0;
    pub const OBJECT: u32 = Tags::OBJECT.0;
    pub const MIXED: u32 = Tags::ANY.0;
    pub const FALSE: u32 = 1 << 10;
    pub const TRUE: u32 = 1 << 11;
    pub const CALLABLE: u32 = 1 << 12;
    pub const ITERABLE: u32 = 1 << 13;
    pub const STATIC: u32 = 1 << 14;
    pub const VOID: u32 = 1 << 15;
    pub const NEVER: u32 = 1 << 16;
}

record! {
    /// A declared type, in disjunctive normal form.
    TypeDecl {
        keywords: u32,
        /// Alternatives, each an intersection of class names. `self` and `parent` stay, in lower case, where
        /// compilation cannot tell which class they mean.
        classes: Vec<Vec<Text>>,
    }
}

impl TypeDecl {
    /// The tags of which every value passes as it is.
    pub fn accepted_tags(&self) -> Tags {
        let arrays = if self.keywords & keyword::ITERABLE != 0 { Tags::ARRAY } else { Tags::NONE };
        Tags(self.keywords).and(Tags::ANY) | arrays
    }

    /// The tags that a value can have once it has passed.
    pub fn possible_tags(&self) -> Tags {
        let with = |keywords: u32, tags: Tags| if self.keywords & keywords != 0 { tags } else { Tags::NONE };
        self.accepted_tags()
            | with(keyword::FALSE | keyword::TRUE, Tags::BOOL)
            | with(keyword::CALLABLE, Tags::STR | Tags::ARRAY | Tags::OBJECT)
            | with(keyword::ITERABLE | keyword::STATIC, Tags::OBJECT)
            | with(keyword::VOID, Tags::NULL)
            | if self.classes.is_empty() { Tags::NONE } else { Tags::OBJECT }
    }
}

choice! {
    /// A constant expression. The common shapes are data; the rest are compiled.
    ConstExpr {
        0 Null,
        1 Bool(value: bool),
        2 Int(value: i64),
        /// The float's bits.
        3 Float(bits: u64),
        4 Str(value: Text),
        /// Keys and values, inserted in order.
        5 Array(elements: Vec<(Option<ConstExpr>, ConstExpr)>),
        /// If `fallback` is set and the name is not defined, its last segment is tried in the global namespace.
        6 Constant(name: Text, fallback: bool),
        /// The class may be `self` or `parent`.
        7 ClassConstant(class: Text, name: Text),
        /// Integers joined by `|`, as in builtins' defaults.
        8 BitOr(operands: Vec<ConstExpr>),
        /// What this function of the unit returns, run with no arguments in the declaring scope.
        9 Code(function: u32),
    }
}

record! {
    AttributeDecl {
        name: Text,
        /// Each with its name, if it has one.
        arguments: Vec<(Option<Text>, ConstExpr)>,
        /// The arguments that are not literals, each after its position, as PHP would print them.
        sources: Vec<(u32, Text)>,
        line: u32,
        /// What `#[DelayedTargetValidation]` put off until the attribute is instantiated.
        delayed_error: Option<Text>,
    }
}

record! {
    /// What only Reflection and rare messages read.
    Notes {
        doc_comment: Option<Text>,
        attributes: Vec<AttributeDecl>,
        /// A default or constant value that is not a literal, as PHP would print it.
        value_source: Option<Text>,
    }
}

record! {
    ParamDecl {
        name: Text,
        flags: u32,
        /// Includes null if the default makes it so.
        ty: Option<TypeDecl>,
        /// For Reflection and for builtins. A user function's own code computes its defaults.
        default: Option<Lazy<ConstExpr>>,
        notes: Option<Lazy<Notes>>,
    }
}

record! {
    /// What the code generator made of a body. A builtin has none of it but `entry`.
    Code {
        /// The uniform entry, counted from the table base. For a builtin method, its index among its class's entries.
        entry: u32,
        /// Bytes from the start of the frame to the end of its slots.
        frame_size: u32,
        caches: u32,
        /// A generator's second entry, `(frame, top of the stack, handle) -> status`, which runs to the next
        /// suspension or to the end. The handle is a small number that is the generator's own while it lives.
        resume_entry: u32,
    }
}

record! {
    /// The part of a function that a correct call does not need.
    Signature {
        params: Vec<ParamDecl>,
        return_type: Option<TypeDecl>,
        /// The name of each variable's slot: parameters, captured variables, then the rest. The compiler's own
        /// variables have empty names.
        variables: Vec<Text>,
        /// A closure's captured variables, each with whether it is bound by reference.
        captures: Vec<(Text, bool)>,
        /// Static variables with their initial values, where those are constant.
        statics: Vec<(Text, Option<ConstExpr>)>,
        line: u32,
        end_line: u32,
        notes: Option<Lazy<Notes>>,
    }
}

record! {
    FunctionDecl {
        /// A method's name has no class. A closure's is `{closure:…}`, a hook's `$name::get`, top-level code's empty.
        name: Text,
        flags: u32,
        /// Not counting a variadic parameter.
        param_count: u32,
        required_count: u32,
        /// See [`crate::layout::function::REF_MASK`].
        ref_mask: u32,
        /// Absent if the function is abstract.
        code: Option<Code>,
        signature: Lazy<Signature>,
    }
}

record! {
    PropertyDecl {
        name: Text,
        flags: u32,
        ty: Option<TypeDecl>,
        default: Option<ConstExpr>,
        /// Indices of functions, as in `ClassDecl::methods`. A set hook always declares its one parameter.
        get_hook: Option<u32>,
        set_hook: Option<u32>,
        line: u32,
        notes: Option<Lazy<Notes>>,
    }
}

record! {
    ConstantDecl {
        name: Text,
        flags: u32,
        ty: Option<TypeDecl>,
        /// For an enum case its backing value, or null.
        value: Option<ConstExpr>,
        line: u32,
        notes: Option<Lazy<Notes>>,
    }
}

choice! {
    TraitRule {
        0 Insteadof(winner: Text, method: Text, losers: Vec<Text>),
        1 Alias(source: Option<Text>, method: Text, alias: Option<Text>, flags: u32),
    }
}

record! {
    ClassDecl {
        /// An anonymous class has PHP's whole name for it, with the NUL byte and what follows.
        name: Text,
        flags: u32,
        parent: Option<Text>,
        /// As written. The runtime adds `Stringable`, `UnitEnum` and `BackedEnum`, and an enum's members.
        interfaces: Vec<Text>,
        traits: Vec<Text>,
        trait_rules: Vec<TraitRule>,
        backing_type: Option<TypeDecl>,
        constants: Vec<ConstantDecl>,
        /// Promoted properties included.
        properties: Vec<PropertyDecl>,
        /// Indices into `UnitDecl::functions`, or into `BuiltinClassDecl::functions`.
        methods: Vec<u32>,
        line: u32,
        end_line: u32,
        notes: Option<Lazy<Notes>>,
    }
}

record! {
    /// A warning or error that compilation found. The runtime raises it when the unit is loaded.
    Diagnostic {
        /// One of PHP's `E_*` levels. `E_PARSE` is thrown as a `ParseError`.
        level: u32,
        /// Whether an `E_COMPILE_ERROR` is thrown as a `CompileError`.
        throwable: bool,
        message: Text,
        line: u32,
    }
}

record! {
    /// A compiled file or `eval`. One that does not compile has only its path and diagnostics, the error last.
    UnitDecl {
        path: Text,
        diagnostics: Vec<Diagnostic>,
        /// Made of null, booleans, numbers, strings and arrays alone.
        literals: Vec<ConstExpr>,
        /// The top-level code first.
        functions: Vec<Lazy<FunctionDecl>>,
        classes: Vec<Lazy<ClassDecl>>,
        /// Lower-case names of the builtins that the code calls directly.
        builtins: Vec<Text>,
        /// Declared before the top-level code runs.
        hoisted_functions: Vec<u32>,
        /// Unconditional classes. Those that PHP would bind early are declared before the top-level code runs, and
        /// their `DeclareClass` then does nothing.
        hoisted_classes: Vec<u32>,
        /// The notes of `const` statements, for `DeclareConstant`.
        constant_notes: Vec<Lazy<Notes>>,
        halt_offset: Option<u32>,
    }
}

record! {
    BuiltinClassDecl {
        class: ClassDecl,
        functions: Vec<Lazy<FunctionDecl>>,
    }
}

choice! {
    /// What the compiler knows of a builtin.
    BuiltinDecl {
        0 Function(extension: Text, function: FunctionDecl),
        1 Class(extension: Text, class: Lazy<BuiltinClassDecl>),
        /// With its value, if that is the same in every run and reading it raises nothing.
        2 Constant(extension: Text, name: Text, value: Option<ConstExpr>),
    }
}
