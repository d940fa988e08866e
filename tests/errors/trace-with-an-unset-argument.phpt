--TEST--
A builtin that is compiled as an operator is not in the trace if an argument is unset
--FILE--
<?php
namespace {
    function names(Closure $action) {
        try {
            @$action();
        } catch (Error $error) {
            echo $error->getLine(), ' ', implode(',', array_map(fn($entry) => strtok($entry['function'], ':'), $error->getTrace())), "\n";
        }
    }
    names(fn() => in_array($unset, null));
    names(fn() => in_array(1, $unset, true));
    names(fn() => in_array(1, null));
    names(fn() => substr($unset, []));
    names(fn() => array_search($unset, null));
    names(fn() => ('in_' . strrev('yarra'))($unset, null));
    names(fn() => in_array(haystack: $unset, needle: 1));
}
namespace Inner {
    \names(fn() => in_array($unset, null));
}
--EXPECT--
10 {closure,names
11 {closure,names
12 in_array,{closure,names
13 {closure,names
14 array_search,{closure,names
15 in_array,{closure,names
16 in_array,{closure,names
19 {closure,names
