//! `phpc serve` under bad input, failing scripts, edits and signals.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::symlink;
use std::time::Duration;

use crate::client::{FORM, MULTIPART, Response, multipart};
use crate::{Folder, PHPC, wait_for};

/// A worker keeps a file ready only once it is a little old.
fn let_files_settle() {
    std::thread::sleep(Duration::from_millis(100));
}

#[test]
fn keeps_sources_dot_files_and_the_outside_to_itself() {
    let hidden = [".env", ".git/config", "a.inc", "a.phtml", "a.php.bak", "a.php~", ".hidden/a.php", "lib/.a.php"];
    let folder = Folder::with(&[("secret.txt", "secret"), ("secret.php", "secret"), ("www/a.PHP", "<?= 'ran';")]);
    hidden.iter().for_each(|name| folder.write(format!("www/{name}"), "secret"));
    folder.write("www/.well-known/a.txt", "open");
    let links =
        [("out.txt", "../secret.txt"), ("out.php", "../secret.php"), ("source.txt", "a.PHP"), ("env.txt", ".env")];
    for (name, target) in links.into_iter().chain([("up", ".."), ("in.txt", ".well-known/a.txt")]) {
        symlink(target, folder.path("www").join(name)).unwrap();
    }
    let (mut server, mut client) = folder.serve("www");
    let escapes =
        ["../secret.txt", "%2e%2e/secret.txt", "..%2fsecret.txt", "..\\secret.txt", "up/secret.txt", "%2eenv", ".env/"];
    for name in hidden.into_iter().chain(links.map(|link| link.0)).chain(escapes) {
        client.get(&format!("/{name}")).has(404, "was not found");
    }
    client.get(&format!("/{}", folder.path("secret.txt").display())).has(404, "was not found");
    for (target, text) in [("/a.PHP", "ran"), ("/a.PHP/", "ran"), ("/.well-known/a.txt", "open"), ("/in.txt", "open")] {
        client.get(target).is(200, text);
    }
    server.logs("[404]: GET /.env");
    server.logs("[200]: GET /in.txt");
}

#[test]
fn refuses_bad_requests_and_drops_stalled_clients() {
    let script = "<?php while (isset($_GET['endless'])) echo str_repeat('x', 1 << 16); echo strlen(file_get_contents('php://input'));";
    let folder = Folder::with(&[("www/index.php", script)]);
    let (_server, mut client) = folder.serve("--timeout 1 --workers 1 www");
    let mut silent = client.open("GET / HT");
    let stalled = client.open("POST / HTTP/1.1\r\nContent-Length: 5\r\n\r\nab");

    client.send("PUT /", &[], vec![b'x'; 8 << 20]).is(200, "8388608");
    for (request, status) in [
        ("POST / HTTP/1.1\r\nConnection: close\r\nContent-Length: 8388609\r\n\r\n", 413),
        ("POST / HTTP/1.1\r\nContent-Length: 99999999999999\r\nExpect: 100-continue\r\n\r\n", 413),
        ("nonsense\r\n\r\n", 400),
        ("GET /a b HTTP/1.1\r\n\r\n", 400),
        ("GET / HTTP/1.1\r\nNo colon\r\n\r\n", 400),
        ("GET /%00 HTTP/1.0\r\n\r\n", 400),
        ("POST / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab", 400),
        ("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
    ] {
        assert_eq!(Response::read(client.open(request)).status, status, "{request}");
    }
    // These clients send all before they read.
    let chunk = [b"800001\r\n", &vec![b'x'; (8 << 20) + 1][..], b"\r\n0\r\n\r\n"].concat();
    let chunked = [&b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"[..], &chunk].concat();
    Response::read(client.open(chunked)).has(413, "post_max_size");
    client.send("POST /", &[FORM], vec![b'x'; 20 << 20]).has(413, "post_max_size");

    assert_eq!(Response::read(stalled).status, 408);
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
    // The one worker gets free of a client that reads no more.
    let mut deaf = client.begin("GET /?endless", &[], b"");
    deaf.read_exact(&mut [0]).unwrap();
    client.get("/").is(200, "0");
}

#[test]
fn a_failure_ends_only_its_request_and_leaves_no_upload() {
    let script = "<?php
        function deeper() { return deeper() + 1; }
        switch ($_SERVER['QUERY_STRING'] ?? '') {
            case 'fatal': missing();
            case 'loop': set_time_limit(1); while (true);
            case 'memory': for ($all = []; ; ) $all[] = str_repeat('x', 1 << 20);
            case 'recursion': deeper();
            case 'syntax': require 'broken.php';
        }
        echo count($_FILES);";
    let folder = Folder::with(&[("www/index.php", script), ("www/broken.php", "<?php }")]);
    let (mut server, mut client) = folder.serve("--workers 1 www");
    let_files_settle();
    let upload = multipart(&[("file", Some("a.png"), b"contents")]);
    for (failure, words) in [
        ("fatal", "Call to undefined function missing()"),
        ("loop", "Maximum execution time of 1 second exceeded"),
        ("memory", "Allowed memory size of 134217728 bytes exhausted"),
        ("recursion", "Maximum call stack size"),
        ("syntax", "Unmatched '}'"),
    ] {
        client.send(&format!("POST /?{failure}"), &[MULTIPART], &upload).is(500, "");
        server.logs(words);
        client.send("POST /", &[MULTIPART], &upload).is(200, "1");
        assert_eq!(folder.files_in("tmp"), [""; 0]);
    }
}

const FORGETFUL: &str = r#"<?php
    require __DIR__ . '/lib/Shape.php';
    require __DIR__ . '/lib/../lib/Square.php';
    function counter() { static $count = 0; return ++$count; }
    function numbers() { yield 1; yield 2; }
    $fiber = new Fiber(function () { Fiber::suspend('paused'); });
    $generator = numbers();
    echo json_encode([
        counter(), ++Shape::$made, spl_object_id(new Square), new Square()->sides(), defined('SEEN'), isset($seen),
        class_exists('Late', false), getenv('SEEN'), ini_get('precision'), basename(getcwd()), umask(),
        preg_match('/^a+$/', 'aa'), $generator->current(), isset($_GET['fiber']) ? $fiber->start() : 'paused',
        flock($lock = fopen(__FILE__, 'r'), LOCK_EX | LOCK_NB), memory_get_usage() < 1 << 20,
    ]);
    define('SEEN', $seen = str_repeat('x', $_GET['size'] ?? 1));
    eval('class Late {}');
    putenv('SEEN=1');
    ini_set('precision', 3);
    chdir('lib');
    umask(0777);
    if (isset($_GET['fiber'])) new Fiber(fn() => missing())->start();"#;

#[test]
fn a_request_sees_nothing_of_the_last_and_sees_every_edit() {
    let shape = "<?php class Shape { static $made = 0; function sides(): int { return 4; } }";
    let square = "<?php class Square extends Shape {}";
    let folder =
        Folder::with(&[("www/index.php", FORGETFUL), ("www/lib/Shape.php", shape), ("www/lib/Square.php", square)]);
    let (mut server, mut client) = folder.serve("--workers 1 www");
    let clean = |sides: u32| format!(r#"[1,1,4,{sides},false,false,false,false,"14","www",18,1,1,"paused",true,true]"#);
    let_files_settle();
    for query in ["", "", "", "size=5000000", "", "fiber", "fiber", "", "size=100000000", "", ""] {
        client.get(&format!("/?{query}")).is(200, &clean(4));
    }
    for sides in [5, 6, 7] {
        folder.write("www/lib/Shape.php", shape.replace('4', &sides.to_string()));
        client.get("/").is(200, &clean(sides));
    }
    // A class that was linked ahead still has to keep the rules.
    folder.write("www/lib/Square.php", "<?php class Square extends Shape { function sides(): string {} }");
    let_files_settle();
    (0..3).for_each(|_| client.get("/").is(500, ""));
    server.logs("Declaration of Square::sides(): string must be compatible with Shape::sides(): int");
    for (code, words) in [
        ("implements Countable {}", "Class Square contains 1 abstract method"),
        ("{ #[Override] function area() {} }", "Square::area() has #[\\Override] attribute"),
    ] {
        folder.write("www/lib/Square.php", square.replace("{}", code));
        let_files_settle();
        (0..3).for_each(|_| client.get("/").is(500, ""));
        assert_eq!(server.log().matches(words).count(), 3, "{words}");
    }
    fs::remove_file(folder.path("www/index.php")).unwrap();
    client.get("/").has(404, "was not found");
}

#[test]
fn a_request_sees_its_own_edit_of_a_file_that_it_has_included() {
    let script = "<?php $file = __DIR__ . '/./number.php'; echo include $file, include $file;
        if ($_GET) { file_put_contents($file, '<?php return 2;'); echo include $file; }";
    let folder = Folder::with(&[("www/index.php", script), ("www/number.php", "<?php return 1;")]);
    let (_server, mut client) = folder.serve("--workers 1 www");
    let_files_settle();
    (0..3).for_each(|_| client.get("/").is(200, "11"));
    client.get("/?edit").is(200, "112");
}

#[test]
fn a_class_gets_the_parent_that_its_request_declares() {
    let folder = Folder::with(&[
        (
            "www/index.php",
            "<?php require $_GET['base'] . '.php'; require 'child.php'; echo new Child()->name(), Child::KIND;",
        ),
        ("www/a.php", "<?php class Base { const KIND = 1; function name() { return 'a'; } }"),
        ("www/b.php", "<?php class Base { const KIND = 2; function name() { return 'b'; } }"),
        ("www/child.php", "<?php class Child extends Base {}"),
    ]);
    let (_server, mut client) = folder.serve("--workers 1 www");
    let_files_settle();
    for (base, text) in [("a", "a1"), ("b", "b2")].repeat(3) {
        client.get(&format!("/?base={base}")).is(200, text);
    }
}

#[test]
fn loses_no_write_of_concurrent_requests_when_it_is_killed() {
    let script = "<?php
        session_start();
        $database = new PDO('sqlite:' . sys_get_temp_dir() . '/rows.db');
        $database->exec('CREATE TABLE IF NOT EXISTS rows (n); INSERT INTO rows VALUES (1)');
        $count = $_SESSION['count'] ?? 0;
        usleep(1000);
        echo $_SESSION['count'] = $count + 1, ' ', $database->query('SELECT count(*) FROM rows')->fetchColumn();";
    for options in ["www", "--sandbox www"] {
        let folder = Folder::with(&[("www/index.php", script)]);
        let (server, mut client) = folder.serve(options);
        client.get("/").is(200, "1 1");
        std::thread::scope(|scope| {
            for mut client in vec![client.clone(); 6] {
                scope.spawn(move || (0..5).for_each(|_| client.get("/").has(200, " ")));
            }
        });
        drop(server);
        let (_server, mut again) = folder.serve(options);
        again.session = client.session;
        again.get("/").is(200, "32 32");
    }
}

#[test]
fn streams_and_finishes_the_requests_in_flight_at_a_signal() {
    let script = "<?php echo 'begun'; flush(); while (!file_exists('go')) usleep(1000); echo ' and done';";
    let folder = Folder::with(&[("www/index.php", script), ("www/a.txt", "a")]);
    let (mut server, client) = folder.serve("www");
    let (mut busy, mut idle) = (client.begin("GET /", &[], b""), client.open("GET /a.txt HTTP/1.1\r\n\r\n"));
    let mut start = [0; 12];
    busy.read_exact(&mut start).unwrap();
    // A connection serves several requests.
    idle.write_all(b"GET /a.txt HTTP/1.1\r\n\r\n").unwrap();
    wait_for("both answers", || (server.log().matches("GET /a.txt").count() == 2).then_some(()));

    server.terminate();
    let mut answers = String::new();
    idle.read_to_string(&mut answers).unwrap();
    assert_eq!(answers.matches("200 OK").count(), 2);
    assert_eq!(server.child.try_wait().unwrap(), None);
    folder.write("www/go", "");
    Response::read(start.chain(busy)).is(200, "begun and done");
    assert!(server.child.wait().unwrap().success());
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
}

/// An earlier phpc built the sample from a public folder with three files.
#[test]
fn serves_a_stored_site_of_version_1() {
    let folder = Folder::with(&[]);
    folder.write("site.wasm.gz", include_bytes!("../stored/site-1.wasm.gz"));
    assert!(folder.command("gzip", "--decompress site.wasm.gz").status().unwrap().success());
    let (_server, mut client) = folder.serve("--no-optimize site.wasm");
    client.get("/any").is(200, "index");
    client.get("/page.php").is(200, "page");
    client.get("/note.txt").is(200, "note\n");
}

#[test]
fn serves_built_modules_in_a_sandbox() {
    let folder = Folder::with(&[
        ("phpc.json", r#"{"public": "public"}"#),
        (
            "public/index.php",
            "<?php echo $_SERVER['PATH_INFO'] ?? 'home', ' ', (int) file_exists(__DIR__ . '/../phpc.json');",
        ),
        ("public/admin/other.php", "<?php echo 'other ', $_POST['a'], $_SERVER['SCRIPT_NAME'];"),
        ("public/a.css", "a\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0b"),
        ("public/.env", "secret"),
        ("one.php", "<?php echo 'one ', $_GET['a'];"),
    ]);
    folder.phpc("build --no-optimize --project -o site.cwasm");
    folder.phpc("build -o one.wasm one.php");
    let css = fs::read_to_string(folder.path("public/a.css")).unwrap();
    fs::remove_dir_all(folder.path("public")).unwrap();
    let (_server, mut client) = folder.serve("site.cwasm");
    client.get("/").is(200, "home 0");
    client.get("/any/path").is(200, "/any/path 0");
    client.send("POST /admin/other.php", &[FORM], "a=1").is(200, "other 1/admin/other.php");
    client.get("/a.css").is(200, &css);
    client.get("/.env").has(404, "was not found");
    let (_server, mut client) = folder.serve("--no-optimize one.wasm");
    (0..2).for_each(|_| client.get("/anything?a=2").is(200, "one 2"));
}

#[test]
fn says_why_it_cannot_start() {
    let folder = Folder::with(&[("bad.wasm", "nonsense"), ("www/a.txt", "")]);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for (line, words) in [
        (&*format!("serve {} www", taken.local_addr().unwrap()), "Address already in use"),
        ("serve 0 missing", "cannot serve missing"),
        ("serve 0 www tmp", "tmp is one too many"),
        ("serve 0 bad.wasm", "bad.wasm: truncated or not valid WebAssembly"),
        ("serve 0 -d post_max_size=lots www", "post_max_size takes a size"),
        ("serve 0 --dir missing www", "cannot open the directory missing"),
        ("fcgi --listen ./www/a.txt", "cannot listen on ./www/a.txt"),
        ("deploy www", "neither phpc.json nor index.php"),
    ] {
        let output = folder.command(PHPC, line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.lines().count() == 1 && message.contains(words),
            "{line}: {message}"
        );
    }
    assert!(folder.path("www/a.txt").is_file());
}
