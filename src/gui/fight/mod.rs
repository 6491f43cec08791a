//! The fight screen.

mod animation;
mod autoplay;
mod cards;
mod console;
mod duel;
mod ending;
mod journal;
mod layout;
mod oracle;
mod plates;
mod script;
mod stage;
mod stepper;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use animation::Animation;
use autoplay::{Autoplay, Gait};
use bevy::prelude::World;
use duel::Duel;

use super::Opening;
use super::action::Kit;
use super::inspector::Inspector;
use super::profile::Feat;
use super::store::Keep;
use crate::battle::{Battle, BattleInternals, Command, Dice, Edit, Outcome, Refusal};
use crate::console::Change;
use crate::odds::Pilot;
use crate::rules::Move;
use crate::rules::dice::fresh_seed;
use crate::save::Save;
use crate::scenario::Scenario;
use crate::strategy::Strategy;

/// The recorded win over the Dragon, as `farmer` plays it.
const DRAGON_DICE: Dice = Dice::Seeded { seed: 1, run: 482 };

/// What the player can ask of a fight. Each takes over from whatever was driving it.
#[derive(Clone)]
pub(super) enum Order {
    Play(Move),
    Edit(Box<Edit>),
    /// Goes to just after so many commands.
    Seek(u64),
    /// Goes to just before the move that follows so many turns.
    SeekTurn(u64),
    Retry,
    Autoplay(Gait),
    Script(String),
    /// Runs one system, opening a turn with this move if none is open.
    StepSystem(Move),
}

/// The tool that fills the lower part of the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dock {
    Inspector,
    Console,
}

pub(super) struct Fight {
    duel: Duel,
    animation: Animation,
    oracle: oracle::Oracle,
    autoplay: Autoplay,
    console: console::ConsolePanel,
    /// Lines typed while another was running.
    waiting_lines: VecDeque<String>,
    inspector: Inspector,
    stepper: stepper::Stepper,
    timeline: journal::Timeline,
    held_key: cards::HeldKey,
    dock: Option<Dock>,
    shows_autoplay: bool,
    /// A fight that was opened to be watched is not the player's until they touch it.
    is_spectacle: bool,
    saved_revision: u64,
    credited_revision: u64,
}

impl Fight {
    pub fn new(world: &mut World, opening: &Opening, pilot: Option<Pilot>) -> Self {
        let duel = match opening {
            Opening::Fresh(scenario, dice) => Duel::start(world, scenario.clone(), dice.clone()),
            Opening::Save(save) => {
                let mut duel = Duel::start(world, save.scenario.clone(), save.dice.clone());
                duel.load(world, &save.record);
                duel.marks = save.marks;
                duel
            }
        };
        Self {
            saved_revision: duel.revision,
            credited_revision: duel.revision,
            duel,
            shows_autoplay: pilot.is_some(),
            is_spectacle: pilot.is_some(),
            autoplay: Autoplay::new(pilot),
            animation: Animation::default(),
            oracle: oracle::Oracle::default(),
            console: console::ConsolePanel::default(),
            waiting_lines: VecDeque::new(),
            inspector: Inspector::default(),
            stepper: stepper::Stepper::default(),
            timeline: journal::Timeline::default(),
            held_key: cards::HeldKey::default(),
            dock: None,
        }
    }

    pub fn the_dragon_falls(world: &mut World) -> Self {
        let classic = Scenario::built_in("classic").expect("classic is built in");
        let farmer = Strategy::parse("farmer", &classic).expect("farmer plays classic");
        let mut fight = Self::new(world, &Opening::Fresh(classic.into(), DRAGON_DICE), Some(farmer.into()));
        fight.autoplay.gait = Gait::Showing;
        fight
    }

    /// Starts over, and keeps the tools as they are.
    pub fn restart(&mut self, world: &mut World, scenario: Arc<Scenario>, dice: Dice) {
        self.console.stop();
        self.autoplay.reset();
        self.animation = Animation::default();
        let _ = self.duel.change(world, Change::Start(scenario, dice));
    }

    pub fn obey(&mut self, order: Order, world: &mut World, kit: &mut Kit) {
        match &order {
            Order::Script(line) if line.is_empty() => {}
            Order::Script(_) => self.autoplay.gait = Gait::Paused,
            _ => {
                self.autoplay.gait = Gait::Paused;
                self.console.stop();
                self.waiting_lines.clear();
            }
        }
        self.is_spectacle &= !matches!(order, Order::Play(_) | Order::Edit(_) | Order::Retry);
        let is_edit = matches!(order, Order::Edit(_));
        match self.carry_out(order, world) {
            Err(refusal) => kit.notices.error(refusal),
            // An edit that works answers the complaints about those that didn't.
            Ok(()) if is_edit => _ = kit.notices.dismiss_errors(),
            Ok(()) => {}
        }
        self.animate(world, kit);
    }

    fn carry_out(&mut self, order: Order, world: &mut World) -> Result<(), Refusal> {
        if !matches!(order, Order::StepSystem(_)) {
            while self.duel.is_mid_turn() {
                self.stepper.step(world, &mut self.duel)?;
            }
        }
        if !matches!(order, Order::Play(_) | Order::Autoplay(_)) {
            self.animation = Animation::default();
        }
        // Best play was solved from a moment that these leave behind.
        if matches!(order, Order::Edit(_) | Order::Seek(_) | Order::SeekTurn(_)) {
            self.autoplay.reset();
        }
        match order {
            Order::Play(choice) if world.can_play(choice) => self.duel.apply(world, &Command::Play(choice))?,
            Order::StepSystem(choice) if self.duel.is_mid_turn() || world.can_play(choice) => {
                if !self.duel.is_mid_turn() {
                    self.stepper.begin();
                    self.duel.open_turn(world, choice)?;
                }
                self.stepper.step(world, &mut self.duel)?;
            }
            Order::Play(_) | Order::StepSystem(_) => {}
            Order::Edit(edit) => self.duel.apply(world, &Command::Edit(edit))?,
            Order::Seek(commands) => self.duel.seek(world, commands),
            Order::SeekTurn(turns) => self.duel.seek(world, turns + world.ledger().record.edits() as u64),
            Order::Retry => {
                self.restart(world, world.cast().scenario.clone(), Dice::Seeded { seed: fresh_seed(), run: 0 })
            }
            Order::Autoplay(gait) => self.autoplay.set_gait(gait),
            Order::Script(line) => self.waiting_lines.push_back(line),
        }
        Ok(())
    }

    fn animate(&mut self, world: &World, kit: &Kit) {
        if let Some((played, tempo)) = self.duel.played.take().zip(self.autoplay.tempo()) {
            let tempo = if kit.settings.reduce_motion { f64::INFINITY } else { tempo };
            self.animation = Animation::new(&played, world.happenings(), world.cast(), kit.now, tempo);
        }
    }

    pub fn update(&mut self, world: &mut World, kit: &mut Kit, is_shown: bool) {
        if !is_shown {
            self.autoplay.gait = Gait::Paused;
            self.console.stop();
        }
        let (revision, basis) = (self.duel.revision, self.duel.basis.clone());
        if !self.console.is_running()
            && let Some(line) = self.waiting_lines.pop_front()
        {
            self.console.run(line, world);
        }
        self.console.update(world, &mut self.duel, kit);
        if !Arc::ptr_eq(&basis, &self.duel.basis) {
            self.autoplay.reset();
        }
        self.autoplay.update(world, &mut self.duel, kit);
        if self.duel.revision != revision {
            self.animation = Animation::default();
            self.animate(world, kit);
        }
        if is_shown {
            self.oracle.update(world, &self.duel, kit.settings.hints, &mut kit.pace);
            self.duel.marks.hinted |= kit.settings.hints && self.oracle.hints.is_some();
        }
    }

    /// The fight as a save, unless a turn is half played.
    pub fn save(&self, world: &World) -> Option<Save> {
        (!self.duel.is_mid_turn()).then(|| Save::of(world, self.duel.marks))
    }

    pub fn is_under_way(&self, world: &World) -> bool {
        !self.is_spectacle && world.ledger().record.len() > 0 && !world.status().is_over()
    }

    pub fn is_unsaved(&self) -> bool {
        self.duel.revision != self.saved_revision && !self.is_spectacle && !self.duel.is_mid_turn()
    }

    pub fn take_unsaved(&mut self, world: &World) -> Option<Keep> {
        let save = self.save(world).filter(|_| self.is_unsaved())?;
        self.saved_revision = self.duel.revision;
        Some(if world.status().is_over() { Keep::Nothing } else { Keep::Fight(save) })
    }

    /// A win that counts, once.
    pub fn take_feat(&mut self, world: &World) -> Option<Feat> {
        let is_new = std::mem::replace(&mut self.credited_revision, self.duel.revision) != self.duel.revision;
        let status = world.status();
        let counts =
            is_new && status.outcome == Some(Outcome::Won) && world.ledger().record.edits() == 0 && !self.is_spectacle;
        counts.then_some(Feat { turns: status.turns, life: status.hero_stats.life, marks: self.duel.marks })
    }

    pub fn export_table(&mut self, path: PathBuf) {
        self.inspector.lens().export(path);
    }
}
