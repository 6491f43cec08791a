//! What each creature has been through, for its plots.

use std::collections::BTreeMap;

use bevy::prelude::World;

use crate::battle::{BattleInternals, CreatureId, Happening, Identity, Life, Roster, Status};
use crate::gui::look::chart::Series;
use crate::gui::shared::life_changes::{Step, steps};
use crate::scenario::State;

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
pub struct History(BTreeMap<CreatureId, Series<Sample>>);

impl History {
    pub fn of(&self, id: CreatureId) -> &[Sample] {
        self.0.get(&id).map_or(&[], Series::samples)
    }

    pub fn note_turn(&mut self, world: &World, before: &Status, state: &State) {
        let happenings = world.happenings();
        let emerged = happenings
            .iter()
            .find_map(|happening| if let Happening::Emerged(who) = happening { Some(*who) } else { None });
        let (hero, struck) = (before.hero, before.foe);
        let life = |who: Identity| {
            Roster::find(world, who.id).and_then(|creature| creature.get::<Life>()).map_or(0, |life| life.0)
        };
        let involved = [(hero, before.hero_stats.life), (struck, before.foe_stats.life)]
            .into_iter()
            .chain(emerged.map(|who| (who, life(who))));
        for (who, life_before) in involved {
            let series = self.0.entry(who.id).or_default();
            if series.samples().is_empty() {
                series.push(Sample { time: before.turns, life: life_before, ..Sample::default() });
            }
            let mut sample = Sample {
                time: before.turns + 1,
                life: life(who),
                ..series.samples().last().copied().unwrap_or_default()
            };
            for Step { happening, foe, life: (whose, change) } in steps(happenings, (before, state), world.cast()) {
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
        if self.0.len() > REMEMBERED
            && let Some(&first_foe) = self.0.keys().nth(1)
        {
            self.0.remove(&first_foe);
        }
    }
}
