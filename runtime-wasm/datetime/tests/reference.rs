//! Compares the crate with PHP's answers, which `record.php` wrote. `DATE_CASES` names another file of them.

use phpc_datetime::{Civil, Moment, Reading, parse};

const SHOWN: &[u8] = b"Y-m-d H:i:s.u T e";

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap()
}

fn moment(zone: &[u8], timestamp: &[u8]) -> Moment {
    Moment::new(text(timestamp.into()).parse().unwrap(), 0, parse::zone(zone).0.unwrap())
}

fn shown(reading: &Reading, time: Moment) -> String {
    let (errors, warnings) = (&reading.problems.errors, &reading.problems.warnings);
    let problems = if errors.is_empty() { warnings } else { errors };
    // PHP keeps the last problem for each position.
    let problem = problems.iter().rfind(|problem| problem.position == problems[0].position);
    let problem = problem.map_or(String::new(), |problem| format!(" {} {}", problem.position, problem.message));
    if errors.is_empty() { text(time.format(SHOWN)) + &problem } else { problem }
}

fn outcome(operation: &[u8], time: &Moment, first: &[u8], second: &[u8]) -> String {
    let free = parse::free(first);
    match operation {
        b"strtotime" if free.problems.errors.is_empty() => free.resolve(time).timestamp.to_string(),
        b"strtotime" => String::new(),
        b"modify" => shown(&free, free.modify(time)),
        b"read" => {
            let reading = parse::formatted(first, second);
            shown(&reading, reading.resolve(time))
        }
        b"set" => {
            let numbers: Vec<i64> = text(first.into()).split(' ').map(|number| number.parse().unwrap()).collect();
            let [year, month, day, hour, minute] = numbers.try_into().unwrap();
            let time = time.with_civil(Civil { year, month, day, ..time.civil });
            text(time.with_civil(Civil { hour, minute, second: 0, ..time.civil }).format(SHOWN))
        }
        b"write" => text(time.format(first)),
        b"diff" => text(time.until(&moment(first, second)).format(b"%R %y %m %d %h %i %s %a")),
        _ => {
            let duration = parse::iso_interval(first).and_then(|recurrence| recurrence.duration);
            let mut interval = duration.or(free.relative).unwrap_or_default();
            interval.inverted = second == b"1";
            let apply = if operation == b"add" { Moment::add } else { Moment::subtract };
            text(apply(time, &interval, duration.is_some()).format(SHOWN))
        }
    }
}

fn recorded() -> String {
    let recorded = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorded.txt");
    std::fs::read_to_string(std::env::var("DATE_CASES").unwrap_or(recorded.into())).unwrap()
}

fn fields(line: &str) -> [Vec<u8>; 6] {
    let fields = line.split('\t').map(|field| percent_encoding::percent_decode_str(field).collect());
    fields.collect::<Vec<_>>().try_into().unwrap()
}

#[test]
fn agrees_with_php() {
    let recorded = recorded();
    let differences = recorded.lines().filter_map(|line| {
        let [operation, zone, timestamp, first, second, expected] = fields(line);
        let time = moment(&zone, &timestamp);
        let actual = outcome(&operation, &time, &first, &second);
        (actual.as_bytes() != expected).then(|| format!("{line}\n    gave {actual} from {}", text(time.format(b"D c"))))
    });
    let differences: Vec<_> = differences.collect();
    assert!(!recorded.is_empty());
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

#[test]
fn damaged_texts_never_panic() {
    let cases: Vec<_> = recorded().lines().map(fields).collect();
    let pieces =
        ["", "9999999999999", "@9223372036854775807 ", "-9223372036854775808", " 9999999999999 years", "\0", " ago"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut valid = 0;
    for [_, zone, timestamp, first, second, _] in cases.iter().cycle().take(20_000) {
        let [first, second] = [first, second].map(|text| {
            let (before, after) = text.split_at(random.usize(..=text.len()));
            [before, random.choice(pieces).unwrap().as_bytes(), after].concat()
        });
        let time = moment(zone, timestamp);
        for reading in [parse::free(&first), parse::formatted(&first, &second)] {
            let result = reading.resolve(&time);
            result.format(b"crzWoBtS");
            result.add(&time.until(&result), false);
            valid += usize::from(reading.problems.errors.is_empty());
        }
        parse::iso_interval(&first);
    }
    assert!(valid > 1000, "too few of the texts are valid for the test to mean much");
}

#[test]
fn long_runs_take_linear_time() {
    for (run, errors) in [(" \t", 0), ("+-", 400_000)] {
        let text = format!("noon{}today", run.repeat(200_000));
        assert_eq!(parse::free(text.as_bytes()).problems.errors.len(), errors);
    }
}
