//! Running one test.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::child::{self, Finished};
use super::expectation::{Expectation, Kind};
use super::request::{self, Request};
use super::{Sections, Verdict};
use crate::files;

/// What php-src's tests take for granted.
const DEFAULT_SETTINGS: &str = "error_reporting=E_ALL display_errors=1 log_errors=0 html_errors=0 precision=14 \
    serialize_precision=-1 date.timezone=UTC fatal_error_backtraces=0 zend.assertions=1";
/// These need a compressed request, a debugger or another test runner.
const UNSUPPORTED_SECTIONS: [&str; 4] = ["GZIP_POST", "DEFLATE_POST", "PHPDBG", "REDIRECTTEST"];

/// A way to run a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Script,
    /// With every operation in its general form.
    Unoptimized,
    /// Linked into a module, which shows whether the linker kept all that the test needs.
    Built,
}

pub struct Runner {
    phpc: PathBuf,
    /// As `-d` takes them. A test's own come after these.
    settings: Vec<String>,
    timeout: Duration,
    /// In lower case.
    extensions: Vec<String>,
    /// Held by a test that says that it conflicts with others.
    turn: Mutex<()>,
}

/// A section written out as a script. It lies beside the test, so that it finds the test's other files.
struct Script {
    path: PathBuf,
    is_ours: bool,
}

impl Script {
    fn write(path: PathBuf, code: &[u8]) -> Result<Self> {
        let is_ours = !fs::read(&path).is_ok_and(|existing| existing == code);
        if is_ours {
            let written = fs::File::create_new(&path).and_then(|mut file| file.write_all(code));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(Self { path, is_ours })
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        if self.is_ours {
            let _ = fs::remove_file(&self.path);
        }
    }
}

struct Test<'a> {
    runner: &'a Runner,
    path: &'a Path,
    directory: &'a Path,
    sections: Sections,
    /// The test's own temporary folder.
    scratch: tempfile::TempDir,
    /// For the built module and its native code, which is large and of no later use to the cache.
    products: tempfile::TempDir,
}

impl Runner {
    /// This also has the runtime compiled, outside any test's time limit.
    pub fn new(phpc: PathBuf, settings: Vec<String>, timeout: Duration) -> Result<Self> {
        let list = ["run", "-r", "echo strtolower(implode(',', get_loaded_extensions()));"];
        let listed = Command::new(&phpc).args(list).stderr(Stdio::inherit()).output().context("cannot start phpc")?;
        ensure!(listed.status.success(), "phpc cannot run a script: {}", String::from_utf8_lossy(&listed.stdout));
        let extensions = String::from_utf8_lossy(&listed.stdout).split(',').map(String::from).collect();
        Ok(Self { phpc, settings, timeout, extensions, turn: Mutex::default() })
    }

    /// Runs a test in each of the ways, until one fails. A `.php` file is a test too, of the `.out` file beside it.
    pub fn run(&self, path: &Path, modes: &[Mode]) -> Verdict {
        let run = || {
            let (text, path) = (files::read(path)?, std::path::absolute(path)?);
            let sections = if path.extension().is_some_and(|end| end == "php") {
                Sections([("FILE".into(), text), ("EXPECT".into(), files::read(&path.with_extension("out"))?)].into())
            } else {
                Sections::parse(&text)?
            };
            let directory = path.parent().context("it is not a file")?;
            let (scratch, products) = (tempfile::tempdir()?, tempfile::tempdir()?);
            Test { runner: self, path: &path, directory, sections, scratch, products }.run(modes)
        };
        run().unwrap_or_else(|error| Verdict::Failed { reason: format!("{error:#}"), details: String::new() })
    }
}

impl Test<'_> {
    fn run(mut self, modes: &[Mode]) -> Result<Verdict> {
        let has_conflicts = self.sections.get("CONFLICTS").is_some() || self.directory.join("CONFLICTS").exists();
        let _turn = has_conflicts.then(|| self.runner.turn.lock());
        if let Some(reason) = self.reason_to_skip()? {
            return Ok(Verdict::Skipped(reason));
        }
        let expectation = self.expectation()?;
        let code = match self.sections.get("FILEEOF") {
            Some(code) => {
                code[..code.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1)].to_vec()
            }
            None => self.section_or_file("FILE")?.context("it has no --FILE-- section")?,
        };
        let script = Script::write(self.path.with_extension("php"), &code)?;
        for &mode in modes {
            let finished = self.execute(&script, mode);
            self.run_section("CLEAN", "clean.php")?;
            // The next way must not find this one's files.
            self.scratch = tempfile::tempdir()?;
            let mut output = finished?.output;
            if Request::of(&self.sections).is_some()
                && let Some(header) = request::take_head(&mut output, &self.sections.text("EXPECTHEADERS"))
            {
                bail!("the response lacks the header `{header}`");
            }
            if expectation.matches(&output) {
                continue;
            }
            if self.sections.get("XFAIL").is_some() {
                return Ok(Verdict::Skipped(format!("expected to fail: {}", self.sections.text("XFAIL").trim())));
            }
            let how = match mode {
                Mode::Script => "",
                Mode::Unoptimized => " with --no-optimize",
                Mode::Built => " as a built module",
            };
            return Ok(Verdict::Failed {
                reason: format!("wrong output{how}"),
                details: expectation.difference(&output),
            });
        }
        Ok(Verdict::Passed)
    }

    fn section_or_file(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match self.sections.text(&format!("{name}_EXTERNAL")).trim() {
            "" => Ok(self.sections.get(name).map(<[u8]>::to_vec)),
            file => files::read(&self.directory.join(file)).map(Some),
        }
    }

    fn expectation(&self) -> Result<Expectation> {
        for (name, kind) in [("EXPECT", Kind::Exact), ("EXPECTF", Kind::Format), ("EXPECTREGEX", Kind::Regex)] {
            if let Some(text) = self.section_or_file(name)? {
                return Expectation::new(kind, &text);
            }
        }
        bail!("it has no --EXPECT-- section")
    }

    fn reason_to_skip(&self) -> Result<Option<String>> {
        if let Some(name) = UNSUPPORTED_SECTIONS.iter().find(|name| self.sections.get(name).is_some()) {
            return Ok(Some(format!("phpc test does not run --{name}-- sections")));
        }
        let is_missing = |name: &&str| !self.runner.extensions.iter().any(|loaded| loaded.eq_ignore_ascii_case(name));
        if let Some(name) = self.sections.text("EXTENSIONS").split_whitespace().find(is_missing) {
            return Ok(Some(format!("missing extension: {name}")));
        }
        let answer = self.run_section("SKIPIF", "skip.php")?;
        match answer.trim().split_at_checked(4) {
            Some((word, reason)) if word.eq_ignore_ascii_case("skip") => {
                Ok(Some(reason.trim_start_matches([' ', ':']).into()))
            }
            _ if answer.contains("Fatal error") => bail!("its --SKIPIF-- section failed: {}", answer.trim()),
            _ => Ok(None),
        }
    }

    /// Gives the output of a section that is a script of its own.
    fn run_section(&self, name: &str, extension: &str) -> Result<String> {
        let Some(code) = self.sections.get(name) else { return Ok(String::new()) };
        let script = Script::write(self.path.with_extension(extension), code)?;
        let mut command = self.phpc("run");
        command.arg(&script.path);
        Ok(String::from_utf8_lossy(&child::run(command, b"", self.runner.timeout)?.output).into())
    }

    fn execute(&self, script: &Script, mode: Mode) -> Result<Finished> {
        let request = Request::of(&self.sections);
        let mut command = self.phpc(if request.is_some() { "cgi" } else { "run" });
        match mode {
            Mode::Script => command.arg(&script.path),
            Mode::Unoptimized => command.arg("--no-optimize").arg(&script.path),
            Mode::Built => {
                let module = self.products.path().join("test.wasm");
                let mut build = Command::new(&self.runner.phpc);
                build.args(["build", "-o"]).arg(&module).arg(&script.path);
                let built = child::run(build, b"", self.runner.timeout)?;
                if built.status == 0 {
                    command.env("XDG_CACHE_HOME", self.products.path());
                    // Optimising the runtime again for every test would take most of the time.
                    command.args(["--allow-all", "--no-optimize"]).arg(module)
                } else if built.output.windows(23).any(|words| words == b"internal compiler error") {
                    return Ok(built);
                } else {
                    // The source is rejected, so no module is due. Running it gives the message in PHP's form.
                    command.arg(&script.path)
                }
            }
        };
        command.args(split_words(&self.sections.text("ARGS")));
        let mut input = self.sections.get("STDIN").unwrap_or_default();
        if let Some(Request { variables, body }) = &request {
            command.envs(variables.clone()).env("SCRIPT_FILENAME", &script.path).envs(self.pairs("ENV"));
            input = body;
        }
        child::run(command, input, self.runner.timeout)
    }

    /// The lines of a section that are `key=value`.
    fn pairs(&self, name: &str) -> Vec<(String, String)> {
        let text = self.sections.text(name).replace("{PWD}", &self.directory.to_string_lossy());
        let text = text.replace("{TMP}", &self.scratch.path().to_string_lossy());
        text.lines()
            .filter_map(|line| line.split_once('='))
            .map(|(key, value)| (key.trim().into(), value.trim().into()))
            .collect()
    }

    fn phpc(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.runner.phpc);
        command.arg(subcommand).current_dir(self.directory).env("TMPDIR", self.scratch.path()).envs(self.pairs("ENV"));
        let own = self.pairs("INI").into_iter().map(|(key, value)| format!("{key}={value}"));
        for setting in DEFAULT_SETTINGS.split(' ').map(String::from).chain(self.runner.settings.clone()).chain(own) {
            command.arg("-d").arg(setting);
        }
        command
    }
}

/// Splits at spaces that are not quoted or escaped, as a shell does.
fn split_words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            (None, '\'' | '"') => (quote, _) = (Some(character), word.get_or_insert_default()),
            (None, '\\') => word.get_or_insert_default().extend(characters.next()),
            (Some(open), _) if character == open => quote = None,
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}
