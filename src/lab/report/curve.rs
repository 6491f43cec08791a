//! The difficulty curve. It is laid out in percentages, so its text keeps its size on any screen.

use maud::{Markup, html};

use super::Chapter;
use crate::text::{percent, printable};

/// With more scenarios than this, only some get their number.
const LABELS: usize = 14;

/// One line of the chart: for each scenario, a chance and its bounds, if it is known.
type Series = Vec<Option<(f64, [f64; 2])>>;

pub(super) fn chart(chapters: &[Chapter]) -> Markup {
    let x = |place: usize| {
        format!(
            "{:.2}%",
            100.0 * (place as f64 + 0.5) / chapters.len() as f64
        )
    };
    let y = |chance: f64| format!("{:.2}%", 100.0 * (1.0 - chance));
    let played = |chapter: &Chapter| {
        Some((
            chapter.paired.tallies[0].win_rate(),
            chapter.paired.tallies[0].interval(),
        ))
    };
    let solved = |chapter: &Chapter| {
        chapter
            .solved()
            .map(|best| (best.middle(), [best.lower, best.upper]))
    };
    let series: [(&str, Series); 2] = [
        ("best", chapters.iter().map(solved).collect()),
        ("played", chapters.iter().map(played).collect()),
    ];
    html! {
        figure.curve {
            svg role="img" aria-label="The chance to win in each scenario. The table below has the figures." {
                @for quarter in 0..=4 {
                    @let level = y(f64::from(quarter) / 4.0);
                    line.grid x1="0" x2="100%" y1=(level) y2=(level) {}
                    text x="-6" y=(level) dy="4" text-anchor="end" { (25 * quarter) "%" }
                }
                @for place in (0..chapters.len()).step_by(chapters.len().div_ceil(LABELS)) {
                    text x=(x(place)) y="100%" dy="20" text-anchor="middle" { (place + 1) }
                }
                @for (class, points) in &series {
                    g class=(class) {
                        @for (place, point) in points.iter().enumerate() {
                            @if let Some((chance, [low, high])) = *point {
                                @if let Some(Some((next, _))) = points.get(place + 1) {
                                    line.join x1=(x(place)) y1=(y(chance)) x2=(x(place + 1)) y2=(y(*next)) {}
                                }
                                line x1=(x(place)) x2=(x(place)) y1=(y(low)) y2=(y(high)) {}
                                circle cx=(x(place)) cy=(y(chance)) r="4" {
                                    title { (printable(chapters[place].scenario.name())) ": " (percent(chance)) }
                                }
                            }
                        }
                    }
                }
            }
            figcaption {
                span.key.best {} "best play" " " span.key.played {} "the strategy studied"
            }
        }
    }
}
