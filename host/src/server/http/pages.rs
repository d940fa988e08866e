//! The pages that the server itself answers with. They are those of `php -S`.

use bytes::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::{StatusCode, Uri};
use phpc_abi::decl::ConstExpr;

use super::Response;
use crate::runtime::BUILTINS;

pub const POWERED_BY: &str = "x-powered-by";
const STYLE: &str = "
body { background-color: #fcfcfc; color: #333333; margin: 0; padding:0; }
h1 { font-size: 1.5em; font-weight: normal; background-color: #9999cc; min-height:2em; line-height:2em; \
border-bottom: 1px inset black; margin: 0; }
h1, p { padding-left: 10px; }
code.url { background-color: #eeeeee; font-family:monospace; padding:0 2px;}
";

fn page(status: StatusCode, text: &str) -> Response {
    let reason = status.canonical_reason().unwrap_or_default();
    let html = format!(
        "<!doctype html><html><head><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
        <title>{status}</title><style>{STYLE}</style>\n</head><body><h1>{reason}</h1><p>{text}</p></body></html>"
    );
    let length = html.len();
    let mut response = Response::new(Bytes::from(html).into());
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/html; charset=UTF-8"));
    headers.insert(header::CONTENT_LENGTH, length.into());
    if let Some(ConstExpr::Str(version)) = BUILTINS.constant(b"PHP_VERSION")
        && let Ok(name) = HeaderValue::from_bytes(&[b"PHP/", &version[..]].concat())
    {
        headers.insert(POWERED_BY, name);
    }
    if status == StatusCode::METHOD_NOT_ALLOWED {
        headers.insert(header::ALLOW, HeaderValue::from_static("GET, HEAD, POST"));
    }
    response
}

pub fn error(status: StatusCode) -> Response {
    let text = match status {
        StatusCode::METHOD_NOT_ALLOWED => "Requested method not allowed.",
        StatusCode::NOT_IMPLEMENTED => "Request method not supported.",
        StatusCode::PAYLOAD_TOO_LARGE => "The body of the request is larger than post_max_size.",
        StatusCode::REQUEST_TIMEOUT => "The body of the request did not arrive in time.",
        StatusCode::INTERNAL_SERVER_ERROR => "The server's log has the reason.",
        _ => "The request could not be understood.",
    };
    page(status, text)
}

pub fn not_found(uri: &Uri) -> Response {
    let escapes = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#039;")];
    let uri = escapes.iter().fold(uri.to_string(), |text, (raw, escaped)| text.replace(raw, escaped));
    let text = format!("The requested resource <code class=\"url\">{uri}</code> was not found on this server.");
    page(StatusCode::NOT_FOUND, &text)
}
