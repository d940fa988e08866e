//! The servers as their clients meet them. Each test starts its own, on the loopback interface.

#[path = "web/caps.rs"]
mod caps;
#[path = "web/client.rs"]
mod client;
#[path = "web/examples.rs"]
mod examples;
#[path = "web/fastcgi.rs"]
mod fastcgi;
#[path = "web/same_as_php.rs"]
mod same_as_php;
#[path = "web/serve.rs"]
mod serve;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::client::Client;

const PHPC: &str = env!("CARGO_BIN_EXE_phpc");
/// The first server may have the runtime to compile.
const PATIENCE: Duration = Duration::from_secs(300);

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize().unwrap()
}

#[track_caller]
fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Has a `tmp` that is the temporary folder of what runs in it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("tmp")).unwrap();
        files.iter().for_each(|(name, contents)| folder.write(name, contents));
        folder
    }

    /// With a copy of a folder of the repository in `app`.
    fn with_copy(source: &str) -> Self {
        let (folder, source) = (Self::with(&[]), repository().join(source));
        let is_source =
            |entry: &walkdir::DirEntry| !["var", "dist", "tmp"].iter().any(|name| entry.file_name() == *name);
        let entries = walkdir::WalkDir::new(&source).into_iter().filter_entry(is_source).map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            folder.write(
                Path::new("app").join(file.path().strip_prefix(&source).unwrap()),
                fs::read(file.path()).unwrap(),
            );
        }
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The names of all files under a folder.
    fn files_in(&self, name: &str) -> Vec<String> {
        let entries = walkdir::WalkDir::new(self.path(name)).sort_by_file_name().into_iter().flatten();
        entries
            .filter(|entry| !entry.file_type().is_dir())
            .map(|file| file.file_name().to_string_lossy().into())
            .collect()
    }

    fn command(&self, program: impl AsRef<Path>, line: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(line.split(' ')).current_dir(&self.0).env("TMPDIR", self.path("tmp")).stdin(Stdio::null());
        command
    }

    #[track_caller]
    fn phpc(&self, line: &str) {
        let output = self.command(PHPC, line).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    fn start(&self, program: impl AsRef<Path>, line: &str) -> Server {
        let log = tempfile::NamedTempFile::new().unwrap();
        let child = self.command(&program, line).stderr(File::options().append(true).open(&log).unwrap()).spawn();
        Server { child: child.unwrap_or_else(|error| panic!("{}: {error}", program.as_ref().display())), log }
    }

    fn serve(&self, line: &str) -> (Server, Client) {
        let mut server = self.start(PHPC, &format!("serve 127.0.0.1:0 {line}"));
        let client = Client::new(server.port());
        (server, client)
    }
}

struct Server {
    child: Child,
    log: tempfile::NamedTempFile,
}

impl Server {
    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into()
    }

    /// Waits for the words, and gives the rest of their line.
    #[track_caller]
    fn logs(&mut self, words: &str) -> String {
        wait_for(words, || {
            let has_ended = self.child.try_wait().unwrap().is_some();
            let rest = self.log().split_once(words).and_then(|(_, rest)| Some(rest.split_once('\n')?.0.to_owned()));
            assert!(rest.is_some() || !has_ended, "the server has ended");
            rest
        })
    }

    fn port(&mut self) -> u16 {
        self.logs("://127.0.0.1:").split(')').next().unwrap().parse().unwrap()
    }

    fn terminate(&self) {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("The server's log:\n{}", self.log());
        } else {
            // No client would notice this.
            assert!(!self.log().contains("A worker starts afresh"), "{}", self.log());
        }
    }
}
