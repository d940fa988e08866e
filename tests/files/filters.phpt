--TEST--
Built-in filters, filter classes and their buckets
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE), "\n"; }
/** @param array<string, mixed> $options */
function through(string $filter, string $text, array $options = []): string
{
    $stream = fopen('php://memory', 'w+');
    $handle = stream_filter_append($stream, $filter, STREAM_FILTER_WRITE, $options);
    foreach (str_split($text, 5) as $piece) fwrite($stream, $piece);
    if ($handle) stream_filter_remove($handle);
    return stream_get_contents($stream, offset: 0);
}
$text = "Caf\xe9 = tea \r\nand a rather long line\t\n";
$lines = ['line-length' => 12, 'line-break-chars' => "\r\n"];
show(through('string.rot13', $text), through('string.toupper', $text), through('convert.iconv.latin1/utf-8', $text), through('convert.iconv.utf-8.utf-16be', "ab\u{20ac}\u{20ac}"));
show(through('convert.base64-encode', $text), through('convert.base64-encode', $text, $lines), through('convert.base64-decode', "SGVs\nbG8h IQ=="));
show(through('convert.quoted-printable-encode', $text), through('convert.quoted-printable-encode', $text, $lines), through('convert.quoted-printable-encode', $text, ['binary' => true]));
show(through('convert.quoted-printable-decode', "a=3Db=\r\nc=E9"), through('dechunk', "2\r\nab\r\n3;x\r\ncde\r\n0\r\n"), through('none', 'x'), through('convert.none', 'x'));
show(through('convert.base64-decode', 'ab=cd'), through('convert.quoted-printable-decode', '=zz'), through('convert.iconv.utf-8/latin1', "\xffabcd"));
show(file_get_contents('php://filter/read=string.toupper|convert.base64-encode/resource=data:,abc'), file_get_contents('php://filter/none/resource=data:,abc'));

class Brackets extends php_user_filter
{
    public function onCreate(): bool { show('create', $this->filtername, $this->params); return $this->params !== 'refuse'; }
    public function onClose(): void { echo "close\n"; }
    public function filter($in, $out, &$consumed, bool $closing): int
    {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $consumed += $bucket->datalen;
            $bucket->data = "[$bucket->data]";
            stream_bucket_append($out, $bucket);
        }
        if ($closing) stream_bucket_prepend($out, stream_bucket_new($this->stream, '$'));
        return $this->params === 'fail' ? PSFS_ERR_FATAL : PSFS_PASS_ON;
    }
}
show(stream_filter_register('my.*', Brackets::class), stream_filter_register('my.*', Brackets::class), stream_filter_register('lost', 'Lost'));
$output = fopen('php://output', 'w');
show(stream_filter_append($output, 'my.a', params: 'refuse'), stream_filter_append($output, 'lost'));
stream_filter_append($output, 'my.b.c');
stream_filter_prepend($output, 'string.toupper');
show(fwrite($output, 'abc'), fflush($output), ftell($output), fclose($output));
$input = fopen('data:,one%0Atwo%0Athree', 'r');
show(fgets($input), (bool) ($filter = stream_filter_append($input, 'my.read')), fgets($input), ftell($input), fread($input, 99), feof($input), stream_filter_remove($filter));
$input = fopen('data:,text', 'r');
stream_filter_append($input, 'my.bad', params: 'fail');
show(fread($input, 9), feof($input));
--EXPECTF--
["Pns\ufffd = grn \r\nnaq n engure ybat yvar\t\n","CAF\ufffd = TEA \r\nAND A RATHER LONG LINE\t\n","Caf\u00e9 = tea \r\nand a rather long line\t\n","\u0000a\u0000b \ufffd \ufffd"]
["Q2Fm6SA9IHRlYSANCmFuZCBhIHJhdGhlciBsb25nIGxpbmUJCg==","Q2Fm6SA9IHRl\r\nYSANCmFuZCBh\r\nIHJhdGhlciBs\r\nb25nIGxpbmUJ\r\nCg==","Hello!!"]
["Caf=E9 =3D tea =0D=0Aand a rather long line\t=0A","Caf=E9=20=\r\n=3D tea=20\r\nand a=20rat=\r\nher long li=\r\nne=09=0A","Caf=E9=20=3D=20tea=20=0D=0Aand=20a=20rather=20long=20line=09=0A"]

Warning: stream_filter_append(): Unable to locate filter "none" in %s on line %d

Warning: stream_filter_append(): Unable to create or locate filter "convert.none" in %s on line %d
["a=bc\ufffd","abcde","x","x"]

Warning: fwrite(): Stream filter (convert.base64-decode): invalid byte sequence in %s on line %d

Warning: fwrite(): Stream filter (convert.quoted-printable-decode): invalid byte sequence in %s on line %d

Warning: fwrite(): iconv stream filter ("utf-8"=>"latin1"): invalid multibyte sequence in %s on line %d
["","",""]

Warning: file_get_contents(): Unable to locate filter "none" in %s on line %d

Warning: file_get_contents(): Unable to create filter (none) in %s on line %d
["QUJD","abc"]
[true,false,true]
["create","my.a","refuse"]

Warning: stream_filter_append(): Unable to create or locate filter "my.a" in %s on line %d

Warning: stream_filter_append(): User-filter "lost" requires class "Lost", but that class is not defined in %s on line %d

Warning: stream_filter_append(): Unable to create or locate filter "lost" in %s on line %d
[false,false]
["create","my.b.c",null]
[ABC]$close
[3,true,5,true]
["create","my.read",null]
close
["one\n",true,"[two\n",9,"three]",true,true]
["create","my.bad","fail"]
[false,true]
close
