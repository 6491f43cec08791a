//! The review of a decided fight, in words and as a chart.

use egui::{Button, RichText, Ui};
use egui_plot::{LineStyle, MarkerShape, PlotPoint, PlotUi, Points, Text};

use crate::gui::look::{chart, theme, widgets};
use crate::gui::screens::fight::odds::FinishedReview;
use crate::odds::Bracket;
use crate::planner::{Mistake, Review};
use crate::rules::Rulebook;
use crate::text::{grouped, printable, shortened};

/// There is room for no more where the life that was kept is told too.
const MISTAKES_BESIDE_LIFE_REVIEW: usize = 1;
/// Bounds on a chance that are closer than this are drawn as one line.
const WIDEST_SINGLE_LINE: f64 = 0.01;

/// Returns the number of turns to rewind to, if a mistake was clicked.
pub fn show_review_words(ui: &mut Ui, review: &FinishedReview, rulebook: &Rulebook) -> Option<u64> {
    let verdict = review.of_chances.verdict(rulebook);
    ui.label(RichText::new(printable(&verdict)).size(15.0));

    ui.spacing_mut().interact_size.y = 18.0;
    let mistakes_shown = match review.of_life {
        Some(_) => MISTAKES_BESIDE_LIFE_REVIEW,
        None => usize::MAX,
    };
    let mut rewind_to = None;
    for (mistake, letter) in lettered_mistakes(&review.of_chances).take(mistakes_shown) {
        if show_mistake(ui, mistake, letter, rulebook) {
            rewind_to = Some(mistake.turn - 1);
        }
    }

    if let Some(of_life) = &review.of_life {
        let verdict = of_life.verdict(rulebook);
        ui.label(
            RichText::new(printable(&verdict))
                .size(15.0)
                .color(theme::GOLD),
        );
    }
    rewind_to
}

/// The words and the chart give each the same letter.
fn lettered_mistakes(review: &Review) -> impl Iterator<Item = (&Mistake, char)> {
    review.mistakes.iter().zip('A'..)
}

/// Returns whether it was clicked.
fn show_mistake(ui: &mut Ui, mistake: &Mistake, letter: char, rulebook: &Rulebook) -> bool {
    let turn = grouped(mistake.turn);
    let played = shortened(&rulebook.rule(mistake.played).name, 24);
    let better = shortened(&rulebook.rule(mistake.better).name, 24);
    let points = mistake.cost * 100.0;
    let text =
        format!("{letter}. Turn {turn}: {played} cost {points:.1} points; {better} was best");

    let text = RichText::new(printable(&text))
        .size(14.0)
        .color(theme::ROSE);
    let button = ui.add(Button::new(text).small().truncate());
    button.on_hover_text("Rewind to it").clicked()
}

pub fn show_review_chart(ui: &mut Ui, review: &Review) {
    let is_one_line = review
        .chances
        .iter()
        .all(|(_, chance)| chance.width() < WIDEST_SINGLE_LINE);
    let title = if !is_one_line {
        "Bounds on your chance to win, before each turn"
    } else if review.is_estimate {
        "Your estimated chance to win, before each turn"
    } else {
        "Your chance to win with best play, before each turn"
    };
    ui.label(RichText::new(title).size(14.0).color(theme::MIST));

    let plot = chart::percent_plot("review")
        .x_axis_formatter(|mark, _| axis_label(review, mark.value))
        .show_x(false)
        .show_y(false)
        .height(ui.available_height())
        // The margins leave room for a marker at either limit.
        .include_y(-5.0)
        .include_y(105.0);
    plot.show(ui, |plot| {
        let lower = curve(review, |chance| chance.lower);
        plot.line(chart::line("at least", lower, theme::TEAL).fill(0.0));
        if !is_one_line {
            let upper = curve(review, |chance| chance.upper);
            plot.line(chart::line("at most", upper, theme::MIST).style(LineStyle::dashed_dense()));
        }
        for (mistake, letter) in lettered_mistakes(review) {
            plot_marker(plot, marker_point(review, mistake), letter);
        }
    });
}

fn curve(review: &Review, bound: fn(&Bracket) -> f64) -> impl Iterator<Item = [f64; 2]> {
    let point =
        move |(turns, chance): &(u64, Bracket)| [x_after(review, *turns), bound(chance) * 100.0];
    review.chances.iter().map(point)
}

fn plot_marker(plot: &mut PlotUi, point: [f64; 2], letter: char) {
    let disc = Points::new("", vec![point])
        .shape(MarkerShape::Circle)
        .radius(9.0)
        .color(theme::ROSE);
    plot.points(disc);
    let letter = widgets::title(&letter.to_string(), 12.0).color(theme::INK);
    plot.text(Text::new("", PlotPoint::from(point), letter));
}

/// A mistake is marked on the chance that there was before it.
fn marker_point(review: &Review, mistake: &Mistake) -> [f64; 2] {
    [x_after(review, mistake.turn - 1), mistake.chance * 100.0]
}

/// Where the moment after so many turns is. In a short fight that is the number of the turn to come.
/// A long one's points are spread evenly, so that its few last turns have room.
fn x_after(review: &Review, turns: u64) -> f64 {
    let first_x = review.chances.first().map_or(0, |&(turns, _)| turns + 1);
    let index = review
        .chances
        .partition_point(|&(earlier, _)| earlier < turns);
    (first_x + index as u64) as f64
}

/// Only an `x` on which a point stands has one.
fn axis_label(review: &Review, x: f64) -> String {
    let points = &review.chances;
    match points
        .iter()
        .position(|&(turns, _)| x_after(review, turns) == x)
    {
        Some(index) if index == points.len() - 1 => "end".into(),
        Some(index) => grouped(points[index].0 + 1),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Move;

    fn review_with_points_after(turns: &[u64]) -> Review {
        let even = Bracket {
            lower: 0.5,
            upper: 0.5,
        };
        Review {
            chances: turns.iter().map(|&turns| (turns, even)).collect(),
            mistakes: Vec::new(),
            cost: 0.0,
            luck: 0.0,
            is_estimate: false,
        }
    }

    #[test]
    fn a_marker_stands_over_the_number_of_its_turn() {
        for (points, turn) in [
            ([0, 1, 2, 3], 1),
            ([7, 8, 9, 10], 9),
            ([0, 400, 800, 803], 801),
        ] {
            let review = review_with_points_after(&points);
            let mistake = Mistake {
                turn,
                played: Move::Sword,
                better: Move::Bomb,
                chance: 0.5,
                cost: 0.1,
            };

            let [x, _] = marker_point(&review, &mistake);
            assert_eq!(axis_label(&review, x), turn.to_string());
            assert_eq!(axis_label(&review, x_after(&review, points[3])), "end");
        }
    }
}
