//! What `mb_language` chooses: the meaning of "auto", and how mail is encoded.

pub struct Language {
    /// Its name, then its other names.
    pub names: &'static [&'static str],
    pub mail_charset: &'static str,
    pub header_encoding: &'static str,
    pub body_encoding: &'static str,
    pub detect_order: &'static str,
}

const BASE64: &str = "BASE64";
const QUOTED: &str = "Quoted-Printable";

const fn language(names: &'static [&'static str], mail: [&'static str; 3], detect_order: &'static str) -> Language {
    Language { names, mail_charset: mail[0], header_encoding: mail[1], body_encoding: mail[2], detect_order }
}

/// The default first.
pub static LANGUAGES: [Language; 12] = [
    language(&["neutral"], ["UTF-8", BASE64, BASE64], "ASCII,UTF-8"),
    language(&["uni", "universal"], ["UTF-8", BASE64, BASE64], "ASCII,UTF-8"),
    language(&["English", "en"], ["ISO-8859-1", QUOTED, "8bit"], "ASCII,UTF-8"),
    language(&["German", "de", "Deutsch"], ["ISO-8859-15", QUOTED, "8bit"], "ASCII,UTF-8"),
    language(&["Japanese", "ja"], ["ISO-2022-JP", BASE64, "7bit"], "ASCII,JIS,UTF-8,EUC-JP,SJIS"),
    language(&["Korean", "ko"], ["ISO-2022-KR", BASE64, "7bit"], "ASCII,UTF-8,EUC-KR,UHC"),
    language(&["Simplified Chinese", "zh-cn"], ["HZ", BASE64, "7bit"], "ASCII,UTF-8,EUC-CN,CP936"),
    language(&["Traditional Chinese", "zh-tw"], ["BIG-5", BASE64, "8bit"], "ASCII,UTF-8,BIG-5"),
    language(&["Russian", "ru"], ["KOI8-R", QUOTED, "8bit"], "ASCII,UTF-8,KOI8-R,Windows-1251,CP866"),
    language(&["Ukrainian", "ua"], ["KOI8-U", QUOTED, "8bit"], "ASCII,UTF-8,KOI8-U"),
    language(&["Armenian", "hy"], ["ArmSCII-8", QUOTED, "8bit"], "ASCII,UTF-8,ArmSCII-8"),
    language(&["Turkish", "tr"], ["ISO-8859-9", QUOTED, "8bit"], "ASCII,UTF-8,Windows-1254,ISO-8859-9"),
];

pub fn named(name: &[u8]) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| language.names.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(name)))
}
