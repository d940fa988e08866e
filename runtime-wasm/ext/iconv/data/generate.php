<?php
// Writes the files of this folder by asking PHP's iconv, which is to be GNU libiconv: `php generate.php`.

declare(strict_types=1);

const CODE_PAGES = [
    'CP1250 WINDOWS-1250', 'CP1252 WINDOWS-1252', 'CP1253 WINDOWS-1253', 'CP1255 WINDOWS-1255', 'CP1256 WINDOWS-1256',
    'CP1257 WINDOWS-1257', 'CP1258 WINDOWS-1258', 'CP874 WINDOWS-874', 'ISO-8859-11', 'TIS-620', 'CP437 IBM437 437',
    'CP737', 'CP775 IBM775', 'CP852 IBM852 852', 'CP855 IBM855 855', 'CP857 IBM857 857', 'CP858', 'CP860 IBM860 860',
    'CP861 IBM861 861', 'CP862 IBM862 862', 'CP863 IBM863 863', 'CP865 IBM865 865', 'CP869 IBM869 869', 'CP1125',
    'MACINTOSH MAC MACROMAN', 'MACCENTRALEUROPE', 'MACCYRILLIC', 'MACGREEK', 'MACTURKISH', 'KOI8-RU', 'KOI8-T',
    'HP-ROMAN8 ROMAN8',
];

$pages = '';
foreach (CODE_PAGES as $names) {
    $character = fn (int $byte): string => @iconv(strtok($names, ' '), 'UTF-8', chr($byte)) ?: '?';
    $pages .= "$names:" . implode(array_map($character, range(0x80, 0xFF))) . "\n";
}
file_put_contents(__DIR__ . '/code_pages.txt', $pages);

$lookalikes = '';
foreach (array_filter(array_map(mb_chr(...), range(0x80, 0x1FFFF))) as $character) {
    $texts = array_map(fn (string $to): string|false => @iconv('UTF-8', "$to//TRANSLIT", $character), ['LATIN1', 'ASCII']);
    foreach (array_unique(array_filter($texts, is_string(...))) as $text) {
        $text = iconv('LATIN1', 'UTF-8', $text);
        $lookalikes .= $text === $character || str_contains($text, "\n") ? '' : "$character$text\n";
    }
}
file_put_contents(__DIR__ . '/lookalikes.txt', $lookalikes);
