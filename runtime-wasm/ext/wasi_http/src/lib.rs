//! The handler of a `wasi:http` component. It puts a request into CGI's form, runs the program, and makes a response
//! of what that prints. Only `phpc build --target wasi-http` keeps it.

#![forbid(unsafe_code)]

mod incoming;
mod outgoing;

use std::cell::{Cell, RefCell};

use phpc_core::abi::request::{self, SERVER_DEFAULTS, sapi};
use phpc_core::{Global, lifecycle, os};
use wasip2::exports::http::incoming_handler::Guest;
use wasip2::http::types::{IncomingRequest, ResponseOutparam};

use self::outgoing::Response;

struct Exchange {
    environment: Vec<Vec<u8>>,
    unread: Cell<&'static [u8]>,
    response: RefCell<Response>,
}

impl os::Gateway for Exchange {
    fn settings(&self) -> Vec<(Vec<u8>, Vec<u8>)> {
        let method = self.environment.iter().find_map(|entry| entry.strip_prefix(b"REQUEST_METHOD="));
        let settings = request::settings(sapi::CGI, method.unwrap_or_default()).chain(SERVER_DEFAULTS);
        settings.map(|(name, value)| (name.into(), value.into())).collect()
    }

    fn environment(&self) -> Vec<Vec<u8>> {
        self.environment.clone()
    }

    fn read(&self, buffer: &mut [u8]) -> usize {
        let (piece, rest) = self.unread.get().split_at(buffer.len().min(self.unread.get().len()));
        buffer[..piece.len()].copy_from_slice(piece);
        self.unread.set(rest);
        piece.len()
    }

    fn write(&self, bytes: &[u8]) -> os::Result<()> {
        self.response.borrow_mut().write(bytes).ok_or(os::Errno::PIPE)
    }

    fn close(&self) {
        self.response.borrow_mut().finish();
    }
}

struct Handler;

impl Guest for Handler {
    fn handle(request: IncomingRequest, destination: ResponseOutparam) {
        static IS_USED: Global<Cell<bool>> = Global::new(Cell::new(false));
        let mut response = Response::new(destination);
        if IS_USED.replace(true) {
            os::write_stderr(b"phpc: this component needs a new instance for each request\n").ok();
            return response.refuse(500);
        }
        let body = match incoming::body(&request) {
            Ok(body) => body.leak(),
            Err(status) => return response.refuse(status),
        };
        let script = os::image::entry_path().unwrap_or_default();
        let (folder, name) = script.split_at(script.iter().rposition(|&byte| byte == b'/').unwrap_or(0));
        // The folder is the module's own, so it is there.
        os::fs::change_directory(&[folder, b"/"].concat()).ok();
        let environment = [os::environment(), incoming::variables(&request, folder, name, body.len())].concat();
        let exchange =
            Box::leak(Box::new(Exchange { environment, unread: Cell::new(body), response: response.into() }));
        os::GATEWAY.set(Some(exchange));
        lifecycle::run();
        os::Gateway::close(exchange);
    }
}

wasip2::http::proxy::export!(Handler);
