//! The screen before a run, where its kit and its seed are chosen.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Color32, Key, Ui};

use super::kits::{KIT_CARD_SIZE, KITS_SHOWN, show_kits};
use super::seed_box::show_seed_box;
use super::wording;
use crate::expedition::{Expedition, ExpeditionRun, ShareCode, short_seed};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::choices::{self, Confirmation};
use crate::gui::look::fonts::SystemFonts;
use crate::gui::look::scenery::Scenery;
use crate::gui::look::widgets;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::arrival::Arrival;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::runs::{ExpeditionRuns, OfferExpedition};
use crate::gui::shared::writing::FileWriter;
use crate::text::shortened;

pub fn plugin(app: &mut App) {
    app.insert_resource(Outset::of_built_in())
        .add_systems(Startup, find_fonts_of_stored_run)
        .add_systems(Update, take_offered_expedition)
        .add_systems(
            EguiPrimaryContextPass,
            (
                suspend_hotkeys_while_asking.in_set(DrawStage::Input),
                (show_top_bar, show_choices, set_out)
                    .chain()
                    .in_set(DrawStage::Screen),
            )
                .run_if(in_state(Screen::Outset)),
        );
}

/// Of the seed's box and the button, below the kits.
const FOOT_HEIGHT: f32 = 96.0;

#[derive(Resource)]
pub struct Outset {
    expedition: Arc<Expedition>,
    kit: usize,
    /// As it is typed.
    pub code: String,
    departure: Departure,
}

#[derive(Clone, Copy, PartialEq)]
enum Departure {
    NotAsked,
    /// The player has asked, in this frame, to set out on this seed.
    Asked(u64),
    /// And is now being asked about an unfinished run.
    Confirming(u64),
}

impl Outset {
    fn new(expedition: Arc<Expedition>, kit: usize, seed: u64) -> Self {
        Self {
            expedition,
            kit,
            code: ShareCode(seed).to_string(),
            departure: Departure::NotAsked,
        }
    }

    fn of_built_in() -> Self {
        Self::new(Expedition::built_in().into(), 0, short_seed())
    }
}

fn find_fonts_of_stored_run(runs: Res<ExpeditionRuns>, mut fonts: ResMut<SystemFonts>) {
    if let Some(run) = runs.current() {
        fonts.search_for_text(run.expedition.text());
    }
}

fn take_offered_expedition(
    mut commands: Commands,
    mut offers: MessageReader<OfferExpedition>,
    runs: Res<ExpeditionRuns>,
    mut fonts: ResMut<SystemFonts>,
    mut writer: ResMut<FileWriter>,
    mut notices: ResMut<Notices>,
) {
    let Some(OfferExpedition(expedition, seed)) = offers.read().last() else {
        return;
    };

    for warning in expedition.library.warnings().iter() {
        notices.info(warning);
    }
    fonts.search_for_text(expedition.text());
    writer.protect(expedition.library.inputs());

    // Whoever sets out again most likely wants the same kit.
    let kit = match runs.current() {
        Some(run) if Arc::ptr_eq(&run.expedition, expedition) => run.kit,
        _ => 0,
    };
    let seed = seed.unwrap_or_else(short_seed);
    commands.insert_resource(Outset::new(expedition.clone(), kit, seed));
    commands.insert_resource(NextState::Pending(Screen::Outset));
}

fn suspend_hotkeys_while_asking(outset: Res<Outset>, mut keys: ResMut<Hotkeys>) {
    if outset.departure != Departure::NotAsked {
        keys.is_typing = true;
    }
}

fn show_top_bar(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut outset: ResMut<Outset>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let title = outset.expedition.name().to_owned();
    let is_back_clicked = widgets::top_bar(&mut ui, &title, |ui| {
        if widgets::keyed(ui, &keys, "Past runs", Key::P, false) {
            next_screen.set(Screen::PastRuns);
        }
        if widgets::keyed(ui, &keys, "Lessons", Key::L, false) {
            next_screen.set(Screen::Lessons);
        }
        if !outset.expedition.is_built_in()
            && widgets::keyed(ui, &keys, "The built-in expedition", Key::B, false)
        {
            *outset = Outset::of_built_in();
        }
    });

    if is_back_clicked || keys.pressed(&ui, Key::Escape) {
        next_screen.set(Screen::Title);
    }
}

fn show_choices(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    arrival: Res<Arrival>,
    mut scenery: ResMut<Scenery>,
    mut art: ResMut<Art>,
    mut outset: ResMut<Outset>,
    mut notices: ResMut<Notices>,
) {
    let Outset {
        expedition,
        kit,
        code,
        departure,
    } = &mut *outset;
    scenery.backdrop(&expedition.regions[0].scene, Color32::from_gray(150));

    let screen_area = ui.available_rect_before_wrap().shrink(14.0);
    let ui = &mut choices::within(&mut ui, screen_area);
    let height = KIT_CARD_SIZE.y + choices::GAP + FOOT_HEIGHT;
    let area = choices::headed(ui, expedition.story(), height);
    let kits_area = area.with_max_y(area.top() + KIT_CARD_SIZE.y);
    show_kits(ui, &keys, &mut art, kits_area, expedition, kit);

    let width = KITS_SHOWN as f32 * (KIT_CARD_SIZE.x + choices::GAP) - choices::GAP;
    let foot = Align2::CENTER_BOTTOM.align_size_within_rect(egui::vec2(width, FOOT_HEIGHT), area);
    let button_area = foot.with_min_x(foot.right() - KIT_CARD_SIZE.x);
    let seed_area = foot.with_max_x(button_area.left() - choices::GAP);
    let is_code_entered = show_seed_box(ui, &keys, seed_area, code, &mut notices);

    let label = format!(
        "Set out as {}",
        shortened(&expedition.kits[*kit].hero.name, 16)
    );
    let button_ui = &mut choices::within(ui, button_area);
    let button = widgets::main_tile(button_ui, button_area.size(), &label, "Enter");
    choices::focus_by_default(ui, &keys, &button);

    // The seed's box says what is wrong with a code that can't be read.
    let is_asked = (button.clicked() || is_code_entered) && arrival.is_settled();
    if is_asked
        && *departure == Departure::NotAsked
        && let Ok(ShareCode(seed)) = code.parse()
    {
        *departure = Departure::Asked(seed);
    }
}

fn set_out(
    ui: Res<RootUi>,
    mut outset: ResMut<Outset>,
    mut runs: ResMut<ExpeditionRuns>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let (Departure::Asked(seed) | Departure::Confirming(seed)) = outset.departure else {
        return;
    };
    let is_just_asked = outset.departure == Departure::Asked(seed);
    outset.departure = Departure::Confirming(seed);

    let answer = match runs.unfinished() {
        None => Confirmation::Replace,
        // The press that opened the question mustn't answer it too.
        Some(run) => match ask_about_unfinished_run(&ui, run) {
            Some(answer) if !is_just_asked => answer,
            _ => return,
        },
    };

    outset.departure = Departure::NotAsked;
    match answer {
        Confirmation::Replace => {
            runs.start(ExpeditionRun::new(
                outset.expedition.clone(),
                seed,
                outset.kit,
            ));
            outset.code = ShareCode(short_seed()).to_string();
            next_screen.set(Screen::Expedition);
        }
        Confirmation::Keep => next_screen.set(Screen::Expedition),
        Confirmation::Cancel => {}
    }
}

fn ask_about_unfinished_run(ui: &Ui, run: &ExpeditionRun) -> Option<Confirmation> {
    let text = format!(
        "{} has reached {}. Setting out again ends that run, and it goes down as given up.",
        run.hero().name,
        wording::whereabouts(run)
    );
    choices::confirm(
        ui,
        "An expedition is under way",
        &text,
        ["Go back to it", "Give it up"],
    )
}
