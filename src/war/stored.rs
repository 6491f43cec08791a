//! A saved war, and its file. `docs/compatibility.md` gives the format.

use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::edit::TimedEdit;
use super::formation::Formation;
use super::lives::{CreatureArrival, CreatureDeparture, Lives};
use super::packing::{pack, unpack};
use super::plan::Plan;
use super::state::{WarState, WarSummary};
use super::state_checks::{are_lives, damaged};
use super::war_tables::WarTables;
use super::world::War;
use crate::input::{InputError, SAVED_WAR_OPENING, opening_of, read_bytes};
use crate::scenario::StoredScenario;
use crate::strategy::Strategy;
use crate::text::shortened;

pub(crate) const EXTENSION: &str = "war";
const NEWEST_FORMAT: u32 = 1;
/// It goes up with every change to the course that a war takes.
const ENGINE: u32 = 1;
const MAX_FILE_BYTES: u64 = 4 << 30;

/// A war between two ticks.
pub(crate) struct SavedWar {
    /// Mustered anew, it plays the same war, if it is replayable.
    pub plan: Plan,
    state: WarState,
    lives: Lives,
    checksum: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredWarHead {
    engine: u32,
    is_replayable: bool,
    scenario: StoredScenario,
    /// One for each regiment of heroes.
    strategies: Vec<String>,
    heroes: u64,
    arrays: u64,
    seed: u64,
    formation: Formation,
    edits: Vec<TimedEdit>,
    state: WarSummary,
    checksum: u64,
}

/// The head as JSON, the packed columns, and the packed lives.
type StoredWarParts<'a> = (&'a str, &'a [u8], &'a [u8]);

/// By its opening, or by its extension, so that one which is damaged is refused as what it is.
pub(crate) fn is_saved_war(path: &Path) -> bool {
    let Some(opening) = opening_of(path, SAVED_WAR_OPENING.len()) else {
        return false;
    };
    let is_cut_short =
        SAVED_WAR_OPENING.starts_with(&opening) && path.extension() == Some(EXTENSION.as_ref());
    opening == SAVED_WAR_OPENING || is_cut_short
}

impl SavedWar {
    /// Its plan must have asked for lives.
    pub fn of(war: &mut War) -> Self {
        Self {
            plan: war.plan().clone(),
            state: WarState::of(war),
            lives: war.lives().expect("the plan asked for lives").clone(),
            checksum: war.checksum(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let plan = &self.plan;
        let head = StoredWarHead {
            engine: ENGINE,
            is_replayable: plan.is_replayable,
            scenario: StoredScenario::of(&plan.scenario),
            strategies: plan.strategies().iter().map(Strategy::to_string).collect(),
            heroes: plan.heroes,
            arrays: plan.arrays,
            seed: plan.seed,
            formation: plan.formation,
            edits: plan.edits.clone(),
            state: self.state.summary.clone(),
            checksum: self.checksum,
        };
        let head = serde_json::to_string(&head).expect("every key is text");
        let columns = pack(&self.state.columns);
        let lives = pack(&(&self.lives.arrivals, &self.lives.departures));
        let parts: StoredWarParts = (&head, &columns, &lives);
        seal(&postcard::to_stdvec(&parts).expect("every length is known"))
    }

    pub fn open(path: &Path) -> Result<Self, InputError> {
        let bytes = read_bytes(path, MAX_FILE_BYTES)?;
        Self::from_bytes(&bytes).map_err(|error| error.within(path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, InputError> {
        let parts = postcard::from_bytes::<StoredWarParts>(unseal(bytes)?);
        let (head, columns, lives) = parts.map_err(|_| damaged("it lacks a part"))?;
        let head: StoredWarHead = serde_json::from_str(head)
            .map_err(|error| damaged(shortened(&error.to_string(), 160)))?;
        if !head.edits.is_sorted_by_key(|edit| edit.tick) {
            return Err(damaged("its edits are out of order"));
        }

        let scenario = head.scenario.resolve().map_err(damaged)?;
        let counts = [head.heroes, head.arrays];
        let mut plan = Plan::of_strategy_texts(scenario, &head.strategies, counts, head.seed)
            .map_err(damaged)?;
        plan.formation = head.formation;
        plan.edits = head.edits;
        plan.detail = true;
        plan.lives = true;
        plan.is_replayable = head.is_replayable && head.engine == ENGINE;

        // This refuses a war that is too large, before anything of that size is unpacked.
        let armies = plan.armies()?;
        let max_bytes = plan.memory(&armies).max(MAX_FILE_BYTES / 4);
        let columns =
            unpack(columns, max_bytes).ok_or_else(|| damaged("its creatures can't be read"))?;
        let mut state = WarState {
            summary: head.state,
            columns,
        };
        if head.engine != ENGINE {
            state.columns.ways = None;
        }

        let lives: Option<(Vec<CreatureArrival>, Vec<CreatureDeparture>)> =
            unpack(lives, max_bytes);
        let war_tables = WarTables::new(&plan, &armies);
        let field_size = armies.terrain.size().map(|length| length as usize);
        let lives = lives.filter(|(arrivals, departures)| {
            arrivals.len() == state.summary.ids_given as usize
                && are_lives(&war_tables, field_size, arrivals, departures)
        });
        let (arrivals, departures) = lives.ok_or_else(|| damaged("its lives can't be read"))?;
        Ok(Self {
            plan,
            state,
            lives: Lives::new(arrivals, departures),
            checksum: head.checksum,
        })
    }

    /// The war, ready for its next tick.
    pub fn resume(&self) -> Result<War, InputError> {
        let war = self.state.restore(&self.plan, Some(self.lives.clone()))?;
        if war.census() != self.state.summary.census || war.checksum() != self.checksum {
            return Err(damaged("its creatures aren't as its checksum says"));
        }
        Ok(war)
    }
}

/// Puts the opening, the format and a hash before a body.
pub(super) fn seal(body: &[u8]) -> Vec<u8> {
    let format = NEWEST_FORMAT.to_le_bytes();
    let hash = xxh3_64(body).to_le_bytes();
    [SAVED_WAR_OPENING, &format, &hash, body].concat()
}

pub(super) fn unseal(bytes: &[u8]) -> Result<&[u8], InputError> {
    let cut_short = || damaged("it is cut short");
    let rest = match bytes.strip_prefix(SAVED_WAR_OPENING) {
        Some(rest) => rest,
        None if SAVED_WAR_OPENING.starts_with(bytes) => return Err(cut_short()),
        None => return Err(InputError::new("not a saved war, or a damaged one")),
    };
    let (&format, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (&hash, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
    match u32::from_le_bytes(format) {
        0 => Err(damaged("it names no format")),
        format if format > NEWEST_FORMAT => Err(InputError::new(format!(
            "this war is saved in format {format}, from a newer dwemthy; this one reads up to format {NEWEST_FORMAT}"
        ))),
        _ if u64::from_le_bytes(hash) != xxh3_64(body) => {
            Err(damaged("it is cut short, or some of it has changed"))
        }
        _ => Ok(body),
    }
}
