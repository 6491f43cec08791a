//! How one run went, as a row of `sim --each`.

use crate::rules::{DamageSource, Side};
use crate::scenario::Scenario;
use crate::sim::tally::End;
use crate::text::spreadsheet_safe;

#[derive(Clone, Copy, Debug)]
pub(super) struct RunRecord {
    pub run: u64,
    pub end: End,
    pub turns: u32,
    /// Never below 0.
    pub life_left: i32,
    pub foes_beaten: u32,
    /// The array's entry that was fought last.
    pub last_entry: usize,
    /// What that entry's creature had left, and never below 0.
    pub foe_life_left: i32,
    pub killed_by: Option<DamageSource>,
    /// By [`Side`].
    pub life_lost: [u64; 2],
}

impl RunRecord {
    pub const COLUMNS: [&str; 10] = [
        "run",
        "outcome",
        "turns",
        "life_left",
        "foes_beaten",
        "last_foe",
        "foe_life_left",
        "killed_by",
        "dealt",
        "taken",
    ];

    /// Under [`Self::COLUMNS`], and safe for a spreadsheet.
    pub fn cells(&self, scenario: &Scenario) -> [String; 10] {
        let outcome = match self.end {
            End::Won => "won",
            End::Lost => "lost",
            End::Unfinished => "unfinished",
        };
        let killed_by = self
            .killed_by
            .map_or_else(String::new, |source| name_of(source, scenario));
        [
            self.run.to_string(),
            outcome.into(),
            self.turns.to_string(),
            self.life_left.to_string(),
            self.foes_beaten.to_string(),
            spreadsheet_safe(&scenario.array[self.last_entry].creature.name),
            self.foe_life_left.to_string(),
            killed_by,
            self.life_lost[Side::Array as usize].to_string(),
            self.life_lost[Side::Hero as usize].to_string(),
        ]
    }
}

/// No key has brackets, so no move is taken for anything else.
pub(super) fn name_of(source: DamageSource, scenario: &Scenario) -> String {
    let rulebook = scenario.rulebook();
    match source {
        DamageSource::Move(played) => rulebook.rule(played).key.clone(),
        DamageSource::Trigger(id) => format!("{} (trigger)", rulebook.trigger(id).key),
        DamageSource::Poison => "(poison)".into(),
    }
}
