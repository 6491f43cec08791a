//! A temporary folder to run commands in.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::deadline::watch_this_test;
use super::ran::Ran;
use super::running::Running;

const BINARY: &str = env!("CARGO_BIN_EXE_dwemthy");

pub struct Folder(tempfile::TempDir);

/// Runs `dwemthy LINE` in an empty folder.
pub fn run(line: &str) -> Ran {
    Folder::new().run(line)
}

/// Likewise with `input` on standard input.
pub fn pipe(line: &str, input: impl AsRef<[u8]>) -> Ran {
    Folder::new().pipe(line, input)
}

impl Folder {
    pub fn new() -> Self {
        watch_this_test();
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

    /// The names of all that it holds, hidden or not, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<String> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `dwemthy LINE`, which is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    /// A script for bash, which finds `dwemthy` on its path and stops at the first failure.
    pub fn shell(&self, script: &str) -> Command {
        let mut folders = vec![Path::new(BINARY).parent().unwrap().to_owned()];
        folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));

        let mut shell = self.program("bash");
        shell
            .args(["-eo", "pipefail", "-c", script])
            .env("PATH", std::env::join_paths(folders).unwrap());
        // So that what it starts can be killed with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut shell, 0);
        shell
    }

    fn program(&self, program: &str) -> Command {
        watch_this_test();
        #[cfg(unix)]
        keep_ignored_signals_from_children();

        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("DWEMTHY_HOME", self.path("home"));
        command
    }

    pub fn start(&self, line: &str) -> Running {
        Running::start(self.command(line))
    }

    pub fn run(&self, line: &str) -> Ran {
        self.pipe(line, "")
    }

    pub fn pipe(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(self.command(line), input)
    }
}

/// Under `nohup` a child would inherit that SIGHUP is ignored, and in the background SIGINT, so a
/// test that sends one would wait in vain. A handler is not inherited.
#[cfg(unix)]
fn keep_ignored_signals_from_children() {
    use signal_hook::consts::{SIGHUP, SIGINT};
    use signal_hook::flag;

    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        let unread_flag = std::sync::Arc::new(false.into());
        flag::register(SIGHUP, unread_flag).unwrap();
        let always = std::sync::Arc::new(true.into());
        flag::register_conditional_default(SIGINT, always).unwrap();
    });
}
