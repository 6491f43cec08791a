//! The interface without a window, driven through egui_kittest as a player would drive it.

mod console;
mod fight;
mod files;
mod inspector;
mod screens;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::World;
use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Opening;
use super::action::Action;
use super::shell::Shell;
use super::store::Store;
use crate::battle::{Battle, Dice, Status};
use crate::progress::Progress;
use crate::scenario::Scenario;

/// Seconds to a frame. Animations pass in a few.
const FRAME: f64 = 0.25;

struct Player {
    harness: Harness<'static, (Shell, World)>,
    home: tempfile::TempDir,
    now: f64,
}

impl Player {
    fn at_title(home: tempfile::TempDir) -> Self {
        let shell = Shell::new(Store::open(Some(home.path().into()), true), Progress::default(), || {});
        let harness = Harness::builder()
            .with_size([1280.0, 720.0])
            .build_ui_state(|ui, (shell, world): &mut (Shell, World)| shell.show(ui, world), (shell, World::new()));
        let mut player = Self { harness, home, now: 0.0 };
        player.frames(3);
        player
    }

    fn new() -> Self {
        Self::at_title(tempfile::tempdir().unwrap())
    }

    fn fighting(scenario: Scenario, seed: u64) -> Self {
        let mut player = Self::new();
        player.act(Action::Fight(Box::new(Opening::Fresh(scenario.into(), Dice::Seeded { seed, run: 0 })), None));
        player
    }

    fn fighting_built_in(name: &str, seed: u64) -> Self {
        Self::fighting(Scenario::open(name).unwrap(), seed)
    }

    /// Closes the window, and opens it again.
    fn restart(mut self) -> Self {
        let (shell, world) = self.harness.state_mut();
        shell.finish(world);
        Self::at_title(self.home)
    }

    fn act(&mut self, action: Action) {
        self.harness.state_mut().0.act(action);
        self.frames(3);
    }

    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.now += FRAME;
            let (shell, world) = self.harness.state_mut();
            shell.update(world, self.now);
            self.harness.step();
        }
    }

    fn world(&mut self) -> &mut World {
        &mut self.harness.state_mut().1
    }

    fn status(&self) -> Status {
        self.harness.state().1.status()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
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
        let is_it = |node: &egui_kittest::kittest::AccessKitNode| {
            matches!(node.role(), Role::Button | Role::CheckBox)
                && node.label().is_some_and(|own| own.starts_with(label))
        };
        self.harness.query_all_by(is_it).next().unwrap_or_else(|| panic!("no button {label:?}")).click();
        self.frames(3);
    }

    /// Replaces the text of a labelled field.
    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        self.harness
            .query_all_by_label(label)
            .find(|node| {
                matches!(
                    egui_kittest::kittest::NodeT::accesskit_node(node).role(),
                    Role::TextInput | Role::MultilineTextInput
                )
            })
            .unwrap()
            .focus();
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
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn wait_until(&mut self, what: &str, is_so: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
            self.frames(1);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |player| player.sees(text));
    }

    /// Answers the dialog that is open, and waits for the file.
    fn write_to(&mut self, name: &str) -> String {
        let path = self.file(name);
        self.frames(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(path.display().to_string()));
        self.press(&[Key::Enter]);
        self.wait_for(&format!("Wrote {}", path.display()));
        std::fs::read_to_string(path).unwrap()
    }
}
