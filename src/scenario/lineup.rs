//! A fight as plain numbers, which is what the engines outside the ECS work from.

use std::sync::Arc;

use super::creature::TemplateId;
use crate::rules::exchange::Opponents;
use crate::rules::outcomes::Attempt;
use crate::rules::{
    Bonus, Move, Profile, Rulebook, Side, Stats, TraitGain, TraitValue, TriggerList, Vitals,
};

/// A creature at some moment of a fight, reduced to what decides it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CreatureState {
    pub vitals: Vitals<i32>,
    pub profile: Arc<Profile>,
    /// What a percentage in a strategy is of.
    pub start_life: i32,
    /// Where a foe is in its pattern.
    pub place: usize,
}

impl CreatureState {
    /// The hero, after taking a foe's cargo.
    pub fn take_loot(&mut self, from: &FoeGroup) {
        self.vitals = self.vitals.boosted(from.loot);
        if from.has_gains() {
            from.add_gains(&mut Arc::make_mut(&mut self.profile).traits);
        }
        if !from.triggers.is_empty() {
            from.add_triggers(&mut Arc::make_mut(&mut self.profile).triggers);
        }
    }
}

/// Like foes in a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FoeGroup {
    pub foe: CreatureState,
    pub kind: TemplateId,
    pub loot: Bonus,
    /// What the loot adds to each trait.
    pub gains: Arc<[TraitGain]>,
    /// Those that the loot gives.
    pub triggers: TriggerList,
    pub count: u32,
}

impl FoeGroup {
    /// Whether its foes are the same as the other's, however many there are.
    fn is_like(&self, other: &Self) -> bool {
        self.foe == other.foe
            && self.kind == other.kind
            && self.loot == other.loot
            && self.gains == other.gains
            && self.triggers == other.triggers
    }

    pub fn has_gains(&self) -> bool {
        self.gains.iter().any(|&gain| gain != TraitGain::NONE)
    }

    /// Adds its loot to the hero's traits.
    pub fn add_gains(&self, traits: &mut [TraitValue]) {
        for (value, gain) in traits.iter_mut().zip(&*self.gains) {
            value.number = gain.applied_to(value.number);
        }
    }

    /// Adds its loot to the hero's triggers.
    pub fn add_triggers(&self, triggers: &mut TriggerList) {
        triggers.add(&self.triggers);
    }

    pub fn classic_foe(&self) -> StageFoe {
        StageFoe {
            kind: self.kind,
            stats: self.foe.vitals.stats(),
            loot: self.loot,
            start_life: self.foe.start_life,
        }
    }
}

/// A fight from some moment on, as plain numbers: what the simulator and the solver work from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineup {
    pub(crate) rulebook: Arc<Rulebook>,
    pub(crate) hero: CreatureState,
    pub(crate) foe_groups: Vec<FoeGroup>,
    /// How many foes fell before this moment.
    pub(crate) fallen: u32,
}

/// The fight against one foe. Loot is fixed, so the hero's stats and traits are known in advance;
/// its life and bombs here are what it would have if it had lost none.
#[derive(Clone, Debug)]
pub(crate) struct Encounter {
    /// 1 for the array's first creature.
    pub index: i32,
    pub hero: CreatureState,
    pub foe_group: FoeGroup,
}

impl Encounter {
    pub fn opponents<'a>(&'a self, rulebook: &'a Rulebook) -> Opponents<'a> {
        Opponents {
            rulebook,
            profiles: [&self.hero.profile, &self.foe_group.foe.profile],
        }
    }

    /// One side's move on the other, with both as they meet.
    pub fn opening<'a>(&'a self, rulebook: &'a Rulebook, side: Side, id: Move) -> Attempt<'a> {
        let vitals = [&self.hero.vitals, &self.foe_group.foe.vitals];
        self.opponents(rulebook).attempt(side, id, vitals)
    }
}

/// All that the hand-written engines need of a foe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StageFoe {
    pub kind: TemplateId,
    pub stats: Stats,
    pub loot: Bonus,
    pub start_life: i32,
}

/// Likewise of an [`Encounter`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stage {
    pub index: i32,
    pub hero: Stats,
    pub hero_start_life: i32,
    pub foe: StageFoe,
}

impl Lineup {
    pub(crate) fn new(
        rulebook: Arc<Rulebook>,
        hero: CreatureState,
        fallen: u32,
        foes: impl Iterator<Item = FoeGroup>,
    ) -> Self {
        let mut foe_groups: Vec<FoeGroup> = Vec::new();
        for foe_group in foes {
            match foe_groups.last_mut() {
                Some(last) if last.is_like(&foe_group) => last.count += foe_group.count,
                _ => foe_groups.push(foe_group),
            }
        }
        Self {
            rulebook,
            hero,
            foe_groups,
            fallen,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.foe_groups
            .iter()
            .map(|foe_group| foe_group.count as usize)
            .sum()
    }

    fn foes(&self) -> impl Iterator<Item = (&FoeGroup, i32)> {
        let foes = self
            .foe_groups
            .iter()
            .flat_map(|foe_group| std::iter::repeat_n(foe_group, foe_group.count as usize));
        foes.zip(self.fallen as i32 + 1..)
    }

    pub(crate) fn encounters(&self) -> impl Iterator<Item = Encounter> {
        self.foes()
            .scan(self.hero.clone(), |hero, (foe_group, index)| {
                let encounter = Encounter {
                    index,
                    hero: hero.clone(),
                    foe_group: foe_group.clone(),
                };
                hero.take_loot(foe_group);
                Some(encounter)
            })
    }

    pub(crate) fn stages(&self) -> impl Iterator<Item = Stage> {
        self.foes()
            .scan(self.hero.vitals.stats(), |hero, (foe_group, index)| {
                let stage = Stage {
                    index,
                    hero: *hero,
                    hero_start_life: self.hero.start_life,
                    foe: foe_group.classic_foe(),
                };
                *hero = hero.boosted(foe_group.loot);
                Some(stage)
            })
    }

    /// Whether its [`Stage`]s say all that there is to say, though its file may have rules that nobody here uses.
    pub(crate) fn plays_as_classic(&self) -> bool {
        let is_plain = |creature: &CreatureState, side: Side| {
            let stats = creature.vitals.stats();
            let profile = &creature.profile;
            profile.has_usual_moves()
                && !profile.reacts()
                && creature.vitals == Vitals::of(&stats)
                && profile
                    .check(&stats, creature.vitals.max_life, side)
                    .is_ok()
        };
        self.rulebook.magick
            && is_plain(&self.hero, Side::Hero)
            && self.foe_groups.iter().all(|foe_group| {
                is_plain(&foe_group.foe, Side::Array) && foe_group.triggers.is_empty()
            })
    }

    /// The start of its next turn.
    pub(crate) fn state(&self) -> Option<State> {
        let foe = &self.foe_groups.first()?.foe;
        Some(State {
            foe_index: self.fallen as i32 + 1,
            hero: self.hero.vitals,
            foe: foe.vitals,
            place: foe.place,
        })
    }
}

/// The start of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct State {
    /// 1 for the array's first creature.
    pub foe_index: i32,
    pub hero: Vitals<i32>,
    pub foe: Vitals<i32>,
    /// Where the foe is in its pattern.
    pub place: usize,
}
