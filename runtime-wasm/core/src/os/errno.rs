/// An error of the operating system, by its Linux number, which PHP programs see in messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub u16);

macro_rules! errors {
    ($($name:ident $number:literal $wasi:ident $message:literal;)*) => {
        impl Errno {
            $(pub const $name: Self = Self($number);)*
            /// Linux's `ENODATA`, which no call on a path gives.
            pub const NOT_EMBEDDED: Self = Self(61);

            pub fn message(self) -> &'static str {
                match self {
                    $(Self::$name => $message,)*
                    Self::NOT_EMBEDDED => {
                        "The file was compiled into this module without its text: build it with --embed"
                    }
                    _ => "Unknown error",
                }
            }
        }

        impl From<wasip1::Errno> for Errno {
            fn from(error: wasip1::Errno) -> Self {
                match error {
                    $(wasip1::$wasi => Self::$name,)*
                    wasip1::ERRNO_NOTCAPABLE => Self::ACCES,
                    _ => Self::IO,
                }
            }
        }
    };
}

errors! {
    PERM 1 ERRNO_PERM "Operation not permitted";
    NOENT 2 ERRNO_NOENT "No such file or directory";
    SRCH 3 ERRNO_SRCH "No such process";
    INTR 4 ERRNO_INTR "Interrupted system call";
    IO 5 ERRNO_IO "Input/output error";
    NXIO 6 ERRNO_NXIO "No such device or address";
    TOOBIG 7 ERRNO_2BIG "Argument list too long";
    NOEXEC 8 ERRNO_NOEXEC "Exec format error";
    BADF 9 ERRNO_BADF "Bad file descriptor";
    CHILD 10 ERRNO_CHILD "No child processes";
    AGAIN 11 ERRNO_AGAIN "Resource temporarily unavailable";
    NOMEM 12 ERRNO_NOMEM "Cannot allocate memory";
    ACCES 13 ERRNO_ACCES "Permission denied";
    FAULT 14 ERRNO_FAULT "Bad address";
    BUSY 16 ERRNO_BUSY "Device or resource busy";
    EXIST 17 ERRNO_EXIST "File exists";
    XDEV 18 ERRNO_XDEV "Invalid cross-device link";
    NODEV 19 ERRNO_NODEV "No such device";
    NOTDIR 20 ERRNO_NOTDIR "Not a directory";
    ISDIR 21 ERRNO_ISDIR "Is a directory";
    INVAL 22 ERRNO_INVAL "Invalid argument";
    NFILE 23 ERRNO_NFILE "Too many open files in system";
    MFILE 24 ERRNO_MFILE "Too many open files";
    NOTTY 25 ERRNO_NOTTY "Inappropriate ioctl for device";
    TXTBSY 26 ERRNO_TXTBSY "Text file busy";
    FBIG 27 ERRNO_FBIG "File too large";
    NOSPC 28 ERRNO_NOSPC "No space left on device";
    SPIPE 29 ERRNO_SPIPE "Illegal seek";
    ROFS 30 ERRNO_ROFS "Read-only file system";
    MLINK 31 ERRNO_MLINK "Too many links";
    PIPE 32 ERRNO_PIPE "Broken pipe";
    NAMETOOLONG 36 ERRNO_NAMETOOLONG "File name too long";
    NOLCK 37 ERRNO_NOLCK "No locks available";
    NOSYS 38 ERRNO_NOSYS "Function not implemented";
    NOTEMPTY 39 ERRNO_NOTEMPTY "Directory not empty";
    LOOP 40 ERRNO_LOOP "Too many levels of symbolic links";
    OVERFLOW 75 ERRNO_OVERFLOW "Value too large for defined data type";
    ILSEQ 84 ERRNO_ILSEQ "Invalid or incomplete multibyte or wide character";
    NOTSUP 95 ERRNO_NOTSUP "Operation not supported";
    CONNRESET 104 ERRNO_CONNRESET "Connection reset by peer";
    DQUOT 122 ERRNO_DQUOT "Disk quota exceeded";
}
