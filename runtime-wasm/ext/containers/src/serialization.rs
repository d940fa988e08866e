//! What the containers share of serializing: their old formats, which are values with marks between them, and the
//! restoring of properties.

use phpc_core::abi::decl::flag;
use phpc_core::prelude::*;
use phpc_core::property::unmangle;
use phpc_spl::UNEXPECTED_VALUE_EXCEPTION;

pub const ILL_TYPED: &str = "Incomplete or ill-typed serialization data";

pub struct Writer(phpc_serialize::Writer);

impl Writer {
    pub fn new() -> Self {
        Self(phpc_serialize::Writer::new())
    }

    pub fn text(&mut self, text: &str) {
        self.0.out.append(text);
    }

    pub fn value_after(&mut self, ctx: &mut Ctx, mark: &str, value: &Value) -> Result<()> {
        self.text(mark);
        self.0.value(ctx, value)
    }

    pub fn finish(self) -> Str {
        self.0.finish()
    }
}

pub struct Reader<'a, 'data>(&'a mut phpc_serialize::Reader<'data>);

impl Reader<'_, '_> {
    /// `read` gives false where the data is malformed.
    pub fn run(ctx: &mut Ctx, data: &[u8], read: impl FnOnce(&mut Ctx, &mut Reader) -> Result<bool>) -> Result<()> {
        phpc_serialize::Reader::run(ctx, data, |ctx, reader| {
            if read(ctx, &mut Reader(reader))? {
                return Ok(());
            }
            Err(ctx
                .throw(&UNEXPECTED_VALUE_EXCEPTION, text!("Error at offset {} of {} bytes", reader.offset, data.len())))
        })
    }

    pub fn eat(&mut self, mark: &str) -> bool {
        mark.bytes().all(|byte| self.0.eat(&[byte]))
    }

    pub fn sees_any_of(&self, bytes: &[u8]) -> bool {
        self.0.rest().first().is_some_and(|next| bytes.contains(next))
    }

    pub fn is_at_end(&self) -> bool {
        self.0.rest().is_empty()
    }

    pub fn value_after(&mut self, ctx: &mut Ctx, mark: &str) -> Result<Option<Value>> {
        Ok(if self.eat(mark) { self.0.value(ctx)?.map(Value::into_plain) } else { None })
    }
}

/// Sets properties by their mangled names.
pub fn restore_properties(ctx: &mut Ctx, object: &Object, properties: &Array) -> Result<()> {
    let class = object.class();
    for (key, value) in properties {
        let mangled = key.to_str();
        let name = Str::from(unmangle(&mangled).1);
        let declared = class.slot_properties().iter().copied().find(|property| property.key == key);
        match declared.or_else(|| class.property(&name).filter(|property| !property.is(flag::STATIC | flag::VIRTUAL))) {
            Some(property) => ctx.restore_property(object, property, value.clone())?,
            None => {
                if !class.has(flag::ALLOW_DYNAMIC_PROPERTIES) {
                    ctx.deprecated(text!(
                        "Creation of dynamic property {}::${} is deprecated",
                        class.display_name(),
                        name
                    ))?;
                }
                object.set_dynamic(mangled, value.clone());
            }
        }
    }
    Ok(())
}
