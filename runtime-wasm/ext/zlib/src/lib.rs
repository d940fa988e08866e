//! DEFLATE in its three containers. The functions on gzip files are with the other streams, in `phpc-files`.
//!
//! A *window* is zlib's number for both the size of the window and the container: negative for none, 16 more for gzip,
//! and for reading 32 more for either container.

#![forbid(unsafe_code)]

mod deflate;
mod incremental;
mod inflate;
mod output;
mod whole;

pub use deflate::{Compression, Compressor, Flush, Strategy};
pub use inflate::{Decompressor, Fault, Progress};
use phpc_core::prelude::*;

pub const RAW: i64 = -15;
pub const ZLIB: i64 = 15;
pub const GZIP: i64 = 31;

php_extension!("zlib");

php_constants! {
    const FORCE_GZIP: i64 = GZIP;
    const FORCE_DEFLATE: i64 = ZLIB;
    const ZLIB_ENCODING_RAW: i64 = RAW;
    const ZLIB_ENCODING_GZIP: i64 = GZIP;
    const ZLIB_ENCODING_DEFLATE: i64 = ZLIB;
    const ZLIB_FILTERED: i64 = 1;
    const ZLIB_HUFFMAN_ONLY: i64 = 2;
    const ZLIB_RLE: i64 = 3;
    const ZLIB_FIXED: i64 = 4;
    const ZLIB_DEFAULT_STRATEGY: i64 = 0;
    const ZLIB_NO_FLUSH: i64 = 0;
    const ZLIB_PARTIAL_FLUSH: i64 = 1;
    const ZLIB_SYNC_FLUSH: i64 = 2;
    const ZLIB_FULL_FLUSH: i64 = 3;
    const ZLIB_BLOCK: i64 = 5;
    const ZLIB_FINISH: i64 = 4;
    const ZLIB_VERSION: &str = "1.3.2";
    const ZLIB_VERNUM: i64 = 0x1320;
    const ZLIB_OK: i64 = 0;
    const ZLIB_STREAM_END: i64 = 1;
    const ZLIB_NEED_DICT: i64 = 2;
    const ZLIB_ERRNO: i64 = -1;
    const ZLIB_STREAM_ERROR: i64 = -2;
    const ZLIB_DATA_ERROR: i64 = -3;
    const ZLIB_MEM_ERROR: i64 = -4;
    const ZLIB_BUF_ERROR: i64 = -5;
    const ZLIB_VERSION_ERROR: i64 = -6;
}

const ENCODINGS: &str = "ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP, or ZLIB_ENCODING_DEFLATE";

fn is_encoding(encoding: i64) -> bool {
    [RAW, GZIP, ZLIB].contains(&encoding)
}
