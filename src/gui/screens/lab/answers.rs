//! Findings that are words and tables.

use std::ops::Range;

use egui::{Align, Color32, Grid, Label, Layout, RichText, ScrollArea, TextStyle, Ui};

use super::findings::{FindingAction, SearchSoFar};
use crate::gui::look::{theme, widgets};
use crate::gui::shared::file_dialog::FilePurpose;
use crate::gui::shared::navigation::{FightSource, StartFight};
use crate::lab::{Decision, MATCHUP_TURNS, Matchups, Verdict};
use crate::sim::{Explanation, Job};
use crate::strategy::Strategy;
use crate::text::{Table, percent, plural};

const ROW_GAP: f32 = 2.0;
const COLUMN_GAP: f32 = 22.0;

pub fn why(ui: &mut Ui, explanation: &Explanation) -> Option<FindingAction> {
    let runs = plural(explanation.runs, "run");
    let text = format!("Means for a run, over {runs}, with 95% intervals");
    headline(ui, &text);
    ui.label(explanation.summary());
    let export = ui.button("Export a row for each run…").clicked();
    tables(ui, &explanation.tables());
    export.then_some(FindingAction::Export(FilePurpose::ExportRuns))
}

pub fn matchups(ui: &mut Ui, found: &Matchups) -> Option<FindingAction> {
    let creatures = plural(found.ranked.len(), "creature");
    headline(ui, &format!("Against {creatures}, one at a time"));
    let export = ui.button("Export CSV…").clicked();
    tables(ui, &found.tables(MATCHUP_TURNS));
    export.then_some(FindingAction::Export(FilePurpose::ExportMatchups))
}

pub fn verdicts(ui: &mut Ui, verdicts: &[Verdict]) {
    let is_met = |verdict: &&Verdict| verdict.decision == Decision::Pass;
    let met = verdicts.iter().filter(is_met).count();
    let expectations = plural(verdicts.len(), "expectation");
    headline(ui, &format!("{met} of {expectations} met"));
    tables(ui, &[Verdict::table(verdicts)]);
}

pub fn search(ui: &mut Ui, job: &Job, search: &SearchSoFar) -> Option<FindingAction> {
    let verdict = match search {
        SearchSoFar::Going { win_rate, .. } => {
            vec![format!("The best so far wins about {}", percent(*win_rate))]
        }
        SearchSoFar::Ended(found) => found.verdict(),
    };
    for (index, line) in verdict.iter().enumerate() {
        if index == 0 {
            headline(ui, line);
        } else {
            ui.label(line);
        }
    }

    let strategy = search.strategy();
    let buttons = ui.horizontal_wrapped(|ui| strategy_buttons(ui, job, strategy));
    ScrollArea::vertical().show(ui, |ui| {
        widgets::card().show(ui, |ui| {
            for rule in strategy.lines(&job.scenario) {
                ui.monospace(rule);
            }
        });
    });
    buttons.inner
}

fn strategy_buttons(ui: &mut Ui, job: &Job, strategy: &Strategy) -> Option<FindingAction> {
    let use_it = ui
        .add(widgets::primary("Use it"))
        .on_hover_text("as the strategy of the other questions");
    let watch = ui.button("▶ Watch it play");
    let save = ui.button("Save it…");

    if use_it.clicked() {
        Some(FindingAction::Use(strategy.clone()))
    } else if watch.clicked() {
        let source = FightSource::on_new_dice(job.scenario.clone());
        let pilot = strategy.clone().into();
        Some(FindingAction::Start(StartFight::new(source, Some(pilot))))
    } else if save.clicked() {
        Some(FindingAction::Export(FilePurpose::SaveStrategy))
    } else {
        None
    }
}

pub fn headline(ui: &mut Ui, text: &str) {
    ui.label(widgets::title(text, 19.0).color(theme::GOLD));
}

fn tables(ui: &mut Ui, tables: &[Table]) {
    let height = (ui.available_height() - 50.0).max(120.0);
    ScrollArea::vertical().show(ui, |ui| {
        for one in tables {
            table(ui, one, height);
        }
    });
}

/// A long table scrolls by itself, and only its rows in view are laid out.
pub fn table(ui: &mut Ui, table: &Table, max_height: f32) {
    if !table.caption.is_empty() {
        ui.add_space(8.0);
        ui.strong(&table.caption);
    }
    ui.scope(|ui| {
        let row_height = ui.text_style_height(&TextStyle::Body);
        ui.spacing_mut().item_spacing.y = ROW_GAP;
        ui.spacing_mut().interact_size.y = row_height;
        let lines = table.rows.len() + 1;
        ScrollArea::both()
            .id_salt((&table.caption, &table.titles))
            .max_height(max_height)
            .auto_shrink([false, true])
            .show_rows(ui, row_height, lines, |ui, in_view| {
                table_lines(ui, table, in_view);
            });
    });
}

/// The first line in view is always that of the titles.
fn table_lines(ui: &mut Ui, table: &Table, in_view: Range<usize>) {
    let grid = Grid::new((&table.caption, &table.titles))
        .striped(true)
        .start_row(in_view.start)
        .spacing([COLUMN_GAP, ROW_GAP]);
    grid.show(ui, |ui| {
        table_line(ui, &table.titles, &table.align, theme::MIST);
        for row in table.rows.iter().take(in_view.end - 1).skip(in_view.start) {
            table_line(ui, row, &table.align, theme::PARCHMENT);
        }
    });
}

/// `alignments` has `<` or `>` for each column.
fn table_line(ui: &mut Ui, cells: &[String], alignments: &str, colour: Color32) {
    for (cell, alignment) in cells.iter().zip(alignments.chars()) {
        let align = match alignment {
            '>' => Align::Max,
            _ => Align::Min,
        };
        let label = Label::new(RichText::new(cell).color(colour)).extend();
        ui.with_layout(Layout::top_down(align), |ui| ui.add(label));
    }
    ui.end_row();
}
