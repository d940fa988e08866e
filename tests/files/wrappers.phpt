--TEST--
A wrapper class sees PHP's calls, in PHP's order
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

class Spy
{
    public mixed $context;
    private int $at = 0;
    private string $text = "<?php return __FILE__;\n// more";

    /** @param list<mixed> $arguments */
    public function __call(string $name, array $arguments): mixed
    {
        echo $name, substr(json_encode($arguments, JSON_UNESCAPED_SLASHES), 0, 50), ' ';
        return match ($name) {
            'stream_read' => [$piece = substr($this->text, $this->at, $arguments[0]), $this->at += strlen($piece)][0],
            'stream_write' => strlen($arguments[0]),
            'stream_eof' => $this->at >= strlen($this->text),
            'stream_seek' => ($this->at = $arguments[0]) >= 0,
            'stream_tell' => $this->at,
            'stream_stat', 'url_stat' => ['mode' => 0o100644, 'size' => strlen($this->text)],
            'dir_readdir' => $this->at++ < 2 ? "entry$this->at" : false,
            default => true,
        };
    }
}
class Bare { public mixed $context; public function stream_open(): bool { return true; } public function dir_opendir(): bool { return true; } }
class Renamer extends Spy
{
    public function stream_open(string $path, string $mode, int $options, ?string &$opened): bool
    {
        show($options, $this->context ? stream_context_get_options($this->context) : null);
        $opened = '/some/where.php';
        return !str_ends_with($path, 'no');
    }
}
show(stream_wrapper_register('spy', Spy::class), stream_wrapper_register('spy', Spy::class), stream_wrapper_register('a b', Spy::class));
stream_wrapper_register('bare', Bare::class);
stream_wrapper_register('renamer', Renamer::class);

foreach (['spy://a', 'bare://a'] as $url) {
    $file = fopen($url, 'a+');
    show(fread($file, 3), ftell($file), fgets($file), fwrite($file, 'abc'), fflush($file), fseek($file, 2), feof($file), fstat($file)['size'] ?? null);
    show(flock($file, LOCK_EX | LOCK_NB), ftruncate($file, 4), stream_set_blocking($file, false), stream_set_timeout($file, 1, 2), stream_set_write_buffer($file, 9), stream_supports_lock($file));
    show(stream_get_meta_data($file)['wrapper_data']::class, fclose($file));
    show(file_get_contents($url), file_put_contents($url, 'x'), file($url), copy($url, "$url/b"));
    show(filesize($url), is_file($url), file_exists($url), is_writable($url), is_link($url), clearstatcache(), is_dir($url));
    show(unlink($url), rename($url, "$url/b"), mkdir($url, 1, true), rmdir($url), touch($url), touch($url, 5), chmod($url, 7), chown($url, 'me'), chgrp($url, 3));
    show(scandir($url), rewinddir($directory = opendir($url)), closedir($directory));
    show(include $url, include_once $url);
}
show(include 'renamer://a', include_once 'renamer://b', fopen('renamer://no', 'r', true, stream_context_create(['renamer' => ['a' => 1]])));
show(stream_wrapper_unregister('file'), fopen(__FILE__, 'r'), stream_wrapper_register('file', Spy::class), is_dir('/'), stream_wrapper_restore('file'), is_dir('/'), stream_wrapper_restore('file'));
$left = fopen('spy://left-open', 'w');
fwrite($left, 'x');
--EXPECTF--
Warning: stream_wrapper_register(): Protocol spy:// is already defined. in %s on line %d

Warning: stream_wrapper_register(): Invalid protocol scheme specified. Unable to register wrapper class Spy to a b:// in %s on line %d
[true,false,false]
stream_open["spy://a","a+",0,null] stream_seek[0,1] stream_tell[] stream_read[8192] stream_eof[] stream_seek[23,0] stream_tell[] stream_write["abc"] stream_flush[] stream_seek[2,0] stream_tell[] stream_eof[] stream_stat[] ["<?p",3,"hp return __FILE__;\n",3,true,0,false,30]
stream_lock[6] stream_truncate[4] stream_set_option[1,0,null] stream_set_option[4,1,2] stream_set_option[3,2,9] stream_lock[0] [true,true,true,true,0,true]
stream_eof[] stream_close[] ["Spy",true]
stream_open["spy://a","rb",0,null] stream_stat[] stream_read[8192] stream_eof[] stream_read[8192] stream_eof[] stream_close[] stream_open["spy://a","wb",0,null] stream_write["x"] stream_flush[] stream_close[] stream_open["spy://a","rb",0,null] stream_stat[] stream_read[8192] stream_eof[] stream_read[8192] stream_eof[] stream_close[] url_stat["spy://a",0] url_stat["spy://a/b",2] stream_open["spy://a","rb",0,null] stream_open["spy://a/b","wb",0,null] stream_read[8192] stream_eof[] stream_write["<?php return __FILE__;\n// more"] stream_read[8192] stream_eof[] stream_close[] stream_flush[] stream_close[] ["<?php return __FILE__;\n// more",1,["<?php return __FILE__;\n","// more"],true]
url_stat["spy://a",4] url_stat["spy://a",7] url_stat["spy://a",6] [30,true,true,true,false,null,false]
unlink["spy://a"] rename["spy://a","spy://a/b"] mkdir["spy://a",1,9] rmdir["spy://a",8] stream_metadata["spy://a",1,[]] stream_metadata["spy://a",1,[5,5]] stream_metadata["spy://a",6,7] stream_metadata["spy://a",2,"me"] stream_metadata["spy://a",5,3] [true,true,true,true,true,true,true,true,true]
dir_opendir["spy://a",0] dir_readdir[] dir_readdir[] dir_readdir[] dir_closedir[] dir_opendir["spy://a",0] dir_rewinddir[] dir_closedir[] [["entry1","entry2"],null,null]
stream_open["spy://a","rb",65665,null] stream_set_option[2,0,8192] stream_stat[] stream_read[8192] stream_eof[] stream_close[] stream_open["spy://a","rb",65665,null] stream_set_option[2,0,8192] stream_close[] ["spy://a",true]

Warning: fwrite(): Bare::stream_write is not implemented! in %s on line %d

Warning: fseek(): Stream does not support seeking in %s on line %d

Warning: feof(): Bare::stream_eof is not implemented! Assuming EOF in %s on line %d

Warning: fstat(): Bare::stream_stat is not implemented! in %s on line %d
[false,0,false,false,false,-1,true,null]

Warning: flock(): Bare::stream_lock is not implemented! in %s on line %d

Warning: ftruncate(): Can't truncate this stream! in %s on line %d

Warning: stream_set_blocking(): Bare::stream_set_option is not implemented! in %s on line %d

Warning: stream_set_timeout(): Bare::stream_set_option is not implemented! in %s on line %d

Warning: stream_set_write_buffer(): Bare::stream_set_option is not implemented! in %s on line %d
[false,false,false,false,-1,true]
["Bare",true]

Warning: file_get_contents(): Bare::stream_stat is not implemented! in %s on line %d

Warning: file_put_contents(): Bare::stream_write is not implemented! in %s on line %d

Warning: file(): Bare::stream_stat is not implemented! in %s on line %d

Warning: copy(): Bare::url_stat is not implemented! in %s on line %d
["",false,[],false]

Warning: filesize(): Bare::url_stat is not implemented! in %s on line %d

Warning: filesize(): stat failed for bare://a in %s on line %d

Warning: is_file(): Bare::url_stat is not implemented! in %s on line %d

Warning: file_exists(): Bare::url_stat is not implemented! in %s on line %d

Warning: is_writable(): Bare::url_stat is not implemented! in %s on line %d

Warning: is_link(): Bare::url_stat is not implemented! in %s on line %d

Warning: is_dir(): Bare::url_stat is not implemented! in %s on line %d
[false,false,false,false,false,null,false]

Warning: unlink(): Bare::unlink is not implemented! in %s on line %d

Warning: rename(): Bare::rename is not implemented! in %s on line %d

Warning: mkdir(): Bare::mkdir is not implemented! in %s on line %d

Warning: rmdir(): Bare::rmdir is not implemented! in %s on line %d

Warning: touch(): Bare::stream_metadata is not implemented! in %s on line %d

Warning: touch(): Bare::stream_metadata is not implemented! in %s on line %d

Warning: chmod(): Bare::stream_metadata is not implemented! in %s on line %d

Warning: chown(): Bare::stream_metadata is not implemented! in %s on line %d

Warning: chgrp(): Bare::stream_metadata is not implemented! in %s on line %d
[false,false,false,false,false,false,false,false,false]

Warning: scandir(): Bare::dir_readdir is not implemented! in %s on line %d
[[],null,null]

Warning: include(): Bare::stream_set_option is not implemented! in %s on line %d

Warning: include(): Bare::stream_stat is not implemented! in %s on line %d

Warning: include(): Failed opening 'bare://a' for inclusion (include_path='.:') in %s on line %d

Warning: include_once(): Bare::stream_set_option is not implemented! in %s on line %d

Warning: include_once(): Bare::stream_stat is not implemented! in %s on line %d

Warning: include_once(): Failed opening 'bare://a' for inclusion (include_path='.:') in %s on line %d
[false,false]
[65665,null]
stream_set_option[2,0,8192] stream_stat[] stream_read[8192] stream_eof[] stream_close[] [65665,null]
stream_set_option[2,0,8192] stream_close[] [1,{"renamer":{"a":1}}]

Warning: fopen(renamer://no): Failed to open stream: "Renamer::stream_open" call failed in %s on line %d
["/some/where.php",true,false]

Warning: fopen(): file:// wrapper is disabled in the server configuration in %s on line %d

Warning: fopen(%s): Failed to open stream: no suitable wrapper could be found in %s on line %d
url_stat["/",6] 
Notice: stream_wrapper_restore(): file:// was never changed, nothing to restore in %s on line %d
[true,false,true,false,true,false,true]
stream_open["spy://left-open","w",0,null] stream_write["x"] stream_flush[] stream_close[]
