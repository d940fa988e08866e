//! `//TRANSLIT`: ASCII that looks like a character which the target charset lacks, as glibc gives in a UTF-8 locale.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Characters, each with what stands for it, for which Unicode's decomposition is no help.
const LOOKALIKES: &str = "ßss ẞSS ÆAE æae ŒOE œoe ØO øo ÐD ðd ĐD đd ÞTH þth ŁL łl ĦH ħh ıi ŊN ŋn ŦT ŧt ĸq ƒf µu \
    €EUR £GBP ¥JPY ¢c ₹INR ₽RUB ©(C) ®(R) ™(TM) «<< »>> ‹< ›> ‘' ’' ‚, ‛' ′' ´' “\" ”\" „,, ‟\" ‐- ‑- ‒- –- —-- ―- −- \
    \u{AD}- •o ·. ×x ÷/ ±+/- ⁄/ ¡! ¿? ¦| ¸, ˆ^ ˜~ †+ ←<- →-> ↔<-> ⇐<= ⇒=> ⇔<=> ≤<= ≥>= ≠!= \u{200B} \u{2060} \u{FEFF}";

pub fn approximate(point: u32) -> String {
    let lookalike = |character: char| LOOKALIKES.split(' ').find_map(|entry| entry.strip_prefix(character));
    let character = char::from_u32(point).unwrap_or('?');
    if let Some(text) = lookalike(character) {
        return text.to_owned();
    }
    let mut text = String::new();
    decompose_compatible(character, |part| match lookalike(part) {
        _ if part.is_ascii() => text.push(part),
        Some(similar) => text.push_str(similar),
        None => text.extend((!is_combining_mark(part)).then_some(part)),
    });
    if text.is_ascii() { text } else { "?".to_owned() }
}
