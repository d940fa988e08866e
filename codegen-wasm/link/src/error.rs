//! Why linking failed. Every input is our own output, so each cause but the size is a bug of ours.

use std::fmt;

#[derive(Debug)]
pub enum Error {
    /// A module does not keep to [`phpc_abi::module`].
    Malformed(String),
    /// A program module imports this, and the runtime lacks it.
    Unresolved(String),
    /// The result does not validate.
    Invalid { cause: String, culprit: Option<String> },
    /// The program's data does not fit in a 32-bit memory.
    TooLarge,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn malformed<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Malformed(cause.into()))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(cause) => write!(f, "internal compiler error: cannot link: {cause}"),
            Self::Unresolved(name) => write!(f, "internal compiler error: the runtime has no `{name}`"),
            Self::Invalid { cause, culprit: Some(culprit) } => {
                write!(f, "internal compiler error: invalid WebAssembly in {culprit}: {cause}")
            }
            Self::Invalid { cause, culprit: None } => {
                write!(f, "internal compiler error: invalid WebAssembly: {cause}")
            }
            Self::TooLarge => write!(f, "the program and its embedded files are too large for one module"),
        }
    }
}

impl std::error::Error for Error {}

impl From<wasmparser::BinaryReaderError> for Error {
    fn from(error: wasmparser::BinaryReaderError) -> Self {
        Self::Malformed(error.to_string())
    }
}
