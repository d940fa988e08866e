<?php
// What generated programs call, and the way to run many of them in one process. All that a program does shows in its
// output, and nothing there depends on the programs before it.

#[AllowDynamicProperties]
class Box
{
    public static $shared = 1;
    public static ?Closure $hook = null;
    public int $int = 3;
    public float $float = 0.25;
    public ?string $text = 't';
    public $any = 2;
    public array $list = [3, 1, 4, 1, 5];

    public function keep(mixed $value): mixed
    {
        [$old, $this->any] = [$this->any, $value];
        return $old;
    }

    public function &borrow(): mixed
    {
        return $this->int;
    }
}

class Noisy extends Box
{
    public static int $made = 0;
    private int $number;

    public function __construct(mixed $any = null)
    {
        [$this->any, $this->number] = [$any, ++self::$made];
    }

    public function __clone(): void
    {
        $this->number = ++self::$made;
    }

    public function __toString(): string
    {
        return "$this->number";
    }

    public function __destruct()
    {
        echo "~$this->number\n";
    }
}

class Bomb extends Noisy
{
    public function __destruct()
    {
        parent::__destruct();
        throw new Exception('bomb');
    }
}

class Meddler extends Noisy
{
    public function __destruct()
    {
        parent::__destruct();
        Box::$shared = 'meddled';
    }
}

#[AllowDynamicProperties]
class Hooked
{
    public int $int = 1 { set => $value % 100; }
    public string $text { get => "<$this->int>"; }
    public private(set) array $list = [1];
    public readonly mixed $any;
}

class Magic implements ArrayAccess
{
    private array $data = ['int' => 1, 'list' => [1], 0 => 0.5];

    public function __get(string $name): mixed { return $this->offsetGet($name); }
    public function __set(string $name, mixed $value): void { $this->offsetSet($name, $value); }
    public function __isset(string $name): bool { return $this->offsetExists($name); }
    public function __unset(string $name): void { $this->offsetUnset($name); }
    public function __call(string $name, array $arguments): mixed { return $arguments[0] ?? $name; }
    public function offsetGet(mixed $key): mixed { return $this->data[$this->note('get', $key)] ?? null; }
    public function offsetSet(mixed $key, mixed $value): void { $this->data[$this->note('set', $key)] = $value; }
    public function offsetExists(mixed $key): bool { return isset($this->data[$this->note('has', $key)]); }
    public function offsetUnset(mixed $key): void { unset($this->data[$this->note('unset', $key)]); }

    private function note(string $action, mixed $key): int|string
    {
        echo $action, ' ', describe($key), "\n";
        return is_int($key) || is_string($key) ? $key : 'other';
    }
}

function same(mixed $value): mixed { return $value; }
function swap(mixed &$one, mixed &$other): void { [$one, $other] = [$other, $one]; }
function &pick(mixed &$array, mixed $key): mixed { return $array[$key]; }
function tally(): int { return ++Noisy::$made; }

function fail(mixed $number): void
{
    if ($number > 1) {
        throw new RuntimeException('failed');
    }
}

/** Changes variables behind the caller's back. */
function meddle(): int
{
    [$GLOBALS['b'], $GLOBALS['c'], $GLOBALS['y']] = [0.5, '3', [9]];
    Box::$hook?->__invoke();
    return 1;
}

function counter(mixed $count): Generator
{
    try {
        for ($number = 0; $number < min($count, 4); $number++) {
            show(yield $number);
        }
        return $number;
    } finally {
        echo "~counter\n";
    }
}

/** Bounded, since values may hold themselves or double in each round. */
function describe(mixed $value, int $depth = 3): string
{
    if (!is_array($value) && !is_object($value)) {
        return is_string($value) ? strlen($value) . '"' . substr($value, 0, 60) : var_export($value, true);
    }
    $members = is_array($value) ? $value : get_mangled_object_vars($value);
    $text = get_debug_type($value) . count($members);
    foreach ($depth > 0 ? array_slice($members, 0, 9, true) : [] as $key => $member) {
        $text .= " $key:" . describe($member, $depth - 1);
    }
    return "[$text]";
}

function show(mixed ...$values): void
{
    echo implode(', ', array_map(describe(...), $values)), "\n";
}

function caught(Throwable $error): void
{
    for (; $error; $error = $error->getPrevious()) {
        $message = preg_replace('/ in \S+\(\d+\) : eval| in \/\S+|\{closure:\S+/', '', $error->getMessage());
        echo '!', $error::class, " on {$error->getLine()}: $message, at depth ", count($error->getTrace()), "\n";
    }
}

/** For `$a, $b, $s, $x, $o, $v`. The first rounds get what such variables usually hold. */
function arguments(int $round): array
{
    $numbers = [1, 2, 3, 0, -1, 7, 2.5, -0.0, PHP_INT_MAX, PHP_INT_MIN, 3037000500, '4', null, true];
    $arrays = [[5, 3, 8, 1, 9], [2, 0, 1, 3, 4], [0.5, 1.5, 2.5, 3.5, 4.5], [1, 2.5, '3', PHP_INT_MAX, null],
        [3 => 1, 1 => 2, 0 => 3, 2 => 4, 'k' => 5], [[1], ['k' => 2]], [1], []];
    $take = fn(array $values): mixed => $values[mt_rand(0, $round < 4 ? 2 : count($values) - 1)];
    return [
        $take($numbers), $take($numbers), $take(['abcb', 'k', '12', '', '1e2', 'Az', '0 apples']), $take($arrays),
        new ($take([Box::class, Box::class, Noisy::class, Noisy::class, Magic::class])),
        $take([null, [1, 2], 5, 'text', 1.5, false, [[0]]]),
    ];
}

function exercise(Closure $main, int $seed): void
{
    mt_srand($seed);
    for ($round = 0; $round < 12; $round++) {
        try {
            [$a, $b, $s, $x, $o, $v] = arguments($round);
            show($main($a, $b, $s, $x, $o, $v));
        } catch (Throwable $error) {
            caught($error);
        }
        show($a, $b, $x, $o, $v, Box::$shared);
    }
}

/** Drops all that a program has left. The order in which cycles are destructed is not compared. */
function tidy(): void
{
    ob_start();
    do {
        try {
            foreach (array_diff(array_keys($GLOBALS), ['argv', 'argc']) as $name) {
                if ($name[0] !== '_') {
                    unset($GLOBALS[$name]);
                }
            }
            [Box::$shared, Box::$hook, $error] = [1, null, null];
            $isTidy = gc_collect_cycles() === 0;
        } catch (Throwable $error) {
            $isTidy = false;
        }
    } while (!$isTidy);
    ob_end_clean();
    [Box::$shared, Box::$hook, Noisy::$made] = [1, null, 0];
}

/** Gives code for `eval` in the global scope, after which `finish()` gives the program's output. */
function start(string $program): string
{
    gc_disable();
    set_error_handler(function (int $level, string $message, string $file, int $line): void {
        echo error_reporting() & $level ? "$line: " . preg_replace('/\{closure:.*?\}/', '', $message) . "\n" : '';
    });
    mt_srand(1);
    ob_start();
    return $program;
}

function finish(): string
{
    // Temporaries that an exception unwinds may be destructed in another order.
    $sorted = function (array $run): string {
        $lines = explode("\n", trim($run[0]));
        sort($lines, SORT_STRING);
        return implode("\n", $lines) . "\n";
    };
    $output = preg_replace_callback('/(?:^~\w+\n)++(?=!)/m', $sorted, ob_get_clean());
    tidy();
    return $output;
}
