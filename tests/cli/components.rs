//! `phpc build --target wasi-http`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use super::{Folder, contains};

const PAGE: &str = "<?php
    static $count = 0;
    $count++;
    match ($_SERVER['PATH_INFO'] ?? '') {
        '/throw' => throw new Exception('on purpose'),
        '/fatal' => str_repeat('x', 1 << 30),
        '/large' => exit(str_repeat('x', 300000)),
        default => null,
    };
    setcookie('a', '1');
    setcookie('b', '2');
    http_response_code(201);
    echo json_encode([$count, $_GET, $_POST, $_COOKIE, $_SERVER['PATH_INFO'], getenv('GREETING')]);";

fn built() -> Folder {
    let folder = Folder::with(&[("index.php", PAGE)]);
    folder.phpc("build --target wasi-http index.php").prints("");
    folder
}

#[test]
fn a_component_exports_the_handler_and_a_module_does_not() {
    let folder = built();
    let component = fs::read(folder.path("index.wasm")).unwrap();
    assert!(wasmparser::Parser::is_component(&component) && contains(&component, "wasi:http/incoming-handler@0.2"));
    folder.phpc("build index.php").prints("");
    assert!(!contains(&fs::read(folder.path("index.wasm")).unwrap(), "wasi:http"));
    folder.phpc("build --target wasi-http -o a.cwasm index.php").refuses("the wasi-http target goes in a .wasm");
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
#[ignore = "it needs wasmtime on the path"]
fn wasmtime_serves_a_component() {
    let folder = built();
    let arguments = ["serve", "-Scli", "-Opooling-allocator=n", "--env=GREETING", "--addr=127.0.0.1:0", "index.wasm"];
    let mut server = Server(folder.command("wasmtime", &arguments).spawn().expect("wasmtime is on the path"));
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let greeting = log.next().unwrap();
    let address = greeting.split('/').nth(2).expect(&greeting);
    let send = |request: &str| {
        let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
        stream.write_all(request.replacen('|', " HTTP/1.0|Host: a|", 1).replace('|', "\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    };

    assert!(send("GET /throw||").starts_with("HTTP/1.0 500"));
    assert!(log.any(|line| line.contains("Uncaught Exception: on purpose")));
    assert!(send("GET /fatal||").starts_with("HTTP/1.0 500"));
    assert!(send("GET /large||").ends_with(&format!("\r\n\r\n{}", "x".repeat(300_000))));
    let form = "Content-Type: application/x-www-form-urlencoded|Content-Length: 3";
    let response = send(&format!("POST /a%20b?c[]=d|Cookie: e=f|Cookie: g=h|{form}||i=j"));
    assert!(
        response.starts_with("HTTP/1.0 201") && response.contains("set-cookie: a=1\r\nset-cookie: b=2\r\n"),
        "{response}"
    );
    assert!(response.ends_with(r#"[1,{"c":["d"]},{"i":"j"},{"e":"f","g":"h"},"\/a b","hi"]"#), "{response}");
}
