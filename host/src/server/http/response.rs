//! Responses from what a script prints, as CGI has it, and from files.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bytes::{Bytes, BytesMut};
use hyper::ext::ReasonPhrase;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};

use super::body::{Body, Rest};
use super::{Response, pages};
use crate::server::log;
use crate::server::site::{Content, Target};
use crate::server::workers::{Event, Reply};

const MAX_HEAD: usize = 1 << 20;

/// Gives nothing if the script ends without any output, as a router does to decline.
pub async fn of_script(mut reply: Reply, method: &Method) -> Option<Response> {
    let failure = || Some(pages::error(StatusCode::INTERNAL_SERVER_ERROR));
    let mut output = BytesMut::new();
    let head = loop {
        match reply.next().await {
            Event::Output(bytes) => output.extend_from_slice(&bytes),
            Event::End if output.is_empty() => return None,
            Event::End | Event::Failure => return failure(),
        }
        let blank_line = output.windows(4).position(|bytes| bytes == b"\r\n\r\n").map(|start| start + 4);
        if let Some(length) = if output.starts_with(b"\r\n") { Some(2) } else { blank_line } {
            break output.split_to(length);
        }
        if output.len() > MAX_HEAD {
            log::line(format_args!("A script's headers are longer than {MAX_HEAD} bytes"));
            return failure();
        }
    };
    let mut response = Response::new(Bytes::new().into());
    for line in head[..].split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()) {
        if add_header(&mut response, line).is_none() {
            log::line(format_args!(
                "A script's header is not valid, and is left out: {}",
                String::from_utf8_lossy(line)
            ));
        }
    }
    let is_empty = response.headers().get(header::CONTENT_LENGTH).is_some_and(|length| length == "0");
    if is_empty || method == Method::HEAD || matches!(response.status().as_u16(), 204 | 304) {
        // The head is then the whole response, and must not come before the script has written its session.
        while let Event::Output(_) = reply.next().await {}
        return Some(response);
    }
    *response.body_mut() = Body { start: output.freeze(), rest: Rest::Script(reply) };
    Some(response)
}

fn add_header(response: &mut Response, line: &[u8]) -> Option<()> {
    let colon = line.iter().position(|&byte| byte == b':')?;
    let (name, value) = (HeaderName::from_bytes(&line[..colon]).ok()?, line[colon + 1..].trim_ascii());
    if name == "status" {
        let (code, reason) = value.split_at_checked(3)?;
        *response.status_mut() = StatusCode::from_bytes(code).ok().filter(|status| !status.is_informational())?;
        if !reason.is_empty() {
            response.extensions_mut().insert(ReasonPhrase::try_from(reason.trim_ascii()).ok()?);
        }
    } else if name == header::CONTENT_LENGTH {
        response.headers_mut().insert(name, str::from_utf8(value).ok()?.parse::<u64>().ok()?.into());
    } else if name != header::TRANSFER_ENCODING {
        response.headers_mut().try_append(name, HeaderValue::from_bytes(value).ok()?).ok()?;
    }
    Some(())
}

fn media_type(name: &Path) -> Option<HeaderValue> {
    // Where PHP's table differs.
    let kind = match mime_guess::from_path(name).first_raw()? {
        "text/javascript" => "application/javascript".into(),
        "text/xml" => "application/xml".into(),
        kind if kind.starts_with("text/") => format!("{kind}; charset=UTF-8"),
        kind => kind.into(),
    };
    kind.parse().ok()
}

pub async fn of_file(target: Target, request: &Parts) -> Response {
    if [Method::DELETE, Method::PUT, Method::PATCH].contains(&request.method) {
        return pages::error(StatusCode::METHOD_NOT_ALLOWED);
    }
    let opened = match target.content {
        Content::Embedded(bytes) => Some((bytes.len() as u64, bytes.into())),
        Content::File(path) => {
            let open = async {
                let file = tokio::fs::File::open(path).await.ok()?;
                let length = file.metadata().await.ok()?.len();
                Some((length, Body { start: Bytes::new(), rest: Rest::File(file, Vec::new()) }))
            };
            open.await
        }
        Content::Script(_) => None,
    };
    let Some((length, body)) = opened else { return pages::not_found(&request.uri) };
    let mut response = Response::new(body);
    let kind = media_type(Path::new(OsStr::from_bytes(&target.name)));
    response.headers_mut().extend(kind.map(|kind| (header::CONTENT_TYPE, kind)));
    response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
    response
}
