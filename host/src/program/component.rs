//! A `wasi:http` component around a linked module.

use anyhow::{Context, Result};
use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME as WASI, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER as ADAPTER,
};
use wasm_encoder::{CustomSection, Section};
use wasmparser::{Parser, Payload};
use wit_component::ComponentEncoder;

use crate::runtime;

/// How the names of the sections begin in which the runtime's bindings describe their interfaces.
const INTERFACES: &str = "component-type";

pub fn wrap(mut module: Vec<u8>) -> Result<Vec<u8>> {
    for payload in Parser::new(0).parse_all(runtime::wasm()) {
        if let Payload::CustomSection(section) = payload?
            && section.name().starts_with(INTERFACES)
        {
            CustomSection { name: section.name().into(), data: section.data().into() }.append_to(&mut module);
        }
    }
    let encode = || ComponentEncoder::default().validate(true).module(&module)?.adapter(WASI, ADAPTER)?.encode();
    encode().context("internal compiler error: cannot make a component")
}
