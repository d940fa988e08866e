--TEST--
fnmatch matches characters of UTF-8 as well as bytes, unless the locale is C
--FILE--
<?php
$pairs = [
    ['?', 'é'], ['??', 'é'], ['???', 'é'], ["?\xff", "é\xff"], ['[à-ü]', 'é'], ['[!é]', 'é'], ['[!é]', 'ü'], ['caf?.*', 'café.txt'],
    ['[[:upper:]]', 'É'], ['[[:upper:]]', 'é'], ['[[:alpha:]]?', 'é'], ['[[:punct:]]', '—'], ['[[:digit:]]', '٣'], ['É', 'é'],
];
foreach (['C.UTF-8', 'C'] as $locale) {
    setlocale(LC_ALL, $locale);
    foreach ([0, FNM_CASEFOLD] as $flags) {
        foreach ($pairs as [$pattern, $name]) echo (int) fnmatch($pattern, $name, $flags);
        echo "\n";
    }
}
--EXPECT--
11001011100100
11001011100101
01000000000000
01000000000000
