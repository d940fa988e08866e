--TEST--
Every form of callable, and why the others are refused
--FILE--
<?php
class Base {
    static function who() { return static::class; }
    function mine() { return 'mine'; }
    private function hidden() { return 'hidden'; }
    function grant() { return $this->hidden(...); }
}
class Child extends Base {
    static function forward() { return forward_static_call([Base::class, 'who']) . ' ' . call_user_func([Base::class, 'who']); }
    function __invoke() { return 'invoked'; }
}
class Magic {
    function __call($name, $arguments) { return "call $name"; }
    static function __callStatic($name, $arguments) { return "static $name"; }
}
$all = ['Child::who', [new Child, 'who'], ['Child', 'forward'], new Child, [new Magic, 'a'], 'Magic::b', (new Base)->grant(),
    '\php_sapi_name', 'nothing', [new Base, 'hidden'], ['Base', 'mine'], ['Base'], [1, 2], 'None::x', new Base, 4];
foreach ($all as $callable) {
    echo var_export(is_callable($callable, false, $name), true), " $name\n";
    try { echo '  ', $callable(), "\n"; } catch (Error $e) { echo $e->getMessage(), "\n"; }
    try { echo '  ', call_user_func($callable), "\n"; } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
true Child::who
  Child
  Child
true Child::who
  Child
  Child
true Child::forward
  Child Base
  Child Base
true Child::__invoke
  invoked
  invoked
true Magic::a
  call a
  call a
true Magic::b
  static b
  static b
true Base::hidden
  hidden
  hidden
true \php_sapi_name
  cli
  cli
false nothing
  Call to undefined function nothing()
  call_user_func(): Argument #1 ($callback) must be a valid callback, function "nothing" not found or invalid function name
false Base::hidden
  Call to private method Base::hidden() from global scope
  call_user_func(): Argument #1 ($callback) must be a valid callback, cannot access private method Base::hidden()
false Base::mine
  Non-static method Base::mine() cannot be called statically
  call_user_func(): Argument #1 ($callback) must be a valid callback, non-static method Base::mine() cannot be called statically
false Array
  Array callback must have exactly two elements
  call_user_func(): Argument #1 ($callback) must be a valid callback, array callback must have exactly two members
false Array
  First array member is not a valid class name or object
  call_user_func(): Argument #1 ($callback) must be a valid callback, first array member is not a valid class name or object
false None::x
  Class "None" not found
  call_user_func(): Argument #1 ($callback) must be a valid callback, class "None" not found
false Base::__invoke
  Object of type Base is not callable
  call_user_func(): Argument #1 ($callback) must be a valid callback, no array or string given
false 4
  Value of type int is not callable
  call_user_func(): Argument #1 ($callback) must be a valid callback, no array or string given
