--TEST--
Escapes and indentation in heredocs, and numbers that overflow
--FILE--
<?php
$name = 'x';
$keys = ['"' => 'quote'];
echo <<<TEXT
      say \"$name\" \\" {$keys["\""]} \
      then \
        more\n
      TEXT;
echo <<<TEXT
    \"plain\" \
    end\n
    TEXT;
var_dump(0b1111111111111111111111111111111111111111111111111111111111111111, 0xFFFFFFFFFFFFFFFFF);
var_dump(01777777777777777777777, 0o1_777_777_777_777_777_777_777, 00.5, 0e1);
function keys(array $values): Generator
{
    echo "got {$values[yield]}\n";
}
keys(['a' => 1])->send('a');
--EXPECT--
say \"x\" \" quote \
then \
  more
\"plain\" \
end
float(1.844674407370955E+19)
float(2.9514790517935283E+20)
float(1.8446744073709552E+19)
float(1.8446744073709552E+19)
float(0.5)
float(0)
got 1
