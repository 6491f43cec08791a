//! The screen before a run, where its kit and its seed are chosen.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, Key, Ui};

use super::kits::{KIT_CARD_SIZE, KITS_SHOWN, KitRow};
use super::rank_bar::show_rank_bar;
use super::seed_box::{read_code, show_seed_box};
use super::wording;
use crate::expedition::{Career, Expedition, ExpeditionRun, ShareCode, short_seed};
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
                (show_backdrop, show_top_bar, show_choices, set_out)
                    .chain()
                    .in_set(DrawStage::Screen),
            )
                .run_if(in_state(Screen::Outset)),
        );
}

/// Of the seed's box and the button, below the kits.
const FOOT_HEIGHT: f32 = 92.0;
const RANK_BAR_HEIGHT: f32 = 46.0;
const BUTTON_WIDTH: f32 = 400.0;
const ROW_GAP: f32 = 10.0;

#[derive(Resource)]
pub struct Outset {
    pub expedition: Arc<Expedition>,
    kit: usize,
    /// As it is typed. `None` until a fresh one is dealt, for the player's career as it then stands.
    pub code: Option<String>,
    departure: Departure,
}

#[derive(Clone, Copy, PartialEq)]
enum Departure {
    NotAsked,
    /// The player has asked, in this frame, to set out on this code.
    Asked(ShareCode),
    /// And is now being asked about an unfinished run.
    Confirming(ShareCode),
}

impl Outset {
    fn new(expedition: Arc<Expedition>, kit: usize, code: Option<ShareCode>) -> Self {
        Self {
            expedition,
            kit,
            code: code.map(|code| code.to_string()),
            departure: Departure::NotAsked,
        }
    }

    fn of_built_in() -> Self {
        Self::new(Expedition::built_in().into(), 0, None)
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
    let Some(OfferExpedition(expedition, code)) = offers.read().last() else {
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
    commands.insert_resource(Outset::new(expedition.clone(), kit, *code));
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
        if widgets::keyed(ui, &keys, "Compendium", Key::E, false) {
            next_screen.set(Screen::Compendium);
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

fn show_backdrop(outset: Res<Outset>, mut scenery: ResMut<Scenery>) {
    scenery.backdrop(&outset.expedition.regions[0].scene, Color32::from_gray(150));
}

fn show_choices(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    arrival: Res<Arrival>,
    runs: Res<ExpeditionRuns>,
    mut art: ResMut<Art>,
    mut outset: ResMut<Outset>,
    mut notices: ResMut<Notices>,
) {
    let Outset {
        expedition,
        kit,
        code: typed,
        departure,
    } = &mut *outset;
    let career = Career::of(expedition, runs.past());
    let typed = typed.get_or_insert_with(|| career.code(short_seed()).to_string());
    // While the code can't be read, the screen shows what a fresh one would have.
    let code = read_code(typed, expedition).unwrap_or(career.code(0));

    let screen_area = ui.available_rect_before_wrap().shrink(14.0);
    let ui = &mut choices::within(&mut ui, screen_area);
    let has_ranks = !expedition.twists.is_empty();
    let rank_room = if has_ranks {
        RANK_BAR_HEIGHT + ROW_GAP
    } else {
        0.0
    };
    let height = KIT_CARD_SIZE.y + ROW_GAP + rank_room + FOOT_HEIGHT;
    let width = KITS_SHOWN as f32 * (KIT_CARD_SIZE.x + choices::GAP) - choices::GAP;
    let area = choices::headed(ui, expedition.story(), height);
    let area = area.shrink2(egui::vec2((area.width() - width).max(0.0) / 2.0, 0.0));

    let kits_area = area.with_max_y(area.top() + KIT_CARD_SIZE.y);
    let kits = KitRow {
        expedition,
        career: &career,
        code,
    };
    kits.show(ui, &keys, &mut art, kits_area, kit);

    let foot = area.with_min_y(area.bottom() - FOOT_HEIGHT);
    if has_ranks {
        let bar = area
            .with_min_y(kits_area.bottom() + ROW_GAP)
            .with_max_y(foot.top() - ROW_GAP);
        if let Some(rank) = show_rank_bar(ui, &keys, bar, expedition, &career, code) {
            *typed = ShareCode { rank, ..code }.to_string();
        }
    }

    let button_area = foot.with_min_x(foot.right() - BUTTON_WIDTH);
    let seed_area = foot.with_max_x(button_area.left() - choices::GAP);
    let usual = ShareCode {
        rank: code.rank.min(career.rank),
        ..career.code(0)
    };
    let is_code_entered =
        show_seed_box(ui, &keys, seed_area, expedition, usual, typed, &mut notices);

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
        && let Ok(code) = read_code(typed, expedition)
        && expedition.is_unlocked(expedition.kits[*kit].unlock, code)
    {
        *departure = Departure::Asked(code);
    }
}

fn set_out(
    ui: Res<RootUi>,
    mut outset: ResMut<Outset>,
    mut runs: ResMut<ExpeditionRuns>,
    mut next_screen: ResMut<NextState<Screen>>,
) {
    let (Departure::Asked(code) | Departure::Confirming(code)) = outset.departure else {
        return;
    };
    let is_just_asked = outset.departure == Departure::Asked(code);
    outset.departure = Departure::Confirming(code);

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
                code,
                outset.kit,
            ));
            outset.code = None;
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
