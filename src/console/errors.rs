//! Rhai's errors, in the console's words.

use rhai::EvalAltResult;

use super::watchdog::{MAX_CALL_DEPTH, ScriptStop};
use crate::input::{InputError, Spot, curly_quote_hint, unknown};
use crate::text::{grouped, shortened};

/// `vocabulary` holds the words that a misspelt one may have been meant for.
pub(super) fn explain(
    error: &EvalAltResult,
    stop_reason: Option<ScriptStop>,
    code: &str,
    vocabulary: &[String],
) -> InputError {
    let error = error.unwrap_inner();
    let cause = match stop_reason {
        Some(reason) => reason.to_string(),
        None => cause_of(error, code, vocabulary),
    };
    match error.position().line() {
        Some(line) if code.contains('\n') => InputError::at(Spot::Line(line as u32), cause),
        _ => InputError::new(cause),
    }
}

fn cause_of(error: &EvalAltResult, code: &str, vocabulary: &[String]) -> String {
    match error {
        EvalAltResult::ErrorStackOverflow(_) => format!(
            "the script was stopped: its recursion is deeper than the limit of {} calls",
            grouped(MAX_CALL_DEPTH)
        ),
        EvalAltResult::ErrorDataTooLarge(what, _) => {
            format!(
                "the script was stopped: {} is past its limit",
                what.to_lowercase()
            )
        }
        EvalAltResult::ErrorVariableNotFound(name, _) => {
            unknown("move or name", name, vocabulary.iter().map(String::as_str))
        }
        EvalAltResult::ErrorFunctionNotFound(signature, _) => {
            no_such_function(signature, vocabulary)
        }
        EvalAltResult::ErrorNonPureMethodCallOnConstant(method, _)
            if let Some(property) = method.strip_prefix("set$") =>
        {
            format!("{} is read-only", shortened(property, 60))
        }
        EvalAltResult::ErrorRuntime(thrown, _) => shortened(&thrown.to_string(), 300),
        EvalAltResult::ErrorParsing(cause, position) => {
            let line = position.line().and_then(|line| code.lines().nth(line - 1));
            match line.and_then(curly_quote_hint) {
                Some(hint) => format!("syntax error: {hint}"),
                None => format!("syntax error: {}", shortened(&cause.to_string(), 160)),
            }
        }
        other => shortened(before(&other.to_string(), " (line "), 200),
    }
}

/// `signature` is such as `undo (bool)`.
fn no_such_function(signature: &str, vocabulary: &[String]) -> String {
    let name = before(signature, " ");
    let is_operator = !name.starts_with(char::is_alphabetic);
    if is_operator || vocabulary.iter().any(|word| word == name) {
        format!(
            "there is no {}; help lists what there is",
            shortened(signature, 100)
        )
    } else {
        unknown("function", name, vocabulary.iter().map(String::as_str))
    }
}

/// The text up to a separator, or all of it.
fn before<'a>(text: &'a str, separator: &str) -> &'a str {
    text.split_once(separator).map_or(text, |(start, _)| start)
}
