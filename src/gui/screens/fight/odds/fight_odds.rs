//! Decides, each frame, which odds are out of date and which are wanted.

use std::sync::Arc;

use bevy::prelude::*;

use super::forecasts::Forecasts;
use super::hints::Hints;
use super::review::Reviewer;
use super::solutions::{HINT_TIME, REVIEW_TIME, Solutions};
use crate::battle::{BattleInternals, Outcome};
use crate::gui::pace::Pace;
use crate::gui::screens::fight::state::{CurrentDuel, FightStep, reset_on_opening};
use crate::gui::shared::navigation::{CurrentSetting, Screen};
use crate::gui::shared::notices::Notices;
use crate::scenario::Lineup;

pub fn plugin(app: &mut App) {
    app.init_resource::<FightOdds>()
        .add_observer(reset_on_opening::<FightOdds>)
        .add_systems(
            Update,
            (update_odds, mark_as_hinted)
                .chain()
                .in_set(FightStep::Follow)
                .run_if(in_state(Screen::Fight)),
        );
}

#[derive(Resource, Default)]
pub struct FightOdds {
    pub forecasts: Forecasts,
    pub hints: Hints,
    pub reviewer: Reviewer,
    solutions: Solutions,
    /// The [`CurrentDuel::revision`] that was last seen.
    revision: Option<u64>,
    /// The [`CurrentDuel::basis`] that was last seen.
    basis: Option<Arc<Lineup>>,
}

fn update_odds(world: &mut World) {
    let result = world.resource_scope(|world, mut odds: Mut<FightOdds>| {
        world.resource_scope(|world, mut pace: Mut<Pace>| {
            odds.update(world, world.resource(), &mut pace)
        })
    });
    if let Err(error) = result {
        world.resource_mut::<Notices>().error(error);
    }
}

/// Asking for hints marks nothing until one is shown.
fn mark_as_hinted(odds: Res<FightOdds>, mut duel: ResMut<CurrentDuel>) {
    if duel.shows_hints && !odds.hints.is_empty() {
        duel.marks.hinted = true;
    }
}

impl FightOdds {
    fn update(&mut self, world: &World, duel: &CurrentDuel, pace: &mut Pace) -> Result<(), String> {
        let has_changed = self.revision != Some(duel.revision);
        if has_changed && !duel.is_mid_turn() {
            self.discard_stale_odds(world, duel);
        }
        self.revision = Some(duel.revision);

        self.forecasts.update(pace)?;
        match self.solutions.poll(pace) {
            Some(Ok(())) => self.hints.ask_again(),
            Some(Err(error)) => self.reviewer.result = Some(Err(error)),
            None => {}
        }
        self.reviewer.poll(pace);

        let outcome = world.ledger().outcome;
        if world.resource::<CurrentSetting>().is_in_run() && outcome.is_none() {
            // An expedition's later fights are past the solver, whose bounds would be 0% to 100%.
            self.hints.estimate(world, duel, pace)?;
        } else if !duel.is_mid_turn() && self.reviewer.result.is_none() {
            match outcome {
                Some(outcome) => self.work_on_review(world, duel, outcome),
                None if duel.shows_hints => self.work_on_hints(world, duel),
                None => {}
            }
        }

        pace.poll_if(
            self.solutions.is_busy() || self.reviewer.is_busy() || self.forecasts.is_busy(),
        );
        Ok(())
    }

    fn discard_stale_odds(&mut self, world: &World, duel: &CurrentDuel) {
        // A rewind makes a basis that equals the last, for which the solver's tables still hold.
        let is_same_basis = self
            .basis
            .as_ref()
            .is_some_and(|basis| Arc::ptr_eq(basis, &duel.basis) || *basis == duel.basis);
        if !is_same_basis {
            self.solutions = Solutions::default();
            self.forecasts = Forecasts::default();
        }
        self.basis = Some(duel.basis.clone());

        self.forecasts.lay_out(world);
        self.hints = Hints::default();
        self.reviewer = Reviewer::default();
    }

    fn work_on_review(&mut self, world: &World, duel: &CurrentDuel, outcome: Outcome) {
        if world.resource::<CurrentSetting>().is_in_run() {
            return self.reviewer.start_if_idle(world, duel, None, outcome);
        }
        match self.solutions.of_basis() {
            Some(solution) => {
                self.reviewer
                    .start_if_idle(world, duel, Some(solution.clone()), outcome)
            }
            None => self
                .solutions
                .solve_basis_if_idle(duel.basis.clone(), REVIEW_TIME),
        }
    }

    fn work_on_hints(&mut self, world: &World, duel: &CurrentDuel) {
        if self.solutions.of_basis().is_some() {
            self.hints.look_up(world, &mut self.solutions);
        } else {
            self.solutions
                .solve_basis_if_idle(duel.basis.clone(), HINT_TIME);
        }
    }
}
