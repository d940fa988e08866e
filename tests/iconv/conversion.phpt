--TEST--
iconv converts, counts and searches, and stops at the first problem
--FILE--
<?php
echo bin2hex(iconv('utf-8', 'CP1252', 'é€') ?: ''), ' ', iconv('ISO-8859-15', 'UTF-8', "\xA4"), "\n";
echo iconv('UTF-8', 'ASCII//IGNORE', 'aéb'), ' ', iconv('UTF-8', 'ISO-8859-1//TRANSLIT', '5€…'), "\n";
var_dump(iconv('UTF-8', 'ASCII', 'é'), iconv('UTF-8', 'UTF-16LE', "a\xC3"), iconv('nope', 'UTF-8', ''));
var_dump(iconv_strlen('añb'), iconv_substr('añbñ', -3, 2), iconv_strpos('añbñ', 'ñ', 2), iconv_strrpos('añbñ', 'b'));
foreach (['B', 'Q'] as $scheme) {
    $options = ['scheme' => $scheme, 'line-length' => 40, 'line-break-chars' => "\n"];
    echo $header = iconv_mime_encode('Subject', 'Grüße aus München, und bis bald', $options), "\n";
    print_r(iconv_mime_decode_headers("$header\nTo: a\nTo: =?ISO-8859-1?Q?=E9?= b\n"));
}
--EXPECTF--
e980 €
ab 5EUR...

Notice: iconv(): Detected an illegal character in input string in %s on line 4

Notice: iconv(): Detected an incomplete multibyte character in input string in %s on line 4

Warning: iconv(): Wrong encoding, conversion from "nope" to "UTF-8" is not allowed in %s on line 4
bool(false)
bool(false)
bool(false)
int(3)
string(3) "ñb"
int(3)
int(2)
Subject: =?UTF-8?B?R3LDvMOfZSA=?=
 =?UTF-8?B?YXVzIE3DvG5jaGVuLCA=?=
 =?UTF-8?B?dW5kIGJpcyBiYWxk?=
Array
(
    [Subject] => Grüße aus München, und bis bald
    [To] => Array
        (
            [0] => a
            [1] => é b
        )

)
Subject: =?UTF-8?Q?Gr=C3=BC=C3=9Fe=20a?=
 =?UTF-8?Q?us=20M=C3=BCnchen,=20und=20?=
 =?UTF-8?Q?bis=20bald?=
Array
(
    [Subject] => Grüße aus München, und bis bald
    [To] => Array
        (
            [0] => a
            [1] => é b
        )

)
