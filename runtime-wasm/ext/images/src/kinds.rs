//! The kinds of image, and their names.

use phpc_core::prelude::*;

const BINARY: &str = "application/octet-stream";
const FLASH: &str = "application/x-shockwave-flash";

macro_rules! kinds {
    ($($name:ident = $number:literal, $extension:literal, $mime:expr;)*) => {
        php_constants! { $(pub const $name: i64 = $number;)* }
        const KINDS: &[(i64, &str, &str)] = &[$(($name, $extension, $mime)),*];
    };
}

kinds! {
    IMAGETYPE_GIF = 1, ".gif", "image/gif";
    IMAGETYPE_JPEG = 2, ".jpeg", "image/jpeg";
    IMAGETYPE_PNG = 3, ".png", "image/png";
    IMAGETYPE_SWF = 4, ".swf", FLASH;
    IMAGETYPE_PSD = 5, ".psd", "image/psd";
    IMAGETYPE_BMP = 6, ".bmp", "image/bmp";
    IMAGETYPE_TIFF_II = 7, ".tiff", "image/tiff";
    IMAGETYPE_TIFF_MM = 8, ".tiff", "image/tiff";
    IMAGETYPE_JPC = 9, ".jpc", BINARY;
    IMAGETYPE_JP2 = 10, ".jp2", "image/jp2";
    IMAGETYPE_JPX = 11, ".jpx", BINARY;
    IMAGETYPE_JB2 = 12, ".jb2", BINARY;
    IMAGETYPE_SWC = 13, ".swf", FLASH;
    IMAGETYPE_IFF = 14, ".iff", "image/iff";
    IMAGETYPE_WBMP = 15, ".bmp", "image/vnd.wap.wbmp";
    IMAGETYPE_XBM = 16, ".xbm", "image/xbm";
    IMAGETYPE_ICO = 17, ".ico", "image/vnd.microsoft.icon";
    IMAGETYPE_WEBP = 18, ".webp", "image/webp";
    IMAGETYPE_AVIF = 19, ".avif", "image/avif";
    IMAGETYPE_HEIF = 20, ".heif", "image/heif";
}

php_constants! {
    const IMAGETYPE_JPEG2000: i64 = IMAGETYPE_JPC;
    pub const IMAGETYPE_UNKNOWN: i64 = 0;
    const IMAGETYPE_COUNT: i64 = KINDS.len() as i64 + 1;
}

#[php_function("image_type_to_mime_type(int $image_type): string")]
pub fn mime_type(kind: i64) -> &'static str {
    KINDS.iter().find(|(own, ..)| *own == kind).map_or(BINARY, |(.., mime)| mime)
}

#[php_function("image_type_to_extension(int $image_type, bool $include_dot = true): string|false")]
fn extension(kind: i64, include_dot: bool) -> Option<&'static str> {
    KINDS.iter().find(|(own, ..)| *own == kind).map(|(_, extension, _)| &extension[usize::from(!include_dot)..])
}
