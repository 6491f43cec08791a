//! What a duel has been through: each creature's turns, who harmed whom, and each system's time.

use std::collections::BTreeMap;

use bevy::prelude::World;

use super::timings::Timings;
use crate::battle::{
    BattleInternals, Command, CreatureId, Happening, Identity, Life, Refusal, Roster, Status,
};
use crate::gui::look::chart::Series;
use crate::gui::platform::clock::Stopwatch;
use crate::gui::shared::life_changes::{Step, steps};
use crate::plain_turn::Harm;
use crate::rules::{Move, Side};
use crate::scenario::State;
use crate::war::Ledger;

/// Past this many creatures, those that fell first are forgotten.
const REMEMBERED: usize = 2_000;

/// A creature after a turn. All but life are totals.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub time: u64,
    pub life: i32,
    pub dealt: u64,
    pub taken: u64,
    pub magick: u64,
}

#[derive(Default)]
pub struct History {
    creatures: BTreeMap<CreatureId, Series<Sample>>,
    pub(super) ledger: Ledger,
    pub(super) timings: Timings,
    /// Timing a turn slows it, so it is done only while somebody looks.
    pub is_timing: bool,
}

impl History {
    pub fn of(&self, id: CreatureId) -> &[Sample] {
        self.creatures.get(&id).map_or(&[], Series::samples)
    }

    /// Applies a command, and times a turn's systems if that is wanted.
    pub fn apply(
        &mut self,
        world: &mut World,
        command: &Command,
        turn: u64,
    ) -> Result<(), Refusal> {
        let (&Command::Play(choice), true) = (command, self.is_timing) else {
            return world.apply(command);
        };
        world.open_turn(choice)?;
        let mut systems = Vec::new();
        while world.ledger().next_system.is_some() {
            let started = Stopwatch::start();
            systems.extend(world.step_system()?.map(|name| (name, started.elapsed())));
        }
        self.timings.note_turn(turn, systems);
        Ok(())
    }

    /// As a war counts them: a loss is no more than its victim had.
    fn note_harm(&mut self, world: &World, before: &Status, state: &State, choice: Move) {
        let (mut lives, mut moves) = ([state.hero.life, state.foe.life], [choice, Move::Retaliate]);
        for Step {
            happening,
            foe,
            life: (whose, change),
        } in steps(world.happenings(), (before, state), world.cast())
        {
            let (victim, had) = (whose.side(), lives[whose.side() as usize]);
            lives[victim as usize] = had.saturating_add(change);
            match happening {
                Happening::Acted(user, id, _) => moves[user.side() as usize] = id,
                Happening::Emerged(next) => {
                    lives[Side::Array as usize] = world.cast().role(next.role).stats.life
                }
                Happening::Hit(_) | Happening::Retaliated(_) | Happening::Bitten(..) => {
                    let by = Some(moves[victim.other() as usize])
                        .filter(|_| !matches!(happening, Happening::Bitten(..)));
                    let harm = Harm {
                        victim,
                        by,
                        place: 0,
                        loss: (-change).min(had).max(0),
                        is_fatal: had > 0 && had <= -change,
                        hero_life: lives[Side::Hero as usize],
                    };
                    self.ledger.record([before.hero.role, foe.role], harm);
                }
                _ => {}
            }
        }
    }

    pub fn note_turn(&mut self, world: &World, before: &Status, state: &State, choice: Move) {
        self.note_harm(world, before, state, choice);
        let happenings = world.happenings();
        let emerged = happenings.iter().find_map(|happening| {
            if let Happening::Emerged(who) = happening {
                Some(*who)
            } else {
                None
            }
        });
        let (hero, struck) = (before.hero, before.foe);
        let life = |who: Identity| {
            Roster::find(world, who.id)
                .and_then(|creature| creature.get::<Life>())
                .map_or(0, |life| life.0)
        };
        let involved = [
            (hero, before.hero_stats.life),
            (struck, before.foe_stats.life),
        ]
        .into_iter()
        .chain(emerged.map(|who| (who, life(who))));
        for (who, life_before) in involved {
            let series = self.creatures.entry(who.id).or_default();
            if series.samples().is_empty() {
                series.push(Sample {
                    time: before.turns,
                    life: life_before,
                    ..Sample::default()
                });
            }
            let mut sample = Sample {
                time: before.turns + 1,
                life: life(who),
                ..series.samples().last().copied().unwrap_or_default()
            };
            for Step {
                happening,
                foe,
                life: (whose, change),
            } in steps(happenings, (before, state), world.cast())
            {
                let amount = u64::from(change.unsigned_abs());
                match happening {
                    Happening::Magick(..) if whose == who => sample.magick += amount,
                    Happening::Hit(_) | Happening::Retaliated(_) | Happening::Bitten(..) => {
                        let dealer = if whose == hero { foe } else { hero };
                        sample.dealt += if dealer == who { amount } else { 0 };
                        sample.taken += if whose == who { amount } else { 0 };
                    }
                    _ => {}
                }
            }
            series.push(sample);
        }
        if self.creatures.len() > REMEMBERED
            && let Some(&first_foe) = self.creatures.keys().nth(1)
        {
            self.creatures.remove(&first_foe);
        }
    }
}
