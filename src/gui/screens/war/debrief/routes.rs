//! The way that each regiment went, drawn over the field once the battle is decided.

use bevy::prelude::*;
use egui::{Color32, Painter, Pos2, Rect, Ui, Vec2, vec2};

use super::super::commanding::{Commander, colour_of};
use super::super::field::FieldView;
use super::super::lens::Lens;
use super::super::running::{CurrentWar, RunningWar};
use super::state::Debriefing;
use crate::gui::look::{sides, theme, widgets};
use crate::gui::pass::RootUi;
use crate::text::shortened;
use crate::war::generalship::{BattleSample, Debrief};

/// A regiment's middle wavers as it fights, so its line passes over shorter steps, in points.
const SHORTEST_STEP: f32 = 7.0;
/// Of those whose routes are drawn, unless one is pointed at.
const MAX_ROUTES: usize = 24;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut field: ResMut<FieldView>,
    commander: Res<Commander>,
    debriefing: Res<Debriefing>,
    current: Res<CurrentWar>,
) {
    let (Some(war), Some(fought), Some(lens)) = (&current.0, &debriefing.0, field.lens) else {
        return;
    };
    let Some(Ok(debrief)) = &fought.debrief else {
        return;
    };
    if !commander.is_decided(war) {
        return;
    }

    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(lens.screen));
    ui.set_clip_rect(lens.screen);
    ui.painter()
        .rect_filled(lens.screen, 0, theme::INK.gamma_multiply(0.3));
    let pointed = field.pointed_regiment.take();
    let mut captions = Vec::new();
    for regiment in 0..war.armies.all().count().min(MAX_ROUTES) {
        let is_dimmed = pointed.is_some_and(|pointed| pointed != regiment);
        let colour = colour_of(war, regiment).gamma_multiply(if is_dimmed { 0.2 } else { 1.0 });
        let path = path_of(debrief, regiment, lens);
        paint_path(ui.painter(), &path, debrief, regiment, colour);
        if !is_dimmed && let Some(&start) = path.first() {
            paint_name(ui, war, regiment, start, &mut captions);
        }
    }
    paint_turning_point(ui, debrief, lens);
}

/// On the screen, as far as it went before it was beaten.
fn path_of(debrief: &Debrief, regiment: usize, lens: Lens) -> Vec<Pos2> {
    let samples = debrief
        .samples
        .iter()
        .map(|sample| &sample.regiments[regiment]);
    let unbeaten = samples.take_while(|own| !own.census.is_beaten());
    let mut path: Vec<Pos2> = Vec::new();
    for centre in unbeaten.filter_map(|own| own.centre) {
        let point = lens.to_screen(centre.into());
        if path
            .last()
            .is_none_or(|last| last.distance(point) >= SHORTEST_STEP)
        {
            path.push(point);
        }
    }
    path
}

/// From its side's key, to an arrowhead or else to a cross where it was beaten.
fn paint_path(
    painter: &Painter,
    path: &[Pos2],
    debrief: &Debrief,
    regiment: usize,
    colour: Color32,
) {
    let (Some(&start), Some(&end), Some(last)) =
        (path.first(), path.last(), debrief.samples.last())
    else {
        return;
    };
    let census = &last.regiments[regiment].census;
    let edge = theme::INK.gamma_multiply_u8(colour.a());
    for stroke in [(6.0, edge), (3.0, colour)] {
        painter.line(path.to_vec(), stroke);
    }
    sides::paint_key(painter, start, 8.0, census.side, edge);
    sides::paint_key(painter, start, 6.0, census.side, colour);

    if census.is_beaten() {
        for stroke in [(7.0, edge), (3.5, colour)] {
            for arm in [vec2(7.0, 7.0), vec2(7.0, -7.0)] {
                painter.line_segment([end - arm, end + arm], stroke);
            }
        }
    } else if let [.., before, _] = *path {
        let way = (end - before).normalized();
        let aside = way.rot90() * 8.0;
        let head = vec![end + way * 12.0, end - aside, end + aside];
        painter.add(egui::Shape::convex_polygon(head, colour, (1.5, edge)));
    }
}

/// Over its start, or under it if another's name is there.
fn paint_name(ui: &Ui, war: &RunningWar, regiment: usize, start: Pos2, taken: &mut Vec<Rect>) {
    let name = shortened(&war.regiment(regiment).name.text, 20);
    let font = theme::body(14.0);
    let galley = ui
        .painter()
        .layout_no_wrap(name.clone(), font.clone(), theme::PARCHMENT);
    let centres = ui
        .clip_rect()
        .shrink2(galley.size() / 2.0 + Vec2::splat(4.0));
    for height in [-18.0, 18.0, -34.0] {
        let centre = (start + vec2(0.0, height))
            .min(centres.max)
            .max(centres.min);
        let rect = Rect::from_center_size(centre, galley.size());
        if !taken.iter().any(|other| other.intersects(rect)) {
            widgets::paint_outlined(ui, centre, &name, font, theme::PARCHMENT);
            taken.push(rect);
            return;
        }
    }
}

/// Where the regiment that suffered by it stood.
fn paint_turning_point(ui: &Ui, debrief: &Debrief, lens: Lens) {
    let Some(point) = debrief.turning_point else {
        return;
    };
    let is_within = |sample: &&BattleSample| sample.tick >= point.first_tick;
    let mut samples = debrief.samples.iter().filter(is_within);
    let Some(cell) = samples.find_map(|sample| sample.regiments[point.regiment].centre) else {
        return;
    };
    let centre = lens.to_screen(cell.into());
    for stroke in [(6.0, theme::INK), (3.0, theme::ROSE)] {
        ui.painter().circle_stroke(centre, 24.0, stroke);
    }
    let below = centre + vec2(0.0, 38.0);
    widgets::paint_outlined(
        ui,
        below,
        "The turning point",
        theme::display(15.0),
        theme::ROSE,
    );
}
