//! The whole way, left to right: each region on its backdrop, the path taken, and the stops ahead.

use egui::{
    Align2, Color32, Frame, Image, Panel, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, pos2,
    vec2,
};

use super::wording;
use crate::expedition::{Phase, Region, Run, StopKind};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::BACKDROP;
use crate::gui::look::{theme, widgets};

const HEIGHT: f32 = 172.0;
const NAME_HEIGHT: f32 = 24.0;
const ROW: f32 = 43.0;

/// Where each stop goes.
struct Layout<'a> {
    run: &'a Run,
    area: Rect,
    column: f32,
}

impl Layout<'_> {
    fn centre(&self, fork: usize, stop: usize) -> Pos2 {
        let row = stop as f32 - (self.run.map[fork].stops.len() - 1) as f32 / 2.0;
        let middle = self.area.center().y + NAME_HEIGHT / 2.0 - 2.0;
        pos2(
            self.area.left() + self.column * (fork as f32 + 0.5),
            middle + row * ROW,
        )
    }

    /// The stops of a fork that the hero went to, or may yet.
    fn open_stops(&self, fork: usize) -> std::ops::Range<usize> {
        self.run
            .path()
            .get(fork)
            .map_or(0..self.run.map[fork].stops.len(), |&stop| stop..stop + 1)
    }
}

/// Returns the stop of the present fork that was clicked.
pub fn show(ui: &mut Ui, art: &mut Art, run: &Run) -> Option<usize> {
    let panel = Panel::top("map")
        .frame(Frame::new().fill(theme::NIGHT))
        .exact_size(HEIGHT)
        .resizable(false);
    let inside = |ui: &mut Ui| {
        let area = ui.max_rect().shrink2(vec2(10.0, 5.0));
        let layout = Layout {
            run,
            area,
            column: area.width() / run.map.len() as f32,
        };
        let mut first = 0;
        for forks in run.map.chunk_by(|a, b| a.region == b.region) {
            let [left, right] =
                [first, first + forks.len()].map(|fork| area.left() + layout.column * fork as f32);
            let rect = Rect::from_x_y_ranges(left + 2.0..=right - 2.0, area.y_range());
            let region = &run.expedition.regions[forks[0].region];
            paint_region(ui, art, rect, region, std::ptr::eq(region, run.region()));
            first += forks.len();
        }
        paint_ways(ui, &layout);
        let stops = run
            .map
            .iter()
            .enumerate()
            .flat_map(|(fork, at)| (0..at.stops.len()).map(move |stop| (fork, stop)));
        let clicked: Vec<_> = stops
            .filter(|&place| show_stop(ui, art, &layout, place))
            .collect();
        clicked.first().map(|&(_, stop)| stop)
    };
    panel.show_inside(ui, inside).inner
}

fn paint_region(ui: &Ui, art: &mut Art, rect: Rect, region: &Region, is_here: bool) {
    let whole = BACKDROP * (rect.size() / BACKDROP).max_elem();
    let texture = art.texture(ui, &Picture::scene(&region.scene), whole.x);
    let shown = Rect::from_center_size(pos2(0.5, 0.5), rect.size() / whole);
    let tint = Color32::from_gray(if is_here { 235 } else { 140 });
    Image::new((texture, rect.size()))
        .uv(shown)
        .tint(tint)
        .corner_radius(10)
        .paint_at(ui, rect);
    let (edge, ink) = if is_here {
        (theme::GOLD, theme::GOLD)
    } else {
        (theme::HAZE, theme::PARCHMENT)
    };
    let name = Rect::from_min_size(rect.min, vec2(rect.width(), NAME_HEIGHT));
    ui.painter().rect_filled(
        name,
        egui::CornerRadius {
            nw: 10,
            ne: 10,
            sw: 0,
            se: 0,
        },
        Color32::from_black_alpha(150),
    );
    let at = (name.center(), Align2::CENTER_CENTER);
    widgets::paint_text(
        ui,
        at,
        &region.name,
        theme::display(15.0),
        ink,
        (rect.width() - 8.0, 1),
    );
    ui.painter()
        .rect_stroke(rect, 10, (1.5, edge), StrokeKind::Inside);
}

fn paint_ways(ui: &Ui, layout: &Layout) {
    let reached = layout.run.path().len();
    for fork in 1..layout.run.map.len() {
        let stroke = match fork.cmp(&reached) {
            std::cmp::Ordering::Less => Stroke::new(4.0, theme::GOLD),
            std::cmp::Ordering::Equal => Stroke::new(2.0, theme::PARCHMENT),
            std::cmp::Ordering::Greater => Stroke::new(1.0, theme::MIST.gamma_multiply(0.45)),
        };
        for from in layout.open_stops(fork - 1) {
            for to in layout.open_stops(fork) {
                ui.painter().line_segment(
                    [layout.centre(fork - 1, from), layout.centre(fork, to)],
                    stroke,
                );
            }
        }
    }
}

/// Returns whether it was clicked, and can be gone to.
fn show_stop(ui: &Ui, art: &mut Art, layout: &Layout, (fork, place): (usize, usize)) -> bool {
    let (run, centre) = (layout.run, layout.centre(fork, place));
    let (stop, reached) = (&run.map[fork].stops[place], run.path().len());
    let (_, icon, colour) = wording::of_stop(stop.kind);
    let (is_open, is_past) = (layout.open_stops(fork).contains(&place), fork < reached);
    let is_next = fork == reached && matches!(run.phase(), Phase::Fork);
    let radius = (if stop.kind == StopKind::Boss {
        33.0_f32
    } else {
        19.0
    })
    .min(layout.column * 0.45);
    let ring = match () {
        () if !is_open => Stroke::new(1.0, theme::HAZE),
        () if is_next => Stroke::new(3.0, Color32::WHITE),
        () if is_past => Stroke::new(3.0, theme::GOLD),
        () => Stroke::new(1.5, colour),
    };
    ui.painter().circle(centre, radius, theme::PLUM, ring);
    let library = &run.expedition.library;
    let picture = match &stop.foe {
        _ if is_open && fork + 1 == reached => Picture::of_creature(library, run.hero()),
        Some(foe) if stop.kind == StopKind::Boss || (is_open && is_past) => {
            Picture::of_creature(library, foe)
        }
        _ => icon,
    };
    let rect = Rect::from_center_size(centre, Vec2::splat(radius * 1.6));
    art.paint(
        ui,
        &picture,
        rect,
        if is_open {
            Color32::WHITE
        } else {
            Color32::from_gray(80)
        },
    );

    // The cards below take the keys, so the map is for the pointer alone.
    let spot = ui.interact(
        rect,
        ui.id().with((fork, place)),
        if is_next {
            Sense::CLICK
        } else {
            Sense::hover()
        },
    );
    spot.on_hover_text(wording::stop_label(library, stop))
        .clicked()
}
