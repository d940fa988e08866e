--TEST--
SplFileInfo, SplFileObject and the iterators over directories
--FILE--
<?php
chdir(sys_get_temp_dir());
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }
function attempt(Closure ...$actions): void
{
    foreach ($actions as $action) {
        try { show($action()); } catch (Throwable $error) { echo $error::class, ': ', $error->getMessage(), "\n"; }
    }
}

foreach (['a/b.tar.gz', '/a', '/', 'a//', '.x', '', 'a//b'] as $path) {
    $info = new SplFileInfo($path);
    show($info->getPath(), $info->getFilename(), $info->getExtension(), $info->getBasename('.gz'), "$info", $info->getPathInfo()?->getPathname());
}
mkdir('d/e', recursive: true);
file_put_contents('d/e/t.csv', "a,b\n\n\"c\nd\",e\r\nlast\n");
for ($flags = 0; $flags < 16; $flags++) {
    $file = new SplFileObject('d/e/t.csv');
    $file->setFlags($flags);
    $file->setCsvControl(escape: '');
    show($flags, iterator_to_array($file), $file->key(), $file->seek(2), $file->key(), $file->current(), $file->seek(99), $file->key(), $file->valid());
}
$file = new SplFileInfo('d/e/t.csv')->openFile('r+');
$file->setMaxLineLen(2);
show($file->current(), $file->fgets(), $file->key(), $file->fgetc(), $file->key(), $file->next(), "$file", $file->fread(2), $file->ftell(), $file->fscanf('%s'), $file->getSize());
$temporary = new SplTempFileObject(1024);
show($temporary->fputcsv(['a b', 1], escape: '', eol: '|'), $temporary->fwrite('xyz', 2), $temporary->rewind(), $temporary->fgetcsv(escape: ''), $temporary->getFilename(), $temporary->getPath());
print_r($temporary);
attempt($temporary->fgets(...), fn() => clone $file, fn() => serialize($file), fn() => $file->seek(-1), fn() => $file->setCsvControl('ab'), fn() => new SplFileObject('d'),
    fn() => new SplFileObject('none'), fn() => new SplFileObject(''), new SplFileInfo('none')->getSize(...), new SplFileInfo('d')->getLinkTarget(...), new SplFileInfo('')->openFile(...),
    fn() => $file->setInfoClass('stdClass'), fn() => $file->getFileInfo('stdClass'), fn() => new DirectoryIterator('none'), fn() => new DirectoryIterator(''), fn() => new GlobIterator('none*')->count());
foreach ([SplFileInfo::class, SplFileObject::class, DirectoryIterator::class, GlobIterator::class, RecursiveDirectoryIterator::class] as $class) {
    $bare = new ReflectionClass($class)->newInstanceWithoutConstructor();
    attempt(fn() => $bare->getFilename(), fn() => $bare->getPath(), fn() => (clone $bare)::class);
}

touch('d/x.txt');
symlink('e', 'd/link');
foreach ([0, FilesystemIterator::FOLLOW_SYMLINKS] as $flags) {
    $found = [];
    $tree = new RecursiveIteratorIterator(new RecursiveDirectoryIterator('d/', FilesystemIterator::SKIP_DOTS | $flags), RecursiveIteratorIterator::SELF_FIRST);
    foreach ($tree as $path => $info) $found[$path] = [$tree->getSubPath(), $tree->getSubPathname(), $info->getType(), $info->getPath()];
    ksort($found);
    show($found);
}
$entries = new DirectoryIterator('d/e');
show(iterator_count($entries), $entries->seek(2), $entries->key(), (clone $entries)->getFilename() === $entries->getFilename());
$matches = new GlobIterator('d/*/*.csv', FilesystemIterator::CURRENT_AS_PATHNAME | FilesystemIterator::KEY_AS_FILENAME);
show(count($matches), $matches->getPath(), $matches->current(), iterator_to_array($matches), $matches->getFlags());
--EXPECT--
["a","b.tar.gz","gz","b.tar","a/b.tar.gz","a"]
["","/a","","a","/a","/"]
["","/","","","/","/"]
["","a","","a","a","."]
["",".x","x",".x",".x","."]
["","","","","",null]
["a/","b","","b","a//b","a"]
[0,["a,b\n","\n","\"c\n","d\",e\r\n","last\n",""],6,null,2,"\"c\n",null,5,false]
[1,["a,b","","\"c","d\",e","last",""],6,null,2,"\"c",null,5,false]
[2,["a,b\n","\n","\"c\n","d\",e\r\n","last\n",""],6,null,2,"\"c\n",null,5,false]
[3,["a,b","","\"c","d\",e","last",""],6,null,2,"\"c",null,5,false]
[4,["a,b\n","\n","\"c\n","d\",e\r\n","last\n",false],6,null,2,"\"c\n",null,5,false]
[5,["a,b","\"c","d\",e","last",false],5,null,2,"d\",e",null,4,false]
[6,["a,b\n","\n","\"c\n","d\",e\r\n","last\n"],5,null,2,"\"c\n",null,5,false]
[7,["a,b","\"c","d\",e","last"],4,null,2,"d\",e",null,4,false]
[8,[["a","b"],[null],["c\nd","e"],["last"],[null]],5,null,2,["c\nd","e"],null,4,false]
[9,[["a","b"],[null],["c\nd","e"],["last"],[null]],5,null,2,["c\nd","e"],null,4,false]
[10,[["a","b"],[null],["c\nd","e"],["last"],[null]],5,null,2,["c\nd","e"],null,4,false]
[11,[["a","b"],[null],["c\nd","e"],["last"],[null]],5,null,2,["c\nd","e"],null,4,false]
[12,[["a","b"],[null],["c\nd","e"],["last"],false],5,null,2,["c\nd","e"],null,4,false]
[13,{"0":["a","b"],"2":["c\nd","e"],"3":["last"],"4":false},5,null,3,["last"],null,4,false]
[14,[["a","b"],[null],["c\nd","e"],["last"]],4,null,2,["c\nd","e"],null,4,false]
[15,{"0":["a","b"],"2":["c\nd","e"],"3":["last"]},4,null,3,["last"],null,4,false]
["a,","b\n",1,"\n",2,null,"\"c","\nd",9,["\","],19]
[8,2,null,["a b","1|xy"],"php://temp/maxmemory:1024",""]
SplTempFileObject Object
(
    [pathName:SplFileInfo:private] => php://temp/maxmemory:1024
    [fileName:SplFileInfo:private] => php://temp/maxmemory:1024
    [openMode:SplFileObject:private] => wb
    [delimiter:SplFileObject:private] => ,
    [enclosure:SplFileObject:private] => "
)
RuntimeException: Cannot read from file php://temp/maxmemory:1024
Error: Trying to clone an uncloneable object of class SplFileObject
Exception: Serialization of 'SplFileObject' is not allowed
ValueError: SplFileObject::seek(): Argument #1 ($line) must be greater than or equal to 0
ValueError: SplFileObject::setCsvControl(): Argument #1 ($separator) must be a single character
LogicException: Cannot use SplFileObject with directories
RuntimeException: SplFileObject::__construct(none): Failed to open stream: No such file or directory
ValueError: Path must not be empty
RuntimeException: SplFileInfo::getSize(): stat failed for none
RuntimeException: Unable to read link d, error: Invalid argument
ValueError: Path must not be empty
TypeError: SplFileInfo::setInfoClass(): Argument #1 ($class) must be a class name derived from SplFileInfo, stdClass given
TypeError: SplFileInfo::getFileInfo(): Argument #1 ($class) must be a class name derived from SplFileInfo or null, stdClass given
UnexpectedValueException: DirectoryIterator::__construct(none): Failed to open directory: No such file or directory
ValueError: DirectoryIterator::__construct(): Argument #1 ($directory) must not be empty
[0]
Error: Object not initialized
[""]
["SplFileInfo"]
Error: The parent constructor was not called: the object is in an invalid state
Error: The parent constructor was not called: the object is in an invalid state
Error: Trying to clone an uncloneable object of class SplFileObject
Error: Object not initialized
[""]
["DirectoryIterator"]
Error: The parent constructor was not called: the object is in an invalid state
Error: The parent constructor was not called: the object is in an invalid state
Error: Trying to clone an uncloneable object of class GlobIterator
Error: Object not initialized
[""]
["RecursiveDirectoryIterator"]
[{"d/e":["","e","dir","d"],"d/e/t.csv":["e","e/t.csv","file","d/e"],"d/link":["","link","link","d"],"d/x.txt":["","x.txt","file","d"]}]
[{"d/e":["","e","dir","d"],"d/e/t.csv":["e","e/t.csv","file","d/e"],"d/link":["","link","link","d"],"d/link/t.csv":["link","link/t.csv","file","d/link"],"d/x.txt":["","x.txt","file","d"]}]
[3,null,2,true]
[2,"d/e","d/e/t.csv",{"t.csv":"d/link/t.csv"},288]
