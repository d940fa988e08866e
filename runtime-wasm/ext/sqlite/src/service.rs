//! Requests to the host, as [`phpc_core::abi::sqlite`] describes them.

use phpc_core::abi::sqlite::{Call, Datum, MAX_NESTING, decode, encode};
use phpc_core::os::service::{self, Request};
use phpc_core::os::{self, Errno};
use phpc_core::prelude::*;

#[derive(Default)]
pub struct Reply(Vec<u8>);

impl Reply {
    pub fn data(&self) -> impl Iterator<Item = Datum<'_>> {
        decode(&self.0)
    }

    /// Zero if there is none.
    pub fn number(&self, index: usize) -> i64 {
        if let Some(Datum::Int(number)) = self.data().nth(index) { number } else { 0 }
    }

    pub fn text(&self, index: usize) -> Option<Str> {
        self.data().nth(index).and_then(text_in)
    }

    pub fn handle(&self, index: usize) -> Option<Handle> {
        Some(self.number(index)).filter(|&number| number != 0).map(Handle)
    }
}

pub fn text_in(datum: Datum<'_>) -> Option<Str> {
    if let Datum::Text(text) | Datum::Blob(text) = datum { Some(text.into()) } else { None }
}

pub fn value_of(datum: Datum<'_>) -> Value {
    match datum {
        Datum::Null => Value::Null,
        Datum::Int(number) => number.into(),
        Datum::Float(number) => number.into(),
        Datum::Text(bytes) | Datum::Blob(bytes) => bytes.into(),
    }
}

/// Dropping it releases what it stands for.
pub struct Handle(i64);

impl Handle {
    pub fn datum(&self) -> Datum<'static> {
        Datum::Int(self.0)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        send_quietly(Call::Release, self);
    }
}

pub fn send(
    call: Call,
    handle: Option<&Handle>,
    arguments: &[Datum<'_>],
    answer: &mut dyn FnMut(&[u8]) -> Vec<u8>,
) -> os::Result<Reply> {
    let head = [Datum::Int(call as i64)].into_iter().chain(handle.map(Handle::datum));
    let message = encode(head.chain(arguments.iter().copied()));
    service::converse(Request::CallSqlite, [&message, &os::fs::system_path(b".")], answer).map(Reply)
}

/// For where no PHP code may run. Callbacks fail, and what the host refuses is put off until the program ends.
pub fn send_quietly(call: Call, handle: &Handle) {
    _ = send(call, Some(handle), &[], &mut |_| Vec::new());
}

pub fn refusal(ctx: &mut Ctx, error: Errno) -> Thrown {
    ctx.error(match error {
        Errno::NOSYS => text!("SQLite is a service of phpc, which this engine lacks: run the module with phpc"),
        Errno::BUSY => text!("A callback cannot use what SQLite is in the middle of"),
        Errno::LOOP => text!("SQLite's callbacks are nested more than {} deep", MAX_NESTING),
        _ => text!("SQLite failed: {}", error.message()),
    })
}
