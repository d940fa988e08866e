--TEST--
The size of each kind of image, IPTC records, and headers that are cut short or damaged
--FILE--
<?php
function box(string $name, string ...$parts): string
{
    return pack('N', 8 + strlen(implode($parts))) . $name . implode($parts);
}
function segment(int $marker, string $contents): string
{
    return pack('CCn', 0xff, $marker, strlen($contents) + 2) . $contents;
}
$codestream = pack('n4N8nC6', 0xff4f, 0xff51, 44, 0, 7, 9, 0, 0, 7, 9, 0, 0, 2, 7, 1, 1, 11, 1, 1);
$rectangle = "\x78\x00\x05\x5f\x00\x00\x0f\xa0\x00" . md5('a') . sha1('b') . md5('c', true) . sha1('d', true);
$images = [
    'gif' => 'GIF89a' . pack('vvC3', 300, 2, 0x83, 0, 0),
    'png' => "\x89PNG\r\n\x1a\n" . pack('Na4NNC5', 13, 'IHDR', 70000, 3, 8, 2, 0, 0, 0),
    'jpeg' => "\xff\xd8" . segment(0xe0, "JFIF\0\1\1\0\0\1\0\1\0\0") . segment(0xed, 'old') . segment(0xc2, pack('CnnC4', 8, 20, 30, 1, 1, 17, 0))
        . segment(0xe1, 'late') . segment(0xda, 'scan') . "data\xff\xd9",
    'psd' => '8BPS' . pack('nx6nNN', 1, 3, 5, 6),
    'bmp' => 'BM' . pack('x12VVVvv', 40, 12, -34, 1, 24),
    'old bmp' => 'BM' . pack('x12Vvvvvx4', 12, 12, 34, 1, 24),
    'tiff' => "II*\0" . pack('VvvvVVvvVVV', 8, 2, 0x100, 3, 1, 11, 0x101, 4, 1, 12, 0),
    'big tiff' => "MM\0*" . pack('NnnnNnnnnNNN', 8, 2, 0x100, 3, 1, 11, 0, 0x101, 4, 1, 12, 0),
    'jpc' => $codestream,
    'jp2' => box('jP  ', "\r\n\x87\n") . box('ftyp', 'jp2 ') . box('jp2c', $codestream),
    'iff' => 'FORM' . pack('Na4a4Na4a4Nn4C', 0, 'ILBM', 'ANNO', 3, 'abc', 'BMHD', 20, 4, 5, 0, 0, 6),
    'wbmp' => "\0\0\x81\x05\x07",
    'xbm' => "#define a_width 16\n#define a_height 7\n",
    'ico' => pack('v3C4vvx8C4vvx8', 0, 1, 2, 16, 16, 0, 0, 1, 8, 0, 48, 0, 0, 1, 32),
    'webp' => 'RIFF' . pack('Va8x10vv', 0, 'WEBPVP8 ', 100, 200),
    'lossless webp' => 'RIFF' . pack('Va8x5Vx5', 0, 'WEBPVP8L', 99 | 199 << 14),
    'extended webp' => 'RIFF' . pack('Va8x8vxvx', 0, 'WEBPVP8X', 99, 199),
    'swf' => 'FWS' . pack('CV', 6, 0) . $rectangle,
    'swc' => 'CWS' . pack('CV', 6, 0) . gzcompress($rectangle, 0),
];
$path = tempnam(sys_get_temp_dir(), 'image');
foreach ($images as $name => $image) {
    file_put_contents($path, $image);
    echo "$name: ", implode(' ', getimagesize($path)), ' ', image_type_to_extension(getimagesizefromstring($image)[2]), "\n";
}

echo "A header past the first read, and records that are embedded and read again:\n";
file_put_contents($path, "\xff\xd8" . segment(0xe0, 'JFIF') . segment(0xe2, str_repeat('x', 60000)) . substr($images['jpeg'], 27));
file_put_contents($path, iptcembed("\x1c\2\x19\0\3cat\x1c\2\x19\0\2ox\x1c\2\5\0\1T", $path));
echo getimagesize($path, $segments)[3], ' ', implode(' ', array_keys($segments)), ' ', json_encode(iptcparse($segments['APP13'])), "\n";
unlink($path);

echo "Damaged headers:\n";
mt_srand(1);
unset($images['ico'], $images['swc']);
foreach ($images as $name => $image) {
    $sizes = [];
    for ($round = 0; $round < 20; $round++) {
        $sizes[] = @getimagesizefromstring(substr($image, 0, mt_rand(0, strlen($image))));
        $sizes[] = @getimagesizefromstring(substr_replace($image, "\0\1\x08\xff"[mt_rand(0, 3)], mt_rand(0, strlen($image) - 1), 1));
    }
    echo "$name ", crc32(json_encode([array_column($sizes, 0), array_column($sizes, 1)])), "\n";
}
--EXPECT--
gif: 300 2 1 width="300" height="2" 4 3 image/gif px px .gif
png: 70000 3 3 width="70000" height="3" 8 image/png px px .png
jpeg: 30 20 2 width="30" height="20" 8 1 image/jpeg px px .jpeg
psd: 6 5 5 width="6" height="5" image/psd px px .psd
bmp: 12 34 6 width="12" height="34" 24 image/bmp px px .bmp
old bmp: 12 34 6 width="12" height="34" image/bmp px px .bmp
tiff: 11 12 7 width="11" height="12" image/tiff px px .tiff
big tiff: 11 12 8 width="11" height="12" image/tiff px px .tiff
jpc: 7 9 9 width="7" height="9" 12 2 application/octet-stream px px .jpc
jp2: 7 9 10 width="7" height="9" 12 2 image/jp2 px px .jp2
iff: 4 5 14 width="4" height="5" 6 image/iff px px .iff
wbmp: 133 7 15 width="133" height="7" image/vnd.wap.wbmp px px .bmp
xbm: 16 7 16 width="16" height="7" image/xbm px px .xbm
ico: 256 48 17 width="256" height="48" 32 image/vnd.microsoft.icon px px .ico
webp: 100 200 18 width="100" height="200" 8 image/webp px px .webp
lossless webp: 100 200 18 width="100" height="200" 8 image/webp px px .webp
extended webp: 100 200 18 width="100" height="200" 8 image/webp px px .webp
swf: 550 400 4 width="550" height="400" application/x-shockwave-flash px px .swf
swc: 550 400 13 width="550" height="400" application/x-shockwave-flash px px .swf
A header past the first read, and records that are embedded and read again:
width="30" height="20" APP0 APP13 APP2 APP1 {"2#025":["cat","ox"],"2#005":["T"]}
Damaged headers:
gif 1589296702
png 4253707076
jpeg 3370863537
psd 2184961062
bmp 3138982852
old bmp 2142149628
tiff 4272413909
big tiff 1913571663
jpc 3865180753
jp2 1868838975
iff 4109531243
wbmp 3513572852
xbm 4203978693
webp 4037276564
lossless webp 3756557155
extended webp 1909053932
swf 1852139819
