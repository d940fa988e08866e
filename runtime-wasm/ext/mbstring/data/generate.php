<?php
// Writes `rare.bin` by asking PHP's mbstring: `php generate.php`. It has a bit for each code point of the basic plane,
// lowest first, which is set if `mb_detect_encoding` holds that character against an encoding.

declare(strict_types=1);

$bits = str_repeat("\0", 0x2000);
for ($point = 1; $point <= 0xFFFF; $point++) {
    // In little-endian order this costs more than two common characters do, and less than two rare ones.
    if (mb_detect_encoding(pack('NNV', $point, $point, ord('A')), 'UCS-4BE, UCS-4LE') === 'UCS-4LE') {
        $bits[$point >> 3] = $bits[$point >> 3] | chr(1 << ($point & 7));
    }
}
$bits[0] = $bits[0] | "\x01";
file_put_contents(__DIR__ . '/rare.bin', $bits);
