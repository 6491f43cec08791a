use std::time::Duration;

use bevy::prelude::World;

use super::index::Query;
use super::row::Column;
use super::{Filter, Inspector, Subject};
use crate::battle::CreatureId;
use crate::gui::action::Kit;
use crate::gui::look::fonts::Fonts;
use crate::rules::Stat;

/// The inspector without a window, for this crate's benchmark. It is no part of the supported interface.
#[doc(hidden)]
pub struct InspectorBench {
    context: egui::Context,
    inspector: Inspector,
    kit: Kit,
}

impl Default for InspectorBench {
    fn default() -> Self {
        let bench = Self { context: egui::Context::default(), inspector: Inspector::default(), kit: Kit::default() };
        Fonts::install(&bench.context);
        bench.inspector.lens().select(CreatureId(1));
        bench
    }
}

impl InspectorBench {
    /// Asks for a filter and an order by life, unless the last such request is still being answered.
    pub fn keep_sorting(&mut self) {
        let index = &mut self.inspector.lens().index;
        if !index.is_answering() {
            index.ask(Query {
                column: Column::Stat(Stat::Life),
                is_descending: true,
                filter: Filter::parse("life > 1").unwrap_or_default(),
            });
        }
    }

    /// One frame's work at 60 frames a second, up to the triangles, in a dock of the usual size.
    pub fn frame(&mut self, world: &World) -> usize {
        self.inspector.lens().read(world, 0, Duration::from_micros(500));
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1256.0, 320.0))),
            ..Default::default()
        };
        let output = self.context.run_ui(input, |ui| self.inspector.show(ui, &mut self.kit, Subject::War));
        self.context.tessellate(output.shapes, 1.0).len()
    }
}
