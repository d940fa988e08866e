--TEST--
Normalization forms and grapheme clusters
--FILE--
<?php
foreach ([Normalizer::NFC, Normalizer::NFD, Normalizer::NFKC, Normalizer::NFKD, Normalizer::NFKC_CF] as $form) {
    echo json_encode([Normalizer::normalize("Åe\u{301}ﬁ\u{AD}ß", $form), normalizer_is_normalized('é', $form)]), "\n";
}
$text = "e\u{301}👩‍👩‍👧🇫🇷É\r\nx";
echo json_encode([
    normalizer_normalize("\xFF"), grapheme_strlen($text), grapheme_strlen("\xFF"), grapheme_substr($text, -4, 2),
    grapheme_strpos($text, 'e'), grapheme_stripos($text, 'é', 1), grapheme_strrpos($text, 'x'),
    grapheme_strstr("e\u{301}xÉy", 'É', true), grapheme_str_split($text, 4), grapheme_levenshtein("e\u{301}ab", 'éb'),
    grapheme_extract($text, 22, GRAPHEME_EXTR_MAXBYTES, 0, $next), $next, grapheme_extract($text, 2, offset: $next),
]);
--EXPECT--
["\u00c5\u00e9\ufb01\u00ad\u00df",true]
["A\u030ae\u0301\ufb01\u00ad\u00df",false]
["\u00c5\u00e9fi\u00ad\u00df",true]
["A\u030ae\u0301fi\u00ad\u00df",false]
["\u00e5\u00e9fiss",true]
[false,6,null,"\ud83c\uddeb\ud83c\uddf7\u00c9",false,3,5,"e\u0301x",["e\u0301\ud83d\udc69\u200d\ud83d\udc69\u200d\ud83d\udc67\ud83c\uddeb\ud83c\uddf7\u00c9","\r\nx"],1,"e\u0301\ud83d\udc69\u200d\ud83d\udc69\u200d\ud83d\udc67",21,"\ud83c\uddeb\ud83c\uddf7\u00c9"]
