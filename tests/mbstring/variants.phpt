--TEST--
Encodings in which one code stands for several code points, and the escapes of the shifting ones
--FILE--
<?php
mb_substitute_character(ord('%'));
$text = "aか\u{309A}亜𠂉#\u{20E3}🇯🇵☀\u{F860}0.ｶ";
$damaged = "\e\$(Z\e,\e\$G!\x0F\x8F\xA2\xF0\x81";
foreach (preg_grep('/2004|mac|mobile|TW|2022-[JK]|5022/i', mb_list_encodings()) as $name) {
    $encoded = mb_convert_encoding($text, $name, 'UTF-8');
    $decoded = mb_convert_encoding([$encoded, $damaged], 'UTF-8', $name);
    echo $name, ' ', bin2hex($encoded), ' ', json_encode($decoded), "\n";
}
--EXPECT--
EUC-JP-2004 61a4f7b0a18fa1a123252525a6e825302e8eb6 ["a\u304b\u309a\u4e9c\ud840\udc89#%%%\u2600%0.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f%%"]
SJIS-Mobile#DOCOMO 6182a925889f25f9852525f89f25302eb6 ["a\u304b%\u4e9c%#\u20e3%%\u2600%0.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f\u53ec\ue040"]
SJIS-Mobile#KDDI 6182a925889f25f489f6a5f66025302eb6 ["a\u304b%\u4e9c%#\u20e3\ud83c\uddef\ud83c\uddf5\u2600%0.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f\u53ec\ue040"]
SJIS-Mobile#SOFTBANK 6182a925889f25f7b0fbabf98b25302eb6 ["a\u304b%\u4e9c%#\u20e3\ud83c\uddef\ud83c\uddf5\u2600%0.\uff76","%Z%%\u000f\u53ec\ue040"]
SJIS-mac 6182a925889f2523252525258591b6 ["a\u304b%\u4e9c%#%%%%\uf8600.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f\u53ec%%"]
SJIS-2004 6182f5889ff0402325252583e625302eb6 ["a\u304b\u309a\u4e9c\ud840\udc89#%%%\u2600%0.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f\u53ec\u504e"]
UTF-8-Mobile#DOCOMO 61e3818be3829ae4ba9cf0a08289ee9ba0f09f87aff09f87b5ee98beefa1a0302eefbdb6 ["a\u304b\u309a\u4e9c\ud840\udc89#\u20e3\ud83c\uddef\ud83c\uddf5\u2600\uf8600.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f%%%%"]
UTF-8-Mobile#KDDI-A 61e3818be3829ae4ba9cf0a08289eeae84ee938cee9288efa1a0302eefbdb6 ["a\u304b\u309a\u4e9c\ud840\udc89#\u20e3\ud83c\uddef\ud83c\uddf5\u2600\uf8600.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f%%%%"]
UTF-8-Mobile#KDDI-B 61e3818be3829ae4ba9cf0a08289eeb689eebea5eebda0efa1a0302eefbdb6 ["a\u304b\u309a\u4e9c\ud840\udc89#\u20e3\ud83c\uddef\ud83c\uddf5\u2600\uf8600.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f%%%%"]
UTF-8-Mobile#SOFTBANK 61e3818be3829ae4ba9cf0a08289ee8890ee948bee818aefa1a0302eefbdb6 ["a\u304b\u309a\u4e9c\ud840\udc89#\u20e3\ud83c\uddef\ud83c\uddf5\u2600\uf8600.\uff76","\u001b$(Z\u001b,\u001b$G!\u000f%%%%"]
ISO-2022-JP 611b2442242b1b2842251b244230211b284225232525252525302e25 ["a\u304b%\u4e9c%#%%%%%0.%","%$(Z%,%$G!%\uff62%%"]
ISO-2022-JP-MS 611b2442242b1b2842251b244230211b284225232525252525302e1b2849361b2842 ["a\u304b%\u4e9c%#%%%%%0.\uff76","%%%!\u000f%\uff62%%"]
EUC-TW 6125258eaea4c225232525252525302e25 ["a%%\u4e9c%#%%%%%0.%","\u001b$(Z\u001b,\u001b$G!\u000f%\u339c%"]
ISO-2022-KR 1b242943610e2a2b309a4e9c0f25232525250e26000f25302e25 ["a\u304b%%%#%%%%%0.%","%Z%%!%%%%"]
ISO-2022-JP-2004 611b242851247730211b24285021211b2842232525251b24285126681b284225302e25 ["a\u304b\u309a\u4e9c\ud840\udc89#%%%\u2600%0.%","%%%!\u000f%%%%"]
ISO-2022-JP-MOBILE#KDDI 611b2442242b1b2842251b244230211b2842251b24427169762775411b284225302e1b2849361b2842 ["a\u304b%\u4e9c%\u9a69\ud83c\uddef\ud83c\uddf5\u2600%0.\uff76","%%%!\u000f%\uff62%%"]
CP50220 611b2442242b1b2842251b244230211b284225232525252525302e1b2442252b1b2842 ["a\u304b%\u4e9c%#%%%%%0.\u30ab","%$(Z%,%$G!%\uff62%%"]
CP50221 611b2442242b1b2842251b244230211b284225232525252525302e1b2849361b2842 ["a\u304b%\u4e9c%#%%%%%0.\uff76","%$(Z%,%$G!%\uff62%%"]
CP50222 611b2442242b1b2842251b244230211b284225232525252525302e0e360f ["a\u304b%\u4e9c%#%%%%%0.\uff76","%$(Z%,%$G!%\uff62%%"]
