--TEST--
Reading, writing and seeking in each mode, on files and in memory
--FILE--
<?php
chdir(sys_get_temp_dir());
function show(mixed ...$values): void { echo json_encode($values), "\n"; }

foreach (['r', 'r+', 'w', 'w+', 'a', 'a+', 'c+', 'x', 'q', ''] as $mode) {
    file_put_contents('a', "one\ntwo\r\nthree");
    echo "[$mode] ";
    if (!$file = fopen('a', $mode)) continue;
    show(ftell($file), @fgets($file), @fwrite($file, 'XY'), ftell($file), fseek($file, -1, SEEK_END), @fread($file, 9), feof($file),
        fseek($file, -99, SEEK_CUR), ftell($file), fseek($file, 20), @fputs($file, 'abc', 1), ftruncate($file, 22), fclose($file), file_get_contents('a'));
}
foreach (['php://memory', 'php://temp/maxmemory:4', 'data:text/plain;charset=x;base64,YQpiCg==', 'php://output'] as $url) {
    $file = fopen($url, 'r+');
    show(@fwrite($file, "12\n3456"), @rewind($file), fgets($file), fgetc($file), @fseek($file, 30), ftell($file), fread($file, 1), feof($file));
    show(@fseek($file, -50), ftell($file), str_starts_with($url, 'php') && @ftruncate($file, 2), fstat($file)['size'] ?? null, stream_get_meta_data($file), stream_supports_lock($file), stream_is_local($file));
}

file_put_contents('a', ['x', 1, 2.5, "\n\n", "y\r\n", "--z--"]);
show(file('a'), file('a', FILE_IGNORE_NEW_LINES | FILE_SKIP_EMPTY_LINES), file('a', FILE_SKIP_EMPTY_LINES), file_get_contents('a', offset: -3, length: 2), file_get_contents('a', offset: 99));
$file = fopen('a', 'r');
show(stream_get_line($file, 3), stream_get_line($file, 0, "\r\n"), stream_get_line($file, 9, '--'), stream_get_line($file, 9, '---'), stream_get_line($file, 9), fgets($file, 1));
show(stream_get_contents($file, 2, 1), stream_copy_to_stream($file, STDOUT, 3, 7), fpassthru($file), stream_set_chunk_size($file, 3), stream_set_write_buffer($file, 0), stream_set_read_buffer($file, 0));
show(flock($file, LOCK_EX), flock(fopen('a', 'r'), LOCK_SH | LOCK_NB, $blocked), $blocked, flock($file, LOCK_UN), fwrite($file, 'no'), fsync($file), stream_isatty($file));
show(fread(fopen('.', 'r'), 1), file_get_contents('.'), readfile('absent'), fopen('nothing://a', 'r'), fopen('php://nothing', 'r'), fopen('data:;x,', 'r'));
[$ready, $none] = [[fopen('php://temp', 'r+')], null];
show(is_file('http://a'), is_readable('HTTPS://a'), stream_is_local('https://a'), stream_isatty($ready[0]), stream_select($ready, $none, $none, 0));

$file = tmpfile();
fputcsv($file, ['a b', 'q"', "x\ny", null, 1.5, 'e\\"'], escape: '\\');
fprintf($file, "%d;%s\n", 7, 'z');
rewind($file);
show(fgetcsv($file, escape: '\\'), fscanf($file, '%d;%s'), fgetcsv($file, escape: ''), fclose($file), get_resource_type($file));
foreach ([fn() => fread($file, 1), fn() => fread(STDIN, 0), fn() => fopen("a\0", 'r'), fn() => fopen('', 'r'), fn() => file('a', 99), fn() => ftruncate(STDIN, -1), fn() => flock(STDIN, 0)] as $mistake) {
    try { $mistake(); } catch (Error $error) { echo $error::class, ': ', $error->getMessage(), "\n"; }
}
foreach (['php://memory', 'php://temp'] as $url) {
    fwrite($f = fopen($url, 'w+'), "one\ntwo");
    rewind($f);
    show(stream_get_line($f, 0, 'absent'), rewind($f), fgets($f), fwrite($f, '2'), feof($f), @fwrite(fopen($url, 'c'), 'x'));
}
file_put_contents('a', "one\n");
show(fpassthru($f = fopen('a', 'r')), feof($f), fpassthru($f), feof($f));
unlink('a');
--EXPECTF--
[r] [0,"one\n",false,4,0,"e",true,-1,14,0,false,false,true,"one\ntwo\r\nthree"]
[r+] [0,"one\n",2,6,0,"e",true,-1,14,0,1,true,true,"one\nXYo\r\nthree\u0000\u0000\u0000\u0000\u0000\u0000a\u0000"]
[w] [0,false,2,2,0,false,false,-1,1,0,1,true,true,"XY\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000a\u0000"]
[w+] [0,false,2,2,0,"Y",true,-1,2,0,1,true,true,"XY\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000a\u0000"]
[a] [0,false,2,2,0,false,false,-1,15,0,1,true,true,"one\ntwo\r\nthreeXYa\u0000\u0000\u0000\u0000\u0000"]
[a+] [0,"one\n",2,6,0,"Y",true,-1,16,0,1,true,true,"one\ntwo\r\nthreeXYa\u0000\u0000\u0000\u0000\u0000"]
[c+] [0,"one\n",2,6,0,"e",true,-1,14,0,1,true,true,"one\nXYo\r\nthree\u0000\u0000\u0000\u0000\u0000\u0000a\u0000"]
[x] 
Warning: fopen(a): Failed to open stream: File exists in %s on line %d
[q] 
Warning: fopen(a): Failed to open stream: `q' is not a valid mode for fopen in %s on line %d
[] 
Warning: fopen(a): Failed to open stream: `' is not a valid mode for fopen in %s on line %d
[7,true,"12\n","3",0,30,"",true]
[-1,30,true,2,{"timed_out":false,"blocked":true,"eof":true,"wrapper_type":"PHP","stream_type":"MEMORY","mode":"w+b","unread_bytes":0,"seekable":true,"uri":"php:\/\/memory"},false,true]
[7,true,"12\n","3",0,30,"",true]
[-1,30,true,2,{"wrapper_type":"PHP","stream_type":"TEMP","mode":"w+b","unread_bytes":0,"seekable":true,"uri":"php:\/\/temp\/maxmemory:4"},true,true]
[false,true,"a\n","b",0,30,"",true]
[-1,30,false,4,{"mediatype":"text\/plain","charset":"x","base64":true,"wrapper_type":"RFC2397","stream_type":"RFC2397","mode":"r+","unread_bytes":0,"seekable":true,"uri":"data:text\/plain;charset=x;base64,YQpiCg=="},false,false]
12
3456[7,false,false,false,-1,7,false,true]
[-1,7,false,null,{"timed_out":false,"blocked":true,"eof":true,"wrapper_type":"PHP","stream_type":"Output","mode":"wb","unread_bytes":0,"seekable":false,"uri":"php:\/\/output"},false,true]
[["x12.5\n","\n","y\r\n","--z--"],["x12.5","y","--z--"],["x12.5\n","\n","y\r\n","--z--"],"z-",""]
["x12",".5\n\ny","","z--",false,false]
y
--z--["12",3,5,8192,-1,0]

Notice: fwrite(): Write of 2 bytes failed with errno=9 Bad file descriptor in %s on line %d
[true,false,1,true,false,true,false]

Notice: fread(): Read of 8192 bytes failed with errno=21 Is a directory in %s on line %d

Notice: file_get_contents(): Read of 12288 bytes failed with errno=21 Is a directory in %s on line %d

Warning: readfile(absent): Failed to open stream: No such file or directory in %s on line %d

Warning: fopen(): Unable to find the wrapper "nothing" - did you forget to enable it when you configured PHP? in %s on line %d

Warning: fopen(nothing://a): Failed to open stream: No such file or directory in %s on line %d

Warning: fopen(): Invalid php:// URL specified in %s on line %d

Warning: fopen(php://nothing): Failed to open stream: operation failed in %s on line %d

Warning: fopen(data:;x,): Failed to open stream: rfc2397: illegal media type in %s on line %d
[false,"",false,false,false,false]
[false,false,false,false,1]
[["a b","q\"","x\ny","","1.5","e\\\""],[7,"z"],false,true,"Unknown"]
TypeError: fread(): Argument #1 ($stream) must be an open stream resource
ValueError: fread(): Argument #2 ($length) must be greater than 0
ValueError: fopen(): Argument #1 ($filename) must not contain any null bytes
ValueError: Path must not be empty
ValueError: file(): Argument #2 ($flags) must be a valid flag value
ValueError: ftruncate(): Argument #2 ($size) must be greater than or equal to 0
ValueError: flock(): Argument #2 ($operation) must be one of LOCK_SH, LOCK_EX, or LOCK_UN
["one\ntwo",true,"one\n",1,false,false]
["one\ntwo",true,"one\n",1,false,false]
one
[4,false,0,true]
