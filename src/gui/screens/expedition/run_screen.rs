//! The screen between fights: a bar, the map, the step at hand, and the hero.

use bevy::prelude::{App, Commands, IntoScheduleConfigs, Local, NextState, Res, ResMut, in_state};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, Key, Rect, RichText, Ui, UiBuilder};

use super::control::{ConsideredOffer, RunCommand};
use super::ending::{AfterEnding, show_ending};
use super::fork::{show_fork, show_unfinished_fight};
use super::hero_bar::{HERO_BAR_HEIGHT, show_hero_bar};
use super::map::show_map;
use super::offers::{show_moves_to_give_up, show_offers};
use super::rank_bar::list_twists;
use super::tale::Tale;
use super::wording;
use crate::battle::Outcome;
use crate::expedition::{ExpeditionRun, RunPhase};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::host;
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::links::{CopyLink, Link};
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::runs::{ExpeditionRuns, OfferExpedition};
use crate::gui::sound::volume_controls;
use crate::profile::PlayerProfile;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (
            show_backdrop,
            show_top_bar,
            leave_on_escape,
            show_way,
            show_step,
            show_end,
            show_hero,
        )
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Expedition))
            .run_if(has_run),
    );
}

fn has_run(runs: Res<ExpeditionRuns>) -> bool {
    runs.current().is_some()
}

fn current_run(runs: &ExpeditionRuns) -> &ExpeditionRun {
    runs.current().expect("these systems run only with a run")
}

fn is_home(run: &ExpeditionRun) -> bool {
    matches!(run.phase(), RunPhase::Over(Outcome::Won))
}

fn show_backdrop(runs: Res<ExpeditionRuns>, mut scenery: ResMut<Scenery>) {
    let run = current_run(&runs);
    if is_home(run) {
        scenery.backdrop("home", Color32::WHITE);
    } else {
        scenery.backdrop(&run.region().scene, Color32::from_gray(150));
    }
}

fn show_top_bar(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    runs: Res<ExpeditionRuns>,
    mut art: ResMut<Art>,
    mut notices: ResMut<Notices>,
    mut profile: ResMut<PlayerProfile>,
    mut commands: Commands,
) {
    let run = current_run(&runs);
    let title = match run.phase() {
        RunPhase::Over(_) => run.expedition.name().into(),
        _ => wording::whereabouts(run),
    };

    let is_back_clicked = widgets::top_bar(&mut ui, &title, |ui| {
        volume_controls(ui, &mut art, &mut profile.settings.sound);
        if widgets::keyed(ui, &keys, "New expedition", Key::N, false) {
            commands.insert_resource(NextState::Pending(Screen::Outset));
        }

        let code = run.code;
        if widgets::keyed(ui, &keys, &format!("Copy code {code}"), Key::C, false) {
            ui.ctx().copy_text(code.to_string());
            notices.info(format!("Copied {code}"));
        }
        if host::IS_PAGE && run.expedition.is_built_in() && ui.button("Copy link").clicked() {
            commands.write_message(CopyLink(Link::Code(code)));
        }
        if code.rank > 0 {
            let rank = RichText::new(format!("Rank {}", code.rank)).color(theme::ROSE);
            ui.label(rank)
                .on_hover_ui(|ui| list_twists(ui, run.twists()));
        }
        if run.is_aided() {
            ui.label(RichText::new("Aided").color(theme::SKY))
                .on_hover_text("A rewind, a hint, autoplay or an edit has helped this run.");
        }
    });
    if is_back_clicked {
        commands.insert_resource(NextState::Pending(Screen::Title));
    }
}

/// While an offer is being considered, Escape goes back to the offers.
fn leave_on_escape(
    ui: Res<RootUi>,
    keys: Res<Hotkeys>,
    considered: Res<ConsideredOffer>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    if considered.0.is_none() && keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Title);
    }
}

fn show_way(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    runs: Res<ExpeditionRuns>,
    mut art: ResMut<Art>,
) {
    let run = current_run(&runs);
    if !is_home(run)
        && let Some(stop) = show_map(&mut ui, &mut art, run)
    {
        commands.write_message(RunCommand::GoToStop(stop));
    }
}

fn show_step(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    runs: Res<ExpeditionRuns>,
    considered: Res<ConsideredOffer>,
    mut art: ResMut<Art>,
) {
    let run = current_run(&runs);
    let (area, _) = split_off_hero_bar(&ui);
    // Each step's controls are its own, so that none inherits the focus.
    let step_id = (
        run.path().len(),
        std::mem::discriminant(run.phase()),
        considered.0,
    );
    let ui = &mut ui.new_child(
        UiBuilder::new()
            .id_salt(step_id)
            .max_rect(area.shrink(14.0)),
    );

    let command = match run.phase() {
        RunPhase::Fork => show_fork(ui, &keys, &mut art, run),
        RunPhase::Fight(_, record) => {
            show_unfinished_fight(ui, &keys, &mut art, run, record.turns())
        }
        RunPhase::Offers(venue, offers) => match considered.0 {
            Some(offer) if offer < offers.len() => {
                show_moves_to_give_up(ui, &keys, &mut art, run, offers, offer)
            }
            _ => show_offers(ui, &keys, &mut art, run, *venue, offers),
        },
        RunPhase::Over(_) => None,
    };
    if let Some(command) = command {
        commands.write_message(command);
    }
}

fn show_end(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    runs: Res<ExpeditionRuns>,
    arrival: Res<Arrival>,
    mut art: ResMut<Art>,
    mut told: Local<Option<Tale>>,
) {
    let run = current_run(&runs);
    if !matches!(run.phase(), RunPhase::Over(_)) {
        *told = None;
        return;
    }
    let tale = told.get_or_insert_with(|| Tale::of(run, runs.past()));

    let (area, _) = split_off_hero_bar(&ui);
    let ui = &mut ui.new_child(
        UiBuilder::new()
            .id_salt("ending")
            .max_rect(area.shrink(14.0)),
    );
    if let Some(choice) = show_ending(ui, &keys, &mut art, run, tale)
        && arrival.is_settled()
    {
        leave_ending(&mut commands, run, choice);
    }
}

fn leave_ending(commands: &mut Commands, run: &ExpeditionRun, choice: AfterEnding) {
    let expedition = run.expedition.clone();
    match choice {
        AfterEnding::FreshSeed => {
            commands.write_message(OfferExpedition(expedition, None));
        }
        AfterEnding::SameSeed => {
            commands.write_message(OfferExpedition(expedition, Some(run.code)));
        }
        AfterEnding::PastRuns => commands.insert_resource(NextState::Pending(Screen::PastRuns)),
    }
}

fn show_hero(ui: Res<RootUi>, runs: Res<ExpeditionRuns>, mut art: ResMut<Art>) {
    let (_, bar) = split_off_hero_bar(&ui);
    show_hero_bar(&ui, &mut art, bar, current_run(&runs));
}

/// The room for the step at hand, and that for the hero's bar below it.
fn split_off_hero_bar(ui: &Ui) -> (Rect, Rect) {
    let area = ui.available_rect_before_wrap();
    area.split_top_bottom_at_y(area.bottom() - HERO_BAR_HEIGHT)
}
