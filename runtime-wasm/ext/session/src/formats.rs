//! How `$_SESSION` is written as text.

use phpc_core::prelude::*;
use phpc_serialize::{Reader, Writer, serialize};

use crate::settings::SERIALIZE_HANDLER;

/// Of a name in [`Format::Binary`].
const LONGEST_NAME: u8 = 127;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// Each name, a bar, and the serialized value.
    Delimited,
    /// Each name after its length, and the serialized value.
    Binary,
    /// The serialized array.
    Whole,
}

impl Format {
    pub fn named(name: &Str) -> Option<Self> {
        match &*name.to_lowercase() {
            b"php" => Some(Self::Delimited),
            b"php_binary" => Some(Self::Binary),
            b"php_serialize" => Some(Self::Whole),
            _ => None,
        }
    }

    pub fn chosen() -> Option<Self> {
        Self::named(&SERIALIZE_HANDLER.text())
    }

    /// Gives nothing if there is nothing that it can write.
    pub fn encode(self, ctx: &mut Ctx, variables: Array) -> Result<Option<Str>> {
        if self == Self::Whole {
            return serialize(ctx, &variables.into()).map(Some);
        }
        let mut writer = Writer::new();
        for (key, value) in &variables {
            match key {
                Key::Int(number) => {
                    ctx.builtin_warning(text!("Skipping numeric key {}", number))?;
                    continue;
                }
                Key::Str(name) if self == Self::Binary && name.len() > LONGEST_NAME.into() => continue,
                Key::Str(name) if self == Self::Binary => writer.out.append(text!("{}{}", [name.len() as u8], name)),
                Key::Str(name) if name.contains(&b'|') => {
                    ctx.builtin_warning(text!("Failed to write session data. Data contains invalid key \"{}\"", name))?;
                    return Ok(None);
                }
                Key::Str(name) => writer.out.append(text!("{}|", name)),
            }
            writer.value(ctx, value)?;
        }
        Ok(Some(writer.finish()).filter(|text| !text.is_empty()))
    }

    fn take_name<'a>(self, reader: &mut Reader<'a>) -> Option<&'a [u8]> {
        let rest = reader.rest();
        let name = match self {
            Self::Binary => rest.get(1..=usize::from(rest[0] & LONGEST_NAME))?,
            _ => &rest[..rest.iter().position(|&byte| byte == b'|')?],
        };
        reader.offset += name.len() + 1;
        Some(name)
    }

    /// Puts the variables of a text in `$_SESSION` before any of them wakes up. Gives whether it was well formed.
    pub fn decode(self, ctx: &mut Ctx, text: &[u8], variables: &Ref) -> Result<bool> {
        if self == Self::Whole {
            let value = if text.is_empty() { None } else { Reader::run(ctx, text, |ctx, reader| reader.value(ctx))? };
            let is_sound = value.is_some() || text.is_empty();
            let value = value.map(Value::into_plain).filter(|value| !value.is_null());
            return variables.assign(ctx, value.unwrap_or_else(|| Array::new().into())).map(|()| is_sound);
        }
        Reader::run(ctx, text, |ctx, reader| {
            while !reader.rest().is_empty() {
                let Some(name) = self.take_name(reader) else { return Ok(false) };
                let Some(value) = reader.value(ctx)? else { return Ok(false) };
                if let Value::Array(variables) = variables.value_mut(ctx) {
                    variables.set(&name.into(), value);
                }
            }
            Ok(true)
        })
    }
}
