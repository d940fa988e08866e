//! The body of a response.

use std::io;
use std::mem::take;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hyper::body::Frame;
use tokio::fs::File;
use tokio::io::{AsyncRead, ReadBuf};

use crate::server::workers::{Event, Reply};

const FILE_PIECE: usize = 128 << 10;

pub enum Rest {
    Nothing,
    Script(Reply),
    File(File, Vec<u8>),
}

pub struct Body {
    pub start: Bytes,
    pub rest: Rest,
}

impl From<Bytes> for Body {
    fn from(start: Bytes) -> Self {
        Self { start, rest: Rest::Nothing }
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let start = take(&mut self.start);
        let piece = match &mut self.rest {
            _ if !start.is_empty() => Some(start),
            Rest::Nothing => None,
            Rest::Script(reply) => match ready!(reply.poll_next(context)) {
                Event::Output(bytes) => Some(bytes),
                Event::End => None,
                // The connection is cut, so that the client does not take part of a page for all of it.
                Event::Failure => return Poll::Ready(Some(Err(io::Error::other("the script broke off")))),
            },
            Rest::File(file, buffer) => {
                buffer.resize(FILE_PIECE, 0);
                let mut buffer = ReadBuf::new(buffer);
                ready!(Pin::new(file).poll_read(context, &mut buffer))?;
                Some(Bytes::copy_from_slice(buffer.filled())).filter(|piece| !piece.is_empty())
            }
        };
        Poll::Ready(piece.map(|piece| Ok(Frame::data(piece))))
    }
}
