--TEST--
SQLite3: statements, results, callbacks, blobs and backups
--FILE--
<?php
chdir(sys_get_temp_dir());
set_error_handler(function (int $level, string $message): void { echo "[$message] "; });
function show(string $label, callable $action): void {
    echo "$label: ";
    try { echo json_encode($action(), JSON_PRESERVE_ZERO_FRACTION); }
    catch (Throwable $e) { echo $e::class, ' ', $e->getCode(), ' ', $e->getMessage(), ' ', $e->getPrevious()?->getMessage(); }
    echo "\n";
}

show('missing', fn() => new SQLite3('absent.db', SQLITE3_OPEN_READONLY));
$db = new SQLite3('main.db');
// All of the statements run only if nobody takes the result.
$db->query('CREATE TABLE t (a UNIQUE); INSERT INTO t VALUES (1)');
@$db->querySingle('SELECT 0; INSERT INTO t VALUES (2.5)');
show('first only', fn() => $db->querySingle("SELECT count(*) FROM t; INSERT INTO t VALUES ('never')"));

$insert = $db->prepare('INSERT INTO t VALUES (:a)');
foreach ([['text'], [null], [PHP_INT_MAX], ["b\0b", SQLITE3_BLOB], ['9x', SQLITE3_INTEGER], [true]] as $binding) {
    show('insert', fn() => [$insert->bindValue('a', ...$binding), $insert->getSQL(true), (bool) $insert->execute(), $db->lastInsertRowID()]);
}
show('codes', fn() => [$db->lastErrorCode(), $db->lastExtendedErrorCode(), $db->lastErrorMsg(), $insert->paramCount(), $insert->readOnly()]);
$rows = $db->query('SELECT a, typeof(a) kind FROM t ORDER BY rowid');
show('rows', fn() => [$rows->numColumns(), $rows->columnName(1), $rows->columnType(0), $rows->fetchArray(), $rows->columnType(0), $rows->fetchAll(SQLITE3_NUM)]);
show('finalized', fn() => [$rows->finalize(), $rows->fetchArray()]);

$db->createFunction('kinds', fn(...$values) => implode(' ', array_map(get_debug_type(...), $values)));
$db->createAggregate('trail', fn($text, $row, $value) => "$text $row:$value", fn($text, $row) => "$text $row", 1);
$db->createCollation('backwards', fn($left, $right) => $right <=> $left);
show('callbacks', fn() => $db->querySingle("SELECT kinds(1, 1.0, 'a', x'00', NULL) k, trail(a) t, 'a' > 'b' COLLATE backwards c FROM t WHERE rowid < 3", true));
$db->setAuthorizer(fn(int $action) => $action === SQLite3::DELETE ? SQLite3::DENY : SQLite3::OK);
show('denied', fn() => $db->exec('DELETE FROM t'));
$db->setAuthorizer(null);

$db->exec("CREATE TABLE b (a); INSERT INTO b VALUES ('text')");
$blob = $db->openBlob('b', 'a', 1, flags: SQLITE3_OPEN_READWRITE);
show('blob', fn() => [fwrite($blob, 'n'), fwrite($blob, 'too long'), fseek($blob, 9), rewind($blob), stream_get_contents($blob), feof($blob), $db->close(), fclose($blob)]);
show('closed with the database', $insert->execute(...));
$copy = new SQLite3(':memory:');
show('backup', fn() => [$db->backup($copy), $copy->querySingle('SELECT a FROM b')]);
mkdir('inner');
chdir('inner');
show('relative paths', fn() => [$db->exec("VACUUM INTO 'copy.db'; ATTACH 'copy.db' AS c"), $db->querySingle('SELECT count(*) FROM c.t'), glob('*')]);

$db->enableExceptions(true);
$db->createFunction('fail', fn() => throw new LogicException('from a function'));
show('syntax', fn() => $db->prepare('SELEC'));
show('throwing', fn() => $db->exec('SELECT fail()'));
show('closed', fn() => [$db->close(), $db->lastErrorCode(), $db->changes()]);
show('escape', fn() => SQLite3::escapeString("it's"));
unlink('copy.db');
rmdir('../inner');
unlink(sys_get_temp_dir() . '/main.db');

$copy->createFunction('leave', fn() => exit('left inside a function'));
$copy->exec('SELECT leave()');
--EXPECT--
missing: Exception 0 Unable to open database: unable to open database file 
first only: 2
insert: [true,"INSERT INTO t VALUES ('text')",true,3]
insert: [true,"INSERT INTO t VALUES (NULL)",true,4]
insert: [true,"INSERT INTO t VALUES (9223372036854775807)",true,5]
insert: [true,"INSERT INTO t VALUES (x'620062')",true,6]
insert: [true,"INSERT INTO t VALUES (9)",true,7]
insert: [SQLite3Stmt::execute(): Unable to execute statement: UNIQUE constraint failed: t.a] [true,"INSERT INTO t VALUES (1)",false,7]
codes: [19,2067,"UNIQUE constraint failed: t.a",1,false]
rows: [2,"kind",false,{"0":1,"a":1,"1":"integer","kind":"integer"},1,[[2.5,"real"],["text","text"],[null,"null"],[9223372036854775807,"integer"],["b\u0000b","blob"],[9,"integer"]]]
finalized: Error 0 The SQLite3Result object has not been correctly initialised or is already closed 
callbacks: {"k":"int float string string null","t":" 1:1 2:2.5 0","c":1}
denied: [SQLite3::exec(): not authorized] false
blob: [fwrite(): It is not possible to increase the size of a BLOB] [SQLite3::close(): Unable to close database: unable to close due to unfinalized statements or unfinished backups] [1,false,-1,true,"next",true,false,true]
closed with the database: Error 0 The SQLite3 object has not been correctly initialised or is already closed 
backup: [true,"next"]
relative paths: [true,7,["copy.db"]]
syntax: SQLite3Exception 1 Unable to prepare statement: near "SELEC": syntax error 
throwing: SQLite3Exception 1  from a function
closed: Error 0 The SQLite3 object has not been correctly initialised or is already closed 
escape: "it''s"
left inside a function
