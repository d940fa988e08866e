//! PHP's operators on values.

mod arithmetic;
mod comparison;
mod increment;

pub(crate) use arithmetic::{assign_op, try_assign_op_in_place};
pub use arithmetic::{binary, bit_not, concat, numeric_shortcut, power};
pub use comparison::{compare, compare_floats, compare_strings, equal, identical, strings_equal};
pub(crate) use increment::{inc_dec, step_of, try_inc_dec_in_place};
pub use increment::{increment_alphanumeric, step};
