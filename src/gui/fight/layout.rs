//! Where the fight screen's parts go.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::World;
use egui::{Key, Panel, Ui, vec2};

use super::autoplay::Gait;
use super::{Dock, Fight, Order, cards, ending, journal, plates, stage};
use crate::battle::{Battle, BattleInternals};
use crate::gui::action::{Action, Kit, Screen};
use crate::gui::files::Errand;
use crate::gui::inspector::Subject;
use crate::gui::look::widgets;
use crate::scenario::Scenario;

const CARD_HEIGHT: f32 = 150.0;

impl Fight {
    /// `back` is where leaving goes, and `next` the level that a win opens.
    pub fn show(&mut self, ui: &mut Ui, world: &World, kit: &mut Kit, back: Screen, next: Option<&Arc<Scenario>>) {
        let (status, scenario) = (world.status(), &world.cast().scenario);
        self.held_key.read(ui, kit);
        widgets::top_bar(
            ui,
            kit,
            back,
            scenario.name(),
            self.dock.is_none() && !self.console.is_running(),
            |ui, kit| self.tools(ui, kit),
        );

        if let Some(dock) = self.dock {
            let height = (ui.available_height() * 0.5).max(330.0);
            Panel::bottom("dock")
                .frame(widgets::panel())
                .exact_size(height)
                .resizable(false)
                .show_inside(ui, |ui| self.show_dock(ui, dock, world, kit));
        } else if kit.hotkey(ui, Key::Escape) {
            self.console.stop();
        }
        Panel::bottom("hand").frame(widgets::panel()).resizable(false).show_inside(ui, |ui| {
            if self.shows_autoplay {
                self.autoplay.show(ui, kit, status.fallen);
            }
            if self.dock.is_none() || !self.shows_autoplay {
                self.timeline.show(ui, world, &self.duel, kit);
            }
            let (width, has_room) = (ui.available_width(), self.dock.is_none());
            let card =
                if has_room { vec2((width * 0.172).min(260.0), CARD_HEIGHT) } else { vec2((width - 24.0) / 4.0, 42.0) };
            ui.allocate_ui_with_layout(vec2(width, card.y), egui::Layout::left_to_right(egui::Align::Min), |ui| {
                cards::show(ui, card, &status, &self.oracle, kit);
                if has_room {
                    journal::log(ui, world, &self.duel);
                }
            });
        });

        let area = ui.available_rect_before_wrap();
        if let Some(creature) = stage::show(ui, area, world, &self.animation, kit) {
            self.dock = Some(Dock::Inspector);
            self.inspector.lens().select(creature);
        }
        plates::show(ui, area, world, &self.animation, kit);
        if self.dock.is_none() && !status.is_over() {
            ending::prologue(ui, area, scenario, status.turns > 0);
        } else if self.dock.is_none() && !self.animation.is_moving(kit.now) && !self.duel.is_mid_turn() {
            ending::epilogue(ui, area, world, (&self.duel, &self.oracle), next, kit);
        }
        if self.dock.is_some() && status.is_over() {
            ending::banner(ui, area, &status);
        }
        if self.animation.is_showing(kit.now) {
            kit.pace.at_once();
        }
    }

    /// From right to left.
    fn tools(&mut self, ui: &mut Ui, kit: &mut Kit) {
        if widgets::keyed(ui, kit, "Open", Key::O, false) {
            kit.act(Action::Ask(Errand::Open));
        }
        if widgets::keyed(ui, kit, "Save", Key::S, false) {
            kit.order(Order::Autoplay(Gait::Paused));
            kit.act(Action::Ask(Errand::SaveFight));
        }
        if widgets::keyed(ui, kit, "Retry", Key::R, false) {
            kit.order(Order::Retry);
        }
        ui.separator();
        for (dock, name, key) in [(Dock::Console, "Console", Key::C), (Dock::Inspector, "Inspect", Key::I)] {
            if widgets::keyed(ui, kit, name, key, self.dock == Some(dock)) {
                self.dock = (self.dock != Some(dock)).then_some(dock);
                self.console.wants_focus = true;
                // The key's letter must not land in the console.
                ui.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
            }
        }
        self.shows_autoplay ^= widgets::keyed(ui, kit, "Autoplay", Key::A, self.shows_autoplay);
        if !self.shows_autoplay && self.autoplay.gait != Gait::Paused {
            kit.order(Order::Autoplay(Gait::Paused));
        }
        kit.settings.hints ^= widgets::keyed(ui, kit, "Hint", Key::H, kit.settings.hints);
    }

    fn show_dock(&mut self, ui: &mut Ui, dock: Dock, world: &World, kit: &mut Kit) {
        let closes = match dock {
            Dock::Console => self.console.show(ui, kit),
            Dock::Inspector => {
                // Half a millisecond at 60 frames a second, and more where frames are slow anyway.
                let budget = kit.budget.saturating_sub(Duration::from_millis(7)) / 2;
                self.inspector.lens().read(world, self.duel.revision, budget);
                let Self { inspector, stepper, duel, .. } = self;
                inspector.show(
                    ui,
                    kit,
                    Subject::Duel {
                        history: &duel.history,
                        systems: &mut |ui, kit| stepper.show(ui, kit, duel.is_mid_turn()),
                    },
                );
                kit.hotkey(ui, Key::Escape)
            }
        };
        if closes {
            self.dock = None;
        }
    }
}
