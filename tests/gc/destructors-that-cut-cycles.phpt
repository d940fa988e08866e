--TEST--
A destructor that breaks its cycle frees the rest at once, and a small program is not collected unasked
--FILE--
<?php
class Link
{
    public ?Link $next = null;

    public function __construct(private string $name) {}

    public function __destruct()
    {
        echo "$this->name starts\n";
        $this->next = null;
        echo "$this->name ends\n";
    }
}

$first = new Link('first');
$first->next = new Link('second');
$first->next->next = $first;
unset($first);

$ballast = str_repeat('x', 5 << 20);
register_shutdown_function(fn () => print "done\n");
echo "not yet\n";
var_dump(gc_collect_cycles());
--EXPECT--
not yet
first starts
second starts
second ends
first ends
int(1)
done
