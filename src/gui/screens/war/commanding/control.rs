//! Acts on what the player asks for in a battle, and hears the war's answers.

use bevy::prelude::*;
use egui::Pos2;

use super::super::command::WarCommand;
use super::super::lens::{rect_of, whole_field};
use super::super::running::{CurrentWar, RunningWar};
use super::commander::{BattleCommand, Commander, PlayerOrder, SELECT_FIRST, is_in_the_past};
use super::footprint::start_of;
use super::lesson::Deed;
use super::routes::legs;
use super::start::end_battle;
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Waker;
use crate::gui::shared::navigation::Screen;
use crate::gui::sound::{PlaySound, SoundEffect};
use crate::input::InputError;
use crate::rules::dice::fresh_seed;
use crate::scenario::{OrderTask, Scenario};
use crate::war::Plan;
use crate::war::generalship::{line_abreast, order_edit};

pub fn run_battle_commands(
    mut commands: Commands,
    mut asked: MessageReader<BattleCommand>,
    mut commander: ResMut<Commander>,
    mut current: ResMut<CurrentWar>,
    mut next_screen: ResMut<NextState<Screen>>,
    mut pace: ResMut<Pace>,
    waker: Res<Waker>,
) {
    for &command in asked.read() {
        if !matches!(command, BattleCommand::Leave) {
            let selected = commander.selected.iter().copied().collect();
            commander.waiting.push_back((command, selected));
        } else if commander.is_from_sandbox {
            commands.run_system_cached(end_battle);
            commands.write_message(WarCommand::Edit);
        } else {
            next_screen.set(Screen::Battles);
        }
    }

    let Some(war) = &mut current.0 else { return };
    let mut waiting = std::mem::take(&mut commander.waiting);
    // Mustering anew starts from the orders so far, so the war must have heard them all.
    while let Some((command, selected)) =
        waiting.pop_front_if(|(command, _)| !command.musters_anew() || war.is_settled())
    {
        let mut battle = CommandedBattle {
            commander: &mut commander,
            war,
            waker: &waker,
        };
        let result = battle.run(command, &selected);
        if matches!(command, BattleCommand::Order { .. }) && result.is_ok() {
            commands.write_message(PlaySound(SoundEffect::Button));
        }
        commander.refusal = result.err().map(|error| error.cause().to_owned());
        pace.at_once();
    }
    commander.waiting = waiting;
}

pub fn hear_war(mut commander: ResMut<Commander>, mut current: ResMut<CurrentWar>) {
    let Some(war) = &mut current.0 else { return };
    let mut causes = std::mem::take(&mut war.refused_commands);
    causes.dedup();
    if !causes.is_empty() {
        commander.refusal = Some(format!("Not obeyed: {}.", causes.join("; ")));
    }

    let Some(report) = &war.report else { return };
    commander.is_placing = !war.has_begun();
    if !commander.is_placing {
        commander.let_go_of_placing();
    }
    // One that breaks is let go from among the others, or every order to them would draw a refusal.
    let can_obey = |&own: &usize| !report.regiments[own].census().is_beaten();
    if commander.selected.iter().any(can_obey) {
        commander.selected.retain(can_obey);
    }
    // A stalemate only waits for an order.
    war.has_sounded_ending |= war.is_over() && !commander.is_decided(war);
}

struct CommandedBattle<'a> {
    commander: &'a mut Commander,
    war: &'a mut RunningWar,
    waker: &'a Waker,
}

impl CommandedBattle<'_> {
    fn run(&mut self, command: BattleCommand, selected: &[usize]) -> Result<(), InputError> {
        match command {
            BattleCommand::Place { regiment, corner } => {
                self.rearrange(self.war.plan.scenario.with_place(regiment, corner)?)?;
                self.commander.note(Deed::Place);
            }
            BattleCommand::Turn => self.turn(selected)?,
            BattleCommand::Order { order, is_queued } => self.order(selected, order, is_queued)?,
            BattleCommand::PlayOrPause => self.play_or_pause(),
            BattleCommand::TryAgain => {
                self.muster(self.war.plan_so_far().for_another_try(fresh_seed()))?;
                self.commander.begin_another_try();
            }
            BattleCommand::Leave => unreachable!("it never waits"),
        }
        Ok(())
    }

    fn play_or_pause(&mut self) {
        if self.war.is_over() {
            return;
        }
        let controls = &mut self.war.controls;
        controls.is_playing = !controls.is_playing;
        self.commander.note(match controls.is_playing {
            true if self.commander.is_placing => Deed::Start,
            true => Deed::Resume,
            false => Deed::Pause,
        });
    }

    fn turn(&mut self, selected: &[usize]) -> Result<(), InputError> {
        check_any(selected)?;
        let report = self.war.report.as_ref().expect("it is settled");
        let mut scenario = Scenario::clone(&self.war.plan.scenario);
        for &regiment in selected {
            let facing = report.regiments[regiment].state.facing;
            scenario = scenario.with_facing(regiment, facing.turned_right())?;
        }
        self.rearrange(scenario)
    }

    /// The old field shows until the new one is painted, so that nothing flickers.
    fn rearrange(&mut self, scenario: Scenario) -> Result<(), InputError> {
        if self.war.has_begun() {
            return Err(InputError::new("the battle has started"));
        }
        let mut plan = self.war.plan_so_far().for_another_try(self.war.plan.seed);
        plan.scenario = scenario.into();
        let old = self.muster(plan)?;
        self.war.stand_in_with(old);
        Ok(())
    }

    /// Returns the war that it replaces.
    fn muster(&mut self, plan: Plan) -> Result<RunningWar, InputError> {
        let armies = plan.armies()?;
        let new = RunningWar::new(plan, armies, self.waker.clone());
        Ok(std::mem::replace(self.war, new))
    }

    fn order(
        &mut self,
        selected: &[usize],
        order: PlayerOrder,
        is_queued: bool,
    ) -> Result<(), InputError> {
        check_any(selected)?;
        let for_each = |task| vec![task; selected.len()];
        let (tasks, deed) = match order {
            PlayerOrder::March(point) => (self.marches(selected, point, is_queued)?, Deed::March),
            PlayerOrder::Attack(enemy) => {
                (for_each(OrderTask::AttackRegiment(enemy)), Deed::Attack)
            }
            PlayerOrder::Charge => (for_each(OrderTask::Attack), Deed::Attack),
            PlayerOrder::Hold => (for_each(OrderTask::Hold), Deed::Hold),
        };
        self.commander.is_rewound |= is_in_the_past(self.war);
        self.commander.has_called_it_off = false;
        self.commander
            .note(if is_queued { Deed::Queue } else { deed });
        for (&regiment, task) in selected.iter().zip(tasks) {
            self.war.command(order_edit(regiment, task, is_queued));
        }
        Ok(())
    }

    fn marches(
        &self,
        selected: &[usize],
        point: Pos2,
        is_queued: bool,
    ) -> Result<Vec<OrderTask>, InputError> {
        let war = &*self.war;
        let terrain = &war.armies.terrain;
        if !rect_of(&whole_field(terrain.size())).contains(point) {
            return Err(InputError::new("Not obeyed: that is off the field."));
        }

        let mut marchers = Vec::new();
        for &regiment in selected {
            let start = match legs(war, regiment).last() {
                Some(&(end, _)) if is_queued => end,
                _ => start_of(war, regiment),
            };
            let report = war.report.as_ref();
            let lost = report.map_or(0, |report| report.regiments[regiment].census().lost);
            marchers.push((start.into(), war.regiment(regiment).count - lost));
        }
        let cells = line_abreast(terrain, &marchers, [point.x as u32, point.y as u32]);
        Ok(cells.into_iter().map(OrderTask::Go).collect())
    }
}

fn check_any(selected: &[usize]) -> Result<(), InputError> {
    if selected.is_empty() {
        return Err(InputError::new(SELECT_FIRST));
    }
    Ok(())
}
