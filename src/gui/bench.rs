//! The war screen without a window, for this crate's benchmark.

use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimePlugin;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};

use super::inspector::View;
use super::interface;
use super::platform::threads::sleep;
use super::screens::war::{CurrentWar, FLAT_OUT, Field, Speed, WarCommand, WarForm, WarInspector};
use super::shared::data_folder::DataFolder;
use super::shared::navigation::Screen;
use crate::scenario::Scenario;
use crate::war::Formation;

/// The whole interface, at the war screen. It is no part of the supported interface.
#[doc(hidden)]
pub struct WarBench {
    app: App,
    context: egui::Context,
}

impl WarBench {
    /// A melee, mustered and waiting. `view` is one of the inspector's, or `Far` or `Close` for the field alone.
    pub fn new(scenario: Scenario, creatures: u64, view: &str, is_flat_out: bool) -> Self {
        let (mut app, mut context) = (App::new(), EguiContext::default());
        app.insert_resource(DataFolder {
            path: None,
            may_write: false,
        })
        .add_plugins((TimePlugin, StatesPlugin, interface::plugin));
        let mut bench = Self {
            context: context.get_mut().clone(),
            app,
        };
        let world = bench.app.world_mut();
        world.spawn((context, PrimaryEguiContext));
        let mut form = world.resource_mut::<WarForm>();
        form.choose(scenario.into());
        form.set_counts([creatures / 2; 2]);
        form.typed.formation = Formation::Melee;
        world.resource_mut::<NextState<Screen>>().set(Screen::War);
        world.insert_resource(Speed(Some(if is_flat_out { FLAT_OUT } else { 20.0 })));
        if let Some(view) = View::named(view) {
            let mut inspector = world.resource_mut::<WarInspector>();
            (inspector.is_open, inspector.panel.view) = (true, view);
        }
        while bench
            .app
            .world()
            .resource::<CurrentWar>()
            .0
            .as_ref()
            .is_none_or(|war| war.report.is_none())
        {
            bench.frame();
            sleep(Duration::from_millis(5));
        }
        let mut field = bench.app.world_mut().resource_mut::<Field>();
        if let Some(lens) = field.lens.filter(|_| view == "Close") {
            field.camera.look_at(lens.middle, 25.0);
        }
        bench
    }

    /// Lets the war run, with one frame to tell its thread.
    pub fn play(&mut self) {
        self.app.world_mut().write_message(WarCommand::Start);
        self.frame();
    }

    /// Stops the war, as leaving the screen does.
    pub fn pause(&mut self) {
        self.app
            .world_mut()
            .resource_mut::<CurrentWar>()
            .0
            .iter_mut()
            .for_each(|war| war.rest());
    }

    /// The ticks played.
    pub fn ticks(&self) -> u64 {
        self.app
            .world()
            .resource::<CurrentWar>()
            .0
            .as_ref()
            .map_or(0, |war| war.tick())
    }

    /// All of a frame's work at 1280 by 720, up to its triangles and a copy of each new texture.
    pub fn frame(&mut self) -> usize {
        self.app.update();
        let screen_rect = Some(egui::Rect::from_min_size(
            egui::Pos2::ZERO,
            egui::vec2(1280.0, 720.0),
        ));
        let input = egui::RawInput {
            screen_rect,
            max_texture_side: Some(8_192),
            ..default()
        };
        let output = self.context.run_ui(input, |_| {
            self.app.world_mut().run_schedule(EguiPrimaryContextPass)
        });
        for (
            _,
            egui::epaint::ImageDelta {
                image: egui::ImageData::Color(image),
                ..
            },
        ) in &output.textures_delta.set
        {
            std::hint::black_box(image.pixels.clone());
        }
        self.context.tessellate(output.shapes, 1.0).len()
    }
}
