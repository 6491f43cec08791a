//! What each creature has been through, for its plots.

use std::collections::BTreeMap;

use bevy::prelude::World;

use crate::battle::{BattleInternals, CreatureId, Happening, Identity, Life, Roster, Status};
use crate::gui::look::chart::Series;
use crate::rules::turn::magick_gain;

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

    pub fn note_turn(&mut self, world: &World, before: &Status) {
        let happenings = world.happenings();
        let emerged = happenings
            .iter()
            .find_map(|happening| if let Happening::Emerged(who) = happening { Some(*who) } else { None });
        let (hero, struck, striker) = (before.hero, before.foe, emerged.unwrap_or(before.foe));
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
            for &happening in happenings {
                let (from, to, damage) = match happening {
                    Happening::Hit(damage) => (hero, struck, damage as u64),
                    Happening::Retaliated(damage) => (striker, hero, damage as u64),
                    Happening::Magick(lucky, power) if lucky == who => {
                        sample.magick += magick_gain(power) as u64;
                        continue;
                    }
                    _ => continue,
                };
                sample.dealt += if from == who { damage } else { 0 };
                sample.taken += if to == who { damage } else { 0 };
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
