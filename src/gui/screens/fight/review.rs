//! The review of a finished fight, in words and as a chart.

use egui::{Button, RichText, Ui};
use egui_plot::{LineStyle, MarkerShape, PlotPoint, Points, Text};

use crate::gui::look::{chart, theme, widgets};
use crate::odds::Bracket;
use crate::planner::{Mistake, Review, Thrift};
use crate::rules::Rulebook;
use crate::text::{grouped, printable, shortened};

/// The choices that are listed where the life that was kept is told too.
const BESIDE_THRIFT: usize = 1;

/// Returns the number of turns to rewind to, if a choice was clicked.
pub fn show_words(
    ui: &mut Ui,
    review: &Review,
    thrift: Option<&Thrift>,
    rulebook: &Rulebook,
) -> Option<u64> {
    ui.label(RichText::new(printable(&review.verdict(rulebook))).size(15.0));
    ui.spacing_mut().interact_size.y = 18.0;
    let mut asked = None;
    let room = if thrift.is_some() {
        BESIDE_THRIFT
    } else {
        usize::MAX
    };
    for (mistake, letter) in review.mistakes.iter().take(room).zip('A'..) {
        let text = format!(
            "{letter}. Turn {}: {} cost {:.1} points; {} was best",
            grouped(mistake.turn),
            shortened(&rulebook.rule(mistake.played).name, 24),
            mistake.cost * 100.0,
            shortened(&rulebook.rule(mistake.better).name, 24)
        );
        let button = Button::new(
            RichText::new(printable(&text))
                .size(14.0)
                .color(theme::ROSE),
        )
        .small()
        .truncate();
        if ui.add(button).on_hover_text("Rewind to it").clicked() {
            asked = Some(mistake.turn - 1);
        }
    }
    if let Some(thrift) = thrift {
        ui.label(
            RichText::new(printable(&thrift.verdict(rulebook)))
                .size(15.0)
                .color(theme::GOLD),
        );
    }
    asked
}

/// Where on the chart the moment after so many turns is. In a short fight that is the number of the turn to come.
/// A long one's points are spread evenly, so that its few last turns have room.
fn place(review: &Review, turns: u64) -> f64 {
    let first = review.chances.first().map_or(0, |&(turns, _)| turns + 1);
    (first
        + review
            .chances
            .partition_point(|&(earlier, _)| earlier < turns) as u64) as f64
}

/// A choice is marked on the chance that there was before it.
fn marker(review: &Review, mistake: &Mistake) -> [f64; 2] {
    [place(review, mistake.turn - 1), mistake.chance * 100.0]
}

fn turn_at(review: &Review, x: f64) -> String {
    let index = review
        .chances
        .iter()
        .position(|&(turns, _)| place(review, turns) == x);
    match index.map(|index| &review.chances[index..]) {
        Some([_]) => "end".into(),
        Some([(turns, _), ..]) => grouped(turns + 1),
        _ => String::new(),
    }
}

pub fn show_chart(ui: &mut Ui, review: &Review) {
    let is_exact = review
        .chances
        .iter()
        .all(|(_, chance)| chance.width() < 0.01);
    let title = match () {
        () if !is_exact => "Bounds on your chance to win, before each turn",
        () if review.is_estimate => "Your estimated chance to win, before each turn",
        () => "Your chance to win with best play, before each turn",
    };
    ui.label(RichText::new(title).size(14.0).color(theme::MIST));
    let curve = |bound: fn(&Bracket) -> f64| {
        review
            .chances
            .iter()
            .map(move |(turns, chance)| [place(review, *turns), bound(chance) * 100.0])
    };
    let plot = chart::percent_plot("review")
        .x_axis_formatter(|mark, _| turn_at(review, mark.value))
        .show_x(false)
        .show_y(false);
    // The margins leave room for a marker at either limit.
    plot.height(ui.available_height())
        .include_y(-5.0)
        .include_y(105.0)
        .show(ui, |plot| {
            plot.line(chart::line("at least", curve(|chance| chance.lower), theme::TEAL).fill(0.0));
            if !is_exact {
                plot.line(
                    chart::line("at most", curve(|chance| chance.upper), theme::MIST)
                        .style(LineStyle::dashed_dense()),
                );
            }
            for (mistake, letter) in review.mistakes.iter().zip('A'..) {
                let at = marker(review, mistake);
                plot.points(
                    Points::new("", vec![at])
                        .shape(MarkerShape::Circle)
                        .radius(9.0)
                        .color(theme::ROSE),
                );
                plot.text(Text::new(
                    "",
                    PlotPoint::from(at),
                    widgets::title(&letter.to_string(), 12.0).color(theme::INK),
                ));
            }
        });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Move;

    fn review_after(turns: &[u64]) -> Review {
        let chances = turns
            .iter()
            .map(|&turns| {
                (
                    turns,
                    Bracket {
                        lower: 0.5,
                        upper: 0.5,
                    },
                )
            })
            .collect();
        Review {
            chances,
            mistakes: Vec::new(),
            cost: 0.0,
            luck: 0.0,
            is_estimate: false,
        }
    }

    #[test]
    fn a_marker_stands_over_the_number_of_its_turn() {
        for (turns, turn) in [
            ([0, 1, 2, 3], 1),
            ([7, 8, 9, 10], 9),
            ([0, 400, 800, 803], 801),
        ] {
            let review = review_after(&turns);
            let (played, better) = (Move::Sword, Move::Bomb);
            let [x, _] = marker(
                &review,
                &Mistake {
                    turn,
                    played,
                    better,
                    chance: 0.5,
                    cost: 0.1,
                },
            );
            assert_eq!(turn_at(&review, x), turn.to_string());
            assert_eq!(turn_at(&review, place(&review, turns[3])), "end");
        }
    }
}
