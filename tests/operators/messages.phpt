--TEST--
The words of operators' errors, and the order of their operands
--FILE--
<?php
set_error_handler(function (int $level, string $message): void {
    echo "[$message] ";
});

function attempt(Closure ...$actions): void
{
    foreach ($actions as $action) {
        try {
            echo json_encode($action()), "\n";
        } catch (Error $error) {
            echo $error->getMessage(), "\n";
        }
    }
}

function &nothing()
{
    return;
}

[$list, $text, $nan] = [[1], 'abc', NAN];
attempt(fn () => 2 * $list, fn () => 2 - $list, fn () => [$list][0] & new stdClass(), fn () => trim('x') | $list);
attempt(fn () => empty([$nan][0]), fn () => match ($nan) { 1 => 1 }, fn () => match ($unset) { 1, 2, 3 => 1, null => 2 });
attempt(fn (array $spread = [...new ArrayObject()]) => $spread, fn () => current($text), fn () => nothing());
foreach ([0, '1x', 1.5, 'x', []] as $key) {
    attempt(function () use ($text, $key) {
        unset($text[$key][0]);
    }, function () use ($text, $key) {
        unset($text[$key]->name);
    });
}
ini_set('zend.exception_string_param_max_len', '0');
attempt(fn () => match ($text) { 1 => 1 }, fn () => match (2) { 1 => 1 });
ini_set('zend.exception_ignore_args', '1');
attempt(fn () => match (2) { 1 => 1 });
--EXPECT--
Unsupported operand types: array * int
Unsupported operand types: int - array
Unsupported operand types: stdClass & array
Unsupported operand types: array | string
[unexpected NAN value was coerced to bool] false
Unhandled match case NAN
[Undefined variable $unset] [Undefined variable $unset] [Undefined variable $unset] [Undefined variable $unset] 2
Only arrays can be unpacked in constant expression
current(): Argument #1 ($array) must be of type array, string given
[Only variable references should be returned by reference] null
Cannot use string offset as an array
Cannot use string offset as an object
Cannot use string offset as an array
Cannot use string offset as an object
[String offset cast occurred] Cannot use string offset as an array
[String offset cast occurred] Cannot use string offset as an object
Cannot unset string offsets
Cannot unset string offsets
Cannot unset string offsets
Cannot unset string offsets
Unhandled match case of type string
Unhandled match case 2
Unhandled match case of type int
