//! The title screen.

use bevy::prelude::{
    App, AppExit, Commands, DetectChanges, IntoScheduleConfigs, NextState, Res, ResMut, State,
    in_state,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Color32, Key, Rect, Response, Ui, UiBuilder, Vec2, pos2, vec2};

use crate::battle::Dice;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{choices, theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::navigation::{FightSource, Screen, StartFight};
use crate::gui::shared::runs::Runs;
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::unfinished::UnfinishedFight;
use crate::gui::sound::volume_controls;
use crate::odds::Pilot;
use crate::profile::Profile;
use crate::strategy::Strategy;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (show_backdrop, show_menu)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Title)),
    );
}

const WIDTH: f32 = 460.0;
const GAP: f32 = 8.0;
const LOGO_HEIGHT: f32 = 196.0;
/// The recorded win over the Dragon, as `farmer` plays it.
const DRAGON_DICE: Dice = Dice::Seeded { seed: 1, run: 482 };

/// Where an entry of the menu leads.
#[derive(Clone, Copy)]
enum Target {
    Screen(Screen),
    Classic,
    DragonDemo,
}

/// Where the logo and the menu go.
fn column(screen: Rect) -> Rect {
    Rect::from_min_size(
        pos2(
            screen.left() + screen.width() * 0.06,
            screen.center().y - 346.0,
        ),
        vec2(WIDTH, 692.0),
    )
}

fn show_backdrop(ui: Res<RootUi>, mut scenery: ResMut<Scenery>, mut art: ResMut<Art>) {
    scenery.backdrop("title", Color32::WHITE);
    let column = column(ui.max_rect());
    let logo = Rect::from_center_size(
        column.center_top() + vec2(0.0, LOGO_HEIGHT / 2.0),
        vec2(450.0, 200.0),
    );
    art.paint(&ui, &Picture::scene("logo"), logo, Color32::WHITE);
    let (corner, credit) = (
        pos2(column.left(), ui.max_rect().bottom() - 10.0),
        "after Dwemthy's Array, by why the lucky stiff",
    );
    ui.painter().text(
        corner,
        Align2::LEFT_BOTTOM,
        credit,
        theme::body(13.0),
        theme::MIST,
    );
}

fn show_menu(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    screen: Res<State<Screen>>,
    (runs, unfinished): (Res<Runs>, UnfinishedFight),
    scenarios: Res<Scenarios>,
    (mut profile, mut art): (ResMut<Profile>, ResMut<Art>),
) {
    let column = column(ui.max_rect());
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(column));
    ui.allocate_space(vec2(WIDTH, LOGO_HEIGHT));
    ui.spacing_mut().item_spacing = Vec2::splat(GAP);

    let (name, about) = runs.unfinished().map_or(
        (
            "Expedition",
            "A dozen fights, and a Dragon at the top".into(),
        ),
        |run| {
            (
                "Continue the expedition",
                format!("{} in {}", run.hero().name, run.region().name),
            )
        },
    );
    let main = widgets::main_tile(ui, vec2(WIDTH, 80.0), name, &about);
    if screen.is_changed() {
        main.request_focus();
    }
    choices::focus_by_default(ui, &keys, &main);
    if main.clicked() {
        let is_newcomer =
            !profile.is_past_lessons && runs.current().is_none() && runs.past().is_empty();
        commands.insert_resource(NextState::Pending(if is_newcomer {
            Screen::Lessons
        } else {
            runs.screen()
        }));
    }
    if unfinished
        .description()
        .is_some_and(|about| entry(ui, WIDTH, "Continue the fight", &about).clicked())
    {
        unfinished.resume(&mut commands);
    }

    let won = scenarios
        .levels
        .iter()
        .filter(|level| profile.levels.contains_key(level.name))
        .count();
    let won = format!("{won} of {} won", scenarios.levels.len());
    let entries = [
        ("Trials", &*won, Target::Screen(Screen::Campaign)),
        (
            "Lessons",
            "Learn in four minutes",
            Target::Screen(Screen::Lessons),
        ),
        (
            "The classic array",
            "The legend. It is not fair.",
            Target::Classic,
        ),
        (
            "Watch the Dragon fall",
            "A real win, from life 10",
            Target::DragonDemo,
        ),
        (
            "War",
            "How many rabbits will do?",
            Target::Screen(Screen::War),
        ),
        ("Lab", "Simulate and balance", Target::Screen(Screen::Lab)),
    ];
    for pair in entries.chunks(2) {
        ui.horizontal(|ui| {
            for &(name, about, target) in pair {
                if entry(ui, (WIDTH - GAP) / 2.0, name, about).clicked() {
                    go_to(target, &mut commands, &scenarios, &unfinished);
                }
            }
        });
    }
    ui.horizontal(|ui| {
        if widgets::keyed(ui, &keys, "Open a file…", Key::O, false) {
            commands.write_message(AskForFile(FilePurpose::Open));
        }
        if ui.button("Make All Sad").clicked() {
            commands.insert_resource(NextState::Pending(Screen::Riddle));
        }
        if ui.button("Quit").clicked() {
            commands.write_message(AppExit::Success);
        }
    });
    ui.horizontal(|ui| {
        ui.checkbox(&mut profile.settings.reduce_motion, "Reduce motion");
        volume_controls(ui, &mut art, &mut profile.settings.sound);
    });
}

fn go_to(
    target: Target,
    commands: &mut Commands,
    scenarios: &Scenarios,
    unfinished: &UnfinishedFight,
) {
    let classic = scenarios.example("classic");
    match target {
        Target::Screen(screen) => commands.insert_resource(NextState::Pending(screen)),
        Target::Classic => unfinished.replace_with(StartFight::on_new_dice(classic), commands),
        Target::DragonDemo => {
            commands.write_message(StartFight {
                source: FightSource::Fresh(classic.clone(), DRAGON_DICE),
                pilot: Strategy::parse("farmer", classic).ok().map(Pilot::from),
                is_demo: true,
            });
        }
    }
}

fn entry(ui: &mut Ui, width: f32, name: &str, about: &str) -> Response {
    let tile = widgets::tile(ui, vec2(width, 56.0), name, theme::GOLD, true);
    let (left, room) = (tile.rect.left_center() + vec2(14.0, 1.0), (width - 20.0, 1));
    widgets::paint_text(
        ui,
        (left, Align2::LEFT_BOTTOM),
        name,
        theme::display(18.0),
        theme::PARCHMENT,
        room,
    );
    widgets::paint_text(
        ui,
        (left + vec2(0.0, 2.0), Align2::LEFT_TOP),
        about,
        theme::body(14.0),
        theme::MIST,
        room,
    );
    tile
}
