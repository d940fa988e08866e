<?php

function runs(string $source, string $sql): bool
{
    return new PDO("sqlite:$source")->exec($sql) !== false;
}

file_put_contents('kept/own/note', 'x');
echo file_get_contents('kept/text'), ' ', new SQLite3('kept/a.db')->querySingle('SELECT a FROM t'), "\n";
$attempts = [
    'write' => fn() => file_put_contents('kept/text', 'x', FILE_APPEND),
    'truncate' => fn() => ftruncate(fopen('kept/text', 'r+'), 0),
    'create' => fn() => touch('kept/new'),
    'times' => fn() => touch('kept/text', 1),
    'folder' => fn() => mkdir('kept/folder'),
    'link' => fn() => symlink('text', 'kept/link'),
    'hard link' => fn() => link('kept/text', 'kept/own/hard'),
    'link from a writable folder' => fn() => (is_link('kept/own/up') || symlink('../text', 'kept/own/up'))
        && file_put_contents('kept/own/up', 'x'),
    'rename' => fn() => rename('kept/moved', 'kept/own/moved'),
    'unlink' => fn() => unlink('kept/removed'),
    'insert' => fn() => runs('kept/a.db', 'INSERT INTO t VALUES (1)'),
    'ATTACH' => fn() => runs(':memory:', "ATTACH 'file:kept/a.db?mode=rw' AS a; DELETE FROM a.t"),
    'new database' => fn() => runs('kept/b.db', 'CREATE TABLE t (a)'),
    'VACUUM INTO' => fn() => runs(':memory:', "VACUUM INTO 'kept/c.db'"),
];
foreach ($attempts as $label => $attempt) {
    try {
        echo @$attempt() ? "$label\n" : '';
    } catch (Throwable) {
    }
}
