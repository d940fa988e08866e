//! A request as its program meets it: the body on standard input, and the response on standard output.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

use bytes::Bytes;
use tokio::io::AsyncWrite;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamError, StreamResult};

/// Takes what the program prints. It may block, and fails once nobody listens.
pub type Output = Arc<dyn Fn(Bytes) -> io::Result<()> + Send + Sync>;

pub struct Exchange {
    pub environment: Vec<(OsString, OsString)>,
    pub settings: Vec<(Vec<u8>, Vec<u8>)>,
    /// The real path of the script to start with, as the program sees it. A built module has its own.
    pub script: Option<PathBuf>,
    pub working_directory: PathBuf,
    pub input: Bytes,
    pub output: Output,
    /// The request need not see changes that were made to files after this: its arrival, or the last time it acted.
    pub fresh_until: Instant,
}

/// The output as a stream of WASI.
#[derive(Clone)]
pub(crate) struct Response(pub Output);

impl IsTerminal for Response {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Response {
    fn async_stream(&self) -> Box<dyn AsyncWrite + Send + Sync> {
        Box::new(self.clone())
    }

    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }
}

#[wasmtime_wasi::async_trait]
impl Pollable for Response {
    async fn ready(&mut self) {}
}

impl OutputStream for Response {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        (self.0)(bytes).map_err(|error| StreamError::LastOperationFailed(error.into()))
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(usize::MAX)
    }
}

impl AsyncWrite for Response {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready((self.0)(Bytes::copy_from_slice(bytes)).map(|()| bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
