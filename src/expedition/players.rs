//! Players that need no person. They see what a person sees, and never the dice to come.

use std::sync::Arc;

use bevy::prelude::World;

use super::seed::{Draws, Purpose};
use super::{Gift, Phase, Run, StopKind};
use crate::battle::{Battle, BattleInternals, Outcome};
use crate::planner::{Care, Imagination, Moment, Plan};
use crate::rules::{MAX_HERO_MOVES, Move};
use crate::scenario::{Creature, TemplateId};
use crate::strategy::{Pilot, Strategy};

/// A fight that is still undecided is given up.
const MAX_TURNS: u64 = 200;
/// A bomb in hand, as a share of the hero's greatest life.
const BOMB_WORTH: f64 = 0.15;
/// What a reward saves in each later fight, likewise. A rare one saves twice as much.
const REWARD_WORTH: f64 = 0.015;
/// A reward is tried against so many of the foes ahead, in so many fights each.
const FOES_TRIED: usize = 4;
const FIGHTS_TRIED: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Player {
    /// Searches in fights, and chooses sensibly between them
    Expert,
    /// Searches in fights, and chooses at random between them
    Careless,
    /// Plays the default strategy, and chooses sensibly
    Default,
    /// Always plays the first move, and chooses sensibly
    Masher,
}

/// What a player meets and does, for whoever counts.
pub(super) enum Deed {
    Offered(usize),
    Played(Move),
    /// `life_lost` is `None` if the foe ended the run.
    Fought {
        foe: TemplateId,
        turns: u64,
        life_lost: Option<i32>,
    },
}

/// How a hero fares against some foes.
struct Prospect {
    /// The life that a fight costs on average.
    loss: f64,
    /// By a move's place in the hero's list.
    played: [usize; MAX_HERO_MOVES],
}

impl Player {
    /// Plays a run to its end.
    pub(super) fn play(
        self,
        run: &mut Run,
        world: &mut World,
        mut note: impl FnMut(Deed),
    ) -> Result<(), String> {
        let mut whims = (self == Self::Careless).then(|| Draws::new(run.seed, Purpose::Whims, 0));
        loop {
            match (run.phase(), &mut whims) {
                (Phase::Over(_), _) => return Ok(()),
                (Phase::Fight(..), _) => self.fight(run, world, &mut note)?,
                (Phase::Fork, Some(whims)) => {
                    run.go(whims.below(run.fork().map_or(1, |fork| fork.stops.len())))?
                }
                (Phase::Fork, None) => run.go(self.best_stop(run))?,
                (Phase::Reward(offers), whims) => {
                    offers
                        .iter()
                        .for_each(|&reward| note(Deed::Offered(reward)));
                    let choice = match whims {
                        Some(whims) => {
                            let offer = whims.below(offers.len());
                            let gift = run.expedition.rewards[offers[offer]].gift;
                            whims
                                .take(&mut run.expedition.ways_to_take(run.hero(), gift))
                                .map(|way| (offer, way))
                        }
                        None => self.best_offer(run, offers),
                    };
                    match choice {
                        Some((offer, dropped)) => run.take(offer, dropped)?,
                        None => run.pass()?,
                    }
                }
            }
        }
    }

    fn fight(
        self,
        run: &mut Run,
        world: &mut World,
        note: &mut impl FnMut(Deed),
    ) -> Result<(), String> {
        run.enter_fight(world)?;
        let (scenario, lineup) = (world.cast().scenario.clone(), world.lineup());
        let (moves, mut plan) = (scenario.hero_moves(), Plan::default());
        let pilot =
            (self == Self::Default).then(|| Pilot::from(Strategy::default_for(&lineup, &scenario)));
        let mut imagination = Imagination::new(&lineup, 1, run.seed);
        let bomb_worth = if run.fork().is_some() {
            bomb_worth(run.hero())
        } else {
            0.0
        };
        for turn in 0..MAX_TURNS {
            let wanted = match (self, &pilot) {
                _ if world.ledger().outcome.is_some() => break,
                (_, Some(pilot)) => world.choose(pilot),
                (Self::Masher, _) => moves[0],
                _ => {
                    let care = Care {
                        tries: if turn == 0 { 240 } else { 70 },
                        fights: 10,
                        bomb_worth,
                    };
                    plan =
                        imagination.improve(plan.rest(), &world.state(), care, run.turns() + turn);
                    plan.at(0, moves)
                }
            };
            let choice = if world.can_play(wanted) {
                wanted
            } else {
                scenario.rulebook().fallback(moves)
            };
            world.play(choice).map_err(|refusal| refusal.to_string())?;
            note(Deed::Played(choice));
        }
        let status = world.status();
        let life_lost = (status.outcome == Some(Outcome::Won))
            .then(|| run.hero().stats.life - status.hero_stats.life);
        note(Deed::Fought {
            foe: lineup.foe_groups[0].kind,
            turns: status.turns,
            life_lost,
        });
        run.leave_fight(world)
    }

    /// Imagines a hero against each foe, as this player would fight. Bombs are valued apart.
    fn prospect(self, run: &Run, hero: &Creature, foes: &[&Creature]) -> Prospect {
        // With life to spare, the cost shows even where the real hero would die.
        let (mut hero, spare) = (hero.clone(), run.hero().profile.max_life.saturating_mul(2));
        (hero.stats.life, hero.stats.bombs) = (spare, 0);
        Arc::make_mut(&mut hero.profile).max_life = spare.saturating_add(spare / 20);
        let (library, moves) = (&run.expedition.library, &hero.profile.moves);
        let mut prospect = Prospect {
            loss: 0.0,
            played: [0; MAX_HERO_MOVES],
        };
        for (foe, round) in foes.iter().zip(1 << 20..) {
            let lineup = library.lineup_of(&hero, foe);
            let (mut imagination, Some(start)) =
                (Imagination::new(&lineup, 1, run.seed), lineup.state())
            else {
                continue;
            };
            let strategy = (self == Self::Default).then(|| Strategy::default_for(&lineup, library));
            let plan = match self {
                Self::Expert | Self::Careless => imagination.improve(
                    Plan::default(),
                    &start,
                    Care {
                        tries: 150,
                        fights: 3,
                        bomb_worth: 0.0,
                    },
                    round,
                ),
                Self::Default | Self::Masher => Plan::default(),
            };
            for fight in 0..FIGHTS_TRIED {
                let end = imagination.play(
                    &start,
                    imagination.dice(fight),
                    40,
                    |now: &Moment, encounter| {
                        let by_rule = |strategy: &Strategy| {
                            strategy.choose(&now.situation(encounter, &lineup.rulebook))
                        };
                        let choice = strategy
                            .as_ref()
                            .map_or_else(|| plan.at(now.turns, moves), by_rule);
                        prospect.played[moves.iter().position(|&id| id == choice).unwrap_or(0)] +=
                            1;
                        choice
                    },
                );
                let left = if end.is_won {
                    end.hero.life
                } else {
                    -end.head.vitals.life
                };
                prospect.loss += (f64::from(spare) - f64::from(left))
                    / (FIGHTS_TRIED * foes.len() as u64) as f64;
            }
        }
        prospect
    }

    /// The stop that leaves the most life in the long run, unless it risks too much now.
    fn best_stop(self, run: &Run) -> usize {
        let (hero, stops) = (run.hero(), run.fork().map_or(&[][..], |fork| &fork.stops));
        let reward = REWARD_WORTH
            * f64::from(hero.profile.max_life)
            * (run.map.len() - run.path().len() - 1) as f64;
        // Life counts for more as it runs out.
        let comfort =
            |life: f64| life - 2.0 * (0.45 * f64::from(hero.profile.max_life) - life).max(0.0);
        let worth = |place: usize| {
            let (stop, life) = (&stops[place], f64::from(hero.stats.life));
            let Some(foe) = &stop.foe else {
                return comfort(life + f64::from(run.rest_gain()));
            };
            comfort(life - self.prospect(run, hero, &[foe]).loss)
                + reward * if stop.kind == StopKind::Foe { 1.5 } else { 3.0 }
        };
        if stops.len() < 2 {
            0
        } else {
            best_of((0..stops.len()).map(|place| (place, worth(place)))).unwrap_or(0)
        }
    }

    /// The offer with which the hero would end with the most life, and the move to give up for it.
    fn best_offer(self, run: &Run, offers: &[usize]) -> Option<(usize, Option<Move>)> {
        let (expedition, hero, ahead) = (&run.expedition, run.hero(), &run.map[run.path().len()..]);
        let spread = ahead
            .iter()
            .rev()
            .step_by(ahead.len().div_ceil(FOES_TRIED).max(1));
        let foes: Vec<&Creature> = spread
            .filter_map(|fork| fork.stops[0].foe.as_ref())
            .collect();
        let worth = |hero: &Creature, prospect: &Prospect| {
            let has_bomb = hero.profile.moves.contains(&Move::Bomb);
            let bombs = if has_bomb {
                hero.stats.bombs.min(2 * ahead.len() as i32)
            } else {
                0
            };
            let (life, most) = (f64::from(hero.stats.life), f64::from(hero.profile.max_life));
            // Later rewards will do some of what this one would.
            let fights = (ahead.len() as f64).powf(0.6);
            life + 0.1 * most * fights + bomb_worth(run.hero()) * f64::from(bombs)
                - fights * prospect.loss
        };
        let now = self.prospect(run, hero, &foes);
        let usage = |way: &Option<Move>| {
            let place = hero.profile.moves.iter().position(|&id| Some(id) == *way);
            let is_loaded = *way == Some(Move::Bomb) && hero.stats.bombs > 0;
            place.map_or(0, |place| {
                if is_loaded {
                    usize::MAX
                } else {
                    now.played[place]
                }
            })
        };
        let judge = |(offer, &reward): (usize, &usize)| {
            let gift = expedition.rewards[reward].gift;
            let way = expedition
                .ways_to_take(hero, gift)
                .into_iter()
                .min_by_key(usage)?;
            let after = expedition.rewarded(hero, gift, way)?;
            let is_alike = matches!(gift, Gift::Item { .. })
                && after.profile.traits == hero.profile.traits
                && (after.stats.strength, after.stats.charisma)
                    == (hero.stats.strength, hero.stats.charisma);
            let value = if is_alike {
                worth(&after, &now)
            } else {
                worth(&after, &self.prospect(run, &after, &foes))
            };
            Some(((offer, way), value))
        };
        // Only a reward that costs a move can be worse than none.
        let is_gain = |&((_, way), value): &((usize, Option<Move>), f64)| {
            way.is_none() || value > worth(hero, &now)
        };
        best_of(offers.iter().enumerate().filter_map(judge).filter(is_gain))
    }
}

fn bomb_worth(hero: &Creature) -> f64 {
    BOMB_WORTH * f64::from(hero.profile.max_life)
}

fn best_of<T>(choices: impl Iterator<Item = (T, f64)>) -> Option<T> {
    choices
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(choice, _)| choice)
}
