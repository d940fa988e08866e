//! Building programs of many files. Each module runs in a sandbox with nothing granted, so it sees only its own files.

use std::os::unix::fs::symlink;
use std::path::Path;

use super::{Folder, PHPC, contains};

fn examples() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples"))
}

#[test]
fn follows_includes_and_embeds_files() {
    let main = "<?php require __DIR__ . '/lib/../linked/a.php'; require_once '/app/lib/a.php';
        echo file_get_contents(__DIR__ . '/data/note.txt'), implode(' ', scandir('/app'));";
    let folder =
        Folder::with(&[("main.php", main), ("lib/a.php", "<?php echo __FILE__;"), ("data/note.txt", " note ")]);
    symlink("lib", folder.path("linked")).unwrap();
    folder.phpc("build --embed data --prefix /app main.php").prints("");
    folder.phpc("run main.wasm").prints("/app/lib/a.php note . .. data lib linked main.php");
    assert!(!contains(&std::fs::read(folder.path("main.wasm")).unwrap(), "preg_match"));
}

#[test]
fn loads_the_classes_that_a_manifest_lists() {
    let manifest = r#"{"entry": "main.php", "binary": "out.wasm", "autoload": {"psr-4": {"App\\": "src"}, "files": ["first.php"]}}"#;
    let folder = Folder::with(&[
        ("app/phpc.json", &format!("\u{feff}{manifest}\r\n")),
        (
            "app/main.php",
            "<?php echo greet(App\\Good::NAME); try { new App\\Odd; } catch (Error $e) { echo $e->getMessage(); }",
        ),
        ("app/first.php", "<?php function greet(string $name): string { return \"hi $name; \"; }"),
        ("app/src/Good.php", "<?php namespace App; class Good { const NAME = 'you'; }"),
        ("app/src/Odd.php", "<?php namespace App;\nclass Odd extends \\Absent {}"),
        ("app/src/Broken.php", "<?php\n\nclass {"),
    ]);
    let built = folder.phpc("build --project app");
    assert_eq!((built.status, built.stderr.lines().count()), (0, 2), "{built:?}");
    assert!(built.stderr.contains("src/Broken.php:3: syntax error"), "{built:?}");
    assert!(built.stderr.contains("src/Odd.php:2: App\\Odd needs Absent"), "{built:?}");
    folder.phpc("run app/out.wasm").prints("hi you; Class \"Absent\" not found");
}

#[test]
fn finds_what_autoloaders_and_packages_name() {
    let installed = r#"{"packages": [{"install-path": "../a/b", "autoload": {"psr-4": {"": "src"}}}]}"#;
    let main = "<?php require __DIR__ . '/vendor/autoload.php'; echo Units::read('metre'), Units::note();
        @file_get_contents(__FILE__); echo strstr(error_get_last()['message'], 'without');";
    let units = r#"<?php class Units {
        static function read(string $name): string { return require __DIR__ . "/../data/$name.php"; }
        static function note(): string { return file_get_contents(dirname(__DIR__) . '/note.txt'); }
    }"#;
    let folder = Folder::with(&[
        ("composer.json", r#"{"bin": "main.php"}"#),
        ("main.php", main),
        ("vendor/autoload.php", "<?php spl_autoload_register(fn($name) => require __DIR__ . \"/a/b/src/$name.php\");"),
        ("vendor/composer/installed.json", installed),
        ("vendor/a/b/src/Units.php", units),
        ("vendor/a/b/data/metre.php", "<?php return 'm';"),
        ("vendor/a/b/note.txt", " (SI) "),
    ]);
    folder.phpc("build --project").prints("");
    folder.phpc("run main.wasm").prints("m (SI) without its text: build it with --embed");
}

#[test]
fn leaves_out_a_librarys_library_that_nothing_names() {
    let autoloader = |class: &str| {
        format!(
            "<?php spl_autoload_register(fn($name) => ($file = ['{class}' => '/{class}.php'][$name] ?? 0) && require __DIR__ . $file);"
        )
    };
    let folder = Folder::with(&[
        (
            "main.php",
            "<?php require __DIR__ . '/vendor/all.php'; echo new Used, +is_file(__DIR__ . '/vendor/b/' . strrev('php.erapS'));",
        ),
        ("vendor/all.php", "<?php require __DIR__ . '/a/load.php'; require __DIR__ . '/b/load.php';"),
        ("vendor/a/load.php", &autoloader("Used")),
        ("vendor/a/Used.php", "<?php class Used { function __toString() { return 'used '; } }"),
        ("vendor/b/load.php", &autoloader("Spare")),
        ("vendor/b/Spare.php", "<?php class Spare {}"),
    ]);
    folder.phpc("build main.php").prints("");
    folder.phpc("run main.wasm").prints("used 0");
}

#[test]
fn a_variable_that_holds_only_closures_keeps_no_builtins() {
    let code =
        "<?php $count = function (int $n) use (&$count) { return $n ? $count($n - 1) + 1 : 0; }; echo $count(3);";
    let folder = Folder::with(&[("a.php", code)]);
    folder.phpc("build a.php").prints("");
    folder.phpc("run a.wasm").prints("3");
    assert!(!contains(&std::fs::read(folder.path("a.wasm")).unwrap(), "preg_match"));
}

#[test]
fn names_the_mistake_in_a_manifest() {
    for (name, text, complaint) in [
        ("phpc.json", "{\n\"asets\": []}", "phpc.json:2: unknown key \"asets\"; the nearest known one is \"assets\""),
        (
            "phpc.json",
            "{\n\n\"includes\": 3}",
            "phpc.json:3: invalid type: integer `3`, expected a path or a list of paths",
        ),
        ("phpc.json", "{\n\"assets\": [\n\"gone\"]}", "phpc.json:3: there is no \"gone\""),
        ("phpc.json", "{}", "no script to start with"),
        ("composer.json", "{\"bin\": \"x\",\n}", "composer.json:2: not valid JSON: trailing comma"),
        ("composer.json", "{\n\"bin\": \"gone\"}", "composer.json:2: there is no \"gone\""),
        ("composer.json", "{\"require\": {\"a/b\": \"1\"}}", "run `composer install` first"),
        ("other.json", "{}", "has neither phpc.json nor composer.json"),
    ] {
        Folder::with(&[(name, text)]).phpc("build --project").refuses(complaint);
    }
}

#[test]
fn a_module_from_another_version_is_built_again_from_its_sources() {
    let folder = Folder::with(&[("a.php", "<?php eval('echo 6 * 7;');")]);
    assert!(folder.phpc("build a.php").stderr.contains("a.php:1: eval needs phpc"));
    // The module ends with the hash of its runtime's interface.
    folder.edit("a.wasm", |wasm| *wasm.last_mut().unwrap() ^= 1);
    folder.phpc("run a.wasm").prints("42");
}

#[test]
fn fibers_that_the_build_cannot_see_must_be_asked_for() {
    let folder = Folder::with(&[(
        "a.php",
        "<?php $class = strrev('rebiF'); echo new $class(fn() => Fiber::suspend('ok'))->start();",
    )]);
    folder.phpc("build a.php").prints("");
    folder.phpc("run a.wasm").dies("build it again with --fibers");
    folder.phpc("build --fibers a.php").prints("");
    folder.phpc("run a.wasm").prints("ok");
}

#[test]
fn the_composer_example_builds_into_one_module() {
    let folder = Folder::with(&[]);
    let example = examples().join("word-count/.");
    folder.execute("cp", &["-R", example.to_str().unwrap(), "."], "").prints("");
    let installed = folder.execute("composer", &["install", "--no-dev", "--no-interaction"], "");
    assert_eq!(installed.status, 0, "{installed:?}");
    folder.phpc("build --project --prefix /app").prints("");
    let expected = std::fs::read_to_string(example.join("cats.out")).unwrap();
    folder.execute(PHPC, &["run", "word-count.wasm"], "the cat and the other cat").prints(&expected);
}

#[test]
fn the_parser_example_reprints_its_own_source() {
    let (folder, example) = (Folder::with(&[]), examples().join("php-parser"));
    let built = folder.execute(PHPC, &["build", "--project", example.to_str().unwrap(), "-o", "reprint.wasm"], "");
    assert_eq!(built.status, 0, "{built:?}");
    let reprint =
        |arguments: &[&str], input: &str| folder.execute(PHPC, &[&["run", "reprint.wasm"], arguments].concat(), input);
    reprint(&[], "<?php if($a)echo 1+2;").prints("<?php\n\nif ($a) {\n    echo 1 + 2;\n}\n");
    let own = reprint(&["/usr/share/php/PhpParser/NodeTraverser.php"], "");
    assert!(own.stdout.contains("class NodeTraverser implements NodeTraverserInterface"), "{own:?}");
    reprint(&[], &own.stdout).prints(&own.stdout);
}
