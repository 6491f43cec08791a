//! A finished fight, looked back on: its chance to win turn by turn, and its costliest choices.
//!
//! The solver's tables give the chances where they can, and playouts estimate them otherwise.

use super::estimate::WinEstimator;
use crate::odds::{Bracket, Solution};
use crate::progress::Progress;
use crate::rules::{Move, Rulebook};
use crate::scenario::{Lineup, State};
use crate::strategy::Strategy;
use crate::text::{grouped, shortened};

/// A long fight's chances are thinned to about this many, or if they are estimated, this many.
const SOLVED_POINTS: usize = 400;
const ESTIMATED_POINTS: usize = 30;
/// A tenth of a point, the least that a review shows.
const MIN_COST: f64 = 0.001;
/// Bounds that are further apart than this say too little for a review.
const MAX_WIDTH: f64 = 0.02;

pub(crate) struct Review {
    /// After so many turns.
    pub chances: Vec<(u64, Bracket)>,
    /// The costliest first.
    pub mistakes: Vec<Mistake>,
    /// All that the player's choices took from the chance to win.
    pub cost: f64,
    /// What the dice added. With the first chance, and less the cost, it makes 1 for a win and 0
    /// for a loss.
    pub luck: f64,
    /// Whether the chances are those of playouts or only loose bounds, or the cost that of only
    /// some of the choices.
    pub is_estimate: bool,
}

/// A choice that lowered the chance to win.
pub(crate) struct Mistake {
    pub turn: u64,
    pub played: Move,
    pub better: Move,
    /// Before the choice.
    pub chance: f64,
    pub cost: f64,
}

/// A fight from some turn to its end.
#[derive(Clone, Copy)]
pub(crate) struct PlayedFight<'a> {
    /// The turns that came before.
    pub first_turn: u64,
    /// Each state, and the move made in it.
    pub steps: &'a [(State, Move)],
    pub is_won: bool,
}

#[derive(Clone, Copy)]
struct ReviewedTurn<'a> {
    turns_before: u64,
    state: &'a State,
    played: Move,
}

impl<'a> PlayedFight<'a> {
    fn turns(self) -> Vec<ReviewedTurn<'a>> {
        let steps = (self.first_turn..).zip(self.steps);
        steps
            .map(|(turns_before, (state, played))| ReviewedTurn {
                turns_before,
                state,
                played: *played,
            })
            .collect()
    }
}

impl ReviewedTurn<'_> {
    fn mistake(self, better: Move, chance: f64, cost: f64) -> Mistake {
        Mistake {
            turn: self.turns_before + 1,
            played: self.played,
            better,
            chance,
            cost,
        }
    }
}

impl Review {
    /// `solution` is that of the lineup, which is the fight at its first turn. If it says too
    /// little, the review estimates, with the strategy as one way to play on.
    pub fn new(
        solution: &Solution,
        lineup: &Lineup,
        strategy: &Strategy,
        fight: PlayedFight,
        progress: &Progress,
    ) -> Self {
        // Tables that settle the start may still leave out where a player strayed to.
        let mut states = fight.steps.iter().map(|(state, _)| state);
        let has_gaps = fight.steps.len() <= ESTIMATED_POINTS
            && states.any(|state| is_loose(solution.chance_at(state)));

        if has_gaps || is_loose(solution.chance()) {
            Self::estimated(lineup, strategy, fight, progress)
        } else {
            Self::solved(solution, fight)
        }
    }

    fn solved(solution: &Solution, fight: PlayedFight) -> Self {
        /// Weighing a choice sums over its rolls, so no more than about this many are weighed.
        const CHOICES_WEIGHED: usize = 2_000;

        let turns = fight.turns();
        let chances: Vec<(u64, Bracket)> = thinned(&turns, SOLVED_POINTS)
            .iter()
            .map(|turn| (turn.turns_before, solution.chance_at(turn.state)))
            .collect();

        let mut deviations = turns;
        deviations.retain(|turn| {
            let best = solution.choice(turn.state);
            best.is_some_and(|best| best != turn.played)
        });
        let mistakes = thinned(&deviations, CHOICES_WEIGHED)
            .into_iter()
            .filter_map(|turn| proved_mistake(solution, turn))
            .collect();

        let is_estimate = deviations.len() > CHOICES_WEIGHED
            || chances.iter().any(|&(_, chance)| is_loose(chance));
        Self::summed_up(chances, mistakes, fight, is_estimate)
    }

    fn estimated(
        lineup: &Lineup,
        strategy: &Strategy,
        fight: PlayedFight,
        progress: &Progress,
    ) -> Self {
        /// The playouts have about so many turns in all, which takes a second or two.
        const TOTAL_TURNS: usize = 2_000_000;
        /// Rough plans differ by this much even where the moves don't.
        const NOISE: f64 = 0.02;

        let turns = thinned(&fight.turns(), ESTIMATED_POINTS);
        let estimate_count = turns.len().max(1) * lineup.hero.profile.moves.len();
        let mut estimator = WinEstimator::new(lineup, strategy, TOTAL_TURNS / estimate_count);

        let mut chances = Vec::new();
        let mut mistakes = Vec::new();
        for turn in turns.into_iter().rev() {
            if progress.is_cancelled() {
                break;
            }
            let estimates = estimator.after_each_move(turn.state);
            let Some(&(better, best)) = estimates
                .iter()
                .max_by(|(_, a), (_, b)| a.chance.total_cmp(&b.chance))
            else {
                continue;
            };
            chances.push((turn.turns_before, Bracket::exactly(best.chance)));

            if let Some(&(_, own)) = estimates.iter().find(|(choice, _)| *choice == turn.played) {
                let cost = best.chance - own.chance;
                if cost > NOISE && best.is_clearly_above(own) {
                    mistakes.push(turn.mistake(better, best.chance, cost));
                }
            }
        }
        chances.reverse();
        mistakes.reverse();
        Self::summed_up(chances, mistakes, fight, true)
    }

    fn summed_up(
        mut chances: Vec<(u64, Bracket)>,
        mut mistakes: Vec<Mistake>,
        fight: PlayedFight,
        is_estimate: bool,
    ) -> Self {
        const MISTAKES_KEPT: usize = 3;

        let outcome = if fight.is_won { 1.0 } else { 0.0 };
        let last_turn = fight.first_turn + fight.steps.len() as u64;
        chances.push((last_turn, Bracket::exactly(outcome)));
        let (_, first_chance) = chances[0];

        let costs = mistakes.iter().map(|mistake| mistake.cost);
        let cost = costs.fold(0.0, |total, cost| total + cost);
        mistakes.retain(|mistake| mistake.cost > MIN_COST);
        mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        mistakes.truncate(MISTAKES_KEPT);

        Self {
            chances,
            mistakes,
            cost,
            luck: outcome - first_chance.middle() + cost,
            is_estimate,
        }
    }

    /// Skill, luck and the worst moment, in a sentence.
    pub fn verdict(&self, rulebook: &Rulebook) -> String {
        let your = if self.is_estimate {
            "By estimate, as this fight is too large to solve in time, your"
        } else {
            "Your"
        };
        let (_, first_chance) = self.chances[0];
        let first_chance = rough_percent(first_chance.middle());
        let cost = in_points(self.cost);
        let gave = if self.luck < -MIN_COST {
            "took"
        } else {
            "gave"
        };
        let luck = in_points(self.luck);
        let worst = match self.mistakes.first() {
            Some(worst) => format!(
                "; on turn {}, {} was better than {}",
                grouped(worst.turn),
                move_name(rulebook, worst.better),
                move_name(rulebook, worst.played)
            ),
            None => String::new(),
        };
        format!(
            "{your} chance to win began at {first_chance}: \
             your choices cost {cost} and the dice {gave} {luck}{worst}."
        )
    }
}

fn is_loose(chance: Bracket) -> bool {
    chance.width() > MAX_WIDTH
}

/// Only what the bounds prove counts as a cost.
fn proved_mistake(solution: &Solution, turn: ReviewedTurn) -> Option<Mistake> {
    let better = solution.choice(turn.state)?;
    let chance = solution.chance_at(turn.state).lower;
    let cost = chance - solution.chance_at_after(turn.state, turn.played)?.upper;
    (cost > 0.0).then(|| turn.mistake(better, chance, cost))
}

/// At most so many of some turns. Each foe has an equal share, or a long farm would crowd out the
/// fight's climax.
fn thinned<'a>(turns: &[ReviewedTurn<'a>], max_count: usize) -> Vec<ReviewedTurn<'a>> {
    if turns.len() <= max_count {
        return turns.to_vec();
    }
    let by_foe: Vec<&[ReviewedTurn]> = turns
        .chunk_by(|a, b| a.state.foe_index == b.state.foe_index)
        .collect();
    let share = (max_count / by_foe.len()).max(1);
    let shares: Vec<ReviewedTurn> = by_foe
        .into_iter()
        .flat_map(|turns| evenly_spaced(turns, share))
        .collect();

    // With more foes than that, even one turn of each is too many.
    evenly_spaced(&shares, max_count).collect()
}

fn evenly_spaced<T: Copy>(items: &[T], max_count: usize) -> impl Iterator<Item = T> {
    items
        .iter()
        .copied()
        .step_by(items.len().div_ceil(max_count))
}

/// A whole percentage, but with a decimal where that would look like never or always.
fn rough_percent(chance: f64) -> String {
    match chance * 100.0 {
        percent @ (0.05..1.0 | 99.0..99.95) => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}

/// The size of a change in a chance, in percentage points.
fn in_points(change: f64) -> String {
    if change.abs() <= MIN_COST {
        return "nothing".into();
    }
    match (change.abs() * 100.0).round() {
        0.0 => "under a point".into(),
        1.0 => "1 point".into(),
        points => format!("{points} points"),
    }
}

/// Short enough for a sentence.
pub(super) fn move_name(rulebook: &Rulebook, choice: Move) -> String {
    const MAX_CHARACTERS: usize = 24;
    shortened(&rulebook.rule(choice).name, MAX_CHARACTERS)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use bevy::prelude::World;

    use super::*;
    use crate::battle::{Battle, BattleInternals, Dice, Outcome};
    use crate::odds::{Limits, Pilot, solve};
    use crate::scenario::Scenario;

    /// The hero has two turns. A jab does a third of the job, and a swing all of it half the time.
    const TWO_TURNS: &str = "
hero = 'Monk'
array = ['Ogre']
rules = { magick = false }
[moves]
jab = { damage = 1 }
swing = { hits = 'd2 == 1', damage = 3 }
club = { damage = 5 }
[creatures]
Monk = { life = 10, moves = ['jab', 'swing'] }
Ogre = { life = 3, moves = ['club'] }";

    const AMPLE_TIME: Duration = Duration::from_secs(60);

    fn with_sure_swing() -> String {
        TWO_TURNS.replace("hits = 'd2 == 1', ", "")
    }

    struct Recording {
        steps: Vec<(State, Move)>,
        is_won: bool,
    }

    impl Recording {
        fn of(scenario: &Scenario, strategy: &str, run: u64) -> Self {
            let pilot = Pilot::from(Strategy::parse(strategy, scenario).unwrap());
            let mut world = World::new();
            world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run });

            let mut steps = Vec::new();
            while world.status().outcome.is_none() {
                let choice = world.choose(&pilot);
                steps.push((world.state(), choice));
                world.play(choice).unwrap();
            }
            Self {
                steps,
                is_won: world.status().outcome == Some(Outcome::Won),
            }
        }

        fn fight(&self) -> PlayedFight<'_> {
            PlayedFight {
                first_turn: 0,
                steps: &self.steps,
                is_won: self.is_won,
            }
        }

        /// With the solution that `scenario` gets in so much time.
        fn review(&self, scenario: &Scenario, time: Duration) -> Review {
            let lineup = scenario.lineup();
            let limits = Limits {
                tolerance: 1e-4,
                time,
                ..Limits::default()
            };
            let progress = Progress::default();
            let solution = solve(&lineup, None, &limits, &progress);
            let strategy = Strategy::default_for(&lineup, scenario);
            Review::new(&solution, &lineup, &strategy, self.fight(), &progress)
        }
    }

    #[test]
    fn a_blunder_is_named_and_costed() {
        let scenario = Scenario::from_toml(TWO_TURNS).unwrap();

        let review = Recording::of(&scenario, "jab", 0).review(&scenario, AMPLE_TIME);

        let turns: Vec<u64> = review.mistakes.iter().map(|mistake| mistake.turn).collect();
        assert_eq!(turns, [2, 1]);
        assert_eq!(
            review.verdict(scenario.rulebook()),
            "Your chance to win began at 75%: your choices cost 75 points and the dice gave \
             nothing; on turn 2, swing was better than jab."
        );
    }

    #[test]
    fn cost_and_luck_add_up_to_the_outcome() {
        let scenario = Scenario::from_toml(TWO_TURNS).unwrap();
        let mut outcomes = BTreeSet::new();
        for run in 0..12 {
            // The jab gives up the first of two even chances, and the dice decide the second.
            let recording = Recording::of(&scenario, "jab if life > 5; swing", run);
            let review = recording.review(&scenario, AMPLE_TIME);

            let luck = if recording.is_won { 0.5 } else { -0.5 };
            assert!((review.cost - 0.25).abs() < 1e-3, "run {run}");
            assert!((review.luck - luck).abs() < 1e-3, "run {run}");
            outcomes.insert(recording.is_won);
        }
        assert_eq!(outcomes.len(), 2);
    }

    #[test]
    fn a_fight_that_cant_be_solved_is_estimated_and_says_so() {
        let text = TWO_TURNS
            .replace("damage = 3", "damage = '100d1000000'")
            .replace("life = 3", "life = 1000");
        let scenario = Scenario::from_toml(&text).unwrap();

        let review = Recording::of(&scenario, "jab", 0).review(&scenario, Duration::ZERO);

        let verdict = review.verdict(scenario.rulebook());
        assert!(review.is_estimate);
        assert!(verdict.starts_with("By estimate"), "{verdict}");
        assert!(verdict.contains("swing was better than jab"), "{verdict}");
    }

    #[test]
    fn a_turn_that_the_tables_leave_out_is_estimated_and_not_charted_as_lost() {
        let solved = Scenario::from_toml(&with_sure_swing()).unwrap();
        let strayed = Scenario::from_toml(&with_sure_swing().replace("life = 3", "life = 4"));
        let recording = Recording::of(&strayed.unwrap(), "swing", 0);
        let lineup = solved.lineup();
        let progress = Progress::default();
        let solution = solve(&lineup, None, &Limits::default(), &progress);
        let jab = Strategy::parse("jab", &solved).unwrap();

        let review = Review::new(&solution, &lineup, &jab, recording.fight(), &progress);

        assert!(review.is_estimate);
        assert!(review.chances.iter().all(|(_, chance)| chance.lower == 1.0));
    }

    #[test]
    fn an_estimate_doesnt_call_it_luck_when_the_player_outdoes_the_strategy() {
        // Jabbing throughout loses, and a swing always wins.
        let scenario = Scenario::from_toml(&with_sure_swing()).unwrap();
        let lineup = scenario.lineup();
        let jab = Strategy::parse("jab", &scenario).unwrap();
        let recording = Recording::of(&scenario, "jab if life > 5; swing", 0);
        assert_eq!(recording.steps.len(), 2);

        let review = Review::estimated(&lineup, &jab, recording.fight(), &Progress::default());
        assert_eq!(review.cost, 0.0);
        assert_eq!(review.luck, 0.0);

        let (start, _) = &recording.steps[0];
        let openings = WinEstimator::new(&lineup, &jab, 1_000).after_each_move(start);
        assert!(openings.iter().all(|(_, estimate)| estimate.chance == 1.0));
    }

    #[test]
    fn a_long_first_fight_leaves_room_on_the_chart_for_a_short_last_one() {
        const LOG_LIFE: usize = 1_500;
        let text = TWO_TURNS
            .replace("['Ogre']", "['Log', 'Ogre']")
            .replace("[moves]", "[moves]\nidle = {}");
        let text = format!("{text}\nLog = {{ life = {LOG_LIFE}, moves = ['idle'] }}");
        let recording = Recording::of(&Scenario::from_toml(&text).unwrap(), "jab", 0);
        assert!(recording.steps.len() > LOG_LIFE);

        let turns = thinned(&recording.fight().turns(), SOLVED_POINTS);

        let against = |foe| {
            turns
                .iter()
                .filter(|turn| turn.state.foe_index == foe)
                .count()
        };
        assert!((SOLVED_POINTS / 4..=SOLVED_POINTS).contains(&against(1)));
        assert_eq!(against(2), recording.steps.len() - LOG_LIFE);
    }
}
