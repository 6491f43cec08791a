//! The console's prompt on a terminal: history, completion, and input over several lines.

use std::collections::VecDeque;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor};

use super::failure::{Failure, Outcome};
use crate::console::{complete, is_unfinished};

struct Words(Vec<String>);

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (start, words) = complete(&line[..cursor], &self.0);
        Ok((start, words.into_iter().map(String::from).collect()))
    }
}

impl Validator for Words {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if is_unfinished(context.input()) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::Helper for Words {}

pub(super) struct Prompt {
    editor: Editor<Words, FileHistory>,
    /// Lines yet to be run. A paste arrives as one input, however many commands it holds.
    pasted: VecDeque<String>,
}

impl Prompt {
    pub fn new() -> Option<Self> {
        Editor::with_config(
            Config::builder()
                .auto_add_history(true)
                .completion_type(CompletionType::List)
                .build(),
        )
        .ok()
        .map(|editor| Self {
            editor,
            pasted: VecDeque::new(),
        })
    }

    /// The next command, or `None` at the end of input.
    pub fn read(&mut self, vocabulary: Vec<String>) -> Outcome<Option<String>> {
        if self.pasted.is_empty() {
            self.editor.set_helper(Some(Words(vocabulary)));
            match self.editor.readline("> ") {
                Ok(input) => self.pasted.extend(input.lines().map(String::from)),
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Interrupted) => return Err(Failure::Interrupted),
                Err(error) => {
                    return Err(Failure::Other(format!("can't read the terminal: {error}")));
                }
            }
        }
        let mut command = self.pasted.pop_front().unwrap_or_default();
        while is_unfinished(&command)
            && let Some(line) = self.pasted.pop_front()
        {
            command.extend(["\n", &line]);
        }
        Ok(Some(command))
    }

    pub fn drop_rest_of_paste(&mut self) {
        self.pasted.clear();
    }
}
