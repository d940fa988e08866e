--TEST--
Every hash algorithm, in one piece, in several, and resumed from a saved state
--FILE--
<?php
$data = str_repeat("pack my box \xfe", 23);
foreach (hash_algos() as $name) {
    $context = hash_init($name);
    foreach (str_split($data, 37) as $piece) {
        hash_update($context, $piece);
        $context = in_array($name, ['xxh3', 'xxh128']) ? clone $context : unserialize(serialize($context));
    }
    echo $name, ' ', substr(hash($name, ''), -8), ' ', substr(hash($name, $data), -8), ' ', substr(hash_final($context), 0, 8), "\n";
}
echo hash('murmur3c', $data, options: ['seed' => 7]), ' ', hash('xxh3', $data, options: ['secret' => substr($data, 0, 140)]), "\n";
echo hash_pbkdf2('sha1', 'password', 'salt', 3, 45), ' ', bin2hex(hash_hkdf('sha256', 'key', 40, 'info', 'salt')), "\n";
echo md5_file('data:,abc'), ' ', hash_hmac_file('sha1', 'data:,abc', $data), "\n";
--EXPECT--
md2 80692773 367b45d1 b209897f
md4 e0c089c0 17762964 f839c399
md5 ecf8427e 7c49bfe6 4e87b2c8
sha1 afd80709 d021b457 d7ed7b57
sha224 c5b3e42f a5c95db3 b7375ac7
sha256 7852b855 c06e05b0 8aeb378d
sha384 4898b95b 31004daa da36a7b8
sha512/224 333b84f4 07c42efe 682722bd
sha512/256 cef0967a 4e4cc7c8 0fd0124d
sha512 f927da3e 02a698b1 6ce2297d
sha3-224 5b5a6bc7 906f86e8 c9d00b52
sha3-256 80f8434a d7899406 92e80848
sha3-384 58d5f004 6eb3e08c 7c1e1e9b
sha3-512 281dcd26 ccb1ce01 a5030938
ripemd128 f6b38b46 5445dab6 d4f4d033
ripemd160 b2258d31 98a23e98 d113abf5
ripemd256 e3c5522d ab055999 d084a0c8
ripemd320 a00899b8 32eb1c02 30b5ca3e
whirlpool 42a66eb3 f4234f15 bc20f4c2
tiger128,3 766e1616 72cc7b7d 0256e0da
tiger160,3 7a4e5849 4eb08b48 0256e0da
tiger192,3 2dde73f3 01854e31 0256e0da
tiger128,4 695ca13d a0b18ad9 ddffb6ef
tiger160,4 804e0b68 0e30e7a9 ddffb6ef
tiger192,4 6e255194 23af5475 ddffb6ef
snefru b2be5881 70d30fb6 3479aba8
snefru256 b2be5881 70d30fb6 3479aba8
gost 49490f8d 2d0ba8ec f651e2d5
gost-crypto 4cd656c0 a5cfb3e0 2bc20763
adler32 00000001 7b4476f5 7b4476f5
crc32 00000000 a51252ff a51252ff
crc32b 00000000 092b7543 092b7543
crc32c 00000000 929b8fe9 929b8fe9
fnv132 811c9dc5 6ae67f75 6ae67f75
fnv1a32 811c9dc5 8b40d46d 8b40d46d
fnv164 84222325 8244bbf5 142dbbf1
fnv1a64 84222325 1badd76d 2e6d3826
joaat 00000000 ceded054 ceded054
murmur3a 00000000 346d83c6 346d83c6
murmur3c 00000000 02df3f79 2eb2e2cb
murmur3f 00000000 0688148c ae4b3ccf
xxh32 02cc5d05 d3ca9920 d3ca9920
xxh64 51d8e999 0bc68194 8e9f40a2
xxh3 38d394c2 17768a17 daa9e9c0
xxh128 468d497f 17768a17 95c05da7
haval128,3 357a7d70 0e2652e0 88b68b06
haval160,3 9a95f953 817175a0 8b245287
haval192,3 e2289a4e aef4e1dc 7240e17c
haval224,3 b9214b6d 8af88e3c 5bcb8527
haval256,3 e46f7c17 7adededf ad6a0546
haval128,4 8538bb98 84be4c16 b95d0f82
haval160,4 10801525 d57ef892 65ffdab4
haval192,4 a47b72da 91b07a6f 7c0bac62
haval224,4 9e6ed78e fc7e52fc 9c900179
haval256,4 c579b99b 20f16126 c187e333
haval128,5 f05bf5dd 65f3a0ba 3bc28dd3
haval160,5 415b933b ce5a3935 81f659ee
haval192,5 382ffe85 9e854f29 2e15218e
haval224,5 77d1837e 7dfefc06 e9f9977f
haval256,5 0fbbe330 d2003af1 97be8732
d9c59131b25bc7788486ef306da44714 37b2d4b8947987eb
6b4e26125c25cf21ae35ead955f479ea2e71f6ff9e400 9ca0d662557439e3b83365f2da4626d35da195c6d9d1779f09838cf9e408966ece99106e2585ace6
900150983cd24fb0d6963f7d28e17f72 3174fce8379b042e912450982f183f510142c5df
