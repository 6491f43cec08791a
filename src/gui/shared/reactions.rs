//! What a move does beyond one plain blow, in a few words.

use crate::rules::exchange::Opponents;
use crate::rules::outcomes::Attempt;
use crate::text::shortened;

const LONGEST_NAME: usize = 16;

/// Its blows, whether it is quick, and the triggers that it may set off.
pub fn describe_reactions(opponents: Opponents, attempt: &Attempt) -> Vec<String> {
    let rulebook = opponents.rulebook;
    let mut words = Vec::new();
    if let blows @ 2.. = rulebook.rule(attempt.id).times {
        words.push(format!("{blows} blows"));
    }
    if attempt.is_quick() {
        words.push("quick".into());
    }

    let triggers = opponents.set_off_by(attempt);
    let names: Vec<String> = triggers
        .map(|due| shortened(&rulebook.trigger(due.id).name, LONGEST_NAME))
        .collect();
    if !names.is_empty() {
        words.push(format!("may set off {}", names.join(" and ")));
    }
    words
}
