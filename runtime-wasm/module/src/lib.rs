//! Links the core and the extensions into one module. Builtins are found by their symbols, so naming a crate here is
//! all that it takes to add its builtins.

use phpc_core as _;

/// Takes each extension's feature and its crate.
macro_rules! extensions {
    ($($feature:literal $name:ident)*) => {$(
        #[cfg(feature = $feature)]
        use $name as _;
    )*};
}

extensions! {
    "arrays" arrays
    "bcmath" bcmath
    "classes" classes
    "containers" containers
    "ctype" ctype
    "date" date
    "files" files
    "filter" filter
    "functions" functions
    "hash" hash
    "html" html
    "iconv" iconv
    "images" images
    "intl" intl
    "ini" ini
    "iterators" iterators
    "json" json
    "lifetime" lifetime
    "math" math
    "mbregex" mbregex
    "mbstring" mbstring
    "output" output
    "password" password
    "pcre" pcre
    "pdo" pdo
    "printf" printf
    "processes" processes
    "random" random
    "reflection" reflection
    "request" request
    "serialize" serialize
    "session" session
    "spl" spl
    "spl_files" spl_files
    "sqlite3" sqlite3
    "strings" strings
    "system" system
    "time" time
    "tokenizer" tokenizer
    "url" url
    "variables" variables
    "wasi_http" wasi_http
    "zlib" zlib
}
