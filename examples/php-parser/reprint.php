<?php
// Parses the PHP on standard input, or in the file that is named, and prints it again in a standard layout.
// PHP-Parser is where the php-parser package of Debian and Ubuntu puts it.

declare(strict_types=1);

use PhpParser\ParserFactory;
use PhpParser\PrettyPrinter\Standard;

// Version 4 uses what PHP 8.5 deprecates.
error_reporting(E_ALL & ~E_DEPRECATED);
require '/usr/share/php/PhpParser/autoload.php';

$factory = new ParserFactory();
// Version 5 renamed the method.
$parser = method_exists($factory, 'createForNewestSupportedVersion')
    ? $factory->createForNewestSupportedVersion()
    : $factory->create(ParserFactory::ONLY_PHP7);

$source = file_get_contents($argv[1] ?? 'php://stdin');
if ($source === false) {
    exit(1);
}
try {
    echo (new Standard())->prettyPrintFile($parser->parse($source)), "\n";
} catch (PhpParser\Error $error) {
    fwrite(STDERR, $error->getMessage() . "\n");
    exit(1);
}
