//! One web request at a time: `phpc cgi`, and `phpc run -q`.

use super::{Folder, HELLO, PHPC};

const HEAD: &str = "X-Powered-By: PHP/8.5.9\r\nContent-type: text/html; charset=UTF-8\r\n\r\n";

#[test]
fn cgi_answers_as_php_cgi_does() {
    let tests = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cgi");
    let outcome = Folder::with(&[]).execute(PHPC, &["run", &format!("{tests}/exchanges.php"), PHPC, "cgi"], "");
    let expected = std::fs::read_to_string(format!("{tests}/exchanges.out")).unwrap();
    for (exchange, expected) in outcome.stdout.split("\n== ").zip(expected.split("\n== ")) {
        assert_eq!(exchange, expected);
    }
    outcome.prints(&expected);
}

#[test]
fn a_request_from_the_command_line() {
    let page = "<?php echo $_SERVER['REQUEST_METHOD'], $_SERVER['REQUEST_URI'], $_GET['a'] ?? '', $_POST['b'] ?? '';";
    let folder = Folder::with(&[("page.php", page)]);
    folder.phpc("run -q a=1 page.php").prints(&format!("{HEAD}GET/page.php?a=11"));
    folder.phpc("run -p b=2 page.php").prints(&format!("{HEAD}POST/page.php2"));
    folder.phpc("build page.php").prints("");
    folder.phpc("run --no-optimize -q a=1 -p b=2 page.wasm").prints(&format!("{HEAD}POST/page.wasm?a=112"));
    folder.phpc("run -q a=1 -").refuses("standard input");
}

#[test]
fn a_module_that_never_looks_at_the_request_is_served_too() {
    let folder = Folder::with(&[("hello.php", HELLO)]);
    folder.phpc("build hello.php").prints("");
    folder.phpc("cgi --no-optimize hello.wasm").prints(&format!("{HEAD}Hello, world!\n"));
}

#[test]
fn a_missing_script_is_not_found() {
    let outcome = Folder::with(&[]).phpc("cgi absent.php");
    assert!(outcome.status == 255 && outcome.stdout.starts_with("Status: 404 Not Found\r\n"), "{outcome:?}");
}
