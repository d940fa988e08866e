//! In a server, the host's caps and grants hold for each request.

use crate::Folder;

const SCRIPT: &str = r#"<?php
set_time_limit(0);
ini_set('memory_limit', '-1');
$db = new SQLite3('/data/a.db');
$db->exec('CREATE TABLE IF NOT EXISTS t (a); BEGIN; INSERT INTO t VALUES (1)');
switch ($_SERVER['QUERY_STRING']) {
    case 'loop': while (true);
    case 'sleep': sleep(600);
    case 'query': $db->exec('WITH r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT max(n) FROM r');
    case 'lock': new SQLite3('/data/a.db')->exec('PRAGMA busy_timeout = 600000; INSERT INTO t VALUES (2)');
    case 'memory': echo strlen(str_repeat('x', 100 << 20));
    case 'swap': rename('/data/inner', '/data/moved') && symlink('../shut', '/data/inner');
}
$db->exec('COMMIT');
echo $db->querySingle('SELECT count(*) FROM t'), ' ', file_get_contents('/inner/name');
"#;

#[test]
fn a_cap_ends_one_request_and_rolls_it_back() {
    let folder = Folder::with(&[("a.php", SCRIPT), ("data/inner/name", "inner"), ("shut/name", "shut")]);
    folder.phpc("build --no-optimize a.php");
    let grants = "--dir data::/data --dir data/inner::/inner";
    let options = "--no-optimize --workers 1 --max-time 0.5 --max-memory 64M -d display_errors=0 -d log_errors=1";
    let (mut server, mut client) = folder.serve(&format!("{options} {grants} a.wasm"));
    client.get("/?none").is(200, "1 inner");
    for way in ["loop", "sleep", "query", "lock", "memory"] {
        assert_eq!(client.get(&format!("/?{way}")).status, 500, "{way}");
    }
    server.logs("Out of memory");
    assert_eq!(server.log().matches("ran out of time").count(), 4, "{}", server.log());
    // A link in the place of a granted directory does not move the grant.
    client.get("/?swap").is(200, "2 inner");
    client.get("/?none").is(200, "3 inner");
}
