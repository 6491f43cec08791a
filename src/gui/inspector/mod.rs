//! Every creature entity, live, in a duel or a war.

mod bench;
mod detail;
mod filter;
mod history;
mod index;
mod lens;
mod row;
mod table;

use std::sync::{Arc, Mutex, MutexGuard};

pub use bench::InspectorBench;
use egui::{ComboBox, Panel, ScrollArea, Ui};
use filter::Filter;
pub(super) use history::History;
use index::Query;
pub(super) use lens::Lens;

use super::action::{Action, Kit};
use super::fight::Order;
use super::files::Errand;
use super::look::widgets;
use super::task::lock;
use crate::battle::{Cast, Edit};
use crate::scenario::{Key, REPLACED, Traits};
use crate::text::{plural, shortened};

/// What is being inspected, and what comes with it.
pub(super) enum Subject<'a> {
    Duel {
        history: &'a History,
        systems: &'a mut dyn FnMut(&mut Ui, &mut Kit),
    },
    /// Read-only.
    War,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Stats,
    Components,
    Plots,
    Spawn,
    Systems,
}

#[derive(Default)]
pub(super) struct Inspector {
    lens: Arc<Mutex<Lens>>,
    table: table::Table,
    editor: detail::Editor,
    tab: Tab,
    filter: String,
    filter_error: Option<String>,
    /// The template to spawn, and where.
    spawn: (String, String),
}

impl Inspector {
    pub fn lens(&self) -> MutexGuard<'_, Lens> {
        lock(&self.lens)
    }

    /// For a world on another thread.
    pub fn shared_lens(&self) -> Arc<Mutex<Lens>> {
        self.lens.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit, mut subject: Subject) {
        let shared = self.shared_lens();
        let lens = &mut *lock(&shared);
        match lens.exporting.poll() {
            Some(Ok(path)) => kit.notices.news(format!("Wrote {}", path.display())),
            Some(Err(error)) => kit.notices.error(error),
            None => kit.pace.poll_if(lens.exporting.is_busy() || lens.index.is_behind()),
        }
        if lens.index.is_answering() {
            kit.pace.at_once();
        }
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 12, ..egui::Margin::ZERO });
        let width = (ui.available_width() * 0.37).min(620.0);
        Panel::right("detail")
            .frame(frame)
            .exact_size(width)
            .resizable(false)
            .show_inside(ui, |ui| self.show_detail(ui, lens, kit, &mut subject));
        ui.horizontal(|ui| self.toolbar(ui, lens, kit, &subject));
        self.filter_error.iter().for_each(|error| widgets::error(ui, error));
        self.table.show(ui, lens, kit);
    }

    fn toolbar(&mut self, ui: &mut Ui, lens: &mut Lens, kit: &mut Kit, subject: &Subject) {
        let before = self.filter.clone();
        widgets::field(ui, "Filter", &mut self.filter, "a name, or life < 20", 190.0);
        if self.filter != before {
            self.filter_error = Filter::parse(&self.filter)
                .map(|filter| lens.index.ask(Query { filter, ..lens.index.query().clone() }))
                .err();
        }
        ui.weak(if lens.index.is_answering() { "sorting…".into() } else { plural(lens.index.len(), "creature") });
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(10.0);
            if matches!(subject, Subject::Duel { .. }) && ui.button("Export scenario").clicked() {
                kit.act(Action::Ask(Errand::ExportScenario));
            }
            if ui.button("Export CSV").clicked() {
                kit.act(Action::Ask(Errand::ExportTable));
            }
        });
    }

    fn show_detail(&mut self, ui: &mut Ui, lens: &Lens, kit: &mut Kit, subject: &mut Subject) {
        let is_duel = matches!(subject, Subject::Duel { .. });
        let tabs = [
            (Tab::Stats, "Stats"),
            (Tab::Components, "Components"),
            (Tab::Plots, "Plots"),
            (Tab::Spawn, "Spawn"),
            (Tab::Systems, "Systems"),
        ];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            tabs.into_iter()
                .take(if is_duel { 5 } else { 3 })
                .for_each(|(tab, name)| drop(ui.selectable_value(&mut self.tab, tab, name)));
        });
        let Some(cast) = &lens.cast else { return };
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(self.tab == Tab::Systems).show(ui, |ui| {
            match (self.tab, &lens.detail, subject) {
                (Tab::Systems, _, Subject::Duel { systems, .. }) => systems(ui, kit),
                (Tab::Spawn, ..) => self.show_spawn(ui, cast, kit),
                (_, None, _) => drop(ui.weak("Select a row, or click a creature.")),
                (tab, Some(detail), subject) => {
                    detail::heading(ui, detail, cast, kit);
                    match (tab, subject) {
                        (Tab::Plots, Subject::Duel { history, .. }) => {
                            detail::plots(ui, history.of(detail.row.who.id), true)
                        }
                        (Tab::Plots, Subject::War) => detail::plots(ui, detail.lives.samples(), false),
                        (Tab::Components, _) => detail::components(ui, detail),
                        _ => self.editor.show(ui, detail, cast, kit, is_duel),
                    }
                }
            }
        });
    }

    fn show_spawn(&mut self, ui: &mut Ui, cast: &Cast, kit: &mut Kit) {
        const LISTED: usize = 300;
        let (template, place) = &mut self.spawn;
        ui.horizontal(|ui| {
            widgets::field(ui, "Template", template, "e.g. Dragon", 220.0);
            ComboBox::from_id_salt("templates").selected_text("Pick").width(60.0).show_ui(ui, |ui| {
                let keys = cast.scenario.catalogue.templates.iter().map(|template| &template.key);
                for key in keys.filter(|key| !key.starts_with(REPLACED)).take(LISTED) {
                    ui.selectable_value(template, key.clone(), shortened(key, 40));
                }
            });
        });
        ui.horizontal(|ui| widgets::field(ui, "Place in the queue", place, "1, the head", 110.0));
        if ui.add_enabled(!template.is_empty(), widgets::primary("Spawn it")).clicked() {
            match widgets::whole("the place", if place.is_empty() { "1" } else { place }) {
                Ok(place) => kit.order(Order::Edit(Box::new(Edit::Summon {
                    template: Key::new(template.trim()),
                    traits: Traits::default(),
                    place,
                }))),
                Err(error) => kit.notices.error(error),
            }
        }
    }
}
