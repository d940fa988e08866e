//! Calls to the host's services, as [`phpc_abi::service`] describes them.

use phpc_abi::service::ARGUMENT_COUNT;
pub use phpc_abi::service::{Request, Service};

use super::{Errno, Result};

/// An argument of a request. The host writes only to a `Buffer`.
pub enum Argument<'a> {
    Number(i64),
    Bytes(&'a [u8]),
    Buffer(&'a mut [u8]),
}

#[inline]
fn table_index(service: Service) -> usize {
    // SAFETY: the word lies in the first page of memory, which nothing but the host writes to.
    unsafe { std::ptr::with_exposed_provenance::<usize>(service.address() as usize).read_volatile() }
}

#[inline]
pub fn offers(service: Service) -> bool {
    table_index(service) != 0
}

/// Fails with [`Errno::NOSYS`] if the host does not offer the request's service.
#[inline]
pub fn request(request: Request, arguments: &mut [Argument<'_>]) -> Result<i64> {
    call(table_index(request.service()), request, arguments)
}

fn span(address: usize, length: usize) -> i64 {
    (address as i64) << 32 | length as i64
}

#[inline(never)]
fn call(index: usize, request: Request, arguments: &mut [Argument<'_>]) -> Result<i64> {
    if index == 0 {
        return Err(Errno::NOSYS);
    }
    let mut words = [0; ARGUMENT_COUNT];
    for (word, argument) in words.iter_mut().zip(arguments) {
        *word = match argument {
            Argument::Number(number) => *number,
            Argument::Bytes(bytes) => span(bytes.as_ptr().expose_provenance(), bytes.len()),
            Argument::Buffer(buffer) => span(buffer.as_mut_ptr().expose_provenance(), buffer.len()),
        };
    }
    // SAFETY: in Wasm a function pointer is a table index, and the host put a function of this type there.
    let service = unsafe { std::mem::transmute::<usize, extern "C" fn(Request, *const i64) -> i64>(index) };
    match service(request, words.as_ptr()) {
        error @ ..0 => Err(Errno(-error as u16)),
        number => Ok(number),
    }
}

/// Makes a request that replies with bytes.
pub fn reply(question: Request, arguments: &mut [Argument<'_>]) -> Result<Vec<u8>> {
    take_reply(request(question, arguments)? as usize)
}

fn take_reply(length: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    request(Request::TakeReply, &mut [Argument::Buffer(&mut bytes)])?;
    Ok(bytes)
}

/// Makes a request that replies, and during which the host may send messages, each of which `answer` answers. The
/// request's last two arguments are the callback and its argument.
pub fn converse(
    question: Request,
    [first, second]: [&[u8]; 2],
    answer: &mut dyn FnMut(&[u8]) -> Vec<u8>,
) -> Result<Vec<u8>> {
    struct Conversation<'a> {
        answer: &'a mut dyn FnMut(&[u8]) -> Vec<u8>,
        /// The host reads it after the callback has returned.
        last_answer: Vec<u8>,
    }

    extern "C" fn callback(conversation: &mut Conversation<'_>, length: usize) -> i64 {
        let message = take_reply(length).unwrap_or_default();
        // The host's frames lie below this one, and cannot be suspended.
        conversation.last_answer = crate::fiber::without_switching(|| (conversation.answer)(&message));
        span(conversation.last_answer.as_ptr().expose_provenance(), conversation.last_answer.len())
    }

    let mut conversation = Conversation { answer, last_answer: Vec::new() };
    let [callback, argument] = [(callback as *const ()).addr(), (&raw mut conversation).expose_provenance()]
        .map(|address| Argument::Number(address as i64));
    reply(question, &mut [Argument::Bytes(first), Argument::Bytes(second), callback, argument])
}

/// Splits texts that each end with a zero byte.
pub fn texts(bytes: &[u8]) -> Vec<Vec<u8>> {
    bytes.split_inclusive(|&byte| byte == 0).map(|text| text[..text.len() - 1].to_vec()).collect()
}

/// Splits a reply that is made of 64-bit words.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = i64> {
    bytes.as_chunks().0.iter().map(|word| i64::from_le_bytes(*word))
}
