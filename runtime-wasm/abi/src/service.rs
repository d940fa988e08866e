//! What `phpc` offers a running program beyond WASI.
//!
//! A module imports only WASI, so a service is not an import. The host appends a function to the module's table and
//! writes its index to the service's [`Service::address`]. On another engine that word stays zero.
//!
//! The function takes a [`Request`] and the address of [`ARGUMENT_COUNT`] 64-bit words. Bytes take one word: their
//! address in the high half and their length in the low. It returns a number, or a negated Linux error number. A request
//! that *replies* returns a length, and the runtime fetches that many bytes with [`Request::TakeReply`].

pub const ARGUMENT_COUNT: usize = 6;

/// The size of the stack that Rust code uses in linear memory. It comes first there, and grows down.
pub const SHADOW_STACK_SIZE: u32 = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// Settings and limits.
    Session,
    /// `include` and `eval`.
    Compiler,
    /// The user's own rights over files and processes. A sandbox withholds it.
    System,
    /// Databases, in the files that the program has a right to.
    Sqlite,
}

impl Service {
    pub const fn address(self) -> u32 {
        64 + 4 * self as u32
    }
}

macro_rules! requests {
    ($($service:ident { $($(#[$doc:meta])* $name:ident,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum Request { $($($(#[$doc])* $name,)*)* }

        impl Request {
            pub fn from_number(number: u32) -> Option<Self> {
                [$($(Self::$name,)*)*].get(number as usize).copied()
            }

            #[inline]
            pub const fn service(self) -> Service {
                match self { $($(Self::$name)|* => Service::$service,)* }
            }
        }
    };
}

requests! {
    Session {
        /// `(buffer)`
        TakeReply,
        /// Replies with the keys and values of `-d`, each ended by a zero byte.
        Settings,
        /// Gives the bytes of PHP frames that the native stack has room for.
        StackBudget,
        /// Replies with the directory that relative paths start from.
        WorkingDirectory,
        /// `(seconds)` of processor time from now, or zero for no limit.
        SetTimeLimit,
    }
    Compiler {
        /// Compiles the script that `phpc run` was given. Gives the bytes of memory that the unit needs.
        CompileEntry,
        /// `(source, path, is eval)`. Gives the bytes of memory that the unit needs.
        Compile,
        /// `(memory base)`. Instantiates what was compiled last, and gives its table base.
        Link,
        /// Puts resumable code in place of all that is in the table. Gives whether that can be done for this module.
        MakeResumable,
    }
    System {
        /// `(path, open flags, mode)`. Gives a descriptor.
        Open,
        /// `(descriptor)`
        Close,
        /// `(descriptor)`
        Duplicate,
        /// `(descriptor, buffer)`
        Read,
        /// `(descriptor, bytes)`
        Write,
        /// `(descriptor, offset, whence)`
        Seek,
        /// `(descriptor, length)`
        Truncate,
        /// `(descriptor, data only)`
        Sync,
        /// `(descriptor, operation)`, as `flock` takes them.
        Lock,
        /// `(descriptor)`
        IsTerminal,
        /// `(descriptor, blocking)`
        SetBlocking,
        /// `(buffer of pollfd, microseconds or -1)`
        Poll,
        /// `(descriptor)`. Replies with the 13 numbers of PHP's `stat`, as 64-bit words.
        DescriptorStatus,
        /// `(path, follow links)`. Replies likewise.
        Status,
        /// `(path, mode)`, as `access` takes them.
        Access,
        /// `(path)`. Replies.
        RealPath,
        /// `(path)`. Replies.
        ReadLink,
        /// `(path)`. Replies with the names, each ended by a zero byte.
        ListDirectory,
        /// `(path, mode)`
        MakeDirectory,
        /// `(path)`
        RemoveDirectory,
        /// `(path)`
        ChangeDirectory,
        /// `(path)`
        Unlink,
        /// `(from, to)`
        Rename,
        /// `(target, link)`
        HardLink,
        /// `(target, link)`
        SymbolicLink,
        /// `(path, mode)`
        ChangeMode,
        /// `(path, user or -1, group or -1, follow links)`
        ChangeOwner,
        /// `(path, accessed, modified)`, in seconds.
        SetTimes,
        /// `(mask)`. Gives the one before.
        SetCreationMask,
        /// `(path, free)`. Gives the free or the total bytes of its file system.
        DiskSpace,
        /// `(name, is group)`. Gives its number.
        AccountNumber,
        /// `(number)`. Replies with the user's name.
        UserName,
        /// `(kind)`, one of [`channel`]. Gives the reading end in the high half and the writing end in the low.
        Pipe,
        /// `(arguments, environment, directory, descriptors)`. The first two are texts ended by zero bytes; the last
        /// is pairs of 32-bit words, the child's number and then ours. Gives the process's number.
        Spawn,
        /// `(process, block)`. Gives the status of `waitpid`, or fails with `EAGAIN` while it runs.
        Wait,
        /// `(process, signal)`
        Kill,
        /// `(increment)`
        Nice,
        /// Replies with the numbers of the process, its parent, and its real and effective user and group.
        Identity,
        /// Replies with the five fields of `uname`, each ended by a zero byte.
        SystemName,
        /// `(of children)`. Replies with the 18 words of `struct rusage`.
        ResourceUsage,
        /// Replies with the path of the running executable.
        Executable,
    }
    Session {
        /// `(path)`, or nothing for the entry script. Gives what [`crate::module::prepare::UNIT`] gave for that file,
        /// unless the file has changed since.
        FindPrepared,
        /// `(export, bytes)`. A server may call that function of [`crate::module::prepare`] before later requests.
        Suggest,
    }
    Sqlite {
        /// `(message, directory, callback, its argument)`, as [`crate::sqlite`] describes them. Replies.
        CallSqlite,
    }
    Session {
        /// `(absolute path, mode)`. Creates the file if need be, waits until it has it locked, and gives the lock's number.
        LockFile,
        /// `(lock)`
        UnlockFile,
        /// Says that no more PHP will run, so a server may send what is still written together with the response's end.
        Ending,
    }
}

/// What [`Request::Pipe`] makes.
pub mod channel {
    pub const PIPE: i64 = 0;
    pub const SOCKETS: i64 = 1;
    /// A pseudoterminal, whose master comes first.
    pub const TERMINAL: i64 = 2;
}

/// The flags of [`Request::Open`].
pub mod open {
    pub const READ: u32 = 1;
    pub const WRITE: u32 = 2;
    pub const CREATE: u32 = 4;
    pub const EXCLUSIVE: u32 = 8;
    pub const TRUNCATE: u32 = 16;
    pub const APPEND: u32 = 32;
    pub const NON_BLOCKING: u32 = 64;
}
