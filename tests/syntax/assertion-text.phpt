--TEST--
assert() prints its condition as PHP does
--INI--
zend.assertions=1
--FILE--
<?php
try {
    assert(false and function &(?array &$a, int|float ...$b) use (&$c): static {
        static $d = 1.0, $e;
        [$a, , $b] = [2=>"x", ...$c, 'y'=>-(-$a)**2];
        foreach ($a as $k=>&$v) if ($k) continue; else if ($v) print "$k{$v}s\n"; else break 1;
        try { $a?->b(c: ($d+1)*2)::$e; } catch (A|B) {} finally { $x = match ($a) { 1, 2 => fn() => yield, default => 0 }; }
        return new #[C(1)] class(2) extends D { const E = 1, F = 2; use G { h as private i; } public int $j { get => 1; } };
    });
} catch (AssertionError $error) {
    echo $error->getMessage();
}
--EXPECT--
assert(false && function &(?array &$a, int|float ...$b) use(&$c): static {
    static $d = 1.0;
    static $e;
    [$a, , $b] = [2 => 'x', ...$c, 'y' => -(-$a) ** 2];
    foreach ($a as $k => &$v) {
        if ($k) {
            continue;
        } else if ($v) {
            print "$k{$v}s\n";
        } else {
            break 1;
        }
    }
    try {
        $a?->b(c: ($d + 1) * 2)::$e;
    } catch (A|B) {
    } finally {
        $x = match ($a) {
            1, 2 => fn() => yield ,
            default => 0,
        };
    }
    return new #[C(1)] class(2) extends D {
        public const E = 1, F = 2;
        use G {
            h as private i;
        }
        public int $j {
            get => 1;
        }
    };
})