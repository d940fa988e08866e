//! The settings that decide how source is read.

use encoding_rs::{DecoderResult, EncoderResult, Encoding};
use phpc_tokens::{Kind, Lexer};

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// Whether `<?` opens code.
    pub short_tags: bool,
    /// `zend.multibyte`: whether source is converted from its own charset to the internal one.
    pub multibyte: bool,
    detects_unicode: bool,
    script_charset: Option<Charset>,
    internal_charset: Option<Charset>,
}

impl Default for Dialect {
    fn default() -> Self {
        Self::from_settings(&[])
    }
}

impl Dialect {
    /// Takes names with their values, of which later ones count.
    pub fn from_settings(settings: &[(Vec<u8>, Vec<u8>)]) -> Self {
        let text = |name: &str| settings.iter().rfind(|(key, _)| key == name.as_bytes()).map(|(_, value)| &value[..]);
        let flag = |name: &str, default: bool| text(name).map_or(default, |value| !matches!(value, b"" | b"0"));
        let charset = |name: &str| text(name).and_then(Charset::named);
        Self {
            short_tags: flag("short_open_tag", true),
            multibyte: flag("zend.multibyte", false),
            detects_unicode: flag("zend.detect_unicode", true),
            script_charset: charset("zend.script_encoding"),
            internal_charset: ["mbstring.internal_encoding", "internal_encoding", "default_charset"]
                .into_iter()
                .find_map(charset),
        }
    }

    pub(crate) fn internal_charset(&self) -> Charset {
        self.internal_charset.unwrap_or(Charset::Standard(encoding_rs::UTF_8))
    }

    /// The charset that `source` is to be converted from, and the length of its byte order mark.
    pub(crate) fn charset_of(&self, source: &[u8]) -> Option<(Charset, usize)> {
        if !self.multibyte {
            return None;
        }
        match Encoding::for_bom(source).filter(|_| self.detects_unicode) {
            Some((encoding, length)) => Some((Charset::Standard(encoding), length)),
            None => Some((declared_charset(source).or(self.script_charset)?, 0)),
        }
    }
}

/// The charset of the first `declare(encoding='…')`.
fn declared_charset(source: &[u8]) -> Option<Charset> {
    let tokens: Vec<_> = Lexer::new(source, true).filter(|token| !token.kind.is_ignorable()).collect();
    tokens.array_windows().find_map(|[declare, _, directive, _, value]| match value.text(source) {
        [b'"' | b'\'', name @ .., _] if declare.kind == Kind::T_DECLARE => {
            Charset::named(name).filter(|_| directive.text(source).eq_ignore_ascii_case(b"encoding"))
        }
        _ => None,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Charset {
    /// The WHATWG standard takes its names to mean Windows-1252.
    Latin1,
    Standard(&'static Encoding),
}

impl Charset {
    pub fn named(name: &[u8]) -> Option<Self> {
        let label: &[u8] = match &name.to_ascii_lowercase()[..] {
            b"iso-8859-1" | b"latin1" => return Some(Self::Latin1),
            b"cp932" | b"sjis-win" => b"sjis",
            b"cp936" | b"euc-cn" => b"gbk",
            b"cp950" | b"big-5" => b"big5",
            b"cp949" | b"uhc" => b"euc-kr",
            _ => name,
        };
        Encoding::for_label_no_replacement(label).map(Self::Standard)
    }

    /// Gives each character with the offset at which it ends. What is invalid becomes `?`.
    pub fn decode(self, bytes: &[u8], mut take: impl FnMut(char, usize)) {
        let Self::Standard(encoding) = self else {
            return (1..).zip(bytes).for_each(|(end, &byte)| take(byte.into(), end));
        };
        let (mut decoder, mut text, mut at) =
            (encoding.new_decoder_without_bom_handling(), String::with_capacity(16), 0);
        while at < bytes.len() {
            let is_last = at + 1 == bytes.len();
            let (result, read) = decoder.decode_to_string_without_replacement(&bytes[at..=at], &mut text, is_last);
            at += read;
            text.extend((result != DecoderResult::InputEmpty).then_some('?'));
            text.drain(..).for_each(|character| take(character, at));
        }
    }

    pub fn encode(self, character: char) -> Vec<u8> {
        let Self::Standard(encoding) = self else { return vec![character.try_into().unwrap_or(b'?')] };
        let (mut bytes, text) = (Vec::with_capacity(16), character.to_string());
        match encoding.new_encoder().encode_from_utf8_to_vec_without_replacement(&text, &mut bytes, true) {
            (EncoderResult::InputEmpty, _) => bytes,
            _ => vec![b'?'],
        }
    }
}
