--TEST--
Bad patterns, bad subjects and limits
--FILE--
<?php
function show(Closure $case) {
    try {
        echo json_encode($case(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $e) {
        echo $e::class, ": ", $e->getMessage(), "\n";
    }
}
set_error_handler(fn($level, $message) => print("$message\n"));
foreach ([' ', 'abc', '/abc', '(a(b)', '/a/e', "/a/\0", '/(/', '/a{2,1}/', "/\xff/u"] as $pattern) {
    show(fn() => [preg_match($pattern, 'a'), preg_last_error()]);
}
show(fn() => [preg_match('/./u', "\xff"), preg_last_error_msg(), preg_match('/./u', "\xffa", $m, 0, 1)]);
show(fn() => [preg_match('/./u', 'é', $m, 0, 1), preg_last_error_msg(), preg_match('/./', 'a', $m, 0, 2), preg_last_error()]);
show(fn() => [preg_replace('/(?:\D+|<\d+>)*[!?]/', '', 'foobar foobar foobar'), preg_last_error_msg()]);
show(fn() => [preg_split('/a/', 'b'), preg_last_error()]);
show(fn() => preg_replace_callback_array(['strlen'], 'a'));
--EXPECT--
preg_match(): Empty regular expression
[false,1]
preg_match(): Delimiter must not be alphanumeric, backslash, or NUL byte
[false,1]
preg_match(): No ending delimiter '/' found
[false,1]
preg_match(): No ending matching delimiter ')' found
[false,1]
preg_match(): Unknown modifier 'e'
[false,1]
preg_match(): NUL byte is not a valid modifier
[false,1]
preg_match(): Compilation failed: missing closing parenthesis at offset 1
[false,1]
preg_match(): Compilation failed: numbers out of order in {} quantifier at offset 5
[false,1]
preg_match(): Compilation failed: UTF-8 error: illegal byte (0xfe or 0xff) at offset 0
[false,1]
[false,"Malformed UTF-8 characters, possibly incorrectly encoded",1]
[false,"The offset did not correspond to the beginning of a valid UTF-8 code point",false,1]
[null,"Backtrack limit exhausted"]
[["b"],0]
TypeError: preg_replace_callback_array(): Argument #1 ($pattern) must contain only string patterns as keys
