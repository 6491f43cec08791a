//! The odds of the fight as it stands. The solver runs off the main thread, and only when it is wanted.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::command::reset;
use super::duel::Duel;
use super::outlook::{Outlook, Prospect, Summary};
use super::sets::FightStep;
use crate::battle::{Battle, BattleInternals, Outcome};
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Task;
use crate::gui::shared::navigation::{CurrentSetting, Screen};
use crate::odds::{Bracket, Limits, Solution, solve};
use crate::planner::{Review, Thrift, Trail, Yield};
use crate::rules::Kernel;
use crate::rules::Move;
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;

pub fn plugin(app: &mut App) {
    app.init_resource::<Odds>()
        .add_observer(reset::<Odds>)
        .add_systems(
            Update,
            keep_up
                .in_set(FightStep::Follow)
                .run_if(in_state(Screen::Fight)),
        );
}

/// A hint is solved afresh where the tables at hand leave it wider than this.
const WIDEST_HINT: f64 = 0.005;

/// Most outlooks are done within this, and waiting for them spares the cards a blank frame.
const QUICK_OUTLOOK: Duration = Duration::from_millis(10);

/// The solver's time, in seconds. A fight with moves of its own is mostly solved at once or not at all, and then its
/// review is estimated.
const CLASSIC_SECONDS: u64 = 10;
const HINT_SECONDS: u64 = 4;
const REVIEW_SECONDS: u64 = 2;

fn start_solving(lineup: Arc<Lineup>, seconds: u64) -> Task<Solution> {
    let time = Duration::from_secs(if lineup.plays_as_classic() {
        CLASSIC_SECONDS
    } else {
        seconds
    });
    let limits = Limits {
        tolerance: 1e-4,
        time,
        memory: 512 << 20,
    };
    Task::start(move |progress| Ok::<_, String>(solve(&lineup, None, &limits, progress)))
}

pub struct MoveOdds {
    pub choice: Move,
    pub can_play: bool,
    pub uses_left: Option<i32>,
    /// `None` while it is being worked out.
    pub prospect: Option<Prospect>,
    /// Once it is asked for and worked out.
    pub hint: Option<Hint>,
}

#[derive(Clone, Copy)]
pub enum Hint {
    /// To win, under best play.
    Chance(Bracket),
    /// Estimated, in a fight of a run.
    Planned(Yield),
}

impl Hint {
    /// The higher, the better the move. `None` for one that can't win.
    pub fn merit(self) -> Option<f64> {
        match self {
            Self::Chance(chance) => (chance.lower > 0.0).then_some(chance.lower),
            Self::Planned(found) => (found.chance > 0.0).then_some(found.worth),
        }
    }
}

/// The foe's next move.
pub struct Intent {
    pub id: Move,
    /// Its whole list, starting from this move.
    pub pattern: Vec<Move>,
    /// `None` while it is being worked out.
    pub summary: Option<Summary>,
}

#[derive(Resource, Default)]
pub struct Odds {
    pub moves: Vec<MoveOdds>,
    pub intent: Option<Intent>,
    pub review: Option<Result<(Review, Option<Thrift>), String>>,
    revision: Option<u64>,
    basis: Option<Arc<Lineup>>,
    /// From the basis, then from the latest state that those tables missed.
    solutions: Vec<Arc<Solution>>,
    solving: Task<Solution>,
    solved_for: Option<State>,
    reviewing: Task<(Review, Option<Thrift>)>,
    planning: Task<Vec<(Move, Yield)>>,
    is_stale: bool,
    /// The fight that the cards have no figures for yet, until work on them starts.
    unseen: Option<Lineup>,
    looking: Task<Option<Outlook>>,
}

fn keep_up(world: &mut World) {
    world.resource_scope(|world, mut odds: Mut<Odds>| {
        world.resource_scope(|world, mut pace: Mut<Pace>| {
            odds.update(world, world.resource(), &mut pace)
        });
        let mut duel = world.resource_mut::<Duel>();
        duel.marks.hinted |= duel.shows_hints && odds.moves.iter().any(|odds| odds.hint.is_some());
    });
}

impl Odds {
    fn update(&mut self, world: &World, duel: &Duel, pace: &mut Pace) {
        if self.revision.replace(duel.revision) != Some(duel.revision) && !duel.is_mid_turn() {
            if self
                .basis
                .as_ref()
                .is_none_or(|basis| !Arc::ptr_eq(basis, &duel.basis) && *basis != duel.basis)
            {
                *self = Self {
                    revision: self.revision,
                    ..Self::default()
                };
            }
            self.basis = Some(duel.basis.clone());
            self.deal(world);
            (self.review, self.reviewing, self.is_stale) = (None, Task::default(), true);
            self.planning = Task::default();
        }
        self.look_ahead(pace);
        match self.solving.poll() {
            Some(Ok(solution)) => {
                self.solutions.truncate(1);
                self.solutions.push(solution.into());
                self.is_stale = true;
                pace.at_once();
            }
            Some(Err(error)) => self.review = Some(Err(error)),
            None => {}
        }
        self.review = self
            .reviewing
            .poll()
            .inspect(|_| pace.at_once())
            .or(self.review.take());

        let (outcome, setting) = (world.ledger().outcome, world.resource::<CurrentSetting>());
        let carries_life = setting.carries_life();
        // A run's later fights are past the solver, whose bounds would be 0% to 100%.
        if setting.is_in_run() && outcome.is_none() {
            self.hint_by_plans(world, duel, carries_life, pace);
        } else if !duel.is_mid_turn()
            && (duel.shows_hints || outcome.is_some())
            && self.review.is_none()
        {
            match (self.solutions.first(), outcome) {
                (None, _) if !self.solving.is_busy() => {
                    let seconds = if outcome.is_some() {
                        REVIEW_SECONDS
                    } else {
                        HINT_SECONDS
                    };
                    self.solving = start_solving(duel.basis.clone(), seconds);
                }
                (Some(solution), Some(outcome)) if !self.reviewing.is_busy() => {
                    let (solution, basis, (first_turn, steps)) =
                        (solution.clone(), duel.basis.clone(), duel.trail.clone());
                    let (scenario, is_won) =
                        (world.cast().scenario.clone(), outcome == Outcome::Won);
                    self.reviewing = Task::start(move |progress| {
                        let (strategy, steps) = (Strategy::default_for(&basis, &scenario), &steps);
                        let trail = Trail {
                            first_turn,
                            steps,
                            is_won,
                        };
                        let thrift = carries_life
                            .then(|| Thrift::of(&basis, first_turn, steps, progress))
                            .flatten();
                        Ok::<_, String>((
                            Review::new(&solution, (&basis, &strategy), trail, progress),
                            thrift,
                        ))
                    });
                }
                (Some(_), None) if self.is_stale => self.hint(world),
                _ => {}
            }
        }
        pace.poll_if(self.solving.is_busy() || self.reviewing.is_busy() || self.looking.is_busy());
    }

    /// Lays out the cards and the intent, without their figures.
    fn deal(&mut self, world: &World) {
        let card = |&choice: &Move| {
            let (can_play, uses_left) = (world.can_play(choice), world.uses_left(choice));
            MoveOdds {
                choice,
                can_play,
                uses_left,
                prospect: None,
                hint: None,
            }
        };
        self.moves = world
            .cast()
            .scenario
            .hero_moves()
            .iter()
            .map(card)
            .collect();
        let (status, place) = (world.status(), world.state().place);
        let foe = &world.cast().role(status.foe.role).profile;
        self.intent = (!status.is_over()).then(|| Intent {
            id: world.intent(),
            pattern: (place..place + foe.moves.len())
                .map(|place| foe.intent(place))
                .collect(),
            summary: None,
        });
        self.unseen = Some(world.near_lineup());
    }

    /// Fills in the figures. A file's own moves can have millions of outcomes, so they go to a thread.
    fn look_ahead(&mut self, pace: &mut Pace) {
        let mut found = self.looking.poll().inspect(|_| pace.at_once());
        if let Some(lineup) = self
            .unseen
            .take_if(|lineup| lineup.rulebook.rule_set.kernel == Kernel::HandWritten)
        {
            found = Some(Ok(Outlook::of(&lineup)));
        } else if let Some(lineup) = self.unseen.take_if(|_| !self.looking.is_busy()) {
            self.looking = Task::start(move |_| Ok::<_, String>(Outlook::of(&lineup)));
            found = self.looking.poll_within(QUICK_OUTLOOK);
        }
        if let Some(Ok(Some(Outlook { moves, intent }))) = found {
            self.moves
                .iter_mut()
                .zip(moves)
                .for_each(|(odds, prospect)| odds.prospect = Some(prospect));
            self.intent
                .iter_mut()
                .for_each(|next| next.summary = Some(intent.clone()));
        }
    }

    fn hint_by_plans(&mut self, world: &World, duel: &Duel, carries_life: bool, pace: &mut Pace) {
        if duel.shows_hints && !duel.is_mid_turn() && std::mem::take(&mut self.is_stale) {
            let (lineup, state) = (world.lineup(), world.state());
            let strategy = Strategy::default_for(&lineup, &world.cast().scenario);
            let weigh = if carries_life {
                Yield::hints
            } else {
                Yield::chances
            };
            self.planning =
                Task::start(move |_| Ok::<_, String>(weigh(&lineup, &strategy, &state)));
        }
        if let Some(Ok(yields)) = self.planning.poll().inspect(|_| pace.at_once()) {
            for odds in &mut self.moves {
                odds.hint = yields
                    .iter()
                    .find(|&&(id, _)| id == odds.choice)
                    .map(|&(_, found)| Hint::Planned(found));
            }
        }
        pace.poll_if(self.planning.is_busy());
    }

    fn hint(&mut self, world: &World) {
        let state = world.state();
        let width = |solution: &Solution| solution.chance_at(&state).width();
        let Some(best) = self
            .solutions
            .iter()
            .min_by(|a, b| width(a).total_cmp(&width(b)))
        else {
            return;
        };
        self.moves.iter_mut().for_each(|odds| {
            odds.hint = best.chance_at_after(&state, odds.choice).map(Hint::Chance)
        });
        self.is_stale = false;
        if width(best) > WIDEST_HINT
            && !self.solving.is_busy()
            && self.solved_for.replace(state) != Some(state)
        {
            self.solving = start_solving(world.lineup().into(), HINT_SECONDS);
        }
    }
}
