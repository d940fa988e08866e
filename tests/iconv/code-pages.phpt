--TEST--
Charsets that only iconv has, and transliteration
--FILE--
<?php
$bytes = implode(array_map(chr(...), range(0, 0xFF)));
foreach (['windows-1250', 'CP1252', 'cp437', 'CP852', 'TIS-620', 'MacRoman'] as $name) {
    $text = iconv($name, 'UTF-8//IGNORE', $bytes);
    echo $name, ' ', crc32($text), ' ', crc32(iconv('UTF-8', $name, $text)), "\n";
}
echo iconv('SJIS', 'UTF-8', '\~'), ' ', bin2hex(iconv('UTF-8', 'ISO-2022-JP//IGNORE', 'éあ')), "\n";
foreach (['ASCII//TRANSLIT//IGNORE', 'ISO-8859-1//TRANSLIT//IGNORE', 'ASCII//TRANSLIT'] as $name) {
    var_dump(bin2hex((string) @iconv('UTF-8', $name, 'é€ß“x’…中')));
}
--EXPECT--
windows-1250 1300004659 2515039759
CP1252 2549079736 138080598
cp437 1301192267 688229491
CP852 3918224606 688229491
TIS-620 1343495703 3488645540
MacRoman 2689794693 2263176900
¥‾ 1b244224221b2842
string(26) "276545555273732278272e2e2e"
string(22) "e9455552df2278b42e2e2e"
string(0) ""
