--TEST--
Case mappings and widths of all the characters that have them
--FILE--
<?php
$text = mb_convert_encoding(pack('N*', ...range(1, 0xD7FF), ...range(0xF900, 0x1FFFF)), 'UTF-8', 'UTF-32BE');
$words = implode(' ', mb_str_split($text));
foreach (range(MB_CASE_UPPER, MB_CASE_FOLD_SIMPLE) as $mode) {
    echo $mode, ': ', crc32(mb_convert_case($words, $mode)), ' ', crc32(mb_convert_case($text, $mode)), "\n";
}
echo mb_strwidth($text), "\n";
echo mb_convert_case("ΟΔΟΣ o'neil ǆa ßa Σ", MB_CASE_TITLE), ' ', mb_strtolower('ΟΔΟΣ. ΣΑΣΑ'), "\n";
echo mb_ucfirst('ǆemal'), ' ', mb_lcfirst('ÉTÉ'), ' ', bin2hex(mb_strtoupper('i', 'ISO-8859-9')), "\n";
echo mb_strimwidth('日本語のtext', 1, 7, '…'), "\n";
foreach (['KV', 'H', 'HV', 'k', 'h', 'C', 'c', 'A', 'a', 'RNS', 'rns', 'M', 'm'] as $mode) {
    echo $mode, ': ', crc32(mb_convert_kana($text . 'ｶﾞﾊﾟｳﾞｱﾞ', $mode)), "\n";
}
--EXPECT--
0: 4120401538 1086946818
1: 4190384876 2320822195
2: 3079992786 172271823
3: 2751785534 2868306536
4: 1576713788 37575550
5: 1933208133 1946439692
6: 3665296297 1754891462
7: 2696151381 1893835360
174431
Οδος O'neil ǅa Ssa Σ οδος. σασα
ǅemal éTÉ dd
本語の…
KV: 3044090634
H: 658451300
HV: 3587025918
k: 4110383696
h: 888779188
C: 2988812700
c: 2517362669
A: 2504756809
a: 4105949751
RNS: 3807559775
rns: 419584990
M: 4293853385
m: 1017084083
