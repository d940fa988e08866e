//! The hashes that have functions of their own. These keep the table of all algorithms out of a program.

use digest::Digest;
use phpc_core::prelude::*;

use crate::{checksums, present};

#[php_function("md5(string $string, bool $binary = false): string", extension = "standard")]
fn md5(string: &[u8], binary: bool) -> Str {
    present(&md5::Md5::digest(string), binary)
}

#[php_function("sha1(string $string, bool $binary = false): string", extension = "standard")]
fn sha1(string: &[u8], binary: bool) -> Str {
    present(&sha1::Sha1::digest(string), binary)
}

#[php_function("crc32(string $string): int", extension = "standard")]
fn crc32(string: &[u8]) -> u32 {
    checksums::ZIP.checksum(string)
}
