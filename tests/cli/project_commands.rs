//! `init`, `validate-manifest`, `lint`, `doctor`, `completions` and the help.

use std::fs;

use serde_json::Value;

use super::{Folder, PHPC};

/// The first word of each line in a list that `--help` prints.
fn listed<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = help.split_once(heading).unwrap().1.lines().skip(1).take_while(|line| !line.trim().is_empty());
    lines.map(|line| line.trim_start_matches([' ', '-']).split([' ', ':']).next().unwrap()).collect()
}

#[test]
fn a_new_project_builds_and_runs() {
    let folder = Folder::with(&[]);
    assert!(folder.phpc("init app").stdout.contains("Wrote app/phpc.json"));
    folder.phpc("validate-manifest app").prints("app/phpc.json is valid; the program starts with app/main.php\n");
    folder.phpc("lint --project app").prints("0 errors and 0 warnings in 2 files\n");
    folder.phpc("run app/main.php you").prints("Hello, you!\n");
    folder.phpc("build --project app -o app.wasm").prints("");
    fs::remove_dir_all(folder.path("app")).unwrap();
    folder.phpc("run app.wasm").prints("Hello, world!\n");
}

#[test]
fn every_profile_has_all_that_its_code_needs() {
    let folder = Folder::with(&[]);
    let help = folder.phpc("init --help").stdout;
    let profiles = listed(&help, "Possible values:");
    assert!(profiles.contains(&"composer"), "{help}");
    for profile in profiles {
        assert_eq!(folder.phpc(&format!("init --profile {profile} {profile}")).status, 0);
        if folder.path(profile).join("composer.json").exists() {
            assert_eq!(folder.execute("composer", &["install", "--no-interaction", "-d", profile], "").status, 0);
        }
        let linted = folder.phpc(&format!("lint --project {profile}"));
        assert!(linted.status == 0 && !linted.stdout.contains("missing-file"), "{profile}: {linted:?}");
    }
}

#[test]
fn init_overwrites_nothing_unasked() {
    let folder = Folder::with(&[("main.php", "mine"), ("notes", "also mine"), ("blocked/src", "")]);
    folder.phpc("init").refuses("already has main.php, so nothing was written");
    assert!(!folder.path("phpc.json").exists());
    assert_eq!(fs::read(folder.path("main.php")).unwrap(), b"mine");
    folder.phpc("init blocked").refuses("cannot create the folder blocked/src");
    assert!(!folder.path("blocked/phpc.json").exists());
    assert_eq!(folder.phpc("init --force").status, 0);
    folder.phpc("run main.php").prints("Hello, world!\n");
    assert_eq!(fs::read(folder.path("notes")).unwrap(), b"also mine");
}

#[test]
fn validate_manifest_names_the_mistake() {
    let folder = Folder::with(&[("typo/phpc.json", "{\n\"entyr\": \"a.php\"}"), ("bare/phpc.json", "{}")]);
    folder.phpc("validate-manifest typo").refuses("typo/phpc.json:2: unknown key \"entyr\"");
    folder.phpc("validate-manifest bare").refuses("no script to start with");
    folder.phpc("validate-manifest").refuses("there is no ./phpc.json");
    let schema: Value = serde_json::from_str(&folder.phpc("validate-manifest --schema").stdout).unwrap();
    assert_eq!(schema["title"], "phpc.json");
}

/// Each finding as `file:line:column severity code`.
fn findings(folder: &Folder, arguments: &str) -> (i32, Vec<String>) {
    let outcome = folder.phpc(&format!("lint --json {arguments}"));
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"));
    let line = |it: &Value| format!("{}:{}:{} {} {}", it["file"], it["line"], it["column"], it["severity"], it["code"]);
    (outcome.status, report["findings"].as_array().unwrap().iter().map(|it| line(it).replace('"', "")).collect())
}

#[test]
fn lint_reports_what_will_not_work() {
    let main = "<?php namespace App;\r
echo 'é', strlne('x'), NOPE;\r
new Absent; class Child extends \\Orphan {}\r
curl_init(); new \\DOMDocument;\r
exec('ls'); eval('1;');\r
require __DIR__ . '/gone.php';\r
function late($a = 1, $b) {}";
    let folder = Folder::with(&[
        (
            "composer.json",
            "{\"bin\": \"main.php\", \"autoload\": {\"classmap\": [\"src\"]},\n\"require\": {\"ext-json\": \"*\", \"ext-gd\": \"*\"}}",
        ),
        ("main.php", main),
        ("src/bad.php", "<?php\necho 1 +;"),
    ]);
    let expected = [
        "main.php:2:11 error unknown-function",
        "main.php:2:24 error unknown-constant",
        "main.php:3:5 error unknown-class",
        "main.php:3:34 error unknown-class",
        "main.php:4:1 error missing-extension",
        "main.php:4:19 error missing-extension",
        "main.php:5:1 warning host-service",
        "main.php:5:13 warning host-service",
        "main.php:6:21 warning missing-file",
        "main.php:7:1 warning compile-warning",
        "src/bad.php:2:9 error compile-error",
        "composer.json:2:30 error missing-extension",
    ];
    assert_eq!(findings(&folder, "--project ."), (1, expected.map(String::from).into()));
    assert_eq!(findings(&folder, "--project . src"), (1, vec![expected[10].into()]));
    let text = folder.phpc("lint main.php").stdout;
    assert!(text.contains("the function strlne() is neither") && text.contains("\n  |           ^^^^^^\n"), "{text}");
    assert!(text.ends_with("6 errors and 4 warnings in 1 file\n"), "{text}");
    folder.phpc("lint none.php").refuses("cannot read none.php");
}

#[test]
fn lint_accepts_what_is_declared_elsewhere_or_tested_for() {
    let main = "<?php namespace App; require __DIR__ . '/lib.php'; use function Lib\\Helper as aid;
        echo AID(), \\lib\\LIMIT, DEFINED, STDIN, PHP_OS, StrLen(''), sometimes(), new \\Alias, Absent::class;
        if (function_exists('apcu_fetch') && class_exists(Maybe::class) && defined('X')) apcu_fetch(new Maybe, X);
        if (extension_loaded('curl')) curl_init();
        if (is_file(__DIR__ . '/local.php')) require __DIR__ . '/local.php';
        try { echo $argv instanceof Absent; } catch (Absent) {}";
    let library = "<?php namespace Lib { function helper() {} const LIMIT = 1; define('DEFINED', 2); class Real {}
        class_alias(Real::class, 'Alias'); } namespace { if (PHP_OS) { function sometimes() {} } }";
    let folder = Folder::with(&[("main.php", main), ("lib.php", library)]);
    folder.phpc("lint main.php").prints("0 errors and 0 warnings in 2 files\n");
}

#[test]
fn doctor_says_how_to_mend_what_it_finds() {
    let folder = Folder::with(&[]);
    let well = folder.phpc("doctor");
    assert!(well.status == 0 && well.stdout.contains("ok    module"), "{well:?}");
    let ill = folder.execute("env", &["TMPDIR=nowhere", "PHPC_CACHE_LIMIT=lots", PHPC, "doctor"], "");
    assert!(ill.status == 1 && ill.stdout.contains("set TMPDIR") && ill.stdout.contains("`lots`"), "{ill:?}");
}

#[test]
fn every_command_has_an_example_and_completions() {
    let folder = Folder::with(&[]);
    let help = folder.phpc("--help").stdout;
    let commands = listed(&help, "Commands:");
    assert!(commands.contains(&"doctor"), "{help}");
    for command in commands.iter().filter(|&&command| command != "help") {
        let help = folder.phpc(&format!("{command} --help")).stdout;
        assert!(help.split_once("Examples:").is_some_and(|(_, it)| it.contains(&format!("phpc {command}"))), "{help}");
    }
    let script = r#"source <("$0" completions bash); COMP_WORDS=(phpc lint --j) COMP_CWORD=2; _phpc phpc --j lint; echo $COMPREPLY"#;
    folder.execute("bash", &["-c", script, PHPC], "").prints("--json\n");
}
