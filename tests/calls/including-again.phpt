--TEST--
A file that is included again runs as it now is, with anonymous classes of its own
--FILE--
<?php
$path = sys_get_temp_dir() . '/' . uniqid('again') . '.php';
foreach ([1, 2, 2, 2] as $number) {
    file_put_contents($path, "<?php return new class { static \$made = $number; function is() { return self::class === \$this::class; } };");
    $object = include $path;
    echo $object::$made++, ' ', var_export($object->is(), true), "\n";
}
unlink($path);

$path .= '.inc';
file_put_contents($path, '<?php (');
foreach ([fn () => include $path, fn () => include_once $path, fn () => include_once $path] as $attempt) {
    try { var_dump($attempt()); } catch (ParseError $error) { echo $error->getMessage(), "\n"; }
}
unlink($path);
var_dump(eval(''));
--EXPECT--
1 true
2 true
2 true
2 true
Unclosed '('
Unclosed '('
bool(true)
bool(false)
