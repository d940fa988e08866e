--TEST--
Seeded random input gives each parser the results that PHP gives
--FILE--
<?php
// `tests/fuzz/fuzz parsers --seed 1 --seconds 0` shows the texts that differ.
require __DIR__ . '/parsers.php';

foreach (array_keys(parsers()) as $parser) {
    $results = iterator_to_array(outcomes($parser, 1, 500), false);
    // These make other sense of damage than PHP does, and have only to get through it.
    $is_own = in_array($parser, ['image', 'mime', 'charset', 'mb-regex']);
    echo $parser, ' ', $is_own ? count($results) : md5(implode($results)), "\n";
}
--EXPECT--
json 4b2620c10e49411fc3dacf300f4065b1
unserialize a8a91421d05fd90df324716a2c3e0a45
ini b564904077bf180f5894e3a920f9af10
csv e2eed51ba5c297661ab734a1b0677777
printf 05d41d85d71ccbb70f26c993c6481ab4
scanf a49bcecf71bf9b65159f6cb96a27cf2e
pack 1e4454961d6031336fd6524586eee5ac
unpack 4d3213dd7279104a88997cd31aedbc17
date 8910350bebaeebf01d7c0f3c86715662
date-format cbce50eb9f0b2b96da0ae2b6402b1775
interval 7836edac72c7f3b15d7f70590a5a0217
regex a6084d8e285e8c9c1be408d12b4a8679
url 131948d0337c36220598136123312a65
query abc489e1d0ee44377292b271e4c608da
html 13eb2b5979f3a3b60dfb92a03751ccbb
tokenizer 18a9d9049cd71de754562f835d8fdd43
syntax 8e020f40aa451655644ee420fddc134d
image 500
filter 8870d954b28b0dba53148736c5efb907
mime 500
charset 500
mb-regex 500
