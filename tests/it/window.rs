//! The real window, driven by real key presses and clicks.

use std::process::{Child, Command};

use serde_json::Value;

use crate::support::{Folder, Ran, wait_until};

/// Where the lettuce card is, in a window of 1280 by 720.
const LETTUCE_CARD: [&str; 2] = ["560", "630"];

struct Window {
    process: Child,
    id: String,
}

fn xdotool(arguments: &[&str]) -> String {
    String::from_utf8(Command::new("xdotool").args(arguments).output().unwrap().stdout).unwrap().trim().into()
}

impl Window {
    fn open(folder: &Folder, line: &str) -> Self {
        let mut window = Self { process: folder.command(line).spawn().unwrap(), id: String::new() };
        wait_until("the window opens", || {
            window.id = xdotool(&["search", "--onlyvisible", "--pid", &window.process.id().to_string()]);
            !window.id.is_empty()
        });
        xdotool(&["mousemove", "--window", &window.id, "1270", "400", "windowfocus", "--sync", &window.id]);
        window.settle();
        window
    }

    /// Waits until the process stops using the CPU, which an idle window must.
    fn settle(&self) {
        let busy_time = || {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process.id())).unwrap();
            stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>()
        };
        wait_until("the window is idle", || {
            let before = busy_time();
            std::thread::sleep(std::time::Duration::from_millis(600));
            busy_time() - before <= 1
        });
    }

    fn press(&self, keys: &[&str]) {
        xdotool(&[&["key", "--delay", "60"], keys].concat());
        self.settle();
    }

    fn click(&self, [x, y]: [&str; 2]) {
        xdotool(&["mousemove", "--window", &self.id, x, y]);
        self.settle();
        xdotool(&["click", "1"]);
        self.settle();
    }
}

/// As `kill -9` does.
impl Drop for Window {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn stored(folder: &Folder, name: &str) -> Value {
    std::fs::read(folder.path("home").join(name)).map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run gives it Xvfb"]
fn the_first_level_is_won_by_real_input_and_remembered() {
    let folder = Folder::new();
    let window = Window::open(&folder, "gui 01-turnips --seed 1");
    window.press(&["1", "2"]);
    window.click(LETTUCE_CARD);
    wait_until("the fight is saved", || stored(&folder, "autosave.json")["commands"][0] == "^/%");
    drop(window);

    // The title screen offers the fight first.
    let window = Window::open(&folder, "gui");
    window.press(&["Return"]);
    window.press(&["4"]);
    wait_until("the fight goes on", || stored(&folder, "autosave.json")["commands"][0] == "^/%*");
    window.press(&["1"; 30]);
    wait_until("the win is kept", || {
        stored(&folder, "progress.json")["levels"]["01-turnips"].is_object()
            && stored(&folder, "autosave.json").is_null()
    });
    drop(window);

    // The campaign now opens on the second level.
    let window = Window::open(&folder, "gui");
    for key in ["Return", "Return", "3"] {
        window.press(&[key]);
    }
    let second = folder.run("check 02-crabs --json").json();
    wait_until("the second level is played", || stored(&folder, "autosave.json")["scenario"]["name"] == second["name"]);
}

#[test]
#[ignore = "needs an X display; .ci/run gives it Xvfb"]
fn a_screenshot_shows_the_arena_and_no_gpu_means_the_terminal() {
    let folder = Folder::new();
    folder.run("gui classic --seed 1 --screenshot shot.png").ok();
    let shot = image::open(folder.path("shot.png")).unwrap().to_rgb8();
    // The Rabbit is the only thing so white on that side of the floor.
    let fur = shot.enumerate_pixels().filter(|(x, y, pixel)| {
        (300..520).contains(x) && (280..480).contains(y) && pixel.0.iter().all(|&channel| channel > 220)
    });
    assert!(shot.dimensions() == (1280, 720) && fur.count() > 3_000);

    let mut no_gpu = folder.command("");
    no_gpu
        .env("VK_DRIVER_FILES", folder.path("none"))
        .env("VK_ICD_FILENAMES", folder.path("none"))
        .env("WGPU_BACKEND", "vulkan");
    let ran = Ran::of(no_gpu, "^\n");
    assert!(ran.err.lines().count() == 1 && ran.err.contains("no GPU"), "{}", ran.err);
    assert!(ran.ok().contains("[You hit with"));
}
