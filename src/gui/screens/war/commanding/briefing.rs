//! What a battle is about, and what wins and loses it.

use bevy::prelude::*;
use egui::{Id, Modal, RichText, ScrollArea, Ui};

use super::super::running::CurrentWar;
use super::commander::Commander;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::shared::arrival::Arrival;
use crate::rules::Side;
use crate::scenario::{Armies, Scenario};
use crate::text::{grouped, printable, printable_lines, shortened};

const WIDTH: f32 = 620.0;
const MAX_TEXT_HEIGHT: f32 = 400.0;
const PORTRAITS_A_SIDE: usize = 4;

pub fn is_open(commander: Option<Res<Commander>>) -> bool {
    commander.is_some_and(|commander| commander.is_briefing_open)
}

pub fn show(
    ui: Res<RootUi>,
    mut commander: ResMut<Commander>,
    mut art: ResMut<Art>,
    current: Res<CurrentWar>,
    arrival: Res<Arrival>,
) {
    let Some(war) = &current.0 else { return };
    let scenario = &war.plan.scenario;
    let modal = Modal::new(Id::new("briefing"))
        .frame(widgets::card().inner_margin(22))
        .show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            ui.label(widgets::title(scenario.name(), 28.0).color(theme::GOLD));
            show_armies(ui, &mut art, scenario, &war.armies);
            let text = ScrollArea::vertical()
                .max_height(MAX_TEXT_HEIGHT)
                .min_scrolled_height(MAX_TEXT_HEIGHT);
            text.show(ui, |ui| show_text(ui, scenario, &war.armies));

            ui.add_space(8.0);
            let button = ui.add(widgets::primary("To the field"));
            button.request_focus();
            button.clicked() && arrival.is_settled()
        });
    if modal.inner || (modal.should_close() && arrival.is_settled()) {
        commander.is_briefing_open = false;
    }
}

fn show_armies(ui: &mut Ui, art: &mut Art, scenario: &Scenario, armies: &Armies) {
    let mut show_portraits = |ui: &mut Ui, side: Side| {
        let mut pictures: Vec<Picture> = Vec::new();
        for regiment in &armies.regiments[side as usize] {
            let picture = Picture::of_creature(scenario, &regiment.groups[0].creature);
            if pictures.len() < PORTRAITS_A_SIDE && !pictures.contains(&picture) {
                ui.add(art.image(ui, &picture, 46.0));
                pictures.push(picture);
            }
        }
    };
    let [heroes, arrays] = armies.counts().map(grouped);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        show_portraits(ui, Side::Hero);
        ui.label(widgets::title(
            &format!(" {heroes} against {arrays} "),
            16.0,
        ));
        show_portraits(ui, Side::Array);
    });
}

fn show_text(ui: &mut Ui, scenario: &Scenario, armies: &Armies) {
    if let Some(story) = &scenario.blueprint.story {
        ui.label(RichText::new(printable_lines(story)).size(16.0));
        ui.add_space(4.0);
    }
    let terms = [
        (Side::Hero, "You win", theme::LEAF),
        (Side::Array, "You lose", theme::CORAL),
    ];
    for (winner, outcome, colour) in terms {
        let text = format!(
            "{outcome} if {}.",
            victories(armies, winner).join(", or if ")
        );
        ui.label(RichText::new(printable(&text)).size(15.0).color(colour));
    }
    if let Some(tip) = &scenario.blueprint.tip {
        ui.add_space(4.0);
        ui.label(widgets::words(tip, 15.0).italics().color(theme::GOLD));
    }
}

/// Each way in which a side can win, as the player reads it.
fn victories(armies: &Armies, winner: Side) -> Vec<String> {
    let (own, all_beaten) = match winner {
        Side::Hero => ("yours", "every enemy regiment is routed or dead"),
        Side::Array => ("the enemy", "all of your regiments are routed or dead"),
    };
    let mut ways = Vec::new();
    let losers = armies.regiments[winner.other() as usize].iter();
    for vital in losers.filter(|regiment| regiment.is_vital) {
        ways.push(format!("{} is beaten", shortened(&vital.name.text, 24)));
    }
    if ways.is_empty() {
        ways.push(all_beaten.into());
    }
    if let Some(goal) = armies.goal.as_ref().filter(|goal| goal.side == winner) {
        ways.push(format!("{} of {own} reach the goal", grouped(goal.count)));
    }
    if let Some(limit) = armies.limit.filter(|limit| limit.winner == winner) {
        ways.push(format!("it is undecided at tick {}", grouped(limit.ticks)));
    }
    ways
}
