--TEST--
An array that is assigned to its own element through a reference contains itself
--FILE--
<?php
class Loud { function __destruct() { echo "collected\n"; } }
function nest($start) {
    $alias = &$start;
    $start['self'] = $alias;
    return $start;
}
echo implode(',', array_keys(nest([1])['self']['self'])), ' ', count(nest(null)['self']['self']), "\n";
echo serialize(nest([1])), "\n";
$copy = $original = nest([1]);
$copy["self"] = 2;
echo gettype($original["self"]), "\n";
nest([new Loud]);
gc_collect_cycles();

try { $list[[]] = &$absent; } catch (TypeError $error) { echo $error->getMessage(), "\n"; }
var_dump(array_key_exists('absent', get_defined_vars()));
$list[] = &$absent;
$absent = 2;
echo json_encode($list), "\n";
--EXPECT--
0,self 1
a:2:{i:0;i:1;s:4:"self";N;}
array
collected
Cannot access offset of type array on array
bool(false)
[2]
