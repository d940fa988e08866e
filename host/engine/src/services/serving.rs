//! What differs for a program that serves a request. It shares the process with others, so it has standard streams,
//! a working directory and a creation mask of its own.

use std::io;
use std::time::Instant;

use bytes::Bytes;
use phpc_abi::service::Request;
use rustix::io::Errno;

use super::{Answer, Arguments};
use crate::Exchange;
use crate::process::State;

/// Most programs only read the mask, by setting it twice.
const USUAL_MASK: i64 = 0o022;

#[derive(Default)]
pub(crate) struct Serving {
    mask: Option<i64>,
    /// What the program has written since it said that it is ending.
    pub last_output: Option<Vec<u8>>,
}

/// Whether the program can neither change a file in this way, nor wait for another program to.
fn only_looks(request: Request) -> bool {
    use Request::*;
    matches!(request, TakeReply | Settings | StackBudget | WorkingDirectory | SetTimeLimit | FindPrepared | Suggest)
        || matches!(request, Status | Access | RealPath | IsTerminal)
}

/// Comes after each call of a service. From then on, the program must see what it has done or waited for.
pub(super) fn note_call(request: Request, state: &mut State) {
    if let Some(exchange) = state.exchange.as_mut().filter(|_| !only_looks(request)) {
        exchange.fresh_until = Instant::now();
    }
}

/// Gives nothing for a request that is to be served as for any program.
pub(super) fn serve(
    request: Request,
    arguments: &mut Arguments<'_>,
    exchange: &mut Exchange,
    Serving { mask, last_output }: &mut Serving,
) -> io::Result<Option<Answer>> {
    Ok(Some(match (request, arguments.number(0)) {
        (Request::Read, 0) => {
            let buffer = arguments.buffer(1)?;
            let part = exchange.input.split_to(buffer.len().min(exchange.input.len()));
            buffer[..part.len()].copy_from_slice(&part);
            Answer::Number(part.len() as i64)
        }
        (Request::Write, 1) => {
            let bytes = arguments.bytes(1)?;
            match last_output {
                Some(last) if last.is_empty() => last.extend(bytes),
                Some(last) => (exchange.output)([&std::mem::take(last), bytes].concat().into())?,
                None => (exchange.output)(Bytes::copy_from_slice(bytes))?,
            }
            Answer::Number(bytes.len() as i64)
        }
        (Request::Ending, _) => Answer::from(_ = last_output.get_or_insert_default()),
        (Request::Close | Request::IsTerminal | Request::SetBlocking, 0..=2) => Answer::Number(0),
        (Request::WorkingDirectory, _) => Answer::path(exchange.working_directory.clone()),
        // The runtime then keeps the directory itself.
        (Request::ChangeDirectory, _) => return Err(Errno::NOSYS.into()),
        (Request::Nice, _) => return Err(Errno::PERM.into()),
        (Request::SetCreationMask, new) => Answer::Number(mask.replace(new & 0o777).unwrap_or(USUAL_MASK)),
        (Request::Open | Request::MakeDirectory, _) => {
            let mode = if request == Request::Open { 2 } else { 1 };
            arguments.set_number(mode, arguments.number(mode) & !mask.unwrap_or(0));
            return Ok(None);
        }
        _ => return Ok(None),
    }))
}
