//! A report as one page, which has no script and fetches nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::markup::table_with_rows;
use super::section::{expectations_met, section};
use super::study::{Brief, Chapter};
use super::{commands, curve};
use crate::text::{Table, percent, plural, printable, shortened};

const STYLE: &str = include_str!("../../../assets/report.css");
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub(crate) fn html(chapters: &[Chapter], brief: &Brief) -> String {
    let title = match chapters {
        [only] => format!("Balance report: {}", printable(only.scenario.name())),
        _ => format!("Balance report: {}", plural(chapters.len(), "scenario")),
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_POLICY);
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    h1 { (title) }
                    p.note {
                        "Dwemthy " (env!("CARGO_PKG_VERSION")) ", seed " (brief.seed) ". "
                        "Intervals are at 95%."
                    }
                    @if let [only] = chapters {
                        (section(only, None, brief))
                    } @else {
                        (overview(chapters))
                        @for (index, chapter) in chapters.iter().enumerate() {
                            (section(chapter, Some(index + 1), brief))
                        }
                    }
                    footer {
                        h2 { "To make this page again" }
                        pre { code { (commands::for_page(chapters, brief)) } }
                    }
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn overview(chapters: &[Chapter]) -> Markup {
    let titles = [
        "",
        "scenario",
        "strategy studied",
        "win rate",
        "best play",
        "turns",
        "expectations",
    ];
    let table = Table::new("Scenarios", "><<>>><", &titles, []);
    let rows = (1..).zip(chapters);
    let rows = rows.map(|(number, chapter)| overview_row(number, chapter));
    html! {
        section {
            h2 { "Difficulty curve" }
            p { "The chance to win each scenario, in the order given." }
            (curve::chart(chapters))
            (table_with_rows(&table, rows))
        }
    }
}

fn overview_row(number: usize, chapter: &Chapter) -> Vec<Markup> {
    vec![
        html! { (number) },
        html! { a href={ "#s" (number) } { (printable(chapter.scenario.name())) } },
        html! { (shortened(&chapter.strategies[0], 40)) },
        html! { (percent(chapter.paired.tallies[0].win_rate())) },
        html! { (chapter.best_play_text()) },
        html! { (chapter.mean_turns_text(0)) },
        expectations_met(chapter),
    ]
}
