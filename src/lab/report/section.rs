//! One scenario's section of a report's page.

use maud::{Markup, html};

use super::commands;
use super::markup::{LabelledBar, bars, cells, met_or_unmet, table, table_with_rows};
use super::study::{Brief, Chapter};
use crate::lab::verdict::Verdict;
use crate::text::{Table, grouped, percent, plural, printable, printable_lines, shortened};

const MAX_ROWS_SHOWN: usize = 60;

/// `number` is its place on a page that has several.
pub(super) fn section(chapter: &Chapter, number: Option<usize>, brief: &Brief) -> Markup {
    let scenario = &chapter.scenario;
    html! {
        section id={ "s" (number.unwrap_or(1)) } {
            h2 {
                @if let Some(number) = number { (number) ". " }
                (printable(scenario.name()))
            }
            @if let Some(story) = &scenario.blueprint.story {
                p.story { (printable_lines(story)) }
            }
            @if !scenario.settings.is_empty() {
                p { "With " code { (printable(&scenario.setting_texts().join(", "))) } "." }
            }
            (headline(chapter))
            @if !chapter.warnings.is_empty() {
                ul.warnings { @for warning in &chapter.warnings { li { (warning) } } }
            }
            (creatures(chapter))
            (strategies(chapter))
            (deaths(chapter))
            (weights(chapter))
            (expectations(chapter))
            h3 { "To reproduce it" }
            pre {
                code {
                    @for command in commands::for_chapter(chapter, brief) { span { (command) } "\n" }
                }
            }
        }
    }
}

fn headline(chapter: &Chapter) -> Markup {
    let strategy = shortened(&chapter.strategies[0], 24);
    let win_rate = percent(chapter.paired.tallies[0].win_rate());
    html! {
        dl.headline {
            div { dt { "Win rate of " (strategy) } dd { (win_rate) } }
            div { dt { "Best play" } dd { (chapter.best_play_text()) } }
            div { dt { "Mean turns" } dd { (chapter.mean_turns_text(0)) } }
            div { dt { "Expectations" } dd { (expectations_met(chapter)) } }
        }
    }
}

pub(super) fn expectations_met(chapter: &Chapter) -> Markup {
    let verdicts = &chapter.verdicts;
    if verdicts.is_empty() {
        return html! { "none" };
    }
    let met = verdicts.iter().filter(|verdict| verdict.is_met()).count();
    let text = format!("{met} of {} met", verdicts.len());
    met_or_unmet(met == verdicts.len(), &text)
}

fn creatures(chapter: &Chapter) -> Markup {
    let scenario = &chapter.scenario;
    let entries = scenario.array.len();
    let items = scenario.item_table(MAX_ROWS_SHOWN);
    html! {
        h3 { "Creatures" }
        (table(&scenario.creature_table(MAX_ROWS_SHOWN)))
        @if entries > MAX_ROWS_SHOWN {
            p.note { "The first " (MAX_ROWS_SHOWN) " of " (grouped(entries)) " entries." }
        }
        @if !items.rows.is_empty() { (table(&items)) }
    }
}

fn strategies(chapter: &Chapter) -> Markup {
    let ranking = chapter.paired.ranking();
    let best_play = chapter.solved_best_play();

    let mut win_rates = Vec::new();
    if let Some(best) = best_play {
        win_rates.push(LabelledBar {
            label: "best play".into(),
            length: best.middle(),
            figure: chapter.best_play_text(),
        });
    }
    for &strategy in &ranking {
        let win_rate = chapter.paired.tallies[strategy].win_rate();
        win_rates.push(LabelledBar {
            label: shortened(&chapter.strategies[strategy], 60),
            length: win_rate,
            figure: percent(win_rate),
        });
    }

    let titles = ["strategy", "95% interval", "of best play", "turns", "rules"];
    let rows = ranking.iter().map(|&index| strategy_row(chapter, index));
    html! {
        h3 { "Strategies against best play" }
        (bars("wins", &win_rates))
        p.note {
            "Each played the same " (plural(chapter.paired.runs(), "run")) ". "
            @if ranking.len() > 1 { "Among them: " (chapter.paired.verdict(&chapter.strategies)) " " }
            @if best_play.is_none() { "Best play is too large to solve here." }
        }
        div.rules { (table(&Table::new("Strategies", "<>>><", &titles, rows))) }
    }
}

fn strategy_row(chapter: &Chapter, strategy: usize) -> Vec<String> {
    let tally = &chapter.paired.tallies[strategy];
    let share_of_best_play = match chapter.solved_best_play() {
        Some(best) if best.lower > 0.0 => {
            // Only luck in the runs can take it past 1.
            let share = (tally.win_rate() / best.middle()).min(1.0);
            format!("{:.0}%", 100.0 * share)
        }
        _ => "?".into(),
    };
    vec![
        shortened(&chapter.strategies[strategy], 30),
        tally.interval().map(percent).join(" to "),
        share_of_best_play,
        chapter.mean_turns_text(strategy),
        shortened(&chapter.rules[strategy], 400),
    ]
}

fn deaths(chapter: &Chapter) -> Markup {
    let why = &chapter.why;
    let mut killers = Vec::new();
    for foe in why.deadliest_foes() {
        if foe.deaths.runs > 0 {
            killers.push(LabelledBar {
                label: format!("{}. {}", grouped(foe.place), shortened(&foe.name, 40)),
                length: foe.deaths.rate,
                figure: percent(foe.deaths.rate),
            });
        }
    }
    let strategy = shortened(&chapter.strategies[0], 200);
    html! {
        h3 { "Where and why heroes die" }
        p {
            "Over " (plural(why.runs, "run")) " of " code { (strategy) } ". "
            @if killers.is_empty() {
                "No hero died."
            } @else {
                "The share of all heroes that each foe kills:"
            }
        }
        @if !killers.is_empty() { (bars("deaths", &killers)) }
        p { (why.summary()) " Figures are means for a run." }
        @for part in why.tables() {
            h4 { (part.caption) }
            (table(&part))
        }
    }
}

fn weights(chapter: &Chapter) -> Markup {
    let gains = chapter.weights.iter().map(|(_, weight)| weight.difference);
    let largest_gain = gains.fold(0.0, f64::max);
    let mut worths = Vec::new();
    for (stat, weight) in &chapter.weights {
        let length = if weight.is_clear() && largest_gain > 0.0 {
            weight.difference / largest_gain
        } else {
            0.0
        };
        worths.push(LabelledBar {
            label: format!("+1 {stat}"),
            length,
            figure: weight.verdict(),
        });
    }
    html! {
        h3 { "What each stat is worth" }
        p { "The points of win rate that the hero gains from one more of each, on the same dice." }
        (bars("worth", &worths))
    }
}

fn expectations(chapter: &Chapter) -> Markup {
    let table = Verdict::table(&chapter.verdicts);
    let rows = chapter.verdicts.iter().zip(&table.rows);
    let rows = rows.map(|(verdict, row)| {
        let mut cells = cells(row);
        cells[0] = met_or_unmet(verdict.is_met(), &row[0]);
        cells
    });
    html! {
        h3 { "Expectations" }
        @if chapter.verdicts.is_empty() {
            p.note { "The scenario has no " code { "[[expect]]" } " table." }
        } @else {
            (table_with_rows(&table, rows))
        }
    }
}
