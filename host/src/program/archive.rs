//! The sources that a module carries if it may compile PHP as it runs. Code from another version of the compiler
//! would not fit its runtime, so that version builds the module again from them.
//!
//! The section is a deflated run of records: a kind, then two strings, each after its length in four bytes. Every
//! version must be able to read it.

use anyhow::{Context, Result, bail};
use wasm_encoder::{CustomSection, Section};
use wasmparser::{Parser, Payload};

use super::{Program, Script, Settings, in_parallel};
use crate::cache::Key;
use crate::{bundle, compiler, runtime};

const SECTION: &str = "phpc.sources";
const COMPRESSION_LEVEL: u8 = 6;
/// No module's memory could hold more.
const MAX_SIZE: usize = 1 << 31;

const SCRIPT: u8 = b's';
const EMBEDDED: u8 = b'e';
const LINK: u8 = b'l';
const FIBERS: u8 = b'f';

pub fn append(wasm: &mut Vec<u8>, program: &Program, settings: Settings) {
    let mut records = Vec::new();
    let mut add = |kind: u8, strings: [&[u8]; 2]| {
        records.push(kind);
        strings.iter().for_each(|string| records.extend([&(string.len() as u32).to_le_bytes(), *string].concat()));
    };
    program.scripts.iter().for_each(|script| add(SCRIPT, [&script.path, &script.code]));
    program.embedded.iter().for_each(|(path, contents)| add(EMBEDDED, [path, contents]));
    program.links.iter().for_each(|(path, target)| add(LINK, [path, target]));
    if settings.fibers {
        add(FIBERS, [b"", b""]);
    }
    let data = miniz_oxide::deflate::compress_to_vec(&records, COMPRESSION_LEVEL);
    CustomSection { name: SECTION.into(), data: data.into() }.append_to(wasm);
}

fn take_string(records: &mut &[u8]) -> Option<Vec<u8>> {
    let length = u32::from_le_bytes(records.split_off(..4)?.try_into().ok()?);
    records.split_off(..length as usize).map(<[u8]>::to_vec)
}

/// The module as this compiler builds it, if it carries its sources.
pub fn rebuild(wasm: &[u8]) -> Result<Option<Vec<u8>>> {
    let section = Parser::new(0).parse_all(wasm).map_while(Result::ok).find_map(|payload| match payload {
        Payload::CustomSection(section) if section.name() == SECTION => Some(section.data()),
        _ => None,
    });
    let Some(section) = section else { return Ok(None) };
    let key = Key::new("rebuilt", &[section, &compiler::version(), runtime::version().as_bytes()]);
    key.read(|| build(section)).map(Some)
}

fn build(section: &[u8]) -> Result<Vec<u8>> {
    let damaged = "damaged: its sources cannot be read";
    let records = miniz_oxide::inflate::decompress_to_vec_with_limit(section, MAX_SIZE).ok().context(damaged)?;

    let mut program = Program { includes_others: true, ..Program::default() };
    let mut settings = Settings { optimize: true, fibers: false, names: false, native: true, handles_http: false };
    let (mut rest, mut sources) = (&records[..], Vec::new());
    while let Some(&kind) = rest.split_off_first() {
        let (path, contents) = take_string(&mut rest).zip(take_string(&mut rest)).context(damaged)?;
        match kind {
            SCRIPT => sources.push((path, contents)),
            EMBEDDED => drop(program.embedded.insert(path, contents)),
            LINK => drop(program.links.insert(path, contents)),
            FIBERS => settings.fibers = true,
            _ => bail!("built by a later version of phpc"),
        }
    }
    program.scripts = in_parallel(sources, "Reading", |(path, code)| Script::new(path, code))?;
    let mut wasm = program.link(settings)?;
    bundle::stamp(&mut wasm);
    Ok(wasm)
}
