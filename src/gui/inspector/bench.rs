use std::time::Duration;

use bevy::prelude::World;

use super::history::History;
use super::panel::{Inspector, Subject, View};
use super::reader::{Moment, WorldReader};
use super::table::Flash;
use crate::battle::{BattleInternals, CreatureId};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::fonts;

/// A duel's inspector without a window, for this crate's benchmark. It is no part of the supported interface.
#[doc(hidden)]
pub struct InspectorBench {
    context: egui::Context,
    inspector: Inspector,
    reader: Option<WorldReader>,
    art: Art,
    revision: u64,
}

impl InspectorBench {
    /// The names of the inspector's views.
    pub fn views() -> impl Iterator<Item = &'static str> {
        View::ALL.into_iter().map(|(_, name)| name)
    }

    /// With a view open, a filter typed and a creature selected.
    pub fn new(world: &World, view: &str) -> Self {
        let (context, mut inspector) = (egui::Context::default(), Inspector::default());
        fonts::install(&context);
        inspector.select(CreatureId(1));
        inspector.set_filter("life > 1".into(), world.cast());
        inspector.view = View::named(view).unwrap_or_default();
        Self {
            context,
            inspector,
            reader: None,
            art: Art::default(),
            revision: 0,
        }
    }

    /// One frame's work at 60 frames a second, up to the triangles, as if the fight had changed since the last.
    pub fn frame(&mut self, world: &World) -> usize {
        self.revision += 1;
        let (moment, budget) = (
            Moment {
                revision: self.revision,
                time: 0,
            },
            Some(Duration::from_micros(250)),
        );
        let reader = WorldReader::of_duel(&mut self.reader, world.cast());
        self.inspector
            .take_in(reader.read(world, &self.inspector.question(), moment, budget));
        let input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                egui::Pos2::ZERO,
                egui::vec2(1256.0, 320.0),
            )),
            ..Default::default()
        };
        let output = self.context.run_ui(input, |ui| {
            let subject = Subject::Duel {
                history: &History::default(),
                systems: &mut |_| {},
            };
            self.inspector.show(
                ui,
                subject,
                &Hotkeys::default(),
                &mut self.art,
                Flash::default(),
            );
        });
        self.context.tessellate(output.shapes, 1.0).len()
    }
}
