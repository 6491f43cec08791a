//! The whole way, left to right: each region on its backdrop, the path taken, and the stops ahead.

use std::ops::Range;

use egui::{
    Align2, Color32, CornerRadius, Frame, Image, Panel, Pos2, Rect, Sense, Stroke, StrokeKind, Ui,
    Vec2, pos2, vec2,
};

use super::wording::{self, StopStyle};
use crate::expedition::{ExpeditionRun, MapRegion, RunPhase, StopKind};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::BACKDROP;
use crate::gui::look::{theme, widgets};

const HEIGHT: f32 = 172.0;
const REGION_NAME_HEIGHT: f32 = 24.0;
const REGION_CORNER_RADIUS: u8 = 10;
const TALLEST_ROW: f32 = 43.0;
const STOP_RADIUS: f32 = 19.0;
const BOSS_RADIUS: f32 = 33.0;

/// Returns the stop of the present fork that was clicked.
pub fn show_map(ui: &mut Ui, art: &mut Art, run: &ExpeditionRun) -> Option<usize> {
    let panel = Panel::top("map")
        .frame(Frame::new().fill(theme::NIGHT))
        .exact_size(HEIGHT)
        .resizable(false);
    let shown = panel.show_inside(ui, |ui| {
        let area = ui.max_rect().shrink2(vec2(10.0, 5.0));
        let map = RunMap::new(run, area);
        map.paint_regions(ui, art);
        map.paint_paths(ui);
        map.show_stops(ui, art)
    });
    shown.inner
}

/// Each fork has a column, and each of its stops a row.
struct RunMap<'a> {
    run: &'a ExpeditionRun,
    area: Rect,
    /// By fork, the stops that the hero went to, or may yet.
    on_the_way: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum StopState {
    /// The hero chose another of its fork, or no path leads to it any more.
    Bypassed,
    Visited,
    /// It can be gone to now.
    Next,
    Ahead,
}

impl<'a> RunMap<'a> {
    fn new(run: &'a ExpeditionRun, area: Rect) -> Self {
        let mut on_the_way: Vec<Range<usize>> =
            run.path().iter().map(|&place| place..place + 1).collect();
        let mut reachable = run.open_stops();
        for fork in &run.map[run.path().len()..] {
            on_the_way.push(reachable.clone());
            // Paths never cross, so what some neighbours lead to has no gap.
            reachable =
                fork.stops[reachable.start].next.start..fork.stops[reachable.end - 1].next.end;
        }
        Self {
            run,
            area,
            on_the_way,
        }
    }

    fn paint_regions(&self, ui: &Ui, art: &mut Art) {
        let mut first_fork = 0;
        for forks in self.run.map.chunk_by(|a, b| a.region == b.region) {
            let left = self.x_of(first_fork as f32);
            let right = self.x_of((first_fork + forks.len()) as f32);
            let rect = Rect::from_x_y_ranges(left + 2.0..=right - 2.0, self.area.y_range());

            let region = &self.run.expedition.regions[forks[0].region];
            let is_current = self.is_in_present_region(first_fork);
            paint_region(ui, art, rect, region, is_current);
            first_fork += forks.len();
        }
    }

    fn paint_paths(&self, ui: &Ui) {
        let forks_passed = self.run.path().len();
        for (fork, stops) in self.run.map.iter().map(|fork| &fork.stops).enumerate() {
            for (from, stop) in stops.iter().enumerate() {
                for to in stop.next.clone() {
                    let is_on_the_way = self.on_the_way[fork].contains(&from)
                        && self.on_the_way[fork + 1].contains(&to);
                    let stroke = if !is_on_the_way {
                        Stroke::new(1.0, theme::MIST.gamma_multiply(0.2))
                    } else if fork + 1 < forks_passed {
                        Stroke::new(4.0, theme::GOLD)
                    } else if self.is_in_present_region(fork + 1) {
                        Stroke::new(2.0, theme::PARCHMENT)
                    } else {
                        Stroke::new(1.5, theme::MIST.gamma_multiply(0.6))
                    };
                    let ends = [self.centre_of(fork, from), self.centre_of(fork + 1, to)];
                    ui.painter().line_segment(ends, stroke);
                }
            }
        }
    }

    fn is_in_present_region(&self, fork: usize) -> bool {
        let region = &self.run.expedition.regions[self.run.map[fork].region];
        std::ptr::eq(region, self.run.region())
    }

    fn show_stops(&self, ui: &Ui, art: &mut Art) -> Option<usize> {
        let mut clicked = None;
        for fork in 0..self.run.map.len() {
            for place in 0..self.run.map[fork].stops.len() {
                if self.show_stop(ui, art, fork, place) {
                    clicked = Some(place);
                }
            }
        }
        clicked
    }

    /// Returns whether it was clicked, and can be gone to.
    fn show_stop(&self, ui: &Ui, art: &mut Art, fork: usize, place: usize) -> bool {
        let stop = &self.run.map[fork].stops[place];
        let state = self.state_of(fork, place);
        let centre = self.centre_of(fork, place);

        let full_radius = if stop.kind == StopKind::Boss {
            BOSS_RADIUS
        } else {
            STOP_RADIUS
        };
        let radius = full_radius
            .min(self.column_width() * 0.45)
            .min(self.row_height(fork) * 0.46);
        let ring = match state {
            StopState::Bypassed => Stroke::new(1.0, theme::HAZE),
            StopState::Visited => Stroke::new(3.0, theme::GOLD),
            StopState::Next => Stroke::new(3.0, Color32::WHITE),
            StopState::Ahead => Stroke::new(1.5, StopStyle::of(stop.kind).colour),
        };
        ui.painter().circle(centre, radius, theme::PLUM, ring);

        let rect = Rect::from_center_size(centre, Vec2::splat(radius * 1.6));
        let tint = match state {
            StopState::Bypassed => Color32::from_gray(80),
            _ => Color32::WHITE,
        };
        art.paint(ui, &self.picture_of(fork, place), rect, tint);

        if state == StopState::Next {
            let digit = (place - self.run.open_stops().start + 1).to_string();
            let at = centre - vec2(radius + 5.0, 0.0);
            widgets::paint_outlined(ui, at, &digit, theme::display(15.0), Color32::WHITE);
        }

        // The cards below take the keys, so the map is for the pointer alone.
        let sense = match state {
            StopState::Next => Sense::CLICK,
            _ => Sense::hover(),
        };
        ui.interact(rect, ui.id().with((fork, place)), sense)
            .on_hover_text(wording::stop_label(&self.run.expedition, stop))
            .clicked()
    }

    /// The hero where it is, a foe that was fought or is a boss, and otherwise the kind of stop.
    fn picture_of(&self, fork: usize, place: usize) -> Picture {
        let library = &self.run.expedition.library;
        let stop = &self.run.map[fork].stops[place];
        let is_visited = self.state_of(fork, place) == StopState::Visited;

        if is_visited && fork + 1 == self.run.path().len() {
            Picture::of_creature(library, self.run.hero())
        } else if let Some(foe) = &stop.foe
            && (is_visited || stop.kind == StopKind::Boss)
        {
            Picture::of_creature(library, foe)
        } else {
            StopStyle::of(stop.kind).icon
        }
    }

    fn state_of(&self, fork: usize, place: usize) -> StopState {
        let forks_passed = self.run.path().len();
        if !self.on_the_way[fork].contains(&place) {
            StopState::Bypassed
        } else if fork < forks_passed {
            StopState::Visited
        } else if fork == forks_passed && matches!(self.run.phase(), RunPhase::Fork) {
            StopState::Next
        } else {
            StopState::Ahead
        }
    }

    fn row_height(&self, fork: usize) -> f32 {
        let stops = &self.run.map[fork].stops;
        let share = (self.area.height() - REGION_NAME_HEIGHT) / stops.len() as f32;
        if stops.iter().any(|stop| stop.kind == StopKind::Boss) {
            share
        } else {
            share.min(TALLEST_ROW)
        }
    }

    fn centre_of(&self, fork: usize, place: usize) -> Pos2 {
        let middle_place = (self.run.map[fork].stops.len() - 1) as f32 / 2.0;
        let middle_y = self.area.center().y + REGION_NAME_HEIGHT / 2.0 - 1.0;
        let y = middle_y + (place as f32 - middle_place) * self.row_height(fork);
        pos2(self.x_of(fork as f32 + 0.5), y)
    }

    fn x_of(&self, columns: f32) -> f32 {
        self.area.left() + self.column_width() * columns
    }

    fn column_width(&self) -> f32 {
        self.area.width() / self.run.map.len() as f32
    }
}

fn paint_region(ui: &Ui, art: &mut Art, rect: Rect, region: &MapRegion, is_current: bool) {
    // The middle of the backdrop, at the size that just covers the rectangle.
    let backdrop_size = BACKDROP * (rect.size() / BACKDROP).max_elem();
    let texture = art.texture(ui, &Picture::scene(&region.scene), backdrop_size.x);
    Image::new((texture, rect.size()))
        .uv(Rect::from_center_size(
            pos2(0.5, 0.5),
            rect.size() / backdrop_size,
        ))
        .tint(Color32::from_gray(if is_current { 150 } else { 100 }))
        .corner_radius(REGION_CORNER_RADIUS)
        .paint_at(ui, rect);

    let band = Rect::from_min_size(rect.min, vec2(rect.width(), REGION_NAME_HEIGHT));
    let top_corners = CornerRadius {
        nw: REGION_CORNER_RADIUS,
        ne: REGION_CORNER_RADIUS,
        ..CornerRadius::ZERO
    };
    ui.painter()
        .rect_filled(band, top_corners, Color32::from_black_alpha(150));

    let at = (band.center(), Align2::CENTER_CENTER);
    let colour = if is_current {
        theme::GOLD
    } else {
        theme::PARCHMENT
    };
    let room = (rect.width() - 8.0, 1);
    widgets::paint_text(ui, at, &region.name, theme::display(15.0), colour, room);

    let edge = if is_current { theme::GOLD } else { theme::HAZE };
    ui.painter()
        .rect_stroke(rect, REGION_CORNER_RADIUS, (1.5, edge), StrokeKind::Inside);
}
