//! The run's screen: a bar, the map, the step at hand, and the hero.

use bevy::prelude::{App, Commands, IntoScheduleConfigs, NextState, Res, ResMut, in_state};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, Key, RichText, Ui, UiBuilder};

use super::control::{Choice, Considered};
use super::ending::WayOn;
use super::{ending, fork, hero_bar, map, rewards, wording};
use crate::battle::Outcome;
use crate::expedition::{Phase, Run, ShareCode};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::runs::{OfferExpedition, Runs};
use crate::gui::sound::volume_controls;
use crate::profile::{Profile, SoundSettings};

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show.in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Expedition)),
    );
}

fn show(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    (keys, arrival): (Res<Hotkeys>, Res<Arrival>),
    (mut scenery, mut art): (ResMut<Scenery>, ResMut<Art>),
    (runs, considered): (Res<Runs>, Res<Considered>),
    (mut notices, mut profile): (ResMut<Notices>, ResMut<Profile>),
) {
    let (Some(run), ui, art) = (runs.current(), &mut **ui, &mut *art) else {
        return;
    };
    let is_home = matches!(run.phase(), Phase::Over(Outcome::Won));
    if is_home {
        scenery.backdrop("home", Color32::WHITE);
    } else {
        scenery.backdrop(&run.region().scene, Color32::from_gray(150));
    }
    let is_escaped = considered.0.is_none() && keys.pressed(ui, Key::Escape);
    let mut next = show_bar(
        ui,
        &keys,
        art,
        run,
        &mut notices,
        &mut profile.settings.sound,
    )
    .or(is_escaped.then_some(Screen::Title));
    let clicked = if is_home {
        None
    } else {
        map::show(ui, art, run)
    };

    let (area, hero) = {
        let left = ui.available_rect_before_wrap();
        left.split_top_bottom_at_y(left.bottom() - hero_bar::HEIGHT)
    };
    // Each step's controls are its own, so that none inherits the focus.
    let step = (
        run.path().len(),
        std::mem::discriminant(run.phase()),
        considered.0,
    );
    let stage = &mut ui.new_child(UiBuilder::new().id_salt(step).max_rect(area.shrink(14.0)));
    let choice = match run.phase() {
        Phase::Fork => fork::show(stage, &keys, art, run).or(clicked.map(Choice::Go)),
        Phase::Fight(_, record) => fork::show_unfinished(stage, &keys, art, run, record.turns()),
        Phase::Reward(offers) => match considered
            .0
            .and_then(|offer| Some((offer, *offers.get(offer)?)))
        {
            Some(offer) => rewards::show_price(stage, &keys, art, run, offer),
            None => rewards::show(stage, &keys, art, run, offers),
        },
        Phase::Over(_) => {
            let offer = |seed| OfferExpedition(run.expedition.clone(), seed);
            match ending::show(stage, &keys, art, run, runs.past()).filter(|_| arrival.is_settled())
            {
                Some(WayOn::FreshSeed) => _ = commands.write_message(offer(None)),
                Some(WayOn::SameSeed) => _ = commands.write_message(offer(Some(run.seed))),
                Some(WayOn::PastRuns) => next = Some(Screen::PastRuns),
                None => {}
            }
            None
        }
    };
    hero_bar::show(ui, hero, art, run);
    if let Some(choice) = choice {
        commands.write_message(choice);
    }
    if let Some(screen) = next {
        commands.insert_resource(NextState::Pending(screen));
    }
}

fn show_bar(
    ui: &mut Ui,
    keys: &Hotkeys,
    art: &mut Art,
    run: &Run,
    notices: &mut Notices,
    sound: &mut SoundSettings,
) -> Option<Screen> {
    let (code, mut next) = (ShareCode(run.seed), None);
    let tools = |ui: &mut Ui| {
        volume_controls(ui, art, sound);
        if widgets::keyed(ui, keys, "New expedition", Key::N, false) {
            next = Some(Screen::Outset);
        }
        if widgets::keyed(ui, keys, &format!("Copy code {code}"), Key::C, false) {
            ui.ctx().copy_text(code.to_string());
            notices.info(format!("Copied {code}"));
        }
        if run.is_aided() {
            ui.label(RichText::new("Aided").color(theme::SKY))
                .on_hover_text("A rewind, a hint, autoplay or an edit has helped this run.");
        }
    };
    let is_over = matches!(run.phase(), Phase::Over(_));
    let name = if is_over {
        run.expedition.name().into()
    } else {
        wording::whereabouts(run)
    };
    widgets::top_bar(ui, &name, tools)
        .then_some(Screen::Title)
        .or(next)
}
