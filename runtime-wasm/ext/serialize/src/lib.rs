//! PHP's own format for values: `serialize` and `unserialize`.
//!
//! Values are numbered as they are written, so that an object or a reference that recurs is written as its number.
//! Calls that a `Serializable` method makes go on with the numbering of the call that they are inside.

#![forbid(unsafe_code)]

mod incomplete;
mod options;
mod reader;
mod restoring;
mod session;
mod writer;

use phpc_core::prelude::*;

use crate::options::Options;
pub use crate::reader::Reader;
pub use crate::writer::Writer;

#[php_function("serialize(mixed $value): string")]
pub fn serialize(ctx: &mut Ctx, value: &Value) -> Result<Str> {
    let mut writer = Writer::new();
    writer.value(ctx, value)?;
    Ok(writer.finish())
}

#[php_function("unserialize(string $data, array $options = []): mixed", looks_up_names)]
fn unserialize(ctx: &mut Ctx, data: &[u8], options: Option<&Array>) -> Result<Value> {
    let options = options.map(|options| Options::parse(ctx, options)).transpose()?;
    if data.is_empty() {
        return Ok(false.into());
    }
    let value = Reader::with_options(ctx, data, options, |ctx, reader| {
        let value = reader.value(ctx)?;
        let place = || text!("at offset {} of {} bytes", reader.offset, data.len());
        if value.is_none() {
            ctx.builtin_warning(text!("Error {}", place()))?;
        } else if reader.offset < data.len() {
            ctx.builtin_warning(text!("Extra data starting {}", place()))?;
        }
        Ok(value)
    })?;
    Ok(value.map_or(false.into(), Value::into_plain))
}

/// Throws unless objects of the class may go through `process`.
fn check_serializable(ctx: &mut Ctx, class: Class, process: &str) -> Result<()> {
    use phpc_core::abi::decl::flag;
    if class.has(flag::NOT_SERIALIZABLE | flag::ANONYMOUS) {
        return Err(ctx.throw(&EXCEPTION, text!("{} of '{}' is not allowed", process, class.display_name())));
    }
    Ok(())
}
