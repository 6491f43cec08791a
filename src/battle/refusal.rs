//! Why a command changed nothing.

/// Why a command changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// A won fight takes no more moves.
    #[error("The fight is already won; the array is empty.")]
    AlreadyWon,
    /// Scripted dice ran out, or gave a roll out of range.
    #[error("{0}")]
    BadRoll(String),
    /// The command breaks a limit, or names something that isn't there.
    #[error("{0}")]
    Invalid(String),
}
