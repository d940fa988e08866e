//! A cache in any state costs only time. Each test has one of its own, and small modules that are quick to compile.

use std::fs;
use std::path::PathBuf;

use super::{Folder, HELLO, Outcome, PHPC};

const GREETING: &str = "Hello, world!\n";

fn with_modules() -> Folder {
    let folder = Folder::with(&[("hello.php", HELLO), ("other.php", "<?php echo 'other';"), ("file", "")]);
    folder.phpc("build hello.php").prints("");
    folder.phpc("build other.php").prints("");
    folder
}

/// `line` is the name of the cache, and then any more variables and the command, with `phpc` for the program.
fn run(folder: &Folder, line: &str) -> Outcome {
    let line = format!("PHPC_CACHE_DIR={}{line}", folder.path("").display());
    let words: Vec<_> = line.split(' ').map(|word| if word == "phpc" { PHPC } else { word }).collect();
    folder.execute("env", &words, "")
}

/// The largest first.
fn entries(folder: &Folder) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(folder.path("cache/phpc-compiled")).min_depth(2).into_iter().flatten();
    let mut paths: Vec<_> = files.map(walkdir::DirEntry::into_path).collect();
    paths.sort_by_key(|path| std::cmp::Reverse(path.metadata().unwrap().len()));
    paths
}

#[test]
fn damaged_and_misplaced_modules_are_made_again() {
    let folder = with_modules();
    let hello = "cache phpc run --no-optimize hello.wasm";
    run(&folder, hello).prints(GREETING);
    let module = &entries(&folder)[0];
    let intact = fs::read(module).unwrap();
    let mut altered = intact.clone();
    altered[intact.windows(5).position(|text| text == b"Hello").unwrap()] = b'J';
    for damaged in [&altered[..], &intact[..intact.len() / 2], b""] {
        fs::write(module, damaged).unwrap();
        run(&folder, hello).prints(GREETING);
    }
    run(&folder, "cache phpc run --no-optimize other.wasm").prints("other");
    fs::copy(entries(&folder)[..2].iter().find(|&path| path != module).unwrap(), module).unwrap();
    run(&folder, hello).prints(GREETING);
}

#[test]
fn damaged_code_from_eval_is_made_again() {
    let folder = Folder::with(&[("a.php", "<?php eval('echo \"forty-two\";');")]);
    assert_eq!(folder.phpc("build --no-optimize a.php").status, 0);
    run(&folder, "cache phpc run --no-optimize a.wasm").prints("forty-two");
    let text_in = |bytes: &[u8]| bytes.windows(5).position(|text| text == b"forty");
    let is_unit = |path: &PathBuf| path.parent().unwrap().ends_with("units");
    let unit = entries(&folder).into_iter().filter(is_unit).find(|path| text_in(&fs::read(path).unwrap()).is_some());
    folder.edit(unit.unwrap().to_str().unwrap(), |bytes| {
        let at = text_in(bytes).unwrap();
        bytes[at] = b'p';
    });
    run(&folder, "cache phpc run --no-optimize a.wasm").prints("forty-two");
}

#[test]
fn one_that_cannot_be_written_gets_a_warning() {
    let uncached = run(&with_modules(), "file TMPDIR=nowhere phpc run --no-optimize hello.wasm");
    assert_eq!((uncached.status, &*uncached.stdout, uncached.stderr.lines().count()), (0, GREETING, 1));
    assert!(uncached.stderr.contains("is not being cached"), "{uncached:?}");
}

#[test]
fn runs_share_it_while_it_is_cleaned() {
    let folder = &with_modules();
    std::thread::scope(|scope| {
        for (module, expected) in [("hello", GREETING), ("other", "other")].repeat(3) {
            scope.spawn(move || {
                let outcome = run(folder, &format!("cache phpc run --no-optimize {module}.wasm"));
                assert_eq!((outcome.status, &*outcome.stdout), (0, expected), "{outcome:?}");
            });
        }
        (0..10).for_each(|_| assert_eq!(run(folder, "cache phpc cache clean").status, 0));
    });
}

#[test]
fn it_keeps_to_its_limit_and_can_be_cleaned() {
    let folder = with_modules();
    let size = || entries(&folder).iter().map(|path| path.metadata().unwrap().len()).sum::<u64>();
    run(&folder, "cache phpc run --no-optimize hello.wasm").prints(GREETING);
    let (older, limit) = (entries(&folder).remove(0), size() * 3 / 2);
    run(&folder, &format!("cache PHPC_CACHE_LIMIT={limit} phpc run --no-optimize other.wasm")).prints("other");
    assert!((limit / 2..=limit).contains(&size()) && !older.exists());
    assert!(run(&folder, "cache PHPC_CACHE_LIMIT=3m phpc cache info").stdout.ends_with("of at most 3.00 MiB\n"));
    assert!(run(&folder, "cache phpc cache clean").stdout.starts_with("Deleted "));
    assert_eq!(size(), 0);
    run(&folder, "cache PHPC_CACHE_LIMIT=0 phpc run --no-optimize hello.wasm").prints(GREETING);
    assert_eq!(size(), 0);
}
