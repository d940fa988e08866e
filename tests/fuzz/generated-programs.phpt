--TEST--
Generated programs do what PHP does
--FILE--
<?php
// `tests/fuzz/fuzz programs --seed 1 --count 120` shows and shrinks a program that differs.
require __DIR__ . '/generator.php';
require __DIR__ . '/harness.php';

foreach (array_chunk(range(1, 120), 20) as $_seeds) {
    $_log = '';
    foreach ($_seeds as $_seed) {
        eval(start(program($_seed)));
        $_log .= finish();
    }
    echo $_seeds[0], ' ', strlen($_log), ' ', md5($_log), "\n";
}
--EXPECT--
1 83623 635467186519c11fae346f47232f27eb
21 86922 f6f7135cb00fa34dead61a7e582ccc68
41 72181 919eabf95a12145aef2f9c9510cf185b
61 66941 601d6301da3fd3fa1361ea53d5796fd7
81 106934 a18a5dac85e4987bf8492ef1295a6485
101 62597 c4199e42a4ddb50c436a7c069469c704
