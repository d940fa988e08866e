//! Code that a program generates often differs from run to run only in names, such as that of a mock or a template.
//! Those are in a module's data. So the native code of an `eval` is cached by the rest of the module.

use anyhow::{Context, Result};
use phpc_engine::{Engine, Unit};
use wasm_encoder::{Module, RawSection};
use wasmparser::{Parser, Payload};

use super::{Compiled, UNITS, entry};
use crate::cache::Key;

/// `key` stands for the source. Its entry has the key of the native code, and then the data.
pub fn load(engine: &Engine, key: Key, compile: impl FnOnce() -> Result<Compiled>) -> Result<Unit> {
    let known = key.stored().and_then(|stored| {
        let (code, data) = stored.split_at_checked(blake3::OUT_LEN)?;
        Some((Key::decode_list(UNITS, code).first()?.stored()?, data.to_vec()))
    });
    let (code, data) = match known {
        Some(known) => known,
        None => {
            let mut compiled = compile()?;
            let Parts { code, nameless, data } = split(&compiled.wasm)?;
            let code_key =
                Key::new(UNITS, &[&engine.identity().to_le_bytes(), &compiled.table_size.to_le_bytes(), &nameless]);
            compiled.wasm = code;
            let code = code_key.read(|| compiled.into_entry(engine))?;
            key.write(&[Key::encode_list(&[code_key]), data.clone()].concat());
            (code, data)
        }
    };
    let memory_size = u32::try_from(data.len()).context("the code is too large")?;
    Ok(Unit { memory_size, data: data.into(), ..entry::decode(engine, &code)? })
}

struct Parts {
    code: Vec<u8>,
    /// The same without the names of functions, which only a profile shows.
    nameless: Vec<u8>,
    data: Vec<u8>,
}

fn split(wasm: &[u8]) -> Result<Parts> {
    let (mut code, mut nameless, mut data) = (Module::new(), Module::new(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        if let Payload::DataSection(segments) = payload {
            segments.into_iter().try_for_each(|segment| segment.map(|segment| data.extend(segment.data)))?;
        } else if let Some((id, range)) = payload.as_section() {
            let section = RawSection { id, data: &wasm[range] };
            code.section(&section);
            if !matches!(payload, Payload::CustomSection(custom) if custom.name() == "name") {
                nameless.section(&section);
            }
        }
    }
    Ok(Parts { code: code.finish(), nameless: nameless.finish(), data })
}
