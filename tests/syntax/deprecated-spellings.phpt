--TEST--
Spellings that PHP warns of when it compiles them
--FILE--
<?php
echo (integer) '1', bin2hex("\400"), "\n";
switch (1) {
    case 1;
        $name = 'a';
        $a = 'b';
        echo "${name} {${$name}}\n";
}
false && "${name}";
--EXPECTF--

Deprecated: Non-canonical cast (integer) is deprecated, use the (int) cast instead in %s on line 2

Warning: Octal escape sequence overflow \400 is greater than \377 in %s on line 2

Deprecated: Case statements followed by a semicolon (;) are deprecated, use a colon (:) instead in %s on line 4

Deprecated: Using ${var} in strings is deprecated, use {$var} instead in %s on line 7
100
a b
