--TEST--
Compression gives zlib's very bytes, at every level, strategy, window and flush
--FILE--
<?php
function sample(int $length, int $seed): string
{
    mt_srand($seed);
    for ($text = ''; strlen($text) < $length;) {
        $text .= match (mt_rand(0, 5)) {
            0 => str_repeat(chr(mt_rand(0, 255)), mt_rand(1, 300)),
            1, 2 => substr($text, mt_rand(0, strlen($text)), mt_rand(3, 40)),
            3 => md5((string) mt_rand(), true),
            default => base_convert((string) mt_rand(0, 999), 10, 4) . ' ',
        };
    }
    return substr($text, 0, $length);
}

// Frequencies that grow as Fibonacci's numbers need codes longer than the format allows.
for ($skewed = '', $i = 0, $a = $b = 1; $i < 19; $i++, [$a, $b] = [$b, $a + $b]) $skewed .= str_repeat(chr($i), $b);
mt_srand(1);
for ($noise = '', $i = 0; $i < 4500; $i++) $noise .= md5("$i", true);
$texts = ['', 'a', 'abcabcabcabc', sample(700, 1), sample(150_000, 2), str_shuffle($skewed), $noise];
for ($level = -1; $level <= 9; $level++) {
    echo $level, ':';
    foreach ($texts as $text) {
        $packed = gzcompress($text, $level);
        echo ' ', hash('crc32b', $packed . gzencode(substr($text, 0, 999), $level)), gzuncompress($packed) === $text ? '' : '!';
    }
    echo "\n";
}

$flushes = [ZLIB_NO_FLUSH, ZLIB_PARTIAL_FLUSH, ZLIB_NO_FLUSH, ZLIB_SYNC_FLUSH, ZLIB_BLOCK, ZLIB_FULL_FLUSH];
foreach ([ZLIB_DEFAULT_STRATEGY, ZLIB_FILTERED, ZLIB_HUFFMAN_ONLY, ZLIB_RLE, ZLIB_FIXED] as $strategy) {
    echo "strategy $strategy:";
    foreach ([[2, 1, 9, ''], [6, 4, 12, 'dictionary 0123'], [9, 9, 15, sample(40_000, 3)]] as [$level, $memory, $window, $dictionary]) {
        $options = compact('level', 'memory', 'window', 'strategy', 'dictionary');
        $context = deflate_init(ZLIB_ENCODING_DEFLATE, $options);
        $packed = '';
        foreach (str_split($text = sample(70_000, 3) . $texts[5], 4321) as $i => $piece) $packed .= deflate_add($context, $piece, $flushes[$i % 6]);
        $packed .= deflate_add($context, '', ZLIB_FINISH);
        echo ' ', hash('crc32b', $packed), inflate_add(inflate_init(ZLIB_ENCODING_DEFLATE, $options), $packed) === $text ? '' : '!';
    }
    echo "\n";
}
--EXPECT--
-1: 0a7769d0 e12038da 1a4d6c38 a727c97f 40713b6f e77e4cb2 325acf09
0: 1a4e3db0 d71e05bf 988956b4 4b754258 3ddeaa34 42195d54 7317f2f7
1: 047c0f1f d086dcb0 9e7c12fe 8f60acb7 449aaf69 76175f49 5127d4ce
2: ebfaa42c bcfcc9eb 345cd998 ee19bec5 5321617d 7cb1fad5 b0fb1941
3: ebfaa42c bcfcc9eb 345cd998 ee19bec5 4974565b b796829c b0fb1941
4: ebfaa42c bcfcc9eb 345cd998 ee19bec5 673a49ec e7ae088d 7cef05dc
5: ebfaa42c bcfcc9eb 345cd998 f012dbd6 025b0a69 83046acd 7cef05dc
6: 0a7769d0 e12038da 1a4d6c38 a727c97f 40713b6f e77e4cb2 325acf09
7: 148d9f02 06f0d694 fd0f664d 4db3dbdb 1bed0284 f72636f2 46938062
8: 148d9f02 06f0d694 fd0f664d 4db3dbdb 9cbd30b1 de79ef20 46938062
9: f8b6019d 66ac63df 2933f68a 134f13e9 269f281d 66314e8b 5686355a
strategy 0: d5d59687 eda2b332 2abecea6
strategy 1: d5d59687 e40f0038 6a9bec96
strategy 2: b9cc909c b6182aa5 528bf360
strategy 3: 79c0061e 488e8141 d60957e8
strategy 4: cafe1a5c a5c8e332 a799ccc7
