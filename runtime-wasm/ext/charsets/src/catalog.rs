//! The encodings, in the order in which PHP lists them.

use crate::Encoding;
use crate::Form::{self, *};
use crate::shifting::Scheme::*;
use crate::table::Table;
use crate::transfer::Transfer;
use crate::unicode::Order::*;
use crate::unicode::Units::*;
use crate::variant::{Shape, Variant};

const fn table() -> Form {
    Table(Table::new())
}

macro_rules! variant {
    ($base:ident, $shape:expr, $list:literal) => {
        Variant(Variant::new(&$base, $shape, include_str!(concat!("../variants/", $list, ".txt"))))
    };
}

/// The characters of KDDI's ISO 2022 encoding.
pub static KDDI_EUC: Encoding =
    Encoding { name: "", mime_name: "", aliases: "", form: variant!(CP51932, Shape::EucJp, "iso-2022-jp-mobile-kddi") };

/// Shift JIS as its standard has it, with no backslash or tilde.
pub static STRICT_SJIS: Encoding = Encoding {
    name: "SJIS",
    mime_name: "",
    aliases: "",
    form: Variant(Variant::new(&SJIS, Shape::ShiftJis(0xEF), "=5C ¥\n=7E ‾\n~0 \\~")),
};

/// Each is its name, its MIME name, its aliases and its form.
macro_rules! encodings {
    ($($id:ident = $name:literal, $mime_name:literal, $aliases:literal, $form:expr;)*) => {
        $(pub static $id: Encoding = Encoding { name: $name, mime_name: $mime_name, aliases: $aliases, form: $form };)*

        pub static ALL: &[&Encoding] = &[$(&$id),*];
    };
}

encodings! {
    BASE64 = "BASE64", "BASE64", "", Transfer(Transfer::Base64);
    UUENCODE = "UUENCODE", "x-uuencode", "", Transfer(Transfer::Uuencode);
    HTML_ENTITIES = "HTML-ENTITIES", "HTML-ENTITIES", "HTML html", Transfer(Transfer::Html);
    QUOTED_PRINTABLE = "Quoted-Printable", "Quoted-Printable", "qprint", Transfer(Transfer::QuotedPrintable);
    SEVEN_BIT = "7bit", "7bit", "", Identity(0x80);
    BYTES = "8bit", "8bit", "binary", Identity(0x100);
    UCS_4 = "UCS-4", "UCS-4", "ISO-10646-UCS-4 UCS4", Wide(Ucs4, Marked);
    UCS_4BE = "UCS-4BE", "UCS-4BE", "byte4be", Wide(Ucs4, Big);
    UCS_4LE = "UCS-4LE", "UCS-4LE", "byte4le", Wide(Ucs4, Little);
    UCS_2 = "UCS-2", "UCS-2", "ISO-10646-UCS-2 UCS2 UNICODE", Wide(Ucs2, Marked);
    UCS_2BE = "UCS-2BE", "UCS-2BE", "byte2be", Wide(Ucs2, Big);
    UCS_2LE = "UCS-2LE", "UCS-2LE", "byte2le", Wide(Ucs2, Little);
    UTF_32 = "UTF-32", "UTF-32", "utf32", Wide(Utf32, Marked);
    UTF_32BE = "UTF-32BE", "UTF-32BE", "", Wide(Utf32, Big);
    UTF_32LE = "UTF-32LE", "UTF-32LE", "", Wide(Utf32, Little);
    UTF_16 = "UTF-16", "UTF-16", "utf16", Wide(Utf16, Marked);
    UTF_16BE = "UTF-16BE", "UTF-16BE", "", Wide(Utf16, Big);
    UTF_16LE = "UTF-16LE", "UTF-16LE", "", Wide(Utf16, Little);
    UTF_8 = "UTF-8", "UTF-8", "utf8", Utf8;
    UTF_7 = "UTF-7", "UTF-7", "utf7", Utf7 { imap: false };
    UTF7_IMAP = "UTF7-IMAP", "", "mUTF-7", Utf7 { imap: true };
    ASCII = "ASCII", "US-ASCII", "ANSI_X3.4-1968 iso-ir-6 ANSI_X3.4-1986 ISO_646.irv:1991 US-ASCII
        ISO646-US us IBM367 IBM-367 cp367 csASCII", Identity(0x80);
    EUC_JP = "EUC-JP", "EUC-JP", "EUC EUC_JP eucJP x-euc-jp", table();
    SJIS = "SJIS", "Shift_JIS", "x-sjis SHIFT-JIS", table();
    EUCJP_WIN = "eucJP-win", "EUC-JP", "eucJP-open eucJP-ms", table();
    EUC_JP_2004 = "EUC-JP-2004", "EUC-JP", "EUC_JP-2004", variant!(CP51932, Shape::EucJp, "euc-jp-2004");
    SJIS_DOCOMO = "SJIS-Mobile#DOCOMO", "Shift_JIS", "SJIS-DOCOMO shift_jis-imode x-sjis-emoji-docomo",
        variant!(CP932, Shape::ShiftJis(0xFC), "sjis-mobile-docomo");
    SJIS_KDDI = "SJIS-Mobile#KDDI", "Shift_JIS", "SJIS-KDDI shift_jis-kddi x-sjis-emoji-kddi",
        variant!(CP932, Shape::ShiftJis(0xFC), "sjis-mobile-kddi");
    SJIS_SOFTBANK = "SJIS-Mobile#SOFTBANK", "Shift_JIS", "SJIS-SOFTBANK shift_jis-softbank x-sjis-emoji-softbank",
        variant!(CP932, Shape::Softbank, "sjis-mobile-softbank");
    SJIS_MAC = "SJIS-mac", "Shift_JIS", "MacJapanese x-Mac-Japanese", variant!(SJIS, Shape::ShiftJis(0xED), "sjis-mac");
    SJIS_2004 = "SJIS-2004", "Shift_JIS", "SJIS2004 Shift_JIS-2004", variant!(SJIS, Shape::ShiftJis(0xFC), "sjis-2004");
    UTF_8_DOCOMO = "UTF-8-Mobile#DOCOMO", "UTF-8", "UTF-8-DOCOMO UTF8-DOCOMO",
        variant!(UTF_8, Shape::Utf8, "utf-8-mobile-docomo");
    UTF_8_KDDI_A = "UTF-8-Mobile#KDDI-A", "UTF-8", "", variant!(UTF_8, Shape::Utf8, "utf-8-mobile-kddi-a");
    UTF_8_KDDI_B = "UTF-8-Mobile#KDDI-B", "UTF-8", "UTF-8-Mobile#KDDI UTF-8-KDDI UTF8-KDDI",
        variant!(UTF_8, Shape::Utf8, "utf-8-mobile-kddi-b");
    UTF_8_SOFTBANK = "UTF-8-Mobile#SOFTBANK", "UTF-8", "UTF-8-SOFTBANK UTF8-SOFTBANK",
        variant!(UTF_8, Shape::Utf8, "utf-8-mobile-softbank");
    CP932 = "CP932", "Shift_JIS", "MS932 Windows-31J MS_Kanji", table();
    SJIS_WIN = "SJIS-win", "Shift_JIS", "SJIS-ms SJIS-open", table();
    CP51932 = "CP51932", "CP51932", "cp51932", table();
    JIS = "JIS", "ISO-2022-JP", "", Shifting(Jis);
    ISO_2022_JP = "ISO-2022-JP", "ISO-2022-JP", "", Shifting(Iso2022Jp);
    ISO_2022_JP_MS = "ISO-2022-JP-MS", "ISO-2022-JP", "ISO2022JPMS", Shifting(Iso2022JpMs);
    GB18030 = "GB18030", "GB18030", "gb-18030 gb-18030-2000", table();
    GB18030_2022 = "GB18030-2022", "GB18030-2022", "", table();
    WINDOWS_1252 = "Windows-1252", "Windows-1252", "cp1252", table();
    WINDOWS_1254 = "Windows-1254", "Windows-1254", "CP1254 CP-1254 WINDOWS-1254", table();
    ISO_8859_1 = "ISO-8859-1", "ISO-8859-1", "ISO8859-1 latin1", Identity(0x100);
    ISO_8859_2 = "ISO-8859-2", "ISO-8859-2", "ISO8859-2 latin2", table();
    ISO_8859_3 = "ISO-8859-3", "ISO-8859-3", "ISO8859-3 latin3", table();
    ISO_8859_4 = "ISO-8859-4", "ISO-8859-4", "ISO8859-4 latin4", table();
    ISO_8859_5 = "ISO-8859-5", "ISO-8859-5", "ISO8859-5 cyrillic", table();
    ISO_8859_6 = "ISO-8859-6", "ISO-8859-6", "ISO8859-6 arabic", table();
    ISO_8859_7 = "ISO-8859-7", "ISO-8859-7", "ISO8859-7 greek", table();
    ISO_8859_8 = "ISO-8859-8", "ISO-8859-8", "ISO8859-8 hebrew", table();
    ISO_8859_9 = "ISO-8859-9", "ISO-8859-9", "ISO8859-9 latin5", table();
    ISO_8859_10 = "ISO-8859-10", "ISO-8859-10", "ISO8859-10 latin6", table();
    ISO_8859_13 = "ISO-8859-13", "ISO-8859-13", "ISO8859-13", table();
    ISO_8859_14 = "ISO-8859-14", "ISO-8859-14", "ISO8859-14 latin8", table();
    ISO_8859_15 = "ISO-8859-15", "ISO-8859-15", "ISO8859-15", table();
    ISO_8859_16 = "ISO-8859-16", "ISO-8859-16", "ISO8859-16", table();
    EUC_CN = "EUC-CN", "CN-GB", "CN-GB EUC_CN eucCN x-euc-cn gb2312", table();
    CP936 = "CP936", "CP936", "CP-936 GBK", table();
    HZ = "HZ", "HZ-GB-2312", "", Shifting(Hz);
    EUC_TW = "EUC-TW", "EUC-TW", "EUC_TW eucTW x-euc-tw", variant!(ASCII, Shape::EucTw, "euc-tw");
    BIG_5 = "BIG-5", "BIG5", "CN-BIG5 BIG-FIVE BIGFIVE", table();
    CP950 = "CP950", "BIG5", "", table();
    EUC_KR = "EUC-KR", "EUC-KR", "EUC_KR eucKR x-euc-kr", table();
    UHC = "UHC", "UHC", "CP949", table();
    ISO_2022_KR = "ISO-2022-KR", "ISO-2022-KR", "", Shifting(Iso2022Kr);
    WINDOWS_1251 = "Windows-1251", "Windows-1251", "CP1251 CP-1251 WINDOWS-1251", table();
    CP866 = "CP866", "CP866", "CP-866 IBM866 IBM-866", table();
    KOI8_R = "KOI8-R", "KOI8-R", "KOI8R", table();
    KOI8_U = "KOI8-U", "KOI8-U", "KOI8U", table();
    ARMSCII_8 = "ArmSCII-8", "ArmSCII-8", "ArmSCII8 ARMSCII-8 ARMSCII8", table();
    CP850 = "CP850", "CP850", "CP-850 IBM850 IBM-850", table();
    ISO_2022_JP_2004 = "ISO-2022-JP-2004", "ISO-2022-JP-2004", "", Shifting(Iso2022Jp2004);
    ISO_2022_JP_KDDI = "ISO-2022-JP-MOBILE#KDDI", "ISO-2022-JP", "ISO-2022-JP-KDDI", Shifting(Kddi);
    CP50220 = "CP50220", "ISO-2022-JP", "cp50220raw cp50220-raw JIS-ms", Shifting(Cp50220);
    CP50221 = "CP50221", "ISO-2022-JP", "", Shifting(Cp50221);
    CP50222 = "CP50222", "ISO-2022-JP", "", Shifting(Cp50222);
}
