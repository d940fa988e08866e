//! Unicode's normalization forms.

use phpc_core::prelude::*;
use unicode_normalization::UnicodeNormalization;

/// The characters that are invisible unless a program gives them a meaning.
fn is_default_ignorable(character: char) -> bool {
    matches!(u32::from(character), 0xAD | 0x34F | 0x61C | 0x115F | 0x1160 | 0x17B4 | 0x17B5 | 0x180B..=0x180F
        | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF | 0xFFA0
        | 0xFFF0..=0xFFF8 | 0x1_BCA0..=0x1_BCA3 | 0x1_D173..=0x1_D17A | 0xE_0000..=0xE_0FFF)
}

/// Nothing if the string is not UTF-8.
fn normalize(ctx: &mut Ctx, string: &Str, form: i64) -> Result<Option<Str>> {
    let to_form: fn(&str) -> String = match form {
        normalizer::FORM_D => |text| text.nfd().collect(),
        normalizer::FORM_KD => |text| text.nfkd().collect(),
        normalizer::FORM_C => |text| text.nfc().collect(),
        normalizer::FORM_KC => |text| text.nfkc().collect(),
        normalizer::FORM_KC_CF => |text| {
            text.nfkd().flat_map(phpc_mbstring::fold_fully).filter(|&it| !is_default_ignorable(it)).nfkc().collect()
        },
        _ => return Err(ctx.argument_value_error(2, "must be a a valid normalization form")),
    };
    if string.is_ascii() && form != normalizer::FORM_KC_CF {
        return Ok(Some(string.clone()));
    }
    Ok(string.as_utf8().map(|text| to_form(text).into()))
}

#[php_function("normalizer_normalize(string $string, int $form = Normalizer::FORM_C): string|false")]
fn normalizer_normalize(ctx: &mut Ctx, string: &Str, form: i64) -> Result<Option<Str>> {
    normalize(ctx, string, form)
}

#[php_function("normalizer_is_normalized(string $string, int $form = Normalizer::FORM_C): bool")]
fn normalizer_is_normalized(ctx: &mut Ctx, string: &Str, form: i64) -> Result<bool> {
    Ok(normalize(ctx, string, form)?.as_ref() == Some(string))
}

#[php_class(
    "class Normalizer {
        const int FORM_D = 4; const int NFD = 4; const int FORM_KD = 8; const int NFKD = 8;
        const int FORM_C = 16; const int NFC = 16; const int FORM_KC = 32; const int NFKC = 32;
        const int FORM_KC_CF = 48; const int NFKC_CF = 48;
    }"
)]
mod normalizer {
    #[php_method("static normalize(string $string, int $form = Normalizer::FORM_C): tentative string|false")]
    fn normalize_string(ctx: &mut Ctx, string: &Str, form: i64) -> Result<Option<Str>> {
        normalize(ctx, string, form)
    }

    #[php_method("static isNormalized(string $string, int $form = Normalizer::FORM_C): tentative bool")]
    fn is_normalized(ctx: &mut Ctx, string: &Str, form: i64) -> Result<bool> {
        normalizer_is_normalized(ctx, string, form)
    }
}
