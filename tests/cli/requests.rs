//! One web request at a time: `phpc cgi`, and `phpc run -q`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{Folder, HELLO, PHPC};

const HEAD: &str = "X-Powered-By: PHP/8.5.9\r\nContent-type: text/html; charset=UTF-8\r\n\r\n";

#[test]
fn cgi_answers_as_php_cgi_does() {
    let tests = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cgi");
    let outcome = Folder::with(&[]).execute(PHPC, &["run", &format!("{tests}/exchanges.php"), PHPC, "cgi"], "");
    let expected = fs::read_to_string(format!("{tests}/exchanges.out")).unwrap();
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

/// The data changes its length, so that it is written both in place and through a new file.
#[test]
fn concurrent_programs_lose_no_session_write() {
    let counter = "<?php for ($i = 0; $i < 50; $i++) {
        session_id('shared');
        session_start(['save_path' => 'store', 'use_cookies' => 0, 'cache_limiter' => '']);
        $count = $_SESSION['count'] = ($_SESSION['count'] ?? 0) + 1;
        $_SESSION['padding'] = str_repeat('x', $count % 4 * 2000);
        usleep(100);
        session_write_close();
    }";
    let folder = Folder::with(&[("count.php", counter), ("store/other", "")]);
    let lines: [&[&str]; 2] = [&["run", "count.php"], &["run", "--dir", "store", "count.php"]];
    let children: Vec<_> = lines.repeat(2).iter().map(|line| folder.command(PHPC, line).spawn().unwrap()).collect();
    for child in children {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stdout.is_empty(), "{output:?}");
    }
    let file = folder.path("store/sess_shared");
    assert_eq!(fs::read_to_string(&file).unwrap(), "count|i:200;padding|s:0:\"\";");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_missing_script_is_not_found() {
    let outcome = Folder::with(&[]).phpc("cgi absent.php");
    assert!(outcome.status == 255 && outcome.stdout.starts_with("Status: 404 Not Found\r\n"), "{outcome:?}");
}
