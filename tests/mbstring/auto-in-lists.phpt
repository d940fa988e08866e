--TEST--
In an array of encodings, auto must be spelled out
--FILE--
<?php
foreach (['au', ['AUTO'], ['au'], ['']] as $list) {
    try {
        echo mb_detect_encoding('é', $list), "\n";
    } catch (ValueError $error) {
        echo $error->getMessage(), "\n";
    }
}
--EXPECT--
UTF-8
UTF-8
mb_detect_encoding(): Argument #2 ($encodings) contains invalid encoding "au"
mb_detect_encoding(): Argument #2 ($encodings) contains invalid encoding ""
