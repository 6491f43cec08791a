//! An order that waits to be told where. The arrows and Enter tell it, as the pointer can.

use egui::{Key, Pos2, Rect, Ui, Vec2, vec2};

use super::super::lens::{Lens, rect_of, whole_field};
use super::super::running::RunningWar;
use super::commander::{AimPurpose, BattleCommand, Commander, OrderAim, PlayerOrder};
use super::footprint::{corner_for, footprints, nearest, start_of};
use crate::gui::keys::Hotkeys;
use crate::rules::Side;

/// How far an arrow moves the aim, unless that is less than a cell.
const POINTS_A_KEY_PRESS: f32 = 18.0;

/// It starts on the first selected regiment, or for an attack on the enemy nearest to that.
pub fn begin(commander: &mut Commander, war: &RunningWar, purpose: AimPurpose) {
    if !commander.check_selection() {
        return;
    }
    let first = *commander.selected.first().expect("one is selected");
    let mut point = start_of(war, first);
    commander.refusal = None;
    match purpose {
        AimPurpose::Place(regiment) => commander.refusal = war.armies.check_movable(regiment).err(),
        AimPurpose::March => {}
        AimPurpose::Attack => match target(war, point) {
            Some((_, cells)) => point = cells.center(),
            None => commander.refusal = Some("No enemy is on the field yet.".into()),
        },
    }
    if commander.refusal.is_none() {
        commander.aim = Some(OrderAim { purpose, point });
    }
}

/// The enemy that an attack aimed at a point is meant for.
pub fn target(war: &RunningWar, point: Pos2) -> Option<(usize, Rect)> {
    nearest(footprints(war, Side::Array), point)
}

impl OrderAim {
    /// Moves it by the arrows, and returns whether it moved. An attack steps from enemy to enemy.
    pub fn steer(&mut self, ui: &Ui, keys: &Hotkeys, lens: Lens, war: &RunningWar) -> bool {
        if keys.is_typing {
            return false;
        }
        let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
        let way = vec2(
            presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            presses(Key::ArrowDown) - presses(Key::ArrowUp),
        );
        if way == Vec2::ZERO {
            return false;
        }

        if self.purpose == AimPurpose::Attack {
            self.step_to_enemy(war, way.x + way.y > 0.0);
        } else {
            let field = rect_of(&whole_field(war.armies.terrain.size()));
            let step = (POINTS_A_KEY_PRESS / lens.zoom).max(1.0);
            self.point = field.shrink(0.5).clamp(self.point + way * step);
        }
        true
    }

    fn step_to_enemy(&mut self, war: &RunningWar, is_forward: bool) {
        let Some(present) = target(war, self.point) else {
            return;
        };
        let enemies: Vec<_> = footprints(war, Side::Array).collect();
        let place = enemies.iter().position(|enemy| enemy.0 == present.0);
        let step = if is_forward { 1 } else { enemies.len() - 1 };
        let place = (place.expect("the target is an enemy") + step) % enemies.len();
        self.point = enemies[place].1.center();
    }

    /// Keeps an attack on its enemy as that moves.
    pub fn follow_target(&mut self, war: &RunningWar) {
        if self.purpose == AimPurpose::Attack
            && let Some((_, cells)) = target(war, self.point)
        {
            self.point = cells.center();
        }
    }

    /// What it comes to where it is now.
    pub fn command(self, war: &RunningWar, is_queued: bool) -> Option<BattleCommand> {
        let order = match self.purpose {
            AimPurpose::Place(regiment) => {
                let corner = corner_for(war, regiment, self.point);
                return Some(BattleCommand::Place { regiment, corner });
            }
            AimPurpose::March => PlayerOrder::March(self.point),
            AimPurpose::Attack => PlayerOrder::Attack(target(war, self.point)?.0),
        };
        Some(BattleCommand::Order { order, is_queued })
    }
}
