//! A request in CGI's form.

use std::collections::BTreeMap;
use std::io::Read;

use phpc_url::rawurldecode;
use wasip2::http::types::{IncomingRequest, Method, Scheme};

/// As `post_max_size` is by default.
const LARGEST_BODY: usize = 8 << 20;

/// Fails with the status to answer.
pub fn body(request: &IncomingRequest) -> Result<Vec<u8>, u16> {
    let (source, mut body) = (request.consume().or(Err(500_u16))?, Vec::new());
    let stream = source.stream().or(Err(500_u16))?;
    match Read::take(stream, LARGEST_BODY as u64 + 1).read_to_end(&mut body) {
        Ok(..=LARGEST_BODY) => Ok(body),
        Ok(_) => Err(413),
        Err(_) => Err(400),
    }
}

fn method(request: &IncomingRequest) -> String {
    match request.method() {
        Method::Get => "GET",
        Method::Head => "HEAD",
        Method::Post => "POST",
        Method::Put => "PUT",
        Method::Delete => "DELETE",
        Method::Connect => "CONNECT",
        Method::Options => "OPTIONS",
        Method::Trace => "TRACE",
        Method::Patch => "PATCH",
        Method::Other(name) => return name,
    }
    .into()
}

/// By the names of their variables.
fn headers(request: &IncomingRequest) -> BTreeMap<String, Vec<u8>> {
    let mut headers = BTreeMap::<String, Vec<u8>>::new();
    // With an underscore, a header could pass for one that a proxy has set.
    for (name, value) in request.headers().entries().into_iter().filter(|(name, _)| !name.contains('_')) {
        let name = format!("HTTP_{}", name.to_ascii_uppercase().replace('-', "_"));
        let joint: &[u8] = if name == "HTTP_COOKIE" { b"; " } else { b", " };
        headers.entry(name).and_modify(|all| all.extend([joint, &value].concat())).or_insert(value);
    }
    headers.remove("HTTP_PROXY");
    headers.remove("HTTP_HOST");
    headers
}

/// Each as `NAME=value`. Every path leads to the script, whose `name` starts with a slash.
pub fn variables(request: &IncomingRequest, folder: &[u8], name: &[u8], length: usize) -> Vec<Vec<u8>> {
    let (target, authority) =
        (request.path_with_query().unwrap_or("/".into()), request.authority().unwrap_or_default());
    let (path, query) = target.split_once('?').unwrap_or((&target, ""));
    let path = rawurldecode(path.as_bytes());
    let extra_path = path.strip_prefix(name).filter(|rest| matches!(rest, [] | [b'/', ..])).unwrap_or(&path);
    let is_secure = matches!(request.scheme(), Some(Scheme::Https));
    let (host, port) = match authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')) {
        Some(halves) => halves,
        None => (&*authority, if is_secure { "443" } else { "80" }),
    };
    let headers = headers(request);

    let mut variables = Vec::new();
    let mut add = |name: &str, value: &[u8]| variables.push([name.as_bytes(), b"=", value].concat());
    add("GATEWAY_INTERFACE", b"CGI/1.1");
    add("SERVER_PROTOCOL", b"HTTP/1.1");
    add("SERVER_NAME", host.as_bytes());
    add("SERVER_PORT", port.as_bytes());
    add("DOCUMENT_ROOT", folder);
    add("SCRIPT_NAME", name);
    add("SCRIPT_FILENAME", &[folder, name].concat());
    add("REQUEST_METHOD", method(request).as_bytes());
    add("REQUEST_URI", target.as_bytes());
    add("QUERY_STRING", query.as_bytes());
    add("HTTP_HOST", authority.as_bytes());
    if is_secure {
        add("HTTPS", b"on");
    }
    if !extra_path.is_empty() && *path != *b"/" {
        add("PATH_INFO", extra_path);
    }
    if length > 0 {
        add("CONTENT_LENGTH", length.to_string().as_bytes());
    }
    if let Some(kind) = headers.get("HTTP_CONTENT_TYPE") {
        add("CONTENT_TYPE", kind);
    }
    headers.iter().for_each(|(name, value)| add(name, value));
    variables
}
