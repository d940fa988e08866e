//! The `phpc` command as a user meets it: each form of output, the sandbox, and bad input.

#[path = "cli/cache.rs"]
mod cache;
#[path = "cli/components.rs"]
mod components;
#[path = "cli/project_commands.rs"]
mod project_commands;
#[path = "cli/projects.rs"]
mod projects;
#[path = "cli/requests.rs"]
mod requests;
#[path = "cli/sandbox.rs"]
mod sandbox;
#[path = "cli/sqlite.rs"]
mod sqlite;
#[path = "cli/stored.rs"]
mod stored;

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const PHPC: &str = env!("CARGO_BIN_EXE_phpc");
const HELLO: &str = "<?php echo \"Hello, world!\\n\";";
const OTHER_ARCHITECTURE: &str = if cfg!(target_arch = "x86_64") { "aarch64" } else { "x86_64" };

#[derive(Debug)]
struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Outcome {
    #[track_caller]
    fn prints(&self, expected: &str) {
        assert_eq!((self.status, &*self.stdout, &*self.stderr), (0, expected, ""));
    }

    /// A failure with one line on standard error.
    #[track_caller]
    fn refuses(&self, words: &str) {
        assert!(self.status == 1 && self.stderr.lines().count() == 1 && self.stderr.contains(words), "{self:?}");
    }

    /// PHP's fatal error.
    #[track_caller]
    fn dies(&self, words: &str) {
        assert!(self.status == 255 && self.stdout.contains(words), "{self:?}");
    }
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, contents) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), contents).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(&self.0).env("GREETING", "hi");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn execute(&self, program: impl AsRef<Path>, arguments: &[&str], input: &str) -> Outcome {
        let mut child = self.command(program, arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Outcome { status: output.status.code().expect("it was ended by a signal"), stdout, stderr }
    }

    fn phpc(&self, line: &str) -> Outcome {
        self.execute(PHPC, &line.split(' ').collect::<Vec<_>>(), "")
    }

    fn edit(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.path(name)).unwrap();
        change(&mut bytes);
        fs::write(self.path(name), bytes).unwrap();
    }
}

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn runs_a_file_code_and_standard_input() {
    let code = "foreach ($argv as $word) echo $word, '|';";
    let folder = Folder::with(&[("a.php", &format!("<?php {code}"))]);
    folder.phpc("run a.php -d --help x").prints("a.php|-d|--help|x|");
    folder.execute(PHPC, &["run", "-r", code, "--", "-x"], "").prints("Standard input code|-x|");
    folder.execute(PHPC, &["run", "-", "x"], &format!("<?php {code}")).prints("Standard input code|x|");
}

#[test]
fn starts_as_php_does_for_a_program_that_runs_php_binary() {
    let script = r#"<?php $php = escapeshellarg(PHP_BINARY);
        passthru("$php -n -r 'echo 1;'; $php b.php; $php -d precision=1 < b.php");"#;
    Folder::with(&[("a.php", script), ("b.php", "<?php echo ' ', 0.75;")]).phpc("a.php").prints("1 0.75 0.8");
}

#[test]
fn a_profile_names_functions_under_their_callers() {
    let busy = "<?php function spin(): void { do { for ($i = 0; $i < 9999; $i++) md5(\"$i\"); $used = getrusage(); }
        while ($used['ru_utime.tv_sec'] < 1); }";
    let main = "<?php require 'busy.php'; class Job { static function work(): void { spin(); } } Job::work(); exit(3);";
    let folder = Folder::with(&[("a.php", main), ("busy.php", busy)]);
    // So that the second of processor time does not go into compiling the runtime.
    folder.phpc("run busy.php").prints("");
    let outcome = folder.phpc("run --profile=stacks a.php");
    assert!(outcome.status == 3 && outcome.stderr.contains("md5"), "{outcome:?}");
    let stacks = fs::read_to_string(folder.path("stacks")).unwrap();
    let in_md5 = |line: &&str| ["Job::work;", "spin;", "md5"].iter().all(|name| line.contains(name));
    let microseconds = |line: &str| line.rsplit_once(' ').unwrap().1.parse::<u64>().unwrap();
    assert!(stacks.lines().filter(in_md5).map(microseconds).sum::<u64>() > 100_000, "{stacks}");
    folder.phpc("run --profile=nowhere/stacks a.php").refuses("cannot write nowhere/stacks");
}

#[test]
fn passes_settings_and_the_exit_status() {
    let folder = Folder::with(&[("a.php", "<?php echo 1 / 3, ' ', error_reporting(); exit(200);")]);
    let outcome = folder.phpc("run -d precision=3 -d error_reporting=E_ALL&~E_NOTICE a.php");
    assert_eq!((outcome.status, &*outcome.stdout), (200, "0.333 30711"));
}

#[test]
fn a_module_warns_of_a_setting_that_it_cannot_obey() {
    let folder = Folder::with(&[("a.php", HELLO)]);
    folder.phpc("build a.php").prints("");
    let outcome = folder.phpc("run -d auto_prepend_file=a.php a.wasm");
    assert_eq!(outcome.stderr, "phpc: warning: this module was built without auto_prepend_file\n");
    folder.phpc("run -d output_buffering=0 a.wasm").prints("Hello, world!\n");
}

#[test]
fn an_edited_script_is_compiled_again() {
    let folder = Folder::with(&[("a.php", "<?php require 'b.php';"), ("b.php", "<?php echo 1;")]);
    folder.phpc("run a.php").prints("1");
    fs::write(folder.path("b.php"), "<?php echo 2;").unwrap();
    folder.phpc("run a.php").prints("2");
    // This time the file is loaded ahead of the script.
    folder.phpc("run a.php").prints("2");
}

#[test]
fn builds_each_form() {
    let folder = Folder::with(&[("hello.php", HELLO)]);
    folder.phpc("build hello.php").prints("");
    folder.phpc("run hello.wasm").prints("Hello, world!\n");
    folder.phpc("build -o here.cwasm hello.php").prints("");
    folder.phpc("run here.cwasm").prints("Hello, world!\n");
    folder.phpc(&format!("build --target {} hello.php", std::env::consts::ARCH)).prints("");
    folder.phpc("run hello.cwasm").prints("Hello, world!\n");
}

#[test]
fn an_executable_acts_as_php_would() {
    let script = "<?php echo $argv[1], getenv('GREETING'), file_get_contents('data'), eval('return 6 * 7;');";
    let folder = Folder::with(&[("a.php", script), ("data", "!")]);
    assert_eq!(folder.phpc("build --no-optimize -o app a.php").status, 0);
    fs::remove_file(folder.path("a.php")).unwrap();
    // Through a shell, which waits if another test's child still has the file open from when it was written.
    folder.execute("sh", &["-c", "./app --help"], "").prints("--helphi!42");
}

#[test]
fn hello_is_small_and_imports_only_wasi() {
    let folder = Folder::with(&[("hello.php", HELLO)]);
    folder.phpc("build hello.php").prints("");
    let wasm = fs::read(folder.path("hello.wasm")).unwrap();
    assert!(wasm.len() <= 150_000, "{} bytes", wasm.len());
    for absent in ["sha256", "json_encode", "getenv", "environ_get"] {
        assert!(!contains(&wasm, absent), "hello holds {absent}");
    }
    let mut modules = Vec::new();
    for payload in wasmparser::Parser::new(0).parse_all(&wasm) {
        if let wasmparser::Payload::ImportSection(imports) = payload.unwrap() {
            modules.extend(imports.into_imports().map(|import| import.unwrap().module));
        }
    }
    modules.dedup();
    assert_eq!(modules, ["wasi_snapshot_preview1"]);
}

#[test]
fn emits_its_stages() {
    let folder = Folder::with(&[("hello.php", HELLO)]);
    assert!(folder.phpc("build --emit ir hello.php").stdout.contains("Hello, world!"));
    assert!(folder.phpc("build --emit wat hello.php").stdout.starts_with("(module"));
    assert!(!folder.path("hello.wasm").exists());
}

#[test]
fn run_reports_bad_source_as_php_does() {
    let folder = Folder::with(&[("bad.php", "<?php\necho 1 +;")]);
    folder.phpc("run bad.php").dies("Parse error: syntax error, unexpected token \";\" in ");
    let missing = folder.phpc("run none.php");
    assert_eq!((missing.status, &*missing.stdout), (1, "Could not open input file: none.php\n"));
}

#[test]
fn build_shows_bad_source_and_keeps_the_earlier_output() {
    let folder = Folder::with(&[("bad.php", "<?php\necho 'é' +;"), ("bad.wasm", "earlier")]);
    let outcome = folder.phpc("build bad.php");
    assert_eq!(outcome.status, 1);
    assert!(
        outcome.stderr.contains("bad.php:2:11") && outcome.stderr.contains("2 | echo 'é' +;\n  |           ^"),
        "{outcome:?}"
    );
    assert_eq!(fs::read(folder.path("bad.wasm")).unwrap(), b"earlier");
}

#[test]
fn build_refuses_what_it_cannot_make() {
    let folder = Folder::with(&[("hello.php", HELLO)]);
    folder.phpc("build none.php").refuses("cannot read none.php");
    folder.phpc("build --target mips hello.php").refuses("unknown target `mips`");
    folder.phpc("build --target aarch64 -o a.wasm hello.php").refuses("goes in a .cwasm");
    folder.phpc(&format!("build --target {OTHER_ARCHITECTURE} -o app hello.php")).refuses("only for this machine");
    folder.phpc("build -o hello.php hello.php").refuses("would replace the script");
    folder.phpc("build -o nowhere/a.wasm hello.php").refuses("cannot write nowhere/a.wasm");
}

#[test]
fn damaged_modules_get_one_line() {
    let folder = Folder::with(&[("hello.php", HELLO), ("empty.cwasm", ""), ("foreign.wasm", "\0asm\x01\0\0\0")]);
    for name in ["cut.wasm", "cut.cwasm", "flipped.cwasm"] {
        folder.phpc(&format!("build -o {name} hello.php")).prints("");
    }
    folder.edit("cut.wasm", |bytes| bytes.truncate(bytes.len() / 2));
    folder.edit("cut.cwasm", |bytes| bytes.truncate(bytes.len() / 2));
    folder.edit("flipped.cwasm", |bytes| bytes[5000] ^= 1);
    folder.phpc(&format!("build --target {OTHER_ARCHITECTURE} -o other.cwasm hello.php")).prints("");

    folder.phpc("run cut.wasm").refuses("cut.wasm: truncated");
    folder.phpc("run cut.cwasm").refuses("cut.cwasm: truncated");
    folder.phpc("run empty.cwasm").refuses("empty.cwasm: truncated");
    folder.phpc("run flipped.cwasm").refuses("checksum");
    folder.phpc("run other.cwasm").refuses(&format!("built for {OTHER_ARCHITECTURE}"));
    folder.phpc("run foreign.wasm").refuses("not built by phpc");
    fs::write(folder.path("needy.wasm"), b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x02\x07\x01\x01a\x01b\0\0").unwrap();
    folder.phpc("run needy.wasm").refuses("not built by phpc: unknown import");
    folder.phpc("build --target wasm32 -o bare hello.php").prints("");
    folder.phpc("run bare").refuses("bare is WebAssembly");
    folder.phpc("run none.wasm").refuses("none.wasm: No such file");
}

#[test]
fn endless_programs_end_in_php_errors() {
    let folder = Folder::with(&[
        ("deep.php", "<?php function f(int $n): int { return f($n + 1) + 1; } f(0);"),
        ("fat.php", "<?php function f(string $s): int { return f(str_repeat($s[0], 2000)) + strlen($s); } f('x');"),
        ("long.php", "<?php while (true) { while (true) {} }"),
    ]);
    folder.phpc("run deep.php").dies("Maximum call stack size");
    folder.phpc("run fat.php").dies("Allowed memory size of 134217728 bytes");
    folder.phpc("run -d max_execution_time=1 long.php").dies("Maximum execution time of 1 second exceeded");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::with(&[("yes.php", "<?php while (true) echo \"yes\\n\";")]);
    for arguments in [&["run", "yes.php"][..], &["run", "--sandbox", "yes.php"]] {
        let mut child = folder.command(PHPC, arguments).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(255), &b""[..]));
    }
}

#[test]
fn test_counts_passes_failures_and_skips() {
    let test = |sections: &str| format!("--TEST--\nt\n{sections}--FILE--\n<?php echo 1 / 3;\n--EXPECTF--\n0.%d\n");
    let folder = Folder::with(&[
        ("good/plain.phpt", &test("--EXTENSIONS--\njson\n")),
        ("good/absent.phpt", &test("--EXTENSIONS--\nnothing\n")),
        ("good/skipped.phpt", &test("--SKIPIF--\n<?php echo 'skip not today';\n")),
        ("bad/wrong.phpt", &test("--INI--\nprecision=2\n").replace("%d", "333")),
        ("empty/readme", ""),
    ]);
    let good = folder.phpc("test good");
    assert!(good.status == 0 && good.stdout.ends_with("1 passed, 0 failed, 2 skipped\n"), "{good:?}");
    let bad = folder.phpc("test --diff bad");
    assert!(bad.status == 1 && bad.stdout.contains("- 0.333\n+ 0.33\n"), "{bad:?}");
    folder.phpc("test empty").refuses("found no .phpt tests");
    assert_eq!(fs::read_dir(folder.path("good")).unwrap().count(), 3);
}
