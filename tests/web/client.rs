//! An HTTP client that sends exactly what it is told to, and keeps the session's cookie.

use std::io::{Read, Write};
use std::net::TcpStream;

pub const FORM: &str = "Content-Type: application/x-www-form-urlencoded";
pub const MULTIPART: &str = "Content-Type: multipart/form-data; boundary=FENCE";

#[derive(Clone)]
pub struct Client {
    port: u16,
    pub session: Option<String>,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub reason: String,
    /// With their names in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

/// Takes each part's name, file name and contents.
pub fn multipart(parts: &[(&str, Option<&str>, &[u8])]) -> Vec<u8> {
    let mut body = Vec::new();
    for (name, file, contents) in parts {
        let file = file.map(|file| format!("; filename=\"{file}\"\r\nContent-Type: image/png")).unwrap_or_default();
        body.extend(format!("--FENCE\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n").bytes());
        body.extend([*contents, b"\r\n"].concat());
    }
    [&body[..], b"--FENCE--\r\n"].concat()
}

/// Every byte, and what looks like the start of a boundary.
pub fn binary() -> Vec<u8> {
    (0..=255).chain(*b"\r\n--FENC\r\n").cycle().take(100_000).collect()
}

fn split<'a>(bytes: &'a [u8], at: &[u8]) -> (&'a [u8], &'a [u8]) {
    let start = bytes.windows(at.len()).position(|window| window == at).expect("the response is cut short");
    (&bytes[..start], &bytes[start + at.len()..])
}

fn join_chunks(mut bytes: &[u8]) -> Vec<u8> {
    let mut body = Vec::new();
    loop {
        let (size, rest) = split(bytes, b"\r\n");
        match usize::from_str_radix(str::from_utf8(size).unwrap(), 16).unwrap() {
            0 => return body,
            size => {
                body.extend(&rest[..size]);
                bytes = &rest[size + 2..];
            }
        }
    }
}

impl Response {
    pub fn read(mut stream: impl Read) -> Self {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let (head, body) = split(&bytes, b"\r\n\r\n");
        let head = String::from_utf8_lossy(head);
        let mut lines = head.lines();
        let (status, reason) = lines.next().unwrap()["HTTP/1.1 ".len()..].split_at(3);
        let headers = lines
            .map(|line| line.split_once(':').unwrap())
            .map(|(name, value)| (name.to_lowercase(), value.trim().into()));
        let mut response = Self {
            status: status.parse().unwrap(),
            reason: reason.trim().into(),
            headers: headers.collect(),
            body: body.into(),
        };
        if response.header("transfer-encoding").is_some() && !body.is_empty() {
            response.body = join_chunks(body);
        }
        response
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().rfind(|(known, _)| known == name).map(|(_, value)| &**value)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    #[track_caller]
    pub fn is(&self, status: u16, text: &str) {
        assert_eq!((self.status, &*self.text()), (status, text));
    }

    #[track_caller]
    pub fn has(&self, status: u16, words: &str) {
        assert!(self.status == status && self.text().contains(words), "{} {}", self.status, self.text());
    }
}

impl Client {
    pub fn new(port: u16) -> Self {
        Self { port, session: None }
    }

    pub fn open(&self, bytes: impl AsRef<[u8]>) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(crate::PATIENCE)).unwrap();
        stream.write_all(bytes.as_ref()).unwrap();
        stream
    }

    /// `request` is a method and a target.
    pub fn begin(&self, request: &str, headers: &[&str], body: &[u8]) -> TcpStream {
        let mut head = format!("{request} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n");
        head.extend(headers.iter().map(|header| format!("{header}\r\n")));
        head.extend(self.session.iter().map(|id| format!("Cookie: PHPSESSID={id}\r\n")));
        head.extend((!body.is_empty()).then(|| format!("Content-Length: {}\r\n", body.len())));
        self.open([head.as_bytes(), b"\r\n", body].concat())
    }

    pub fn send(&mut self, request: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Response {
        let response = Response::read(self.begin(request, headers, body.as_ref()));
        if let Some(cookie) = response.header("set-cookie").and_then(|cookie| cookie.strip_prefix("PHPSESSID=")) {
            self.session = cookie.split(';').next().map(Into::into);
        }
        response
    }

    pub fn get(&mut self, target: &str) -> Response {
        self.send(&format!("GET {target}"), &[], "")
    }
}
