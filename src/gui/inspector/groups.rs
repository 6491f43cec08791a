//! Groups: each one's figures now, and their course.

use egui::Ui;

use super::reader::Answer;
use super::sheet::{self, Cell, Heading, Line, NUMBER, TEXT};
use crate::gui::look::{chart, sides};
use crate::survey::{Group, Grouping, Summary};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Statistic {
    #[default]
    Count,
    Min,
    Mean,
    Max,
}

impl Statistic {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Count, "count"),
        (Self::Min, "min"),
        (Self::Mean, "mean"),
        (Self::Max, "max"),
    ];

    fn of(self, summary: &Summary) -> Option<f64> {
        match self {
            Self::Count => Some(summary.count as f64),
            Self::Min => summary.range().map(|[min, _]| min as f64),
            Self::Mean => summary.mean(),
            Self::Max => summary.range().map(|[_, max]| max as f64),
        }
    }
}

fn headings(answer: &Answer, grouping: Grouping) -> [Heading; 7] {
    let name = if grouping == Grouping::Side {
        "group"
    } else {
        grouping.name()
    };
    [
        (answer.time_unit(), 0.0, NUMBER),
        ("side", 0.0, TEXT),
        (name, 2.2, TEXT),
        ("count", 1.0, NUMBER),
        ("min", 1.0, NUMBER),
        ("mean", 1.0, NUMBER),
        ("max", 1.0, NUMBER),
    ]
}

fn line(time: u64, (group, summary): (&Group, &Summary)) -> Line {
    let [min, max] = summary
        .range()
        .map_or([Cell::Blank, Cell::Blank], |range| range.map(Cell::Whole));
    let (side, mean) = (
        group.side.army().into(),
        summary.mean().map_or(Cell::Blank, Cell::Real),
    );
    let cells = [
        time.into(),
        side,
        group.name.as_str().into(),
        summary.count.into(),
        min,
        mean,
        max,
    ];
    Line {
        key: Some((group.side, sides::colour(group.side, group.rank))),
        ..cells.into()
    }
}

pub fn to_csv(answer: &Answer, grouping: Grouping) -> String {
    let groups = answer
        .population
        .groups(grouping)
        .iter()
        .zip(&answer.groups);
    sheet::to_csv(
        &headings(answer, grouping),
        groups.map(|group| line(answer.time, group)),
    )
}

pub fn course_to_csv(answer: &Answer, grouping: Grouping) -> String {
    let groups = answer.population.groups(grouping);
    let lines = answer
        .track
        .iter()
        .flat_map(|(time, summaries)| groups.iter().zip(summaries).map(|group| line(*time, group)));
    sheet::to_csv(&headings(answer, grouping), lines)
}

pub fn show(ui: &mut Ui, answer: &Answer, grouping: Grouping, statistic: Statistic) {
    let groups = answer.population.groups(grouping);
    let most = answer
        .groups
        .iter()
        .map(|summary| summary.count)
        .max()
        .unwrap_or(0)
        .max(1) as f32;
    ui.columns_const(|[left, right]| {
        sheet::show(
            left,
            "groups",
            &headings(answer, grouping),
            answer.groups.len(),
            |index| {
                let summary = &answer.groups[index];
                Line {
                    bar: summary.count as f32 / most,
                    ..line(answer.time, (&groups[index], summary))
                }
            },
        );
        let is_filtered = answer
            .query
            .as_ref()
            .is_some_and(|query| !query.filter.is_empty());
        let since = if answer.population.is_war {
            ""
        } else {
            ", while the inspector is open"
        };
        right.small(format!(
            "By {}{since}{}",
            answer.time_unit(),
            if is_filtered {
                ", whatever the filter"
            } else {
                ""
            }
        ));
        let plot = chart::plot("course")
            .include_y(0.0)
            .include_x(answer.time as f64 + 1.0);
        plot.show(right, |plot| {
            for (index, group) in groups
                .iter()
                .enumerate()
                .take(answer.track.first().map_or(0, |first| first.1.len()))
            {
                let point = |(time, summaries): &(u64, Vec<Summary>)| {
                    Some([*time as f64, statistic.of(&summaries[index])?])
                };
                plot.line(sides::line(
                    &group.name,
                    answer.track.iter().filter_map(point),
                    group.side,
                    group.rank,
                ));
            }
        });
    });
}
