//! Each regiment's name, number and morale on a flag over the thick of it, and its facing at the foot.

use std::cmp::Reverse;
use std::sync::Arc;

use egui::{Color32, Galley, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::lens::{Lens, way_of};
use super::regiments::paint_morale;
use super::running::RunningWar;
use super::worker::{FieldOverlay, RegimentReport};
use crate::gui::look::{sides, theme};
use crate::rules::Side;
use crate::scenario::{Direction, Regiment};
use crate::survey::Grouping;
use crate::text::{grouped, shortened};

/// The largest regiments in view have one.
const MAX_BANNERS: usize = 16;
/// From so many points to a cell, the creatures themselves can be told apart.
const MAX_ZOOM: f32 = 16.0;
/// The heights at which a flag may fly, in points.
const POLE_HEIGHTS: [f32; 3] = [34.0, 59.0, 84.0];
/// Of the disc at a pole's foot.
const FOOT_RADIUS: f32 = 8.5;

/// Its points are on the screen.
pub struct Banner<'a> {
    /// Its regiment's, counted through both sides.
    pub index: usize,
    pub flag: Rect,
    foot: Pos2,
    text: Arc<Galley>,
    colour: Color32,
    regiment: &'a RegimentReport,
    plan: &'a Regiment,
}

/// Those that there is room for.
pub fn lay_out<'a>(ui: &Ui, lens: Lens, war: &'a RunningWar) -> Vec<Banner<'a>> {
    let Some(report) = &war.report else {
        return Vec::new();
    };
    // They would hide the matches of a filter, or an overlay.
    let has_more_to_show =
        war.controls.filter.is_some() || war.controls.overlay != FieldOverlay::None;
    if lens.zoom >= MAX_ZOOM || has_more_to_show {
        return Vec::new();
    }

    let mut in_view = Vec::new();
    for (index, regiment) in report.regiments.iter().enumerate() {
        if let Some(place) = regiment.banner
            && !place.is_scattered
            && lens.cells().contains(place.cell)
        {
            in_view.push((index, regiment, lens.to_screen(place.cell)));
        }
    }
    // By first size, so that two flags never trade places as their numbers fall.
    in_view.sort_by_key(|(_, regiment, _)| Reverse(regiment.census().mustered));

    let mut banners = Vec::new();
    let mut flags = Vec::new();
    for (index, regiment, foot) in in_view.into_iter().take(MAX_BANNERS) {
        let group = &war.population.groups(Grouping::Regiment)[index];
        let standing = grouped(regiment.census().standing());
        let text = format!("{}  {standing}", shortened(&group.name, 20));
        let text = ui
            .painter()
            .layout_no_wrap(text, theme::body(12.5), Color32::PLACEHOLDER);
        let size = text.size() + vec2(28.0, 8.0);
        if let Some(flag) = find_room(foot, size, group.side, lens.screen, &flags) {
            flags.push(flag);
            banners.push(Banner {
                index,
                flag,
                foot,
                text,
                colour: sides::colour(group.side, group.index_in_side),
                regiment,
                plan: war.regiment(index),
            });
        }
    }
    banners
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

/// No pole crosses a flag.
pub fn paint(painter: &Painter, banners: &[Banner]) {
    for banner in banners {
        banner.paint_pole(painter);
    }
    for banner in banners {
        if banner.regiment.census().is_routed() {
            banner.paint_white_flag(painter);
        } else {
            banner.paint_flag(painter);
        }
    }
}

impl Banner<'_> {
    fn paint_pole(&self, painter: &Painter) {
        let pole = [self.flag.center(), self.foot].map(|end| Pos2::new(self.foot.x, end.y));
        painter.line_segment(pole, (3.0, theme::INK.gamma_multiply(0.7)));
        if self.regiment.census().is_routed() {
            painter.line_segment(pole, (1.2, Color32::WHITE));
        } else {
            painter.line_segment(pole, (1.2, self.colour));
            paint_facing(painter, self.foot, self.regiment.state.facing, self.colour);
        }
    }

    fn paint_flag(&self, painter: &Painter) {
        let flag = self.flag;
        painter.rect(flag, 6, theme::INK, (1.2, self.colour), StrokeKind::Inside);
        let key_centre = flag.left_center() + vec2(11.0, 0.0);
        sides::paint_key(
            painter,
            key_centre,
            4.5,
            self.regiment.census().side,
            self.colour,
        );
        painter.galley(
            flag.min + vec2(21.0, 3.0),
            self.text.clone(),
            theme::PARCHMENT,
        );

        if let Some(morale) = self.regiment.morale_left(self.plan) {
            let bar = Rect::from_min_max(
                flag.left_bottom() + vec2(21.0, -5.0),
                flag.max - vec2(7.0, 2.5),
            );
            paint_morale(painter, bar, morale);
        }
    }

    fn paint_white_flag(&self, painter: &Painter) {
        let flag = self.flag;
        painter.rect(
            flag,
            6,
            Color32::from_gray(240),
            (1.2, self.colour),
            StrokeKind::Inside,
        );
        painter.galley(flag.min + vec2(21.0, 3.5), self.text.clone(), theme::INK);

        // A little flag of surrender stands in for its side's key.
        let top = flag.left_center() + vec2(7.0, -6.0);
        let cloth = [
            vec2(0.0, 0.0),
            vec2(10.0, 1.5),
            vec2(10.0, 7.5),
            vec2(0.0, 6.0),
        ];
        let stroke = Stroke::new(1.2, theme::INK);
        painter.add(Shape::convex_polygon(
            cloth.map(|corner| top + corner).into(),
            Color32::WHITE,
            stroke,
        ));
        painter.line_segment([top, top + vec2(0.0, 13.0)], stroke);
    }
}

/// A chevron on a disc.
pub fn paint_facing(painter: &Painter, centre: Pos2, facing: Direction, colour: Color32) {
    painter.circle(
        centre,
        FOOT_RADIUS,
        theme::INK.gamma_multiply(0.9),
        (1.0, colour),
    );
    let front = way_of(facing);
    let [left, right] = [4.5, -4.5].map(|aside| centre - front * 2.2 + front.rot90() * aside);
    painter.line(vec![left, centre + front * 3.2, right], (2.2, colour));
}
