//! The general form of each operation in [`phpc_abi::ops`]. [`export`] gives the convention for their signatures.

mod arguments;
mod arrays;
mod calls;
mod exceptions;
mod export;
mod frames;
mod generators;
mod loading;
mod operators;
mod primitives;
mod scopes;
mod variables;

use self::arguments::*;
use self::arrays::*;
use self::calls::*;
use self::exceptions::*;
use self::frames::*;
use self::generators::*;
use self::loading::*;
use self::operators::*;
use self::scopes::*;
use self::variables::*;
use crate::class::ops::*;
use crate::dimensions::read::*;
use crate::dimensions::write::*;
use crate::iteration::{iter_end, iter_key, iter_next, iter_start, iter_start_by_ref, iter_value};
use crate::property::ops::*;
use crate::property::static_ops::*;
use crate::types::ops::*;
