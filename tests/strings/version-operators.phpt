--TEST--
The operators of version_compare
--FILE--
<?php
foreach (['<', 'lt', '<=', 'le', '>', 'gt', '>=', 'ge', '==', '=', 'eq', '!=', '<>', 'ne', '===', 'EQ', 'l', ''] as $operator) {
    try {
        $results = array_map(fn($version) => version_compare($version, '1.2', $operator), ['1.2-rc1', '1.2', '1.10']);
        echo "'$operator' ", json_encode($results), "\n";
    } catch (ValueError $error) {
        echo "'$operator' ", $error->getMessage(), "\n";
    }
}
--EXPECT--
'<' [true,false,false]
'lt' [true,false,false]
'<=' [true,true,false]
'le' [true,true,false]
'>' [false,false,true]
'gt' [false,false,true]
'>=' [false,true,true]
'ge' [false,true,true]
'==' [false,true,false]
'=' [false,true,false]
'eq' [false,true,false]
'!=' [true,false,true]
'<>' [true,false,true]
'ne' [true,false,true]
'===' version_compare(): Argument #3 ($operator) must be a valid comparison operator
'EQ' version_compare(): Argument #3 ($operator) must be a valid comparison operator
'l' version_compare(): Argument #3 ($operator) must be a valid comparison operator
'' version_compare(): Argument #3 ($operator) must be a valid comparison operator
