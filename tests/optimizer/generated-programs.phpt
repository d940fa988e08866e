--TEST--
Generated programs do what PHP does wherever a guard fails
--FILE--
<?php
// Writes programs that lean on every guard of the fast paths, runs them, and prints a digest of all that they do.
function pick(...$choices) { return $choices[mt_rand(0, count($choices) - 1)]; }
function scalar() { return pick('$a', '$b', '$c', '$i'); }
function container() { return pick('$x', '$x', '$y', '$o->list'); }
function key_() { return pick('$i', '$i', '$i + 1', '$c', '0', '$i % 2', "'k'", '$s'); }
function element() { return container() . '[' . key_() . ']'; }
function target() { return pick(scalar(), '$a', '$b', element(), element(), '$m[$i % 2][$i]', '$o->int', '$o->float', '$o->any', 'Box::$shared'); }
function expression($depth, $pure) {
    if ($depth == 0) return pick(scalar(), scalar(), element(), element(), '1', '2', '-3', '0.5', '4611686018427387904', '$o->int', '$o->any', '$m[1][$i]', 'LIMIT');
    [$left, $right] = [expression($depth - 1, $pure), expression(mt_rand(0, $depth - 1), $pure)];
    return match (mt_rand(0, 13)) {
        0, 1, 2, 3, 4 => "($left " . pick('+', '+', '-', '*', '/') . " $right)",
        5 => "($left " . pick('%', '&', '|', '^', '>>', '<<') . " $right)",
        6 => '(' . condition($depth - 1, $pure) . " ? $left : $right)",
        7 => pick("abs($left)", "min($left, $right)", "max($left, $right)", "(int) $left", "intdiv($left, $right)", "floor($left)"),
        8 => pick('count($x)', 'strlen($s)', 'ord($s[$i])', '(' . element() . " ?? $left)"),
        9, 10 => $pure ? pick(...$pure) . "($left, $right, \$x, \$s, \$o)" : $left,
        default => $left,
    };
}
function condition($depth, $pure) {
    $comparison = expression($depth, $pure) . ' ' . pick('<', '<=', '>', '==', '===', '!==') . ' ' . expression(0, $pure);
    return pick($comparison, $comparison, 'isset(' . element() . ')', '!' . expression(0, $pure), 'is_int(' . scalar() . ')', '$s[$i] === "b"');
}
function statement($depth, $pure) {
    $target = str_replace('$i =', '$c =', target() . ' =');
    $place = substr($target, 0, -2);
    return match (mt_rand(0, $depth ? 15 : 11)) {
        0, 1, 2, 3 => "$target " . expression(2, $pure) . ';',
        4, 5, 6 => "$place " . pick('+=', '+=', '-=', '*=', '^=', $place[1] == 'o' ? '+=' : '/=') . ' ' . expression(1, $pure) . ';',
        7 => pick("$place++;", "--$place;", "\$b = $place--;"),
        8 => pick('$y[] = ', '$x[] = ') . expression(1, $pure) . ';',
        9 => sprintf('[%s, %s] = [%2$s, %1$s];', element(), element()),
        10 => pick('$y = $x;', '$m[0] = $x;', '$x = $m[1];', '$c = $x[$i]; $x[$i] = $x[0]; $x[0] = $c;', '$s .= $a;', 'unset($x[1]);', '$o->any = $y;'),
        11 => 'if (' . condition(1, $pure) . ') ' . pick('continue;', 'break;'),
        default => 'if (' . condition(1, $pure) . ') { ' . statement($depth - 1, $pure) . ' } else { ' . statement($depth - 1, $pure) . ' }',
    };
}
function program($name) {
    $pure = [];
    $code = '';
    foreach (["{$name}_first", "{$name}_second"] as $function) {
        $type = pick('', '', 'int ', 'float ', 'int|float ');
        $code .= "function $function($type\$a, \$b, \$x, \$s, \$o, \$i = 1)" . pick('', '', ': int', ': float') . " {\n\$c = " . pick('2', '$a', '$b') . ";\n"
            . pick('', '', 'if ($a < -5) throw new Exception("low");', "if (\$i < 3) return $function(\$a + \$b, \$i, \$x, \$s, \$o, \$i + 1)" . pick(';', ' - 1;'))
            . "\nreturn " . strtr(expression(2, $pure), ['$y' => '$x', '$m[1]' => '$x']) . ";\n}\n";
        $pure[] = $function;
    }
    $body = implode("\n", array_map(fn() => statement(1, $pure), range(0, mt_rand(0, 3))));
    $head = pick('for ($i = 0; $i < 4; $i++)', 'for ($i = 3; $i >= 0; $i--)', 'foreach ($x as $i => $c)', 'foreach ([0, 1, 2] as $i)');
    $setup = pick('', '', '$a = 0;', '$b = 1.5;', '$y = &$x;', '$r = &$x[1];', '$r = &$a;', '$y = [4, 5, 6, 7, 8]; $y[0] = 3;');
    return "{$code}function $name(\$a, \$b, " . pick('', '', 'array ', '&') . "\$x, \$s, \$o) {\n\$c = 1; \$y = \$x; \$m = [\$x, [1, 2, 3, 4.5]]; $setup\n"
        . "for (\$round = 0; \$round < 2; \$round++) $head {\n$body\n}\nreturn [\$a, \$b, \$c, \$x, \$y, \$m, \$s];\n}";
}

const LIMIT = 7;
class Box { public static $shared = 1; public int $int = 3; public float $float = 0.25; public $any = 2; public array $list = [3, 1, 4, 1, 5]; }
$numbers = [1, 2, 3, 0, -1, 7, 2.5, -0.0, PHP_INT_MAX, PHP_INT_MIN, 3037000500, '4', null, true];
$arrays = [[5, 3, 8, 1, 9], [2, 0, 1, 3, 4], [0.5, 1.5, 2.5, 3.5, 4.5], [1, 2.5, '3', PHP_INT_MAX, null], [3 => 1, 1 => 2, 0 => 3, 2 => 4, 'k' => 5], [1], []];
set_error_handler(function ($level, $message, $file, $line) { echo "$line: $message\n"; });

foreach (range($argv[1] ?? 1, $argv[2] ?? 4) as $batch) {
    mt_srand($batch);
    $names = array_map(fn($index) => "f{$batch}_$index", range(1, 5));
    eval($code = implode("\n", array_map(program(...), $names)));
    ob_start();
    foreach ($names as $name) {
        for ($call = 0; $call < 24; $call++) {
            $usual = $call < 8 ? 2 : PHP_INT_MAX;
            $take = fn($values) => $values[mt_rand(0, min($usual, count($values) - 1))];
            [$array, $box, Box::$shared] = [$take($arrays), new Box, 1];
            try {
                echo "$name ", serialize($name($take($numbers), $take($numbers), $array, 'abcb', $box));
            } catch (Throwable $error) {
                echo $error->getLine(), ': ', strtok($error->getMessage(), ','), ' at depth ', count($error->getTrace());
            }
            echo serialize([$array, $box, Box::$shared]), "\n";
        }
    }
    $log = ob_get_clean();
    echo isset($argv[3]) ? "$code\n$log" : "$batch " . md5($log) . "\n";
}
--EXPECT--
1 81d78a42f1d9dfa687191dc85fe109bc
2 317fbacff134ac5117dcd5c141a3a9fe
3 dbedd52fed80cf659beb856b138ca38a
4 92f8c36b7891d492049bba29d1c1eaf7
