//! Tests that are web requests.

use super::Sections;

const SECTIONS: [&str; 7] = ["CGI", "GET", "POST", "POST_RAW", "PUT", "COOKIE", "EXPECTHEADERS"];

pub struct Request {
    pub variables: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

/// A raw body starts with its `Content-Type` line, and ends without its last line break.
fn split_raw(section: &[u8]) -> (String, &[u8]) {
    const LABEL: &[u8] = b"content-type:";
    let section = section.trim_ascii();
    let first = section.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    match first.split_at_checked(LABEL.len()).filter(|(label, _)| label.eq_ignore_ascii_case(LABEL)) {
        Some((_, kind)) => (String::from_utf8_lossy(kind.trim_ascii()).into(), &section[first.len()..]),
        None => (String::new(), section),
    }
}

impl Request {
    pub fn of(sections: &Sections) -> Option<Self> {
        SECTIONS.iter().find(|name| sections.get(name).is_some())?;
        let (method, (kind, body)) = match ["POST_RAW", "PUT", "POST"].map(|name| sections.get(name)) {
            [Some(raw), ..] => ("POST", split_raw(raw)),
            [_, Some(raw), _] => ("PUT", split_raw(raw)),
            [.., Some(form)] => ("POST", ("application/x-www-form-urlencoded".into(), form.trim_ascii())),
            _ => ("GET", Default::default()),
        };
        let variables = vec![
            ("GATEWAY_INTERFACE", "CGI/1.1".into()),
            ("REQUEST_METHOD", method.into()),
            ("QUERY_STRING", sections.text("GET").trim().into()),
            ("HTTP_COOKIE", sections.text("COOKIE").trim().into()),
            ("CONTENT_TYPE", kind),
            ("CONTENT_LENGTH", body.len().to_string()),
        ];
        Some(Self { variables, body: body.into() })
    }
}

/// Takes the head off a response, and gives the first of the expected headers that it lacks.
pub fn take_head<'a>(response: &mut Vec<u8>, expected: &'a str) -> Option<&'a str> {
    let length = response.windows(4).position(|window| window == b"\r\n\r\n").map_or(0, |at| at + 4);
    let head = String::from_utf8_lossy(response.drain(..length).as_slice()).into_owned();
    expected.lines().map(str::trim).find(|header| !header.is_empty() && !head.lines().any(|line| line == *header))
}
