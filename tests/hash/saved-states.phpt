--TEST--
A serialized HashContext has PHP's form, and goes on where it stopped
--FILE--
<?php
foreach (array_diff(hash_algos(), ['xxh3', 'xxh128']) as $algorithm) {
    $context = hash_init($algorithm);
    hash_update($context, 'abcdefg');
    $saved = serialize($context);
    $context = unserialize($saved);
    hash_update($context, $long = str_repeat('0123456789', 30));
    $resumed = hash_final(unserialize(serialize($context))) === hash($algorithm, "abcdefg$long");
    echo $algorithm, ' ', crc32($saved), $resumed ? '' : ' resumed wrongly', "\n";
}
$fields = hash_init('md2')->__serialize();
foreach ([3 => 16, 1 => 'short', 0 => 1] as $index => $value) {
    $damaged = array_replace_recursive($fields, [2 => [$index => $value]]);
    try {
        unserialize('O:11:"HashContext"' . substr(serialize($damaged), 1));
    } catch (Exception $exception) {
        echo $exception->getMessage(), "\n";
    }
}
foreach (['xxh3', 'xxh128', 'murmur3f'] as $algorithm) {
    $context = hash_init($algorithm, options: ['seed' => -1]);
    hash_update($context, 'short');
    echo hash_final(clone $context), ' ';
    hash_update($context, str_repeat('long', 2000));
    echo hash_final($context), "\n";
}
--EXPECT--
md2 3480990108
md4 1576825705
md5 1638937566
sha1 1558733772
sha224 2501195088
sha256 4251822038
sha384 1240605963
sha512/224 1381442066
sha512/256 2197599683
sha512 547553356
sha3-224 3522085665
sha3-256 3030989722
sha3-384 1480410753
sha3-512 3932352239
ripemd128 1424375051
ripemd160 1754332414
ripemd256 4211394930
ripemd320 1582727376
whirlpool 849397031
tiger128,3 3623688798
tiger160,3 2402062067
tiger192,3 2906857627
tiger128,4 4018650796
tiger160,4 3075877377
tiger192,4 2503574633
snefru 1427737592
snefru256 1427737592
gost 2395468395
gost-crypto 1232810429
adler32 2739964913
crc32 1516866029
crc32b 216985309
crc32c 1846380987
fnv132 1753715009
fnv1a32 1055470036
fnv164 3043976666
fnv1a64 260189366
joaat 1569232626
murmur3a 1689450981
murmur3c 3269250103
murmur3f 1596417056
xxh32 289371011
xxh64 2099422619
haval128,3 3014197560
haval160,3 1946958402
haval192,3 1856491003
haval224,3 4172559493
haval256,3 1374150712
haval128,4 3640026695
haval160,4 525557053
haval192,4 100182660
haval224,4 2481673210
haval256,4 985171783
haval128,5 47783843
haval160,5 3313247449
haval192,5 3755463520
haval224,5 1237592606
haval256,5 3768057507
Incomplete or ill-formed serialization data ("md2" code -2000)
Incomplete or ill-formed serialization data ("md2" code -1048)
Incomplete or ill-formed serialization data ("md2" code -1000)
e055a24c360ca5a6 9df1f9811e843c08
200df83b43bacf761f747308efac8765 d4c5e766af6755b69df1f9811e843c08
4c101166ea8fedba6ee9524a9a6735de 20d901043d7ac248b215b2749db4a8ef
