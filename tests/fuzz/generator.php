<?php
// Expands a grammar into the program that a seed stands for. The program is the same wherever mt_rand() is.

declare(strict_types=1);

/**
 * A grammar maps each symbol to its templates, in which `<symbol>` is expanded in turn. Where the depth runs out, and
 * now and then before, `symbol.leaf` takes the place of `symbol`. A template that starts with `[flag]` is used only
 * within `<symbol+flag>`, and not within a `<symbol-flag>` inside that. `<symbol=>` starts again at the full depth,
 * with no flag but any that follows. `@` stands for the seed, in names.
 */
final class Expander
{
    private const int DEPTH = 4;

    /** @param array<string, list<string>> $rules */
    public function __construct(private readonly array $rules)
    {
    }

    /** @param array<string, bool> $flags */
    public function expand(string $symbol, int $depth = self::DEPTH, array $flags = []): string
    {
        $leaves = $this->rules["$symbol.leaf"] ?? null;
        $templates = $leaves && ($depth <= 0 || mt_rand(0, 3) === 0) ? $leaves : $this->rules[$symbol];
        do {
            preg_match('/^(?:\[([a-z]+)\] )?(.*)$/s', $templates[mt_rand(0, count($templates) - 1)], $parts);
        } while ($parts[1] !== '' && !($flags[$parts[1]] ?? false));

        $inner = function (array $use) use ($depth, $flags, $leaves): string {
            [, $symbol, $restart, $sign, $flag] = $use + [2 => '', '', ''];
            $change = $flag === '' ? [] : [$flag => $sign === '+'];
            return $restart
                ? $this->expand($symbol, self::DEPTH - 1, $change)
                : $this->expand($symbol, $leaves ? $depth - 1 : $depth, $change + $flags);
        };
        return preg_replace_callback('/<([a-z_.]+)(=?)(?:([+-])([a-z]+))?>/', $inner, $parts[2]);
    }
}

/** The variables that are not parameters, each with the symbol for its first value. */
const LOCALS = ['c' => 'first_number', 'i' => 'first_index', 't' => 'first_string', 'y' => 'first_array',
    'm' => 'first_matrix', 'p' => 'first_object', 'f' => 'first_closure', 'g' => 'first_generator', 'fuel' => 'first_fuel'];

/** Puts the first values of the variables that a function uses in place of its `#locals`. */
function with_locals(Expander $expander, string $code, string $flag): string
{
    $lines = '';
    foreach (LOCALS as $name => $symbol) {
        if (preg_match("/\\$$name\b/", $code)) {
            $lines .= "\$$name = " . $expander->expand($symbol, 1, [$flag => true]) . ";\n";
        }
    }
    preg_match_all('/\$[abcstxymopvw]\b/', $lines . strstr($code, '#locals'), $used);
    return strtr($code, ["#locals\n" => $lines, '#used' => implode(', ', array_unique($used[0]))]);
}

/** Each statement, and each start and end of a block, is on a line of its own. */
function program(int $seed): string
{
    static $grammars = [new Expander(require __DIR__ . '/loops.php'), new Expander(require __DIR__ . '/mixed.php')];
    mt_srand($seed);
    $expander = $grammars[$seed % 4 === 0 ? 0 : 1];
    $code = with_locals($expander, $expander->expand('main'), 'main');
    // A function is written only if it is called, and calls only those that come after it here.
    foreach (['helper', 'producer', 'second', 'first'] as $function) {
        if (str_contains($code, "$function@(")) {
            $code = with_locals($expander, $expander->expand($function), $function) . "\n$code";
        }
    }
    $code = (str_contains($code, 'limit@') ? "const limit@ = 7;\n" : '') . $code;
    $code = (mt_rand(0, 7) === 0 ? "declare(strict_types=1);\n" : '') . $code;
    return preg_replace('/(?<=[a-z])@/', "_$seed", str_replace('#seed', "$seed", $code));
}
