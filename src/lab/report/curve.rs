//! The difficulty curve. It is laid out in percentages, so its text keeps its size on any screen.

use maud::{Markup, html};

use super::study::Chapter;
use crate::text::{percent, printable};

/// With more scenarios than this, only some get their number.
const MAX_LABELS: usize = 14;

/// A chance, and its bounds.
struct Dot {
    chance: f64,
    interval: [f64; 2],
}

pub(super) fn chart(chapters: &[Chapter]) -> Markup {
    let label_step = chapters.len().div_ceil(MAX_LABELS);
    html! {
        figure.curve {
            svg role="img" aria-label="The chance to win in each scenario. The table below has the figures." {
                @for quarter in 0..=4 {
                    @let level = y_of(f64::from(quarter) / 4.0);
                    line.grid x1="0" x2="100%" y1=(level) y2=(level) {}
                    text x="-6" y=(level) dy="4" text-anchor="end" { (25 * quarter) "%" }
                }
                @for index in (0..chapters.len()).step_by(label_step) {
                    text x=(x_of(index, chapters)) y="100%" dy="20" text-anchor="middle" { (index + 1) }
                }
                g.best { (series(chapters, best_play)) }
                g.played { (series(chapters, studied_strategy)) }
            }
            figcaption {
                span.key.best {} "best play" " " span.key.played {} "the strategy studied"
            }
        }
    }
}

fn best_play(chapter: &Chapter) -> Option<Dot> {
    let best = chapter.solved_best_play()?;
    Some(Dot {
        chance: best.middle(),
        interval: [best.lower, best.upper],
    })
}

fn studied_strategy(chapter: &Chapter) -> Option<Dot> {
    let tally = &chapter.paired.tallies[0];
    Some(Dot {
        chance: tally.win_rate(),
        interval: tally.interval(),
    })
}

/// A dot with its whisker for each chapter that has one, and lines between neighbours.
fn series(chapters: &[Chapter], dot_of: fn(&Chapter) -> Option<Dot>) -> Markup {
    html! {
        @for (index, chapter) in chapters.iter().enumerate() {
            @if let Some(dot) = dot_of(chapter) {
                @let x = x_of(index, chapters);
                @let y = y_of(dot.chance);
                @if let Some(next) = chapters.get(index + 1).and_then(dot_of) {
                    line.join x1=(x) y1=(y) x2=(x_of(index + 1, chapters)) y2=(y_of(next.chance)) {}
                }
                line x1=(x) x2=(x) y1=(y_of(dot.interval[0])) y2=(y_of(dot.interval[1])) {}
                circle cx=(x) cy=(y) r="4" {
                    title { (printable(chapter.scenario.name())) ": " (percent(dot.chance)) }
                }
            }
        }
    }
}

fn x_of(index: usize, chapters: &[Chapter]) -> String {
    let middle_of_slot = (index as f64 + 0.5) / chapters.len() as f64;
    format!("{:.2}%", 100.0 * middle_of_slot)
}

fn y_of(chance: f64) -> String {
    format!("{:.2}%", 100.0 * (1.0 - chance))
}
