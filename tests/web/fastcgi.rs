//! `phpc fcgi` behind a real nginx.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::client::{Client, FORM, MULTIPART, binary, multipart};
use crate::{Folder, PHPC, Server, repository, wait_for};

/// Starts nginx in a folder, with the example's configuration as `edit` changes it.
pub fn nginx(folder: &Folder, prefix: &str, edit: impl Fn(String) -> String) -> (Server, Client) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let example = fs::read_to_string(repository().join("examples/fastcgi/nginx.conf")).unwrap();
    // One process, with the rights of the test.
    let configuration = edit(example.replace(":8080", &format!(":{port}"))) + "master_process off;";
    folder.write("test.conf", configuration);
    let line = format!("-p {} -c {}", folder.path(prefix).display(), folder.path("test.conf").display());
    let mut server = folder.start("/usr/sbin/nginx", &line);
    wait_for("nginx", || {
        assert_eq!(server.child.try_wait().unwrap(), None);
        TcpStream::connect(("127.0.0.1", port)).ok()
    });
    (server, Client::new(port))
}

#[test]
fn stands_where_php_fpm_stands() {
    let folder = Folder::with_copy("examples/fastcgi");
    let script = "<?php
        isset($_GET['fail']) && missing();
        setcookie('a', 'b');
        http_response_code(201);
        echo $_SERVER['SCRIPT_NAME'], ' ', $_SERVER['PATH_INFO'] ?? '-', ' ', $_POST['a'] ?? '-';
        isset($_FILES['file']) && readfile($_FILES['file']['tmp_name']);";
    folder.write("app/public/echo.php", script);
    folder.write("app/public/picture.png", "<?php echo 'ran';");
    let mut server = folder.start(PHPC, "fcgi --listen 127.0.0.1:0 -d post_max_size=1M");
    let port = server.port();
    let (_nginx, mut client) = nginx(&folder, "app", |text| text.replace(":9000", &format!(":{port}")));

    client.get("/a/b?c").is(200, "nginx passed /a/b?c to PHP over fpm-fcgi.\n");
    let posted = client.send("POST /echo.php/more", &[FORM], "a=1");
    posted.is(201, "/echo.php /more 1");
    assert_eq!(posted.header("set-cookie"), Some("a=b"));
    let echoed = client.send("POST /echo.php", &[MULTIPART], multipart(&[("file", Some("a"), &binary())]));
    assert!(echoed.body == [b"/echo.php - -", &binary()[..]].concat());
    client.send("POST /echo.php", &[FORM], vec![b'x'; 2 << 20]).has(413, "post_max_size");
    client.get("/missing.php").is(404, "File not found.\n");
    client.get("/picture.png/x.php").is(403, "Access denied.\n");
    client.get("/echo.php?fail").is(500, "");
    server.logs("Call to undefined function missing()");

    let mut stranger = TcpStream::connect(("127.0.0.1", port)).unwrap();
    stranger.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    assert_eq!(stranger.read(&mut [0]).unwrap(), 0);
    server.logs("Malformed FastCGI");
    client.send("HEAD /echo.php", &[], "").is(201, "");
}

#[test]
fn keeps_connections_on_a_unix_socket_and_takes_over_a_stale_one() {
    let folder = Folder::with_copy("examples/fastcgi");
    let start = || {
        let mut server = folder.start(PHPC, "fcgi --listen ./php.sock");
        server.logs("listening on unix:");
        server
    };
    drop(start());
    let mut server = start();
    let upstream =
        format!("upstream php {{ server unix:{}; keepalive 2; }} server {{", folder.path("php.sock").display());
    let (_nginx, mut client) = nginx(&folder, "app", |text| {
        text.replace("server {", &upstream).replace("127.0.0.1:9000", "php; fastcgi_keep_conn on")
    });
    (0..3).for_each(|_| client.get("/").is(200, "nginx passed / to PHP over fpm-fcgi.\n"));
    server.terminate();
    assert!(server.child.wait().unwrap().success() && !folder.path("php.sock").exists());
}
