--TEST--
Commands, pipes and child processes
--FILE--
<?php
chdir(sys_get_temp_dir());
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$lines = ['kept'];
show(exec('printf "a  \nb\t\n"; exit 3', $lines, $status), $lines, $status, shell_exec('true'), system('echo one; echo two'), passthru('echo three', $status), $status);
$awkward = "it's \$HOME `x` \"y\" ; *";
show(shell_exec('printf %s ' . escapeshellarg($awkward)) === $awkward, escapeshellcmd($awkward));
$pipe = popen('tr a-z A-Z > shouted; exit 4', 'w');
show(fwrite($pipe, 'quiet'), pclose($pipe), file_get_contents('shouted'));

mkdir('inner');
$process = proc_open(['sh', '-c', 'read word; echo "$word $NAME ${PWD##*/}"; echo oops >&2; echo more >&3; exit 5'],
    [['pipe', 'r'], ['pipe', 'w'], ['redirect', 1], ['file', 'extra', 'w']], $pipes, 'inner', ['NAME' => 'value']);
fwrite($pipes[0], "hello\n");
[$read, $none] = [['out' => $pipes[1]], null];
show(array_keys($pipes), stream_select($read, $none, $none, 30), array_keys($read), stream_get_contents($pipes[1]), proc_close($process), file_get_contents('extra'));

$process = proc_open(['cat'], [['socket'], ['pipe', 'w']], $pipes);
show(stream_set_blocking($pipes[1], false), fread($pipes[1], 9), feof($pipes[1]), proc_get_status($process)['running'], proc_terminate($process));
while (($state = proc_get_status($process))['running']) usleep(1000);
show($state['command'], $state['signaled'], $state['termsig'], $state['exitcode']);

$process = proc_open('test -t 0 && echo terminal', [['pty'], ['pty'], ['pty']], $pipes);
show(fgets($pipes[1]), stream_isatty($pipes[0]));
proc_close($process);
foreach ([fn() => exec(''), fn() => exec("a\0"), fn() => popen('a', 'rw'), fn() => proc_open([], [], $pipes), fn() => proc_open('a', [[]], $pipes), fn() => proc_open('a', [1], $pipes), fn() => proc_open('a', ['x' => STDIN], $pipes)] as $mistake) {
    try { $mistake(); } catch (Error $error) { echo $error::class, ': ', $error->getMessage(), "\n"; }
}
show(proc_open('a', [['what']], $pipes));
--EXPECTF--
one
two
three
["b",["kept","a","b"],3,null,"two",null,0]
[true,"it\\'s \\$HOME \\`x\\` \"y\" \\; \\*"]
[5,4,"QUIET"]
[[0,1],1,["out"],"hello value inner\noops\n",5,"more\n"]
[true,"",false,true,true]
["cat",true,15,-1]
["terminal\r\n",true]
ValueError: exec(): Argument #1 ($command) must not be empty
ValueError: exec(): Argument #1 ($command) must not contain any null bytes
ValueError: popen(): Argument #2 ($mode) must be one of "r", "rb", "w", or "wb"
ValueError: proc_open(): Argument #1 ($command) must not be empty
ValueError: Missing handle qualifier
ValueError: proc_open(): Argument #2 ($descriptor_spec) must only contain arrays and streams
ValueError: proc_open(): Argument #2 ($descriptor_spec) must be an integer indexed array

Warning: proc_open(): what is not a valid descriptor spec/mode in %s on line %d
[false]
