//! How a war ended: who won, a chart of it, and each regiment's story.

use bevy::prelude::*;
use egui::{Panel, RichText, ScrollArea, Ui};

use super::command::WarCommand;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::regiments::{MAX_LISTED, show_regiment};
use super::running::{CurrentWar, RunningWar};
use super::worker::{StandingSample, WarEnd, WarReport};
use crate::gui::look::art::Art;
use crate::gui::look::{chart, names, sides, theme, widgets};
use crate::gui::pass::RootUi;
use crate::rules::Rulebook;
use crate::scenario::Scenario;
use crate::survey::Grouping;
use crate::text::{grouped, plural, shortened};
use crate::war::chronicle::Milestones;
use crate::war::{DamageTotal, Winner};

const WIDTH: f32 = 440.0;

pub fn show(
    mut ui: ResMut<RootUi>,
    mut art: ResMut<Art>,
    mut current: ResMut<CurrentWar>,
    mut form: ResMut<WarForm>,
    mut war_commands: MessageWriter<WarCommand>,
    inspector: Res<WarInspector>,
) {
    let Some(war) = &mut current.0 else { return };
    let Some(report) = &war.report else { return };
    let Some(end) = &report.end else { return };
    if war.is_ending_closed || inspector.is_open {
        return;
    }

    let mut is_closed = false;
    let panel = Panel::left("war ending")
        .frame(widgets::panel())
        .exact_size(WIDTH)
        .resizable(false);
    panel.show_inside(&mut ui, |ui| {
        show_verdict(ui, report, end, war.plan.seed);
        ui.horizontal(|ui| {
            if ui.add(widgets::primary("Again, on new dice")).clicked() {
                form.draw_seed();
                war_commands.write(WarCommand::Start);
            }
            is_closed = ui.button("Another war").clicked();
        });
        show_chart(ui, war, report, end);
        let stories = ScrollArea::vertical().auto_shrink(false);
        stories.show(ui, |ui| show_stories(ui, &mut art, war, report));
    });
    war.is_ending_closed = is_closed;
}

fn small_print(text: String) -> RichText {
    RichText::new(text).size(12.0).color(theme::MIST)
}

fn show_verdict(ui: &mut Ui, report: &WarReport, end: &WarEnd, seed: u64) {
    let verdict = match end.winner {
        Some(Winner::Heroes) => "The heroes win",
        Some(Winner::Arrays) => "The arrays win",
        None => "Nobody wins",
    };
    ui.label(widgets::title(verdict, 28.0).color(theme::GOLD));
    if end.winner.is_none() {
        ui.label("Walls or water keep the survivors apart.");
    }

    let ticks = plural(report.census.tick, "tick");
    let turns = plural(report.census.turns, "turn");
    let checksum = end.checksum;
    let figures = format!("{ticks}, {turns}. Seed {seed}, checksum {checksum:016x}");
    ui.label(small_print(figures));
}

fn show_chart(ui: &mut Ui, war: &RunningWar, report: &WarReport, end: &WarEnd) {
    let groups = war.population.groups(Grouping::Regiment);

    ui.small("Each regiment's share still standing, by tick");
    let plot = chart::percent_plot("ending")
        .height(150.0)
        .include_y(0.0)
        .include_y(100.0);
    plot.show(ui, |plot| {
        for (index, group) in groups.iter().enumerate().take(MAX_LISTED) {
            let first_count = report.regiments[index].census.mustered;
            if first_count == 0 {
                continue;
            }
            let point = |sample: &StandingSample| {
                let percent = 100.0 * sample.by_regiment[index] as f64 / first_count as f64;
                [sample.tick as f64, percent]
            };
            let points = end.course.iter().map(point);
            let line = sides::line(&group.name, points, group.side, group.index_in_side);
            plot.line(line);
        }
    });
}

fn show_stories(ui: &mut Ui, art: &mut Art, war: &RunningWar, report: &WarReport) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, regiment) in report.regiments.iter().enumerate().take(MAX_LISTED) {
        show_regiment(ui, art, war, index, 30.0);

        let mut story = describe_losses(regiment.milestones);
        if let Some(damage) = war.kill_counter.by_regiment.get(index) {
            story += " ";
            story += &describe_kills(damage, &war.plan.scenario);
        }
        ui.label(small_print(story));
        ui.add_space(4.0);
    }
}

fn describe_losses(milestones: Milestones) -> String {
    let Some(first) = milestones.first_loss.map(grouped) else {
        return "Not one fell.".into();
    };
    let Some(half) = milestones.halved.map(grouped) else {
        return format!("First loss at tick {first}, and most came through.");
    };
    match milestones.wiped_out.map(grouped) {
        None => format!("First loss at tick {first}, halved by {half}, but held on."),
        Some(last) if last == first => format!("Wiped out at tick {last}."),
        Some(last) => format!("First loss at tick {first}, halved by {half}, wiped out at {last}."),
    }
}

fn describe_kills(totals: &[DamageTotal], scenario: &Scenario) -> String {
    let Some(deadliest) = totals.iter().max_by_key(|total| total.kills) else {
        return "Never landed a blow.".into();
    };
    let sum = |number: fn(&DamageTotal) -> u64| grouped(totals.iter().map(number).sum::<u64>());
    if deadliest.kills == 0 {
        let damage = sum(|total| total.damage);
        return format!("Dealt {damage} damage, and slew nobody.");
    }

    let kills = sum(|total| total.kills);
    let catalogue = &scenario.catalogue;
    // A template that a later file has replaced can't be found by its key.
    let victim: &str = match catalogue.find(&deadliest.victim) {
        Some(template) => &catalogue.template(template).name,
        None => &deadliest.victim,
    };
    let victim = shortened(&names::spaced(victim), 30);
    if deadliest.by == Rulebook::RETALIATE {
        return format!("Slew {kills}: chiefly {victim}.");
    }

    // Poison is no move.
    let by: &str = match scenario.move_id(&deadliest.by) {
        Some(played) => &scenario.rulebook().rule(played).name,
        None => &deadliest.by,
    };
    format!("Slew {kills}: chiefly {victim}, by {}.", shortened(by, 20))
}
