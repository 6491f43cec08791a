//! The window itself: its size, its events, and how long it sleeps.

use std::time::Duration;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::window::{ExitSystems, FileDragAndDrop, PrimaryWindow, RequestRedraw};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext,
};

use crate::gui::look::theme;
use crate::gui::pace::Pace;
use crate::gui::pass::DrawStage;
use crate::gui::platform::host;
use crate::gui::platform::threads::Waker;
use crate::gui::shared::exit::ExitError;
use crate::gui::shared::file_dialog::{FileChosen, FilePurpose};
use crate::text::shortened;

pub fn plugin(app: &mut App) {
    let [red, green, blue, _] = theme::NIGHT.to_array();
    app.add_plugins((bevy_plugins(), EguiPlugin::default()))
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .insert_resource(RenderErrorHandler(exit_on_render_error))
        .add_systems(PreUpdate, open_dropped_files)
        .add_systems(
            EguiPrimaryContextPass,
            scale_to_fit.in_set(DrawStage::Input),
        )
        // Left unordered, a new texture can miss its frame, and one made each frame never shows.
        .configure_sets(
            PostUpdate,
            EguiPostUpdateSet::PostProcessOutput.before(bevy::asset::AssetEventSystems),
        )
        .add_systems(Last, sleep_until_needed.after(ExitSystems));

    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    app.insert_resource(Waker::new(move || {
        // It fails only once the event loop has ended, and then there is nothing to wake.
        _ = proxy.send_event(WinitUserEvent::WakeUp);
    }));
}

/// The interface is laid out for at least this many points, and scaled to fit the window.
const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 720.0);
const SMALLEST_ZOOM: f32 = 0.25;
const SHORTEST_SLEEP: Duration = Duration::from_millis(10);
/// The renderer runs a frame or two behind, and needs as many to start.
const STARTING_FRAMES: u32 = 6;

fn bevy_plugins() -> impl PluginGroup {
    let window = Window {
        title: "Dwemthy's Array".into(),
        ..host::window()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        })
        // Compiled in step, no frame is drawn with parts missing and then left on an idle screen.
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        // Sprites are drawn without it. A package has no `patches`, so there it would also lay out
        // Bevy's text, and panic for want of that plugin.
        .disable::<bevy::sprite::SpritePlugin>()
        .disable::<bevy::log::LogPlugin>();
    host::adapt(plugins)
}

/// As Bevy's own handler, which tells only its log.
fn exit_on_render_error(
    error: &RenderError,
    world: &mut World,
    _: &mut World,
) -> RenderErrorPolicy {
    let description = shortened(&error.description, 200);
    let message = format!("the GPU failed ({:?}): {description}", error.ty);
    world.resource::<ExitError>().set(message);
    world.write_message(AppExit::error());
    RenderErrorPolicy::StopRendering
}

fn open_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    mut chosen: MessageWriter<FileChosen>,
) {
    for event in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = event {
            chosen.write(FileChosen(FilePurpose::Open, path_buf.clone()));
        }
    }
}

fn scale_to_fit(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let zoom = (window.size() / DESIGN_SIZE).min_element();
    context.get_mut().set_zoom_factor(zoom.max(SMALLEST_ZOOM));
}

fn sleep_until_needed(
    mut pace: ResMut<Pace>,
    mut settings: ResMut<WinitSettings>,
    mut redraw: MessageWriter<RequestRedraw>,
    frames: Res<FrameCount>,
) {
    let wait = pace.take();
    if wait.is_zero() || frames.0 < STARTING_FRAMES {
        redraw.write(RequestRedraw);
    }
    let mode = UpdateMode::reactive_low_power(wait.max(SHORTEST_SLEEP));
    settings.focused_mode = mode;
    settings.unfocused_mode = mode;
}
