//! The sandbox's tools at work on the field.

use egui::{
    Align2, Color32, CursorIcon, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, Vec2, vec2,
};

use super::super::lens::{Lens, area_under, rect_of};
use super::state::{Drag, Sandbox, Tool};
use crate::gui::look::{sides, theme};
use crate::rules::Side;
use crate::scenario::draft::Draft;
use crate::scenario::terrain::Area;
use crate::text::{grouped, shortened};

/// How near a corner the pointer must be to take it, in points.
const HANDLE: f32 = 9.0;

/// Each corner of a rectangle, with the one across from it.
fn corners(rect: Rect) -> [(Pos2, Pos2); 4] {
    let all = [
        rect.left_top(),
        rect.right_top(),
        rect.right_bottom(),
        rect.left_bottom(),
    ];
    [0, 1, 2, 3].map(|corner| (all[corner], all[(corner + 2) % 4]))
}

/// The smallest regiment under a cell, so that one inside another can be had.
fn regiment_at(draft: &Draft, cell: Pos2) -> Option<(Side, usize)> {
    let all = Side::BOTH.into_iter().flat_map(|side| {
        draft.armies.regiments[side as usize]
            .iter()
            .enumerate()
            .map(move |it| (side, it))
    });
    let under = all.filter(|(_, (_, regiment))| rect_of(&regiment.area).contains(cell));
    under
        .min_by_key(|(_, (_, regiment))| regiment.area.cells())
        .map(|(side, (place, _))| (side, place))
}

impl Sandbox {
    pub fn edit_on_field(&mut self, ui: &Ui, lens: Lens, response: &Response) {
        if !self.is_open {
            return;
        }
        let is_down =
            response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        // A quick click may come and go within one frame.
        let is_new = (is_down && ui.input(|input| input.pointer.primary_pressed()))
            || (response.clicked_by(PointerButton::Primary) && self.drag.is_none());
        let pointer = response.interact_pointer_pos();
        if let Some(origin) = ui
            .input(|input| input.pointer.press_origin())
            .or(pointer)
            .filter(|_| is_new)
        {
            (self.drag, self.refusal) = (self.begin(lens, origin), None);
        }
        if let Some(pointer) = pointer {
            self.go_on(lens.to_cell(pointer), !is_down);
        }
        self.drag.take_if(|_| !is_down);
        self.show_regiments(ui, lens);
        match (self.tool, &self.drag, pointer.or(response.hover_pos())) {
            (Tool::Paint(_), _, Some(pointer)) => {
                _ = ui.painter().circle_stroke(
                    pointer,
                    self.radius() * lens.zoom,
                    (1.5, Color32::WHITE),
                )
            }
            (Tool::Enlist(side), Some(Drag::Enlist(start)), Some(pointer)) => {
                let (rect, colour) = (
                    Rect::from_two_pos(lens.to_screen(*start), pointer),
                    sides::colour(side, 0),
                );
                ui.painter().rect(
                    rect,
                    2,
                    colour.gamma_multiply(0.3),
                    (2.0, colour),
                    StrokeKind::Middle,
                );
            }
            (Tool::Enlist(_), _, Some(_)) => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
            _ => {}
        }
    }

    /// The brush's, in cells.
    fn radius(&self) -> f32 {
        let size = self.terrain().map_or([1; 2], |terrain| terrain.size());
        f32::from(self.brush + 1) * size[0].max(size[1]) as f32 / 80.0
    }

    fn begin(&mut self, lens: Lens, point: Pos2) -> Option<Drag> {
        let (draft, cell) = (self.draft.as_ref()?, lens.to_cell(point));
        let regiment = |(side, place): (Side, usize)| &draft.armies.regiments[side as usize][place];
        match self.tool {
            Tool::Paint(_) => Some(Drag::Paint(cell)),
            Tool::Enlist(_) => Some(Drag::Enlist(cell)),
            Tool::Select => {
                let grip = self.selected.map(regiment).and_then(|regiment| {
                    let is_near = |&(corner, _): &(Pos2, Pos2)| {
                        lens.to_screen(corner).distance(point) < HANDLE
                    };
                    let (_, anchor) = corners(rect_of(&regiment.area)).into_iter().find(is_near)?;
                    Some(Drag::Resize(
                        anchor,
                        [regiment.count, draft.room(&regiment.area)],
                    ))
                });
                grip.or_else(|| {
                    self.selected = regiment_at(draft, cell);
                    Some(Drag::Move(cell, regiment(self.selected?).area.clone()))
                })
            }
        }
    }

    fn go_on(&mut self, cell: Pos2, is_done: bool) {
        let radius = self.radius();
        let (Some(draft), Some(drag)) = (&mut self.draft, &mut self.drag) else {
            return;
        };
        let field = draft.armies.terrain.size();
        let between =
            |from: Pos2| area_under(Rect::from_two_pos(from.round(), cell.round()), field);
        match (drag, self.tool, self.selected) {
            (Drag::Paint(last), Tool::Paint(tile), _) => {
                let dabs = (2.0 * last.distance(cell) / radius)
                    .ceil()
                    .clamp(1.0, 400.0);
                (0..=dabs as u32).for_each(|dab| {
                    draft.paint(last.lerp(cell, dab as f32 / dabs).into(), radius, tile)
                });
                *last = cell;
            }
            (&mut Drag::Enlist(start), Tool::Enlist(side), _) if is_done => {
                match self.picker.chosen(side).map(|recruit| recruit.join(draft)) {
                    Some(Ok(key)) => {
                        self.selected = Some((side, draft.enlist(side, key, between(start))))
                    }
                    Some(Err(refusal)) => self.refusal = Some(refusal),
                    None => {}
                }
            }
            (Drag::Move(start, Area(spans)), _, Some((side, place))) => {
                draft.armies.regiments[side as usize][place].area = Area([0, 1].map(|axis| {
                    let length = spans[axis].len() as u32;
                    let first = ((spans[axis].start as f32 + cell[axis] - start[axis]).round()
                        as u32)
                        .min(field[axis] - length);
                    first..first + length
                }));
            }
            (&mut Drag::Resize(anchor, [count, room]), _, Some((side, place))) => {
                let area = between(anchor);
                let count = (count * draft.room(&area) / room.max(count)).max(1);
                let regiment = &mut draft.armies.regiments[side as usize][place];
                (regiment.area, regiment.count) = (area, count);
            }
            _ => {}
        }
    }

    fn show_regiments(&self, ui: &Ui, lens: Lens) {
        let Some(draft) = &self.draft else { return };
        for side in Side::BOTH {
            for (place, regiment) in draft.armies.regiments[side as usize].iter().enumerate() {
                let (rect, colour) = (
                    lens.place(rect_of(&regiment.area)),
                    sides::colour(side, place),
                );
                let is_selected = self.selected == Some((side, place));
                // While the draft is unsound nobody musters, and the rectangle is all that there is to see.
                let fill = colour.gamma_multiply(if self.error.is_some() { 0.35 } else { 0.08 });
                ui.painter().rect(
                    rect,
                    2,
                    fill,
                    if is_selected {
                        (2.5, Color32::WHITE)
                    } else {
                        (1.5, colour)
                    },
                    StrokeKind::Outside,
                );
                let label = format!(
                    "{}  {}",
                    shortened(&regiment.name.text, 20),
                    grouped(regiment.count)
                );
                let galley =
                    ui.painter()
                        .layout_no_wrap(label, theme::body(12.5), theme::PARCHMENT);
                let foot = rect
                    .center_top()
                    .max(lens.screen.min + vec2(f32::MIN, 26.0))
                    - vec2(0.0, 6.0);
                let plate = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size());
                ui.painter()
                    .rect_filled(plate.expand2(vec2(5.0, 2.0)), 5, theme::INK);
                ui.painter().galley(plate.min, galley, theme::PARCHMENT);
                for (corner, _) in corners(rect)
                    .into_iter()
                    .filter(|_| is_selected && self.tool == Tool::Select)
                {
                    ui.painter().rect(
                        Rect::from_center_size(corner, Vec2::splat(HANDLE)),
                        2,
                        Color32::WHITE,
                        (1.0, theme::INK),
                        StrokeKind::Outside,
                    );
                }
            }
        }
    }
}
