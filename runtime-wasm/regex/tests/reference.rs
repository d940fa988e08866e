//! Compares the engine with PHP's answers, which `record.php` wrote. `REGEX_CASES` names another file of them.

use phpc_regex::{Captures, MatchError, Options, Regex, Search};

fn url_decode(text: &str) -> Vec<u8> {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    bytes
}

fn options(modifiers: &str) -> Options {
    let has = |letter| modifiers.contains(letter);
    Options {
        caseless: has('i'),
        multiline: has('m'),
        dot_all: has('s'),
        extended: has('x'),
        anchored: has('A'),
        dollar_end_only: has('D'),
        ungreedy: has('U'),
        duplicate_names: has('J'),
        no_auto_capture: has('n'),
        caseless_restrict: has('r'),
        utf: has('u'),
        unicode_classes: has('u'),
    }
}

fn outcome(modifiers: &str, pattern: &[u8], subject: &[u8]) -> Result<String, MatchError> {
    let regex = match Regex::new(pattern, options(modifiers)) {
        Ok(regex) => regex,
        Err(error) => return Ok(format!("{} at offset {}", error.message, error.offset)),
    };
    let mut captures = Captures::default();
    if !regex.find(subject, &Search { backtrack_limit: 100_000, ..Search::default() }, &mut captures)? {
        return Ok("none".into());
    }
    let spans = (0..captures.count()).map(|group| captures.group(group).map_or("-".into(), |span| format!("{span:?}")));
    let mark = regex.mark(&captures).map(|mark| String::from_utf8_lossy(mark).into_owned());
    Ok(spans.chain(mark).collect::<Vec<_>>().join(" "))
}

fn cases() -> Vec<[String; 4]> {
    let recorded = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorded.txt");
    let text = std::fs::read_to_string(std::env::var("REGEX_CASES").unwrap_or(recorded.into())).unwrap();
    text.lines().map(|line| line.split('\t').map(String::from).collect::<Vec<_>>().try_into().unwrap()).collect()
}

#[test]
fn agrees_with_php() {
    let cases = cases();
    let mut wrong = Vec::new();
    for [modifiers, pattern, subject, expected] in &cases {
        let actual = outcome(modifiers, &url_decode(pattern), &url_decode(subject));
        if actual.as_ref() != Ok(expected) {
            wrong.push(format!("/{pattern}/{modifiers} on {subject:?}: {actual:?}, not {expected}"));
        }
    }
    wrong.sort_by_key(String::len);
    assert!(!cases.is_empty());
    assert!(
        wrong.is_empty(),
        "{} of {} differ:\n{}",
        wrong.len(),
        cases.len(),
        wrong[..wrong.len().min(50)].join("\n")
    );
}

#[test]
fn spliced_patterns_never_panic() {
    let cases = cases();
    let mut seed = 0x2545_f491_4f6c_dd1d_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % limit
    };
    let extras = ["", "", "", "\\C", "(*ACCEPT)", "(*THEN)", "(*COMMIT)", "(*SKIP:m)", "(?*a\\C)", "(?C'x''')", "\\K"];
    let mut matched = 0;
    for _ in 0..10 * cases.len() {
        let [modifiers, pattern, subject, _] = &cases[below(cases.len())];
        let (mut pattern, donor) = (url_decode(pattern), url_decode(&cases[below(cases.len())][1]));
        let (at, from) = (below(pattern.len() + 1), below(donor.len() + 1));
        let piece = donor[from..].iter().take(below(4)).copied().chain(extras[below(extras.len())].bytes());
        pattern.splice(at..pattern.len().min(at + below(3)), piece);
        let subject = url_decode(subject);
        let result = outcome(modifiers, &pattern, &subject[below(subject.len() + 1)..]);
        matched += usize::from(result.is_ok_and(|text| text.contains("..")));
    }
    assert!(matched > cases.len(), "too few of the spliced patterns compile for the test to mean much");
}

#[test]
fn runaway_patterns_stop_at_a_limit() {
    let subject = [&[b'a'; 64][..], b"!"].concat();
    assert_eq!(outcome("", b"^(a+)+$", &subject), Err(MatchError::BacktrackLimit));
    assert_eq!(outcome("", b"(?R)", &subject), Err(MatchError::StackLimit));
    assert_eq!(outcome("", b"(?:(?:a?){999}){999}", b"").unwrap(), "regular expression is too large at offset 0");
    assert_eq!(outcome("", &[b'('; 9999], b"").unwrap(), "parentheses are too deeply nested at offset 251");
}
