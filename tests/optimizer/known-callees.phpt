--TEST--
A call or a property that is usually known to the compiler turns out to be another
--FILE--
<?php
namespace Shop;

trait Stamped
{
    public $stamp = 'stamp';

    public function name() { return 'trait'; }
}

class Item
{
    use Stamped;

    public static $count = 0;
    public string $label { get => "<$this->price>"; }
    public $price = 1;
    protected $tags = ['a'];
    private $secret = 'mine';

    public function name() { echo '.'; return 'item'; }
    private function hidden() { echo '.'; return 'hidden'; }
    public function __get($name) { return "magic $name"; }

    public function describe()
    {
        $this->tags[] = 'b';
        return implode(' ', [$this->name(), $this->hidden(), $this->price, $this->secret, $this->stamp, count($this->tags)]);
    }

    public function forget() { unset($this->secret, $this->price); }
}

class Heir extends Item { public $own = 5; }

class Overriding extends Item
{
    public $price = 2 { get => $this->price * 10; }
    private $secret = 'theirs';

    public function name() { return 'overriding'; }
    public function hidden() { return 'public'; }
}

$forgetful = new Item;
$forgetful->forget();
$lazy = new \ReflectionClass(Item::class)->newLazyGhost(function (Item $item) { $item->price = 7; });
foreach ([new Item, new Heir, new Overriding, $forgetful, $lazy, new Item] as $item) {
    echo $item->describe(), ' ', $item->describe(), "\n";
}

function early($text) { return ucfirst($text); }
function late($text) { return ucfirst($text); }
function sorted($list) { sort($list); return $list; }

echo early('one'), early('two'), "\n";
if (!\function_exists('Shop\ucfirst')) {
    function ucfirst($text) { return "[$text]"; }
    function sort($list) { $list = []; }
}
echo early('three'), late('four'), late('five'), implode(sorted([2, 1])), implode(sorted([4, 3])), "\n";
--EXPECT--
..item hidden 1 mine stamp 2 ..item hidden 1 mine stamp 3
..item hidden 1 mine stamp 2 ..item hidden 1 mine stamp 3
.overriding hidden 20 mine stamp 2 .overriding hidden 20 mine stamp 3
..item hidden magic price magic secret stamp 2 ..item hidden magic price magic secret stamp 3
..item hidden 7 mine stamp 2 ..item hidden 7 mine stamp 3
..item hidden 1 mine stamp 2 ..item hidden 1 mine stamp 3
OneTwo
Three[four][five]2143
