//! Turns a table of monsters that was made for some other game into a fair fight: `new --from`.
//!
//! | Step | File |
//! |---|---|
//! | find the header, and measure columns | `table`, `column` |
//! | guess which column holds what | `titles`, `keys`, `fight_columns` |
//! | choose the formulas of an attack | `design`, `hit_rule`, `damage_rule`, `fight_values` |
//! | size the hero and the loot, by playing | `balance` |
//! | write the file | `scenario_text` |
//!
//! `imported` takes these steps in turn.

mod balance;
mod column;
mod damage_rule;
mod design;

mod fight_columns;
mod fight_values;
mod hit_rule;
mod imported;
mod keys;
mod scenario_text;
mod table;
mod titles;

pub(crate) use imported::ImportedScenario;
pub(crate) use table::TableChoice;
