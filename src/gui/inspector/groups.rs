//! Groups: each one's present figures, and their course.

use egui::Ui;

use super::course::GroupSample;
use super::question::InspectorAnswer;
use super::sheet::{self, SheetCell, SheetColumn, SheetLine};
use crate::gui::look::{chart, sides};
use crate::survey::{Group, Grouping, ValueSummary};

pub fn show(ui: &mut Ui, answer: &InspectorAnswer, grouping: Grouping, statistic: GroupStatistic) {
    ui.columns_const(|[left, right]| {
        show_figures(left, answer, grouping);
        show_course(right, answer, grouping, statistic);
    });
}

/// What the chart follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GroupStatistic {
    Count,
    Min,
    Mean,
    Max,
}

impl GroupStatistic {
    pub const ALL: [Self; 4] = [Self::Count, Self::Min, Self::Mean, Self::Max];

    pub fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Min => "min",
            Self::Mean => "mean",
            Self::Max => "max",
        }
    }

    /// A group that is wiped out has only a count.
    fn of(self, summary: &ValueSummary) -> Option<f64> {
        match self {
            Self::Count => Some(summary.count as f64),
            Self::Min => summary.range().map(|[min, _]| min as f64),
            Self::Mean => summary.mean(),
            Self::Max => summary.range().map(|[_, max]| max as f64),
        }
    }
}

fn show_figures(ui: &mut Ui, answer: &InspectorAnswer, grouping: Grouping) {
    let groups = answer.population.groups(grouping);
    let counts = answer.groups.iter().map(|summary| summary.count);
    let max_count = counts.fold(1, u64::max);

    let columns = columns(answer, grouping);
    sheet::show(ui, "groups", &columns, answer.groups.len(), |index| {
        let summary = &answer.groups[index];
        SheetLine {
            bar: summary.count as f32 / max_count as f32,
            ..line_of(answer.time, &groups[index], summary)
        }
    });
}

fn show_course(
    ui: &mut Ui,
    answer: &InspectorAnswer,
    grouping: Grouping,
    statistic: GroupStatistic,
) {
    let mut title = format!("By {}", answer.time_unit());
    if !answer.population.is_war {
        title += ", while the inspector is open";
    }
    if let Some(survey) = &answer.survey
        && !survey.filter.is_empty()
    {
        title += ", whatever the filter";
    }
    if !answer.other_course.is_empty() {
        title += "; the other course is faint";
    }
    ui.small(title);

    let groups = answer.population.groups(grouping);
    let charted_groups = match answer.course.first() {
        Some(sample) => &groups[..sample.by_group.len().min(groups.len())],
        None => &[],
    };
    chart::plot("course")
        .include_y(0.0)
        .include_x(answer.time as f64 + 1.0)
        .show(ui, |plot| {
            for (index, group) in charted_groups.iter().enumerate() {
                let point = |sample: &GroupSample| {
                    let value = statistic.of(&sample.by_group[index])?;
                    Some([sample.time as f64, value])
                };
                if !answer.other_course.is_empty() {
                    let points = answer.other_course.iter().filter_map(point);
                    let line = sides::line(&group.name, points, group.side, group.index_in_side);
                    plot.line(sides::faint(line, group.side, group.index_in_side));
                }
                let points = answer.course.iter().filter_map(point);
                let line = sides::line(&group.name, points, group.side, group.index_in_side);
                plot.line(line);
            }
        });
}

pub fn to_csv(answer: &InspectorAnswer, grouping: Grouping) -> String {
    let groups = answer.population.groups(grouping);
    let lines = lines_at(answer.time, groups, &answer.groups);
    sheet::to_csv(&columns(answer, grouping), lines)
}

pub fn course_to_csv(answer: &InspectorAnswer, grouping: Grouping) -> String {
    let groups = answer.population.groups(grouping);
    let samples = answer.course.iter();
    let lines = samples.flat_map(|sample| lines_at(sample.time, groups, &sample.by_group));
    sheet::to_csv(&columns(answer, grouping), lines)
}

fn columns(answer: &InspectorAnswer, grouping: Grouping) -> [SheetColumn; 7] {
    // Another column is already called "side".
    let name = match grouping {
        Grouping::Side => "group",
        _ => grouping.name(),
    };
    [
        SheetColumn::only_exported(answer.time_unit()),
        SheetColumn::only_exported("side"),
        SheetColumn::text(name, 2.2),
        SheetColumn::number("count", 1.0),
        SheetColumn::number("min", 1.0),
        SheetColumn::number("mean", 1.0),
        SheetColumn::number("max", 1.0),
    ]
}

fn lines_at(
    time: u64,
    groups: &[Group],
    summaries: &[ValueSummary],
) -> impl Iterator<Item = SheetLine> {
    let pairs = groups.iter().zip(summaries);
    pairs.map(move |(group, summary)| line_of(time, group, summary))
}

fn line_of(time: u64, group: &Group, summary: &ValueSummary) -> SheetLine {
    let [min, max] = match summary.range() {
        Some(range) => range.map(SheetCell::Whole),
        None => [SheetCell::Blank, SheetCell::Blank],
    };
    let mut line = SheetLine::new([
        SheetCell::count(time),
        SheetCell::text(group.side.army()),
        SheetCell::text(&group.name),
        SheetCell::count(summary.count),
        min,
        summary.mean().map_or(SheetCell::Blank, SheetCell::Real),
        max,
    ]);
    line.key = Some((group.side, sides::colour(group.side, group.index_in_side)));
    line
}
