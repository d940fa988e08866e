//! HTTP/1.1, as `phpc serve` speaks it.

mod body;
mod pages;
mod response;
mod variables;

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;

use bytes::{Bytes, BytesMut};
use http_body_util::BodyExt;
use hyper::body::{Body as _, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use phpc_abi::request::sapi;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::application::{Call, Scripts};
use super::patience::Patient;
use super::site::{self, MAX_PATH, Target};
use super::{Server, log};

type Response = hyper::Response<body::Body>;

/// Those that `php -S` knows.
const METHODS: &str = "GET HEAD POST PUT PATCH DELETE OPTIONS QUERY CONNECT TRACE COPY LOCK MKCOL MOVE MKCALENDAR \
    PROPFIND PROPPATCH SEARCH UNLOCK REPORT MKACTIVITY CHECKOUT MERGE M-SEARCH NOTIFY SUBSCRIBE UNSUBSCRIBE";

#[derive(Clone, Copy)]
pub struct Ends {
    pub local: SocketAddr,
    pub remote: SocketAddr,
}

pub(super) async fn serve(stream: Patient<TcpStream>, ends: Ends, server: Arc<Server>) {
    let service = service_fn(|request: Request<Incoming>| {
        let server = &server;
        async move {
            let asked = server.logs_requests.then(|| format!("{} {}", request.method(), request.uri()));
            let mut response = respond(request, ends, server).await;
            if server.application.hides_php() {
                response.headers_mut().remove(pages::POWERED_BY);
            }
            asked.inspect(|asked| log::line(format_args!("{} [{}]: {asked}", ends.remote, response.status().as_u16())));
            Ok::<_, Infallible>(response)
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(server.timeout).title_case_headers(true).half_close(true);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    let outcome = tokio::select! {
        outcome = &mut connection => outcome,
        () = server.stopping() => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    // hyper has answered it.
    if let Some(error) = outcome.err().filter(|error| error.is_parse() && server.logs_requests) {
        log::line(format_args!("{} Malformed request: {error}", ends.remote));
    }
}

async fn respond(request: Request<Incoming>, ends: Ends, server: &Server) -> Response {
    let (head, incoming) = request.into_parts();
    let decoded: Vec<u8> = percent_encoding::percent_decode_str(head.uri.path()).collect();
    if !METHODS.split(' ').any(|known| head.method == known) {
        return pages::error(StatusCode::NOT_IMPLEMENTED);
    } else if decoded.contains(&0) {
        return pages::error(StatusCode::BAD_REQUEST);
    } else if decoded.len() > MAX_PATH {
        return pages::error(StatusCode::URI_TOO_LONG);
    }
    let body = match read_body(incoming, head.headers.contains_key(header::EXPECT), server).await {
        Ok(body) => body,
        Err(status) => return pages::error(status),
    };

    let Some(site) = &server.application.site else { return pages::not_found(&head.uri) };
    let path = site::normalize(&decoded);
    let target = site.route(&path);
    let script = target.as_ref().and_then(Target::script).map(Into::into);
    let scripts = match &site.router {
        Some(router) => Some(Scripts::Routed(router.clone(), script)),
        None => script.map(Scripts::One),
    };
    if let Some(scripts) = scripts {
        let variables = variables::of(&head, body.len(), ends, site, &path, target.as_ref());
        let reply = server.workers.start(Call { sapi: sapi::BUILT_IN, scripts, variables, body });
        match response::of_script(reply, &head.method).await {
            Some(response) => return response,
            None if site.router.is_some() => {}
            None => return pages::error(StatusCode::INTERNAL_SERVER_ERROR),
        }
    }
    match target {
        Some(target) => response::of_file(target, &head).await,
        None => pages::not_found(&head.uri),
    }
}

async fn read_body(mut incoming: Incoming, awaits_consent: bool, server: &Server) -> Result<Bytes, StatusCode> {
    let (limit, mut body) = (server.max_body, BytesMut::new());
    while body.len() as u64 + incoming.size_hint().lower().min(i64::MAX as u64) <= limit {
        match timeout(server.timeout, incoming.frame()).await {
            Ok(None) => return Ok(body.freeze()),
            Ok(Some(Ok(frame))) => body.extend_from_slice(frame.data_ref().map_or(&[], |data| data)),
            Ok(Some(Err(_))) => return Err(StatusCode::BAD_REQUEST),
            Err(_) => return Err(StatusCode::REQUEST_TIMEOUT),
        }
    }
    // Closing a connection that has unread bytes resets it, and the client might then never see the answer.
    if !awaits_consent || !body.is_empty() {
        tokio::spawn(timeout(server.timeout, async move { while let Some(Ok(_)) = incoming.frame().await {} }));
    }
    Err(StatusCode::PAYLOAD_TOO_LARGE)
}
