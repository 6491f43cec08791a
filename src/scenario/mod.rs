//! Users' scenario files, turned into checked, resolved values.

mod ancestry;
mod armies;
pub(crate) mod bestiary;
mod blueprint;
mod built_in;
mod catalogue;
mod creature;
#[cfg(feature = "gui")]
pub(crate) mod draft;
mod expectation;
mod export;
mod export_bestiary;
mod export_war;
mod fingerprint;
mod foe_language;
mod formula_checks;
mod ground;
mod idle_reactions;
mod include;
mod join;
mod key;
pub(crate) mod limits;
mod lineup;
mod load;
mod melee_checks;
mod new_orders;
mod order_reader;
mod order_words;
mod orders;
mod own_rules;
#[cfg(feature = "gui")]
mod placing;
pub(crate) mod priority_list;
pub(crate) mod reserved;
mod resolve;
mod resolve_war;
mod resolved;
mod rewrite;
mod scaling;
mod schema;
mod setting;
mod stored;
mod tables;
pub(crate) mod terrain;
pub(crate) mod toml_file;
mod variation;
mod war_doubts;

pub(crate) use armies::{Armies, Goal, Melee, Regiment, TimeLimit, UNIT_SPEED};
#[cfg(fuzzing)]
pub(crate) use bestiary::parse as parse_bestiary;
pub(crate) use blueprint::{Blueprint, Entry, Overrides};
pub(crate) use built_in::{REPLACED, battle_names, built_in_names, example_names, level_names};
pub(crate) use creature::{Creature, CreatureGroup, Item, ItemId, Source, Template, TemplateId};
pub(crate) use expectation::{Band, Expectation, Measure};
pub(crate) use ground::{GroundKind, GroundLook};
pub(crate) use key::{FormulaText, Key};
pub use lineup::Lineup;
pub(crate) use lineup::{CreatureState, Encounter, FoeGroup, Stage, State};
pub(crate) use load::declarations;
pub(crate) use order_reader::OrderReader;
pub(crate) use orders::{Order, OrderTask, Until};
pub use resolved::Scenario;
pub(crate) use schema::json_schema;
pub(crate) use setting::{Attribute, Owner, Setting, Target};
pub(crate) use stored::StoredScenario;
pub(crate) use terrain::Direction;
