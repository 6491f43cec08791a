//! The review of a decided fight, in words and as a chart.

use egui::{Button, RichText, Ui};
use egui_plot::{LineStyle, MarkerShape, PlotPoint, PlotUi, Points, Text};

use crate::gui::look::{chart, theme, widgets};
use crate::gui::screens::fight::odds::FinishedReview;
use crate::planner::{LifeReview, Mistake, Review, WastefulMove};
use crate::rules::Rulebook;
use crate::text::{grouped, printable, shortened};

/// Bounds on a chance that are closer than this are drawn as one line.
const WIDEST_SINGLE_LINE: f64 = 0.01;

/// Either kind of review, as it is shown.
pub struct ShownReview {
    verdict: String,
    /// The costliest first.
    slips: Vec<Slip>,
    chart_title: &'static str,
    is_in_percent: bool,
    /// After so many turns: a lower bound, and an upper.
    points: Vec<(u64, [f64; 2])>,
    has_two_lines: bool,
}

/// A choice that cost something.
struct Slip {
    turn: u64,
    text: String,
    /// Where the chart stood before it.
    height: f64,
}

impl ShownReview {
    pub fn of(review: &FinishedReview, rulebook: &Rulebook) -> Self {
        match review {
            FinishedReview::Chances(review) => Self::of_chances(review, rulebook),
            FinishedReview::Life(review) => Self::of_life(review, rulebook),
        }
    }

    fn of_chances(review: &Review, rulebook: &Rulebook) -> Self {
        let has_two_lines =
            (review.chances.iter()).any(|(_, chance)| chance.width() >= WIDEST_SINGLE_LINE);
        let chart_title = if has_two_lines {
            "Bounds on your chance to win, before each turn"
        } else if review.is_estimate {
            "Your estimated chance to win, before each turn"
        } else {
            "Your chance to win with best play, before each turn"
        };
        let slip = |mistake: &Mistake| {
            let turn = grouped(mistake.turn);
            let played = shortened(&rulebook.rule(mistake.played).name, 24);
            let better = shortened(&rulebook.rule(mistake.better).name, 24);
            let points = mistake.cost * 100.0;
            Slip {
                turn: mistake.turn,
                text: format!("Turn {turn}: {played} cost {points:.1} points; {better} was best"),
                height: mistake.chance * 100.0,
            }
        };
        let points = (review.chances.iter())
            .map(|(turns, chance)| (*turns, [chance.lower * 100.0, chance.upper * 100.0]));
        Self {
            verdict: review.verdict(rulebook),
            slips: review.mistakes.iter().map(slip).collect(),
            chart_title,
            is_in_percent: true,
            points: points.collect(),
            has_two_lines,
        }
    }

    fn of_life(review: &LifeReview, rulebook: &Rulebook) -> Self {
        let slip = |waste: &WastefulMove| Slip {
            turn: waste.turn,
            text: waste.text(rulebook),
            height: waste.kept,
        };
        Self {
            verdict: review.verdict(),
            slips: review.wastes.iter().map(slip).collect(),
            chart_title: "The life that a good plan keeps, from each turn on",
            is_in_percent: false,
            points: review
                .kept
                .iter()
                .map(|&(turns, life)| (turns, [life; 2]))
                .collect(),
            has_two_lines: false,
        }
    }

    /// Returns the number of turns to rewind to, if a slip was clicked.
    pub fn show_words(&self, ui: &mut Ui) -> Option<u64> {
        ui.label(RichText::new(printable(&self.verdict)).size(15.0));

        ui.spacing_mut().interact_size.y = 18.0;
        let mut rewind_to = None;
        for (slip, letter) in self.lettered_slips() {
            let text = format!("{letter}. {}", printable(&slip.text));
            let text = RichText::new(text).size(14.0).color(theme::ROSE);
            let button = ui.add(Button::new(text).small().truncate());
            if button.on_hover_text("Rewind to it").clicked() {
                rewind_to = Some(slip.turn - 1);
            }
        }
        rewind_to
    }

    /// The words and the chart give each the same letter.
    fn lettered_slips(&self) -> impl Iterator<Item = (&Slip, char)> {
        self.slips.iter().zip('A'..)
    }

    pub fn show_chart(&self, ui: &mut Ui) {
        ui.label(
            RichText::new(self.chart_title)
                .size(14.0)
                .color(theme::MIST),
        );

        let (plot, top) = if self.is_in_percent {
            (chart::percent_plot("review"), 100.0)
        } else {
            let heights = self.points.iter().map(|(_, [life, _])| *life);
            (chart::plot("life review"), heights.fold(1.0, f64::max))
        };
        let plot = plot
            .x_axis_formatter(|mark, _| self.axis_label(mark.value))
            .show_x(false)
            .show_y(false)
            .height(ui.available_height())
            // The margins leave room for a marker at either limit.
            .include_y(-0.05 * top)
            .include_y(1.05 * top);
        plot.show(ui, |plot| {
            plot.line(chart::line("at least", self.curve(0), theme::TEAL).fill(0.0));
            if self.has_two_lines {
                plot.line(
                    chart::line("at most", self.curve(1), theme::MIST)
                        .style(LineStyle::dashed_dense()),
                );
            }
            for (slip, letter) in self.lettered_slips() {
                plot_marker(plot, self.marker_point(slip), letter);
            }
        });
    }

    fn marker_point(&self, slip: &Slip) -> [f64; 2] {
        [self.x_after(slip.turn - 1), slip.height]
    }

    fn curve(&self, bound: usize) -> impl Iterator<Item = [f64; 2]> {
        (self.points.iter()).map(move |(turns, bounds)| [self.x_after(*turns), bounds[bound]])
    }

    /// Where the moment after so many turns is. In a short fight that is the number of the turn to come.
    /// A long one's points are spread evenly, so that its few last turns have room.
    fn x_after(&self, turns: u64) -> f64 {
        let first_x = self.points.first().map_or(0, |&(turns, _)| turns + 1);
        let index = self.points.partition_point(|&(earlier, _)| earlier < turns);
        (first_x + index as u64) as f64
    }

    /// Only an `x` on which a point stands has one.
    fn axis_label(&self, x: f64) -> String {
        let points = &self.points;
        match points
            .iter()
            .position(|&(turns, _)| self.x_after(turns) == x)
        {
            Some(index) if index == points.len() - 1 => "end".into(),
            Some(index) => grouped(points[index].0 + 1),
            None => String::new(),
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::odds::Bracket;
    use crate::rules::Move;
    use crate::scenario::Scenario;

    fn review_with_mistake(points: &[u64], turn: u64) -> ShownReview {
        let even = Bracket {
            lower: 0.5,
            upper: 0.5,
        };
        let review = Review {
            chances: points.iter().map(|&turns| (turns, even)).collect(),
            mistakes: vec![Mistake {
                turn,
                played: Move::Sword,
                better: Move::Bomb,
                chance: 0.5,
                cost: 0.1,
            }],
            cost: 0.0,
            luck: 0.0,
            is_estimate: false,
        };
        ShownReview::of_chances(&review, Scenario::open("classic").unwrap().rulebook())
    }

    #[test]
    fn a_marker_stands_over_the_number_of_its_turn() {
        for (points, turn) in [
            ([0, 1, 2, 3], 1),
            ([7, 8, 9, 10], 9),
            ([0, 400, 800, 803], 801),
        ] {
            let review = review_with_mistake(&points, turn);
            let [x, _] = review.marker_point(&review.slips[0]);
            assert_eq!(review.axis_label(x), turn.to_string());
            assert_eq!(review.axis_label(review.x_after(points[3])), "end");
        }
    }
}
