//! The Bevy app around the shell.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{FileDragAndDrop, PrimaryWindow, RequestRedraw, WindowResizeConstraints};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use bevy_egui::{EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext};

use super::action::Action;
use super::look::theme;
use super::shell::Shell;
use super::store::{Store, data_folder};
use super::task::lock;
use super::{Fault, Launch, sprites};
use crate::battle::BattlePlugin;
use crate::output::write_atomically;
use crate::text::shortened;

/// The interface is laid out for at least this many points, and scaled to fit the window.
const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

/// The interface. Systems borrow it beside the world, which holds the fight.
#[derive(Resource)]
pub(super) struct Interface(pub Mutex<Shell>);

/// Set once the app has run a frame, after which a panic is a bug and not a missing display.
#[derive(Resource, Clone, Default)]
struct HasStarted(Arc<AtomicBool>);

#[derive(Resource)]
struct Camera {
    path: PathBuf,
    frames: u32,
    failure: Arc<OnceLock<String>>,
}

/// Bevy panics where it can't open a window, so its start is guarded and the panic made a message.
pub(crate) fn run(launch: Launch) -> Result<(), Fault> {
    let (started, failure) = (HasStarted::default(), Arc::new(OnceLock::new()));
    let (cause, usual_hook) = (Arc::new(OnceLock::new()), std::panic::take_hook());
    let (hook_started, hook_cause) = (started.clone(), cause.clone());
    std::panic::set_hook(Box::new(move |panic| {
        if hook_started.0.load(Relaxed) {
            usual_hook(panic);
        } else {
            hook_cause.get_or_init(|| panic.payload_as_str().unwrap_or_default().to_owned());
        }
    }));
    let exit = std::panic::catch_unwind(AssertUnwindSafe(|| app(launch, started.clone(), failure.clone()).run()));
    match (exit, started.0.swap(true, Relaxed)) {
        (Ok(AppExit::Success), _) => failure.get().map_or(Ok(()), |failure| Err(Fault::Other(failure.clone()))),
        (_, false) => Err(Fault::NoWindow(diagnose(cause.get().map_or("", String::as_str)))),
        (_, true) => Err(Fault::Other("the window stopped unexpectedly".into())),
    }
}

fn diagnose(panic: &str) -> String {
    let display = ["WAYLAND_DISPLAY", "DISPLAY"]
        .into_iter()
        .find_map(|name| Some((name, std::env::var(name).ok().filter(|value| !value.is_empty())?)));
    let lowered = panic.to_lowercase();
    match display {
        _ if lowered.contains("gpu") => {
            "no GPU was found; install a Vulkan driver (mesa-vulkan-drivers has a software one)".into()
        }
        None if lowered.contains("event loop") => "there is no display; run it on a desktop, or set DISPLAY".into(),
        _ if lowered.contains("xkb") => "libxkbcommon-x11 is missing; install it".into(),
        _ if lowered.contains("library") => {
            "a window library is missing; install libX11, libXcursor and libXi, or libwayland".into()
        }
        Some((name, value)) if lowered.contains("event loop") => {
            format!("the display {name}={} doesn't answer; set {name} to a running one", shortened(&value, 60))
        }
        _ => format!("{}; check the display and the GPU driver", shortened(panic, 160)),
    }
}

fn app(launch: Launch, started: HasStarted, failure: Arc<OnceLock<String>>) -> App {
    let window = Window {
        title: "Dwemthy's Array".into(),
        name: Some("dwemthy".into()),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints { min_width: 800.0, min_height: 500.0, ..default() },
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        // Compiled in step, no frame is drawn with parts missing and then left on an idle screen.
        .set(bevy::render::RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<bevy::log::LogPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, EguiPlugin::default(), BattlePlugin, sprites::plugin))
        .insert_resource(ClearColor(Color::srgb_u8(theme::NIGHT.r(), theme::NIGHT.g(), theme::NIGHT.b())))
        .insert_resource(started)
        .add_systems(Update, (take_dropped_files, update).chain())
        // Left unordered, a new texture can miss its frame, and one made each frame never shows.
        .configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(bevy::asset::AssetEventSystems))
        .add_systems(EguiPrimaryContextPass, show)
        .add_systems(Last, (photograph.run_if(resource_exists::<Camera>), set_pace, close));

    let proxy = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    let wake = move || proxy.send_event(WinitUserEvent::WakeUp).unwrap_or_default();
    let store = Store::open(data_folder(), launch.screenshot.is_none());
    let mut shell = Shell::new(store, launch.interrupt, wake);
    if let Some(opening) = launch.fight {
        shell.act(Action::Fight(Box::new(opening), launch.pilot));
    }
    app.insert_resource(Interface(Mutex::new(shell)));
    if let Some(path) = launch.screenshot {
        app.insert_resource(Camera { path, frames: 0, failure });
    }
    app
}

fn take_dropped_files(mut drops: MessageReader<FileDragAndDrop>, interface: Res<Interface>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            lock(&interface.0).act(Action::Open(path_buf.clone()));
        }
    }
}

fn update(world: &mut World) {
    world.resource::<HasStarted>().0.store(true, Relaxed);
    let now = world.resource::<Time<Real>>().elapsed_secs_f64();
    world.resource_scope(|world, interface: Mut<Interface>| lock(&interface.0).update(world, now));
}

fn show(world: &mut World) -> Result {
    let context =
        world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>().single_mut(world)?.get_mut().clone();
    let Ok(window) = world.query_filtered::<&Window, With<PrimaryWindow>>().single(world) else { return Ok(()) };
    context.set_zoom_factor((window.size() / DESIGN_SIZE).min_element().max(0.5));
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    lock(&world.resource::<Interface>().0).show(&mut egui::Ui::new(context, "window".into(), builder), world);
    Ok(())
}

/// An idle window draws nothing until there is input.
fn set_pace(
    interface: Res<Interface>,
    mut settings: ResMut<WinitSettings>,
    mut redraw: MessageWriter<RequestRedraw>,
    frames: Res<bevy::diagnostic::FrameCount>,
) {
    let wait = lock(&interface.0).take_pace();
    // The renderer runs a frame or two behind, and needs as many to start.
    if wait.is_zero() || frames.0 < 6 {
        redraw.write(RequestRedraw);
    }
    let mode = UpdateMode::reactive_low_power(wait.max(Duration::from_millis(10)));
    (settings.focused_mode, settings.unfocused_mode) = (mode, mode);
}

fn close(world: &mut World) {
    let is_closing = !world.resource::<Messages<AppExit>>().is_empty();
    let mut shell = lock(&world.resource::<Interface>().0);
    if is_closing || shell.wants_to_quit() {
        shell.finish(world);
        drop(shell);
        world.write_message(AppExit::Success);
    }
}

fn photograph(mut camera: ResMut<Camera>, mut commands: Commands, mut redraw: MessageWriter<RequestRedraw>) {
    const SETTLING_FRAMES: u32 = 10;
    redraw.write(RequestRedraw);
    camera.frames += 1;
    if camera.frames == SETTLING_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(develop);
    }
}

fn develop(shot: On<ScreenshotCaptured>, camera: Res<Camera>, mut exit: MessageWriter<AppExit>) {
    let write = || -> std::result::Result<(), Box<dyn std::error::Error>> {
        let mut png = std::io::Cursor::new(Vec::new());
        shot.image.clone().try_into_dynamic()?.to_rgb8().write_to(&mut png, image::ImageFormat::Png)?;
        Ok(write_atomically(&camera.path, png.get_ref())?)
    };
    if let Err(error) = write() {
        camera.failure.get_or_init(|| error.to_string());
    }
    exit.write(AppExit::Success);
}
