//! Asking a server for work done ahead of requests, as [`phpc_abi::module::prepare`] describes it.

use super::service::{self, Argument, Request};

/// The address of the unit for a file, if there is one and the file has not changed.
pub(crate) fn find(path: &[u8]) -> Option<usize> {
    service::request(Request::FindPrepared, &mut [Argument::Bytes(path)]).ok().map(|address| address as usize)
}

/// Proposes that `export` be called with these bytes before later requests. Only a server listens.
pub fn suggest(export: &str, bytes: &[u8]) {
    service::request(Request::Suggest, &mut [Argument::Bytes(export.as_bytes()), Argument::Bytes(bytes)]).ok();
}

/// Defines such an export, which calls a function with the bytes that were suggested.
#[macro_export]
macro_rules! preparation {
    ($export:literal, $function:ident) => {
        const _: () = {
            #[unsafe(export_name = $export)]
            extern "C" fn export(length: usize) {
                $function($crate::os::prepared::suggested(length));
            }
        };
    };
}

#[doc(hidden)]
pub fn suggested(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    service::request(Request::TakeReply, &mut [Argument::Buffer(&mut bytes)]).expect("the host has a reply");
    bytes
}
