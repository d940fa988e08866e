//! `$_SERVER`, in the order of `php -S`.

use std::os::unix::ffi::OsStrExt;

use hyper::header::{self, HeaderValue};
use hyper::http::request::Parts;

use super::Ends;
use crate::server::application::Variables;
use crate::server::site::{Site, Target};

pub fn of(request: &Parts, length: usize, ends: Ends, site: &Site, path: &[u8], target: Option<&Target>) -> Variables {
    let mut all = Variables::default();
    all.push("DOCUMENT_ROOT", site.root.as_os_str().as_bytes());
    all.push("REMOTE_ADDR", ends.remote.ip().to_canonical().to_string());
    all.push("REMOTE_PORT", ends.remote.port().to_string());
    all.push("SERVER_SOFTWARE", concat!("phpc/", env!("CARGO_PKG_VERSION")));
    all.push("SERVER_PROTOCOL", format!("{:?}", request.version));
    all.push("SERVER_NAME", ends.local.ip().to_canonical().to_string());
    all.push("SERVER_PORT", ends.local.port().to_string());
    all.push("REQUEST_URI", request.uri.to_string());
    all.push("REQUEST_METHOD", request.method.as_str());
    let (name, rest) = target.map_or((path, &[][..]), |target| (&target.name, &target.rest));
    all.push("SCRIPT_NAME", name);
    let file = target.map(|target| site.file_name(target)).or_else(|| site.router.clone());
    all.push("SCRIPT_FILENAME", file.unwrap_or_default().as_os_str().as_bytes());
    if !rest.is_empty() {
        all.push("PATH_INFO", rest);
    }
    all.push("PHP_SELF", [name, rest].concat());
    if let Some(query) = request.uri.query().filter(|query| !query.is_empty()) {
        all.push("QUERY_STRING", query);
    }

    for name in request.headers.keys() {
        // `X_User` must not pass for the `X-User` that a proxy has set.
        if name.as_str().contains(['_', '.']) && request.headers.contains_key(name.as_str().replace(['_', '.'], "-")) {
            continue;
        }
        let values: Vec<_> = request.headers.get_all(name).iter().map(HeaderValue::as_bytes).collect();
        let value = values.join(&b", "[..]);
        let variable = name.as_str().to_ascii_uppercase().replace('-', "_");
        if name == header::CONTENT_LENGTH || name == header::CONTENT_TYPE {
            all.push(&variable, &value);
        }
        all.push(&format!("HTTP_{variable}"), value);
    }
    // The body came in chunks.
    if length > 0 && all.get("CONTENT_LENGTH") != Some(length.to_string().as_bytes()) {
        all.set("CONTENT_LENGTH", length.to_string());
    }
    all
}
