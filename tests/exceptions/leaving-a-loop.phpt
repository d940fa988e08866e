--TEST--
What a destructor throws as return leaves a loop is caught outside the loop
--FILE--
<?php
class Bomb
{
    public function __destruct() { throw new Exception('bomb'); }
}
function leave()
{
    try {
        foreach ([new Bomb()] as $bomb) {
            unset($bomb);
            try { return 'returned'; } catch (Exception) { echo "inside\n"; }
        }
    } catch (Exception) {
        return 'outside';
    }
}
echo leave(), "\n";
--EXPECT--
outside
