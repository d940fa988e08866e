--TEST--
MIME headers, numeric entities, shifting encodings and detection
--FILE--
<?php
$subject = 'Re: a plain start, then Grüße aus München und 日本語のテキスト that runs over several lines';
foreach ([['UTF-8', 'B'], ['UTF-8', 'Q'], ['ISO-2022-JP', 'B']] as [$charset, $scheme]) {
    echo $header = mb_encode_mimeheader($subject, $charset, $scheme, "\n", 9), "\n", mb_decode_mimeheader($header), "\n";
}
$map = [0x80, 0x10FFFF, 0, 0x1FFFFF];
echo mb_encode_numericentity('aé😀', $map, hex: true), ' ', mb_decode_numericentity('&#233;&#x1F600&#65;&#;', $map), "\n";
foreach (['JIS', 'CP50220', 'CP50221', 'CP50222', 'ISO-2022-JP-MS', 'ISO-2022-KR', 'HZ', 'UTF7-IMAP'] as $name) {
    $encoded = mb_convert_encoding('a~&中ｶﾞ①b', $name);
    echo $name, ' ', bin2hex($encoded), ' ', mb_convert_encoding($encoded, 'UTF-8', $name), "\n";
}
$candidates = ['ASCII', 'UTF-8', 'SJIS', 'EUC-JP', 'ISO-8859-1'];
foreach (['UTF-8' => 'Grüße', 'ISO-8859-1' => 'Grüße', 'SJIS' => '日本語です', 'EUC-JP' => '日本語です'] as $name => $text) {
    echo mb_detect_encoding(mb_convert_encoding($text, $name), $candidates, true), "\n";
}
$object = (object) ['name' => "\xE9", 'list' => ["\xE8"]];
$copy = $plain = ["\xE0"];
echo mb_convert_variables('UTF-8', 'UTF-8,ISO-8859-1', $object, $plain), json_encode([$object, $plain]), bin2hex($copy[0]);
--EXPECT--
Re: a plain start, then =?UTF-8?B?R3LDvMOfZSBhdXMgTcO8bmNoZW4g?=
 =?UTF-8?B?dW5kIOaXpeacrOiqnuOBruODhuOCreOCueODiCB0aGF0IHJ1bnMgb3ZlciBz?=
 =?UTF-8?B?ZXZlcmFsIGxpbmVz?=
Re: a plain start, then Grüße aus München und 日本語のテキスト that runs over several lines
Re: a plain start, then =?UTF-8?Q?Gr=C3=BC=C3=9Fe=20aus=20M?=
 =?UTF-8?Q?=C3=BCnchen=20und=20=E6=97=A5=E6=9C=AC=E8=AA=9E=E3=81=AE?=
 =?UTF-8?Q?=E3=83=86=E3=82=AD=E3=82=B9=E3=83=88=20that=20runs=20over=20sev?=
 =?UTF-8?Q?eral=20lines?=
Re: a plain start, then Grüße aus München und 日本語のテキスト that runs over several lines
Re: a plain start, then =?ISO-2022-JP?B?R3I/P2UgYXVzIE0/bmNoZW4g?=
 =?ISO-2022-JP?B?dW5kIBskQkZ8S1w4bCROJUYlLSU5JUgbKEIgdGhhdCBydW5zIG92ZXIg?=
 =?ISO-2022-JP?B?c2V2ZXJhbCBsaW5lcw==?=
Re: a plain start, then Gr??e aus M?nchen und 日本語のテキスト that runs over several lines
a&#xE9;&#x1F600; é😀&#65;&#;
JIS 617e261b244243661b2849365e1b28423f62 a~&中ｶﾞ?b
CP50220 617e261b24424366252c2d211b284262 a~&中ガ①b
CP50221 617e261b244243661b2849365e1b24422d211b284262 a~&中ｶﾞ①b
CP50222 617e261b244243660e365e0f1b24422d211b284262 a~&中ｶﾞ①b
ISO-2022-JP-MS 617e261b244243661b2849365e1b24422d211b284262 a~&中ｶﾞ①b
ISO-2022-KR 1b242943617e260e71690f3f3f0e28670f62 a~&中??①b
HZ 617e7e267e7b56507e7d3f3f7e7b22597e7d62 a~&中??①b
UTF7-IMAP 617e262d265469332c64762b654a47412d62 a~&中ｶﾞ①b
UTF-8
ISO-8859-1
SJIS
EUC-JP
ISO-8859-1[{"name":"\u00e9","list":["\u00e8"]},["\u00e0"]]e0