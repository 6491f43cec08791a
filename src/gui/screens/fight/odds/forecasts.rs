//! The hero's moves and the foe's intent, whose figures are filled in as they are worked out.

use std::time::Duration;

use bevy::prelude::World;

use super::outlook::{ActionSummary, MoveOutlook, Outlook};
use crate::battle::{Battle, BattleInternals};
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Task;
use crate::rules::intent::intended_move;
use crate::rules::{KernelKind, Move};
use crate::scenario::Lineup;

/// Most outlooks are done within this, and waiting for them spares the cards a blank frame.
const OUTLOOK_WAIT: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Forecasts {
    /// In the order of the hero's list.
    pub moves: Vec<HandMove>,
    /// `None` once the fight is over.
    pub intent: Option<ShownIntent>,
    /// The fight that there are no figures for yet, until work on them starts.
    waiting_lineup: Option<Lineup>,
    forecasting: Task<Option<Outlook>>,
}

/// One of the hero's moves, as things stand.
pub struct HandMove {
    pub choice: Move,
    pub can_play: bool,
    pub uses_left: Option<i32>,
    /// The whole turns until it can be chosen again.
    pub cooling_for: i32,
    /// `None` while it is being worked out.
    pub outlook: Option<MoveOutlook>,
}

/// What the foe will do.
pub struct ShownIntent {
    pub next_move: Move,
    /// The rest of its list, in the order in which they follow. It is empty for a move that a rule picked.
    pub later_moves: Vec<Move>,
    /// Whether rules of its own may pick other moves than those.
    pub has_strategy: bool,
    /// Of the next move. `None` while it is being worked out.
    pub summary: Option<ActionSummary>,
}

impl Forecasts {
    pub(super) fn is_busy(&self) -> bool {
        self.forecasting.is_busy()
    }

    /// Lists the moves and the intent, without their figures.
    pub(super) fn lay_out(&mut self, world: &World) {
        let hand_move = |&choice: &Move| HandMove {
            choice,
            can_play: world.can_play(choice),
            uses_left: world.uses_left(choice),
            cooling_for: world.cooling_for(choice),
            outlook: None,
        };
        self.moves = world
            .cast()
            .scenario
            .hero_moves()
            .iter()
            .map(hand_move)
            .collect();
        self.intent = intent(world);
        self.waiting_lineup = Some(world.near_lineup());
    }

    pub(super) fn update(&mut self, pace: &mut Pace) -> Result<(), String> {
        let mut finished = self.forecasting.poll();
        if finished.is_some() {
            pace.at_once();
        }

        // Whatever has just finished is out of date if another lineup is waiting.
        if !self.is_busy()
            && let Some(lineup) = self.waiting_lineup.take()
        {
            finished = self.start(lineup);
        }

        if let Some(result) = finished
            && let Some(outlook) = result?
        {
            self.fill_in(outlook);
        }
        Ok(())
    }

    /// Returns the outlook if it is done at once.
    fn start(&mut self, lineup: Lineup) -> Option<Result<Option<Outlook>, String>> {
        if lineup.rulebook.rule_set.kernel == KernelKind::HandWritten {
            return Some(Ok(Outlook::of(&lineup)));
        }

        // A file's own moves can have millions of outcomes, so they go to a thread.
        self.forecasting = Task::start(move |_| Ok::<_, String>(Outlook::of(&lineup)));
        self.forecasting.poll_within(OUTLOOK_WAIT)
    }

    fn fill_in(&mut self, outlook: Outlook) {
        for (hand_move, move_outlook) in self.moves.iter_mut().zip(outlook.moves) {
            hand_move.outlook = Some(move_outlook);
        }
        if let Some(intent) = &mut self.intent {
            intent.summary = Some(outlook.intent);
        }
    }
}

fn intent(world: &World) -> Option<ShownIntent> {
    let status = world.status();
    if status.is_over() {
        return None;
    }

    let foe = &world.cast().creature(status.foe.cast_id).profile;
    let state = world.state();
    // While its rules are picking, its list may never come round again.
    let follows_list = intended_move(state.foe.counters.intent).is_none();
    let later_count = if follows_list { foe.moves.len() } else { 0 };
    Some(ShownIntent {
        next_move: world.intent(),
        later_moves: (1..later_count)
            .map(|ahead| foe.intent(state.place + ahead))
            .collect(),
        has_strategy: foe.strategy.is_some(),
        summary: None,
    })
}
