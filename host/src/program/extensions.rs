//! Which of PHP's extensions a name comes from, for those that phpc lacks.

/// Each extension with the starts of its functions, classes and constants, in lower case.
const PREFIXES: &[(&str, &[&str])] = &[
    ("apcu", &["apcu_", "apcuiterator"]),
    ("bz2", &["bzcompress", "bzdecompress", "bzopen", "bzread", "bzwrite", "bzclose"]),
    ("calendar", &["cal_", "easter_", "jdto", "gregoriantojd", "unixtojd"]),
    ("curl", &["curl"]),
    (
        "dom",
        &[
            "dom\\",
            "dom_",
            "domattr",
            "domdocument",
            "domelement",
            "domimplementation",
            "domnode",
            "domtext",
            "domxpath",
        ],
    ),
    ("exif", &["exif_"]),
    ("ffi", &["ffi"]),
    ("fileinfo", &["finfo", "fileinfo_", "mime_content_type"]),
    ("ftp", &["ftp_"]),
    (
        "gd",
        &[
            "gd_",
            "imagecolor",
            "imagecopy",
            "imagecreate",
            "imagedestroy",
            "imagefill",
            "imagejpeg",
            "imagepng",
            "imagesx",
            "imagesy",
        ],
    ),
    ("gettext", &["gettext", "ngettext", "dgettext", "bindtextdomain", "textdomain"]),
    ("gmp", &["gmp"]),
    ("imagick", &["imagick"]),
    (
        "intl",
        &[
            "intl",
            "collator",
            "datefmt_",
            "grapheme_",
            "idn_to_",
            "locale_",
            "messageformatter",
            "normalizer",
            "numberformatter",
            "numfmt_",
            "transliterator",
        ],
    ),
    ("ldap", &["ldap_"]),
    ("libxml", &["libxml"]),
    ("memcached", &["memcached"]),
    ("mysqli", &["mysqli"]),
    ("openssl", &["openssl"]),
    ("pcntl", &["pcntl_"]),
    ("pgsql", &["pg_", "pgsql_"]),
    ("phar", &["phar"]),
    ("posix", &["posix_"]),
    ("readline", &["readline"]),
    ("redis", &["redis"]),
    ("simplexml", &["simplexml"]),
    ("soap", &["soap"]),
    ("sockets", &["socket_"]),
    ("sodium", &["sodium_"]),
    ("uri", &["uri\\"]),
    ("xml", &["xml_"]),
    ("xmlreader", &["xmlreader"]),
    ("xmlwriter", &["xmlwriter"]),
    ("xsl", &["xsltprocessor"]),
    ("zip", &["ziparchive", "zip_"]),
];

pub fn home_of(name: &[u8]) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    // A namespace that merely starts alike is a library's.
    let has = |prefix: &&str| {
        name.strip_prefix(prefix.as_bytes()).is_some_and(|rest| prefix.ends_with('\\') || !rest.contains(&b'\\'))
    };
    PREFIXES.iter().find(|(_, prefixes)| prefixes.iter().any(has)).map(|(extension, _)| *extension)
}
