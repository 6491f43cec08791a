//! What a finished command printed, and what tests assert of it.

use std::process::Command;

use serde_json::Value;

use super::files::json_lines;
use super::running::Running;

pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: Command, input: impl AsRef<[u8]>) -> Self {
        let process = Running::start(command);
        process.send(input);
        Self::after(process)
    }

    /// Closes a process's input, and waits for it to end.
    pub fn after(mut process: Running) -> Self {
        process.close_input();
        Self {
            status: process.wait().code(),
            out: process.all_output(),
            err: process.all_errors(),
        }
    }

    /// Asserts success, and gives standard output.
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

    /// The turns that `play --json` printed.
    #[track_caller]
    pub fn turns(self) -> Vec<Value> {
        json_lines(&self.ok())
    }

    /// Asserts a short refusal, with exit status 2, that holds all of `words`.
    #[track_caller]
    pub fn refused(self, words: &[&str]) {
        assert_eq!(self.status, Some(2), "{words:?}: {}", self.err);
        let has_words = words.iter().all(|word| self.err.contains(word));
        assert!(has_words && self.err.len() < 600, "{words:?}: {}", self.err);
    }
}
