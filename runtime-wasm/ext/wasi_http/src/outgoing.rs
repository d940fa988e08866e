//! A response, from what a CGI program prints.

use std::io::Write;

use phpc_core::{ini, os, text};
use wasip2::http::types::{Fields, HeaderError, OutgoingBody, OutgoingResponse, ResponseOutparam};
use wasip2::io::streams::OutputStream;

pub struct Response {
    /// Until the head has been sent.
    destination: Option<ResponseOutparam>,
    /// The stream comes first, as it must be dropped first.
    body: Option<(OutputStream, OutgoingBody)>,
}

impl Response {
    pub fn new(destination: ResponseOutparam) -> Self {
        Self { destination: Some(destination), body: None }
    }

    fn start(&mut self, status: u16, headers: Fields) -> Option<()> {
        let response = OutgoingResponse::new(headers);
        response.set_status_code(status).or_else(|()| response.set_status_code(500)).ok()?;
        let body = response.body().ok()?;
        ResponseOutparam::set(self.destination.take()?, Ok(response));
        self.body = Some((body.write().ok()?, body));
        Some(())
    }

    /// The runtime prints the head in one piece.
    fn take_head(&mut self, bytes: &mut &[u8]) -> Option<()> {
        let (mut status, headers) = (200, Fields::new());
        loop {
            let line = bytes.split_off(..=bytes.iter().position(|&byte| byte == b'\n')?)?.trim_ascii_end();
            if line.is_empty() {
                return self.start(status, headers);
            }
            let (name, value) = line.split_at(line.iter().position(|&byte| byte == b':').unwrap_or(0));
            let value = value[1..].trim_ascii_start();
            if name == b"Status" {
                status = ini::leading_int(value).try_into().unwrap_or(0);
                continue;
            }
            // What it forbids, such as `Connection`, is the server's to decide.
            if !matches!(headers.append(&String::from_utf8_lossy(name), value), Ok(()) | Err(HeaderError::Forbidden)) {
                os::write_stderr(&text!("phpc: not an HTTP header: {}\n", line)).ok();
            }
        }
    }

    /// Gives nothing if the client has gone.
    pub fn write(&mut self, mut bytes: &[u8]) -> Option<()> {
        if self.destination.is_some() {
            self.take_head(&mut bytes)?;
        }
        let (stream, _) = self.body.as_mut()?;
        stream.write_all(bytes).and_then(|()| Write::flush(stream)).ok()
    }

    pub fn finish(&mut self) {
        if let Some((stream, body)) = self.body.take() {
            drop(stream);
            // It fails if the script's `Content-Length` was wrong, which the server then shows the client.
            OutgoingBody::finish(body, None).ok();
        }
    }

    pub fn refuse(&mut self, status: u16) {
        self.start(status, Fields::new());
        self.finish();
    }
}
