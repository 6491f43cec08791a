//! The war screen.

mod map;
mod paint;
mod worker;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use egui::{CentralPanel, Frame, Key, Panel, RichText, ScrollArea, Slider, Ui};
use worker::{Exchange, FLAT_OUT};

use super::action::{Kit, Screen};
use super::inspector::{Inspector, Subject};
use super::look::{chart, theme, widgets};
use super::menus::Shelf;
use super::task::{Task, lock};
use crate::battle::Cast;
use crate::rules::dice::fresh_seed;
use crate::scenario::Scenario;
use crate::text::{grouped, shortened};
use crate::war::{self, Census, Formation, Plan, Winner};

pub(super) struct WarRoom {
    scenario: Option<Arc<Scenario>>,
    heroes: String,
    arrays: String,
    formation: Formation,
    strategy: String,
    seed: String,
    error: Option<String>,
    waged: Option<Waged>,
}

/// A war under way.
struct Waged {
    cast: Cast,
    seed: u64,
    exchange: Arc<Mutex<Exchange>>,
    thread: Task<()>,
    map: map::Map,
    inspector: Inspector,
    is_inspected: bool,
}

impl Default for WarRoom {
    fn default() -> Self {
        let (heroes, arrays, strategy) = ("5,000".into(), "5,000".into(), "default".into());
        Self {
            scenario: None,
            heroes,
            arrays,
            formation: Formation::Lines,
            strategy,
            seed: String::new(),
            error: None,
            waged: None,
        }
    }
}

impl WarRoom {
    pub fn choose(&mut self, scenario: &Arc<Scenario>) {
        self.scenario = Some(scenario.clone());
    }

    pub fn pause(&self) {
        self.waged.iter().for_each(|waged| lock(&waged.exchange).is_paused = true);
    }

    pub fn export_table(&self, path: PathBuf) {
        self.waged.iter().for_each(|waged| waged.inspector.lens().export(path.clone()));
    }

    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit, shelf: &Shelf) {
        if let Some(Err(error)) = self.waged.as_mut().and_then(|waged| waged.thread.poll()) {
            (self.error, self.waged) = (Some(error), None);
        }
        let is_inspected = self.waged.as_ref().is_some_and(|waged| waged.is_inspected);
        widgets::top_bar(ui, kit, Screen::Title, "War", !is_inspected, |ui, kit| {
            self.waged.iter_mut().for_each(|waged| waged.controls(ui, kit))
        });
        if let Some(waged) = self.waged.as_mut().filter(|_| is_inspected) {
            Panel::bottom("war dock")
                .frame(widgets::panel())
                .exact_size(270.0)
                .resizable(false)
                .show_inside(ui, |ui| waged.inspector.show(ui, kit, Subject::War));
            waged.is_inspected &= !kit.hotkey(ui, Key::Escape);
        }
        Panel::left("war plan").frame(widgets::panel()).exact_size(300.0).resizable(false).show_inside(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                if !is_inspected {
                    self.form(ui, kit, shelf);
                }
                self.waged.iter().for_each(|waged| waged.report(ui));
            });
        });
        CentralPanel::default().frame(Frame::NONE).show_inside(ui, |ui| match &mut self.waged {
            Some(waged) => waged.field(ui, kit),
            None => {
                kit.scenery.backdrop("arena", egui::Color32::from_gray(130));
                ui.centered_and_justified(|ui| ui.label(widgets::title("How many rabbits does it take?", 28.0)));
            }
        });
    }

    fn form(&mut self, ui: &mut Ui, kit: &mut Kit, shelf: &Shelf) {
        let scenario = self.scenario.get_or_insert_with(|| shelf.example("skirmish").clone());
        shelf.pick(ui, kit, scenario);
        let (scenario, mut entered) = (scenario.clone(), false);
        egui::Grid::new("plan").min_col_width(70.0).num_columns(2).show(ui, |ui| {
            for (label, text, hint) in [
                ("Heroes", &mut self.heroes, ""),
                ("Arrays", &mut self.arrays, ""),
                ("Strategy", &mut self.strategy, ""),
                ("Seed", &mut self.seed, "fresh"),
            ] {
                entered |= widgets::field(ui, label, text, hint, 170.0);
                ui.end_row();
            }
        });
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.formation, Formation::Lines, "Lines");
            ui.selectable_value(&mut self.formation, Formation::Melee, "Melee");
            let start = ui.add(widgets::primary("Start the war"));
            if kit.is_new_screen {
                start.request_focus();
            }
            if start.clicked() || entered {
                self.error = self.start(scenario).err();
            }
        });
        self.error.iter().for_each(|error| widgets::error(ui, error));
    }

    fn start(&mut self, scenario: Arc<Scenario>) -> Result<(), String> {
        let strategy =
            war::strategy(&self.strategy, &scenario, &Default::default()).map_err(|error| error.to_string())?;
        let seed = if self.seed.trim().is_empty() { fresh_seed() } else { widgets::whole("the seed", &self.seed)? };
        let (heroes, arrays) = (widgets::whole("heroes", &self.heroes)?, widgets::whole("arrays", &self.arrays)?);
        let plan = Plan { formation: self.formation, ..Plan::new(scenario.clone(), strategy, heroes, arrays, seed) };
        plan.check().map_err(|error| error.to_string())?;
        let (exchange, inspector) =
            (Arc::new(Mutex::new(Exchange { ticks_a_second: 60.0, ..Exchange::default() })), Inspector::default());
        let (shared, lens) = (exchange.clone(), inspector.shared_lens());
        let thread = Task::start(move |progress| worker::run(&plan, &shared, &lens, progress));
        self.waged = Some(Waged {
            cast: Cast::new(scenario),
            seed,
            exchange,
            thread,
            map: map::Map::default(),
            inspector,
            is_inspected: false,
        });
        Ok(())
    }
}

impl Waged {
    /// From right to left.
    fn controls(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let shared = &mut *lock(&self.exchange);
        self.is_inspected ^= widgets::keyed(ui, kit, "Inspect", Key::I, self.is_inspected);
        self.map.is_following ^= widgets::keyed(ui, kit, "Follow", Key::F, self.map.is_following);
        if widgets::keyed(ui, kit, "Whole field", Key::Num0, false) {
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
        if widgets::keyed(ui, kit, "Step", Key::T, false) {
            (shared.is_paused, shared.is_behind) = (true, true);
            shared.steps += 1;
        }
        shared.is_paused ^=
            widgets::keyed(ui, kit, if shared.is_paused { "Play" } else { "Pause" }, Key::P, !shared.is_paused);
        shared.is_inspected = self.is_inspected;
    }

    fn report(&self, ui: &mut Ui) {
        let shared = lock(&self.exchange);
        let (censuses, winner, speed) = (shared.censuses.samples().to_vec(), shared.winner, shared.measured_speed);
        let is_running = !shared.is_paused && winner.is_none();
        drop(shared);
        let Some(now) = censuses.last() else { return };
        ui.separator();
        let heading = match winner {
            Some(Winner::Heroes) => "The heroes win, at tick",
            Some(Winner::Arrays) => "The arrays win, at tick",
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
            for role in 0..self.cast.roles().min(8) {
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

    fn field(&mut self, ui: &mut Ui, kit: &mut Kit) {
        let shared = &mut *lock(&self.exchange);
        match shared.field_size {
            Some(field) => self.is_inspected |= self.map.show(ui, shared, field, &self.cast, kit),
            None => drop(ui.centered_and_justified(|ui| ui.label(widgets::title("Mustering…", 24.0)))),
        }
        // The inspector's rows come from the war's thread, a moment after they are asked for.
        if ui.input(|input| !input.events.is_empty()) {
            shared.is_behind = true;
        }
        if shared.is_behind || shared.field_size.is_none() || (!shared.is_paused && shared.winner.is_none()) {
            kit.pace.within(Duration::from_millis(16));
        }
    }
}
