--TEST--
Gzip files, the zlib filters, and damaged input
--FILE--
<?php
chdir(sys_get_temp_dir());
function show(mixed ...$values): void { echo json_encode($values, JSON_INVALID_UTF8_SUBSTITUTE), "\n"; }

$file = gzopen('a.gz', 'w9');
show(gzwrite($file, "one\ntwo\n"), gzseek($file, 2, SEEK_CUR), gzputs($file, 'three', 3), gztell($file), gzseek($file, 1), gzread($file, 1), gzrewind($file), gzeof($file));
gzclose($file);
show(bin2hex(file_get_contents('a.gz')));
file_put_contents('compress.zlib://a.gz', "\nappended", FILE_APPEND);
show(gzfile('a.gz')[3], file_get_contents('compress.zlib://a.gz'));
$file = gzopen('a.gz', 'r');
show(gzgetc($file), gzgets($file), gzseek($file, 6), gzread($file, 2), gzseek($file, -4, SEEK_CUR), gzgets($file, 3), gzwrite($file, 'x'));
show(gzseek($file, 0, SEEK_END), gzseek($file, 500), gztell($file), gzeof($file), gzread($file, 1), gzeof($file), gzrewind($file), gzseek($file, 13), gzpassthru($file));
show(stream_get_meta_data($file), fstat($file), flock($file, LOCK_SH), fflush($file));
file_put_contents('plain', 'not packed');
show(file_get_contents('compress.zlib://plain'), gzopen('plain', 'r+'), gzopen('absent', 'r'), gzopen('plain', 'e'));
file_put_contents('cut.gz', substr(gzencode(str_repeat('abc', 9)), 0, -9));
show(gzfile('cut.gz'));

$packed = gzcompress('some text');
show(gzuncompress($packed, 8), gzuncompress($packed, 9), gzuncompress(substr($packed, 0, -1)), gzinflate(''), gzdecode($packed), zlib_decode($packed));
$context = inflate_init(ZLIB_ENCODING_DEFLATE);
foreach (str_split($packed . 'x', 6) as $piece) show(inflate_add($context, $piece), inflate_get_status($context), inflate_get_read_len($context));

$stream = fopen('php://memory', 'w+');
$filter = stream_filter_append($stream, 'zlib.deflate', STREAM_FILTER_WRITE, ['level' => 1, 'window' => 31]);
fwrite($stream, 'first ');
fflush($stream);
fwrite($stream, 'second');
stream_filter_remove($filter);
show(bin2hex(stream_get_contents($stream, offset: 0)), rewind($stream));
stream_filter_append($stream, 'zlib.inflate', STREAM_FILTER_READ, ['window' => 47]);
show(fread($stream, 99), feof($stream), file_get_contents('php://filter/zlib.inflate/resource=plain'));
$stream = fopen('php://memory', 'w+');
stream_filter_append($stream, 'zlib.deflate', STREAM_FILTER_WRITE, ['window' => 31]);
show(rewind($stream), fstat($stream)['size']);
show(ob_gzhandler('text', PHP_OUTPUT_HANDLER_START), zlib_get_coding_type(), ini_set('zlib.output_compression', '1'));
--EXPECTF--
[8,0,3,13,-1,false,false,false]
["1f8b0800000000000203cacf4be52a29cfe7626028c92802000000ffff030045785d460d000000"]
["appended","one\ntwo\n\u0000\u0000thr\nappended"]
["o","ne\n",0,"o\n",0,"tw",0]

Warning: gzseek(): SEEK_END is not supported in %s on line %d

appended[-1,0,500,false,"",true,true,0,9]
[{"timed_out":false,"blocked":true,"eof":false,"stream_type":"ZLIB","mode":"r","unread_bytes":0,"seekable":true},false,true,false]

Warning: gzopen(): Cannot open a zlib stream for reading and writing at the same time! in %s on line %d

Warning: gzopen(absent): Failed to open stream: No such file or directory in %s on line %d

Warning: gzopen(plain): Failed to open stream: `e' is not a valid mode for fopen in %s on line %d
["not packed",false,false,false]
[["abca"]]

Warning: gzuncompress(): insufficient memory in %s on line %d

Warning: gzuncompress(): data error in %s on line %d

Warning: gzinflate(): data error in %s on line %d

Warning: gzdecode(): data error in %s on line %d
[false,"some text",false,false,false,"some text"]
["som",0,6]
["e text",0,12]
["",1,17]
["1f8b08000000000004034acb2c2a2e5100000000ffff2b4e4dcecf4b0100b31bcb4c0c000000",true]

Notice: file_get_contents(): zlib: data error in %s on line %d
["first second",true,""]
[true,0]

Warning: ini_set(): Cannot change zlib.output_compression - headers already sent in %s on line %d
[false,false,false]
