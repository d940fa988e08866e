--TEST--
Oniguruma's syntaxes, errors and encodings
--FILE--
<?php
set_error_handler(function ($level, $message) { echo strstr($message, ': '); });
$refused = ['(', 'a)', '[', '[]', '*', '^*', '\\', '[b-a]', '[\w-a]', '[a-\w]', '(?', '(?z)', '(?<>a)', '(?<1a>a)', '\1',
    '(?<a>.)\1', '\k<x>', '\g<2>', '\p{Foo}', '[[:foo:]]', 'a{100001}', '\xc3', '\u12', '(?#a', '(?<a>.)(?<a>.)\g<a>', "\xff"];
foreach ($refused as $pattern) {
    echo ' ', var_export(mb_ereg($pattern, 'aa'), true), "\n";
}
$cases = [
    'r' => ['a(?i)B|c', '(?<p>\((?:[^()]|\g<p>)*\))', '(.)\k<-1>', '\xc3\xa9|\x{41}', '[]a]+', 'a{,2}b', 'a{2,1}', '\b.', 'a\Kb',
        '(\()?a(?(1)\)|a)', '\p{^Lowercase Letter}\p{Latin}', '[^[:^alpha:]&&[^a]]', '(?x) a # b', '[a&&]', '\R|\101'],
    'n' => ['a*'],
    'z' => ['\Q(a\E+', '(?m)^.', 'a{1,2}+a', '(?s:b.)'],
    'j' => ['[\w&&[^a]].\Z'],
    'g' => ['\<a\+\|(', '[\]'],
    'b' => ['\(a\)\1+*'],
    'd' => ['(a|b){2}'],
];
foreach ($cases as $options => $patterns) {
    foreach ($patterns as $pattern) {
        echo "$options $pattern ", json_encode(mb_ereg_replace($pattern, '<\0>', "aab\n((a)b)éAc\\", $options)), "\n";
    }
}
mb_ereg('(?<year>.)(?<month>.)(?<day>.)(?<punct>.)', 'abcd', $groups);
echo implode(' ', array_keys($groups)), "\n";
foreach (['EUC-JP' => '[亜-腕]+', 'SJIS' => '\p{Hiragana}|\w\b', 'KOI8-R' => '(?i)[а-д]+', 'UTF-16LE' => '\d+|ж'] as $encoding => $pattern) {
    mb_regex_encoding($encoding);
    $pieces = mb_split(...mb_convert_encoding([$pattern, 'x一院あ表 ЦБж12.'], $encoding, 'UTF-8'));
    echo implode('|', mb_convert_encoding($pieces, 'UTF-8', $encoding)), "\n";
}
--EXPECT--
 : mbregex compile err: end pattern with unmatched parenthesisfalse
 : mbregex compile err: unmatched close parenthesisfalse
 : mbregex compile err: premature end of char-classfalse
 : mbregex compile err: empty char-classfalse
 : mbregex compile err: target of repeat operator is not specifiedfalse
 : mbregex compile err: target of repeat operator is invalidfalse
 : mbregex compile err: end pattern at escapefalse
 : mbregex compile err: empty range in char classfalse
 : mbregex compile err: unmatched range specifier in char-classfalse
 : mbregex compile err: char-class value at end of rangefalse
 : mbregex compile err: end pattern in groupfalse
 : mbregex compile err: undefined group optionfalse
 : mbregex compile err: group name is emptyfalse
 : mbregex compile err: invalid group name <1a>false
 : mbregex compile err: invalid backref number/namefalse
 : mbregex compile err: numbered backref/call is not allowed. (use name)false
 : mbregex compile err: undefined name <x> referencefalse
 : mbregex compile err: undefined group <2> referencefalse
 : mbregex compile err: invalid character property name {Foo}false
 : mbregex compile err: invalid POSIX bracket typefalse
 : mbregex compile err: too big number for repeat rangefalse
 : mbregex compile err: too short multibyte code stringfalse
 : mbregex compile err: invalid code point valuefalse
 : mbregex compile err: end pattern in groupfalse
 : mbregex compile err: multiplex definition name <a> callfalse
 : Pattern is not valid under UTF-8 encodingfalse
r a(?i)B|c "a<ab>\n((a)b)\u00e9Ac\\"
r (?<p>\((?:[^()]|\g<p>)*\)) "aab\n<((a)b)>\u00e9Ac\\"
r (.)\k<-1> "<aa>b\n<((>a)b)\u00e9Ac\\"
r \xc3\xa9|\x{41} "aab\n((a)b)<\u00e9><A>c\\"
r []a]+ "<aa>b\n((<a>)b)\u00e9Ac\\"
r a{,2}b "<aab>\n((a)<b>)\u00e9Ac\\"
r a{2,1} "<aa>b\n((<a>)b)\u00e9Ac\\"
r \b. "<a>ab\n((<a><)><b><)><\u00e9>Ac<\\>"
r a\Kb "aa<b>\n((a)b)\u00e9Ac\\"
r (\()?a(?(1)\)|a) "<aa>b\n(<(a)>b)\u00e9Ac\\"
r \p{^Lowercase Letter}\p{Latin} "aab\n(<(a><)b><)\u00e9><Ac>\\"
r [^[:^alpha:]&&[^a]] "<a><a><b>\n((<a>)<b>)<\u00e9><A><c>\\"
r (?x) a # b "<a><a>b\n((<a>)b)\u00e9Ac\\"
r [a&&] "aab\n((a)b)\u00e9Ac\\"
r \R|\101 "aab<\n>((a)b)\u00e9<A>c\\"
n a* "<aa>b\n((<a>)b)\u00e9Ac\\"
z \Q(a\E+ "aab\n(<(a>)b)\u00e9Ac\\"
z (?m)^. "<a>ab\n<(>(a)b)\u00e9Ac\\"
z a{1,2}+a "aab\n((a)b)\u00e9Ac\\"
z (?s:b.) "aa<b\n>((a)<b)>\u00e9Ac\\"
j [\w&&[^a]].\Z "aab\n((a)b)\u00e9A<c\\>"
g \<a\+\|( "<aa>b\n<(><(><a>)b)\u00e9Ac\\"
g [\] "aab\n((a)b)\u00e9Ac<\\>"
b \(a\)\1+* "<aa>b\n((a)b)\u00e9Ac\\"
d (a|b){2} "<aa>b\n((a)b)\u00e9Ac\\"
0 1 2 3 4 day month punct year
x|あ| ЦБж12.
x一院|| ЦБж1|.
x???? |ж12.
x一院あ表 ЦБ||.
