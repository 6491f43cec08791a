//! Running the command as a user would.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_dwemthy");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn data(name: &str) -> String {
    std::fs::read_to_string(project("tests/data").join(name)).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// An empty folder to run commands in.
pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(BINARY);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path())
            .env("DWEMTHY_HOME", self.path("home"));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.pipe(line, "")
    }

    pub fn pipe(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(self.command(line), input)
    }
}

pub fn run(line: &str) -> Ran {
    Folder::new().run(line)
}

pub fn pipe(line: &str, input: impl AsRef<[u8]>) -> Ran {
    Folder::new().pipe(line, input)
}

impl Ran {
    pub fn of(command: std::process::Command, input: impl AsRef<[u8]>) -> Self {
        let output = assert_cmd::Command::from_std(command)
            .write_stdin(input.as_ref())
            .timeout(Duration::from_secs(300))
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// The JSON less the one key that may differ between machines.
    #[track_caller]
    pub fn untimed(self) -> Value {
        let mut result = self.json();
        result.as_object_mut().unwrap().remove("timing").unwrap();
        result
    }

    #[track_caller]
    pub fn turns(self) -> Vec<Value> {
        json_lines(&self.ok())
    }

    /// Asserts a short refusal, with exit status 2, that holds all of `words`.
    #[track_caller]
    pub fn refused(self, words: &[&str]) {
        assert_eq!(self.status, Some(2), "{words:?}: {}", self.err);
        assert!(
            words.iter().all(|word| self.err.contains(word)) && self.err.len() < 600,
            "{words:?}: {}",
            self.err
        );
    }
}

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// A text file as various editors save it.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let windows_1252 = encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    let plain = [
        text.into(),
        text.replace('\n', "\r"),
        text.trim_end().into(),
        marked.clone(),
    ]
    .map(String::into_bytes);
    plain
        .into_iter()
        .chain([
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(text, u16::to_le_bytes),
            windows_1252,
        ])
        .collect()
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_so() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(100));
    }
}
