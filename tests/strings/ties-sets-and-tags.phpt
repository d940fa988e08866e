--TEST--
Floats halfway between two shortest forms, odd sets in sscanf, @0 in unpack, and a space in a closing tag
--FILE--
<?php
$scale = count($argv);
echo json_encode(array_map(fn($n) => $n * $scale, [1405787538005605.25, 1405787538005605.75, 70368744177664.125, 2 ** -23, 2 ** -24, 2 ** -25])), "\n";
foreach (['a-a-c', 'a--c', 'c-a', 'b-', '-a', ']-b', '^c-'] as $set) echo json_encode(sscanf('ab-c]', "%[$set]")), ' ';
echo json_encode([unpack('a2/@0/ax', 'abc'), unpack('a2/@1/ax', 'abc')]), strip_tags('</ a></a>< /a>', '<a>'), "\n";
--EXPECT--
[1405787538005605.2,1405787538005605.8,70368744177664.12,1.1920928955078125e-7,5.960464477539063e-8,2.9802322387695312e-8]
["ab"] ["ab-c]"] ["ab"] [null] ["a"] ["ab"] ["ab"] [{"1":"ab","x":"c"},{"1":"ab","x":"b"}]</a>< /a>
