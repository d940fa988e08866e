//! What a sandboxed program cannot reach, and the caps that it cannot lift.

use std::fs;
use std::os::unix::fs::symlink;

use crate::Folder;

/// Prints the ways by which it got from `open` to `shut`.
const WAYS_OUT: &str = include_str!("sandbox/ways-out.php");
/// Prints the ways by which it changed something in `kept`.
const CHANGES: &str = include_str!("sandbox/changes.php");

/// The labels of a script's attempts, as it prints them when all succeed.
fn labels(script: &str) -> String {
    let labels = script.lines().filter_map(|line| line.strip_prefix("    '")?.split_once("' => fn()"));
    labels.map(|(label, _)| format!("{label}\n")).collect()
}

fn contents(folder: &Folder, name: &str) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = fs::read_dir(folder.path(name)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect();
    files.sort();
    files
}

fn make_database(folder: &Folder, path: &str) {
    let code = format!("new SQLite3('{path}')->exec(\"CREATE TABLE t (a); INSERT INTO t VALUES ('secret')\");");
    folder.execute(crate::PHPC, &["run", "-r", &code], "").prints("");
}

#[test]
fn it_has_only_what_is_granted() {
    let script = "<?php foreach (['open/a', 'shut/a', 'open/../shut/a', 'open/link', '/data/a'] as $path) {
        echo @file_get_contents($path) ?: '-'; } echo getenv('GREETING') ?: '-';";
    let folder = Folder::with(&[("a.php", script), ("open/a", "A"), ("shut/a", "B")]);
    symlink("../shut/a", folder.path("open/link")).unwrap();
    folder.phpc("build a.php").prints("");
    folder.phpc("run a.php").prints("ABBB-hi");
    folder.phpc("run --allow-all a.wasm").prints("ABBB-hi");
    for program in ["--sandbox a.php", "a.wasm"] {
        folder.phpc(&format!("run {program}")).prints("------");
        folder.phpc(&format!("run --dir open --env GREETING {program}")).prints("A----hi");
        folder.phpc(&format!("run --read-dir shut::/data --env GREETING=ho {program}")).prints("----Bho");
    }
    folder.phpc("run --dir nowhere a.wasm").refuses("cannot open the directory nowhere");
}

#[test]
fn each_way_out_is_closed() {
    let files =
        [("a.php", WAYS_OUT), ("open/own", ""), ("shut/text", "secret"), ("shut/code.php", "<?php return 'secret';")];
    let folder = Folder::with(&files);
    make_database(&folder, "shut/a.db");
    symlink("../shut", folder.path("open/relative")).unwrap();
    symlink(folder.path("shut"), folder.path("open/absolute")).unwrap();
    symlink("../shut/a.db", folder.path("open/linked.db")).unwrap();
    symlink("../shut/new.db", folder.path("open/dangling.db")).unwrap();

    let before = contents(&folder, "shut");
    folder.phpc("run --dir open a.php sandboxed").prints("");
    assert_eq!(contents(&folder, "shut"), before);
    // Each of them does work outside a sandbox.
    folder.phpc("run a.php free").prints(&labels(WAYS_OUT));
}

#[test]
fn a_granted_database_works_and_names_its_cause_when_refused() {
    let script = r#"<?php $db = new Pdo\Sqlite('sqlite:/data/a.db');
        $db->exec("PRAGMA journal_mode = WAL; CREATE TABLE t (a); CREATE TEMP TABLE s AS SELECT 1; INSERT INTO t VALUES (7)");
        chdir('/data');
        $db->exec("VACUUM; VACUUM INTO 'b.db'; ATTACH 'b.db' AS b");
        echo json_encode($db->query('PRAGMA database_list')->fetchAll(PDO::FETCH_COLUMN, 2), JSON_UNESCAPED_SLASHES);
        foreach ([fn() => $db->loadExtension('b.db'), fn() => $db->query("SELECT fts3_tokenizer('simple')"),
            fn() => $db->exec("PRAGMA temp_store_directory = '/data'")] as $attempt) {
            try { $attempt(); } catch (PDOException $error) { echo "\n", $error->errorInfo[2] ?? $error->getMessage(); }
        }"#;
    let folder = Folder::with(&[("a.php", script), ("store/other", "")]);
    folder.phpc("run --dir store::/data a.php").prints(
        "[\"/data/a.db\",\"\",\"/data/b.db\"]\na sandboxed program cannot load native code\n\
         no such function: fts3_tokenizer\nnot authorized",
    );
    let names: Vec<_> = contents(&folder, "store").into_iter().map(|(path, _)| path).collect();
    assert_eq!(names, ["store/a.db", "store/b.db", "store/other"].map(|name| folder.path(name)));
}

#[test]
fn a_read_only_grant_stays_as_it_is() {
    let files = ["text", "moved", "removed"].map(|name| format!("kept/{name}"));
    let files: Vec<_> = files.iter().map(|name| (&**name, "secret")).chain([("a.php", CHANGES)]).collect();
    let folder = Folder::with(&files);
    fs::create_dir(folder.path("kept/own")).unwrap();
    make_database(&folder, "kept/a.db");

    let before = contents(&folder, "kept");
    // A writable grant may lie inside it.
    folder.phpc("run --read-dir kept --dir kept/own a.php").prints("secret secret\n");
    assert_eq!(contents(&folder, "kept"), before);
    folder.phpc("run --dir kept a.php").prints(&format!("secret secret\n{}", labels(CHANGES)));
    folder.phpc("run --dir . --read-dir kept a.php").refuses("kept cannot be read-only");
}

#[test]
fn the_cap_on_memory_cannot_be_lifted() {
    let lifted = "<?php ini_set('memory_limit', '-1');";
    let folder = Folder::with(&[
        ("fits.php", &format!("{lifted} echo strlen(str_repeat('x', 16 << 20));")),
        ("strings.php", &format!("{lifted} echo strlen(str_repeat('x', 80 << 20));")),
        ("sqlite.php", &format!("{lifted} echo new SQLite3('')->querySingle('SELECT length(randomblob(80 << 20))');")),
        // A generator keeps the numbers that it is working on in the heap of Wasm GC.
        ("generators.php", &{
            let numbers = |text: &str| (0..400).map(|n| text.replace('N', &n.to_string())).collect::<String>();
            let (before, after) = (numbers("$nN = $x * N.5;"), numbers("+ $nN"));
            format!(
                "{lifted} function g(float $x) {{ {before} yield; yield 0 {after}; }}
                for ($i = 0; $i < 9000; $i++) ($all[] = g($i))->current(); echo 'done';"
            )
        }),
    ]);
    folder.phpc("run --max-memory 64M fits.php").prints("16777216");
    folder.phpc("run --max-memory 64M strings.php").dies("Out of memory");
    let outcome = folder.phpc("run --max-memory 64M sqlite.php");
    assert!(outcome.stdout.contains("Unable to execute statement: out of memory"), "{outcome:?}");
    folder.phpc("run --max-memory 64M generators.php").refuses("ran out of memory");
    folder.phpc("run --max-memory 1G generators.php").prints("done");
    assert!(folder.phpc("run --max-memory 1M fits.php").stderr.contains("at least 32M"));
}

#[test]
fn the_cap_on_time_cannot_be_lifted() {
    let script = "<?php set_time_limit(0); register_shutdown_function(function () { while (true); }); echo 'before';
        match ($argv[1]) {
            'loop' => null,
            'sleep' => sleep(600),
            'sqlite' => new SQLite3('')->exec('WITH r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT max(n) FROM r'),
        };";
    let folder = Folder::with(&[("a.php", script), ("quick.php", "<?php echo 'in time';")]);
    folder.phpc("run --max-time 60 quick.php").prints("in time");
    // Built, so that none of the time goes into compiling.
    folder.phpc("build -o a.cwasm a.php").prints("");
    for way in ["loop", "sleep", "sqlite"] {
        let outcome = folder.phpc(&format!("run --max-time 0.5 a.cwasm {way}"));
        assert!(outcome.status == 124 && outcome.stderr.contains("its cap is 500ms"), "{outcome:?}");
        assert!(way != "loop" || outcome.stdout == "before", "{outcome:?}");
    }
}
