//! Looks for the moves that win with the most life left, which the solver doesn't ask.
//!
//! A foe's pattern is known, so a good list of moves is nearly as good as a rule for every state.
//! The search changes its list at random, and keeps what does no worse in the same few playouts.

use smallvec::SmallVec;

use super::playout::{PlayoutState, Playouts};
use crate::rules::dice::Stream;
use crate::rules::{Move, Rulebook, Vitals};
use crate::scenario::State;

/// A longer fight goes round the list again.
const PLAN_LENGTH: usize = 20;
/// So many of a plan's moves are looked at for one turn.
const STAND_INS: usize = 4;
const MAX_TURNS: usize = 30;

/// A move for each of the next turns, by its place in the hero's list.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct MovePlan([u8; PLAN_LENGTH]);

impl MovePlan {
    /// The move for a turn. One that isn't ready gives way to the next in the plan that is, so that a
    /// plan needn't keep time with each cooldown.
    pub fn choose(
        &self,
        turn: usize,
        hero_moves: &[Move],
        hero: &Vitals<i32>,
        rulebook: &Rulebook,
    ) -> Move {
        let is_ready = |&choice: &Move| rulebook.can_play(choice, hero_moves, hero);
        let at = |turn: usize| hero_moves[usize::from(self.0[turn % PLAN_LENGTH])];
        let ready = (turn..turn + STAND_INS).map(at).find(is_ready);
        ready.unwrap_or_else(|| rulebook.fallback(hero_moves))
    }

    /// What is left of it after a turn.
    pub fn rest(mut self) -> Self {
        self.0.rotate_left(1);
        self
    }

    /// The same, begun a turn later, after the move at the place `opening`.
    pub fn preceded_by(mut self, opening: usize) -> Self {
        self.0.rotate_right(1);
        self.0[0] = opening as u8;
        self
    }

    /// With one or two random changes, within the first so many turns.
    fn mutated(mut self, turns: usize, move_count: usize, random: &mut Stream<i32>) -> Self {
        let mut below = |bound: usize| random.roll(bound as i32) as usize;
        for _ in 0..=below(2) {
            let turn = below(turns.clamp(1, PLAN_LENGTH - 1));
            let choice = below(move_count) as u8;
            match below(6) {
                // Swap two moves, drop one, insert one or, half the time, replace one.
                0 => self.0.swap(turn, turn + 1),
                1 => self.0[turn..].rotate_left(1),
                2 => {
                    self.0[turn..].rotate_right(1);
                    self.0[turn] = choice;
                }
                _ => self.0[turn] = choice,
            }
        }
        self
    }
}

/// How long a search goes on, and what it values.
#[derive(Clone, Copy)]
pub(crate) struct SearchEffort {
    /// The plans to try.
    pub tries: usize,
    /// The playouts in which each is tried.
    pub fights: u64,
    /// What a bomb that is left counts for, in life.
    pub bomb_worth: f64,
}

/// What the end of a playout is worth, in life.
pub(super) fn worth_of_ending(start: &State, end: &PlayoutState, bomb_worth: f64) -> f64 {
    /// Just enough for haste to break ties.
    const COST_PER_TURN: f64 = 0.05;
    /// A defeat is worse than a win with no life by this share of the life at stake.
    const DEFEAT_SHARE: f64 = 0.6;
    /// That is the hero's greatest life or, if that is vast or unbounded, a few times what it has.
    const STAKE_IN_LIVES: i32 = 4;
    const MIN_STAKE: i32 = 50;

    if end.is_won {
        let bombs = bomb_worth * f64::from(end.hero.bombs);
        return f64::from(end.hero.life) + bombs - COST_PER_TURN * end.turns as f64;
    }

    let few_lives = start.hero.life.saturating_mul(STAKE_IN_LIVES);
    let stake = start.hero.max_life.min(few_lives.max(MIN_STAKE));
    // A defeat is up to twice as bad for leaving the foe healthy, which leads the search towards a win.
    let foe_share_left = f64::from(end.head.vitals.life) / f64::from(start.foe.life.max(1));
    -f64::from(stake) * DEFEAT_SHARE * (1.0 + foe_share_left.min(2.0) / 2.0)
}

/// A plan, and how it did in a search's playouts.
struct TriedPlan {
    plan: MovePlan,
    /// The total after each playout.
    running_worths: SmallVec<[f64; 16]>,
    /// The turns of its longest playout. Changing a later move would do nothing.
    max_turns: usize,
}

impl Playouts<'_> {
    pub fn play_plan(&self, plan: &MovePlan, start: &State, dice: Stream<i32>) -> PlayoutState {
        let hero_moves = &self.lineup.hero.profile.moves;
        self.play(start, dice, MAX_TURNS, |now, _| {
            plan.choose(now.turns, hero_moves, &now.hero, &self.lineup.rulebook)
        })
    }

    /// Betters a plan. `round` picks the dice that it is tried on.
    pub fn improve(
        &self,
        first: MovePlan,
        start: &State,
        effort: SearchEffort,
        round: u64,
    ) -> MovePlan {
        self.search(first, None, start, effort, round)
    }

    /// A good plan that opens with the move at this place in the hero's list.
    pub fn plan_opening_with(
        &self,
        opening: usize,
        start: &State,
        effort: SearchEffort,
    ) -> MovePlan {
        self.search(MovePlan::default(), Some(opening), start, effort, 1)
    }

    fn search(
        &self,
        first: MovePlan,
        fixed_opening: Option<usize>,
        start: &State,
        effort: SearchEffort,
        round: u64,
    ) -> MovePlan {
        // A round's first dice make the changes, and the rest play the fights.
        let first_dice = round << u32::BITS;
        let mut random = self.dice(first_dice);
        let fights: Vec<Stream<i32>> = (1..=effort.fights)
            .map(|fight| self.dice(first_dice + fight))
            .collect();
        let try_plan = |mut plan: MovePlan, rival: Option<&TriedPlan>| {
            if let Some(opening) = fixed_opening {
                plan.0[0] = opening as u8;
            }
            self.try_plan(plan, start, &fights, effort.bomb_worth, rival)
        };

        let move_count = self.lineup.hero.profile.moves.len();
        let mut best = try_plan(first, None).expect("it has no rival");
        for attempt in 0..effort.tries {
            // It starts from each move played throughout, and from all in turn, which no small change would reach.
            let plan = if attempt < move_count {
                MovePlan([attempt as u8; PLAN_LENGTH])
            } else if attempt < 2 * move_count {
                MovePlan(std::array::from_fn(|turn| {
                    ((attempt + turn) % move_count) as u8
                }))
            } else {
                best.plan.mutated(best.max_turns, move_count, &mut random)
            };
            if plan == best.plan {
                continue;
            }
            if let Some(tried) = try_plan(plan, Some(&best)) {
                best = tried;
            }
        }
        best.plan
    }

    /// `None` if it does worse than a `rival`. Most plans do, so one that falls far behind is given up at once.
    fn try_plan(
        &self,
        plan: MovePlan,
        start: &State,
        fights: &[Stream<i32>],
        bomb_worth: f64,
        rival: Option<&TriedPlan>,
    ) -> Option<TriedPlan> {
        /// The share of the hero's life by which it may trail, for each playout that is left.
        const LEEWAY: f64 = 0.02;

        let mut tried = TriedPlan {
            plan,
            running_worths: SmallVec::new(),
            max_turns: 0,
        };
        let mut total_worth = 0.0;
        for (index, &dice) in fights.iter().enumerate() {
            let end = self.play_plan(&plan, start, dice);
            total_worth += worth_of_ending(start, &end, bomb_worth);
            tried.running_worths.push(total_worth);
            tried.max_turns = tried.max_turns.max(end.turns);

            let playouts_left = (fights.len() - index - 1) as f64;
            let leeway = LEEWAY * f64::from(start.hero.life) * playouts_left;
            if rival.is_some_and(|rival| total_worth + leeway < rival.running_worths[index]) {
                return None;
            }
        }
        Some(tried)
    }
}
