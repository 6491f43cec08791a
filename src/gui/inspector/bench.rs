//! A duel's inspector without a window, for this crate's benchmark.

use std::time::Duration;

use bevy::prelude::World;
use egui::{Pos2, RawInput, Rect, Vec2, vec2};

use super::history::DuelHistory;
use super::panel::InspectorSubject;
use super::question::WorldMoment;
use super::reader::WorldReader;
use super::state::{Inspector, View};
use super::table::Flash;
use crate::battle::{BattleInternals, CreatureId};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::fonts;

/// What the fight screen gives the reader, at 60 frames a second.
const READING_BUDGET: Duration = Duration::from_micros(250);
const DOCK_SIZE: Vec2 = vec2(1256.0, 320.0);

/// A duel's inspector without a window. It is no part of the supported interface.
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
        View::ALL.into_iter().map(View::name)
    }

    /// With one of the [`Self::views`] open, a filter typed and a creature selected.
    pub fn new(world: &World, view: &str) -> Self {
        let context = egui::Context::default();
        fonts::install(&context);

        let mut inspector = Inspector::default();
        inspector.select(CreatureId(1));
        inspector.set_filter("life > 1".into(), world.cast());
        inspector.view = View::named(view).expect("the name of a view");
        Self {
            context,
            inspector,
            reader: None,
            art: Art::default(),
            revision: 0,
        }
    }

    /// One frame's work, up to the triangles, as if the fight had changed since the last.
    pub fn frame(&mut self, world: &World) -> usize {
        self.revision += 1;
        let moment = WorldMoment {
            revision: self.revision,
            time: 0,
        };
        let reader = WorldReader::of_duel(&mut self.reader, world.cast());
        let question = self.inspector.question();
        let answer = reader.read(world, &question, moment, Some(READING_BUDGET));
        self.inspector.take_in(answer);

        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, DOCK_SIZE)),
            ..Default::default()
        };
        let output = self.context.run_ui(input, |ui| {
            let subject = InspectorSubject::Duel {
                history: &DuelHistory::default(),
                systems: &mut |_| {},
            };
            let keys = Hotkeys::default();
            self.inspector
                .show(ui, subject, &keys, &mut self.art, Flash::default());
        });
        self.context.tessellate(output.shapes, 1.0).len()
    }
}
