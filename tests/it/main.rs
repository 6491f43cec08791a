//! The integration tests, in one binary, since each binary links Bevy.

mod armies;
mod battle;
mod battles;
mod bench;
mod bestiary;
mod broken_input;
mod campaign;
mod console;
mod crowds;
mod docs;
mod expedition;
mod formulas;
mod hints;
mod import;
mod include;
mod kept_saves;
mod lab;
mod layers;
#[cfg(target_os = "linux")]
mod memory;
mod odds;
mod one_move;
mod open_turn;
mod optimize;
mod outputs;
mod own_engines;
mod own_moves;
mod pipes;
mod play;
mod questions;
mod random;
mod random_rules;
#[cfg(unix)]
mod reactions;
mod remote;
mod rewriting;
mod saves;
mod scenarios;
#[cfg(unix)]
mod signals;
mod sim;
mod stalemates;
mod support;
mod tables;
mod tactics;
mod tactics_keys;
#[cfg(unix)]
mod terminal;
mod verify;
mod war;
mod war_experiments;
mod war_plans;
mod war_plugin;
mod war_saves;
mod warnings;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;
mod workbooks;
