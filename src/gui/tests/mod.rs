//! The interface without a window, driven through egui_kittest as a player would drive it.

mod battles;
mod console;
mod deadline;
mod exits;
mod expedition;
mod expedition_ladder;
mod fight;
mod files;
mod help;
mod inspector;
mod kept_work;
mod lab;
mod lessons;
mod links;
mod own_moves;
mod portraits;
mod reactions;
mod reading;
mod sandbox;
mod screens;
mod setting;
mod sound;
mod status_panel;
mod tactics;
mod war;
mod war_inspector;
mod war_timeline;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::{App, Message, World};
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::{AccessKitNode, NodeT, Queryable};
use egui_kittest::{Harness, Node};

use self::deadline::Deadline;
use super::interface;
use super::pace::Pace;
use super::shared::data_folder::DataFolder;
use super::shared::file_dialog::{FileChosen, FilePurpose};
use super::shared::navigation::{FightSource, StartFight};
use crate::battle::{Battle, Dice, Status};
use crate::scenario::Scenario;

const WINDOW_SIZE: [f32; 2] = [1280.0, 720.0];
/// Animations pass in a few.
const FRAME: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Stands in for `bevy_egui`: it lends the app an egui context, and runs the app's pass in each of its own.
fn harness_over(app: App) -> Harness<'static, App> {
    let pass = |_: &mut egui::Ui, app: &mut App| {
        // An app that has no such schedule draws nothing.
        _ = app.world_mut().try_run_schedule(EguiPrimaryContextPass);
    };
    // The harness makes its context by running a pass, for which the real app isn't ready.
    let mut harness = Harness::builder()
        .with_size(WINDOW_SIZE)
        .build_ui_state(pass, App::empty());
    *harness.state_mut() = app;
    let mut context = EguiContext::default();
    *context.get_mut() = harness.ctx.clone();
    let world = harness.state_mut().world_mut();
    world.spawn((context, PrimaryEguiContext));
    harness
}

struct Player {
    harness: Harness<'static, App>,
    home: tempfile::TempDir,
    /// It is dropped last, since the app waits for its threads as it ends.
    deadline: Deadline,
}

impl Player {
    fn at_title(home: tempfile::TempDir) -> Self {
        let deadline = Deadline::start();
        let mut app = App::new();
        app.insert_resource(DataFolder {
            path: Some(home.path().into()),
            may_write: true,
        })
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .add_plugins((TimePlugin, StatesPlugin, interface::plugin));
        let mut player = Self {
            harness: harness_over(app),
            home,
            deadline,
        };
        player.frames(3);
        player
    }

    fn new() -> Self {
        Self::at_title(tempfile::tempdir().unwrap())
    }

    /// At the title screen, with these files in the data folder.
    fn with_files(files: &[(&str, &str)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(home.path().join(name), text).unwrap();
        }
        Self::at_title(home)
    }

    fn fighting(scenario: Scenario, seed: u64) -> Self {
        let mut player = Self::new();
        let source = FightSource::Fresh(scenario.into(), Dice::Seeded { seed, run: 0 });
        player.send(StartFight::new(source, None));
        player
    }

    fn fighting_built_in(name: &str, seed: u64) -> Self {
        Self::fighting(Scenario::open(name).unwrap(), seed)
    }

    /// Ends the app, and leaves its folder.
    fn close(self) -> tempfile::TempDir {
        drop(self.harness);
        drop(self.deadline);
        self.home
    }

    /// Closes the window, and opens it again.
    fn restart(self) -> Self {
        Self::at_title(self.close())
    }

    fn send(&mut self, message: impl Message) {
        self.world().write_message(message);
        self.frames(3);
    }

    /// As dropping a file on the window does.
    fn open(&mut self, path: PathBuf) {
        self.send(FileChosen(FilePurpose::Open, path));
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.harness.state_mut().update();
            self.harness.step();
        }
    }

    fn stop_the_clock(&mut self) {
        self.world()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    /// How long the window would sleep now.
    fn take_pace(&mut self) -> Duration {
        self.world().resource_mut::<Pace>().take()
    }

    fn world(&mut self) -> &mut World {
        self.harness.state_mut().world_mut()
    }

    fn status(&self) -> Status {
        self.harness.state().world().status()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    #[track_caller]
    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.file(name)).unwrap()
    }

    /// Whether a field holds just this text.
    fn has_field_with(&self, text: &str) -> bool {
        self.harness.query_all_by_value(text).next().is_some()
    }

    fn press(&mut self, keys: &[Key]) {
        for &key in keys {
            self.harness.key_press(key);
            self.frames(2);
        }
    }

    /// Clicks the first button whose label starts so.
    #[track_caller]
    fn click(&mut self, label: &str) {
        let is_wanted = |node: &AccessKitNode| {
            matches!(node.role(), Role::Button | Role::CheckBox)
                && node.label().is_some_and(|own| own.starts_with(label))
        };
        let Some(button) = self.harness.query_all_by(is_wanted).next() else {
            panic!("no button {label:?}");
        };
        // Its panel would have to be scrolled first.
        let timeline = self.harness.query_by_label("Timeline");
        let bottom = timeline.map_or(WINDOW_SIZE[1], |timeline| timeline.rect().top() - 20.0);
        if button.rect().center().y > bottom - 8.0 {
            button.click_accesskit();
        } else {
            button.click();
        }
        self.frames(3);
    }

    /// Replaces the text of a labelled field.
    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        let is_field = |node: &Node| {
            let role = node.accesskit_node().role();
            matches!(role, Role::TextInput | Role::MultilineTextInput)
        };
        let Some(field) = self.harness.query_all_by_label(label).find(is_field) else {
            panic!("no field {label:?}");
        };
        field.focus();
        self.frames(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.key_press(Key::Backspace);
        self.harness.event(egui::Event::Text(text.into()));
        self.frames(2);
    }

    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.fill(label, text);
        self.press(&[Key::Enter]);
    }

    fn sees(&self, text: &str) -> bool {
        self.harness
            .query_all_by_label_contains(text)
            .next()
            .is_some()
    }

    #[track_caller]
    fn wait_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            assert!(
                started.elapsed() < LONGEST_WAIT,
                "gave up waiting for {what}, among {:?}",
                self.labels("")
            );
            self.frames(1);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |player| player.sees(text));
    }

    #[track_caller]
    fn wait_for_field_with(&mut self, text: &str) {
        self.wait_until(text, |player| player.has_field_with(text));
    }

    /// Answers the dialog that is open.
    fn answer(&mut self, name: &str) {
        let path = self.file(name);
        self.frames(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness
            .event(egui::Event::Text(path.display().to_string()));
        self.press(&[Key::Enter]);
    }

    /// Likewise, and waits for the file.
    fn write_to(&mut self, name: &str) -> String {
        let path = self.file(name);
        self.answer(name);
        self.wait_for(&format!("Wrote {}", path.display()));
        self.read(name)
    }
}
