//! The title screen.

use bevy::ecs::system::SystemParam;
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
use crate::gui::platform::host;
use crate::gui::shared::file_dialog::{AskForFile, FilePurpose};
use crate::gui::shared::navigation::{FightSource, Screen, StartFight};
use crate::gui::shared::runs::ExpeditionRuns;
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::unfinished::UnfinishedFight;
use crate::gui::sound::volume_controls;
use crate::profile::PlayerProfile;
use crate::strategy::Strategy;
use crate::war::generalship::BestResults;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (show_backdrop, show_menu)
            .chain()
            .in_set(DrawStage::Screen)
            .run_if(in_state(Screen::Title)),
    );
}

/// Of the column that holds the logo and the menu.
const WIDTH: f32 = 460.0;
const HEIGHT: f32 = 692.0;
const GAP: f32 = 8.0;
const LOGO_HEIGHT: f32 = 196.0;
/// The recorded win over the Dragon, as `farmer` plays it.
const DRAGON_DICE: Dice = Dice::Seeded { seed: 1, run: 482 };

fn column(screen: Rect) -> Rect {
    let left = screen.left() + screen.width() * 0.06;
    let top = screen.center().y - HEIGHT / 2.0;
    Rect::from_min_size(pos2(left, top), vec2(WIDTH, HEIGHT))
}

fn show_backdrop(ui: Res<RootUi>, mut scenery: ResMut<Scenery>, mut art: ResMut<Art>) {
    scenery.backdrop("title", Color32::WHITE);

    let column = column(ui.max_rect());
    let logo_centre = column.center_top() + vec2(0.0, LOGO_HEIGHT / 2.0);
    let logo = Rect::from_center_size(logo_centre, vec2(450.0, 200.0));
    art.paint(&ui, &Picture::scene("logo"), logo, Color32::WHITE);

    ui.painter().text(
        pos2(column.left(), ui.max_rect().bottom() - 10.0),
        Align2::LEFT_BOTTOM,
        "after Dwemthy's Array, by why the lucky stiff",
        theme::body(13.0),
        theme::MIST,
    );
}

fn show_menu(mut ui: ResMut<RootUi>, mut menu: TitleMenu) {
    let column = column(ui.max_rect());
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(column));
    ui.allocate_space(vec2(WIDTH, LOGO_HEIGHT));
    ui.spacing_mut().item_spacing = Vec2::splat(GAP);

    menu.show_expedition(ui);
    menu.show_unfinished_fight(ui);
    menu.show_battles(ui);
    ui.horizontal(|ui| menu.show_trials_and_lessons(ui));
    ui.horizontal(|ui| menu.show_classic_fights(ui));
    ui.horizontal(|ui| menu.show_war_and_lab(ui));
    ui.horizontal(|ui| menu.show_small_buttons(ui));
    ui.horizontal(|ui| menu.show_settings(ui));
}

#[derive(SystemParam)]
struct TitleMenu<'w, 's> {
    commands: Commands<'w, 's>,
    keys: Res<'w, Hotkeys>,
    screen: Res<'w, State<Screen>>,
    next_screen: ResMut<'w, NextState<Screen>>,
    runs: Res<'w, ExpeditionRuns>,
    unfinished: UnfinishedFight<'w>,
    scenarios: Res<'w, Scenarios>,
    profile: ResMut<'w, PlayerProfile>,
    battle_results: Res<'w, BestResults>,
    art: ResMut<'w, Art>,
}

impl TitleMenu<'_, '_> {
    fn show_expedition(&mut self, ui: &mut Ui) {
        let size = vec2(WIDTH, 76.0);
        let tile = if let Some(run) = self.runs.unfinished() {
            let about = format!("{} in {}", run.hero().name, run.region().name);
            widgets::main_tile(ui, size, "Continue the expedition", &about)
        } else {
            let about = "A dozen fights, and a Dragon at the top";
            widgets::main_tile(ui, size, "Expedition", about)
        };
        if self.screen.is_changed() {
            tile.request_focus();
        }
        choices::focus_by_default(ui, &self.keys, &tile);

        if tile.clicked() {
            let has_played = self.runs.current().is_some() || !self.runs.past().is_empty();
            if has_played || self.profile.is_past_lessons {
                self.next_screen.set(self.runs.screen());
            } else {
                self.next_screen.set(Screen::Lessons);
            }
        }
    }

    fn show_battles(&mut self, ui: &mut Ui) {
        let battles = &self.scenarios.battles;
        let wins = &self.battle_results.wins;
        let won = battles
            .iter()
            .filter(|battle| wins.contains_key(battle.name));
        let about = format!("Command an army: {} of {} won", won.count(), battles.len());
        if entry(ui, WIDTH, "Battles", &about).clicked() {
            self.next_screen.set(Screen::Battles);
        }
    }

    fn show_unfinished_fight(&mut self, ui: &mut Ui) {
        if let Some(about) = self.unfinished.description()
            && entry(ui, WIDTH, "Continue the fight", &about).clicked()
        {
            self.unfinished.resume(&mut self.commands);
        }
    }

    fn show_trials_and_lessons(&mut self, ui: &mut Ui) {
        let levels = &self.scenarios.levels;
        let wins = &self.profile.levels;
        let won = levels.iter().filter(|level| wins.contains_key(level.name));
        let about = format!("{} of {} won", won.count(), levels.len());
        if half_entry(ui, "Trials", &about).clicked() {
            self.next_screen.set(Screen::Campaign);
        }
        if half_entry(ui, "Lessons", "Learn in four minutes").clicked() {
            self.next_screen.set(Screen::Lessons);
        }
    }

    fn show_classic_fights(&mut self, ui: &mut Ui) {
        let classic = self.scenarios.example("classic");
        if half_entry(ui, "The classic array", "The legend. It is not fair.").clicked() {
            let fight = StartFight::on_new_dice(classic);
            self.unfinished.replace_with(fight, &mut self.commands);
        }
        if half_entry(ui, "Watch the Dragon fall", "A real win, from life 10").clicked() {
            let farmer = Strategy::parse("farmer", classic).expect("it is a built-in strategy");
            self.commands.write_message(StartFight {
                source: FightSource::Fresh(classic.clone(), DRAGON_DICE),
                pilot: Some(farmer.into()),
                is_demo: true,
            });
        }
    }

    fn show_war_and_lab(&mut self, ui: &mut Ui) {
        if half_entry(ui, "War", "How many rabbits will do?").clicked() {
            self.next_screen.set(Screen::War);
        }
        if half_entry(ui, "Lab", "Simulate and balance").clicked() {
            self.next_screen.set(Screen::Lab);
        }
    }

    fn show_small_buttons(&mut self, ui: &mut Ui) {
        if widgets::keyed(ui, &self.keys, "Open a file…", Key::O, false) {
            self.commands.write_message(AskForFile(FilePurpose::Open));
        }
        if ui.button("Make All Sad").clicked() {
            self.next_screen.set(Screen::Riddle);
        }
        if host::IS_PAGE {
            if ui.button("Saves…").clicked() {
                host::show_saves();
            }
        } else if ui.button("Quit").clicked() {
            self.commands.write_message(AppExit::Success);
        }
    }

    fn show_settings(&mut self, ui: &mut Ui) {
        let settings = &mut self.profile.settings;
        ui.checkbox(&mut settings.reduce_motion, "Reduce motion");
        volume_controls(ui, &mut self.art, &mut settings.sound);
    }
}

fn half_entry(ui: &mut Ui, name: &str, about: &str) -> Response {
    entry(ui, (WIDTH - GAP) / 2.0, name, about)
}

fn entry(ui: &mut Ui, width: f32, name: &str, about: &str) -> Response {
    let tile = widgets::tile(ui, vec2(width, 52.0), name, theme::GOLD, true);
    let baseline = tile.rect.left_center() + vec2(14.0, 1.0);
    let above = (baseline, Align2::LEFT_BOTTOM);
    let below = (baseline + vec2(0.0, 2.0), Align2::LEFT_TOP);
    let room = (width - 20.0, 1);
    let name_font = theme::display(18.0);
    widgets::paint_text(ui, above, name, name_font, theme::PARCHMENT, room);
    widgets::paint_text(ui, below, about, theme::body(14.0), theme::MIST, room);
    tile
}
