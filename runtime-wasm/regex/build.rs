//! Repacks Unicode data from `regex-syntax` and `unicode-script` into the compact tables that `src/unicode.rs` reads.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use std::collections::BTreeSet;
use std::fmt::Write;
use unicode_script::UnicodeScript;

const CATEGORIES: &str = "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Cs Co Cn";
/// Format characters that PCRE2's classes treat apart from the rest get categories of their own.
const SPLIT_CATEGORIES: [(&str, &str); 2] =
    [("VOWEL_SEPARATOR", r"\x{180e}"), ("BIDI_ISOLATE", r"[\x{61c}\x{2066}-\x{2069}]")];
const GRAPHEME_KINDS: &str = "Control Extend ZWJ RI Prepend SpacingMark L V T LV LVT";
const BINARY_PROPERTIES: &str = "ascii asciihexdigit,ahex alphabetic,alpha bidicontrol,bidic bidimirrored,bidim \
    caseignorable,ci cased dash defaultignorablecodepoint,di deprecated,dep diacritic,dia emoji emojicomponent,ecomp \
    emojimodifier,emod emojimodifierbase,ebase emojipresentation,epres extendedpictographic,extpict extender,ext \
    graphemebase,grbase graphemeextend,grext hexdigit,hex idcontinue,idc idstart,ids ideographic,ideo \
    joincontrol,joinc lowercase,lower math noncharactercodepoint,nchar patternsyntax,patsyn patternwhitespace,patws \
    quotationmark,qmark radical regionalindicator,ri sentenceterminal,sterm softdotted,sd terminalpunctuation,term \
    unifiedideograph,uideo uppercase,upper variationselector,vs whitespace,wspace,space xidcontinue,xidc xidstart,xids";

/// The code points that a pattern of one character matches; none if the tables are older than the name in it.
fn ranges(pattern: &str) -> Vec<(u32, u32)> {
    match regex_syntax::parse(pattern).map(|hir| hir.into_kind()) {
        Ok(HirKind::Class(Class::Unicode(class))) => class.iter().map(|r| (r.start().into(), r.end().into())).collect(),
        Ok(HirKind::Literal(text)) => String::from_utf8_lossy(&text.0).chars().map(|c| (c.into(), c.into())).collect(),
        _ => Vec::new(),
    }
}

/// Gives each code point the index of the last pattern that matches it, as runs of `first << 8 | index`.
fn partition(patterns: impl Iterator<Item = String>, default: u32) -> Vec<u32> {
    let mut kinds = vec![default; 0x11_0000];
    for (index, pattern) in patterns.enumerate() {
        for (first, last) in ranges(&pattern) {
            kinds[first as usize..=last as usize].fill(index as u32);
        }
    }
    (0..kinds.len()).filter(|&c| c == 0 || kinds[c] != kinds[c - 1]).map(|c| (c as u32) << 8 | kinds[c]).collect()
}

/// Appends the bounds of the ranges as LEB128 differences.
fn pack(ranges: &[(u32, u32)], out: &mut Vec<u8>) {
    let mut previous = 0;
    for bound in ranges.iter().flat_map(|&(first, last)| [first, last]) {
        let mut step = bound - std::mem::replace(&mut previous, bound);
        while step >= 0x80 {
            out.push(step as u8 | 0x80);
            step >>= 7;
        }
        out.push(step as u8);
    }
}

fn properties() -> Vec<(String, Vec<(u32, u32)>)> {
    let first_name = |names: &'static str| names.split(',').next().unwrap_or(names);
    let mut all: Vec<_> = BINARY_PROPERTIES
        .split_whitespace()
        .map(|names| (names.to_string(), ranges(&format!(r"\p{{{}}}", first_name(names)))))
        .collect();
    let scripts: BTreeSet<_> =
        ('\0'..=char::MAX).map(|c| c.script()).map(|s| (s.short_name(), s.full_name())).collect();
    for (short, full) in scripts {
        let (short, full) = (short.to_lowercase(), full.to_lowercase().replace('_', ""));
        all.push((format!("sc:{short},sc:{full}"), ranges(&format!(r"\p{{sc={short}}}"))));
        all.push((format!("{short},{full}"), ranges(&format!(r"[\p{{sc={short}}}\p{{scx={short}}}]"))));
    }
    all.retain(|(_, ranges)| !ranges.is_empty());
    all
}

/// Pairs each cased letter with the next of the letters that are equal to it when case is ignored.
fn case_cycles() -> Vec<(u32, u32)> {
    let cased = ranges(r"[\p{Cased}\p{Changes_When_Casemapped}]");
    let next = |letter: char| {
        let mut class = ClassUnicode::new([ClassUnicodeRange::new(letter, letter)]);
        class.case_fold_simple();
        let others = || class.iter().flat_map(|r| r.start()..=r.end()).filter(|&other| other != letter);
        Some((letter.into(), others().find(|&other| other > letter).or(others().next())?.into()))
    };
    cased.into_iter().flat_map(|(first, last)| first..=last).filter_map(char::from_u32).filter_map(next).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = String::new();
    let names: Vec<_> = CATEGORIES.split(' ').collect();
    writeln!(out, "const CATEGORY_NAMES: &[u8] = b{:?};", names.concat().to_lowercase())?;
    for (index, (name, _)) in SPLIT_CATEGORIES.iter().enumerate() {
        writeln!(out, "pub const {name}: u32 = 1 << {};", names.len() + index)?;
    }
    let patterns = names.iter().map(|name| format!(r"\p{{gc={name}}}"));
    let categories = partition(patterns.chain(SPLIT_CATEGORIES.map(|(_, set)| set.into())), names.len() as u32 - 1);
    writeln!(out, "static CATEGORY_RUNS: &[u32] = &{categories:?};")?;

    let kinds: Vec<_> = GRAPHEME_KINDS.split(' ').collect();
    let variants = [&kinds[..], &["Pictograph", "Other"]].concat();
    writeln!(out, "#[derive(Clone, Copy, PartialEq)] #[allow(clippy::upper_case_acronyms)]")?;
    writeln!(out, "pub enum GraphemeKind {{ {} }}", variants.join(","))?;
    writeln!(out, "static GRAPHEME_KINDS: &[GraphemeKind] = &[GraphemeKind::{}];", variants.join(",GraphemeKind::"))?;
    let patterns = kinds.iter().map(|kind| format!(r"\p{{gcb={kind}}}")).chain([r"\p{ExtPict}".into()]);
    writeln!(out, "static GRAPHEME_RUNS: &[u32] = &{:?};", partition(patterns, kinds.len() as u32 + 1))?;

    let (mut packed, mut ends, mut names) = (Vec::new(), vec![0], Vec::new());
    for (aliases, ranges) in properties() {
        pack(&ranges, &mut packed);
        ends.push(packed.len());
        names.push(aliases);
    }
    writeln!(out, "static PROPERTY_NAMES: &[u8] = b{:?};", names.join(" "))?;
    writeln!(out, "static PROPERTY_BOUNDS: &[u16] = &{ends:?};\nstatic PROPERTY_RANGES: &[u8] = &{packed:?};")?;
    writeln!(out, "static CASE_CYCLES: &[(u32, u32)] = &{:?};", case_cycles())?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("unicode_tables.rs"), out)?)
}
