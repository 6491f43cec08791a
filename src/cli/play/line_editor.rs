//! Reading a command on a terminal: history, completion, and input over several lines.

use std::collections::VecDeque;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor};

use crate::cli::failure::{CommandResult, Failure};
use crate::console::{complete, is_unfinished};

pub struct LineEditor {
    editor: Editor<ConsoleHelper, FileHistory>,
    /// Lines yet to be run. A paste arrives as one input, however many commands it holds.
    pasted: VecDeque<String>,
}

impl LineEditor {
    pub fn new() -> rustyline::Result<Self> {
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .build();
        Ok(Self {
            editor: Editor::with_config(config)?,
            pasted: VecDeque::new(),
        })
    }

    /// The next command, or `None` at the end of input.
    pub fn read(&mut self, vocabulary: Vec<String>) -> CommandResult<Option<String>> {
        if self.pasted.is_empty() {
            self.editor.set_helper(Some(ConsoleHelper { vocabulary }));
            match self.editor.readline("> ") {
                Ok(input) => self.pasted.extend(input.lines().map(String::from)),
                Err(ReadlineError::Eof) => return Ok(None),
                Err(ReadlineError::Interrupted) => return Err(Failure::Interrupted),
                Err(error) => {
                    return Err(Failure::Other(format!("can't read the terminal: {error}")));
                }
            }
        }

        // Enter alone gives no line, and is an empty command.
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

/// Tells rustyline how to complete a word, and whether a command is whole.
struct ConsoleHelper {
    vocabulary: Vec<String>,
}

impl Completer for ConsoleHelper {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let (start, words) = complete(&line[..cursor], &self.vocabulary);
        Ok((start, words.into_iter().map(String::from).collect()))
    }
}

impl Validator for ConsoleHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        if is_unfinished(context.input()) {
            Ok(ValidationResult::Incomplete)
        } else {
            Ok(ValidationResult::Valid(None))
        }
    }
}

impl rustyline::hint::Hinter for ConsoleHelper {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for ConsoleHelper {}

impl rustyline::Helper for ConsoleHelper {}
