//! The whole inspector, as a widget: the table, and beside it the selected creature.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Res, ResMut};
use egui::{ComboBox, Panel, ScrollArea, Ui};

use super::detail::{self, TypedEdit};
use super::filter::Filter;
use super::history::History;
use super::index::Query;
use super::reader::WorldReader;
use super::table::{Flash, Table};
use crate::battle::{Cast, Edit};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::platform::clock::Clock;
use crate::gui::platform::threads::lock;
use crate::gui::shared::writing::FileWriter;
use crate::profile::Profile;
use crate::scenario::{Key, Overrides, REPLACED};
use crate::text::{plural, shortened};

/// What the user asked for in the inspector.
pub enum Request {
    Edit(TypedEdit),
    ExportScenario,
    ExportTable,
}

/// The resources behind the last arguments of [`Inspector::show`].
#[derive(SystemParam)]
pub struct InspectorView<'w> {
    keys: Res<'w, Hotkeys>,
    art: ResMut<'w, Art>,
    clock: Res<'w, Clock>,
    profile: Res<'w, Profile>,
}

impl InspectorView<'_> {
    pub fn parts(&mut self) -> (&Hotkeys, &mut Art, Flash) {
        (&self.keys, &mut self.art, Flash { now: self.clock.now, fades: !self.profile.settings.reduce_motion })
    }
}

/// What is being inspected, and what comes with it.
pub enum Subject<'a> {
    Duel {
        history: &'a History,
        systems: &'a mut dyn FnMut(&mut Ui),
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
pub struct Inspector {
    reader: Arc<Mutex<WorldReader>>,
    table: Table,
    editor: detail::Editor,
    tab: Tab,
    filter: String,
    filter_error: Option<String>,
    /// The template to spawn, and where.
    spawn: (String, String),
}

impl Inspector {
    pub fn reader(&self) -> MutexGuard<'_, WorldReader> {
        lock(&self.reader)
    }

    /// For a world on another thread.
    pub fn shared_reader(&self) -> Arc<Mutex<WorldReader>> {
        self.reader.clone()
    }

    /// Asks for the table at a new `path`, and hands on any that has been read since it was asked for.
    pub fn export(&self, path: Option<PathBuf>, writer: &mut FileWriter) {
        let mut reader = self.reader();
        reader.export_to = path.or(reader.export_to.take());
        if let Some((path, table)) = reader.export.take() {
            writer.export(path, move || Ok::<_, std::convert::Infallible>(table.to_csv()));
        }
    }

    /// Whether it has more to show without any input.
    pub fn is_busy(&self) -> bool {
        let reader = self.reader();
        reader.index.is_behind() || reader.export_to.is_some() || reader.export.is_some()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut subject: Subject,
        keys: &Hotkeys,
        art: &mut Art,
        flash: Flash,
    ) -> Option<Request> {
        let shared = self.shared_reader();
        let reader = &mut *lock(&shared);
        if reader.index.is_answering() {
            ui.ctx().request_repaint();
        }
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 12, ..egui::Margin::ZERO });
        let width = (ui.available_width() * 0.37).min(620.0);
        let edit = Panel::right("detail")
            .frame(frame)
            .exact_size(width)
            .resizable(false)
            .show_inside(ui, |ui| self.show_detail(ui, reader, art, &mut subject));
        let export = ui.horizontal(|ui| self.toolbar(ui, reader, &subject));
        self.filter_error.iter().for_each(|error| widgets::error(ui, error));
        self.table.show(ui, reader, keys, flash);
        edit.inner.map(Request::Edit).or(export.inner)
    }

    fn toolbar(&mut self, ui: &mut Ui, reader: &mut WorldReader, subject: &Subject) -> Option<Request> {
        let before = self.filter.clone();
        widgets::field(ui, "Filter", &mut self.filter, "a name, or life < 20", 190.0);
        if self.filter != before {
            self.filter_error = Filter::parse(&self.filter, reader.cast.as_ref())
                .map(|filter| reader.index.ask(Query { filter, ..reader.index.query().clone() }))
                .err();
        }
        ui.weak(if reader.index.is_answering() { "sorting…".into() } else { plural(reader.index.len(), "creature") });
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.add_space(10.0);
            let scenario = matches!(subject, Subject::Duel { .. }) && ui.button("Export scenario").clicked();
            let table = ui.button("Export CSV").clicked();
            scenario.then_some(Request::ExportScenario).or(table.then_some(Request::ExportTable))
        })
        .inner
    }

    fn show_detail(
        &mut self,
        ui: &mut Ui,
        reader: &WorldReader,
        art: &mut Art,
        subject: &mut Subject,
    ) -> Option<TypedEdit> {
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
        let (cast, mut edit) = (reader.cast.as_ref()?, None);
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(self.tab == Tab::Systems).show(ui, |ui| {
            match (self.tab, &reader.detail, subject) {
                (Tab::Systems, _, Subject::Duel { systems, .. }) => systems(ui),
                (Tab::Spawn, ..) => edit = self.show_spawn(ui, cast),
                (_, None, _) => drop(ui.weak("Select a row, or click a creature.")),
                (tab, Some(detail), subject) => {
                    detail::heading(ui, detail, cast, art);
                    match (tab, subject) {
                        (Tab::Plots, Subject::Duel { history, .. }) => {
                            detail::plots(ui, history.of(detail.row.who.id), true)
                        }
                        (Tab::Plots, Subject::War) => detail::plots(ui, detail.lives.samples(), false),
                        (Tab::Components, _) => detail::components(ui, detail),
                        _ => edit = self.editor.show(ui, detail, cast, is_duel),
                    }
                }
            }
        });
        edit
    }

    fn show_spawn(&mut self, ui: &mut Ui, cast: &Cast) -> Option<TypedEdit> {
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
        ui.add_enabled(!template.is_empty(), widgets::primary("Spawn it")).clicked().then(|| {
            let place = widgets::whole("the place", if place.is_empty() { "1" } else { place })?;
            Ok(Edit::Summon { template: Key::new(template.trim()), traits: Overrides::default(), place })
        })
    }
}
