use std::time::Duration;

use bevy::prelude::World;

use super::filter::Filter;
use super::index::Query;
use super::panel::{Inspector, Subject};
use super::row::Column;
use super::table::Flash;
use crate::battle::CreatureId;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::fonts;
use crate::rules::Stat;

/// The inspector without a window, for this crate's benchmark. It is no part of the supported interface.
#[doc(hidden)]
pub struct InspectorBench {
    context: egui::Context,
    inspector: Inspector,
    art: Art,
}

impl Default for InspectorBench {
    fn default() -> Self {
        let bench = Self { context: egui::Context::default(), inspector: Inspector::default(), art: Art::default() };
        fonts::install(&bench.context);
        bench.inspector.reader().select(CreatureId(1));
        bench
    }
}

impl InspectorBench {
    /// Asks for a filter and an order by life, unless the last such request is still being answered.
    pub fn keep_sorting(&mut self) {
        let index = &mut self.inspector.reader().index;
        if !index.is_answering() {
            index.ask(Query {
                column: Column::Stat(Stat::Life),
                is_descending: true,
                filter: Filter::parse("life > 1", None).unwrap_or_default(),
            });
        }
    }

    /// One frame's work at 60 frames a second, up to the triangles, in a dock of the usual size.
    pub fn frame(&mut self, world: &World) -> usize {
        self.inspector.reader().read(world, 0, Duration::from_micros(500));
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1256.0, 320.0))),
            ..Default::default()
        };
        let output = self.context.run_ui(input, |ui| {
            self.inspector.show(ui, Subject::War, &Hotkeys::default(), &mut self.art, Flash::default());
        });
        self.context.tessellate(output.shapes, 1.0).len()
    }
}
