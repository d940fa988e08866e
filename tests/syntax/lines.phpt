--TEST--
The lines of diagnostics in expressions that take several
--FILE--
<?php
set_error_handler(function (int $level, string $message, string $file, int $line): void {
    echo "$line: $message\n";
});
function first(mixed ...$values): mixed
{
    return $values[0];
}
function attempt(Closure $work): void
{
    try {
        $work();
    } catch (Error $error) {
        echo $error->getLine(), ': ', $error::class, "\n";
    }
}
attempt(function (): void {
    first(
        $one,
        $two,
    );
});
attempt(function (): int {
    return first(
        'text',
    );
});
attempt(fn() => match (true) {
    first(false) => 1,
    first(null) => 2,
});
attempt(function (): void {
    $total .= first(
        1,
    );
    (function (): void {
        echo debug_backtrace()[0]['line'], ": called\n";
    })();
    $missing
        ->name = first(
            1,
        );
});
--EXPECT--
19: Undefined variable $one
20: Undefined variable $two
25: TypeError
30: UnhandledMatchError
34: Undefined variable $total
38: called
40: Error
