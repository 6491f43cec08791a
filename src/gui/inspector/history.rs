//! What a duel has been through: each creature's turns, who harmed whom, and each system's time.

use std::collections::BTreeMap;

use bevy::prelude::World;

use super::timings::Timings;
use crate::battle::{
    BattleInternals, Command, CreatureId, Happening, Identity, Life, Refusal, Roster, Status,
};
use crate::gui::look::chart::ThinnedSeries;
use crate::gui::platform::clock::Stopwatch;
use crate::gui::shared::life_changes::{TrackedHappening, steps};
use crate::plain_turn::Harm;
use crate::rules::{DamageSource, Move, Side};
use crate::scenario::State;
use crate::war::DamageLedger;

/// Past this many creatures, the foes that fell first are forgotten.
const MAX_CREATURES_REMEMBERED: usize = 2_000;

#[derive(Default)]
pub struct DuelHistory {
    creatures: BTreeMap<CreatureId, ThinnedSeries<CreatureSample>>,
    pub(super) ledger: DamageLedger,
    pub(super) timings: Timings,
    /// Timing a turn slows it, so it is done only while somebody looks.
    pub is_timing: bool,
}

/// A creature after a turn. All but life are totals.
#[derive(Clone, Copy, Default)]
pub struct CreatureSample {
    pub time: u64,
    pub life: i32,
    pub dealt: u64,
    pub taken: u64,
    pub magick: u64,
}

impl CreatureSample {
    /// With no totals yet.
    pub fn first(time: u64, life: i32) -> Self {
        Self {
            time,
            life,
            ..Self::default()
        }
    }

    /// Adds one happening to the totals of `creature`.
    fn add(&mut self, step: &TrackedHappening, creature: Identity, hero: Identity) {
        let (changed, change) = step.life;
        let amount = u64::from(change.unsigned_abs());
        if is_harm(step.happening) {
            let attacker = if changed == hero { step.foe } else { hero };
            if attacker == creature {
                self.dealt += amount;
            }
            if changed == creature {
                self.taken += amount;
            }
        } else if matches!(step.happening, Happening::Magick(..)) && changed == creature {
            self.magick += amount;
        }
    }
}

impl DuelHistory {
    pub(super) fn samples_of(&self, id: CreatureId) -> &[CreatureSample] {
        self.creatures.get(&id).map_or(&[], ThinnedSeries::samples)
    }

    /// Applies a command, and times a turn's systems if that is wanted.
    pub fn apply(
        &mut self,
        world: &mut World,
        command: &Command,
        turn: u64,
    ) -> Result<(), Refusal> {
        match *command {
            Command::Play(choice) if self.is_timing => self.play_timed(world, choice, turn),
            _ => world.apply(command),
        }
    }

    fn play_timed(&mut self, world: &mut World, choice: Move, turn: u64) -> Result<(), Refusal> {
        world.open_turn(choice)?;
        let mut systems = Vec::new();
        while world.ledger().next_system.is_some() {
            let started = Stopwatch::start();
            if let Some(name) = world.step_system()? {
                systems.push((name, started.elapsed()));
            }
        }
        self.timings.note_turn(turn, systems);
        Ok(())
    }

    /// To be called after a turn. `before` and `state` are from before it.
    pub fn note_turn(&mut self, world: &World, before: &Status, state: &State, choice: Move) {
        let steps: Vec<TrackedHappening> =
            steps(world.happenings(), (before, state), world.cast()).collect();
        self.note_harm(world, &steps, before.hero, state, choice);

        let mut involved = vec![
            (before.hero, before.hero_stats.life),
            (before.foe, before.foe_stats.life),
        ];
        if let Some(next_foe) = steps.iter().find_map(emerged_foe) {
            involved.push((next_foe, life_of(world, next_foe)));
        }

        for (creature, life_before) in involved {
            let series = self.creatures.entry(creature.id).or_default();
            if series.samples().is_empty() {
                series.push(CreatureSample::first(before.turns, life_before));
            }

            let mut sample = *series.samples().last().expect("one was pushed");
            sample.time = before.turns + 1;
            sample.life = life_of(world, creature);
            for step in &steps {
                sample.add(step, creature, before.hero);
            }
            series.push(sample);
        }

        if self.creatures.len() > MAX_CREATURES_REMEMBERED
            && let Some(&first_foe) = self.creatures.keys().nth(1)
        {
            self.creatures.remove(&first_foe);
        }
    }

    /// As a war counts it: a loss is no more than its victim had.
    fn note_harm(
        &mut self,
        world: &World,
        steps: &[TrackedHappening],
        hero: Identity,
        state: &State,
        choice: Move,
    ) {
        // Both are by side.
        let mut lives = [state.hero.life, state.foe.life];
        let mut last_moves = [choice, Move::Retaliate];

        for step in steps {
            let (changed, change) = step.life;
            let victim = changed.side();
            let life_before = lives[victim as usize];
            lives[victim as usize] = life_before.saturating_add(change);

            match step.happening {
                Happening::Acted(user, played, _) => last_moves[user.side() as usize] = played,
                Happening::Emerged(next_foe) => {
                    lives[Side::Array as usize] =
                        world.cast().creature(next_foe.cast_id).stats.life;
                }
                happening if is_harm(happening) => {
                    let by = match (happening, step.trigger) {
                        (Happening::Bitten(..), _) => DamageSource::Poison,
                        (_, Some(trigger)) => DamageSource::Trigger(trigger),
                        (_, None) => DamageSource::Move(last_moves[victim.other() as usize]),
                    };
                    let harm = Harm {
                        victim,
                        by,
                        place: 0,
                        loss: (-change).min(life_before).max(0),
                        is_fatal: life_before > 0 && life_before <= -change,
                        hero_life: lives[Side::Hero as usize],
                    };
                    self.ledger.record([hero.cast_id, step.foe.cast_id], harm);
                }
                _ => {}
            }
        }
    }
}

fn is_harm(happening: Happening) -> bool {
    matches!(
        happening,
        Happening::Hit(_) | Happening::Retaliated(_) | Happening::Bitten(..)
    )
}

fn emerged_foe(step: &TrackedHappening) -> Option<Identity> {
    match step.happening {
        Happening::Emerged(foe) => Some(foe),
        _ => None,
    }
}

/// An outside inspector may have despawned the creature, which then has none.
fn life_of(world: &World, creature: Identity) -> i32 {
    let life = Roster::find(world, creature.id).and_then(|creature| creature.get::<Life>());
    life.map_or(0, |life| life.0)
}
