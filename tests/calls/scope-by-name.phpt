--TEST--
extract, compact and get_defined_vars
--FILE--
<?php
function attempt(int $flags) {
    $taken = 'old';
    $count = extract(['taken' => 'new', 'free' => 1, 7 => 2, 'a b' => 3], $flags, 'p');
    unset($flags);
    echo json_encode(get_defined_vars()), "\n";
}
foreach ([EXTR_OVERWRITE, EXTR_SKIP, EXTR_PREFIX_SAME, EXTR_PREFIX_ALL, EXTR_PREFIX_INVALID, EXTR_PREFIX_IF_EXISTS, EXTR_IF_EXISTS] as $flags) attempt($flags);
function shared() {
    $row = ['n' => 1];
    $copy = $row;
    extract($row, EXTR_REFS);
    $n++;
    echo json_encode(compact('row', ['copy', ['n']], 'absent')), "\n";
}
shared();
--EXPECTF--
{"taken":"new","count":2,"free":1}
{"taken":"old","count":1,"free":1}
{"taken":"old","count":2,"p_taken":"new","free":1}
{"taken":"old","count":3,"p_taken":"new","p_free":1,"p_7":2}
{"taken":"new","count":3,"free":1,"p_7":2}
{"taken":"old","count":1,"p_taken":"new"}
{"taken":"new","count":1}

Warning: compact(): Undefined variable $absent in %s on line 14
{"row":{"n":2},"copy":{"n":1},"n":2}
