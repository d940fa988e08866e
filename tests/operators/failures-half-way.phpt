--TEST--
What an operation that throws leaves behind
--FILE--
<?php
class Named
{
    public function __construct(public $name, public $throws = false) {}

    public function __destruct()
    {
        echo "destruct $this->name\n";
        $this->throws and throw new Exception($this->name);
    }
}

function returns()
{
    try {
        return new Named('returned', true);
    } finally {
        throw new Error('finally');
    }
}

function appends()
{
    try {
        @$text .= new stdClass;
    } finally {
        var_dump(get_defined_vars());
    }
}

function stores($list = [])
{
    $list[new Named('key')] = new Named('value');
}

foreach (['returns', 'appends', 'stores'] as $function) {
    try {
        $function();
    } catch (Throwable $error) {
        for (; $error; $error = $error->getPrevious()) {
            echo $error->getMessage(), "\n";
        }
    }
}
--EXPECT--
destruct returned
returned
finally
array(1) {
  ["text"]=>
  NULL
}
Object of class stdClass could not be converted to string
destruct value
destruct key
Cannot access offset of type Named on array
