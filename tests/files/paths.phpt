--TEST--
Directories, links, modes, times and patterns
--FILE--
<?php
chdir(sys_get_temp_dir());
function show(mixed ...$values): void { echo strtr(json_encode($values, JSON_UNESCAPED_SLASHES), [getcwd() => '~']), "\n"; }

umask(0o022);
show(mkdir('d/e/../f//g/', 0o750, true), mkdir('d'), mkdir('x/y'), touch('d/a.txt', 1000, 2000), touch('d/.hidden'), touch('d/[b].txt'), touch('x/y'));
show(scandir('d'), scandir('d', SCANDIR_SORT_DESCENDING), scandir('x'), decoct(fileperms('d/f')), filemtime('d/a.txt'), fileatime('d/a.txt'), filesize('x'));
show(symlink('a.txt', 'd/link'), symlink('gone', 'd/dangling'), link('d/a.txt', 'd/hard'), link('x', 'y'), readlink('d/link'), readlink('d/hard'), stat('d/link')['nlink']);
show(array_map(filetype(...), ['d', 'd/link', 'd/hard']), file_exists('d/dangling'), is_link('d/dangling'), is_file('d/a.txt/'), is_dir('d/f/'), is_file("d\0"));
show(realpath('d/f/g/../../link'), realpath('d/dangling'), realpath('d/a.txt/'), realpath('d/a.txt/..'), realpath('x/..'), realpath(''), file_exists('x/../d'), is_dir('file://' . getcwd()));
show(chmod('d/a.txt', 0o4711), decoct(fileperms('d/hard')), is_executable('d/a.txt'), chmod('x', 0), chown('d', 'no such user'), chgrp('x', 0), lstat('x'), linkinfo('x'));
show(glob('d/*'), glob('d/.*'), glob('d/\[*'), glob('d/{f,a*,none}', GLOB_BRACE | GLOB_MARK), glob('*/*/', GLOB_ONLYDIR), glob('none*', GLOB_NOCHECK), glob('d//[!a-h]*'), glob(''));
show(fnmatch('*.t?t', 'd/a.txt'), fnmatch('*', 'd/a', FNM_PATHNAME), fnmatch('*', '.a', FNM_PERIOD), fnmatch('[[:upper:]]\*', 'A*'), fnmatch('[a', '[a'), fnmatch('A', 'a', FNM_CASEFOLD));
show(copy('d/a.txt', 'd/hard'), copy('d', 'b'), copy('d/link', 'd'), copy('x', 'b'), copy('d/link', 'b'), rename('b', 'd'), rename('d/f', 'f'), rename('b', 'php://memory'));
show(unlink('f'), rmdir('f'), rmdir('b'), unlink('d/dangling'), unlink('php://stdin'), rmdir('f/g'), chdir('x'), opendir('b'));
show(fopen('b/c', 'w'), file_exists('file://b'), fopen('file://b', 'r', true), @parse_ini_file('d'));

$directory = dir('d');
for ($names = []; ($name = $directory->read()) !== false;) $names[] = $name;
sort($names);
$directory->rewind();
show($names, $directory->path, is_string(readdir($directory->handle)), stream_get_meta_data($directory->handle), fclose($directory->handle), $directory->close());
$matches = opendir('glob://d/*.txt');
show(readdir($matches), readdir($matches), readdir($matches));
$name = tempnam('d', '../prefix');
show(dirname($name), substr(basename($name), 0, 6), strlen(basename($name)), decoct(fileperms($name)), dirname(tempnam('x', '')), disk_free_space('x'));

file_put_contents('d/found.php', '<?php return basename(__DIR__);');
set_include_path('f:d');
show(stream_resolve_include_path('found.php'), stream_resolve_include_path('x'), include 'found.php', strlen(file_get_contents('found.php', true)));
--EXPECTF--
Warning: mkdir(): File exists in %s on line %d

Warning: mkdir(): No such file or directory in %s on line %d

Warning: touch(): Unable to create file x/y because No such file or directory in %s on line %d
[true,false,false,true,true,true,false]

Warning: scandir(x): Failed to open directory: No such file or directory in %s on line %d

Warning: scandir(): (errno 2): No such file or directory in %s on line %d

Warning: filesize(): stat failed for x in %s on line %d
[[".","..",".hidden","[b].txt","a.txt","f"],["f","a.txt","[b].txt",".hidden","..","."],false,"40750",1000,2000,false]

Warning: link(): No such file or directory in %s on line %d

Warning: readlink(): Invalid argument in %s on line %d
[true,true,true,false,"a.txt",false,2]
[["dir","link","file"],false,true,false,true,false]
["~/d/a.txt",false,false,false,false,"~",false,true]

Warning: chmod(): No such file or directory in %s on line %d

Warning: chown(): Unable to find uid for no such user in %s on line %d

Warning: chgrp(): No such file or directory in %s on line %d

Warning: lstat(): Lstat failed for x in %s on line %d

Warning: linkinfo(): No such file or directory in %s on line %d
[true,"104711",true,false,false,false,false,-1]
[["d/[b].txt","d/a.txt","d/dangling","d/f","d/hard","d/link"],["d/.","d/..","d/.hidden"],["d/[b].txt"],["d/f/","d/a.txt"],["d/f/"],["none*"],["d//[b].txt","d//link"],[]]
[true,false,false,true,true,true]

Warning: copy(): The first argument to copy() function cannot be a directory in %s on line %d

Warning: copy(): The second argument to copy() function cannot be a directory in %s on line %d

Warning: copy(x): Failed to open stream: No such file or directory in %s on line %d

Warning: rename(b,d): Is a directory in %s on line %d

Warning: rename(): Cannot rename a file across wrapper types in %s on line %d
[false,false,false,false,true,false,true,false]

Warning: unlink(f): Is a directory in %s on line %d

Warning: rmdir(f): Directory not empty in %s on line %d

Warning: rmdir(b): Not a directory in %s on line %d

Warning: unlink(): PHP does not allow unlinking in %s on line %d

Warning: chdir(): No such file or directory (errno 2) in %s on line %d

Warning: opendir(b): Failed to open directory: Not a directory in %s on line %d
[false,false,false,true,false,true,false,false]

Warning: fopen(b/c): Failed to open stream: No such file or directory in %s on line %d

Warning: fopen(): Remote host file access not supported, file://b in %s on line %d

Warning: fopen(file://b): Failed to open stream: no suitable wrapper could be found in %s on line %d
[false,false,false,false]

Warning: fclose(): cannot close the provided stream, as it must not be manually closed in %s on line %d
[[".","..",".hidden","[b].txt","a.txt","hard","link"],"d",true,{"timed_out":false,"blocked":true,"eof":false,"wrapper_type":"plainfile","stream_type":"dir","mode":"r","unread_bytes":0,"seekable":true},false,null]
["[b].txt","a.txt",false]

Notice: tempnam(): file created in the system's temporary directory in %s on line %d

Warning: disk_free_space(): No such file or directory in %s on line %d
["~/d","prefix",25,"100600","~",false]
["~/d/found.php",false,"d",31]
