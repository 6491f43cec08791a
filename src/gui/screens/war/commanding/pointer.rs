//! What clicks and drags on the field come to.

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response};

use super::super::banners::Banner;
use super::super::lens::Lens;
use super::super::running::RunningWar;
use super::commander::{BattleCommand, Commander, FieldDrag, PlayerOrder, own_count};
use super::footprint::{corner_for, footprint, footprints, regiment_at, start_of};
use crate::rules::Side;

/// The pointer over the field, in one frame.
pub struct FieldPointer<'a> {
    pub response: &'a Response,
    pub lens: Lens,
    pub war: &'a RunningWar,
    pub banners: &'a [Banner<'a>],
    pub is_shift_down: bool,
}

impl FieldPointer<'_> {
    /// In cells. A drag goes on beyond the field's edge.
    pub fn point(&self) -> Option<Pos2> {
        let response = self.response;
        let on_screen = response.interact_pointer_pos().or(response.hover_pos());
        on_screen.map(|point| self.lens.to_cell(point))
    }

    /// Selects and drags, while no order is being aimed.
    pub fn read(&self, commander: &mut Commander) -> Option<BattleCommand> {
        let response = self.response;
        let Some(point) = self.point() else {
            commander.drag = None;
            return None;
        };
        let own = self.regiment_at(Side::Hero, point);
        let enemy = self.regiment_at(Side::Array, point);
        commander.pointed = own.or(enemy);
        self.set_cursor(commander, own, enemy);

        if response.drag_started_by(PointerButton::Primary) {
            self.begin_drag(commander, point);
        }
        if response.drag_stopped_by(PointerButton::Primary) {
            return self.end_drag(commander, point);
        }
        if response.clicked() {
            match own {
                Some(regiment) => commander.pick(regiment, self.is_shift_down),
                None => commander.select([], self.is_shift_down),
            }
        }

        let order = enemy.map_or(PlayerOrder::March(point), PlayerOrder::Attack);
        response
            .secondary_clicked()
            .then_some(BattleCommand::Order {
                order,
                is_queued: self.is_shift_down,
            })
    }

    /// By its flag, or else by its ground.
    pub fn regiment_at(&self, side: Side, point: Pos2) -> Option<usize> {
        let on_screen = self.lens.to_screen(point);
        let mut banners = self.banners.iter();
        let Some(banner) = banners.find(|banner| banner.flag.contains(on_screen)) else {
            return regiment_at(self.war, side, self.lens, point);
        };
        let is_own = banner.index < own_count(self.war);
        let is_in_play = footprint(self.war, banner.index).is_some();
        (is_in_play && is_own == (side == Side::Hero)).then_some(banner.index)
    }

    fn set_cursor(&self, commander: &Commander, own: Option<usize>, enemy: Option<usize>) {
        let cursor = match commander.drag {
            Some(FieldDrag::Regiment { .. }) => CursorIcon::Grabbing,
            None if own.is_some() && commander.is_placing => CursorIcon::Grab,
            None if own.is_some() => CursorIcon::PointingHand,
            None if enemy.is_some() && !commander.selected.is_empty() => CursorIcon::Crosshair,
            _ => CursorIcon::Default,
        };
        self.response.ctx.set_cursor_icon(cursor);
    }

    fn begin_drag(&self, commander: &mut Commander, point: Pos2) {
        let origin = self
            .response
            .ctx
            .input(|input| input.pointer.press_origin());
        let from = origin.map_or(point, |origin| self.lens.to_cell(origin));
        commander.drag = match self.regiment_at(Side::Hero, from) {
            Some(regiment) if commander.is_placing => {
                commander.select([regiment], false);
                commander.refusal = self.war.armies.check_movable(regiment).err();
                commander.refusal.is_none().then(|| FieldDrag::Regiment {
                    regiment,
                    to_middle: start_of(self.war, regiment) - from,
                })
            }
            _ => Some(FieldDrag::Box { from }),
        };
    }

    fn end_drag(&self, commander: &mut Commander, point: Pos2) -> Option<BattleCommand> {
        match commander.drag.take()? {
            FieldDrag::Box { from } => {
                let cells = Rect::from_two_pos(from, point);
                let own = footprints(self.war, Side::Hero);
                let touched = own.filter(|(_, covered)| covered.intersects(cells));
                commander.select(touched.map(|(regiment, _)| regiment), self.is_shift_down);
                None
            }
            FieldDrag::Regiment {
                regiment,
                to_middle,
            } => Some(BattleCommand::Place {
                regiment,
                corner: corner_for(self.war, regiment, point + to_middle),
            }),
        }
    }
}
