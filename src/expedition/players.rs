//! Players that need no person. They see what a person sees, and never the dice to come.

use bevy::prelude::World;

use super::draws::{DrawPurpose, Draws};
use super::judgement::{Pick, bomb_worth};
use super::offers::Offer;
use super::rehearsal::{FightingStyle, Rehearser};
use super::run::{ExpeditionRun, RunPhase};
use super::turtle::turtle_move;
use crate::battle::{Battle, BattleInternals};
use crate::planner::{MovePlan, PlayoutState, Playouts, SearchEffort};
use crate::strategy::{Pilot, Strategy};

/// A fight that is still undecided is given up.
const MAX_TURNS: u64 = 200;
/// A search tries so many changes to its plan, each in so many imagined fights.
const TRIES_AT_FIRST_TURN: usize = 500;
const TRIES_AT_LATER_TURNS: usize = 160;
const FIGHTS_A_TRY: u64 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AutoPlayer {
    /// Searches in fights, and chooses sensibly between them
    Expert,
    /// Searches in fights, and chooses at random between them
    Careless,
    /// Plays the default strategy, and chooses sensibly
    Default,
    /// Guards when the foe means to strike, strikes otherwise, and chooses sensibly
    Turtle,
    /// Always plays the first move, and chooses sensibly
    Masher,
}

impl AutoPlayer {
    /// Plays a run to its end.
    pub(super) fn play(self, run: &mut ExpeditionRun, world: &mut World) -> Result<(), String> {
        let mut draws = Draws::new(run.code.seed, DrawPurpose::CarelessChoices, 0);
        loop {
            match run.phase() {
                RunPhase::Over(_) => return Ok(()),
                RunPhase::Fight(..) => self.fight(run, world)?,
                RunPhase::Fork => run.go(self.choose_stop(run, &mut draws))?,
                RunPhase::Offers(_, offers) => match self.choose_offer(run, offers, &mut draws) {
                    Some(pick) => run.take(pick.offer, pick.dropped)?,
                    None => run.pass()?,
                },
            }
        }
    }

    fn style(self) -> FightingStyle {
        match self {
            Self::Expert | Self::Careless => FightingStyle::Search,
            Self::Default => FightingStyle::DefaultStrategy,
            Self::Turtle => FightingStyle::Turtle,
            Self::Masher => FightingStyle::FirstMove,
        }
    }

    fn rehearser(self, run: &ExpeditionRun) -> Rehearser<'_> {
        let style = self.style();
        Rehearser { run, style }
    }

    fn choose_stop(self, run: &ExpeditionRun, draws: &mut Draws) -> usize {
        if self == Self::Careless {
            let open = run.open_stops();
            return open.start + draws.below(open.len());
        }
        self.rehearser(run).best_stop()
    }

    fn choose_offer(
        self,
        run: &ExpeditionRun,
        offers: &[Offer],
        draws: &mut Draws,
    ) -> Option<Pick> {
        let mut open = Vec::new();
        for (place, offer) in offers.iter().enumerate() {
            if let Ok(ways) = run.holdings().ways_to_take(&run.expedition, offer) {
                open.push((place, ways));
            }
        }
        if self != Self::Careless && !open.is_empty() {
            return self.rehearser(run).best_offer(offers);
        }
        let (offer, mut ways) = draws.take(&mut open)?;
        let dropped = draws.take(&mut ways)?;
        Some(Pick { offer, dropped })
    }

    fn fight(self, run: &mut ExpeditionRun, world: &mut World) -> Result<(), String> {
        run.enter_fight(world)?;
        let scenario = world.cast().scenario.clone();
        let rulebook = scenario.rulebook();
        let lineup = world.lineup();
        let encounter = lineup.encounters().next().expect("a fight has a foe");
        let moves = scenario.hero_moves();
        let default_pilot = Pilot::from(Strategy::default_for(&lineup, &scenario));
        let playouts = Playouts::new(&lineup, 1, run.code.seed);
        let mut plan = MovePlan::default();

        for turn in 0..MAX_TURNS {
            if world.ledger().outcome.is_some() {
                break;
            }
            let state = world.state();
            let mut choice = match self.style() {
                FightingStyle::DefaultStrategy => world.choose(&default_pilot),
                FightingStyle::Turtle => {
                    turtle_move(&PlayoutState::at(&state), &encounter, rulebook)
                }
                FightingStyle::FirstMove => moves[0],
                FightingStyle::Search => {
                    let care = search_care(run, turn);
                    plan = playouts.improve(plan.rest(), &state, care, run.turns() + turn);
                    plan.choose(0, moves, &state.hero, rulebook)
                }
            };
            if !world.can_play(choice) {
                choice = rulebook.fallback(moves);
            }
            world.play(choice).map_err(|refusal| refusal.to_string())?;
        }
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
