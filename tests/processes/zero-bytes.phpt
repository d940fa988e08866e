--TEST--
A zero byte ends a command or a variable, and starts no other
--FILE--
<?php
function run(string $command, array $variables): void
{
    $process = proc_open($command, [1 => ['pipe', 'w']], $pipes, null, $variables);
    echo stream_get_contents($pipes[1]);
    proc_close($process);
}
run('echo "[$A] [$B]"', ['A' => "value\0B=smuggled"]);
run('echo "[$A] [$B]"', ["A\0B" => 'smuggled']);
run('echo "[$A] [$B]"', ["A=value\0B=smuggled"]);
run("echo \"[\$1]\"\0name\0smuggled", []);
--EXPECT--
[value] []
[] []
[value] []
[]
