//! Each regiment's share on the field, by tick, with the other course beside it.

use egui::Ui;
use egui_plot::{LineStyle, VLine};

use super::running::RunningWar;
use super::worker::{CourseLog, MAX_LISTED, StandingSample, WarReport};
use crate::gui::look::{chart, sides, theme};
use crate::survey::Grouping;
use crate::war::timeline::WarCourse;

/// `height` takes in its title.
pub fn show(ui: &mut Ui, war: &RunningWar, report: &WarReport, height: f32) {
    const TITLE_HEIGHT: f32 = 20.0;

    let timeline = &report.timeline;
    let groups = war.population.groups(Grouping::Regiment);
    ui.small(match (timeline.branch_tick, timeline.course) {
        (None, _) => "Each regiment's share on the field, by tick",
        (_, WarCourse::Branch) => "Each regiment's share on the field; the first course is faint",
        (_, WarCourse::First) => "Each regiment's share on the field; the branch is faint",
    });

    let plot = chart::percent_plot("courses")
        .height(height - TITLE_HEIGHT)
        .include_x(1.0)
        .include_y(0.0)
        .include_y(100.0);
    plot.show(ui, |plot| {
        for (index, group) in groups.iter().enumerate().take(MAX_LISTED) {
            let first_count = report.regiments[index].census().mustered;
            if first_count == 0 {
                continue;
            }
            let point = |sample: &StandingSample| {
                let percent = 100.0 * sample.by_regiment[index] as f64 / first_count as f64;
                [sample.tick as f64, percent]
            };
            let line_of = |log: &CourseLog| {
                let points = log.standing().iter().map(point);
                sides::line(&group.name, points, group.side, group.index_in_side)
            };
            if let Some(other) = timeline.other_log() {
                plot.line(sides::faint(
                    line_of(other),
                    group.side,
                    group.index_in_side,
                ));
            }
            plot.line(line_of(timeline.log()));
        }

        if let Some(tick) = timeline.branch_tick {
            let fork = VLine::new("The branch begins", tick as f64).color(theme::GOLD);
            plot.vline(fork.style(LineStyle::dotted_dense()));
        }
        if report.end.is_none() {
            plot.vline(VLine::new("Now", report.census.tick as f64).color(theme::PARCHMENT));
        }
    });
}
