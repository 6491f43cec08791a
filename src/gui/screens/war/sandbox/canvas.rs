//! The sandbox's tools at work on the field.

use egui::{
    Align2, Color32, CursorIcon, PointerButton, Pos2, Rect, Response, StrokeKind, Ui, Vec2, vec2,
};

use super::super::banners::paint_facing;
use super::super::lens::{Lens, area_under, centre_of, rect_of};
use super::super::marks::{self, corners};
use super::state::Sandbox;
use super::tools::{DrawnArea, SandboxTool, ToolDrag};
use crate::gui::look::{sides, theme};
use crate::rules::Side;
use crate::scenario::draft::{RegimentPlace, WarDraft};
use crate::scenario::terrain::{Area, Tile};
use crate::scenario::{Entry, OrderTask, Regiment};
use crate::text::{grouped, shortened};

/// The side of a corner's handle, and how near the pointer must be to take it, in points.
const HANDLE: f32 = 9.0;
/// The smallest brush's radius goes so many times into the field's longer side.
const BRUSHES_TO_A_FIELD: f32 = 80.0;
/// In one frame's stroke.
const MAXIMUM_DABS: f32 = 400.0;

impl Sandbox {
    pub fn edit_on_field(&mut self, ui: &Ui, lens: Lens, response: &Response) {
        if !self.is_open {
            return;
        }
        self.follow_pointer(ui, lens, response);
        self.show_regiments(ui, lens);
        if let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) {
            self.show_tool(ui, lens, pointer);
        }
    }

    fn follow_pointer(&mut self, ui: &Ui, lens: Lens, response: &Response) {
        let is_down =
            response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        let is_pressed = is_down && ui.input(|input| input.pointer.primary_pressed());
        // A quick click may come and go within one frame.
        let is_quick_click = response.clicked_by(PointerButton::Primary) && self.drag.is_none();
        let pointer = response.interact_pointer_pos();

        if (is_pressed || is_quick_click)
            && let Some(origin) = ui.input(|input| input.pointer.press_origin()).or(pointer)
        {
            self.drag = self.begin_drag(lens, origin);
            self.refusal = None;
        }
        if let Some(pointer) = pointer {
            self.continue_drag(lens.to_cell(pointer), !is_down);
        }
        if !is_down {
            self.drag = None;
        }
        if response.secondary_clicked()
            && let Some(pointer) = pointer
        {
            self.give_order(lens.to_cell(pointer));
        }
    }

    /// In cells.
    fn brush_radius(&self) -> f32 {
        let [width, height] = self.open_draft().armies.terrain.size();
        f32::from(self.brush + 1) * width.max(height) as f32 / BRUSHES_TO_A_FIELD
    }

    fn begin_drag(&mut self, lens: Lens, point: Pos2) -> Option<ToolDrag> {
        let cell = lens.to_cell(point);
        match self.tool {
            SandboxTool::Paint(tile) => Some(ToolDrag::Paint {
                tile,
                last_dab: cell,
            }),
            SandboxTool::PaintOwn(symbol) => Some(ToolDrag::Paint {
                tile: self.open_draft_mut().adopt_ground(symbol)?,
                last_dab: cell,
            }),
            SandboxTool::Draw(drawn) => Some(ToolDrag::Draw {
                drawn,
                first_corner: cell,
            }),
            SandboxTool::Select => self
                .grab_corner(lens, point)
                .or_else(|| self.grab_regiment(cell)),
        }
    }

    fn grab_corner(&self, lens: Lens, point: Pos2) -> Option<ToolDrag> {
        let draft = self.open_draft();
        let regiment = draft.regiment(self.selected?);
        let corners = corners(rect_of(&regiment.area));
        let is_near = |&corner: &Pos2| lens.to_screen(corner).distance(point) < HANDLE;
        let grabbed = corners.iter().position(is_near)?;
        Some(ToolDrag::Resize {
            fixed_corner: corners[(grabbed + 2) % corners.len()],
            count_before: regiment.count,
            room_before: draft.room(&regiment.area),
        })
    }

    fn grab_regiment(&mut self, cell: Pos2) -> Option<ToolDrag> {
        self.selected = regiment_at(self.open_draft(), cell);
        let regiment = self.open_draft().regiment(self.selected?);
        Some(ToolDrag::Move {
            grabbed_at: cell,
            from: regiment.area.clone(),
        })
    }

    fn continue_drag(&mut self, cell: Pos2, is_released: bool) {
        let radius = self.brush_radius();
        let (Some(draft), Some(drag)) = (&mut self.draft, &mut self.drag) else {
            return;
        };
        let field = draft.armies.terrain.size();
        let area_from =
            |corner: Pos2| area_under(Rect::from_two_pos(corner.round(), cell.round()), field);

        match (drag, self.selected) {
            (ToolDrag::Paint { tile, last_dab }, _) => {
                paint_stroke(draft, *last_dab, cell, radius, *tile);
                *last_dab = cell;
            }
            (
                &mut ToolDrag::Draw {
                    drawn,
                    first_corner,
                },
                _,
            ) if is_released => {
                self.finish_drawing(drawn, area_from(first_corner));
            }
            (ToolDrag::Move { grabbed_at, from }, Some(place)) => {
                draft.regiment_mut(place).area = moved(from, cell - *grabbed_at, field);
            }
            (
                &mut ToolDrag::Resize {
                    fixed_corner,
                    count_before,
                    room_before,
                },
                Some(place),
            ) => {
                let area = area_from(fixed_corner);
                let count = count_before * draft.room(&area) / room_before.max(count_before);
                let regiment = draft.regiment_mut(place);
                regiment.area = area;
                regiment.count = count.max(1);
            }
            _ => {}
        }
    }

    fn finish_drawing(&mut self, drawn: DrawnArea, area: Area) {
        let draft = self.draft.as_mut().expect("an open sandbox has a draft");
        match drawn {
            DrawnArea::Goal => draft.place_goal(area),
            DrawnArea::Zone => draft.armies.zone = Some(area),
            DrawnArea::Regiment(side) => {
                match self.picker.chosen(side).map(|recruit| recruit.join(draft)) {
                    Some(Ok(key)) => self.selected = Some(draft.enlist(side, key, area)),
                    Some(Err(refusal)) => self.refusal = Some(refusal),
                    None => {}
                }
            }
        }
    }

    /// Sends the selected regiment to a cell, or at the enemy that stands there.
    fn give_order(&mut self, cell: Pos2) {
        let Some(place) = self.selected else {
            return;
        };
        let draft = self.draft.as_mut().expect("an open sandbox has a draft");
        self.typed_orders.hand_over(draft);
        let given = match regiment_at(draft, cell) {
            Some(enemy) if enemy.side != place.side => draft.order_attack(place, enemy),
            _ => {
                let area = area_under(Rect::from_pos(cell), draft.armies.terrain.size());
                draft.order_march(place, area.0.map(|span| span.start))
            }
        };
        if let Err(refusal) = given {
            self.notice = Some(format!("No order was given: {}.", refusal.cause()));
        }
    }

    fn show_tool(&self, ui: &Ui, lens: Lens, pointer: Pos2) {
        match (self.tool, &self.drag) {
            (SandboxTool::Paint(_) | SandboxTool::PaintOwn(_), _) => {
                let radius = self.brush_radius() * lens.zoom;
                ui.painter()
                    .circle_stroke(pointer, radius, (1.5, Color32::WHITE));
            }
            (
                _,
                &Some(ToolDrag::Draw {
                    drawn,
                    first_corner,
                }),
            ) => {
                let rect = Rect::from_two_pos(lens.to_screen(first_corner), pointer);
                let colour = match drawn {
                    DrawnArea::Regiment(side) => sides::colour(side, 0),
                    DrawnArea::Goal => theme::GOLD,
                    DrawnArea::Zone => sides::colour(Side::Hero, 0),
                };
                let fill = colour.gamma_multiply(0.3);
                ui.painter()
                    .rect(rect, 2, fill, (2.0, colour), StrokeKind::Middle);
            }
            (SandboxTool::Draw(_), _) => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
            (SandboxTool::Select, _) => {}
        }
    }

    fn show_regiments(&self, ui: &Ui, lens: Lens) {
        // While the draft can't be played nobody musters, and the rectangle is all that there is to see.
        let opacity = if self.error.is_some() { 0.35 } else { 0.08 };
        let draft = self.open_draft();
        if let Some(zone) = &draft.armies.zone {
            paint_zone(ui, lens, zone);
        }
        if let Some(goal) = &draft.armies.goal {
            marks::paint_goal(ui, lens, goal);
        }
        for place in draft.places() {
            let regiment = draft.regiment(place);
            let rect = lens.place(rect_of(&regiment.area));
            let colour = sides::colour(place.side, place.index);
            let is_selected = self.selected == Some(place);

            let outline = if is_selected {
                (2.5, Color32::WHITE)
            } else {
                (1.5, colour)
            };
            let fill = colour.gamma_multiply(opacity);
            ui.painter()
                .rect(rect, 2, fill, outline, StrokeKind::Outside);
            if is_selected {
                paint_route(ui, lens, draft, place);
            }
            if let Some(facing) = regiment.facing {
                paint_facing(ui.painter(), rect.center(), facing, colour);
            }
            paint_name_plate(ui, lens, rect, regiment);
            if is_selected && self.tool == SandboxTool::Select {
                paint_handles(ui, rect);
            }
        }
    }
}

/// Its caption is at its foot, since regiments stand in it.
fn paint_zone(ui: &Ui, lens: Lens, zone: &Area) {
    const CAPTION_HEIGHT: f32 = 22.0;

    let rect = lens.place(rect_of(zone));
    let colour = sides::colour(Side::Hero, 0);
    marks::paint_dashed(ui.painter(), rect, colour);
    let foot = rect.with_min_y(rect.bottom() - CAPTION_HEIGHT);
    marks::paint_caption(ui, lens, foot, "Zone", colour);
}

/// Where a regiment's orders take it, one after another.
fn paint_route(ui: &Ui, lens: Lens, draft: &WarDraft, place: RegimentPlace) {
    let middle_of = |regiment: &Regiment<Entry>| lens.place(rect_of(&regiment.area)).center();
    let colour = sides::colour(place.side, place.index);
    let regiment = draft.regiment(place);

    let mut from = middle_of(regiment);
    for order in &regiment.orders {
        let to = match order.task {
            OrderTask::Attack | OrderTask::Hold => continue,
            OrderTask::Go(cell) => lens.to_screen(centre_of(cell)),
            OrderTask::AttackRegiment(quarry) => {
                let quarry = draft.armies.all().nth(quarry);
                middle_of(quarry.expect("an order names one of the regiments").1)
            }
        };
        marks::paint_arrow(ui.painter(), from, to, colour);
        marks::paint_destination(ui.painter(), to, colour);
        from = to;
    }
}

/// The smallest regiment under a cell, so that one inside another can be had.
fn regiment_at(draft: &WarDraft, cell: Pos2) -> Option<RegimentPlace> {
    let area_of = |place: RegimentPlace| &draft.regiment(place).area;
    draft
        .places()
        .filter(|&place| rect_of(area_of(place)).contains(cell))
        .min_by_key(|&place| area_of(place).cells())
}

/// As far as the field allows.
fn moved(area: &Area, offset: Vec2, field: [u32; 2]) -> Area {
    Area([0, 1].map(|axis| {
        let span = &area.0[axis];
        let length = span.end - span.start;
        let wanted = (span.start as f32 + offset[axis]).round().max(0.0) as u32;
        let start = wanted.min(field[axis] - length);
        start..start + length
    }))
}

/// Its dabs are half a radius apart.
fn paint_stroke(draft: &mut WarDraft, from: Pos2, to: Pos2, radius: f32, tile: Tile) {
    let dabs = (2.0 * from.distance(to) / radius).ceil();
    let dabs = dabs.clamp(1.0, MAXIMUM_DABS);
    for dab in 0..=dabs as u32 {
        let point = from.lerp(to, dab as f32 / dabs);
        draft.paint(point.into(), radius, tile);
    }
}

/// Above the rectangle, but never above the screen.
fn paint_name_plate(ui: &Ui, lens: Lens, rect: Rect, regiment: &Regiment<Entry>) {
    let painter = ui.painter();
    let name = shortened(&regiment.name.text, 20);
    let mut label = format!("{name}  {}", grouped(regiment.count));
    if regiment.arrives > 0 {
        label += &format!(", at tick {}", grouped(regiment.arrives));
    }
    let galley = painter.layout_no_wrap(label, theme::body(12.5), theme::PARCHMENT);

    let mut foot = rect.center_top();
    foot.y = foot.y.max(lens.screen.top() + 26.0) - 6.0;
    let plate = Align2::CENTER_BOTTOM.anchor_size(foot, galley.size());
    painter.rect_filled(plate.expand2(vec2(5.0, 2.0)), 5, theme::INK);
    painter.galley(plate.min, galley, theme::PARCHMENT);
}

fn paint_handles(ui: &Ui, rect: Rect) {
    for corner in corners(rect) {
        let handle = Rect::from_center_size(corner, Vec2::splat(HANDLE));
        let outline = (1.0, theme::INK);
        ui.painter()
            .rect(handle, 2, Color32::WHITE, outline, StrokeKind::Outside);
    }
}
