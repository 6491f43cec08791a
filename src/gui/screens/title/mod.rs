//! The title screen.

use bevy::prelude::{
    App, AppExit, Commands, DetectChanges, IntoScheduleConfigs, NextState, Res, ResMut, State, in_state,
};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Align2, Color32, Key, Rect, Response, Ui, UiBuilder, pos2, vec2};

use crate::battle::Dice;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::scenery::Scenery;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::shared::autosave::Autosave;
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::navigation::{FightSource, FightUnderWay, Screen, StartFight};
use crate::gui::shared::scenarios::Scenarios;
use crate::odds::Pilot;
use crate::profile::Profile;
use crate::strategy::Strategy;
use crate::text::{plural, shortened};

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (show_backdrop, show_menu).chain().in_set(DrawStage::Screen).run_if(in_state(Screen::Title)),
    );
}

const WIDTH: f32 = 380.0;
const LOGO_HEIGHT: f32 = 196.0;
/// The recorded win over the Dragon, as `farmer` plays it.
const DRAGON_DICE: Dice = Dice::Seeded { seed: 1, run: 482 };

/// Where an entry of the menu leads.
#[derive(Clone, Copy)]
enum Target {
    Screen(Screen),
    Autosave,
    Classic,
    DragonDemo,
}

/// Where the logo and the menu go.
fn column(screen: Rect) -> Rect {
    Rect::from_min_size(pos2(screen.left() + screen.width() * 0.06, screen.center().y - 346.0), vec2(WIDTH, 692.0))
}

fn show_backdrop(ui: Res<RootUi>, mut scenery: ResMut<Scenery>, mut art: ResMut<Art>) {
    scenery.backdrop("title", Color32::WHITE);
    let column = column(ui.max_rect());
    let logo = Rect::from_center_size(column.center_top() + vec2(0.0, LOGO_HEIGHT / 2.0), vec2(450.0, 200.0));
    art.paint(&ui, &Picture::scene("logo"), logo, Color32::WHITE);
    let (corner, credit) =
        (pos2(column.left(), ui.max_rect().bottom() - 10.0), "after Dwemthy's Array, by why the lucky stiff");
    ui.painter().text(corner, Align2::LEFT_BOTTOM, credit, theme::body(13.0), theme::MIST);
}

fn show_menu(
    mut commands: Commands,
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    screen: Res<State<Screen>>,
    (under_way, autosave): (Res<FightUnderWay>, Res<Autosave>),
    scenarios: Res<Scenarios>,
    mut profile: ResMut<Profile>,
) {
    let column = column(ui.max_rect());
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(column));
    ui.allocate_space(vec2(WIDTH, LOGO_HEIGHT));
    ui.spacing_mut().item_spacing.y = 8.0;

    let live = under_way.0.as_ref().map(|(scenario, turns)| (scenario, *turns, Target::Screen(Screen::Fight)));
    let stored = autosave.unfinished().map(|save| (&save.scenario, save.record.turns(), Target::Autosave));
    let resume = live.or(stored).map(|(scenario, turns, target)| {
        ("Continue", format!("{}, after {}", shortened(scenario.name(), 24), plural(turns, "turn")), target)
    });
    let won = scenarios.levels.iter().filter(|level| profile.levels.contains_key(level.name)).count();
    let entries = resume.into_iter().chain([
        ("Campaign", format!("{won} of {} levels won", scenarios.levels.len()), Target::Screen(Screen::Campaign)),
        ("The classic array", "The legend. It is not fair.".into(), Target::Classic),
        ("Watch the Dragon fall", "A real win, from life 10".into(), Target::DragonDemo),
        ("War", "How many rabbits does it take?".into(), Target::Screen(Screen::War)),
        ("Lab", "Simulate, compare and balance".into(), Target::Screen(Screen::Lab)),
    ]);
    for (index, (name, about, target)) in entries.enumerate() {
        let entry = entry(ui, name, &about);
        // The autosave is read a moment after the first frame, and takes the focus then.
        if index == 0 && (screen.is_changed() || ui.memory(|memory| memory.focused().is_none()) && !keys.is_typing) {
            entry.request_focus();
        }
        if entry.clicked() {
            go_to(target, &mut commands, &scenarios, &autosave);
        }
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
    ui.checkbox(&mut profile.settings.reduce_motion, "Reduce motion");
}

fn go_to(target: Target, commands: &mut Commands, scenarios: &Scenarios, autosave: &Autosave) {
    let classic = scenarios.example("classic");
    let fight = match target {
        Target::Screen(screen) => return commands.insert_resource(NextState::Pending(screen)),
        Target::Autosave => autosave.unfinished().map(|save| StartFight::new(FightSource::Save(save.clone()), None)),
        Target::Classic => Some(StartFight::on_new_dice(classic)),
        Target::DragonDemo => Some(StartFight {
            source: FightSource::Fresh(classic.clone(), DRAGON_DICE),
            pilot: Strategy::parse("farmer", classic).ok().map(Pilot::from),
            is_demo: true,
        }),
    };
    if let Some(fight) = fight {
        commands.write_message(fight);
    }
}

fn entry(ui: &mut Ui, name: &str, about: &str) -> Response {
    let tile = widgets::tile(ui, vec2(WIDTH, 58.0), name, theme::GOLD, true);
    let left = tile.rect.left_center() + vec2(20.0, 0.0);
    widgets::paint_text(
        ui,
        (left + vec2(0.0, 3.0), Align2::LEFT_BOTTOM),
        name,
        theme::display(21.0),
        theme::PARCHMENT,
        (WIDTH - 40.0, 1),
    );
    widgets::paint_text(
        ui,
        (left + vec2(0.0, 5.0), Align2::LEFT_TOP),
        about,
        theme::body(13.0),
        theme::MIST,
        (WIDTH - 40.0, 1),
    );
    tile
}
