//! SQLite where a program ends badly, meets others, or is built. `tests/sqlite` has its classes.

use crate::{Folder, PHPC};

const COUNT: &str = "<?php echo new SQLite3('a.db')->querySingle('SELECT count(*) FROM t');";
const CREATE: &str = "<?php new SQLite3('a.db')->exec(\"CREATE TABLE t (a); INSERT INTO t VALUES ('b'), ('a')\");";

#[test]
fn a_program_that_dies_commits_nothing() {
    let script = "<?php $db = new SQLite3('a.db');
        $die = fn() => str_repeat('x', 1 << 30);
        $db->createFunction('die', $die);
        $db->createCollation('dying', $die);
        $db->exec(match ($argv[1]) {
            'transaction' => 'BEGIN; INSERT INTO t VALUES (1)',
            'function' => 'INSERT INTO t VALUES (1), (die())',
            'collation' => 'INSERT INTO t SELECT a FROM t ORDER BY a COLLATE dying',
        });
        $die();";
    let folder = Folder::with(&[("a.php", script), ("create.php", CREATE), ("count.php", COUNT)]);
    folder.phpc("run create.php").prints("");
    for place in ["transaction", "function", "collation"] {
        folder.phpc(&format!("run -d memory_limit=64M a.php {place}")).dies("Allowed memory size");
        assert!(!folder.path("a.db-journal").exists());
        folder.phpc("run count.php").prints("2");
    }
}

#[test]
fn writers_at_the_same_time_lose_no_row() {
    let script = "<?php $db = new PDO('sqlite:a.db'); $db->exec('PRAGMA synchronous = OFF');
        for ($i = 0; $i < 50; $i++) $db->exec('INSERT INTO t VALUES (1)');";
    let folder = Folder::with(&[("a.php", script), ("create.php", CREATE), ("count.php", COUNT)]);
    folder.phpc("run create.php").prints("");
    let writers = [&["run", "a.php"][..], &["run", "--dir", ".", "a.php"]].repeat(2);
    let writers: Vec<_> = writers.iter().map(|words| folder.command(PHPC, words).spawn().unwrap()).collect();
    for writer in writers {
        assert!(writer.wait_with_output().unwrap().status.success());
    }
    folder.phpc("run count.php").prints("202");
}

#[test]
fn a_callback_cannot_pull_away_what_is_running() {
    let script = r#"<?php $db = new SQLite3(':memory:');
        function attempt(callable $action): void {
            global $db;
            $db->createFunction('act', $action);
            $GLOBALS['running'] = $db->prepare('SELECT act()');
            try { $GLOBALS['running']->execute(); echo "done\n"; } catch (Error $error) { echo $error->getMessage(), "\n"; }
        }
        attempt(fn() => $GLOBALS['running']->reset());
        attempt(fn() => $GLOBALS['running']->close());
        attempt(fn() => $db->querySingle('SELECT act()'));
        new Fiber(fn() => attempt(Fiber::suspend(...)))->start();
        attempt(fn() => $db->close());"#;
    Folder::with(&[("a.php", script)]).phpc("run a.php").prints(
        "A callback cannot use what SQLite is in the middle of\ndone\nSQLite's callbacks are nested more than 200 deep\n\
         Cannot switch fibers in current execution context\ndone\n",
    );
}

#[test]
fn an_embedded_database_opens_read_only() {
    let script = "<?php $db = new PDO('sqlite:' . __DIR__ . '/a.db');
        echo $db->query('SELECT count(*) FROM t')->fetchColumn(); $db->exec('DELETE FROM t');";
    let folder = Folder::with(&[("a.php", script), ("create.php", CREATE)]);
    folder.phpc("run create.php").prints("");
    let built = folder.phpc("build --embed a.db a.php");
    assert!(built.status == 0 && built.stderr.contains("needs phpc"), "{built:?}");
    std::fs::remove_file(folder.path("a.db")).unwrap();
    folder.phpc("run a.wasm").dies("2\nFatal error: Uncaught PDOException: SQLSTATE[HY000]: General error: 8 attempt");
}
