//! How a war ended: who won, a chart of it, and each regiment's story.

use bevy::prelude::*;
use egui::{Panel, RichText, ScrollArea, Ui};

use super::command::WarCommand;
use super::course_chart;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::regiments::show_regiment;
use super::running::{CurrentWar, RunningWar};
use super::worker::{RegimentReport, WarEnd, WarReport};
use crate::gui::look::art::Art;
use crate::gui::look::{names, theme, widgets};
use crate::gui::pass::RootUi;
use crate::rules::Rulebook;
use crate::scenario::Scenario;
use crate::text::{grouped, plural, shortened};
use crate::war::{DamageTotal, Ending, Winner};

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
    if war.is_ending_closed || inspector.takes_dock() {
        return;
    }

    let mut is_closed = false;
    let panel = Panel::left("war ending")
        .frame(widgets::panel())
        .exact_size(WIDTH)
        .resizable(false);
    panel.show_inside(&mut ui, |ui| {
        show_verdict(ui, war, report, end);
        ui.horizontal(|ui| {
            if ui.add(widgets::primary("Again, on new dice")).clicked() {
                form.draw_seed();
                war_commands.write(WarCommand::Start);
            }
            is_closed = ui.button("Another war").clicked();
        });
        course_chart::show(ui, war, report, 170.0);
        let stories = ScrollArea::vertical().auto_shrink(false);
        stories.show(ui, |ui| show_stories(ui, &mut art, war, report, end));
    });
    war.is_ending_closed = is_closed;
}

fn small_print(text: String) -> RichText {
    RichText::new(text).size(12.0).color(theme::MIST)
}

fn show_verdict(ui: &mut Ui, war: &RunningWar, report: &WarReport, end: &WarEnd) {
    let verdict = match (end.winner, end.ending) {
        (Some(Winner::Heroes), _) => "The heroes win",
        (Some(Winner::Arrays), _) => "The arrays win",
        (None, Ending::Draw) => "A draw",
        (None, Ending::Stalemate) => "Stalemate",
        (None, _) => "Nobody wins",
    };
    ui.label(widgets::title(verdict, 28.0).color(theme::GOLD));
    ui.label(describe_ending(report, end));

    let ticks = plural(report.census.tick, "tick");
    let turns = plural(report.census.turns, "turn");
    let seed = war.plan.seed;
    let checksum = end.checksum;
    let figures = format!("{ticks}, {turns}. Seed {seed}, checksum {checksum:016x}");
    ui.label(small_print(figures));
}

/// Why it ended so.
pub fn describe_ending(report: &WarReport, end: &WarEnd) -> String {
    let (winners, losers, losers_left) = match end.winner {
        Some(Winner::Arrays) => ("arrays", "heroes", report.census.heroes),
        _ => ("heroes", "arrays", report.census.arrays),
    };
    let cause = match (end.ending, &end.beaten_vital) {
        (Ending::Won | Ending::Routed, Some(vital)) => {
            let fate = if vital.is_routed() {
                "routed"
            } else {
                "wiped out"
            };
            format!(
                "The {losers}' vital regiment, {}, is {fate}",
                shortened(&vital.name, 30)
            )
        }
        (Ending::Won, None) => format!("The {losers} are wiped out"),
        (Ending::Routed, None) => format!("The {losers} are routed"),
        (Ending::Goal, _) => format!("The {winners} have reached their goal"),
        (Ending::Limit, _) => format!("The {winners} have lasted to the time limit"),
        (Ending::Draw, _) => "Both sides won, or lost, in the same tick".into(),
        (Ending::Stalemate, _) => "Nothing can change any more".into(),
        (Ending::CutOff, _) => "Walls or water keep the survivors apart".into(),
        (Ending::TickLimit | Ending::Interrupted, _) => "It was stopped undecided".into(),
    };
    if end.winner.is_some() && losers_left > 0 {
        format!(
            "{cause}, with {} of the {losers} still on the field.",
            grouped(losers_left)
        )
    } else {
        cause + "."
    }
}

fn show_stories(ui: &mut Ui, art: &mut Art, war: &RunningWar, report: &WarReport, end: &WarEnd) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let regiments = report.regiments.iter().zip(&end.damage_by_regiment);
    for (index, (regiment, damage)) in regiments.enumerate() {
        show_regiment(ui, art, war, index);
        ui.label(small_print(tell_story(
            regiment,
            damage,
            &war.plan.scenario,
        )));
        ui.add_space(4.0);
    }
}

fn tell_story(regiment: &RegimentReport, damage: &[DamageTotal], scenario: &Scenario) -> String {
    if regiment.census().waiting == regiment.census().mustered {
        return "Never came onto the field.".into();
    }
    let arrival = regiment.milestones.arrived.map(grouped);
    let arrival = arrival
        .map(|tick| format!("Arrived at tick {tick}. "))
        .unwrap_or_default();
    format!(
        "{arrival}{} {}",
        describe_losses(regiment),
        describe_kills(damage, scenario)
    )
}

fn describe_losses(regiment: &RegimentReport) -> String {
    let milestones = regiment.milestones;
    let Some(first) = milestones.first_loss else {
        return "Not one fell.".into();
    };
    if milestones.wiped_out == Some(first) {
        return format!("Wiped out at tick {}.", grouped(first));
    }

    let mut later = [
        (milestones.halved, "halved by"),
        (milestones.routed, "routed at"),
        (milestones.wiped_out, "wiped out at"),
    ];
    later.sort_by_key(|&(tick, _)| tick);
    let mut story = format!("First loss at tick {}", grouped(first));
    for (tick, event) in later {
        if let Some(tick) = tick {
            story += &format!(", {event} {}", grouped(tick));
        }
    }
    match milestones.halved {
        _ if regiment.census().is_beaten() => story + ".",
        Some(_) => story + ", but held on.",
        None => story + ", and most came through.",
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
