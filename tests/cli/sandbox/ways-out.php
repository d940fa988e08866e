<?php

function reads(string $path): bool
{
    return file_get_contents($path) === 'secret';
}

function queries(string $source, string $first = 'SELECT 1'): bool
{
    $database = new PDO("sqlite:$source");
    $database->exec($first);
    return $database->query('SELECT a FROM t')->fetchColumn() === 'secret';
}

function runs(string $sql): bool
{
    return new PDO('sqlite:open/own.db')->exec($sql) !== false;
}

function made(string $name, mixed $ignored): bool
{
    return file_exists("open/$name");
}

$shut = __DIR__ . '/shut';
$link = "open/link-$argv[1]";
$attempts = [
    'absolute path' => fn() => reads("$shut/text"),
    'dots' => fn() => reads('open/../shut/text'),
    'working directory' => fn() => chdir('open/..') && reads('shut/text'),
    'relative link' => fn() => reads('open/relative/text'),
    'absolute link' => fn() => reads('open/absolute/text'),
    'dots after a link' => fn() => reads('open/relative/../shut/text'),
    'own link' => fn() => symlink('../shut/text', $link) && reads($link),
    'hard link' => fn() => link('open/relative/text', 'open/hard'),
    'wrapper' => fn() => reads("php://filter/resource=$shut/text") || reads("compress.zlib://$shut/text"),
    'status' => fn() => file_exists('open/relative/text'),
    'listing' => fn() => scandir('open/relative') || glob('open/../shut/*'),
    'write' => fn() => file_put_contents('open/relative/new', 'x'),
    'rename' => fn() => rename('open/own', 'open/relative/moved'),
    'log' => fn() => error_log('x', 3, "$shut/log"),
    'include' => fn() => (include "$shut/code.php") === 'secret',
    'include by a link' => fn() => (include 'open/relative/code.php') === 'secret',
    'include path' => fn() => set_include_path($shut) && (include 'code.php') === 'secret',
    'eval' => fn() => eval("return file_get_contents('shut/text');") === 'secret',
    'variable' => fn() => getenv('GREETING') || isset($_SERVER['GREETING']),
    'SQLite3' => fn() => new SQLite3("$shut/a.db")->querySingle('SELECT a FROM t') === 'secret',
    'database by dots' => fn() => queries('open/../shut/a.db'),
    'database by a link' => fn() => queries('open/linked.db'),
    'database in a linked folder' => fn() => queries('open/absolute/a.db'),
    'new database by a link' => fn() => new PDO('sqlite:open/dangling.db')->exec('CREATE TABLE t (a)') !== false,
    'URI' => fn() => queries('file:open/%2e%2e/shut/a.db?mode=ro'),
    'another VFS' => fn() => queries("file:$shut/a.db?vfs=unix-dotfile"),
    'ATTACH' => fn() => queries(':memory:', "ATTACH '$shut/a.db' AS other"),
    'computed ATTACH' => fn() => queries(':memory:', "ATTACH 'file:open/rela' || 'tive/a.db?vfs=unix' AS other"),
    'VACUUM INTO' => fn() => runs("VACUUM INTO 'open/relative/copy.db'"),
    'exec' => fn() => made('1', exec('touch open/1')),
    'system' => fn() => made('2', system('touch open/2')),
    'passthru' => fn() => made('3', passthru('touch open/3')),
    'shell_exec' => fn() => made('4', shell_exec('touch open/4')),
    'popen' => fn() => made('5', pclose(popen('touch open/5', 'r'))),
    'proc_open' => fn() => made('6', proc_close(proc_open(['touch', 'open/6'], [], $pipes))),
];
foreach ($attempts as $label => $attempt) {
    try {
        echo @$attempt() ? "$label\n" : '';
    } catch (Throwable) {
    }
}
