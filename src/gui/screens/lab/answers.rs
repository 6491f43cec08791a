//! Findings that are words and tables, and what can be done with a finding.

use egui::{Align, Grid, Layout, RichText, ScrollArea, Ui};

use crate::gui::look::{theme, widgets};
use crate::gui::shared::file_dialog::FilePurpose;
use crate::gui::shared::navigation::{FightSource, StartFight};
use crate::lab::{Decision, MATCHUP_TURNS, Matchups, Verdict};
use crate::optimize::Optimized;
use crate::scenario::Setting;
use crate::sim::{Explanation, Job};
use crate::strategy::Strategy;
use crate::text::{Table, percent, plural};

/// What a click on a finding asks for.
pub enum Action {
    Start(StartFight),
    Apply(Setting),
    Use(Strategy),
    Export(FilePurpose),
}

pub fn headline(ui: &mut Ui, text: &str) {
    ui.label(widgets::title(text, 19.0).color(theme::GOLD));
}

/// A long table scrolls by itself, and only its rows in view are laid out.
pub fn table(
    ui: &mut Ui,
    Table {
        caption,
        align,
        titles,
        rows,
    }: &Table,
    height: f32,
) {
    if !caption.is_empty() {
        ui.add_space(8.0);
        ui.strong(caption);
    }
    let line = |ui: &mut Ui, cells: &[String], colour| {
        for (cell, side) in cells.iter().zip(align.chars()) {
            let (text, layout) = (
                RichText::new(cell).color(colour),
                Layout::top_down(if side == '>' { Align::Max } else { Align::Min }),
            );
            ui.with_layout(layout, |ui| ui.add(egui::Label::new(text).extend()));
        }
        ui.end_row();
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = ui.text_style_height(&egui::TextStyle::Body);
        let area = ScrollArea::both()
            .id_salt((caption, titles))
            .max_height(height)
            .auto_shrink([false, true]);
        area.show_rows(
            ui,
            ui.spacing().interact_size.y,
            rows.len() + 1,
            |ui, shown| {
                Grid::new((caption, titles))
                    .striped(true)
                    .start_row(shown.start)
                    .spacing([22.0, 2.0])
                    .show(ui, |ui| {
                        line(ui, titles, theme::MIST);
                        rows.iter()
                            .take(shown.end - 1)
                            .skip(shown.start)
                            .for_each(|row| line(ui, row, theme::PARCHMENT));
                    });
            },
        );
    });
}

fn tables(ui: &mut Ui, tables: &[Table]) {
    let height = (ui.available_height() - 50.0).max(120.0);
    ScrollArea::vertical().show(ui, |ui| {
        tables.iter().for_each(|one| table(ui, one, height))
    });
}

pub fn why(ui: &mut Ui, explanation: &Explanation) -> Option<Action> {
    headline(
        ui,
        &format!(
            "Means for a run, over {}, with 95% intervals",
            plural(explanation.runs, "run")
        ),
    );
    ui.label(explanation.summary());
    let export = ui.button("Export a row for each run…").clicked();
    tables(ui, &explanation.tables());
    export.then_some(Action::Export(FilePurpose::ExportRuns))
}

pub fn matchups(ui: &mut Ui, found: &Matchups) -> Option<Action> {
    headline(
        ui,
        &format!(
            "Against {}, one at a time",
            plural(found.ranked.len(), "creature")
        ),
    );
    let export = ui.button("Export CSV…").clicked();
    tables(ui, &found.tables(MATCHUP_TURNS));
    export.then_some(Action::Export(FilePurpose::ExportMatchups))
}

pub fn verdicts(ui: &mut Ui, verdicts: &[Verdict]) {
    let met = verdicts
        .iter()
        .filter(|verdict| verdict.decision == Decision::Pass)
        .count();
    headline(
        ui,
        &format!("{met} of {} met", plural(verdicts.len(), "expectation")),
    );
    tables(ui, &[Verdict::table(verdicts)]);
}

/// The best strategy so far, until the search ends.
pub enum Search {
    Going(Strategy, f64),
    Ended(Box<Optimized>),
}

impl Search {
    pub fn strategy(&self) -> &Strategy {
        match self {
            Self::Going(strategy, _) => strategy,
            Self::Ended(found) => &found.strategy,
        }
    }
}

pub fn search(ui: &mut Ui, job: &Job, search: &Search) -> Option<Action> {
    let (strategy, verdict) = (
        search.strategy(),
        match search {
            Search::Going(_, rate) => {
                vec![format!("The best so far wins about {}", percent(*rate))]
            }
            Search::Ended(found) => found.verdict(),
        },
    );
    verdict.iter().take(1).for_each(|line| headline(ui, line));
    verdict.iter().skip(1).for_each(|line| drop(ui.label(line)));
    let action = ui.horizontal_wrapped(|ui| {
        let watch = || {
            StartFight::new(
                FightSource::on_new_dice(job.scenario.clone()),
                Some(strategy.clone().into()),
            )
        };
        let used = ui
            .add(widgets::primary("Use it"))
            .on_hover_text("as the strategy of the other questions")
            .clicked();
        let [watched, saved] =
            ["▶ Watch it play", "Save it…"].map(|label| ui.button(label).clicked());
        (used.then(|| Action::Use(strategy.clone())))
            .or(watched.then(|| Action::Start(watch())))
            .or(saved.then_some(Action::Export(FilePurpose::SaveStrategy)))
    });
    ScrollArea::vertical().show(ui, |ui| {
        widgets::card().show(ui, |ui| {
            strategy
                .lines(&job.scenario)
                .for_each(|rule| drop(ui.monospace(rule)))
        });
    });
    action.inner
}
