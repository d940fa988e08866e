--TEST--
Hooked properties, in every way of using a property
--FILE--
<?php
function attempt(callable $action): void
{
    try {
        echo json_encode($action()), "\n";
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}

class Base
{
    public $plain = 1;
    private $secret = 1 { get => $this->secret + 1; }

    function secret() { return $this->secret; }
}
class Account extends Base
{
    public $plain { get => parent::$plain::get() + 1; set { parent::$plain::set($value * 2); } }
    public array $entries = [] { &get => $this->entries; }
    public array $copy { get => [1]; }
    public $sink { set {} }
    public int $late { set => $value; }
    public int $wrong { get => 'text'; }
}
$account = new Account();
attempt(fn () => [$account->plain = 2, $account->plain++, $account->plain, $account->secret()]);
attempt(fn () => [$account->entries[] = 'first', $account->entries]);
attempt(fn () => $account->copy[] = 2);
attempt(fn () => $account->copy = []);
attempt(fn () => $account->sink);
attempt(fn () => $account->late);
attempt(fn () => $account->wrong);
attempt(function () use ($account) { $account->plain = &$other; });
attempt(function () use ($account) { unset($account->plain); });

class Listed
{
    public $virtual { get => 'computed'; }
    public int $late { set => $value; }
    protected $hidden = 2 { get => $this->hidden * 2; }
}
$listed = new Listed();
attempt(fn () => [$listed, get_object_vars($listed), array_values((array) $listed)]);
foreach ($listed as $name => $value) {
    echo "$name: $value\n";
}
var_export($listed);
--EXPECT--
[2,5,13,2]
["first",["first"]]
Error: Indirect modification of Account::$copy is not allowed
Error: Property Account::$copy is read-only
Error: Property Account::$sink is write-only
Error: Typed property Account::$late must not be accessed before initialization
TypeError: Account::$wrong::get(): Return value must be of type int, string returned
Error: Cannot assign by reference to overloaded object
Error: Cannot unset hooked property Account::$plain
[{"virtual":"computed","late":null},{"virtual":"computed","late":null},[2]]
virtual: computed
\Listed::__set_state(array(
   'virtual' => 'computed',
   'late' => NULL,
   'hidden' => 4,
))
