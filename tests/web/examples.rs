//! The web examples, and `phpc deploy`. The one for FastCGI has tests of its own.

use std::fs;

use crate::client::{Client, FORM, MULTIPART, Response, binary, multipart};
use crate::fastcgi::nginx;
use crate::{Folder, Server};

fn serve(example: &str) -> (Server, Client, Folder) {
    let folder = Folder::with_copy(&format!("examples/{example}"));
    let (server, client) = folder.serve("app");
    (server, client, folder)
}

#[test]
fn web_page() {
    let (_server, mut client, _folder) = serve("web-page");
    client.get("/?name[]=x").has(200, "<h1>Hello, world!</h1>");
    client.get("/?name=%3CAda%3E").has(200, "<h1>Hello, &lt;Ada&gt;!</h1>");
}

#[test]
fn static_site() {
    let (_server, mut client, _folder) = serve("static-site");
    client.get("/").has(200, "<h1>A static site</h1>");
    client.get("/about/").has(200, "<h1>About</h1>");
    assert_eq!(client.get("/style.css").header("content-type"), Some("text/css; charset=UTF-8"));
    client.get("/phpc.json").has(404, "<h1>There is no /phpc.json</h1>");
}

#[test]
fn json_api() {
    let (_server, mut client, _folder) = serve("json-api");
    client.get("/units").is(200, "{\"units\":[\"m\",\"km\",\"ft\",\"mi\"]}\n");
    client.get("/other").has(404, "no such route");
    let mut convert = |json: &str| client.send("POST /convert", &["Content-Type: application/json"], json);
    convert(r#"{"value": 2, "from": "mi", "to": "km"}"#).is(200, "{\"value\":3.218688}\n");
    convert(r#"{"value": 2, "from": "ell"}"#).has(422, "unknown unit");
    convert("{").has(400, "Syntax error");
}

#[test]
fn login() {
    let (_server, mut client, _folder) = serve("login");
    client.send("POST /", &[FORM], "password=guess").has(403, "That is not the password.");
    let mut before = client.clone();
    client.send("POST /", &[FORM], "password=open+sesame").is(303, "");
    client.get("/").has(200, "This is visit 1.");
    client.get("/").has(200, "This is visit 2.");
    before.get("/").has(200, "Please log in.");
    client.send("POST /", &[FORM], "action=log-out").is(303, "");
    client.get("/").has(200, "Please log in.");
}

#[test]
fn upload() {
    let (_server, mut client, folder) = serve("upload");
    let mut send =
        |contents: &[u8]| client.send("POST /", &[MULTIPART], multipart(&[("file", Some("<a>.png"), contents)]));
    // From FIPS 180-2.
    let hash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    send(b"abc").has(200, &format!("Stored &lt;a&gt;.png, 3 bytes, as {hash}."));
    assert_eq!(fs::read(folder.path("app/var").join(hash)).unwrap(), b"abc");
    send(&vec![0; 3 << 20]).has(400, "The file is too large.");
}

#[test]
fn error_page() {
    let (mut server, mut client, _folder) = serve("error-page");
    client.get("/exception").has(500, "<h1>Something went wrong</h1>");
    server.logs("Uncaught RuntimeException: The kettle is empty");
    client.get("/memory").has(500, "<h1>Something went badly wrong</h1>");
    client.get("/missing").has(404, "<h1>There is no such page</h1>");
    client.get("/").has(200, "<h1>All is well</h1>");
}

fn token(page: &Response) -> String {
    page.text().split_once("name=\"token\" value=\"").expect("the page has no form").1[..32].into()
}

fn take_a_note(client: &mut Client) {
    client.send("POST /login", &[FORM], "name=ada&password=secret").has(403, "The form has expired.");
    let form = format!("token={}&name=ada&password=secret", token(&client.get("/")));
    client.send("POST /login", &[FORM], form).is(303, "");
    let token = token(&client.get("/"));
    let parts = [("token", None, token.as_bytes()), ("text", None, b"<milk>"), ("file", Some("a.png"), &binary())];
    client.send("POST /notes", &[MULTIPART], multipart(&parts)).is(303, "");
}

fn see_the_note(client: &mut Client) {
    (0..3).for_each(|_| client.get("/").has(200, "<p>&lt;milk&gt;</p>"));
    assert!(client.get("/notes/1/file").body == binary());
    client.get("/notes/2/file").has(404, "There is no such file.");
    client.get("/style.css").has(200, "font-family");
}

#[test]
fn notes() {
    let (_server, mut client, _folder) = serve("notes");
    take_a_note(&mut client);
    see_the_note(&mut client);
    client.session = None;
    client.get("/notes/1/file").has(403, "Log in.");
}

#[test]
fn deployed_notes_work_without_their_sources() {
    let folder = Folder::with_copy("examples/notes");
    folder.write("app/public/.env", "secret");
    folder.write("app/var/notes.db", "what a developer had");
    folder.write("dist/data/kept.txt", "from an earlier deployment");
    folder.phpc("deploy --no-optimize --oci -o dist app");
    fs::remove_dir_all(folder.path("app")).unwrap();
    assert_eq!(folder.files_in("dist"), ["Dockerfile", "app", "kept.txt", "nginx.conf", "style.css"]);
    fs::rename(folder.path("dist"), folder.path("moved")).unwrap();

    let mut server = folder.start(folder.path("moved/app"), "127.0.0.1:0");
    let mut client = Client::new(server.port());
    take_a_note(&mut client);
    see_the_note(&mut client);
    drop(server);
    assert!(folder.path("moved/data/var/notes.db").is_file());

    // The same session, through FastCGI and the snippet.
    folder.write("moved/public/uploaded.php", "<?php secret();");
    let mut server = folder.start(folder.path("moved/app"), "fcgi --listen 127.0.0.1:0");
    let snippet = fs::read_to_string(folder.path("moved/nginx.conf")).unwrap();
    let snippet = snippet.replace("/srv/app/public", "public").replace(":9000", &format!(":{}", server.port()));
    let (_nginx, mut proxied) =
        nginx(&folder, "moved", |text| format!("{}{snippet}}}}}", text.split_once("root public;").unwrap().0));
    proxied.session = client.session;
    see_the_note(&mut proxied);
    proxied.get("/uploaded.php").is(404, "File not found.\n");
}
