<?php
// The grammar of programs that mix types, references, arrays, objects, loops, exceptions, generators and destructors.
// By its name a variable mostly holds a number (a, b, c, i), a string (s, t), an array (x, y, m), an object (o, p), a
// closure (f), a generator (g), or anything (v, w). Every loop burns fuel, and so ends.
//
// It stays clear of the differences that docs/compatibility.md lists: a compound assignment to a typed property never
// fails in its operator, no element of a property that may be overloaded is bound by reference, and a helper's result
// is used.

$parameters = '<number_parameter>$a, <passing>$b, $s, <array_parameter>$x, $o, <passing>$v';
$fuel = "{\nif (++\$fuel > 9) break;\n<block+loop>\n}";

return [
    'main' => [
        "function main@($parameters) {\n#locals\n<body+main>\n<ending>\n}\nexercise(main@(...), #seed);",
        "function main@($parameters) {\n#locals\n<body+main>\n<ending>\n}\nexercise(main@(...), #seed);",
        "function main@($parameters) {\n#locals\n<body+main>\n<ending>\n}\nexercise(main@(...), #seed);",
        "function main@($parameters) {\n#locals\n<body+main>\n<ending>\n}\nexercise(main@(...), #seed);",
        "mt_srand(#seed);\nforeach (range(0, 5) as \$round) {\n[\$a, \$b, \$s, \$x, \$o, \$v] = arguments(\$round);\ntry {\n#locals\n"
            . "<body+main>\n} catch (Throwable \$e) {\ncaught(\$e);\n}\nshow(#used);\n}",
    ],
    'helper' => ["function helper@($parameters = null)<result> {\n#locals\n<block=+helper>\nreturn <any=>;\n}"],
    'producer' => [
        "function producer@(\$a, \$b, \$s, <passing>\$x, \$o) {\n#locals\n<yielding=+yields>\n<block=+yields>\nreturn <any.leaf>;\n}",
        "function producer@(\$a, \$b, \$s, \$x, \$o) {\n#locals\ntry {\n<loop=+yields>\n<yielding=+yields>\n} finally {\n<simple=>\n}\n}",
    ],
    'passing' => ['', '', '&'],
    'number_parameter' => ['', '', '', 'int ', 'float ', 'int|float|null ', 'int|string ', '&'],
    'array_parameter' => ['', '', 'array ', '&'],
    'result' => ['', '', '', '', '', ': mixed', ': int', ': ?string', ': int|float|array'],
    'ending' => ['return [#used];', 'show(#used);', "show(#used);\nreturn <any.leaf>;"],

    'first_number' => ['1', '0', '2.5', '$a', 'PHP_INT_MAX'],
    'first_index' => ['0', '1', '2'],
    'first_string' => ["'k'", "''", "'12'", '$s'],
    'first_array' => ['$x', '[]', '[4, 5, 6]', "['k' => 1, 2 => \$s]", '[$a, $b, new Noisy(2)]'],
    'first_matrix' => ['[$x, [1, 2.5]]', '[[], []]'],
    'first_object' => ['$o', 'new Box', 'new Noisy(1)', 'new Magic', 'new Hooked', 'new stdClass'],
    'first_closure' => ['fn($n) => $n + $a', 'function ($n) use (&$b) { return $b = $n; }', 'function (&$n) { return $n++; }', '$o->keep(...)'],
    'first_generator' => ['counter(3)', '[main] producer@($a, $b, $s, $x, $o)', '[main] producer@($a, $b, $s, $x, $o)'],
    'first_fuel' => ['0'],

    'body' => ["<statement>\n<statement>", "<statement>\n<statement>\n<statement>", "<simple>\n<statement>\n<simple>\n<statement>"],
    'block' => ['<statement>', '<simple>', "<simple>\n<statement>", "<statement>\n<simple>"],
    'statement' => [
        '<simple>', '<simple>', '<simple>', '<simple>', '<loop>', '<loop>', '<attempt>', '<attempt>',
        "if (<condition>) {\n<block>\n}", "if (<condition>) {\n<simple>\n} else {\n<block>\n}",
        "switch (<any.leaf>) {\ncase <literal>:\n<simple-loop>\ncase <written>:\n<simple-loop>\nbreak;\ndefault:\n<simple-loop>\n}",
    ],
    'statement.leaf' => ['<simple>'],
    'loop' => [
        "for (\$i = 0; \$i < 3; \$i++) $fuel", "for (\$i = count(\$x) - 1; \$i >= 0; \$i--) $fuel", "while (<condition>) $fuel",
        "do $fuel while (<condition>);", "foreach (<array> as <variable>) $fuel", "foreach (<array.leaf> as \$i => <place>) $fuel",
        "foreach (<array_place> as &\$w) $fuel", "foreach (<array_variable> as \$i => &\$c) $fuel", "foreach (\$m as [\$a, \$w]) $fuel",
        "foreach (<generator> as \$w) $fuel", "foreach (<generator> as \$i => \$c) $fuel", "foreach (<object_variable> as \$t => <passing>\$r) $fuel",
    ],
    'attempt' => [
        "try {\n<block>\n} catch (Throwable \$e) {\ncaught(\$e);\n}",
        "try {\n<simple>\n<leave>\n} catch (Exception|TypeError) {\n<simple>\n}",
        "try {\n<block>\n<leave>\n} finally {\n<simple-loop>\n}",
        "try {\n<simple>\n<leave>\n} catch (Exception \$e) {\ncaught(\$e);\n<leave>\n} finally {\n<simple-loop>\n<leave-loop>\n}",
    ],
    'leave' => [
        'if (<condition>) throw new Exception(<string.leaf>);', 'if (<condition>) return <any>;', 'fail(<number.leaf>);',
        '[loop] if (<condition>) break;', '[loop] if (<condition>) continue;', '[loop] continue;',
    ],
    'yielding' => [
        'yield <any>;', 'yield <key> => <number>;', '<place> = yield <number.leaf>;', 'yield from <array.leaf>;',
        '$c = yield from counter(2);', 'show(<any.leaf>, yield, <any.leaf>);', '$a += yield $a;',
    ],
    'simple' => [
        '<number_place> = <number>;', '<number_place> <update> <number>;', '<step>;', '<string_place> = <string>;',
        '<string_place> .= <scalar>;', '$s[<index>] = <string.leaf>;', '<array_place> = <array>;', '<array_place>[] = <any>;',
        '<array_place>[<key>] = <any>;', '<object_variable> = <object>;', '<place> = <any>;', '<place> = <any>;', '<place> ??= <any>;',
        '<bindable> = &<place>;', '<typed_change>;', '<typed_change>;', '<variable> = &<variable>;', 'unset(<removable>);', '<destructuring>;', 'show(<any>);', 'show(<any>, <any.leaf>);',
        'echo <scalar>, "\n";', '<effect>;', '<effect>;', '<rare>', '<leave>', '[yields] <yielding>', '[yields] <yielding>',
        '[yields] <yielding>', '[yields] <yielding>',
    ],
    'rare' => [
        'global $w;', '$f = <closure>;', '$g = <generator>;', '$x += <array>;', '$name = <name>; $$name = <any.leaf>;',
        "extract(['a' => <any.leaf>, 'y' => <array.leaf>]);", "show(compact('a', 'x'));", '$r = &<object_variable>->borrow();',
        '$w = &pick(<array_place>, <key>);', 'Box::$hook = function () use (&$a, &$x) { $a = "5"; $x[] = 1; };',
    ],
    'name' => ["'a'", "'x'", "'v'", "'o'"],
    'update' => ['+=', '+=', '-=', '*=', '/=', '%=', '|=', '<<=', '**=', '.='],
    'step' => ['<number_place>++', '++<number_place>', '<number_place>--', '--<place>'],
    'destructuring' => [
        '[<place>, <place>] = <array>', '[$a, $b] = [$b, $a]', '[$x[0], $x[1]] = [$x[1], $x[0]]', "['k' => <place>] = <array>",
        '[$a, &$w] = <array_variable>', '[, [$c]] = $m', '[$x, $w] = $x',
    ],
    'effect' => [
        'swap(<place>, <place>)', 'sort(<array_place>)', 'array_push(<array_place>, <any>)', 'array_splice(<array_place>, 1, 1, <array.leaf>)',
        'array_unshift(<array_place>, <any.leaf>)', 'array_walk(<array_variable>, function (&$n) { $n = [$n]; })',
        'usort(<array_variable>, fn($l, $r) => strcmp(describe($l), describe($r)))', 'settype(<variable>, "int")', '<call>', '<call>', '<call>', '<object>',
    ],
    'call' => [
        '[main] same(helper@($a, $b, <string>, $x, <object>, $w))', '[main] ($w = helper@($c, <number_place>, $s, <array_place>, $o, <place>))',
        '[main] same(helper@($a, $b, $s, o: $p, x: $y))', '$f(<variable>)', '$f(<number_place>)', '<object_variable>->keep(<any>)',
        '$g->current()', '$g->send(<any>)', '$g->next()', '$g->throw(new Exception("in"))', '$g->getReturn()', 'same(<any>)',
        'array_pop(<array_place>)', 'array_shift(<array_place>)', 'next(<array_variable>)', 'end(<array_place>)', 'tally()', 'meddle()',
    ],

    'variable' => ['$a', '$b', '$c', '$s', '$x', '$y', '$v', '$v', '$w', '$w'],
    'array_variable' => ['$x', '$x', '$y', '$m'],
    'object_variable' => ['$o', '$o', '$p'],
    'element' => ['<array_variable>[<key>]', '$x[<index>]', '$m[<index>][<key>]', '<object_variable>->list[<key>]', '$v[<key>]', '$p[<key>]'],
    'number_place' => ['$a', '$a', '$b', '$c', '$x[<index>]', '$y[<key>]', '$o->any', 'Box::$shared', '<place>'],
    'string_place' => ['$s', '$s', '$t', '$t', '<place>'],
    'array_place' => ['$x', '$x', '$y', '$y', '$m[<index>]', '<object_variable>->list', '$v'],
    'place' => ['<variable>', '<variable>', '<variable>', '$v', '<element>', '<element>', '<object_variable>->any', 'Box::$shared'],
    'bindable' => ['<variable>', '<variable>', '<array_variable>[<key>]', '$m[<index>][<key>]', '<object_variable>->any', 'Box::$shared'],
    'typed' => ['<object_variable>->int', '<object_variable>->int', '$o->float', '<object_variable>->text', '$r'],
    'typed_change' => [
        '<typed> = <any>', '<typed> = <number>', '$o->int += (int) <number>', '$p->int *= (float) <number>', '$o->float -= (int) <any>',
        '<object_variable>->text .= (string) <any>', '<typed>++', '$w = --<typed>', '$r = &<typed>', 'swap(<typed>, <typed>)', 'show($r)',
    ],
    'removable' => ['<variable>', '<object_variable>', '<element>', '<element>', '<object_variable>->any', '$o->int', '$g'],
    'index' => ['0', '1', '$i', '$i + 1', '-1'],
    'key' => ['<index>', '<index>', '<index>', "'k'", '$t', '$s', '$a', "'1'", '$i++', '<any.leaf>'],

    'written' => ['0', '1', '2', '1.0', "'1'", "'abcb'", "''"],
    'literal' => ['<written>', '<written>', '<written>', '<written>', 'null', 'true', 'false'],
    'any' => ['<number>', '<number>', '<string>', '<array>', '<object>', '<condition>', '<call>', '<choice>', '<any.leaf>', '(<place> = <any>)'],
    'any.leaf' => ['<variable>', '<variable>', '<variable>', '$v', '$o', '$x[0]', '$y[$i]', '<object_variable>->any', '<literal>', 'new Noisy($a)'],
    'choice' => [
        '(<condition> ? <any> : <any>)', '(<element> ?? <any>)', '(<any> ?: <any.leaf>)', '$v?->any', '(@<element>)',
        'match (<any.leaf>) { <literal>, <literal> => <any>, default => <any.leaf> }', 'match (true) { <condition> => <any.leaf> }',
    ],
    'scalar' => ['<number>', '<string>', '<string.leaf>', '<any.leaf>'],
    'number' => [
        '(<number> <operator> <number>)', '(<number> <operator> <number.leaf>)', '(<number.leaf> <operator> <any>)', '(-<number.leaf>)',
        '(~<number>)', '((int) <any>)', '((float) <scalar>)', '(<step>)', '(<number_place> <update> <number>)', '(<any> <=> <any.leaf>)',
        'count(<array>)', 'strlen(<string>)', 'abs(<number>)', 'max(<number>, <number.leaf>)', '<number.leaf>', '<number.leaf>', '<call>',
    ],
    'number.leaf' => ['$a', '$a', '$b', '$c', '$i', '$x[<index>]', '$o->int', 'Box::$shared', '0', '1', '2', '7', '0.5', 'PHP_INT_MAX', 'limit@'],
    'operator' => ['+', '+', '+', '-', '-', '*', '*', '/', '%', '&', '^', '>>', '<<'],
    'string' => [
        '(<string> . <scalar>)', '"$a-{$x[0]}$s"', '"$t{$o->text}$v"', '((string) <any>)', 'substr(<string>, <index>)', '$s[<index>]',
        "implode(',', <array>)", 'gettype(<any>)', "sprintf('%s:%d', <scalar>, <number>)", '(<string_place> .= <string>)', '<string.leaf>',
    ],
    'string.leaf' => ['$s', '$s', '$t', "'z'", "'7'", "' 1.5'", "''", '$o->text'],
    'array' => [
        '[<any>, <any>]', '[<key> => <any>, <any.leaf>]', '[...<array>, <any.leaf>]', '[&<variable>, <any.leaf>]', '(<array> + <array.leaf>)',
        '((array) <any>)', 'array_merge(<array>, <array.leaf>)', 'array_slice(<array>, 1)', 'array_reverse(<array>)', 'array_values(<array>)',
        'array_map(<closure>, <array.leaf>)', 'array_filter(<array>)', '[...<generator>]', '<array.leaf>', '<array.leaf>',
    ],
    'array.leaf' => ['$x', '$x', '$y', '$y', '$m', '$m[0]', '$o->list', '[]', '[1, 2]'],
    'object' => [
        'new Noisy(<any>)', 'new Noisy(<number.leaf>)', 'new Box', 'new Bomb', 'new Meddler', 'new Magic', 'new Hooked',
        '(clone <object_variable>)', "((object) ['any' => <any>])", '<object.leaf>',
    ],
    'object.leaf' => ['$o', '$p', 'new Noisy(3)'],
    'closure' => ['fn($n) => <any=>', 'function ($n) use ($x, &$a) { $x[] = $a++; return [$n, $x]; }', 'same(...)'],
    'generator' => ['$g', 'counter(<index>)', '[main] producer@(<number.leaf>, $b, $s, $x, <object.leaf>)', '[main] producer@($a, $b, $s, $y, $o)'],
    'condition' => [
        '(<number> <comparison> <number.leaf>)', '(<any> <comparison> <any.leaf>)', '(<condition> && <condition>)', '(<condition.leaf> || <condition>)',
        '(!<any>)', '(<condition.leaf> xor <any.leaf>)', 'in_array(<any.leaf>, <array.leaf>, true)', '<condition.leaf>', '<condition.leaf>',
    ],
    'condition.leaf' => [
        '($a <comparison> $b)', '($i < 2)', 'isset(<place>)', 'empty(<place>)', 'is_int(<variable>)', 'is_array(<variable>)',
        '(<variable> instanceof Box)', '(<variable> === null)', '<variable>',
    ],
    'comparison' => ['<', '<=', '>', '==', '!=', '===', '!=='],
];
