--TEST--
An argument is taken before a later one makes a reference within it
--FILE--
<?php
function change($whole, &$part) { $part = 'changed'; echo json_encode($whole), "\n"; }
class Changer { function change($whole, &$part) { change($whole, $part); } }
function known($list) { change($list, $list[0]); change($list, $list['new']); }
function method($list, $changer) { $changer->change($list, $list[0]); $changer->change($list, $list['new'][1]); }
function builtin($list) { echo json_encode(str_replace('1', '2', $list, $list[1])), "\n"; }
function aliased($list) { $alias = &$list; change($list, $alias[0]); }
known([1]);
method([1], new Changer);
builtin(['1']);
aliased([1]);
--EXPECT--
[1]
["changed"]
[1]
["changed"]
["2"]
[1]
