--TEST--
A short tag opens code
--FILE--
<? echo 'é', __LINE__ ?> <?echo 2?> <?= 3 ?>

<? echo substr(file_get_contents(__FILE__), __COMPILER_HALT_OFFSET__); __halt_compiler();data
--EXPECT--
é1 2 3
data
