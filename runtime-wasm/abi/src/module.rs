//! The names that join a program module, the runtime and the host.
//!
//! A program module is one compiled PHP file. It imports only from [`RUNTIME`]. Its one data segment and its one
//! element segment are active, at the imported bases; the data segment may start past the base, after zeroes. It has
//! no exports and no start function, and defines no table and no global.

pub const RUNTIME: &str = "phpc";
pub const MEMORY: &str = "memory";
pub const TABLE: &str = "__indirect_function_table";
/// A table of `anyref` that holds suspended frames. It starts empty, and whoever stores in it grows it.
pub const FRAMES: &str = "frames";
/// The top of the runtime's shadow stack.
pub const STACK_POINTER: &str = "__stack_pointer";
/// An immutable `i32` global: the address of the unit's zeroed memory, a multiple of 16.
pub const MEMORY_BASE: &str = "memory_base";
/// An immutable `i32` global: the table index of the unit's first entry.
pub const TABLE_BASE: &str = "table_base";

/// Followed by an operation's function name, as in `op:dim_read`.
pub const OP_PREFIX: &str = "op:";
/// Followed by a builtin function's lower-case name: its uniform entry.
pub const ENTRY_PREFIX: &str = "call:";

/// Prefixes of the exports that only a `wasi:http` component has: its handler, and the allocator of its arguments.
pub const COMPONENT_PREFIXES: [&str; 2] = ["wasi:", "cabi_"];

/// Prefixes of the statics that describe builtins. Functions, classes and extensions follow in lower case, constants
/// and settings as they are written. The linker gathers the ones that a program can reach into [`BUILTIN_TABLES`].
pub const BUILTIN_PREFIXES: [&str; 5] = ["function:", "class:", "constant:", "ini:", "extension:"];

/// Followed by the name of a builtin function or a setting, a space and anything: a static that makes the linker keep
/// what it names.
pub const DEPENDENCY_PREFIX: &str = "uses:";

/// What a module may be without, so that the linker can leave out functions which others name but would never call.
pub mod feature {
    /// Followed by a feature, a space and anything: a function that is called only in a module with that feature.
    pub const ONLY_WITH_PREFIX: &str = "only-with:";
    /// Followed by a feature: a function that gives it to the module which keeps that function.
    pub const GIVES_PREFIX: &str = "gives:";

    /// An object can exist. Any call may make one, since it may throw.
    pub const OBJECTS: &str = "objects";
    /// The program declares a class.
    pub const CLASSES: &str = "classes";
    /// One of the program's files does not compile.
    pub const REJECTED_CODE: &str = "rejected-code";
}

/// A static of the runtime that the linker fills in: an address and a count for each of [`BUILTIN_PREFIXES`], then
/// for the compiled files, the embedded files and the symbolic links. A table of builtins has three words to a row (address of the
/// name, its length, address of the static), sorted by name. A table of files has four (address of the path, its
/// length, then the memory base and table base, or the address and length of the contents or target), sorted by path.
/// Last come the address and the length of the entry script's path, which are zero if there is no program.
pub const BUILTIN_TABLES: &str = "phpc_tables";

/// A compiled file by this name runs before the entry script.
pub const PRELUDE_PATH: &str = "phpc autoloader";

/// A custom section of the runtime: one encoded [`crate::decl::BuiltinDecl`] after another.
pub const BUILTINS_SECTION: &str = "phpc.builtins";

/// What a server calls between requests, to do once what each would otherwise do again. It then takes a snapshot of the
/// memory, which every request starts from. None of it runs PHP code, and no program can tell that it was done.
/// Only a module that holds the whole runtime exports these.
pub mod prepare {
    pub const PREFIX: &str = "prepare:";
    /// `() -> ()`: the last call before a snapshot.
    pub const FINISH: &str = "prepare:finish";
    /// `(bytes of memory) -> address`: links and decodes the unit that was compiled last.
    pub const UNIT: &str = "prepare:unit";
    /// `(length) -> ()`: decodes the module's own file whose path is the reply.
    pub const FILE: &str = "prepare:file";
    /// `(length) -> ()`: compiles the regular expression that is the reply.
    pub const PATTERN: &str = "prepare:pattern";
}

/// Stack switching, which Rust cannot express: the runtime imports it from [`fiber::MODULE`], and the linker supplies it.
pub mod fiber {
    pub const MODULE: &str = "phpc.fiber";
    /// `() -> i32`: whether this code was made resumable. If not, the other two trap.
    pub const SUPPORTED: &str = "supported";
    /// `(entry, stack pointer, handle) -> i32`: calls the table's `entry`, a `() -> ()`, on another shadow stack, or
    /// resumes the frames that are kept under `handle` if there are any. Returns whether it was suspended, in which
    /// case its frames are kept under `handle`, a small number.
    pub const RUN: &str = "run";
    /// `() -> ()`: returns from the innermost `run`.
    pub const SUSPEND: &str = "suspend";
    /// Globals that a resumable runtime exports, and resumable program modules import from [`super::RUNTIME`].
    pub const SITE: &str = "fiber:site";
    pub const CHAIN: &str = "fiber:chain";
    /// A table of `anyref` that it exports, with the frames that are kept under each handle.
    pub const WAITING: &str = "fiber:waiting";
}
