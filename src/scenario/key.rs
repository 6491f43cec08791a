//! Words and formulas from a user's file, which remember where they were written.

use serde::{Deserialize, Serialize};

use crate::input::{InputError, Spot, normalised};
use crate::rules::formula::{Formula, FormulaError, Vocabulary, check_not_a_range};

/// A key, and where it was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Key {
    pub text: String,
    #[serde(skip)]
    pub spot: Spot,
}

impl Key {
    pub fn at(spot: Spot, text: &str) -> Self {
        Self {
            text: normalised(text),
            spot,
        }
    }

    pub fn new(text: &str) -> Self {
        Self::at(Spot::Unknown, text)
    }

    pub fn fault(&self, cause: impl Into<String>) -> InputError {
        InputError::at(self.spot, cause)
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// A formula as it was written, and where its first character stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct FormulaText {
    pub text: String,
    #[serde(skip)]
    pub spot: Spot,
}

impl FormulaText {
    pub fn new(text: impl ToString) -> Self {
        Self {
            text: text.to_string(),
            spot: Spot::Unknown,
        }
    }

    /// `what` names the formula in a message.
    pub fn parse(&self, what: &str, vocabulary: Vocabulary) -> Result<Formula, InputError> {
        Formula::parse(&self.text, vocabulary).map_err(|error| self.fault(what, error))
    }

    pub fn check_not_a_range(&self, what: &str) -> Result<(), InputError> {
        check_not_a_range(&self.text).map_err(|error| self.fault(what, error))
    }

    fn fault(&self, what: &str, error: FormulaError) -> InputError {
        let spot = self.spot.after(&self.text[..error.offset]);
        InputError::at(spot, format!("in {what}, {}", error.cause))
    }
}

impl PartialEq for FormulaText {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}
