//! The public plugin, which finds the two creatures that fight and places their plates.

use bevy::prelude::{App, IntoScheduleConfigs, Local, Plugin, Resource, SystemSet, With, World};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use egui::{Area, Context, Id, Order, Rect, Ui, pos2};

use super::lag::AnimationLag;
use super::life_bar::PeakLives;
use super::plate::Plate;
use crate::battle::{Battle, Cast, CreatureId, DwemthysArray, Identity, Roster};
use crate::gui::look::art::Art;
use crate::gui::look::{theme, widgets};
use crate::rules::Side;
use crate::text::grouped;

/// Shows the hero's and the foe's name, life, stats, traits, conditions and cargo in the top
/// corners of any `bevy_egui` app.
///
/// It reads the creatures' components each frame, and shows nothing until a fight is started.
/// It brings its own colours and icons, and leaves the app's fonts, style and camera alone.
///
/// ```no_run
/// use bevy::prelude::*;
/// use bevy_egui::EguiPlugin;
/// use dwemthy::battle::{Battle, Dice};
/// use dwemthy::{Scenario, StatusPanelPlugin};
///
/// let mut app = App::new();
/// app.add_plugins((DefaultPlugins, EguiPlugin::default(), StatusPanelPlugin));
/// app.world_mut().spawn(Camera2d);
/// app.world_mut().start_battle(Scenario::open("classic")?, Dice::Seeded { seed: 1, run: 0 });
/// app.run();
/// # Ok::<(), dwemthy::InputError>(())
/// ```
pub struct StatusPanelPlugin;

impl Plugin for StatusPanelPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<StatusPanelArea>()
            .init_resource::<AnimationLag>()
            .add_systems(
                EguiPrimaryContextPass,
                show_plates.in_set(StatusPanelSystems),
            );
    }
}

/// The place in [`EguiPrimaryContextPass`] where the status panel is drawn. Give it a run condition to hide it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatusPanelSystems;

/// The rectangle, in egui's points, in whose top corners the status panel goes. `None` is the whole window.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct StatusPanelArea(pub Option<Rect>);

/// Where there is room.
pub const PLATE_WIDTH: f32 = 340.0;
const MINIMUM_PLATE_WIDTH: f32 = 120.0;
const MARGIN: f32 = 12.0;

fn show_plates(world: &mut World, mut art: Local<Art>, mut peaks: Local<PeakLives>) {
    // Each new fight, and each rewind, brings a new cast.
    if world.is_resource_changed::<Cast>() {
        *peaks = PeakLives::default();
    }
    let Some(context) = primary_context(world) else {
        return;
    };
    let chosen_area = world.resource::<StatusPanelArea>().0;
    let area = chosen_area
        .unwrap_or_else(|| context.content_rect())
        .shrink(MARGIN);

    for plate in plates(world) {
        show_in_corner(&context, area, plate.who.side(), |ui| {
            plate.show(ui, &mut art, &mut peaks)
        });
    }
}

/// An app has none until it has a camera.
fn primary_context(world: &mut World) -> Option<Context> {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let mut context = contexts.single_mut(world).ok()?;
    Some(context.get_mut().clone())
}

fn show_in_corner(context: &Context, area: Rect, side: Side, contents: impl FnOnce(&mut Ui)) {
    let width = ((area.width() - MARGIN) / 2.0).clamp(MINIMUM_PLATE_WIDTH, PLATE_WIDTH);
    let left = match side {
        Side::Hero => area.left(),
        Side::Array => area.right() - width,
    };
    let corner = Area::new(Id::new(("dwemthy status", side as u8)))
        .fixed_pos(pos2(left, area.top()))
        .order(Order::Background)
        .fade_in(false)
        .constrain(false);

    corner.show(context, |ui| {
        ui.set_width(width);
        // The app's own colours may be made for a light ground.
        ui.visuals_mut().override_text_color = Some(theme::PARCHMENT);
        ui.visuals_mut().weak_text_color = Some(theme::MIST);
        ui.style_mut().interaction.selectable_labels = false;

        let frame = widgets::card()
            .fill(theme::NIGHT.gamma_multiply(0.9))
            .inner_margin(10);
        frame.show(ui, contents);
    });
}

/// An app may despawn any creature, and one without an entity has no plate.
fn plates(world: &World) -> Vec<Plate<'_>> {
    let Some(array) = world.get_resource::<DwemthysArray>() else {
        return Vec::new();
    };
    let hero = Plate::of(world, CreatureId::HERO);
    let head = array.head().and_then(|head| world.get::<Identity>(head));
    let can_read_status = hero.is_some() && (head.is_some() || array.is_empty());

    let fallen_foe = world.resource::<AnimationLag>().fallen_foe;
    let fallen_foe = fallen_foe.filter(|foe| Roster::find(world, foe.id).is_some());
    let mut foe = fallen_foe
        .or(head.copied())
        .and_then(|foe| Plate::of(world, foe.id));
    if can_read_status && let Some(foe) = &mut foe {
        foe.note = place_in_array(world, fallen_foe.is_some());
    }

    [hero, foe].into_iter().flatten().collect()
}

/// Such as "2 of 6". A lone foe has none.
fn place_in_array(world: &World, has_fallen: bool) -> String {
    let status = world.status();
    let foes = status.fallen + status.standing;
    if foes <= 1 {
        return String::new();
    }

    let place = if has_fallen {
        status.fallen
    } else {
        status.fallen + 1
    };
    format!("{} of {}", grouped(place), grouped(foes))
}
