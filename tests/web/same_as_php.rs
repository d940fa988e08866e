//! Sends the same requests to `phpc serve` and compares the answers with those of `php -S`, which are in `answers.txt`.
//! With `PHPC_REFERENCE=php` that file is checked against a real PHP too, and with `PHPC_RECORD=1` also written anew.

use std::fmt::Write;
use std::path::Path;

use crate::client::{Client, FORM, MULTIPART, binary, multipart};
use crate::{Folder, PHPC, repository};

/// They tell how the answer travelled, and not what it is.
const TRANSPORT_HEADERS: [&str; 4] = ["host", "date", "connection", "transfer-encoding"];

type Request = (&'static str, &'static [&'static str], Vec<u8>);

fn plain(requests: &'static str) -> impl Iterator<Item = Request> {
    requests.lines().map(str::trim).filter(|line| !line.is_empty()).map(|line| (line, &[][..], Vec::new()))
}

fn requests() -> Vec<Request> {
    let uploads = multipart(&[
        ("title[main]", None, b"two\r\nlines"),
        ("photo", Some("dir/caf\u{e9}.png"), &binary()),
        ("more[]", Some("empty.png"), b""),
        ("more[]", Some(""), b""),
    ]);
    let with_headers: [Request; 8] = [
        ("GET /input.php", &["Cookie: a=1; b[x]=%20+2; a=3; c.d", "Cookie: e=5"], vec![]),
        ("POST /input.php?a=query", &[FORM], b"a=form&list[]=1&list[]=2&deep[a][b]=%FF+x&x.y=1".into()),
        ("PUT /input.php", &["Content-Type: application/json"], b"{\"a\": 1}".into()),
        ("POST /input.php", &[FORM, "Transfer-Encoding: chunked"], vec![]),
        ("POST /input.php", &[MULTIPART], uploads),
        ("POST /input.php", &[FORM], format!("kept=1&a{}=1", "[x]".repeat(70)).into()),
        ("POST /folder/?q", &[FORM, "X-Twice: 1", "X-Twice: 2", "Authorization: Basic YTpi"], b"a=1".into()),
        ("POST /database.php", &[FORM], b"name=O%27Neil".into()),
    ];
    let others = plain(
        "GET /input.php?a[b][]=1&a[b][]=2&a[c]=%E2%82%AC&d.e=f+g&h&i[=1&a[b][5]=x
        GET /database.php?name=second
        GET /session.php
        GET /session.php
        GET /session.php?end
        GET /response.php/redirect
        GET /response.php/cookies
        GET /response.php/status
        GET /response.php/empty
        GET /response.php/newline
        GET /response.php/flush
        GET /response.php/exception
        GET /response.php/late-exception
        GET /response.php/shown-exception
        HEAD /response.php/cookies
        GET /folder
        GET /folder/index.php/
        GET /folder/a%20b//c.css/?
        GET /x/../../folder/./index.php/more?a=b
        GET /style.css
        HEAD /style.css
        GET /style.css/more
        PUT /style.css
        GET /pages/
        GET /pages/app.js
        GET /missing?a&b='
        BREW /style.css",
    );
    with_headers.into_iter().chain(others).collect()
}

fn transcript(program: &Path) -> String {
    let folder = Folder::with_copy("tests/web/site");
    let mut text = String::new();
    let routed = plain("GET /own/path?x=1\nGET /style.css\nGET /folder/more\nGET /missing").collect();
    for (router, requests) in [("", requests()), (" app/router.php", routed)] {
        // `phpc serve` has these settings by default.
        let settings = if program == PHPC { "" } else { "-n -d display_errors=0 -d log_errors=1 " };
        let mut server = folder.start(program, &format!("{settings}-S 127.0.0.1:0 -t app/public{router}"));
        let mut client = Client::new(server.port());
        for (request, headers, body) in requests {
            let response = if headers.contains(&"Transfer-Encoding: chunked") {
                let mut stream = client.begin(request, headers, b"");
                std::io::Write::write_all(&mut stream, b"3\r\na=1\r\n4\r\n&b=2\r\n0\r\n\r\n").unwrap();
                crate::client::Response::read(stream)
            } else {
                client.send(request, headers, body)
            };
            let mut answer = format!("== {request}{router}\n{} {}\n", response.status, response.reason);
            let mut headers = response.headers;
            headers.retain(|(name, _)| !TRANSPORT_HEADERS.contains(&&**name));
            headers.sort_by(|one, other| one.0.cmp(&other.0));
            headers.iter().for_each(|(name, value)| writeln!(answer, "{name}: {value}").unwrap());
            answer += &format!("\n{}\n", String::from_utf8(response.body).unwrap());
            text += &client.session.iter().fold(answer, |answer, id| answer.replace(id, "SESSION"));
        }
    }
    text.replace(folder.path("").to_str().unwrap().trim_end_matches('/'), "FOLDER")
}

#[track_caller]
fn compare(found: &str, recorded: &str) {
    let differs = |(found, recorded): &(&str, &str)| found != recorded;
    let differences: Vec<_> = found.split("\n== ").zip(recorded.split("\n== ")).filter(differs).collect();
    differences.iter().for_each(|(found, recorded)| eprintln!("FOUND {found}\nRECORDED {recorded}"));
    assert!(found == recorded, "{} answers differ", differences.len());
}

#[test]
fn answers_as_the_server_of_php_does() {
    let answers = repository().join("tests/web/answers.txt");
    let live = std::env::var_os("PHPC_REFERENCE").map(|php| transcript(php.as_ref()));
    if std::env::var_os("PHPC_RECORD").is_some() {
        std::fs::write(&answers, live.as_ref().expect("PHPC_RECORD needs PHPC_REFERENCE")).unwrap();
    }
    let recorded = std::fs::read_to_string(answers).unwrap();
    live.inspect(|live| compare(live, &recorded));
    compare(&transcript(PHPC.as_ref()), &recorded);
}
