//! Players that need no person. They see what a person sees, and never the dice to come.

use bevy::prelude::World;

use super::judgement::{FightingStyle, Judge, Pick, bomb_worth};
use super::run::{ExpeditionRun, RunPhase};
use super::seed::{DrawPurpose, Draws};
use crate::battle::{Battle, BattleInternals, Outcome};
use crate::planner::{MovePlan, Playouts, SearchEffort};
use crate::rules::Move;
use crate::scenario::TemplateId;
use crate::strategy::{Pilot, Strategy};

/// A fight that is still undecided is given up.
const MAX_TURNS: u64 = 200;
/// A search tries so many changes to its plan, each in so many imagined fights.
const TRIES_AT_FIRST_TURN: usize = 240;
const TRIES_AT_LATER_TURNS: usize = 70;
const FIGHTS_A_TRY: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AutoPlayer {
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
pub(super) enum RunEvent {
    /// By the reward's index.
    Offered(usize),
    Played(Move),
    /// `life_lost` is `None` if the foe ended the run.
    Fought {
        foe: TemplateId,
        turns: u64,
        life_lost: Option<i32>,
    },
}

impl AutoPlayer {
    /// Plays a run to its end.
    pub(super) fn play(
        self,
        run: &mut ExpeditionRun,
        world: &mut World,
    ) -> Result<Vec<RunEvent>, String> {
        let mut draws = Draws::new(run.seed, DrawPurpose::CarelessChoices, 0);
        let mut events = Vec::new();
        loop {
            match run.phase() {
                RunPhase::Over(_) => return Ok(events),
                RunPhase::Fight(..) => self.fight(run, world, &mut events)?,
                RunPhase::Fork => run.go(self.choose_stop(run, &mut draws))?,
                RunPhase::Reward(offers) => {
                    events.extend(offers.iter().copied().map(RunEvent::Offered));
                    match self.choose_offer(run, offers, &mut draws) {
                        Some(pick) => run.take(pick.offer, pick.dropped)?,
                        None => run.pass()?,
                    }
                }
            }
        }
    }

    fn style(self) -> FightingStyle {
        match self {
            Self::Expert | Self::Careless => FightingStyle::Search,
            Self::Default => FightingStyle::DefaultStrategy,
            Self::Masher => FightingStyle::FirstMove,
        }
    }

    fn choose_stop(self, run: &ExpeditionRun, draws: &mut Draws) -> usize {
        let stops = &run.fork().expect("the run is at a fork").stops;
        if self == Self::Careless {
            return draws.below(stops.len());
        }
        Judge::new(run, self.style()).best_stop(stops)
    }

    fn choose_offer(
        self,
        run: &ExpeditionRun,
        offers: &[usize],
        draws: &mut Draws,
    ) -> Option<Pick> {
        if self != Self::Careless {
            return Judge::new(run, self.style()).best_offer(offers);
        }
        let offer = draws.below(offers.len());
        let gift = run.expedition.rewards[offers[offer]].gift;
        let dropped = draws.take(&mut run.expedition.ways_to_take(run.hero(), gift))?;
        Some(Pick { offer, dropped })
    }

    fn fight(
        self,
        run: &mut ExpeditionRun,
        world: &mut World,
        events: &mut Vec<RunEvent>,
    ) -> Result<(), String> {
        run.enter_fight(world)?;
        let scenario = world.cast().scenario.clone();
        let lineup = world.lineup();
        let moves = scenario.hero_moves();
        let default_pilot = Pilot::from(Strategy::default_for(&lineup, &scenario));
        let playouts = Playouts::new(&lineup, 1, run.seed);
        let mut plan = MovePlan::default();

        for turn in 0..MAX_TURNS {
            if world.ledger().outcome.is_some() {
                break;
            }
            let mut choice = match self.style() {
                FightingStyle::DefaultStrategy => world.choose(&default_pilot),
                FightingStyle::FirstMove => moves[0],
                FightingStyle::Search => {
                    let care = search_care(run, turn);
                    let dice_number = run.turns() + turn;
                    plan = playouts.improve(plan.rest(), &world.state(), care, dice_number);
                    plan.at(0, moves)
                }
            };
            if !world.can_play(choice) {
                choice = scenario.rulebook().fallback(moves);
            }
            world.play(choice).map_err(|refusal| refusal.to_string())?;
            events.push(RunEvent::Played(choice));
        }

        let status = world.status();
        let life_lost = run.hero().stats.life - status.hero_stats.life;
        events.push(RunEvent::Fought {
            foe: lineup.foe_groups[0].kind,
            turns: status.turns,
            life_lost: (status.outcome == Some(Outcome::Won)).then_some(life_lost),
        });
        run.leave_fight(world)
    }
}

/// Each turn starts from the last one's plan, so only the first needs a long search.
fn search_care(run: &ExpeditionRun, turn: u64) -> SearchEffort {
    let is_last_fight = run.fork().is_none();
    SearchEffort {
        tries: if turn == 0 {
            TRIES_AT_FIRST_TURN
        } else {
            TRIES_AT_LATER_TURNS
        },
        fights: FIGHTS_A_TRY,
        bomb_worth: if is_last_fight {
            0.0
        } else {
            bomb_worth(run.hero())
        },
    }
}
