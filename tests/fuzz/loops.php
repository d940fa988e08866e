<?php
// The grammar of programs that lean on every guard of the fast paths: arithmetic on variables, elements and
// properties, in small loops and small functions. A compound assignment to a typed property never fails in its
// operator, since PHP then sets the property to zero.

return [
    'main' => ["function main@(\$a, \$b, \$s, <passing>\$x, \$o) {\n#locals\n<setup>\n"
        . "for (\$round = 0; \$round < 2; \$round++) {\n<head> {\n<body+main>\n}\n}\nreturn [#used];\n}\nexercise(main@(...), #seed);"],
    'passing' => ['', '', 'array ', '&'],
    'setup' => ['', '', '$a = 0;', '$b = 1.5;', '$y = &$x;', '$r = &$x[1];', '$r = &$a;', '$y = [4, 5, 6, 7, 8]; $y[0] = 3;'],
    'head' => ['for ($i = 0; $i < 4; $i++)', 'for ($i = 3; $i >= 0; $i--)', 'foreach ($x as $i => $c)', 'foreach ([0, 1, 2] as $i)'],
    'body' => ['<statement>', "<statement>\n<statement>", "<statement>\n<statement>\n<statement>"],

    'second' => [
        "function second@(<type>\$a, \$b, \$x, \$s, \$o, \$i = 1)<result> {\n#locals\nreturn <number=+second>;\n}",
        "function second@(<type>\$a, \$b, \$x, \$s, \$o, \$i = 1)<result> {\n#locals\n"
            . "if (\$i < 3) return second@(\$a + \$b, \$i, \$x, \$s, \$o, \$i + 1)<rest>;\nreturn <number=>;\n}",
    ],
    'first' => ["function first@(<type>\$a, \$b, \$x, \$s, \$o, \$i)<result> {\n#locals\n<check>\nreturn <number=>;\n}"],
    'type' => ['', '', 'int ', 'float ', 'int|float '],
    'result' => ['', '', ': int', ': float'],
    'rest' => ['', ' - 1'],
    'check' => ['', '', 'if ($a < -5) throw new Exception("low");'],

    'first_number' => ['1', '2', '$a', '$b'],
    'first_index' => ['1'],
    'first_array' => ['$x'],
    'first_matrix' => ['[$x, [1, 2, 3, 4.5]]'],

    'statement' => [
        '<statement.leaf>', '<statement.leaf>', '<statement.leaf>',
        "if (<condition>) {\n<statement.leaf>\n} else {\n<statement.leaf>\n}",
    ],
    'statement.leaf' => [
        '<target> = <number>;', '<target> = <number>;', '<target> = <number>;', '<typed> = <number>;',
        '<target> <update> <number>;', '<target> <update> <number>;', '<target> <update> <number.leaf>;',
        '<typed> <sum> <plain>;', '<step>;', '<container>[] = <number>;', '[$x[$i], <element>] = [<element>, $x[$i]];', '<shuffle>;',
        'if (<condition>) <jump>;',
    ],
    'update' => ['+=', '+=', '-=', '*=', '^=', '/='],
    'step' => ['<target>++', '--<target>', '$b = <target>--', '<typed>++'],
    'shuffle' => ['$y = $x', '$m[0] = $x', '$x = $m[1]', '$c = $x[$i]; $x[$i] = $x[0]; $x[0] = $c', '$s .= $a', 'unset($x[1])', '$o->any = $y'],
    'jump' => ['continue', 'break'],

    'scalar' => ['$a', '$b', '$c', '$i'],
    'container' => ['$x', '$x', '$y', '$o->list'],
    'key' => ['$i', '$i', '$i + 1', '$c', '0', '$i % 2', "'k'", '$s'],
    'element' => ['<container>[<key>]'],
    'target' => ['$a', '$b', '$c', '<element>', '<element>', '$m[$i % 2][$i]', '$o->any', 'Box::$shared'],
    'typed' => ['$o->int', '$o->float'],
    'sum' => ['+=', '-=', '*='],
    'plain' => ['2', '0.5', '$round', '$o->int', '(int) <number>', '(float) <number>'],
    'number' => [
        '(<number> <arithmetic> <number>)', '(<number> <arithmetic> <number.leaf>)', '(<number.leaf> <arithmetic> <number>)',
        '(<number.leaf> <arithmetic> <number.leaf>)', '(<number> <integral> <number.leaf>)', '(<condition> ? <number> : <number.leaf>)',
        '<builtin>', '<measure>', '[main] first@(<number>, <number.leaf>, $x, $s, $o, $i)',
        '[main] second@(<number.leaf>, <number>, $x, $s, $o)', '[second] first@(<number.leaf>, <number>, $x, $s, $o, $i)',
        '<number.leaf>', '<number.leaf>', '<number.leaf>',
    ],
    'number.leaf' => ['<scalar>', '<scalar>', '<element>', '<element>', '1', '2', '-3', '0.5', '4611686018427387904', '$o->int', '$o->any', '$m[1][$i]', 'limit@'],
    'arithmetic' => ['+', '+', '-', '*', '/'],
    'integral' => ['%', '&', '|', '^', '>>', '<<'],
    'builtin' => ['abs(<number>)', 'min(<number>, <scalar>)', 'max(<scalar>, <number>)', '((int) <number>)', 'intdiv(<number>, <scalar>)', 'floor(<number>)'],
    'measure' => ['count($x)', 'strlen($s)', 'ord($s[$i])', '(<element> ?? <number>)'],
    'condition' => [
        '(<number> <comparison> <number.leaf>)', '(<number.leaf> <comparison> <number.leaf>)', 'isset(<element>)',
        '(!<number.leaf>)', 'is_int(<scalar>)', '($s[$i] === "b")',
    ],
    'comparison' => ['<', '<=', '>', '==', '===', '!=='],
];
