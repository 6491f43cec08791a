//! A report as one page, which has no script and fetches nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Brief, Chapter, commands, curve};
use crate::lab::{Decision, Verdict, weights_table};
use crate::odds::Bracket;
use crate::text::{Table, grouped, percent, plural, printable, printable_lines, shortened};

const STYLE: &str = include_str!("../../../assets/report.css");
const ROWS_SHOWN: usize = 60;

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
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main {
                    h1 { (title) }
                    p.note { "Dwemthy " (env!("CARGO_PKG_VERSION")) ", seed " (brief.seed) ". Intervals are at 95%." }
                    @if chapters.len() > 1 { (overview(chapters)) }
                    @for (chapter, number) in chapters.iter().zip(1..) {
                        (chapter.markup((chapters.len() > 1).then_some(number), brief))
                    }
                    footer {
                        h2 { "To make this page again" }
                        pre { code { (commands::of_page(chapters, brief)) } }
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
    let row = |(chapter, number): (&Chapter, u32)| {
        let tally = &chapter.paired.tallies[0];
        vec![
            html! { (number) },
            html! { a href={ "#s" (number) } { (printable(chapter.scenario.name())) } },
            html! { (shortened(&chapter.strategies[0], 40)) },
            html! { (percent(tally.win_rate())) },
            html! { (chapter.best_text()) },
            html! { (format!("{:.1}", tally.mean_turns())) },
            chapter.expectations_met(),
        ]
    };
    html! {
        section {
            h2 { "Difficulty curve" }
            p { "The chance to win each scenario, in the order given." }
            (curve::chart(chapters))
            (grid(&Table::new("Scenarios", "><<>>><", &titles, []), chapters.iter().zip(1..).map(row)))
        }
    }
}

/// Rows under a table's titles. It scrolls sideways on a narrow screen.
fn grid(
    Table {
        caption,
        align,
        titles,
        ..
    }: &Table,
    rows: impl Iterator<Item = Vec<Markup>>,
) -> Markup {
    let is_figure = |column: usize| align.as_bytes().get(column) == Some(&b'>');
    html! {
        div.scroll tabindex="0" role="region" aria-label=(caption) {
            table {
                @if !titles.is_empty() {
                    thead { tr { @for (column, title) in titles.iter().enumerate() { th.figure[is_figure(column)] scope="col" { (title) } } } }
                }
                tbody {
                    @for row in rows {
                        tr { @for (column, cell) in row.into_iter().enumerate() { td.figure[is_figure(column)] { (cell) } } }
                    }
                }
            }
        }
    }
}

fn cells(row: &[String]) -> Vec<Markup> {
    row.iter().map(|cell| html! { (cell) }).collect()
}

fn table(table: &Table) -> Markup {
    grid(table, table.rows.iter().map(|row| cells(row)))
}

/// Labelled bars, each with its length from 0 to 1 and its figure.
fn bars(class: &str, rows: impl Iterator<Item = (String, f64, String)>) -> Markup {
    html! {
        dl class={ "bars " (class) } {
            @for (label, length, figure) in rows {
                div {
                    dt { (label) }
                    dd.track aria-hidden="true" { span style=(format!("width:{:.1}%", 100.0 * length.clamp(0.0, 1.0))) {} }
                    dd.value { (figure) }
                }
            }
        }
    }
}

impl Chapter {
    /// Best play's chance, if the solver came near enough to it.
    pub(super) fn solved(&self) -> Option<Bracket> {
        Some(self.best_play).filter(|best| best.width() <= 0.01)
    }

    fn best_text(&self) -> String {
        match self.solved() {
            Some(best) if best.width() <= 0.01 * best.upper => percent(best.middle()),
            _ if self.best_play.width() > 0.99 => "not solved".into(),
            _ => self.best_play.to_string(),
        }
    }

    fn expectations_met(&self) -> Markup {
        let met = self
            .verdicts
            .iter()
            .filter(|verdict| verdict.decision == Decision::Pass)
            .count();
        html! {
            @if self.verdicts.is_empty() { "none" } @else {
                span class=(if met == self.verdicts.len() { "met" } else { "unmet" }) { (met) " of " (self.verdicts.len()) " met" }
            }
        }
    }

    fn markup(&self, number: Option<u32>, brief: &Brief) -> Markup {
        let (scenario, tally) = (&self.scenario, &self.paired.tallies[0]);
        let items = scenario.item_table(ROWS_SHOWN);
        html! {
            section id={ "s" (number.unwrap_or(1)) } {
                h2 { @if let Some(number) = number { (number) ". " } (printable(scenario.name())) }
                @if let Some(story) = &scenario.blueprint.story { p.story { (printable_lines(story)) } }
                @if !scenario.settings.is_empty() { p { "With " code { (printable(&scenario.setting_texts().join(", "))) } "." } }
                dl.headline {
                    div { dt { "Win rate of " (shortened(&self.strategies[0], 24)) } dd { (percent(tally.win_rate())) } }
                    div { dt { "Best play" } dd { (self.best_text()) } }
                    div { dt { "Mean turns" } dd { (format!("{:.1}", tally.mean_turns())) } }
                    div { dt { "Expectations" } dd { (self.expectations_met()) } }
                }
                @if !self.warnings.is_empty() {
                    ul.warnings { @for warning in &self.warnings { li { (warning) } } }
                }
                h3 { "Fighters" }
                (table(&scenario.fighter_table(ROWS_SHOWN)))
                @if scenario.array.len() > ROWS_SHOWN {
                    p.note { "The first " (ROWS_SHOWN) " of " (grouped(scenario.array.len())) " entries." }
                }
                @if !items.rows.is_empty() { (table(&items)) }
                (self.strategy_part())
                (self.death_part())
                (self.weight_part())
                (self.expectation_part())
                h3 { "To reproduce it" }
                pre { code { @for command in commands::of_chapter(self, brief) { span { (command) } "\n" } } }
            }
        }
    }

    fn strategy_part(&self) -> Markup {
        let ranking = self.paired.ranking();
        let best = self
            .solved()
            .map(|best| ("best play".to_owned(), best.middle(), self.best_text()));
        let bar = |&job: &usize| {
            let rate = self.paired.tallies[job].win_rate();
            (shortened(&self.strategies[job], 60), rate, percent(rate))
        };
        let row = |&job: &usize| {
            let tally = &self.paired.tallies[job];
            let reach = self
                .solved()
                .filter(|best| best.lower > 0.0)
                .map(|best| tally.win_rate() / best.middle());
            vec![
                shortened(&self.strategies[job], 30),
                tally.interval().map(percent).join(" to "),
                reach.map_or_else(
                    || "?".into(),
                    |reach| format!("{:.0}%", 100.0 * reach.min(1.0)),
                ),
                format!("{:.1}", tally.mean_turns()),
                shortened(&self.rules[job], 400),
            ]
        };
        let titles = ["strategy", "95% interval", "of best play", "turns", "rules"];
        html! {
            h3 { "Strategies against best play" }
            (bars("wins", best.into_iter().chain(ranking.iter().map(bar))))
            p.note {
                "Each played the same " (plural(self.paired.runs(), "run")) ". "
                @if ranking.len() > 1 { "Among them: " (self.paired.verdict(&self.strategies)) " " }
                @if self.solved().is_none() { "Best play is too large to solve here." }
            }
            div.rules { (table(&Table::new("Strategies", "<>>><", &titles, ranking.iter().map(row)))) }
        }
    }

    fn death_part(&self) -> Markup {
        let mut foes = self.why.deadliest_foes();
        foes.retain(|foe| foe.deaths.runs > 0);
        let deaths = foes.iter().map(|foe| {
            (
                format!("{}. {}", grouped(foe.place), shortened(&foe.name, 40)),
                foe.deaths.rate,
                percent(foe.deaths.rate),
            )
        });
        html! {
            h3 { "Where and why heroes die" }
            p {
                "Over " (plural(self.why.runs, "run")) " of " code { (shortened(&self.strategies[0], 200)) } ". "
                @if foes.is_empty() { "No hero died." } @else { "The share of all heroes that each foe kills:" }
            }
            @if !foes.is_empty() { (bars("deaths", deaths)) }
            p { (self.why.summary()) " Figures are means for a run." }
            @for part in self.why.tables() { h4 { (part.caption) } (table(&part)) }
        }
    }

    fn weight_part(&self) -> Markup {
        let weights = weights_table(&self.weights);
        let most = self
            .weights
            .iter()
            .map(|(_, weight)| weight.difference)
            .fold(0.0, f64::max);
        let rows = self
            .weights
            .iter()
            .zip(&weights.rows)
            .map(|((_, weight), row)| {
                (
                    row[0].clone(),
                    if weight.is_clear() && most > 0.0 {
                        weight.difference / most
                    } else {
                        0.0
                    },
                    row[1].clone(),
                )
            });
        html! {
            h3 { "What each stat is worth" }
            p { "The points of win rate that the hero gains from one more of each, on the same dice." }
            (bars("worth", rows))
        }
    }

    fn expectation_part(&self) -> Markup {
        let verdicts = Verdict::table(&self.verdicts);
        let row = |(verdict, row): (&Verdict, &Vec<String>)| {
            let class = if verdict.decision == Decision::Pass {
                "met"
            } else {
                "unmet"
            };
            [html! { span class=(class) { (row[0]) } }]
                .into_iter()
                .chain(cells(&row[1..]))
                .collect()
        };
        html! {
            h3 { "Expectations" }
            @if self.verdicts.is_empty() {
                p.note { "The scenario has no " code { "[[expect]]" } " table." }
            } @else {
                (grid(&verdicts, self.verdicts.iter().zip(&verdicts.rows).map(row)))
            }
        }
    }
}
