--TEST--
PDO: error modes, fetch modes, binding, callbacks and transactions
--FILE--
<?php
chdir(sys_get_temp_dir());
set_error_handler(function (int $level, string $message): void { echo "[$message] "; });
function show(string $label, callable $action): void {
    echo "$label: ";
    try { echo json_encode($action(), JSON_PRESERVE_ZERO_FRACTION); }
    catch (Throwable $e) { echo $e::class, ' ', json_encode([$e->getCode(), $e->errorInfo ?? null]), ' ', $e->getMessage(); }
    echo "\n";
}

foreach (['x', 'other:a', 'sqlite:none/a.db', 'sqlite:file:absent.db?mode=ro'] as $source) show($source, fn() => new PDO($source));
foreach ([PDO::ERRMODE_SILENT, PDO::ERRMODE_WARNING, PDO::ERRMODE_EXCEPTION] as $mode) {
    $db = PDO::connect('sqlite::memory:', options: [PDO::ATTR_ERRMODE => $mode]);
    show('create', fn() => [$db->errorCode(), $db->exec("CREATE TABLE t (id INTEGER PRIMARY KEY, kind TEXT, size REAL UNIQUE);
        INSERT INTO t VALUES (1, 'a', 1.5), (2, 'a', 2), (3, '', NULL)"), $db->lastInsertId()]);
    show('syntax', fn() => [$db->query('SELEC'), $db->errorInfo()]);
    $insert = $db->prepare('INSERT INTO t (size) VALUES (?)');
    show('constraint', fn() => [$insert->execute([2]), $insert->errorInfo(), $db->errorCode()]);
    show('too many', fn() => $db->prepare('SELECT ?')->execute([1, 2]));
    show('quote', fn() => [$db->quote("it's"), $db->quote("a\0b")]);
}

class Item {
    private int $id = 0;
    public $kind;
    public $size;
    public function __construct(string $note = '') { echo "($this->id$note)"; }
}
$all = 'SELECT kind, id, size FROM t';
foreach ([PDO::FETCH_ASSOC, PDO::FETCH_NUM, PDO::FETCH_BOTH, PDO::FETCH_OBJ, PDO::FETCH_COLUMN] as $style) {
    foreach ([0, PDO::FETCH_GROUP, PDO::FETCH_UNIQUE] as $flag) show("mode $style $flag", fn() => $db->query($all)->fetchAll($style | $flag));
}
show('pairs', fn() => $db->query('SELECT id, kind FROM t')->fetchAll(PDO::FETCH_KEY_PAIR));
show('named', fn() => $db->query('SELECT 1 a, 2 a, 3 b')->fetch(PDO::FETCH_NAMED));
show('function', fn() => $db->query($all)->fetchAll(PDO::FETCH_FUNC, fn($kind, $id) => "$kind$id"));
show('class', fn() => [$db->query($all)->fetchObject(Item::class, ['!']), $db->query($all, PDO::FETCH_CLASS | PDO::FETCH_PROPS_LATE, Item::class)->fetch()]);
show('class type', fn() => $db->query("SELECT 'Item', 7 id")->fetch(PDO::FETCH_CLASS | PDO::FETCH_CLASSTYPE)::class);
show('into', fn() => $db->query($all, PDO::FETCH_INTO, (object) ['own' => 1])->fetch());
show('lazy', function () use ($db, $all) { foreach ($db->query($all, PDO::FETCH_LAZY) as $n => $row) echo "$n:$row->id,$row[0],", +isset($row['size']), ' '; $row->id = 1; });
show('bad mode', fn() => $db->query($all)->fetchAll(PDO::FETCH_LAZY));
show('bad count', fn() => $db->query($all, PDO::FETCH_COLUMN));
show('meta', fn() => $db->query($all)->getColumnMeta(2));
foreach ([PDO::ATTR_CASE => PDO::CASE_UPPER, PDO::ATTR_ORACLE_NULLS => PDO::NULL_TO_STRING, PDO::ATTR_STRINGIFY_FETCHES => true] as $key => $value) {
    show("attribute $key", fn() => new PDO('sqlite:', options: [$key => $value])->query('SELECT 1.0 a, NULL b')->fetch(PDO::FETCH_ASSOC));
}

$stream = fopen('data://,a%00b', 'r');
$types = $db->prepare('SELECT typeof(:v), hex(:v)');
foreach ([[7, PDO::PARAM_STR], ['7x', PDO::PARAM_INT], [true, PDO::PARAM_BOOL], [1, PDO::PARAM_NULL], [$stream, PDO::PARAM_LOB]] as [$value, $type]) {
    show('bind', fn() => [$types->bindParam('v', $value, $type), $types->execute(), $types->fetch(PDO::FETCH_NUM), $value]);
}
$types->debugDumpParams();
show('columns', function () use ($db, $all) {
    $rows = $db->query($all);
    return [$rows->bindColumn('id', $id), $rows->bindColumn(1, $kind, PDO::PARAM_LOB), $rows->fetch(PDO::FETCH_BOUND), $id, fread($kind, 9)];
});
class Logged extends PDOStatement { private function __construct(string $note) { echo "$note $this->queryString "; } }
show('statement class', fn() => $db->prepare('SELECT 1', [PDO::ATTR_STATEMENT_CLASS => [Logged::class, ['made']]])::class);

$db->createFunction('factorial', fn(int $n) => $n ? $n * $db->query('SELECT factorial(' . $n - 1 . ')')->fetchColumn() : 1);
$db->createAggregate('trail', fn($text, $row, $value) => "$text $row:$value", fn($text, $row) => "$text $row");
$db->createCollation('human', strnatcmp(...));
$db->createFunction('fail', fn() => throw new LogicException('from a function'));
show('callbacks', fn() => $db->query("SELECT factorial(6), trail(id), 'a10' > 'a9' COLLATE human FROM t GROUP BY kind")->fetchAll(PDO::FETCH_NUM));
show('throwing', fn() => $db->exec('UPDATE t SET kind = fail()'));
show('old name', function () { $old = new PDO('sqlite:'); return [$old->sqliteCreateFunction('up', 'strtoupper'), $old->query("SELECT up('a')")->fetchColumn()]; });
foreach ([Pdo\Sqlite::IGNORE, Pdo\Sqlite::DENY, 'yes'] as $verdict) {
    $db->setAuthorizer(fn(int $action, ?string $table, ?string $column) => $column === 'kind' ? $verdict : Pdo\Sqlite::OK);
    show('authorizer', fn() => $db->query($all)->fetch(PDO::FETCH_NUM));
}
$db->setAuthorizer(null);
show('sql', fn() => $db->query("SELECT ceil(1.2), floor(3), log(2, 8), sqrt(-1), pow(2, 10), '{\"a\":4}' ->> 'a', foreign_keys FROM pragma_foreign_keys")->fetch(PDO::FETCH_NUM));

$writer = new PDO('sqlite:shared.db');
$reader = new PDO('sqlite:shared.db', options: [PDO::ATTR_TIMEOUT => 0]);
$count = fn() => $reader->query('SELECT count(*) FROM t')->fetchColumn();
$writer->exec('CREATE TABLE t (a)');
$writer->setAttribute(Pdo\Sqlite::ATTR_TRANSACTION_MODE, Pdo\Sqlite::TRANSACTION_MODE_EXCLUSIVE);
show('no transaction', $writer->commit(...));
show('commit', fn() => [$writer->beginTransaction(), $writer->exec('INSERT INTO t VALUES (1)'), $writer->commit(), $count()]);
show('begin', fn() => [$writer->beginTransaction(), $writer->exec('INSERT INTO t VALUES (2)'), $writer->inTransaction()]);
show('locked', $count);
$writer = null;
show('rolled back', $count);
unlink('shared.db');
--EXPECT--
x: PDOException [0,null] PDO::__construct(): Argument #1 ($dsn) must be a valid data source name
other:a: PDOException [0,null] could not find driver
sqlite:none/a.db: PDOException [14,["HY000",14,"unable to open database file"]] SQLSTATE[HY000] [14] unable to open database file
sqlite:file:absent.db?mode=ro: PDOException [14,["HY000",14,"unable to open database file"]] SQLSTATE[HY000] [14] unable to open database file
create: [null,3,"3"]
syntax: [false,["HY000",1,"near \"SELEC\": syntax error"]]
constraint: [false,["23000",19,"UNIQUE constraint failed: t.size"],"00000"]
too many: false
quote: ["'it''s'",false]
create: [null,3,"3"]
syntax: [PDO::query(): SQLSTATE[HY000]: General error: 1 near "SELEC": syntax error] [false,["HY000",1,"near \"SELEC\": syntax error"]]
constraint: [PDOStatement::execute(): SQLSTATE[23000]: Integrity constraint violation: 19 UNIQUE constraint failed: t.size] [false,["23000",19,"UNIQUE constraint failed: t.size"],"00000"]
too many: [PDOStatement::execute(): SQLSTATE[HY000]: General error: 25 column index out of range] false
quote: [PDO::quote(): SQLite PDO::quote does not support null bytes] ["'it''s'",false]
create: [null,3,"3"]
syntax: PDOException ["HY000",["HY000",1,"near \"SELEC\": syntax error"]] SQLSTATE[HY000]: General error: 1 near "SELEC": syntax error
constraint: PDOException ["23000",["23000",19,"UNIQUE constraint failed: t.size"]] SQLSTATE[23000]: Integrity constraint violation: 19 UNIQUE constraint failed: t.size
too many: PDOException ["HY000",["HY000",25,"column index out of range"]] SQLSTATE[HY000]: General error: 25 column index out of range
quote: PDOException [0,null] SQLite PDO::quote does not support null bytes
mode 2 0: [{"kind":"a","id":1,"size":1.5},{"kind":"a","id":2,"size":2.0},{"kind":"","id":3,"size":null}]
mode 2 32: {"a":[{"id":1,"size":1.5},{"id":2,"size":2.0}],"":[{"id":3,"size":null}]}
mode 2 64: {"a":{"id":2,"size":2.0},"":{"id":3,"size":null}}
mode 3 0: [["a",1,1.5],["a",2,2.0],["",3,null]]
mode 3 32: {"a":[[1,1.5],[2,2.0]],"":[[3,null]]}
mode 3 64: {"a":[2,2.0],"":[3,null]}
mode 4 0: [{"kind":"a","0":"a","id":1,"1":1,"size":1.5,"2":1.5},{"kind":"a","0":"a","id":2,"1":2,"size":2.0,"2":2.0},{"kind":"","0":"","id":3,"1":3,"size":null,"2":null}]
mode 4 32: {"a":[{"id":1,"1":1,"size":1.5,"2":1.5},{"id":2,"1":2,"size":2.0,"2":2.0}],"":[{"id":3,"1":3,"size":null,"2":null}]}
mode 4 64: {"a":{"id":2,"1":2,"size":2.0,"2":2.0},"":{"id":3,"1":3,"size":null,"2":null}}
mode 5 0: [{"kind":"a","id":1,"size":1.5},{"kind":"a","id":2,"size":2.0},{"kind":"","id":3,"size":null}]
mode 5 32: {"a":[{"id":1,"size":1.5},{"id":2,"size":2.0}],"":[{"id":3,"size":null}]}
mode 5 64: {"a":{"id":2,"size":2.0},"":{"id":3,"size":null}}
mode 7 0: ["a","a",""]
mode 7 32: {"a":[1,2],"":[3]}
mode 7 64: {"a":2,"":3}
pairs: {"1":"a","2":"a","3":""}
named: {"a":[1,2],"b":3}
function: ["a1","a2","3"]
class: (1!)(0)[{"kind":"a","size":1.5},{"kind":"a","size":1.5}]
class type: (7)"Item"
into: {"own":1,"kind":"a","id":1,"size":1.5}
lazy: 0:1,a,1 1:2,a,1 2:3,,0 Error [0,null] Cannot write to PDORow property
bad mode: ValueError [0,null] PDOStatement::fetchAll(): Argument #1 ($mode) PDO::FETCH_LAZY cannot be used with PDOStatement::fetchAll()
bad count: ArgumentCountError [0,null] PDO::query() expects exactly 3 arguments for the fetch mode provided, 2 given
meta: {"native_type":"double","pdo_type":2,"sqlite:decl_type":"REAL","table":"t","flags":[],"name":"size","len":-1,"precision":0}
attribute 8: {"A":1.0,"B":null}
attribute 11: {"a":1.0,"b":""}
attribute 17: {"a":"1","b":null}
bind: [true,true,["text","37"],"7"]
bind: [true,true,["integer","37"],7]
bind: [true,true,["integer","31"],1]
bind: [true,true,["null",""],1]
bind: [true,true,["blob","610062"],"a\u0000b"]
SQL: [26] SELECT typeof(:v), hex(:v)
Params:  1
Key: Name: [2] :v
paramno=0
name=[2] ":v"
is_param=1
param_type=3
columns: [true,true,true,"1","a"]
statement class: made SELECT 1 "Logged"
callbacks: [[720," 1:3 2",1],[720," 1:1 2:2 3",1]]
throwing: LogicException [0,null] from a function
old name: [Method PDO::sqliteCreateFunction() is deprecated since 8.5, use Pdo\Sqlite::createFunction() instead] [true,"A"]
authorizer: [null,1,1.5]
authorizer: PDOException ["HY000",["HY000",23,"access to t.kind is prohibited"]] SQLSTATE[HY000]: General error: 23 access to t.kind is prohibited
authorizer: TypeError [0,null] PDO::query(): Return value of the authorizer callback must be of type int, string returned
sql: [2.0,3,3.0,null,1024.0,4,0]
no transaction: PDOException [0,null] There is no active transaction
commit: [true,1,true,1]
begin: [true,1,true]
locked: PDOException ["HY000",["HY000",5,"database is locked"]] SQLSTATE[HY000]: General error: 5 database is locked
rolled back: 1
