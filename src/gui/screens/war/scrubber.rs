//! The timeline itself: how both sides fared, marks for what happened, and a handle to drag.

use egui::{
    Align2, Color32, CursorIcon, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};

use super::running::RunningWar;
use super::wording::{course_name, describe_edit, describe_event};
use super::worker::{CourseLog, RegimentEvent, WarReport};
use crate::gui::look::{sides, theme, widgets};
use crate::rules::Side;
use crate::survey::Grouping;
use crate::text::{grouped, printable_lines};
use crate::war::chronicle::Milestone;
use crate::war::timeline::KEYFRAME_BUDGET;

const MARKS_HEIGHT: f32 = 12.0;
const CAPTION_HEIGHT: f32 = 15.0;
/// Events that are nearer each other share a mark. It is in points.
const MARK_WIDTH: f32 = 9.0;
const MAX_LINES_A_MARK: usize = 6;
/// The line of a side's numbers has about so many points.
const POINTS_A_LINE: usize = 100;

/// Which tick lies where.
#[derive(Clone, Copy)]
struct TickScale {
    track: Rect,
    first: u64,
    last: u64,
}

impl TickScale {
    fn x_of(self, tick: u64) -> f32 {
        let ticks = (self.last - self.first).max(1);
        let share = (tick.clamp(self.first, self.last) - self.first) as f64 / ticks as f64;
        self.track.left() + self.track.width() * share as f32
    }

    fn tick_at(self, x: f32) -> u64 {
        let share = ((x - self.track.left()) / self.track.width()).clamp(0.0, 1.0);
        self.first + (f64::from(share) * (self.last - self.first) as f64).round() as u64
    }
}

/// Returns the tick that the user has chosen.
pub fn show(ui: &Ui, rect: Rect, war: &RunningWar, report: &WarReport) -> Option<u64> {
    let timeline = &report.timeline;
    let rect = rect.shrink2(vec2(8.0, 0.0));
    let track = rect
        .with_min_y(rect.top() + MARKS_HEIGHT)
        .with_max_y(rect.bottom() - CAPTION_HEIGHT);
    let other_last_tick = timeline.other_log().map_or(0, CourseLog::last_tick);
    let scale = TickScale {
        track,
        first: timeline.first_tick,
        last: timeline.last_tick.max(other_last_tick),
    };
    let tick = match &war.seek {
        Some(seek) => seek.tick.unwrap_or(report.census.tick),
        None => report.census.tick,
    };

    let response = ui.interact(
        track.expand2(vec2(8.0, 0.0)),
        ui.id().with("timeline"),
        Sense::CLICK | Sense::DRAG,
    );
    response.widget_info(|| WidgetInfo::slider(true, tick as f64, "Timeline"));
    let tick_under = |pointer: Pos2| scale.tick_at(pointer.x).min(timeline.last_tick);
    let dragged_to = response.interact_pointer_pos().map(tick_under);

    paint_track(ui.painter(), scale, war, report);
    show_edits(ui, scale, war, report);
    let marked = show_events(ui, scale, war, timeline.log().events());
    paint_handle(ui.painter(), scale, tick);
    let pointed = response.hover_pos().map(tick_under);
    show_caption(ui, rect.with_min_y(track.bottom()), scale, report, pointed);
    response.on_hover_cursor(CursorIcon::ResizeHorizontal);
    marked
        .or(dragged_to)
        .filter(|&chosen| chosen != tick || war.is_playing())
}

fn paint_track(painter: &Painter, scale: TickScale, war: &RunningWar, report: &WarReport) {
    let timeline = &report.timeline;
    let track = scale.track;
    painter.rect_filled(track, 4, theme::PLUM);
    painter.rect_filled(
        track.with_max_x(scale.x_of(timeline.last_tick)),
        4,
        theme::DUSK,
    );

    let groups = war.population.groups(Grouping::Regiment);
    let heroes = groups.partition_point(|group| group.side == Side::Hero);
    let counts = war.armies.counts();
    let plot = track.shrink2(vec2(0.0, 3.0));
    for (side, regiments) in Side::BOTH
        .into_iter()
        .zip([0..heroes, heroes..groups.len()])
    {
        let line_of = |log: &CourseLog| {
            let samples = log.standing();
            let thinned = samples.iter().step_by(samples.len() / POINTS_A_LINE + 1);
            let mut points: Vec<Pos2> = Vec::new();
            for sample in thinned.chain(samples.last()) {
                let standing: u64 = sample.by_regiment[regiments.clone()].iter().sum();
                let share = standing as f32 / counts[side as usize] as f32;
                points.push(pos2(
                    scale.x_of(sample.tick),
                    plot.bottom() - plot.height() * share,
                ));
            }
            points.dedup_by(|later, earlier| later.x - earlier.x < 0.5);
            points
        };
        let colour = sides::colour(side, 0);
        if let Some(other) = timeline.other_log() {
            painter.line(line_of(other), (1.0, colour.gamma_multiply(0.4)));
        }
        painter.line(line_of(timeline.log()), (1.6, colour));
    }
}

/// A gold line for each tick at which this course was changed.
fn show_edits(ui: &Ui, scale: TickScale, war: &RunningWar, report: &WarReport) {
    let edits = &report.timeline.edits;
    let slot_of = |tick| (scale.x_of(tick) / MARK_WIDTH) as i32;
    for together in edits.chunk_by(|one, other| slot_of(one.tick) == slot_of(other.tick)) {
        let tick = together[0].tick;
        let line = Rect::from_x_y_ranges(
            scale.x_of(tick) - 1.0..=scale.x_of(tick) + 1.0,
            scale.track.y_range(),
        );
        ui.painter().rect_filled(line, 0, theme::GOLD);
        let response = ui.interact(
            line.expand2(vec2(3.0, 0.0)),
            ui.id().with(("edit", tick)),
            Sense::hover(),
        );
        response.on_hover_ui(|ui| {
            for timed in together.iter().take(MAX_LINES_A_MARK) {
                let edit = describe_edit(&war.armies, &timed.edit);
                ui.label(format!("Tick {}, {edit}", grouped(timed.tick)));
            }
        });
    }
}

/// Returns the tick of the mark that was clicked.
fn show_events(
    ui: &Ui,
    scale: TickScale,
    war: &RunningWar,
    events: &[RegimentEvent],
) -> Option<u64> {
    let events = &events[events.partition_point(|event| event.tick < scale.first)..];
    let slot_of = |event: &RegimentEvent| (scale.x_of(event.tick) / MARK_WIDTH) as i32;

    let mut clicked = None;
    for together in events.chunk_by(|one, other| slot_of(one) == slot_of(other)) {
        let gravest = together.iter().max_by_key(|event| event.kind);
        let gravest = *gravest.expect("a chunk is never empty");
        let centre = pos2(
            scale.x_of(gravest.tick),
            scale.track.top() - MARKS_HEIGHT / 2.0,
        );
        let group = &war.population.groups(Grouping::Regiment)[gravest.regiment];
        paint_mark(
            ui.painter(),
            centre,
            gravest.kind,
            sides::colour(group.side, group.index_in_side),
        );

        let text = || {
            let listed = together.iter().take(MAX_LINES_A_MARK);
            let mut lines: Vec<String> = listed
                .map(|&event| describe_event(&war.armies, event))
                .collect();
            if together.len() > MAX_LINES_A_MARK {
                lines.push(format!("and {} more", together.len() - MAX_LINES_A_MARK));
            }
            printable_lines(&lines.join("\n"))
        };
        let rect = Rect::from_center_size(centre, vec2(MARK_WIDTH, MARKS_HEIGHT));
        let mark = ui.interact(rect, ui.id().with(("event", gravest.tick)), Sense::CLICK);
        mark.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Button, true, format!("Go to: {}", text()))
        });
        if mark.clicked() {
            clicked = Some(gravest.tick);
        }
        mark.on_hover_ui(|ui| _ = ui.label(text()));
    }
    clicked
}

fn paint_mark(painter: &Painter, centre: Pos2, kind: Milestone, colour: Color32) {
    let at = |x: f32, y: f32| centre + vec2(x, y);
    let polygon =
        |corners: Vec<Pos2>| painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    match kind {
        Milestone::Arrived => _ = polygon(vec![at(-3.5, -4.0), at(4.5, 0.0), at(-3.5, 4.0)]),
        Milestone::Engaged => _ = painter.circle_stroke(centre, 2.8, (1.4, colour)),
        Milestone::FirstLoss => _ = painter.circle_filled(centre, 2.6, colour),
        Milestone::Halved => _ = polygon(vec![at(-4.0, -3.5), at(4.0, -3.5), at(0.0, 4.5)]),
        Milestone::Routed => {
            polygon(vec![
                at(0.0, -5.5),
                at(7.0, -4.5),
                at(7.0, 1.0),
                at(0.0, 0.0),
            ]);
            painter.line_segment([at(0.0, -5.5), at(0.0, 6.0)], (1.4, Color32::WHITE));
        }
        Milestone::WipedOut => {
            painter.line_segment([at(-4.0, -4.0), at(4.0, 4.0)], (2.0, colour));
            painter.line_segment([at(-4.0, 4.0), at(4.0, -4.0)], (2.0, colour));
        }
    }
}

fn paint_handle(painter: &Painter, scale: TickScale, tick: u64) {
    let centre = pos2(scale.x_of(tick), scale.track.center().y);
    let handle = Rect::from_center_size(centre, vec2(5.0, scale.track.height() + 2.0));
    painter.rect_filled(handle.expand(1.5), 3, theme::INK);
    painter.rect_filled(handle, 2, theme::PARCHMENT);
}

fn show_caption(ui: &Ui, line: Rect, scale: TickScale, report: &WarReport, pointed: Option<u64>) {
    const MIB: usize = 1 << 20;

    let timeline = &report.timeline;
    let span = match pointed {
        Some(tick) => format!("Go to tick {}", grouped(tick)),
        None => format!(
            "Ticks {} to {}",
            grouped(scale.first),
            grouped(timeline.last_tick)
        ),
    };
    let course = match timeline.branch_tick {
        Some(tick) => format!(
            "{}. They part at tick {}",
            course_name(timeline.course),
            grouped(tick)
        ),
        None => String::new(),
    };
    let used = timeline.keyframe_bytes.div_ceil(MIB);
    let memory = format!("Keyframes: {used} of {} MiB", KEYFRAME_BUDGET / MIB);

    let parts = [
        (span, Align2::LEFT_BOTTOM, theme::MIST),
        (course, Align2::CENTER_BOTTOM, theme::GOLD),
        (memory, Align2::RIGHT_BOTTOM, theme::MIST),
    ];
    for (place, (text, align, colour)) in parts.into_iter().enumerate() {
        let anchor = (align.pos_in_rect(&line), align);
        let room = (0.42 * line.width(), 1);
        let rect = widgets::paint_text(ui, anchor, &text, theme::body(11.5), colour, room);
        let response = ui.interact(rect, ui.id().with(("caption", place)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &text));
    }
}
