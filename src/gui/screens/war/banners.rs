//! Each regiment's name and number, on a flag over the thick of it.

use std::sync::Arc;

use egui::{Galley, Pos2, Rect, StrokeKind, Ui, Vec2, vec2};

use super::lens::Lens;
use super::running::RunningWar;
use crate::gui::look::{sides, theme};
use crate::rules::Side;
use crate::survey::{Group, Grouping};
use crate::text::{grouped, shortened};

const MAX_BANNERS: usize = 16;
/// From so many points to a cell, the creatures themselves can be told apart.
const MAX_ZOOM: f32 = 12.0;
/// The heights at which a flag may fly, in points.
const POLE_HEIGHTS: [f32; 3] = [34.0, 59.0, 84.0];

pub fn show(ui: &Ui, lens: Lens, war: &RunningWar) {
    let Some(report) = &war.report else { return };
    // They would hide the matches of a filter.
    if lens.zoom >= MAX_ZOOM || war.controls.filter.is_some() {
        return;
    }

    let groups = war.population.groups(Grouping::Regiment);
    let mut flags = Vec::new();
    for (regiment, group) in report.regiments.iter().zip(groups).take(MAX_BANNERS) {
        let Some(cell) = regiment.banner else {
            continue;
        };
        let foot = lens.to_screen(cell);
        let standing = regiment.census.standing();
        if standing == 0 || !lens.screen.contains(foot) {
            continue;
        }

        let text = format!("{}  {}", shortened(&group.name, 20), grouped(standing));
        let font = theme::body(12.5);
        let text = ui.painter().layout_no_wrap(text, font, theme::PARCHMENT);
        let size = text.size() + vec2(28.0, 7.0);
        if let Some(flag) = find_room(foot, size, group.side, lens.screen, &flags) {
            paint_banner(ui, foot, flag, group, text);
            flags.push(flag);
        }
    }
}

/// Heroes fly theirs to the west and arrays to the east, and higher while another is in the way.
fn find_room(foot: Pos2, size: Vec2, side: Side, screen: Rect, others: &[Rect]) -> Option<Rect> {
    let lean = match side {
        Side::Hero => -0.3 * size.x,
        Side::Array => 0.3 * size.x,
    };
    let centres_on_screen = screen.shrink(4.0).shrink2(size / 2.0);

    for height in POLE_HEIGHTS {
        let centre = foot + vec2(lean, -height);
        let centre = centre.min(centres_on_screen.max).max(centres_on_screen.min);
        let flag = Rect::from_center_size(centre, size);
        if !others.iter().any(|other| other.intersects(flag)) {
            return Some(flag);
        }
    }
    None
}

fn paint_banner(ui: &Ui, foot: Pos2, flag: Rect, group: &Group, text: Arc<Galley>) {
    let painter = ui.painter();
    let colour = sides::colour(group.side, group.index_in_side);

    let pole = flag.center().y..=foot.y;
    painter.vline(foot.x, pole.clone(), (3.0, theme::INK.gamma_multiply(0.7)));
    painter.vline(foot.x, pole, (1.2, colour));

    painter.rect(flag, 6, theme::INK, (1.2, colour), StrokeKind::Inside);
    let key_centre = flag.left_center() + vec2(11.0, 0.0);
    sides::paint_key(painter, key_centre, 4.5, group.side, colour);
    painter.galley(flag.min + vec2(21.0, 3.5), text, theme::PARCHMENT);
}
