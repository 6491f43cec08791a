//! A fight with rules of its own, as positions and the ways between them.
//!
//! A position leaves out the hero's life. Within one action, what becomes of it is independent of
//! what becomes of the foe, so a way gives each apart.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::platform::collections::HashMap;

use crate::rules::action::{bite, is_dead};
use crate::rules::outcomes::{Attempt, Outcomes};
use crate::rules::turn::Cause;
use crate::rules::{Chances, Effort, Move, Rulebook, Side, TooMany, Vitals};
use crate::scenario::{Encounter, Lineup, State};

/// What comes next in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Choose,
    Loot(Cause),
    /// The foe acts, and poison bites it.
    Answer,
    /// Poison bites the hero.
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Position {
    /// The foes that have fallen since the lineup.
    pub stage: usize,
    pub phase: Phase,
    /// With a life of 0.
    pub hero: Vitals<i32>,
    pub foe: Vitals<i32>,
    pub place: usize,
}

impl Position {
    pub fn at_start_of(
        stage: usize,
        State {
            hero, foe, place, ..
        }: State,
    ) -> Self {
        Self {
            stage,
            phase: Phase::Choose,
            hero,
            foe,
            place,
        }
        .bare()
    }

    /// Without a phase that would do nothing, and without a guard that is about to drop.
    fn bare(mut self) -> Self {
        if self.phase == Phase::Close && self.hero.poison == 0 {
            self.phase = Phase::Choose;
        }
        match self.phase {
            Phase::Answer => self.foe.guard = 0,
            Phase::Choose | Phase::Close => self.hero.guard = 0,
            Phase::Loot(_) => {}
        }
        self.hero.life = 0;
        self
    }
}

/// What becomes of the hero's life, from any of some lives: a gain, up to its ceiling, and then a loss.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LifeChange {
    pub lives: RangeInclusive<i32>,
    pub gain: Chances,
    /// These chances sum to the way's.
    pub loss: Chances,
}

impl LifeChange {
    /// The lives that follow one, of the dead too.
    pub fn after(&self, life: i32, max_life: i32, effort: &mut Effort) -> Result<Chances, TooMany> {
        self.gain
            .map(|gain| life.saturating_add(gain).min(max_life))
            .with(&self.loss, effort, i32::saturating_sub)
    }
}

/// The outcomes that leave the hero with the same conditions.
pub(super) struct Way {
    /// Each for different lives. From any other life, this way isn't taken.
    pub changes: Arc<[LifeChange]>,
    /// With their chances. `None` is the win.
    pub nexts: Vec<(Option<Position>, f64)>,
}

type HeroOutcomes = Arc<[(Vitals<i32>, Arc<[LifeChange]>)]>;

pub(super) struct Walker {
    rulebook: Arc<Rulebook>,
    pub encounters: Vec<Encounter>,
    foes: usize,
    /// The hero's lives for which ways are worked out.
    pub lives: RangeInclusive<i32>,
    /// Each by the position, less the foe's life, and the move.
    on_hero: HashMap<(Position, Move), HeroOutcomes>,
    on_foe: HashMap<(Position, Move), Arc<Outcomes>>,
    /// About the bytes that those hold.
    pub held: usize,
}

/// What an entry of a cache takes beside its outcomes, and what each of those takes.
const BYTES_AN_ENTRY: usize = 700;
const BYTES_AN_OUTCOME: usize = 16;

impl Walker {
    /// It can leave any position of the first `stages`.
    pub fn new(lineup: &Lineup, stages: usize, lives: RangeInclusive<i32>) -> Self {
        Self {
            rulebook: lineup.rulebook.clone(),
            encounters: lineup.encounters().take(stages.saturating_add(1)).collect(),
            foes: lineup.len(),
            lives,
            on_hero: HashMap::new(),
            on_foe: HashMap::new(),
            held: 0,
        }
    }

    /// `choice` counts only where the hero chooses.
    pub fn ways(
        &mut self,
        from: &Position,
        choice: Move,
        effort: &mut Effort,
    ) -> Result<Vec<Way>, TooMany> {
        let foe_group = &self.encounters[from.stage].foe_group;
        let certain = |gain, loss, next: Option<Position>| {
            let change = LifeChange {
                lives: 1..=i32::MAX,
                gain: Chances::certain(gain),
                loss: Chances::certain(loss),
            };
            Ok(vec![Way {
                changes: [change].into(),
                nexts: vec![(next.map(Position::bare), 1.0)],
            }])
        };
        match from.phase {
            Phase::Choose => self.act(from, (Side::Hero, choice), effort),
            Phase::Answer => self.act(
                from,
                (Side::Array, foe_group.foe.profile.intent(from.place)),
                effort,
            ),
            Phase::Loot(cause) => {
                let (stage, hero) = (from.stage + 1, from.hero.boosted(foe_group.loot));
                let (foe, phase) = (
                    &self.encounters[stage].foe_group.foe,
                    if cause == Cause::Hit {
                        Phase::Answer
                    } else {
                        Phase::Close
                    },
                );
                certain(
                    hero.life,
                    0,
                    Some(Position {
                        stage,
                        phase,
                        hero,
                        foe: foe.vitals,
                        place: foe.place,
                    }),
                )
            }
            Phase::Close => {
                let mut hero = from.hero;
                bite(&mut hero);
                certain(
                    0,
                    -hero.life,
                    Some(Position {
                        phase: Phase::Choose,
                        hero,
                        ..*from
                    }),
                )
            }
        }
    }

    fn act(
        &mut self,
        from: &Position,
        (side, id): (Side, Move),
        effort: &mut Effort,
    ) -> Result<Vec<Way>, TooMany> {
        let (heroes, outcomes) = (
            self.on_hero(from, (side, id), effort)?,
            self.on_foe(from, (side, id), effort)?,
        );
        let mut foes = Vec::new();
        for branch in &outcomes.branches {
            for (life, chance) in outcomes.lives(branch, from.foe.life, effort)?.iter() {
                let mut foe = Vitals {
                    life,
                    ..branch.vitals
                };
                if side == Side::Array {
                    bite(&mut foe);
                }
                match foes.last_mut() {
                    Some((None, sum)) if is_dead(foe.life) => *sum += chance,
                    _ => foes.push(((!is_dead(foe.life)).then_some(foe), chance)),
                }
            }
        }
        // A position is this many times the size of a plain outcome.
        effort.spend(
            heroes
                .len()
                .saturating_mul(foes.len())
                .saturating_mul(size_of::<Position>() / BYTES_AN_OUTCOME),
        )?;
        let fresh = &self.encounters[from.stage].foe_group.foe;
        let (phase, cause, place) = match side {
            Side::Hero => (Phase::Answer, Cause::Hit, from.place),
            Side::Array => (
                Phase::Close,
                Cause::Poison,
                fresh.profile.next_place(from.place),
            ),
        };
        let next = |hero, foe| match foe {
            Some(foe) => Some(
                Position {
                    phase,
                    hero,
                    foe,
                    place,
                    ..*from
                }
                .bare(),
            ),
            None if from.stage + 1 == self.foes => None,
            None => Some(
                Position {
                    phase: Phase::Loot(cause),
                    hero,
                    foe: fresh.vitals,
                    place: 0,
                    ..*from
                }
                .bare(),
            ),
        };
        let way = |(hero, changes): &(Vitals<i32>, Arc<[LifeChange]>)| Way {
            changes: changes.clone(),
            nexts: foes
                .iter()
                .map(|&(foe, chance)| (next(*hero, foe), chance))
                .collect(),
        };
        Ok(heroes.iter().map(way).collect())
    }

    fn attempt<'a>(
        &'a self,
        stage: usize,
        (side, id): (Side, Move),
        both: [&'a Vitals<i32>; 2],
    ) -> Attempt<'a> {
        self.encounters[stage].attempt(
            &self.rulebook,
            (side, id),
            [side, side.other()].map(|side| both[side as usize]),
        )
    }

    fn on_foe(
        &mut self,
        from: &Position,
        (side, id): (Side, Move),
        effort: &mut Effort,
    ) -> Result<Arc<Outcomes>, TooMany> {
        let key = (
            Position {
                foe: Vitals {
                    life: 0,
                    ..from.foe
                },
                ..*from
            },
            id,
        );
        if let Some(known) = self.on_foe.get(&key) {
            return Ok(known.clone());
        }
        let attempt = self.attempt(from.stage, (side, id), [&from.hero, &from.foe]);
        let outcomes = Arc::new(attempt.on(Side::Array, effort)?);
        if !attempt.reads_life_of(Side::Array) {
            let sizes = outcomes
                .branches
                .iter()
                .map(|branch| 2 * branch.loss.len() + outcomes.gain.len());
            self.held += sizes
                .map(|size| BYTES_AN_ENTRY + BYTES_AN_OUTCOME * size)
                .sum::<usize>();
            self.on_foe.insert(key, outcomes.clone());
        }
        Ok(outcomes)
    }

    fn on_hero(
        &mut self,
        from: &Position,
        (side, id): (Side, Move),
        effort: &mut Effort,
    ) -> Result<HeroOutcomes, TooMany> {
        let key = (
            Position {
                foe: Vitals {
                    life: 0,
                    ..from.foe
                },
                ..*from
            },
            id,
        );
        if let Some(known) = self.on_hero.get(&key) {
            return Ok(known.clone());
        }
        let reads_life = self
            .attempt(from.stage, (side, id), [&from.hero, &from.foe])
            .reads_life_of(Side::Hero);
        let mut heroes: Vec<(Vitals<i32>, Vec<LifeChange>)> = Vec::new();
        let mut places: HashMap<_, usize> = HashMap::default();
        for life in self
            .lives
            .clone()
            .take(if reads_life { usize::MAX } else { 1 })
        {
            let (hero, last) = (
                Vitals { life, ..from.hero },
                if reads_life { life } else { i32::MAX },
            );
            let outcomes = self
                .attempt(from.stage, (side, id), [&hero, &from.foe])
                .on(Side::Hero, effort)?;
            for (order, branch) in outcomes.branches.into_iter().enumerate() {
                let hero = Vitals {
                    life: 0,
                    ..branch.vitals
                };
                // Two branches may leave the same hero, and each needs a way.
                let place = *places.entry((hero, order)).or_insert(heroes.len());
                if place == heroes.len() {
                    heroes.push((hero, Vec::new()));
                }
                let gain = if branch.gains {
                    outcomes.gain.clone()
                } else {
                    Chances::certain(0)
                };
                match heroes[place].1.last_mut() {
                    Some(known)
                        if (*known.lives.end(), &known.gain, &known.loss)
                            == (life - 1, &gain, &branch.loss) =>
                    {
                        known.lives = *known.lives.start()..=last;
                    }
                    _ => {
                        self.held +=
                            BYTES_AN_ENTRY + BYTES_AN_OUTCOME * (gain.len() + branch.loss.len());
                        heroes[place].1.push(LifeChange {
                            lives: life..=last,
                            gain,
                            loss: branch.loss,
                        });
                    }
                }
            }
        }
        let heroes: HeroOutcomes = heroes
            .into_iter()
            .map(|(hero, changes)| (hero, changes.into()))
            .collect();
        self.on_hero.insert(key, heroes.clone());
        Ok(heroes)
    }
}
