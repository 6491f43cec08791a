//! How a war ended: who won, a chart of it, and each regiment's story.

use bevy::prelude::*;
use egui::{Panel, RichText, ScrollArea, Ui};

use super::command::WarCommand;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::running::{CurrentWar, RunningWar};
use super::side_panel::{LISTED, show_regiment};
use super::worker::{RegimentReport, Report};
use crate::gui::look::art::Art;
use crate::gui::look::{chart, names, sides, theme, widgets};
use crate::gui::pass::RootUi;
use crate::rules::Rulebook;
use crate::scenario::Scenario;
use crate::survey::Grouping;
use crate::text::{grouped, plural, shortened};
use crate::war::chronicle::Milestones;
use crate::war::{DamageTotal, Winner};

pub fn show(
    (mut ui, mut art): (ResMut<RootUi>, ResMut<Art>),
    (mut current, mut form, inspector): (ResMut<CurrentWar>, ResMut<WarForm>, Res<WarInspector>),
    mut orders: MessageWriter<WarCommand>,
) {
    let Some(war) = current
        .0
        .as_mut()
        .filter(|war| war.shows_ending() && !inspector.is_open)
    else {
        return;
    };
    let Some(report) = &war.report else { return };
    let panel = Panel::left("war ending")
        .frame(widgets::panel())
        .exact_size(440.0)
        .resizable(false);
    let is_closed = panel.show_inside(&mut ui, |ui| {
        show_verdict(ui, war, report);
        let is_closed = ui.horizontal(|ui| {
            if ui.add(widgets::primary("Again, on new dice")).clicked() {
                form.draw_seed();
                orders.write(WarCommand::Start);
            }
            ui.button("Another war").clicked()
        });
        show_chart(ui, war, report);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let groups = war.population.groups(Grouping::Regiment);
            for (index, (group, regiment)) in groups
                .iter()
                .zip(&report.regiments)
                .enumerate()
                .take(LISTED)
            {
                show_regiment(
                    ui,
                    &mut art,
                    war,
                    group,
                    [regiment.census.standing(), regiment.census.mustered],
                    30.0,
                );
                let deeds = war
                    .counter
                    .by_regiment
                    .get(index)
                    .map(|tolls| deeds(tolls, &war.plan.scenario))
                    .unwrap_or_default();
                ui.label(
                    RichText::new(format!("{} {deeds}", fate(regiment)))
                        .size(12.0)
                        .color(theme::MIST),
                );
                ui.add_space(4.0);
            }
        });
        is_closed.inner
    });
    war.is_ending_closed = is_closed.inner;
}

fn show_verdict(
    ui: &mut Ui,
    war: &RunningWar,
    Report {
        census,
        winner,
        checksum,
        ..
    }: &Report,
) {
    let verdict = match winner {
        Some(Winner::Heroes) => "The heroes win",
        Some(Winner::Arrays) => "The arrays win",
        None => "Nobody wins",
    };
    ui.label(widgets::title(verdict, 28.0).color(theme::GOLD));
    if winner.is_none() {
        ui.label("Walls or water keep the survivors apart.");
    }
    let (ticks, turns, checksum) = (
        plural(census.tick, "tick"),
        plural(census.turns, "turn"),
        checksum.unwrap_or(0),
    );
    ui.label(
        RichText::new(format!(
            "{ticks}, {turns}. Seed {}, checksum {checksum:016x}",
            war.plan.seed
        ))
        .size(12.0)
        .color(theme::MIST),
    );
}

fn show_chart(ui: &mut Ui, war: &RunningWar, report: &Report) {
    let groups = war
        .population
        .groups(Grouping::Regiment)
        .iter()
        .zip(&report.regiments)
        .enumerate()
        .take(LISTED);
    ui.small("Each regiment's share still standing, by tick");
    chart::percent_plot("ending")
        .height(150.0)
        .include_y(0.0)
        .include_y(100.0)
        .show(ui, |plot| {
            for (index, (group, regiment)) in
                groups.filter(|(_, (_, regiment))| regiment.census.mustered > 0)
            {
                let share = |(tick, standing): &(u64, Vec<u64>)| {
                    [
                        *tick as f64,
                        100.0 * standing[index] as f64 / regiment.census.mustered as f64,
                    ]
                };
                plot.line(sides::line(
                    &group.name,
                    report.standing.iter().map(share),
                    group.side,
                    group.rank,
                ));
            }
        });
}

fn fate(
    RegimentReport {
        milestones:
            Milestones {
                first_loss,
                halved,
                wiped_out,
            },
        ..
    }: &RegimentReport,
) -> String {
    match [first_loss, halved, wiped_out].map(|tick| tick.map(grouped)) {
        [None, ..] => "Not one fell.".into(),
        [Some(first), _, Some(last)] if first == last => format!("Wiped out at tick {last}."),
        [Some(first), Some(half), Some(last)] => {
            format!("First loss at tick {first}, halved by {half}, wiped out at {last}.")
        }
        [Some(first), Some(half), None] => {
            format!("First loss at tick {first}, halved by {half}, but held on.")
        }
        [Some(first), None, _] => format!("First loss at tick {first}, and most came through."),
    }
}

fn deeds(tolls: &[DamageTotal], scenario: &Scenario) -> String {
    let sum = |of: fn(&DamageTotal) -> u64| grouped(tolls.iter().map(of).sum::<u64>());
    match tolls.iter().max_by_key(|toll| toll.kills) {
        None => "Never landed a blow.".into(),
        Some(DamageTotal { kills: 0, .. }) => {
            format!("Dealt {} damage, and slew nobody.", sum(|toll| toll.damage))
        }
        Some(DamageTotal { victim, by, .. }) => {
            let name = scenario
                .catalogue
                .find(victim)
                .map_or(victim.as_str(), |id| &scenario.catalogue.template(id).name);
            let by = match scenario.move_id(by) {
                _ if by == Rulebook::RETALIATE => String::new(),
                id => format!(
                    ", by {}",
                    shortened(id.map_or(by, |id| &scenario.rulebook().rule(id).name), 20)
                ),
            };
            format!(
                "Slew {}: chiefly {}{by}.",
                sum(|toll| toll.kills),
                shortened(&names::spaced(name), 30)
            )
        }
    }
}
