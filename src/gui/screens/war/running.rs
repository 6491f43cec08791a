//! A war under way on its own thread: its controls, its report and its field.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::Resource;
use egui::{Key, RichText, Slider, Ui};

use super::map::Map;
use super::paint;
use super::worker::{self, Exchange, FLAT_OUT};
use crate::battle::Cast;
use crate::gui::inspector::Inspector;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::{chart, theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::platform::threads::{Task, lock};
use crate::text::{grouped, shortened};
use crate::war::{Census, Plan, Winner};

#[derive(Resource)]
pub struct RunningWar {
    cast: Cast,
    seed: u64,
    exchange: Arc<Mutex<Exchange>>,
    thread: Task<()>,
    map: Map,
    pub inspector: Inspector,
    pub is_inspected: bool,
}

impl RunningWar {
    pub fn start(plan: Plan) -> Self {
        let exchange = Arc::new(Mutex::new(Exchange { ticks_a_second: 60.0, ..Exchange::default() }));
        let inspector = Inspector::default();
        let (shared, reader) = (exchange.clone(), inspector.shared_reader());
        Self {
            cast: plan.cast(),
            seed: plan.seed,
            exchange,
            thread: Task::start(move |progress| worker::run(&plan, &shared, &reader, progress)),
            map: Map::default(),
            inspector,
            is_inspected: false,
        }
    }

    pub fn pause(&self) {
        lock(&self.exchange).is_paused = true;
    }

    /// Why the thread has stopped, if it has.
    pub fn take_error(&mut self) -> Option<String> {
        self.thread.poll()?.err()
    }

    /// From right to left.
    pub fn show_controls(&mut self, ui: &mut Ui, keys: &Hotkeys) {
        let shared = &mut *lock(&self.exchange);
        self.is_inspected ^= widgets::keyed(ui, keys, "Inspect", Key::I, self.is_inspected);
        self.map.is_following ^= widgets::keyed(ui, keys, "Follow", Key::F, self.map.is_following);
        if widgets::keyed(ui, keys, "Whole field", Key::Num0, false) {
            self.map.show_all();
        }
        ui.separator();
        let speed = if shared.ticks_a_second < FLAT_OUT {
            format!("up to {:.0} ticks/s", shared.ticks_a_second)
        } else {
            "flat out".into()
        };
        let label = ui.add_sized([130.0, 24.0], egui::Label::new(speed));
        ui.add(Slider::new(&mut shared.ticks_a_second, 1.0..=FLAT_OUT).logarithmic(true).show_value(false))
            .labelled_by(label.id);
        if widgets::keyed(ui, keys, "Step", Key::T, false) {
            (shared.is_paused, shared.is_behind) = (true, true);
            shared.steps += 1;
        }
        shared.is_paused ^=
            widgets::keyed(ui, keys, if shared.is_paused { "Play" } else { "Pause" }, Key::P, !shared.is_paused);
        shared.is_inspected = self.is_inspected;
    }

    pub fn show_report(&self, ui: &mut Ui) {
        let shared = lock(&self.exchange);
        let (censuses, winner, speed) = (shared.censuses.samples().to_vec(), shared.winner, shared.measured_speed);
        let (is_over, is_running) = (shared.is_over, !shared.is_paused && !shared.is_over);
        drop(shared);
        let Some(now) = censuses.last() else { return };
        ui.separator();
        let heading = match winner {
            Some(Winner::Heroes) => "The heroes win, at tick",
            Some(Winner::Arrays) => "The arrays win, at tick",
            None if is_over => "Cut off by the terrain, at tick",
            None => "Tick",
        };
        ui.label(widgets::title(&format!("{heading} {}", grouped(now.tick)), 17.0).color(theme::GOLD));
        ui.label(format!("{} heroes, {} arrays", grouped(now.heroes), grouped(now.arrays)));
        ui.label(
            RichText::new(format!("{:.1} ticks a second\nseed {}", if is_running { speed } else { 0.0 }, self.seed))
                .small()
                .color(theme::MIST),
        );
        let over_ticks =
            |count: fn(&Census) -> u64| censuses.iter().map(move |census| [census.tick as f64, count(census) as f64]);
        chart::plot("sides")
            .height(160.0)
            .include_y(0.0)
            .legend(chart::legend().position(egui_plot::Corner::LeftBottom))
            .show(ui, |plot| {
                plot.line(chart::line("heroes (solid)", over_ticks(|census| census.heroes), theme::TEAL));
                plot.line(
                    chart::line("arrays (dashed)", over_ticks(|census| census.arrays), theme::CORAL)
                        .style(egui_plot::LineStyle::dashed_dense()),
                );
            });
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal_wrapped(|ui| {
            for role in self.cast.roles().take(10) {
                let name = format!("■\u{A0}{}", shortened(&self.cast.role(role).name, 24).replace(' ', "\u{A0}"));
                ui.label(RichText::new(name).small().color(paint::colour(&self.cast, role)));
            }
        });
        ui.label(
            RichText::new("Darker is weaker. Drag or WASD pans, the wheel or + − zooms, and a click inspects.")
                .small()
                .color(theme::MIST),
        );
    }

    pub fn show_field(&mut self, ui: &mut Ui, keys: &Hotkeys, art: &mut Art, pace: &mut Pace) {
        let shared = &mut *lock(&self.exchange);
        match shared.field_size {
            Some(field) => self.is_inspected |= self.map.show(ui, shared, field, &self.cast, keys, art),
            None => drop(ui.centered_and_justified(|ui| ui.label(widgets::title("Mustering…", 24.0)))),
        }
        // The inspector's rows come from the war's thread, a moment after they are asked for.
        if ui.input(|input| !input.events.is_empty()) {
            shared.is_behind = true;
        }
        if shared.is_behind || shared.field_size.is_none() || (!shared.is_paused && !shared.is_over) {
            pace.within(Duration::from_millis(16));
        }
    }
}
