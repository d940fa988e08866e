//! The numbers of the filters, their flags and the sources of input.

use phpc_core::prelude::*;

php_constants! {
    pub const INPUT_POST: i64 = 0;
    pub const INPUT_GET: i64 = 1;
    pub const INPUT_COOKIE: i64 = 2;
    pub const INPUT_ENV: i64 = 4;
    pub const INPUT_SERVER: i64 = 5;
    pub const FILTER_FLAG_NONE: i64 = 0;
    pub const FILTER_REQUIRE_SCALAR: i64 = 1 << 25;
    pub const FILTER_REQUIRE_ARRAY: i64 = 1 << 24;
    pub const FILTER_FORCE_ARRAY: i64 = 1 << 26;
    pub const FILTER_NULL_ON_FAILURE: i64 = 1 << 27;
    pub const FILTER_THROW_ON_FAILURE: i64 = 1 << 28;
    pub const FILTER_VALIDATE_INT: i64 = 0x101;
    pub const FILTER_VALIDATE_BOOLEAN: i64 = 0x102;
    pub const FILTER_VALIDATE_BOOL: i64 = 0x102;
    pub const FILTER_VALIDATE_FLOAT: i64 = 0x103;
    pub const FILTER_VALIDATE_REGEXP: i64 = 0x110;
    pub const FILTER_VALIDATE_DOMAIN: i64 = 0x115;
    pub const FILTER_VALIDATE_URL: i64 = 0x111;
    pub const FILTER_VALIDATE_EMAIL: i64 = 0x112;
    pub const FILTER_VALIDATE_IP: i64 = 0x113;
    pub const FILTER_VALIDATE_MAC: i64 = 0x114;
    pub const FILTER_DEFAULT: i64 = 0x204;
    pub const FILTER_UNSAFE_RAW: i64 = 0x204;
    #[php(deprecated(since = "8.1", message = "use htmlspecialchars() instead"))]
    pub const FILTER_SANITIZE_STRING: i64 = 0x201;
    #[php(deprecated(since = "8.1", message = "use htmlspecialchars() instead"))]
    pub const FILTER_SANITIZE_STRIPPED: i64 = 0x201;
    pub const FILTER_SANITIZE_ENCODED: i64 = 0x202;
    pub const FILTER_SANITIZE_SPECIAL_CHARS: i64 = 0x203;
    pub const FILTER_SANITIZE_FULL_SPECIAL_CHARS: i64 = 0x20a;
    pub const FILTER_SANITIZE_EMAIL: i64 = 0x205;
    pub const FILTER_SANITIZE_URL: i64 = 0x206;
    pub const FILTER_SANITIZE_NUMBER_INT: i64 = 0x207;
    pub const FILTER_SANITIZE_NUMBER_FLOAT: i64 = 0x208;
    pub const FILTER_SANITIZE_ADD_SLASHES: i64 = 0x20b;
    pub const FILTER_CALLBACK: i64 = 0x400;
    pub const FILTER_FLAG_ALLOW_OCTAL: i64 = 1 << 0;
    pub const FILTER_FLAG_ALLOW_HEX: i64 = 1 << 1;
    pub const FILTER_FLAG_STRIP_LOW: i64 = 1 << 2;
    pub const FILTER_FLAG_STRIP_HIGH: i64 = 1 << 3;
    pub const FILTER_FLAG_STRIP_BACKTICK: i64 = 1 << 9;
    pub const FILTER_FLAG_ENCODE_LOW: i64 = 1 << 4;
    pub const FILTER_FLAG_ENCODE_HIGH: i64 = 1 << 5;
    pub const FILTER_FLAG_ENCODE_AMP: i64 = 1 << 6;
    pub const FILTER_FLAG_NO_ENCODE_QUOTES: i64 = 1 << 7;
    pub const FILTER_FLAG_EMPTY_STRING_NULL: i64 = 1 << 8;
    pub const FILTER_FLAG_ALLOW_FRACTION: i64 = 1 << 12;
    pub const FILTER_FLAG_ALLOW_THOUSAND: i64 = 1 << 13;
    pub const FILTER_FLAG_ALLOW_SCIENTIFIC: i64 = 1 << 14;
    pub const FILTER_FLAG_PATH_REQUIRED: i64 = 1 << 18;
    pub const FILTER_FLAG_QUERY_REQUIRED: i64 = 1 << 19;
    pub const FILTER_FLAG_IPV4: i64 = 1 << 20;
    pub const FILTER_FLAG_IPV6: i64 = 1 << 21;
    pub const FILTER_FLAG_NO_RES_RANGE: i64 = 1 << 22;
    pub const FILTER_FLAG_NO_PRIV_RANGE: i64 = 1 << 23;
    pub const FILTER_FLAG_GLOBAL_RANGE: i64 = 1 << 29;
    pub const FILTER_FLAG_HOSTNAME: i64 = 1 << 20;
    pub const FILTER_FLAG_EMAIL_UNICODE: i64 = 1 << 20;
}
