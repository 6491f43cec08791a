//! The war screen without a window, for this crate's benchmark.

use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimePlugin;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};

use super::inspector::View;
use super::interface;
use super::platform::clock::Stopwatch;
use super::platform::threads::sleep;
use super::screens::war::{
    CurrentWar, FLAT_OUT, FieldOverlay, FieldView, PauseWhen, RunningWar, Speed, WarCommand,
    WarForm, WarInspector,
};
use super::shared::data_folder::DataFolder;
use super::shared::navigation::Screen;
use crate::battle::CreatureId;
use crate::scenario::Scenario;
use crate::war::{Formation, WarEdit};

/// In ticks a second.
const WATCHING_SPEED: f64 = 20.0;
/// In points to a cell.
const CLOSE_ZOOM: f32 = 25.0;
const MUSTER_DEADLINE: Duration = Duration::from_secs(300);

/// The whole interface, at the war screen. It is no part of the supported interface.
#[doc(hidden)]
pub struct WarBench {
    app: App,
    context: egui::Context,
}

impl WarBench {
    /// The field alone, with each overlay, and with each dock or card open.
    pub fn views() -> impl Iterator<Item = &'static str> {
        let own = [
            "Far",
            "Close",
            "Deaths",
            "Killers",
            "What if",
            "Pause when",
            "Story",
        ];
        own.into_iter().chain(View::ALL.map(View::name))
    }

    /// A melee, mustered and waiting, in one of the [`Self::views`].
    pub fn new(scenario: Scenario, creatures: u64, view: &str, is_flat_out: bool) -> Self {
        let mut bench = Self::at_title();
        let world = bench.app.world_mut();

        let mut form = world.resource_mut::<WarForm>();
        form.choose(scenario.into());
        form.set_counts([creatures / 2; 2]);
        form.typed.formation = Formation::Melee;

        let speed = if is_flat_out {
            FLAT_OUT
        } else {
            WATCHING_SPEED
        };
        world.insert_resource(Speed(Some(speed)));
        world.resource_mut::<NextState<Screen>>().set(Screen::War);
        bench.wait_for_start();
        bench.open(view);
        bench
    }

    fn open(&mut self, view: &str) {
        let world = self.app.world_mut();
        match view {
            "Far" => {}
            "Close" => {
                let mut field = world.resource_mut::<FieldView>();
                let lens = field.lens.expect("the field has been drawn");
                field.camera.look_at(lens.middle, CLOSE_ZOOM);
            }
            "Deaths" => world.resource_mut::<FieldView>().overlay = FieldOverlay::Deaths,
            "Killers" => world.resource_mut::<FieldView>().overlay = FieldOverlay::Killers,
            "What if" => {
                world.resource_mut::<WarInspector>().toggle_what_if();
                // It starts a branch, so that both courses are drawn.
                let edit = WarEdit::Shock {
                    regiment: 0,
                    shock: 1,
                };
                self.war().edit(edit);
            }
            "Pause when" => {
                let mut pause_when = world.resource_mut::<PauseWhen>();
                pause_when.is_open = true;
                pause_when.uses_filter = true;
                let population = self.war().population.clone();
                let mut inspector = self.app.world_mut().resource_mut::<WarInspector>();
                // It is sought at every tick, and never found.
                inspector
                    .panel
                    .set_filter("life < 1".into(), &population.cast);
            }
            "Story" => world
                .resource_mut::<WarInspector>()
                .tell_story_of(Some(CreatureId(1))),
            _ => {
                let mut inspector = world.resource_mut::<WarInspector>();
                inspector.is_open = true;
                inspector.panel.view = View::named(view).expect("the name of a view");
            }
        }
    }

    fn war(&mut self) -> &mut RunningWar {
        let current = self
            .app
            .world_mut()
            .resource_mut::<CurrentWar>()
            .into_inner();
        current.0.as_mut().expect("a war was mustered")
    }

    fn at_title() -> Self {
        let no_folder = DataFolder {
            path: None,
            may_write: false,
        };
        let mut app = App::new();
        app.insert_resource(no_folder)
            .add_plugins((TimePlugin, StatesPlugin, interface::plugin));

        let mut component = EguiContext::default();
        let context = component.get_mut().clone();
        app.world_mut().spawn((component, PrimaryEguiContext));
        Self { app, context }
    }

    fn wait_for_start(&mut self) {
        let stopwatch = Stopwatch::start();
        loop {
            self.frame();
            let war = &self.app.world().resource::<CurrentWar>().0;
            if war.as_ref().is_some_and(|war| war.report.is_some()) {
                return;
            }
            assert!(stopwatch.elapsed() < MUSTER_DEADLINE, "no war was mustered");
            sleep(Duration::from_millis(5));
        }
    }

    /// Lets the war run, with one frame to tell its thread.
    pub fn play(&mut self) {
        self.app.world_mut().write_message(WarCommand::Start);
        self.frame();
    }

    /// Stops the war, as leaving the screen does.
    pub fn pause(&mut self) {
        self.war().rest();
    }

    /// The ticks played.
    pub fn ticks(&self) -> u64 {
        let current = self.app.world().resource::<CurrentWar>();
        current.0.as_ref().expect("a war was mustered").tick()
    }

    /// All of a frame's work at 1280 by 720, up to its triangles and a copy of each new texture.
    pub fn frame(&mut self) -> usize {
        self.app.update();

        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0));
        let input = egui::RawInput {
            screen_rect: Some(screen),
            max_texture_side: Some(8_192),
            ..default()
        };
        let output = self.context.run_ui(input, |_| {
            self.app.world_mut().run_schedule(EguiPrimaryContextPass)
        });

        for (_, delta) in &output.textures_delta.set {
            let egui::ImageData::Color(image) = &delta.image;
            std::hint::black_box(image.pixels.clone());
        }
        self.context.tessellate(output.shapes, 1.0).len()
    }
}
