--TEST--
The mb_ereg functions and Oniguruma's syntax
--FILE--
<?php
function show(Closure $case) {
    try {
        echo json_encode($case(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $e) {
        echo $e::class, ": ", $e->getMessage(), "\n";
    }
}
show(fn() => [mb_ereg('(?<word>\w+)(-)(x)?', ' été-', $m), $m]);
show(fn() => [mb_eregi('(É)|(b)', 'é', $m), $m, mb_ereg_match('b', 'ab')]);
foreach (['\h+', '[a-z&&[^b-e]]+', '[^[a-c]\d]', '\p{Alpha}{2}+', 'a{2}?b', '(?m:1.)', '\u00e9', '\Q', '^.'] as $pattern) {
    show(fn() => mb_ereg_replace($pattern, '<\0\1>', "abfg1\né.Q", ''));
}
show(fn() => mb_ereg_replace('(?<x>.)b', '\k<x>\k<y>', 'éb'));
show(fn() => mb_ereg_replace_callback('\(a\)\{2\}+', fn($m) => $m[1], 'aa+', 'b'));
show(fn() => [mb_split('\s*,\s*', 'é , b,', 2), mb_split('x*', 'axb'), mb_split(',', "\xff")]);
mb_regex_encoding('Shift_JIS');
mb_ereg_search_init("\x83\x5ca\x83\x5c", '\\\\|[^a]');
show(fn() => [mb_regex_encoding(), mb_ereg_search_pos(), bin2hex(mb_ereg_search_regs()[0]), mb_ereg_search_getpos(), mb_ereg_search()]);
show(fn() => [mb_regex_set_options('xi'), mb_regex_set_options('e')]);
--EXPECT--
[true,{"0":"été-","1":"été","word":"été"}]
[true,["é","é",false],false]
"<abf\\1>g<1\\1>\né.Q"
"<a\\1>b<fg\\1>1\né.Q"
"ab<f\\1><g\\1>1<\n\\1><é\\1><.\\1><Q\\1>"
"<abfg\\1>1\né.Q"
"a<b\\1>fg1\né.Q"
"abfg<1\n\\1>é.Q"
"abfg1\n<é\\1>.Q"
"abfg1\né.<Q\\1>"
"<a\\1>bfg1\n<é\\1>.Q"
"é\\k<y>"
"a"
[["é","b,"],["a","b"],false]
["SJIS",[0,2],"835c",5,false]
ValueError: Option "e" is not supported
