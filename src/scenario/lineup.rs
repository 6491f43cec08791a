use std::sync::Arc;

use super::TemplateId;
use crate::rules::outcomes::Attempt;
use crate::rules::{Bonus, Fighter, MoveId, Profile, Rulebook, Side, Stats, TraitGain, TraitValue};

/// A creature at some moment of a fight, reduced to what decides it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Combatant {
    pub fighter: Fighter<i32>,
    pub profile: Arc<Profile>,
    /// What a percentage in a strategy is of.
    pub start_life: i32,
    /// Where a foe is in its pattern.
    pub place: usize,
}

impl Combatant {
    /// The hero, after taking a foe's cargo.
    pub fn take_loot(&mut self, from: &Rank) {
        self.fighter = self.fighter.boosted(from.loot);
        if from.has_gains() {
            from.add_gains(&mut Arc::make_mut(&mut self.profile).traits);
        }
    }
}

/// Like foes in a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rank {
    pub foe: Combatant,
    pub kind: TemplateId,
    pub loot: Bonus,
    /// What the loot adds to each trait.
    pub gains: Arc<[TraitGain]>,
    pub count: u32,
}

impl Rank {
    pub fn has_gains(&self) -> bool {
        self.gains.iter().any(|&gain| gain != TraitGain::NONE)
    }

    /// Adds its loot to the hero's traits.
    pub fn add_gains(&self, traits: &mut [TraitValue]) {
        for (value, gain) in traits.iter_mut().zip(&*self.gains) {
            value.number = gain.applied_to(value.number);
        }
    }

    pub fn classic_foe(&self) -> Foe {
        Foe {
            kind: self.kind,
            stats: self.foe.fighter.stats(),
            loot: self.loot,
            start_life: self.foe.start_life,
        }
    }
}

/// A fight from some moment on, as plain numbers: what the simulator and the solver work from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineup {
    pub(crate) book: Arc<Rulebook>,
    pub(crate) hero: Combatant,
    pub(crate) ranks: Vec<Rank>,
    /// How many foes fell before this moment.
    pub(crate) fallen: u32,
}

/// The fight against one foe. Loot is fixed, so the hero's stats and traits are known in advance;
/// its life and bombs here are what it would have if it had lost none.
#[derive(Clone, Debug)]
pub(crate) struct Encounter {
    /// 1 for the array's first creature.
    pub index: i32,
    pub hero: Combatant,
    pub rank: Rank,
}

impl Encounter {
    /// One side's move on the other, with both as given.
    pub fn attempt<'a>(
        &'a self,
        book: &'a Rulebook,
        (side, id): (Side, MoveId),
        [user, target]: [&'a Fighter<i32>; 2],
    ) -> Attempt<'a> {
        let profiles = [&self.hero.profile, &self.rank.foe.profile];
        let [own, other] = [side, side.other()].map(|side| profiles[side as usize]);
        Attempt {
            book,
            side,
            id,
            moves: &own.moves,
            user,
            target,
            traits: [&own.traits, &other.traits],
        }
    }

    /// The same, with both as they meet.
    pub fn opening<'a>(&'a self, book: &'a Rulebook, side: Side, id: MoveId) -> Attempt<'a> {
        let fighters = [&self.hero.fighter, &self.rank.foe.fighter];
        self.attempt(
            book,
            (side, id),
            [side, side.other()].map(|side| fighters[side as usize]),
        )
    }
}

/// All that the engines of a classic fight need of a foe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Foe {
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
    pub foe: Foe,
}

impl Lineup {
    pub(crate) fn new(
        book: Arc<Rulebook>,
        hero: Combatant,
        fallen: u32,
        foes: impl Iterator<Item = Rank>,
    ) -> Self {
        let mut ranks: Vec<Rank> = Vec::new();
        for rank in foes {
            match ranks.last_mut() {
                Some(last)
                    if *last
                        == (Rank {
                            count: last.count,
                            ..rank.clone()
                        }) =>
                {
                    last.count += rank.count
                }
                _ => ranks.push(rank),
            }
        }
        Self {
            book,
            hero,
            ranks,
            fallen,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.ranks.iter().map(|rank| rank.count as usize).sum()
    }

    fn foes(&self) -> impl Iterator<Item = (&Rank, i32)> {
        let foes = self
            .ranks
            .iter()
            .flat_map(|rank| std::iter::repeat_n(rank, rank.count as usize));
        foes.zip(self.fallen as i32 + 1..)
    }

    pub(crate) fn encounters(&self) -> impl Iterator<Item = Encounter> {
        self.foes().scan(self.hero.clone(), |hero, (rank, index)| {
            let encounter = Encounter {
                index,
                hero: hero.clone(),
                rank: rank.clone(),
            };
            hero.take_loot(rank);
            Some(encounter)
        })
    }

    pub(crate) fn stages(&self) -> impl Iterator<Item = Stage> {
        self.foes()
            .scan(self.hero.fighter.stats(), |hero, (rank, index)| {
                let stage = Stage {
                    index,
                    hero: *hero,
                    hero_start_life: self.hero.start_life,
                    foe: rank.classic_foe(),
                };
                *hero = hero.boosted(rank.loot);
                Some(stage)
            })
    }

    /// Whether its [`Stage`]s say all that there is to say, though its file may have rules that nobody here uses.
    pub(crate) fn plays_as_classic(&self) -> bool {
        let is_plain = |Combatant {
                            fighter, profile, ..
                        }: &Combatant,
                        side| {
            profile.has_usual_moves()
                && *fighter == Fighter::new(0, &fighter.stats(), Default::default())
                && profile
                    .check(&fighter.stats(), fighter.max_life, side)
                    .is_ok()
        };
        self.book.magick
            && is_plain(&self.hero, Side::Hero)
            && self
                .ranks
                .iter()
                .all(|rank| is_plain(&rank.foe, Side::Array))
    }

    /// The start of its next turn.
    pub(crate) fn state(&self) -> Option<State> {
        let foe = &self.ranks.first()?.foe;
        Some(State {
            foe_index: self.fallen as i32 + 1,
            hero: self.hero.fighter,
            foe: foe.fighter,
            place: foe.place,
        })
    }
}

/// The start of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct State {
    /// 1 for the array's first creature.
    pub foe_index: i32,
    pub hero: Fighter<i32>,
    pub foe: Fighter<i32>,
    /// Where the foe is in its pattern.
    pub place: usize,
}
